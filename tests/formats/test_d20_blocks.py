"""What a d20 block brings to a fight, and what is named or refused instead."""

import pytest

from bot.formats.statblocks import read_creatures
from grammar.refusal import Refusal
from tests.formats.blocks import arsenal, changed, creature, sample

LURKER, PATHFINDER, DRAGON = sample("d20-3.5"), sample("pathfinder"), sample("dragon")


def thing(*lines, armor="10"):
    return creature("\n".join(["Thing", "Initiative: +0", f"Armor Class: {armor}", *lines, "Saves: Fort +1"]))


@pytest.mark.parametrize(
    ("name", "game"),
    [("d20-3.5", "d20 3.5"), ("d20-3.0", "d20 3.0"), ("d20-modern", "d20 Modern"), ("pathfinder", "Pathfinder")],
)
def test_each_layout_is_known_and_brings_saves_size_rating_and_the_full_attack(name, game):
    lurker = creature(sample(name))
    assert (lurker.game.title, lurker.rating) == (game, "4")
    assert [lurker.stats[key] for key in ("fort", "ref", "will", "size", "natural")] == [7, 6, 2, 1, 6]
    assert arsenal(lurker)[1:] == ["tail slap 1d8-1+1d4[acid], hit +3", "full = claw x2 and tail slap"]


def test_abilities_are_modifiers_and_skills_are_totals():
    stats = thing(
        "Abilities: Str 19, Dex 10, Con 7, Int 3", "Skills: Hide -2 (+6 in reeds), Knowledge (nature) +4, Spot +6*"
    ).stats
    abilities = {"str": 4, "dex": 0, "con": -2, "int": -4}
    assert stats == {"fort": 1, "ac": 10, "initiative": 0, **abilities, "hide": -2, "knowledge nature": 4, "spot": 6}


@pytest.mark.parametrize(
    ("line", "stats", "flags", "bypass"),
    [
        ("Damage reduction 10/cold iron or good, spell resistance 20", {"dr": 10, "sr": 20}, [], "cold iron or good"),
        ("DR 15/+2, fast healing 3", {"dr": 15, "regeneration": 3}, [], "magic"),
        ("DR 5/—, evasion", {"dr": 5}, ["evasion"], ""),
        ("resistance to acid 10, cold 5, and fire 5", {"resist acid": 10, "resist cold": 5, "resist fire": 5}, [], ""),
        ("cold and fire resistance 20", {"resist cold": 20, "resist fire": 20}, [], ""),
        (
            "immunity to poison and fire, vulnerability to acid and cold",
            {},
            ["immune fire", "immune poison", "vulnerable acid", "vulnerable cold"],
            "",
        ),
        ("regeneration 5 (acid or fire)", {"regeneration": 5}, [], ""),
    ],
)
def test_qualities(line, stats, flags, bypass):
    sheet = thing(f"Special Qualities: {line}").sheet
    assert (sheet.stats, list(sheet.flags), sheet.bypass) == (
        {"fort": 1, "ac": 10, "initiative": 0} | stats,
        flags,
        bypass,
    )


@pytest.mark.parametrize(
    ("lines", "saved"),
    [
        (
            ["Attack: +2 holy axe +9 melee (1d8+4/19-20)", "Full Attack: +2 holy axe +9/+4 melee (1d8+4/19-20)"],
            ["holy axe 1d8+4, hit +9/+4, crit 19-20, good, magic", "full = holy axe, full"],
        ),
        (
            ["Attack: Bite +6 melee (1d6+3)", "Full Attack: Club +6 melee (1d6+3) and bite +1 melee (1d6+1)"],
            ["bite 1d6+3, hit +6", "club 1d6+3, hit +6", "second bite 1d6+1, hit +1", "full = club and second bite"],
        ),
        (
            ["Attack: Claw +6 melee", "Full Attack: 2 claws +6 (1d4) melee; or 2 rocks +2 (1d6) ranged"],
            ["claw 1d4, hit +6", "rock 1d6, hit +2", "full = claw x2", "full rock = rock x2"],
        ),
        (["Attack: Hook and chain +3 melee (1d6)"], ["hook and chain 1d6 lethal, hit +3"]),
        (["Attack: Spit +3 ranged touch (2d6 acid)"], ["spit 2d6, hit +3, ranged, acid, touch"]),
        (["Attack: Net +7 ranged, javelin +7 ranged (1d6+3)"], ["javelin 1d6+3, hit +7"]),
        (["Attack: Mace +3 melee (1d8 plus 2d6 vs. undead)"], ["mace 1d8, hit +3"]),
        (["Atk: +4 melee (1d3+2, slam or 1d4+2, knife)"], ["slam 1d3+2, hit +4", "knife 1d4+2, hit +4"]),
        (
            ["Special Attacks: breath weapon (30-ft. cone, 6d6 fire damage, Reflex DC 17 for half)"],
            ["breath 6d6, ref 17 half, ranged, fire"],
        ),
    ],
)
def test_attacks(lines, saved):
    assert arsenal(thing(*lines)) == saved


@pytest.mark.parametrize(
    "attack",
    [
        *("bite +5 melee (1d1O+3)", "bite +5 melee (ld6+3)", "bite +5 melee (1d6+1 2)", "bite +5 melee (1d7)"),
        *("bite +1O melee (1d6)", "bite -l (1d6)", "+5 bite (1d6)", "bite +5 melee", "bite +5 melee (1d4 levels)"),
    ],
)
def test_an_attack_that_is_not_imported_is_named(attack):
    found = thing(f"Attack: {attack} or claw +2 melee (1d4)")
    assert arsenal(found) == ["claw 1d4, hit +2"]
    assert found.left_out[0].startswith("bite")


def test_a_full_attack_that_no_routine_can_say_is_named():
    found = thing("Full Attack: Bite +5 melee (1d6) and 1d4 quills +2 melee (1d4)", "Special Attacks: Rake 2d6")
    assert not found.sheet.routines
    assert found.left_out == ["full attack with bite", "special attack rake 2d6"]


@pytest.mark.parametrize(
    ("old", "new", "stat"),
    [
        ("Ref +6", "Ref +l6", "ref"),
        ("Class: 17", "Class: l7", "ac"),
        ("Initiative: –1", "Initiative: –l", "initiative"),
    ],
)
def test_a_doubtful_figure_is_left_out_and_named(old, new, stat):
    found = creature(changed(LURKER, old, new))
    assert stat not in found.stats
    assert any(phrase.lower().startswith(stat) and "could not read" in phrase for phrase in found.left_out)


@pytest.mark.parametrize(
    ("old", "new"),
    [("Fort +7", "Fort +1O"), ("Fort +7", "Fort +1 7"), ("+6 natural", "+l6 natural"), ("+6 natural", "+66 natural")],
)
def test_a_doubtful_toughness_is_refused(old, new):
    with pytest.raises(Refusal, match="cannot be sure of Marsh Lurker's Toughness"):
        creature(changed(LURKER, old, new))


def test_an_ac_is_checked_against_its_parts():
    assert not thing(armor="19 (+5 natural, +4 +1 hide armor)").remarks
    assert "not the sum of its parts, 17" in thing(armor="19 (+2 Dex, +5 natural)").remarks[0]
    assert "no natural armor" in thing(armor="19, touch 12, flat-footed 17").remarks[0]


def test_a_second_set_of_figures_is_not_taken():
    calm = "Base Statistics When not raging, AC 19; Fort +5, Ref +6, Will +0; Melee claw +6 (1d6+2)\nSTATISTICS"
    text = changed(changed(PATHFINDER, "STATISTICS", calm), "AC 17,", "AC 17 (21 with mage armor),")
    assert creature(text).sheet == creature(PATHFINDER).sheet


def test_the_description_after_a_block_adds_nothing():
    prose = (
        "\nCombat\nAttack is its first thought. Damage is dealt at once (2d6).\n\nSkills\nIt has a +4 bonus to Hide."
    )
    assert creature(LURKER + prose).sheet == creature(LURKER).sheet


ROWS = [
    ["", "Newt", "Great Newt"],
    ["", "Small Animal", "Large Animal"],
    ["Initiative:", "+1", "+0"],
    ["Armor Class:", "13 (+1 size,<br>+2 natural)", "14 (-1 size, +5 natural)"],
    ["Attack:", "Bite +1 melee<br>(1d4)", "Bite +6 melee (1d8+4)"],
    ["Saves:", "Fort +2, Ref +3, Will +0", "Fort +7, Ref +4, Will +1"],
]
TABLES = {
    "copied": "\n".join("\t".join(row) for row in ROWS).replace("<br>", "\n"),
    "Markdown": "\n".join(f"| {' | '.join(row)} |" for row in [ROWS[0], ["---"] * 3, *ROWS[1:]]).replace(
        "Saves:", "**[Saves](rules.md#saves):**"
    ),
    "HTML": "<table>{}</table>".format(
        "\n".join(f"<tr><td>{'</td> <td>'.join(row)}</td></tr>" for row in ROWS).replace("+7", "+7<sup>1</sup>")
    ),
}


@pytest.mark.parametrize("following", [LURKER, PATHFINDER], ids=["3.5", "Pathfinder"])
@pytest.mark.parametrize("kind", TABLES)
def test_tables_with_line_breaks_in_their_cells(kind, following):
    found = read_creatures(f"## Newts\n\n{TABLES[kind]}\n\n{following}")
    assert [(each.name, each.sheet.toughness, each.stats["size"], arsenal(each)[0]) for each in found] == [
        ("Newt", 4, -1, "bite 1d4, hit +1"),
        ("Great Newt", 12, 1, "bite 1d8+4, hit +6"),
        ("Marsh Lurker", 13, 1, "claw 1d6+4, hit +8, crit 19-20"),
    ]


@pytest.mark.parametrize("gap", ["\t", " "])
def test_a_dragon_of_each_age(gap):
    young, older = read_creatures(DRAGON.replace("\t", gap))
    assert (young.name, young.rating, young.sheet.toughness) == ("Wyrmling Blue Dragon", "2", 9)
    assert [weapon.name for weapon in young.sheet.weapons] == ["bite", "claw", "breath"]
    assert (older.name, older.bypass) == ("Young Adult Blue Dragon", "magic")
    assert older.flags == {"dragon", "immune electricity"}
    assert older.stats == {
        "fort": 12,
        "ref": 9,
        "will": 8,
        "ac": 23,
        "natural": 14,
        "initiative": 1,
        "str": 5,
        "dex": 0,
        "con": 3,
        "int": -1,
        "wis": -1,
        "cha": -1,
        "touch": 9,
        "flat-footed": 23,
        "level": 15,
        "bab": 15,
        "grapple": 24,
        "caster level": 1,
        "sr": 17,
        "size": 1,
        "dr": 5,
    }
    assert arsenal(older) == [
        *("bite 2d6+5, hit +19", "claw 1d8+2, hit +14", "wing 1d6+2, hit +14", "tail 1d8+7, hit +14"),
        "breath 9d8, ref 20 half, ranged, electricity, every 1d4 rounds",
        "full = bite and claw x2 and wing x2 and tail",
    ]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (DRAGON.partition("\n\n")[0], "both of its tables"),
        (DRAGON.partition("\n")[2], "title above it"),
        (changed(DRAGON, "+12", "+l2"), "Young Adult Blue Dragon's row"),
    ],
)
def test_a_dragon_that_is_not_whole_is_refused(text, words):
    with pytest.raises(Refusal, match=words):
        read_creatures(text)


@pytest.mark.parametrize(
    ("attack", "figures"),
    [
        ("Greataxe +4 melee (1d12+4/×3)", (None, 3, ("close", "lethal", "slashing", "two-handed"))),
        ("Ice pick +4 melee (1d6/19–20/x4)", (19, 4, ("close", "lethal", "piercing"))),
        ("Spit +4 ranged touch (1d6 acid)", (None, None, ("acid", "stun", "touch"))),
    ],
)
def test_a_weapon_keeps_its_critical_and_what_it_is(attack, figures):
    [weapon] = creature(f"Brute\nArmor Class: 12\nAttack: {attack}\nSaves: Fort +3, Ref +0, Will +0").sheet.weapons
    assert (weapon.threat, weapon.multiplier, weapon.tags) == figures
