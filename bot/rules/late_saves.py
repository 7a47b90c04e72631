"""A save that has waited for its player: what it holds up, and how its result is timed from the attack."""

from collections.abc import Iterable
from dataclasses import replace

from bot.rules.characters import Character, Condition, TurnPlace
from bot.rules.checks import is_save
from bot.rules.pending import CalledCheck, Moment, PendingRoll, PendingTask
from bot.rules.ruleset import Ruleset
from bot.rules.state import Encounter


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
