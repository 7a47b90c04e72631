"""Rule files of version 1. They extend the systems as those were released, which are the files in this folder.

Those files must never change. A file is merged with them in its own format, and only then upgraded.
"""

import json
from collections.abc import Iterator
from functools import reduce
from typing import Any

from bot.rules.options import Data, changed, dotted_keys, value_at

NEWER_KEYS = (
    "abilities",
    "attacks.critical_step",
    "bonus_types",
    "effects",
    "feeds",
    "sheet_stats",
    "totals",
    "unready",
)
# By table, each key that held numbers, and the list of modifiers that takes them now.
_NUMBERS = {
    "conditions": {"modifiers": "modifiers"},
    "levels": {"modifiers": "modifiers"},
    "maneuvers": {
        "attack": "modifiers",
        "damage": "modifiers",
        "defense": "target_modifiers",
        "saves": "target_modifiers",
        "stance_modifiers": "stance_modifiers",
    },
}
_LONE_NUMBERS = ("attack", "damage", "defense")
_EVASION = {"flags": ["evades"], "modifiers": [{"to": "dodge", "amount": 2, "when": ["area"]}]}
_Rows = dict[tuple[str, str, str], dict[str, Any]]  # by table, name and list, the amount for each old key


def upgraded(data: Data, released: Data, today: Data) -> Data:
    """`released` is what the file extended, and `today` is that system now. What has a wrong shape is left as it is."""
    rows: _Rows = {}
    result = _without_numbers(data, rows)
    if isinstance(data.get("options"), dict):
        result["options"] = {name: _option(each, rows, data) for name, each in data["options"].items()}
    for (table, name, key), amounts in rows.items():
        result[table][name][key] = [_modifier(*each) for each in amounts.items()]
    result = _with_additions(result | {"version": 2}, released, today)
    return result | {"spells": _spells_that_fit(result, today)}


def _entries(data: Data) -> Iterator[tuple[str, str, Data]]:
    for table in _NUMBERS:
        named = data.get(table) if isinstance(data.get(table), dict) else None
        yield from ((table, name, each) for name, each in (named or {}).items() if isinstance(each, dict))


def _without_numbers(data: Data, rows: _Rows) -> Data:
    """A copy, whose numbers have been moved to `rows`."""
    result = {key: dict(value) if key in _NUMBERS and isinstance(value, dict) else value for key, value in data.items()}
    for table, name, entry in _entries(data):
        result[table][name] = rest = dict(entry)
        for old, new in _NUMBERS[table].items():
            if old in rest and (old in _LONE_NUMBERS or isinstance(rest[old], dict)):
                amounts = {old: rest.pop(old)} if old in _LONE_NUMBERS else rest.pop(old)
                rows.setdefault((table, name, new), {}).update(amounts)
    if isinstance(stats := result.get("traits"), list):
        result["sheet_stats"] = [each for each in stats if each != "evasion"]
        result["traits"] = {"evasion": _EVASION if "evasion" in stats else {"flags": [], "modifiers": []}}
    return result


def _modifier(key: str, amount: Any) -> Data:
    reach, _, to = (
        key.partition(" ") if key.startswith(("close ", "ranged ")) and "combat" not in key else ("", "", key)
    )
    is_opening = to == "attackers" and isinstance(amount, int) and amount > 0
    return {"to": to, "amount": amount, "when": [reach] * bool(reach), "type": "opening" * is_opening}


def _option(option: Any, rows: _Rows, data: Data) -> Any:
    if not isinstance(option, dict):
        return option
    choices, sets = option.get("choices"), option.get("sets")
    if isinstance(choices, dict) and all(isinstance(each, dict) for each in choices.values()):
        option = option | {"choices": {value: _choice(each, rows, data) for value, each in choices.items()}}
    if isinstance(sets, list) and all(isinstance(keys, list) for keys in sets):
        option = option | {"sets": [[_moved(key, rows, data) or key for key in keys] for keys in sets]}
    return option


def _choice(changes: Data, rows: _Rows, data: Data) -> Data:
    """Each number that an option sets or removes gets a row, which it then changes by its place."""
    own: _Rows = {}
    result = _without_numbers(changes, own)
    if isinstance(removed := changes.get("remove"), list):
        places = [_moved(key, rows, data) for key in removed]
        result["remove"] = [key for key, place in zip(removed, places, strict=True) if not place]
        result = reduce(lambda so_far, place: _set(so_far, place, 0), filter(None, places), result)
    for (table, name, key), amounts in own.items():
        if (table, name) not in {each[:2] for each in _entries(data)}:
            result[table][name][key] = [_modifier(*each) for each in amounts.items()]
            continue
        for old, amount in amounts.items():
            result = _set(result, _place(rows, (table, name, key), old), amount)
    return result


def _set(data: Data, dotted: str, value: Any) -> Data:
    return changed(data, reduce(lambda inner, step: {step: inner}, reversed(dotted.split(".")), value))


def _place(rows: _Rows, where: tuple[str, str, str], old: str) -> str:
    rows.setdefault(where, {}).setdefault(old, 0)
    return ".".join([*where, str(list(rows[where]).index(old) + 1), "amount"])


def _moved(dotted: Any, rows: _Rows, data: Data) -> str:
    """The key that a number has now, if it has moved."""
    table, name, key, inner = [*str(dotted).split("."), "", "", ""][:4]
    new, old = _NUMBERS.get(table, {}).get(key), key if key in _LONE_NUMBERS else inner
    is_there = (table, name) in {each[:2] for each in _entries(data)}
    return _place(rows, (table, name, new), old) if new and old and is_there else ""


def _with_additions(data: Data, released: Data, today: Data) -> Data:
    """With what the system that it extends has gained, as far as that fits its conditions."""
    if not all(isinstance(data.get(table, {}), dict) for table in ("traits", *_NUMBERS)):
        return data
    data = {key: today[key] for key in ("abilities", "bonus_types", "totals") if key in today} | data
    if isinstance(data.get("attacks"), dict):
        bonuses = {
            key: value for key, value in today.get("attacks", {}).items() if key in ("bare_bonus", "size_to_hit")
        }
        data["attacks"] = bonuses | data["attacks"]
    for table, name, entry in _entries(data):
        if tags := today.get(table, {}).get(name, {}).get("tags"):
            entry.setdefault("tags", tags)
    added = {
        (table, name): entry
        for table in ("conditions", "traits", "maneuvers", "effects")
        for name, entry in today.get(table, {}).items()
        if name not in (*data.get(table, {}), *released.get(table, {}), "evasion")
    }
    removable = _removable(data)
    kept = {name for table in ("conditions", "levels", "traits") for name in data.get(table, {})} - removable
    kept |= {f"level {name}" for name in data.get("levels", {}) if name not in removable}
    while dangling := [key for key, each in added.items() if {*_named_by(each)} - kept - {*map(_called, added)}]:
        added = {key: each for key, each in added.items() if key not in dangling}
    for (table, name), entry in added.items():
        data[table] = data.get(table, {}) | {name: entry}
    known = {*kept, *map(_called, added)}
    return data | {"feeds": {name: _fitted(each, known) for name, each in today.get("feeds", {}).items()}}


def _fitted(ability: Data, known: set[str]) -> Data:
    """What a score of 0 brings is left out if the file lacks it."""
    needs = {"at_zero": ability.get("at_zero"), "zero_marks": f"level {ability.get('zero_marks')}"}
    return {key: value for key, value in ability.items() if key not in needs or needs[key] in known}


def _spells_that_fit(data: Data, today: Data) -> Data:
    """It has its parent's spells, but not those whose conditions it has changed or can remove."""
    if not all(isinstance(data.get(table, {}), dict) for table in ("conditions", "levels")):
        return {}
    own, usual = ({**each.get("conditions", {}), **each.get("levels", {})} for each in (data, today))
    options = json.dumps(data.get("options"))

    def fits(name: str | None) -> bool:
        if name is None:
            return True
        return name in own and f'.{name}"' not in options and (own[name] == usual[name] or not usual[name].get("buff"))

    return {
        name: spell
        for name, spell in today.get("spells", {}).items()
        if all(map(fits, (spell.get("gives"), spell.get("foes_get"), spell.get("success", {}).get("gives"))))
    }


def _called(key: tuple[str, str]) -> str:
    """An effect may have the name of its maneuver, or of a condition."""
    return f"effect {key[1]}" if key[0] == "effects" else key[1]


def _removable(data: Data) -> set[str]:
    """The names that one of its options can take away."""
    options = {"options": data.get("options")}
    lists = (value_at(options, key) for key in dotted_keys(options) if key.endswith(".remove"))
    return {str(key).partition(".")[2] for keys in lists if isinstance(keys, list) for key in keys}


def _named_by(entry: Data) -> Iterator[str]:
    for key in ("includes", "shows", "superseded_by", "becomes", "loosens", "target_conditions", "mounts", "instead"):
        yield from entry[key].values() if isinstance(entry.get(key), dict) else entry.get(key, ())
    yield from (entry[key] for key in ("opposite", "given_as", "mutual") if key in entry)
    yield from (f"effect {name}" for name in entry.get("effects", ()))
    for result in (entry.get("success", {}), *entry.get("failure", ())):
        yield from filter(None, [result.get("gives")])
        yield from (f"level {name}" for name in (result.get("marks"), *result.get("heals", ())) if name)
    yield from (name for key in ("toward_it", "toward_others") for name in entry.get(key, {}).get("conditions", ()))
    yield from filter(None, [entry.get("eases", {}).get("leaves")])
