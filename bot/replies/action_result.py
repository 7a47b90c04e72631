"""What an attack did, for its reply, its log entry and its JSON."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from bot.replies.attack_working import AttackWorking
from bot.replies.gauges import HIT, WOUND
from bot.replies.text import Line, capitalized, clipped
from bot.replies.viewer import Viewer
from bot.rules.attempts import AttackResult, hit_of
from bot.rules.characters import Character
from bot.rules.damage import divided
from bot.rules.hits import PENDING, reduced_bonus
from bot.rules.maneuvers import as_made
from bot.rules.pending import AttackAttempt
from bot.rules.ruleset import UNHARMED, Ruleset

_LABELS = {UNHARMED: "no harm", PENDING: "save to roll", HIT: f"a {WOUND}"}
WORKED_IN_FULL = 4  # results; with more, each gets one line


@dataclass(slots=True)
class ActionResult:
    ruleset: Ruleset
    strikes: list[AttackResult]
    cast: Mapping[int, Character]  # everyone in it, as they now stand
    caller: int
    verb: str = "Attack"
    note: str = ""
    remarks: Sequence[str] = ()  # on the attack's own figures
    notices: Sequence[str] = ()  # for everyone
    newcomers: Sequence[tuple[Character, str]] = ()  # each with where it came from, unless the line described it
    left_out: Sequence[Character] = ()
    preface: Callable[[Viewer], list[Line]] | None = None  # stands in for the declaration, when a roll is made again
    secret: bool = False  # its attacker was hidden, and may have left
    is_late_save: bool = False  # the attack was told earlier, and this is its target's roll
    attackers: list[Character] = field(init=False)
    targets: list[Character] = field(init=False)  # as they were before

    def __post_init__(self) -> None:
        self.attackers = _first_of_each([each.attacker for each in self.strikes if each.attacker])
        self.targets = _first_of_each([each.target for each in self.strikes])

    @property
    def is_declared(self) -> bool:
        """Whether the attack itself was made by this command."""
        return not (self.preface or self.is_late_save)

    def is_open(self, attacker: Character | None, viewer: Viewer) -> bool:
        return viewer.sees(attacker) and (viewer.is_gm or not self.secret)

    def working(self, strike: AttackResult, viewer: Viewer, *, names_rollers: bool = False) -> AttackWorking:
        open_attack, open_target = self.is_open(strike.attacker, viewer), viewer.sees(strike.target)
        return AttackWorking(self.ruleset, strike, self.caller, open_attack, open_target, names_rollers)

    def labels(self, viewer: Viewer) -> list[str]:
        """What tells each strike from the others."""
        strikes, attackers, targets = self.strikes, len(self.attackers), len(self.targets)
        if len(strikes) == targets and attackers <= 1:
            return [viewer.name(each.target) for each in strikes]

        def label(strike: AttackResult) -> str:
            whose = f"{viewer.name(strike.attacker)}'s " if attackers > 1 and strike.attacker else ""
            weapon = strike.attempt.attack.description if self.is_open(strike.attacker, viewer) else ""
            return f"{whose}{weapon or 'attack'}" + f" on {viewer.name(strike.target)}" * (targets > 1)

        labels = [capitalized(label(each)) for each in strikes]
        totals, seen = Counter(labels), Counter[str]()
        for place, each in enumerate(labels):
            seen[each] += 1
            labels[place] += f" {seen[each]}" * (totals[each] > 1 and targets == 1)
        return labels


def _first_of_each(characters: Iterable[Character]) -> list[Character]:
    first: dict[int, Character] = {}
    for character in characters:
        first.setdefault(character.id, character)
    return list(first.values())


def outcome_label(outcome: str) -> str:
    return _LABELS.get(outcome, outcome)


def log_working(result: ActionResult) -> str:
    first = result.strikes[0]
    damage, rolls = first.hit.damage, first.resistance.rolls if first.resistance and not result.strikes[1:] else []
    parts = [f"{damage.dice}{damage.added} {damage.type or ''}".strip()] if damage else []
    parts[:0] = [first.hit.casting.spell] if first.hit.casting else []
    for roll in rolls:
        against = "" if roll.check.dc is None else f" vs DC {roll.check.dc}"
        parts.append(f"{'entered' if roll.die.entered else 'rolled'} {roll.total}{against}")
    return clipped(", ".join(parts), 160)


def declared_data(ruleset: Ruleset, swing: AttackAttempt, attacker: Character | None) -> dict[str, Any]:
    damage = swing.attack.damage
    bonus = hit_of(ruleset, as_made(ruleset, swing, attacker), attacker).full_bonus
    return {"bonus": divided(ruleset, bonus) if damage else None, "type": damage.type if damage else None}


def result_data(ruleset: Ruleset, strike: AttackResult) -> dict[str, Any]:
    resistance = strike.resistance
    row: dict[str, Any] = {
        "attacker": strike.attacker.name if strike.attacker else None,
        "target": strike.target.name,
        "outcome": strike.outcome,
        "bonus": resistance.bonus if resistance else reduced_bonus(ruleset, strike.hit, strike.target),
        "critical": strike.hit.critical and resistance is not None,
        "checks": [],
    }
    if strike.aim:
        row["needs"] = strike.aim.needs
    for roll in resistance.rolls if resistance else ():
        if roll.check.role == "deciding":
            row |= {"total": roll.total} | ({} if roll.check.dc is None else {"dc": roll.check.dc})
        if roll.check.stat not in ("toughness", "damage"):
            row["checks"].append(
                {"stat": roll.check.stat, "dc": roll.check.dc, "total": roll.total, "success": roll.succeeds}
            )
    return row


def attack_data(ruleset: Ruleset, strikes: Sequence[AttackResult], *, declared: bool) -> dict[str, Any]:
    """Unless the swing was `declared` in this command, its blow is all that is known of it."""
    first = strikes[0]
    data = declared_data(ruleset, first.attempt, first.attacker)
    if (first.thrown or not declared) and first.hit.damage:
        data["bonus"] = divided(ruleset, first.hit.full_bonus)
    return data | {"results": [result_data(ruleset, each) for each in strikes]}
