"""`/initiative show`, and the tracker's Refresh button. bot/cogs/trackers.py keeps the table's copy current."""

from bot.commands.turns import running_fight
from bot.game.catalog import Command, Control
from bot.game.context import Context
from bot.replies.reply import ButtonKind, Reply
from bot.replies.tracker import closed_tracker, tracker_reply
from bot.replies.turn_buttons import Showing


@Command("initiative show", "Show the tracker, and bring the table's back if it has been deleted")
async def show(context: Context, line: None) -> Reply:
    running_fight(context)
    return _own_copy(context)


def _own_copy(context: Context) -> Reply:
    reply = tracker_reply(context.ruleset, context.draft.before, context.viewer, private=True)
    reply.revives_tracker = True
    return reply


@Control(ButtonKind.TRACKER)
async def clicked(context: Context, fight_id: int, showing: int) -> Reply:
    campaign = context.draft.before
    if campaign.encounter is None or campaign.encounter.id != fight_id:
        reply = closed_tracker(context.ruleset, campaign, None)
    elif showing == Showing.PUBLIC:
        reply = tracker_reply(context.ruleset, campaign)
    else:
        reply = _own_copy(context)
    reply.private, reply.turns_page = showing != Showing.PUBLIC, showing != Showing.OPEN
    return reply
