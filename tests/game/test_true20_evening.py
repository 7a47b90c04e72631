"""True20's recovery checks, fatigue, Conviction and damage reduction."""

import pytest


@pytest.fixture(autouse=True)
async def cast(table):
    await table.play(
        """campaign system true20
        character add Oda toughness 4 con +3 will +4 dex +1 conviction 2
        character add Pell toughness 2 fort +1 dr 12/silver"""
    )


async def conditions(table, name="Oda"):
    return (await table.sheet(name))["conditions"]


async def test_recovery_ignores_wounds_and_clears_the_worst_mark(table):
    await table.play("mark Oda 2 wounded, hurt\ncheck Oda: recovery rolled 6")
    assert (await table.sheet("Oda"))["boxes"]["wounded"] == 2
    await table.play("reroll Oda rolled 11")
    assert (await table.sheet("Oda"))["boxes"].items() >= {"wounded": 1, "hurt": 1}.items()
    assert (await table.play("check Oda: recovery rolled 7")).data["results"][0]["total"] == 10


async def test_recovery_needs_something_that_it_can_mend(table):
    assert "nothing to recover" in await table.refusal("action Oda: recover")
    await table.play("mark Oda dying")
    assert "is dying" in await table.refusal("check Oda: recovery")


async def test_fatigue_mounts_and_eases_a_step_at_a_time(table):
    for worse in ("winded", "fatigued", "exhausted"):
        await table.play("check Oda: fatigue 15 rolled 10")
        assert await conditions(table) == [worse]
    await table.play("check Oda: recovery rolled 15")
    assert await conditions(table) == ["fatigued"]
    await table.play("rest 90 minutes")
    assert await conditions(table) == ["winded"]
    assert "winded" in await table.refusal("attack +3 sword charge hit +1 by Oda vs Pell")
    assert "Give the DC" in await table.refusal("check Oda: fatigue")


async def test_a_reroll_takes_fatigue_back(table):
    await table.play("check Oda: fatigue 15 rolled 3\nreroll Oda rolled 12")
    assert await conditions(table) == []


async def test_conviction_stabilises_another_in_one_undo(table):
    assert "not dying" in await table.refusal("action Oda: stabilise Pell")
    await table.play("mark Pell dying")
    before = await table.state()
    await table.play("action Oda: stabilize Pell")
    assert await conditions(table, "Pell") == ["disabled", "unconscious"]
    assert (await table.sheet("Oda"))["stats"]["conviction"] == 1
    await table.play("undo")
    assert await table.state() == before


async def test_the_enduring_may_act_while_disabled(table):
    await table.play("mark Oda disabled\nnext\naction Oda: endure\nexert Oda")
    assert "dying" not in await conditions(table)
    await table.play("next\nexert Oda")
    assert "dying" in await conditions(table)


async def test_points_run_out(table):
    await table.play("mark Oda 2 hurt, 3 bruised\ncondition add Oda: stunned")
    await table.play("action Oda: shake off stunned\naction Oda: determination")
    assert (await conditions(table), any((await table.sheet("Oda"))["boxes"].values())) == ([], False)
    assert "no Conviction point left" in await table.refusal("action Oda: surge")


@pytest.mark.parametrize(("convert", "dc", "total"), [("true20", 29, 16), ("average", 17, 12)])
async def test_reduction_follows_the_scale(table, convert, dc, total):
    await table.play(f"campaign rule convert {convert}")
    [result] = (await table.play("attack +14 vs Pell rolled 10")).data["results"]
    assert (result["dc"], result["total"]) == (dc, total)
