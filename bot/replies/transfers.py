"""Imports and exports."""

import re
from typing import NamedTuple

from bot.formats.games import Game
from bot.formats.imported import Imported
from bot.replies.reply import Button, ButtonKind, File, Reply, Tone, number_for
from bot.replies.sheets import changes, figures, foreign_stats, known_stats, sheet_lines
from bot.replies.text import Line, bold, code, counted, italic
from bot.replies.viewer import Viewer
from bot.replies.weapons import saved_line
from bot.rules import limits
from bot.rules.characters import Character
from bot.rules.ruleset import Ruleset
from bot.rules.sheets import Sheet
from bot.rulesets import SYSTEMS, title_of

_SHEETS_SHOWN, _LINES_SHOWN, _REMARKS_SHOWN = 2, 15, 5
EXPORT_ENDINGS = {"json": "json", "csv": "csv", "log": "txt", "rules": "toml"}
_EXPORTED = {
    "json": "The whole campaign. /import restores it.",
    "csv": "The sheets, without damage. /import reads them.",
    "log": "The log.",
}


class ImportResult(NamedTuple):
    imported: Imported
    added: list[Character]
    remarks: list[str]
    secret: bool  # what the file holds is hidden, whether or not any of it was added
    before: list[Character]  # its namesakes here, as they were


def import_reply(ruleset: Ruleset, result: ImportResult, viewer: Viewer) -> Reply:
    imported, added, is_open = result.imported, viewer.known(result.added), viewer.is_gm or not result.secret
    lines: list[Line] = [[remark] for remark in (f"Read as {imported.kind}.", *(result.remarks if is_open else ()))]
    misfit = _misfit(ruleset, imported) if is_open else None
    if misfit:
        switch = code(f"/campaign system {misfit.systems[0]}")
        lines.append(
            [f"{misfit.title} figures do not suit {ruleset.title}, which this campaign plays. To switch: ", switch]
        )
    old = {each.id: each.sheet for each in result.before}
    for character in added[:_LINES_SHOWN]:
        if viewer.sees(character) and character.id in old and not imported.archive:
            lines += _update_lines(ruleset, character, old[character.id], is_brief=len(added) > _SHEETS_SHOWN)
        elif viewer.sees(character) and len(added) <= _SHEETS_SHOWN:
            lines += [[bold(character.name)], *sheet_lines(ruleset, character)]
        else:
            lines.append([bold(character.name), f" {figures(ruleset, character.sheet)}" * viewer.sees(character)])
    lines += [[f"{len(added) - _LINES_SHOWN} more are in /status."]] if added[_LINES_SHOWN:] else []
    if is_open:
        lines += [[italic(note)] for note in _notes(imported)]
        lines += foreign_stats(ruleset, known_stats(each.sheet for each in added))
    title = f"Imported {added[0].name if len(added) == 1 else counted(len(added), 'character')}"
    data = {"names": [each.name for each in added], "left_out": imported.left_out * is_open}
    return Reply(title, lines, Tone.GOOD, data, buttons=[_switch_button(misfit.systems[0])] if misfit else [])


def _update_lines(ruleset: Ruleset, character: Character, old: Sheet, *, is_brief: bool) -> list[Line]:
    """What a new sheet changed, as after a level-up."""
    new = character.sheet
    armed = {each: "changed" if old.saved(each.name) else "new" for each in new.arsenal if old.saved(each.name) != each}
    parts = [f"now {figures(ruleset, new)}" * (figures(ruleset, old) != figures(ruleset, new))]
    parts += [changes(ruleset, old, new), *(f"{verb} {each.name}" for each, verb in armed.items() if is_brief)]
    parts += [f"no longer has {each.name}" for each in old.arsenal if not new.saved(each.name)]
    summary = " · ".join(filter(None, parts)) or "nothing changed" * (not armed)
    weapons: list[Line] = [[f"{verb}: ", *saved_line(ruleset, each, new)] for each, verb in armed.items()]
    return [[bold(character.name), f" {summary}".rstrip()], *([] if is_brief else weapons)]


def _notes(imported: Imported) -> list[str]:
    left_out = f"Left out: {'; '.join(imported.left_out[:12])}{'; and more' * bool(imported.left_out[12:])}."
    notes = [left_out] * bool(imported.left_out) + imported.remarks[:_REMARKS_SHOWN]
    if unseen := len(imported.remarks[_REMARKS_SHOWN:]):
        notes.append(f"And {counted(unseen, 'more remark')}. Import fewer at a time to see them all.")
    return notes


def _misfit(ruleset: Ruleset, imported: Imported) -> Game | None:
    """A game in the file that is not on this system's scale. A table's own rules may be on any."""
    if ruleset.name not in SYSTEMS:
        return None
    return next((game for game in imported.games if ruleset.name not in game.systems), None)


def _switch_button(system: str) -> Button:
    return Button(f"Switch to {title_of(system)}", ButtonKind.SYSTEM, (number_for(system),))


def export_reply(name: str, kind: str, withheld: bool, content: bytes) -> Reply:
    lines: list[Line] = [[_EXPORTED[kind]]]
    lines += [[italic("What is hidden is left out. Only the GM can export that.")]] * withheld
    if kind != "log" and len(content) > limits.FILE_BYTES:
        lines.append([italic("It is over 2 MiB, so it must be split before it can be imported.")])
    stem = re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-") or "campaign"
    return Reply(f"Export of {name}", lines, file=File(f"{stem}.{EXPORT_ENDINGS[kind]}", content), private=True)
