"""The exact odds against the simulator, where an attack takes points away."""

from statistics import fmean, stdev

import pytest

from bot.dice.mean import mean
from bot.dice.source import seeded
from bot.formats.weapon_lines import read_cell
from bot.odds import battles, states
from bot.odds.attacks import attack_odds
from bot.rules.actions import Action, resolve, swings_of
from bot.rules.active_conditions import has_fallen
from bot.rules.characters import Character
from bot.rules.rollers import TableRoller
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


@pytest.mark.parametrize(("system", "reduction"), [("save", 0), ("track", 0), ("save", 3)])
def test_exact_odds_agree_with_play(system, reduction):
    ruleset, roller = ruleset_for(system), TableRoller(seeded(3))
    actions = actions_of("sting 1d4+1 lethal hit +7 crit 15-20 fort 19 or 2d4 con damage, plus 1 negative level")
    victim = Character(1, "Wren", Sheet({"toughness": 7, "defense": 12, "level": 3, "con": -2, "dr": reduction}))
    lengths = []
    for _ in range(100):
        now, attacks = victim, 0
        while not has_fallen(ruleset, now):
            [result] = resolve(ruleset, actions, [now], roller).results
            now, attacks = result.after.without(lambda each: each.ends_by_itself), attacks + 1
        lengths.append(attacks)
    exact = next(iter(attack_odds(ruleset, actions, victim).expected_actions.values()))
    assert fmean(lengths) == pytest.approx(exact, abs=4 * stdev(lengths) / 10)


def test_with_too_many_courses_the_next_attack_is_still_worked_out(monkeypatch):
    monkeypatch.setattr(states, "_MOST_WITH_LOSSES", 100)
    victim = Character(1, "Wren", Sheet({"fort": 0}))
    odds = attack_odds(ruleset_for("save"), actions_of("sting 1d4 lethal fort 11 or 1d6 str damage"), victim)
    assert (odds.conditions, odds.expected_hits) == ({"str damage": 0.5}, {})
