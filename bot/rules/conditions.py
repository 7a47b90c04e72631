"""Conditions that the GM sets, and the actions that give them."""

from collections.abc import Sequence
from dataclasses import replace

from bot.rules.active_conditions import SPENT, active_conditions
from bot.rules.characters import Character, Condition, TurnPlace
from bot.rules.marks import by_the_rules, gaining, is_named, lifted, with_consequences
from bot.rules.recovery import without_marks
from bot.rules.ruleset import Ruleset
from grammar.refusal import Choice, Refusal
from grammar.text import typeable


def with_condition(ruleset: Ruleset, character: Character, new: Condition, now: TurnPlace | None) -> Character:
    """It takes the place of one with its name. If that name is a level, it is that level."""
    level = ruleset.levels.get(new.name)
    if level is None:
        return _replacing(ruleset, character, new)
    marking = [Choice("Mark it", f"/mark {typeable(character.name)} {new.name}")]
    if not level.listed:
        raise Refusal(f"“{new.name}” is counted damage, which /mark adds.", choices=marking)
    if level.counted and active_conditions(ruleset, character).marks[new.name]:
        message = f"{character.name} is {new.name} already. /mark fills another box."
        raise Refusal(message, choices=marking)
    return with_consequences(ruleset, _replacing(ruleset, character, replace(new, system=ruleset.name)), new.name, now)


def _replacing(ruleset: Ruleset, character: Character, new: Condition) -> Character:
    old = replaced_by(ruleset, character, [new])
    return character.bearing((*character.without(lambda each: each in old).conditions, new))


def replaced_by(ruleset: Ruleset, character: Character, new: Sequence[Condition]) -> list[Condition]:
    """The conditions whose place these would take."""
    plain = (each for each in character.conditions if not each.hold)
    return [old for old in plain if any(is_named(ruleset, old, each.name) for each in new)]


def without_condition(ruleset: Ruleset, character: Character, name: str) -> Character:
    return lifted(ruleset, character, lambda each: is_named(ruleset, each, name))


def after_action(ruleset: Ruleset, character: Character, name: str, now: TurnPlace | None) -> Character:
    """The character once it has taken one of the ruleset's actions."""
    action = ruleset.actions[name]
    if action.once_a_fight:
        spent = Condition(SPENT + name, system=ruleset.name, until="fight ends")
        if spent in character.conditions:
            raise Refusal(
                f"{character.name} can {name} only once a fight. A rest, or a new initiative, allows it again.",
                example="",
            )
        character = character.bearing((*character.conditions, spent))
    given = by_the_rules(ruleset, action.gives, now)
    if ruleset.rules[action.gives].becomes:  # each effort is paid for, so they add up
        return character.bearing((*character.conditions, given))
    return gaining(ruleset, without_marks(ruleset, character, action.heals, 1), given)


def after_spending(ruleset: Ruleset, character: Character) -> Character:
    """With one hero point fewer."""
    assert ruleset.rerolls
    sheet, stat = character.sheet, ruleset.rerolls.stat
    if sheet.stats.get(stat, 0) < 1:
        raise Refusal(f"{character.name} has no {ruleset.rerolls.name} left.", example="")
    return replace(character, sheet=replace(sheet, stats=sheet.stats | {stat: sheet.stats[stat] - 1}))
