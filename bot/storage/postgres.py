"""PostgreSQL through asyncpg. Several processes can share one database.

Nothing is kept in a session, neither settings nor prepared statements, so a pooler such as PgBouncer can stand between.
"""

from __future__ import annotations

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from typing import Any

import asyncpg

from bot.storage.database import WAIT_SECONDS, Row, Statement, StorageError, refuse_newer
from bot.storage.migrations import Migration, Rewrite, migrations
from bot.storage.postgres_address import connection_arguments
from bot.storage.postgres_writes import CREATE_FUNCTION, FUNCTION, Writer, explained, transaction

_MIGRATION_LOCK = 0x546F7567
_POOL_SIZE = 10
# The timeout is set for each transaction, since PgBouncer keeps no session's settings.
_BEGIN_READING = f"BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL lock_timeout = '{WAIT_SECONDS}s'"
_VERSION = "SELECT coalesce(max(version), 0) FROM schema_version"


async def _keep_session(connection: Any) -> None:
    """No session state is ever set, so the pool's usual reset would be a wasted round trip."""


@asynccontextmanager
async def _connected(url: str) -> AsyncIterator[asyncpg.Connection[asyncpg.Record]]:
    try:
        connection = await asyncpg.connect(**connection_arguments(url))
    except ValueError as error:  # its text can quote part of the password
        if isinstance(error, OSError):  # a certificate's error is both
            raise
        raise StorageError("The PostgreSQL address is not valid: see docs/hosting.md for its form.") from error
    try:
        yield connection
    finally:
        await connection.close()


class PostgresDatabase:
    def __init__(self, pool: asyncpg.Pool[asyncpg.Record]) -> None:
        self._pool = pool
        self._writer = Writer(pool)

    @classmethod
    async def open(cls, url: str, scripts: Sequence[Migration] | None = None) -> PostgresDatabase:
        with explained("open the PostgreSQL database"):
            async with _connected(url) as connection:
                await _migrate(connection, scripts or migrations())
            pool = await asyncpg.create_pool(
                min_size=1, max_size=_POOL_SIZE, command_timeout=60, reset=_keep_session, **connection_arguments(url)
            )
        return cls(pool)

    async def read(self, *queries: Statement) -> list[list[Row]]:
        with explained("read the database"):
            async with self._pool.acquire(timeout=WAIT_SECONDS) as connection:
                if len(queries) == 1:
                    return [await _fetch(connection, queries[0], WAIT_SECONDS)]
                async with transaction(connection, _BEGIN_READING):
                    return [await _fetch(connection, query) for query in queries]

    async def write(self, statements: Sequence[Statement], seconds: float = WAIT_SECONDS) -> str | None:
        return await self._writer.write(statements, seconds)

    async def close(self) -> None:
        await self._writer.finish()
        await self._pool.close()


async def examine(url: str) -> int:
    """The format of a database that can be reached and written. Nothing in it is changed."""
    with explained("use the PostgreSQL database"):
        async with _connected(url) as connection:
            exists, may_create, read_only = await connection.fetchrow(  # type: ignore[misc]
                "SELECT to_regclass('schema_version') IS NOT NULL, has_schema_privilege(current_schema(), 'CREATE'), "
                "current_setting('transaction_read_only')::boolean"
            )
            if read_only or not may_create:
                raise StorageError("This PostgreSQL user cannot create tables in the database.")
            version: int = await connection.fetchval(_VERSION) if exists else 0
    refuse_newer(version, len(migrations()))
    return version


async def _fetch(connection: Any, query: Statement, seconds: float | None = None) -> list[Row]:
    return [tuple(record) for record in await connection.fetch(query.sql, *query.parameters, timeout=seconds)]


async def _migrate(connection: asyncpg.Connection[asyncpg.Record], scripts: Sequence[Migration]) -> None:
    async with connection.transaction():
        # Held to the end of the transaction, so processes that start together take turns.
        await connection.execute("SELECT pg_advisory_xact_lock($1)", _MIGRATION_LOCK)
        await connection.execute("CREATE TABLE IF NOT EXISTS schema_version (version BIGINT NOT NULL)")
        version = await connection.fetchval(_VERSION)
        refuse_newer(version, len(scripts))
        if await connection.fetchval("SELECT to_regproc($1) IS NULL", FUNCTION):
            await connection.execute(CREATE_FUNCTION)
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
