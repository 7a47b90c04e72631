"""Hero Lab's XML export. A `description` holds rule text with figures in it, and is never read."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from bot.formats.builders.totals import Totals, Weapon, creature_of
from bot.formats.imported import Imported
from bot.formats.statblocks import imported_from
from bot.formats.statblocks.build import ABILITIES, level_of
from grammar.refusal import Refusal

_PLACES = {
    "fort": ("saves/save[@abbr='Fort']", "save"),
    "ref": ("saves/save[@abbr='Ref']", "save"),
    "will": ("saves/save[@abbr='Will']", "save"),
    "ac": ("armorclass", "ac"),
    "touch": ("armorclass", "touch"),
    "flat-footed": ("armorclass", "flatfooted"),
    "natural": ("armorclass", "fromnatural"),
    "armor": ("armorclass", "fromarmor"),
    "shield": ("armorclass", "fromshield"),
    "initiative": ("initiative", "total"),
    "bab": ("attack", "baseattack"),
    "cmb": ("maneuvers", "cmb"),
    "cmd": ("maneuvers", "cmd"),
}
_WEAPON = ("name", "attack", "damage", "crit", "typetext")
# The label that a stat block puts before each list.
_QUALITIES = {"damagereduction": "DR", "immunities": "Immune", "resistances": "Resist"}
_OTHER_GAME = (
    "That is Hero Lab's XML for a game other than d20 or Pathfinder. "
    "For Mutants & Masterminds, import the .por file, or paste the text of its stat block."
)


def fits(root: Element) -> bool:
    return root.tag == "document" and root.find("public/character") is not None


def read(root: Element) -> Imported:
    characters = root.iterfind("public//character")  # companions are inside their masters
    return imported_from("Hero Lab's XML", (creature_of(_totals(each)) for each in characters))


def _totals(character: Element) -> Totals:
    if character.find("armorclass") is None or character.find(_PLACES["fort"][0]) is None:
        raise Refusal(_OTHER_GAME)
    figures = {key: "".join(_values(character, *place)[:1]) for key, place in _PLACES.items()}
    figures["level"] = str(level_of("".join(_values(character, "health", "hitdice"))[:100]))
    levels = _values(character, "classes/class", "casterlevel")
    figures["caster level"] = max(levels, key=lambda level: level.zfill(3), default="")
    return Totals(
        character.get("name", ""),
        figures | dict(_scores(character)),
        "".join(_values(character, "size", "name")),
        _values(character, "types/type", "name") + _values(character, "subtypes/subtype", "name"),
        list(_weapons(character)),
        _skills(character),
        list(_qualities(character)),
        _values(character, "attack/special", "name"),
    )


def _values(character: Element, path: str, attribute: str) -> list[str]:
    return [each.get(attribute, "") for each in character.iterfind(path)]


def _scores(character: Element) -> Iterator[tuple[str, str]]:
    for attribute in character.iterfind("attributes/attribute"):
        key, score = attribute.get("name", "")[:3].lower(), attribute.find("attrvalue")
        if key in ABILITIES and score is not None and re.search(r"\d", score.get("text", "0")):  # a dash is no score
            yield key, score.get("modified", "")


def _weapons(character: Element) -> Iterator[Weapon]:
    melee, ranged = character.findall("melee/weapon"), character.findall("ranged/weapon")
    thrown = [each for each in melee if each.find("rangedattack") is not None]
    for weapons, is_ranged in ((melee, False), (ranged + thrown, True)):
        for weapon in weapons:
            name, bonuses, damage, critical, forms = (weapon.get(key, "") for key in _WEAPON)
            if is_ranged:
                bonuses = next(iter(_values(weapon, "rangedattack", "attack")), bonuses)
            is_its_own = "quantity" not in weapon.attrib  # a natural weapon
            in_hand = (is_its_own or "equipped" in weapon.attrib) and not (is_ranged and weapon in thrown)
            yield Weapon(name, bonuses, damage, critical, forms, is_ranged, in_hand)


def _skills(character: Element) -> list[tuple[str, str]]:
    usable = [each for each in character.iterfind("skills/skill") if each.get("usable") != "no"]
    usable.sort(key=lambda each: each.get("ranks") == "0")
    return [(each.get("name", ""), each.get("value", "")) for each in usable]


def _qualities(character: Element) -> Iterator[str]:
    for section, label in _QUALITIES.items():
        for special in character.iterfind(f"{section}/special"):
            name, short = special.get("name", ""), special.get("shortname", "")
            yield f"{label} {short}" if short and not name.startswith("Spell") else name
    for section in ("defensive", "weaknesses", "health"):
        yield from _values(character, f"{section}/special", "name")
