"""A d20 block's special attacks. One is saved as a weapon if its own entry gives its figures, and is named if not."""

import re
from dataclasses import replace

from bot.formats.statblocks.creature import Creature
from bot.formats.statblocks.d20_damage import read_harm
from bot.formats.statblocks.scanning import flat, split_outside, unbracketed
from bot.formats.statblocks.unplayed import name_unplayed, power_name
from bot.formats.statblocks.weapons import damage_of, singular, weapon
from bot.rules.attacks import Attack, Uses
from bot.rules.effects import avoidance
from grammar.lexicon.weapons import ENERGIES, energy_tags, settled
from grammar.refusal import Refusal

# As in `rend 2d6+9`, `rend (2 claws, 2d6+9)` and `constrict (1d4+4)`.
_FOLLOW_UP = re.compile(r"(rend|constrict) \(?(?:(?:2 )?([a-z ]{1,30}), )?(\d+d\d[^()]{0,60})\)?\.?")


def read_special_attacks(creature: Creature, field: str) -> None:
    for entry in map(flat, split_outside(field.lower(), "[,;]")):
        if power_name(entry) in creature.played or _read_breath(creature, entry) or _read_follow_up(creature, entry):
            continue
        name_unplayed(creature, entry)
        if re.match(r"(?!none$|sneak attack \(?\+?\d+d6)[a-z]", entry):
            creature.leave_out(f"special attack {unbracketed(entry).rstrip('.')[:40]}")


def breath(dice: str, dc: int, energy: str, uses: Uses | None) -> Attack:
    effects = avoidance("ref", dc), damage_of(dice, energy)
    return replace(weapon("breath", effects, (), ranged=True, tags=energy_tags(energy)), uses=uses)


def _read_breath(creature: Creature, entry: str) -> bool:
    dice = re.search(r"\b(\d{1,2}d(?:4|6|8|10|12)) (?:points of )?([a-z]+)(?: damage)?[,;)]", entry)
    dc = re.search(r"\bdc (\d{1,2})\b", entry)
    is_plain = not re.search(r"\b(?:fort|fortitude|will|negates|partial)\b", entry)
    if not (entry.startswith("breath weapon") and is_plain and dc and dice and dice[2] in ENERGIES):
        return False
    return creature.arm(breath(dice[1], int(dc[1]), ENERGIES[dice[2]], _uses(entry)))


def _uses(entry: str) -> Uses | None:
    if every := re.search(r"\bevery ([1-9]d[1-9]\d?(?:\+\d)?|[1-9]\d?) rounds\b", entry):
        return Uses(every=every[1])
    daily = re.search(r"\b([1-9]\d?)/day\b", entry)
    return Uses(int(daily[1]), daily=True) if daily else None


def _read_follow_up(creature: Creature, entry: str) -> bool:
    """A rend or a constriction: a weapon with no roll to hit. A rend follows the claws, unless it names another."""
    found = _FOLLOW_UP.fullmatch(entry)
    harm = found and read_harm(found[3])
    if not found or not harm or not harm.dice or harm.extras or found[1] in creature.arsenal:
        return False
    try:
        saved = weapon(found[1], (damage_of(harm.dice, found[1]),), ())
    except Refusal:
        return False
    for each in creature.sheet.weapons:
        if found[1] == "rend" and singular(each.name) == singular(found[2] or "claw"):
            creature.arm(replace(each, tags=settled([*each.tags, "rending"])))
    return creature.arm(saved)
