"""Words as they were typed."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache

from grammar.spans import Span
from grammar.text import fold, name_key, unquoted

_QUOTED = r""""(?:[^"]|"")+"(?![^\s,:=])|'[^'](?:[^']|'(?=\w))*'(?![^\s,:=])"""
_WORDS = re.compile(rf"(?P<note>(?<!\S)#(?: |$))|(?P<quoted>{_QUOTED})|[^\s,:]+|[,:]")


@dataclass(frozen=True)
class Word:
    at: Span
    quoted: bool = False

    @cached_property
    def text(self) -> str:
        return " ".join(unquoted(self.at.text).split()) if self.quoted else self.at.text

    @cached_property
    def key(self) -> str:
        return name_key(self.text)

    @cached_property
    def is_mark(self) -> bool:
        """Whether it is a comma or a colon."""
        return fold(self.at.text) in (",", ":")

    @cached_property
    def is_number(self) -> bool:
        return not self.quoted and self.key.lstrip("#").isdecimal()


@dataclass(frozen=True)
class Phrase:
    """Words in a row, such as a name."""

    line: str
    words: tuple[Word, ...]

    def __len__(self) -> int:
        return len(self.words)

    def __getitem__(self, which: slice) -> Phrase:
        words = self.words[which]
        return self if words is self.words else Phrase(self.line, words)

    @cached_property
    def at(self) -> Span:
        if not self.words:
            return Span(self.line, len(self.line), len(self.line))
        return self.words[0].at.through(self.words[-1].at)

    @property
    def quoted(self) -> bool:
        return len(self.words) == 1 and self.words[0].quoted

    @cached_property
    def text(self) -> str:
        return self.words[0].text if self.quoted else " ".join(self.at.text.split())

    @cached_property
    def key(self) -> str:
        return name_key(self.text)

    def before(self, *marks: str) -> Phrase:
        """The words up to the first of these."""
        ends = (index for index, word in enumerate(self.words) if not word.quoted and word.key in marks)
        return self[: next(ends, len(self))]


@lru_cache(maxsize=128)  # the reader asks again for each place where a name could end
def phrase_in(text: Span, most: int | None = None) -> Phrase:
    """The words of a stretch of a line, up to any note."""
    words: list[Word] = []
    for found in _WORDS.finditer(fold(text.line), text.start, text.end):
        if found["note"] or len(words) == most:
            break
        words.append(Word(Span(text.line, *found.span()), bool(found["quoted"])))
    return Phrase(text.line, tuple(words))
