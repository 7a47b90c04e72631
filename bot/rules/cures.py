"""Cures: points of healing, as the marks that they remove."""

import math
from typing import Literal

from bot.rules import limits
from bot.rules.active_conditions import active_conditions
from bot.rules.characters import Character
from bot.rules.checks import Roller
from bot.rules.damage import Mean
from bot.rules.marks import is_named, lifted
from bot.rules.recovery import without_marks
from bot.rules.ruleset import Ruleset
from grammar.dice_nodes import Expression

CureEnergy = Literal["positive", "negative"]


def cure_points(ruleset: Ruleset, dice: Expression, roller: Roller, mean: Mean) -> int:
    """Rolled, or else the plain mean, however the system converts damage."""
    points = roller.total(str(dice)) if ruleset.cures.rolled else math.floor(mean(dice))
    return max(0, min(points, limits.STAT))


def cure_steps(ruleset: Ruleset, points: int) -> int:
    return max(points // ruleset.cures.points, ruleset.cures.least_steps) if points > 0 else 0


def mended_by(ruleset: Ruleset, character: Character) -> CureEnergy | None:
    """The energy that cures it. The other one harms it, and with None neither does anything."""
    flags = active_conditions(ruleset, character).flags
    return None if "never heals" in flags else "negative" if "reverses cures" in flags else "positive"


def cured(ruleset: Ruleset, character: Character, points: int) -> Character:
    """After a cure of the energy that it is `mended_by`. Nothing cures the dead."""
    steps = cure_steps(ruleset, points)
    if not steps or active_conditions(ruleset, character).dead:
        return character
    for row in ruleset.cures.rows:
        character = without_marks(ruleset, character, row, steps)
    return lifted(ruleset, character, lambda each: any(is_named(ruleset, each, name) for name in ruleset.cures.ends))
