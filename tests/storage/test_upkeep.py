import asyncio
import sqlite3
from contextlib import closing

import pytest

from bot.cli import main
from bot.storage import upkeep
from bot.storage.database import Statement
from bot.storage.records import Place
from tests.support.table import GM, HERE, OWNER, Table

DAY = 86_400
ABROAD = Place(20, 2)
GAME = f"""
    campaign gm me {OWNER}
    campaign system mm3e
    character add Knight toughness 6 hero 1 owner <@{OWNER}>
    character add Ogre hidden
    macro add hide 1d20
    roll secret 1d20 for <@{OWNER}>
    attack +9 vs Knight, Ogre
    character edit Knight toughness 7
    attack +9 by Ogre vs Knight rolled 2
    initiative start
"""


async def everything(table):
    queries = (Statement(f"SELECT {columns} FROM {name}") for name, columns in upkeep.TABLES.items())
    return [sorted(map(repr, rows)) for rows in await table.store.database.read(*queries)]


def toughness(*arguments):
    return asyncio.to_thread(main, [str(argument) for argument in arguments])


async def test_the_list_of_tables_is_the_whole_schema(table):
    with closing(sqlite3.connect(table.url)) as connection:
        names = [name for (name,) in connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        schema = {name: ", ".join(row[1] for row in connection.execute(f"PRAGMA table_info({name})")) for name in names}
    assert schema == upkeep.TABLES


async def test_backup_and_restore_round_trip_under_a_running_game(table, tmp_path):
    await table.play(GAME, GM)
    before = await everything(table)
    assert await toughness("backup", "--db", table.url, tmp_path / "saved.db") == 0
    assert await toughness("backup", "--db", table.url, tmp_path / "saved.db") == 1
    await table.play("character remove all")
    assert await toughness("restore", "--db", table.url, tmp_path / "saved.db") == 0
    assert await everything(table) == before
    assert await table.names() == ["Knight", "Ogre"]
    assert len(list(tmp_path.glob("*.before-restore-*.bak"))) == 1


async def test_restore_replaces_a_ruined_file_and_refuses_a_ruined_backup(table, tmp_path, workers):
    await table.play("character add Ogre")
    good, ruined = tmp_path / "good.db", tmp_path / "ruined.db"
    await toughness("backup", "--db", table.url, good)
    ruined.write_bytes(b"not a database" * 99)
    assert await toughness("restore", "--db", table.url, ruined) == 1
    assert await toughness("restore", "--db", ruined, good) == 0
    async with Table(str(ruined), workers) as restored:
        assert await restored.names() == await table.names() == ["Ogre"]


async def test_copy_to_postgres_and_back(table, postgres_url, tmp_path, workers):
    await table.play(GAME + "character add Goblin x250", GM)
    await table.send("import", GM, file="name,fort\nOgre,1")
    back = str(tmp_path / "back.db")
    assert await toughness("copy", table.url, postgres_url) == 0
    assert await toughness("copy", table.url, postgres_url) == 1
    assert await toughness("copy", postgres_url, back) == 0
    for url in (postgres_url, back):
        async with Table(url, workers) as copy:
            assert await everything(copy) == await everything(table)
            await copy.play("undo 2", GM)


async def test_forget_removes_the_id_everywhere_and_no_undo_brings_it_back(either_table):
    table = either_table
    for place in (HERE, ABROAD):
        await table.play(GAME, OWNER, place)
    await table.send("attack +1 vs Nite", OWNER, ABROAD)
    question = await table.send("forget", OWNER)
    assert str(OWNER) in str(await everything(table))
    assert "2 campaigns" in (await table.click(question, "Forget me", OWNER)).text
    assert str(OWNER) not in str(await everything(table))
    await table.play("undo 3")
    assert str(OWNER) not in str(await everything(table))
    assert await table.names() == ["Knight", "Ogre"]


@pytest.mark.parametrize(
    ("days", "present", "mine", "played", "kept"),
    [
        (30, [2], True, False, False),
        (29, [2], True, False, True),
        (99, [1, 2], True, False, True),
        (99, [], False, False, True),
        (30, [2], True, True, True),
    ],
    ids=["removed", "too soon", "returned", "another shard's", "still in use"],
)
async def test_a_server_is_purged_only_30_days_after_it_removes_the_bot(
    either_table, days, present, mine, played, kept
):
    table, database = either_table, either_table.store.database
    await table.play("character add Ogre")
    await table.play("character add Wolf", place=ABROAD)
    await upkeep.purge_departed(database, [2], lambda guild: True, table.now)
    table.now += days * DAY
    await table.play("roll 1" if played else "status")
    await upkeep.purge_departed(database, present, lambda guild: mine, table.now)
    assert (await table.names(), await table.names(ABROAD)) == (["Ogre"] * kept, ["Wolf"])
    assert ("Ogre" in str(await everything(table))) == kept


async def test_a_deleted_campaign_is_purged_after_30_days(either_table):
    table = either_table
    await table.play("character add Ogre\ncampaign delete confirm")
    for days, kept in ((29, True), (30, False)):
        await upkeep.purge_expired(table.store.database, table.now + days * DAY)
        assert ("Ogre" in str(await everything(table))) == kept


async def test_an_undo_button_from_before_a_restore_undoes_nothing(table, tmp_path):
    await table.play("character add Ogre", GM)
    await toughness("backup", "--db", table.url, tmp_path / "saved.db")
    lost = await table.play("mark Ogre stun", GM)
    await toughness("restore", "--db", table.url, tmp_path / "saved.db")
    await table.play("character add Wolf", GM)
    assert (await table.click(lost, "Undo", GM)).status == "refused"
    assert await table.names() == ["Ogre", "Wolf"]
