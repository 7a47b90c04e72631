"""PostgreSQL through asyncpg. Several processes can share one database."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import asyncpg

from bot.storage.database import Row, Statement, StorageError, UnconfirmedWrite, refuse_newer
from bot.storage.migrations import Migration, Rewrite, migrations

_MIGRATION_LOCK = 0x546F7567
_POOL_SIZE = 10
_WAIT_SECONDS = 5.0
_LOCK_MILLISECONDS = "4000"
_FAILURES = (asyncpg.PostgresError, asyncpg.InterfaceError, asyncpg.InternalClientError, OSError, TimeoutError)


@contextmanager
def _explained(doing: str, kind: type[StorageError] = StorageError) -> Iterator[None]:
    try:
        yield
    except _FAILURES as error:
        reason = str(error).partition("\n")[0].rstrip(".") or "it did not answer in time"
        raise kind(f"Could not {doing}: {reason}.") from error


async def _keep_session(connection: Any) -> None:
    """No session state is ever set, so the pool's usual reset would be a wasted round trip."""


class PostgresDatabase:
    def __init__(self, pool: asyncpg.Pool[asyncpg.Record]) -> None:
        self._pool = pool

    @classmethod
    async def open(cls, url: str, scripts: Sequence[Migration] | None = None) -> PostgresDatabase:
        with _explained("open the PostgreSQL database"):
            try:
                connection = await asyncpg.connect(url, timeout=_WAIT_SECONDS)
            except ValueError as error:  # its text can quote part of the password
                raise StorageError("The PostgreSQL address is not valid: see docs/hosting.md for its form.") from error
            try:
                await _migrate(connection, scripts or migrations())
            finally:
                await connection.close()
            pool = await asyncpg.create_pool(
                url,
                min_size=1,
                max_size=_POOL_SIZE,
                timeout=_WAIT_SECONDS,
                command_timeout=60,
                reset=_keep_session,
                server_settings={"synchronous_commit": "on", "lock_timeout": _LOCK_MILLISECONDS},
            )
        return cls(pool)

    async def read(self, *queries: Statement) -> list[list[Row]]:
        with _explained("read the database"):
            async with self._pool.acquire(timeout=_WAIT_SECONDS) as connection:
                if len(queries) == 1:
                    return [await _fetch(connection, queries[0])]
                async with connection.transaction(isolation="repeatable_read", readonly=True):
                    return [await _fetch(connection, query) for query in queries]

    async def write(self, statements: Sequence[Statement]) -> str | None:
        with _explained("write to the database"):
            async with self._pool.acquire(timeout=_WAIT_SECONDS) as connection:
                await connection.execute("BEGIN")
                try:
                    for sql, parameters, guard in statements:
                        if (await connection.execute(sql, *parameters)).endswith(" 0") and guard:
                            return guard
                    with _explained("confirm a write", UnconfirmedWrite):
                        await connection.execute("COMMIT")
                finally:
                    # A lost connection has rolled back already, and its error must not hide the first.
                    with suppress(*_FAILURES):
                        if connection.is_in_transaction():
                            await connection.execute("ROLLBACK")
        return None

    async def close(self) -> None:
        await self._pool.close()


async def _fetch(connection: Any, query: Statement) -> list[Row]:
    return [tuple(record) for record in await connection.fetch(query.sql, *query.parameters)]


async def _migrate(connection: asyncpg.Connection[asyncpg.Record], scripts: Sequence[Migration]) -> None:
    async with connection.transaction():
        # Held to the end of the transaction, so processes that start together take turns.
        await connection.execute("SELECT pg_advisory_xact_lock($1)", _MIGRATION_LOCK)
        await connection.execute("CREATE TABLE IF NOT EXISTS schema_version (version BIGINT NOT NULL)")
        version = await connection.fetchval("SELECT coalesce(max(version), 0) FROM schema_version")
        refuse_newer(version, len(scripts))
        if version == len(scripts):
            return
        if version:
            await _back_up(connection, f"before_v{len(scripts)}")
        for script, rewrite in scripts[version:]:
            await connection.execute(script)
            if rewrite:
                await _run(connection, rewrite())
        await connection.execute("DELETE FROM schema_version")
        await connection.execute("INSERT INTO schema_version VALUES ($1)", len(scripts))


async def _run(connection: asyncpg.Connection[asyncpg.Record], rewrite: Rewrite) -> None:
    with suppress(StopIteration):
        statement = next(rewrite)
        while True:
            statement = rewrite.send(await _fetch(connection, statement))


async def _back_up(connection: asyncpg.Connection[asyncpg.Record], why: str) -> None:
    """Copy every table into a schema of its own."""
    backup = await connection.fetchval("SELECT quote_ident(current_schema() || '_' || $1::text)", why)
    await connection.execute(f"CREATE SCHEMA {backup}")
    tables = await connection.fetch("SELECT quote_ident(tablename) FROM pg_tables WHERE schemaname = current_schema()")
    for (table,) in tables:
        await connection.execute(f"CREATE TABLE {backup}.{table} AS TABLE {table}")
