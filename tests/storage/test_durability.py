import asyncio
import sqlite3
from contextlib import closing

import pytest

from bot.storage import sqlite_file, writing
from bot.storage.database import Statement, StorageError
from bot.storage.records import Place
from tests.support.table import GM, HERE, Table


@pytest.fixture
def table(either_table):
    return either_table


async def test_simultaneous_commands_from_two_processes_lose_nothing(table, workers):
    thread = Place(99, HERE.guild, HERE.channel)
    async with Table(table.url, workers) as other:
        firsts = await asyncio.gather(table.send("character add Ogre"), other.send("character add Ogre", place=thread))
        assert sorted(reply.status for reply in firsts) == ["ok", "refused"]
        await asyncio.gather(
            *(game.play("mark Ogre stun", GM, at) for game in (table, other) for at in [HERE, thread] * 10)
        )
        assert [(await game.sheet("Ogre"))["hits"]["stun"] for game in (table, other)] == [40, 40]


async def test_a_cached_campaign_never_hides_another_processs_change(table, workers):
    await table.play("character add Ogre")
    async with Table(table.url, workers) as other:
        await other.play("character add Knight toughness 6")
        await table.play("mark Knight stun")
        await other.play("campaign new Two")
        assert await table.names() == []


@pytest.mark.parametrize("line", ["mark Ogre stun", "character add Wolf", "undo", "campaign new Two"])
async def test_an_interaction_delivered_twice_is_applied_once(table, line):
    await table.play("character add Ogre\nmark Ogre lethal")
    replies = await asyncio.gather(*(table.send(line, GM, interaction=77) for _ in range(2)))
    assert [reply and reply.status for reply in replies] == ["ok", None]
    after = await table.state()
    await table.restart()
    assert await table.send(line, GM, interaction=77) is None
    assert await table.state() == after


async def test_one_failed_write_leaves_nothing_and_spoils_no_other(table):
    def counter(name):
        return Statement("INSERT INTO counters VALUES ($1, 1)", (name,))

    database, never = table.store.database, Statement("DELETE FROM counters WHERE name = 'x'", guard="missing")
    plans = [[counter("a")], [counter("b"), never], [counter("c"), counter("c")], [counter("d")]]
    results = await asyncio.gather(*map(database.write, plans), return_exceptions=True)
    assert [type(result) for result in results] == [type(None), str, StorageError, type(None)]
    assert await database.read(Statement("SELECT name FROM counters ORDER BY name")) == [[("a",), ("d",)]]


async def test_a_users_text_stays_text_in_a_query(table):
    name = "x'); DROP TABLE characters;-- $1 ?"
    await table.play(f'character add "{name}" toughness 1')
    await table.restart()
    assert await table.names() == [name]


async def test_the_log_is_bounded(table, monkeypatch):
    monkeypatch.setattr(writing, "LOG_LIMIT", 30)
    await table.play("character add Ogre" + "\nroll 1" * 104)
    assert [entry["number"] for entry in (await table.play("log 1000")).data["entries"]] == list(range(71, 106))
    assert await table.names() == ["Ogre"]


async def test_sqlite_is_fully_durable(sqlite_url, workers):
    async with Table(sqlite_url, workers) as table:
        pragmas = await table.store.database.read(Statement("PRAGMA journal_mode"), Statement("PRAGMA synchronous"))
    assert pragmas == [[("wal",)], [(2,)]]


async def test_a_locked_database_gives_a_private_error_and_recovers(sqlite_url, workers, monkeypatch):
    monkeypatch.setattr(sqlite_file, "LOCK_SECONDS", 0.05)
    async with Table(sqlite_url, workers) as table:
        await table.play("character add Ogre")
        with closing(sqlite3.connect(sqlite_url)) as rival:
            rival.execute("BEGIN IMMEDIATE")
            reply = await table.send("mark Ogre stun", GM)
            assert (reply.status, reply.private) == ("failed", True)
            assert (await table.sheet("Ogre"))["hits"]["stun"] == 0
        await table.play("mark Ogre stun")
        assert (await table.sheet("Ogre"))["hits"]["stun"] == 1


async def test_losing_postgres_during_a_commit_is_not_reported_as_nothing_changed(postgres_url, workers):
    die = "BEGIN PERFORM pg_terminate_backend(pg_backend_pid()); PERFORM pg_sleep(5); RETURN NULL; END"
    async with Table(postgres_url, workers) as table:
        await table.store.database.write(
            [
                Statement(f"CREATE FUNCTION die() RETURNS trigger LANGUAGE plpgsql AS '{die}'"),
                Statement(
                    "CREATE CONSTRAINT TRIGGER at_commit AFTER INSERT ON macros "
                    "INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION die()"
                ),
            ]
        )
        assert "Check /log" in (await table.send("macro add hide 1d20", GM)).text
        await table.play("character add Ogre")
