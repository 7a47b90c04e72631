"""The distribution of a dice expression. This needs NumPy and can be slow, so it runs in a worker.

Nothing is sampled. An exploding die is followed until a longer run is rarer than one in a trillion. A pool's cost is
estimated first, so most that are too large are refused at once. The estimate is low for a keep mixed with explosions
or later rerolls, such as 9d10ro1!kh5, which is refused only when its budget is spent.
"""

import operator
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from bot.dice.budget import Budget
from bot.dice.distribution import Distribution, Totals, mixed
from bot.dice.hands import totals_by_hands
from bot.dice.keeps import Slice
from bot.dice.shapes import explosion_depth, faces_for, has_keep, is_plain, kept_ranks, simplified
from grammar.dice_nodes import Clamp, Count, Dice, Explode, Expression, Keep, Modifier, Number, Reroll, Wrapped
from grammar.refusal import Refusal

_OPERATIONS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.floordiv}


def distribution(node: Expression, budget: Budget) -> Distribution:
    if isinstance(node, Number):
        return Distribution.certain(node.value)
    if isinstance(node, Dice):
        return _term(simplified(node), budget)
    if isinstance(node, Wrapped):
        inner = distribution(node.inner, budget)
        return -inner if node.before == "-" else inner
    total = distribution(node.first, budget)
    for sign, operand in node.rest:
        right = distribution(operand, budget)
        if sign == "/" and 0 in right.totals:
            raise Refusal("That roll can divide by zero, so it has no average and no odds.")
        total = _OPERATIONS[sign](total, right)
    return total


def _term(dice: Dice, budget: Budget) -> Distribution:
    """By the quickest method that suits the modifiers."""
    steps = dice.modifiers
    if not has_keep(dice):
        return _worth(Distribution.even(dice.faces), steps, dice, budget).times(dice.count)
    if is_plain(steps):
        return _plain_keep(dice, steps, budget)
    cut = max(index for index, step in enumerate(steps) if isinstance(step, Keep)) + 1
    if is_plain(steps[:cut]) and len(kept_ranks(dice.count, steps)) == 1:
        return _worth(_plain_keep(dice, steps[:cut], budget), steps[cut:], dice, budget)
    if _explodes_on_top_then_keeps(dice):
        return _exploding_keep(dice, budget)
    chances = totals_by_hands(dice, budget)
    return Distribution.of(np.array(list(chances)), np.array(list(chances.values())))


def _worth(die: Distribution, steps: Sequence[Modifier], dice: Dice, budget: Budget) -> Distribution:
    """All that one of `dice` adds, with the rerolls and explosions that it sets off."""
    for index, step in enumerate(steps):
        budget.spend(50 + len(die.totals) * 0.05, dice)
        if isinstance(step, Explode):
            return _exploded(die, step, steps[index + 1 :], dice, budget)
        if isinstance(step, Reroll):
            die = _rerolled(die, step, dice.faces)
        else:
            die = Distribution.of(_scored(die.totals, [step]), die.chances)
    return die


def _scored(values: Totals, steps: Sequence[Modifier]) -> Totals:
    """Each value after the floors, caps and count among `steps`."""
    for step in steps:
        if isinstance(step, Clamp):
            values = np.maximum(values, step.bound) if step.floor else np.minimum(values, step.bound)
        elif isinstance(step, Count):
            values = _among(values, step.faces.matching).astype(np.int64)
    return values


def _among(values: Totals, matching: range) -> NDArray[np.bool_]:
    return (values >= matching.start) & (values < matching.stop)


def _rerolled(die: Distribution, step: Reroll, faces: range) -> Distribution:
    again = _among(die.totals, step.faces.matching)
    if not again.any():
        return die
    fresh = Distribution.even(faces)
    landing = fresh.totals if step.once else fresh.totals[~_among(fresh.totals, step.faces.matching)]
    shares = np.full(len(landing), die.chances[again].sum() / len(landing))
    return Distribution.of(np.concatenate((die.totals[~again], landing)), np.concatenate((die.chances[~again], shares)))


def _exploded(die: Distribution, step: Explode, later: Sequence[Modifier], dice: Dice, budget: Budget) -> Distribution:
    def split(die: Distribution) -> list[Distribution | None]:
        """The worth of the values that stop, and of those that explode."""
        explodes = _among(die.totals, step.matching(dice.faces))
        return [
            _worth(Distribution(die.totals[part], die.chances[part]), later, dice, budget) if part.any() else None
            for part in (~explodes, explodes)
        ]

    stopping, exploding = split(die)
    if exploding is None:
        return mixed(stopping)
    last, middle = split(Distribution.even(dice.faces))
    assert last  # the grammar refuses a die whose every face explodes
    depth = explosion_depth(dice)
    run = mixed(last + _fewer_than(depth, middle), middle.times(depth)) if middle else last
    return mixed(stopping, exploding + run)


def _fewer_than(copies: int, die: Distribution) -> Distribution:
    """The mix of 0, 1, … `copies` - 1 copies of a die, built by doubling."""
    if copies == 1:
        return Distribution.certain(0)
    half = _fewer_than(copies // 2, die)
    return mixed(half, half + die.times(copies // 2), die.times(copies - 1) if copies % 2 else None)


def _plain_keep(dice: Dice, steps: Sequence[Modifier], budget: Budget) -> Distribution:
    first_keep = next(index for index, step in enumerate(steps) if isinstance(step, Keep))
    die = _worth(Distribution.even(dice.faces), steps[:first_keep], dice, budget)
    # A floor or cap never reorders dice, so it makes no odds whether it comes before a keep or after.
    kept = Slice.of(_scored(die.totals, steps[first_keep:]), die.chances, dice.count, kept_ranks(dice.count, steps))
    budget.spend(kept.steps(), dice)
    return kept.total()


def _explodes_on_top_then_keeps(dice: Dice) -> bool:
    first, *later = dice.modifiers
    on_top = isinstance(first, Explode) and faces_for(first, dice.faces) == dice.faces[-1:]
    return on_top and not any(isinstance(step, Explode | Reroll) for step in later)


def _exploding_keep(dice: Dice, budget: Budget) -> Distribution:
    """Every run ends on a lower face. So the hand is `count` lower dice, under some number of top faces."""
    worths = _scored(Distribution.even(dice.faces).totals, dice.modifiers)
    kept_tops: dict[range, dict[int, float]] = defaultdict(lambda: defaultdict(float))  # by the lower dice kept
    for tops, chance in enumerate(_chances_of_tops(dice)):
        ranks = kept_ranks(dice.count + tops, dice.modifiers)
        lower = range(dice.count)[ranks.start : ranks.stop]
        kept_tops[lower][len(ranks) - len(lower)] += chance
    even = Distribution.even(dice.faces[:-1]).chances
    parts = []
    for lower, counts in kept_tops.items():
        kept = Slice.of(worths[:-1], even, dice.count, lower)
        budget.spend(kept.steps() + len(worths) * 0.05, dice)
        parts.append((kept, Distribution.of(np.array(list(counts)) * worths[-1], np.array(list(counts.values())))))
    return mixed(*(kept.total() + top_total for kept, top_total in parts))


def _chances_of_tops(dice: Dice) -> list[float]:
    """Of 0, 1, 2… top faces in all, which is a negative binomial."""
    top, tops = 1 / len(dice.faces), np.arange(1, dice.count * explosion_depth(dice) + 1)
    log_ratios = np.log(top * (dice.count + tops - 1) / tops)
    return list(np.exp(np.cumsum([dice.count * np.log1p(-top), *log_ratios])))
