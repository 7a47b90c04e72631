"""From a weapon's words and dice to a damage type and a damage bonus."""

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache

from bot.rules.character import DamageType, Weapon
from bot.rules.systems.base import System
from grammar import limits
from grammar.dice_nodes import D20, Chain, Dice, Expression, Wrapped, dice_in
from grammar.parser import parse_expression
from grammar.refusal import Refusal
from grammar.text import name_key

TYPE_WORDS: dict[str, DamageType] = {
    **dict.fromkeys(["stun", "stunning", "nonlethal", "non-lethal", "subdual"], "stun"),
    "lethal": "lethal",
}

# Stun: unarmed blows, blunt weapons and energy. Lethal: edged or pointed weapons, firearms, claws and teeth.
_STUN = """
    unarmed fist punch kick elbow knee headbutt slam slap stomp stamp butt ram hoof hooves tail wing tentacle
    blunt bludgeon bludgeoning club mace hammer maul mallet staff sap flail sling rock stone boulder baton bat
    cudgel cosh truncheon nunchaku gauntlet knuckles crowbar tonfa
    energy fire fireball flame heat cold frost electric electricity lightning shock acid sonic thunder force blast
"""
_LETHAL = """
    edged pointed slashing piercing sword blade axe dagger knife knives rapier sabre saber scimitar falchion katana
    cutlass machete hatchet cleaver kukri kama sickle scythe glaive halberd guisarme ranseur pike spear lance javelin
    trident harpoon pick morningstar spike bayonet bow arrow dart shuriken
    firearm gun pistol revolver rifle musket carbine bullet
    claw talon rake bite teeth tooth fang tusk horn gore sting beak pincer
"""
WEAPON_WORDS: dict[str, DamageType] = {
    **dict.fromkeys(_STUN.split(), "stun"),
    **dict.fromkeys(_LETHAL.split(), "lethal"),
}
_ENDINGS = ("club", "hammer", "staff", "mace", "sword", "blade", "axe", "spear", "knife", "bow", "gun")
_D20_MEAN = Fraction(21, 2)
_PRECISION = 10**30


def word_type(word: str) -> DamageType | None:
    """The type that one lower-case word implies: `club`, `claws`, `greataxe`."""
    for form in (word, word.removesuffix("s"), word.removesuffix("es")):
        if form in WEAPON_WORDS:
            return WEAPON_WORDS[form]
    return next((WEAPON_WORDS[ending] for ending in _ENDINGS if word.removesuffix("s").endswith(ending)), None)


@lru_cache(maxsize=512)
def implied_type(words: str) -> DamageType | None:
    """None when the words say nothing, or disagree."""
    types = {word_type(word) for word in name_key(words).split()} - {None}
    return types.pop() if len(types) == 1 else None


def is_damage_roll(system: System, damage: Expression) -> bool:
    """Where the attacker rolls, `d20+7` is that roll itself and not dice to be averaged."""
    return system.attacker_rolls and list(dice_in(damage)) == list(_added_dice(damage)) == [Dice(1, D20)]


def _added_dice(node: Expression) -> Iterator[Dice]:
    if isinstance(node, Dice):
        yield node
    elif isinstance(node, Wrapped) and node.before != "-":
        yield from _added_dice(node.inner)
    elif isinstance(node, Chain) and node.rest[0][0] in "+-":
        for operator, term in (("+", node.first), *node.rest):
            yield from _added_dice(term) if operator == "+" else ()


def damage_bonus(system: System, damage: Expression, mean: Fraction) -> int:
    """The mean, rounded down once. `damage` is the main term, and `mean` also covers what was added to it."""
    return math.floor(mean - _D20_MEAN if is_damage_roll(system, damage) else mean)


def check_mean(mean: Fraction) -> None:
    if abs(math.floor(mean)) > limits.STAT:
        raise Refusal(f"A damage bonus can be at most {limits.STAT:,} in size.")


def make_weapon(
    name: str,
    damage: Expression,
    mean: Fraction,
    stated: DamageType | None = None,
    hit: int | None = None,
    traits: dict[str, int] | None = None,
) -> Weapon:
    check_mean(mean)
    if len(str(damage)) > limits.WEAPON_DAMAGE:
        raise Refusal(f"A saved weapon's damage can be at most {limits.WEAPON_DAMAGE} characters long.")
    if mean.denominator > _PRECISION:  # a large pool's mean can run to thousands of digits
        mean = Fraction(math.floor(mean * _PRECISION), _PRECISION)
    return Weapon(name, str(damage), mean, stated, hit, traits or {})


def weapon_bonus(system: System, weapon: Weapon) -> int:
    return damage_bonus(system, parse_expression(weapon.damage), weapon.mean)


def weapon_type(system: System, weapon: Weapon) -> DamageType | None:
    return system.damage_type(weapon.type, implied_type(weapon.name))
