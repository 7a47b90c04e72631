"""The way every command goes: load, decide, commit, and only then answer."""

import asyncio
import logging
import random
from collections.abc import Callable, Coroutine
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from bot.dice.source import ByteSource, Source
from bot.game import jobs
from bot.game.cache import CampaignCache
from bot.game.catalog import Catalog
from bot.game.completion import complete
from bot.game.context import Context, NeedsThread, NeedsWork
from bot.game.creatures import NeedsLibrary
from bot.game.dispatching import ask, dispatch
from bot.game.request import Caller, Request, SlowAnswer, Watcher
from bot.game.suggestions import Trial
from bot.game.threads import Threads
from bot.replies.refusals import failure_reply, refusal_reply
from bot.replies.reply import UNSAVED, Picture, Reply
from bot.rules.ruleset import Ruleset
from bot.rules.state import CampaignSettings
from bot.rulesets import ruleset_of
from bot.storage.changes import Change
from bot.storage.database import WAIT_SECONDS, StorageError, UnconfirmedWrite
from bot.storage.deadlines import Deadline
from bot.storage.library import Library
from bot.storage.records import Place, Snapshot, new_id
from bot.storage.store import Store
from bot.storage.writing import DOUBLE_CLICK, DUPLICATE
from bot.workers.job import Job, Progress
from bot.workers.pool import WorkerPool, Workers
from grammar.refusal import Refusal
from grammar.text import checked_line

log = logging.getLogger(__name__)

T = TypeVar("T")
Fresh = Callable[[], Context]  # makes a context whose draft is untouched
_ATTEMPTS = 40
_LETTERS_A_PIECE, _MACROS_A_PIECE = 5, 10  # that cost about as much as one character does
_COMMAND_ROOM = 24
_GLANCE_SECONDS = 1.0  # for what can do without the database
_UNWATCHED = Watcher()
_APOLOGY = "Sorry, that went wrong on my side, and it has been logged. /log shows whether anything was saved."
_NO_DATABASE = "I could not reach my database, so nothing was changed. Please try again in a moment."
_UNCONFIRMED = "I lost my database just as I was saving that, so it may have happened. Check /log before you try again."


async def _run(pool: WorkerPool, request: Request, progress: Progress | None, job: Job) -> Any:
    return await pool.run(job, request.caller.id, progress, server=request.place.guild)


def _weight(request: Request, snapshot: Snapshot) -> int:
    """What is known of a command's cost before it is read: any command may pass over the whole campaign."""
    line, macros = len(request.text) // _LETTERS_A_PIECE, len(snapshot.macros) // _MACROS_A_PIECE
    return max(len(snapshot.characters), len(snapshot.open_rolls.owed), line, macros)


class Game:
    """Plays a catalog's commands against a store.

    A command is decided on the last snapshot seen of its campaign. The database then accepts the
    result only if that snapshot is still current; if it is not, the command is decided again. So
    the cache saves a read, and correctness never rests on it.
    """

    def __init__(
        self, catalog: Catalog, store: Store, source: Source | None = None, workers: Workers | None = None
    ) -> None:
        self.catalog = catalog
        self.store = store
        self.source = source or ByteSource()
        self.workers = workers or Workers()
        self._cache = CampaignCache()
        self._threads = Threads()

    async def close(self) -> None:
        await self._threads.close()
        await self.workers.close()
        await self.store.database.close()

    def read_line(self, line: str, place: Place, caller: Caller) -> Request | Reply:
        """A whole typed line as a request, or the refusal of it."""
        try:
            command, text = self.catalog.split(checked_line(line, allowance=_COMMAND_ROOM))
        except Refusal as refusal:
            return refusal_reply(refusal, "", "", spell_out=True)
        return Request(place, caller, command, text)

    async def play(self, request: Request, watcher: Watcher = _UNWATCHED) -> Reply | None:
        """The reply, whatever happens. None means that this interaction has been answered already."""
        command = self.catalog.commands.get(request.command)
        stands_alone = command is not None and command.stands_alone
        deadline = Deadline(self.store.database, _GLANCE_SECONDS if stands_alone else WAIT_SECONDS)
        try:
            answer = await (self._answer_alone if stands_alone else self._settle)(request, watcher, deadline)
            if not isinstance(answer, SlowAnswer):
                return answer
            deadline.renew_at_each_step()
            watcher.expect(private=answer.private)
            run = partial(_run, self.workers.slow if answer.long else self.workers.quick, request, watcher.progress)
            reply = answer.finish(await (run(answer.job) if isinstance(answer.job, Job) else answer.job(run)))
            reply.private = answer.private
            return reply
        except Refusal as refusal:
            return self._refused(refusal, request)
        except StorageError as error:
            log.error("database unavailable: %s", error)
            return failure_reply(_UNCONFIRMED if isinstance(error, UnconfirmedWrite) else _NO_DATABASE)
        except Exception:
            log.exception("command failed", extra={"command": request.command or "button"})
            return failure_reply(_APOLOGY)

    async def draw(self, picture: Picture, request: Request) -> bytes | None:
        """A PNG, or None if it cannot be had now. The text holds all that a picture does, so it can go alone."""
        try:
            job = Job(jobs.draw_picture, (picture.subject,), "The picture")
            image: bytes = await _run(self.workers.quick, request, None, job)
        except Refusal:
            return None
        except Exception:
            log.exception("picture failed")
            return None
        return image

    async def suggest(self, request: Request) -> list[str]:
        """Whole lines that the text might become."""
        store = Store(Deadline(self.store.database, WAIT_SECONDS / 2), self.store.now)  # it cannot be deferred
        with suppress(Refusal, StorageError):
            snapshot = await self._current(store, request.place)
            if command := self.catalog.commands.get(request.command):
                return await self._attempt(lambda fresh: complete(command, fresh()), store, request, snapshot, {})
        return []

    async def ruleset_at(self, place: Place) -> Ruleset:
        """For a form, which cannot be deferred. With no database it is the last one seen here, or the default."""
        snapshot = self._cache.get(place)
        with suppress(StorageError):
            snapshot = await self._current(Store(Deadline(self.store.database, _GLANCE_SECONDS), self.store.now), place)
        return ruleset_of(snapshot.charter if snapshot else CampaignSettings())

    async def _current(self, store: Store, place: Place) -> Snapshot:
        snapshot = self._cache.get(place)
        if snapshot is None or await store.commit(Change(place, snapshot)):
            return await self._load(store, place)
        return snapshot

    async def _answer_alone(self, request: Request, watcher: Watcher, deadline: Deadline) -> Reply | SlowAnswer | None:
        store, blank = Store(deadline, self.store.now), Snapshot(new_id(), request.place.guild, request.place.root)
        answer, _ = await self._attempt(self._decide, store, request, blank, {})
        return answer

    async def _settle(self, request: Request, watcher: Watcher, deadline: Deadline) -> Reply | SlowAnswer | None:
        store = Store(deadline, self.store.now)
        done: dict[Job, Any] = {}
        while True:
            # Taking turns within a campaign keeps its commands in order, and spares them needless retries.
            await deadline.take_turn(lock := self._cache.lock(request.place))
            try:
                return await self._transact(store, request, done, watcher)
            except NeedsWork as need:
                job = need.job
            finally:
                lock.release()
            done[job] = await _run(self.workers.quick, request, None, job)

    async def _transact(
        self, store: Store, request: Request, done: dict[Job, Any], watcher: Watcher
    ) -> Reply | SlowAnswer | None:
        snapshot = self._cache.get(request.place)
        for attempt in range(_ATTEMPTS):
            snapshot = snapshot or await self._load(store, request.place)
            answer, change = await self._attempt(self._decide, store, request, snapshot, done)
            conflict = await store.commit(change)
            if conflict is None:
                self._cache.keep_written(change)
                watcher.saved(change)
                return answer
            if conflict == DUPLICATE:
                return None
            if conflict == DOUBLE_CLICK:
                raise Refusal("That looked like a double click, so I acted once.", example="")
            snapshot = None
            if attempt:  # another process is busy with this campaign
                await asyncio.sleep(random.uniform(0, 0.005 * attempt))
        raise StorageError("The campaign kept changing under a command.")

    async def _attempt(
        self,
        work: Callable[[Fresh], Coroutine[Any, Any, T]],
        store: Store,
        request: Request,
        snapshot: Snapshot,
        done: dict[Job, Any],
    ) -> T:
        """Do the work, starting over whenever it turns out to need the caller's library, or a thread."""
        library: Library | None = None
        has_thread = False

        def fresh(store: Store) -> Context:
            context = Context(request, snapshot, store, self.source, done, library, has_thread=has_thread)
            context.weigh(_weight(request, snapshot))
            return context

        def start(store: Store) -> Coroutine[Any, Any, T]:
            return work(partial(fresh, store))

        while True:
            try:
                if has_thread:
                    return await self._threads.run(start, store, request.caller.id)
                return await start(store)
            except NeedsLibrary:
                library = await store.library(request.caller.id)
            except NeedsThread:
                has_thread = True

    async def _decide(self, fresh: Fresh) -> tuple[Reply | SlowAnswer, Change]:
        context = fresh()
        try:
            answer = await dispatch(self.catalog, context)
            change = context.change()
        except Refusal as raised:
            refused, context = context.request, fresh()
            refusal = await Trial(self.catalog, fresh).checked(refused, raised)
            answer = self._refused(refusal, refused, context.ruleset)
            if refusal.choices and refused.has_buttons:
                answer.buttons = ask(context, refused, refusal.choices)
            change = context.change()
        if isinstance(answer, Reply):
            for reply in filter(None, (answer, answer.announcement)):
                reply.campaign = context.reply_campaign if change.writes or change.home.revision else UNSAVED
        return answer, change

    async def _load(self, store: Store, place: Place) -> Snapshot:
        snapshot = await store.load(place)
        self._cache.keep(place, snapshot)
        return snapshot

    def _refused(self, refusal: Refusal, request: Request, ruleset: Ruleset | None = None) -> Reply:
        command = self.catalog.commands.get(request.command)
        command = command.in_system(ruleset) if command and ruleset else command
        usual = command.example if command and command.examples[0] else ""
        return refusal_reply(refusal, request.command, usual, spell_out=not request.has_buttons)
