"""Charges, daily uses and recharge."""

import pytest

from bot.dice.mean import mean
from bot.formats.weapon_lines import read_cell, write_saved
from bot.rules.attacks import Uses
from tests.support.table import GM, OWNER

CAST = "character add Ila toughness 4\ncharacter add Wall x2 toughness 300 ref 0"


async def left(table, name="Ila"):
    return [each.get("uses") for each in (await table.sheet(name))["weapons"]]


@pytest.mark.parametrize(
    ("words", "uses"),
    [
        ("12 charges", Uses(12)),
        ("1 charge", Uses(1)),
        ("3/day", Uses(3, daily=True)),
        ("(4x/day)", Uses(4, daily=True)),
        ("twice a day", Uses(2, daily=True)),
        ("five times per day", Uses(5, daily=True)),
        ("every 1d4+1 rounds", Uses(every="1d4+1")),
        ("every 1d4 minutes", Uses(every="(1d4)*10")),
        ("once per minute", Uses(every="10")),
    ],
)
def test_a_limit_is_read_and_printed(words, uses):
    [weapon] = read_cell(f"rod 3d6 cold reflex 14 half {words}", mean).weapons
    assert weapon.uses == uses
    assert read_cell(write_saved(weapon), mean).weapons == (weapon,)


@pytest.mark.parametrize("words", ["0 charges", "5000/day", "2/day every 3 rounds", "every 0 rounds", "every 3 weeks"])
async def test_a_bad_limit_is_refused(table, words):
    await table.play(CAST)
    await table.refusal(f"weapon add Ila: rod 3d6 cold {words}")


async def test_only_a_saved_weapon_has_a_limit(table):
    await table.play(CAST)
    assert "saved weapon" in await table.refusal("attack 3d6 cold 2/day vs Wall 1")


async def test_each_swing_takes_one_use_and_a_night_restores_only_the_daily(table):
    await table.play(f"{CAST}\nweapon add Ila: rod 3d6 cold 3/day\nweapon add Ila: dart 1d4 lethal 4 charges")
    assert "1 left" in (await table.play("attack rod x2 and dart by Ila vs all Wall")).text
    assert "only 1 use" in await table.refusal("attack rod x2 by Ila vs Wall 1")
    await table.play("heal Ila\nrest 7 hours")
    assert await left(table) == [1, 3]
    await table.play("rest 8 hours")
    assert await left(table) == [3, 3]
    await table.play("undo")
    assert "3/day (1 left)" in (await table.play("status Ila")).text
    await table.play("weapon add Ila: dart 1d4 lethal 4 charges")
    assert await left(table) == [1, 4]


async def test_a_recharge_is_counted_from_its_own_turn(table):
    await table.play(f"{CAST}\nweapon add Ila: rod 3d6 cold every 2 rounds\ninitiative start Wall 1: 20, Ila: 10")
    await table.play("next\nattack rod by Ila vs Wall 1\nnext\nnext\nnext")
    assert "ready in 1 round" in await table.refusal("attack rod by Ila vs Wall 1")
    assert "has rod ready again" in (await table.play("next")).text
    await table.play("attack rod by Ila vs Wall 1\ninitiative end\nrest 1 minute")
    assert await left(table) == [1]


async def test_only_the_gm_uses_what_is_spent_and_a_hidden_count_stays_secret(table):
    await table.play(f"campaign gm add me\n{CAST}\ncharacter edit Ila owner <@{OWNER}>", GM, manager=True)
    await table.play("weapon add Ila: rod 3d6 cold 1/day\nattack rod by Ila vs Wall 1", OWNER)
    await table.refusal("attack rod by Ila vs Wall 1 anyway", OWNER)
    await table.play("attack rod by Ila vs Wall 1 anyway", GM)
    await table.play("character edit Wall 2 hidden\nweapon add Wall 2: spout 1d6 acid every 1 round", GM)
    assert "ready" not in (await table.play("attack spout by Wall 2 vs Wall 1", GM)).announcement.text
    reply = await table.play("next", GM)
    assert "spout" not in reply.text
    assert "spout" in (await table.click(reply, "Details", GM)).text


async def test_what_is_spent_survives_export(table):
    await table.play(f"{CAST}\nweapon add Ila: rod 3d6 cold 7 charges\nattack rod by Ila vs Wall 1")
    file = (await table.play("export")).file
    await table.play("campaign new Other")
    await table.play("import", file=file.content)
    assert await left(table) == [6]


async def test_a_simulated_fighter_runs_out(table):
    async def wins(words):
        await table.play(f"weapon add Ila: rod +10 lethal {words}")
        return (await table.play("simulate Ila vs Imp x4 battles 40 seed 3")).data["wins"][0]

    await table.play("character add Ila toughness 300\ncharacter add Imp toughness -30")
    assert [await wins(words) for words in ("3 charges", "4/day", "every 20 rounds", "every 9 rounds")] == [0, 1, 0, 1]
    await table.play("weapon add Ila: knife +1 lethal")
    assert await wins("1 charge") == 1
