"""Blocks as people retype them and PDFs mangle them. Each figure is right, or the reply names it."""

import pytest

from tests.formats.blocks import arsenal, changed, creature, sample
from tests.formats.test_ranked_blocks import hero

SAMPLES = ("d20-3.5", "d20-3.0", "d20-modern", "pathfinder", "true20", "mm3e")


def brute(*lines, armor="13 (+3 natural)", kind="Medium giant"):
    return creature("\n".join(["Brute", kind, "Init +1", f"AC {armor}", *lines, "Fort +4, Ref +1, Will +0"]))


def fighter(combat, saves="Toughness +2, Fortitude +3, Reflex +1, Will +0"):
    return creature(f"Fighter\nCombat: Initiative +1, {combat}, {saves}")


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize(("old", "new"), [(" ", "  "), (" +", " + ")], ids=["justified", "loose signs"])
def test_spacing_changes_nothing(name, old, new):
    tidy, loose = creature(sample(name)), creature(changed(sample(name), old, new))
    assert (loose.name, loose.sheet) == (tidy.name, tidy.sheet)


def test_a_block_inside_a_spoiler():
    assert creature("||Imp\nAC 12\nFort +1, Ref +2, Will +3\nImmune acid||").flags == {"immune acid"}


def test_a_weapon_whose_name_starts_like_or_keeps_it():
    found = brute("Melee orcish axe +5 (1d8+4), ordinary club +0 (1d6+2)")
    assert arsenal(found)[:2] == ["orcish axe 1d8+4, hit +5", "ordinary club 1d6+2, hit +0"]


def test_an_or_that_runs_into_the_next_weapon_is_parted_and_the_guess_is_told():
    found = brute("Melee spear +5 (1d8+4) orclub +5 (1d6+2)")
    assert arsenal(found) == ["spear 1d8+4, hit +5", "club 1d6+2, hit +5"]
    assert found.remarks == ["I read “orclub” as “or club”."]


def test_cold_iron_is_not_cold():
    assert brute("Melee cold iron khopesh +5 (1d8)").sheet.weapons[0].damage.type != "stun"


def test_attacks_written_without_brackets():
    found = brute("Attack: axe +7 to hit, 1d12+4 damage", "Attack: longbow +3 ranged, 1d8 (19-20)")
    assert arsenal(found) == ["axe 1d12+4, hit +7", "longbow 1d8, hit +3, crit 19-20"]
    assert found.left_out == []


def test_what_follows_saves_that_have_no_label():
    found = creature("Brute\nInit +1\nAC 10\nMelee slam +3 (1d6)\nFort +4, Ref +1, Will +0\nDR 5/magic, regeneration 2")
    assert (found.stats["dr"], found.stats["regeneration"], found.left_out) == (5, 2, [])


def test_a_protection_in_an_odd_place_is_named():
    found = brute("Languages Giant; DR 5/magic; fast healing 2")
    assert found.left_out == [
        "DR 5, which is not among its defenses",
        "fast healing 2, which is not among its defenses",
    ]


@pytest.mark.parametrize("armor", ["16 (+1 Dex, +2 armor, +3 NA)", "16 (10 +1 Dex +2 armor +3 natural)"])
def test_natural_armor_in_shorthand(armor):
    found = brute(armor=armor)
    assert (found.stats["natural"], found.remarks) == (3, [])


def test_a_modern_human_has_a_size():
    assert brute(kind="Medium-size human").stats["size"] == 0


@pytest.mark.parametrize(
    ("combat", "saves"),
    [
        ("Attack +3, Damage +2 (knife), Dodge +3, Parry +5", "Toughness +2, Fort +3, Ref +1, Will +0"),
        ("Defense +3 (dodge +3, parry +5), Attack +3, Damage +2 (knife)", "Tough +2, Fort +3, Ref +1, Will +0"),
    ],
)
def test_defenses_after_the_damage_are_not_weapons(combat, saves):
    found = fighter(combat, saves)
    assert (arsenal(found), found.stats["parry"]) == (["knife +2, hit +3"], 5)


def test_damage_known_only_by_its_reach():
    found = fighter("Attack +3, Damage +4 ranged or +1 melee, Defense 12")
    assert arsenal(found) == ["ranged attack +4, hit +3, ranged", "melee attack +1, hit +3"]


def test_a_guess_between_the_melee_and_ranged_bonuses_is_told():
    found = fighter("Attack +3 (melee), +8 (ranged), Damage +1 (knife), +4 (hex), +3 (bow), Defense 12")
    assert found.remarks == ["I could not tell whether hex is ranged, so it has +3 to hit."]


def test_a_first_edition_damage_save_is_toughness():
    found = creature(
        "Lookout: Init +1; Defense 13; Spd 30 ft.; Atk +3 melee (+2S, cane), +4 ranged (+5L, zip gun); "
        "SV Dmg +4, Fort +2, Ref +1, Will +0; Str 14, Dex 12, Con 14"
    )
    assert (found.game.title, found.sheet.toughness, found.sheet.defense) == ("Mutants & Masterminds 1e", 4, 13)
    assert arsenal(found) == ["cane +2 stun, hit +3", "zip gun +5 lethal, hit +4"]


def test_second_defenses_are_named():
    found = hero("Punch +2 (Damage 1)", "Dodge 9/4, Parry 5, Fortitude 3, Toughness 4 (11 with armor), Will 2")
    assert found.left_out == ["second Dodge, 4", "second Toughness, 11"]


@pytest.mark.parametrize(
    "offense",
    [
        "Punch +6 Damage 4\nNet +5 (Affliction 3, DC 13 Dodge; Hindered, Immobile)",
        "• Punch +6 - Close, Damage 4 • Net +5 - Affliction 3, Resisted by Dodge, Hindered, Immobile",
        "Punch, +6 (DC 19) Net: Affliction 3, +5 (DC Dodge 13), Hindered, Immobile",
        "Punch +6\nClose, Damage 4\nNet +5\nAffliction 3, Hindered, Immobile, Resisted by\nDodge (DC 13)",
        "Punch +6\nClose, Damage 4\nNet +5\nAffliction 3, Hindered, Immobile, Resisted\nby Dodge (DC 13)",
        "Punch +6, Damage 4\nNet +5, Affliction 3, Hindered, Immobile, DC 13\nDodge",
    ],
)
def test_details_stay_with_their_own_attack(offense):
    found = hero(offense)
    assert arsenal(found) == ["punch +4, hit +6", "net affliction 3 dodge hindered/immobile, hit +5"]
    assert (found.left_out, found.remarks) == ([], [])


def test_a_bare_name_does_not_take_the_next_attacks_figures():
    found = hero("Grab, Kick +4 (Damage 3), Multiattack")
    assert arsenal(found) == ["kick +3, hit +4, multiattack"]
    assert found.left_out == ["grab, which is no Damage, Affliction or Weaken"]


@pytest.mark.parametrize("attack", ["Zap +5 (Damage 3 + 2 Str)", "Zap +5 (Damage 5/8)", "Zap +5/+7 (Damage 4)"])
def test_two_figures_where_one_should_be_are_doubtful(attack):
    found = hero(attack)
    assert (arsenal(found), found.left_out[0][:3]) == ([], "zap")


def test_a_missing_bonus_to_hit_is_named():
    assert hero("Thrown Car (Ranged, Damage 8)").left_out == ["bonus to hit on thrown car (none found)"]


def test_powers_under_another_heading_are_named():
    found = hero("Punch +2 (Damage 1)", powers="Flight 2\nOptions\nImpervious Toughness 5, Regeneration 3")
    assert found.left_out == ["Impervious, whose rank I could not tell", "Regeneration 3, which is not under Powers"]


def test_a_minion_with_blank_lines_between_its_lines():
    assert "minion" in creature(changed(sample("mm3e"), " PL9", "\n\nPL9 / Minion Rank 4")).flags


@pytest.mark.parametrize("gap", ["\n", " "])
@pytest.mark.parametrize(("attacks", "first"), [("Gust, whirlwind", "Scent"), ("Gust", "Aura of calm")])
def test_qualities_beside_words_that_look_like_a_feat_or_a_label(attacks, first, gap):
    found = brute(f"Special Attacks: {attacks}{gap}Special Qualities: {first}, damage reduction 5/-, immunity to acid")
    assert (found.stats["dr"], found.flags) == (5, {"giant", "immune acid"})


def test_a_description_with_no_full_stop_is_not_the_name():
    assert (
        creature(changed(sample("true20"), "Type:", "It is seldom seen on land by day\nType:")).name == "Reef Strider"
    )


def test_a_description_does_not_make_a_true20_creature_a_superhero():
    found = creature(changed(sample("true20"), "Type:", "Its shell is all but impervious.\nType:"))
    assert (found.game.title, found.stats["dr"], found.left_out) == ("True20", 2, ["poison on beak"])


@pytest.mark.parametrize(
    ("offense", "saved"),
    [
        ("Jab +6 (Damage 4), Ranged\nBlast +7 (Damage 5)", ["jab +4, hit +6", "ranged blast +5, hit +7"]),
        (
            "Hex: Affliction 5, +4 (DC 15 Will), Dazed,\nCompelled\nJab: +6, Damage 4",
            ["hex affliction 5 will dazed/compelled, hit +4", "jab +4, hit +6"],
        ),
        ("Knife +5 (Damage 3 +\n2 Str)", []),
    ],
)
def test_a_line_that_wraps_beside_a_comma_or_a_sign(offense, saved):
    assert arsenal(hero(offense)) == saved


def test_a_resistance_that_has_lost_its_first_words_is_named():
    found = brute("Special Qualities: Resistance to cold 5, scent, fire 10")
    assert (found.stats["resist cold"], found.left_out) == (5, ["fire 10, which may be a resistance"])


def test_the_last_word_of_a_line_of_attacks_is_not_a_label():
    found = brute("Attacks: Dagger +2 melee; or dagger +4 ranged", "Damage: Dagger 1d4/crit 19-20")
    assert arsenal(found) == ["dagger 1d4, hit +2, crit 19-20", "ranged dagger 1d4, hit +4, crit 19-20, ranged"]
    assert found.left_out == []


def test_a_power_listed_as_damage_that_does_none_is_named():
    found = fighter("Attack +6, Damage +9 (blast), +7 (snare), +5 (stun baton), Defense +6, Knockback -2")
    assert arsenal(found) == ["blast +9, hit +6", "stun baton +5, hit +6"]
    assert found.left_out == ["+7 (snare), which does no damage"]


def test_the_bonus_for_other_attacks_goes_to_those_not_named():
    found = fighter("Attack +9 (unarmed), +5 (other), Damage +3 (unarmed), +4 (staff), Defense +6")
    assert arsenal(found) == ["unarmed +3, hit +9", "staff +4, hit +5"]
