"""Taking back one old entry, and putting back an undo."""

import random

import pytest

from bot.storage.database import Statement
from tests.support.table import GM, OWNER, STRANGER

CAST = "character add Kit toughness 4 hero 2\ncharacter add Lou toughness 4 hero 2"


async def test_an_old_button_takes_back_its_command_alone(either_table):
    table = either_table
    slip = await table.play(f"{CAST}\nmark Kit 3 stun", GM)
    await table.play("mark Lou 1 lethal", GM)
    undone = await table.click(slip, "Undo", GM)
    assert [(await table.sheet(name))["hits"] for name in ("Kit", "Lou")] == [
        {"stun": 0, "lethal": 0},
        {"stun": 0, "lethal": 1},
    ]
    await table.restart()
    assert (await table.click(undone, "Redo", GM)).data == {"redone": [3]}
    assert "put back already" in (await table.click(undone, "Redo", GM)).text
    assert (await table.sheet("Kit"))["hits"]["stun"] == 3


@pytest.mark.parametrize(
    ("old", "later", "reason"),
    [
        ("mark Kit stun", "heal Kit", "changed Kit"),
        ("character add Max toughness 1", "initiative start\ninitiative end", "has changed Max"),
        ("character add Max toughness 1", "check Max: will", "involved Max"),
        ("character remove Kit", "character add Kit toughness 9", "that name"),
        ("initiative start", "next", "has changed"),
        ("initiative start", "condition add Kit: prone 2 rounds", "timed"),
        ("campaign system track", "mark Kit hurt", "those rules"),
        ("mark Kit stun", "campaign system track", "settings"),
        ("macro add zap 1d4", "macro remove zap", "same macro"),
    ],
)
async def test_what_is_in_the_way_is_named(table, old, later, reason):
    await table.play(f"{CAST}\n{old}\n{later}")
    text = await table.refusal("undo #3")
    assert reason in text
    assert f"/undo #{3 + len(later.splitlines())}" in text


async def test_a_count_that_was_meant_as_an_entry_costs_nothing(table):
    await table.play(f"{CAST}\nmark Kit stun\nroll 1d6\nroll 1d6")
    before = await table.state()
    assert "/undo #4" in await table.refusal("undo 4")
    assert "changed nothing" in await table.refusal("undo #4")
    assert "no entry #99" in await table.refusal("undo #99")
    assert "/undo #3" in (await table.play("undo 3")).text
    assert "/redo" in await table.refusal("undo #6")
    await table.play('roll 1d6 # "took":[1]\nredo')
    assert await table.state() == before
    await table.play("undo\nmark Lou stun")
    assert "nothing to redo" in await table.refusal("redo")


async def test_a_player_cannot_overrule_the_gm_or_learn_of_the_unseen(table):
    await table.play("campaign gm me", GM)
    await table.play("character add Kit toughness 4\nmark Kit stun", OWNER)
    await table.play("character add Lurker toughness 2 hidden offstage\nmark Kit, Lurker lethal", GM)
    assert "Lurker" not in await table.refusal("undo #3", OWNER)
    assert "Lurker" not in (await table.play("undo 3", GM)).text
    assert "Lurker" not in (await table.play("redo", GM)).text
    await table.play("undo #5", GM)
    await table.refusal("undo #3", STRANGER)
    await table.play("undo #3", GM)
    await table.refusal("redo", OWNER)


async def test_a_change_of_campaign_is_not_redone(table):
    await table.play(f"{CAST}\ncampaign new Side\ncampaign use Main")
    assert "Redo" not in [button.label for button in (await table.play("undo")).buttons]
    await table.refusal("redo")


async def test_forget_reaches_what_redo_would_put_back(either_table):
    table = either_table
    await table.play("character add Kit toughness 4 mine\nmacro add zap 1d4\ncampaign gm me\nundo 3", OWNER)
    await table.play("forget confirm", OWNER)
    for _ in range(2):
        tables = ("entries", "campaigns", "characters", "macros", "members")
        assert str(OWNER) not in str(
            await table.store.database.read(*(Statement(f"SELECT * FROM {t}") for t in tables))
        )
        await table.send("redo", GM)
    assert await table.names() == ["Kit"]


PLAY = [
    "character add {0} toughness 3 hero 2 mine",
    "character add {0} toughness 5",
    "character remove {0}",
    "character edit {0} will +=1",
    "attack +6 by {0} vs {1}",
    "attack +4 lethal vs {0}",
    "condition add {0}: prone 2 rounds",
    "heal {0}",
    "save {0}",
    "reroll {0}",
    "initiative add {0}",
    "initiative end",
    "next",
    "macro add {0}x 1d6",
]


@pytest.mark.parametrize("seed", range(4))
async def test_redo_restores_exactly_whatever_was_undone(either_table, seed):
    table, chance = either_table, random.Random(seed)
    await table.play(f"campaign system {('save', 'mm3e')[seed % 2]}\ncampaign rule saves player\n{CAST}", GM)
    empty, redone = (await table.state())[0][0], 0
    for _ in range(50):
        line = chance.choice(PLAY).format(*chance.sample(["Kit", "Lou", "Max", "Ned"], 2))
        dice = [chance.randint(1, 20) for _ in range(8)]
        assert (await table.send(line, GM, dice=dice)).status != "failed", line
        before, last = await table.state(), (await table.play("log 1")).data["entries"][-1]["number"]
        which = chance.choice([str(chance.randint(1, 3)), f"#{chance.randint(max(3, last - 12), last)}"])
        reply = await table.send(f"undo {which}", GM)
        assert reply.status != "failed"
        if reply.status == "ok":
            (_, rolls), fight, cast, _ = await table.state()
            needed = [each.target for each in rolls.owed] + [each.character for each in rolls.chances]
            assert {*needed, *(seat.character for seat in (fight.seats if fight else ()))} <= cast.keys()
            if min(reply.data["undone"]) < 5 or chance.random() < 0.8:
                await table.play("redo", GM)
                assert await table.state() == before, which
                redone += 1
    assert redone > 10
    while (await table.send("undo", GM)).status == "ok":
        pass
    (charter, rolls), *rest = await table.state()
    assert (charter, rolls.owed, rolls.chances, rest) == (type(empty)(), (), (), [None, {}, {}])
