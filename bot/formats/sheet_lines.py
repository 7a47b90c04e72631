"""A line's stats and flags, put on a sheet."""

from collections.abc import Sequence
from dataclasses import replace

from bot.rules import limits
from bot.rules.ruleset import Ruleset
from bot.rules.sheets import SLOTS, Sheet, defense_from
from bot.rules.stats import stat_title, stat_value
from grammar.lexicon import KNOWN_STATS, keys, spelled_like, spellings
from grammar.lexicon.weapons import ENERGIES
from grammar.prose import cited
from grammar.refusal import Refusal, mend
from grammar.syntax import SheetEntry, SheetFlag, Stat
from grammar.text import name_key, quoted

_POINTS = ("hero", "conviction")
_ABILITIES = keys("ABILITY")
_LOWEST_USUAL_SCORE, _HIGHEST_USUAL_MODIFIER = 8, 9


def flag_key(name: str) -> str:
    kind, _, energy = name.partition(" ")
    return f"immune {ENERGIES.get(energy, energy)}" if kind == "immune" else name


def kept_as(sheet: Sheet, stat: str) -> str:
    """A sheet may hold an ability under its long name."""
    return stat if stat in sheet.stats else next(filter(sheet.stats.__contains__, spelled_like(stat)), stat)


def with_entries(sheet: Sheet, entries: Sequence[SheetEntry], ruleset: Ruleset | None = None) -> Sheet:
    """With no ruleset, as for a spreadsheet, an ability is a modifier."""
    given = {entry.name for entry in entries}
    for entry in entries:
        if isinstance(entry, SheetFlag):
            are_slots = entry.name == "slots" or SLOTS.fullmatch(entry.name)
            old = {entry.name, *filter(SLOTS.fullmatch, sheet.flags if are_slots else ())}
            flags = {*sheet.flags} - old | ({entry.name} if entry.on else set())
            is_gone = ruleset and entry.name in ruleset.traits and not entry.on
            stats = {name: value for name, value in sheet.stats.items() if not (is_gone and name == entry.name)}
            sheet = replace(sheet, flags=tuple(sorted(flags)), stats=stats)
            continue
        if ruleset:
            _check_is_clear(ruleset, sheet, entry)
        key = kept_as(sheet, entry.name)
        stats = {name: value for name, value in sheet.stats.items() if name != key}
        odd = {*sheet.odd_scores} - {entry.name * (not entry.relative)}
        if key == "ac" and entry.value is not None and "defense" not in given and not entry.relative:
            stats.pop("defense", None)  # or an old Defense would outrank a new AC
        if entry.value is not None:
            is_bare = ruleset and not entry.signed
            value = _as_modifier(ruleset, entry, entry.value, entries) if ruleset and is_bare else entry.value
            stats[key] = _new_value(sheet, key, entry, value, ruleset)
            odd |= {entry.name} if entry.name in _ABILITIES and value != entry.value and entry.value % 2 else set()
        sheet = replace(sheet, odd_scores=tuple(sorted(odd)))
        sheet = replace(sheet, stats=stats, bypass=entry.bypass if key == "dr" and not entry.relative else sheet.bypass)
        if key == "regeneration" and not entry.relative:
            sheet = replace(sheet, unhealed=entry.bypass)
    if not sheet.is_playable:
        raise Refusal("A sheet needs toughness, or a fort save to work it out from.")
    return sheet


def _check_is_clear(ruleset: Ruleset, sheet: Sheet, stat: Stat) -> None:
    at, typed, value = stat.at, name_key(stat.at.text), stat.value or 0
    if ruleset.abilities == "ranks" and typed.startswith("hp"):
        choices = [mend(at, f"{name}{at.text[2:]}") for name in ("hero", "hit points")]
        raise Refusal("Is that hero points? Hit points are only shown.", at=at, choices=choices)
    if ruleset.abilities == "scores" and stat.relative and stat.name in _ABILITIES and "=" not in typed:
        changes = {"The modifier": value} | ({} if value % 2 else {"The score": value // 2})
        choices = [mend(at, f"{stat.name} {as_change(number)}", label) for label, number in changes.items()]
        raise Refusal(f"Does {cited(at.text)} change the score, or the modifier?", at=at, choices=choices)
    is_new = value and typed.startswith(stat.name) and stat.name not in (*sheet.stats, *KNOWN_STATS)
    if is_new and (stat.name in spellings("HIT") or sheet.saved(stat.name)):
        choices = [mend(at, quoted(stat.name) + typed.removeprefix(stat.name), "Only a stat")]
        raise Refusal(f"Is {cited(at.text)} a weapon's? /weapon add saves or replaces one.", at=at, choices=choices)


def _as_modifier(ruleset: Ruleset, stat: Stat, value: int, entries: Sequence[SheetEntry]) -> int:
    """A number with no sign may be a score or a total, where the sheet keeps a bonus."""
    if ruleset.abilities == "modifiers" and stat.name in ("dodge", "parry") and value > 10:
        choices = [mend(stat.at, f"{stat.name} {number:+}", label) for label, number in
                   (("A total", value - 10), ("A bonus", value))]  # fmt: skip
        raise Refusal(
            f"Is {cited(stat.at.text)} a total, with its base of 10, or a bonus?", at=stat.at, choices=choices
        )
    if stat.name not in _ABILITIES or ruleset.abilities == "ranks":
        return value
    scores = (each for each in entries if isinstance(each, Stat) and each.name in _ABILITIES and not each.signed)
    if ruleset.abilities == "scores" and any((each.value or 0) >= _LOWEST_USUAL_SCORE for each in scores):
        return value // 2 - 5
    if ruleset.abilities == "modifiers" and value <= _HIGHEST_USUAL_MODIFIER:
        return value
    choices = [mend(stat.at, f"{stat.name} {number:+}", label) for label, number in
               (("A modifier", value), ("A score", value // 2 - 5))]  # fmt: skip
    raise Refusal(f"Is {cited(stat.at.text)} a modifier, or a score?", at=stat.at, choices=choices)


def as_change(value: int) -> str:
    return f"{'-' if value < 0 else '+'}={abs(value)}"


def _set_or_change(stat: Stat, value: int) -> Refusal:
    """Points are gained and spent all game, so a sign before them is as likely to mean a change."""
    choices = [mend(stat.at, f"{stat.name} {as_change(value)}", f"Change by {value:+}")]
    choices += [mend(stat.at, f"{stat.name} {value}", f"Set to {value}")] if value >= 0 else []
    return Refusal("Does that change the points, or set them?", at=stat.at, choices=choices)


def _new_value(sheet: Sheet, key: str, stat: Stat, value: int, ruleset: Ruleset | None) -> int:
    if key in _POINTS and stat.signed and not stat.relative and key in sheet.stats and ruleset:
        raise _set_or_change(stat, value)
    if stat.relative:
        old = stat_value(sheet, key, ruleset)
        if old is None and key in ("ac", "defense"):
            raise Refusal(f"There is no {stat_title(key)} to change. Give it in full.", at=stat.at)
        value += old or 0
    elif key in ("ac", "defense", "touch", "flat-footed"):
        value = defense_from(value, signed=stat.signed)
    if value < 0 and limits.is_never_negative(key):
        raise Refusal(f"“{key}” cannot be negative.", at=stat.at)
    return value
