"""The exact odds share work between states, and must still give what the rules give in each."""

from dataclasses import replace
from functools import partial

import pytest

from bot.odds.enumeration import Ways
from bot.odds.states import TargetStates
from bot.rules.attempts import resolve_attempt
from bot.rulesets import ruleset_for
from tests.support.figures import one_swing, target

TRACK = ruleset_for("track", {"boxes": "2/2/1/1"})
PENALISING = replace(TRACK, levels=TRACK.levels | {"hurt": replace(TRACK.levels["hurt"], penalty={"lethal": -3})})


@pytest.mark.parametrize(
    ("ruleset", "actions", "victim"),
    [
        (TRACK, one_swing(7, "lethal", hit=3), target(TRACK, stats={"defense": 13, "dr": 5})),
        (TRACK, one_swing(12, "stun"), target(TRACK, flags=("swarm",), disabled=1, wounded=2, hurt=2)),
        (TRACK, one_swing(2, "lethal", maneuvers=(("coup de grace", 1),)), target(TRACK)),
        (PENALISING, one_swing(3, "lethal"), target(TRACK)),
    ],
)
def test_each_state_has_the_moves_that_playing_the_attack_there_gives(ruleset, actions, victim):
    states = TargetStates(ruleset, actions, victim)
    for state in states.rounds("dead"):
        played = Ways().of(partial(resolve_attempt, ruleset, actions[0].swings[0], None, states.targets[state]))
        moves = states.moves(state, 0)
        assert [(each.chance, each.strike.outcome, each.strike.after) for each in moves] == [
            (chance, each.outcome, each.after) for chance, each in played
        ]
