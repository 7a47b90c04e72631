"""The order of turns: who is up, who comes next, what changing the order does, and how a late save is timed."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from bot.rules.active_conditions import active_conditions
from bot.rules.characters import Character, Condition, TurnPlace
from bot.rules.checks import Rolled, Roller, is_save, stat_check
from bot.rules.clock import Clock, PassedOver, WaitedTooLong
from bot.rules.pending import CalledCheck, Moment, PendingRoll, PendingTask
from bot.rules.ruleset import Ruleset
from bot.rules.state import Encounter, InitiativeEntry, Stage, Waiting
from bot.rules.stats import stated_or_ability


def roll_initiative(ruleset: Ruleset, character: Character, roller: Roller) -> Rolled:
    return roller.roll(stat_check(ruleset, character, "initiative", None))


def seated(
    ruleset: Ruleset, seats: Iterable[InitiativeEntry], scores: Iterable[tuple[Sequence[Character], int]]
) -> tuple[InitiativeEntry, ...]:
    """The order with these groups in it, each of one character or more. One who already has a seat is moved."""
    by_character = {seat.character: seat for seat in seats}
    first = max((seat.joined for seat in by_character.values()), default=0) + 1
    for joined, (group, score) in enumerate(scores, first):
        bonus = stated_or_ability(ruleset, group[0].sheet, "initiative")[1]
        by_character |= {each.id: InitiativeEntry(each.id, score, bonus, joined) for each in group}
    return _in_order(by_character.values())


def _in_order(seats: Iterable[InitiativeEntry]) -> tuple[InitiativeEntry, ...]:
    return tuple(sorted(seats, key=lambda seat: seat.place))


def by_turn(seats: Iterable[InitiativeEntry]) -> dict[TurnPlace, list[InitiativeEntry]]:
    turns: dict[TurnPlace, list[InitiativeEntry]] = {}
    for seat in seats:
        turns.setdefault(seat.place, []).append(seat)
    return turns


def due(
    seats: Iterable[InitiativeEntry], reached: TurnPlace, overtaken: Collection[int], stages: Mapping[int, Stage]
) -> list[TurnPlace]:
    """The turns that are still to come in a round."""
    coming = (seat for seat in seats if seat.place > reached or seat.character in overtaken)
    return list(dict.fromkeys(seat.place for seat in coming if stages.get(seat.character) != "lost"))


def start_fight(clock: Clock, seats: tuple[InitiativeEntry, ...], fight: int = 0) -> Encounter:
    clock.end_fight()
    clock.catch_unready(seat.character for seat in seats)
    return TurnOrder(clock, Encounter(seats, 1, seats[0].character, fight, at_top=True)).reopen(seats)


class TurnOrder:
    """Makes one change to an encounter, and returns how it then stands. The clock is told of each turn that passes."""

    def __init__(self, clock: Clock, fight: Encounter) -> None:
        self._clock, self._before = clock, fight
        self._seats, self._round, self._turn, self._at_top = fight.seats, fight.round, fight.turn, fight.at_top
        self._reached = fight.reached or fight.now
        self._overtaken = set(fight.overtaken)
        self._stages = dict(fight.stages)
        self._timed = clock.timed()
        clock.now = fight.now

    def next_turn(self) -> Encounter:
        for key in self._before.acting:
            self._end(key, "ended")
        self._at_top = False
        return self._seek()

    def reopen(self, seats: tuple[InitiativeEntry, ...]) -> Encounter:
        """Change the order before anyone has acted in this round, so that the highest score is up."""
        self._welcome(seats)
        self._seats, self._turn = seats, seats[-1].character
        self._overtaken = {seat.character for seat in seats if seat.place <= self._reached}
        return self._seek(len(self._due()))

    def reseat(self, seats: tuple[InitiativeEntry, ...]) -> Encounter:
        """Change the order in the middle of a round. Whoever is up stays up, unless they leave or go later."""
        self._welcome(seats)
        before, self._seats = self._before, seats
        places = {seat.character: seat.place for seat in seats}
        for key in before.acting:
            if key not in places:
                self._end(key, "ended")
        still_in = [key for key in before.acting if key in places]
        if not still_in:
            return self._seek()
        self._turn = min(still_in, key=lambda key: (places[key] != before.now, places[key], key != before.turn))
        place = places[self._turn]
        if place > self._reached and self._due()[:1] != [place]:
            return self._seek()
        self._move_to(place)
        return self._encounter()

    def _welcome(self, seats: Iterable[InitiativeEntry]) -> None:
        old, new = ({seat.character for seat in each} for each in (self._seats, seats))
        self._clock.catch_unready(new - old)
        self._clock.release_unready(key for key in old - new if key in self._clock.cast)

    def step_out(self, keys: Collection[int], waiting: Waiting, trigger: str = "") -> Encounter:
        """Delay, or ready an action. The turn does not end, so neither does what would end with it."""
        self._seats = tuple(
            replace(seat, waiting=waiting, trigger=trigger) if seat.character in keys else seat for seat in self._seats
        )
        self._at_top = False
        others = [key for key in self._before.acting if key not in keys and not self._idle(key)]
        if not others:
            return self._seek()
        self._turn = others[0]
        return self._encounter()

    def step_in(self, keys: Sequence[int]) -> Encounter:
        """Those who waited take the place of whoever is up, who then follows them."""
        before = self._before
        score, bonus, joined = place = before.now
        # Everyone tied at or after that place moves along one, to make room.
        others = (
            replace(seat, joined=seat.joined + 1) if seat.place[:2] == place[:2] and seat.joined >= joined else seat
            for seat in self._seats
            if seat.character not in keys
        )
        stepping = [InitiativeEntry(key, -score, -bonus, joined) for key in keys]
        self._seats, self._at_top = _in_order([*stepping, *others]), False
        self._overtaken.update(before.acting)
        return self._encounter() if self._take_up(stepping) else self._seek()

    def _encounter(self) -> Encounter:
        places = {seat.character: seat.place for seat in self._seats}
        return Encounter(
            self._seats,
            self._round,
            self._turn,
            self._before.id,
            self._at_top,
            self._reached if self._reached != places[self._turn] else None,
            tuple(key for key in sorted(self._overtaken) if key in places and places[key] <= self._reached),
            {key: stage for key, stage in self._stages.items() if key in places},
        )

    def _due(self) -> list[TurnPlace]:
        return due(self._seats, self._reached, self._overtaken, self._stages)

    def _seek(self, steps: int | None = None) -> Encounter:
        """Go on to the next turn in which someone can act. If nobody can, stop after a round of turns, or `steps`."""
        turns, coming = by_turn(self._seats), iter(self._due())
        for _ in range(len(turns) if steps is None else steps):
            if (place := next(coming, None)) is None:
                coming = iter(turns)
                self._start_round(place := next(coming))
            self._move_to(place)
            if self._take_up(turns[place]):
                break
        return self._encounter()

    def _move_to(self, place: TurnPlace) -> None:
        self._clock.now = place
        if place > self._reached:
            self._count_round([each for each in self._timed if each and self._reached < each <= place])
            self._reached = place

    def _start_round(self, top: TurnPlace) -> None:
        clock = self._clock
        clock.now, self._timed = top, clock.timed()
        self._count_round([each for each in self._timed if each is None or each > self._reached or each <= top])
        self._round, self._reached, self._at_top = self._round + 1, top, True
        self._overtaken, self._stages = set(), {}
        # Those outside the order have their turns at the top of the round.
        for key in sorted({*clock.turns_that_matter()} - {seat.character for seat in self._seats}):
            clock.start_turn(key)
            clock.end_turn(key)

    def _count_round(self, anchors: Collection[TurnPlace | None]) -> None:
        for key in sorted({key for anchor in anchors for key in self._timed[anchor]}):
            self._clock.count_round(key, anchors)

    def _take_up(self, seats: Sequence[InitiativeEntry]) -> bool:
        """Start a turn. Returns whether anyone can act in it."""
        clock, keys = self._clock, [seat.character for seat in seats]
        self._overtaken.difference_update(keys)
        if waited := [seat.character for seat in seats if seat.waiting]:
            clock.events += [WaitedTooLong(clock.cast[key]) for key in waited]
            self._seats = tuple(
                replace(seat, waiting="", trigger="") if seat.character in waited else seat for seat in self._seats
            )
        able = [key for key in keys if self._begin(key)]
        self._turn = (able or keys)[0]
        return bool(able)

    def _begin(self, key: int) -> bool:
        """Returns whether the character can act. If not, its turn is ended too."""
        clock = self._clock
        if key in self._stages:
            clock.resume_turn(key)
        elif clock.turn_matters(key):
            self._stages[key] = "begun"
            clock.start_turn(key)
        if reason := self._idle(key):
            clock.events.append(PassedOver(clock.cast[key], reason))
            self._end(key, "lost")
        return not reason

    def _end(self, key: int, stage: Stage) -> None:
        if self._clock.turn_matters(key) and self._stages.get(key, "begun") == "begun":
            self._stages[key] = stage
            self._clock.end_turn(key)

    def _idle(self, key: int) -> str:
        return active_conditions(self._clock.ruleset, self._clock.cast[key]).idle


def owing_a_save(ruleset: Ruleset, owed: Iterable[PendingRoll]) -> set[int]:
    """They cannot act, since the save may show that they could not have."""
    return {each.target for each in owed if _can_harm(ruleset, each.task)}


def _can_harm(ruleset: Ruleset, task: PendingTask) -> bool:
    """A plain skill check holds nobody up."""
    return not isinstance(task, CalledCheck) or bool(task.condition) or is_save(ruleset, task.stat)


def caught_up(before: Character, after: Character, struck: Moment, fight: Encounter) -> Character:
    """The character after a late save, with the time since the attack taken off what the save has just given it."""
    rounds = _times_reached(struck.place, struck, fight)
    seat = fight.seat_of(after.id)
    turns = _times_reached(seat.place, struck, fight) if seat else fight.round - struck.round
    is_up = bool(seat and (seat.waiting or after.id in fight.acting))

    def aged(condition: Condition) -> Condition | None:
        if condition in before.conditions:
            return condition
        if condition.rounds is not None:
            return replace(condition, rounds=condition.rounds - rounds) if condition.rounds > rounds else None
        if condition.until == "next turn ends" and turns:
            return replace(condition, until="turn ends") if is_up and turns == 1 else None
        return condition

    return after.bearing(filter(None, map(aged, after.conditions)))


def _times_reached(place: TurnPlace, since: Moment, fight: Encounter) -> int:
    """How often the fight has come to a place in the order, after a moment."""
    return max(0, fight.round - since.round + (place <= (fight.reached or fight.now)) - (place <= since.place))
