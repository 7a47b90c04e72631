"""`/undo` and `/redo`, and their buttons."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from bot.game.bounds import check_campaign, check_room
from bot.game.catalog import Command, Control
from bot.game.channels import reverse_moves
from bot.game.context import Context
from bot.game.open_rolls import roll_buttons
from bot.game.recording import log_entry
from bot.game.undo_conflicts import Obstacle, obstacles
from bot.game.undoing import Patcher
from bot.replies.history import UndoResult, count_note, moves_notes, redo_reply, stop_note, undo_reply
from bot.replies.reply import Button, ButtonKind, Reply
from bot.replies.text import Line, clipped, counted
from bot.storage.codec import to_text
from bot.storage.entries import Entry, LogText, Undo
from grammar.prose import listed
from grammar.refusal import Refusal
from grammar.syntax import UndoLine

_MOST_STEPS = 50
_FURTHEST = 200  # later changes that are read, to see whether an old one can go alone
_QUOTED_SIZE = 120


@Command(
    "undo",
    "Take back the latest change, or one from the log",
    "undo",
    ("", "3", "#26"),
    more="3 takes back the last three changes. #26 takes back that entry of /log alone.",
)
async def undo(context: Context, line: UndoLine) -> Reply:
    context.need_thread()  # one change can hold 500 whole characters
    if line.entry is not None:
        entry = await context.store.entry(context.draft.id, line.entry)
        if entry is None:
            raise Refusal(f"There is no entry #{line.entry} in the log.", example="/log")
        return await _undo_alone(context, entry)
    steps = 1 if line.count is None else line.count
    if not 1 <= steps <= _MOST_STEPS:
        raise await _bad_count(context, steps, f"Give a number from 1 to {_MOST_STEPS}, or nothing.", 3)
    entries = await context.store.latest_changes(context.draft.id, steps)
    if not entries:
        raise Refusal("There is nothing to undo.")
    # An undone change of campaign cannot be redone, so it is never taken together with work that could be.
    taken = list(takewhile(_stays_inside, entries)) or entries[:1]
    if len(entries) < steps:
        raise await _bad_count(context, steps, f"Only {counted(len(taken), 'change')} can be undone.", len(taken))
    reply = await _undo(context, taken)
    if len(taken) < steps:
        reply.lines.append(stop_note(entries[len(taken)].number if _stays_inside(taken[0]) else None))
    if taken[1:]:
        reply.lines.append(count_note(steps))
    return reply


def _stays_inside(entry: Entry) -> bool:
    return not entry.read_undo().reaches_outside


async def _bad_count(context: Context, count: int, message: str, instead: int) -> Refusal:
    """A number that is no good as a count was probably read from the log."""
    if await context.store.entry(context.draft.id, count):
        return Refusal(f"{message} For entry {count} of the log, put # before it.", example=f"#{count}")
    return Refusal(message, example=str(instead))


@Control(ButtonKind.UNDO)
async def undo_clicked(context: Context, number: int, stamp: int = 0) -> Reply:
    context.need_thread()
    entry = await context.stamped_entry(number, stamp)
    if entry is None:
        raise Refusal("That command is no longer in the log, so I left everything alone.", example="/log")
    return await _undo_alone(context, entry)


async def _undo_alone(context: Context, entry: Entry) -> Reply:
    draft, number = context.draft, entry.number
    if entry.undone:
        raise Refusal("That has been undone already.", example="/log")
    if entry.account.took:
        raise Refusal(f"#{number} is itself an undo.", example="/redo")
    changes = await context.store.latest_changes(draft.id, _FURTHEST + 1, since=number)
    if not changes or changes[-1].number != number:
        too_old = f"#{number} is too far back: more than {_FURTHEST} changes have come since."
        raise Refusal(too_old if changes[_FURTHEST:] else f"#{number} changed nothing to take back.", example="/log")
    *later, target = changes
    _require_own(context, [target])
    if found := obstacles(draft, target, later, context.viewer):
        raise _in_the_way(context, number, found)
    reply = await _undo(context, [target])
    if later:  # this is a state that the campaign has never been in, so the limits apply
        check_campaign(draft.snapshot(), draft.before)
        if len(draft.characters) > len(draft.before.characters):
            check_room(len(draft.characters))
    return reply


def _in_the_way(context: Context, number: int, found: Sequence[Obstacle]) -> Refusal:
    (newest, reason), *others = found
    summary = clipped(context.viewer.summary(newest, context.draft.characters), _QUOTED_SIZE)
    message = f"#{number} cannot be taken back alone: #{newest.number} ({summary}) has {reason}."
    if others:
        message += f" Also in the way: {listed((f'#{each.entry.number}' for each in others), most=6)}."
    if context.permissions.is_gm or newest.user == context.caller.id:
        return Refusal(f"{message} Undo #{newest.number} first, or mend it by hand.", example=f"/undo #{newest.number}")
    return Refusal(f"{message} Ask the GM.", example="")


def _require_own(context: Context, entries: Sequence[Entry]) -> None:
    if not context.permissions.is_gm and any(entry.user != context.caller.id for entry in entries):
        raise Refusal(
            "You can undo only your own commands: press Undo under one, or give its number from /log, as in "
            "/undo #26. The GM can undo any.",
            example="/log",
        )


def _turn_over(context: Context, patcher: Patcher, entry: Entry, *, was_gm: bool) -> Undo:
    """Undo the entry, or redo it if it is undone. Either way, it keeps the patch that leads back."""
    draft, gms, undo = context.draft, context.draft.charter.gms, entry.read_undo()
    opposite = patcher.apply(undo.patch)
    if draft.charter.gms != gms and not (was_gm or context.caller.manages_channels):
        raise Refusal("Only the GM can change who the GM is.", example="")
    way_back = None if undo.reaches_outside else to_text(Undo(opposite))
    draft.rewritten.append(replace(entry, undo=way_back, undone=not entry.undone))
    return undo


async def _undo(context: Context, entries: Sequence[Entry]) -> Reply:
    _require_own(context, entries)
    draft, was_gm, notes = context.draft, context.permissions.is_gm, list[Line]()
    patcher = Patcher(draft)
    for entry in entries:
        undo = _turn_over(context, patcher, entry, was_gm=was_gm)
        draft.undone.append(entry.number)
        moved_here, left = await reverse_moves(context, undo)
        notes += moves_notes(moved_here=moved_here, left=left)
    patcher.finish()
    logged = log_entry(context, LogText(f"Undid {_numbers(draft.rewritten)}", took=tuple(draft.undone)), None)
    reply = undo_reply(context.ruleset, _result(context, notes), context.caller.id, context.audience)
    if all(entry.undo for entry in draft.rewritten):
        reply.buttons.append(Button("Redo", ButtonKind.REDO, logged))
    return reply


@Command("redo", "Put back what the latest undo took")
async def redo(context: Context, line: None) -> Reply:
    context.need_thread()
    step = await context.store.latest_step(context.draft.id)
    if step is None or not step.account.took:
        raise Refusal("There is nothing to redo. An undo can be put back until something else changes.", example="")
    return await _redo(context, step)


@Control(ButtonKind.REDO)
async def redo_clicked(context: Context, number: int, stamp: int) -> Reply:
    context.need_thread()
    step = await context.store.latest_step(context.draft.id)
    if step is None or (step.number, step.account.stamp) != (number, stamp):
        raise Refusal("That has been put back already, or something else has changed since.", example="/log")
    return await _redo(context, step)


async def _redo(context: Context, step: Entry) -> Reply:
    draft, was_gm = context.draft, context.permissions.is_gm
    entries = await context.store.whole_entries(draft.id, step.account.took)
    if not was_gm and any(entry.user != context.caller.id for entry in (step, *entries)):
        raise Refusal("You can redo only your own undo. The GM can redo any.", example="")
    if len(entries) < len(step.account.took):
        raise Refusal("That is too old: it has left the log.", example="")
    if not all(entry.undo for entry in entries):
        raise Refusal("That undo took back a change of campaign, which cannot be redone.", example="/campaign show")
    patcher = Patcher(draft)
    for entry in entries:
        _turn_over(context, patcher, entry, was_gm=was_gm)
    patcher.finish()
    draft.undone.append(step.number)
    log_entry(context, LogText(f"Redid {_numbers(entries)}"), None)
    reply = redo_reply(context.ruleset, _result(context, []), context.caller.id, context.audience)
    owed = [each for each in draft.open_rolls.owed if each not in draft.before.open_rolls.owed]
    reply.buttons += roll_buttons(context, owed, (), context.audience)
    return reply


def _numbers(entries: Sequence[Entry]) -> str:
    return ", ".join(f"#{entry.number}" for entry in entries)


def _result(context: Context, notes: list[Line]) -> UndoResult:
    draft = context.draft
    # Whoever is unseen on either side of the change stays out of its summaries.
    unseen = {key: each for key, each in draft.characters.items() if not context.audience.knows(each)}
    cast = {**draft.characters, **draft.before.characters, **unseen}
    return UndoResult(
        [entry.number for entry in draft.rewritten],
        [context.audience.summary(entry, cast) for entry in draft.rewritten],
        notes,
        [draft.characters[key] for key in draft.touched if key in draft.characters],
        draft.encounter if draft.encounter != draft.before.encounter else None,
        draft.characters,
    )
