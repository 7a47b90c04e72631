"""A worker process: runs jobs from standard input until that closes."""

import inspect
import os
import pickle
import pkgutil
import signal
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from bot.workers.pool import Job
from bot.workers.protocol import DONE, FAILED, HEADER, PROGRESS, REFUSED, frame
from grammar.refusal import Refusal

_MEMORY_BYTES = 1 << 30


def main() -> None:
    inbox, outbox = sys.stdin.buffer, sys.stdout.buffer
    sys.stdout = sys.stderr  # a library's print must not land in the pipe
    _give_way(int(sys.argv[1]))

    def send(kind: str, value: Any) -> None:
        outbox.write(frame((kind, value)))
        outbox.flush()

    while header := inbox.read(HEADER.size):
        job, deadline = pickle.loads(inbox.read(*HEADER.unpack(header)))
        _die_after(int(deadline) + 5)
        send(*_run(job, lambda fraction: send(PROGRESS, fraction)))
        _die_after(0)


def _run(job: Job, progress: Callable[[float], None]) -> tuple[str, Any]:
    try:
        function = pkgutil.resolve_name(job.function)
        extras = {"progress": progress} if "progress" in inspect.signature(function).parameters else {}
        return DONE, function(*job.arguments, **extras)
    except Refusal as refusal:
        return REFUSED, refusal
    except MemoryError:
        return REFUSED, Refusal(f"{job.what} needs too much memory, so I stopped it. Try something smaller.")
    except Exception:
        return FAILED, traceback.format_exc()


def _give_way(niceness: int) -> None:
    # Ctrl-C and a service manager signal the whole group. The parent decides when its children stop.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.SIG_IGN)
    if sys.platform != "win32":
        import resource

        os.nice(niceness)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY_BYTES, _MEMORY_BYTES))


def _die_after(seconds: int) -> None:
    """The parent enforces the deadline. This is for when the parent itself has been killed."""
    if sys.platform != "win32":
        signal.alarm(seconds)


if __name__ == "__main__":
    with suppress(BrokenPipeError):
        main()
