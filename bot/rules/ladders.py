"""Lists of conditions that a character goes up or down a step at a time, as with fatigue."""

from collections.abc import Sequence

from bot.rules.active_conditions import active_conditions
from bot.rules.characters import Character, TurnPlace
from bot.rules.marks import by_the_rules, gaining, healed, is_named, lifted, marked
from bot.rules.ruleset import Ruleset
from bot.rules.traits import Lasting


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
