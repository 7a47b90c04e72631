"""Every way that the rules' dice can fall. Faces that the rules cannot tell apart are tried once."""

from collections.abc import Callable
from typing import TypeVar

from bot.rules.checks import Check, Rolled, Roller
from bot.rules.tasks import Die

T = TypeVar("T")
Way = tuple[float, Rolled]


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
        return results

    def roll(self, check: Check) -> Rolled:
        ways = self._known.get(check) or self._known.setdefault(check, _ways_of(check))
        if self._depth == len(self._path):
            self._open += [[*self._path, index] for index in range(1, len(ways))]
            self._path.append(0)
        chance, rolled = ways[self._path[self._depth]]
        self._depth += 1
        self._chance *= chance
        return rolled

    def total(self, dice: str) -> int:
        """Dice other than checks only say how long a condition lasts, which no figure here depends on."""
        return 1


def _ways_of(check: Check) -> list[Way]:
    groups: dict[object, list[Rolled]] = {}
    for face in range(1, check.sides + 1):
        rolled = check.rolled(Die(face))
        key = (rolled.grade, rolled.threatens, rolled.threatens and rolled.margin >= 0) if check.cuts else rolled.total
        groups.setdefault(key, []).append(rolled)
    return [(len(group) / check.sides, group[0]) for group in groups.values()]
