"""`/log` and the Details button."""

from collections.abc import Iterable

from bot.game.catalog import Command, Control
from bot.game.context import Context
from bot.game.request import SlowAnswer
from bot.replies.history import details_reply, is_turn_marker, log_reply
from bot.replies.reply import Button, ButtonKind, Reply
from bot.storage.entries import Entry
from grammar.refusal import Refusal
from grammar.syntax import LogLine

_USUAL_ENTRIES, _ENTRIES_A_PAGE, _MOST_ENTRIES = 10, 25, 1_000
_ROOM_FOR_MARKERS = 100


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
    shown = one_page(found[:reach], count)
    reply = log_reply(campaign, shown[::-1], count, context.viewer if full else context.audience)
    reply.private, reply.turns_page = bool(full), context.clicked
    if older := found[len(shown) :]:
        reply.buttons.append(Button("Older", ButtonKind.LOG, (older[0].number, count, int(full))))
    if newest < campaign.last_entry:
        ahead = await context.store.entries(campaign.id, up_to=newest + reach, count=reach)
        newer = one_page((each for each in reversed(ahead) if each.number > newest), count)
        last = newer[-1].number if newer else campaign.last_entry
        reply.buttons.append(Button("Newer", ButtonKind.LOG, (last, count, int(full))))
    return reply


def one_page(entries: Iterable[Entry], count: int) -> list[Entry]:
    """The first `count` entries, and the turn markers among them, which do not count."""
    taken = []
    for entry in entries:
        count -= not is_turn_marker(entry)
        if count < 0:
            break
        taken.append(entry)
    return taken
