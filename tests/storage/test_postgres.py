"""PostgreSQL as it is found in the wild: behind PgBouncer, and with the URLs that hosted services give out."""

import asyncio
import os
import secrets
import shutil
import ssl
import subprocess
from contextlib import suppress
from urllib.parse import urlsplit

import asyncpg
import pytest

from bot.storage.database import Statement, StorageError
from bot.storage.location import open_database
from bot.storage.postgres_address import connection_arguments, security_warning
from bot.storage.records import Place
from tests.support import released
from tests.support.process import free_port
from tests.support.table import GM, Table

PGBOUNCER = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")
SETTINGS = """
[databases]
* = host={server.hostname} port={server.port}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = trust
auth_file = {folder}/users
pool_mode = transaction
default_pool_size = 3
server_round_robin = 1
"""


@pytest.fixture
async def pooled_url(postgres_server, tmp_path):
    """A database of the test's own, since PgBouncer refuses the option that would choose a schema."""
    if not PGBOUNCER:
        pytest.skip("PgBouncer is not installed")
    server, port, name = urlsplit(postgres_server), free_port(), f"test_{secrets.token_hex(6)}"
    (tmp_path / "users").write_text(f'"{server.username}" "{server.password or ""}"')
    (tmp_path / "settings").write_text(SETTINGS.format(server=server, port=port, folder=tmp_path))
    admin = await asyncpg.connect(postgres_server)
    await admin.execute(f"CREATE DATABASE {name}")
    not_root = [] if os.getuid() else ["--user", "nobody"]
    with subprocess.Popen([PGBOUNCER, "--quiet", *not_root, tmp_path / "settings"]) as pooler:
        try:
            await listening(port)
            yield f"postgresql://{server.username}@127.0.0.1:{port}/{name}"
        finally:
            pooler.kill()
    await admin.execute(f"DROP DATABASE {name} WITH (FORCE)")
    await admin.close()


async def listening(port):
    async with asyncio.timeout(20):
        while True:
            with suppress(ConnectionRefusedError):
                return (await asyncio.open_connection("127.0.0.1", port))[1].close()
            await asyncio.sleep(0.02)


async def test_an_upgrade_and_two_busy_processes_through_pgbouncer(pooled_url, workers):
    await released.write_database(pooled_url)
    places = [Place(channel) for channel in range(100, 112)]
    async with Table(pooled_url, workers) as first, Table(pooled_url, workers) as second:
        assert "Ogre" in await first.names()
        await asyncio.gather(*(first.play("character add Ogre", GM, place) for place in places))
        await asyncio.gather(*(each.play("mark Ogre stun", GM, at) for each in (first, second) for at in places * 3))
        assert [(await second.sheet("Ogre", place))["hits"]["stun"] for place in places] == [6] * len(places)
        await first.play("character add Goblin x200\nundo", GM, places[0])
        assert await second.names(places[0]) == ["Ogre"]


async def test_a_url_with_a_hosted_services_options_opens(postgres_url, workers):
    options = "connect_timeout=10&channel_binding=require&keepalives=1&pgbouncer=true&application_name=a%20b"
    async with Table(f"{postgres_url}&{options}", workers) as table:
        await table.play("character add Ogre")
        assert await table.store.database.read(Statement("SHOW application_name")) == [[("a b",)]]
    with pytest.raises(StorageError, match="address is not valid"):
        await open_database(f"{postgres_url}&connect_timeout=soon")


def test_channel_binding_is_never_dropped_without_a_word_unless_the_certificate_is_checked():
    url = "postgresql://me@127.0.0.1/game?channel_binding=require&connect_timeout=9"
    assert "verify-full" in security_warning(url)
    assert security_warning(f"{url}&sslrootcert=system") is None
    arguments = connection_arguments(f"{url}&sslrootcert=system")
    assert (arguments["timeout"], arguments["ssl"].verify_mode) == (9, ssl.CERT_REQUIRED)


async def test_attacks_that_arrive_together_share_one_durable_commit(postgres_url, workers):
    places = [Place(channel) for channel in range(100, 108)]
    async with Table(f"{postgres_url}&synchronous_commit=off", workers) as table:
        for place in places:
            await table.play("character add Ogre", GM, place)
        seen = "ALTER TABLE entries ADD commit TEXT DEFAULT txid_current() || current_setting('synchronous_commit')"
        await table.store.database.write([Statement(seen)])
        await asyncio.gather(*(table.play("attack 4d6+2 lethal vs Ogre", GM, place) for place in places))
        [commits] = await table.store.database.read(Statement("SELECT DISTINCT commit FROM entries WHERE number = 2"))
    assert len(commits) < len(places)
    assert all(commit.endswith("on") for (commit,) in commits)


async def test_a_locked_campaign_does_not_stop_later_writes_to_others(postgres_url, workers):
    async with Table(postgres_url, workers) as table:
        await table.play("character add Ogre")
        rival = await asyncpg.connect(postgres_url)
        async with rival.transaction():
            await rival.execute("SELECT FROM campaigns FOR UPDATE")
            held = asyncio.create_task(table.play("mark Ogre stun"))
            await asyncio.sleep(0.01)
            await table.play("character add Wolf", place=Place(20))
            assert not held.done()
        await held
        await rival.close()


async def test_a_long_write_is_all_or_nothing(postgres_url):
    database = await open_database(postgres_url)
    rows = [
        Statement("INSERT INTO counters VALUES ($1, $2)", (f"100% '{each}' \\ $1 %1$L", each)) for each in range(120)
    ]
    assert await database.write([*rows, Statement("DELETE FROM receipts", guard="missing")]) == "missing"
    with pytest.raises(StorageError, match="duplicate key"):
        await database.write([*rows, rows[0]])
    assert await database.write(rows) is None
    assert await database.read(Statement("SELECT * FROM counters ORDER BY value")) == [[row[1] for row in rows]]
    await database.close()
