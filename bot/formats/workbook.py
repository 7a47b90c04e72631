"""The rows of an .xlsx workbook."""

import warnings
from collections.abc import Iterator
from io import BytesIO
from typing import Any

import openpyxl

from bot.formats.imported import Imported
from bot.formats.spreadsheet import Row, read_rows
from grammar.prose import cited
from grammar.refusal import Refusal

_UNPACKED_BYTES = 16 * 1024 * 1024
_COLUMNS = 100


def read_workbook(content: bytes, unpacked_size: int) -> Imported:
    if unpacked_size > _UNPACKED_BYTES:
        raise Refusal("That workbook unpacks to more than 16 MiB. Save just the characters, or save as CSV.")
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which do not matter here
            return _read_tabs(content)
    except (Refusal, MemoryError):
        raise
    except Exception as error:  # openpyxl has no one error for a damaged file
        raise Refusal("That is not an .xlsx workbook that I can open. Save it again as .xlsx or CSV.") from error


def _read_tabs(content: bytes) -> Imported:
    values, formulas = (
        openpyxl.load_workbook(BytesIO(content), read_only=True, data_only=flag) for flag in (True, False)
    )
    tabs, left_out = [], []
    for tab, formula_tab in zip(values.worksheets, formulas.worksheets, strict=True):
        if tab.sheet_state == "visible" and (found := read_rows(_rows(tab, formula_tab))):
            tabs.append(found)
        else:
            left_out.append(f"the tab {cited(tab.title)}")
    if not tabs:
        raise Refusal("No tab of that workbook has a header row with Name and a stat such as Toughness or Fort.")
    return Imported(
        "a spreadsheet",
        tuple(character for tab in tabs for character in tab.characters),
        [item for tab in tabs for item in tab.left_out] + left_out,
        [remark for tab in tabs for remark in tab.remarks],
    )


def _rows(tab: Any, formula_tab: Any) -> Iterator[Row]:
    for each in (tab, formula_tab):
        each.reset_dimensions()  # some programs write the wrong size
    rows = zip(tab.iter_rows(values_only=True), formula_tab.iter_rows(values_only=True), strict=True)
    for number, (values, formulas) in enumerate(rows, 1):
        # A formula with no saved value must not pass for an empty cell, so its text stands in and is refused.
        cells = [formula if value is None else value for value, formula in zip(values, formulas, strict=True)]
        yield number, ["" if cell is None else str(cell) for cell in cells[:_COLUMNS]]
