"""From `DATABASE_URL` or `--db` to an open database."""

import asyncio
from importlib.util import find_spec
from pathlib import Path

from bot.storage import sqlite_file
from bot.storage.database import Database, StorageError
from bot.storage.sqlite import SqliteDatabase


def is_postgres(location: str) -> bool:
    return location.lower().startswith(("postgresql://", "postgres://"))


def sqlite_path(location: str) -> Path:
    """`sqlite:///games.db` is relative and `sqlite:////srv/games.db` is absolute, as in SQLAlchemy."""
    if location.lower().startswith("sqlite:///"):
        location = location[len("sqlite:///") :]
    elif "://" in location:
        raise StorageError("The database must be a file's path, sqlite:///path or postgresql://….")
    if location in ("", ":memory:"):
        raise StorageError("The database must be a file, so that nothing is lost: give its path.")
    return Path(location).expanduser()


async def open_database(location: str) -> Database:
    """Open it, creating or migrating it if need be."""
    if not is_postgres(location):
        return await SqliteDatabase.open(sqlite_path(location))
    _require_driver()
    from bot.storage.postgres import PostgresDatabase

    return await PostgresDatabase.open(location)


async def examine_database(location: str) -> int:
    """Check it without changing it. Returns its format, which is 0 if the first start has yet to create it."""
    if is_postgres(location):
        _require_driver()
        from bot.storage import postgres

        return await postgres.examine(location)
    return await asyncio.to_thread(sqlite_file.examine, sqlite_path(location))


def _require_driver() -> None:
    if not find_spec("asyncpg"):
        raise StorageError('PostgreSQL needs the postgres extra: run pip install ".[postgres]".')
