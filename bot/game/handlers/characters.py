"""`/character` and `/weapon`."""

from dataclasses import replace

from bot.game import names
from bot.game.handlers.turns import unseat
from bot.game.session import PARSER, Session
from bot.game.sheet_edits import check_for_stats, new_name, stat_hints, with_stats
from bot.replies.characters import foreign_traits, names_of, role_line, sheet_lines, shows, weapon_line
from bot.replies.reply import Reply, Tone
from bot.replies.text import Line, bold, italic
from bot.rules.character import Character, Sheet
from bot.rules.naming import checked_name
from bot.sheets import bestiary
from bot.sheets.weapon_text import read_weapon, with_weapon
from grammar import limits
from grammar.near_misses import did_you_mean
from grammar.nodes import Run, SheetLine
from grammar.prose import cited, listed
from grammar.refusal import Refusal
from grammar.spans import Span
from grammar.text import name_key, quoted


def _with_role(session: Session, character: Character, line: SheetLine) -> Character:
    owner = character.owner
    if line.owner:
        owner = session.caller.id if line.owner.user == "me" else line.owner.user
        if owner != character.owner:
            session.require_gm("change who owns a character")
    if line.hidden is not None:
        session.require_gm("hide or reveal a character")
    hidden = character.hidden if line.hidden is None else line.hidden
    return replace(
        character, owner=owner, hidden=hidden, offstage=character.offstage if line.offstage is None else line.offstage
    )


def _record_sheets(session: Session, verb: str, characters: list[Character], remarks: list[Line]) -> Reply:
    system, title = session.table.system, f"{verb} {names_of(characters)}"
    alike = all(character.sheet == characters[0].sheet for character in characters)

    def build(full: bool) -> Reply:
        lines = [role] if (role := role_line(characters[0])) else []
        for character in characters[:1] if alike else characters[:10]:
            if shows(character, full):
                lines += (
                    sheet_lines(system, character)
                    if alike
                    else [[bold(character.name), " ", *sheet_lines(system, character)[0]]]
                )
        return Reply(
            title,
            lines + remarks * (full or not characters[0].hidden),
            Tone.GOOD,
            {"names": [each.name for each in characters]},
        )

    return session.confide(build, title, characters)


def _template(session: Session, line: SheetLine, name: str) -> Character | None:
    """Whose sheet a new character starts from."""
    table = session.table
    if line.source:
        creature = bestiary.creature(line.source.key) if not table.named(line.source.text) else None
        return creature or names.find(table, line.source, summon=True)
    if any(stat.key in ("toughness", "fort") for stat in line.stats):
        return None
    found = bestiary.creature(name_key(name)) or (names.group_template(table, name) if line.copies else None)
    if found is None:
        hint = did_you_mean(name, bestiary.names())
        message = f"{name} is not in the bestiary, so it needs toughness or a fort save.{hint}"
        raise Refusal(
            message, example=f"{line.name.line[: line.name.at.end]} toughness 4{line.name.line[line.name.at.end :]}"
        )
    return found


async def add(session: Session, text: Span) -> Reply:
    table, line = session.table, PARSER.sheet(text)
    if line.rename:
        raise Refusal("“name” renames a character, so it belongs in /character edit.", at=line.rename.at)
    name = new_name(line.name)
    if not line.copies and (existing := table.named(name)):
        raise Refusal(
            f"{existing.name} is already here.",
            at=line.name.at,
            example=f"/character edit {quoted(existing.name)} toughness 4",
        )
    template = _template(session, line, name)
    remarks: list[Line] = []
    if template:
        session.require_sight([template])
        remarks.append([italic(f"Copied from {template.name if template.id else 'the bestiary'}.")])
        name = template.name if not template.id and name_key(template.name) == name_key(name) else name
    sheet = with_stats(template.sheet if template else Sheet(), line.stats)
    blank = Character(0, name, sheet, None if session.is_gm else session.caller.id, bool(template and template.hidden))
    blank = _with_role(session, blank, line)
    wanted = names.numbered_names(table, name, line.copies) if line.copies else [name]
    added = [table.add(replace(blank, name=checked_name(each, line.name.at))) for each in wanted]
    return _record_sheets(session, "Added", added, remarks + stat_hints(table.system, sheet, line.stats))


async def edit(session: Session, text: Span) -> Reply:
    table, line = session.table, PARSER.sheet(text)
    try:
        characters = names.find_list(table, line.name)
    except Refusal:
        check_for_stats(line.name)
        raise
    if line == SheetLine(line.name) or line.copies:
        raise Refusal("Say what to change: a stat, name, owner, hidden or offstage.")
    session.require_control(characters, "edit it")
    session.require_sight(characters)
    source = _template(session, line, "") if line.source else None
    session.require_sight([source] if source else [])
    edited = [
        replace(_with_role(session, each, line), sheet=with_stats((source or each).sheet, line.stats))
        for each in characters
    ]
    remarks = stat_hints(table.system, edited[0].sheet, line.stats)
    if line.rename:
        name = new_name(line.rename)
        if len(edited) > 1:
            raise Refusal("Rename one character at a time.", at=line.name.at)
        if (other := table.named(name)) and other.id != edited[0].id:
            raise Refusal(f"{other.name} is already here.", at=line.rename.at)
        remarks.append([italic(f"Renamed from {edited[0].name}.")])
        edited = [replace(edited[0], name=name)]
    for character in edited:
        table.put(character)
    return _record_sheets(session, "Edited", edited, remarks)


async def remove(session: Session, text: Span) -> Reply:
    table = session.table
    leaving = names.find_list(table, PARSER.run(text))
    session.require_control(leaving, "remove it")
    keys = {character.id for character in leaving}
    for key in keys:
        table.remove(key)
    if table.setup.pending:
        kept = (replace(each, attacker=None) if each.attacker in keys else each for each in table.setup.pending)
        table.setup = replace(table.setup, pending=tuple(each for each in kept if each.target not in keys))
    return unseat(session, keys, f"Removed {names_of(leaving)}")


async def add_weapon(session: Session, text: Span) -> Reply:
    table = session.table
    holders, weapon = names.split_list(
        table, PARSER.run(text), lambda rest: read_weapon(PARSER.parts(rest.at), session.mean)
    )
    session.require_control(holders, "arm it")
    session.require_sight(holders)
    for holder in holders:
        weapons = with_weapon(holder.sheet.weapons, weapon)
        if len(weapons) > limits.WEAPONS:
            raise Refusal(
                f"A character has at most {limits.WEAPONS} weapons.", example="/weapon remove Knight: longsword"
            )
        table.put(replace(holder, sheet=replace(holder.sheet, weapons=weapons)))
    lines = [weapon_line(table.system, weapon), *foreign_traits(table.system, list(weapon.traits))]
    if weapon.type and not table.system.typed_damage:
        lines.append([italic(f"“{weapon.type}” is kept, but {table.system.name} has no damage types.")])
    if any(name_key(old.name) == name_key(weapon.name) for old in holders[0].sheet.weapons):
        lines.append([italic("It replaces the weapon of that name.")])
    title = f"Armed {names_of(holders)}"
    return session.confide(lambda full: Reply(title, lines * full, Tone.GOOD), title, holders, weapon.name)


def _weapon_words(rest: Run) -> Run:
    rest = rest[1:] if rest and rest.words[0].spells(":") else rest
    if not rest:
        raise Refusal("Say which weapon.", at=rest.at)
    return rest


async def remove_weapon(session: Session, text: Span) -> Reply:
    table = session.table
    holders, wanted = names.split_list(table, PARSER.run(text), _weapon_words)
    session.require_control(holders, "disarm it")
    session.require_sight(holders)
    for holder in holders:
        kept = tuple(weapon for weapon in holder.sheet.weapons if name_key(weapon.name) != wanted.key)
        if kept == holder.sheet.weapons:
            has = listed(weapon.name for weapon in kept) or "none"
            raise Refusal(f"{holder.name} has no weapon called {cited(wanted.text)}. It has {has}.", at=wanted.at)
        table.put(replace(holder, sheet=replace(holder.sheet, weapons=kept)))
    title = f"Took a weapon from {names_of(holders)}"
    return session.confide(lambda full: Reply(title, [[wanted.text]] * full), title, holders, wanted.text)
