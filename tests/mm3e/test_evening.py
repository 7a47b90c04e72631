"""Abilities, advantages, powers' extras, maneuvers and Luck."""

import pytest

from tests.support.starting import played_once
from tests.support.table import GM, OWNER

BLOCK = """Marten PL 8
STR 2, STA 4, AGL 5, DEX 3, FGT 7, INT 0, AWE 1, PRE -1
Powers: Enhanced Strength 9, Immunity 7 (Cold, Fire Damage, Poison); Sling: Array (12 points)
• Shot: Ranged Damage 5 • 10 points
• AE: Glue Pot: Ranged Affliction 5 (Resisted by Will; Hindered, Immobile) • 1 point
Advantages: Evasion 2, Improved Trip, Precise Attack (Ranged, Cover), Taunt
Offense: Initiative +5, Shot +9 (Ranged, Damage 5)
Defense: Dodge 9, Parry 8, Fortitude 6, Toughness 4, Will 5"""


starting_file = played_once(
    """campaign system mm3e
    character add Moth Toughness 7/4, Dodge 8, Parry 10, Will 5, STR 1, STA 4, Athletics 3 (+9), Luck 1
    character add Slab str 9 sta 11 agl 2 fgt 6 awe 1 Expertise: Mining 2 (+5)
    character add Imp x3 toughness 2
    weapon add Moth: ray ranged damage 6 hit +9
    weapon add all Imp: pin ranged damage 3 hit +4"""
)


async def first(table, line, **options):
    return (await table.play(line, **options)).data["results"][0]


async def conditions(table, name):
    return (await table.sheet(name))["conditions"]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("check Slab: fort rolled 10", {"total": 21}),
        ("check Slab: mining rolled 10", {"total": 15}),
        ("check Slab: vehicles 2", {"success": False}),
        ("check Moth: athletics 20 routine extra effort", {"total": 21}),
        ("check Moth: athletics 9 helped by Slab rolled 11/10", {"total": 24}),
        ("check Moth: athletics 9 helped by Imp 1 rolled 2/10", {"total": 17}),
        ("attack Moth ray vs Slab at 150 feet", {"needs": 3}),
        ("attack Moth ray vs Slab at 151 feet", {"needs": 5}),
        ("attack Moth ray long range vs Slab", {"needs": 8}),
        ("attack Slab punches Moth nat 18", {"needs": 14, "dc": 24}),
        ("attack Slab strength-based damage 2 vs Moth", {"dc": 26}),
        ("attack 4 close surprise attack hit 15+3 vs Moth rolled 15", {"needs": 12, "total": 19}),
        ("attack damage 4 resisted by will vs Moth rolled 12", {"dc": 19, "total": 17}),
        ("attack perception area damage 9 vs Moth rolled 11", {"outcome": "none"}),
        ("attack Moth nullify 7 autohit vs Slab rolled 5/10", {"outcome": "affected"}),
        ("attack Slab slam attack vs Moth nat 19", {"needs": 16, "dc": 25}),
        ("attack 4 hit +9 improved critical vs Slab nat 19", {"critical": True}),
        ("attack Moth ray disarm vs Slab nat 15 rolled 10/8", {"needs": 8, "outcome": "resisted"}),
    ],
)
async def test_figures(table, line, expected):
    assert (await first(table, line)).items() >= expected.items()


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("attack Moth ray vs Slab at 601 feet", "out of range"),
        ("attack 5 close hit +3 long range vs Slab", "close attack"),
        ("attack Moth ray finishing attack vs Slab", "finishing attack"),
        ("attack team attack ray by Moth vs Slab", "two or more"),
        ("attack Moth nullify vs Slab", "its rank"),
        ("attack area damage 5 by Slab vs Slab", "never affects its user"),
        ("action Moth: escape", "in no hold"),
        ("heal Moth healing 5", "no damage"),
        ("action Moth: stand up", "not prone"),
        ("check Moth: stealth vs Gaurd perception", "Nobody here"),
        ("character edit Moth dodge 8/5", "one whole number"),
    ],
)
async def test_refusals(table, line, reason):
    assert reason in await table.refusal(line)


@pytest.mark.parametrize(("total", "toughness", "is_dying"), [(25, 5, False), (12, -2, False), (10, -6, True)])
async def test_weaken_takes_points_and_all_that_an_ability_feeds(table, total, toughness, is_dying):
    await table.play(f"attack weaken stamina 20 fort vs Moth total {total}")
    sheet = await table.sheet("Moth")
    assert (sheet["now"]["toughness"], "dying" in sheet["conditions"]) == (toughness, is_dying)


@pytest.mark.parametrize(("immunity", "dc"), [("poison", None), ("fortitude", None), ("poison half effect", 13)])
async def test_immunity(table, immunity, dc):
    await table.play(f"character edit Slab immune {immunity}")
    assert (await first(table, "attack poison affliction 7 fort vs Slab")).get("dc") == dc


async def test_a_nullify_of_fire_is_no_fire_attack(table):
    await table.play("character add Ember Strength 4, Stamina 5, Toughness 6, Immunity: Fire")
    assert (await first(table, "attack Moth nullify fire 7 autohit vs Ember rolled 15/2"))["outcome"] == "affected"


async def test_linked_effects_share_a_die_and_its_reroll(table):
    await table.play("character edit Moth hero 1")
    result = await first(table, "attack affliction 4 will linked weaken dodge 9 will vs Moth", dice=[10])
    assert [(each["total"], each["success"]) for each in result["checks"]] == [(15, True), (15, False)]
    await table.play("reroll Moth rolled 14")
    assert await conditions(table, "Moth") == []


async def test_a_save_lifts_an_affliction_by_what_overcomes_it_and_a_check_does_not(table):
    await table.play("attack affliction 9 resisted by dodge overcome by will vs Moth rolled 10")
    await table.play("check Moth: will 19 rolled 19\nsave Moth: dodge 19 rolled 19")
    assert await conditions(table, "Moth") == ["dazed"]
    await table.play("save Moth: will 19 rolled 14")
    assert await conditions(table, "Moth") == []


async def test_a_team_is_resisted_once(table):
    reply = await table.play("attack team attack pin by all Imp vs Slab", dice=[8, 13, 9, 19])
    assert [(each["outcome"], each.get("dc")) for each in reply.data["results"]] == [
        ("none", 23),
        ("helps", None),
        ("helps", None),
    ]


async def test_a_slam_strikes_back(table):
    reply = await table.play("attack Slab damage 8 slam attack full speed vs Moth rolled 19/19")
    assert [(each["target"], each["dc"]) for each in reply.data["results"]] == [("Moth", 25), ("Slab", 20)]


@pytest.mark.parametrize(("shape", "dodge", "dc"), [("area", 2, 27), ("area", 20, 21), ("perception area", 20, None)])
async def test_only_what_was_not_dodged_strikes_again(table, shape, dodge, dc):
    await table.play("character add Wisp toughness 30 dodge 4 parry 4\ninitiative start Moth 20, Wisp 10")
    await table.play(f"attack damage 12 {shape} secondary effect by Moth vs Wisp", dice=[dodge, 10])
    await table.play("next\nnext")
    text = (await table.play("next", dice=[10])).text
    assert f"vs {dc}" in text if dc else "struck again" not in text


async def test_a_secondary_effect_survives_export_and_strikes_once(table):
    await table.play("initiative start Moth 20, Slab 10\nattack Moth ray secondary effect vs Slab nat 15 rolled 19")
    file = (await table.play("export")).file.content
    await table.play("import replace", file=file)
    await table.play("next\nnext")
    assert "struck again: bruised" in (await table.play("next", dice=[9])).text
    assert "struck again" not in (await table.play("next\nnext")).text


@pytest.mark.parametrize(
    "ending",
    [
        "action Moth: escape rolled 10",
        "action Moth: escape rolled 9\nreroll Moth rolled 12",
        "reroll Moth rolled 12",
        "condition add Slab: stunned",
        "condition remove Moth: grabbed",
        "attack Slab grabs Moth nat 15 rolled 19",
    ],
)
async def test_a_grab_ends_for_both_sides(table, ending):
    await table.play("attack Slab grabs Moth nat 15 rolled 8")
    assert (await conditions(table, "Moth"), await conditions(table, "Slab")) == (
        ["grabbed", "restrained"],
        ["holding"],
    )
    await table.play(ending)
    assert not {"grabbed", "holding"} & {*await conditions(table, "Moth"), *await conditions(table, "Slab")}


async def test_a_feint_costs_defensive_roll_against_the_feinter(table):
    await table.play("action Slab: feint Moth rolled 15/2")
    assert (await first(table, "attack Slab punches Moth nat 12 rolled 19")).items() >= {
        "needs": 9,
        "total": 23,
    }.items()


async def test_luck_is_used_up_until_a_long_rest(table):
    await table.play("check Moth: will 30\nreroll Moth\ncheck Moth: will 30", dice=[2])
    assert "no hero point" in await table.refusal("reroll Moth")
    await table.play("rest 8 hours\ncheck Moth: will 40\nreroll Moth luck")


async def test_a_players_hero_starts_with_a_point(table):
    await table.play("character add Wisp toughness 3 mine\ncharacter edit Wisp hero +=1", OWNER)
    assert (await table.sheet("Wisp"))["traits"]["hero"] == 2


async def test_healing_starts_with_dying(table):
    await table.play("mark Moth 2 bruised\nmark Moth dying\nheal Moth healing 7 rolled 13")
    assert (await table.sheet("Moth")).items() >= {"conditions": [], "penalty": -1}.items()


async def test_a_hidden_holders_strength_stays_secret(table):
    await table.play(f"character edit Moth owner <@{OWNER}>\ncharacter edit Slab hidden str 47", GM)
    await table.play("attack Slab grabs Moth autohit", GM)
    assert "57" not in (await table.play("action escape rolled 5", OWNER)).text


async def test_an_import_keeps_abilities_advantages_and_an_array(table):
    await table.play("import", file=BLOCK)
    sheet = await table.sheet("Marten")
    assert sheet["stats"].items() >= {"str": 2, "pre": -1, "evasion": 2}.items()
    assert sheet["flags"] == ["immune fire", "immune poison", "improved trip", "precise ranged cover"]
    assert [(each["name"], each["hit"]) for each in sheet["weapons"]] == [("shot", 9), ("glue pot", 9)]


@pytest.mark.parametrize("entry", ["defensive attack", "improved initiative", "immune will", "immune fire half effect"])
async def test_an_advantage_survives_a_spreadsheet(table, entry):
    await table.play(f"character edit Moth: {entry}")
    before, file = await table.sheet("Moth"), (await table.play("export csv")).file.content
    await table.play("character remove Moth")
    await table.play("import skip", file=file)
    assert await table.sheet("Moth") == before
