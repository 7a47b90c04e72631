"""Sheets as rows under a header: CSV in and out, and the rows of a workbook."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice, zip_longest
from typing import Any

from bot.dice.mean import mean
from bot.formats.imported import Imported, check_count
from bot.formats.sheet_lines import flag_key, with_entries
from bot.formats.weapon_lines import read_cell, write_saved
from bot.rules import limits
from bot.rules.characters import Character
from bot.rules.limits import stat_limit
from bot.rules.naming import checked_name
from bot.rules.sheets import Sheet, defense_from
from bot.rulesets import ruleset_for
from bot.rulesets.vocabulary import lexicon_of
from grammar.lexicon import KNOWN_STATS
from grammar.near_misses import did_you_mean
from grammar.parser import parse
from grammar.prose import cited, listed
from grammar.refusal import Refusal
from grammar.scanner import Table
from grammar.syntax import SheetEntry, SheetFlag
from grammar.text import checked_line, fold, name_key, quoted, tidy

Row = tuple[int, list[str]]  # its number as a spreadsheet shows it, and its cells

_FIGURES = ("toughness", "fort", "natural", "ac", "defense", "dodge", "initiative")
_RANKS = ("impervious", "hero")
_STATS = (*_FIGURES, *_RANKS, "ref", "will", "parry")
_SIGNED_IS_BONUS = ("touch", "flat-footed")  # on 10, as a Defense is
_STAGING = ("hidden", "offstage")
_SPELLED_OUT = {"defensive": "defensive attack"}  # alone, the word is read as a slip for defense
COLUMNS = ("name", *_FIGURES, "weapons", *_STAGING, *_RANKS, "minion", "ref", "will", "parry", "otherstats")
_SYNONYMS = {
    "name": "character charactername char creature creaturename monster monstername npc pc",
    "toughness": "tough tou damagesave dmgsave",
    "fort": "fortitude",
    "ref": "reflex",
    "natural": "naturalarmor naturalarmour nat natarmor natarmour naturalac na",
    "ac": "armorclass armourclass",
    "defense": "defence def",
    "initiative": "init ini",
    "weapons": "weapon attacks",
}
_HEADINGS = {column: column for column in (*COLUMNS, "leftout")} | {
    synonym: column for column, synonyms in _SYNONYMS.items() for synonym in synonyms.split()
}
_HEADER_WITHIN = 50
_MOST_COLUMNS = 16_384  # as many as a spreadsheet program has
_COLUMNS_HINTED = 100
_SEPARATORS = ",;\t|"
_BLANKS = ("", "-", "--", "n/a", "none")
_YES, _NO = ("yes", "y", "true", "1", "1.0", "x", "✓"), ("no", "n", "false", "0", "0.0")
_NUMBER = re.compile(r"'?([+-]?) ?([0-9]{1,9})([.,]0*)?")
_IMMUNITY = re.compile(r"(?:^|, )(immune [^\s,]+)(?=, |$)")
_FORMULA = re.compile(r"'*[=+\-@]")


def _column(heading: str) -> str | None:
    key = re.sub("[^a-z]", "", fold(heading[:60]))
    return _HEADINGS.get(key) or _HEADINGS.get(re.sub("(?:save|bonus|modifier|mod|score|points|rank)+$", "", key))


def _is_header(cells: Sequence[str]) -> bool:
    columns = set(map(_column, cells[:100])) - {None}
    return "name" in columns and len(columns) > 1


def read_csv(text: str) -> Imported | None:
    """None if no separator gives the text a header row."""
    csv.field_size_limit(limits.FILE_BYTES)
    lines = list(islice(io.StringIO(text), _HEADER_WITHIN * 4))
    if any(line.count(separator) >= _MOST_COLUMNS for line in lines for separator in _SEPARATORS):
        raise Refusal(f"That file has more than {_MOST_COLUMNS:,} columns. Keep only those of the characters' sheets.")
    for separator in _SEPARATORS:
        if any(_is_header(cells) for cells in csv.reader(lines, delimiter=separator, skipinitialspace=True)):
            return read_rows(_csv_rows(text, separator))
    return None


def _csv_rows(text: str, separator: str) -> Iterator[Row]:
    yield from enumerate(csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True), 1)


def read_rows(rows: Iterable[Row]) -> Imported | None:
    filled = ((number, [cell.strip() for cell in cells]) for number, cells in rows if any(map(str.strip, cells)))
    header = next((cells for _, cells in islice(filled, _HEADER_WITHIN) if _is_header(cells)), None)
    if header is None:
        return None
    columns, left_out = _columns_of(header)
    characters, remarks = list[Character](), list[str]()
    for number, cells in filled:
        if cells[: len(header)] != header:
            _check_headed(number, cells, header)
            named = zip(columns, header, cells, strict=False)
            given = {column: (heading, cell) for column, heading, cell in named if column}
            characters.append(_character(number, given, remarks))
            check_count(len(characters))
    if not characters:
        raise Refusal("The spreadsheet has a header, but no characters under it.")
    if _is_sum(characters[-1], characters[:-1]):
        left_out.append(f"the row of totals, {cited(characters.pop().name)}")
    return Imported("a spreadsheet", tuple(characters), left_out, remarks)


def _columns_of(header: list[str]) -> tuple[list[str | None], list[str]]:
    """What each heading means, and a phrase for each that means nothing."""
    columns: list[str | None] = [_column(heading) for heading in header]
    left_out = []
    for place, (heading, column) in enumerate(zip(header, columns, strict=True)):
        if column and columns.index(column) != place:
            first = header[columns.index(column)]
            raise Refusal(f"The columns {cited(first)} and {cited(heading)} both mean {column}. Remove one.")
        if heading and not column:
            hint = did_you_mean(heading, COLUMNS).lower() if place < _COLUMNS_HINTED else ""
            left_out.append(f"the column {cited(heading)}{hint}")
    return columns, left_out


def _check_headed(row: int, cells: list[str], header: list[str]) -> None:
    for heading, cell in zip_longest(header[1:], cells[1:]):
        if cell and not heading:
            raise Refusal(f"Row {row} has {cited(cell)} under no heading. A name with a separator in it needs quotes.")


def _is_sum(last: Character, above: list[Character]) -> bool:
    """Whether a last row adds up the others. A character who happens to be called Total does not."""
    if len(above) < 2 or not re.fullmatch(r"(?:grand )?(?:totals?|sum):?", name_key(last.name)):
        return False
    columns = [key for key in ("toughness", "fort") if key in last.sheet.stats]
    return all(last.sheet.stats[key] == sum(each.sheet.stats.get(key, 0) for each in above) for key in columns)


def _character(row: int, given: dict[str, tuple[str, str]], remarks: list[str]) -> Character:
    values: dict[str, Any] = {}
    for column, (heading, cell) in given.items():
        if column == "name" or fold(cell) not in _BLANKS:
            try:
                values[column] = _entries(cell, remarks) if column == "otherstats" else _value(column, cell)
            except Refusal as refusal:
                raise Refusal(
                    f"Row {row}, column {cited(heading)}, holds {cited(tidy(cell))}. {refusal.message}"
                ) from None
    if "name" not in values:
        raise Refusal(f"Row {row} has no name.")
    name, staging = values.pop("name"), {key: values.pop(key) for key in _STAGING if key in values}
    # Files with no column for Parry fill these with a 0 that means "none". A dodge of 0 would give a Defense.
    blank = () if "parry" in given else ("natural", "dodge", "initiative", *_RANKS)
    stats = {key: values[key] for key in _STATS if key in values and (values[key] or key not in blank)}
    sheet = replace(values.get("weapons", Sheet()), stats=stats, flags=("minion",) if values.get("minion") else ())
    if not (sheet.is_playable or any(each.name == "sta" for each in values.get("otherstats", ()))):
        raise Refusal(f"Row {row}, {cited(name)}, has neither Toughness nor Fort. Give it one, or remove the row.")
    sheet = replace(with_entries(sheet, values.get("otherstats", ())), left_out=values.get("leftout", ()))
    if stats.get("defense", 10) < 10 and given["defense"][1][0].isdigit():
        remarks.append(
            f"{name} has Defense {stats['defense']}. "
            f"If a spreadsheet dropped a plus sign, write {10 + stats['defense']}."
        )
    return Character(0, name, sheet, **staging)


def _value(column: str, cell: str) -> Any:
    if column == "name":
        return checked_name(_unguarded(cell))
    if column == "weapons":
        return read_cell(_unguarded(cell), mean)
    if column == "leftout":
        return tuple(checked_name(each) for each in _unguarded(cell).split(";") if each.strip())
    text = fold(tidy(cell))
    if column in (*_STAGING, "minion"):
        if text not in (*_YES, *_NO, column):
            raise Refusal("It must be yes or no.")
        return text not in _NO
    number = _NUMBER.fullmatch(text)
    if not number:
        raise Refusal("It must be a whole number.")
    if number[2] == "1" and len(number[3] or "") == 4:
        raise Refusal("That could be one or a thousand: write it with no separator.")
    value = int(number[1] + number[2])
    value = defense_from(value, signed=bool(number[1])) if column == "defense" else value
    if abs(value) > stat_limit(column) or (value < 0 and column in _RANKS):
        raise Refusal(f"It must be from {0 if column in _RANKS else -limits.STAT:,} to {limits.STAT:,}.")
    return value


def _entries(cell: str, remarks: list[str]) -> list[SheetEntry]:
    """A full sheet is longer than a typed line, and a stored one may be immune to a word that no line takes."""
    line = checked_line(cell, allowance=limits.STATS * 30)
    try:
        return _parsed(line)
    except Refusal:
        if not (immunities := _IMMUNITY.findall(line)):
            raise
    rest = _parsed(_IMMUNITY.sub("", line))
    remarks.append(f"Check the spelling of {listed([cited(each) for each in immunities])}, which I kept as written.")
    return [*rest, *(SheetFlag(flag_key(name_key(each))) for each in immunities)]


def _parsed(line: str) -> list[SheetEntry]:
    refusals = list[Refusal]()
    for system in ("save", "mm3e"):  # each has traits that the other cannot read
        try:
            return list(parse("sheet_entries", line, Table(lexicon_of(ruleset_for(system)))))
        except Refusal as refusal:
            refusals.append(refusal)
    raise refusals[0]


def _other_stats(sheet: Sheet) -> str:
    """Those with no column of their own, as /character would take them."""
    entries = [
        f"{key if key in KNOWN_STATS else quoted(key)} {value - 10 * (value < 0 and key in _SIGNED_IS_BONUS)}"
        + (f"/{sheet.bypass_of(key)}" if sheet.bypass_of(key) else "")
        for key, value in sorted(sheet.stats.items())
        if key not in _STATS
    ]
    # These go last, because a word such as "poison" after one is read as more of its list.
    flags = sorted(sheet.flags, key=lambda flag: flag.startswith(("immune ", "vulnerable ")))
    return ", ".join(entries + [_SPELLED_OUT.get(flag, flag) for flag in flags if flag != "minion"])


def _guarded(text: str) -> str:
    """An apostrophe keeps a spreadsheet from running the text as a formula."""
    return f"'{text}" if _FORMULA.match(fold(text)) else text


def _unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(fold(text)) else text


def write_csv(characters: Sequence[Character]) -> bytes:
    columns = [*COLUMNS, *["leftout"] * any(each.sheet.left_out for each in characters)]
    out = io.StringIO()
    # Quoted text stays in one cell even where a spreadsheet expects semicolons.
    writer = csv.DictWriter(out, columns, quoting=csv.QUOTE_NONNUMERIC)
    writer.writeheader()
    for character in characters:
        sheet = character.sheet
        row: dict[str, Any] = {column: sheet.stats[column] for column in _STATS if column in sheet.stats}
        if row.get("defense", 0) < 0:
            row["defense"] -= 10  # a signed Defense is read as a bonus on 10
        row |= {"minion": "yes" * ("minion" in sheet.flags), "otherstats": _other_stats(sheet)}
        row |= {flag: "yes" for flag in _STAGING if getattr(character, flag)}
        row |= {"leftout": _guarded("; ".join(sheet.left_out))} if sheet.left_out else {}
        writer.writerow(row | {"name": _guarded(character.name), "weapons": "; ".join(map(write_saved, sheet.arsenal))})
    return out.getvalue().encode("utf-8-sig")  # without the mark, Excel assumes Windows-1252
