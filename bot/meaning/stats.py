"""Typed stats, looked up and applied to a sheet."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from bot.meaning.weapon_words import ENERGIES
from bot.rules.figures import stat_title, stat_value
from bot.rules.naming import checked_name
from bot.rules.ruleset import Ruleset
from bot.rules.sheets import Sheet, defense_from
from grammar.builders.base import repeated
from grammar.explain import misspelt
from grammar.keywords import COMMON_STATS, keys, spellings
from grammar.near_misses import near_misses
from grammar.phrases import Phrase, phrase_in
from grammar.prose import cited
from grammar.refusal import Choice, Refusal
from grammar.syntax import SheetFlag, Stat
from grammar.text import fold, quoted

KNOWN_STATS = tuple(keys("STAT"))
_POINTS = ("hero", "conviction")
_NEVER_NEGATIVE = (*_POINTS, "impervious", "dr", "regeneration", "defensive roll")
_RESISTANCE = re.compile(r"resist(?:ance)?(?: to)? (\w+)|(\w+) resistance")
_FLAG_WORDS = (*keys("FLAG"), *keys("STAGING"), "mine", "owner")
_MOST_WORDS = 4


def stat_key(name: str) -> str:
    """The short name by which a stat is kept."""
    if (found := _RESISTANCE.fullmatch(name)) and (energy := ENERGIES.get(found[1] or found[2])):
        return f"resist {energy}"
    return spellings("STAT").get(name, name)


def is_never_negative(stat: str) -> bool:
    return stat in _NEVER_NEGATIVE or stat.startswith("resist ")


def flag_key(name: str) -> str:
    kind, _, energy = name.partition(" ")
    return f"immune {ENERGIES.get(energy, energy)}" if kind == "immune" else name


def meant_stat(name: str, own: Iterable[str] = ()) -> str | None:
    """The stat for which a name looks like a slip."""
    if name in (*spellings("STAT"), *COMMON_STATS, *own) or len(name) < 3:
        return None
    known = [each for each in (*spellings("STAT"), *own) if len(each) > 3 and not each.endswith(("throw", "save"))]
    return next(iter(near_misses(name, known, slips=1 + (len(name) > 6))), None)


def with_entries(sheet: Sheet, entries: Sequence[Stat | SheetFlag], ruleset: Ruleset | None = None) -> Sheet:
    seen: set[str] = set()
    for entry in entries:
        key = _checked_key(entry, sheet) if isinstance(entry, Stat) else flag_key(entry.name)
        if key in seen:
            raise repeated(entry.at)
        seen.add(key)
        if isinstance(entry, SheetFlag):
            sheet = replace(sheet, flags=tuple(sorted({*sheet.flags} - {key} | ({key} if entry.on else set()))))
            continue
        stats = {name: value for name, value in sheet.stats.items() if name != key}
        if key == "ac" and entry.value is not None and "defense" not in seen and not entry.relative:
            stats.pop("defense", None)  # or an old Defense would outrank a new AC
        if entry.value is not None:
            stats[key] = _new_value(sheet, key, entry, entry.value, ruleset)
        bypass = entry.bypass if key == "dr" and not entry.relative else sheet.bypass
        sheet = replace(sheet, stats=stats, bypass=bypass)
    if not sheet.is_playable:
        raise Refusal("A sheet needs toughness, or a fort save to work it out from.")
    return sheet


def _checked_key(stat: Stat, sheet: Sheet) -> str:
    key, words = stat_key(stat.name), stat.name.split()
    if stat.bypass and key != "dr":
        raise Refusal(
            f"Only dr takes a word after its number, as in dr 5/magic. {cited(stat.at.text)} does not.", at=stat.at
        )
    if stat.quoted or key in (*KNOWN_STATS, *COMMON_STATS, *sheet.stats):
        return key
    name_at = phrase_in(stat.at)[: len(words)].at
    if meant := meant_stat(key, sheet.stats):
        message = (
            f"I could not read {cited(stat.name)}. Did you mean {meant}? If it is a stat of your own, put it in quotes."
        )
        raise Refusal(message, at=name_at, example=stat.at.replaced(meant + stat.at.text[len(stat.name) :]))
    if words[1:]:
        first = phrase_in(stat.at).words[0]
        if close := near_misses(first.text, _FLAG_WORDS, slips=1 + (len(first.text) > 6)):
            raise misspelt(first.at, close[0])
        ends_in_known = any(" ".join(words[start:]) in spellings("STAT") for start in range(1, len(words)))
        if ends_in_known or words[_MOST_WORDS:] or {*words} & {*_FLAG_WORDS}:
            message = f"{cited(first.text)} has no number. If {cited(stat.name)} is one stat, put it in quotes."
            raise Refusal(message, at=first.at, example=first.at.removed())
    return key


def as_change(value: int) -> str:
    return f"{'-' if value < 0 else '+'}={abs(value)}"


def _set_or_change(entry: Stat, value: int) -> Refusal:
    """Points are gained and spent all game, so a sign before them is as likely to mean a change."""
    change = f"{entry.name} {as_change(value)}"
    choices = [Choice(f"Change by {value:+}", entry.at.replaced(change))]
    choices += [Choice(f"Set to {value}", entry.at.replaced(f"{entry.name} {value}"))] if value >= 0 else []
    return Refusal("Does that change the points, or set them?", at=entry.at, choices=choices)


def _new_value(sheet: Sheet, key: str, stat: Stat, value: int, ruleset: Ruleset | None) -> int:
    if key in _POINTS and stat.signed and not stat.relative and (value < 0 or stat.name != key) and key in sheet.stats:
        raise _set_or_change(stat, value)
    if stat.relative:
        old = stat_value(sheet, key, ruleset)
        if old is None and key in ("ac", "defense"):
            raise Refusal(f"There is no {stat_title(key)} to change. Give it in full.", at=stat.at)
        value += old or 0
    elif key in ("ac", "defense"):
        value = defense_from(value, signed=stat.signed)
    if value < 0 and is_never_negative(key):
        raise Refusal(f"“{key}” cannot be negative.", at=stat.at)
    return value


def new_name(name: Phrase) -> str:
    """The name, unless the words after its first look like a stat that was mistyped."""
    if not name.quoted:
        check_for_stats(name)
    return checked_name("" if name.text == '""' else name.text, name.at)


def check_for_stats(name: Phrase) -> None:
    if fold(name.text).count('"') % 2:
        raise Refusal("A quote is opened and never closed.", at=name.at)
    words = name.words
    values = [re.fullmatch(r"([+-]?)[0-9][0-9.d+-]*", word.key) for word in words[1:]] + [None]
    if words[0].text in spellings("STAT") and values[0]:
        raise Refusal("Put the name first. If this is the name, use quotes.", at=name.at, example=f"Knight {name.line}")
    for word, value in zip(words[1:], values[1:], strict=True):
        if word.text in spellings("STAT") and word.text not in ("will", "tough", "dr"):
            raise Refusal(
                f"“{word.text}” needs a whole number after it. A name that holds it needs quotes.", at=word.at
            )
        if value and (len(word.text) > 3 and (word.text.islower() or len(word.text) > 5)):
            meant = meant_stat(word.key)
        else:
            slips = near_misses(word.text, _FLAG_WORDS[:-2], slips=1 + (len(word.text) > 6))
            meant = slips[0] if slips and word.text.islower() else None
        if meant:
            message = f"I could not read {cited(word.text)}. Did you mean {meant}? If it is a name, use quotes."
            raise Refusal(message, at=word.at, example=word.at.replaced(meant))
    _check_capital_stat(name)


def _check_capital_stat(name: Phrase) -> None:
    """`Iron Will 2 toughness 3` is a name and a stat, but where the stats have capitals too, Will 2 may be one."""
    following = name.line[name.at.end :].lstrip(" ,")
    if (
        name[2:]
        and name.words[-1].is_number
        and name.words[-2].key in ("will", *COMMON_STATS)
        and following[:1].isupper()
    ):
        stat = name[-2:]
        choices = [
            Choice(f"{name[:-2].text}, with {stat.key}", stat.at.replaced(stat.key)),
            Choice(name.text, name.at.replaced(quoted(name.text))),
        ]
        raise Refusal(f"Is {cited(stat.text)} a stat, or part of the name?", at=stat.at, choices=choices)
