"""One child process, which pebble starts, feeds, and kills at a deadline."""

import asyncio
import multiprocessing
import os
import sys
from concurrent.futures.process import BrokenProcessPool
from ctypes import c_double
from typing import Any

import pebble

from bot.workers import child
from bot.workers.job import Job, Progress
from grammar.refusal import Refusal

_SPAWN = multiprocessing.get_context("spawn")  # a fork would copy locks that the bot's threads hold
_SECRETS = ("DISCORD_TOKEN", "DATABASE_URL")
_PROGRESS_SECONDS = 0.1

if sys.platform != "win32":
    pebble.CONSTS.term_timeout = 0  # our children ignore SIGTERM, so SIGKILL need not wait for it


class Worker:
    """A pebble pool of one, because a larger pool starts all its processes at once and breaks as a whole."""

    def __init__(self, niceness: int) -> None:
        _set_environment_for_children()
        self._fraction_done = _SPAWN.RawValue(c_double)
        self._pool = pebble.ProcessPool(
            max_workers=1, initializer=child.prepare, initargs=(niceness, self._fraction_done), context=_SPAWN
        )

    @property
    def usable(self) -> bool:
        return self._pool.active

    async def run(self, job: Job, deadline: float, progress: Progress | None) -> Any:
        self._fraction_done.value = 0
        outcome = asyncio.wrap_future(self._pool.schedule(child.run, (job, deadline), timeout=deadline))
        try:
            while not outcome.done():
                if progress and self._fraction_done.value:
                    progress(self._fraction_done.value)
                await asyncio.wait([outcome], timeout=_PROGRESS_SECONDS)
            return outcome.result()
        except TimeoutError:
            reason = f"took more than {deadline:g} seconds"
        except (pebble.ProcessExpired, BrokenProcessPool):
            reason = "could not be finished"
        finally:
            outcome.cancel()  # if the caller was cancelled, this kills the job
        raise Refusal(f"{job.what} {reason}, so I stopped it. Try something smaller.")

    async def stop(self) -> None:
        self._pool.stop()  # type: ignore[no-untyped-call]
        await asyncio.to_thread(self._pool.join)


def _set_environment_for_children() -> None:
    """multiprocessing can only hand down our own environment. The configuration has been read from it by now."""
    for name in list(os.environ):
        if name.upper() in _SECRETS:
            del os.environ[name]
    os.environ["PYTHONSAFEPATH"] = "1"  # import nothing from the working folder
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
