"""One attempt at one command: who is calling, what they may do, and what is to be saved."""

from bot.workers.job import Job

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

from bot.dice.mean import mean, quick_mean
from bot.dice.source import CountingSource, Source
from bot.game.request import Request
from bot.game.table import Table
from bot.replies.reply import Action, Button, Reply
from bot.replies.text import clipped
from bot.rules.campaign import Setup
from bot.rules.character import Character
from bot.rules.systems import VOCABULARY
from bot.storage.records import Change, Entry, Snapshot, Story, Tally, Undo, new_id
from bot.storage.store import Store
from grammar.dice_nodes import Expression
from grammar.parser import Parser
from grammar.refusal import Refusal

PARSER = Parser(VOCABULARY)
_DETAILS_SIZE = 16_000


class NeedsWork(Exception):
    """The command must wait for a job. It is then played again from the start, with the result to hand."""

    def __init__(self, job: Job) -> None:
        self.job = job


class Session:
    def __init__(
        self, request: Request, snapshot: Snapshot, store: Store, source: Source, done: dict[Job, Any]
    ) -> None:
        self.caller = request.caller
        self.place = request.place
        self.command = request.command
        self.upload = request.upload
        self.store = store
        self.dice = CountingSource(source)
        self.table = Table(snapshot)
        self.bindings: dict[int, int | None] = {}
        self.click: int | None = None
        self.reply_campaign = snapshot.id
        self.stamp = new_id()
        self._request = request
        self._done = done
        self._saving: dict[int, Table] = {}
        if snapshot.guild is None:  # a campaign begun in the terminal learns its server on first use there
            self.table.guild = request.place.guild

    @property
    def clicked(self) -> bool:
        return self._request.click is not None

    def may_run(self, setup: Setup) -> bool:
        return self.caller.at_terminal or not setup.gms or self.caller.id in setup.gms

    @property
    def is_gm(self) -> bool:
        return self.may_run(self.table.setup)

    @property
    def is_named_gm(self) -> bool:
        """An open table makes everyone the GM, but that must not open other people's secret rolls."""
        return self.caller.at_terminal or self.caller.id in self.table.setup.gms

    def controls(self, character: Character) -> bool:
        return self.is_gm or character.owner == self.caller.id

    def require_gm(self, to: str) -> None:
        if not self.is_gm:
            raise Refusal(f"Only the GM can {to}.", example="")

    def require_control(self, characters: Iterable[Character], to: str) -> None:
        for character in characters:
            if not self.controls(character):
                raise Refusal(f"{character.name} is not yours, so only its owner or the GM can {to}.", example="")

    def require_sight(self, characters: Iterable[Character]) -> None:
        for character in characters:
            if character.hidden and not self.is_gm:
                raise Refusal(f"{character.name} is hidden, so only the GM can use its numbers.", example="")

    def result_of(self, job: Job) -> Any:
        if job not in self._done:
            raise NeedsWork(job)
        return self._done[job]

    def mean(self, expression: Expression) -> Fraction:
        if (quick := quick_mean(expression)) is not None:
            return quick
        result: Fraction = self.result_of(Job(mean, (expression,), "Averaging those dice"))
        return result

    def save(self, table: Table) -> None:
        self._saving[table.id] = table

    def log(self, story: Story, undo: Undo | None, table: Table | None = None) -> int:
        """Add the command's log entry, which is what makes it a write. Returns the entry's number."""
        table = table or self.table
        table.entry = Entry(table.next_entry, self.store.now(), self.caller.id, replace(story, stamp=self.stamp), undo)
        table.enrol(self.caller.id)
        self.reply_campaign = table.id
        if self.dice.d20s:
            table.d20s = _tallied(table.d20s, self.dice.d20s, secret=story.details is not None)
        self.save(table)
        return table.entry.number

    def record(
        self,
        build: Callable[[bool], Reply],
        summary: str,
        subjects: Sequence[Character] = (),
        *,
        working: str = "",
        secret: bool = False,
        typed_secret: bool = False,
        undo: Undo | None = None,
        table: Table | None = None,
    ) -> Reply:
        """Log a change that can be undone, and make its reply.

        `build(True)` is the reply with every number, and `build(False)` leaves out what is hidden.
        `typed_secret` says that the line itself holds hidden numbers. Anyone can read the line
        behind a public reply, so then the caller is answered in private and the table is told apart.
        """
        full = build(True)
        secret = secret or any(character.hidden for character in subjects)
        details = clipped(full.text, _DETAILS_SIZE) if secret else None
        story = Story(clipped(summary, 400), working, tuple(character.id for character in subjects), details)
        number = self.log(story, undo or self.table.overwritten(), table)
        undo_button = Button("Undo", Action.UNDO, (number, self.stamp))
        full.buttons.append(undo_button)
        if not secret:
            return full
        public = build(False)
        public.buttons += [Button("Details", Action.DETAILS, (number,)), undo_button]
        if typed_secret and not self.caller.at_terminal:
            return replace(full if self.is_gm else public, private=True, ping=None, announcement=public)
        public.full = full
        return public

    def confide(
        self, build: Callable[[bool], Reply], summary: str, subjects: Sequence[Character], working: str = ""
    ) -> Reply:
        """`record` for a change to sheets. If any of them is hidden, the table is told nothing at all."""
        reply = self.record(build, summary, subjects, working=working, typed_secret=True)
        reply.announcement = None
        return reply

    def change(self) -> Change:
        writes = [table.write() for table in self._saving.values()]
        return Change(self.place, self.table.before, self._request.interaction, self.click, writes, self.bindings)


def _tallied(tally: Tally, faces: list[int], *, secret: bool) -> Tally:
    counts = list(tally.secret if secret else tally.open)
    for face in faces:
        counts[face - 1] += 1
    return Tally(tally.open, tuple(counts)) if secret else Tally(tuple(counts), tally.secret)
