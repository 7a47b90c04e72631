"""Every state that a repeated action can leave its target in, found by playing the rules."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from bot.odds.enumeration import TooLarge, Ways
from bot.rules.actions import Action, after_swinging
from bot.rules.active_conditions import active_conditions, essence, level_of
from bot.rules.attacks import Part
from bot.rules.attempts import AttackResult, resolve_attempt
from bot.rules.characters import Character, Condition
from bot.rules.effects import Effect
from bot.rules.hits import Damaged, HitResult, Reduced, follows, resist, resisted_alike
from bot.rules.modifiers import sum_of
from bot.rules.pending import AttackAttempt
from bot.rules.protections import guards_against, protection_terms
from bot.rules.ruleset import Ruleset
from bot.rules.stats import hit_penalty, toughness_terms

_MOST_STATES = 20_000
MOST_MOVES = 100_000
_MOST_WITH_LOSSES = 9_000  # so that there is time left to answer with the next action alone
_RESISTING = (
    "toughness",
    "saves",
    "fort",
    "natural",
    "con",
    "con score",
)  # the modifiers that can count against damage
_BEST_DIE = 25  # a natural 20 that counts one degree more
_TOO_LARGE = (
    "That has too many possible courses to work out exactly. Try fewer swings, effects or boxes, or simulate a "
    "whole fight."
)
Matchup = tuple[Character | None, AttackAttempt]
Strikes = list[tuple[float, AttackResult]]


class Move(NamedTuple):
    chance: float
    strike: AttackResult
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


def _has_losses(effects: Iterable[Part]) -> bool:
    return any(result.losses for each in effects if isinstance(each, Effect) for result in each.results)


def _split(swing: AttackAttempt) -> tuple[AttackAttempt, tuple[Part, ...]]:
    """A swing as far as its damage, and the effects after it, if those take points: their dice multiply its ways."""
    attack = swing.attack
    end = attack.effects.index(attack.damage) + 1 if attack.damage else 0
    rest = attack.effects[end:]
    if not (end and _has_losses(rest)) or swing.maneuvers or any(each.kind != "infliction" for each in rest):
        return swing, ()
    return replace(swing, attack=replace(attack, effects=attack.effects[:end])), rest


class TargetStates:
    """State 0 is the target as it stands. What an action leaves for only a while is taken to lift before the next."""

    def __init__(self, ruleset: Ruleset, actions: Sequence[Action], target: Character, most: int = MOST_MOVES) -> None:
        self.ruleset = ruleset
        self._most = most
        self._tallies = {name for name, level in ruleset.levels.items() if level.room is None}
        self._has_boxes = any(level.boxes for level in ruleset.levels.values())
        self._penalised = any(level.penalty for level in ruleset.levels.values())
        self._alike: dict[Hashable, Strikes] = {}
        self.targets = [target]
        self.standings = [active_conditions(ruleset, target)]
        self._ways = Ways()
        self._moves: dict[tuple[int, int], list[Move]] = {}
        self._aftereffects: dict[Hashable, list[tuple[float, HitResult, int]]] = {}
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
        self._swings = [_split(swing) for _, swing in self._matchups]
        self.takes_points = any(_has_losses(swing.attack.effects) for _, swing in self._matchups)
        self._moves_left = min(most, _MOST_WITH_LOSSES) if self.takes_points else most
        self._hopeless = self._hopeless_penalty() if self._tallies else 0
        # An aim is spent on the first action, so then no later state is the same as the first.
        self._index = {self._key(target): 0} if self._first == self._later else {}

    def _key(self, target: Character) -> Hashable:
        """Marks that have no limit count only by being there, and by what they cost."""
        if not self._tallies:
            return frozenset(target.conditions)
        ruleset = self.ruleset
        conditions = frozenset(
            each.name if each.name in self._tallies and each == Condition(each.name, each.count, ruleset.name) else each
            for each in target.conditions
        )
        return conditions, *[max(hit_penalty(ruleset, target, kind), self._hopeless) for kind in ruleset.roll.results]

    def _hopeless_penalty(self) -> int:
        """A penalty past which no die matters, so that marks which never fell their bearer do not go on for ever.

        It outweighs every number that could ever count on the target's side.
        """
        ruleset, target = self.ruleset, self.targets[0]
        hits = [each.hit for matchup in range(len(self._matchups)) for _, each in self._strikes(0, matchup)]
        traits = (*(each for each in ruleset.rules.values() if not each.buff), *ruleset.maneuvers.values())
        given = {name for hit in hits for each in hit.effects for name in getattr(each, "steps", ())}
        given |= {name for _, rest in self._swings for each in rest for name in getattr(each, "steps", ())}
        traits += tuple(each for name, each in ruleset.rules.items() if each.buff and name in given)
        gained = [each for trait in traits for each in (*trait.modifiers, *getattr(trait, "target_modifiers", ()))]
        gained += [each for own in active_conditions(ruleset, target).modifiers.values() for _, each in own]
        helping = [each.amount for each in gained if each.to in (*_RESISTING, ruleset.roll.stat)]
        guards = max(
            sum_of(protection_terms(ruleset, hit, guards_against(ruleset, hit, target))) + hit.save for hit in hits
        )
        numbers = [
            *(value for _, value in toughness_terms(ruleset, target)),
            *helping,
            guards,
            min(hit.bonus for hit in hits),
        ]
        return -sum(map(abs, [*numbers, ruleset.roll.base, ruleset.roll.bands[-1], _BEST_DIE]))

    def _strikes(self, state: int, matchup: int) -> Strikes:
        """Targets that differ only in how full their boxes are meet the same rolls, so those are played once."""
        ruleset, target, swing = self.ruleset, self.targets[state], self._swings[matchup][0]
        penalties = [hit_penalty(ruleset, target, kind) for kind in ruleset.roll.results] if self._penalised else ()
        key = matchup, frozenset(map(essence, target.conditions)), *penalties
        if alike := self._alike.get(key):
            return [(chance, self._landed_on(target, each)) for chance, each in alike]
        strikes = self._ways.of(partial(resolve_attempt, ruleset, swing, self._matchups[matchup][0], target))
        if self._has_boxes and self._only_marks(target, swing, strikes):
            self._alike[key] = strikes
        return strikes

    def _only_marks(self, target: Character, swing: AttackAttempt, strikes: Strikes) -> bool:
        """Whether the swing does nothing but damage: it leaves nothing to linger, and uses up no feint or bonus."""
        spends = active_conditions(self.ruleset, target).has_ties or any(
            each.until == "it rolls" for each in target.conditions
        )
        return not (spends or swing.casting) and all(each.hit.effects == (each.hit.damage,) for _, each in strikes)

    def _landed_on(self, target: Character, strike: AttackResult) -> AttackResult:
        resistance = strike.resistance and resisted_alike(self.ruleset, strike.resistance, target)
        return strike._replace(target=target, resistance=resistance, met=None)

    def _unaimed(self, action: Action) -> Character | None:
        return action.attacker and after_swinging(self.ruleset, action.attacker, action.swings[0], self.targets[:1])

    def _matchup(self, matchup: Matchup) -> int:
        """Twelve thugs who are alike share their working."""
        attacker, swing = matchup
        is_tied = attacker and any(each.other == attacker.id for each in self.targets[0].conditions)
        alike = (replace(attacker, id=0, name="") if attacker and not is_tied else attacker, swing)
        if alike not in self._matchups:
            self._matchups.append(alike)
        return self._matchups.index(alike)

    def swings(self, state: int) -> list[int]:
        """The swings of an action that starts in this state."""
        return self._later if state else self._first

    def moves(self, state: int, matchup: int) -> list[Move]:
        if (state, matchup) not in self._moves:
            ways, rest = self._strikes(state, matchup), self._swings[matchup][1]
            self._spend(len(ways))
            self._moves[state, matchup] = [move for chance, each in ways for move in self._finished(chance, each, rest)]
        return self._moves[state, matchup]

    def _spend(self, moves: int) -> None:
        self._moves_left -= moves
        if self._moves_left < 0:
            raise TooLarge(_TOO_LARGE)

    def _finished(self, chance: float, strike: AttackResult, rest: tuple[Part, ...]) -> list[Move]:
        """With the effects that follow its damage. Many blows leave a target alike, and share that working."""
        first = strike.resistance
        if rest and first:
            rest = tuple(each for each in rest if isinstance(each, Effect) and follows(self.ruleset, each, first.steps))
        if not (rest and first and any(isinstance(step, Damaged | Reduced) for step in first.steps)):
            return [Move(chance, strike, self._find(strike.after))]
        key = (first.after.conditions, rest, first.hit.critical, first.hit.tags)
        if key not in self._aftereffects:
            hit = replace(first.hit, effects=rest)
            ways = self._ways.of(lambda dice: resist(self.ruleset, hit, first.after, dice, None))
            self._spend(len(ways))
            self._aftereffects[key] = [(share, each, self._find(each.after)) for share, each in ways]
        whole = (
            (share, first._replace(after=each.after, steps=[*first.steps, *each.steps]), to)
            for share, each, to in self._aftereffects[key]
        )
        return [Move(chance * share, strike._replace(resistance=each), to) for share, each, to in whole]

    def _find(self, target: Character) -> int:
        index = self._index.setdefault(self._key(target), len(self.targets))
        if index == len(self.targets):
            if index > _MOST_STATES:
                raise TooLarge(_TOO_LARGE)
            self.targets.append(target)
            self.standings.append(active_conditions(self.ruleset, target))
        return index

    def between_actions(self, state: int) -> int:
        if state not in self._between:
            target = self.targets[state]
            self._between[state] = self._find(
                target.without(lambda each: each.ends_by_itself and each not in self._lasting)
            )
        return self._between[state]

    def has_reached(self, state: int, milestone: str) -> bool:
        return self.standings[state].has_any(self.ruleset.milestones[milestone]) or bool(self.standings[state].dead)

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
        missed = next((use.move.to for use in uses if not use.move.strike.resistance), start)  # which spends a feint
        return Round(onward, uses, self.between_actions(missed))

    def rounds(self, milestone: str) -> dict[int, Round]:
        """An action from each state short of the milestone, each before those that it leads to."""
        found: dict[int, Round] = {}
        waiting = [] if self.has_reached(0, milestone) else [0]
        for state in waiting:
            if state not in found:
                found[state] = self.action(state, milestone)
                waiting += found[state].onward
                if not state:
                    self._check_size(found[state], milestone)
        # Damage only grows, so the only loops should be actions that change nothing.
        graph = TopologicalSorter({state: each.onward.keys() - {state} for state, each in found.items()})
        try:
            return {state: found[state] for state in reversed(list(graph.static_order()))}
        except CycleError:
            raise TooLarge("Under these rules harm can undo other harm, which I cannot work out exactly.") from None

    def _check_size(self, first: Round, milestone: str) -> None:
        """Refuse at once what is plainly too large: the boxes that one action can mark, in all their combinations."""
        levels, start = self.ruleset.levels, self.standings[0].marks
        steps = (step for use in first.uses if (hit := use.move.strike.resistance) for step in hit.steps)
        marked = {step.harm.level for step in steps if isinstance(step, Damaged) and step.harm} & levels.keys()
        boxed = (name for name in marked - {*self.ruleset.milestones[milestone]} if levels[name].boxes)
        states = math.prod(max((levels[name].boxes or 0) - start[name], 0) + 1 for name in boxed)
        if states > _MOST_STATES or states * sum(len(self.moves(0, each)) for each in {*self._first}) > self._most:
            raise TooLarge(_TOO_LARGE)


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
