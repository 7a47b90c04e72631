"""PCGen's XML export."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from bot.formats.builders.totals import Totals, Weapon, creature_of
from bot.formats.imported import Imported
from bot.formats.statblocks import imported_from
from bot.formats.statblocks.build import ABILITIES, level_of
from grammar.prose import cited

_PLACES = {
    "ac": "armor_class/total",
    "touch": "armor_class/touch",
    "flat-footed": "armor_class/flat",
    "natural": "armor_class/natural",
    "armor": "armor_class/armor_bonus",
    "shield": "armor_class/shield_bonus",
    "sr": "armor_class/spell_resistance",
    "initiative": "initiative/total",
    "bab": "attack/melee/bab",
}
_SAVES = {"for": "fort", "ref": "ref", "wil": "will"}
# In one hand if it can be. `common/to_hit` is not among them, as it has the penalties for two weapons.
_GRIPS = ("simple", "melee/w1_h1_p", "melee/w1_h2", "ranges/range")


def fits(root: Element) -> bool:
    return root.tag == "character" and root.find("basics") is not None and root.find("saving_throws") is not None


def read(root: Element) -> Imported:
    abilities = [_text(each, "name") for each in root.iterfind("ability_objects/*")]
    abilities += [_text(each, "name") for each in root.iterfind("special_qualities/*")]
    reduction = _text(root, "hit_points/damage_reduction")
    totals = Totals(
        _text(root, "basics/name"),
        _figures(root),
        _text(root, "basics/size/long"),
        [_text(root, "basics/type")],
        list(_weapons(root)),
        _skills(root),
        [*(f"DR {each.strip()}" for each in re.split("[;,]", reduction) if each), *abilities],
    )
    creature = creature_of(totals)
    if any(name.startswith("Sneak Attack") for name in abilities) and "sneak" not in " ".join(creature.flags):
        creature.leave_out("sneak attack, whose dice I could not find")
    companions = filter(None, (_text(each, "name") for each in root.iterfind("companions/*")))
    creature.leave_out(*(f"the companion {cited(name)}, who needs an export of its own" for name in companions))
    return imported_from("PCGen's XML", [creature])


def _text(element: Element, path: str) -> str:
    return element.findtext(path, "").strip()


def _figures(root: Element) -> dict[str, str]:
    figures = {key: _text(root, path) for key, path in _PLACES.items()}
    figures["grapple"] = _text(root, "attack/grapple/total").partition("/")[0]
    figures["level"] = str(level_of(_text(root, "basics/hitdice")[:100]))
    levels = (each.get("spellcasterlevel", "") for each in root.iterfind("spells/*/class"))
    figures["caster level"] = max(levels, key=lambda level: level.zfill(3), default="")
    for save in root.iterfind("saving_throws/saving_throw"):
        if key := _SAVES.get(_text(save, "name/short")[:3].lower()):
            figures[key] = _text(save, "total")
    for ability in root.iterfind("abilities/ability"):
        if (key := _text(ability, "name/short").lower()) in ABILITIES:
            figures[key] = _text(ability, "score").strip("*")  # which stands for no score
    return figures


def _weapons(root: Element) -> Iterator[Weapon]:
    for weapon in root.iterfind("weapons/weapon"):
        name = _text(weapon, "common/name/short")
        grip = next((each for each in _GRIPS if re.search(r"\d", _text(weapon, f"{each}/to_hit"))), _GRIPS[0])
        is_nonlethal = _text(weapon, "common/special_properties").lower().startswith("nonlethal")
        yield Weapon(
            name.lstrip("*"),
            _text(weapon, f"{grip}/to_hit"),
            _text(weapon, f"{grip}/damage") + " nonlethal" * is_nonlethal,
            "/x".join(filter(None, (_text(weapon, f"common/critical/{each}") for each in ("range", "multiplier")))),
            _text(weapon, "common/type"),
            ranged=grip == "ranges/range" or "Ranged" in _text(weapon, "common/category"),
            in_hand=name.startswith("*"),
        )
    for other in root.iterfind("weapons/*"):
        if other.tag != "weapon" and (damage := _text(other, "damage")):
            name = _text(other, "name") or "unarmed strike"
            bonuses = _text(other, "total") or _text(other, "tohit")
            yield Weapon(name, bonuses, damage, _text(other, "critical"), in_hand=False)


def _skills(root: Element) -> list[tuple[str, str]]:
    skills = sorted(root.iterfind("skills/skill"), key=lambda each: not _text(each, "ranks").strip("0."))
    return [(_text(each, "name").removesuffix(" (Untrained)"), _text(each, "skill_mod")) for each in skills]
