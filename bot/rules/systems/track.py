"""Static Toughness and rolled damage: Baduin's Alternative Damage System for True20."""

import re
from bisect import bisect_right
from collections.abc import Mapping
from types import MappingProxyType

from bot.rules.character import DamageType, Sheet
from bot.rules.systems.base import CRIT, DAY, HOUR, UNHARMED, Blow, Gauge, Level, Marks, Option, Readout, System, Test

LETHAL_ROW = ("hurt", "wounded", "disabled", "dying", "dead")
STUN_ROW = ("bruised", "dazed", "staggered", "unconscious")
_BANDS = (UNHARMED, *LETHAL_ROW)
_LIGHT, _SLOWED = "A light injury.", "One action a round."
_LEVELS = {
    "bruised": Level(_LIGHT, counted=True),
    "hurt": Level(_LIGHT, counted=True),
    "dazed": Level("Loses a round.", counted=True),
    "wounded": Level("-2 on rolls, and loses a round.", counted=True),
    "staggered": Level(_SLOWED, counted=True),
    "disabled": Level(_SLOWED, counted=True),
    "unconscious": Level("Knocked out and helpless.", counted=True, helpless=True),
    "dying": Level("Helpless, and needs help now. The GM calls for checks.", counted=True, helpless=True),
    "dead": Level("Out of the game.", helpless=True, dead=True),
}


def _read_boxes(text: str) -> str | None:
    found = re.fullmatch(r"((?:(?:10|[1-9])/){3}(?:10|[1-9]))(?:/1)?", re.sub(r"\s*[/,]\s*|\s+", "/", text))
    return found[1] if found else None


class Track(System):
    name = "track"
    title = "Damage track"
    summary = "The attacker rolls d20 + damage against fixed thresholds, and marks fill boxes."
    attacker_rolls = True
    levels = MappingProxyType(_LEVELS)
    outcomes = MappingProxyType({UNHARMED: "The blow does no harm."} | {k: v.meaning for k, v in _LEVELS.items()})
    milestones = MappingProxyType({"dying": ("dying", "dead"), "dead": ("dead",)})
    options = MappingProxyType(
        {
            "boxes": Option(
                "3/3/1/1", "the boxes for Hurt, Wounded, Disabled and Dying, 1 to 10 each", "3/2/1/1", _read_boxes
            ),
            "crit": CRIT,
        }
    )

    def __init__(self, chosen: Mapping[str, str]) -> None:
        super().__init__(chosen)
        counts = [*map(int, self.settings["boxes"].split("/")), 1]
        self.boxes = dict(zip(LETHAL_ROW, counts, strict=True)) | dict(zip(STUN_ROW, counts, strict=False))

    def damage_type(self, stated: DamageType | None, implied: DamageType | None) -> DamageType:
        return stated or "lethal"

    def test(self, blow: Blow, sheet: Sheet, marks: Marks) -> Test:
        note = f"Toughness counts {blow.save:+} for this attack." if blow.save else ""
        return Test((("damage", blow.bonus),), None, _thresholds(sheet.total_toughness + blow.save), note)

    def grade(self, test: Test, face: int | None, total: int) -> str:
        return _BANDS[bisect_right(test.thresholds, total)]

    def verdict(self, test: Test, face: int | None, total: int) -> str:
        reached = bisect_right(test.thresholds, total)
        if not reached:
            return f"{test.thresholds[0] - total} short of {test.thresholds[0]}"
        margin = total - (threshold := test.thresholds[reached - 1])
        return f"beats {threshold} by {margin}" if margin else f"reaches {threshold}"

    def suffer(self, band: str, blow: Blow, sheet: Sheet, marks: Marks) -> tuple[str, Marks]:
        return self._fill(marks, _aimed_at(band, blow, marks))

    def shift(self, band: str, outcome: str, blow: Blow, sheet: Sheet, marks: Marks) -> str:
        aimed = _aimed_at(band, blow, marks)
        turned = "Stun damage to the unconscious is lethal. " if blow.type == "stun" and aimed in LETHAL_ROW else ""
        return (turned + (f"{aimed.title()} is full, so the mark moves up." if aimed != outcome else "")).strip()

    def mark(self, marks: Marks, level: str, count: int) -> Marks:
        for _ in range(min(count, sum(self.boxes.values()))):
            _, marks = self._fill(marks, level)
        return marks

    def _fill(self, marks: Marks, level: str) -> tuple[str, Marks]:
        row = LETHAL_ROW if level in LETHAL_ROW else STUN_ROW
        for box in row[row.index(level) :]:
            if marks.get(box, 0) < self.boxes[box]:
                return box, marks.plus(box)
        return row[-1], marks

    def rest(self, marks: Marks, minutes: int) -> Marks:
        if marks["dying"] or marks["dead"]:
            return marks
        marks = marks.plus("hurt", -minutes).plus("wounded", -(minutes // HOUR))
        marks = marks.at("disabled", 0) if minutes >= DAY else marks
        for level in reversed(STUN_ROW):
            marks, minutes = marks.plus(level, -minutes), max(0, minutes - marks[level])
        return marks

    def readout(self, sheet: Sheet, marks: Marks) -> Readout:
        thresholds = _thresholds(sheet.total_toughness)
        rows = (LETHAL_ROW, STUN_ROW) if any(marks[level] for level in STUN_ROW) else (LETHAL_ROW,)
        gauges = tuple(
            Gauge(level.title(), marks[level], max(self.boxes[level], marks[level]), f"{threshold}+")
            for row in rows
            for level, threshold in zip(row, thresholds, strict=False)
        )
        return Readout(
            " ".join(gauge.drawn for gauge in gauges[: len(LETHAL_ROW)]),
            "",
            gauges,
            {"thresholds": list(thresholds), "boxes": {level: marks[level] for level in LETHAL_ROW + STUN_ROW}},
        )


def _thresholds(toughness: int) -> tuple[int, ...]:
    return toughness + 5, toughness + 10, toughness + 15, toughness + 20, toughness + 25


def _aimed_at(band: str, blow: Blow, marks: Marks) -> str:
    """The level that a mark starts from, before any overflow."""
    if blow.type == "stun" and not marks["unconscious"]:
        return STUN_ROW[min(LETHAL_ROW.index(band), len(STUN_ROW) - 1)]
    return band
