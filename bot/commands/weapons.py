"""`/weapon`."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from bot.formats.weapon_lines import saved_from
from bot.game.catalog import Command, Group
from bot.game.completion import in_a_line
from bot.game.context import Context
from bot.game.recording import record
from bot.replies.reply import Reply
from bot.replies.sheets import armed_reply, disarmed_reply
from bot.rules.actions import routine_steps
from bot.rules.attacks import Routine
from bot.rules.characters import Character
from bot.rules.uses import renewed
from grammar.near_misses import near_misses
from grammar.parser import Expectation
from grammar.prose import cited, listed
from grammar.refusal import Refusal, mend
from grammar.syntax import Name, Names, NamesLine, WeaponLine
from grammar.text import name_key, typeable

GROUP = Group(
    "weapon",
    "Save a character's weapons and powers",
    elsewhere=(("edit (.+)", r"/weapon add \1"), ("(?:list|show)( .*)?", r"/status\1")),
    advice="/weapon add with the same name replaces a weapon, so give all of it again.",
)


def _offers(context: Context, expected: Expectation, key: str) -> bool:
    described = bool(expected.last("LOOSE", "NUMBER", "DICE"))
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
        "Hound: breath 2d6 fire reflex 13 half every 2d4 rounds",
        "Troll: frenzy = 2 claws and bite",
    ),
    "Character: weapon, damage, type, hit",
    "It takes the words of an attack. A routine called full is the character's full attack. "
    "20 charges, 2/day or every 1d4 rounds limits its use.",
    offers=_offers,
)
async def add(context: Context, line: WeaponLine) -> Reply:
    holders = _holders(context, line.names, "arm it")
    saved = saved_from(context.ruleset, line, context.mean)
    for holder in holders:
        armed = replace(renewed(holder, saved.name), sheet=holder.sheet.with_saved(saved))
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
    holder = context.names.exactly((expected.last("NAME") or Name()).text)
    if holder is None or expected.last("TEXT"):
        return ()
    if not (context.permissions.controls(holder) and context.viewer.sees(holder)):
        return ()
    return [in_a_line(each.name) for each in holder.sheet.arsenal]


@Command(
    "weapon remove",
    "Remove a saved weapon",
    "weapon_remove",
    ("Knight: longsword",),
    "Character: weapon",
    suggest=_suggest_saved,
)
async def remove(context: Context, line: NamesLine) -> Reply:
    holders, wanted = _holders(context, line.names, "disarm it"), line.words[0]
    for holder in holders:
        sheet = holder.sheet
        if sheet.saved(wanted.text) is None:
            names = [each.name for each in sheet.arsenal]
            close = [each for each in names if wanted.key in name_key(each)] or near_misses(wanted.text, names)
            message = f"{holder.name} has no weapon called {cited(wanted.text)}. It has {listed(names) or 'none'}."
            raise Refusal(message, at=wanted.at, choices=[mend(wanted.at, typeable(each), each) for each in close])
        if needing := next(
            (each for each in sheet.routines if any(name_key(step.weapon) == wanted.key for step in each.steps)), None
        ):
            message = f"{holder.name}'s routine {needing.name} uses that weapon. Remove the routine first."
            raise Refusal(message, example=f"{typeable(holder.name)}: {typeable(needing.name)}")
        kept = [each for each in sheet.arsenal if name_key(each.name) != wanted.key]
        context.draft.put(replace(renewed(holder, wanted.text), sheet=sheet.with_arsenal(kept)))
    return record(
        context,
        partial(disarmed_reply, holders, wanted.text),
        holders,
        exposes=holders,
        announce=False,
        working=wanted.text,
    )
