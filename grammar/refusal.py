"""The one error that players see."""

from collections.abc import Iterable
from typing import NamedTuple

from rapidfuzz.distance import OSA

from grammar.text import name_key


class Span(NamedTuple):
    """A stretch of the line that the player typed."""

    line: str
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.line[self.start : self.end]

    def replaced(self, text: str) -> str:
        return self.line[: self.start] + text + self.line[self.end :]


class Choice(NamedTuple):
    """One answer to a refusal that asks a question: its label, and the whole line to run instead."""

    label: str
    line: str


class Refusal(Exception):
    """Input that cannot be played. The message is a sentence for the player, and nothing has changed.

    `example` is a line that would work. Left as None it becomes the command's usual example; "" shows none.
    `channel` is where the thing asked about belongs, if that is not here.
    """

    def __init__(
        self,
        message: str,
        *,
        at: Span | None = None,
        example: str | None = None,
        choices: Iterable[Choice] = (),
        channel: int | None = None,
    ) -> None:
        super().__init__(message)
        self.message = message
        self.at = at
        self.example = example
        self.choices = tuple(choices)
        self.channel = channel


def near_misses(typed: str, known: Iterable[str], *, slips: int | None = None) -> list[str]:
    """The known words that `typed` is a slip of the finger away from, closest first."""
    key = name_key(typed)
    if slips is None:
        slips = 1 if len(key) <= 5 else 2
    scored = [(OSA.distance(key, name_key(word), score_cutoff=slips), word) for word in dict.fromkeys(known)]
    return [word for distance, word in sorted(scored, key=lambda pair: pair[0]) if distance <= slips][:5]


def did_you_mean(typed: str, known: Iterable[str]) -> str:
    """A sentence to append to a refusal, or nothing when no word is close."""
    close = near_misses(typed, known)
    return f" Did you mean {listed(close, 'or')}?" if close else ""


def listed(words: Iterable[str], conjunction: str = "and", *, most: int = 12) -> str:
    items = list(words)
    if len(items) > most:
        items[most - 1 :] = [f"{len(items) - most + 1} more"]
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}" if len(items) > 1 else "".join(items)


def cited(text: str) -> str:
    """A player's own words, in quotes and short enough for a sentence."""
    return f"“{text[:70]}…”" if len(text) > 70 else f"“{text}”"
