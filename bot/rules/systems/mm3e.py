"""Mutants & Masterminds, third edition."""

from types import MappingProxyType

from bot.dice.source import Source, d20
from bot.rules.character import DamageType, Sheet
from bot.rules.systems.base import (
    CRIT,
    SAVES,
    UNHARMED,
    Blow,
    Gauge,
    Level,
    Marks,
    Readout,
    SecondChance,
    System,
    Test,
    TurnCheck,
    degrees_of_failure,
    saving_throw,
)

_BANDS = (UNHARMED, "bruised", "dazed", "staggered", "incapacitated")  # by degrees of failure
_DYING_DC, _FATAL_DEGREES = 15, 3
_LEVELS = {
    "bruised": Level("-1 on further saves.", counted=True, condition=False),
    "dazed": Level("One standard action, until the end of its next turn.", timed=True, own_turn=True),
    "staggered": Level("One standard action a turn. Staggered again is incapacitated."),
    "incapacitated": Level("Helpless. Another failed save means dying.", helpless=True),
    "dying": Level("A Fortitude check against DC 15 on each turn. Another failed save kills.", helpless=True),
    "failures": Level(counted=True, condition=False),
    "dead": Level("Out of the game.", helpless=True, dead=True),
}


class MutantsAndMasterminds(System):
    name = "mm3e"
    title = "Mutants & Masterminds 3e"
    summary = "The target saves against DC 15 + rank, with four degrees of failure."
    typed_damage = False
    natural_crits = True
    second_chance = SecondChance("hero", "hero point", lambda face: face + 10 if face <= 10 else face)
    sheet_numbers = ("impervious", "hero")
    sheet_flags = ("minion",)
    attack_numbers = ("penetrating",)
    levels = MappingProxyType(_LEVELS)
    outcomes = MappingProxyType(
        {UNHARMED: "The attack does no harm.", "bruised": _LEVELS["bruised"].meaning}
        | {name: f"-1 on further saves. {_LEVELS[name].meaning}" for name in ("dazed", "staggered")}
        | {name: _LEVELS[name].meaning for name in ("incapacitated", "dying", "dead")}
    )
    milestones = MappingProxyType({"out": ("incapacitated", "dying", "dead")})
    options = MappingProxyType({"crit": CRIT, "saves": SAVES})

    def damage_type(self, stated: DamageType | None, implied: DamageType | None) -> None:
        return None

    def immunity(self, blow: Blow, sheet: Sheet) -> str | None:
        if _stopped(blow, sheet) and not blow.traits.get("penetrating"):
            return f"Impervious {sheet.traits['impervious']} stops rank {blow.bonus}, so there is no save."
        return None

    def test(self, blow: Blow, sheet: Sheet, marks: Marks) -> Test:
        rank, note = blow.bonus, ""
        if _stopped(blow, sheet):
            rank = min(rank, blow.traits.get("penetrating", 0))
            note = f"Rank {rank} penetrates impervious {sheet.traits['impervious']}."
        return saving_throw(rank, blow, sheet, ("penalty", -marks["bruised"]), note)

    def grade(self, test: Test, face: int | None, total: int) -> str:
        return _BANDS[min(degrees_of_failure((test.dc or 0) - total), 4)]

    def suffer(self, band: str, blow: Blow, sheet: Sheet, marks: Marks) -> tuple[str, Marks]:
        if marks["dying"]:
            return "dead", _died(marks)
        if marks["incapacitated"]:
            return "dying", marks.at("dying", 1)
        if band == "incapacitated" or sheet.traits.get("minion") or (band == "staggered" and marks["staggered"]):
            return "incapacitated", marks.at("incapacitated", 1)
        marks = marks.plus("bruised")
        return band, marks if band == "bruised" else marks.at(band, 1)

    def shift(self, band: str, outcome: str, blow: Blow, sheet: Sheet, marks: Marks) -> str:
        if outcome == band:
            return ""
        if outcome != "incapacitated":
            return f"It was already {'dying' if marks['dying'] else 'incapacitated'}."
        return "A minion falls to any failed save." if sheet.traits.get("minion") else "Staggered a second time."

    def mark(self, marks: Marks, level: str, count: int) -> Marks:
        marks = super().mark(marks, level, count)
        if level == "dead":
            return _died(marks)
        return marks.at("incapacitated", 1) if level == "dying" else marks

    def heal(self, marks: Marks, level: str, count: int) -> Marks:
        marks = super().heal(marks, level, count)
        return marks if marks["dying"] else marks.at("failures", 0)

    def rest(self, marks: Marks, minutes: int) -> Marks:
        if marks["dying"] or marks["dead"]:
            return marks
        for level in reversed(_BANDS[1:]):
            marks, minutes = marks.plus(level, -minutes), max(0, minutes - marks[level])
        return marks

    def on_turn(self, sheet: Sheet, marks: Marks, source: Source) -> TurnCheck | None:
        if not marks["dying"]:
            return None
        face, fort = d20(source), sheet.fort or 0
        margin = face + fort - _DYING_DC
        working = f"Fortitude d20 ({face}) {fort:+} = {face + fort} vs DC {_DYING_DC}"
        if margin >= 5:
            return TurnCheck(self.heal(marks, "dying", 1), "stabilises, and is still incapacitated", working)
        marks = marks.plus("failures", degrees_of_failure(-margin))
        working += f"; {min(marks['failures'], _FATAL_DEGREES)} of {_FATAL_DEGREES} degrees of failure"
        if marks["failures"] >= _FATAL_DEGREES:
            return TurnCheck(_died(marks), "is dead", working)
        return TurnCheck(marks, "is still dying", working)

    def degrees(self, margin: int) -> str:
        count = margin // 5 + 1 if margin >= 0 else degrees_of_failure(-margin)
        return f"{count} degree{'s' * (count > 1)} of {'success' if margin >= 0 else 'failure'}"

    def readout(self, sheet: Sheet, marks: Marks) -> Readout:
        penalty = -marks["bruised"]
        cost = f"{penalty} on saves" if penalty else ""
        gauges = [Gauge("Bruises", -penalty, figure=cost)]
        if marks["dying"]:
            gauges.append(Gauge("Failed checks", min(marks["failures"], _FATAL_DEGREES), _FATAL_DEGREES))
        return Readout(cost, cost, tuple(gauges), {"penalty": penalty})


def _stopped(blow: Blow, sheet: Sheet) -> bool:
    impervious = sheet.traits.get("impervious", 0)
    return impervious > 0 and blow.bonus <= (impervious + 1) // 2


def _died(marks: Marks) -> Marks:
    return marks.at("dying", 0).at("failures", 0).at("dead", 1)
