"""The order of a ruleset's levels. Harm only ever leads to worse, which is why marking and the odds always end."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from bot.rules.ruleset import Level, Ruleset
from bot.rulesets.shapes import fault

Step = tuple[str, str, str]  # the key that states it, a level, and the level that it leads to


def levels_in_order(ruleset: Ruleset) -> dict[str, Level]:
    """As the file lists them, except that none comes after one that it leads to."""
    brought = ((f"levels.{name}.brings", name, each.brings) for name, each in ruleset.levels.items() if each.brings)
    _sources(ruleset, brought, "A level cannot bring itself, even by way of others")
    milder = _sources(ruleset, _worsenings(ruleset), "It must lead to a worse level")
    ordered: dict[str, Level] = {}

    def place(name: str) -> None:
        for other in ruleset.levels:
            if other in milder[name] and other not in ordered:
                place(other)
        ordered[name] = ruleset.levels[name]

    for name in ruleset.levels:
        place(name)
    return ordered


def _worsenings(ruleset: Ruleset) -> Iterator[Step]:
    for kind, row in ruleset.roll.results.items():
        yield from ((f"roll.results.{kind}", low, high) for low, high in pairwise(row) if low != high)
    for name, level in ruleset.levels.items():
        if level.overflow:
            yield f"levels.{name}.overflow", name, level.overflow
        yield from ((f"levels.{name}.worsens_to.{kind}", name, worse) for kind, worse in level.worsens_to.items())


def _sources(ruleset: Ruleset, steps: Iterable[Step], advice: str) -> dict[str, set[str]]:
    """For each level, all those that lead to it. The step that closes a circle is refused."""
    sources: dict[str, set[str]] = {name: set() for name in ruleset.levels}
    for key, start, end in steps:
        if start == end:
            raise fault(key, f"leads from {start} into itself. {advice}")
        if end in sources[start]:
            raise fault(key, f"leads from {start} back to {end}, which comes before it. {advice}")
        for name, found in sources.items():
            if name == end or end in found:
                found |= {start, *sources[start]}
    return sources
