"""A file meets the same limits as a typed line."""

import json
import re

import pytest

ONE = {"name": "Ogre", "toughness": 5}
TWO = {"name": "Ogre", "stats": {"toughness": 5}}
BLOW = {"kind": "blow", "effects": [{"kind": "damage", "dice": "+4"}], "bonus": 4}


def campaign(version, character=(), **rest):
    characters = [(ONE if version == 1 else TWO) | dict(character)]
    heading = {"format": "toughness-campaign", "version": version, "name": "Saga", "system": "save", "options": {}}
    return json.dumps(heading | {"characters": characters} | rest)


def macros(count, users=1):
    return [{"user": str(1 + each % users), "name": f"m{each}", "roll": "1d20"} for each in range(count)]


def conditions(count):
    return [{"name": f"curse {each}"} for each in range(count)]


def weapons(count, dice="1d6"):
    return [{"name": f"axe {each}", "effects": [{"kind": "damage", "dice": dice}]} for each in range(count)]


def hits(count):
    return [{"name": "stun", "system": "save", "count": count}]


def stats(**more):
    return {"stats": TWO["stats"] | more}


# For each limit: a file of a given size, the largest size allowed, and what the refusal says.
LIMITS = {
    "macros 1": (lambda n: campaign(1, macros=macros(n)), 100, "at most 100 macros"),
    "macros 2": (lambda n: campaign(2, macros=macros(n)), 100, "at most 100 macros"),
    "marks 1": (lambda n: campaign(1, {"damage": {"save": {"stun": n}}}), 10_000, "at most 10,000 of “stun”"),
    "marks 2": (lambda n: campaign(2, {"conditions": hits(n)}), 10_000, "at most 10,000 of “stun”"),
    "conditions 1": (lambda n: campaign(1, {"effects": conditions(n)}), 20, "at most 20 conditions"),
    "conditions 2": (lambda n: campaign(2, {"conditions": conditions(n)}), 20, "at most 20 conditions"),
    "defense 1": (lambda n: campaign(1, {"defense": n}), 1_010, "Ogre's defense can be at most 1,010"),
    "defense 2": (lambda n: campaign(2, stats(defense=n)), 1_010, "Ogre's defense can be at most 1,010"),
    "own stat": (lambda n: campaign(2, stats(stealth=-n)), 1_000, "Ogre's stealth can be at most 1,000"),
    "weapons": (lambda n: campaign(2, {"weapons": weapons(n)}), 25, "at most 25 weapons"),
    "damage": (lambda n: campaign(2, {"weapons": weapons(1, f"+{n}")}), 1_000, "at most 1,000"),
    "rounds": (lambda n: campaign(2, {"conditions": [{"name": "prone", "rounds": n}]}), 10_000, "to 10,000"),
    "waiting": (lambda n: campaign(2, waiting=[{"target": "Ogre", "task": BLOW}] * n), 100, "at most 100"),
}


@pytest.mark.parametrize(("file", "most", "words"), LIMITS.values(), ids=LIMITS)
async def test_a_file_may_reach_a_limit_and_not_pass_it(table, file, most, words):
    assert words in await table.refusal("import", file=file(most + 1))
    await table.play("import", file=file(most))
    assert await table.names() == ["Ogre"]


@pytest.mark.parametrize("version", [1, 2])
async def test_20000_macros_are_refused_however_many_users_share_them(table, version):
    text = await table.refusal("import", file=campaign(version, macros=macros(20_000, users=400)))
    assert re.search("macros.* at most 2,?000", text)


@pytest.mark.parametrize(
    ("limit", "size"),
    [("marks", 5_000_000), ("conditions", 40), ("defense", 10_000)],
)
@pytest.mark.parametrize("version", [1, 2])
async def test_a_file_far_past_a_limit_gets_the_same_answer_and_replaces_nobody(table, version, limit, size):
    file, _, words = LIMITS[f"{limit} {version}"]
    await table.play("character add Ogre")
    assert words in await table.refusal("import replace", file=file(size))


async def test_one_mark_can_reach_the_limit_on_hits(table):
    await table.play("character add A toughness 3")
    assert "10,000" in await table.refusal("mark A 10001 stun")
    assert "10,000 stun wounds" in (await table.play("mark A 10000 stun")).text
    assert "10,000" in await table.refusal("mark A stun")
    await table.play("heal A 10000 stun")


async def test_being_unready_for_a_fight_is_not_one_of_the_20_conditions(table):
    await table.play("character add Bo toughness 5\ncharacter add Al toughness 5")
    await table.play("\n".join(f"condition add Bo: whammy{letter}" for letter in "abcdefghijklmnopqrst"))
    await table.play("initiative start Al 20, Bo 1")
    assert "at most 20 conditions" in await table.refusal("condition add Bo: prone")
