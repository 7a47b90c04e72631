"""The one error that players see."""

from collections.abc import Iterable
from typing import NamedTuple

from grammar.spans import Span


class Choice(NamedTuple):
    """One answer to a refusal that asks a question: its label, and the whole line to run instead."""

    label: str
    line: str
    consents: bool = False  # the line is unchanged and the press is the answer, so typing it would only ask again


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
