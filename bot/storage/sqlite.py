"""SQLite through aiosqlite. Writes that are waiting share one trip to its thread, and one commit."""

from __future__ import annotations

import asyncio
import sqlite3
import threading
from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import aiosqlite

from bot.storage import sqlite_file
from bot.storage.database import TOO_SLOW, WAIT_SECONDS, Row, Statement, StorageError
from bot.storage.migrations import Migration, migrations

T = TypeVar("T")
Verdict = str | None | Exception
_FULL_BATCH = 64
_TURNS_TO_ARRIVE = 4  # of the event loop, from a gateway frame to its command's write


class _Write(NamedTuple):
    statements: Sequence[Statement]
    done: asyncio.Future[Verdict]
    claim: threading.Lock  # taken once: by the thread to apply the write, or by the loop to withdraw it

    def settle(self, verdict: Verdict) -> None:
        if not self.done.done():
            self.done.set_result(verdict)

    def withdraw(self) -> None:
        if self.claim.acquire(blocking=False):
            self.settle(StorageError(TOO_SLOW))


class _Connection(aiosqlite.Connection):
    """aiosqlite makes a trip to its thread for each call. This makes one for a whole transaction."""

    def __init__(self, path: Path) -> None:
        super().__init__(partial(sqlite_file.connect, path), iter_chunk_size=64)

    async def run(self, work: Callable[[sqlite3.Connection, Any], T], argument: object) -> T:
        with sqlite_file.explained("use the database"):
            result: T = await self._execute(work, self._conn, argument)  # type: ignore[no-untyped-call]
        return result


class SqliteDatabase:
    def __init__(self, writer: _Connection, reader: _Connection) -> None:
        self._writer = writer
        self._reader = reader  # its own, so that a read never queues behind a commit or a lock
        self._waiting: list[_Write] = []
        self._committing: asyncio.Task[None] | None = None
        self._last_batch = 0

    @classmethod
    async def open(cls, path: Path, scripts: Sequence[Migration] | None = None) -> SqliteDatabase:
        await asyncio.to_thread(sqlite_file.prepare, path, scripts or migrations())
        writer, reader = _Connection(path), _Connection(path)
        async with AsyncExitStack() as on_failure:
            with sqlite_file.explained(f"open the database {path}"):
                await on_failure.enter_async_context(writer)
                await reader
            on_failure.pop_all()
        return cls(writer, reader)

    async def read(self, *queries: Statement) -> list[list[Row]]:
        return await self._reader.run(_read, queries)

    async def write(self, statements: Sequence[Statement], seconds: float = WAIT_SECONDS) -> str | None:
        loop = asyncio.get_running_loop()
        write = _Write(statements, loop.create_future(), threading.Lock())
        self._waiting.append(write)
        if self._committing is None:
            self._committing = asyncio.create_task(self._commit_waiting())
        timer = loop.call_later(seconds, write.withdraw)
        verdict = await write.done
        timer.cancel()
        if isinstance(verdict, sqlite3.Error):
            raise StorageError(f"Could not write to the database: {verdict}.") from verdict
        if isinstance(verdict, Exception):
            raise verdict
        return verdict

    async def _commit_waiting(self) -> None:
        try:
            while self._waiting:
                if self._last_batch > 1 or self._waiting[1:]:
                    await self._let_others_join()
                batch, self._waiting, self._last_batch = self._waiting, [], len(self._waiting)
                try:
                    verdicts = await self._writer.run(_commit, batch)
                except Exception as error:
                    verdicts = [error] * len(batch)
                for write, verdict in zip(batch, verdicts, strict=True):
                    write.settle(verdict)
        finally:
            self._committing = None

    async def _let_others_join(self) -> None:
        """Under load, let the commands that have already arrived reach their writes. This never waits on a clock."""
        joined = 0
        while joined < len(self._waiting) < _FULL_BATCH:
            joined = len(self._waiting)
            for _ in range(_TURNS_TO_ARRIVE):
                await asyncio.sleep(0)

    async def close(self) -> None:
        if self._committing:
            await self._committing
        await self._reader.close()
        await self._writer.close()


def _read(connection: sqlite3.Connection, queries: Sequence[Statement]) -> list[list[Row]]:
    if len(queries) > 1:
        connection.execute("BEGIN")
    try:
        return [connection.execute(sqlite_file.in_dialect(query.sql), query.parameters).fetchall() for query in queries]
    finally:
        connection.rollback()


def _commit(connection: sqlite3.Connection, batch: list[_Write]) -> list[Verdict]:
    """Commit the batch together. A write that fails is left out and the rest are run again, which is rare."""
    try:
        connection.execute("BEGIN IMMEDIATE")  # this is what waits for a lock, so writes are claimed after it
        verdicts: list[Verdict] = [None if each.claim.acquire(False) else StorageError(TOO_SLOW) for each in batch]
        while not _apply_all(connection, batch, verdicts):
            connection.rollback()
            if None not in verdicts:
                return verdicts
            connection.execute("BEGIN IMMEDIATE")
        connection.execute("COMMIT")
        return verdicts
    finally:
        if connection.in_transaction:
            connection.rollback()


def _apply_all(connection: sqlite3.Connection, batch: list[_Write], verdicts: list[Verdict]) -> bool:
    """Apply those with no verdict yet. Stops at one that fails, and gives it its verdict."""
    for index, write in enumerate(batch):
        if verdicts[index] is None and (failure := _apply(connection, write.statements)):
            verdicts[index] = failure
            return False
    return True


def _apply(connection: sqlite3.Connection, statements: Sequence[Statement]) -> Verdict:
    try:
        for sql, parameters, guard in statements:
            if not connection.execute(sqlite_file.in_dialect(sql), parameters).rowcount and guard:
                return guard
    except Exception as error:  # one bad write must not fail the others in its batch
        return error
    return None
