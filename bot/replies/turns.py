"""Initiative and the passing of time."""

from collections.abc import Mapping, Sequence

from bot.replies.characters import condition_names, meaning_lines, shows
from bot.replies.reply import Reply
from bot.replies.text import Line, bold, code, italic, plus
from bot.rules.campaign import Encounter
from bot.rules.character import Character
from bot.rules.conditions import standing
from bot.rules.systems.base import System
from bot.rules.turns import Checked, Ended, Event, PassedOver
from bot.users import TERMINAL_USER
from grammar.prose import listed

_ORDER_SHOWN = 40


def event_lines(events: Sequence[Event], full: bool) -> list[Line]:
    """Characters to whom the same thing happened share a line."""
    groups: dict[tuple[str, str], list[str]] = {}
    for event in events:
        match event:
            case PassedOver():
                wording = "Passed over: ", f" ({event.reason})."
            case Ended():
                wording = "", f": no longer {event.condition}."
            case Checked():
                wording = "", f" {event.result}" + (f": {event.working}." if shows(event.character, full) else ".")
        groups.setdefault(wording, []).append(event.character.name)
    return [[before, bold(listed(names)), after] for (before, after), names in groups.items()]


def order_lines(
    encounter: Encounter, cast: Mapping[int, Character], faces: Mapping[int, int | None], full: bool
) -> list[Line]:
    """`faces` holds the die of each newcomer, or None for one whose score was entered."""
    lines: list[Line] = []
    for seat in encounter.seats[:_ORDER_SHOWN]:
        character = cast[seat.character]
        line: Line = ["▶ " if seat.character == encounter.turn else ""]
        line += [code(seat.score if shows(character, full) else "?"), " ", bold(character.name)]
        if seat.character in faces and shows(character, full):
            face = faces[seat.character]
            line.append(" · entered" if face is None else f" · d20 ({face}) {plus(seat.bonus)}")
        lines.append(line)
    if rest := encounter.seats[_ORDER_SHOWN:]:
        lines.append([italic(f"{len(rest)} more are in /status.")])
    return lines


def turn_reply(
    system: System, encounter: Encounter, cast: Mapping[int, Character], lines: list[Line], *, new_turn: bool = True
) -> Reply:
    character = cast[encounter.turn]
    data = {"round": encounter.round, "turn": character.name}
    title = f"Round {encounter.round}: {character.name}'s turn"
    if not new_turn:
        return Reply(title, lines, data=data)
    if standing(system, character).idle:
        return Reply(f"Round {encounter.round}: nobody can act", lines, data=data)
    state = listed(condition_names(system, character))
    lines = [*lines, [bold(character.name), f" is up, and is {state}." if state else " is up."]]
    lines += meaning_lines(system, character)
    place = [seat.character for seat in encounter.seats].index(character.id)
    following = (cast[seat.character] for seat in encounter.seats[place + 1 :] + encounter.seats[:place])
    if on_deck := next((other for other in following if not standing(system, other).idle), None):
        lines.append([f"Then: {on_deck.name}."])
    return Reply(title, lines, data=data, ping=None if character.owner == TERMINAL_USER else character.owner)
