"""What a critical does: it adds a figure that grows with the weapon's multiplier, or it multiplies the damage."""

from bot.rules.attacks import Attack
from bot.rules.ruleset import Ruleset

_USUAL_MULTIPLIER = 2


def critical_times(ruleset: Ruleset, attack: Attack) -> int:
    """How many times a critical counts the damage."""
    multiplies = ruleset.attacks.critical == "multiplied" and attack.critical is None
    return (attack.multiplier or _USUAL_MULTIPLIER) if multiplies else 1


def critical_bonus(ruleset: Ruleset, attack: Attack, bonus: int) -> int:
    """What a critical adds to this damage bonus. Parts that are tagged as energy are never multiplied."""
    rules = ruleset.attacks
    if attack.critical is not None:
        return attack.critical
    if rules.critical == "multiplied":
        extra = sum(amount for _, amount in attack.damage.energies) if attack.damage else 0
        return max(bonus - extra, 0) * (critical_times(ruleset, attack) - 1)
    return rules.critical + rules.critical_step * ((attack.multiplier or _USUAL_MULTIPLIER) - _USUAL_MULTIPLIER)
