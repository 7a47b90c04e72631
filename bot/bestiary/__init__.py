"""The built-in creatures. srd.csv has the 3.5 SRD's figures (see NOTICE), and extras.csv is our own.

`figures` holds stats as a sheet keeps them, as in `fort 6; dr 5/magic`, `weapons` holds lines of /weapon add, and
`left_out` names the powers that are not played. An attack that a creature's table lacks has its best melee bonus.

A row stays a line of text until its creature is asked for, so that the bestiary is quick to load and small.
"""

import csv
import re
from bisect import bisect_left
from dataclasses import replace
from fractions import Fraction
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from bot.dice.mean import mean
from bot.formats.weapon_lines import read_cell
from bot.rules.characters import Character
from bot.rules.sheets import Sheet
from grammar.text import name_key

_STAT = re.compile(r"(.+) (-?[0-9]+)(?:/(.+))?")


class Listing(NamedTuple):
    name: str
    aliases: tuple[str, ...]
    challenge: Fraction | None  # an extra has none
    cells: str  # the rest of its row


@lru_cache(maxsize=256)
def _squashed(key: str) -> str:
    """Books differ on "hell hound" and "hellhound", and nobody types the marks in Will-o'-Wisp."""
    return re.sub("[ '-]", "", key)


@cache
def listings() -> list[Listing]:
    """The extras, and then the rest by name."""
    found = []
    for file in ("extras.csv", "srd.csv"):
        for row in files(__name__).joinpath(file).read_text("utf-8").splitlines()[1:]:
            name, aliases, rating, cells = row.split(",", 3)
            found.append(Listing(name, tuple(filter(None, aliases.split(";"))), _rating(rating), cells))
    return found


@cache
def _rating(text: str) -> Fraction | None:
    return Fraction(text) if text else None


@cache
def _index() -> dict[str, Listing]:
    return {_squashed(name.lower()): each for each in listings() for name in (each.name, *each.aliases)}


@cache
def names() -> tuple[str, ...]:
    return tuple(each.name for each in listings())


def listing(key: str) -> Listing | None:
    return _index().get(_squashed(key))


def opens_a_name(key: str) -> bool:
    squashed, known = _squashed(key), _sorted_keys()
    return known[bisect_left(known, squashed, hi=len(known) - 1)].startswith(squashed)


@cache
def _sorted_keys() -> list[str]:
    return sorted(_index())


def creature(key: str) -> Character | None:
    """The creature with this name key."""
    found = listing(key)
    return found and creature_of(found)


@lru_cache(maxsize=64)
def creature_of(found: Listing) -> Character:
    return Character(0, found.name, _sheet_from(*next(csv.reader([found.cells]))))


def extras() -> list[Listing]:
    return [each for each in listings() if each.challenge is None]


def holding(text: str) -> list[Listing]:
    """Those whose names hold each of the words whole, in any order, as twelve ages hold `red dragon`."""
    wanted = _words(text)
    return [each for each in listings() if wanted <= _words(" ".join((each.name, *each.aliases)))]


def search(text: str) -> list[Listing]:
    """The same, and then those whose names hold each inside a word, as Werewolf holds `wolf`."""
    wanted = _words(text)
    inside = (each for each in listings() if all(word in _squashed(each.name.lower()) for word in wanted))
    return list(dict.fromkeys([*holding(text), *inside]))


def name_words() -> list[str]:
    return [word for name in names() for word in name.split()]


def _words(text: str) -> set[str]:
    """In the singular."""
    key = name_key(text).replace("'", "").replace("-", " ").replace(",", " ")
    return {word[:-3] + "f" if word.endswith("ves") else word.removesuffix("s") or word for word in key.split()}


def _sheet_from(figures: str, weapons: str, left_out: str = "") -> Sheet:
    """Figures are as in `fort 6; dr 5/magic; immune fire`, each under the name by which it is kept."""
    stats, flags, after = {}, [], {}
    for entry in figures.split("; "):
        if found := _STAT.fullmatch(entry):
            stats[found[1]], after[found[1]] = int(found[2]), found[3] or ""
        else:
            flags.append(entry)
    sheet = replace(read_cell(weapons, mean), stats=stats, flags=tuple(sorted(flags)), bypass=after.get("dr", ""))
    return replace(sheet, unhealed=after.get("regeneration", ""), left_out=tuple(filter(None, left_out.split("; "))))
