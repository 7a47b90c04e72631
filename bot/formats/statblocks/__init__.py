"""Stat blocks. The text is cleaned and cut into creatures, and each goes to the reader for its layout."""

import re
from collections.abc import Iterator

from bot.formats.imported import Imported, check_count
from bot.formats.statblocks import d20, dragons, mm3e, true20
from bot.formats.statblocks.blocks import Block, split_blocks
from bot.formats.statblocks.cleaning import cleaned
from bot.formats.statblocks.columns import split_columns
from bot.formats.statblocks.creature import Creature
from bot.formats.statblocks.other_games import refuse_other_games
from bot.rules.characters import Character
from grammar.refusal import Refusal

_NOTHING = (
    "I found no characters in that. I read d20, True20 and Mutants & Masterminds stat blocks, "
    "spreadsheets with a Name column and a stat such as Toughness, and my own exports."
)


def read(text: str, fallback_name: str = "") -> Imported:
    creatures = read_creatures(text, fallback_name)
    several = len(creatures) > 1
    games = tuple(dict.fromkeys(each.game for each in creatures))
    left_out = [f"{each.name}'s {item}" if several else item for each in creatures for item in each.left_out]
    return Imported(
        "stat blocks" if several else "a stat block",
        tuple(Character(0, each.name, each.sheet) for each in creatures),
        [*left_out, *dict.fromkeys(game.never_read for game in games)],
        [f"{each.name}: {remark}" if several else remark for each in creatures for remark in each.remarks],
        games=games,
    )


def read_creatures(text: str, fallback_name: str = "") -> list[Creature]:
    """`fallback_name` is for a lone block that has no name of its own."""
    creatures = []
    for creature in _creatures(cleaned(text), fallback_name):
        creatures.append(creature)
        check_count(len(creatures))
    if not creatures:
        raise Refusal(_NOTHING)
    return creatures


def _creatures(text: str, fallback_name: str) -> Iterator[Creature]:
    refuse_other_games(text)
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
    if d20.fits(block):
        return d20.read(block)
    return mm3e.read(block) if mm3e.fits(block) else true20.read(block)
