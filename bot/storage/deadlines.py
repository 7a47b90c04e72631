"""A limit on how long one command waits for the database."""

import asyncio
import time
from collections.abc import AsyncIterator, Coroutine, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager
from typing import Any, TypeVar

from bot.storage.database import TOO_SLOW, WAIT_SECONDS, Database, Row, Statement, StorageError, UnconfirmedWrite

T = TypeVar("T")
GRACE_SECONDS = 2.0  # more, to hear how a write ended once it has begun


class Deadline:
    """The database as one command uses it. Only waiting spends its seconds, so heavy work is not cut short."""

    def __init__(self, database: Database, seconds: float) -> None:
        self._database = database
        self._seconds = self._left = seconds
        self._renews = False

    def renew_at_each_step(self) -> None:
        """For an errand, which takes any number of steps."""
        self._left, self._renews = self._seconds, True

    @asynccontextmanager
    async def turn(self, lock: asyncio.Lock) -> AsyncIterator[None]:
        """Waiting behind other commands counts too, or each would add its wait to the next one's."""
        with self._waiting(StorageError):
            async with asyncio.timeout(self._left):
                await lock.acquire()
        try:
            yield
        finally:
            lock.release()

    async def read(self, *queries: Statement) -> list[list[Row]]:
        with self._waiting(StorageError):
            return await _within(self._left, self._database.read(*queries))

    async def write(self, statements: Sequence[Statement], seconds: float = WAIT_SECONDS) -> str | None:
        if (seconds := min(seconds, self._left)) <= 0:
            raise StorageError(TOO_SLOW)
        with self._waiting(UnconfirmedWrite):
            return await _within(seconds + GRACE_SECONDS, self._database.write(statements, seconds))

    async def close(self) -> None:
        await self._database.close()

    @contextmanager
    def _waiting(self, failure: type[StorageError]) -> Iterator[None]:
        started = time.monotonic()
        try:
            yield
        except TimeoutError:
            raise failure(TOO_SLOW) from None
        finally:
            if not self._renews:
                self._left -= time.monotonic() - started


async def _within(seconds: float, call: Coroutine[Any, Any, T]) -> T:
    """`asyncio.timeout` would wait for the call to tidy up, which takes as long as the database stays silent."""
    task = asyncio.create_task(call)
    try:
        async with asyncio.timeout(seconds):
            return await asyncio.shield(task)
    finally:
        task.cancel()
