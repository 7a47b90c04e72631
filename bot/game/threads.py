"""Threads for the commands that would hold up the event loop, and so every other table.

They buy no speed, only turns: Python hands the loop the processor every `_SWITCH_SECONDS`. A child process would
need the whole campaign sent there and back.
"""

import asyncio
import sys
from collections.abc import Callable, Coroutine, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from bot.storage.database import WAIT_SECONDS, Database, Row, Statement
from bot.storage.store import Store

T = TypeVar("T")
_THREADS = 8
_SWITCH_SECONDS = 0.0005  # a command waits this long after each of its twenty-odd system calls; the default is 0.005


class _Relay:
    """A database as another thread can use it. Its connections belong to the loop that opened them."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._home = asyncio.get_running_loop()

    async def _at_home(self, call: Coroutine[Any, Any, T]) -> T:
        return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(call, self._home))

    async def read(self, *queries: Statement) -> list[list[Row]]:
        return await self._at_home(self._database.read(*queries))

    async def write(self, statements: Sequence[Statement], seconds: float = WAIT_SECONDS) -> str | None:
        return await self._at_home(self._database.write(statements, seconds))

    async def close(self) -> None:
        await self._at_home(self._database.close())


class Threads:
    """Each user has one at a time, so nobody can take them all."""

    def __init__(self) -> None:
        self._pool = ThreadPoolExecutor(_THREADS, "command")
        self._turns: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        sys.setswitchinterval(_SWITCH_SECONDS)

    async def run(self, work: Callable[[Store], Coroutine[Any, Any, T]], store: Store, user: int) -> T:
        relayed = Store(_Relay(store.database), store.now)
        async with self._turns.setdefault(user, asyncio.Lock()):
            return await asyncio.get_running_loop().run_in_executor(self._pool, lambda: asyncio.run(work(relayed)))

    async def close(self) -> None:
        await asyncio.to_thread(self._pool.shutdown, cancel_futures=True)
