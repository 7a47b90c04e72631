"""`/status`."""

from typing import Any

from bot.game import names
from bot.game.session import PARSER, Session
from bot.replies.characters import character_data, character_reply, fight_table
from bot.replies.paging import page_of
from bot.replies.reply import Action, Button, Reply
from bot.rules.character import Character
from grammar.spans import Span

_ROWS = 20


async def status(session: Session, text: Span) -> Reply:
    table, run = session.table, PARSER.run(text)
    cast = names.find_list(table, run) if run and run.key != "all" else []
    if not cast:
        return await page(session, 1, session.caller.at_terminal)
    if len(cast) == 1:
        reply = character_reply(table.system, cast[0], session.is_gm)
    else:
        reply = fight_table(table.system, table.setup, table.encounter, cast, session.is_gm)
    reply.private = session.is_gm and any(character.hidden for character in cast)
    reply.data = _data(session, cast, session.is_gm)
    return reply


async def page(session: Session, number: int, full: int) -> Reply:
    table, terminal = session.table, session.caller.at_terminal
    if full:
        session.require_gm("see hidden characters' numbers")
    seated = [seat.character for seat in table.encounter.seats] if table.encounter else []
    cast = [table.characters[key] for key in dict.fromkeys([*seated, *table.characters])]
    shown = page_of(cast, abs(number), None if terminal else _ROWS)
    reply = fight_table(table.system, table.setup, table.encounter, shown.items, bool(full))
    reply.title += shown.label
    reply.buttons = shown.buttons(Action.STATUS, int(full))
    if not full and any(character.hidden for character in shown.items):
        # A negative page opens a new message, because the GM's view must never replace a public one.
        reply.buttons.append(Button("Details", Action.STATUS, (-shown.number, 1)))
    reply.private, reply.turns_page = bool(full), session.clicked and number > 0
    if terminal:
        reply.data = _data(session, list(table.characters.values()), True)
    return reply


def _data(session: Session, cast: list[Character], full: bool) -> dict[str, Any]:
    table, encounter = session.table, session.table.encounter
    return {
        "system": table.system.name,
        "round": encounter.round if encounter else None,
        "turn": table.characters[encounter.turn].name if encounter else None,
        "characters": [character_data(table.system, character, full) for character in cast],
    }
