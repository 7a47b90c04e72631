"""What runs inside a worker process."""

import gc
import inspect
import math
import os
import signal
import sys
import traceback
from contextlib import suppress
from ctypes import c_double
from typing import Any

from bot.workers.job import Job, WorkerError
from grammar.refusal import Refusal

_MEMORY_BYTES = 1 << 30
_GRACE_SECONDS = 3
_SHARE_ALLOWED = 0.75  # of the deadline, for a job that can stop early and still answer
_fraction_done = c_double()


def prepare(niceness: int, fraction_done: c_double) -> None:
    """`fraction_done` lies in memory that the parent shares."""
    global _fraction_done
    _fraction_done = fraction_done
    sys.stdout = sys.stderr  # a library's print must not land among the terminal's replies
    gc.set_threshold(50_000)  # the odds keep what they make, so frequent collections only walk it again
    # Ctrl-C and a service manager signal the whole group. The parent decides when its children stop.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.SIG_IGN)
    if sys.platform != "win32":
        import resource

        os.nice(niceness)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY_BYTES, _MEMORY_BYTES))


def run(job: Job, deadline: float) -> Any:
    offered = {"progress": _report, "time_allowed": deadline * _SHARE_ALLOWED}
    extras = {name: offered[name] for name in offered.keys() & inspect.signature(job.function).parameters}
    _die_after(math.ceil(deadline) + _GRACE_SECONDS)
    try:
        return job.function(*job.arguments, **extras)
    except Refusal:
        raise
    except MemoryError:
        raise Refusal(f"{job.what} needs too much memory, so I stopped it. Try something smaller.") from None
    except Exception:
        # As text, since not every exception survives pickling.
        raise WorkerError(traceback.format_exc()) from None
    finally:
        _die_after(0)


def _report(fraction: float) -> None:
    _fraction_done.value = fraction


def _die_after(seconds: int) -> None:
    """The parent enforces the deadline. This is for when the parent itself has been killed."""
    if sys.platform != "win32":
        signal.alarm(seconds)
