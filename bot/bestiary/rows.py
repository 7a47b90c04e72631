"""A creature's sheet from the cells of its row."""

import re
from dataclasses import replace

from bot.dice.mean import mean
from bot.formats.weapon_lines import read_cell
from bot.rules.sheets import Sheet

_STAT = re.compile(r"(.+) (-?[0-9]+)(?:/(.+))?")


def sheet_from(figures: str, weapons: str, left_out: str = "") -> Sheet:
    """Figures are as in `fort 6; dr 5/magic; immune fire`, each under the name by which it is kept."""
    stats, flags, after = {}, [], {}
    for entry in figures.split("; "):
        if found := _STAT.fullmatch(entry):
            stats[found[1]], after[found[1]] = int(found[2]), found[3] or ""
        else:
            flags.append(entry)
    sheet = replace(read_cell(weapons, mean), stats=stats, flags=tuple(sorted(flags)), bypass=after.get("dr", ""))
    return replace(sheet, unhealed=after.get("regeneration", ""), left_out=tuple(filter(None, left_out.split("; "))))
