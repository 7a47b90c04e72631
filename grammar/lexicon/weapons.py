"""The tags that words give an attack: its implied type, reach, form, energy and material."""

import re
import tomllib
from collections.abc import Iterable
from functools import lru_cache
from importlib.resources import files

from grammar.text import name_key, singulars

Tags = frozenset[str]

_DATA = tomllib.loads(files(__package__).joinpath("weapons.toml").read_text("utf-8"))
_LONGEST_PHRASE = 4


def _by_word(table: str) -> dict[str, Tags]:
    found = {word: Tags(filter(None, tags.split(", "))) for tags, words in _DATA[table].items() for word in words}
    for tag, words in _DATA["further"].items():
        found |= {word: found[word] | {tag} for word in words if word in found}
    return found


SOLID = _by_word("weapons")
NOUNS = SOLID | _by_word("powers")
QUALITIES = _by_word("qualities")
ENERGIES: dict[str, str] = {word: energy for energy, words in _DATA["energies"].items() for word in words}
_ENERGY_TAGS = frozenset(ENERGIES.values())
HANDS = frozenset(["light", "two-handed"])
ENDINGS: list[str] = _DATA["endings"]


@lru_cache(maxsize=512)
def noun_for(phrase: str) -> str | None:
    """The listed noun that a lower-case phrase is a form of: claw for `claws`, and axe for `battleaxe`."""
    forms = singulars(phrase)
    compounds = (ending for form in forms for ending in ENDINGS if form.endswith(ending) and " " not in form)
    return next((form for form in forms if form in NOUNS), None) or next(compounds, None)


def energy_tags(energy: str) -> Tags:
    return Tags([energy, "stun"])


def settled(tags: Iterable[str]) -> tuple[str, ...]:
    """Tags as they are kept. Whatever is thrown is ranged, and energy of a named kind is only that."""
    kept = set(tags)
    if "ranged" in kept:
        kept.discard("close")
    if len(kept & _ENERGY_TAGS) > 1:
        kept.discard("energy")
    return tuple(sorted(kept))


@lru_cache(maxsize=512)
def tags_in(name: str) -> tuple[str, ...]:
    """What a whole name says, such as one in quotes or in a stat block.

    A silver sword is silver, and a silver tongue is not. A fire bolt is fire, and an ice pick is not cold.
    """
    phrases = _phrases(name)
    nouns = [noun for phrase in phrases if phrase not in ENERGIES and (noun := noun_for(phrase))]
    is_all_known = all(each in ENERGIES or each in QUALITIES or each == "of" or noun_for(each) for each in phrases)
    tags = {tag for noun in nouns for tag in NOUNS[noun]}
    if nouns or is_all_known:
        tags.update(tag for phrase in phrases for tag in QUALITIES.get(phrase, ()))
        tags.update("magic" for phrase in phrases if re.fullmatch(r"\+[1-9]", phrase))
        if not any(noun in SOLID for noun in nouns):
            tags.update(tag for phrase in phrases if phrase in ENERGIES for tag in energy_tags(ENERGIES[phrase]))
    return settled(tags)


def _phrases(name: str) -> list[str]:
    """The name's words, with those that are listed together kept together."""
    words, found = re.findall(r"\+?[\w'-]+", name_key(name)), []
    while words:
        longer = (" ".join(words[:size]) for size in range(min(len(words), _LONGEST_PHRASE), 1, -1))
        phrase = next((each for each in longer if each in QUALITIES or each in ENERGIES or noun_for(each)), words[0])
        found.append(phrase)
        words = words[phrase.count(" ") + 1 :]
    return found
