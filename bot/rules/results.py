"""What the result of an effect does to its target: a condition, a mark, a drain or a healing."""

from dataclasses import replace
from typing import NamedTuple

from bot.rules import limits
from bot.rules.active_conditions import active_conditions
from bot.rules.characters import Character, Condition, RepeatedSave, SecondSave, TurnPlace
from bot.rules.checks import Roller, rolled_rounds
from bot.rules.conditions import as_given, cancelled_by
from bot.rules.effects import WORST_DEGREE, Effect, Result
from bot.rules.losses import Lost, loss_tags, suffered
from bot.rules.marks import gaining, having, marked, with_consequences
from bot.rules.protections import immunity
from bot.rules.recovery import cured, mended_by, without_marks
from bot.rules.ruleset import Ruleset
from bot.rules.sheets import short_name
from bot.rules.traits import Modifier

SECOND_SAVE = "poison's second save"
_MINUTE = 10  # rounds


class Change(NamedTuple):
    after: Character
    condition: Condition | None = None  # what it now has; None if it was only healed, or a buff was cancelled
    worse: bool = True
    lost: tuple[Lost, ...] = ()


def effect_tags(ruleset: Ruleset, effect: Effect) -> frozenset[str]:
    """Its own, those of the mildest condition that it gives, and one such as "fort effect" if it harms."""
    first = effect.failure[0] if effect.failure else effect.later
    if first is None:
        return frozenset(effect.tags)
    shared = frozenset.intersection(*(loss_tags(ruleset, each) for each in first.losses)) if first.losses else ()
    return ruleset.tags_of(first.gives).union(effect.tags, shared, [f"{effect.stat} effect"])


def changed_by(
    ruleset: Ruleset,
    target: Character,
    result: Result,
    roller: Roller,
    now: TurnPlace | None,
    *,
    critical: bool = False,
) -> Change | None:
    """None if the result does nothing to the target itself."""
    count, condition = result.points or 1, None
    if result.heals:
        target = without_marks(ruleset, target, [each for each in result.heals if each in ruleset.levels], count)
    if result.cures and mended_by(ruleset, target):
        target = cured(ruleset, target, result.cures)
    if result.marks in ruleset.levels:
        target, condition = marked(ruleset, target, result.marks, count, now), Condition(result.marks)
    if result.drains:
        target, condition, *_ = _drained(
            target, Condition(f"drained {result.drains}"), result.drains, count, limits.STAT
        )
    if result.gives:
        target, condition, *_ = inflicted(ruleset, target, result.gives, result.rounds, roller, now)
    lost = []
    for loss in result.losses:
        if not immunity(ruleset, target, loss_tags(ruleset, loss)):
            target, each = suffered(ruleset, target, loss, roller, now, critical=critical)
            lost += [each] if each.points or each.brings else []
    has_acted = condition or result.gives or result.heals or result.cures or lost
    return Change(target, condition, lost=tuple(lost)) if has_acted else None


def with_second_save(
    ruleset: Ruleset, target: Character, effect: Effect, dc: int, now: TurnPlace | None, *, secret: bool
) -> Character:
    """Each dose has its own, up to as many as there can be conditions."""
    doses = sum(bool(each.due) for each in target.conditions)
    if effect.later is None or doses >= limits.CONDITIONS or active_conditions(ruleset, target).dead:
        return target
    again = Effect(effect.stat, effect.or_stats, dc, tags=effect.tags, failure=(effect.later,))
    dose = Condition(SECOND_SAVE, 1, ruleset.name, (), _MINUTE, now, due=SecondSave(again, secret))
    return target.bearing((*target.conditions, dose))


def mounted(ruleset: Ruleset, target: Character, name: str) -> str:
    """What a condition comes to, with those that the target has."""
    rule, has = ruleset.rules.get(ruleset.condition_key(name)), active_conditions(ruleset, target).tags
    if rule is None:
        return name
    return next((worse for had, worse in reversed(rule.mounts.items()) if had in has), rule.given_as or name)


def inflicted(
    ruleset: Ruleset, target: Character, name: str, dice: str, roller: Roller, now: TurnPlace | None
) -> Change:
    """With a condition for so many rounds, or for its own time. It may mount up with another, as fear does."""
    rounds = rolled_rounds(dice, roller)
    named = Condition(name, rounds=rounds, anchor=now if rounds else None)
    given = as_given(ruleset, target, named, roller, now, is_timed=bool(rounds))
    if opposite := cancelled_by(ruleset, target, given):
        return Change(target.without(opposite.__contains__))
    is_level = (name := mounted(ruleset, target, given.name)) in ruleset.levels
    condition = replace(given, name=name, system=ruleset.name if is_level else None)
    after = gaining(ruleset, target, condition)
    return Change(with_consequences(ruleset, after, name, now) if is_level else after, condition)


def afflicted(
    ruleset: Ruleset,
    target: Character,
    effect: Effect,
    degree: int,
    dc: int,
    roller: Roller,
    now: TurnPlace | None,
    *,
    secret: bool,
) -> Change:
    """With the condition of a degree of failure, which a later save can lift. It never makes things milder."""
    later = ruleset.attacks.resisted_by[:1] if effect.stat in ("dodge", "parry") else ()
    stat = effect.overcome_by or (*later, effect.stat)[0]
    old = next((each for each in target.conditions if each.hold and each.hold.key == (stat, *effect.steps)), None)
    so_far = old.hold.degree if old and old.hold else 0
    degree = min(degree + so_far * effect.cumulative, len(effect.failure), WORST_DEGREE)
    if degree <= so_far:
        return Change(target, old, worse=False)
    result, hold = effect.failure[degree - 1], RepeatedSave(stat, dc, effect.steps, degree, secret)
    rounds = rolled_rounds(result.rounds, roller)
    condition = Condition(result.gives, 1, ruleset.name, (), rounds, now if rounds else None, hold=hold)
    return Change(target.bearing((*target.without(lambda each: each is old).conditions, condition)), condition)


def weakened(ruleset: Ruleset, target: Character, stat: str, points: int, most: int, now: TurnPlace | None) -> Change:
    change = _drained(target, Condition(f"weakened {stat}", system=ruleset.name, until="it fades"), stat, points, most)
    ability = ruleset.feeds.get(short_name(stat))
    if ability and ability.zero_marks and ability.at_zero in active_conditions(ruleset, change.after).tags:
        return change._replace(after=having(ruleset, change.after, ability.zero_marks, now))
    return change


def _drained(target: Character, tally: Condition, stat: str, points: int, most: int) -> Change:
    """Points add up, in the one condition `tally`, until they reach `most`."""
    old = next((each for each in target.conditions if (each.name, each.until) == (tally.name, tally.until)), None)
    so_far = -sum(each.amount for each in old.modifiers) if old else 0
    lost = max(so_far, min(so_far + points, most))
    condition = replace(tally, modifiers=(Modifier(stat, -lost),))
    others = target.without(lambda each: each is old).conditions
    return Change(target.bearing((*others, condition)), condition, lost > so_far)
