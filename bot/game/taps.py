"""A command that is put together by tapping. Each control holds the choices so far, so nothing waits in memory."""

from collections.abc import Sequence
from typing import TypeVar

from bot.game.context import Context
from bot.replies.reply import Option, number_for
from grammar.refusal import Refusal

T = TypeVar("T")
_ENTRIES_SEARCHED = 500


class Unpicked(Exception):
    """The command needs one more choice."""

    def __init__(self, question: str, options: Sequence[Option]) -> None:
        self.question, self.options = question, options


class Taps:
    """Plays back the choices that a control holds, and asks for the first that it lacks."""

    def __init__(self, numbers: Sequence[int]) -> None:
        self._waiting = list(numbers)
        self.chosen: list[int] = []

    def take(self) -> int:
        self.chosen.append(self._waiting.pop(0))
        return self.chosen[-1]

    def pick(self, question: str, options: Sequence[tuple[Option, T]], *, unless_obvious: bool = False) -> T:
        if not self._waiting and unless_obvious and len(options) == 1:
            self._waiting.append(options[0][0].value)
        if not self._waiting:
            raise Unpicked(question, [option for option, _ in options])
        value = self.take()
        for option, meaning in options:
            if option.value == value:
                return meaning
        raise Refusal("That choice is not open any more. Start again from the turn or the tracker.", example="")


def named_option(name: str, label: str = "", description: str = "") -> Option:
    return Option(number_for(name), label or name, description)


async def act_once(context: Context, tap: tuple[int, ...], since: int) -> None:
    """Refuse a control that has acted since the log entry `since`, unless that has been undone."""
    campaign = context.draft.before
    count = campaign.last_entry - since
    if not 0 <= count <= _ENTRIES_SEARCHED:
        raise Refusal("That is too old. Start again from the turn or the tracker.", example="")
    entries = await context.store.entries(campaign.id, up_to=campaign.last_entry, count=count) if count else []
    if any(each.account.tap == tap and not each.undone for each in entries):
        raise Refusal("That has been done already.", example="/log")
    context.tap = tap
