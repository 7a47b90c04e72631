"""The exact odds against the simulator, where an attack takes points away."""

import pytest

from bot.dice.mean import mean
from bot.formats.weapon_lines import read_cell
from bot.odds import battles
from bot.odds.attacks import attack_odds
from bot.rules.actions import Action, swings_of
from bot.rules.characters import Character
from bot.rules.sheets import Sheet
from bot.rulesets import ruleset_for


def actions_of(line):
    return [Action(None, tuple(swings_of(read_cell(line, mean).weapons[0])))]


def test_the_dice_of_a_loss_count_in_the_odds():
    victim = Character(1, "Wren", Sheet({"fort": 0, "con": -3}))
    odds = attack_odds(ruleset_for("save"), actions_of("sting fort 11 or 1d6 con damage"), victim)
    assert odds.conditions == {"con damage": 0.5, "dead": 0.25}


@pytest.mark.parametrize(
    ("system", "line"),
    [
        ("save", "sting 1d4 lethal hit +5 fort 16 or 1d6 con damage"),
        ("injury", "slam 1d6 lethal hit +5 crit 17-20, 1 negative level"),
        ("true20", "claw 1d4 lethal, 1d4 wis drain"),
    ],
)
def test_exact_odds_agree_with_the_simulator(system, line):
    ruleset, actions = ruleset_for(system), actions_of(line)
    victim = Character(1, "Wren", Sheet({"fort": 8, "defense": 13, "level": 4, "con": 0, "wis": -1}))
    exact = attack_odds(ruleset, actions, victim).expected_actions["out"]
    assert battles.simulate(ruleset, actions, victim, 5_000, 1).attacks.mean == pytest.approx(exact, rel=0.04)
