"""Stat blocks. The text is cleaned and cut into creatures, and each goes to the reader for its layout.

A figure is taken only from its own labelled place, never from a power or a line of points, and nothing is borrowed
from the bestiary. Of two figures for one defense, the first is taken. What is doubtful is left out and named, unless
it is what resists damage: then the block is refused, as are those of games whose figures mean something else.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from bot.formats.imported import READABLE, Imported, check_count
from bot.formats.statblocks import d20, dragons, mm3e, true20
from bot.formats.statblocks.blocks import Block, split_blocks
from bot.formats.statblocks.cleaning import cleaned
from bot.formats.statblocks.columns import split_columns
from bot.formats.statblocks.creature import Creature
from bot.formats.statblocks.omissions import name_omissions_in
from bot.formats.statblocks.saves import main_lines
from bot.rules import limits
from bot.rules.characters import Character
from bot.rules.naming import checked_name
from grammar.refusal import Refusal
from grammar.text import typeable

_MARKUP = re.compile(r"<\?xml|</[A-Za-z][\w:.-]*>|<[A-Za-z][\w:.-]* [\w:.-]+=[\"']|\{\s*\"\w+\": ?")
_GAMES = {
    "fifth edition": re.compile(
        r"(?i)\b(?:weapon|spell) attack: ?[+-]\d+ to hit|\battack roll: ?[+-]\d|\bchallenge:? [\d/]+ \([\d,]+ xp\)"
        r"|\bpassive perception \d"
    ),
    "fourth edition": re.compile(r"\bHP \d+; Bloodied \d|\bAC \d+[;,] Fortitude \d+, Reflex \d"),
    "Pathfinder second edition": re.compile(r"(?s)\b(?:Creature|CREATURE) -?\d+\b.{0,1500}?\bAC \d+.{0,200}?\bHP \d"),
}


def read(text: str, fallback_name: str = "") -> Imported:
    creatures = read_creatures(text, fallback_name)
    return imported_from("stat blocks" if creatures[1:] else "a stat block", creatures)


def imported_from(kind: str, found: Iterable[Creature]) -> Imported:
    creatures = _counted(found)
    several = len(creatures) > 1
    games = tuple(dict.fromkeys(each.game for each in creatures))
    left_out = [f"{each.name}'s {item}" if several else item for each in creatures for item in each.left_out]
    return Imported(
        kind,
        tuple(Character(0, each.name, each.sheet) for each in creatures),
        [*left_out, *dict.fromkeys(game.never_read for game in games)],
        [f"{each.name}: {remark}" if several else remark for each in creatures for remark in each.remarks],
        games=games,
    )


def read_creatures(text: str, fallback_name: str = "") -> list[Creature]:
    """`fallback_name` is for a lone block that has no name of its own."""
    return _counted(_creatures(cleaned(text), fallback_name))


def read_named(name: str, text: str) -> Creature:
    """One block, from a file that says whose it is."""
    text = re.sub(" {2,}", " ", cleaned(text))
    _refuse_other_games(text)
    lines = main_lines(text)
    if not name.strip() or not lines:
        return read_creatures(text, name)[0]
    return _read_block(Block(checked_name(name), text.partition("\n")[0], text, lines[0].saves))


def _counted(found: Iterable[Creature]) -> list[Creature]:
    creatures = list(islice(found, limits.CHARACTERS + 1))
    check_count(len(creatures))
    if not creatures:
        raise Refusal(f"I found no characters in that. {READABLE}")
    return creatures


def _creatures(text: str, fallback_name: str) -> Iterator[Creature]:
    if _MARKUP.search(text):
        raise Refusal("That has XML or JSON among its text. Import such a file by itself, with nothing around it.")
    _refuse_other_games(text)
    by_age, text = dragons.split_tables(text)
    for colour, tables in by_age:
        yield from dragons.read(colour, tables)
    for column in split_columns(text):
        single_spaced = re.sub(" {2,}", " ", column.text)  # only now, since wide gaps may part columns
        for block in split_blocks(single_spaced, fallback_name):
            creature = _read_block(block)
            creature.leave_out(*column.unread)
            yield creature


def _read_block(block: Block) -> Creature:
    reader = d20.read if d20.fits(block) else mm3e.read if mm3e.fits(block) else true20.read
    creature = reader(block)
    name_omissions_in(creature, block.text, is_d20=reader is d20.read)
    return creature


def _refuse_other_games(text: str) -> None:
    game = next((title for title, pattern in _GAMES.items() if pattern.search(text)), None)
    if game is None:
        return
    name = re.split(r"\n|\t| (?:Creature|CREATURE|Level) -?\d", text.strip())[0].strip()
    armor = re.search(r"\b(?:Armou?r Class|AC):?\s(\d\d?)\b", text)
    raise Refusal(
        f"That is a {game} stat block, whose figures are on another scale, so I do not convert it. "
        "Enter it by hand with a Toughness of your choice, and then use /weapon add.",
        example=f"/character add {typeable(name) if len(name) <= 40 else 'Brute'} toughness 5 "
        f"defense {armor[1] if armor else 12}",
    )
