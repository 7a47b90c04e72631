"""The log, and what an undo took back."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from bot.replies.characters import brief_state
from bot.replies.reply import Reply, Tone
from bot.replies.text import Line, bold, channel_link, code, counted, italic, mention, plain, struck
from bot.replies.turns import next_button, turn_title
from bot.replies.viewer import Viewer
from bot.rules.characters import Character
from bot.rules.ruleset import Ruleset
from bot.rules.state import Encounter
from bot.storage.entries import Entry
from bot.storage.records import Snapshot

_LOG_BYTES = 8 * 1024 * 1024
_STATES_SHOWN = 10


def _told(entry: Entry, cast: Mapping[int, Character], viewer: Viewer) -> str:
    return " · ".join(filter(None, [viewer.summary(entry, cast), viewer.working(entry, cast)]))


def log_reply(campaign: Snapshot, entries: Sequence[Entry], viewer: Viewer) -> Reply:
    lines: list[Line] = []
    for entry in entries:
        told = _told(entry, campaign.characters, viewer)
        who: Line = [] if viewer.is_operator and entry.user == viewer.user else [mention(entry.user), " "]
        lines.append([code(f"#{entry.number}"), " ", *who, *([struck(told), " (undone)"] if entry.undone else [told])])
    rows = [
        {"number": each.number, "summary": viewer.summary(each, campaign.characters), "undone": each.undone}
        for each in entries
    ]
    return Reply(f"Log of {campaign.charter.name}", lines or [["Nothing has happened yet."]], data={"entries": rows})


def log_text(campaign: Snapshot, newest_first: Iterable[Entry], viewer: Viewer) -> bytes:
    rows, size = [], 0
    for entry in newest_first:
        when = datetime.fromtimestamp(entry.made_at, UTC).strftime("%Y-%m-%d %H:%M:%SZ")
        told = _told(entry, campaign.characters, viewer) + " (undone)" * entry.undone
        row = f"#{entry.number} {when} {plain([mention(entry.user)])}: {told}\n"
        if entry.account.details and viewer.opens(entry):
            row += "".join(f"    {line}\n" for line in entry.account.details.split("\n"))
        rows.append(row.encode())
        if (size := size + len(rows[-1])) > _LOG_BYTES:
            rows[-1] = b"Earlier entries did not fit in one file.\n"
            break
    return b"".join(reversed(rows)) or b"Nothing has happened yet.\n"


def details_reply(entry: Entry) -> Reply:
    title, *rows = (entry.account.details or "").split("\n")
    lines: list[Line] = [[row] for row in rows]
    return Reply(title, lines + ([[italic("This has since been undone.")]] if entry.undone else []), private=True)


class UndoResult(NamedTuple):
    numbers: list[int]
    summaries: list[str]
    notes: list[Line]
    touched: list[Character]
    encounter: Encounter | None  # if it changed
    cast: Mapping[int, Character]


def undo_reply(ruleset: Ruleset, result: UndoResult, caller: int, viewer: Viewer) -> Reply:
    lines: list[Line] = [["Taken back:"] if viewer.is_operator else [mention(caller), " took back:"]]
    lines += [[struck(summary)] for summary in result.summaries]
    lines += result.notes
    lines += [
        [bold(each.name), f" {brief_state(ruleset, each, viewer)}"]
        for each in viewer.known(result.touched)[:_STATES_SHOWN]
    ]
    lines += [[f"{turn_title(result.encounter, result.cast, viewer)}."]] if result.encounter else []
    buttons = [next_button(result.encounter)] if result.encounter else []
    return Reply(
        f"Undid {counted(len(result.numbers), 'change')}", lines, Tone.QUIET, {"undone": result.numbers}, buttons
    )


def moves_notes(*, moved_here: bool, left: Sequence[int]) -> list[Line]:
    notes: list[Line] = [[italic("The channel is back in the campaign that it played before.")]] if moved_here else []
    return notes + [[channel_link(channel), italic(" has moved on since, so I left it as it is.")] for channel in left]
