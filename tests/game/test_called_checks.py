"""Checks whose failure gives a condition."""

import pytest

from tests.support.table import GM, OWNER


@pytest.fixture(autouse=True)
async def rogue(table):
    await table.play("campaign system true20\ncharacter add Lidda toughness 3 will 2 conviction 1 mine", OWNER)


async def conditions(table):
    return (await table.sheet("Lidda"))["conditions"]


async def test_only_a_failure_gives_the_condition(table):
    await table.play("check Lidda: will 15 vs dust or blinded 1d4+1 rounds rolled 13")
    assert await conditions(table) == []
    reply = await table.play("check Lidda: will 15 vs dust or blinded 1d4+1 rounds rolled 12", dice=[2])
    assert reply.title == "Lidda fails a Will save (vs dust), and is blinded for 3 rounds"
    assert await conditions(table) == ["blinded"]
    await table.play("undo")
    assert await conditions(table) == []


@pytest.mark.parametrize(("face", "left"), [(13, []), (12, ["blinded"])])
async def test_a_reroll_takes_it_back_or_gives_it_again(table, face, left):
    await table.play("check Lidda: will 15 vs dust or blinded 1d4+1 rounds rolled 2", dice=[2])
    await table.play(f"reroll Lidda rolled {face}", dice=[2])
    assert await conditions(table) == left


async def test_a_roll_that_waits_is_timed_from_the_call(table):
    await table.play("campaign gm me\ncampaign rule saves player\ncharacter add Ogre", GM)
    await table.play(
        "initiative start Ogre 20, Lidda 10\ncheck Lidda: will 15 vs dust or blinded 1d4+1 rounds\nnext\nnext", GM
    )
    assert await conditions(table) == []
    assert "vs dust" in (await table.play("save rolled 3", OWNER, dice=[2])).title
    assert "blinded (2 rounds)" in (await table.play("status Lidda")).text


async def test_it_needs_a_dc(table):
    assert "Give the DC" in await table.refusal("check Lidda: will or blinded")
