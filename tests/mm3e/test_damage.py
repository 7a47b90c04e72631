"""Checks, the Toughness save, dying and recovery. Rank 9 is DC 24, and Ace has Toughness 7."""

import pytest


@pytest.mark.parametrize(
    ("dc", "face", "words"),
    [
        (16, 10, "1 degree of success"),
        (12, 10, "1 degree of success"),
        (11, 10, "2 degrees of success"),
        (6, 10, "3 degrees of success"),
        (17, 10, "1 degree of failure"),
        (21, 10, "1 degree of failure"),
        (22, 10, "2 degrees of failure"),
        (27, 10, "3 degrees of failure"),
        (7, 1, "1 degree of success"),
        (26, 20, "2 degrees of success"),
        (31, 20, "1 degree of success"),
        (32, 20, "1 degree of failure"),
    ],
)
async def test_degrees_of_a_check(fight, dc, face, words):
    assert words in (await fight.play(f"check Ace: will {dc}", dice=[face])).text


async def test_a_natural_20_improves_a_skill_check_and_an_entered_total_has_no_face(fight):
    assert (await fight.check("Ace: stealth 28 rolled 20"))["success"]
    assert not (await fight.check("Ace: stealth 24 total 23"))["success"]


@pytest.mark.parametrize(
    ("totals", "outcome", "penalty"),
    [
        ([24], "none", 0),
        ([23, 19], "bruised", -1),
        ([18, 14], "dazed", -1),
        ([13, 9], "staggered", -1),
        ([8], "incapacitated", 0),
    ],
)
async def test_the_edges_of_each_degree_of_damage(fight, totals, outcome, penalty):
    for total in totals:
        result = await fight.attack(f"9 vs Ace rolled {total - 7}")
        assert (result["dc"], result["outcome"], await fight.penalty("Ace")) == (24, outcome, penalty)
        await fight.play("undo")


@pytest.mark.parametrize(
    ("line", "outcome"),
    [
        ("17 vs Ace rolled 20", "none"),
        ("18 vs Ace rolled 20", "bruised"),
        ("32 vs Ace rolled 20", "staggered"),
        ("33 vs Ace rolled 20", "incapacitated"),
        ("17 vs Ace total 27", "bruised"),
        ("76 vs Slab rolled 1", "none"),
    ],
)
async def test_natural_dice_on_the_toughness_save(fight, line, outcome):
    assert (await fight.attack(line))["outcome"] == outcome


async def test_bruises_count_against_toughness_alone(fight):
    await fight.play("mark Ace 3 bruised")
    assert (await fight.check("Ace: fort rolled 10"))["total"] == 14
    assert (await fight.attack("2 vs Ace rolled 13"))["total"] == 17


async def test_a_second_stagger_incapacitates_and_any_further_failure_is_worse(fight):
    outcomes = [(await fight.attack(f"9 vs Ace total {total}"))["outcome"] for total in (13, 14, 13, 24, 23, 23)]
    assert outcomes == ["staggered", "dazed", "incapacitated", "none", "dying", "dead"]


async def test_a_daze_lasts_until_the_end_of_the_next_turn(fight):
    await fight.play("initiative start Slab 20, Ace 10\nattack 9 vs Ace total 18\nnext")
    assert await fight.conditions("Ace") == {"dazed"}
    await fight.play("next")
    assert (await fight.conditions("Ace"), await fight.penalty("Ace")) == (set(), -1)


@pytest.mark.parametrize(
    ("faces", "state"),
    [
        ([16], set()),
        ([15, 11, 11, 11], {"dying"}),
        ([10, 6], {"dying"}),
        ([10, 6, 10], {"dead"}),
        ([5, 10], {"dead"}),
    ],
)
async def test_the_dying_need_two_degrees_of_success_before_three_of_failure(fight, faces, state):
    await fight.play("mark Ace incapacitated\nattack 9 vs Ace total 23")
    for face in faces:
        await fight.play("next", dice=[face])
    assert await fight.conditions("Ace") == {"incapacitated", *state}


@pytest.mark.parametrize(
    ("impervious", "attack", "dc"),
    [
        (8, "4", None),
        (8, "5", 20),
        (9, "5", None),
        (9, "6", 21),
        (9, "5 penetrating 2", 17),
        (9, "5 penetrating 8", 20),
        (9, "6 penetrating 2", 21),
        (9, "1 hit 20+0", 21),
    ],
)
async def test_impervious_and_penetrating(fight, impervious, attack, dc):
    await fight.play(f"character edit Slab impervious {impervious}")
    assert (await fight.attack(f"{attack} vs Slab")).get("dc") == dc


async def test_rest_removes_one_a_minute_from_the_worst(fight):
    await fight.play("mark Ace 2 bruised\nmark Ace staggered\nmark Ace incapacitated")
    for state in (({"staggered"}, -2), (set(), -2), (set(), -1)):
        await fight.play("rest 1 minute")
        assert (await fight.conditions("Ace"), await fight.penalty("Ace")) == state


@pytest.mark.parametrize(
    ("rank", "removed"),
    [(1, [0] * 9 + [1]), (4, [0, 0, 1, 1, 2, 2, 2, 3, 3, 4]), (10, [1, 2, 3]), (15, [1, 3, 4, 6])],
)
async def test_regeneration_is_spread_evenly_over_ten_rounds(fight, rank, removed):
    await fight.play(f"character edit Ace regeneration {rank}\nmark Ace 8 bruised")
    for count in removed:
        await fight.play("next")
        assert await fight.penalty("Ace") == count - 8


async def test_regeneration_takes_penalties_first_and_then_the_worst_condition_as_the_turn_starts(fight):
    await fight.play("character edit Ace regeneration 10\ninitiative start Slab 20, Ace 10")
    await fight.play("mark Ace bruised\nmark Ace staggered\nmark Ace incapacitated\nnext")
    assert (await fight.conditions("Ace"), await fight.penalty("Ace")) == ({"staggered", "incapacitated"}, 0)
    await fight.play("next")
    assert await fight.conditions("Ace") == {"staggered"}
    await fight.play("next")
    assert await fight.conditions("Ace") == {"staggered"}
    await fight.play("next")
    assert await fight.conditions("Ace") == set()
