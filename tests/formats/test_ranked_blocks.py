"""True20 and Mutants & Masterminds, whose blocks state Toughness among powers that look like it."""

import textwrap

import pytest

from bot.formats.statblocks import read_creatures
from grammar.lexicon import keys
from grammar.refusal import Refusal
from tests.formats.blocks import arsenal, changed, creature, sample

WARDEN, STRIDER = sample("mm3e"), sample("true20")


def hero(offense="", defense="Dodge 4, Parry 5, Fortitude 3, Toughness 6, Will 2", powers=""):
    return creature(f"Hero\nPL 8\nPowers\n{powers}\nOffense\nInitiative +1\n{offense}\nDefense\n{defense}")


@pytest.mark.parametrize("width", [1000, *range(24, 70, 5)])
def test_a_third_edition_block_however_it_wraps(width):
    warden = creature("\n".join(textwrap.fill(line, width, break_on_hyphens=False) for line in WARDEN.split("\n")))
    assert (warden.name, warden.flags) == ("Tide Warden", {"evasion", "improved initiative"})
    assert {name: value for name, value in warden.stats.items() if name not in keys("ABILITY")} == {
        "dodge": 7,
        "parry": 8,
        "fort": 6,
        "toughness": 10,
        "will": 5,
        "initiative": 7,
        "impervious": 4,
        "defensive roll": 2,
        "regeneration": 2,
        "athletics": 9,
        "expertise tides": 4,
    }
    assert arsenal(warden) == [
        "hook and line +7, hit +9, crit 19-20",
        "spray +5, hit +8, ranged, multiattack",
        "wave +6, area",
        "undertow affliction 6 will hindered+vulnerable/defenseless+immobile, hit +8, ranged, cumulative",
    ]
    assert warden.left_out[0] == "fog, which is no Damage, Affliction or Weaken"


def test_a_power_that_is_not_under_offense_is_named():
    assert "the power brine touch, which is not under Offense" in creature(WARDEN).left_out


@pytest.mark.parametrize(
    ("offense", "saved"),
    [
        ("Punch +6\nClose, Damage 4\nBolt +7\nRanged, Damage 8", ["punch +4, hit +6", "bolt +8, hit +7"]),
        ("Punch +6 Close, Damage 4 Ranged Blast +7 Damage 8", ["punch +4, hit +6", "ranged blast +8, hit +7"]),
        ("Punch, +6 (DC 19)\nBolt: Damage 8, +7 (DC 23)", ["punch +4, hit +6", "bolt +8, hit +7"]),
        ("Claws: Strength-based Damage 2, +6 (DC 21)", ["claws +6, hit +6"]),
        ("Drill +5 (Close, Penetrating Damage 6)", ["drill +6, hit +5, penetrating 6"]),
        ("Glare —\nPerception Range, Damage 5", ["glare +5, perception"]),
        ("Rust +5 (Close, Weaken Toughness 4, Resisted by Fortitude)", ["rust weaken toughness 4 fort, hit +5"]),
        (
            "Jolt +5 (Damage 3 Linked to Affliction 4, Fortitude; Dazed, Stunned)",
            ["jolt damage +3, affliction 4 fort dazed/stunned, hit +5"],
        ),
    ],
)
def test_each_way_of_listing_attacks(offense, saved):
    found = hero(offense)
    assert (arsenal(found), found.left_out, found.remarks) == (saved, [], [])


@pytest.mark.parametrize(
    "attack",
    [
        *("Zap +1O (Damage 4)", "Zap +5 (Damage 1O)", "Zap: Damage 8, +5 (DC 20)", "Zap, +5 (DC Spec 14)"),
        "Zap +5 (Weaken 4)",
    ],
)
def test_an_attack_that_is_not_imported_is_named(attack):
    found = hero(f"{attack}\nPunch +2 (Damage 1)")
    assert arsenal(found) == ["punch +1, hit +2"]
    assert found.left_out[0].startswith("zap")


def test_what_an_affliction_does_not_state_is_said():
    assert len(hero("Glare +6 (Ranged, Affliction 5)").remarks) == 2


@pytest.mark.parametrize(
    "defense",
    [
        "DODGE 4 FORTITUDE 3\nPARRY 5 TOUGHNESS 6\nWILL 2",
        "Dodge\n1+3=4\nParry\n5+0=5\nWill\n-1+3=2\nFortitude\n3+0=3\nToughness\n6",
        "Dodge Parry Fortitude Toughness Will\n4 5 3 6 2",
        "Dodge +4 (DC 14), Parry +5 (DC 15), Toughness +6 (+2 Sta), Fort +3, Will +2",
        "Dodge/Parry 4/5, Fort 3, Tou 6, Will 2",
    ],
)
def test_defenses_come_from_their_own_line(defense):
    powers = "Enhanced Defenses: Dodge 1, Parry 1, Toughness 1\nPlate: Protection 2, Toughness +2."
    stats = hero(defense=defense, powers=powers).stats
    assert stats == {"dodge": 4, "parry": 5, "fort": 3, "toughness": 6, "will": 2, "initiative": 1}


@pytest.mark.parametrize("toughness", ["Tou 1O", "Toughness 2+3=6", "Toughness —", ""])
def test_fortitude_never_stands_in_for_toughness(toughness):
    with pytest.raises(Refusal, match="Toughness"):
        hero(defense=f"Dodge 4, Parry 5, Fort 3, {toughness}, Will 2")


def test_a_minion_is_marked_and_named_without_the_word():
    found = creature(changed(WARDEN, " PL9", " (minion) PL9"))
    assert (found.name, "minion" in found.flags) == ("Tide Warden", True)


def test_a_true20_creature():
    strider = creature(STRIDER)
    assert (strider.name, strider.game.title, strider.bypass) == ("Reef Strider", "True20", "magic")
    assert strider.stats == {
        "toughness": 8,
        "fort": 7,
        "ref": 6,
        "will": 2,
        "defense": 14,
        "dodge": 2,
        "initiative": 2,
        "dr": 2,
        "resist cold": 4,
        "str": 4,
        "dex": 2,
        "con": 3,
        "int": -4,
        "wis": 1,
        "cha": -2,
        "notice": 5,
        "swim": 8,
    }
    assert arsenal(strider) == ["beak +7, hit +5", "kick +5, hit +4"]
    assert strider.left_out == ["poison on beak"]


@pytest.mark.parametrize(("pair", "close", "ranged"), [("+4/--", 14, 14), ("14/17", 17, 14), ("+4/+1", 14, 14)])
def test_dodge_and_parry_are_bonuses_only_when_signed(pair, close, ranged):
    sheet = creature(changed(STRIDER, "14/--", pair)).sheet
    assert (sheet.guard("close")[0], sheet.guard("ranged")[0]) == (close, ranged)


def test_a_second_edition_block():
    found = creature(
        "Dock Hand\nPower Level 3\nEquipment: coat (+1 Toughness), pistol (Damage +9)\n"
        "Combat: Attack +4 (melee), +1 (ranged), Damage +2 (unarmed), +3 (pistol), Defense +3 (+1 flat-footed), "
        "Knockback -1, Initiative +1\nTOUGHNESS FORTITUDE REFLEX WILL\n+3 +4 +1 +0\nTrade-offs: Toughness +2"
    )
    assert found.stats == {"toughness": 3, "fort": 4, "ref": 1, "will": 0, "defense": 13, "dodge": 2, "initiative": 1}
    assert arsenal(found) == ["unarmed +2, hit +4", "pistol +3, hit +1"]


@pytest.mark.parametrize("gap", ["", "\n"])
def test_blocks_of_several_games_one_after_another(gap):
    texts = [WARDEN, STRIDER, sample("pathfinder"), WARDEN.replace("Tide Warden", "Ebb")]
    found = read_creatures(gap.join(texts))
    assert [(each.name, each.sheet) for each in found] == [(each.name, each.sheet) for each in map(creature, texts)]


def test_a_true20_weapon_keeps_what_its_critical_adds():
    found = creature(
        "Brute\nCombat: Attack +4 melee, +6 ranged, Damage +5 (axe, crit 20/+4), +3 (sword, 19-20/+3), "
        "+2 (thrown object), Defense +2\nSaving Throws: Toughness +3, Fortitude +2, Reflex +1, Will +0"
    )
    figures = [(each.threat, each.critical, each.hit, each.reach) for each in found.sheet.weapons]
    assert figures == [(None, 4, (4,), None), (19, 3, (4,), None), (None, None, (6,), "ranged")]
    assert not [each for each in found.left_out if "20" in each]
