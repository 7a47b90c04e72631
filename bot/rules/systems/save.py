"""The Damage saving throw: the G.A.R.S. house rules for d20 games, after Mutants & Masterminds, first edition."""

from types import MappingProxyType

from bot.rules.character import DamageType, Sheet
from bot.rules.systems.base import (
    CRIT,
    DAY,
    HOUR,
    SAVES,
    UNHARMED,
    Blow,
    Gauge,
    Level,
    Marks,
    Option,
    Readout,
    System,
    Test,
    degrees_of_failure,
    one_of,
    saving_throw,
)

_BANDS = (UNHARMED, "hit", "stunned", "out")  # saved, or failed by 1 to 5, 6 to 10, and 11 or more
_STUNNED = "No actions for one round, not even free ones. No dodge, and +2 to be hit."
_UNCONSCIOUS = "Knocked out and helpless."
_DISABLED = "One half action a round: move or attack, not both. After a strenuous action, falls unconscious."


class Save(System):
    name = "save"
    title = "Damage save"
    summary = "The target saves against DC 15 + damage, and every hit makes later saves harder."
    native_dice = True
    levels = MappingProxyType(
        {
            "stun": Level(counted=True, condition=False),
            "lethal": Level(counted=True, condition=False),
            "stunned": Level(_STUNNED, idle=True, off_guard=True, timed=True),
            "unconscious": Level(_UNCONSCIOUS, helpless=True),
            "disabled": Level(_DISABLED),
        }
    )
    outcomes = MappingProxyType(
        {
            UNHARMED: "The blow does no harm.",
            "hit": "One hit. Each stun hit is -1 on saves against stun, and each lethal hit is -1 against both.",
            "stunned": f"One hit. {_STUNNED}",
            "unconscious": _UNCONSCIOUS,
            "disabled": _DISABLED,
        }
    )
    milestones = MappingProxyType({"out": ("unconscious", "disabled")})
    options = MappingProxyType(
        {
            "naturals": Option(
                "off",
                "whether a natural 20 always saves and a natural 1 is at least a hit: on or off",
                "on",
                one_of("on", "off", yes="on", no="off", true="on", false="off"),
            ),
            "crit": CRIT,
            "saves": SAVES,
        }
    )

    def damage_type(self, stated: DamageType | None, implied: DamageType | None) -> DamageType | None:
        return stated or implied

    def test(self, blow: Blow, sheet: Sheet, marks: Marks) -> Test:
        return saving_throw(blow.bonus, blow, sheet, ("hit penalty", _penalty(marks, blow.type)))

    def grade(self, test: Test, face: int | None, total: int) -> str:
        degrees = min(degrees_of_failure((test.dc or 0) - total), 3)
        if self.settings["naturals"] == "on":
            degrees = 0 if face == 20 else max(degrees, 1) if face == 1 else degrees
        return _BANDS[degrees]

    def verdict(self, test: Test, face: int | None, total: int) -> str:
        margin = super().verdict(test, face, total)
        if self.grade(test, face, total) != self.grade(test, None, total):
            return f"{margin}, but a natural {face} always {'saves' if face == 20 else 'fails'}"
        return margin

    def suffer(self, band: str, blow: Blow, sheet: Sheet, marks: Marks) -> tuple[str, Marks]:
        if band == "out":
            outcome = "unconscious" if blow.type == "stun" else "disabled"
            return outcome, marks.at(outcome, 1)
        marks = marks.plus(blow.type or "lethal")
        return band, marks.at("stunned", 1) if band == "stunned" else marks

    def rest(self, marks: Marks, minutes: int) -> Marks:
        for level, span in (("stun", 1), ("stunned", 1), ("unconscious", 1), ("lethal", HOUR), ("disabled", DAY)):
            marks = marks.plus(level, -(minutes // span))
        return marks

    def exert(self, marks: Marks) -> Marks:
        return marks.at("unconscious", 1) if marks["disabled"] else marks

    def readout(self, sheet: Sheet, marks: Marks) -> Readout:
        hits = {kind: marks[kind] for kind in ("stun", "lethal")}
        penalty = {kind: _penalty(marks, kind) for kind in hits}
        taken = ", ".join(f"{count} {kind} hit{'s' * (count > 1)}" for kind, count in hits.items() if count)
        costs = ", ".join(f"{value} vs {kind}" for kind, value in penalty.items() if value)
        costs = f"{penalty['lethal']} on saves" if not hits["stun"] else costs
        return Readout(
            ", ".join(f"{count} {kind}" for kind, count in hits.items() if count),
            f"{taken} ({costs})" if taken else "",
            tuple(
                Gauge(f"{kind.title()} hits", hits[kind], figure=f"{penalty[kind]} vs {kind}" if penalty[kind] else "")
                for kind in hits
            ),
            {"hits": hits, "penalty": penalty},
        )


def _penalty(marks: Marks, against: str | None) -> int:
    return -marks["lethal"] - (marks["stun"] if against == "stun" else 0)
