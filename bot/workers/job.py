"""What the bot asks of a worker."""

from collections.abc import Callable
from typing import Any, NamedTuple

Progress = Callable[[float], None]


class Job(NamedTuple):
    """A call of a module-level function.

    One that has a `progress` parameter is given a `Progress`, and one that has `time_allowed` is given seconds.
    """

    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    what: str  # the subject of a refusal, such as "That simulation"


class WorkerError(Exception):
    """A bug in a job. The message is its traceback."""
