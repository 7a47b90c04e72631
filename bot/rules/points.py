"""Hero points, and their like."""

from dataclasses import replace

from bot.rules.active_conditions import SPENT
from bot.rules.characters import Character, Condition
from bot.rules.ruleset import Ruleset
from grammar.refusal import Refusal
from grammar.text import typeable


def points_of(ruleset: Ruleset, character: Character) -> int:
    rule = ruleset.rerolls
    return character.sheet.stats.get(rule.stat, rule.starts * (character.owner is not None)) if rule else 0


def with_points(ruleset: Ruleset, character: Character) -> Character:
    """With any points that it starts with written on its sheet."""
    if not (ruleset.rerolls and (points := points_of(ruleset, character))):
        return character
    return replace(
        character, sheet=replace(character.sheet, stats=character.sheet.stats | {ruleset.rerolls.stat: points})
    )


def awarding(ruleset: Ruleset, character: Character) -> str:
    """The line that gives it a point."""
    assert ruleset.rerolls
    return f"/character edit {typeable(character.name)} {ruleset.rerolls.stat} +=1"


def after_spending(ruleset: Ruleset, character: Character) -> Character:
    assert ruleset.rerolls
    sheet, left = character.sheet, points_of(ruleset, character)
    if left < 1:
        raise Refusal(f"{character.name} has no {ruleset.rerolls.name} left.", example=awarding(ruleset, character))
    return replace(character, sheet=replace(sheet, stats=sheet.stats | {ruleset.rerolls.stat: left - 1}))


def spares_of(ruleset: Ruleset, character: Character) -> int:
    """The rerolls that it has left from a trait such as Luck."""
    rule = ruleset.rerolls
    if rule is None or not rule.spare:
        return 0
    return max(
        character.sheet.rank(rule.spare) - sum(each.name == rule.spare_gives for each in character.conditions), 0
    )


def after_a_spare(ruleset: Ruleset, character: Character, *, in_a_fight: bool) -> Character:
    assert ruleset.rerolls
    rule = ruleset.rerolls
    this_round = Condition(SPENT + rule.spare, system=ruleset.name, until="turn starts")
    if not spares_of(ruleset, character):
        raise Refusal(f"{character.name} has no {rule.spare or 'such reroll'} left.", example="")
    if this_round in character.conditions:
        raise Refusal(f"{character.name} can use {rule.spare} only once a round.", example="")
    return character.bearing((*character.conditions, Condition(rule.spare_gives), *[this_round] * in_a_fight))
