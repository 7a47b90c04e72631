"""What a front end hands to the game."""

from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple

from bot.replies.reply import ButtonKind, File, Reply
from bot.storage.changes import Change
from bot.storage.records import Place
from bot.workers.job import Job
from grammar.values import immutable


class Caller(NamedTuple):
    id: int
    manages_channels: bool = False
    is_operator: bool = False  # runs the program itself, and so is always the GM and keeps no secrets


class Click(NamedTuple):
    kind: ButtonKind
    campaign: int
    numbers: tuple[int, ...]


@immutable
class Request:
    """A command and its text, or a click."""

    place: Place
    caller: Caller
    command: str = ""
    text: str = ""
    click: Click | None = None
    upload: File | None = None
    interaction: int | None = None  # given twice, it is applied once
    has_buttons: bool = True  # without them, lists are not paged, and a question spells out its answers


RunJob = Callable[[Job], Awaitable[Any]]
Errand = Callable[[RunJob], Awaitable[Any]]  # slow work in many steps, of which some are jobs


class SlowAnswer(NamedTuple):
    """The answer to a command that is slow, and leaves its draft alone. Its job runs once the campaign is free."""

    job: Job | Errand
    finish: Callable[[Any], Reply]
    private: bool
    long: bool = False  # a simulation, which runs for as long as it is asked to


class LineToPlay(NamedTuple):
    """A control's answer, when it stands for a command. The line is played as if typed, with every check."""

    line: str
    finish: Callable[[Reply], Reply] = lambda reply: reply


class Watcher:
    """What a front end can learn before the reply is ready."""

    def expect(self, *, private: bool) -> None:
        """The reply will be private, or public, unless something goes wrong."""

    def progress(self, fraction: float) -> None:
        """A long job has got this far."""

    def saved(self, change: Change) -> None:
        """The database has accepted this."""
