"""The bestiary's rows."""

import pytest

from bot import bestiary
from bot.game.bounds import check_character
from bot.rules.actions import foreign_word, routine_steps
from bot.rules.conversion import toughness_in
from bot.rules.damage import damage_bonus, needs_type
from bot.rulesets import built_in, ruleset_for

SAVE, TRUE20 = ruleset_for("save"), ruleset_for("track", {"convert": "true20"})
# Toughness, Defense, initiative, and each weapon's bonus to hit and to damage.
RELEASED = {
    "Bat Swarm": (3, 16, 2, (3,)),
    "Brown Bear": (14, 10, 1, (11, 12), (6, 11)),
    "Bugbear": (5, 14, 1, (5, 6), (3, 5)),
    "Cat": (2, 14, 2, (4, -3), (-1, -2)),
    "Gelatinous Cube": (9, 3, -5, (1, 7)),
    "Ghoul": (2, 12, 2, (2, 4), (0, 2)),
    "Gnoll": (5, 14, 0, (3, 6), (1, 3)),
    "Goblin": (3, 15, 1, (2, 3), (3, 2)),
    "Hell Hound": (10, 11, 5, (5, 9)),
    "Hill Giant": (21, 11, -1, (16, 19), (15, 9), (8, 14)),
    "Iron Golem": (28, 8, -1, (23, 22)),
    "Kobold": (3, 14, 1, (1, 2), (3, 2)),
    "Minotaur": (11, 9, 0, (9, 16), (9, 8)),
    "Ogre": (11, 11, -1, (8, 16), (1, 9)),
    "Orc": (3, 13, 0, (4, 9), (1, 6)),
    "Owlbear": (14, 10, 1, (9, 8), (4, 6)),
    "Pixie": (1, 15, 4, (5, 0), (5, 1)),
    "Shadow": (1, 13, 2),
    "Stirge": (2, 16, 4),
    "Toad": (2, 15, 1),
    "Troll": (16, 11, 2, (9, 9), (4, 6)),
    "Wolf": (7, 12, 2, (3, 4)),
}


def sheet_of(name):
    return bestiary.creature(name.lower()).sheet


@pytest.mark.parametrize("name", RELEASED)
def test_the_released_creatures_play_as_they_did(name):
    sheet = sheet_of(name)
    weapons = [(*each.hit, damage_bonus(SAVE, each.damage)) for each in sheet.weapons]
    assert (sheet.toughness, sheet.defense, sheet.stats.get("initiative", 0), *weapons) == RELEASED[name]
    assert not (sheet.routines or sheet.flags or {"dr", "regeneration"} & sheet.stats.keys())


def test_they_are_the_starters_and_are_listed_first():
    assert tuple(RELEASED) == bestiary.STARTERS == bestiary.names()[: len(RELEASED)]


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
