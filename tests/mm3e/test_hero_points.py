"""Ace has two hero points, Toughness 7 and Will 6. Slab's Defense is 16."""

import pytest

MISS = "attack 6 hit 3+2 by Ace vs Slab"


@pytest.fixture(autouse=True)
async def _points(fight):
    await fight.play("character edit Ace hero 2")


async def points(fight):
    return (await fight.sheet("Ace"))["stats"]["hero"]


@pytest.mark.parametrize(("first", "second", "kept"), [(2, 1, 11), (2, 10, 20), (2, 11, 11), (15, 4, 15), (15, 6, 16)])
async def test_a_low_reroll_gains_10_and_the_better_die_stands(fight, first, second, kept):
    await fight.attack("14 vs Ace", first)
    [result] = (await fight.play("reroll Ace", dice=[second])).data["results"]
    assert (result["total"], await points(fight)) == (kept + 7, 1)


async def test_a_reroll_takes_back_the_harm_and_cannot_be_rerolled(fight):
    await fight.play("attack 9 vs Ace rolled 1\nreroll Ace rolled 16")
    assert (await fight.conditions("Ace"), await fight.penalty("Ace")) == (set(), -1)
    assert "nothing to reroll" in await fight.refusal("reroll Ace")


@pytest.mark.parametrize(
    ("face", "outcome", "dc"), [(3, "miss", None), (4, "none", 21), (10, "none", 21), (20, "none", 26)]
)
async def test_a_missed_attack_is_rerolled_and_only_a_true_20_is_a_critical(fight, face, outcome, dc):
    [result] = (await fight.play(f"{MISS}\nreroll Ace rolled {face}")).data["results"]
    assert (result["outcome"], result.get("dc")) == (outcome, dc)


async def test_a_rerolled_attack_at_oneself_keeps_its_harm(fight):
    await fight.play("character edit Ace parry 5\nattack 9 hit 2+2 by Ace vs Ace")
    await fight.play("reroll Ace rolled 15", dice=[5])
    assert (await fight.conditions("Ace"), await points(fight)) == ({"staggered"}, 1)


async def test_any_failed_check_can_be_rerolled(fight):
    assert (await fight.play("check Ace: stealth 18 rolled 2\nreroll Ace rolled 5")).data["results"][0]["success"]
    await fight.play("attack affliction 9 will vs Ace rolled 2\nreroll Ace rolled 3")
    assert await fight.conditions("Ace") == set()


async def test_the_check_to_throw_off_an_affliction_can_be_rerolled(fight):
    await fight.play("attack affliction 9 will vs Ace rolled 12\nnext", dice=[2])
    assert await fight.conditions("Ace") == {"dazed"}
    await fight.play("reroll Ace rolled 3")
    assert await fight.conditions("Ace") == set()


async def test_a_failed_dying_check_can_be_rerolled(fight):
    await fight.play("mark Ace dying\nnext\nnext", dice=[2])
    assert "dead" in await fight.conditions("Ace")
    await fight.play("reroll Ace rolled 6")
    assert await fight.conditions("Ace") == {"incapacitated"}


async def test_a_chance_outlasts_commands_that_change_neither_character(fight):
    await fight.play(f"character add Kite toughness 1 dodge 1\ninitiative start Ace 20, Slab 10, Kite 5\n{MISS}")
    await fight.play("next\nattack 9 hit 1+0 by Slab vs Ace\nattack 9 by Slab vs Kite rolled 5\nroll 1d20\nstatus")
    assert (await fight.play("reroll Ace rolled 4")).data["results"][0]["outcome"] == "none"


@pytest.mark.parametrize("changed", ["Ace", "Slab"])
async def test_a_change_to_the_attacker_or_its_target_ends_the_chance(fight, changed):
    await fight.play(f"{MISS}\nmark {changed} bruised")
    assert "nothing to reroll" in await fight.refusal("reroll Ace")


async def test_only_the_latest_failure_is_rerolled(fight):
    [result] = (await fight.play(f"{MISS}\ncheck Ace: stealth 30 rolled 2\nreroll Ace rolled 12")).data["results"]
    assert (result["stat"], result["total"]) == ("stealth", 15)


@pytest.mark.parametrize("line", ["check Ace: will 5 rolled 2", "attack 6 routine hit +2 by Ace vs Slab"])
async def test_a_success_or_a_routine_attack_has_no_reroll(fight, line):
    await fight.play(line)
    assert "nothing to reroll" in await fight.refusal("reroll Ace")


@pytest.mark.parametrize("condition", ["dazed", "fatigued", "stunned"])
async def test_a_point_removes_a_condition(fight, condition):
    await fight.play(f"condition add Ace: {condition}\naction Ace: shake off {condition}")
    assert (await fight.conditions("Ace"), await points(fight)) == (set(), 1)


async def test_a_point_removes_no_other_condition(fight):
    await fight.play("mark Ace staggered")
    assert "dazed, fatigued, stunned or exhausted" in await fight.refusal("action Ace: shake off staggered")


async def test_the_sheet_shows_0_when_the_points_are_spent(fight):
    await fight.play(f"{MISS}\nreroll Ace rolled 1\n" * 2 + f"{MISS}")
    assert "Hero points 0" in (await fight.play("status Ace")).text
    assert "no hero point left" in await fight.refusal("reroll Ace")
    await fight.play("condition add Ace: dazed")
    assert "hero point" in await fight.refusal("action Ace: shake off dazed")


async def test_a_raised_1_is_no_natural_1(fight):
    reply = await fight.play("attack 6 hit 3+5 by Ace vs Slab\nreroll Ace rolled 1")
    assert reply.data["results"][0]["outcome"] == "none"


async def test_a_daze_can_be_rerolled_after_its_turn_has_started(fight):
    await fight.play("initiative start Slab 20, Ace 10\nattack 9 vs Ace rolled 11\nnext\nreroll Ace rolled 7")
    assert (await fight.conditions("Ace"), await fight.penalty("Ace")) == (set(), 0)
