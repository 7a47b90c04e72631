"""What an attack's words imply: a damage type, a reach, an energy, and what gets past damage reduction."""

from functools import lru_cache
from typing import NamedTuple

from bot.rules.attacks import DamageType
from bot.rules.sheets import Reach
from grammar.lexicon.weapons import settled, tags_in
from grammar.text import name_key

# Stun: unarmed blows, blunt weapons and energy. Lethal: edged or pointed weapons, firearms, claws and teeth.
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
_MATERIALS = {"magical": "magic", "silvered": "silver", "adamantium": "adamantine"}
QUALITIES = (
    "magic",
    "silver",
    "adamantine",
    "cold-iron",
    "cold",
    "iron",
    "good",
    "evil",
    "lawful",
    "chaotic",
    "epic",
    *_MATERIALS,
)

ENERGIES = {
    **dict.fromkeys(["fire", "fireball", "flame", "flames", "flamethrower", "heat"], "fire"),
    **dict.fromkeys(["cold", "frost", "ice"], "cold"),
    **dict.fromkeys(["electricity", "electric", "electrical", "lightning", "shock"], "electricity"),
    **dict.fromkeys(["sonic", "sound", "thunder"], "sonic"),
    "acid": "acid",
    "energy": "energy",  # of no one kind: damage reduction does not stop it
}
_WEAPONS: dict[str, tuple[DamageType, Reach | None]] = {
    **dict.fromkeys([*ENERGIES, "force"], ("stun", None)),
    **dict.fromkeys(_CLOSE_STUN.split(), ("stun", "close")),
    **dict.fromkeys(_CLOSE_LETHAL.split(), ("lethal", "close")),
    **dict.fromkeys(_RANGED_STUN.split(), ("stun", "ranged")),
    **dict.fromkeys(_RANGED_LETHAL.split(), ("lethal", "ranged")),
}


class Implied(NamedTuple):
    """Each is empty when the words say nothing of it, or disagree."""

    type: DamageType | None
    reach: Reach | None
    energies: frozenset[str]
    words: frozenset[str]


def weapon_word(word: str) -> tuple[DamageType, Reach | None] | None:
    """What one lower-case word implies: `club`, `claws`, `greataxe`."""
    for form in (word, word.removesuffix("s"), word.removesuffix("es")):
        if form in _WEAPONS:
            return _WEAPONS[form]
    return next((_WEAPONS[ending] for ending in _ENDINGS if word.removesuffix("s").endswith(ending)), None)


def _words(text: str) -> list[str]:
    """Cold iron is a metal, and no kind of cold."""
    return [_MATERIALS.get(word, word) for word in name_key(text).replace("cold iron", "cold-iron").split()]


@lru_cache(maxsize=512)
def implied_by(description: str) -> Implied:
    words = _words(description)
    known = [found for word in words if (found := weapon_word(word))]
    types, reaches = {kind for kind, _ in known}, {reach for _, reach in known if reach}
    if any(word.removesuffix("s") in _RANGED for word in words):
        reaches = {"ranged"}
    energies = {ENERGIES[word] for word in words if word in ENERGIES}
    return Implied(
        types.pop() if len(types) == 1 else None,
        reaches.pop() if len(reaches) == 1 else None,
        frozenset(energies - {"energy"} or energies),
        frozenset(words),
    )


def with_words(tags: tuple[str, ...], text: str) -> tuple[str, ...]:
    """An attack's tags, with those of the words that describe it. A type that the words imply comes first."""
    implied, listed = implied_by(text), set(tags_in(text)) - {"stun", "lethal"}
    kept = set(tags) - ({"stun", "lethal"} if implied.type else set())
    others = {word.replace("cold-iron", "cold iron") for word in implied.words if word in (*QUALITIES, "touch")}
    return settled(filter(None, (*kept, *listed, *others, *implied.energies, implied.type, implied.reach)))
