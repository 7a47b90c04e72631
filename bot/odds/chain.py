"""Every state that repeated hits can leave a target in, and the exact odds that follow from them."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from graphlib import TopologicalSorter
from typing import NamedTuple

from bot.odds.results import AttackOdds
from bot.rules.attack import MISS, Aim, Attack, blow_for, take_aim
from bot.rules.character import Character
from bot.rules.conditions import marks_of, reached, standing, with_marks
from bot.rules.systems.base import UNHARMED, Blow, Marks, System, Test

FACES = range(1, 21)
_CHART_HITS, _CHART_SURE = 30, 0.99


class Move(NamedTuple):
    chance: float  # given a hit
    band: str
    outcome: str
    marks: Marks
    to: int


@dataclass(slots=True)
class State:
    marks: Marks
    hit_chance: float = 1.0
    moves: list[Move] = field(default_factory=list)  # none once the last milestone is reached
    # For each face of the attack die, the band of each face of the deciding die; None is a miss.
    bands: list[tuple[str, ...] | None] = field(default_factory=list)


class Chain:
    """State 0 is the target as it stands. Conditions that last a round are taken to lift between hits."""

    def __init__(self, system: System, attack: Attack, target: Character) -> None:
        self.system = system
        self.last_milestone = list(system.milestones)[-1]
        self.states = [State(marks_of(system, target))]
        self._attack, self._target = attack, target
        self._timed = [name for name, level in system.levels.items() if level.timed]
        self._index = {self.states[0].marks: 0}
        self._graded: dict[Test | None, tuple[tuple[str, ...], Counter[str]]] = {}
        self._landings: dict[Aim | None, list[tuple[Blow, list[int]]]] = {}
        for index, state in enumerate(self.states):  # the list grows as new states are found
            if index == 0 or not reached(system, state.marks, self.last_milestone):
                self._expand(state, index)
        self._order = self._ordered()

    def _expand(self, state: State, index: int) -> None:
        system, sheet, marks = self.system, self._target.sheet, state.marks
        landings = self._blows(marks)
        hitting = sum(len(faces) for _, faces in landings)
        state.hit_chance, state.bands = hitting / 20, [None] * 20
        for blow, faces in landings:
            bands, counts = self._grade(None if system.immunity(blow, sheet) else system.test(blow, sheet, marks))
            for face in faces:
                state.bands[face - 1] = bands
            for band, count in counts.items():
                outcome, after = (band, marks) if band == UNHARMED else system.suffer(band, blow, sheet, marks)
                state.moves.append(Move(count * len(faces) / (20 * hitting), band, outcome, after, self._find(after)))

    def _blows(self, marks: Marks) -> list[tuple[Blow, list[int]]]:
        """Each blow that can land, with the faces of the attack die that land it."""
        aim = None
        if self._attack.hit is not None:
            state = standing(self.system, with_marks(self.system, self._target, marks))
            aim = take_aim(self._attack, self._target.sheet, state)
        if aim not in self._landings:
            by_bonus: dict[int, tuple[Blow, list[int]]] = {}
            for face in FACES:
                if blow := blow_for(self.system, self._attack, aim, face):
                    by_bonus.setdefault(blow.bonus, (blow, []))[1].append(face)
            self._landings[aim] = list(by_bonus.values())
        return self._landings[aim]

    def _grade(self, test: Test | None) -> tuple[tuple[str, ...], Counter[str]]:
        if test not in self._graded:
            modifier = test.modifier if test else 0
            bands = tuple(self.system.grade(test, face, face + modifier) if test else UNHARMED for face in FACES)
            self._graded[test] = bands, Counter(bands)
        return self._graded[test]

    def _find(self, marks: Marks) -> int:
        for level in self._timed:
            marks = marks.at(level, 0)
        index = self._index.setdefault(marks, len(self.states))
        if index == len(self.states):
            self.states.append(State(marks))
        return index

    def _ordered(self) -> list[int]:
        """Each state before those it leads to. Damage only grows, so the only loops are harmless hits."""
        onward = {index: {move.to for move in state.moves} - {index} for index, state in enumerate(self.states)}
        return list(TopologicalSorter(onward).static_order())[::-1]

    def visits(self, milestone: str) -> dict[int, float] | None:
        """The expected hits taken in each state short of the milestone, or None if it may never be reached."""
        arriving: dict[int, float] = defaultdict(float, {0: 1.0})
        visits = {}
        for index in self._order:
            state = self.states[index]
            if index not in arriving or reached(self.system, state.marks, milestone):
                continue
            leaving = [move for move in state.moves if move.to != index]
            if not leaving:
                return None
            visits[index] = stays = arriving[index] / sum([move.chance for move in leaving])
            for move in leaving:
                arriving[move.to] += stays * move.chance
        return visits

    def within(self, milestone: str) -> list[float]:
        short = {
            index: [(move.to, move.chance) for move in state.moves]
            for index, state in enumerate(self.states)
            if not reached(self.system, state.marks, milestone)
        }
        standing_at, curve = [0.0] * len(self.states), list[float]()
        standing_at[0] = 1.0
        while len(curve) < _CHART_HITS and (not curve or curve[-1] < _CHART_SURE):
            before, standing_at = standing_at, [0.0] * len(self.states)
            for index, moves in short.items():
                if share := before[index]:
                    for to, chance in moves:
                        standing_at[to] += share * chance
            curve.append(max(0.0, 1 - sum([standing_at[index] for index in short])))
        return curve


def attack_odds(system: System, attack: Attack, target: Character) -> AttackOdds:
    chain = Chain(system, attack, target)
    now = chain.states[0]
    outcomes = dict.fromkeys(system.outcomes, 0.0)
    for move in now.moves:
        outcomes[move.outcome] += move.chance * now.hit_chance
    expected = {name: chain.visits(name) for name in system.milestones}
    return AttackOdds(
        {name: round(chance, 12) for name, chance in ({MISS: 1 - now.hit_chance} | outcomes).items() if chance},
        {name: None if visits is None else float(sum(visits.values())) for name, visits in expected.items()},
        {name: chain.within(name) for name in system.milestones},
    )


def compared_odds(attacks: list[tuple[System, Attack]], target: Character) -> list[AttackOdds]:
    return [attack_odds(system, attack, target) for system, attack in attacks]
