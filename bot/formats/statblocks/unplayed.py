"""The powers that a d20 block lists and its sheet does not play, by the block's own names for them."""

import re
from collections.abc import Iterator

from bot.formats.statblocks.creature import Creature
from bot.formats.statblocks.qualities import immunities_in, without_figures
from bot.formats.statblocks.scanning import flat, split_outside, unbracketed
from bot.rulesets import ruleset_for

_SENSES = re.compile(r"vision\b|\b(?:blind ?s(?:ense|ight)|(?:tremor|life|electricity )sense|scent|see in darkness)\b")
_NO_POWER = re.compile(r"(?:also )?see (?:text|below)$|none$|traits$|resistances?(?: to)?$")
_OF_A_SWARM = ("weapon damage", "half damage from slashing and piercing")
_FIGURES = re.compile(r"^[+-]\d+ | [+-]?\d.*")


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
        name = power_name(entry)
        if re.match("[a-z0-9]", name) and not _SENSES.search(name) and not _NO_POWER.match(name):
            yield name


def power_name(entry: str) -> str:
    """`trample`, of `Trample 2d8+15 (DC 22)`."""
    return _FIGURES.sub("", re.sub(r"^and\b", "", flat(unbracketed(entry)).lower().strip(" .")).strip())


def _is_played(creature: Creature, flag: str) -> bool:
    ruleset = ruleset_for("save")
    return flag in creature.flags and bool(ruleset.trait_key(flag) or ruleset.protection_in(flag))
