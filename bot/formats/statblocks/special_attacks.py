"""A d20 block's powers. One is saved as a weapon if its own entry gives its figures, and is named if not."""

import re
from collections.abc import Iterator
from dataclasses import replace

from bot.formats.statblocks.creature import Creature
from bot.formats.statblocks.d20_attacks import read_harm
from bot.formats.statblocks.qualities import immunities_in, without_figures
from bot.formats.statblocks.scanning import flat, split_outside, unbracketed
from bot.formats.statblocks.weapons import damage_of, singular, weapon
from bot.rules.attacks import Attack, Uses
from bot.rules.effects import avoidance
from bot.rulesets import ruleset_for
from grammar.lexicon.weapons import ENERGIES, energy_tags, settled
from grammar.refusal import Refusal

# As in `rend 2d6+9`, `rend (2 claws, 2d6+9)` and `constrict (1d4+4)`.
_FOLLOW_UP = re.compile(r"(rend|constrict) \(?(?:(?:2 )?([a-z ]{1,30}), )?(\d+d\d[^()]{0,60})\)?\.?")
_SENSES = re.compile(r"vision\b|\b(?:blind ?s(?:ense|ight)|(?:tremor|life|electricity )sense|scent|see in darkness)\b")
_NO_POWER = re.compile(r"(?:also )?see (?:text|below)$|none$|traits$|resistances?(?: to)?$")
_OF_A_SWARM = ("weapon damage", "half damage from slashing and piercing")
_FIGURES = re.compile(r"^[+-]\d+ | [+-]?\d.*")


def read_special_attacks(creature: Creature, field: str) -> None:
    for entry in map(flat, split_outside(field.lower(), "[,;]")):
        if _power_name(entry) in creature.played or _read_breath(creature, entry) or _read_follow_up(creature, entry):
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


def name_unplayed(creature: Creature, field: str) -> None:
    """`field` is a list of special attacks or qualities, whose figures the sheet already has."""
    immunities, rest = immunities_in(without_figures(field))
    for kind in immunities:
        if not _is_played(creature, "swarm" if kind in _OF_A_SWARM else f"immune {kind}"):
            creature.name_power(f"immunity to {kind}")
    if "magic" in immunities:  # only its prose says which spells still work
        creature.name_power("exceptions to its immunity to magic")
    for name in _names(rest):
        flag = "swarm" if name in _OF_A_SWARM else name.removesuffix(" traits")
        if not _is_played(creature, flag) and not name.endswith(" subtype"):
            creature.name_power(name)


def _names(field: str) -> Iterator[str]:
    for entry in split_outside(field.lower(), "[,;]"):
        name = _power_name(entry)
        if re.match("[a-z0-9]", name) and not _SENSES.search(name) and not _NO_POWER.match(name):
            yield name


def _power_name(entry: str) -> str:
    """`trample`, of `Trample 2d8+15 (DC 22)`."""
    return _FIGURES.sub("", re.sub(r"^and\b", "", flat(unbracketed(entry)).lower().strip(" .")).strip())


def _is_played(creature: Creature, flag: str) -> bool:
    ruleset = ruleset_for("save")
    return flag in creature.flags and bool(ruleset.trait_key(flag) or ruleset.protection_in(flag))
