"""Every phrase of the language, and what it can mean in a system: played, inert, or known only by name."""

import tomllib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, NamedTuple

from grammar.lexicon.weapons import ENERGIES, NOUNS, QUALITIES, noun_for
from grammar.near_misses import slip_for
from grammar.prose import listed
from grammar.text import singulars

_WORDS = tomllib.loads(files(__name__).joinpath("words.toml").read_text("utf-8"))
_COUNTABLE = ("NOUN", "UNPLAYED", "LEVEL")
_INERT = (
    "CURING",
    "POINTS",
    "ONCE",
    "LATER",
    "FILLER",
    "IN_TOTALS",
    "EXTRA",
    "TOWARDS",
    "NOUN",
    "COUNT",
    "LENGTH",
    "BECOMES",
    "NO_LONGER",
    "ANY_MORE",
    "NAME_WORD",
    "ROLLS",
    "WITH",
    "ITS",
    "TRAIT",
)
_NUMBERED = ("COUNT", "LENGTH", "POINTS")
_BY_NAME = "is {} that I do not play yet."
ROUNDS_IN = {"rounds": 1, "minutes": 10, "hours": 600, "days": 14_400, "weeks": 100_800}
NUMBERS: Mapping[str, int] = _WORDS["numbers"]
EXPECTED: Mapping[str, str] = _WORDS["expected"]


class Sense(NamedTuple):
    """One thing that a phrase can mean. Of two readings of a line, the one with less doubt is meant."""

    role: str
    value: Any
    doubt: int = 0


class Unplayed(NamedTuple):
    """A rule that is known, and is not played here."""

    why: str  # a sentence, with the phrase left out as its subject
    by_hand: str = ""  # words of an attack that play it
    condition: str = ""  # modifiers of a condition that play it
    how: str = ""
    is_effect: bool = False  # a rank beside it is not a rank of damage


class Maneuver(NamedTuple):
    most: int | None  # the highest number that it takes
    figures: tuple[int, ...]  # which a line may say again, as in "+2 flanking"
    miss_percent: int
    spellings: tuple[str, ...] = ()
    alone: bool = False  # it is an attack by itself
    damage: tuple[int, ...] = ()  # what it may add


@dataclass(frozen=True, eq=False)
class System:
    """What a ruleset adds to the language."""

    name: str = ""
    ranked: bool = False  # damage is a rank, and has no type
    features: frozenset[str] = frozenset()
    maneuvers: Mapping[str, Maneuver] = field(default_factory=dict)
    conditions: Mapping[str, str] = field(default_factory=dict)  # by each spelling
    levels: Mapping[str, bool] = field(default_factory=dict)  # whether each takes a count
    actions: tuple[str, ...] = ()
    saves: tuple[str, ...] = ()
    resisted_by: tuple[str, ...] = ()  # the saves against an Affliction or a Weaken
    damage_base: int = 0
    effect_base: int = 0
    foreign: Mapping[str, list[str]] = field(default_factory=dict)  # other systems' words, and where each counts
    unplayed: tuple[str, ...] = ()  # more rules that it knows only by name
    buffs: Mapping[str, str] = field(default_factory=dict)  # each with what the line must name for it, if anything
    traits: Mapping[str, str] = field(default_factory=dict)  # of a sheet, by each spelling
    bonus_types: tuple[str, ...] = ()
    losses: Mapping[str, str] = field(default_factory=dict)  # such as "str damage", by each spelling
    spells: Mapping[str, str] = field(default_factory=dict)  # by each spelling
    spells_with_subject: frozenset[str] = frozenset()  # which are for one weapon, energy or ability
    descriptors: tuple[str, ...] = ()
    ranked_traits: frozenset[str] = frozenset()  # that take a number
    checks: tuple[str, ...] = ()  # that are made by name
    level_spellings: Mapping[str, str] = field(default_factory=dict)


def _entries(role: str, entries: Iterable[str]) -> Iterator[tuple[str, Sense]]:
    for entry in entries:
        spelled = entry.split("|")
        for spelling in spelled:
            yield spelling.lstrip("~"), Sense(role, spelled[0].lstrip("~"), spelling.startswith("~"))


@cache
def spellings(role: str) -> dict[str, str]:
    """Each spelling of a role, with its key."""
    tables = (_WORDS["roles"], *_WORDS["features"].values())
    return {text: sense.value for table in tables for text, sense in _entries(role, table.get(role, ()))}


def keys(role: str) -> list[str]:
    return list(dict.fromkeys(spellings(role).values()))


KNOWN_STATS = (*keys("STAT"), *(f"resist {energy}" for energy in dict.fromkeys(ENERGIES.values())))
COMMON_STATS = (*spellings("ABILITY"), *spellings("FIGURE"), *spellings("SKILL"))
IMPORT_WORDS = (*spellings("CLASH"), *spellings("HIDDEN"))
_STAT_KEYS = {
    **{form.format(word): f"resist {energy}" for word, energy in ENERGIES.items() for form in
       ("resist {}", "resistance {}", "resistance to {}", "{} resistance")},
    **spellings("STAT"),
}  # fmt: skip


def stat_key(name: str) -> str:
    """The short name by which a stat that the rules know is kept."""
    return _STAT_KEYS.get(name, name)


def spelled_like(stat: str) -> list[str]:
    """A short name, and then the others under which an ability or a figure may have been kept."""
    table = spellings("ABILITY") | spellings("FIGURE")
    key = table.get(stat, stat)
    return list(dict.fromkeys([stat, key, *(word for word, meant in table.items() if meant == key)]))


def _phrase_key(text: str) -> str:
    """A phrase as the scanner meets it: piece by piece, with a hyphen as good as a space."""
    if not text[1:] or text == "->":
        return text
    return " ".join(text.replace("-", " ").replace("'s", " 's").replace(".", " .").replace(",", " ,").split())


class Phrases:
    """Senses by their phrase."""

    def __init__(self, entries: Iterable[tuple[str, Sense]], *, as_pieces: bool = False) -> None:
        self.senses: dict[str, tuple[Sense, ...]] = {}
        self.openings: set[str] = set()  # the first words of longer phrases
        for text, sense in entries:
            key = text if as_pieces else _phrase_key(text)
            if sense not in (known := self.senses.get(key, ())):
                self.senses[key] = (*known, sense)
            self.openings.update(key[:place] for place, each in enumerate(key) if each == " ")
        self.first_words = {*self.senses, *self.openings} if as_pieces else set()  # a word may hold a hyphen's space


def _played() -> Iterator[tuple[str, Sense]]:
    for role, entries in _WORDS["roles"].items():
        yield from _entries(role, entries)
    for role, words in (("NOUN", NOUNS), ("QUALITY", QUALITIES), ("ENERGY", ENERGIES)):
        yield from ((word, Sense(role, word)) for word in words)
    resisted = {text: key for text, key in _STAT_KEYS.items() if key.startswith("resist ") and "energy" not in key}
    yield from ((text, Sense("RESISTED", key)) for text, key in resisted.items())
    yield from ((word, Sense(role, str(number))) for word, number in NUMBERS.items() for role in _NUMBERED)
    for why, words in _WORDS["refused"].items():
        yield from ((word, Sense("UNPLAYED", Unplayed(f"{why}."))) for word in words.split("|"))


def _unplayed(family: str) -> Iterator[tuple[str, Sense]]:
    data = tomllib.loads(files(__name__).joinpath("unplayed.toml").read_text("utf-8"))
    yield from ((word, Sense("IN_TOTALS", word)) for words in data["in_totals"] for word in words.split("|"))
    yield from ((word, Sense("EXTRA", word)) for word in data["extras"] if family == "mm3e")
    named = {
        words: Unplayed(_BY_NAME.format(kind), is_effect=kind == "an effect")
        for kind, phrases in data["by_name"].get(family, {}).items()
        for words in phrases
    }
    for words, row in (data["any"] | data[family]).items():
        why = row.pop("why", "") or f"{row.pop('does')}. I do not play that yet."
        named[words] = Unplayed(why, **row, is_effect=family == "mm3e")
    for words, rule in named.items():
        yield from ((word, Sense("UNPLAYED", rule)) for word in words.split("|"))


@cache
def _shared(family: str) -> Phrases:
    return Phrases([*_played(), *_unplayed(family)])


def _spelled(name: str) -> list[str]:
    return [name, *filter(None, _WORDS["spellings"].get(name, "").split("|"))]


def _own(system: System) -> Iterator[tuple[str, Sense]]:
    """The words that count in this system, and those of the others, which are refused by name."""
    for feature, roles in _WORDS["features"].items():
        for text, sense in (each for role, entries in roles.items() for each in _entries(role, entries)):
            if text not in system.descriptors:
                yield text, sense if feature in system.features else _foreign(system, feature)
    named = [("TRADE" if each.most else "MANEUVER", name) for name, each in system.maneuvers.items()]
    named += [("ACTION", name) for name in system.actions] + [("LEVEL", name) for name in system.levels]
    named += [("NAMED_CHECK", name) for name in system.checks]
    named += [("CONDITION", name) for name in system.conditions.values()]
    yield from ((text, Sense(role, name)) for role, name in named for text in _spelled(name))
    yield from ((text, Sense("CONDITION", name)) for text, name in system.conditions.items())
    yield from ((text, Sense("LEVEL", name)) for text, name in system.level_spellings.items())
    for name, each in system.maneuvers.items():
        yield from ((text, Sense("TRADE" if each.most else "MANEUVER", name)) for text in each.spellings)
        yield from ((text, Sense("CONTEST", name)) for text in (name, *each.spellings) if each.alone)
    yield from ((text, Sense("SPELL", name)) for text, name in system.spells.items())
    # In an attack, a spell's name must not pass for the spell. One that is a weapon's noun gives the attack its tags.
    cast = Sense("UNPLAYED", Unplayed("is a spell, which /cast plays.", is_effect=True))
    yield from ((text, cast) for text in system.spells if " " in text and text not in NOUNS)
    yield from ((name, Sense("QUALITY", name)) for name in system.descriptors)
    yield from (
        (text, Sense("TRAIT", name)) for name in system.traits.values() for text in _spelled(name)[1:] if " " in text
    )
    yield from ((name, Sense("BONUS_TYPE", name, 1)) for name in system.bonus_types)
    yield from ((text, Sense("LOSS", name)) for text, name in system.losses.items())
    # A single word, such as dragon, may be part of a name, so it is read as any other word on a sheet is.
    yield from ((text, Sense("TRAIT", name)) for text, name in system.traits.items() if " " in text)
    yield from (
        (text, Sense("UNPLAYED", Unplayed(_BY_NAME.format("a rule"), is_effect=True))) for text in system.unplayed
    )
    for name in system.foreign.keys() - _WORDS["features"].keys():
        yield from ((text, _foreign(system, name)) for text in _spelled(name))


def _foreign(system: System, word: str) -> Sense:
    homes = listed(system.foreign.get(word, ["other"]))
    return Sense("UNPLAYED", Unplayed(f"counts only in {homes} campaigns.", is_effect=True))


class Lexicon:
    """A system's phrases. A grammar sees only the roles that it has a use for."""

    def __init__(self, system: System) -> None:
        self.system = system
        self._own, self._shared = Phrases(_own(system)), _shared("mm3e" if system.ranked else "d20")
        self.openings = self._shared.openings | self._own.openings
        self.senses = lru_cache(maxsize=2_048)(self._senses)
        self.slip_for = lru_cache(maxsize=512)(self._slip_for)
        self.rule_words = cache(self._rule_words)

    def _senses(self, key: str, roles: frozenset[str]) -> tuple[Sense, ...]:
        found = [
            sense
            for form in singulars(key)
            for sense in (*self._shared.senses.get(form, ()), *self._own.senses.get(form, ()))
            if sense.role in roles and (form == key or sense.role in _COUNTABLE)
        ]
        if not found:
            noun = noun_for(key) if "NOUN" in roles and " " not in key else None  # such as battleaxe
            return (Sense("NOUN", noun),) if noun else ()
        # A rule that is played here is not unplayed too. A noun does not excuse one: a slam is a maneuver in M&M.
        rules = [each for each in found if each.role == "UNPLAYED"]
        played = [each for each in found if each.role != "UNPLAYED"]
        if rules and all(each.role in ("NOUN", "QUALITY", "IN_TOTALS") for each in played):
            return (rules[0],)
        if any(each.role == "MANEUVER" for each in played):
            played = [each for each in played if each.role != "IN_TOTALS"]
        return tuple(dict.fromkeys(played))

    def every_sense(self, phrase: str) -> tuple[Sense, ...]:
        """In any line at all, for help."""
        key = _phrase_key(phrase)
        return tuple(
            sense
            for form in singulars(key)
            for sense in (*self._own.senses.get(form, ()), *self._shared.senses.get(form, ()))
            if form == key or sense.role in _COUNTABLE
        )

    def _slip_for(self, word: str, roles: frozenset[str]) -> str | None:
        """An attack's name may be any word, so there a slip must be a likely one."""
        return slip_for(word, self.rule_words(roles), strictly="NOUN" not in roles)

    def _rule_words(self, roles: frozenset[str]) -> list[str]:
        """The single words, among these roles, that a slip of the finger could have been meant as."""
        every = (*self._shared.senses.items(), *self._own.senses.items())
        wanted = roles.difference(_INERT, () if "NOUN" in roles else ["UNPLAYED"])
        return [key for key, senses in every if key.isalpha() and any(each.role in wanted for each in senses)]
