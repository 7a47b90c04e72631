"""`/import` and `/export`."""

from bot.workers.job import Job

import re
from dataclasses import replace
from datetime import UTC, datetime

from bot.game.handlers.history import may_open, shown_working
from bot.game.merging import CLASH_POLICIES, merge
from bot.game.request import Later
from bot.game.session import PARSER, Session
from bot.replies.characters import figures, foreign_traits, sheet_lines, shows
from bot.replies.reply import File, Reply, Tone
from bot.replies.text import Line, bold, counted, italic, mention, plain
from bot.rules.campaign import Encounter
from bot.rules.character import Character
from bot.sheets.archive import write as write_archive
from bot.sheets.imported import Archive, Imported, check_size
from bot.sheets.reading import read_file
from bot.sheets.spreadsheet import write_csv
from bot.storage.records import Entry
from bot.storage.writing import LOG_LIMIT
from grammar import limits
from grammar.near_misses import did_you_mean
from grammar.prose import cited, listed
from grammar.refusal import Refusal
from grammar.spans import Span

IMPORT_KEYWORDS = (*CLASH_POLICIES, "hidden")
EXPORT_KINDS = {"json": "json", "csv": "csv", "log": "txt"}
_SHEETS_SHOWN, _LINES_SHOWN = 2, 15
_LOG_BYTES = 8 * 1024 * 1024


async def bring_in(session: Session, text: Span) -> Reply:
    words = PARSER.run(text).words
    if stray := next((word for word in words if word.key not in IMPORT_KEYWORDS), None):
        message = f"Beside a file, /import takes only {listed(IMPORT_KEYWORDS, 'or')}."
        raise Refusal(message + did_you_mean(stray.text, IMPORT_KEYWORDS), at=stray.at)
    policies = [word.key for word in words if word.key in CLASH_POLICIES]
    if session.upload is None or policies[1:]:
        raise Refusal(f"Give /import one file, and at most one of {listed(CLASH_POLICIES, 'and')}.")
    check_size(len(session.upload.content))
    job = Job(read_file, (session.upload.content, session.upload.name), "Reading that file")
    imported: Imported = session.result_of(job)
    added, remarks = merge(session, imported, policies[0] if policies else None, hide=len(words) > len(policies))
    system = session.table.system
    title = f"Imported {added[0].name if len(added) == 1 else counted(len(added), 'character')}"

    def build(full: bool) -> Reply:
        lines: list[Line] = [[remark] for remark in (f"Read as {imported.kind}.", *remarks)]
        for character in added[:_LINES_SHOWN]:
            if shows(character, full) and len(added) <= _SHEETS_SHOWN:
                lines += [[bold(character.name)], *sheet_lines(system, character)]
            else:
                lines.append(
                    [bold(character.name), f" {figures(character.sheet, working=False)}" * shows(character, full)]
                )
        lines += [[f"{len(added) - _LINES_SHOWN} more are in /status."]] if added[_LINES_SHOWN:] else []
        if all(shows(character, full) for character in added):
            lines += [
                [italic(f"Left out: {'; '.join(imported.left_out[:12])}{'; and more' * bool(imported.left_out[12:])}.")]
            ] * bool(imported.left_out)
            lines += [[italic(remark)] for remark in imported.remarks[:5]]
            lines += foreign_traits(system, [trait for character in added for trait in character.sheet.traits])
        return Reply(title, lines, Tone.GOOD, {"names": [each.name for each in added], "left_out": imported.left_out})

    return session.confide(build, title, added)


def _archive(session: Session) -> Archive:
    """All that the caller may see. GMs are left out: they belong to a server, and not to the game."""
    table, everything = session.table, session.is_gm
    cast = {key: each for key, each in table.characters.items() if everything or not each.hidden}
    pending = tuple(
        save
        for save in table.setup.pending
        if everything or (save.target in cast and not save.secret and (save.attacker or save.target) in cast)
    )
    encounter: Encounter | None = table.encounter
    if encounter and not all(seat.character in cast for seat in encounter.seats):
        # The order, and the turn on which each effect began, would give away hidden initiative rolls.
        encounter, cast = None, {key: _unanchored(each) for key, each in cast.items()}
    macros = tuple(
        (*key, roll) for key, roll in sorted(table.macros.items()) if everything or key[0] == session.caller.id
    )
    return Archive(replace(table.setup, gms=(), pending=pending), encounter, tuple(cast.values()), macros)


def _unanchored(character: Character) -> Character:
    return replace(character, effects=tuple(replace(effect, anchor=None) for effect in character.effects))


async def take_out(session: Session, text: Span) -> Reply | Later:
    kind = PARSER.run(text).key or "json"
    if kind not in EXPORT_KINDS:
        hint = did_you_mean(kind, EXPORT_KINDS) or f" Choose {listed(EXPORT_KINDS, 'or')}."
        raise Refusal(f"I cannot export {cited(text.text)}.{hint}", at=text, example="csv")
    table, archive = session.table, _archive(session)
    stem = re.sub(r"[^a-z0-9]+", "-", table.setup.name.lower()).strip("-") or "campaign"
    withheld = len(table.characters) - len(archive.characters)

    def finish(content: bytes) -> Reply:
        what = {
            "json": "The whole campaign. /import restores it.",
            "csv": "The sheets, without damage. /import reads them.",
            "log": "The log.",
        }
        lines: list[Line] = [[what[kind]]]
        lines += [[italic("What is hidden is left out. Only the GM can export that.")]] * bool(withheld)
        if kind != "log" and len(content) > limits.FILE_BYTES:
            lines.append([italic("It is over 2 MiB, so it must be split before it can be imported.")])
        return Reply(
            f"Export of {table.setup.name}", lines, file=File(f"{stem}.{EXPORT_KINDS[kind]}", content), private=True
        )

    if kind == "log":
        return finish(
            _log_text(
                session, await session.store.entries(table.id, up_to=table.before.last_entry, count=2 * LOG_LIMIT)
            )
        )
    writer = (write_archive, archive) if kind == "json" else (write_csv, archive.characters)
    return Later(Job(writer[0], (writer[1],), "That export"), finish, private=True, slow=False)


def _log_text(session: Session, newest_first: list[Entry]) -> bytes:
    rows, size = [], 0
    for entry in newest_first:
        when = datetime.fromtimestamp(entry.made_at, UTC).strftime("%Y-%m-%d %H:%M:%SZ")
        told = " · ".join(filter(None, [entry.story.summary, shown_working(session, entry, True)]))
        row = f"#{entry.number} {when} {plain([mention(entry.user)])}: {told}{' (undone)' * entry.undone}\n"
        if entry.story.details and may_open(session, entry):
            row += "".join(f"    {line}\n" for line in entry.story.details.split("\n"))
        rows.append(row.encode())
        if (size := size + len(rows[-1])) > _LOG_BYTES:
            rows[-1] = b"Earlier entries did not fit in one file.\n"
            break
    return b"".join(reversed(rows)) or b"Nothing has happened yet.\n"
