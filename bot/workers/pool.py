"""A bounded queue in front of a few child processes. Work past its deadline has its process killed."""

import asyncio
import os
import pickle
import sys
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from bot.workers.protocol import DONE, HEADER, PROGRESS, REFUSED, frame
from grammar.refusal import Refusal

Progress = Callable[[float], None]
_SECRETS = ("DISCORD_TOKEN", "DATABASE_URL")
_JOBS_A_USER = 4
_WAIT_SECONDS = 15.0
_BUSY = "I am busy with other calculations. Try again in a minute."


class Job(NamedTuple):
    """A module-level function, as "module:name" so that the caller need not import its heavy libraries."""

    function: str
    arguments: tuple[Any, ...]
    what: str  # the subject of a refusal, such as "That simulation"


class WorkerError(Exception):
    """A bug in a job. The message is its traceback."""


class Pool:
    def __init__(self, size: int, deadline: float, queue: int, niceness: int = 0) -> None:
        self._niceness = niceness
        self._deadline = deadline
        self._capacity = size + queue
        self._slots = asyncio.Semaphore(size)
        self._idle: list[asyncio.subprocess.Process] = []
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
                kind, value = await self._run_in_child(job, progress)
        except TimeoutError:
            raise Refusal(_BUSY, example="") from None
        finally:
            self._jobs -= Counter([user])
        if kind == DONE:
            return value
        raise value if kind == REFUSED else WorkerError(value)

    async def _run_in_child(self, job: Job, progress: Progress | None) -> tuple[str, Any]:
        self._idle = [child for child in self._idle if child.returncode is None]
        child = self._idle.pop() if self._idle else await _spawn(self._niceness)
        try:
            async with asyncio.timeout(self._deadline):
                answer = await _converse(child, job, self._deadline, progress)
        except BaseException as error:
            await _stop(child)
            if isinstance(error, TimeoutError):
                reason = f"took more than {self._deadline:g} seconds"
            elif isinstance(error, asyncio.IncompleteReadError | ConnectionError):
                reason = "could not be finished"
            else:
                raise
            raise Refusal(f"{job.what} {reason}, so I stopped it. Try something smaller.") from error
        self._idle.append(child)
        return answer

    async def close(self) -> None:
        while self._idle:
            await _stop(self._idle.pop())


class Workers:
    """Two pools, so that a picture or an import never waits behind a simulation."""

    def __init__(self, size: int = 1, deadline: float = 10.0) -> None:
        self.quick = Pool(size + 1, deadline, queue=32)
        self.slow = Pool(size, deadline, queue=8, niceness=10)

    async def close(self) -> None:
        await self.quick.close()
        await self.slow.close()


async def _spawn(niceness: int) -> asyncio.subprocess.Process:
    environment = {key: value for key, value in os.environ.items() if key.upper() not in _SECRETS}
    return await asyncio.create_subprocess_exec(
        sys.executable,
        "-P",  # or a file named bot.py in the working folder would be imported in our place
        "-m",
        "bot.workers.child",
        str(niceness),
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        env=environment | {"OPENBLAS_NUM_THREADS": "1"},
    )


async def _converse(
    child: asyncio.subprocess.Process, job: Job, deadline: float, progress: Progress | None
) -> tuple[str, Any]:
    assert child.stdin and child.stdout
    child.stdin.write(frame((job, deadline)))
    await child.stdin.drain()
    while True:
        (size,) = HEADER.unpack(await child.stdout.readexactly(HEADER.size))
        kind, value = pickle.loads(await child.stdout.readexactly(size))
        if kind != PROGRESS:
            return kind, value
        if progress:
            progress(value)


async def _stop(child: asyncio.subprocess.Process) -> None:
    with suppress(ProcessLookupError):
        child.kill()
    await child.communicate()
