"""The narrow interface that both databases meet. SQL is written once, with $1-style parameters."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

Row = Sequence[Any]
WAIT_SECONDS = 4.0
TOO_SLOW = "The database did not answer in time."


class Statement(NamedTuple):
    sql: str
    parameters: tuple[Any, ...] = ()
    guard: str = ""  # if set, the statement must change a row; otherwise the whole write is dropped, for this reason


class StorageError(Exception):
    """The database cannot be used. The message is one sentence, with no password in it."""


class UnconfirmedWrite(StorageError):
    """The connection broke or fell silent during a commit, so the write may or may not have been kept."""


class Database(Protocol):
    async def read(self, *queries: Statement) -> list[list[Row]]:
        """The rows of each query, all as of one moment."""
        ...

    async def write(self, statements: Sequence[Statement], seconds: float = WAIT_SECONDS) -> str | None:
        """Commit every statement durably, or none. Returns the guard that failed, if one did.

        If it has to wait `seconds` for its turn or for a lock, it fails and is never applied.
        """
        ...

    async def close(self) -> None: ...


def refuse_newer(found: int, known: int) -> None:
    if found > known:
        raise StorageError(
            f"The database is from a newer version of Toughness (format {found}, and this one reads up to {known}), "
            "so it was left untouched: upgrade Toughness."
        )
