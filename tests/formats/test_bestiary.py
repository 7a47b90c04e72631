"""The bestiary's rows."""

import pytest

from bot import bestiary
from bot.game.bounds import check_character
from bot.rules.actions import foreign_word, routine_steps
from bot.rules.conversion import toughness_in
from bot.rules.damage import damage_bonus, needs_type
from bot.rulesets import built_in, ruleset_for

SAVE, TRUE20 = ruleset_for("save"), ruleset_for("track", {"convert": "true20"})


def sheet_of(name):
    return bestiary.creature(name.lower()).sheet


def test_a_creature_is_whole_under_its_plain_name():
    troll = sheet_of("Troll")
    assert (troll.stats["regeneration"], troll.routines[0].name) == (5, "full")
    assert (sheet_of("Orc").weapons[0].threat, sheet_of("Gnoll").weapons[0].multiplier) == (18, 3)
    assert not bestiary.holding("srd")


def test_every_row_makes_a_sheet_that_plays_without_a_question():
    assert len(bestiary.listings()) > 550
    for listing in bestiary.listings():
        creature = bestiary.creature_of(listing)
        check_character(creature, None)
        assert all(bestiary.listing(name.lower()) is listing for name in (listing.name, *listing.aliases))
        assert all(routine_steps(creature, routine) for routine in creature.sheet.routines)
        assert not any(needs_type(SAVE, each) or foreign_word(SAVE, each) for each in creature.sheet.weapons), listing
        assert {"fort", "will"} <= creature.sheet.stats.keys(), listing


def test_each_dragon_has_twelve_ages_that_grow_in_challenge():
    for colour in ("black", "blue", "green", "red", "white", "brass", "bronze", "copper", "gold", "silver"):
        ages = [each for each in bestiary.holding(f"{colour} dragon") if each.name.endswith("Dragon")]
        ages.sort(key=lambda each: each.challenge)
        toughness = [bestiary.creature_of(each).sheet.toughness for each in ages]
        assert len(ages) == 12
        assert toughness == sorted(set(toughness))


@pytest.mark.parametrize(("name", "toughness", "bonus"), [("Ogre", 6, 11), ("Troll", 10, 8), ("Wolf", 3, 3)])
def test_creatures_have_what_true20s_scale_needs(name, toughness, bonus):
    sheet = sheet_of(name)
    assert (toughness_in(TRUE20, sheet), damage_bonus(TRUE20, sheet.weapons[0].damage, sheet)) == (toughness, bonus)


@pytest.mark.parametrize("ruleset", built_in(), ids=lambda ruleset: ruleset.name)
def test_the_extras_need_no_converting_in_any_system(ruleset):
    for sheet in (bestiary.creature_of(each).sheet for each in bestiary.extras()):
        assert toughness_in(ruleset, sheet) == sheet.stats[ruleset.roll.stat]  # Injury resists with Fortitude
        for weapon in sheet.weapons:
            assert not foreign_word(ruleset, weapon)
            assert damage_bonus(ruleset, weapon.damage, sheet) == int(weapon.damage.dice)
