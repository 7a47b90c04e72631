"""The log, and what an undo took back."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from bot.replies.characters import brief_state, state_line
from bot.replies.reply import Reply, Tone
from bot.replies.text import Line, channel_link, code, counted, italic, mention, moment, plain, struck
from bot.replies.turn_buttons import next_button
from bot.replies.turns import turn_title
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


def is_turn_marker(entry: Entry) -> bool:
    """Whether all that it says is whose turn came next."""
    return bool(entry.account.ended) and entry.account.summary.startswith("Round ")


def entry_lines(entries: Sequence[Entry], cast: Mapping[int, Character], viewer: Viewer) -> list[Line]:
    """Oldest first. A turn is a heading over what happened in it, so one in which nothing did is left out."""
    lines: list[Line] = []
    heading: list[Line] = []
    for entry in entries:
        if not is_turn_marker(entry):
            lines += [*heading, _entry_line(entry, cast, viewer)]
            heading = []
        elif not entry.undone:
            heading = [[italic(viewer.summary(entry, cast))]]
    return lines + heading


def _entry_line(entry: Entry, cast: Mapping[int, Character], viewer: Viewer) -> Line:
    told = _told(entry, cast, viewer)
    who: Line = [] if viewer.is_operator and entry.user == viewer.user else [mention(entry.user), " "]
    what: Line = [struck(told), " (undone)"] if entry.undone else [told]
    return [code(f"#{entry.number}"), " ", *who, *what, " · ", moment(entry.made_at)]


def log_reply(campaign: Snapshot, entries: Sequence[Entry], count: int, viewer: Viewer) -> Reply:
    """Its data is the newest `count` entries, turn markers and all."""
    lines = entry_lines(entries, campaign.characters, viewer)
    rows = [
        {
            "number": each.number,
            "summary": viewer.summary(each, campaign.characters),
            "undone": each.undone,
            "time": each.made_at,
        }
        for each in entries[-count:]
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

    @property
    def listed(self) -> Iterable[tuple[int, str]]:
        return zip(self.numbers, self.summaries, strict=True)


def undo_reply(ruleset: Ruleset, result: UndoResult, caller: int, viewer: Viewer) -> Reply:
    lines: list[Line] = [["Taken back:"] if viewer.is_operator else [mention(caller), " took back:"]]
    lines += [[code(f"#{number}"), " ", struck(summary)] for number, summary in result.listed]
    reply = Reply(f"Undid {counted(len(result.numbers), 'change')}", lines, Tone.QUIET, {"undone": result.numbers})
    return _with_state(reply, ruleset, result, viewer)


def redo_reply(ruleset: Ruleset, result: UndoResult, caller: int, viewer: Viewer) -> Reply:
    lines: list[Line] = [["Put back:"] if viewer.is_operator else [mention(caller), " put back:"]]
    lines += [[code(f"#{number}"), f" {summary}"] for number, summary in result.listed]
    reply = Reply(f"Redid {counted(len(result.numbers), 'change')}", lines, Tone.QUIET, {"redone": result.numbers})
    return _with_state(reply, ruleset, result, viewer)


def _with_state(reply: Reply, ruleset: Ruleset, result: UndoResult, viewer: Viewer) -> Reply:
    reply.lines += result.notes
    reply.lines += [
        state_line(each.name, "now", brief_state(ruleset, each, viewer))
        for each in viewer.known(result.touched)[:_STATES_SHOWN]
    ]
    if result.encounter:
        reply.lines.append([f"{turn_title(result.encounter, result.cast, viewer)}."])
        reply.buttons.append(next_button(result.encounter))
    return reply


def count_note(count: int) -> Line:
    """For whoever typed `/undo 26` and meant entry 26."""
    return [code("/redo"), " puts them all back. For one entry alone, write ", code(f"/undo #{count}"), "."]


def stop_note(before: int | None) -> Line:
    """Why fewer were undone than were asked for. With no entry, the change of campaign was the one undone."""
    if before is None:
        return ["A change of campaign is undone alone, so I stopped there."]
    return [
        "I stopped before ",
        code(f"#{before}"),
        ", a change of campaign, which is undone alone and cannot be redone.",
    ]


def moves_notes(*, moved_here: bool, left: Sequence[int]) -> list[Line]:
    notes: list[Line] = [[italic("The channel is back in the campaign that it played before.")]] if moved_here else []
    return notes + [[channel_link(channel), italic(" has moved on since, so I left it as it is.")] for channel in left]
