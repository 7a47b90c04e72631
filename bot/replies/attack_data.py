"""An attack's result as JSON."""

from collections.abc import Sequence
from typing import Any

from bot.rules.attempts import AttackResult, hit_of
from bot.rules.characters import Character
from bot.rules.damage import divided
from bot.rules.hits import reduced_bonus
from bot.rules.maneuvers import as_made
from bot.rules.pending import AttackAttempt
from bot.rules.ruleset import Ruleset


def declared_data(ruleset: Ruleset, swing: AttackAttempt, attacker: Character | None) -> dict[str, Any]:
    damage = swing.attack.damage
    bonus = hit_of(ruleset, as_made(ruleset, swing, attacker), attacker).full_bonus
    return {"bonus": divided(ruleset, bonus) if damage else None, "type": damage.type if damage else None}


def strike_data(ruleset: Ruleset, strike: AttackResult) -> dict[str, Any]:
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
    return data | {"results": [strike_data(ruleset, each) for each in strikes]}
