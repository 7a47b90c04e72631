"""A d20 block's special attacks and qualities: played if its lines give the figures, and named if not."""

import pytest

from tests.formats.blocks import arsenal, creature

BLOCK = """Fen Horror
Large Aberration
Hit Dice: 5d8 (22 hp)
Initiative: +0
Armor Class: 13 (+3 natural), touch 10, flat-footed 13
Attack: {attack}
Special Attacks: {special}
Special Qualities: {qualities}
Saves: Fort +3, Ref +1, Will +4
"""


def horror(special="None", qualities="None", attack="Claw +6 melee (1d6+3)"):
    return creature(BLOCK.format(special=special, qualities=qualities, attack=attack))


@pytest.mark.parametrize(
    ("special", "saved"),
    [
        ("Rend 2d6+4", ["claw 1d6+3, hit +6, rending", "rend 2d6+4"]),
        ("rend (2 claws, 1d6+4)", ["claw 1d6+3, hit +6, rending", "rend 1d6+4"]),
        ("Constrict 1d8+2 plus 1d4 acid", ["claw 1d6+3, hit +6", "constrict 1d8+2+1d4[acid]"]),
        (
            "breath weapon (30-ft. cone, 4d6 cold damage, Reflex DC 15 for half, usable every 2d4 rounds)",
            ["claw 1d6+3, hit +6", "breath 4d6, ref 15 half, ranged, cold, every 2d4 rounds"],
        ),
    ],
)
def test_a_special_attack_with_figures_is_a_weapon(special, saved):
    found = horror(special)
    assert (arsenal(found), found.sheet.left_out) == (saved, ())


def test_what_is_only_named_stays_on_the_sheet():
    found = horror("Rend, trample 2d6+4, spell-like abilities", attack="Bite +6 melee (1d6+3 plus poison)")
    assert found.sheet.left_out == ("poison", "rend", "spell-like abilities", "trample")
    assert arsenal(found) == ["bite 1d6+3, hit +6"]


def test_senses_and_what_is_played_are_not_named():
    found = horror(
        qualities="Damage reduction 5/silver, darkvision 60 ft., immunity to fire, poison, and disease, split, scent, "
        "resistance to cold 10 and acid 5, spell resistance 14, +2 turn resistance, vulnerability to sonic, sleep aura"
    )
    assert found.sheet.left_out == ("immunity to disease", "sleep aura", "split", "turn resistance")
    assert {"immune fire", "immune poison", "vulnerable sonic"} <= found.flags


@pytest.mark.parametrize(
    ("damage", "special", "saved"),
    [
        ("1d6 plus trip", "Trip", "1d6, hit +6, free trip"),
        ("1d6 plus grab", "grab (Large)", "1d6, hit +6, free grab"),
        ("1d4 Wisdom drain", "Wisdom drain", "1d4 wis drain, hit +6"),
        ("1d6 plus paralysis", "paralysis (1d4+1 rounds, DC 13)", "1d6, fort 13 or paralysed 1d4+1 rounds, hit +6"),
        ("1d6 plus energy drain", "energy drain (2 levels, DC 16)", "1d6, 2 negative levels, hit +6"),
    ],
)
def test_what_a_hit_does_besides_is_played_if_the_block_has_its_figures(damage, special, saved):
    found = horror(special, attack=f"Bite +6 melee ({damage})")
    assert (arsenal(found), found.sheet.left_out, found.left_out) == ([f"bite {saved}"], (), [])


def test_a_poison_is_read_from_its_rule_under_the_block():
    block = BLOCK.format(special="Poison", qualities="None", attack="Sting +6 melee (1d4 plus poison)")
    found = creature(f"{block}Poison (Ex): Injury, Fortitude DC 15, initial damage 1d4 Dex, secondary damage 2d4 Dex.")
    assert arsenal(found) == ["sting 1d4, fort 15 or 1d4 dex damage then 2d4 dex damage, hit +6"]
    assert found.sheet.left_out == ()


@pytest.mark.parametrize(
    ("words", "unhealed", "left_out"),
    [
        ("regeneration 5 (acid or fire)", "acid or fire", ()),
        ("regeneration 5 (good weapons, good spells)", "good", ()),
        ("regeneration 5 (see text)", "", ("what stops its regeneration",)),
        ("fast healing 5", "", ()),
    ],
)
def test_what_stops_regeneration_is_kept_or_named(words, unhealed, left_out):
    sheet = horror(qualities=words).sheet
    assert (sheet.stats["regeneration"], sheet.unhealed, sheet.left_out) == (5, unhealed, left_out)


async def test_an_initiative_of_zero_stands_beside_a_dexterity_that_is_not(table):
    block = BLOCK.format(special="None", qualities="None", attack="Claw +6 melee (1d6)")
    await table.play("import", file=f"{block}Abilities: Str 10, Dex 2, Con 10, Int 10, Wis 10, Cha 10")
    assert (await table.sheet("Fen Horror"))["initiative"] == 0
