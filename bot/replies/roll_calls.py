"""A check that was called for several players, as one message that fills in."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.replies.reply import Reply
from bot.replies.text import Line, bold, mention, small
from bot.replies.viewer import TABLE
from bot.rules.characters import Character
from bot.storage.entries import LoggedCheck


class Called(NamedTuple):
    character: Character
    check: LoggedCheck  # its latest
    waits: bool


def roll_call_reply(heading: str, called: Sequence[Called]) -> Reply:
    waiting = sum(each.waits for each in called)
    lines = [_row(each) for each in called]
    lines += [small("Tap Roll for your own character. For a real die, /save rolled 12.")] * bool(waiting)
    working: list[Line] = [
        [bold(f"{character.name}: "), check.working]
        for character, check, _ in called
        if check.working and TABLE.sees(character)
    ]
    return Reply(f"{heading}: {f'{waiting} to roll' if waiting else 'all done'}", lines, working=working)


def _row(called: Called) -> Line:
    character, check, waits = called
    if waits:
        return [f"{character.name} waits for ", mention(character.owner)]
    result = check.result if TABLE.sees(character) or not check.result else "has rolled"
    return [bold(character.name), f" {result or 'did not roll'}"]
