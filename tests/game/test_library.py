"""`/library`."""

import asyncio

import pytest

from bot.cli import main
from bot.rules import limits
from bot.storage.records import Place
from tests.support.table import GM, OWNER, STRANGER, Table

ABROAD = Place(20, 2)
VILLAIN = """
    character add Madame Hex toughness 7 will 5
    weapon add Madame Hex: curse 2d6 lethal hit +3
    mark Madame Hex 2 stun
    condition add Madame Hex: prone
    library save Hex
"""


async def kept(table, user=GM):
    return (await table.play("library", user)).data["names"]


async def test_a_sheet_comes_to_another_server_unharmed_and_after_a_restart(either_table):
    table = either_table
    await table.play(VILLAIN, GM)
    await table.restart()
    assert "Copied from the library" in (await table.play("character add madame hex x2", GM, ABROAD)).text
    copy = await table.sheet("Madame Hex 2", ABROAD)
    assert (copy["toughness"], copy["hits"]["stun"], copy["conditions"]) == (7, 0, [])
    assert copy["weapons"][0]["bonus"] == 7


@pytest.mark.parametrize(
    "line",
    [
        "attack +1 stun vs Madame Hex rolled 3",
        "attack curse by Madame Hex vs Ogre",
        "character add Twin from Madame Hex",
    ],
)
async def test_its_names_work_as_the_bestiarys_do_for_its_owner_alone(table, line):
    await table.play(VILLAIN, GM)
    await table.refusal(line, STRANGER, ABROAD)
    assert "the library" in (await table.play(line, GM, ABROAD)).text


async def test_every_reply_is_private_and_nothing_is_logged(table):
    await table.play(VILLAIN, GM)
    log = (await table.play("log", GM)).text
    for line in ("library save Hex", "library list", "library list Madame Hex", "library remove Madame Hex"):
        reply = await table.play(line, GM)
        assert (reply.private, reply.announcement) == (True, None)
    assert (await table.play("log", GM)).text == log


async def test_the_campaign_comes_first_and_the_bestiary_last(table):
    await table.play("character add Ogre toughness 1\ncharacter add Ogden toughness 2\nlibrary save all", GM)
    await table.play("character add Ogdenson toughness 9", GM, ABROAD)
    reply = await table.play("attack +1 stun vs Ogre, Ogden", GM, ABROAD)
    assert [each["target"] for each in reply.data["results"]] == ["Ogre", "Ogdenson"]
    assert (await table.sheet("Ogre", ABROAD))["toughness"] == 1


async def test_autocomplete_has_that_order_too(table):
    await table.play("character add Golem Prime toughness 1\nlibrary save Golem Prime", GM)
    await table.play("character edit Golem Prime name Gort", GM)
    found = await table.suggest("attack", "+1 stun vs go", GM)
    assert found[:3] == [f"+1 stun vs {name}" for name in ("Gort", "Golem Prime", "Goblin")]
    assert await table.suggest("library remove", "go", GM) == ["Golem Prime"]
    assert "+1 stun vs Golem Prime" not in await table.suggest("attack", "+1 stun vs go", STRANGER)


async def test_an_attack_within_the_campaign_never_reads_a_library(table, monkeypatch):
    await table.play("character add Ogre\ncharacter add Zel the Wizard toughness 2")
    monkeypatch.delattr(type(table.store), "library")
    await table.play("attack 4d6+2 lethal vs Ogre rolled 20\nattack greatclub by Ogre vs Zel rolled 3")


async def test_a_group_of_copies_is_kept_once(table):
    await table.play("character add Mook x3 toughness 1\nlibrary save Mook\nlibrary save all Mook, Mook 2", GM)
    assert await kept(table) == ["Mook", "Mook 2"]


async def test_a_hidden_sheet_is_the_gms_to_keep_and_arrives_hidden(table):
    await table.play("campaign gm me\ncharacter add Shade toughness 77 hidden\nweapon add Shade: chill +3 stun", GM)
    await table.refusal("library save Shade", OWNER)
    await table.refusal("library save all", OWNER)
    await table.play("library save Shade", GM)
    await table.play("campaign gm me", GM, ABROAD)
    reply = await table.play("attack +1 stun vs Shade", GM, ABROAD)
    assert (reply.private, "77" in reply.announcement.text) == (True, False)
    assert (await table.sheet("Shade", ABROAD))["hidden"]


async def test_what_a_player_brings_is_theirs_and_in_the_open(table):
    await table.play(
        "character add Shade toughness 3 hidden\nweapon add Shade: chill +3 stun\nlibrary save Shade", OWNER
    )
    await table.play("campaign gm me", GM, ABROAD)
    await table.play("attack chill by Shade vs Ogre\ncharacter edit Shade will 1", OWNER, ABROAD)
    assert not (await table.sheet("Shade", ABROAD))["hidden"]


@pytest.mark.parametrize("line", ["character edit Hex toughness 1\nlibrary save Hex", "library remove Madame Hex"])
async def test_a_sheet_that_is_lost_comes_back_as_a_file(table, line):
    reply = await table.play(VILLAIN + line, GM)
    await table.play("import", GM, ABROAD, file=reply.file.content)
    assert (await table.sheet("Madame Hex", ABROAD))["toughness"] == 7


async def test_the_limit_is_stated_and_holds_against_two_saves_at_once(either_table):
    table = either_table
    rows = "".join(f"\nHero {number},{number}" for number in range(limits.LIBRARY - 1))
    await table.play("import", GM, file=f"name,toughness{rows}")
    await table.play("library save all\ncharacter add Ogre", GM)
    await table.play("character add Troll", GM, ABROAD)
    table.store.library = pausing(table.store.library)
    both = await asyncio.gather(table.send("library save Ogre", GM), table.send("library save Troll", GM, ABROAD))
    assert sorted(reply.status for reply in both) == ["ok", "refused"]
    assert any(f"at most {limits.LIBRARY}" in reply.text for reply in both)
    await table.play("library save Hero 3", GM)
    assert len(await kept(table)) == limits.LIBRARY


def pausing(read):
    """The first two readers each wait for the other, so that both count the same library."""
    barrier, readers = asyncio.Barrier(2), []

    async def paused(user):
        library = await read(user)
        readers.append(user)
        if len(readers) <= 2:
            await barrier.wait()
        return library

    return paused


async def test_forget_empties_only_the_callers(either_table):
    table = either_table
    await table.play(VILLAIN, GM)
    await table.play("library save Hex\nforget confirm", OWNER)
    assert (await kept(table), await kept(table, OWNER)) == (["Madame Hex"], [])


async def test_backups_and_copies_hold_it(table, tmp_path, workers):
    await table.play(VILLAIN, GM)
    backup, copy = str(tmp_path / "backup.db"), str(tmp_path / "copy.db")
    for arguments in (["backup", "--db", table.url, backup], ["copy", backup, copy]):
        assert await asyncio.to_thread(main, arguments) == 0
    async with Table(copy, workers) as other:
        assert await kept(other) == ["Madame Hex"]
