"""`/recap`, for a player who has been away."""

from collections.abc import Collection, Sequence

from bot.commands.history import one_page
from bot.game.catalog import Command
from bot.game.context import Context
from bot.game.open_rolls import roll_buttons
from bot.replies.recap import Recap, recap_reply
from bot.replies.reply import Button, ButtonKind, Reply
from bot.replies.turn_buttons import next_button
from bot.storage.entries import Entry

_SEARCHED, _SHOWN = 300, 20


@Command("recap", "Show, in private, what has happened since your last turn, and what you owe")
async def recap(context: Context, line: None) -> Reply:
    campaign, user = context.draft.before, context.caller.id
    mine = {key: each for key, each in campaign.characters.items() if each.owner == user}
    found = await context.store.entries(campaign.id, up_to=campaign.last_entry, count=_SEARCHED)
    standing = [entry for entry in found if not entry.undone]
    since, news = _news(standing, mine, user)
    shown = one_page(news, _SHOWN)
    owed = [each for each in campaign.open_rolls.owed if each.target in mine]
    chances = [each for each in campaign.open_rolls.chances if each.character in mine]
    summary = Recap(since, shown[::-1], len(shown) < len(news), list(mine.values()), owed)
    reply = recap_reply(context.ruleset, campaign, summary, context.viewer)
    reply.buttons += roll_buttons(context, owed, chances, context.viewer)
    if campaign.encounter and not mine.keys().isdisjoint(campaign.encounter.acting):
        reply.buttons.append(next_button(campaign.encounter))
    if summary.has_more:
        reply.buttons.append(Button("Older", ButtonKind.LOG, (news[len(shown)].number, _SHOWN, 1)))
    return reply


def _news(newest_first: Sequence[Entry], mine: Collection[int], user: int) -> tuple[str, Sequence[Entry]]:
    """What the user last did, and what came after. Someone who has had no turn counts from their last command."""
    for index, entry in enumerate(newest_first):
        if any(key in mine for key in entry.account.ended):
            return "turn", newest_first[: index + 1]  # this entry says whose turn came next
    for index, entry in enumerate(newest_first):
        if entry.user == user:
            return "command", newest_first[:index]
    return "", newest_first
