import pytest

from bot.rules.systems import system_for
from bot.rules.weapons import weapon_type
from bot.sheets import bestiary


@pytest.mark.parametrize(
    ("key", "toughness", "defense"),
    [("ogre", 11, 11), ("goblin", 3, 15), ("orc", 3, 13), ("troll", 16, 11), ("wolf", 7, 12), ("hellhound", 10, 11)],
)
def test_figures_are_converted(key, toughness, defense):
    sheet = bestiary.creature(key).sheet
    assert (sheet.total_toughness, sheet.total_defense) == (toughness, defense)


def test_no_creatures_weapon_needs_a_question():
    weapons = [weapon for name in bestiary.names() for weapon in bestiary.creature(name.lower()).sheet.weapons]
    assert weapons
    assert all(weapon_type(system_for("save", {}), weapon) for weapon in weapons)
