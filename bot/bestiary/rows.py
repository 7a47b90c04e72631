"""A creature's sheet from the cells of its row."""

import re
from dataclasses import replace

from bot.dice.mean import mean
from bot.formats.weapon_lines import read_cell
from bot.rules.sheets import Sheet

_STAT = re.compile(r"(.+) (-?[0-9]+)(?:/(.+))?")


def sheet_from(figures: str, weapons: str, left_out: str = "") -> Sheet:
    """Figures are as in `fort 6; dr 5/magic; immune fire`, each under the name by which it is kept."""
    stats, flags, bypass = {}, [], ""
    for entry in figures.split("; "):
        if found := _STAT.fullmatch(entry):
            stats[found[1]], bypass = int(found[2]), found[3] or bypass
        else:
            flags.append(entry)
    sheet = replace(read_cell(weapons, mean), stats=stats, flags=tuple(sorted(flags)), bypass=bypass)
    return replace(sheet, left_out=tuple(filter(None, left_out.split("; "))))
