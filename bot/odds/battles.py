"""Seeded battles against a target that stands and takes one action until it falls.

The post behind `track` simulated 1d20+4 against Toughness 4, and gives 8.094 hits a battle. Its written rules give
exactly 8.379. Its program is not published, and no known variant of the boxes gives all of its figures, so we follow
the written rules and tune nothing towards it.
"""

import random
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from bot.odds.results import Battles
from bot.odds.states import Move, TargetStates, expected_visits
from bot.odds.statistics import estimate
from bot.rules.actions import Action
from bot.rules.active_conditions import active_conditions
from bot.rules.characters import Character
from bot.rules.hits import Damaged
from bot.rules.ruleset import Ruleset

DEFAULT_BATTLES = 100_000
_DEFAULT_ROLLS = 10_000_000  # long battles get fewer of them, unless a count was asked for
_REPORT_EVERY = 20_000
# A battle's counters share one integer, 32 bits each, so that a swing costs a single addition.
_BITS = 32
_ATTACKS, _HITS = ("attacks", ""), ("hits", "")

Measure = tuple[str, str]
_Node = tuple[list[float], list[tuple[int, Any]]]  # rising chances, and for each what to count and the next node


def simulate(
    ruleset: Ruleset,
    actions: Sequence[Action],
    target: Character,
    count: int | None,
    seed: int,
    progress: Callable[[float], None] = lambda fraction: None,
) -> Battles | None:
    """None when there is no battle to fight: the target can never fall, or already has."""
    states, milestone = TargetStates(ruleset, actions, target), list(ruleset.milestones)[-1]
    rounds = states.rounds(milestone)
    visits = expected_visits(rounds)
    if not visits:
        return None
    banded = {level for row in ruleset.roll.results.values() for level in row}
    final = dict.fromkeys(level for levels in ruleset.milestones.values() for level in levels if level in banded)
    measures = [_ATTACKS, _HITS, *(("marks", level) for level in ruleset.levels), *(("band", level) for level in final)]
    exact = dict.fromkeys(measures, 0.0)
    for start, stays in visits.items():
        for times, state, move in rounds[start].uses:
            for measure, amount in _counted(states, state, move).items():
                if measure in exact:
                    exact[measure] += stays * times * amount
    count = count or max(100, min(DEFAULT_BATTLES, int(_DEFAULT_ROLLS / exact[_ATTACKS])))

    shifts = {measure: place * _BITS for place, measure in enumerate(measures)}
    tallies = _fight(_first_node(states, milestone, shifts), count, seed, progress)
    found = {
        measure: estimate(
            ((packed >> shift & (2**_BITS - 1), times) for packed, times in tallies.items()), exact[measure]
        )
        for measure, shift in shifts.items()
    }
    marks, outright = ({name: found[kind, name] for key, name in found if key == kind} for kind in ("marks", "band"))
    return Battles(count, seed, found[_HITS], found[_ATTACKS], marks, outright)


def _counted(states: TargetStates, state: int, move: Move) -> dict[Measure, int]:
    resistance = move.strike.resistance
    if resistance is None:
        return {_ATTACKS: 1}
    gained = active_conditions(states.ruleset, resistance.after).marks - states.standings[state].marks
    bands = [step.harm.band for step in resistance.steps if isinstance(step, Damaged) and step.harm]
    return (
        {_ATTACKS: 1, _HITS: 1}
        | {("band", band): 1 for band in bands}
        | {("marks", level): more for level, more in gained.items()}
    )


def _first_node(states: TargetStates, milestone: str, shifts: dict[Measure, int]) -> _Node:
    """A node for each state and each place in the action, so that a battle only has to follow them."""
    nodes: dict[tuple[int, int, bool], _Node] = {(0, 0, True): ([], [])}
    waiting = list(nodes)
    for state, place, opening in waiting:
        swings, (chances, steps) = states.swings(0 if opening else 1), nodes[state, place, opening]
        for move in states.moves(state, swings[place]):
            key = (move.to, place + 1, opening) if swings[place + 1 :] else (states.between_actions(move.to), 0, False)
            over = states.has_reached(move.to, milestone)
            if not over and key not in nodes:
                nodes[key] = ([], [])
                waiting.append(key)
            counted = sum(
                amount << shifts[each] for each, amount in _counted(states, state, move).items() if each in shifts
            )
            chances.append(move.chance + sum(chances[-1:]))
            steps.append((counted, None if over else nodes[key]))
        chances[-1] = 1.0
    return nodes[0, 0, True]


def _fight(start: _Node, count: int, seed: int, progress: Callable[[float], None]) -> Counter[int]:
    draw = random.Random(seed).random
    tallies: Counter[int] = Counter()
    for battle in range(1, count + 1):
        node: _Node | None = start
        packed = 0
        while node:
            counted, node = node[1][bisect_right(node[0], draw())]
            packed += counted
        tallies[packed] += 1
        if battle % _REPORT_EVERY == 0:
            progress(battle / count)
    return tallies
