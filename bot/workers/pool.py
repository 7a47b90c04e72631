"""A few workers, shared fairly between users and between servers."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from bot.workers.job import Job, Progress
from bot.workers.worker import Worker
from grammar.refusal import Refusal

__all__ = ["Job", "WorkerPool", "Workers"]

_JOBS_A_USER, _JOBS_A_SERVER = 4, 12  # running or waiting
_SPARES = 2  # workers that one user can never take. One of them is also beyond a whole server
_WAIT_SECONDS = 15.0
_BUSY = "I am busy with other calculations. Try again in a minute."


@dataclass(eq=False)
class _Ticket:
    user: int
    server: int
    # When a job of its server, and of its user, last ended while it waited.
    server_served: int = 0
    user_served: int = 0
    called: asyncio.Event = field(default_factory=asyncio.Event)


def _shares(ticket: _Ticket, among: Sequence[_Ticket]) -> tuple[int, int]:
    """How many of those are its server's, and how many its user's."""
    return sum(each.server == ticket.server for each in among), sum(each.user == ticket.user for each in among)


class WorkerPool:
    """Up to `size` workers, each started when it is first needed, and up to `queue` jobs that wait for them.

    A job cannot be paused, so no order alone would keep a short one from waiting behind a long one. Instead,
    no user and no server may hold every worker, and the operating system shares the cores among those that run.
    """

    def __init__(self, size: int, deadline: float, queue: int, niceness: int = 0) -> None:
        self._size = size
        self._niceness = niceness
        self._deadline = deadline
        self._capacity = size + queue
        self._idle: list[Worker] = []
        self._running: list[_Ticket] = []
        self._waiting: list[_Ticket] = []
        self._ended = 0

    @property
    def load(self) -> int:
        return len(self._running) + len(self._waiting)

    async def run(self, job: Job, user: int, progress: Progress | None = None, *, server: int | None = None) -> Any:
        ticket = _Ticket(user, -user if server is None else server)
        self._admit(ticket)
        try:
            try:
                await asyncio.wait_for(ticket.called.wait(), _WAIT_SECONDS)
            except TimeoutError:
                raise Refusal(_BUSY, example="") from None
            return await self._run_in_worker(job, progress)
        finally:
            self._release(ticket)

    def _admit(self, ticket: _Ticket) -> None:
        of_server, of_user = _shares(ticket, self._running + self._waiting)
        if of_user >= _JOBS_A_USER:
            raise Refusal("I am still working on your earlier requests. Try again when they are done.", example="")
        if of_server >= _JOBS_A_SERVER or self.load >= self._capacity:
            raise Refusal(_BUSY, example="")
        self._waiting.append(ticket)
        self._call_next()

    def _release(self, ticket: _Ticket) -> None:
        if not ticket.called.is_set():
            self._waiting.remove(ticket)
            return
        self._running.remove(ticket)
        self._ended += 1
        for each in self._waiting:
            if each.server == ticket.server:
                each.server_served = self._ended
            if each.user == ticket.user:
                each.user_served = self._ended
        self._call_next()

    def _call_next(self) -> None:
        """A free worker goes to whoever holds the fewest, and then to whoever has gone longest without."""
        while len(self._running) < self._size and (ready := list(filter(self._may_start, self._waiting))):
            ticket = min(ready, key=lambda each: (_shares(each, self._running), each.server_served, each.user_served))
            self._waiting.remove(ticket)
            self._running.append(ticket)
            ticket.called.set()

    def _may_start(self, ticket: _Ticket) -> bool:
        of_server, of_user = _shares(ticket, self._running)
        return of_user < max(1, self._size - _SPARES) and of_server < max(1, self._size - 1)

    async def _run_in_worker(self, job: Job, progress: Progress | None) -> Any:
        worker = await self._take_worker()
        try:
            return await worker.run(job, self._deadline, progress)
        finally:
            self._idle.append(worker)

    async def _take_worker(self) -> Worker:
        while self._idle:
            worker = self._idle.pop()
            if worker.usable:
                return worker
            await worker.stop()
        return Worker(self._niceness)

    async def close(self) -> None:
        idle, self._idle = self._idle, []
        await asyncio.gather(*(worker.stop() for worker in idle))


class Workers:
    """Two pools, so that odds, a picture or an import never waits behind a simulation."""

    def __init__(self, size: int = 1, deadline: float = 10.0) -> None:
        """`size` is how many workers of each pool one user may hold."""
        self.quick = WorkerPool(size + _SPARES, deadline, queue=64, niceness=3)
        self.slow = WorkerPool(size + _SPARES, deadline, queue=32, niceness=10)

    async def close(self) -> None:
        await asyncio.gather(self.quick.close(), self.slow.close())
