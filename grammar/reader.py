"""Cuts a line into tokens, asking the campaign where each name ends. A doubt becomes a question."""

import re
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple, Protocol

from lark import Token

from grammar.keywords import spellings
from grammar.near_misses import near_misses
from grammar.new_names import new_name_size
from grammar.phrases import Phrase, phrase_in
from grammar.prose import cited
from grammar.refusal import Choice, Refusal
from grammar.spans import Span
from grammar.states import END, State
from grammar.text import fold, quoted

NAME_SLOTS = frozenset(["NAME", "ANOTHER", "NEW_NAME", "ACTOR"])
_PLAIN_WORDS = ("WORD", "TERM", "STAT_WORDS")
_SEPARATOR = re.compile(r"(?:, *(?:(?:and|&) +)?|(?:and|&) +)(?![,:])")
_RANGE = re.compile("[0-9]+-[0-9]+")  # after a name, it is never a sum
_LONGEST_NAME = 40  # words and marks
_GUESSES = 6  # looking for near misses is slow, so it is not tried on every split of a long line


class NameFinder(Protocol):
    """What the reader needs to know of a campaign. A size is a number of words, and the longest comes first."""

    def exact(self, words: Phrase) -> list[int]:
        """The sizes at which the words are a whole name, or a group."""
        ...

    def actors(self, words: Phrase) -> list[int]:
        """The same, for a name that opens an attack with no `by`."""
        ...

    def partial(self, words: Phrase) -> list[int]:
        """The sizes at which the words are part of a name."""
        ...

    def elsewhere(self, words: Phrase) -> list[int]:
        """The sizes at which the words name someone who could be brought in. It is asked last."""
        ...

    def resembles(self, name: Phrase) -> bool: ...

    def may_follow(self, rest: Phrase, *, after_name: bool) -> bool:
        """Whether plain words or a bare number make sense here. If not, they are probably more of a name."""
        ...


class Cursor(NamedTuple):
    state: State
    position: int
    tokens: tuple[Token, ...] = ()
    guessed: bool = False  # its last name is nobody's
    awaits_name: bool = False  # the unfinished line ends in a list's comma

    def past(self, token: Token) -> "Cursor":
        return Cursor(self.state.after(token.type), token.end_pos or 0, (*self.tokens, token), self.guessed)


class Stuck(Exception):
    """No terminal fits at the cursor."""

    def __init__(self, cursor: Cursor) -> None:
        self.cursor = cursor


class _Reading(NamedTuple):
    name: Phrase
    cursor: Cursor


def _skip(folded: str, position: int) -> int:
    while folded[position : position + 1] == " ":
        position += 1
    return position


def _slot(folded: str, state: State, position: int) -> tuple[str, int] | None:
    """The kind of name that could come next, and where it would start."""
    if state.accepts.isdisjoint(NAME_SLOTS):
        return None
    if "ANOTHER" in state.accepts and (separator := _SEPARATOR.match(folded, position)):
        return "ANOTHER", separator.end()
    return next(((slot, position) for slot in ("NAME", "NEW_NAME", "ACTOR") if slot in state.accepts), None)


@lru_cache(maxsize=1_024)  # what stands between names is the same in every campaign, and tables repeat their lines
def _stretch(folded: str, state: State, position: int, step: bool) -> tuple[Cursor, bool]:
    """The tokens up to where a name could start or the line ends, and whether it got stuck before that."""
    position, tokens = _skip(folded, position), list[Token]()
    while position < len(folded) and (step or not _slot(folded, state, position)):
        token = state.scanner.token_at(folded, position)
        if token is None:
            return Cursor(state, position, tuple(tokens)), True
        tokens.append(token)
        state, position, step = state.after(token.type), _skip(folded, token.end_pos or 0), False
    return Cursor(state, position, tuple(tokens)), False


class Reader:
    """With `unfinished`, the line may stop anywhere, as one that is being typed does."""

    def __init__(self, text: Span, names: NameFinder | None, *, unfinished: bool = False) -> None:
        self._line, self._start, self._end = text
        self._folded = fold(text.line[: text.end])
        self._names = names
        self._unfinished = unfinished

    def read(self, state: State) -> Cursor:
        cursor = self._to_next_name(Cursor(state, self._start))
        while cursor.position < self._end:
            cursor = self._past_name(cursor)
        return cursor

    def _to_next_name(self, cursor: Cursor, *, step: bool = False) -> Cursor:
        """Read on, until a name could start or the line ends. With `step`, read at least one token."""
        read, is_stuck = _stretch(self._folded, cursor.state, cursor.position, step)
        reached = Cursor(read.state, read.position, cursor.tokens + read.tokens, cursor.guessed and not is_stuck)
        if is_stuck or (read.position >= self._end and END not in read.state.accepts and not self._unfinished):
            raise Stuck(reached)
        return reached

    def _words(self, start: int) -> Phrase:
        return phrase_in(Span(self._line, start, self._end), _LONGEST_NAME)

    def _past_name(self, cursor: Cursor) -> Cursor:
        slot, start = _slot(self._folded, cursor.state, cursor.position) or ("", 0)
        words = self._words(start)
        if self._unfinished and slot == "ANOTHER" and not words:
            return Cursor(cursor.state, self._end, cursor.tokens, cursor.guessed, awaits_name=True)
        if not words or words.words[0].is_mark:
            return self._to_next_name(cursor, step=True)
        if slot == "NEW_NAME":
            return self._with_name(cursor, slot, words[: new_name_size(words)])
        assert self._names
        faults: list[Stuck] = []
        exact = self._names.actors(words) if slot == "ACTOR" else self._names.exact(words)
        if found := self._readings(cursor, slot, words, exact, faults):
            return self._only(found)
        if slot == "ACTOR":
            return self._to_next_name(cursor, step=True)
        return self._past_inexact_name(cursor, slot, words, max(exact, default=0), faults)

    def _past_inexact_name(self, cursor: Cursor, slot: str, words: Phrase, beyond: int, faults: list[Stuck]) -> Cursor:
        assert self._names
        nameless = None
        with suppress(Stuck):
            nameless = self._to_next_name(cursor, step=True)
        if nameless and self._makes_sense(cursor.state, cursor.position, after_name=slot == "ANOTHER"):
            return nameless
        for sizes_of in (self._names.partial, self._names.elsewhere):
            if found := self._readings(
                cursor, slot, words, [size for size in sizes_of(words) if size > beyond], faults
            ):
                return found[0].cursor
        if faults:
            raise faults[0]
        opens_with_number = slot == "NAME" and words.words[0].text[0].isdigit()
        if not nameless and opens_with_number and cursor.state.scanner.token_at(self._folded, cursor.position):
            return self._to_next_name(cursor, step=True)  # a slip in "3 hours" is no name
        return self._past_unknown_name(cursor, slot, words, beyond, nameless)

    def _past_unknown_name(
        self, cursor: Cursor, slot: str, words: Phrase, beyond: int, nameless: Cursor | None
    ) -> Cursor:
        """The likeliest reading goes on, so that the name can be added, or refused with its near misses."""
        assert self._names
        whole = words.before(",", ":", *spellings("VS")) or words[:1]
        sizes = [size for size in range(min(len(whole), _GUESSES), beyond, -1) if not self._cuts_a_number(words, size)]
        guesses = self._readings(cursor, slot, words, sizes, [])
        likely = next((each for each in reversed(guesses) if self._names.resembles(each.name)), None)
        if nameless and not likely and slot == "NAME" and ":" not in [word.key for word in words.words]:
            return nameless
        if likely or guesses:
            return (likely or guesses[-1]).cursor._replace(guessed=True)
        raise Refusal(f"Nobody here is called {cited(whole.text)}.", at=whole.at, example="/status")

    def _cuts_a_number(self, words: Phrase, size: int) -> bool:
        """In "Goblin 4 stun" with no Goblin 4, the name is not the start of Goblin 1."""
        assert self._names
        return bool(words[size:]) and words.words[size].is_number and size in self._names.partial(words[:size])

    def _with_name(self, cursor: Cursor, slot: str, name: Phrase) -> Cursor:
        token = Token(slot, name.text, name.at.start, end_pos=name.at.end)
        return self._to_next_name(cursor.past(token))

    def _readings(
        self, cursor: Cursor, slot: str, words: Phrase, sizes: list[int], faults: list[Stuck]
    ) -> list[_Reading]:
        """The sizes of name after which the line reads on, as far as its next name."""
        found = []
        for size in sizes:
            name, following = words[:size], cursor.state.after(slot)
            position = _skip(self._folded, name.at.end)
            listed_on = "ANOTHER" in following.accepts and _SEPARATOR.match(self._folded, position)
            closed = (
                name.quoted or slot == "ACTOR" or listed_on or self._folded[position : position + 1] in ("", ":", ",")
            )
            if closed or self._makes_sense(following, position, after_name=True):
                try:
                    found.append(_Reading(name, self._with_name(cursor, slot, name)))
                except Stuck as fault:
                    faults.append(fault)
        return found

    def _makes_sense(self, state: State, position: int, *, after_name: bool) -> bool:
        assert self._names
        token = state.scanner.token_at(self._folded, position)
        while token and token.type in ("COMMA", "AND"):
            state, position = state.after(token.type), _skip(self._folded, token.end_pos or 0)
            token = state.scanner.token_at(self._folded, position)
        rest = self._words(position)
        if not rest:
            return True
        if token is None:  # a slip for a keyword gets its own refusal; anything else is more of the name
            return (
                bool(near_misses(rest.words[0].text, state.scanner.spellings, slips=1)) and len(rest.words[0].text) > 3
            )
        plain = token.type in _PLAIN_WORDS or token.type == "QUOTED" or rest.words[0].is_number
        return not plain or self._names.may_follow(rest, after_name=after_name)

    def _only(self, found: list[_Reading]) -> Cursor:
        """A whole name wins when nothing more is left to read, unless the rest could be a number of its own."""
        longest = found[0]
        following = self._words(longest.name.at.end)[:1]
        closed = not following.before(",", ":", *spellings("VS"))
        rivals = [each for each in found[1:] if not _RANGE.fullmatch(longest.name.words[len(each.name)].key)]
        if closed:
            rivals = [each for each in rivals if longest.name.words[len(each.name)].is_number]
        if rivals and not self._unfinished:
            names = [each.name for each in (longest, *rivals)]
            choices = [Choice(name.text, name.at.replaced(quoted(name.text))) for name in names]
            raise Refusal(
                "That can be read in more than one way. Put the name in quotes.", at=longest.name.at, choices=choices
            )
        return longest.cursor
