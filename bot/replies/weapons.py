"""A weapon in words, as it is saved and as it is swung, with remarks on how its figures were read."""

from collections.abc import Iterable
from typing import get_args

from bot.replies.gauges import loss_words
from bot.replies.text import Line, bold, code, counted, rolled_duration
from bot.replies.uses import uses_words
from bot.rules.attacks import Attack, Damage, Routine, reach_of
from bot.rules.attempts import damage_terms, hit_figures, hit_of, rank_terms, weapon_bonus
from bot.rules.characters import Character
from bot.rules.damage import critical_times, damage_bonus, damage_type, was_averaged
from bot.rules.damage_rolls import is_rolled
from bot.rules.effects import HALF, POISON, Effect, Result
from bot.rules.maneuvers import as_made, effects_of, used
from bot.rules.matchups import matched
from bot.rules.modifiers import sum_of
from bot.rules.pending import AttackAttempt
from bot.rules.ruleset import Ruleset
from bot.rules.sheets import Reach, Sheet
from bot.rules.stats import stat_title
from grammar.prose import listed

# The line gives the type in its own place, and the rest go without saying.
_UNSHOWN_TAGS = (
    "stun",
    "lethal",
    "close",
    "ranged",
    "bludgeoning",
    "piercing",
    "slashing",
    "light",
    "one-handed",
    "natural",
    "unarmed",
    "thrown",
    "nonlethal",
    "magic missile",
    "rend",
)


def effect_words(ruleset: Ruleset, effect: Effect) -> str:
    """Any effect but damage."""
    stat, first = stat_title(effect.stat), effect.results[0]
    if effect.kind == "area":
        return "area" if first.damage_percent else "perception area"
    if effect.kind == "weaken":
        return f"Weaken {stat_title(first.drains)} {effect.rank}, resisted by {stat}"
    if effect.repeated and effect.rank is not None:
        return (
            f"{'Cumulative ' * effect.cumulative}Affliction {effect.rank}, {stat} or {'/'.join(effect.steps)}"
            + f", overcome by {stat_title(effect.overcome_by)}" * bool(effect.overcome_by)
        )
    if effect.dc is not None:
        number = f"DC {effect.dc}"
    elif effect.rank is not None:
        number = f"rank {effect.rank}"
    else:
        number = f"DC {ruleset.attacks.effect_base} + the damage"
    roll = f"{stat} {f'against {stat_title(effect.opposed_by)}' if effect.opposed_by else number}" if stat else ""
    failure = "/".join(result_phrase(ruleset, each) for each in effect.failure)
    success = result_phrase(ruleset, effect.success) if effect.success else ""
    if effect.success and effect.success.gives:
        success, failure = "", f"{failure} ({success} on a success)"
    if effect.success and effect.success.losses:
        success, failure = "", f"{failure} (half on a success)"
    parts = [
        f"{POISON}:" * (POISON in effect.tags),
        roll,
        success,
        "or" * bool(roll and (failure or effect.later)),
        failure,
    ]
    if effect.later:
        parts += ["nothing"] * (not failure)
        is_same = (effect.later,) == effect.failure
        parts += [
            "now and a minute later" if is_same else f"now, and {result_phrase(ruleset, effect.later)} a minute later"
        ]
    return " ".join(filter(None, parts))


def result_phrase(ruleset: Ruleset, result: Result) -> str:
    scale = {None: "", 0: "negates", HALF: "for half"}.get(result.damage_percent, f"for {result.damage_percent}%")
    parts = [
        scale,
        result.gives + (f" for {rolled_duration(result.rounds)}" if result.rounds else ""),
        result.marks,
        f"{stat_title(result.drains)} {-result.points or 'lowered'}" * bool(result.drains),
        "heals" * bool(result.heals),
        f"cures {counted(result.cures, 'point')}" * bool(result.cures),
        *(loss_words(ruleset, each) for each in result.losses),
    ]
    return listed(filter(None, parts)) or "nothing"


def saved_line(ruleset: Ruleset, saved: Attack | Routine, holder: Sheet, *, with_uses: bool = True) -> Line:
    if isinstance(saved, Routine):
        steps = (f"{f'{step.count} × ' * (step.count > 1)}{step.weapon}{' (full)' * step.full}" for step in saved.steps)
        return [f"{saved.name} = {listed(steps)}"]
    line: Line = [f"{saved.name} " if saved.damage else f"{saved.name} → "]
    details = []
    if damage := saved.damage:
        kind = damage_type(ruleset, saved) or ("(type asked each time)" if ruleset.typed_damage else "")
        bonus = damage_bonus(ruleset, damage, holder)
        is_a_maneuver = any(each.alone for _, _, each in used(ruleset, saved.maneuvers))
        figure = f"{bonus:+} {kind}" if kind else f"{'rank' if is_a_maneuver else 'Damage'} {bonus}"
        if is_rolled(ruleset, damage) or ruleset.roll.divide_by > 1:  # it has no one bonus
            line, figure = [*line, code(damage.dice), " "], kind
        else:
            line += [code(damage.dice), " → "] if damage.dice.lstrip("+") != str(bonus) else ["→ "]
        details += [
            figure,
            f"penetrating {damage.penetrating}" * bool(damage.penetrating),
            f"resisted by {stat_title(damage.resisted_by)}" * bool(damage.resisted_by),
        ]
    details += [f"hit {'/'.join(f'{bonus:+}' for bonus in saved.hit)}"] if saved.hit else []
    details += [_critical_words(saved), saved.reach or "", "multiattack" * saved.multiattack, _nature(saved)]
    details += [f"range {saved.increment} ft" * bool(saved.increment)]
    details += [name if number == 1 else f"{name} {number}" for name, number in saved.maneuvers]
    if (more := _from_abilities(ruleset, saved, holder)) and saved.damage:
        details.append(f"rank {damage_bonus(ruleset, saved.damage, holder) + more} in all")
    details += [effect_words(ruleset, effect) for effect in saved.effects if not isinstance(effect, Damage)]
    return [*line, ", ".join(filter(None, [*details, uses_words(saved) * with_uses]))]


def _from_abilities(ruleset: Ruleset, saved: Attack, holder: Sheet) -> int:
    """What Strength adds to the rank of a Strength-based power."""
    rows = (row for _, _, each in used(ruleset, saved.maneuvers) for row in each.modifiers if row.to == "damage")
    return sum(row.amount * (holder.ability(row.per) or 0) for row in rows if row.per and not ruleset.typed_damage)


def _critical_words(attack: Attack) -> str:
    parts = [
        f"{attack.threat}-20" * ((attack.threat or 20) < 20),
        f"×{attack.multiplier}" * bool(attack.multiplier),
        "" if attack.critical is None else f"{attack.critical:+}",
    ]
    return f"crit {'/'.join(filter(None, parts))}" if any(parts) else ""


def _nature(attack: Attack) -> str:
    """What it is, as in "magic silver two-handed", and then any other words that were saved with it."""
    shown = [tag for tag in attack.tags if tag not in _UNSHOWN_TAGS]
    phrases = [tag for tag in shown if " " in tag and tag != "cold iron"]  # such as "free trip", which stand apart
    tags = " ".join(tag for tag in shown if tag not in phrases).split()
    words = " ".join([*tags, *(word for word in attack.words.split() if word.lower() not in tags)])
    return ", ".join(filter(None, [words, *phrases]))


def attack_figures(
    ruleset: Ruleset, swing: AttackAttempt, attacker: Character | None, target: Character | None = None
) -> list[Line]:
    """What a swing does if it lands. With no target, that leaves out what depends on one."""
    for name, _, maneuver in used(ruleset, swing.maneuvers):
        if maneuver.alone:
            return [[f"{name.capitalize()}. {maneuver.meaning}".strip(" .")]]
    swing = as_made(ruleset, swing, attacker)
    damage = swing.attack.damage
    lines = [_damage_line(ruleset, swing, damage, attacker, target)] if damage else []
    others = [effect_words(ruleset, effect) for effect in effects_of(ruleset, swing) if not isinstance(effect, Damage)]
    if others and not damage:
        others += [f"{value:+} rank for {name}" for name, value in rank_terms(ruleset, swing, attacker)]
    return [*lines, ["Effect: " + " · ".join(others)]] if others else lines


def _damage_line(
    ruleset: Ruleset, swing: AttackAttempt, damage: Damage, attacker: Character | None, target: Character | None
) -> Line:
    base, written = weapon_bonus(ruleset, swing.attack, attacker), damage.dice + damage.added
    extras, times = damage_terms(ruleset, swing, attacker, target), critical_times(ruleset, swing.attack)
    rolls_again = swing.critical and times > 1 and is_rolled(ruleset, damage)
    if swing.critical and not rolls_again:
        extras += (("critical", hit_of(ruleset, swing, attacker, target).critical_bonus),)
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
