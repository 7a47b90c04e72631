"""Bounded queues in front of a few workers."""

import asyncio
from collections import Counter
from typing import Any

from bot.workers.job import Job, Progress
from bot.workers.worker import Worker
from grammar.refusal import Refusal

__all__ = ["Job", "WorkerPool", "Workers"]

_JOBS_A_USER = 4
_WAIT_SECONDS = 15.0
_BUSY = "I am busy with other calculations. Try again in a minute."


class WorkerPool:
    """Up to `size` workers, each started when it is first needed, and up to `queue` jobs that wait for them."""

    def __init__(self, size: int, deadline: float, queue: int, niceness: int = 0) -> None:
        self._niceness = niceness
        self._deadline = deadline
        self._capacity = size + queue
        self._slots = asyncio.Semaphore(size)
        self._idle: list[Worker] = []
        self._jobs: Counter[int] = Counter()  # running or waiting, by user

    @property
    def load(self) -> int:
        return self._jobs.total()

    async def run(self, job: Job, user: int, progress: Progress | None = None) -> Any:
        if self._jobs[user] >= _JOBS_A_USER:
            raise Refusal("I am still working on your earlier requests. Try again when they are done.", example="")
        if self.load >= self._capacity:
            raise Refusal(_BUSY, example="")
        self._jobs[user] += 1
        try:
            async with asyncio.timeout(_WAIT_SECONDS) as waiting, self._slots:
                waiting.reschedule(None)
                return await self._run_in_worker(job, progress)
        except TimeoutError:
            raise Refusal(_BUSY, example="") from None
        finally:
            self._jobs -= Counter([user])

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
    """Two pools, so that a picture or an import never waits behind a simulation."""

    def __init__(self, size: int = 1, deadline: float = 10.0) -> None:
        self.quick = WorkerPool(size + 1, deadline, queue=32)
        self.slow = WorkerPool(size, deadline, queue=8, niceness=10)

    async def close(self) -> None:
        await asyncio.gather(self.quick.close(), self.slow.close())
