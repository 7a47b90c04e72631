import pytest

from tests.support.starting import played_once
from tests.support.table import OWNER

starting_file = played_once("campaign system true20\ncharacter add Adept toughness 2 fort 4 con +1 will 3 defense 12")


async def outcome(table, line, **options):
    return (await table.play(line, **options)).data["results"][0]["outcome"]


async def filled(table, name="Adept"):
    return {level: count for level, count in (await table.sheet(name))["boxes"].items() if count}


@pytest.mark.parametrize(
    ("margins", "stun", "lethal"),
    [
        ((0,), "none", "none"),
        ((1, 4), "bruised", "hurt"),
        ((5, 9), "dazed", "wounded"),
        ((10, 14), "staggered", "disabled"),
        ((15, 19), "unconscious", "dying"),
        ((20,), "unconscious", "dead"),
    ],
)
async def test_band_edges(table, margins, stun, lethal):
    for margin in margins:
        for kind, expected in (("stun", stun), ("", lethal)):
            assert await outcome(table, f"attack +10 {kind} vs Adept total {25 - margin}") == expected
            await table.play("undo")


async def test_lethal_marks_the_stun_level_beside_it_and_each_row_has_its_own_penalty(table):
    await table.play("attack +3 vs Adept total 17\nattack +3 vs Adept total 12\nattack +3 stun vs Adept total 17")
    assert await filled(table) == {"hurt": 1, "wounded": 1, "bruised": 2, "dazed": 1}
    assert (await table.sheet("Adept"))["penalty"] == {"stun": -3, "lethal": -2}
    assert "bruised ×2" in (await table.play("status Adept")).text


async def test_a_full_single_box_sends_the_mark_up(table):
    assert [await outcome(table, "attack +3 vs Adept total 8") for _ in range(3)] == ["disabled", "dying", "dead"]


async def test_a_wound_costs_a_round_and_two_on_all_but_the_damage_save(table):
    await table.play("character add Orc fort 3 will 1\nattack +3 vs Orc total 12")
    assert "reeling" in await table.refusal("attack +1 by Orc vs Adept")
    await table.play("next")
    totals = [
        (await table.play(line)).data["results"][0]["total"]
        for line in ("check Orc will rolled 10", "check Orc initiative rolled 10", "attack +0 vs Orc rolled 10")
    ]
    assert totals == [9, 8, 12]
    assert (await table.play("attack +1 hit +4 by Orc vs Adept")).data["results"][0]["needs"] == 10


@pytest.mark.parametrize(
    ("face", "conditions"),
    [(8, ["dead", "unconscious"]), (9, ["dying", "unconscious"]), (18, ["dying", "unconscious"]),
     (19, ["disabled", "unconscious"])],
)  # fmt: skip
async def test_the_dying_check_constitution(table, face, conditions):
    await table.play("mark Adept dying")
    await table.play("next", dice=[face])
    assert (await table.sheet("Adept"))["conditions"] == conditions


async def test_the_disabled_who_attack_are_dying_and_check_fortitude_if_they_lack_constitution(table):
    await table.play("character add Orc fort 3\nmark Orc disabled\nnext\nattack +1 by Orc vs Adept")
    assert "Fortitude" in (await table.play("next", dice=[17])).text
    assert await filled(table, "Orc") == {"disabled": 1, "unconscious": 1}


async def test_a_minion_falls_to_any_failure_but_still_saves_against_a_critical(table):
    await table.play("character add Thug toughness 2 minion")
    assert await outcome(table, "attack +0 crit stun vs Thug total 20") == "none"
    assert await outcome(table, "attack +0 stun vs Thug total 14") == "unconscious"


async def test_conviction_rerolls_as_a_hero_point_does(table):
    await table.play(f"character add Sage conviction 2 toughness 2 owner <@{OWNER}>")
    failed = await table.play("attack +3 vs Sage rolled 2")
    assert (await table.click(failed, "Conviction point: Sage", OWNER, dice=[6])).data["results"][0]["total"] == 18
    assert (await filled(table, "Sage"), (await table.sheet("Sage"))["stats"]["conviction"]) == ({}, 1)


async def test_d20_dice_are_converted_unless_the_table_says_otherwise(table):
    for rule, bonus in (("default", 9), ("average", 12), ("default", 9)):
        await table.play(f"campaign rule convert {rule}")
        assert (await table.play("odds 2d8+3 vs Adept")).data["bonus"] == bonus
