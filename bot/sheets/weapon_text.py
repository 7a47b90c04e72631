"""A saved weapon as one line of the command language, for `/weapon add` and for spreadsheet cells."""

import re
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import reduce

from bot.rules.character import Weapon
from bot.rules.naming import checked_name
from bot.rules.parts import sort_parts
from bot.rules.weapons import TYPE_WORDS, make_weapon
from grammar.dice_nodes import Expression, added
from grammar.explain import ATTACK_KEYWORDS
from grammar.near_misses import did_you_mean
from grammar.nodes import Attacker, Part
from grammar.prose import cited
from grammar.refusal import Refusal
from grammar.text import name_key, quoted


def read_weapon(line: Iterable[Part], mean: Callable[[Expression], Fraction]) -> Weapon:
    line = list(line)
    parts = sort_parts(line)
    parts.allow("weapon add", ())
    named = [word for word in parts.leading_words if word.quoted or word.key not in TYPE_WORDS]
    if parts.leading_words[1:] and parts.leading_words[0] not in named:
        named.insert(0, parts.leading_words[0])  # a stun baton
    if not named or not parts.damage or any(isinstance(part, Attacker) for part in line):
        raise Refusal("A weapon needs a name and then its damage, as in greatclub 2d8+7 stun hit +8.")
    if stray := parts.described(without=named):
        hint = (
            did_you_mean(stray[0].text, ["stun", "lethal", *ATTACK_KEYWORDS])
            or " After the damage come its type and hit."
        )
        raise Refusal(f"I could not read {cited(stray[0].text)}.{hint}", at=stray[0].at)
    if parts.hit and parts.hit.face is not None:
        raise Refusal("A saved weapon keeps a bonus to hit, not a roll.", at=parts.hit.at)
    return make_weapon(
        checked_name(" ".join(word.text for word in named)),
        reduce(added, parts.damage),
        sum(map(mean, parts.damage), Fraction()),
        parts.type,
        parts.hit.bonus if parts.hit else None,
        parts.traits,
    )


def write_weapon(weapon: Weapon) -> str:
    words = [quoted(weapon.name), weapon.damage, weapon.type or ""]
    words += [f"hit {weapon.hit:+}"] if weapon.hit is not None else []
    return " ".join(filter(None, words + [f"{key} {value}" for key, value in weapon.traits.items()]))


def split_weapons(cell: str) -> list[str]:
    """Semicolons and line ends part weapons, except inside quotes or a tag."""
    return [each.strip() for each in re.findall(r'(?:"[^"]*"|\[[^\[\]]*\]|[^;\n])+', cell) if each.strip()]


def with_weapon(weapons: tuple[Weapon, ...], new: Weapon) -> tuple[Weapon, ...]:
    """Add a weapon, in place of one with the same name."""
    return tuple(({name_key(weapon.name): weapon for weapon in weapons} | {name_key(new.name): new}).values())
