"""Finds a user's id in a campaign's log and questions, a little at a time, since either can be huge."""

from collections.abc import AsyncIterator, Iterable, Sequence
from typing import NamedTuple

from bot.storage.database import Database, Row, Statement

_WINDOW = 50  # entries searched by one query
_PAGE_SIZE = 500_000  # characters read by one query, unless a single entry has more
_NAMING = (
    "FROM entries WHERE campaign_id = $1 AND number BETWEEN $2 AND $3 "
    "AND (user_id = $4 OR body LIKE $5 OR undo LIKE $5) ORDER BY number"
)


class StoredEntry(NamedTuple):
    number: int
    user: int | None
    body: str
    undo: str | None


async def _rows(database: Database, sql: str, *parameters: object) -> list[Row]:
    return (await database.read(Statement(sql, parameters)))[0]


async def entries_naming(database: Database, campaign: int, user: int) -> AsyncIterator[list[StoredEntry]]:
    """In pages."""
    sql = "SELECT coalesce(min(number), 1), coalesce(max(number), 0) FROM entries WHERE campaign_id = $1"
    [(oldest, newest)] = await _rows(database, sql, campaign)
    for start in range(oldest, newest + 1, _WINDOW):
        sql = f"SELECT number, length(body) + coalesce(length(undo), 0) {_NAMING}"
        sizes = await _rows(database, sql, campaign, start, start + _WINDOW - 1, user, f"%{user}%")
        for page in _pages(sizes):
            sql = f"SELECT number, user_id, body, undo {_NAMING}"
            rows = await _rows(database, sql, campaign, page[0], page[-1], user, f"%{user}%")
            yield [StoredEntry(*row) for row in rows]


def _pages(sizes: Iterable[Row]) -> list[list[int]]:
    pages: list[list[int]] = []
    room = 0
    for number, size in sizes:
        if size > room:
            pages.append([])
            room = _PAGE_SIZE
        pages[-1].append(number)
        room -= size
    return pages


async def replace_entries(
    database: Database, campaign: int, old: Sequence[StoredEntry], new: Sequence[StoredEntry]
) -> bool:
    """Returns False, and replaces none, if any has changed since it was read."""
    sql = (
        "UPDATE entries SET user_id = $3, body = $4, undo = $5 "
        "WHERE campaign_id = $1 AND number = $2 AND body = $6 AND coalesce(undo, '') = $7"
    )
    plan = [
        Statement(sql, (campaign, *after, before.body, before.undo or ""), guard="changed")
        for before, after in zip(old, new, strict=True)
    ]
    return not await database.write(plan)


async def drop_questions_naming(database: Database, campaign: int, user: int) -> None:
    """Those put to the user, and other people's whose line or file holds the id."""
    sql = "SELECT id, user_id = $2 OR body LIKE $3 FROM questions WHERE campaign_id = $1 AND "
    sql += "(user_id = $2 OR body LIKE $3 OR upload IS NOT NULL)"
    for key, is_named in await _rows(database, sql, campaign, user, f"%{user}%"):
        uploads = [] if is_named else await _rows(database, "SELECT upload FROM questions WHERE id = $1", key)
        if is_named or any(str(user).encode() in upload for (upload,) in uploads):
            await database.write([Statement("DELETE FROM questions WHERE id = $1", (key,))])
