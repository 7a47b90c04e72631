import asyncio
import json
import os
import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from bot.cli import main
from bot.rules import limits
from bot.storage import departures, upkeep, user_mentions, writing
from bot.storage.database import Statement, StorageError
from bot.storage.location import open_database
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


async def test_forget_reaches_what_others_typed_even_where_the_user_never_played(either_table):
    table, third = either_table, Place(30, 3)
    await table.play(
        f"""
        character add "<@someone>" toughness 1
        character add "<@{OWNER}>" toughness 2
        macro add hide 1d20 # for <@!{OWNER}>
        macro add sneak 1d20 # ask {OWNER}
        macro add gone 1d20 # ask {OWNER}
        initiative start
        initiative ready when <@{OWNER}> moves
        macro remove gone
        roll 1d6 # not {OWNER}0
        """,
        GM,
    )
    await table.play("character add Ogre", GM, ABROAD)
    assert (await table.send(f"attack +1 vs Ogre # for <@{OWNER}>", GM, ABROAD)).buttons
    innocent = await table.send("attack +1 vs Ogre", GM, ABROAD)
    await table.play("character add Ogre", GM, third)
    assert (await table.send("import", GM, third, file=f"name,toughness\nOgre,1\n{OWNER},2")).buttons
    assert "3 campaigns" in (await table.play("forget confirm", OWNER, Place(40, 4))).text
    await table.play("undo", GM)
    assert set(re.findall(f"{OWNER}.", str(await everything(table)))) == {f"{OWNER}0"}
    assert await table.names() == ["<@someone>", "<@someone> (2)"]
    assert "ask someone" in (await table.play("roll gone", GM)).text
    assert (await table.click(innocent, innocent.buttons[0].label, GM, ABROAD)).status == "ok"


async def test_forget_works_in_pages_and_goes_back_for_an_id_that_play_copied_meanwhile(either_table, monkeypatch):
    table, pages, replace_entries = either_table, [], user_mentions.replace_entries

    async def while_playing(database, campaign, old, new):
        pages.append(len(old))
        if len(pages) == 2:
            await table.play("character remove Knight", GM)
        return await replace_entries(database, campaign, old, new)

    monkeypatch.setattr(user_mentions, "replace_entries", while_playing)
    monkeypatch.setattr(user_mentions, "_PAGE_SIZE", 1_000)
    await table.play("character add Knight toughness 6 owner me" + "\nroll 1d6" * 60, OWNER)
    await table.play("forget confirm", OWNER)
    assert (max(pages) < 20, sum(pages)) == (True, 62)
    await table.play("undo", GM)
    assert str(OWNER) not in str(await everything(table))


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
    for listed in ([1, 2], [2]):
        await departures.purge_departed(database, listed, lambda guild: True, table.now)
    table.now += days * DAY
    await table.play("roll 1" if played else "status")
    await departures.purge_departed(database, present, lambda guild: mine, table.now)
    assert (await table.names(), await table.names(ABROAD)) == (["Ogre"] * kept, ["Wolf"])
    assert ("Ogre" in str(await everything(table))) == kept


@pytest.mark.parametrize("had_the_bot", [False, True], ids=["never listed", "played after the bot left"])
async def test_a_server_with_only_the_commands_is_never_purged(either_table, had_the_bot):
    table, database = either_table, either_table.store.database
    if had_the_bot:
        await departures.note_departure(database, HERE.guild, table.now - DAY)
    await table.play("character add Ogre")
    for days in (0, 40, 80, 120):
        assert not await departures.purge_departed(database, [], lambda guild: True, table.now + days * DAY)
    assert await table.names() == ["Ogre"]


async def test_forget_does_not_count_as_playing(table):
    await table.play("character add Ogre", GM)
    await departures.note_departure(table.store.database, HERE.guild, table.now)
    table.now += 30 * DAY
    await table.play("forget confirm", GM, ABROAD)
    assert await departures.purge_departed(table.store.database, [], lambda guild: True, table.now) == 1


async def test_deleted_campaigns_wait_only_in_the_room_that_the_others_leave(either_table, monkeypatch):
    async def stored():
        [rows] = await table.store.database.read(Statement("SELECT charter FROM campaigns WHERE channel_id = 10"))
        return sorted(json.loads(charter).get("name", "Main") for (charter,) in rows)

    table = either_table
    monkeypatch.setattr(limits, "CAMPAIGNS", 8)
    await table.play("character add Wolf\ncampaign delete confirm", place=ABROAD)
    await table.play("character add Ogre")
    for name in "abcdefghij":
        table.now += 1
        await table.play(f"campaign new {name}\ncharacter add Orc\ncampaign delete confirm")
    assert await stored() == ["Main", *"defghij"]
    await table.play("\n".join(f"campaign new {name}" for name in "tuvwxyz"))
    assert await stored() == ["Main", *"fghij", *"tuvwxyz"]
    await table.play("campaign delete confirm\nundo")
    await table.play("undo", place=ABROAD)
    assert (await table.names(ABROAD), "z" in await stored()) == (["Wolf"], True)


async def test_a_users_unanswered_imports_share_one_allowance_everywhere(either_table, monkeypatch):
    table, file = either_table, "name,toughness\nOgre,1"
    monkeypatch.setattr(writing, "_UPLOAD_BYTES_EACH", 2 * len(file))
    asked = [(OWNER, HERE), (GM, HERE), (GM, ABROAD), (GM, Place(30, 3))]
    for place in (HERE, ABROAD, Place(30, 3)):
        await table.play("character add Ogre", place=place)
    questions = []
    for user, place in asked:
        table.now += 1
        questions.append(await table.send("import", user, place, file=file))
    answers = [await table.click(each, each.buttons[0].label, *who) for each, who in zip(questions, asked, strict=True)]
    assert [answer.status for answer in answers] == ["ok", "refused", "ok", "ok"]


def damage(path):
    """Spoil an index, which leaves a file that opens and can be copied."""
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        [(page,)] = connection.execute("SELECT rootpage FROM sqlite_master WHERE name = 'campaigns_by_guild'")
        [(size,)] = connection.execute("PRAGMA page_size")
    with Path(path).open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"\xff" * size)


async def test_a_damaged_database_is_not_backed_up_but_can_be_restored_over(sqlite_url, tmp_path, workers, capsys):
    async with Table(sqlite_url, workers) as table:
        await table.play("character add Ogre")
    assert await toughness("backup", "--db", sqlite_url, tmp_path / "good.db") == 0
    damage(sqlite_url)
    assert await toughness("backup", "--db", sqlite_url, tmp_path / "bad.db") == 1
    assert "is damaged, so no backup was made" in capsys.readouterr().err
    assert not list(tmp_path.glob("bad*"))
    assert await toughness("restore", "--db", sqlite_url, tmp_path / "good.db") == 0
    assert await toughness("backup", "--db", sqlite_url, tmp_path / "mended.db") == 0


async def test_a_failed_open_leaves_the_file_closed(tmp_path):
    ruined = tmp_path / "ruined.db"
    ruined.write_bytes(b"not a database" * 99)
    with pytest.raises(StorageError) as failure:  # its traceback keeps a leaked connection alive
        await open_database(str(ruined))
    assert ruined not in {each.resolve() for each in Path("/proc/self/fd").iterdir()}, failure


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


@pytest.fixture
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


def modes(folder):
    return {each.stat().st_mode & 0o777 for each in folder.iterdir()}


async def test_the_database_and_every_copy_of_it_are_for_their_owner_alone(usual_umask, tmp_path, workers):
    folder = tmp_path / "data"
    async with Table(str(folder / "game.db"), workers) as table:
        await table.play("character add Ogre")
        assert await toughness("backup", "--db", table.url, folder / "saved.db") == 0
        assert await toughness("restore", "--db", table.url, folder / "saved.db") == 0
        assert await toughness("restore", "--db", folder / "new.db", folder / "saved.db") == 0
        assert await toughness("copy", table.url, folder / "copy.db") == 0
        assert (modes(folder), modes(tmp_path)) == ({0o600}, {0o700})


@pytest.mark.parametrize(("before", "after"), [(0o644, 0o600), (0o660, 0o660)], ids=["everyone's", "a group's"])
async def test_files_that_everyone_could_read_are_closed_on_opening(table, tmp_path, before, after):
    await table.play("character add Ogre")
    await toughness("backup", "--db", table.url, tmp_path / "game.db.before-v2-20261225-120000-000001.bak")
    for each in tmp_path.iterdir():
        each.chmod(before)
    await (await open_database(table.url)).close()
    assert modes(tmp_path) == {after}
