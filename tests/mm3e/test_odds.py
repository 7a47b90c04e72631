"""Exact odds, against faces counted from the rules. Ace has Toughness 7, Will 6 and Dodge 7."""

from collections import Counter
from itertools import product

import pytest

FACES = range(1, 21)
DAMAGE = ["none", "bruised", "dazed", "staggered", "incapacitated"]


def failures(face, bonus, dc):
    degrees = -((face + bonus - dc) // 5)
    return max(0, degrees - (face == 20))


def shares(results):
    counts = Counter(results)
    return pytest.approx({name: count / counts.total() for name, count in counts.items()})


def damage(rank):
    return [DAMAGE[min(4, failures(face, 7, 15 + rank))] for face in FACES]


async def test_an_affliction(fight):
    data = (await fight.play("odds affliction 12 will impaired/disabled/asleep vs Ace")).data
    assert data["outcomes"] == pytest.approx({"resisted": 0.25, "affected": 0.75})
    assert data["conditions"] == pytest.approx({"impaired": 0.25, "disabled": 0.25, "asleep": 0.25})


async def test_an_area(fight):
    results = [each for face in FACES for each in damage(13 if failures(face, 7, 23) else 6)]
    assert (await fight.play("odds 13 area vs Ace")).data["outcomes"] == shares(results)


async def test_a_multiattack(fight):
    results = []
    for face in FACES:
        margin = face + 11 - 17
        extra = (5 if margin >= 10 else 2 if margin >= 5 else 0) + 5 * (face == 20)
        results += damage(8 + extra) if margin >= 0 else ["miss"] * 20
    assert (await fight.play("odds 8 ranged multiattack hit +11 vs Ace")).data["outcomes"] == shares(results)


@pytest.mark.parametrize("power", ["Affliction 40 will", "Burst Area Damage 60", "Multiattack Damage 40 hit +30"])
async def test_a_simulated_fight_is_won_by_the_only_power_in_it(fight, power):
    await fight.play(f"character add Storm toughness 90\nweapon add Storm: trick: {power}\nweapon add Ace: jab 1")
    assert (await fight.play("simulate Storm vs Ace battles 20 seed 1")).data["wins"] == [1, 0]


async def test_a_team_attack_counts_the_degrees_of_each_helper(fight):
    await fight.play("character add Imp x2 toughness 2\nweapon add all Imp: pin ranged damage 4 hit +12")
    results = []
    for faces in product(FACES, FACES):
        hits = sorted((face == 20, (face + 12 - 17) // 5 + 1) for face in faces if face >= 5)
        lead = 1 if hits[1:] and faces[1] == 20 != faces[0] else 0
        helped = (faces[1 - lead] - 5) // 5 + 1 if hits[1:] else 0
        results += damage(4 + 5 * (20 in faces) + (0, 2, 2, 5, 5)[helped]) if hits else ["miss"] * 20
    assert (await fight.play("odds team attack pin by all Imp vs Ace")).data["outcomes"] == shares(results)
    assert "/odds" in await fight.refusal("simulate team attack pin by all Imp vs Ace")


async def test_a_slam_recoils_at_half_its_rank(fight):
    results = [each for face in FACES for each in (damage(6) if face + 9 - 2 >= 16 else ["miss"] * 20)]
    assert (await fight.play("odds damage 11 hit +9 slam attack by Ace vs Slab")).data["recoil"] == shares(results)


async def test_a_secondary_effect_gives_a_second_chance_of_harm(fight):
    data = (await fight.play("odds 3 secondary effect by Slab vs Ace")).data
    assert data["with_second_strike"]["none"] == pytest.approx(data["outcomes"]["none"] ** 2)
