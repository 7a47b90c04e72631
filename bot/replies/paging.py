"""Long lists, a page at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from bot.replies.reply import Button, ButtonKind

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Page(Generic[T]):
    items: Sequence[T]
    number: int
    count: int

    @property
    def label(self) -> str:
        return f" · page {self.number} of {self.count}" if self.count > 1 else ""

    def buttons(self, kind: ButtonKind, *extra: int) -> list[Button]:
        steps = (("Previous", self.number - 1), ("More", self.number + 1))
        return [Button(label, kind, (number, *extra)) for label, number in steps if 1 <= number <= self.count]


def page_of(items: Sequence[T], number: int, size: int | None) -> Page[T]:
    """With no `size`, everything is on one page."""
    size = size or len(items) or 1
    count = max(1, -(-len(items) // size))
    number = min(max(number, 1), count)
    return Page(items[(number - 1) * size : number * size], number, count)
