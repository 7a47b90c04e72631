"""`/condition`."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple, cast

from bot.commands.damage import record_states
from bot.formats.weapon_lines import loss_from, rounds_of
from bot.game.casts import subject_tag
from bot.game.catalog import Command, Group
from bot.game.context import Context
from bot.game.healing import with_losses
from bot.replies.characters import StateChange, condition_deed, condition_remark, listed_conditions, modifier_words
from bot.replies.reply import Reply, Tone
from bot.replies.viewer import TABLE
from bot.rules import limits
from bot.rules.active_conditions import SCORE, rule_of
from bot.rules.characters import Character, Condition
from bot.rules.conditions import as_given, cancelled_by, replaced_by, with_condition, without_condition
from bot.rules.losses import loss_rule
from bot.rules.naming import checked_name
from bot.rules.ruleset import Ruleset
from bot.rules.traits import Modifier
from grammar.lexicon import KNOWN_STATS, keys
from grammar.near_misses import near_misses
from grammar.parser import Expectation
from grammar.printer import printed
from grammar.prose import cited, listed
from grammar.refusal import Choice, Refusal
from grammar.syntax import ConditionLine, Duration, Ending, MarksLine, Name, NamesLine, TypedModifier

GROUP = Group("condition", "Set and lift conditions", implied="add", elsewhere=((r"(?:list|show)(.*)", r"/status\1"),))

_CHANGEABLE = ("toughness", "fort", "ref", "will", "natural", "ac", "defense", "dodge", "parry", "initiative")


def _suggest_new(context: Context, expected: Expectation) -> Iterable[str]:
    if not expected.last("NAME") or expected.last("UNIT"):
        return ()
    return ("1 round", "3 rounds") if expected.last("CONDITION", "WORD") else usual_conditions(context.ruleset)


def usual_conditions(ruleset: Ruleset) -> list[str]:
    given_by_actions = {action.gives for action in ruleset.actions.values()}
    names = [name for name, rule in ruleset.rules.items() if rule.listed and name not in given_by_actions]
    return sorted(names, key=lambda name: ruleset.rules[name].buff)


@Command(
    "condition add",
    "Give a character a condition",
    "condition",
    (
        "Ogre: paralysed 1d4 rounds",
        "all Goblin: prone",
        "Knight: force field toughness +4 10 rounds",
        "party: bless",
        "Knight: shield of faith level 6",
        "Knight: ring +1 deflection defense",
        "Knight: warded resist fire 10 1 hour",
    ),
    "Character: condition, and rounds",
    "/help conditions lists those that the rules know. Any condition can carry its own modifiers, to a stat or to "
    "attack, damage, saves or checks. With no duration, it lasts until it is removed, or as long as a named buff does.",
    suggest=_suggest_new,
)
async def add(context: Context, line: ConditionLine | NamesLine) -> Reply:
    if isinstance(line, NamesLine):  # as in "Ogre no longer prone"
        return cast(Reply, await remove.run(context, line))
    ruleset, now, characters = context.ruleset, context.draft.now, context.names.find_list(line.names)
    is_gift = _is_gift(ruleset, line)
    context.permissions.require_control(
        (each for each in characters if not is_gift or each.owner is None), "give it a condition"
    )
    dice = rounds_of(line.lasts if isinstance(line.lasts, Duration) else None)
    rounds = min(max(context.roller().total(dice), 1), limits.ROUNDS) if dice else None
    modifiers = tuple(_modifier(ruleset, each) for each in line.modifiers)
    lasting = Condition("", modifiers=modifiers, rounds=rounds, anchor=now if rounds else None, level=line.level)
    if isinstance(line.lasts, Ending):
        lasting = replace(lasting, until=line.lasts.until, turn_of=_whose_turn(context, line.lasts))
    names = [each.text for each in line.conditions] or [" ".join(map(modifier_words, modifiers))] * bool(modifiers)
    conditions = [replace(lasting, name=checked_name(name)) for name in names]
    _check_level(ruleset, line, conditions)
    characters, rolled = with_losses(context, characters, line.losses)
    losses = list(dict.fromkeys(loss_from(ruleset, each).name for each in line.losses))
    given = [_give(context, line, each, conditions) for each in characters]
    working = f"{dice} rounds: rolled {rounds}" if "d" in dice else rolled
    remarks = [condition_remark(ruleset, each) for each in conditions]
    if lasting.until == "next turn ends" and not lasting.turn_of and any(name in ruleset.levels for name in names):
        remarks.append("That lasts until its next turn ends.")  # which is not shown beside a level
    remarks += dict.fromkeys(rule.meaning for name in losses if (rule := loss_rule(ruleset, name)))
    if cancelled := dict.fromkeys(name for each in given if TABLE.knows(each.after) for name in each.cancelled):
        remarks.append(f"It cancels {listed(cancelled)}, which leaves neither.")
    after, replaced = [each.after for each in given], [each.after.bearing(each.replaced) for each in given]
    gives = [each.name for each in conditions if line.conditions and not losses]
    deed = condition_deed(ruleset, gives) if gives else "are marked" if losses else "gain a modifier"
    change = StateChange(deed, after, Tone.GOOD if is_gift else Tone.HARM, working, " ".join(remarks), gives, replaced)
    return record_states(context, change, exposes=bool(modifiers or losses or line.level or line.subject))


class _Given(NamedTuple):
    after: Character
    replaced: list[Condition]
    cancelled: list[str]


def _give(context: Context, line: ConditionLine, character: Character, conditions: Iterable[Condition]) -> _Given:
    ruleset, now, replaced, cancelled = context.ruleset, context.draft.now, [], []
    for condition in conditions:
        condition = replace(condition, only=_subject(context, line, character, condition))
        condition = as_given(ruleset, character, condition, context.roller(), now, is_timed=line.lasts is not None)
        cancelled += [each.name for each in cancelled_by(ruleset, character, condition)]
        replaced += replaced_by(ruleset, character, [condition])
        character = with_condition(ruleset, character, condition, now)
    return _Given(character, replaced, cancelled)


def _is_gift(ruleset: Ruleset, line: ConditionLine) -> bool:
    """Anyone may give a player's character a helpful named buff."""
    rules = [ruleset.rules.get(ruleset.condition_key(each.text)) for each in line.conditions]
    return not (line.modifiers or line.losses) and all(rule and rule.buff and rule.helpful for rule in rules)


def _modifier(ruleset: Ruleset, typed: TypedModifier) -> Modifier:
    kind, _, energy = typed.to.partition(" ")
    if kind == "resist" and typed.to in KNOWN_STATS and "resist" in ruleset.sheet_stats:
        if typed.amount < 1:
            raise Refusal("A resistance is at least 1.", example="")
        return Modifier("resist", typed.amount, when=(energy,))
    if typed.to in KNOWN_STATS and typed.to not in _CHANGEABLE:
        raise Refusal(f"A condition cannot change {typed.to}. /character edit does.")
    is_score = ruleset.abilities == "scores" and typed.to in keys("ABILITY")
    return Modifier(typed.to + SCORE * is_score, typed.amount, typed.type)


def _check_level(ruleset: Ruleset, line: ConditionLine, conditions: Iterable[Condition]) -> None:
    if line.level is None:
        return
    if not any(rule and rule.buff for rule in (rule_of(ruleset, each) for each in conditions)):
        choice = Choice("Leave it out", printed(replace(line, level=None)))
        raise Refusal("A level counts only on a named buff, with no modifiers after it.", choices=[choice])
    if not 1 <= line.level <= limits.LEVEL:
        raise Refusal(f"A level is from 1 to {limits.LEVEL}.", example="")


def _subject(context: Context, line: ConditionLine, character: Character, condition: Condition) -> str:
    """The tag of the one weapon, or the one energy, that a buff is for."""
    rule = rule_of(context.ruleset, condition)
    if rule is None or rule.takes is None:
        return ""
    if line.conditions[1:]:
        raise Refusal(f"Give {condition.name} by itself, since it is for one {rule.takes}.", example="")
    return subject_tag(context, rule.takes, character, line.subject, lambda each: replace(line, subject=each))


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
            options = {each: each for each in meant} | ({"All of them": ", ".join(has)} if meant[1:] else {})
            whose = printed(NamesLine(line.names))
            choices = [Choice(label, f"/condition remove {whose}: {words}") for label, words in options.items()]
            message = f"{context.viewer.names(characters)} has no condition called {cited(name)}."
            raise Refusal(message + f" Its conditions: {listed(has)}." * bool(has), example="/status", choices=choices)
    changed = [new for old, new in zip(characters, after, strict=True) if new is not old]
    return record_states(
        context, StateChange(condition_deed(ruleset, names, ends=True), changed, Tone.GOOD, gives=names)
    )
