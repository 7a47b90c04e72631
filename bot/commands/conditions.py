"""`/condition`."""

import re
from collections.abc import Iterable

from bot.commands.damage import record_states
from bot.commands.weapons import words_follow
from bot.game.catalog import Command, Group
from bot.game.context import Context
from bot.meaning.conditions import in_plain_words, listed_names, read_condition, rounds_of
from bot.meaning.groups import check_in_digits
from bot.replies.characters import StateChange, condition_remark, listed_conditions
from bot.replies.reply import Reply, Tone
from bot.rules import limits
from bot.rules.characters import Condition, Terms
from bot.rules.declarations import replaced_by, with_condition, without_condition
from bot.rules.ruleset import Ruleset
from grammar.parser import Expectation
from grammar.phrases import phrase_in
from grammar.prose import cited, listed
from grammar.refusal import Refusal
from grammar.syntax import ConditionLine

GROUP = Group("condition", "Set and lift conditions")


def _suggest_new(context: Context, expected: Expectation) -> Iterable[str]:
    if "WORD" not in expected.terminals or expected.last("UNIT"):
        return ()
    if expected.last("WORD"):
        return ("1 round", "3 rounds")
    return usual_conditions(context.ruleset)


def usual_conditions(ruleset: Ruleset) -> list[str]:
    given_by_actions = {action.gives for action in ruleset.actions.values()}
    return [name for name, rule in ruleset.rules.items() if rule.listed and name not in given_by_actions]


@Command(
    "condition add",
    "Give a character a condition",
    "condition",
    (
        "Ogre: paralysed 1d4 rounds",
        "all Goblin: prone",
        "Knight: force field toughness +4 10 rounds",
        "Knight: blessed attack +1",
    ),
    "Character: condition, and rounds",
    "/help conditions lists those that the rules know. Any condition can carry its own modifiers, to a stat or to "
    "attack, damage, saves or checks. With no duration, it lasts until it is removed.",
    follows=words_follow,
    suggest=_suggest_new,
)
async def add(context: Context, line: ConditionLine) -> Reply:
    ruleset, now, characters = context.ruleset, context.draft.now, context.names.find_list(line.names)
    context.permissions.require_control(characters, "give it a condition")
    line, until = in_plain_words(ruleset, line)
    _check_not_lifting(ruleset, line)
    check_in_digits(line.at)
    stats = {stat for each in characters if context.viewer.sees(each) for stat in each.sheet.stats}
    wanted: list[tuple[str, Terms]] = [(name, ()) for name in listed_names(ruleset, line)] or [
        read_condition(line, stats)
    ]
    dice = rounds_of(line.duration) if line.duration else ""
    rounds = min(max(context.roller().total(dice), 1), limits.ROUNDS) if dice else None
    conditions = [
        Condition(name, modifiers=modifiers, rounds=rounds, anchor=now if rounds else None, until=until)
        for name, modifiers in wanted
    ]
    replaced = [each.bearing(replaced_by(ruleset, each, conditions)) for each in characters]
    for condition in conditions:
        characters = [with_condition(ruleset, each, condition, now) for each in characters]
    working = f"{dice} rounds: rolled {rounds}" if "d" in dice else ""
    title = listed("a modifier" if each.modifiers and each.name[-1].isdigit() else each.name for each in conditions)
    remark = " ".join(condition_remark(ruleset, each) for each in conditions)
    change = StateChange("{}: " + title, characters, Tone.HARM, working, remark, replaced)
    return record_states(context, change, exposes=bool(conditions[0].modifiers))


def _check_not_lifting(ruleset: Ruleset, line: ConditionLine) -> None:
    found = re.fullmatch("(?:is )?(?:not|no longer) (.+)", line.at.text.lower())
    if found and ruleset.condition_key(found[1]) in ruleset.rules:
        names = line.names[0].at.through(line.names[-1].at).text
        message = f"To lift {found[1]}, use /condition remove."
        raise Refusal(message, at=line.at, example=f"/condition remove {names}: {found[1]}")


def _suggest_borne(context: Context, expected: Expectation) -> Iterable[str]:
    character = context.names.exactly(expected.last("NAME") or "")
    return listed_conditions(context.ruleset, character) if character and not expected.last("WORD") else ()


@Command(
    "condition remove",
    "Lift a condition",
    "condition",
    ("Ogre: paralysed",),
    "Character: condition",
    follows=words_follow,
    suggest=_suggest_borne,
)
async def remove(context: Context, line: ConditionLine) -> Reply:
    ruleset, characters = context.ruleset, context.names.find_list(line.names)
    context.permissions.require_control(characters, "lift its conditions")
    if line.duration:
        raise Refusal("A condition is lifted at once, so it takes no duration. /condition add sets a new one.")
    name = phrase_in(line.at).text.lower()
    if name in ruleset.levels and not ruleset.levels[name].listed:
        raise Refusal(
            f"“{name}” is counted damage, which /heal removes.", example=f"/heal {line.names[0].at.text} {name}"
        )
    changed = [after for each in characters if (after := without_condition(ruleset, each, name)) is not each]
    if not changed:
        has = listed(listed_conditions(ruleset, characters[0]))
        raise Refusal(
            f"{context.viewer.names(characters)} has no condition called {cited(name)}."
            + (f" It is {has}." if has else ""),
            example="/status",
        )
    return record_states(context, StateChange("{}: no longer " + name, changed, Tone.GOOD))
