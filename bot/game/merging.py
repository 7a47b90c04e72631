"""Joins what an import has read to the campaign. Nobody who is here is ever overwritten unasked, or removed."""

from dataclasses import replace
from itertools import count

from bot.game.session import Session
from bot.rules.campaign import Encounter, Setup
from bot.rules.character import Character
from bot.sheets.imported import Archive, Imported
from bot.storage.records import new_id
from grammar import limits
from grammar.prose import listed
from grammar.refusal import Choice, Refusal

CLASH_POLICIES = {"replace": "Replace", "copy": "Keep both", "skip": "Skip those"}


def merge(session: Session, imported: Imported, policy: str | None, *, hide: bool) -> tuple[list[Character], list[str]]:
    """Returns the characters as they now stand, and sentences on what else was done."""
    table, archive = session.table, imported.archive
    if archive:
        session.require_gm("import a whole campaign")
    if hide or any(character.hidden for character in imported.characters):
        session.require_gm("import hidden characters")
    clashing = [character.name for character in imported.characters if table.named(character.name)]
    if clashing and policy is None:
        lead = f"{session.upload.name} " if session.upload and session.caller.at_terminal else ""
        choices = [Choice(label, lead + word + " hidden" * hide) for word, label in CLASH_POLICIES.items()]
        raise Refusal(
            f"{listed(clashing, most=6)} {'are' if clashing[1:] else 'is'} already here. Replace, keep both, or skip?",
            choices=choices,
        )
    restoring = archive is not None and (policy == "replace" or not table.characters)

    placed: dict[int, Character] = {}
    # Those with free names go first, so that a copy cannot take a name that the file itself uses.
    for place, character in sorted(enumerate(imported.characters, 1), key=lambda pair: pair[1].name in clashing):
        character = replace(
            character, hidden=character.hidden or hide, owner=character.owner if session.is_gm else session.caller.id
        )
        if not restoring:
            character = replace(character, effects=tuple(replace(effect, anchor=None) for effect in character.effects))
        if settled := _place(session, character, policy, whole=archive is not None):
            placed[place] = settled
    remarks = [f"{CLASH_POLICIES[policy]}: {listed(clashing, most=6)}."] if clashing and policy else []
    if archive:
        _add_macros(session, archive, overwrite=policy == "replace")
        if restoring:
            _restore(session, archive, {place: character.id for place, character in placed.items()})
            remarks.append(f"Its system ({archive.setup.system}), house rules and initiative are restored.")
        else:
            remarks.append(
                "This campaign keeps its own system, house rules and initiative. “replace” takes the file's."
            )
    return [placed[place] for place in sorted(placed)], remarks


def _place(session: Session, character: Character, policy: str | None, *, whole: bool) -> Character | None:
    table = session.table
    existing = table.named(character.name)
    if existing is None:
        return table.add(character)
    if policy == "skip":
        return None
    if policy == "copy":
        stem = character.name[: limits.NAME - 4].rstrip("0123456789").strip() or "Copy"
        name = next(f"{stem} {number}" for number in count(2) if not table.named(f"{stem} {number}"))
        return table.add(replace(character, name=name))
    session.require_control([existing], "replace it")
    session.require_sight([existing])
    # A sheet alone says nothing of damage or of who plays the character, so those stay.
    kept = replace(existing, sheet=character.sheet, hidden=existing.hidden or character.hidden)
    table.put(settled := replace(character, id=existing.id) if whole else kept)
    return settled


def _add_macros(session: Session, archive: Archive, *, overwrite: bool) -> None:
    table, incoming = session.table, {(user, name): roll for user, name, roll in archive.macros}
    table.macros = {**table.macros, **incoming} if overwrite else {**incoming, **table.macros}
    table.members |= {user for user, _ in incoming}


def _restore(session: Session, archive: Archive, ids: dict[int, int]) -> None:
    table, saved = session.table, archive.setup
    pending = tuple(
        replace(save, id=table.pending_id(place), target=ids[save.target], attacker=ids.get(save.attacker or 0))
        for place, save in enumerate(saved.pending)
    )
    name = saved.name if table.setup.name == Setup().name else table.setup.name
    table.setup = replace(saved, name=name, gms=table.setup.gms, pending=pending)
    table.encounter = None
    if fight := archive.encounter:
        seats = tuple(replace(seat, character=ids[seat.character]) for seat in fight.seats)
        table.encounter = Encounter(seats, fight.round, ids[fight.turn], new_id())
