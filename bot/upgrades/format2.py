"""Format 2 to format 3. This is part of a migration: once released, it must never change.

Format 2 read what an attack is out of its name each time that it was played. These are the word lists that it
read with, so that a stored attack gets the tags that it played with, whatever the lexicon says now.
"""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from typing import Any

from grammar.text import name_key

Json = dict[str, Any]

_CLOSE_STUN = """
    unarmed fist punch kick elbow knee headbutt slam slap stomp stamp butt ram hoof hooves tail wing tentacle
    blunt bludgeon bludgeoning club mace hammer maul mallet staff sap flail baton bat
    cudgel cosh truncheon nunchaku gauntlet knuckles crowbar tonfa
"""
_CLOSE_LETHAL = """
    edged pointed slashing piercing sword blade axe dagger knife knives rapier sabre saber scimitar falchion katana
    cutlass machete hatchet cleaver kukri kama sickle scythe glaive halberd guisarme ranseur pike spear lance
    trident pick morningstar spike bayonet claw talon rake bite teeth tooth fang tusk horn gore sting beak pincer
"""
_RANGED_STUN = "sling rock stone boulder blast"
_RANGED_LETHAL = "javelin harpoon bow arrow dart shuriken firearm gun pistol revolver rifle musket carbine bullet"
_RANGED = (
    *("ranged", "throw", "thrown", "throwing", "hurl", "hurled"),
    *("ray", "beam", "bolt", "laser", "blaster", "missile", "shot", "grenade"),
)
_ENDINGS = ("club", "hammer", "staff", "mace", "sword", "blade", "axe", "spear", "knife", "bow", "gun")
_FORMS = {
    "bludgeoning": "unarmed fist punch kick slam slap stamp butt hoof hooves tail wing tentacle club mace hammer maul "
    "staff sap flail baton nunchaku sling rock boulder morningstar bite",
    "piercing": "dagger knife rapier pick spear lance pike trident javelin bow arrow dart shuriken spike halberd "
    "scythe ranseur morningstar gore horn tusk sting talon claw bite",
    "slashing": "sword blade axe dagger knife scimitar falchion sabre saber katana kukri kama sickle scythe glaive "
    "halberd guisarme talon claw bite",
}
_MATERIALS = {"magical": "magic", "silvered": "silver", "adamantium": "adamantine"}
_QUALITIES = ("magic", "silver", "adamantine", "cold-iron", "good", "evil", "lawful", "chaotic", "epic", *_FORMS)
_ENERGIES = {
    **dict.fromkeys(["fire", "fireball", "flame", "flames", "flamethrower", "heat"], "fire"),
    **dict.fromkeys(["cold", "frost", "ice"], "cold"),
    **dict.fromkeys(["electricity", "electric", "electrical", "lightning", "shock"], "electricity"),
    **dict.fromkeys(["sonic", "sound", "thunder"], "sonic"),
    "acid": "acid",
    "energy": "energy",
}
_WEAPONS = {
    **dict.fromkeys([*_ENERGIES, "force"], ("stun", "")),
    **dict.fromkeys(_CLOSE_STUN.split(), ("stun", "close")),
    **dict.fromkeys(_CLOSE_LETHAL.split(), ("lethal", "close")),
    **dict.fromkeys(_RANGED_STUN.split(), ("stun", "ranged")),
    **dict.fromkeys(_RANGED_LETHAL.split(), ("lethal", "ranged")),
}
# As tags, these would do more than get past a reduction that names them.
_NOT_ONLY_WORDS = ("and", "or", "stun", "lethal", "close", "ranged", "touch", "force", "positive", "negative", "energy")
_CRITICAL = 5
_SYSTEMS = ("save", "track", "mm3e", "true20", "injury")
_NONLETHAL = ["unarmed", "fist", "punch", "sap"]


def reduction_words(stored: Any) -> set[str]:
    """The words that the damage reductions anywhere in some JSON name."""
    found = set[str]()
    for each in _objects(stored):
        bypass = each.get("bypass")
        text = bypass[0] if isinstance(bypass, list) and bypass else bypass  # a patch holds a value in a list
        found.update(_words(text) if isinstance(text, str) else ())
    return found.difference(_NOT_ONLY_WORDS)


def critical_of(system: Any, options: Any, own_rules: Any) -> int:
    """What a critical added in a campaign. The arguments may come from a file that is yet to be checked."""
    with suppress(KeyError, TypeError, ValueError, OverflowError):
        return int(options["crit"])
    with suppress(KeyError, TypeError, ValueError, OverflowError):
        return int(own_rules["attacks"]["critical"]) if own_rules["name"] == system else _CRITICAL
    return _CRITICAL


def upgrade(stored: Any, reductions: Collection[str], critical: int) -> None:
    """Changes every attack, blow and condition in some JSON. Undo patches hold each whole, so they need no more."""
    for each in _objects(stored):
        if _are_pairs(each.get("modifiers")):
            each["modifiers"] = [{"to": to, "amount": amount} for to, amount in each["modifiers"]]
        if isinstance(each.get("modifiers"), list):
            each["modifiers"] = list(map(_with_reach, each["modifiers"]))
        is_blow, words = each.get("kind") == "blow", each.get("words", "")
        name = "" if is_blow else each.get("name")
        if not (isinstance(each.get("effects"), list) and isinstance(name, str) and isinstance(words, str)):
            continue
        if tags := _tags(words, name, reductions):
            each["tags"] = tags
        if is_blow and each.get("critical") and critical:
            each["critical_bonus"] = critical
        if is_blow and "volley" in each:
            each["multiattack_bonus"] = each.pop("volley")
        if is_blow and any(isinstance(effect, dict) and effect.get("kind") == "area" for effect in each["effects"]):
            each["tags"] = sorted([*each.get("tags", ()), "area"])
        each["effects"] = list(map(_effect, each["effects"]))


def _are_pairs(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(each, list) and len(each) == 2 for each in value)


def _with_reach(modifier: Any) -> Any:
    """A rule file's stance could hold a modifier such as "close attack"."""
    reach, _, to = str(modifier.get("to")).partition(" ") if isinstance(modifier, dict) else ("", "", "")
    is_packed = reach in ("close", "ranged") and to in ("attack", "defense", "attackers")
    return modifier | {"to": to, "when": [reach]} if is_packed else modifier


def _effect(old: Any) -> Any:
    """One that is broken is left for the reader of the file to refuse."""
    with suppress(KeyError, TypeError):
        match old["kind"]:
            case "area":
                return {"stat": "dodge", "success": {"damage_percent": 50}}
            case "avoidance":
                success = {"damage_percent": 0 if old.get("negates") else 50}
                return {"stat": old["stat"], "dc": old["dc"], "success": success}
            case "infliction":
                failure = {"gives": old["condition"]} | ({"rounds": old["rounds"]} if old.get("rounds") else {})
                return {"stat": old["stat"], "dc": old["dc"], "failure": [failure]}
            case "weaken":
                return {"stat": old["stat"], "rank": old["rank"], "failure": [{"drains": old["weakens"]}]}
            case "affliction":
                steps = [
                    {"gives": step} | ({"rounds": "10"} if at == 2 else {}) for at, step in enumerate(old["steps"])
                ]
                more = {"cumulative": old["cumulative"]} if old.get("cumulative") else {}
                return {"stat": old["stat"], "rank": old["rank"], "failure": steps, "repeated": True} | more
    return old


def old_defaults(systems: Sequence[Any]) -> dict[str, str]:
    """The house rules that keep a campaign as it played. `systems` are its own, and then those in its history.

    A rule file of version 1 keeps them by itself, and `convert` has always been another thing in true20.
    """
    played = systems if systems[0] in _SYSTEMS else ()
    kept = {"threats": "off"} if any(each in _SYSTEMS and each != "mm3e" for each in played) else {}
    if "track" in played:
        kept |= {"injuries": "off"} | ({} if played[0] == "true20" else {"convert": "average"})
    return kept


def with_defaults(patch: Json, defaults: dict[str, str]) -> Json:
    """A patch of a campaign's settings, which now leads to those house rules where it led to none."""
    options = patch.get("options")
    if isinstance(options, dict):
        return patch | {
            "options": {key: each or [defaults[key]] if key in defaults else each for key, each in options.items()}
        }
    if isinstance(options, list):
        return patch | {"options": [defaults | (options[0] if options else {})]}
    return patch


def _objects(stored: Any) -> Iterator[Json]:
    waiting = [stored]
    for value in waiting:
        if isinstance(value, dict):
            yield value
        if isinstance(value, dict | list):
            waiting += value.values() if isinstance(value, dict) else value


def _tags(described: str, name: str, reductions: Collection[str]) -> list[str]:
    words = _words(f"{described} {name}")
    energies = {_ENERGIES[word] for word in words if word in _ENERGIES}
    tags = {
        _type(_words(described)) or _type(_words(name)),
        _reach(words),
        "nonlethal" * any(_is_one_of(word, _NONLETHAL) for word in words),
        *(energies - {"energy"} or energies),
        *(form for form, nouns in _FORMS.items() for word in words if _is_one_of(word, nouns.split())),
        *(word.replace("cold-iron", "cold iron") for word in words if word in _QUALITIES or word in reductions),
    }
    return sorted(tags - {""})


def _words(text: str) -> list[str]:
    return [_MATERIALS.get(word, word) for word in name_key(text).replace("cold iron", "cold-iron").split()]


def _type(words: list[str]) -> str:
    return _only({_weapon(word)[0] for word in words})


def _reach(words: list[str]) -> str:
    is_ranged = any(word.removesuffix("s") in _RANGED for word in words)
    return "ranged" if is_ranged else _only({_weapon(word)[1] for word in words})


def _only(found: set[str]) -> str:
    """Words that disagree said nothing."""
    said = found - {""}
    return said.pop() if len(said) == 1 else ""


def _weapon(word: str) -> tuple[str, str]:
    for form in (word, word.removesuffix("s"), word.removesuffix("es")):
        if form in _WEAPONS:
            return _WEAPONS[form]
    return next((_WEAPONS[ending] for ending in _ENDINGS if word.removesuffix("s").endswith(ending)), ("", ""))


def _is_one_of(word: str, nouns: list[str]) -> bool:
    one = word.removesuffix("s")
    return word in nouns or one in nouns or any(one.endswith(noun) for noun in nouns if noun in _ENDINGS)
