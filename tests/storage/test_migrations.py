import asyncio
import hashlib
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from bot.cogs.custom_ids import read_click
from bot.game.request import Caller, Request
from bot.storage.database import Statement, StorageError
from bot.storage.location import is_postgres, open_database, sqlite_path
from bot.storage.migrations import Migration, migrations
from tests.support.released import open_with
from tests.support.table import GM, HERE, OWNER, Table

NEXT = "ALTER TABLE characters ADD COLUMN portrait TEXT"
NEXT_VERSION = len(migrations()) + 1
RELEASED = ["7431df63d1248c23", "00581f766231ab4d"]


async def opened_with(url, *later):
    return await open_with(url, [*migrations(), *map(Migration, later)])


def test_no_released_migration_has_been_edited():
    digests = [hashlib.sha256(each.script.encode()).hexdigest()[:16] for each in migrations()]
    assert digests[: len(RELEASED)] == RELEASED


async def test_processes_that_start_together_migrate_once(database_url):
    for later in ((), (NEXT, "INSERT INTO counters VALUES ('migrated', 1)")):
        databases = await asyncio.gather(
            *(opened_with(database_url, ";".join(later)) if later else opened_with(database_url) for _ in range(4))
        )
        [rows] = await databases[0].read(Statement("SELECT name FROM counters"))
        assert len(rows) == bool(later)
        for database in databases:
            await database.close()


async def test_a_backup_is_taken_before_a_migration_and_the_newer_database_is_then_refused(database_url, workers):
    async with Table(database_url, workers) as table:
        await table.play("character add Ogre")
    upgraded = await opened_with(database_url, NEXT)
    if is_postgres(database_url):
        [saved] = await upgraded.read(
            Statement(f"SELECT * FROM {database_url.rpartition('=')[2]}_before_v{NEXT_VERSION}.characters")
        )
    else:
        [backup] = Path(database_url).parent.glob(f"*.before-v{NEXT_VERSION}-*.bak")
        with closing(sqlite3.connect(backup)) as connection:
            saved = connection.execute("SELECT * FROM characters").fetchall()
    await upgraded.close()
    assert [(row[2], len(row)) for row in saved] == [("ogre", 4)]
    with pytest.raises(StorageError, match="newer version"):
        await open_database(database_url)


async def test_a_failed_migration_changes_nothing(database_url, workers):
    async with Table(database_url, workers) as table:
        await table.play("character add Ogre")
    with pytest.raises(StorageError):
        await opened_with(database_url, "DELETE FROM characters; SELECT nonsense FROM nowhere")
    async with Table(database_url, workers) as table:
        assert await table.names() == ["Ogre"]


@pytest.mark.parametrize(
    ("script", "words"), [("PRAGMA user_version = 99", "newer"), ("CREATE TABLE other (a)", "another program")]
)
async def test_a_file_that_is_not_ours_to_open_is_left_untouched(sqlite_url, script, words):
    with closing(sqlite3.connect(sqlite_url)) as connection:
        connection.executescript(script)
    before = Path(sqlite_url).read_bytes()
    with pytest.raises(StorageError, match=words):
        await open_database(sqlite_url)
    assert Path(sqlite_url).read_bytes() == before


def test_locations():
    assert [sqlite_path(each) for each in ("a.db", "sqlite:///a.db", "sqlite:////srv/a.db")] == [
        Path("a.db"),
        Path("a.db"),
        Path("/srv/a.db"),
    ]
    with pytest.raises(StorageError):
        sqlite_path("mysql://host/game")


async def test_a_format_1_database_opens_whole_and_its_old_buttons_work(sqlite_url, workers):
    dump = Path(__file__).with_name("format-1.sql").read_text("utf-8")
    with closing(sqlite3.connect(sqlite_url)) as connection:
        connection.executescript(dump)
    buttons = dict(line[3:].split(" = ") for line in dump.split("\n") if line.startswith("-- ") and " = t1:" in line)
    async with Table(sqlite_url, workers) as table:

        async def click(label, *dice):
            table.dice.load(*dice)
            return await table.game.play(Request(HERE, Caller(GM), click=read_click(buttons[label])))

        knight = await table.sheet("Knight")
        assert (knight["penalty"], knight["conditions"], knight["weapons"][0]["bonus"]) == (-1, ["dazed", "prone"], 7)
        assert (await click("Hero point: Knight", 20)).title.startswith("Knight resists")
        assert (await click("Look")).title == "stealth: 11"
        assert (await table.click((await click("Roll again", 5)).announcement, "Look", GM)).title == "stealth: 12"
        assert (await click("Roll save", 20)).title.startswith("Knight resists")
        assert (await click("Next turn")).data == {"round": 1, "turn": "Knight"}
        assert (await click("Ogre")).title == "Ogre: unharmed"
        await table.refusal("heal all", OWNER)
        await table.play("undo 3")
        await table.play("undo 11")
        assert (await table.state())[1:] == (None, {}, {})
