"""The way every command goes: load, decide, commit, and only then answer."""

from bot.workers.job import Job

import asyncio
import logging
import random
from contextlib import suppress
from typing import Any
from weakref import WeakValueDictionary

from cachetools import LRUCache

from bot.dice.source import ByteSource, Source
from bot.game import handlers, jobs
from bot.game.catalog import COMMANDS, split_command
from bot.game.completion import complete
from bot.game.request import Caller, Later, Request, Watcher
from bot.game.session import PARSER, NeedsWork, Session
from bot.replies.refusals import failure_reply, refusal_reply
from bot.replies.reply import Action, Button, Picture, Reply
from bot.storage.database import StorageError, UnconfirmedWrite
from bot.storage.records import Change, Place, Question, Snapshot, new_id
from bot.storage.store import Store
from bot.storage.writing import DOUBLE_CLICK, DUPLICATE
from bot.workers.pool import Workers
from grammar.parser import checked_line
from grammar.refusal import Refusal

log = logging.getLogger(__name__)

_ATTEMPTS = 40
_CACHED_CHARACTERS = 4_000
_COMMAND_ROOM = 24
_UNWATCHED = Watcher()
_APOLOGY = "Sorry, that went wrong on my side, and it has been logged. /log shows whether anything was saved."
_NO_DATABASE = "I could not reach my database, so nothing was changed. Please try again in a moment."
_UNCONFIRMED = "I lost my database just as I was saving that. Check /log before you try again."


class Game:
    """Plays commands against a store.

    A command is decided on the last snapshot seen of its campaign. The database then accepts the
    result only if that snapshot is still current; if it is not, the command is decided again. So
    the cache saves a read, and correctness never rests on it.
    """

    def __init__(self, store: Store, source: Source | None = None, workers: Workers | None = None) -> None:
        self.store = store
        self.source = source or ByteSource()
        self.workers = workers or Workers()
        self._snapshots: LRUCache[int, Snapshot] = LRUCache(_CACHED_CHARACTERS, _weight)
        self._queues: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    async def close(self) -> None:
        await self.workers.close()
        await self.store.database.close()

    def read_line(self, line: str, place: Place, caller: Caller) -> Request | Reply:
        """A whole typed line as a request, or the refusal of it."""
        try:
            command, text = split_command(PARSER, checked_line(line, allowance=_COMMAND_ROOM))
        except Refusal as refusal:
            return refusal_reply(refusal, "", "", spell_out=True)
        return Request(place, caller, command, text)

    async def play(self, request: Request, watcher: Watcher = _UNWATCHED) -> Reply | None:
        """The reply, whatever happens. None means that this interaction has been answered already."""
        try:
            answer = await self._settle(request)
            if not isinstance(answer, Later):
                return answer
            watcher.expect(private=answer.private)
            pool = self.workers.slow if answer.slow else self.workers.quick
            reply = answer.finish(await pool.run(answer.job, request.caller.id, watcher.progress))
            reply.private = answer.private
            return reply
        except Refusal as refusal:
            return _refused(refusal, request.command, request.caller)
        except StorageError as error:
            log.error("database unavailable: %s", error)
            return failure_reply(_UNCONFIRMED if isinstance(error, UnconfirmedWrite) else _NO_DATABASE)
        except Exception:
            log.exception("command failed", extra={"command": request.command or "button"})
            return failure_reply(_APOLOGY)

    async def draw(self, picture: Picture, caller: Caller) -> bytes | None:
        """A PNG, or None if it cannot be had now. The text holds all that a picture does, so it can go alone."""
        try:
            image: bytes = await self.workers.quick.run(
                Job(jobs.draw_picture, (picture.subject,), "The picture"), caller.id
            )
        except Refusal:
            return None
        except Exception:
            log.exception("picture failed")
            return None
        return image

    async def suggest(self, request: Request) -> list[str]:
        """Whole lines that the text might become."""
        with suppress(Refusal, StorageError):
            snapshot = self._snapshots.get(request.place.channel)
            if snapshot is None or await self.store.commit(Change(request.place, snapshot)):
                snapshot = await self._load(request.place)
            return await complete(Session(request, snapshot, self.store, self.source, {}), request.text)
        return []

    async def _settle(self, request: Request) -> Reply | Later | None:
        done: dict[Job, Any] = {}
        # Taking turns within a channel keeps its commands in order, and spares them needless retries.
        queue = self._queues.setdefault(request.place.root, asyncio.Lock())
        while True:
            try:
                async with queue:
                    return await self._transact(request, done)
            except NeedsWork as need:
                done[need.job] = await self.workers.quick.run(need.job, request.caller.id)

    async def _transact(self, request: Request, done: dict[Job, Any]) -> Reply | Later | None:
        place = request.place
        for attempt in range(_ATTEMPTS):
            snapshot = self._snapshots.get(place.channel) or await self._load(place)
            session = Session(request, snapshot, self.store, self.source, done)
            try:
                answer = await handlers.dispatch(session, request)
            except Refusal as refusal:
                session, answer = self._ask_or_refuse(refusal, request, session)
            if isinstance(answer, Reply):
                _stamp(answer, session.reply_campaign)
            change = session.change()
            conflict = await self.store.commit(change)
            if conflict is None:
                self._remember(change)
                return answer
            if conflict == DUPLICATE:
                return None
            if conflict == DOUBLE_CLICK:
                raise Refusal("That looked like a double click, so I acted once.", example="")
            self._snapshots.pop(place.channel, None)
            if attempt:  # another process is busy with this campaign
                await asyncio.sleep(random.uniform(0, 0.005 * attempt))
        raise StorageError("The campaign kept changing under a command.")

    def _ask_or_refuse(self, refusal: Refusal, request: Request, failed: Session) -> tuple[Session, Reply]:
        """Drop the draft. A refusal with choices keeps them in the database, so that its buttons outlive a restart."""
        session = Session(request, failed.table.before, self.store, self.source, {})
        reply = _refused(refusal, failed.command, request.caller)
        if refusal.choices and not request.caller.at_terminal:
            lines = tuple(choice.line for choice in refusal.choices)
            question = Question(
                new_id(), request.caller.id, failed.command, lines, failed.upload.content if failed.upload else None
            )
            session.table.asked = question
            session.table.enrol(request.caller.id)
            session.save(session.table)
            reply.buttons = [
                Button(choice.label, Action.ANSWER, (question.id, index))
                for index, choice in enumerate(refusal.choices)
            ]
        return session, reply

    async def _load(self, place: Place) -> Snapshot:
        snapshot = await self.store.load(place)
        if snapshot.revision:
            self._snapshots[place.channel] = snapshot
        return snapshot

    def _remember(self, change: Change) -> None:
        if change.bindings:
            self._snapshots.pop(change.place.channel, None)
            return
        for write in change.writes:
            if write.before is change.home:
                self._snapshots[change.place.channel] = write.after


def _weight(snapshot: Snapshot) -> int:
    """Roughly, in characters. It must stay under the cache's size, which refuses anything larger."""
    return min(_CACHED_CHARACTERS, 2 + len(snapshot.characters) + (len(snapshot.macros) + len(snapshot.members)) // 10)


def _refused(refusal: Refusal, command: str, caller: Caller) -> Reply:
    usual = COMMANDS[command].example if command in COMMANDS and COMMANDS[command].examples[0] else ""
    return refusal_reply(refusal, command, usual, spell_out=caller.at_terminal)


def _stamp(reply: Reply, campaign: int) -> None:
    reply.campaign = campaign
    if reply.announcement:
        reply.announcement.campaign = campaign
