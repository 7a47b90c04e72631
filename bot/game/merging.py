"""Joins what an import has read to the campaign. Nobody who is here is ever overwritten unasked, or removed."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count

from bot.formats.imported import Archive, Imported
from bot.game.context import Context
from bot.game.draft import Draft
from bot.replies.text import counted
from bot.rules import limits
from bot.rules.characters import Character
from bot.rules.state import CampaignSettings, OpenRolls
from bot.rulesets import title_of
from bot.storage.records import new_id
from grammar.prose import listed
from grammar.refusal import Choice, Refusal
from grammar.syntax import ImportLine

_CLASHES = {"replace": "Replace", "copy": "Keep both", "skip": "Skip those"}
_KEEPS_ITS_OWN = "This campaign keeps its own system, house rules and initiative. “replace” takes the file's."


def merge(context: Context, imported: Imported, line: ImportLine) -> tuple[list[Character], list[str]]:
    """Returns the characters as they now stand, and sentences on what else was done."""
    archive = imported.archive
    _check_permissions(context, imported, line)
    clashing = [character.name for character in imported.characters if context.names.exactly(character.name)]
    if clashing and line.clash is None:
        raise _which_to_keep(context, clashing, line, archive)
    restoring = archive is not None and (line.clash == "replace" or not context.draft.characters)
    placed = _place_all(context, imported, line, clashing, restoring=restoring)
    remarks = [f"{_CLASHES[line.clash]}: {listed(clashing, most=6)}."] if clashing and line.clash else []
    if archive:
        placed = _renumbered(context, imported, placed)
        _merge_macros(context, archive, overwrite=line.clash == "replace")
        remarks.append(_restore(context, archive, placed) if restoring else _KEEPS_ITS_OWN)
    return [placed[place] for place in sorted(placed)], remarks


def _check_permissions(context: Context, imported: Imported, line: ImportLine) -> None:
    if imported.archive:
        context.permissions.require_gm("import a whole campaign")
    if line.hidden or any(character.hidden for character in imported.characters):
        context.permissions.require_gm("import hidden characters")


def _place_all(
    context: Context, imported: Imported, line: ImportLine, clashing: Sequence[str], *, restoring: bool
) -> dict[int, Character]:
    """Each character who joined, by its place in the file."""
    placed = {}
    # Those with free names go first, so that a copy cannot take a name that the file itself uses.
    for place, read in sorted(enumerate(imported.characters, 1), key=lambda pair: pair[1].name in clashing):
        owner = read.owner if context.permissions.is_gm else context.caller.id
        character = replace(read if restoring else read.unanchored(), hidden=read.hidden or line.hidden, owner=owner)
        clash = line.clash if read.name in clashing else None
        if settled := _place(context, character, clash, whole=imported.archive is not None):
            placed[place] = settled
    return placed


def _renumbered(context: Context, imported: Imported, placed: Mapping[int, Character]) -> dict[int, Character]:
    """A file's conditions know characters by their places in it. One that was skipped stands for its namesake here."""
    here = ((each.id, placed.get(each.id) or context.draft.named(each.name)) for each in imported.characters)
    ids = {place: character.id for place, character in here if character}
    renumbered = {place: character.renumbered(ids) for place, character in placed.items()}
    context.draft.put_all(renumbered.values())
    return renumbered


def _merge_macros(context: Context, archive: Archive, *, overwrite: bool) -> None:
    draft, macros = context.draft, {(user, name): roll for user, name, roll in archive.macros}
    draft.set_macros({key: roll for key, roll in macros.items() if overwrite or key not in draft.macros})


def _which_to_keep(context: Context, clashing: Sequence[str], line: ImportLine, archive: Archive | None) -> Refusal:
    request = context.request
    # With no button to keep the file, the line must name it again.
    lead = f"{request.upload.name} " if request.upload and not request.has_buttons else ""
    choices = [Choice(label, lead + word + " hidden" * line.hidden) for word, label in _CLASHES.items()]
    message = f"{listed(clashing, most=6)} {'are' if clashing[1:] else 'is'} already here. Replace, keep both, or skip?"
    if archive:
        message += " Replace takes the file's sheets, damage, conditions and owners, and who is hidden or offstage."
        message += f" It also {listed(changes)}." if (changes := _also_replaced(context.draft, archive)) else ""
    return Refusal(message, choices=choices)


def _also_replaced(draft: Draft, archive: Archive) -> list[str]:
    """What `replace` would change besides the characters."""
    old, new, rolls = draft.charter, _restored_charter(draft.charter, archive.charter), draft.open_rolls
    macros = sum(draft.macros.get((user, name), roll) != roll for user, name, roll in archive.macros)
    changes = {
        f"renames the campaign {new.name}": new.name != old.name,
        f"changes the system from {title_of(old.system)} to {title_of(new.system)}": new.system != old.system,
        "takes the file's house rules": new.options != old.options,
        "takes the file's own rule file": new.own_rules != old.own_rules,
        "ends the fight that is running": draft.encounter,
        "resumes the file's fight": archive.encounter,
        "drops the waiting rolls and rerolls": rolls.owed or rolls.chances,
        "brings back the file's waiting rolls": archive.owed,
        f"overwrites {counted(macros, 'macro')}": macros,
    }
    return [change for change, happens in changes.items() if happens]


def _restored_charter(own: CampaignSettings, saved: CampaignSettings) -> CampaignSettings:
    name = saved.name if own.name == CampaignSettings().name else own.name
    return replace(saved, name=name, gms=own.gms, own_rules=saved.own_rules or own.own_rules)


def _place(context: Context, character: Character, clash: str | None, *, whole: bool) -> Character | None:
    draft, existing = context.draft, context.draft.named(character.name)
    if existing is None or clash is None:
        return draft.add(character)
    if clash == "skip":
        return None
    if clash == "copy":
        stem = character.name[: limits.NAME - 4].rstrip("0123456789").strip() or "Copy"
        name = next(f"{stem} {number}" for number in count(2) if not draft.named(f"{stem} {number}"))
        return draft.add(replace(character, name=name))
    context.permissions.require_control([existing], "replace it")
    context.permissions.require_sight([existing])
    # A sheet alone says nothing of damage or of who plays the character, so those stay.
    kept = replace(existing, sheet=character.sheet, hidden=existing.hidden or character.hidden)
    draft.put(settled := replace(character, id=existing.id) if whole else kept)
    return settled


def _restore(context: Context, archive: Archive, placed: Mapping[int, Character]) -> str:
    draft, saved, ids = context.draft, archive.charter, {place: character.id for place, character in placed.items()}
    owed = (
        replace(each, id=new_id(), target=ids[each.target], attacker=ids.get(each.attacker or 0))
        for each in archive.owed
    )
    draft.open_rolls = OpenRolls(tuple(owed))
    draft.charter, draft.encounter = _restored_charter(draft.charter, saved), None
    if fight := archive.encounter:
        draft.encounter = fight.renumbered(ids, new_id())
    return f"Its system ({title_of(saved.system)}), house rules and initiative are restored."
