"""From `DATABASE_URL` or `--db` to an open database."""

from pathlib import Path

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
    try:
        from bot.storage.postgres import PostgresDatabase
    except ModuleNotFoundError as error:
        raise StorageError('PostgreSQL needs the postgres extra: run pip install ".[postgres]".') from error
    return await PostgresDatabase.open(location)
