"""The one error that players see."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from grammar.spans import Span


class Choice(NamedTuple):
    """One answer to a refusal that asks a question: its label, and the whole line to run instead."""

    label: str
    line: str  # the command's text, or with a leading slash, a whole other command
    consents: bool = False  # the line is unchanged and the press is the answer, so typing it would only ask again


def mend(at: Span, text: str, label: str = "") -> Choice:
    """The user's own line, with other words in that place. A comma that the new words leave idle is dropped."""
    before, after = at.line[: at.start].rstrip(), at.line[at.end :]
    if text.startswith(","):
        before, text = (before, text[1:].lstrip()) if before[-1:] in ",:" else (before + ",", text[1:].lstrip())
    if text.endswith(",") and re.match(r"\s*(?:$|[,#)]|(?:vs|by|versus|against)\b)", after):
        text = text[:-1]
    space = " " * bool(before and (at.line[at.start - 1] == " " or before[-1] == ","))
    return Choice(label or text.strip(","), f"{before}{space}{text}{after}")


class Refusal(Exception):
    """Input that cannot be played. The message is a sentence for the player, and nothing has changed.

    `choices` are the user's own line, mended. The engine tries each, and offers only those that lead somewhere.
    `example` is a stock line, or another command that may help. None is the command's usual one, and "" is none.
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


class Ambiguity(Refusal):
    """A line with several meanings, which are its choices. If none of them can be played, the player is told why."""
