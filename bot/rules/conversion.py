"""A d20 game's figures as a ruleset plays them. On True20's scale, dice count for less and size for more."""

import operator
from collections.abc import Callable
from fractions import Fraction

from bot.dice.shapes import kept_ranks
from bot.rules.characters import Terms
from bot.rules.ruleset import Ruleset
from bot.rules.sheets import Reach, Sheet
from grammar.dice_nodes import Dice, Expression, Number, Wrapped, swapped

_OPERATORS: dict[str, Callable[[Fraction, Fraction], Fraction]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda left, right: left / (right or 1),
}


def converts_toughness(ruleset: Ruleset, sheet: Sheet) -> bool:
    """A sheet with neither Constitution nor a size has only its Fortitude to go by."""
    has_parts = "con" in sheet.stats or "size" in sheet.stats
    return ruleset.roll.damage_dice == "true20" and has_parts and resisting_stat(ruleset, sheet) not in sheet.stats


def toughness_parts(ruleset: Ruleset, sheet: Sheet) -> Terms:
    """What a converted Toughness is the sum of."""
    con, natural, size = (sheet.stats.get(stat, 0) for stat in ("con", "natural", "size"))
    for_size = 2 * size if size >= 0 else -(2 ** min(-size - 1, 3))
    return ("Con", con), ("half natural", natural // 2 * natural_toughens(ruleset)), ("size", for_size)


def resisting_stat(ruleset: Ruleset, sheet: Sheet) -> str:
    """The stat that stands for Toughness."""
    return ruleset.roll.stat if ruleset.roll.stat in sheet.stats else "toughness"


def toughness_in(ruleset: Ruleset, sheet: Sheet) -> int:
    if (stat := resisting_stat(ruleset, sheet)) in sheet.stats:
        return sheet.stats[stat]
    if ("sta" in ruleset.feeds or "fort" not in sheet.stats) and (stamina := sheet.ability("sta")) is not None:
        return stamina + sum(sheet.stats.get(each, 0) for each in ("defensive roll", "protection", "natural"))
    if converts_toughness(ruleset, sheet):
        return sum(value for _, value in toughness_parts(ruleset, sheet))
    return sheet.toughness if natural_toughens(ruleset) else sheet.stats.get("fort", 0)


def natural_toughens(ruleset: Ruleset) -> bool:
    return ruleset.roll.natural_armor == "toughness"


def guard_in(ruleset: Ruleset, sheet: Sheet, reach: Reach) -> tuple[int | None, str]:
    stat = "parry" if reach == "close" else "dodge"
    is_unstated = stat not in sheet.stats and sheet.stated_defense is None and stat in ruleset.checks.saves
    if is_unstated and (ability := sheet.ability(ruleset.falls_back_on.get(stat, ""))) is not None:
        return 10 + ability, stat
    return sheet.guard(reach, parry_wins=ruleset.attacks.parry_wins, whole_ac=not natural_toughens(ruleset))


def defense_in(ruleset: Ruleset, sheet: Sheet) -> int | None:
    return guard_in(ruleset, sheet, "ranged")[0]


def worth(dice: Expression) -> Fraction:
    """The value when each die that is kept counts half its sides less 1."""
    match dice:
        case Number():
            return Fraction(dice.value)
        case Dice():
            return len(kept_ranks(dice.count, dice.modifiers)) * max(Fraction(dice.faces[-1], 2) - 1, Fraction())
        case Wrapped():
            return -worth(dice.inner) if dice.before == "-" else worth(dice.inner)
    total = worth(dice.first)
    for sign, operand in dice.rest:
        total = _OPERATORS[sign](total, worth(operand))
    return total


def flat_part(dice: Expression) -> Fraction:
    return worth(swapped(dice, lambda node: Number(0) if isinstance(node, Dice) else node))
