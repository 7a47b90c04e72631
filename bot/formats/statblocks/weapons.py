"""From a weapon's name and figures, as a block gives them, to a saved weapon."""

import re
from collections.abc import Iterable
from functools import lru_cache

from bot.dice.mean import mean
from bot.rules.attacks import Attack, Damage, DamageType, Part
from bot.rules.damage import implied_type, make_damage
from bot.rules.sheets import Reach
from grammar.lexicon.weapons import ENDINGS, NOUNS, QUALITIES, settled, tags_in
from grammar.rolls import parse_expression
from grammar.text import singulars

THREAT = re.compile(r"\b(1\d) ?- ?20\b")
_MULTIPLIER = re.compile(r"(?i)(?:/ ?|crit(?:ical)? |[ (,]|^)x ?([3-6])\b")
_CRITICAL_BONUS = re.compile(r"(?i)(?:\b1\d ?- ?20|crit(?:ical)?:? 20) ?/ ?\+(\d{1,2})\b")
_NATURAL = ("bite", "claw", "talon", "gore", "slam", "sting", "tentacle", "wing", "hoof", "pincer")


def weapon(
    name: str,
    effects: tuple[Part, ...],
    hits: tuple[int, ...],
    ranged: bool | None = None,
    details: str = "",
    tags: Iterable[str] = (),
) -> Attack:
    """`details` may give its critical, as in `19-20/x3`. `tags` are what the block says besides its name."""
    threat, multiplier, critical = (_number(each, details) for each in (THREAT, _MULTIPLIER, _CRITICAL_BONUS))
    reach, tags = _stated_reach(name, ranged), settled([*tags_in(name), *tags])
    return Attack(name, effects, hits, reach, threat, tags=tags, multiplier=multiplier, critical=critical)


def states_critical(text: str) -> bool:
    return bool(THREAT.search(text) or _CRITICAL_BONUS.search(text))


def _number(pattern: re.Pattern[str], text: str) -> int | None:
    found = pattern.search(text)
    return int(found[1]) if found else None


def damage_of(
    dice: str, name: str, kind: DamageType | None = None, penetrating: int = 0, tags: Iterable[str] = ()
) -> Damage:
    """Its type is stated only if the weapon's tags leave it open."""
    return _damage(dice, kind or (None if implied_type({*tags_in(name), *tags}) else _type_of_noun(name)), penetrating)


@lru_cache(maxsize=1024)
def _damage(dice: str, kind: DamageType | None, penetrating: int) -> Damage:
    return make_damage(parse_expression(dice), mean, kind, penetrating)


def _type_of_noun(name: str) -> DamageType | None:
    """Where the words disagree, the noun decides: a `stone axe` is an axe, and a `sword of stone` a sword."""
    words = re.findall(r"[a-z]+", re.split(" of | and ", name)[0].replace("cold iron", ""))
    types = (implied_type(tags_in(word)) for word in reversed(words))
    # These are no weapons, but a block can list them as attacks, and they draw no blood.
    is_bloodless = re.search(r"\b(?:touch|ray|trample)(?:e?s)?\b", name)
    return next(filter(None, types), "stun" if is_bloodless else None)


def _stated_reach(name: str, ranged: bool | None) -> Reach | None:
    """The reach, if the name's tags would give another."""
    ranged = sounds_ranged(name) if ranged is None else ranged
    if ranged == ("ranged" in tags_in(name)):
        return None
    return "ranged" if ranged else "close"


def sounds_ranged(name: str) -> bool:
    """A block's `ranged attack` or `thrown object` is, although neither names a weapon."""
    first = name.partition(" ")[0]
    return "ranged" in tags_in(name) or first == "ranged" or "ranged" in QUALITIES.get(first, ())


def is_natural(name: str) -> bool:
    return singular(name).rpartition(" ")[2] in _NATURAL or name.startswith("tail")


def singular(name: str) -> str:
    """The form that is a known weapon, or else the one that English spelling suggests."""
    noun, of, rest = name.partition(" of ")
    forms = singulars(noun)
    known = (form for form in forms if form.rpartition(" ")[2] in NOUNS or form.endswith(tuple(ENDINGS)))
    return next(known, re.sub(r"(?<=ch|sh|ss)es$|(?<![su])s$", "", noun)) + of + rest
