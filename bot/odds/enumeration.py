"""Every way that the rules' dice can fall. Faces that the rules cannot tell apart are tried once."""

import math
from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from itertools import product
from typing import TypeVar

from bot.dice.rolling import Outcome
from bot.rules.checks import Check, Rolled, Roller, Throw
from bot.rules.pending import Die
from grammar.dice_nodes import Expression
from grammar.refusal import Refusal

T = TypeVar("T")
Way = tuple[float, Rolled]
_MOST_PATHS = 10_000


class TooLarge(Refusal):
    def __init__(self, message: str = "That has too many possible courses to work out exactly.") -> None:
        super().__init__(message, example="")


class Ways:
    """Stands in for the dice, and plays something once for each path through them."""

    def __init__(self) -> None:
        self._known: dict[Check, list[Way]] = {}
        self._path: list[int] = []
        self._open: list[list[int]] = []
        self._depth = 0
        self._chance = 1.0

    def of(self, play: Callable[[Roller], T]) -> list[tuple[float, T]]:
        results = []
        self._open = [[]]
        while self._open:
            self._path, self._depth, self._chance = self._open.pop(), 0, 1.0
            result = play(self)
            results.append((self._chance, result))
            if len(results) + len(self._open) > _MOST_PATHS:
                raise TooLarge("Those dice can fall in too many ways to work out exactly. Try fewer dice or effects.")
        return results

    def roll(self, check: Check) -> Rolled:
        return self._follow(self._known.get(check) or self._known.setdefault(check, _ways_of(check)))

    def throw(self, throw: Throw) -> Sequence[Outcome]:
        return self._follow(_falls_of(throw))

    def _follow(self, ways: Sequence[tuple[float, T]]) -> T:
        if self._depth == len(self._path):
            self._open += [[*self._path, index] for index in range(1, len(ways))]
            self._path.append(0)
        chance, fallen = ways[self._path[self._depth]]
        self._depth += 1
        self._chance *= chance
        return fallen

    def total(self, dice: str) -> int:
        """These dice only say how long a condition lasts, which no figure here depends on."""
        return 1


@lru_cache(maxsize=64)
def _falls_of(throw: Throw) -> list[tuple[float, Sequence[Outcome]]]:
    parts = [_totals_of(dice) for dice in throw.parts]
    if math.prod(map(len, parts)) > _MOST_PATHS:
        raise TooLarge("Those dice have too many possible totals to work out exactly. Try fewer or smaller dice.")
    groups: dict[Hashable, tuple[float, Sequence[Outcome]]] = {}
    for fall in product(*parts):
        outcomes = [Outcome(total, []) for total, _ in fall]
        so_far, first = groups.get(effect := throw.effect(outcomes), (0.0, outcomes))
        groups[effect] = so_far + math.prod(chance for _, chance in fall), first
    return list(groups.values())


def _totals_of(dice: Expression) -> list[tuple[int, float]]:
    """No more than it takes to show that there are too many."""
    # Imported late, so that only a worker process pays for NumPy.
    from bot.dice.budget import Budget
    from bot.dice.pools import distribution

    spread = distribution(dice, Budget())
    totals, chances = spread.totals[: _MOST_PATHS + 1], spread.chances[: _MOST_PATHS + 1] / spread.chances.sum()
    return list(zip(totals.tolist(), chances.tolist(), strict=True))


def _ways_of(check: Check) -> list[Way]:
    groups: dict[object, list[Rolled]] = {}
    for face in range(1, check.sides + 1):
        rolled = check.rolled(Die(face))
        key = (
            (rolled.grade, rolled.threatens, rolled.threatens and rolled.margin >= 0)
            if check.cuts and not check.shared
            else face
        )
        groups.setdefault(key, []).append(rolled)
    return [(len(group) / check.sides, group[0]) for group in groups.values()]
