"""Sorts an attack's parts by kind, and refuses those that are doubled, misplaced or mistyped."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from bot.rules.character import Character, DamageType, Weapon
from bot.rules.systems import VOCABULARY, systems_with
from bot.rules.systems.base import System
from bot.rules.weapons import TYPE_WORDS, word_type
from grammar import limits
from grammar.dice_nodes import Expression
from grammar.explain import ATTACK_KEYWORDS, SHEET_NUMBERS
from grammar.near_misses import near_misses
from grammar.nodes import Damage, Part, Setting, Stat, ToHit, Word
from grammar.prose import cited, listed
from grammar.refusal import Refusal
from grammar.roll_builder import ROLL_PIECE
from grammar.spans import Span
from grammar.text import fold, name_key

_FILLERS = ("damage", "dmg", "with", "a", "an", "the", "his", "her", "its", "their", "my", "attack")
# Words that a player would expect to change the result. Taking them as description would mislead.
_UNSUPPORTED = ("advantage", "disadvantage", "half", "halved", "double", "doubled", "twice", "secret", "roll", "dc")
_KEYWORDS = (*TYPE_WORDS, *ATTACK_KEYWORDS, *VOCABULARY.attack_numbers, "toughness", "defense")


def is_weapon_word(word: Word) -> bool:
    """Whether the word is a damage type, a known kind of weapon, or a filler around one."""
    return word.key in TYPE_WORDS or word.key in _FILLERS or word_type(word.key) is not None


@dataclass(slots=True)
class Parts:
    damage: list[Expression] = field(default_factory=list)
    words: list[Word] = field(default_factory=list)
    leading_words: list[Word] = field(default_factory=list)  # those before any damage, which may name a saved weapon
    hit: ToHit | None = None
    settings: dict[str, Setting] = field(default_factory=dict)
    stats: list[Stat] = field(default_factory=list)
    type: DamageType | None = None

    def number(self, key: str) -> int | None:
        return self.settings[key].value if key in self.settings else None

    @property
    def traits(self) -> dict[str, int]:
        return {key: setting.value for key, setting in self.settings.items() if key in VOCABULARY.attack_numbers}

    def allow(self, command: str, allowed: Iterable[str], system: System | None = None, *, stats: bool = False) -> None:
        """Refuse the keywords that this command has no use for. With no `system`, any system's traits pass."""
        known = {*allowed, *(system or VOCABULARY).attack_numbers}
        for key, setting in self.settings.items():
            if key not in known:
                homes = systems_with(key) if key in VOCABULARY.attack_numbers else None
                reason = f"counts only in {listed(homes)} campaigns" if homes else f"has no meaning in /{command}"
                raise Refusal(f"“{key}” {reason}.", at=setting.at, example=_without(setting.at))
        if self.stats and not stats:
            at = self.stats[0].at
            raise Refusal(
                f"{cited(at.text)} belongs on a sheet, not in /{command}.",
                at=at,
                example="/character add Guard toughness 4",
            )

    def saved_weapon(self, holders: Sequence[Character]) -> tuple[list[Word], list[tuple[Character, Weapon]]]:
        """The longest run of words that names a saved weapon, and everyone who has it."""
        words = self.leading_words[:8]
        if all(word.key in TYPE_WORDS for word in words):
            return [], []
        saved: dict[str, list[tuple[Character, Weapon]]] = {}
        for holder in holders:
            for weapon in holder.sheet.weapons:
                saved.setdefault(name_key(weapon.name), []).append((holder, weapon))
        for size in range(len(words), 0, -1):
            for phrase in (words[start : start + size] for start in range(len(words) - size + 1)):
                key = " ".join(word.key for word in phrase)
                if found := saved.get(key) or saved.get(key.removesuffix("s")):
                    return phrase, found
        return [], []

    def described(self, without: Sequence[Word] = ()) -> list[Word]:
        """Take the damage type from the words, and return those that describe the weapon."""
        left = []
        for word in (word for word in self.words if word not in without):
            kind = None if word.quoted else TYPE_WORDS.get(word.key)
            if kind and self.type not in (None, kind):
                raise Refusal("Damage is stun or lethal, not both.", at=word.at, example=_without(word.at))
            self.type = kind or self.type
            left += [word] if not kind and word.key not in _FILLERS else []
        return left

    def check_words(self, words: Sequence[Word], saved: Sequence[str]) -> None:
        """An unknown word is only description, unless it looks like a slip for something that counts."""
        for word in words:
            if word.quoted or is_weapon_word(word):
                continue
            if word.key in (*_UNSUPPORTED, *SHEET_NUMBERS, *VOCABULARY.sheet_numbers) or ROLL_PIECE.search(
                fold(word.text)
            ):
                message = (
                    f"An attack cannot use {cited(word.text)} there. For a note, end the line with # and the words."
                )
                raise Refusal(message, at=word.at)
            close = near_misses(word.text, _KEYWORDS, slips=1 + (len(word.text) > 7)) or near_misses(word.text, saved)
            if close and len(word.text) > 2:
                message = f"I could not read {cited(word.text)}. Did you mean {close[0]}?"
                raise Refusal(message, at=word.at, example=word.at.replaced(close[0]))


def _without(at: Span) -> str:
    return " ".join(at.replaced("").split())


def sort_parts(parts: Iterable[Part]) -> Parts:
    found = Parts()
    seen: set[str] = set()
    for part in parts:
        if isinstance(part, Damage):
            if found.damage and str(part.expression)[0] not in "+-":
                raise Refusal(
                    _second_damage(found, part),
                    at=found.words[-1].at if found.words and not is_weapon_word(found.words[-1]) else None,
                )
            found.damage.append(part.expression)
        elif isinstance(part, Word):
            found.words.append(part)
            found.leading_words += [] if found.damage else [part]
        elif isinstance(part, ToHit | Setting | Stat):
            key = "hit" if isinstance(part, ToHit) else part.key
            group = {"total": "rolled", "autohit": "hit"}.get(key, key)
            if group in seen:
                message = f"{cited(part.at.text)} repeats or contradicts an earlier part of the line."
                raise Refusal(message, at=part.at, example=_without(part.at))
            seen.add(group)
            _place(found, part)
    return found


def _place(found: Parts, part: ToHit | Setting | Stat) -> None:
    if isinstance(part, ToHit):
        found.hit = part
    elif isinstance(part, Stat):
        found.stats.append(part)
    elif part.key == "rolled" and not 1 <= part.value <= 20:
        message = "“rolled” is the face of a d20, from 1 to 20. For the finished sum, write total."
        raise Refusal(message, at=part.at, example=part.at.replaced(f"total {part.value}"))
    elif part.key in VOCABULARY.attack_numbers and not 0 <= part.value <= limits.STAT:
        raise Refusal(f"“{part.key}” is from 0 to {limits.STAT:,}.", at=part.at)
    else:
        found.settings[part.key] = part


def _second_damage(found: Parts, part: Damage) -> str:
    found.check_words(found.words[-1:], [])
    return f"{cited(str(part.expression))} is not joined to the rest of the damage. Put + before it to add it."
