"""The exact odds against attacks that are really played, where buffs and creature types count."""

import math
from collections import Counter

import pytest

from bot.dice.mean import mean
from bot.dice.source import seeded
from bot.odds import battles
from bot.odds.attacks import attack_odds
from bot.rules.actions import Action, resolve, swings_of
from bot.rules.active_conditions import has_fallen
from bot.rules.attacks import Attack
from bot.rules.characters import Character, Condition
from bot.rules.damage import make_damage
from bot.rules.rollers import TableRoller
from bot.rules.sheets import Sheet
from bot.rulesets import ruleset_for
from grammar.rolls import parse_expression

FIGHTS = 250


@pytest.mark.parametrize(
    ("system", "flags"),
    [("save", ("incorporeal", "undead")), ("injury", ("swarm",)), ("true20", ("vulnerable fire",))],
)
def test_exact_odds_agree_with_the_simulator_and_with_play(system, flags):
    ruleset, roller = ruleset_for(system), TableRoller(seeded(1))
    damage = make_damage(parse_expression("1d8+4+1d6[fire]"), mean, "lethal")
    axe = Attack("", (damage,), (6,), threat=18, tags=("close", "magic", "slashing", "two-handed"), multiplier=3)
    buffs = tuple(map(Condition, ("rage", "bless", "heroism", "enlarge person")))
    actions = [Action(Character(2, "Ulf", Sheet({"fort": 1}), conditions=buffs), tuple(swings_of(axe)))]
    victim = Character(1, "Foe", Sheet({"fort": 4, "defense": 14}, flags), conditions=(Condition("blur"),))
    odds, firsts, lengths = attack_odds(ruleset, actions, victim), Counter(), []
    for _ in range(FIGHTS):
        now, attacks = victim, 0
        while not has_fallen(ruleset, now):
            [result] = resolve(ruleset, actions, [now], roller).results
            firsts[result.outcome] += not attacks
            now, attacks = result.after.without(lambda each: each.ends_by_itself), attacks + 1
        lengths.append(attacks)
    for outcome in {*odds.outcomes, *+firsts}:
        chance = odds.outcomes[outcome]
        assert abs(firsts[outcome] / FIGHTS - chance) < 4 * math.sqrt(chance * (1 - chance) / FIGHTS)
    exact = odds.expected_actions["out"]
    assert sum(lengths) / FIGHTS == pytest.approx(exact, rel=0.2)
    assert battles.simulate(ruleset, actions, victim, 5_000, 1).attacks.mean == pytest.approx(exact, rel=0.05)
