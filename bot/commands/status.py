"""`/status`."""

from collections.abc import Sequence
from typing import Any

from bot.game.acting import able_now
from bot.game.catalog import Command, Control
from bot.game.context import Context
from bot.replies.reply import Button, ButtonKind, Reply, page_of
from bot.replies.status import character_data, character_reply, fight_table
from bot.replies.viewer import TABLE, Viewer
from bot.rules.characters import Character
from grammar.syntax import NamesLine

_ROWS = 20


@Command("status", "Show the fight, or one character's card", "status", ("", "Ogre"))
async def status(context: Context, line: NamesLine) -> Reply:
    viewer = context.viewer
    if not line.names or [name.key for name in line.names] == ["all"]:
        return _page(context, 1, context.audience)
    cast = context.names.find_list(line.names)
    if len(cast) == 1:
        reply = character_reply(context.ruleset, cast[0], viewer)
    else:
        reply = fight_table(context.ruleset, context.draft.before, cast, viewer)
    reply.private = any(viewer.sees(each) != TABLE.sees(each) or not TABLE.knows(each) for each in cast)
    reply.data = _data(context, cast)
    return reply


@Control(ButtonKind.STATUS)
async def page_clicked(context: Context, number: int, full: int) -> Reply:
    if full:
        context.permissions.require_gm("see hidden characters' numbers")
    reply = _page(context, abs(number), context.viewer if full else TABLE.among(context.draft.characters))
    reply.turns_page = number > 0
    return reply


def _page(context: Context, number: int, viewer: Viewer) -> Reply:
    draft, paged = context.draft, context.request.has_buttons
    seated = [seat.character for seat in draft.encounter.seats] if draft.encounter else []
    cast = [draft.characters[key] for key in dict.fromkeys([*seated, *draft.characters])]
    shown = page_of(viewer.known(cast), number, _ROWS if paged else None)
    reply = fight_table(context.ruleset, draft.before, shown.items, viewer)
    reply.title += shown.label
    reply.buttons, reply.private = shown.buttons(ButtonKind.STATUS, int(viewer.is_gm)), viewer.is_gm
    if not all(map(viewer.sees, cast if context.viewer.is_gm else shown.items)):
        # A negative page opens a new message, because the GM's view must never replace a public one.
        reply.buttons.append(Button("Details", ButtonKind.STATUS, (-shown.number, 1)))
    if not paged:
        reply.data = _data(context, context.names.everyone())
    return reply


def _data(context: Context, cast: Sequence[Character]) -> dict[str, Any]:
    ruleset, viewer, fight = context.ruleset, context.viewer, context.draft.encounter
    up = context.draft.characters[fight.turn] if fight else None
    return {
        "system": ruleset.name,
        "round": fight.round if fight else None,
        "turn": viewer.name(up) if up else None,
        "acting": [viewer.name(each) for each in able_now(context)],
        "characters": [character_data(ruleset, character, viewer) for character in cast],
    }
