"""All that a command can reach, for one attempt at it."""

from __future__ import annotations

from fractions import Fraction
from itertools import islice
from typing import Any

from bot.dice.mean import mean, quick_mean
from bot.dice.source import CountingSource, Source
from bot.game.creatures import Creatures
from bot.game.draft import Draft
from bot.game.forgetting import MOST_MEMBERS, ids_in
from bot.game.names import Roster
from bot.game.permissions import Permissions
from bot.game.request import Request
from bot.replies.viewer import TABLE, Viewer
from bot.rules.characters import Character
from bot.rules.rollers import NOTHING_ENTERED, Entered, TableRoller
from bot.rules.ruleset import Ruleset
from bot.storage.changes import Change
from bot.storage.entries import ChannelMove, Entry, LoggedCheck
from bot.storage.library import Library, LibraryWrite
from bot.storage.records import Snapshot, new_id
from bot.storage.store import Store
from bot.workers.job import Job
from grammar.dice_nodes import Expression

_LIGHT = 32  # characters or swings; that many at their limits take about 25 ms


class NeedsThread(Exception):
    """The command is too heavy for the event loop. It is played again from the start, in a thread."""


class NeedsWork(Exception):
    """The command must wait for a job. It is then played again from the start, with the result to hand."""

    def __init__(self, job: Job) -> None:
        self.job = job


class Context:
    def __init__(
        self,
        request: Request,
        snapshot: Snapshot,
        store: Store,
        source: Source,
        done: dict[Job, Any],
        library: Library | None = None,
        *,
        has_thread: bool = False,
    ) -> None:
        self.request = request
        self.caller = request.caller
        self.place = request.place
        self.store = store
        self.dice = CountingSource(source)
        self.draft = Draft(snapshot)
        self.permissions = Permissions(request.caller, self.draft)
        viewer = self.permissions.viewer
        self.creatures = Creatures(viewer, library)
        self.names = Roster(self.draft, viewer, self.creatures)
        self.library_write: LibraryWrite | None = None
        self.moves: dict[int, ChannelMove] = {}
        self.click: int | None = None  # set on a button that must not act twice within a moment
        self.tap: tuple[int, ...] = ()  # set on one that acts only once, so that the log can say that it has
        self.answering = 0  # of a roll that has waited, the stamp of its call; of a reroll, its chance's id
        self.checks: tuple[LoggedCheck, ...] = ()  # for the log
        self.acts = False  # set by an attack or an action, after which a new score no longer decides who is up
        self.consented = False  # the caller has pressed a button to agree to what this line will do
        self.took_charge = False  # the line has made the caller the GM, by hiding a character
        self.stamp = new_id()
        self.reply_campaign = snapshot.id
        self._done = done
        self._has_thread = has_thread
        self._saving: dict[int, Draft] = {}
        if snapshot.guild is None:  # a campaign begun outside Discord learns its server on first use there
            self.draft.guild = request.place.guild

    @property
    def ruleset(self) -> Ruleset:
        return self.draft.ruleset

    @property
    def viewer(self) -> Viewer:
        return self.permissions.viewer

    @property
    def audience(self) -> Viewer:
        """Who reads a reply that is not private."""
        return self.viewer if self.caller.is_operator else TABLE.among(self.draft.characters)

    @property
    def clicked(self) -> bool:
        return self.request.click is not None

    def roller(self, entered: Entered = NOTHING_ENTERED) -> TableRoller:
        return TableRoller(self.dice, entered)

    def waits_for_player(self, character: Character) -> bool:
        return character.owner is not None and self.ruleset.checks.players_roll

    async def latest_entries(self, count: int) -> list[Entry]:
        """Of the log, the newest first."""
        return await self.store.entries(self.draft.id, up_to=self.draft.before.last_entry, count=count)

    async def stamped_entry(self, number: int, stamp: int) -> Entry | None:
        """The log entry that a button names. A number alone can come round again, after a restore."""
        entry = await self.store.entry(self.draft.id, number)
        return entry if entry and entry.account.stamp == stamp else None

    def weigh(self, pieces: int) -> None:
        """Say, before any die is rolled, how many characters or swings the command is about to work through."""
        if pieces > _LIGHT:
            self.need_thread()

    def need_thread(self) -> None:
        """For a command that cannot tell its cost until it has paid it."""
        if not self._has_thread:
            raise NeedsThread

    def result_of(self, job: Job) -> Any:
        if job not in self._done:
            raise NeedsWork(job)
        return self._done[job]

    def mean(self, expression: Expression) -> Fraction:
        if (quick := quick_mean(expression)) is not None:
            return quick
        result: Fraction = self.result_of(Job(mean, (expression,), "Averaging those dice"))
        return result

    def save(self, draft: Draft) -> None:
        self._saving[draft.id] = draft

    def change(self) -> Change:
        if self._saving and (named := ids_in(self.request)):
            for draft in self._saving.values():
                draft.members |= set(islice(named - draft.members, max(0, MOST_MEMBERS - len(draft.members))))
        writes = [draft.write() for draft in self._saving.values()]
        interaction, moves = self.request.interaction, list(self.moves.values())
        return Change(self.place, self.draft.before, interaction, self.click, writes, moves, self.library_write)
