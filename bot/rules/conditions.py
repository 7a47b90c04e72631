"""Conditions and buffs that are set by hand or by an action, and those that go up and down a step at a time."""

from collections.abc import Sequence
from dataclasses import replace

from bot.rules import limits
from bot.rules.active_conditions import SPENT, active_conditions, rule_of
from bot.rules.characters import Character, Condition, TurnPlace
from bot.rules.checks import Roller
from bot.rules.marks import by_the_rules, gaining, having, healed, is_named, lifted, marked, with_consequences
from bot.rules.modifiers import sum_of
from bot.rules.ruleset import Ruleset
from bot.rules.stats import stat_terms
from bot.rules.traits import Lasting
from grammar.prose import listed
from grammar.refusal import Choice, Refusal
from grammar.text import typeable


def with_condition(ruleset: Ruleset, character: Character, new: Condition, now: TurnPlace | None) -> Character:
    """It takes the place of one with its name. If that name is a level, it is that level."""
    level = ruleset.levels.get(new.name)
    if level is None:
        if opposite := cancelled_by(ruleset, character, new):
            return character.without(lambda each: each in opposite)
        return _replacing(ruleset, character, new)
    marking = [Choice("Mark it", f"/mark {typeable(character.name)} {new.name}")]
    if not level.listed:
        raise Refusal(f"“{new.name}” is counted damage, which /mark adds.", choices=marking)
    if level.counted and active_conditions(ruleset, character).marks[new.name]:
        message = f"{character.name} is {new.name} already. /mark fills another box."
        raise Refusal(message, choices=marking)
    return with_consequences(ruleset, _replacing(ruleset, character, replace(new, system=ruleset.name)), new.name, now)


def cancelled_by(ruleset: Ruleset, character: Character, new: Condition) -> list[Condition]:
    """A buff that takes effect on its opposite leaves neither."""
    rule = rule_of(ruleset, new)
    named = (each for each in character.conditions if rule and rule.opposite and is_named(ruleset, each, rule.opposite))
    return [each for each in named if rule_of(ruleset, each)]


def as_given(
    ruleset: Ruleset, character: Character, new: Condition, roller: Roller, now: TurnPlace | None, *, is_timed: bool
) -> Condition:
    """A condition with any level, and with its own duration unless it `is_timed` already."""
    rule = rule_of(ruleset, new)
    if rule is None or not (rule.buff or rule.duration):
        return new
    level = new.level or (character.sheet.stats.get("level") if rule.own_level else None)
    new = replace(new, name=rule.given_as or new.name, level=min(max(level, 1), limits.LEVEL) if level else None)
    if rule.lasts and rule.lasts not in ("a round", "an instant") and not new.until:
        new = replace(new, until=rule.lasts)
    span = rule.duration
    if is_timed or span is None or (span.per_level and not new.level):
        return new
    stat = sum_of(stat_terms(ruleset, _replacing(ruleset, character, new), span.plus)) if span.plus else 0
    rounds = span.rounds + span.per_level * (new.level or 0) + stat + (roller.total(span.dice) if span.dice else 0)
    return replace(new, rounds=min(max(rounds, 1), limits.ROUNDS), anchor=now)


def is_helpful(ruleset: Ruleset, condition: Condition) -> bool:
    """One with modifiers of its own is helpful if they come to more than they take, and its name does no harm."""
    rule = rule_of(ruleset, condition)
    if rule:
        return rule.helpful
    return condition.system is None and sum(each.amount for each in condition.modifiers) > 0


def _replacing(ruleset: Ruleset, character: Character, new: Condition) -> Character:
    old = replaced_by(ruleset, character, [new])
    return character.bearing((*character.without(lambda each: each in old).conditions, new))


def replaced_by(ruleset: Ruleset, character: Character, new: Sequence[Condition]) -> list[Condition]:
    """The conditions whose place these would take."""
    plain = (each for each in character.conditions if not each.hold and not each.implied)
    return [old for old in plain if any(is_named(ruleset, old, each.name) and old.only == each.only for each in new)]


def without_condition(ruleset: Ruleset, character: Character, name: str) -> Character:
    return lifted(ruleset, character, lambda each: is_named(ruleset, each, name))


def check_can_take(ruleset: Ruleset, character: Character, name: str) -> None:
    """Refuse an action that has nothing to act on."""
    action, has = ruleset.actions[name], active_conditions(ruleset, character).gained
    if (wanted := [action.needs] if action.needs else action.ends) and has.keys().isdisjoint(wanted):
        raise Refusal(f"{character.name} is not {listed(wanted, 'or')}.", example="/status")
    if action.costs_a_point and action.gives in has:
        raise Refusal(f"{character.name} is {action.gives} already.", example="/status")


def after_action(
    ruleset: Ruleset, character: Character, name: str, now: TurnPlace | None, heals: Sequence[str] | None = None
) -> Character:
    """The character once it has taken one of the ruleset's actions. `heals` narrows what that may heal."""
    action = ruleset.actions[name]
    if action.once_a_fight:
        spent = Condition(SPENT + name, system=ruleset.name, until="fight ends")
        if spent in character.conditions:
            raise Refusal(
                f"{character.name} can {name} only once a fight. A rest, or a new initiative, allows it again.",
                example="",
            )
        character = character.bearing((*character.conditions, spent))
    if worst := first_borne(ruleset, character, action.heals if heals is None else heals):
        character = step_down(ruleset, character, worst, now)
    for ended in action.ends:
        character = without_condition(ruleset, character, ended)
    for level in action.leaves:
        character = having(ruleset, character, level, now)
    if not action.gives:
        return character
    given = by_the_rules(ruleset, action.gives, now)
    if ruleset.rules[action.gives].becomes:  # each effort is paid for, so they add up
        return character.bearing((*character.conditions, given))
    return gaining(ruleset, character, given)


def step_up(
    ruleset: Ruleset, character: Character, steps: Sequence[str], now: TurnPlace | None, lasts: Lasting | None = None
) -> tuple[Character, str]:
    """With the step after the worst that it has, and that step's name. It replaces the milder, unless it is a level."""
    reached = [index for index, name in enumerate(steps) if name in active_conditions(ruleset, character).gained]
    name = steps[min(reached[-1] + 1, len(steps) - 1) if reached else 0]
    if name in ruleset.levels:
        return marked(ruleset, character, name, 1, now), name
    milder = lifted(ruleset, character, lambda each: each.name in steps and each.name != name and not each.hold)
    return gaining(ruleset, milder, by_the_rules(ruleset, name, now, lasts)), name


def first_borne(ruleset: Ruleset, character: Character, names: Sequence[str]) -> str:
    """The first that it has, other than from an Affliction, which only its own check lifts."""
    plain = [each for each in character.conditions if not each.hold and not each.implied]
    return next((name for name in names if any(is_named(ruleset, each, name) for each in plain)), "")


def step_down(ruleset: Ruleset, character: Character, name: str, now: TurnPlace | None) -> Character:
    """With one mark of a level gone, or with a condition eased as a rest would ease it."""
    if name in ruleset.levels:
        return healed(ruleset, character, name, 1, afflictions=False)
    after = lifted(ruleset, character, lambda each: is_named(ruleset, each, name) and not each.hold)
    eases = ruleset.rules[name].eases
    return gaining(ruleset, after, by_the_rules(ruleset, eases.leaves, now)) if eases and eases.leaves else after
