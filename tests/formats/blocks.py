"""Sample stat blocks, and short ways to see what was read from one."""

from pathlib import Path

from bot.formats.statblocks import read_creatures
from bot.formats.weapon_lines import write_saved


def sample(name):
    return Path(__file__).with_name("samples").joinpath(f"{name}.txt").read_text("utf-8")


def creature(text):
    (only,) = read_creatures(text)
    return only


def arsenal(creature):
    """Each weapon and routine as /weapon add would take it."""
    return [write_saved(saved).replace('"', "") for saved in creature.sheet.arsenal]


def changed(text, old, new):
    assert old in text
    return text.replace(old, new)
