"""A character's damage as rows, words and JSON, all worked out from the ruleset's levels."""

from typing import Any, NamedTuple

from bot.replies.text import counted
from bot.rules.characters import Character
from bot.rules.figures import hit_penalty, sum_of, thresholds, toughness_terms
from bot.rules.ruleset import UNTYPED, Ruleset
from bot.rules.standing import standing


class Gauge(NamedTuple):
    """One row of a character's card."""

    label: str
    filled: int
    boxes: int | None = None  # None is an open-ended tally
    figure: str = ""  # the threshold, or what the tally costs

    @property
    def drawn(self) -> str:
        return "■" * self.filled + "□" * ((self.boxes or 0) - self.filled)


class Readout(NamedTuple):
    summary: str  # the open-ended tallies in a few words, for a table of the whole fight
    detail: str  # what they hold and cost
    gauges: tuple[Gauge, ...]
    data: dict[str, Any]  # merged into the character's JSON


def readout(ruleset: Ruleset, character: Character) -> Readout:
    if ruleset.attacker_rolls:
        return _boxes(ruleset, character)
    found = _hits(ruleset, character) if ruleset.typed_damage else _penalty(ruleset, character)
    marks = standing(ruleset, character).marks
    # The last failure overflows, so it has no box of its own in the rules. It is drawn, to show how near the end is.
    clocks = [
        Gauge("Failed checks", marks[name], level.boxes + 1)
        for name, level in ruleset.levels.items()
        if level.needs and level.boxes and marks[level.needs]
    ]
    return found._replace(gauges=(*found.gauges, *clocks))


def _hits(ruleset: Ruleset, character: Character) -> Readout:
    marks = standing(ruleset, character).marks
    hits = {name: marks[name] for name, level in ruleset.levels.items() if level.penalty}
    penalty = {kind: hit_penalty(ruleset, character, kind) for kind in ruleset.roll.results}
    taken = ", ".join(counted(count, f"{name} hit") for name, count in hits.items() if count)
    costs = ", ".join(f"{value} vs {kind}" for kind, value in penalty.items() if value)
    if len(set(penalty.values())) == 1:
        costs = f"{min(penalty.values())} on saves"
    gauges = tuple(
        Gauge(f"{name.title()} hits", count, figure=f"{penalty[name]} vs {name}" if penalty.get(name) else "")
        for name, count in hits.items()
    )
    summary = ", ".join(f"{count} {name}" for name, count in hits.items() if count)
    return Readout(summary, f"{taken} ({costs})" if taken else "", gauges, {"hits": hits, "penalty": penalty})


def _penalty(ruleset: Ruleset, character: Character) -> Readout:
    penalty = hit_penalty(ruleset, character, UNTYPED)
    cost = f"{penalty} on saves" if penalty else ""
    return Readout(cost, cost, (Gauge("Bruises", -penalty, figure=cost),), {"penalty": penalty})


def _boxes(ruleset: Ruleset, character: Character) -> Readout:
    marks = standing(ruleset, character).marks
    figures = thresholds(ruleset, sum_of(toughness_terms(ruleset, character)))
    main, *others = (list(dict.fromkeys(ladder)) for ladder in ruleset.roll.results.values())
    rows = [main, *(row for row in others if any(marks[level] for level in row))]
    gauges = tuple(
        Gauge(level.title(), marks[level], max(ruleset.levels[level].room or 0, marks[level]), f"{threshold}+")
        for row in rows
        for level, threshold in zip(row, figures, strict=False)
    )
    boxes = {level: marks[level] for row in (main, *others) for level in row}
    return Readout("", "", gauges, {"thresholds": list(figures), "boxes": boxes})
