"""`/weapon`."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from bot.game.catalog import Command, Group
from bot.game.completion import in_a_line
from bot.game.context import Context
from bot.game.recording import record
from bot.meaning.weapons import read_saved
from bot.replies.reply import Reply
from bot.replies.sheets import armed_reply, disarmed_reply
from bot.rules.actions import routine_steps
from bot.rules.attacks import Routine
from bot.rules.characters import Character
from grammar.attack_syntax import WeaponLine
from grammar.parser import Expectation
from grammar.phrases import Phrase
from grammar.prose import cited, listed
from grammar.refusal import Refusal
from grammar.syntax import Names, NamesLine
from grammar.text import name_key, typeable

GROUP = Group("weapon", "Save a character's weapons and powers")


def words_follow(context: Context, rest: Phrase, after_name: bool) -> bool:
    """Any words may follow a name, unless a colon shows that it goes on, as in `Orc Cheif: prone`."""
    opening = rest.before(":")
    return not rest.words[0].is_number and (
        len(opening) == len(rest) or not all(word.text.isalpha() for word in opening.words)
    )


def _offers(context: Context, expected: Expectation, key: str) -> bool:
    described = bool(expected.last("DICE", "NUMBER"))
    return (
        described
        and key in ("lethal", "stun", "hit", "ranged", *context.ruleset.attacks.features)
        and key not in ("confirm", "routine")
    )


@Command(
    "weapon add",
    "Save a weapon, a power or a routine, to attack with it by name",
    "weapon_add",
    (
        "Knight: longsword 1d8+3 lethal hit +6",
        "Knight: greatsword 2d6+6 hit +11/+6 19-20",
        "Ghoul: touch hit +2 fort 14 or paralysed 1d4 rounds",
        "Troll: frenzy = 2 claws and bite",
    ),
    "Character: weapon, damage, type, hit",
    "It takes the words of an attack. A routine called full is the character's full attack.",
    follows=words_follow,
    offers=_offers,
)
async def add(context: Context, line: WeaponLine) -> Reply:
    holders = _holders(context, line.names, "arm it")
    saved = read_saved(context.ruleset, line.parts, holders[0].sheet.arsenal, context.mean)
    for holder in holders:
        armed = replace(holder, sheet=holder.sheet.with_saved(saved))
        for routine in armed.sheet.routines:
            if routine is saved or isinstance(saved, Routine):
                routine_steps(armed, routine)
        context.draft.put(armed)
    render = partial(armed_reply, context.ruleset, holders, saved)
    return record(context, render, holders, exposes=holders, announce=False, working=saved.name)


def _holders(context: Context, names: Names, to: str) -> list[Character]:
    holders = context.names.find_list(names)
    context.permissions.require_control(holders, to)
    context.permissions.require_sight(holders)
    return holders


def _suggest_saved(context: Context, expected: Expectation) -> Iterable[str]:
    holder = context.names.exactly(expected.last("NAME") or "")
    if (
        holder is None
        or expected.last("WORD")
        or not (context.permissions.controls(holder) and context.viewer.sees(holder))
    ):
        return ()
    return [in_a_line(each.name) for each in holder.sheet.arsenal]


@Command(
    "weapon remove",
    "Remove a saved weapon",
    "weapon_remove",
    ("Knight: longsword",),
    "Character: weapon",
    follows=words_follow,
    suggest=_suggest_saved,
)
async def remove(context: Context, line: NamesLine) -> Reply:
    holders, wanted = _holders(context, line.names, "disarm it"), line.words
    for holder in holders:
        sheet = holder.sheet
        if sheet.saved(wanted.text) is None:
            has = listed(each.name for each in sheet.arsenal) or "none"
            raise Refusal(f"{holder.name} has no weapon called {cited(wanted.text)}. It has {has}.", at=wanted.at)
        if needing := next(
            (each for each in sheet.routines if any(name_key(step.weapon) == wanted.key for step in each.steps)), None
        ):
            message = f"{holder.name}'s routine {needing.name} uses that weapon. Remove the routine first."
            raise Refusal(message, example=f"{typeable(holder.name)}: {typeable(needing.name)}")
        kept = [each for each in sheet.arsenal if name_key(each.name) != wanted.key]
        context.draft.put(replace(holder, sheet=sheet.with_arsenal(kept)))
    return record(
        context,
        partial(disarmed_reply, holders, wanted.text),
        holders,
        exposes=holders,
        announce=False,
        working=wanted.text,
    )
