"""A swing's own figures, and remarks on how they were read."""

from collections.abc import Iterable
from typing import get_args

from bot.replies.sheets import effect_words
from bot.replies.text import Line, bold, code
from bot.rules.attacks import Damage, reach_of
from bot.rules.attempts import damage_terms, hit_figures, hit_of, rank_terms, weapon_bonus
from bot.rules.characters import Character
from bot.rules.criticals import critical_times
from bot.rules.damage import was_averaged
from bot.rules.damage_rolls import is_rolled
from bot.rules.maneuvers import as_made, effects_of, used
from bot.rules.matchups import matched
from bot.rules.modifiers import sum_of
from bot.rules.pending import AttackAttempt
from bot.rules.ruleset import Ruleset
from bot.rules.sheets import Reach


def attack_figures(ruleset: Ruleset, swing: AttackAttempt, attacker: Character | None) -> list[Line]:
    """What a swing does if it lands."""
    for name, _, maneuver in used(ruleset, swing.maneuvers):
        if maneuver.alone:
            return [[f"{name.capitalize()}. {maneuver.meaning}".strip(" .")]]
    swing = as_made(ruleset, swing, attacker)
    damage = swing.attack.damage
    lines = [_damage_line(ruleset, swing, damage, attacker)] if damage else []
    others = [effect_words(ruleset, effect) for effect in effects_of(ruleset, swing) if not isinstance(effect, Damage)]
    if others and not damage:
        others += [f"{value:+} rank for {name}" for name, value in rank_terms(ruleset, swing, attacker)]
    return [*lines, ["Effect: " + " · ".join(others)]] if others else lines


def _damage_line(ruleset: Ruleset, swing: AttackAttempt, damage: Damage, attacker: Character | None) -> Line:
    base, written = weapon_bonus(ruleset, swing.attack, attacker), damage.dice + damage.added
    extras, times = damage_terms(ruleset, swing, attacker), critical_times(ruleset, swing.attack)
    rolls_again = swing.critical and times > 1 and is_rolled(ruleset, damage)
    if swing.critical and not rolls_again:
        extras += (("critical", hit_of(ruleset, swing, attacker).critical_bonus),)
    line: Line = ["Damage: "]
    changes = ", ".join([*(f"{value:+} {name}" for name, value in extras), *[f"×{times} critical"] * rolls_again])
    if is_rolled(ruleset, damage):
        return [*line, code(written), f", {changes}" * bool(changes), " ", bold(damage.type or "rolled")]
    if written.lstrip("+") != str(base):
        line += [code(written), " → "]
    if extras:
        line.append(f"{base:+}, {changes} → ")
    total = base + sum_of(extras)
    if ruleset.roll.divide_by > 1:  # it is not yet a bonus
        line.append(bold(f"{total} {damage.type or 'points'}"))
    else:
        line.append(bold(f"{total:+} {damage.type}" if damage.type else f"rank {total}"))
    if damage.penetrating and "penetrating" in ruleset.attacks.features:
        line.append(f", penetrating {damage.penetrating}")
    return line


def conversion_remark(ruleset: Ruleset, swings: Iterable[AttackAttempt]) -> list[str]:
    if not ruleset.roll.warn_of_averages or ruleset.roll.damage_dice != "average":
        return []
    averaged = any(each.attack.damage and was_averaged(ruleset, each.attack.damage) for each in swings)
    offer = " To scale dice and creatures down, the GM sets /campaign rule convert true20."
    remark = f"Dice were converted by their average. Bonuses made for {ruleset.title} run lower."
    return [remark + offer * ("convert" in ruleset.options)] * averaged


def reach_remark(ruleset: Ruleset, swing: AttackAttempt, attacker: Character | None, target: Character) -> list[str]:
    if swing.hit is None or reach_of(swing.attack):
        return []
    swing, attacker, target, _ = matched(ruleset, swing, attacker, target)
    close, ranged = (hit_figures(ruleset, swing, attacker, target, reach) for reach in get_args(Reach))
    differs = close and ranged and sum_of(close[1]) - sum_of(close[0]) != sum_of(ranged[1]) - sum_of(ranged[0])
    return ["Taken as a close attack. Add “ranged” if it is not."] if differs else []


def touch_remark(swing: AttackAttempt, target: Character) -> list[str]:
    is_worked_out = "touch" not in target.sheet.stats and target.sheet.stated_defense is not None
    if swing.hit is None or "touch" not in swing.attack.tags or not is_worked_out:
        return []
    return [f"{target.name} has no touch figure, so it is Defense less the armor that the sheet names."]
