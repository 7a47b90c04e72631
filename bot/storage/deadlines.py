"""A limit on how long one command waits for the database."""

import asyncio
import time
from collections.abc import Awaitable, Coroutine, Sequence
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

    async def take_turn(self, lock: asyncio.Lock) -> None:
        """Waiting behind other commands counts too, or each would add its wait to the next one's."""
        await self._wait(lock.acquire(), self._left, StorageError)

    async def read(self, *queries: Statement) -> list[list[Row]]:
        return await self._wait(detached(self._database.read(*queries)), self._left, StorageError)

    async def write(self, statements: Sequence[Statement], seconds: float = WAIT_SECONDS) -> str | None:
        if (seconds := min(seconds, self._left)) <= 0:
            raise StorageError(TOO_SLOW)
        return await self._wait(self._database.write(statements, seconds), seconds + GRACE_SECONDS, UnconfirmedWrite)

    async def close(self) -> None:
        await self._database.close()

    async def _wait(self, call: Awaitable[T], seconds: float, failure: type[StorageError]) -> T:
        started = time.monotonic()
        try:
            async with asyncio.timeout(seconds):
                return await call
        except TimeoutError:
            raise failure(TOO_SLOW) from None
        finally:
            if not self._renews:
                self._left -= time.monotonic() - started


async def detached(call: Coroutine[Any, Any, T]) -> T:
    """When it is cancelled, nobody waits for the call to tidy up, which takes as long as the database stays silent."""
    task = asyncio.create_task(call)
    try:
        return await asyncio.shield(task)
    finally:
        task.cancel()
