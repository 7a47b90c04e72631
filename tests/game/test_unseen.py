"""What a player must not learn of the GM's characters and rolls, by any road."""

import json

import pytest

from tests.support.starting import played_once
from tests.support.table import GM, OWNER, STRANGER

starting_file = played_once(
    f"""
    campaign gm me
    character add Knight toughness 6 hero 1 owner <@{OWNER}>
    character add Shade toughness 777 hero 1 hidden
    character add Husk toughness 778 hidden
    character add Lurker toughness 779 hidden offstage
    """,
    GM,
)


def shown(reply):
    return reply.text + json.dumps(reply.data) + (reply.file.content.decode() if reply.file else "")


@pytest.mark.parametrize(
    "line",
    ["status", "status Lurk", "status Lurkr", "log", "export json", "export csv", "export log", "heal all", "campaign"],
)
async def test_one_who_is_hidden_and_offstage_is_never_named_to_a_player(table, line):
    assert "Lurker" not in shown(await table.send(line, OWNER))


async def test_nor_is_it_offered_as_a_player_types(table):
    assert "Lurker" in str(await table.suggest("status", "L", GM))
    assert "Lurker" not in str(await table.suggest("status", "L", OWNER))


async def test_a_sheet_copied_from_a_hidden_one_stays_hidden(table):
    await table.play("character add Guard toughness 2\ncharacter edit Guard from Shade", GM)
    assert "777" in shown(await table.play("status Guard", GM))
    for line in ("status Guard", "status", "log", "export json"):
        assert "777" not in shown(await table.send(line, OWNER))


async def test_an_import_that_skips_a_name_shows_none_of_the_hidden_file(table):
    reply = await table.play("import skip hidden", GM, file="name,toughness\nKnight,888\nGhast,889")
    assert reply.private or not any(number in reply.text for number in ("888", "889"))
    for line in ("status", "log", "log full"):
        assert "88" not in shown(await table.send(line, OWNER))


async def test_a_later_gm_cannot_read_earlier_secret_rolls(table):
    await table.play("roll secret 1d1+4320", OWNER)
    await table.play(f"campaign gm add <@{STRANGER}>", GM)
    logs = {user: shown(await table.play("export log", user)) for user in (OWNER, GM, STRANGER)}
    assert {user for user, log in logs.items() if "4321" in log} == {OWNER, GM}


async def test_a_refused_reroll_does_not_tell_who_has_points(table):
    await table.play("campaign system mm3e\nattack 800 vs Shade, Husk", GM)
    with_points, without = [await table.refusal(f"reroll {name}", OWNER) for name in ("Shade", "Husk")]
    assert with_points.replace("Shade", "Husk") == without


@pytest.mark.parametrize("name", ["\u200b", "\u3164", "\u2800\u2800"])
async def test_a_name_must_be_visible(table, name):
    await table.refusal(f'character add "{name}" toughness 3', GM)


async def test_a_files_text_is_cleaned_as_a_lines_is(table):
    await table.send("import", GM, file="name,toughness\nGh\u202east\x1b[2J,3")
    assert not {"\u202e", "\x1b"} & set(shown(await table.play("status", GM)) + "".join(await table.names()))
