"""Cutting a line into pieces."""

import re
from itertools import product

from grammar import pieces

FIRST = ["sword", "df", "d", "x", "7", "+7", "-12", "2d6", "+2d6-1", "1d20+7", "1d200", "19", "3x", "dc", "5"]
NEXT = [
    *FIRST,
    "",
    "kh1",
    "k 1",
    "keep highest",
    "drop lowest",
    "r1",
    "dl1",
    "x 3",
    "x3",
    "/day",
    "/ magic",
    "%",
    "[ice]",
]


def cut(line):
    found = pieces.Pieces(line)
    return [(found.kinds[place], found.keys[place], found.span(place, place + 1)) for place in range(found.size)]


def test_the_shortcut_for_the_commonest_pieces_changes_no_cut(monkeypatch):
    lines = [f"{first}{gap}{second} vs" for first, gap, second in product(FIRST, ("", " ", "-", ", "), NEXT)]
    quick = [*map(cut, lines)]
    monkeypatch.setattr(pieces, "_COMMONEST", re.compile("(?!)"))
    assert quick == [*map(cut, lines)]
