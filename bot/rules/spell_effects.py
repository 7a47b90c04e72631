"""What a spell does to its target that a weapon does not: resistance, buffs with a level, and lingering damage."""

from dataclasses import replace

from bot.rules.active_conditions import SCORE, active_conditions
from bot.rules.characters import Character, Condition, Lingering, RepeatedSave, TurnPlace
from bot.rules.checks import Check, Rolled, Roller, rolled_rounds
from bot.rules.conditions import as_given, cancelled_by, with_condition, without_condition
from bot.rules.effects import Effect, Result
from bot.rules.marks import gaining
from bot.rules.pending import Hit
from bot.rules.results import Change, mounted
from bot.rules.ruleset import Ruleset
from bot.rules.spells import Casting
from bot.rules.traits import Modifier


def spell_resistance(target: Character) -> int:
    return max(target.sheet.stats.get("sr", 0), 0)


def resistance_roll(casting: Casting | None, target: Character, roller: Roller) -> Rolled | None:
    """The caster's roll against spell resistance, if one is called for."""
    if not (casting and casting.meets_sr and (needed := spell_resistance(target))):
        return None
    return roller.roll(Check("sr", (("caster level", casting.level or 0),), needed, (needed,)))


def too_mighty(casting: Casting | None, target: Character) -> str:
    """Why a spell for weak creatures does nothing, if it does not."""
    most = casting.most_level if casting else None
    return f"its level is over {most}" if most and target.sheet.stats.get("level", 0) > most else ""


def bestowed(
    ruleset: Ruleset, target: Character, result: Result, effect: Effect, hit: Hit, roller: Roller, now: TurnPlace | None
) -> Change:
    """With a named buff or debuff, at the caster's level."""
    casting, name, rule = hit.casting, result.gives, ruleset.rules[result.gives]
    assert casting
    rounds = rolled_rounds(result.rounds, roller)
    named = Condition(name, rounds=rounds, anchor=now if rounds else None, level=casting.level, only=casting.only)
    new = as_given(ruleset, target, named, roller, now, is_timed=bool(rounds))
    # A level is shown, so it is kept only where a figure needs it.
    grows = any(each.grows for each in ruleset.rules[new.name].modifiers) and not casting.modifiers
    modifiers = tuple(
        _leaving_one(ruleset, without_condition(ruleset, target, name), each) for each in casting.modifiers
    )
    new = replace(new, level=new.level if grows else None, modifiers=modifiers)
    if effect.repeated and effect.dc is not None:
        new = replace(new, hold=RepeatedSave(effect.stat, effect.dc, (new.name,), 1, hit.secret))
        others = target.without(lambda each: each.hold and new.hold and each.hold.key == new.hold.key)
        return Change(others.bearing((*others.conditions, new)), new)
    if rule.given_as:
        new = replace(new, name=mounted(ruleset, target, new.name))
        return Change(gaining(ruleset, target, new), new)
    return Change(with_condition(ruleset, target, new, now), None if cancelled_by(ruleset, target, new) else new)


def _leaving_one(ruleset: Ruleset, target: Character, penalty: Modifier) -> Modifier:
    ability = penalty.to.removesuffix(SCORE)
    score = active_conditions(ruleset, target).scores.get(ability, target.sheet.score(ability))
    return replace(penalty, amount=min(max(penalty.amount, 1 - score), 0))


def with_lingering(target: Character, hit: Hit, now: TurnPlace | None) -> Character:
    """Each of its rounds holds the start of one of the target's turns."""
    if not (hit.casting and hit.casting.repeats and hit.casting.repeated):
        return target
    tags = tuple(tag for tag in hit.tags if not tag.startswith("attacker "))
    lingering = Lingering(hit.casting.repeated, tags, hit.secret)
    condition = Condition(hit.casting.spell, rounds=hit.casting.repeats, anchor=now, lingers=lingering)
    return target.bearing((*target.conditions, condition))
