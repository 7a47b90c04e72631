"""A d20 block's special attacks and qualities: played if its lines give the figures, and named if not."""

import pytest

from tests.formats.blocks import arsenal, creature

BLOCK = """Fen Horror
Large Aberration
Hit Dice: 5d8 (22 hp)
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
