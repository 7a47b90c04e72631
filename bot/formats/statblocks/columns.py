"""Creatures that stand side by side in a table, each as a text of its own."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.formats.imported import check_count
from bot.formats.statblocks.labels import D20_LABELS
from bot.formats.statblocks.saves import save_lines
from grammar.refusal import Refusal

_ARMOR = r"(?im)^(?:armou?r class|ac|defense) ?:?"
_TABBED = re.compile(rf"{_ARMOR} *\t *\d[^\t]*\t *(?:AC )?\d")
_SPACED = re.compile(rf"{_ARMOR}[ \t]{{2,}}\d.*?\S(?<!touch)(?<!footed) {{2,}}\d+\b")
_ROW = re.compile(r"([A-Z][A-Za-z /]{1,30}?) ?(?::[ ]*\t?|\t)")
_OPENING = re.compile(r"(?i)size|type|hit dice|init")
_VITAL = re.compile(r"(?i)init|armou?r c|ac\b|defense|(?:full )?attack|damage|saves")
_MOST_HEADER_LINES = 5


class Column(NamedTuple):
    text: str
    unread: tuple[str, ...] = ()  # rows that could not be shared out


@dataclass
class _Table:
    above: list[str]  # the lines since the table before, which end with its header
    rows: dict[str, str] = field(default_factory=dict)  # by label, with tabs between the cells


def split_columns(text: str) -> Iterator[Column]:
    if not _TABBED.search(text):
        if not _SPACED.search(text):
            yield Column(text)
            return
        text = re.sub(r"[ \t]{2,}", "\t", text)
    tables, after = _tables(text)
    for table in tables:
        yield from _between_tables(table.above)
        yield from _columns(table)
    yield from _between_tables(after)


def _between_tables(lines: list[str]) -> Iterator[Column]:
    """Such text is mostly description, but it may be a block in another layout."""
    text = "\n".join(lines)
    if any(len(line.saves) > 2 for line in save_lines(text)):
        yield Column(text)


def _tables(text: str) -> tuple[list[_Table], list[str]]:
    """A line with no label goes on with the row above, since a cell may hold a line break, or heads the next table."""
    tables, loose, last = list[_Table](), list[str](), ""
    for line in text.split("\n"):
        row = _ROW.match(line)
        if not row or not (":" in row[0] or D20_LABELS.fullmatch(row[1])):
            loose.append(line)
            continue
        if not tables or (_OPENING.match(row[1]) and tables[-1].rows.keys() & {row[1], "Saves"}):
            tables.append(_Table(loose))
        elif last:
            tables[-1].rows[last] += " ".join(["", *loose])
        loose, last = [], "" if row[1] in tables[-1].rows else row[1]
        tables[-1].rows.setdefault(row[1], line[row.end() :])
    end = loose.index("") if "" in loose else len(loose)
    if last:
        tables[-1].rows[last] += " ".join(["", *loose[:end]])
    return tables, loose[end:]


def _filled(row: str) -> list[str]:
    return [cell.strip() for cell in row.split("\t") if cell.strip()]


def _columns(table: _Table) -> Iterator[Column]:
    armor = next((row for label, row in table.rows.items() if re.fullmatch(_ARMOR, label)), "")
    width = max(len(_filled(armor)), 1)
    check_count(width)
    header = [line for line in table.above if line.strip()][-_MOST_HEADER_LINES:]
    lines, unread = _header_rows(header, width), []
    for label, row in table.rows.items():
        cells = _filled(row) if len(_filled(row)) == width else row.split("\t")
        if len(cells) == width:
            lines.append([f"{label}: {cell.strip()}" for cell in cells])
        elif _VITAL.match(label):
            raise Refusal(f"The row “{label}” does not have a cell for each of the {width} creatures side by side.")
        elif re.match(r"(?i)special|skills|abilities", label) and _filled(row):
            unread.append(f"row “{label}”, whose cells do not line up")
    for column in zip(*lines, strict=True):
        yield Column("\n".join(column), tuple(unread))


def _header_rows(lines: list[str], width: int) -> list[list[str]]:
    """The names and sizes. A title above them has one cell, and so has the end of a cell that was broken."""
    rows: list[list[str]] = []
    for cells in map(_filled, lines):
        if len(cells) == width:
            rows.append(cells)
        elif len(cells) == width + 1 and not rows:  # the corner holds a title
            rows.append(cells[1:])
        elif len(cells) > 1:
            raise Refusal("The columns of that table do not line up. Paste one creature at a time.")
        elif rows:
            rows[-1][-1] += f" {cells[0]}"
    return rows
