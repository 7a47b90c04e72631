"""`/undo`, `/log` and the Details button."""

from bot.game.catalog import Command, Control
from bot.game.channels import reverse_moves
from bot.game.context import Context
from bot.game.recording import log_entry
from bot.game.request import SlowAnswer
from bot.game.undoing import take_back
from bot.replies.history import UndoResult, details_reply, log_reply, moves_notes, undo_reply
from bot.replies.reply import Button, ButtonKind, Reply
from bot.replies.text import Line, counted
from bot.storage.entries import Account, Entry
from grammar.refusal import Refusal
from grammar.syntax import LogLine

_MOST_STEPS = 50
_USUAL_ENTRIES, _ENTRIES_A_PAGE, _MOST_ENTRIES = 10, 25, 1_000


def _count(count: int | None, usual: int, most: int) -> int:
    if count is not None and not 1 <= count <= most:
        raise Refusal(f"Give a number from 1 to {most:,}, or nothing.", example="3")
    return count or usual


@Command(
    "undo",
    "Take back the latest change",
    "undo",
    ("", "3"),
    suggest=lambda context, expected: () if expected.so_far else ("2", "3"),
)
async def undo(context: Context, count: int | None) -> Reply:
    steps = _count(count, 1, _MOST_STEPS)
    entries = await context.store.latest_changes(context.draft.id, steps)
    if not entries:
        raise Refusal("There is nothing to undo.")
    if len(entries) < steps:
        raise Refusal(f"Only {counted(len(entries), 'change')} can be undone.", example=str(len(entries)))
    return await _undo(context, entries)


@Control(ButtonKind.UNDO)
async def undo_clicked(context: Context, number: int, stamp: int = 0) -> Reply:
    entries = await context.store.latest_changes(context.draft.id, 1)
    if not entries or entries[0].number < number:
        raise Refusal("That has been undone already.")
    if entries[0].number > number:
        raise Refusal("That is no longer the latest change, so I left it alone.", example="/log")
    if entries[0].account.stamp != stamp:
        raise Refusal("That command is no longer in the log, so I left everything alone.", example="/log")
    return await _undo(context, entries)


async def _undo(context: Context, entries: list[Entry]) -> Reply:
    draft, viewer, was_gm = context.draft, context.audience, context.permissions.is_gm
    if not was_gm and any(entry.user != context.caller.id for entry in entries):
        raise Refusal("You can undo only your own command, while it is the latest change. The GM can undo any.")
    summaries, notes = [], list[Line]()
    for entry in entries:
        assert entry.undo
        summaries.append(viewer.summary(entry, draft.before.characters))
        gms = draft.charter.gms
        take_back(draft, entry.undo.patch)
        if draft.charter.gms != gms and not (was_gm or context.caller.manages_channels):
            raise Refusal("Only the GM can change who the GM is.", example="")
        draft.undone.append(entry.number)
        moved_here, left = await reverse_moves(context, entry.undo)
        notes += moves_notes(moved_here=moved_here, left=left)
        if moved_here:
            break  # what came earlier belongs to another stretch of play
    log_entry(context, Account(f"Undid {', '.join(f'#{number}' for number in draft.undone)}"), None)
    touched = [draft.characters[key] for key in draft.touched if key in draft.characters]
    fight = draft.encounter if draft.encounter != draft.before.encounter else None
    return undo_reply(
        context.ruleset,
        UndoResult(draft.undone, summaries, notes, touched, fight, draft.characters),
        context.caller.id,
        viewer,
    )


@Control(ButtonKind.DETAILS)
async def details(context: Context, number: int, stamp: int = 0) -> Reply:
    entry = await context.store.entry(context.draft.id, number)
    if entry is None or entry.account.details is None or entry.account.stamp != stamp:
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
    count = _count(line.count, _USUAL_ENTRIES, _MOST_ENTRIES)
    count = min(count, _ENTRIES_A_PAGE) if context.request.has_buttons else count
    return await page.run(context, context.draft.before.last_entry, count, line.full)


@Control(ButtonKind.LOG)
async def page(context: Context, newest: int, count: int, full: int) -> Reply:
    campaign = context.draft.before
    found = await context.store.entries(campaign.id, up_to=newest, count=count + 1)
    reply = log_reply(campaign, found[:count][::-1], context.viewer if full else context.audience)
    reply.private, reply.turns_page = bool(full), context.clicked
    if found[count:]:
        reply.buttons.append(Button("Older", ButtonKind.LOG, (found[count].number, count, int(full))))
    if newest < campaign.last_entry:
        reply.buttons.append(Button("Newer", ButtonKind.LOG, (newest + count, count, int(full))))
    return reply
