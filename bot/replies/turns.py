"""Initiative and the passing of time."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from bot.replies.characters import brief_state, condition_names, meaning_lines
from bot.replies.checks import recovery_words, recovery_working
from bot.replies.reply import Button, ButtonKind, Reply
from bot.replies.text import Line, bold, code, italic, plus
from bot.replies.viewer import Viewer
from bot.replies.working import terms_text
from bot.rules.characters import Character
from bot.rules.checks import Rolled
from bot.rules.clock import Began, CheckOwed, Ended, Event, PassedOver, Regenerated
from bot.rules.recovery import RecoveryCheck
from bot.rules.ruleset import Ruleset
from bot.rules.standing import standing
from bot.rules.state import Encounter
from grammar.prose import listed

_ORDER_SHOWN = 40


class TurnResult(NamedTuple):
    summary: str  # with {} for the names of `named`; empty for a plain turn
    named: Sequence[Character]
    encounter: Encounter | None
    cast: Mapping[int, Character]
    events: Sequence[Event]
    rolls: Mapping[int, Rolled | None]  # of those who have just joined; None for a score that was entered
    new_turn: bool = True


def subject_of(event: Event) -> Character:
    return event.before if isinstance(event, RecoveryCheck) else event.character


def _event_words(ruleset: Ruleset, event: Event, viewer: Viewer) -> tuple[str, str]:
    """What stands before the names, and after them."""
    match event:
        case PassedOver():
            return "Passed over: ", f" ({event.reason})."
        case Ended():
            return "", f": no longer {event.condition}."
        case Began():
            return "", f": now {event.condition}."
        case Regenerated():
            return "Regenerating: ", f", now {brief_state(ruleset, event.character, viewer)}."
        case CheckOwed():
            return "", f": a check to throw off {event.task.condition}. The owner or the GM rolls with /save."
    return "", f" {recovery_words(ruleset, event)}" + (
        f": {recovery_working(ruleset, event, viewer)}." if viewer.sees(event.before) else "."
    )


def event_lines(ruleset: Ruleset, events: Sequence[Event], viewer: Viewer) -> list[Line]:
    """Characters to whom the same thing happened share a line."""
    groups: dict[tuple[str, str], list[str]] = {}
    for event in events:
        if viewer.knows(subject_of(event)) and (viewer.sees(subject_of(event)) or not isinstance(event, Regenerated)):
            groups.setdefault(_event_words(ruleset, event, viewer), []).append(subject_of(event).name)
    return [[before, bold(listed(names)), after] for (before, after), names in groups.items()]


def _order_lines(encounter: Encounter, result: TurnResult, viewer: Viewer) -> list[Line]:
    lines: list[Line] = []
    seats = [seat for seat in encounter.seats if viewer.knows(result.cast[seat.character])]
    for seat in seats[:_ORDER_SHOWN]:
        character = result.cast[seat.character]
        line: Line = ["▶ " if seat.character == encounter.turn else ""]
        line += [code(seat.score if viewer.sees(character) else "?"), " ", bold(character.name)]
        if seat.character in result.rolls and viewer.sees(character):
            roll = result.rolls[seat.character]
            line.append(
                " · entered"
                if roll is None
                else f" · d20 ({roll.die.face}) {plus(seat.bonus)}{terms_text(roll.check.terms[1:])}"
            )
        lines.append(line)
    return lines + ([[italic(f"{len(seats) - _ORDER_SHOWN} more are in /status.")]] if seats[_ORDER_SHOWN:] else [])


def next_button(encounter: Encounter) -> Button:
    return Button("Next turn", ButtonKind.NEXT, (encounter.round, encounter.turn, encounter.id), primary=True)


def turn_title(encounter: Encounter, cast: Mapping[int, Character], viewer: Viewer) -> str:
    return f"Round {encounter.round}: {viewer.name(cast[encounter.turn])}'s turn"


def turn_reply(ruleset: Ruleset, result: TurnResult, viewer: Viewer) -> Reply:
    encounter, summary = result.encounter, result.summary.replace("{}", viewer.names(result.named), 1)
    events = event_lines(ruleset, result.events, viewer)
    if encounter is None:
        return Reply(summary, events)
    lines: list[Line] = [[italic(summary)]] if summary else []
    lines += (_order_lines(encounter, result, viewer) if result.rolls else []) + events
    character, title = result.cast[encounter.turn], turn_title(encounter, result.cast, viewer)
    reply = Reply(
        title,
        lines,
        data={"round": encounter.round, "turn": viewer.name(character)},
        buttons=[next_button(encounter)],
        summary=summary or title,
    )
    if result.new_turn and standing(ruleset, character).idle:
        reply.title = f"Round {encounter.round}: nobody can act"
    elif result.new_turn:
        reply.lines += _who_is_up(ruleset, encounter, result.cast, viewer)
        reply.ping = character.owner or None
    return reply


def _who_is_up(ruleset: Ruleset, encounter: Encounter, cast: Mapping[int, Character], viewer: Viewer) -> list[Line]:
    character = cast[encounter.turn]
    state = listed(condition_names(ruleset, character, viewer))
    lines: list[Line] = [[bold(viewer.name(character)), f" is up, and is {state}." if state else " is up."]]
    lines += meaning_lines(ruleset, character, reminders=False)
    place = [seat.character for seat in encounter.seats].index(character.id)
    following = (cast[seat.character] for seat in encounter.seats[place + 1 :] + encounter.seats[:place])
    on_deck = next((other for other in following if viewer.knows(other) and not standing(ruleset, other).idle), None)
    return lines + ([[f"Then: {on_deck.name}."]] if on_deck else [])
