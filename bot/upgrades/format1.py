"""Format 1 to format 2. This is part of a migration: once released, it must never change."""

import unicodedata
from collections.abc import Collection, Sequence
from typing import Any

from grammar.text import has_ignorables, name_key

Json = dict[str, Any]
_NAME = 64
_ALWAYS_PRESENT = ("natural", "dodge", "initiative")  # format 1 wrote a 0 for one that was not given
_FLAGS = ("minion",)


def sheet(old: Json) -> Json:
    stats = {key: old[key] for key in ("toughness", "fort", "ac", "defense") if old.get(key) is not None}
    stats |= {key: old[key] for key in _ALWAYS_PRESENT if old.get(key)}
    traits = {key: value for key, value in old.get("traits", {}).items() if value}
    stats |= {key: value for key, value in traits.items() if key not in _FLAGS}
    weapons = [_weapon(each) for each in renamed(old.get("weapons", ()))]
    return {"stats": stats, "flags": [key for key in _FLAGS if key in traits], "weapons": weapons}


def _weapon(old: Json) -> Json:
    damage = _damage(old["damage"], old.get("mean"), old)
    return {"name": old["name"], "effects": [damage], "hit": [] if old.get("hit") is None else [old["hit"]]}


def _damage(dice: str, mean: str | None, old: Json) -> Json:
    penetrating = old.get("traits", {}).get("penetrating", 0)
    return {"kind": "damage", "dice": dice, "mean": mean, "type": old.get("type"), "penetrating": penetrating}


def blow(old: Json) -> Json:
    damage = _damage(f"{old['bonus']:+}", str(old["bonus"]), old)
    return {"kind": "blow", "effects": [damage], "bonus": old["bonus"], "save": old.get("save", 0)}


def conditions(old: Json) -> list[Json]:
    """Format 1 kept marks in one place, and their timers and the GM's conditions in another."""
    effects = old.get("effects", ())
    timers = {(each["system"], each["name"]): each for each in effects if each.get("system")}
    found = [
        {"name": level, "count": count, "system": system, **_ending(timers.get((system, level), {}))}
        for system, marks in old.get("damage", {}).items()
        for level, count in marks.items()
        if count
    ]
    given = renamed([each for each in effects if not each.get("system")])
    return found + [{"name": each["name"], **_ending(each)} for each in given]


def _ending(effect: Json) -> Json:
    if effect.get("own_turn"):
        return {"until": "next turn ends" if effect.get("rounds") else "turn ends"}
    return {key: effect[key] for key in ("rounds", "anchor") if effect.get(key) is not None}


def renamed(things: Sequence[Json]) -> list[Json]:
    """Format 1 let invisible characters make up a name, or tell two apart. Only names that hold them are changed."""
    taken = {name_key(each["name"]) for each in things if not has_ignorables(each["name"])}
    found = []
    for each in things:
        name = distinct_name(each["name"], taken) if has_ignorables(each["name"]) else each["name"]
        taken.add(name_key(name))
        found.append(each | {"name": name})
    return found


def distinct_name(name: str, taken: Collection[str]) -> str:
    """A visible name whose key is not among those `taken`."""
    kinds = map(unicodedata.category, name_key(name))
    stem = name if any(kind[0] not in "CZM" or kind == "Cn" for kind in kinds) else "Unnamed"
    number, candidate = 1, stem
    while name_key(candidate) in taken:
        number += 1
        candidate = f"{stem[: _NAME - 6].strip()} ({number})"
    return candidate
