"""A command that is put together by tapping. Each control holds the choices so far, so nothing waits in memory."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from bot.game.context import Context
from bot.replies.reply import Option, number_for
from grammar.refusal import Refusal

T = TypeVar("T")
Options = Sequence[tuple[Option, T]]  # each with what it means
_ENTRIES_SEARCHED = 500
_SHORT = 999_999
_GONE = "That choice is not open any more. Start again from the turn or the tracker."


class Extras(NamedTuple):
    """What may be added before a question is answered. It is then asked again."""

    prompt: str = ""
    options: Sequence[Option] = ()


_NO_EXTRAS = Extras()


@dataclass
class Unpicked(Exception):
    """The command needs one more choice."""

    question: str
    options: Sequence[Option]
    likely: Sequence[Option] | None = None  # those that get buttons, if not the first few
    several: bool = False
    extras: Extras = _NO_EXTRAS


class Taps:
    """Plays back the choices that a control holds, and asks for the first that it lacks."""

    def __init__(self, numbers: Sequence[int]) -> None:
        self._waiting = list(numbers)
        self.chosen: list[int] = []
        self.earlier: list[int] | None = None  # the choices before the last that was asked for

    @property
    def used_up(self) -> bool:
        return not self._waiting

    def take(self) -> int:
        self.chosen.append(self._waiting.pop(0))
        return self.chosen[-1]

    def pick(
        self, question: str, options: Options[T], *, unless_obvious: bool = False, likely: list[Option] | None = None
    ) -> T:
        if not options:
            raise Refusal(_GONE, example="")
        is_obvious = unless_obvious and len(options) == 1
        if self.used_up and is_obvious:
            self._waiting.append(options[0][0].value)
        if self.used_up:
            raise Unpicked(question, [option for option, _ in options], likely)
        self.earlier = self.earlier if is_obvious else list(self.chosen)
        value = self.take()
        for option, meaning in options:
            if option.value == value:
                return meaning
        raise Refusal(_GONE, example="")

    def extras(self, options: Options[T]) -> Iterator[T]:
        """Those that were added before the last choice. Their numbers alone are negative."""
        while self._waiting and self._waiting[0] < 0:
            yield self.pick("", options)

    def pick_last(self, question: str, options: Options[T], *, several: bool, extras: Extras = _NO_EXTRAS) -> list[T]:
        """Nothing is asked after it, so all the numbers that are left are its own."""
        if self.used_up:
            raise Unpicked(question, [option for option, _ in options], None, several, extras)
        return [self.pick(question, options) for _ in range(len(self._waiting) if several else 1)]


def named_option(name: str, label: str = "", description: str = "") -> Option:
    return Option(number_for(name), label or name, description)


def extra_option(name: str, description: str = "") -> Option:
    """Its number is short, so that a control has room for several."""
    return Option(-1 - number_for(name) % _SHORT, name, description)


def numbers(wanted: range) -> Options[int]:
    return [(Option(each, str(each)), each) for each in wanted]


async def act_once(context: Context, tap: tuple[int, ...], since: int, size: int | None = None) -> None:
    """Refuse a control that has acted since the log entry `since`, unless that has been undone.

    With a `size`, only that many of its numbers tell it from another.
    """
    count = context.draft.before.last_entry - since
    if not 0 <= count <= _ENTRIES_SEARCHED:
        raise Refusal("That is too old. Start again from the turn or the tracker.", example="")
    entries = await context.latest_entries(count) if count else []
    if any(each.account.tap[:size] == tap[:size] and not each.undone for each in entries):
        raise Refusal("That has been done already.", example="/log")
    context.tap = tap
