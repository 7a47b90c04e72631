"""Places in a typed line."""

from __future__ import annotations

from typing import NamedTuple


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

    def removed(self) -> str:
        return " ".join(self.replaced("").split())

    def through(self, last: Span) -> Span:
        return Span(self.line, self.start, last.end)


def whole(line: str) -> Span:
    return Span(line, 0, len(line))
