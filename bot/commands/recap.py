"""`/recap`, for a player who has been away."""

from collections import Counter
from collections.abc import Collection, Sequence

from bot.commands.history import one_page
from bot.game.catalog import Command
from bot.game.context import Context
from bot.game.open_rolls import roll_buttons
from bot.replies.characters import brief_state
from bot.replies.history import entry_lines
from bot.replies.reply import Button, ButtonKind, Reply, Tone
from bot.replies.text import Line, bold, code, counted, italic
from bot.replies.turn_buttons import next_button
from bot.replies.turns import turn_title
from bot.rules.characters import Character
from bot.rules.pending import PendingRoll
from bot.storage.entries import Entry

_SEARCHED, _SHOWN, _STATES_SHOWN = 300, 20, 10


@Command("recap", "Show, in private, what has happened since your last turn, and what you owe")
async def recap(context: Context, line: None) -> Reply:
    campaign, user = context.draft.before, context.caller.id
    mine = {key: each for key, each in campaign.characters.items() if each.owner == user}
    found = await context.latest_entries(_SEARCHED)
    standing = [entry for entry in found if not entry.undone]
    since, news = _news(standing, mine, user)
    is_quiet = not news  # then it is what has happened lately that is wanted
    news = news or standing
    shown = one_page(news, _SHOWN)
    owed = [each for each in campaign.open_rolls.owed if each.target in mine]
    chances = [each for each in campaign.open_rolls.chances if each.character in mine]
    has_more, cast, viewer = len(shown) < len(news), campaign.characters, context.viewer
    lines = _standing_lines(context, list(mine.values()), owed)
    if is_quiet and since:
        lines.append([f"Nothing has happened since your last {since}."])
    lines.append([bold(f"Since your last {since}" if since and not is_quiet else "Lately")])
    if has_more:
        lines.append([italic("Earlier entries are in /log.")])
    lines += entry_lines(shown[::-1], cast, viewer) or [["Nothing has happened."]]
    entries = [{"number": each.number, "summary": viewer.summary(each, cast)} for each in reversed(shown)]
    data = {"entries": [] if is_quiet else entries, "owed": [cast[each.target].name for each in owed]}
    reply = Reply("Recap", lines, Tone.HARM if owed else Tone.PLAIN, data, private=True)
    reply.buttons += roll_buttons(context, owed, chances, context.viewer)
    if campaign.encounter and not mine.keys().isdisjoint(campaign.encounter.acting):
        reply.buttons.append(next_button(campaign.encounter))
    if has_more:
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


def _standing_lines(context: Context, mine: Sequence[Character], owed: Sequence[PendingRoll]) -> list[Line]:
    """What the caller owes, whose turn it is, and how the caller's characters stand."""
    campaign, ruleset, viewer = context.draft.before, context.ruleset, context.viewer
    cast, debts = campaign.characters, Counter(each.target for each in owed)
    lines: list[Line] = [
        [bold(f"{cast[key].name} owes {counted(count, 'roll')}."), " Roll with ", code("/save"), "."]
        for key, count in debts.items()
    ]
    if campaign.encounter:
        lines.append([f"{turn_title(campaign.encounter, cast, viewer)}."])
    lines += [[bold(each.name), f" {brief_state(ruleset, each, viewer)}"] for each in mine[:_STATES_SHOWN]]
    others = [cast[key] for key in dict.fromkeys(each.target for each in campaign.open_rolls.owed) if key not in debts]
    if viewer.known(others):
        lines.append([f"Waiting for {viewer.names(others)} to roll."])
    return lines
