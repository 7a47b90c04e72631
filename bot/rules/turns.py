"""The order of turns, and everything that ends or is checked as time passes."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from bot.dice.source import Source
from bot.rules.campaign import Encounter, Seat
from bot.rules.character import Character, Effect, Rank
from bot.rules.conditions import marks_of, standing, with_marks
from bot.rules.systems.base import System
from grammar.nodes import ROUNDS_A_MINUTE


class Ended(NamedTuple):
    character: Character
    condition: str


class PassedOver(NamedTuple):
    character: Character
    reason: str


class Checked(NamedTuple):
    character: Character
    result: str
    working: str


Event = Ended | PassedOver | Checked


def seated(seats: Iterable[Seat], scores: Iterable[tuple[Character, int]]) -> tuple[Seat, ...]:
    """The order with these characters in it. One who already has a seat is moved."""
    by_character = {seat.character: seat for seat in seats}
    first = max((seat.joined for seat in by_character.values()), default=0) + 1
    for joined, (character, score) in enumerate(scores, first):
        by_character[character.id] = Seat(character.id, score, character.sheet.initiative, joined)
    return tuple(sorted(by_character.values(), key=lambda seat: seat.rank))


class Clock:
    """Moves time on for a cast of characters. Afterwards, `cast` is how they stand and `events` is what happened."""

    def __init__(self, system: System, cast: Mapping[int, Character], source: Source) -> None:
        self.cast = dict(cast)
        self.events: list[Event] = []
        self._system = system
        self._source = source

    def start(self, seats: tuple[Seat, ...]) -> Encounter:
        self.forget_turns()
        encounter = Encounter(seats, 1, seats[0].character)
        return encounter if self._begin_turn(encounter) else self._seek(encounter, encounter.now, len(seats) - 1)

    def next_turn(self, encounter: Encounter) -> Encounter:
        self._end_turn(encounter.turn)
        return self._seek(encounter, encounter.now, len(encounter.seats))

    def reseat(self, encounter: Encounter, seats: tuple[Seat, ...]) -> Encounter | None:
        """Change the order. If whoever is acting has left or moved, the turn passes on from where they were."""
        if not seats:
            self.forget_turns()
            return None
        moved = replace(encounter, seats=seats)
        if encounter.seat_of(encounter.turn) in seats:
            return moved
        self._end_turn(encounter.turn)
        return self._seek(moved, encounter.now, len(seats))

    def forget_turns(self) -> None:
        """The turn on which an effect began means nothing in another order."""
        for character in list(self.cast.values()):
            if any(effect.anchor for effect in character.effects):
                effects = tuple(replace(effect, anchor=None) for effect in character.effects)
                self.cast[character.id] = replace(character, effects=effects)

    def pass_round(self) -> None:
        """One round with no initiative running."""
        for character in list(self.cast):
            self._check(character)
        self._age(list(self.cast), lambda character, effect: 1)

    def rest(self, resting: list[int], minutes: int) -> None:
        self._age(resting, lambda character, effect: 0 if effect.system else minutes * ROUNDS_A_MINUTE)
        for character in (self.cast[key] for key in resting):
            marks = self._system.rest(marks_of(self._system, character), minutes)
            self.cast[character.id] = with_marks(self._system, character, marks)

    def _seek(self, encounter: Encounter, position: Rank, steps: int) -> Encounter:
        """Go on to the next character who can act. If nobody can, stop after `steps` turns."""
        for _ in range(steps):
            seat = next((seat for seat in encounter.seats if seat.rank > position), encounter.seats[0])
            wrapped = seat.rank <= position
            encounter = replace(encounter, round=encounter.round + wrapped, turn=seat.character)
            self._cross(encounter, position, seat.rank, wrapped)
            if self._begin_turn(encounter):
                break
            position = seat.rank
        return encounter

    def _cross(self, encounter: Encounter, start: Rank, end: Rank, wrapped: bool) -> None:
        def rounds_passed(character: int, effect: Effect) -> int:
            if effect.own_turn and encounter.seat_of(character):
                return 0
            if effect.anchor is None:
                return wrapped
            return (effect.anchor > start or effect.anchor <= end) if wrapped else start < effect.anchor <= end

        self._age([key for key, character in self.cast.items() if character.effects], rounds_passed)
        if wrapped:
            for bystander in sorted(self.cast.keys() - {seat.character for seat in encounter.seats}):
                self._check(bystander)

    def _begin_turn(self, encounter: Encounter) -> bool:
        self._check(encounter.turn)
        character = self.cast[encounter.turn]
        if any(self._waits_for_turn(effect) for effect in character.effects):
            # No rounds left marks the turn at whose end the effect lifts.
            effects = tuple(replace(e, rounds=0) if self._waits_for_turn(e) else e for e in character.effects)
            character = self.cast[character.id] = replace(character, effects=effects)
        if reason := standing(self._system, character).idle:
            self.events.append(PassedOver(character, reason))
            self._end_turn(character.id)
        return not reason

    def _waits_for_turn(self, effect: Effect) -> bool:
        return effect.own_turn and effect.system == self._system.name

    def _end_turn(self, acting: int) -> None:
        if acting in self.cast:
            self._age([acting], lambda character, effect: effect.own_turn and effect.rounds == 0)

    def _check(self, key: int) -> None:
        character = self.cast[key]
        if character.damage and (
            check := self._system.on_turn(character.sheet, marks_of(self._system, character), self._source)
        ):
            self.cast[key] = with_marks(self._system, character, check.marks)
            self.events.append(Checked(character, check.result, check.working))

    def _age(self, keys: list[int], rounds_passed: Callable[[int, Effect], int]) -> None:
        for key in keys:
            for effect in self.cast[key].effects:
                # Another system's damage waits, timers and all, until the campaign changes back.
                if effect.rounds is None or effect.system not in (None, self._system.name):
                    continue
                if passed := rounds_passed(key, effect):
                    self._shorten(self.cast[key], effect, effect.rounds - passed)

    def _shorten(self, character: Character, effect: Effect, left: int) -> None:
        if left > 0:
            effects = tuple(replace(other, rounds=left) if other is effect else other for other in character.effects)
            self.cast[character.id] = replace(character, effects=effects)
            return
        character = replace(character, effects=tuple(other for other in character.effects if other is not effect))
        if effect.system:
            character = with_marks(self._system, character, marks_of(self._system, character).at(effect.name, 0))
        self.cast[character.id] = character
        self.events.append(Ended(character, effect.name))
