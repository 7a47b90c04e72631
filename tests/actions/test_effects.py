"""Saves for half, saves against conditions, reductions and regeneration."""

import pytest

from bot.storage.records import Place
from tests.support.table import GM, HERE, OWNER, STRANGER


async def test_a_save_halves_the_bonus_rounding_down(either_arena, attack):
    for text, die, bonus in [
        ("reflex 15 half", 12, 8),
        ("reflex 15 half", 11, 17),
        ("reflex 15 half cover", 10, 8),
        ("reflex 15 half cover", 9, 17),
        ("fort 15 half", 12, 17),
        ("will 15 half", 11, 8),
        ("reflex 40 half", 20, 8),
        ("reflex 2 half", 1, 17),
    ]:
        assert await attack(f"sunburst {text} vs Dummy", "bonus", dice=[die]) == [bonus], (text, die)


@pytest.mark.parametrize(("sheet", "word"), [("", "negates"), ("evasion", "half")])
async def test_negates_and_evasion_leave_no_harm(either_arena, attack, sheet, word):
    await either_arena.play(f"character add Imp toughness -20 ref 5 {sheet}")
    assert await attack(f"sunburst reflex 15 {word} vs Imp", "outcome", dice=[10]) == ["none"]
    [(outcome, bonus)] = await attack(f"sunburst reflex 15 {word} vs Imp", "outcome", "bonus", dice=[9])
    assert outcome != "none" and bonus == 17


async def test_each_target_saves_for_itself_and_a_missing_save_is_zero(arena):
    reply = await arena.play("attack sunburst reflex 15 half vs Guard 1-2", dice=[15, 5, 14, 5])
    assert [result["bonus"] for result in reply.data["results"]] == [8, 17]
    assert "+0" in reply.text and "no Reflex" in reply.text


async def test_entered_dice_go_to_half_then_damage_then_the_effect(either_arena, attack):
    [(bonus, checks)] = await attack(
        "sunburst fort 12 or dazzled reflex 15 half vs Dummy rolled 13/7/4", "bonus", "checks"
    )
    assert bonus == 8
    assert checks == [
        {"stat": "ref", "dc": 15, "total": 16, "success": True},
        {"stat": "fort", "dc": 12, "total": 6, "success": False},
    ]


async def test_a_total_is_the_damage_roll_or_else_the_effect(arena, attack):
    assert await attack("+5 stun will 12 or dazzled vs Paladin total 19", "total", "outcome", dice=[20]) == [
        (19, "hit")
    ]
    assert await attack("will 12 or shaken vs Dummy total 11", "outcome") == ["affected"]


async def test_an_effect_alone_is_resisted_or_takes_hold_for_its_rounds(either_arena, attack):
    line = "will 14 or shaken 2 rounds vs Dummy"
    assert await attack(line, "outcome", "bonus", dice=[10]) == [("resisted", None)]
    assert await attack(line, "outcome", dice=[9]) == ["affected"]
    for conditions in (["shaken"], []):
        await either_arena.play("next")
        assert (await either_arena.sheet("Dummy"))["conditions"] == conditions


@pytest.mark.parametrize(
    ("sheet", "dice", "conditions"),
    [("dr 7", [10, 10, 2, 3], ["paralysed"]), ("dr 7", [9, 2, 2], []), ("dr 8", [10, 2, 2], [])],
    ids=["a harmless hit", "a miss", "a stopped blow"],
)
async def test_an_effect_follows_any_hit_that_was_not_stopped(either_arena, sheet, dice, conditions):
    await either_arena.play(f"character edit Dummy {sheet}")
    await either_arena.play("attack claw fort 13 or paralysed 1d4 rounds vs Dummy", dice=dice)
    assert (await either_arena.sheet("Dummy"))["conditions"] == conditions


REDUCED = [
    ("dr 4", "glaive", 5),
    ("dr 4", "magic glaive", 5),
    ("dr 4", "sunburst", 17),
    ("dr 4/silver", "glaive", 5),
    ("dr 4/silver", "silver glaive", 9),
    ("dr 4/silver", "magic glaive", 5),
    ("resist fire 6", "sunburst", 11),
    ("resist fire 6", "5d6 flame", 11),
    ("resist fire 6", "5d6 cold", 17),
    ("resist fire 6", "glaive", 9),
    ("resist fire 6", "sunburst reflex 5 half", 2),
    ("resist electricity 6", "5d6 lightning", 11),
    ("resist cold 6", "5d6 frost", 11),
    ("resist acid 6 resist sonic 2", "5d6 sonic", 15),
    ("immune fire", "5d6 acid", 17),
    ("immune fire", "glaive +2d6 fire", 9),
    ("dr 4 resist fire 2", "glaive +2d6 fire", 10),
]


async def test_each_reduction_meets_only_its_own_kind_of_damage(either_arena, attack):
    for sheet, text, bonus in REDUCED:
        await either_arena.play(f"character add Idol toughness 400 {sheet}")
        assert await attack(f"{text} vs Idol", "bonus", dice=[10]) == [bonus], (sheet, text)
        await either_arena.play("undo 2")


async def test_a_bonus_reduced_to_nothing_is_no_harm_with_no_roll(either_arena, attack):
    await either_arena.play("character add Wisp toughness -30 dr 9 immune fire resist cold 20")
    for text in ("glaive", "sunburst fort 30 or prone", "5d6 cold"):
        assert await attack(f"{text} vs Wisp", "outcome", "total", "checks") == [("none", None, [])], text


@pytest.mark.parametrize(("sheet", "left"), [("regeneration 2", 3), ("regeneration 9", 3), ("fast healing 10", 2)])
async def test_regeneration_takes_hits_of_each_type_as_its_turn_starts(arena, sheet, left):
    await arena.play(
        f"""
        character edit Yeti {sheet}
        initiative start Paladin 20, Yeti 10
        mark Yeti 4 lethal
        mark Yeti 4 stun
        """
    )
    for _ in ("its turn starts", "its turn ends"):
        await arena.play("next")
        assert (await arena.sheet("Yeti"))["hits"] == {"stun": left, "lethal": left}


@pytest.mark.parametrize(("worst", "left"), [("wounded", {"wounded"}), ("dying", {"hurt", "bruised", "dying"})])
async def test_regeneration_clears_the_mildest_box_of_each_row_unless_dying(arena, worst, left):
    await arena.play("campaign system track\ncharacter edit Yeti regeneration 5")
    await arena.play(f"mark Yeti hurt\nmark Yeti bruised\nmark Yeti {worst}\nnext")
    assert {level for level, count in (await arena.sheet("Yeti"))["boxes"].items() if count} == left


async def test_a_saved_weapon_keeps_every_part_through_an_export(arena):
    await arena.play(
        """
        weapon add Yeti: breath 4d6 cold hit +6 reflex 14 half fort 11 or fatigued 2 rounds
        weapon add Yeti: fury = breath and bite
        character edit Dummy resist cold 3 dr 1/magic
        """
    )
    elsewhere = Place(11, guild=1)
    exported = await arena.play("export")
    await arena.play("import", place=elsewhere, file=exported.file.content)
    for place in (HERE, elsewhere):
        reply = await arena.play("attack fury vs Dummy", place=place, dice=[12, 11, 10, 9, 15, 10])
        breath, bite = reply.data["results"]
        assert (breath["needs"], breath["bonus"], bite["bonus"]) == (12, 4, 5)
        assert [(check["stat"], check["dc"]) for check in breath["checks"]] == [("ref", 14), ("fort", 11)]


async def test_every_save_of_an_action_waits_for_its_player(table):
    await table.play("campaign gm me\ncampaign rule saves player", GM, manager=True)
    await table.play("character add Pip toughness 5 ref 5 fort 1 mine", OWNER)
    await table.play("attack 4d6 fire reflex 15 half fort 12 or dazzled vs Pip", GM, dice=[1, 1, 1])
    assert (await table.sheet("Pip"))["conditions"] == []
    [result] = (await table.play("save rolled 10/14/3", OWNER)).data["results"]
    assert (result["bonus"], result["total"], result["outcome"]) == (7, 19, "hit")
    assert (await table.sheet("Pip"))["conditions"] == ["dazzled"]


async def test_a_hidden_target_gives_away_no_figure(table):
    await table.play("campaign gm me", GM, manager=True)
    await table.play("character add Shade toughness 171 ref 143 fort 157 resist fire 113 hidden", GM)
    reply = await table.play("attack +300 fire reflex 20 half fort 20 or prone vs Shade", STRANGER, dice=[10, 10, 10])
    assert "Shade" in reply.title
    assert [figure for figure in ("171", "181", "143", "153", "157", "167", "113", "37") if figure in reply.text] == []


async def test_a_failed_save_or_die_kills(either_arena):
    await either_arena.play("attack fort 15 or die vs Paladin", dice=[2])
    assert "is dead" in await either_arena.refusal("attack claw vs Paladin")
