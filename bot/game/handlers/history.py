"""`/undo`, `/log` and the Details button."""

from bot.game.handlers.campaigns import reverse_moves
from bot.game.session import PARSER, Session
from bot.replies.characters import brief_state
from bot.replies.reply import Action, Button, Reply, Tone
from bot.replies.text import Line, bold, code, counted, italic, mention, strike
from bot.storage.records import Entry, Story
from grammar.refusal import Refusal
from grammar.spans import Span

_MOST_STEPS = 50
_USUAL_ENTRIES, _ENTRIES_A_PAGE = 10, 25


def _count(text: Span, usual: int, most: int) -> int:
    try:
        count = PARSER.score(text)
    except Refusal:
        count = 0
    if count is not None and not 1 <= count <= most:
        raise Refusal(f"Give a number from 1 to {most:,}, or nothing.", at=text, example="3")
    return count or usual


async def undo(session: Session, text: Span) -> Reply:
    steps = _count(text, 1, _MOST_STEPS)
    entries = await session.store.latest_changes(session.table.id, steps)
    if not entries:
        raise Refusal("There is nothing to undo.")
    if len(entries) < steps:
        raise Refusal(f"Only {counted(len(entries), 'change')} can be undone.", example=str(len(entries)))
    return await _undo(session, entries)


async def undo_clicked(session: Session, number: int, stamp: int = 0) -> Reply:
    entries = await session.store.latest_changes(session.table.id, 1)
    if not entries or entries[0].number < number:
        raise Refusal("That has been undone already.")
    if entries[0].number > number:
        raise Refusal("That is no longer the latest change, so I left it alone.", example="/log")
    if entries[0].story.stamp != stamp:
        raise Refusal("That command is no longer in the log, so I left everything alone.", example="/log")
    return await _undo(session, entries)


async def _undo(session: Session, entries: list[Entry]) -> Reply:
    table = session.table
    if not session.is_gm and any(entry.user != session.caller.id for entry in entries):
        raise Refusal("You can undo only your own command, while it is the latest change. The GM can undo any.")
    lines: list[Line] = []
    touched: dict[int, None] = {}
    for entry in entries:
        assert entry.undo
        if entry.undo.setup and entry.undo.setup.gms != table.setup.gms and not session.caller.manages_channels:
            session.require_gm("change who the GM is")
        table.restore(entry.undo)
        table.undone.append(entry.number)
        touched |= dict.fromkeys(key for key, _ in entry.undo.characters)
        lines.append([strike(entry.story.summary)])
        if await reverse_moves(session, entry.undo):
            lines.append([italic("The channel is back in the campaign that it played before.")])
            break  # what came earlier belongs to another stretch of play
    for character in [table.characters[key] for key in touched if key in table.characters][:10]:
        lines.append([bold(character.name), f" {brief_state(table.system, character, session.caller.at_terminal)}"])
    if table.encounter and table.encounter is not table.before.encounter:
        lines.append([f"Round {table.encounter.round}: {table.characters[table.encounter.turn].name}'s turn."])
    numbers = ", ".join(f"#{number}" for number in table.undone)
    session.log(Story(f"Undid {numbers}"), None)
    heading: Line = [mention(session.caller.id), " took back:"] if not session.caller.at_terminal else ["Taken back:"]
    reply = Reply(
        f"Undid {counted(len(table.undone), 'change')}", [heading, *lines], Tone.QUIET, {"undone": table.undone}
    )
    if table.encounter and table.encounter is not table.before.encounter:
        fight = table.encounter
        reply.buttons.append(Button("Next turn", Action.NEXT, (fight.round, fight.turn, fight.id), True))
    return reply


def may_open(session: Session, entry: Entry) -> bool:
    """Whether the caller may see an entry's secrets."""
    if entry.story.again is not None:
        return session.is_named_gm or entry.user == session.caller.id
    return session.is_gm


def shown_working(session: Session, entry: Entry, full: bool) -> str:
    """The entry's numbers, unless they were secret then or belong to someone who is hidden now."""
    cast, story = session.table.characters, entry.story
    secret = story.details is not None or any(key in cast and cast[key].hidden for key in story.subjects)
    return story.working if not secret or (full and may_open(session, entry)) else ""


async def details(session: Session, number: int) -> Reply:
    entry = await session.store.entry(session.table.id, number)
    if entry is None or entry.story.details is None:
        raise Refusal("That is too old: it has left the log.")
    if not may_open(session, entry):
        raise Refusal(f"Only {'the roller and ' if entry.story.again else ''}the GM can see that.")
    title, *rows = entry.story.details.split("\n")
    lines: list[Line] = [[row] for row in rows]
    lines += [[italic("This has since been undone.")]] if entry.undone else []
    return Reply(title, lines, private=True)


async def show_log(session: Session, text: Span) -> Reply:
    run, full = PARSER.run(text).without_last("full")
    count = _count(run.at, _USUAL_ENTRIES, 1_000)
    if not session.caller.at_terminal:
        count = min(count, _ENTRIES_A_PAGE)
    return await log_page(session, session.table.before.last_entry, count, bool(full) or session.caller.at_terminal)


async def log_page(session: Session, newest: int, count: int, full: int) -> Reply:
    table = session.table
    found = await session.store.entries(table.id, up_to=newest, count=count + 1)
    entries = found[:count][::-1]
    lines: list[Line] = []
    for entry in entries:
        working = shown_working(session, entry, bool(full))
        told = f"{entry.story.summary} · {working}" if working else entry.story.summary
        who: Line = [] if session.caller.at_terminal and entry.user == session.caller.id else [mention(entry.user), " "]
        lines.append([code(f"#{entry.number}"), " ", *who, *([strike(told), " (undone)"] if entry.undone else [told])])
    reply = Reply(f"Log of {table.setup.name}", lines or [["Nothing has happened yet."]])
    reply.data = {
        "entries": [{"number": each.number, "summary": each.story.summary, "undone": each.undone} for each in entries]
    }
    reply.private, reply.turns_page = bool(full), session.clicked
    if found[count:]:
        reply.buttons.append(Button("Older", Action.LOG, (found[count].number, count, int(full))))
    if newest < table.before.last_entry:
        reply.buttons.append(Button("Newer", Action.LOG, (newest + count, count, int(full))))
    return reply
