"""Conditions that wait for another character's turn, and how long a condition is said to last."""

import json

import pytest

from bot.replies.text import duration, rolled_duration
from bot.storage.records import Place
from tests.support.table import GM, STRANGER

ELSEWHERE = Place(11, guild=1)
FIGHT = "initiative start Monk 20, Brute 10, Squire 5"


async def ward(table, until, setup=FIGHT):
    """Brute is warded until a turn of Monk's."""
    condition = {"name": "warded", "until": until, "turn_of": 3}
    cast = [{"name": name, "stats": {"toughness": 5}} for name in ("Squire", "Brute", "Monk")]
    await table.play("import", file=json.dumps(campaign(cast)))
    if setup:
        await table.play(setup)
    document = json.loads((await table.play("export")).file.content)
    document["characters"][1]["conditions"] = [condition]
    await table.play("import replace", file=json.dumps(document))


def campaign(cast):
    header = {"format": "toughness-campaign", "version": 3, "name": "Main", "system": "save", "options": {}}
    return header | {"characters": cast}


async def ends_on(table):
    """The round and the turn in which the ward is first gone."""
    for _ in range(8):
        moved = (await table.play("next")).data
        if "warded" not in (await table.sheet("Brute"))["conditions"]:
            return moved.get("round"), moved.get("turn")
    return None


@pytest.mark.parametrize(
    ("until", "then", "end"),
    [
        ("turn starts", "status", (2, "Monk")),
        ("next turn ends", "status", (2, "Brute")),
        ("turn ends", "status", (1, "Brute")),
        ("turn starts", "condition add Monk: asleep", (2, "Brute")),
        ("next turn ends", "condition add Monk: asleep", (2, "Brute")),
        ("next turn ends", "next\ninitiative remove Monk", (2, "Brute")),
        ("turn starts", "next\ncharacter remove Monk", (2, "Brute")),
        ("next turn ends", "character remove Monk", (2, "Brute")),
    ],
)
async def test_it_ends_with_that_turn(table, until, then, end):
    await ward(table, until)
    await table.play(then)
    assert await ends_on(table) == end


async def test_it_ends_at_once_if_the_turn_that_it_ends_with_is_cut_short(table):
    await ward(table, "turn ends")
    await table.play("character remove Monk")
    assert (await table.sheet("Brute"))["conditions"] == []


@pytest.mark.parametrize("then", ["next", "character remove Monk\nnext", "rest 1 minute"])
async def test_with_no_fight_any_passing_of_time_ends_it(table, then):
    await ward(table, "next turn ends", setup="")
    assert (await table.sheet("Brute"))["conditions"] == ["warded"]
    await table.play(then)
    assert (await table.sheet("Brute"))["conditions"] == []


async def test_it_names_the_other_only_if_the_table_knows_of_them(table):
    await ward(table, "next turn ends")
    await table.play("campaign gm me", GM)

    async def shown():
        lines = [("status", STRANGER), ("status Brute", GM), ("initiative show", GM), ("mark Brute stun", GM)]
        return [(await table.play(line, user)).text for line, user in lines]

    assert all("warded (until Monk's next turn ends)" in text for text in await shown())
    await table.play("initiative remove Monk\ncharacter edit Monk hidden offstage", GM)
    assert all("until someone's next turn ends" in text and "Monk" not in text for text in await shown())


@pytest.mark.parametrize(("clash", "name"), [("skip", "Monk"), ("copy", "Monk 2"), ("replace", "Monk")])
async def test_an_import_finds_the_other_among_new_ids(table, clash, name):
    await ward(table, "turn starts")
    exported = (await table.play("export")).file.content
    await table.play("character add Ogre\ncharacter add Monk toughness 1", place=ELSEWHERE)
    await table.play(f"import {clash}", place=ELSEWHERE, file=exported)
    assert f"until {name}'s turn starts" in (await table.play("status Brute", place=ELSEWHERE)).text


def test_a_duration_is_in_the_largest_unit_that_fits():
    assert [duration(rounds) for rounds in (1, 10, 15, 600, 605, 4799)] == [
        *("1 round", "1 minute", "1 minute 5 rounds"),
        *("1 hour", "1 hour", "7 hours 59 minutes"),
    ]
    assert [rolled_duration(dice) for dice in ("20", "1d4", "(1d4+1)*10")] == [
        "2 minutes",
        "1d4 rounds",
        "1d4+1 minutes",
    ]


async def test_replacing_a_condition_says_what_it_replaced(table):
    first = await table.play("character add Ann toughness 5\ncondition add Ann: ward defense +2 600 rounds")
    assert "replaces" not in first.text
    assert "It replaces ward (defense +2, 1 hour)." in (await table.play("condition add Ann: ward defense +1")).text
    await table.play("campaign gm me\ncharacter edit Ann hidden", GM)
    assert "It replaces ward." in (await table.play("condition add Ann: ward", GM)).text
