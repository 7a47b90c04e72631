"""Writes on PostgreSQL. A stored function applies them, so a whole batch is one query and one commit."""

from __future__ import annotations

import asyncio
import json
import re
import time
import zlib
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager, suppress
from functools import lru_cache
from typing import Any, NamedTuple

import asyncpg

from bot.storage.database import WAIT_SECONDS, Statement, StorageError, UnconfirmedWrite
from bot.storage.deadlines import GRACE_SECONDS, detached

FAILURES = (asyncpg.PostgresError, asyncpg.InterfaceError, asyncpg.InternalClientError, OSError, TimeoutError)
_FULL_BATCH = 32
_STEPS_A_QUERY = 50
_PATIENCE_SECONDS = 0.02
_SHARED_WAIT_SECONDS = 0.2  # for a batch, after which each of its writes goes alone with the time that it has left

# A write is a list of steps, and a step is [SQL, guard, values…]. The server quotes the values itself.
_BODY = """
    DECLARE
        steps jsonb;
        step jsonb;
        changed bigint;
    BEGIN
        SET LOCAL synchronous_commit = on;
        PERFORM set_config('lock_timeout', lock_wait, true);
        FOR steps IN SELECT jsonb_array_elements(writes) LOOP
            BEGIN
                FOR step IN SELECT jsonb_array_elements(steps) LOOP
                    EXECUTE format(step ->> 0, VARIADIC (ARRAY(SELECT jsonb_array_elements_text(step)))[3:]);
                    GET DIAGNOSTICS changed = ROW_COUNT;
                    IF changed = 0 AND step ->> 1 <> '' THEN
                        RAISE SQLSTATE 'TG001';
                    END IF;
                END LOOP;
                RETURN NEXT NULL;
            EXCEPTION WHEN SQLSTATE 'TG001' THEN  -- rolls back this write alone
                RETURN NEXT step ->> 1;
            END;
        END LOOP;
    END
"""
FUNCTION = f"apply_writes_{zlib.crc32(_BODY.encode()):08x}"  # a changed body is a new function, with no migration
CREATE_FUNCTION = (
    f"CREATE FUNCTION {FUNCTION}(writes jsonb, lock_wait text) RETURNS SETOF text LANGUAGE plpgsql AS $${_BODY}$$"
)
_APPLY = f"SELECT {FUNCTION}($1, $2)"


@contextmanager
def explained(doing: str) -> Iterator[None]:
    try:
        yield
    except FAILURES as error:
        raise StorageError(f"Could not {doing}: {_reason(error)}.") from error


@contextmanager
def _committing() -> Iterator[None]:
    """An error from the server means that nothing was kept. Losing the server, or its pooler, could mean either."""
    try:
        yield
    except FAILURES as error:
        if isinstance(error, asyncpg.PostgresError) and not str(error.sqlstate).startswith(("08", "57P")):
            raise
        raise UnconfirmedWrite(f"Could not confirm a write: {_reason(error)}.") from error


def _reason(error: Exception) -> str:
    return str(error).partition("\n")[0].rstrip(".") or "it did not answer in time"


@lru_cache(maxsize=256)
def _template(sql: str) -> str:
    return re.sub(r"\$([0-9]+)", r"%\1$L", sql.replace("%", "%%"))


def _bytea(value: bytes) -> str:
    return f"\\x{value.hex()}"


_to_json = json.JSONEncoder(ensure_ascii=False, check_circular=False, default=_bytea).encode


def _encoded(statements: Sequence[Statement]) -> str:
    return _to_json([(_template(sql), guard, *values) for sql, values, guard in statements])


def _lock_wait(seconds: float) -> str:
    return f"{max(1, round(seconds * 1000))}ms"  # 0 would mean no limit


class _Write(NamedTuple):
    steps: str
    deadline: float
    done: asyncio.Future[str | Exception | None]


class Writer:
    """Writes that arrive while a batch is on its way go together in the next."""

    def __init__(self, pool: asyncpg.Pool[asyncpg.Record]) -> None:
        self._pool = pool
        self._waiting: list[_Write] = []
        self._sender: asyncio.Task[None] | None = None
        self._batches: set[asyncio.Task[None]] = set()

    async def write(self, statements: Sequence[Statement], seconds: float) -> str | None:
        with explained("write to the database"):
            if len(statements) > _STEPS_A_QUERY:
                return await detached(self._write_in_parts(statements, seconds))
            write = _Write(_encoded(statements), time.monotonic() + seconds, asyncio.get_running_loop().create_future())
            self._waiting.append(write)
            self._sender = self._sender or asyncio.create_task(self._send_waiting())
            if isinstance(verdict := await write.done, Exception):
                raise verdict
            return verdict

    async def finish(self) -> None:
        if self._sender:
            await self._sender
        await asyncio.gather(*self._batches)

    async def _send_waiting(self) -> None:
        while self._waiting:
            batch = asyncio.create_task(self._settle(self._waiting[:_FULL_BATCH]))
            del self._waiting[:_FULL_BATCH]
            self._batches.add(batch)
            batch.add_done_callback(self._batches.discard)
            await asyncio.wait([batch], timeout=_PATIENCE_SECONDS)  # one that meets a lock must not stop the rest
        self._sender = None

    async def _settle(self, batch: list[_Write]) -> None:
        verdicts: list[str | Exception | None]
        try:
            verdicts = list(await self._apply(batch))
        except Exception as error:
            if batch[1:] and not isinstance(error, UnconfirmedWrite):  # one bad write must not fail the others
                await asyncio.gather(*(self._settle([write]) for write in batch))
                return
            verdicts = [error] * len(batch)
        for write, verdict in zip(batch, verdicts, strict=True):
            if not write.done.done():
                write.done.set_result(verdict)

    async def _apply(self, batch: list[_Write]) -> list[str | None]:
        deadline, writes = min(write.deadline for write in batch), f"[{','.join(write.steps for write in batch)}]"
        async with self._connection(deadline - time.monotonic()) as connection:
            left = max(0, deadline - time.monotonic())
            lock_wait = _lock_wait(min(left, _SHARED_WAIT_SECONDS) if batch[1:] else left)
            with _committing():  # a timeout has the server cancel it, so that a slow write is not applied much later
                rows = await connection.fetch(_APPLY, writes, lock_wait, timeout=left + GRACE_SECONDS)
        return [guard for (guard,) in rows]

    @asynccontextmanager
    async def _connection(self, seconds: float) -> AsyncIterator[Any]:
        if seconds <= 0:
            raise TimeoutError
        connection = await self._pool.acquire(timeout=seconds)
        try:
            yield connection
        finally:
            with suppress(*FAILURES):  # the pool then drops it, which says nothing of how the write ended
                await self._pool.release(connection, timeout=WAIT_SECONDS)

    async def _write_in_parts(self, statements: Sequence[Statement], seconds: float) -> str | None:
        """A long write has a transaction of its own, so that no short one waits for it."""
        async with self._connection(seconds) as connection, transaction(connection, "BEGIN"):
            for start in range(0, len(statements), _STEPS_A_QUERY):
                steps = _encoded(statements[start : start + _STEPS_A_QUERY])
                if guard := await connection.fetchval(_APPLY, f"[{steps}]", _lock_wait(seconds)):
                    return str(guard)
            with _committing():
                await connection.execute("COMMIT")
        return None


@asynccontextmanager
async def transaction(connection: Any, begin: str) -> AsyncIterator[None]:
    """Rolled back, unless the block commits it."""
    try:
        await connection.execute(begin)
        yield
    finally:
        with suppress(*FAILURES):  # a lost connection has rolled back already, and its error must not hide the first
            if connection.is_in_transaction():
                await connection.execute("ROLLBACK")
