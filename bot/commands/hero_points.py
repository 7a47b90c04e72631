"""What `/action` spends a hero point on. `/reroll` is in rerolls.py."""

from collections.abc import Sequence
from dataclasses import replace

from bot.commands.damage import record_states
from bot.game.context import Context
from bot.replies.characters import StateChange
from bot.replies.reply import Reply, Tone
from bot.replies.text import capitalized
from bot.rules.active_conditions import active_conditions
from bot.rules.characters import Character
from bot.rules.conditions import without_condition
from bot.rules.marks import by_the_rules, gaining
from bot.rules.rerolls import after_spending, points_of
from bot.rules.ruleset import Ruleset
from grammar.printer import printed
from grammar.prose import listed
from grammar.refusal import Choice, Refusal
from grammar.syntax import ActionLine


def point_name(ruleset: Ruleset) -> str:
    return ruleset.rerolls.name if ruleset.rerolls else ""


def spending(context: Context, characters: Sequence[Character]) -> tuple[list[Character], str]:
    """Each with a point fewer, and a sentence that says so."""
    ruleset = context.ruleset
    if dead := next((each for each in characters if active_conditions(ruleset, each).dead), None):
        raise Refusal(f"{dead.name} is dead.", example="")
    after = [after_spending(ruleset, each) for each in characters]
    context.draft.put_all(after)
    left = listed(str(points_of(ruleset, each)) for each in after)
    return after, f"{capitalized(point_name(ruleset))}s left: {left}."


def shake_off(context: Context, characters: Sequence[Character], name: str) -> Reply:
    ruleset, rule = context.ruleset, context.ruleset.rerolls
    if rule and not rule.removes:
        raise Refusal(f"Here a {rule.name} does not remove that. /help rules lists its uses.", example="")
    if rule is None:
        raise Refusal(f"{ruleset.title} has no hero points.", example="")
    if name not in rule.removes:
        raise Refusal(f"A {rule.name} can remove {listed(rule.removes, 'or')}.", example="")
    if lacking := next((each for each in characters if name not in active_conditions(ruleset, each).gained), None):
        raise Refusal(f"{lacking.name} is not {name}.", example="/status")
    characters, spent = spending(context, characters)
    after = [without_condition(ruleset, each, name) for each in characters]
    if milder := rule.leaves.get(name):
        after = [gaining(ruleset, each, by_the_rules(ruleset, milder, context.draft.now)) for each in after]
    return record_states(context, StateChange(f"spend a {rule.name}", after, Tone.GOOD, spent))


def to_shake_off(context: Context, character: Character, line: ActionLine) -> str:
    """What a point to recover is for."""
    ruleset, has = context.ruleset, active_conditions(context.ruleset, character).gained
    if not (ruleset.rerolls and ruleset.actions[line.action].heals):
        choices = [Choice("Without one", printed(replace(line, with_a_point=False)))]
        raise Refusal("That action costs no point.", choices=choices)
    found = [line.condition] if line.condition else [name for name in ruleset.rerolls.removes if name in has]
    if found[1:]:
        choices = [Choice(name, printed(replace(line, condition=name))) for name in found]
        raise Refusal(f"Which does it remove: {listed(found, 'or')}?", choices=choices)
    return found[0] if found else ""


def cancelled(ruleset: Ruleset) -> dict[str, str]:
    """What a point can end, as it can the cost of extra effort, with what players are then told."""
    return {name: each.meaning for each in ruleset.actions.values() if each.costs_a_point for name in each.ends}


def forestalled(ruleset: Ruleset, character: Character, condition: str) -> str:
    """The action that keeps off a condition which it has still to gain, as fatigue after extra effort is."""
    has = active_conditions(ruleset, character).gained
    for name, each in ruleset.actions.items() if condition not in has else ():
        if each.costs_a_point and any(condition in has[ended].becomes for ended in each.ends if ended in has):
            return name
    return ""
