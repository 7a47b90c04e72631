"""Rolls to hit. Ace's Defense is 23 close and 17 ranged, and Slab's 16 and 14."""

import pytest


@pytest.mark.parametrize(
    ("stats", "close", "ranged"),
    [
        ("dodge 3 parry 8", 18, 13),
        ("dodge 3", 13, 13),
        ("parry 8", 18, 18),
        ("defense 15", 15, 15),
        ("defense 15 parry 8", 18, 15),
    ],
)
async def test_parry_meets_close_attacks_and_dodge_ranged_ones(fight, stats, close, ranged):
    await fight.play(f"character add Mark toughness 90 {stats}")
    needs = [(await fight.attack(f"3 {reach} hit +0 vs Mark"))["needs"] for reach in ("close", "ranged")]
    assert needs == [close, ranged]


async def test_an_attack_is_close_unless_its_words_say_otherwise(fight):
    assert (await fight.attack("3 pistol hit +0 vs Slab"))["needs"] == 14
    reply = await fight.play("attack 3 hit +0 vs Slab")
    assert (reply.data["results"][0]["needs"], "Taken as a close attack" in reply.text) == (16, True)


@pytest.mark.parametrize(
    ("roll", "dc"),
    [
        ("hit 11+4", None),
        ("hit 12+4", 21),
        ("hit 1+40", None),
        ("hit 19+4", 21),
        ("hit 20-4", 26),
        ("hit 20-5", 21),
        ("crit 17-20 hit 16+4", 21),
        ("crit 17-20 hit 17-1", 26),
        ("crit 17-20 hit 17-2", None),
        ("improved critical 2 hit 17+4", 21),
        ("improved critical 2 hit 18+4", 26),
        ("routine hit +5", None),
        ("routine hit +6", 21),
    ],
)
async def test_hits_and_criticals(fight, roll, dc):
    result = await fight.attack(f"6 {roll} vs Slab")
    assert (result.get("dc"), result["outcome"]) == (dc, "none" if dc else "miss")


@pytest.mark.parametrize(
    ("roll", "dc"), [("hit 6+3", None), ("hit 7+3", 26), ("hit 1+30", None), ("routine hit +0", 21)]
)
async def test_a_rolled_hit_on_the_defenseless_is_a_critical(fight, roll, dc):
    await fight.play("condition add Slab: defenseless")
    assert (await fight.attack(f"6 {roll} vs Slab")).get("dc") == dc


async def test_a_minion_scores_no_critical_on_its_betters(fight):
    await fight.play("character add Drone x2 toughness 90 dodge 0 minion")
    assert (await fight.attack("6 hit 20+9 by Drone 1 vs Slab"))["dc"] == 21
    assert (await fight.attack("6 hit 20+9 by Drone 1 vs Drone 2"))["outcome"] == "incapacitated"


@pytest.mark.parametrize(
    ("line", "conditions", "toughness"),
    [
        ("4 vs Drone total 19", set(), 30),
        ("4 vs Drone total 18", {"incapacitated"}, 30),
        ("4 hit 20+0 vs Drone", {"incapacitated"}, 30),
        ("affliction 4 will dazed/stunned/asleep vs Drone total 14", set(), 30),
        ("affliction 4 will dazed/stunned/asleep vs Drone total 13", {"asleep"}, 30),
        ("affliction 4 will dazed/stunned/asleep hit 20+0 vs Drone", {"asleep"}, 30),
        ("weaken toughness 4 will vs Drone total 13", {"weakened toughness"}, 26),
    ],
)
async def test_a_minion_suffers_the_worst_degree_and_has_no_check_against_a_critical(
    fight, line, conditions, toughness
):
    await fight.play(f"character add Drone toughness 30 will 30 dodge 0 minion\nattack {line}")
    assert (await fight.conditions("Drone"), (await fight.now("Drone"))[0]) == (conditions, toughness)


@pytest.mark.parametrize(("bonus", "dc"), [(5, None), (6, 21), (10, 21), (11, 23), (15, 23), (16, 26), (40, 26)])
async def test_multiattack_on_one_target(fight, bonus, dc):
    assert (await fight.attack(f"6 multiattack hit 10+{bonus} vs Slab")).get("dc") == dc


@pytest.mark.parametrize(("attack", "dc"), [("6", None), ("7", 27), ("6 penetrating 3", 18)])
async def test_multiattack_is_no_help_against_impervious(fight, attack, dc):
    await fight.play("character edit Slab impervious 12")
    assert (await fight.attack(f"{attack} multiattack hit 10+20 vs Slab")).get("dc") == dc


async def test_multiattack_on_several_targets_is_harder_and_no_stronger(fight):
    await fight.play("character add Post x3 toughness 90 dodge 2")
    reply = await fight.play("attack 6 multiattack hit +8 vs all Post", dice=[6, 7, 10, 19, 10])
    assert [(each["needs"], each.get("dc")) for each in reply.data["results"]] == [(7, None), (7, 21), (7, 21)]


@pytest.mark.parametrize(
    ("maneuver", "to_hit", "rank", "guard"),
    [
        ("power attack 1", -1, 1, 0),
        ("power attack 5", -5, 5, 0),
        ("accurate 1", 1, -1, 0),
        ("accurate 5", 5, -5, 0),
        ("all-out 1", 1, 0, -1),
        ("all-out 5", 5, 0, -5),
        ("defensive 1", -1, 0, 1),
        ("defensive 5", -5, 0, 5),
        ("charge", -2, 0, 0),
        ("cover", -2, 0, 0),
        ("concealed", -2, 0, 0),
        ("total cover", -5, 0, 0),
        ("total concealment", -5, 0, 0),
    ],
)
async def test_maneuvers(fight, maneuver, to_hit, rank, guard):
    result = await fight.attack(f"8 {maneuver} hit +6 by Ace vs Slab", 19)
    assert (result["needs"], result["dc"]) == (10 - to_hit, 23 + rank)
    assert await fight.now("Ace") == (7, 23 + guard, 17 + guard)


@pytest.mark.parametrize("maneuver", ["power attack", "accurate", "all-out", "defensive"])
async def test_a_trade_is_from_1_to_5(fight, maneuver):
    for number in (0, 6):
        assert "1 to 5" in await fight.refusal(f"attack 8 {maneuver} {number} hit +6 by Ace vs Slab")


async def test_a_stance_holds_on_a_miss_and_ends_as_the_next_turn_starts(fight):
    await fight.play("initiative start Ace 20, Slab 10\nattack 8 all-out 4 hit 1+6 by Ace vs Slab\nnext")
    assert await fight.now("Ace") == (7, 19, 13)
    await fight.play("next")
    assert await fight.now("Ace") == (7, 23, 17)
