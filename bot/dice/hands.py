"""Follows every sorted hand through the modifiers. Slow, and right for any order of them."""

import math
import sys
from collections import defaultdict
from collections.abc import Sequence

from bot.dice.budget import Budget
from bot.dice.shapes import TAIL, explosion_depth, faces_for
from grammar.dice_nodes import Clamp, Count, Dice, Explode, Keep, Modifier, Reroll

Hand = tuple[int, ...]
Hands = dict[Hand, float]
Owing = dict[tuple[Hand, int], float]  # a hand, and the dice still to throw for it
_STEPS_A_THROW = 1.4
_NEGLIGIBLE = TAIL / 1000  # a hand that is rarer than this explodes no further


def totals_by_hands(dice: Dice, budget: Budget) -> dict[int, float]:
    budget.require(_least_throws(dice) * _STEPS_A_THROW, dice)
    hands = _thrown({((), dice.count): 1.0}, dice.faces, range(0), dice, _trim(dice.modifiers), budget)
    for index, step in enumerate(dice.modifiers):
        budget.spend(len(hands) / 2, dice)
        faces, again = _new_faces(step, dice.faces)
        hands = _thrown(_modified(hands, step, again), faces, again, dice, _trim(dice.modifiers[index + 1 :]), budget)
    totals: dict[int, float] = defaultdict(float)
    for hand, chance in hands.items():
        totals[sum(hand)] += chance
    return totals


def _trim(later: Sequence[Modifier]) -> Keep | None:
    """When a keep comes next, the dice that it must drop can go at once, which keeps the hands few."""
    return later[0] if later and isinstance(later[0], Keep) and later[0].kind in ("kh", "kl") else None


def _new_faces(step: Modifier, faces: range) -> tuple[Sequence[int], range]:
    """The faces that a modifier's new dice can end on, and the values that explode."""
    if isinstance(step, Reroll) and not step.once:
        matching = step.faces.matching
        return [face for face in faces if face not in matching], range(0)
    return faces, step.matching(faces) if isinstance(step, Explode) else range(0)


def _modified(hands: Hands, step: Modifier, again: range) -> Owing:
    owing: Owing = defaultdict(float)
    matching = step.faces.matching if isinstance(step, Count | Reroll) else again
    for hand, chance in hands.items():
        match step:
            case Keep():
                owing[hand[slice(*step.window(len(hand)))], 0] += chance
            case Clamp():
                owing[tuple(map(step.apply, hand)), 0] += chance
            case Count():
                owing[(sum(value in matching for value in hand),), 0] += chance
            case Reroll():
                staying = tuple(value for value in hand if value not in matching)
                owing[staying, len(hand) - len(staying)] += chance
            case Explode():
                owing[hand, sum(value in matching for value in hand)] += chance
    return owing


def _thrown(owing: Owing, faces: Sequence[int], again: range, dice: Dice, trim: Keep | None, budget: Budget) -> Hands:
    """Throw the owed dice one at a time. A face in `again` owes another, until the tail is cut."""
    hands: Hands = defaultdict(float)
    throws_left = dice.count * (explosion_depth(dice) + 1)
    while owing:
        budget.spend(len(faces) * sum(_throw_steps(len(hand)) for hand, owed in owing if owed), dice)
        before, owing, throws_left = owing, defaultdict(float), throws_left - 1
        for (hand, owed), chance in before.items():
            if not owed:
                hands[hand] += chance
                continue
            share, may_explode = chance / len(faces), throws_left > 0 and chance > _NEGLIGIBLE
            staying = slice(*trim.window(len(hand) + 1)) if trim else slice(None)
            for face in faces:
                grown = tuple(sorted((*hand, face))[staying])
                owing[grown, owed - 1 + (may_explode and face in again)] += share
    return hands


def _throw_steps(hand_size: int) -> float:
    return _STEPS_A_THROW + hand_size / 50


def _least_throws(dice: Dice) -> int:
    """A low estimate, so that most hopeless pools are refused before the first throw."""
    sides, trim = len(dice.faces), _trim(dice.modifiers)
    size = min(dice.count, trim.count) if trim else dice.count
    waiting = _hands(sides + 1, size - 1) + (dice.count - size) * _hands(sides, size)
    for index, step in enumerate(dice.modifiers):
        if isinstance(step, Keep):
            size = len(range(*step.window(size)))
        elif isinstance(step, Reroll) and (rerolled := len(faces_for(step, dice.faces))):
            waiting += _hands(sides - rerolled + 2, size - 1)
        elif isinstance(step, Explode) and (exploding := len(faces_for(step, dice.faces))):
            waiting += _waiting_to_explode(sides, exploding, size, _trim(dice.modifiers[index + 1 :]))
        if not (isinstance(step, Keep) or (isinstance(step, Reroll) and step.once)):
            break  # from here on, the hands may be far fewer
    return min(sides * waiting, sys.maxsize)


def _waiting_to_explode(sides: int, exploding: int, size: int, trim: Keep | None) -> int:
    """Every hand with an exploding face waits for a die, and many wait again at each length of the run."""
    run = max(0, int(math.log(_NEGLIGIBLE, 1 / sides)) - size)
    if trim:
        return _hands(sides, size - 1) + _hands(sides - exploding, min(size, trim.count) - 1) * exploding * run
    return _hands(sides - exploding + 1, size - 1) * (_hands(exploding + 1, run) - 1)


def _hands(sides: int, size: int) -> int:
    """How many sorted hands there are."""
    return math.comb(sides + size - 1, size) if size >= 0 else 0
