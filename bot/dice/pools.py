"""Exact distributions of dice terms, through icepool. This can be slow, so it runs in a worker."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache
from typing import Any, TypeVar

from icepool import Die

from bot.dice.mean import die_weights, plain_keep
from grammar.dice_nodes import (
    Chain,
    Clamp,
    Count,
    Dice,
    Explode,
    Expression,
    Keep,
    Modifier,
    Number,
    Reroll,
    dice_in,
)
from grammar.refusal import Refusal

TAIL = 1e-12  # an exploding die is followed until a longer run is less likely than this
Hand = tuple[int, ...]
T = TypeVar("T")


def evaluate(
    node: Expression, number: Callable[[int], T], term: Callable[[Dice], T], may_be_zero: Callable[[T], bool]
) -> T:
    """Work an expression out in any kind of distribution that has the arithmetic operators."""

    def value(node: Expression) -> Any:
        if isinstance(node, Number):
            return number(node.value)
        if isinstance(node, Dice):
            return term(node)
        if not isinstance(node, Chain):
            return -value(node.inner) if node.before == "-" else value(node.inner)
        total = value(node.first)
        for operator, operand in node.rest:
            right = value(operand)
            if operator == "/" and may_be_zero(right):
                raise Refusal("That roll can divide by zero, so it has no average and no odds.")
            if operator in "+-":
                total = total + (right if operator == "+" else -right)
            else:
                total = total * right if operator == "*" else total // right
        return total

    result: T = value(node)
    return result


def exact_mean(node: Expression) -> Fraction:
    def term(dice: Dice) -> Die[int]:
        die, copies = distribution(dice)
        return copies @ die

    result = Fraction(evaluate(node, lambda value: Die([value]), term, lambda die: 0 in die).mean())
    # A cut tail leaves a whole mean a hair short, which rounding down would turn into a whole point.
    cut = any(explosion_depth(dice) for dice in dice_in(node))
    return Fraction(round(result)) if cut and abs(result - round(result)) < 1e-7 else result


def explosion_depth(dice: Dice) -> int:
    """How many explosions in a row are followed; 0 for dice that cannot explode."""
    chances = [
        sum(face in matching for face in dice.faces) / len(dice.faces)
        for matching in (step.matching(dice.faces) for step in dice.modifiers if isinstance(step, Explode))
    ]
    return math.ceil(math.log(TAIL) / math.log(max(chances))) if any(chances) else 0


def distribution(dice: Dice) -> tuple[Die[int], int]:
    """A die, and how many independent copies of it add up to the term."""
    last = dice.modifiers[-1] if dice.modifiers else None
    if not any(isinstance(step, Keep) for step in dice.modifiers):
        return _one_die(dice), dice.count
    if ranks := plain_keep(dice):
        if ranks[0] == ranks[1]:
            return Die([0]), 1
        die: Die[int] = Die(die_weights(dice))
        kept: Any = die.pool(dice.count)[ranks[0] : ranks[1]]
        if isinstance(last, Count):
            return kept.keep_outcomes([face for face in die if face in last.faces.matching]).size(), 1
        return kept.sum(), 1
    return _by_hands(dice), 1


def _one_die(dice: Dice) -> Die[int]:
    """All that one die adds, with the rerolls and explosions that it sets off."""
    faces, steps = dice.faces, dice.modifiers

    @cache
    def worth(value: int, index: int) -> Any:
        if index == len(steps):
            return value
        match step := steps[index]:
            case Count():
                return int(value in step.faces.matching)
            case Clamp():
                return worth(step.apply(value), index + 1)
            case Reroll() if value in step.faces.matching:
                return rerolled(step, index)
            case Explode() if value in step.matching(faces):
                return worth(value, index + 1) + exploded(step, index)
        return worth(value, index + 1)

    @cache
    def rerolled(step: Reroll, index: int) -> Die[int]:
        return Die([worth(face, index + 1) for face in faces if step.once or face not in step.faces.matching])

    @cache
    def exploded(step: Explode, index: int) -> Die[int]:
        matching = step.matching(faces)
        chain: Die[int] = Die([worth(face, index + 1) for face in faces])
        for _ in range(explosion_depth(dice) - 1):
            chain = Die([worth(face, index + 1) + (chain if face in matching else 0) for face in faces])
        return chain

    return Die([worth(face, 0) for face in faces])


def _by_hands(dice: Dice) -> Die[int]:
    """Follow every sorted hand through the modifiers. Slow, and right for any order of them."""
    hands = _thrown({((), dice.count): Fraction(1)}, dice.faces, range(0), 0)
    for index, step in enumerate(dice.modifiers):
        hands = _step(hands, step, dice, dice.modifiers[index + 1 :])
    totals: dict[int, Fraction] = defaultdict(Fraction)
    for hand, chance in hands.items():
        totals[sum(hand)] += chance
    scale = math.lcm(*(chance.denominator for chance in totals.values()))
    return Die({total: int(chance * scale) for total, chance in totals.items()})


def _step(hands: dict[Hand, Fraction], step: Modifier, dice: Dice, later: Sequence[Modifier]) -> dict[Hand, Fraction]:
    owing: dict[tuple[Hand, int], Fraction] = defaultdict(Fraction)  # a hand, and the dice still to throw for it
    faces: Sequence[int] = dice.faces
    again = step.matching(dice.faces) if isinstance(step, Explode) else range(0)
    if isinstance(step, Reroll) and not step.once:
        faces = [face for face in faces if face not in step.faces.matching]
    for hand, chance in hands.items():
        match step:
            case Keep():
                owing[hand[slice(*step.window(len(hand)))], 0] += chance
            case Clamp():
                owing[tuple(map(step.apply, hand)), 0] += chance
            case Count():
                owing[(sum(value in step.faces.matching for value in hand),), 0] += chance
            case Reroll():
                staying = tuple(value for value in hand if value not in step.faces.matching)
                owing[staying, len(hand) - len(staying)] += chance
            case Explode():
                owing[hand, sum(value in again for value in hand)] += chance
    # When a keep comes next, the dice that it must drop can go at once, which keeps the hands few.
    trim = later[0] if later and isinstance(later[0], Keep) and later[0].kind in ("kh", "kl") else None
    return _thrown(owing, faces, again, dice.count * (explosion_depth(dice) + 1), trim)


def _thrown(
    owing: dict[tuple[Hand, int], Fraction], faces: Sequence[int], again: range, most: int, trim: Keep | None = None
) -> dict[Hand, Fraction]:
    """Throw the owed dice one at a time. A face in `again` owes another, for the first `most` throws."""
    hands: dict[Hand, Fraction] = defaultdict(Fraction)
    while owing:
        before, owing, most = owing, defaultdict(Fraction), most - 1
        for (hand, owed), chance in before.items():
            if not owed:
                hands[hand] += chance
                continue
            share, may_explode = chance / len(faces), most > 0 and chance > TAIL / 1000
            for face in faces:
                grown = tuple(sorted((*hand, face)))
                if trim:
                    grown = grown[slice(*trim.window(len(grown)))]
                owing[grown, owed - 1 + (may_explode and face in again)] += share
    return hands
