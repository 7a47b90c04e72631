"""Affliction, Weaken, areas and linked effects. Ace has Toughness 7, Dodge 7, Fortitude 4 and Will 6."""

import pytest

GAZE = "affliction 9 will fatigued/immobile/transformed"  # DC 19
TURNS = "initiative start Slab 20, Ace 10"


def checks(result):
    return [(each["stat"], each["dc"], each["success"]) for each in result["checks"]]


@pytest.mark.parametrize(
    ("total", "conditions"),
    [(19, set()), (18, {"dazed"}), (14, {"dazed"}), (13, {"stunned"}), (9, {"stunned"}), (8, {"incapacitated"})],
)
async def test_the_degrees_of_an_affliction_that_names_no_conditions(fight, total, conditions):
    result = await fight.attack(f"affliction 9 fortitude vs Ace rolled {total - 4}")
    assert (result["outcome"], result["bonus"]) == ("affected" if conditions else "resisted", None)
    assert checks(result) == [("fort", 19, not conditions)]
    assert (await fight.conditions("Ace"), await fight.penalty("Ace")) == (conditions, 0)


@pytest.mark.parametrize(
    ("extra", "totals", "condition"),
    [
        ("", [18, 14], "fatigued"),
        ("", [18, 13], "immobile"),
        ("", [13, 18], "immobile"),
        ("", [13, -20], "transformed"),
        ("cumulative", [18, 19], "fatigued"),
        ("cumulative", [18, 18], "immobile"),
        ("cumulative", [18, 13], "transformed"),
        ("cumulative", [13, 13], "transformed"),
    ],
)
async def test_a_second_affliction_counts_if_it_is_worse_or_cumulative(fight, extra, totals, condition):
    for total in totals:
        await fight.attack(f"{GAZE} {extra} vs Ace total {total}")
    assert await fight.conditions("Ace") == {condition}


@pytest.mark.parametrize(("total", "condition"), [(18, "fatigued"), (13, "immobile")])
async def test_a_check_as_each_of_its_own_turns_ends_lifts_the_whole_affliction(fight, total, condition):
    await fight.play(f"{TURNS}\nattack {GAZE} vs Ace total {total}")
    for face in (20, 12, 20):  # Slab's turn ends, then Ace's, then Slab's
        await fight.play("next", dice=[face])
        assert await fight.conditions("Ace") == {condition}
    await fight.play("next", dice=[13])
    assert await fight.conditions("Ace") == set()


async def test_one_who_is_stunned_by_an_affliction_checks_as_its_lost_turn_ends(fight):
    await fight.play(f"{TURNS}\nattack affliction 9 will vs Ace total 13")
    assert "Round 2: Slab" in (await fight.play("next", dice=[13])).text
    assert await fight.conditions("Ace") == set()


async def test_the_third_degree_has_no_check_and_lasts_a_minute(fight):
    await fight.attack(f"{GAZE} vs Ace total 8")
    await fight.play("next\n" * 9, dice=[20])
    assert await fight.conditions("Ace") == {"transformed"}
    await fight.play("next")
    assert await fight.conditions("Ace") == set()


async def test_one_degree_can_give_two_conditions(fight):
    await fight.attack("affliction 9 will impaired and vulnerable/disabled and defenseless vs Ace total 18")
    assert await fight.now("Ace") == (5, 17, 14)


@pytest.mark.parametrize(
    ("attack", "dc"), [("hit 20+9", 24), ("power attack 3 hit 19+9", 22), ("multiattack hit 19+9", 21)]
)
async def test_what_raises_the_dc_of_damage_raises_an_afflictions(fight, attack, dc):
    assert (await fight.attack(f"{GAZE} {attack} vs Ace"))["checks"][0]["dc"] == dc


@pytest.mark.parametrize(
    ("totals", "lost"), [([15], 0), ([14], 1), ([11], 4), ([10], 5), ([9], 5), ([13, 13], 4), ([12, 12], 5)]
)
async def test_weaken_takes_what_the_check_failed_by_up_to_its_rank(fight, totals, lost):
    for total in totals:
        result = await fight.attack(f"weaken parry 5 will vs Ace total {total}")
        assert checks(result) == [("will", 15, not lost)]
    assert await fight.now("Ace") == (7, 23 - lost, 17)


async def test_a_weakened_point_returns_as_each_of_its_own_turns_ends(fight):
    await fight.play(f"{TURNS}\nattack weaken toughness 5 fort vs Ace total 13")
    for toughness in (5, 6, 6, 7, 7, 7):
        await fight.play("next")
        assert (await fight.now("Ace"))[0] == toughness


async def test_no_other_stat_follows_a_weakened_one(fight):
    await fight.play("character add Bear fort 8 natural 2\nattack weaken fort 5 will vs Bear total 12")
    assert ((await fight.check("Bear: fort rolled 10"))["total"], (await fight.now("Bear"))[0]) == (15, 10)


@pytest.mark.parametrize(
    ("sheet", "attack", "face", "dodged", "rank"),
    [
        ("", "11 area", 13, False, 11),
        ("", "11 area", 14, True, 5),
        ("", "1 area", 4, True, 1),
        ("evasion", "11 area", 11, False, 11),
        ("evasion", "11 area", 12, True, 5),
        ("", "11 area cover", 11, False, 11),
        ("", "11 area cover", 12, True, 5),
        ("", "11 area total cover", 8, False, 11),
        ("", "11 area total cover", 9, True, 5),
    ],
)
async def test_a_dodge_check_halves_an_area(fight, sheet, attack, face, dodged, rank):
    await fight.play(f"character edit Ace dodge 7 {sheet}")
    result = await fight.attack(f"{attack} vs Ace", face)
    assert checks(result) == [("dodge", 10 + int(attack.split()[0]), dodged)]
    assert (result["dc"], "needs" in result) == (15 + rank, False)


async def test_a_dodged_area_halves_an_affliction_too(fight):
    result = await fight.attack("Burst Area Affliction 9, resisted by Will vs Ace rolled 12/8")
    assert checks(result) == [("dodge", 19, True), ("will", 14, True)]


async def test_a_perception_effect_has_no_roll_to_hit_and_no_dodge(fight):
    result = await fight.attack("Perception Ranged Damage 6 vs Ace", 14)
    assert (result["total"], result["dc"], result["checks"], "needs" in result) == (21, 21, [], False)


@pytest.mark.parametrize(
    ("dice", "penalty", "conditions"),
    [([12], 0, set()), ([13, 13, 13], 0, set()), ([13, 12, 13], -1, set()), ([13, 13, 12], 0, {"fatigued"})],
)
async def test_linked_effects_share_a_roll_to_hit_and_have_a_check_each(fight, dice, penalty, conditions):
    await fight.attack(f"damage 5 linked {GAZE} hit +10 vs Ace", *dice, 1, 1)
    assert (await fight.penalty("Ace"), await fight.conditions("Ace")) == (penalty, conditions)


async def test_impervious_does_not_stop_a_linked_weaken(fight):
    await fight.play("character edit Ace impervious 10")
    await fight.attack("damage 5 linked weaken toughness 5 fort vs Ace", 8)
    assert ((await fight.now("Ace"))[0], await fight.penalty("Ace")) == (4, 0)


@pytest.mark.parametrize(
    ("dice", "conditions"), [([8, 17], {"stunned"}), ([9, 17], {"stunned"}), ([8, 18], {"stunned"}), ([9, 18], set())]
)
async def test_two_afflictions_with_one_condition_have_a_check_each(fight, dice, conditions):
    await fight.play("attack affliction 5 will vs Ace total 9\nattack affliction 12 fort vs Ace total 16")
    text = (await fight.play("next", dice=dice)).text
    assert (text.count("vs DC 15"), text.count("vs DC 22"), await fight.conditions("Ace")) == (1, 1, conditions)
