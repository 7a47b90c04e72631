"""Hero points, and their like."""

from dataclasses import replace

from bot.rules.characters import Character
from bot.rules.ruleset import Ruleset
from grammar.refusal import Refusal


def points_of(ruleset: Ruleset, character: Character) -> int:
    rule = ruleset.rerolls
    return character.sheet.stats.get(rule.stat, rule.starts * (character.owner is not None)) if rule else 0


def after_spending(ruleset: Ruleset, character: Character) -> Character:
    assert ruleset.rerolls
    sheet, left = character.sheet, points_of(ruleset, character)
    if left < 1:
        raise Refusal(f"{character.name} has no {ruleset.rerolls.name} left.", example="")
    return replace(character, sheet=replace(sheet, stats=sheet.stats | {ruleset.rerolls.stat: left - 1}))
