"""Seeded battles against a target that stands and takes one attack until it falls."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain as chained
from typing import Any

from bot.dice.source import seeded
from bot.odds.chain import Chain, Move, State
from bot.odds.results import Battles
from bot.odds.statistics import estimate
from bot.rules.attack import Attack
from bot.rules.character import Character
from bot.rules.conditions import reached
from bot.rules.systems.base import System

DEFAULT_BATTLES = 100_000
_DEFAULT_ROLLS = 10_000_000  # long battles get fewer of them, unless a count was asked for
_REPORT_EVERY = 20_000
# A battle's counters share one integer, 32 bits each, so that a roll costs a single addition.
_BITS = 32
_ATTACKS, _HITS = ("attacks", ""), ("hits", "")

Measure = tuple[str, str]


def simulate(
    system: System,
    attack: Attack,
    target: Character,
    count: int | None,
    seed: int,
    progress: Callable[[float], None] = lambda fraction: None,
) -> Battles | None:
    """None when there is no battle to fight: the target can never fall, or already has."""
    chain = Chain(system, attack, target)
    visits = chain.visits(chain.last_milestone)
    if not visits:
        return None
    exact: dict[Measure, float] = dict.fromkeys(_measures(system), 0.0)
    for index, stays in visits.items():
        state = chain.states[index]
        exact[_ATTACKS] += stays * (1 / state.hit_chance - 1)
        for move in state.moves:
            for measure, amount in _counted(state, move).items():
                if measure in exact:
                    exact[measure] += stays * move.chance * amount
    count = count or max(100, min(DEFAULT_BATTLES, int(_DEFAULT_ROLLS / exact[_ATTACKS])))

    shifts = {measure: place * _BITS for place, measure in enumerate(exact)}
    tallies = _fight(_tables(chain, shifts), attack.hit is not None, count, seed, progress)
    found = {
        measure: estimate(
            ((packed >> shift & (2**_BITS - 1), times) for packed, times in tallies.items()), exact[measure]
        )
        for measure, shift in shifts.items()
    }
    marks, outright = ({name: found[kind, name] for key, name in found if key == kind} for kind in ("marks", "band"))
    return Battles(count, seed, found[_HITS], found[_ATTACKS], marks, outright)


def _measures(system: System) -> list[Measure]:
    final = dict.fromkeys(level for levels in system.milestones.values() for level in levels)
    return [_ATTACKS, _HITS, *(("marks", level) for level in system.levels), *(("band", level) for level in final)]


def _counted(state: State, move: Move) -> dict[Measure, int]:
    gained = {("marks", level): max(0, count - state.marks[level]) for level, count in move.marks.items()}
    return {_ATTACKS: 1, _HITS: 1, ("band", move.band): 1, **gained}


def _tables(chain: Chain, shifts: dict[Measure, int]) -> list[Any]:
    """The first state's table. `table[attack die][deciding die]` is what to count, and the next table or None."""
    over = [reached(chain.system, state.marks, chain.last_milestone) for state in chain.states]
    tables: list[list[Any]] = [[None] for _ in chain.states]  # faces count from 1
    for state, table in zip(chain.states, tables, strict=True):
        steps = {
            move.band: (
                sum(
                    amount << shifts[measure] for measure, amount in _counted(state, move).items() if measure in shifts
                ),
                None if over[move.to] else tables[move.to],
            )
            for move in state.moves
        }
        rows = {bands: [None, *(steps[band] for band in bands)] for bands in set(state.bands) if bands}
        miss = [(1 << shifts[_ATTACKS], table)] * 21
        table += [rows[bands] if bands else miss for bands in state.bands]
    return tables[0]


def _fight(start: list[Any], aimed: bool, count: int, seed: int, progress: Callable[[float], None]) -> Counter[int]:
    source = seeded(seed)
    dice: Iterator[int] = chained.from_iterable(iter(lambda: source.roll(4096, 20), None))
    tallies: Counter[int] = Counter()
    for battle in range(1, count + 1):
        table, packed = start, 0
        for face in dice:
            counted, table = table[next(dice) if aimed else 20][face]
            packed += counted
            if table is None:
                break
        tallies[packed] += 1
        if battle % _REPORT_EVERY == 0:
            progress(battle / count)
    return tallies
