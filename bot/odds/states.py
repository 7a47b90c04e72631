"""Every state that a repeated action can leave its target in, found by playing the rules."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from graphlib import TopologicalSorter
from typing import NamedTuple

from bot.odds.ways import Ways
from bot.rules.actions import Action, after_swinging
from bot.rules.characters import Character
from bot.rules.ruleset import Ruleset
from bot.rules.standing import level_of, standing
from bot.rules.swings import Strike, strike
from bot.rules.tasks import Swing
from grammar.refusal import Refusal

_MOST_STATES = 20_000
Matchup = tuple[Character | None, Swing]


class Move(NamedTuple):
    chance: float
    strike: Strike
    to: int  # a state


class Use(NamedTuple):
    """A move, and how often it is made on average."""

    times: float
    state: int
    move: Move


class Round(NamedTuple):
    """One whole action, from one state."""

    onward: dict[int, float]
    uses: list[Use]
    idle: int  # where an action that changes nothing leads


class TargetStates:
    """State 0 is the target as it stands. What an action leaves for only a while is taken to lift before the next."""

    def __init__(self, ruleset: Ruleset, actions: Sequence[Action], target: Character) -> None:
        self.ruleset = ruleset
        self.targets = [target]
        self.standings = [standing(ruleset, target)]
        self._ways = Ways()
        self._moves: dict[tuple[int, int], list[Move]] = {}
        self._between: dict[int, int] = {}
        self._lasting = {each for each in target.conditions if not (level_of(ruleset, each) and each.ends_by_itself)}
        self._matchups: list[Matchup] = []
        first = [
            (action.attacker if not index else self._unaimed(action), swing)
            for action in actions
            for index, swing in enumerate(action.swings)
        ]
        later = [(self._unaimed(action), swing) for action in actions for swing in action.swings]
        self._first, self._later = [self._matchup(each) for each in first], [self._matchup(each) for each in later]
        # An aim is spent on the first action, so then no later state is the same as the first.
        self._index = {frozenset(target.conditions): 0} if self._first == self._later else {}

    def _unaimed(self, action: Action) -> Character | None:
        return after_swinging(self.ruleset, action.attacker) if action.attacker else None

    def _matchup(self, matchup: Matchup) -> int:
        """Twelve thugs who are alike share their working."""
        attacker, swing = matchup
        alike = (replace(attacker, id=0, name="") if attacker else None, swing)
        if alike not in self._matchups:
            self._matchups.append(alike)
        return self._matchups.index(alike)

    def swings(self, state: int) -> list[int]:
        """The swings of an action that starts in this state."""
        return self._later if state else self._first

    def moves(self, state: int, matchup: int) -> list[Move]:
        if (state, matchup) not in self._moves:
            (attacker, swing), target = self._matchups[matchup], self.targets[state]
            ways = self._ways.of(lambda dice: strike(self.ruleset, swing, attacker, target, dice))
            self._moves[state, matchup] = [Move(chance, each, self._find(each.after)) for chance, each in ways]
        return self._moves[state, matchup]

    def _find(self, target: Character) -> int:
        index = self._index.setdefault(frozenset(target.conditions), len(self.targets))
        if index == len(self.targets):
            if index > _MOST_STATES:
                raise Refusal("That has too many possible courses to work out exactly. Try fewer swings or effects.")
            self.targets.append(target)
            self.standings.append(standing(self.ruleset, target))
        return index

    def between_actions(self, state: int) -> int:
        if state not in self._between:
            target = self.targets[state]
            self._between[state] = self._find(
                target.without(lambda each: each.ends_by_itself and each not in self._lasting)
            )
        return self._between[state]

    def has_reached(self, state: int, milestone: str) -> bool:
        return self.standings[state].has_any(self.ruleset.milestones[milestone])

    def action(self, start: int, milestone: str) -> Round:
        """It stops short where the milestone is reached, and `onward` leaves those courses out."""
        now, uses = {start: 1.0}, []
        for matchup in self.swings(start):
            before, now = now, defaultdict(float)
            for state, share in before.items():
                for move in self.moves(state, matchup):
                    uses.append(Use(share * move.chance, state, move))
                    if not self.has_reached(move.to, milestone):
                        now[move.to] += share * move.chance
        onward: dict[int, float] = defaultdict(float)
        for state, share in now.items():
            onward[self.between_actions(state)] += share
        return Round(onward, uses, self.between_actions(start))

    def rounds(self, milestone: str) -> dict[int, Round]:
        """An action from each state short of the milestone, each before those that it leads to."""
        found: dict[int, Round] = {}
        waiting = [] if self.has_reached(0, milestone) else [0]
        for state in waiting:
            if state not in found:
                found[state] = self.action(state, milestone)
                waiting += found[state].onward
        # Damage only grows, so the only loops are actions that change nothing.
        order = TopologicalSorter({state: each.onward.keys() - {state} for state, each in found.items()}).static_order()
        return {state: found[state] for state in reversed(list(order))}


def expected_visits(rounds: Mapping[int, Round]) -> dict[int, float] | None:
    """How many actions start in each state, on average. None if the milestone may never be reached."""
    arriving: dict[int, float] = defaultdict(float, {0: 1.0})
    visits = {}
    for state, (onward, _, _) in rounds.items():
        leaving = 1 - onward.get(state, 0.0)
        if leaving < 1e-12:
            return None
        visits[state] = stays = arriving[state] / leaving
        for following, chance in onward.items():
            arriving[following] += stays * chance
    return visits


def hits_in(action: Round) -> float:
    return sum([use.times for use in action.uses if use.move.strike.resistance])
