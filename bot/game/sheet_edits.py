"""Applies typed stats to a sheet, and guards a new name against a mistyped stat."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from bot.replies.characters import foreign_traits
from bot.replies.text import Line, italic
from bot.rules.character import Sheet, defense_from
from bot.rules.naming import checked_name
from bot.rules.systems import VOCABULARY
from bot.rules.systems.base import System
from grammar.explain import SHEET_NUMBERS
from grammar.near_misses import near_misses
from grammar.nodes import Run, Stat
from grammar.prose import cited, listed
from grammar.refusal import Refusal
from grammar.text import fold

TRAITS = (*VOCABULARY.sheet_numbers, *VOCABULARY.sheet_flags)
_NUMBERS = (*SHEET_NUMBERS, "initiative", "fortitude", *VOCABULARY.sheet_numbers)
_FLAGS = ("hidden", "offstage", "onstage", *VOCABULARY.sheet_flags)
_OTHER_GAMES = ("hp", "ref", "reflex", "will", "str", "dex", "con", "int", "wis", "cha", "armor", "armour", "parry")


def with_stats(sheet: Sheet, stats: Sequence[Stat]) -> Sheet:
    changes: dict[str, Any] = {}
    traits = dict(sheet.traits)
    for stat in stats:
        if stat.key in TRAITS:
            if (stat.value or 0) < 0:
                raise Refusal(f"“{stat.key}” cannot be negative.", at=stat.at)
            traits.pop(stat.key, None)
            traits |= {stat.key: stat.value} if stat.value else {}
        elif stat.key in ("ac", "defense") and stat.value is not None:
            changes.setdefault("defense", None)  # or an old Defense would outrank a new AC
            changes[stat.key] = defense_from(stat.value, signed=stat.signed)
        else:
            changes[stat.key] = stat.value if stat.key in ("toughness", "fort", "ac", "defense") else stat.value or 0
    edited = replace(sheet, traits=traits, **changes)
    if not edited.is_playable:
        raise Refusal("A sheet needs toughness, or a fort save to work it out from.")
    return edited


def stat_hints(system: System, sheet: Sheet, stats: Sequence[Stat]) -> list[Line]:
    given = {stat.key: stat for stat in stats if stat.value is not None}
    hints = []
    if (defense := given.get("defense")) and not defense.signed and (value := defense.value or 0) < 10:
        hints.append(f"Defense is {value}, as typed. For a bonus on 10, write defense +{value}.")
    if sheet.toughness is not None and "toughness" not in given and given.keys() & {"fort", "natural"}:
        hints.append("Toughness was given directly, so it stands. “toughness none” goes back to Fort + natural armor.")
    lines: list[Line] = [[italic(hint)] for hint in hints]
    return lines + foreign_traits(system, [key for key in given if key in TRAITS])


def new_name(run: Run) -> str:
    """The name, unless the words after its first look like a stat that the grammar did not know."""
    if not run.quoted:
        check_for_stats(run)
    return checked_name(run.text, run.at)


def check_for_stats(run: Run) -> None:
    if fold(run.text).count('"') % 2:
        raise Refusal("A quote is opened and never closed.", at=run.at)
    values = [re.fullmatch(r"([+-]?)[0-9][0-9.d+-]*", fold(word.text)) for word in run.words[1:]] + [None]
    if run.words[0].text in _NUMBERS and values[0]:
        raise Refusal("Put the name first. If this is the name, use quotes.", at=run.at, example=f"Knight {run.line}")
    for word, value in zip(run.words[1:], values[1:], strict=True):
        if word.text in _NUMBERS:
            raise Refusal(
                f"“{word.text}” needs a whole number after it. A name that holds it needs quotes.", at=word.at
            )
        meant = _NUMBERS if value and (len(word.text) > 3 or value[1]) else _FLAGS if word.text.islower() else ()
        if close := near_misses(word.text, meant, slips=1 + (len(word.text) > 6)):
            message = f"I could not read {cited(word.text)}. Did you mean {close[0]}? If it is a name, use quotes."
            raise Refusal(message, at=word.at, example=word.at.replaced(close[0]))
        if value and (value[1] or word.key in _OTHER_GAMES):
            raise Refusal(f"{cited(word.text)} is not a stat. A sheet has {listed(SHEET_NUMBERS)}.", at=word.at)
