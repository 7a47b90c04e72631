"""A database that stops answering."""

import asyncio
import sqlite3
import threading
from contextlib import asynccontextmanager, closing, suppress
from urllib.parse import urlsplit

import asyncpg
import pytest

from bot.storage import sqlite
from bot.storage.location import is_postgres
from bot.storage.records import Place
from tests.support.process import ForkedBot
from tests.support.table import GM, Table


@asynccontextmanager
async def locked(url, what="SELECT FROM campaigns FOR UPDATE"):
    if is_postgres(url):
        rival = await asyncpg.connect(url)
        await rival.execute(f"BEGIN; {what}")
        try:
            yield
        finally:
            await rival.close()
    else:
        with closing(sqlite3.connect(url)) as rival:
            rival.execute("BEGIN EXCLUSIVE")
            yield


@pytest.fixture
def hurry(monkeypatch):
    """Called once the table is set, so that only the commands that meet the stall have the short deadline."""

    def hurry(seconds=0.4):
        monkeypatch.setattr("bot.game.engine.WAIT_SECONDS", seconds)
        monkeypatch.setattr("bot.storage.deadlines.GRACE_SECONDS", seconds)

    return hurry


async def test_commands_queued_behind_a_lock_give_up_together_and_are_never_applied(discord, database_url):
    async with ForkedBot(discord, database_url=database_url) as bot:
        await bot.start()
        for channel in (10, 11):
            await discord.slash("character add", "Ogre", channel=channel)
        async with locked(database_url):
            marks = [await discord.start("mark", "Ogre stun", channel=channel) for channel in (10, 11) * 5]
            assert "A first fight" in (await discord.slash("help")).text
            assert not any(mark.shown for mark in marks)
            await asyncio.wait_for(asyncio.gather(*(mark.answered() for mark in marks)), 15)  # in turn, 20 seconds
        assert all(mark.private and "nothing was changed" in mark.text for mark in marks)
        for channel in (10, 11):
            assert "stun" not in (await discord.slash("mark", "Ogre lethal", channel=channel)).text
    assert not discord.rejected


async def test_a_write_that_was_given_up_stays_undone_when_the_lock_goes(either_table, monkeypatch):
    table = either_table
    await table.play("character add Ogre")
    async with locked(table.url):
        with monkeypatch.context() as hurried:
            hurried.setattr("bot.game.engine.WAIT_SECONDS", 0.2)
            assert "nothing was changed" in (await table.send("mark Ogre stun", GM)).text
    await table.play("mark Ogre lethal")
    assert (await table.sheet("Ogre"))["hits"] == {"stun": 0, "lethal": 1}


async def test_a_write_that_shares_a_batch_with_a_locked_one_is_kept(postgres_url, workers):
    async with Table(postgres_url, workers) as table:
        for channel in (10, 11):
            await table.play("character add Ogre", place=Place(channel))
        async with locked(postgres_url, "SELECT FROM campaigns WHERE channel_id = 10 FOR UPDATE"):
            held, free = (asyncio.create_task(table.play("mark Ogre stun", place=Place(each))) for each in (10, 11))
            await free
        await held


async def test_a_commit_that_hangs_is_reported_as_unsure(table, hurry, monkeypatch):
    await table.play("character add Ogre")
    disk_answers, apply = threading.Event(), sqlite._apply
    monkeypatch.setattr(sqlite, "_apply", lambda *write: disk_answers.wait(20) and apply(*write))
    hurry(0.5)
    begun, queued = await table.send("mark Ogre stun", GM), await table.send("mark Ogre lethal", GM)
    disk_answers.set()
    assert ("may have" in begun.text, "nothing was changed" in queued.text) == (True, True)
    hurry(4)
    await table.play("roll 1")
    assert (await table.sheet("Ogre"))["hits"] == {"stun": 1, "lethal": 0}


@pytest.fixture
async def freezable(postgres_url):
    """The server's address by way of a relay, and the event without which nothing passes."""
    address, flowing = urlsplit(postgres_url), asyncio.Event()

    async def pump(source, sink):
        with suppress(ConnectionError), closing(sink):
            while data := await source.read(65_536):
                await flowing.wait()
                sink.write(data)

    async def relay(reader, writer):
        far_reader, far_writer = await asyncio.open_connection(address.hostname, address.port)
        await asyncio.gather(pump(reader, far_writer), pump(far_reader, writer))

    flowing.set()
    with closing(await asyncio.start_server(relay, "127.0.0.1", 0)) as server:
        user = address.netloc.rpartition("@")[0]
        yield address._replace(netloc=f"{user}@127.0.0.1:{server.sockets[0].getsockname()[1]}").geturl(), flowing


async def test_every_command_is_answered_while_postgres_is_silent(freezable, workers, hurry):
    url, flowing = freezable
    async with Table(url, workers) as table:
        await table.play("character add Ogre")
        hurry()
        flowing.clear()
        try:
            async with asyncio.timeout(20):
                assert "may have" in (await table.send("mark Ogre stun", GM)).text
                assert "nothing was changed" in (await table.send("status", GM)).text
                assert "nothing was changed" in (await table.send("roll 1", GM, Place(11))).text
                assert await table.suggest("mark", "O") == []
                await table.play("help\nhelp attack")
                assert "may not be this campaign's" in (await table.play("help rules")).text
        finally:
            flowing.set()
        hurry(4)
        await table.play("roll 1")


async def test_a_long_errand_has_a_deadline_for_each_step(table, hurry, monkeypatch):
    for channel in range(10, 16):
        await table.play("character add Ogre", GM, Place(channel))
    read = table.store.database.read

    async def slow_read(*queries):
        await asyncio.sleep(0.07)
        return await read(*queries)

    monkeypatch.setattr(table.store.database, "read", slow_read)
    hurry(1)
    assert "6 campaigns" in (await table.play("forget confirm", GM)).text
