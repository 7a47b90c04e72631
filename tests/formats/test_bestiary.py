import pytest

from bot import bestiary
from bot.rules.damage import damage_type
from bot.rulesets import ruleset_for


@pytest.mark.parametrize(
    ("key", "toughness", "defense"),
    [("ogre", 11, 11), ("goblin", 3, 15), ("orc", 3, 13), ("troll", 16, 11), ("wolf", 7, 12), ("hellhound", 10, 11)],
)
def test_figures_are_converted(key, toughness, defense):
    sheet = bestiary.creature(key).sheet
    assert (sheet.toughness, sheet.defense) == (toughness, defense)


def test_no_creatures_weapon_needs_a_question():
    weapons = [weapon for name in bestiary.names() for weapon in bestiary.creature(name.lower()).sheet.weapons]
    assert weapons
    assert all(damage_type(ruleset_for("save"), weapon) for weapon in weapons)
