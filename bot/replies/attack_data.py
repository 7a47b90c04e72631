"""An attack's result as JSON."""

from collections.abc import Sequence
from typing import Any

from bot.rules.characters import Character
from bot.rules.damage import divided
from bot.rules.hits import reduced_bonus
from bot.rules.pending import AttackAttempt
from bot.rules.ruleset import Ruleset
from bot.rules.swings import AttackResult, blow_of


def declared_data(ruleset: Ruleset, swing: AttackAttempt, attacker: Character | None) -> dict[str, Any]:
    damage = swing.attack.damage
    bonus = blow_of(ruleset, swing, attacker).full_bonus
    return {"bonus": divided(ruleset, bonus) if damage else None, "type": damage.type if damage else None}


def strike_data(ruleset: Ruleset, strike: AttackResult) -> dict[str, Any]:
    resistance = strike.resistance
    row: dict[str, Any] = {
        "attacker": strike.attacker.name if strike.attacker else None,
        "target": strike.target.name,
        "outcome": strike.outcome,
        "bonus": resistance.bonus if resistance else reduced_bonus(ruleset, strike.blow, strike.target),
        "critical": strike.blow.critical and resistance is not None,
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
    data = declared_data(ruleset, first.swing, first.attacker)
    if (first.thrown or not declared) and first.blow.damage:
        data["bonus"] = divided(ruleset, first.blow.full_bonus)
    return data | {"results": [strike_data(ruleset, each) for each in strikes]}
