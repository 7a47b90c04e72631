"""Rolls an expression, and keeps every die for the reply."""

from dataclasses import dataclass
from enum import IntFlag
from typing import NamedTuple

from bot.dice.source import Source
from grammar import limits
from grammar.dice_nodes import Clamp, Count, Dice, Explode, Expression, Keep, Number, Operations, Reroll, Roll
from grammar.refusal import Refusal


class Fate(IntFlag):
    DROPPED = 1
    REROLLED = 2
    EXPLODED = 4
    SUCCESS = 8


@dataclass(slots=True)
class RolledDice:
    """The dice of one term, in the order rolled. Only the dice that a modifier touched have more than a face."""

    dice: Dice
    values: list[int]
    fates: dict[int, Fate]
    naturals: dict[int, int]  # what a floored or capped die showed


class Outcome(NamedTuple):
    total: int
    pools: list[RolledDice]  # one for each dice term, from left to right


def roll(request: Roll, source: Source) -> list[Outcome]:
    roller = _Roller(source)
    outcomes = []
    for _ in range(request.options.repeats):
        roller.pools = []
        outcomes.append(Outcome(roller.value(request.expression), roller.pools))
    return outcomes


class _Roller:
    """One command's rolling. Repeats, rerolls and explosions all draw on one budget of dice."""

    __slots__ = ("_budget", "_source", "pools")

    def __init__(self, source: Source) -> None:
        self._source = source
        self._budget = limits.DICE
        self.pools: list[RolledDice] = []

    def value(self, node: Expression) -> int:
        if isinstance(node, Dice):
            pool = RolledDice(node, self._throw(node.count, node.faces), {}, {})
            self.pools.append(pool)
            return self._modified(pool) if node.modifiers else sum(pool.values)
        if isinstance(node, Number):
            return node.value
        if isinstance(node, Operations):
            total = self.value(node.first)
            for operator, operand in node.rest:
                total = _apply(total, operator, self.value(operand))
            return total
        return -self.value(node.inner) if node.before == "-" else self.value(node.inner)

    def _throw(self, count: int, faces: range) -> list[int]:
        self._budget -= count
        if self._budget < 0:
            raise Refusal(f"With its rerolls and explosions, that roll ran past the limit of {limits.DICE:,} dice.")
        values = self._source.roll(count, len(faces))
        return values if faces.start == 1 else [faces[value - 1] for value in values]

    def _modified(self, pool: RolledDice) -> int:
        values, kept = pool.values, list(range(len(pool.values)))
        for step in pool.dice.modifiers:
            match step:
                case Keep():
                    kept.sort(key=values.__getitem__)
                    low, high = step.window(len(kept))
                    _mark(pool, kept[:low] + kept[high:], Fate.DROPPED)
                    kept = kept[low:high]
                case Explode():
                    kept = kept + self._throw_again(pool, kept, step.matching(pool.dice.faces), Fate.EXPLODED)
                case Reroll():
                    fresh = self._throw_again(pool, kept, step.faces.matching, Fate.REROLLED, once=step.once)
                    gone = {index for index, fate in pool.fates.items() if Fate.REROLLED in fate}
                    kept = [index for index in kept + fresh if index not in gone]
                case Clamp():
                    for index in kept:
                        if (value := step.apply(values[index])) != values[index]:
                            pool.naturals.setdefault(index, values[index])
                            values[index] = value
                case Count():
                    matching = step.faces.matching
                    successes = [index for index in kept if values[index] in matching]
                    _mark(pool, successes, Fate.SUCCESS)
                    return len(successes)
        return sum([values[index] for index in kept])

    def _throw_again(
        self, pool: RolledDice, dice: list[int], matching: range, fate: Fate, once: bool = False
    ) -> list[int]:
        """Throw a new die for each of `dice` that matches, and for each new one that matches in its turn."""
        start = len(pool.values)
        while again := [index for index in dice if pool.values[index] in matching]:
            _mark(pool, again, fate)
            dice = list(range(len(pool.values), len(pool.values) + len(again)))
            pool.values += self._throw(len(again), pool.dice.faces)
            if once:
                break
        return list(range(start, len(pool.values)))


def _mark(pool: RolledDice, indexes: list[int], fate: Fate) -> None:
    fates = pool.fates
    for index in indexes:
        fates[index] = fates[index] | fate if index in fates else fate


def _apply(left: int, operator: str, right: int) -> int:
    if operator == "+":
        result = left + right
    elif operator == "-":
        result = left - right
    elif operator == "*":
        result = left * right
    elif right:
        result = left // right
    else:
        raise Refusal("That roll divides by zero.")
    if abs(result) > limits.NUMBER:
        raise Refusal(f"That total is too large: the limit is {limits.NUMBER:,}.")
    return result
