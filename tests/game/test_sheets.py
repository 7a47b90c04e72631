"""Stats, checks, and what conditions do to both."""

import pytest

from tests.support.starting import played_once

starting_file = played_once(
    """
    character add Vela fort +5 ref +8 will +3 ac 18 natural 2 dodge 3 stealth +7 move silently +9
    character add Wall toughness 500 defense 15
    weapon add Vela: spear 1d8 hit +4
    """
)


async def total(table, words):
    return (await table.play(f"check Vela: {words}", dice=[10])).data["results"][0]["total"]


async def test_a_sheet_keeps_any_number_and_derives_the_rest(table):
    sheet = await table.sheet("Vela")
    assert (sheet["toughness"], sheet["defense"], sheet["stats"]["move silently"]) == (7, 16, 9)
    assert "7 → 9" in (await table.play("character edit Vela stealth +=2")).text.replace("+", "")
    await table.play("character edit Vela stealth none, fort -=1")
    sheet = await table.sheet("Vela")
    assert ("stealth" in sheet["stats"], sheet["toughness"]) == (False, 6)


@pytest.mark.parametrize(("words", "expected"), [("will", 13), ("reflex save", 18), ("stealth +2", 19), ("move", 19)])
async def test_a_check_rolls_from_the_sheet(table, words, expected):
    assert await total(table, words) == expected


@pytest.mark.parametrize(("dc", "success"), [(13, True), (14, False)])
async def test_a_check_succeeds_on_its_dc(table, dc, success):
    assert (await table.play(f"check Vela: will {dc} rolled 10")).data["results"][0]["success"] is success


async def test_a_roll_can_use_a_stat(table):
    assert (await table.play("roll 1d20+stealth by Vela", dice=[10])).title == "Vela · 17"


@pytest.mark.parametrize(
    ("conditions", "will", "stealth"),
    [
        (["shaken"], 11, 15),
        (["shaken", "shaken"], 11, 15),
        (["shaken", "sickened"], 9, 13),
        (["warded saves +2"], 15, 17),
        (["cloaked stealth +5", "brave +1 will and stealth"], 14, 23),
    ],
)
async def test_conditions_add_up_in_a_check(table, conditions, will, stealth):
    for each in conditions:
        await table.play(f"condition add Vela: {each}")
    assert (await total(table, "will"), await total(table, "stealth")) == (will, stealth)


@pytest.mark.parametrize(
    ("condition", "now"),
    [("flat-footed", (7, 13, 13, 13)), ("prone", (7, 12, 20, 20)), ("stoneskin toughness +4", (11, 16, 16, 16))],
)
async def test_conditions_change_the_figures_until_they_are_lifted(table, condition, now):
    await table.play(f"condition add Vela: {condition}")
    assert tuple((await table.sheet("Vela"))["now"].values()) == now
    await table.play(f"condition remove Vela: {condition.split()[0]}")
    assert tuple((await table.sheet("Vela"))["now"].values()) == (7, 16, 16, 16)


async def test_the_working_names_each_modifier_and_it_lapses(table):
    await table.play("initiative start Vela 20, Wall 10\ncondition add Vela: blessed attack +1 1 round")
    reply = await table.play("attack spear by Vela vs Wall", dice=[10, 10])
    assert ("+ 1 blessed" in reply.text, reply.data["results"][0]["outcome"]) == (True, "none")
    reply = await table.play("next\nnext\nattack spear by Vela vs Wall", dice=[10, 10])
    assert reply.data["results"][0]["outcome"] == "miss"


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("character edit Vela toughnes 4", "Did you mean toughness"),
        ("character edit Vela will 2 will 3", "repeats"),
        ("check Vela: drive", "/character edit Vela drive +0"),
        ("check Vela: stelth", "Did you mean stealth"),
        ("check Vela: ac", "cannot be checked"),
        ("condition add Vela: blessed atack +1", "Did you mean attack"),
    ],
)
async def test_refusals(table, line, reason):
    assert reason in await table.refusal(line)
