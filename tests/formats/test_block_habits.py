"""The habits of forums, wikis and programs, and the check that names whatever a reader missed."""

import pytest

from tests.formats.blocks import arsenal, changed, creature, sample

PLAIN = "Fen Ox\nLarge Animal\nInit +1\nAC 13 (-1 size, +1 Dex, +3 natural)\nFort +6, Ref +4, Will +1\n"


@pytest.mark.parametrize("second", ["Male dwarf ranger 1", "Female wolf", "Half-orc fighter 2/rogue 1"])
def test_race_and_class_are_not_the_name(second):
    assert creature(changed(PLAIN, "Ox\n", f"Ox\n{second}\n")).name == "Fen Ox"


@pytest.mark.parametrize(
    ("line", "saved"),
    [
        ("Ranged +1 Crossbow, Light +4 (1d8+1)", ["light crossbow 1d8+1, hit +4, magic"]),
        ("Melee bite +4 (1d6), Sword, Short +2 (1d6)", ["bite 1d6, hit +4", "short sword 1d6, hit +2"]),
        ("Melee Hoof x2 (Ox) +6 x2 (1d4/20/x2)", ["hoof 1d4, hit +6", "full = hoof x2"]),
        ("Melee gore --1 (1d4--3/19--20)", ["gore 1d4-3, hit -1, crit 19-20"]),
        ("Melee gore +1 (1d4+-1, x3)", ["gore 1d4-1, hit +1, crit 20/x3"]),
        ("Melee +1 axe +5 (1d6+1) or axe +4 (1d6)", ["axe 1d6+1, hit +5, magic", "second axe 1d6, hit +4"]),
        ("Melee 2 cold touches +4 (1d6)", ["cold touch 1d6 stun, hit +4, touch", "full = cold touch x2"]),
        ("Speed 30 | axe +3, 1d8+2 | Sling (20 stones) +1 (1d4)", ["axe 1d8+2, hit +3", "sling 1d4, hit +1"]),
        ("gore +5 (1d8+4), rock +2 ranged (2d6)", ["gore 1d8+4, hit +5", "rock 2d6, hit +2"]),
    ],
)
def test_weapons(line, saved):
    assert arsenal(creature(PLAIN + line))[:2] == saved


@pytest.mark.parametrize(
    ("text", "named"),
    [
        (PLAIN + "Melee gore +5 (1d8)\nSpeed 30 ft.\nhoof +3 (1d4+2)", "hoof (“+3 (1d4+2)”)"),
        (PLAIN + "Swings its tail +3 for 1d6", "swings its tail (“+3 for 1d6”)"),
        (changed(PLAIN, "Will +1", "Will = +1"), "Will (“+1”)"),
        (PLAIN + "Speed 30 ft.; SR 12", "SR (“12”)"),
    ],
)
def test_what_no_reader_took_is_named(text, named):
    assert creature(text).left_out == [f"{named}, which I could not read"]


@pytest.mark.parametrize(
    "row", ["{}: | {} |", "{}: | {}", "| **{}:** | {} |", "[b]{}:[/b] {}", "| [[Rules#Top\\|{}]]: | {} |"]
)
def test_rows_in_any_markup(row):
    name, kind, *lines = sample("d20-3.5").strip().split("\n")
    text = "\n".join(["---\ntags: [beast]\n---", name, kind, *(row.format(*line.split(": ")) for line in lines)])
    assert creature(text) == creature(sample("d20-3.5"))


@pytest.mark.parametrize("saves", ["SV Dmg", "SV: Damage", "Saves: Dmg"])
def test_a_damage_save_is_not_a_weapon(saves):
    ox = creature(f"Fen Ox: PL 4; Init +1; Defense 12; Atk +6 melee (+3 dmg, bite); {saves} +8, Fort +5, Ref +1")
    assert (ox.stats["toughness"], arsenal(ox)) == (8, ["bite +3, hit +6"])


def test_a_weapons_dice_are_not_hit_dice():
    assert "level" not in creature("Orc: Init +0, AC 13, hp 5, falchion +4 (2d4+4), Fort +3").stats


def test_all_that_a_sheet_keeps():
    shade = creature(
        "Fen Shade\nSmall Undead (Incorporeal, Evil)\nHit Dice: 3d12 plus 2d6 (26 hp)\nInitiative: +2\n"
        "Armor Class: 16 (+1 size, +2 Dex, +2 leather armor, +1 buckler), touch 13, flat-footed 14\n"
        "Base Attack/Grapple: +2/-2\nAttack: Claw +5 melee touch (1d6)\nSpecial Attacks: Sneak attack +1d6\n"
        "Special Qualities: Improved uncanny dodge, SR 14, immunity to critical hits, vulnerability to fire\n"
        "Saves: Fort +1\nAbilities: Str —, Dex 14, Con —, Int 6, Wis 12, Cha 13\nAt will: darkness. Caster level 3rd."
    )
    assert shade.stats == {
        "fort": 1,
        "initiative": 2,
        "ac": 16,
        "touch": 13,
        "flat-footed": 14,
        "dodge": 2,
        "armor": 2,
        "shield": 1,
        "size": -1,
        "level": 5,
        "caster level": 3,
        "bab": 2,
        "grapple": -2,
        "sr": 14,
        "dex": 2,
        "int": -2,
        "wis": 1,
        "cha": 1,
    }
    assert shade.flags == {
        *("undead", "incorporeal", "evil", "sneak attack 1d6", "uncanny dodge", "improved uncanny dodge"),
        *("immune critical hits", "vulnerable fire"),
    }
    assert ("touch" in shade.sheet.weapons[0].tags, shade.left_out) == (True, [])
