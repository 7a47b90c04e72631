"""`/log`, the Details button, and `/recap` for a player who has been away."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from bot.game.catalog import Command, Control
from bot.game.context import Context
from bot.game.open_rolls import roll_buttons
from bot.game.request import SlowAnswer
from bot.replies.characters import brief_state
from bot.replies.history import details_reply, entry_lines, is_turn_marker, log_reply
from bot.replies.reply import Button, ButtonKind, Reply, Tone
from bot.replies.text import Line, bold, code, counted, italic
from bot.replies.turn_buttons import next_button
from bot.replies.turns import turn_title
from bot.rules.characters import Character
from bot.rules.pending import PendingRoll
from bot.storage.entries import Entry
from grammar.refusal import Refusal
from grammar.syntax import LogLine

_USUAL_ENTRIES, _ENTRIES_A_PAGE, _MOST_ENTRIES = 10, 25, 1_000
_ROOM_FOR_MARKERS = 100
_RECAP_SEARCHES, _RECAP_SHOWS, _STATES_SHOWN = 300, 20, 10


@Control(ButtonKind.DETAILS)
async def details(context: Context, number: int, stamp: int = 0) -> Reply:
    entry = await context.stamped_entry(number, stamp)
    if entry is None or entry.account.details is None:
        raise Refusal("That is too old: it has left the log.")
    if not context.viewer.opens(entry):
        raise Refusal(
            "Only the roller, and whoever was the GM then, can see that."
            if entry.account.again
            else "Only the GM can see that."
        )
    return details_reply(entry)


@Command(
    "log",
    "Show what has happened",
    "log",
    ("", "20", "full"),
    more="With full, the GM sees it in private, secrets and all.",
    suggest=lambda context, expected: () if expected.so_far else ("20",),
)
async def show_log(context: Context, line: LogLine) -> Reply | SlowAnswer:
    if line.count is not None and not 1 <= line.count <= _MOST_ENTRIES:
        raise Refusal(f"Give a number from 1 to {_MOST_ENTRIES:,}, or nothing.", example="3")
    count = line.count or _USUAL_ENTRIES
    count = min(count, _ENTRIES_A_PAGE) if context.request.has_buttons else count
    return await _page(context, context.draft.before.last_entry, count, line.full)


@Control(ButtonKind.LOG)
async def page_clicked(context: Context, newest: int, count: int, full: int) -> Reply:
    return await _page(context, newest, count, full)


async def _page(context: Context, newest: int, count: int, full: int) -> Reply:
    campaign, reach = context.draft.before, count + _ROOM_FOR_MARKERS
    found = await context.store.entries(campaign.id, up_to=newest, count=reach + 1)
    shown = _one_page(found[:reach], count)
    reply = log_reply(campaign, shown[::-1], count, context.viewer if full else context.audience)
    reply.private, reply.turns_page = bool(full), context.clicked
    if older := found[len(shown) :]:
        reply.buttons.append(Button("Older", ButtonKind.LOG, (older[0].number, count, int(full))))
    if newest < campaign.last_entry:
        ahead = await context.store.entries(campaign.id, up_to=newest + reach, count=reach)
        newer = _one_page((each for each in reversed(ahead) if each.number > newest), count)
        last = newer[-1].number if newer else campaign.last_entry
        reply.buttons.append(Button("Newer", ButtonKind.LOG, (last, count, int(full))))
    return reply


def _one_page(entries: Iterable[Entry], count: int) -> list[Entry]:
    """The first `count` entries, and the turn markers among them, which do not count."""
    taken = []
    for entry in entries:
        count -= not is_turn_marker(entry)
        if count < 0:
            break
        taken.append(entry)
    return taken


@Command("recap", "Show, in private, what has happened since your last turn, and what you owe")
async def recap(context: Context, line: None) -> Reply:
    campaign, user = context.draft.before, context.caller.id
    mine = {key: each for key, each in campaign.characters.items() if each.owner == user}
    found = await context.latest_entries(_RECAP_SEARCHES)
    standing = [entry for entry in found if not entry.undone]
    since, news = _news(standing, mine, user)
    is_quiet = not news  # then it is what has happened lately that is wanted
    news = news or standing
    shown = _one_page(news, _RECAP_SHOWS)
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
        reply.buttons.append(Button("Older", ButtonKind.LOG, (news[len(shown)].number, _RECAP_SHOWS, 1)))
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
