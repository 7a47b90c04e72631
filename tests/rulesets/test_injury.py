import itertools
import json
from collections import Counter

import pytest

from tests.support.starting import played_once
from tests.support.table import GM, OWNER

starting_file = played_once("campaign system injury\ncharacter add Monk fort 3 ref 2 toughness 9 ac 16 natural 2")


async def result(table, line, *dice):
    return (await table.play(line, dice=dice)).data["results"][0]


@pytest.mark.parametrize(("damage", "dc"), [(1, 16), (5, 16), (6, 17), (12, 18), (15, 18), (16, 19)])
async def test_damage_is_divided_and_rounded_up(table, damage, dc):
    assert (await result(table, f"attack {damage} lethal vs Monk"))["dc"] == dc


async def test_dice_are_rolled_and_shown(table):
    reply = await table.play("attack 2d6+3 lethal power attack 2 vs Monk", dice=[6, 5, 7])
    assert reply.data["results"][0].items() >= {"dc": 19, "bonus": 4, "total": 10, "outcome": "hit"}.items()
    assert "2d6 (6, 5) + 3 = 14" in reply.text
    assert "16 damage ÷ 5" in reply.text


async def test_one_blast_is_rolled_once_and_halved_before_it_is_divided(table):
    await table.play("character add Orc fort 0")
    reply = await table.play("attack 2d6 fire reflex 15 half vs Monk, Orc", dice=[6, 5, 19, 10, 2, 10])
    assert [each["dc"] for each in reply.data["results"]] == [16, 18]


async def test_a_sneak_attack_on_one_of_two_targets_is_not_shared_with_the_other(table):
    await table.play("character add Orc fort 0\ncharacter add Thief fort 0, sneak attack 2d6")
    await table.play("condition add Orc: flat-footed")
    reply = await table.play("attack 1d4 dagger by Thief vs Orc, Monk", dice=[4, 6, 6, 19, 3, 19])
    assert [each["bonus"] for each in reply.data["results"]] == [4, 1]


async def test_lingering_damage_is_rolled_anew(table):
    await table.play("character add Mage fort 0 level 3\ninitiative start Mage: 20, Monk: 10")
    await table.play("cast acid arrow autohit by Mage on Monk", dice=[1, 1, 19])
    assert "dice 7" in (await table.play("next", dice=[4, 3, 19])).text


@pytest.mark.parametrize("change", [{"penetrating": 10**9}, {"resisted_by": "x" * 500}])
async def test_imported_lingering_damage_is_bounded(table, change):
    await table.play("character add Mage fort 0 level 3\ncast acid arrow autohit by Mage on Monk", dice=[1, 1, 19])
    document = json.loads((await table.play("export")).file.content)
    [monk] = [each for each in document["characters"] if each["name"] == "Monk"]
    monk["conditions"][0]["lingers"]["damage"] |= change
    await table.play("campaign new Other")
    assert "can be" in await table.refusal("import", file=json.dumps(document))


async def test_naturals_decide(table):
    assert (await result(table, "attack 500 lethal vs Monk rolled 20"))["outcome"] == "none"
    await table.play("character edit Monk fort 40")
    reply = await table.play("attack 1 stun vs Monk rolled 1")
    assert (reply.title, "natural 1 fails by 10" in reply.text) == ("The attack hits Monk: staggered", True)


async def test_natural_armor_stays_in_armor_class_and_toughness_only_stands_in(table):
    assert (await result(table, "attack 5 lethal hit +0 vs Monk", 16, 10)).items() >= {"needs": 16, "total": 13}.items()
    assert "Fortitude 3 · Defense 16" in (await table.play("status Monk")).text
    await table.play("heal Monk\ncharacter edit Monk fort none")
    assert (await result(table, "attack 5 lethal vs Monk rolled 10"))["total"] == 19


@pytest.mark.parametrize(
    ("kind", "course"), [("lethal", ["disabled", "dying", "dead"]), ("stun", ["staggered", "unconscious"])]
)
async def test_any_further_failure_of_the_same_type_is_worse(table, kind, course):
    totals = [6, 15, 15][: len(course)]
    assert [(await result(table, f"attack 5 {kind} vs Monk total {each}"))["outcome"] for each in totals] == course


async def test_the_dying_save_gets_harder_and_starts_afresh_after_recovery(table):
    await table.play("mark Monk 2 lethal, dying")
    for face, dc in ((9, 10), (10, 11), (16, 12)):
        reply = await table.play("next", dice=[face])
        assert f"= {face + 1} vs DC {dc}" in reply.text
    assert (await table.sheet("Monk"))["conditions"] == ["disabled"]
    await table.play("exert Monk")
    assert "vs DC 10" in (await table.play("next", dice=[8])).text
    assert "dead" in (await table.sheet("Monk"))["conditions"]


@pytest.mark.parametrize(
    ("sheet", "attack", "dc", "total"),
    [
        ("dr 6/magic", "3 sword", 16, 15),
        ("dr 6/magic", "3 magic sword", 16, 13),
        ("resist fire 10", "12 fire", 18, 15),
        ("immune fire", "4+2d6[fire] sword", 16, 13),
    ],
)
async def test_reduction_helps_the_save_and_immunity_removes_its_own_dice(table, sheet, attack, dc, total):
    await table.play(f"character edit Monk {sheet}")
    made = await result(table, f"attack {attack} vs Monk rolled 10", 6, 6)
    assert (made["dc"], made["total"]) == (dc, total)


async def test_a_waiting_save_keeps_the_damage_that_was_rolled_even_through_an_export(table):
    await table.play(f"campaign rule saves player\ncharacter edit Monk immune fire owner <@{OWNER}>")
    await table.play("attack 2d6+2d6[fire] sword vs Monk", dice=[6, 5, 1, 1])
    await table.play("import replace", file=(await table.play("export")).file.content)
    assert (await result(table, "save Monk"))["dc"] == 18


async def test_a_hidden_attackers_dice_stay_secret(table):
    await table.play("campaign gm me\ncharacter add Lurker fort 1 hidden\nweapon add Lurker: claw 3d12+7", GM)
    reply = await table.play("attack claw by Lurker vs Monk", GM, dice=[12, 12, 12, 5])
    assert not any(secret in (reply.announcement or reply).text for secret in ("3d12", "43", "÷", "DC"))


@pytest.mark.parametrize(
    ("rest", "stun", "lethal"), [("2 hours", 1, 3), ("8 hours", 0, 2), ("1 day", 0, 2), ("2 days", 0, 1)]
)
async def test_rest(table, rest, stun, lethal):
    await table.play(f"mark Monk 3 stun, 3 lethal\nrest {rest}")
    assert (await table.sheet("Monk"))["hits"] == {"stun": stun, "lethal": lethal}


async def test_the_odds_of_halved_mixed_dice_are_those_of_the_printed_rule(table):
    await table.play("character edit Monk immune fire dr 5")
    counts = Counter()
    for first, second, fire, reflex, save in itertools.product(*[range(1, 7)] * 3, *[range(1, 21)] * 2):
        damage = first + second + 3
        left = (damage + fire) // 2 - fire // 2 if reflex >= 12 else damage
        short = 15 + -(-left // 5) - (save + 3 + 1)
        counts[
            "none" if save == 20 or (save > 1 and short < 1) else "disabled" if save == 1 or short > 9 else "hit"
        ] += 1
    odds = (await table.play("odds 2d6+3+1d6[fire] sword reflex 14 half vs Monk")).data["outcomes"]
    assert odds == pytest.approx({name: count / counts.total() for name, count in counts.items()})


async def test_too_many_dice_are_refused_here_and_left_out_of_a_comparison_elsewhere(table):
    assert "at most 100 dice" in await table.refusal("attack 101d2 lethal vs Monk")
    await table.play("campaign system save")
    assert "injury" not in (await table.play("odds 101d2 lethal vs Monk compare")).data["systems"]


async def test_status_gives_the_figures_that_an_attack_meets(table):
    assert (await table.sheet("Monk"))["defense"] == 16
    text = (await table.play("status")).text
    assert "Fort 3, Defense 16" in text
    await table.play("condition add Monk: shaken")
    assert "Fortitude 3, now 1" in (await table.play("status Monk")).text


async def test_a_simulation_leaves_out_results_that_no_roll_gives_outright(table):
    reply = await table.play("simulate 2d6 lethal vs Monk battles 10")
    assert list(reply.data["outright"]) == ["staggered", "disabled"]
