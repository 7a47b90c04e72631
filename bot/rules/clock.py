"""The order of turns, and everything that ends or is checked as time passes."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from bot.rules.characters import Character, Condition, TurnPlace
from bot.rules.checks import Rolled, Roller, stat_check
from bot.rules.marks import by_the_rules, gaining, lifted, marked
from bot.rules.recovery import RecoveryCheck, faded, recovery_check, regenerated, rested
from bot.rules.ruleset import Ruleset
from bot.rules.standing import in_force, is_counter, standing
from bot.rules.state import Encounter, Seat
from bot.rules.tasks import Recovery

ROUNDS_A_MINUTE = 10


class Ended(NamedTuple):
    character: Character
    condition: str


class Began(NamedTuple):
    character: Character
    condition: str


class PassedOver(NamedTuple):
    character: Character
    reason: str


class Regenerated(NamedTuple):
    character: Character  # as it now stands


class CheckOwed(NamedTuple):
    character: Character
    task: Recovery


Event = Ended | Began | PassedOver | Regenerated | RecoveryCheck | CheckOwed


def seated(seats: Iterable[Seat], scores: Iterable[tuple[Character, int]]) -> tuple[Seat, ...]:
    """The order with these characters in it. One who already has a seat is moved."""
    by_character = {seat.character: seat for seat in seats}
    first = max((seat.joined for seat in by_character.values()), default=0) + 1
    for joined, (character, score) in enumerate(scores, first):
        by_character[character.id] = Seat(character.id, score, character.sheet.stats.get("initiative", 0), joined)
    return tuple(sorted(by_character.values(), key=lambda seat: seat.place))


def roll_initiative(ruleset: Ruleset, character: Character, roller: Roller) -> Rolled:
    return roller.roll(stat_check(ruleset, character, "initiative", None))


class Clock:
    """Moves time on for a cast of characters. Afterwards, `cast` is how they stand and `events` is what happened."""

    def __init__(
        self,
        ruleset: Ruleset,
        cast: Mapping[int, Character],
        roller: Roller,
        waits: Callable[[Character], bool] = lambda character: False,
    ) -> None:
        self.cast = dict(cast)
        self.events: list[Event] = []
        self._ruleset = ruleset
        self._roller = roller
        self._waits = waits
        self._now: TurnPlace | None = None

    def start(self, seats: tuple[Seat, ...], fight: int = 0) -> Encounter:
        self.end_fight()
        encounter = Encounter(seats, 1, seats[0].character, fight)
        self._now = encounter.now
        return encounter if self._take_up(encounter.turn) else self._seek(encounter, encounter.now, len(seats) - 1)

    def next_turn(self, encounter: Encounter) -> Encounter:
        self._now = position = encounter.now
        self._end_turn(encounter.turn)
        return self._seek(encounter, position, len(encounter.seats))

    def reseat(self, encounter: Encounter, seats: tuple[Seat, ...]) -> Encounter | None:
        """Change the order. If whoever is acting has left or moved, the turn passes on from where they were."""
        if not seats:
            self.end_fight()
            return None
        moved = replace(encounter, seats=seats)
        if encounter.seat_of(encounter.turn) in seats:
            return moved
        if encounter.turn in self.cast:
            self._end_turn(encounter.turn)
        return self._seek(moved, encounter.now, len(seats))

    def end_fight(self) -> None:
        for key in self._affected():
            self.cast[key] = self.cast[key].unanchored()
            self._lift_with_fight(key)

    def pass_round(self) -> None:
        """One round with no initiative running, in which everyone's turn starts and ends."""
        for key in self._affected():
            self._start_turn(key)
            self._end_turn(key)
            self._age(key, lambda condition: 1)

    def rest(self, resting: Iterable[int], minutes: int) -> None:
        ruleset, rounds = self._ruleset, minutes * ROUNDS_A_MINUTE
        for key in resting:
            self.cast[key] = rested(ruleset, self.cast[key], minutes)
            self._age(key, lambda condition: rounds)
            self._lift(key, "turn starts")
            self._lift(key, "it attacks")
            self._lift_with_fight(key)
            for condition in self._borne(key):
                if condition.until == "it fades":
                    self.cast[key] = faded(self.cast[key], condition, rounds)
            self.cast[key] = lifted(ruleset, self.cast[key], lambda each: each.hold or is_counter(each))

    def _affected(self) -> list[int]:
        return [key for key, character in self.cast.items() if character.conditions]

    def _borne(self, key: int) -> list[Condition]:
        """Another system's damage waits, timers and all, until the campaign changes back."""
        return [each for each in self.cast[key].conditions if in_force(self._ruleset, each)]

    def _seek(self, encounter: Encounter, position: TurnPlace, steps: int) -> Encounter:
        """Go on to the next character who can act. If nobody can, stop after `steps` turns."""
        seats, places = encounter.seats, [seat.place for seat in encounter.seats]
        for _ in range(steps):
            index = bisect_right(places, position)
            wrapped = index == len(seats)
            seat = seats[0 if wrapped else index]
            encounter = Encounter(seats, encounter.round + wrapped, seat.character, encounter.id)
            self._now = seat.place
            self._cross(encounter, position, seat.place, wrapped)
            if self._take_up(seat.character):
                break
            position = seat.place
        return encounter

    def _cross(self, encounter: Encounter, start: TurnPlace, end: TurnPlace, wrapped: bool) -> None:
        def rounds_passed(condition: Condition) -> int:
            if condition.anchor is None:
                return wrapped
            return (condition.anchor > start or condition.anchor <= end) if wrapped else start < condition.anchor <= end

        for key in self._affected():
            self._age(key, rounds_passed)
        if wrapped:  # those outside the order have their turns at the top of the round
            for key in sorted({*self._affected()} - {seat.character for seat in encounter.seats}):
                self._start_turn(key)
                self._end_turn(key)

    def _take_up(self, key: int) -> bool:
        """Start a turn. Returns whether its character can act; if not, the turn is ended too."""
        self._start_turn(key)
        if reason := standing(self._ruleset, self.cast[key]).idle:
            self.events.append(PassedOver(self.cast[key], reason))
            self._end_turn(key)
        return not reason

    def _start_turn(self, key: int) -> None:
        if not self.cast[key].conditions:
            return
        ruleset, before = self._ruleset, self.cast[key]
        self.cast[key] = regenerated(ruleset, before)
        if standing(ruleset, self.cast[key]).marks != standing(ruleset, before).marks:
            self.events.append(Regenerated(self.cast[key]))
        self._lift(key, "turn starts")
        for condition in self._borne(key):
            if condition.until == "next turn ends":
                self.cast[key] = self.cast[key].swapping(condition, replace(condition, until="turn ends"))
        for level in standing(ruleset, self.cast[key]).marks:
            if ruleset.levels[level].check:
                self._check(key, Recovery("recovery", level))

    def _end_turn(self, key: int) -> None:
        if not self.cast[key].conditions:
            return
        self._lift(key, "turn ends")
        for condition in self._borne(key):
            if condition.until == "it fades":
                self.cast[key] = faded(self.cast[key], condition, 1)
                if not any(each.name == condition.name for each in self.cast[key].conditions):
                    self.events.append(Ended(self.cast[key], condition.name))
            elif condition.hold and condition.rounds is None and not standing(self._ruleset, self.cast[key]).dead:
                task = Recovery("recovery", condition.name, condition.hold.key)
                if self._waits(self.cast[key]):
                    self.events.append(CheckOwed(self.cast[key], task))
                else:
                    self._check(key, task)

    def _check(self, key: int, task: Recovery) -> None:
        if check := recovery_check(self._ruleset, self.cast[key], task, self._roller, self._now):
            self.cast[key] = check.after
            self.events.append(check)

    def _lift(self, key: int, until: str) -> None:
        self._end(key, [each for each in self._borne(key) if each.until == until])

    def _lift_with_fight(self, key: int) -> None:
        """What waits for a turn that will not come goes too, unless it is damage."""
        self._lift(key, "fight ends")
        waiting = ("next turn ends", "turn ends")
        self._end(key, [each for each in self._borne(key) if each.system is None and each.until in waiting])

    def _age(self, key: int, rounds_passed: Callable[[Condition], int]) -> None:
        ended = []
        for condition in self.cast[key].conditions:
            if (
                condition.rounds is not None
                and (passed := rounds_passed(condition))
                and in_force(self._ruleset, condition)
            ):
                if passed >= condition.rounds:
                    ended.append(condition)
                else:
                    self.cast[key] = self.cast[key].swapping(
                        condition, replace(condition, rounds=condition.rounds - passed)
                    )
        self._end(key, ended)

    def _end(self, key: int, ended: list[Condition]) -> None:
        if not ended:
            return
        ruleset = self._ruleset
        self.cast[key] = lifted(ruleset, self.cast[key], lambda each: each in ended)
        for condition in ended:
            rule = ruleset.rules.get(condition.name)
            if rule and rule.becomes:
                self._worsen(key, rule.becomes)
            elif not is_counter(condition) and condition.name not in standing(ruleset, self.cast[key]).gained:
                self.events.append(Ended(self.cast[key], condition.name))

    def _worsen(self, key: int, steps: Sequence[str]) -> None:
        """Give the step after the worst that the character has, in its place."""
        ruleset, character = self._ruleset, self.cast[key]
        reached = [index for index, name in enumerate(steps) if name in standing(ruleset, character).gained]
        name = steps[min(reached[-1] + 1, len(steps) - 1) if reached else 0]
        if name in ruleset.levels:
            self.cast[key] = marked(ruleset, character, name, 1, self._now)
        else:
            milder = lifted(ruleset, character, lambda each: each.name in steps and not each.hold)
            self.cast[key] = gaining(ruleset, milder, by_the_rules(ruleset, name, self._now))
        self.events.append(Began(self.cast[key], name))
