"""`/condition`."""

from collections.abc import Iterable
from dataclasses import replace

from bot.commands.damage import record_states
from bot.formats.sheet_lines import kept_as
from bot.formats.weapon_lines import rounds_of
from bot.game.catalog import Command, Group
from bot.game.context import Context
from bot.replies.characters import StateChange, condition_remark, listed_conditions
from bot.replies.reply import Reply, Tone
from bot.rules import limits
from bot.rules.characters import Condition
from bot.rules.conditions import replaced_by, with_condition, without_condition
from bot.rules.naming import checked_name
from bot.rules.ruleset import Ruleset
from grammar.lexicon import KNOWN_STATS
from grammar.near_misses import near_misses
from grammar.parser import Expectation
from grammar.printer import printed
from grammar.prose import cited, listed
from grammar.refusal import Choice, Refusal, mend
from grammar.syntax import ConditionLine, Duration, Ending, MarksLine, Name, NamesLine

GROUP = Group("condition", "Set and lift conditions", implied="add", elsewhere=((r"(?:list|show)(.*)", r"/status\1"),))

_CHANGEABLE = ("toughness", "fort", "ref", "will", "natural", "ac", "defense", "dodge", "parry", "initiative")


def _suggest_new(context: Context, expected: Expectation) -> Iterable[str]:
    if not expected.last("NAME") or expected.last("UNIT"):
        return ()
    return ("1 round", "3 rounds") if expected.last("CONDITION", "WORD") else usual_conditions(context.ruleset)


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
    suggest=_suggest_new,
)
async def add(context: Context, line: ConditionLine) -> Reply:
    ruleset, now, characters = context.ruleset, context.draft.now, context.names.find_list(line.names)
    context.permissions.require_control(characters, "give it a condition")
    duration = line.lasts if isinstance(line.lasts, Duration) else None
    dice = rounds_of(duration)
    rounds = min(max(context.roller().total(dice), 1), limits.ROUNDS) if dice else None
    if fixed := next((stat for stat, _ in line.modifiers if stat in KNOWN_STATS and stat not in _CHANGEABLE), None):
        raise Refusal(f"A condition cannot change {fixed}. /character edit does.")
    modifiers = tuple((kept_as(characters[0].sheet, stat), value) for stat, value in line.modifiers)
    lasting = Condition("", modifiers=modifiers, rounds=rounds, anchor=now if rounds else None)
    if isinstance(line.lasts, Ending):
        lasting = replace(lasting, until=line.lasts.until, turn_of=_whose_turn(context, line.lasts))
    names = [each.text for each in line.conditions] or [" ".join(f"{stat} {value:+}" for stat, value in modifiers)]
    conditions = [replace(lasting, name=checked_name(name)) for name in names]
    replaced = [each.bearing(replaced_by(ruleset, each, conditions)) for each in characters]
    for condition in conditions:
        characters = [with_condition(ruleset, each, condition, now) for each in characters]
    working = f"{dice} rounds: rolled {rounds}" if "d" in dice else ""
    title = listed("a modifier" if each.modifiers and each.name[-1].isdigit() else each.name for each in conditions)
    remark = " ".join(condition_remark(ruleset, each) for each in conditions)
    change = StateChange("{}: " + title, characters, Tone.HARM, working, remark, replaced)
    return record_states(context, change, exposes=bool(conditions[0].modifiers))


def _whose_turn(context: Context, ending: Ending) -> int | None:
    if isinstance(ending.whose, Name):
        return context.names.find(ending.whose).id
    fight = context.draft.encounter
    return fight.turn if fight and ending.whose == "whoever is up" else None


def _suggest_borne(context: Context, expected: Expectation) -> Iterable[str]:
    character = context.names.exactly((expected.last("NAME") or Name()).text)
    return listed_conditions(context.ruleset, character) if character and not expected.last("CONDITION", "TEXT") else ()


@Command(
    "condition remove",
    "Lift a condition",
    "condition_remove",
    ("Ogre: paralysed",),
    "Character: condition",
    suggest=_suggest_borne,
)
async def remove(context: Context, line: NamesLine) -> Reply:
    ruleset, characters = context.ruleset, context.names.find_list(line.names)
    context.permissions.require_control(characters, "lift its conditions")
    names, after = [each.text.lower() for each in line.words], characters
    for name in names:
        if name in ruleset.levels and not ruleset.levels[name].listed:
            healing = Choice("Heal it", f"/heal {printed(MarksLine(line.names, ((name, 1),)))}")
            raise Refusal(f"“{name}” is counted damage, which /heal removes.", choices=[healing])
        before, after = after, [without_condition(ruleset, each, name) for each in after]
        if before == after:
            has = listed_conditions(ruleset, characters[0])
            meant = near_misses(name, has) or [each for each in has if each.startswith(name)] or has
            choices = [mend(line.words[0].at, each) for each in meant]
            choices += [mend(line.words[0].at, ", ".join(has), "All of them")] * bool(meant[1:])
            message = f"{context.viewer.names(characters)} has no condition called {cited(name)}."
            raise Refusal(message + f" It is {listed(has)}." * bool(has), example="/status", choices=choices)
    changed = [new for old, new in zip(characters, after, strict=True) if new is not old]
    return record_states(context, StateChange("{}: no longer " + listed(names), changed, Tone.GOOD))
