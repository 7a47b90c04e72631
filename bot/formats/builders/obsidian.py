"""The `statblock` fences of Pathfinder notes in Obsidian. Their values are a stat block's, under other labels."""

import re

import yaml

from bot.formats.imported import Imported
from bot.formats.statblocks import imported_from, read_named
from bot.formats.statblocks.build import ABILITIES
from bot.formats.statblocks.creature import Creature
from grammar.prose import cited
from grammar.refusal import Refusal

_FENCE = re.compile(r"(?ms)^ *(?:```|~~~)+ ?statblock *\n(.*?)(?:^ *(?:```|~~~)|\Z)")
_ENTRY = re.compile(r"(?m)^(\w[\w-]*):.*(?:\n[ -].*)*")
_LONGEST_ENTRY = 4_000
_LINES = {
    "ini": "Init {}", "perception": "Senses Perception {}", "ac": "AC {}", "hd": "HD {};", "hit_dice": "HD {};",
    "saves": "Saves {}", "melee": "Melee {}", "ranged": "Ranged {}", "special_attacks": "Special Attacks {}",
    "bab": "Base Atk {}", "cmb": "CMB {}", "cmd": "CMD {}", "skills": "Skills {}", "cl": "Abilities Caster level {}",
}  # fmt: skip
_QUALITIES = {
    "hp_extra": "", "dr": "DR", "sr": "SR", "immune": "Immune", "resist": "Resist", "weak": "",
    "defensive_abilities": "", "special_qualities": "",
}  # fmt: skip
_SPELLS = ("spells_prepared", "spells_known", "spell-like_abilities")
_READ = {"name", "size", "type", "subtype", "pf1e_stats", *_LINES, *_QUALITIES}


def fits(text: str) -> bool:
    return bool(_FENCE.search(text))


def read(text: str) -> Imported:
    return imported_from("an Obsidian note", (_creature(_values(fence[1])) for fence in _FENCE.finditer(text)))


def _values(fence: str) -> dict[str, str]:
    """Entry by entry, since a description that is not valid YAML should not cost the figures."""
    entries = {found[1].lower(): found[0][:_LONGEST_ENTRY] for found in _ENTRY.finditer(fence)}
    spells = " ".join(entries.get(key, "") for key in _SPELLS)
    values = {key: _value(entry) for key, entry in entries.items() if key in _READ}
    values["cl"] = "".join(re.findall(r"\(CL (\d\d?)", spells)[:1])
    return {key: value for key, value in values.items() if value}


def _value(entry: str) -> str:
    """A list is joined with commas. Reading events builds no objects and follows no aliases."""
    try:
        scalars = [event.value for event in yaml.parse(entry, yaml.BaseLoader) if isinstance(event, yaml.ScalarEvent)]
    except yaml.YAMLError:
        raise Refusal(f"That note's line {cited(entry)} is not valid YAML. Put its value in quotes.") from None
    return " ".join(", ".join(scalars[1:]).split())


def _creature(values: dict[str, str]) -> Creature:
    if "name" not in values or "fort" not in values.get("saves", "").lower():
        raise Refusal("That note's statblock needs a name, and saves with a Fort, as Pathfinder's layout has them.")
    kind = f"{values.get('size', '')} {values.get('type', '')} ({values.get('subtype', '').strip('()')})"
    qualities = "; ".join(f"{label} {values[key]}" for key, label in _QUALITIES.items() if key in values)
    scores = zip(ABILITIES, values.get("pf1e_stats", "").split(", "), strict=False)
    lines = [
        kind,
        *(line.format(values[key]) for key, line in _LINES.items() if key in values),
        f"SQ {qualities}",
        "Abilities " + ", ".join(f"{key.title()} {score}" for key, score in scores),
    ]
    return read_named(values["name"], "\n".join(lines))
