"""Tells the grammar's reader where a name can end."""

from collections.abc import Callable

from bot.game.roster import Roster
from bot.meaning.descriptions import FILLERS
from bot.meaning.weapon_words import weapon_word
from bot.rules import limits
from grammar.keywords import KEYWORDS, spellings
from grammar.phrases import Phrase
from grammar.text import name_key

_PARTIAL_WORDS = 8


class Finder:
    def __init__(self, roster: Roster, follows: Callable[[Phrase, bool], bool], *, summons: bool) -> None:
        self._summons = summons
        self._roster = roster
        self._follows = follows

    def _names(self, words: Phrase) -> list[Phrase]:
        """The openings of the words that could be a name, longest first."""
        names = []
        for size, word in enumerate(words.words, 1):
            if word.at.end - words.words[0].at.start > 2 * limits.NAME + 2:
                break
            names += [] if word.is_mark else [words[:size]]
        return names[::-1]

    def exact(self, words: Phrase) -> list[int]:
        listed_alone = len(words.before(","))
        names = self._names(words)
        if words.words[0].key == "all" and any(self._roster.group(name) for name in names[:-1]):
            names.pop()  # "all thugs" is never everyone, followed by a word
        return [
            len(name)
            for name in names
            if (self._roster.is_whole(name) if len(name) <= listed_alone else self._roster.exactly(name.text))
        ]

    def actors(self, words: Phrase) -> list[int]:
        """A name that is also a weapon or a keyword needs a colon after it."""
        words = words.before(*spellings("VS"))
        if not words or words.words[0].text[0] in "+-(0123456789":
            return []
        roster = self._roster
        names = [name for name in self._names(words) if roster.exactly(name.text) or roster.group(name)]
        if not names:
            names = [name for name in (words[:2], words[:1]) if self._is_short_name(name, words)][:1]
        return [len(name) for name in names if words[len(name) :][:1].key == ":" or not self._is_attack_word(name)]

    def _is_short_name(self, name: Phrase, words: Phrase) -> bool:
        saved = (name_key(each.name) for holder in self._roster.everyone() for each in holder.sheet.arsenal)
        if name.words[0].key in FILLERS or not self._roster.is_short_name(name):
            return False
        return not any(words.key.startswith(each) for each in saved)  # "Hex bolt" may be a weapon's whole name

    def _is_attack_word(self, name: Phrase) -> bool:
        is_saved = any(each.sheet.saved(name.text) for each in self._roster.everyone())
        return (
            is_saved
            or weapon_word(name.key) is not None
            or name.key == "all"
            or any(each.sheet.saved(name.key.removesuffix("s")) for each in self._roster.everyone())
            or any(name.key in spellings(each) for each in KEYWORDS)
        )

    def partial(self, words: Phrase) -> list[int]:
        return [
            len(name)
            for name in self._names(words.before(",", ":")[:_PARTIAL_WORDS])
            if self._starts_a_name(name, words[len(name) :])
        ]

    def _starts_a_name(self, name: Phrase, rest: Phrase) -> bool:
        if (group := self._roster.group(name)) is not None:
            return bool(group) or not name.words[-1].is_number
        found = self._roster.candidates(name, summon=False)
        # With only Goblin 1 here, "Goblin 4 stun" is a missing goblin, and not four hits on that one.
        numbered = any(name_key(each.name).split()[-1].lstrip("#").isdigit() for each in found)
        return bool(found) and not (numbered and rest and rest.words[0].is_number)

    def elsewhere(self, words: Phrase) -> list[int]:
        names = self._names(words.before(",", ":")[:_PARTIAL_WORDS]) if self._summons else []
        unclaimed = (name for name in names if not self._roster.candidates(name, summon=False))
        return [len(name) for name in unclaimed if self._roster.candidates(name, summon=True)]

    def resembles(self, name: Phrase) -> bool:
        return bool(self._roster.near(name, summon=self._summons))

    def may_follow(self, rest: Phrase, *, after_name: bool) -> bool:
        return self._follows(rest, after_name)
