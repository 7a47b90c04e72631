"""Words that only describe an attack. One that was probably meant to do something is refused."""

from collections.abc import Collection, Sequence

from bot.meaning.claims import Item
from bot.meaning.weapon_words import weapon_word
from bot.rules.ruleset import Ruleset
from grammar.attack_syntax import Keyword
from grammar.explain import misspelt
from grammar.keywords import spellings
from grammar.labels import ROLL_PIECE
from grammar.near_misses import near_misses
from grammar.phrases import Word
from grammar.prose import cited
from grammar.refusal import Refusal
from grammar.text import fold, name_key

PRONOUNS = ("he", "she", "it", "they", "who")
FILLERS = (
    *(*PRONOUNS, "has", "have", "is", "are"),
    *("with", "a", "an", "the", "his", "her", "its", "their", "my", "for", "of"),
    *("attacks", "using", "uses", "use", "casts", "cast", "fires", "shoots", "shoot", "swings", "unleashes", "opens"),
    *("hits", "strikes", "targets", "takes", "tries", "to", "vs"),
)
NUMBER_WORDS = {"two": 2, "both": 2, "twice": 2, "three": 3, "thrice": 3, "four": 4, "five": 5, "six": 6}
_UNSUPPORTED = (
    *("advantage", "disadvantage", "halved", "double", "doubled", "triple", "secret", "roll", "maximized", "empowered"),
    *("max", "maximum", "minus", "times", "rounds", "twice", "thrice"),
)
_NEGATIONS = ("no", "not", "non", "without", "ignoring", "ignores", "ignore")
_SHORT_KEYWORDS = ("by", "hit", "save", "crit", "stun", "total", "seed")
# One letter away from each of these there are ordinary words, so only a jumble or a gap counts as a slip.
_ORDINARY_KEYWORDS = (
    "charge",
    "cover",
    "half",
    "area",
    "full",
    "close",
    "ranged",
    "weaken",
    "will",
    "fort",
    "attack",
    "damage",
)
_LONG_KEYWORDS = (
    *spellings("TYPE"),
    *("autohit", "anyway", "rolled", "battles", "compare", "penetrating", "toughness", "defense", "flanking"),
    *("concealed", "negates", "reflex", "fortitude", "affliction", "multiattack", "cumulative", "perception"),
    *("accurate", "defensive", "routine", "confirm"),
)


def is_weapon_word(word: Word) -> bool:
    """Whether the word is a known kind of weapon, or a filler around one."""
    return word.key in FILLERS or weapon_word(word.key) is not None


def meant_keyword(text: str) -> str | None:
    """The keyword of an attack for which a word looks like a slip."""
    key = name_key(text)
    if len(key) < 3:
        return None
    close = near_misses(key, (*_LONG_KEYWORDS, *_SHORT_KEYWORDS), slips=1 + (len(key) > 7))
    close += [
        keyword
        for keyword in near_misses(key, _ORDINARY_KEYWORDS, slips=1)
        if sorted(keyword) == sorted(key)
        or (len(key) < len(keyword) and (key[0], key[-1]) == (keyword[0], keyword[-1]))
    ]
    return close[0] if close else None


def check_description(ruleset: Ruleset, items: Sequence[Item], words: Sequence[Word], saved: Collection[str]) -> None:
    for word in words:
        if word.quoted or is_weapon_word(word):
            continue
        following = items[items.index(word) + 1 :][:1]
        negates = word.key in _NEGATIONS and any(isinstance(each, Keyword) for each in following)
        is_added = word.key in (*NUMBER_WORDS, "one") and fold(word.at.line[: word.at.start]).endswith("plus ")
        if negates or is_added or word.key in _UNSUPPORTED or ROLL_PIECE.search(fold(word.text)):
            message = f"An attack cannot use {cited(word.text)} there. For a note, end the line with # and the words."
            raise Refusal(message, at=word.at)
        if word.key in ruleset.rules and not ruleset.rules[word.key].lasts == "turn starts":
            raise _stray_condition(ruleset, word)
        close = near_misses(word.text, saved) if len(word.text) > 2 else []
        meant = meant_keyword(word.text) or next(iter(close), None)
        if meant and name_key(meant) != word.key:
            raise misspelt(word.at, meant)


def _stray_condition(ruleset: Ruleset, word: Word) -> Refusal:
    how = "an Affliction" if "affliction" in ruleset.attacks.features else f"a save, as in fort 14 or {word.key}"
    message = f"“{word.key}” is a condition. To inflict it, give {how}. If someone already has it, use /condition add."
    return Refusal(message, at=word.at, example="")


def check_unplayed(ruleset: Ruleset, words: Sequence[Word], *, effects: bool) -> None:
    """Refuse, by name, a power that would otherwise be played as plain damage."""
    text = f" {' '.join(word.key for word in words if not word.quoted)} "
    rules = ruleset.attacks
    for name in (*rules.unplayed_modifiers, *(rules.unplayed_effects if effects else ())):
        if f" {name} " in text:
            at = next(word.at for word in words if word.key == name.split()[0])
            message = f"I cannot play {name.title()}, so the GM settles that. If it is only a name, put it in quotes."
            raise Refusal(message, at=at, example="")
