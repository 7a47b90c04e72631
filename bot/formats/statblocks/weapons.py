"""From a weapon's name and figures, as a block gives them, to a saved weapon."""

import re
from functools import lru_cache

from bot.dice.mean import mean
from bot.rules.attacks import Damage, DamageType
from bot.rules.damage import make_damage
from bot.rules.sheets import Reach
from bot.rules.weapon_words import implied_by, weapon_word
from grammar.parser import parse_expression

THREAT = re.compile(r"\b(1\d) ?- ?20\b")
# Weapons of the books. In a typed line some of these words could mean other things, as in "chain lightning".
_STUN = "arm tendril forelimb trunk pseudopod vine branch coil buffet trample whip bolas pipe wrench shield touch ray"
_LETHAL = """
    mandible jaw maw fang foreclaw stinger quill spine barb antler proboscis snake swarm spiked chain urgrosh siangham
    sai estoc gladius wakizashi naginata bardiche hook chakram chainsaw shotgun smg dynamite grenade colt glock
    beretta browning uzi mossberg remington winchester ruger walther magnum
"""
_BOOK_TYPES: dict[str, DamageType] = {
    **dict.fromkeys(_STUN.split(), "stun"),
    **dict.fromkeys(_LETHAL.split(), "lethal"),
}


def damage_of(dice: str, description: str, kind: DamageType | None = None, penetrating: int = 0) -> Damage:
    return _damage(dice, kind or _settled_type(description), penetrating)


@lru_cache(maxsize=1024)
def _damage(dice: str, kind: DamageType | None, penetrating: int) -> Damage:
    return make_damage(parse_expression(dice), mean, kind, penetrating)


def _settled_type(description: str) -> DamageType | None:
    """Where the words disagree, the noun decides: a `tail spike` is a spike, and a `mace of frost` a mace."""
    if implied_by(description).type:
        return None
    for word in reversed(re.findall(r"[a-z]+", description.partition(" of ")[0].replace("cold iron", ""))):
        known = weapon_word(word)
        if kind := known[0] if known else _BOOK_TYPES.get(singular(word)):
            return kind
    return None


def stated_reach(name: str, ranged: bool | None) -> Reach | None:
    """The reach, if the name alone would give another."""
    if ranged is None or ranged == (implied_by(name).reach == "ranged"):
        return None
    return "ranged" if ranged else "close"


def threat_in(text: str) -> int | None:
    found = THREAT.search(text)
    return int(found[1]) if found else None


def singular(name: str) -> str:
    noun, of, rest = name.partition(" of ")
    for plural, one in (("hooves", "hoof"), ("knives", "knife"), ("staves", "staff"), ("feet", "foot")):
        noun = re.sub(f"{plural}$", one, noun)
    return re.sub(r"(?<=ch|sh|ss)es$|(?<![su])s$", "", noun) + of + rest
