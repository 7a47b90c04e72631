"""`/action`. Ace has Dodge 7 and Parry 13, and Slab's Defense is 16 close and 14 ranged."""

import pytest

TURNS = "initiative start Ace 20, Slab 10"


@pytest.mark.parametrize(("reach", "aimed", "plain"), [("close", 11, 16), ("ranged", 12, 14)])
async def test_aiming_leaves_it_vulnerable_until_the_one_attack_that_it_helps(fight, reach, aimed, plain):
    await fight.play(f"{TURNS}\naction Ace: aim\nnext\nnext")
    assert await fight.now("Ace") == (7, 17, 14)
    assert [(await fight.attack(f"3 {reach} hit +0 by Ace vs Slab"))["needs"] for _ in range(2)] == [aimed, plain]
    assert await fight.now("Ace") == (7, 23, 17)


@pytest.mark.parametrize(
    ("reach", "face", "needs"), [("close", 1, 24), ("close", 10, 33), ("close", 11, 24), ("ranged", 19, 26)]
)
async def test_a_defender_rolls_its_defense_until_its_next_turn(fight, reach, face, needs):
    await fight.play(f"{TURNS}\naction Ace: defend\nnext")
    assert (await fight.attack(f"3 {reach} hit +0 vs Ace", face, 2))["needs"] == needs
    await fight.play("next")
    assert (await fight.attack("3 close hit +0 vs Ace", 2))["needs"] == 23


@pytest.mark.parametrize(("totals", "penalty"), [([23, 13], -2), ([23, 18], -2), ([23, 23], -1)])
async def test_recovering_removes_the_worst_damage_and_guards_until_the_next_turn(fight, totals, penalty):
    for total in totals:
        await fight.attack(f"9 vs Ace total {total}")
    await fight.play(f"{TURNS}\naction Ace: recover")
    assert (await fight.conditions("Ace"), await fight.penalty("Ace")) == ({"recovering"}, penalty)
    await fight.play("next")
    assert await fight.now("Ace") == (7, 25, 19)
    await fight.play("next")
    assert await fight.now("Ace") == (7, 23, 17)


async def test_recovering_is_once_a_fight(fight):
    await fight.play(f"mark Ace 3 bruised\n{TURNS}\naction Ace: recover\nnext\nnext")
    assert "once a fight" in await fight.refusal("action Ace: recover")
    await fight.play(f"initiative end\n{TURNS}\naction Ace: recover")
    assert await fight.penalty("Ace") == -1


async def test_extra_effort_is_paid_for_as_the_next_turn_starts(fight):
    await fight.play(TURNS)
    for cost in ("fatigued", "exhausted", "incapacitated"):
        await fight.play("action Ace: effort\nnext")
        assert cost not in await fight.conditions("Ace")
        await fight.play("next")
        assert cost in await fight.conditions("Ace")


async def test_a_defend_roll_is_a_check_and_so_can_be_impaired(fight):
    await fight.play("condition add Ace: impaired\naction Ace: defend")
    assert (await fight.attack("4 ranged hit +5 vs Ace", 14, 2))["needs"] == 14 + 7 - 2 - 5


@pytest.mark.parametrize(("system", "sheet"), [("mm3e", "str 30 athletics 30"), ("save", "str +30")])
@pytest.mark.parametrize("maneuver", ["trip", "disarm"])
async def test_the_helpless_do_not_resist_a_maneuver(table, system, sheet, maneuver):
    await table.play(f"campaign system {system}\ncharacter add Imp fort 1\ncharacter add Giant fort 9 {sheet}")
    reply = await table.play(f"condition add Giant: paralyzed\nattack Imp {maneuver} vs Giant")
    assert reply.data["results"][0]["outcome"] == "affected"
