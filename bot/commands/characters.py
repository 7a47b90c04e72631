"""`/character`."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

from bot import bestiary
from bot.commands.starting import sheet_buttons
from bot.commands.turns import unseat
from bot.formats.sheet_lines import as_change, with_entries
from bot.formats.weapon_lines import saved_from
from bot.game.catalog import Command, Group
from bot.game.completion import creature_names
from bot.game.context import Context
from bot.game.examples import style_of
from bot.game.names import numbered_names
from bot.game.open_rolls import drop_pending_rolls
from bot.game.recording import record
from bot.replies.reply import Reply
from bot.replies.sheets import SheetChange, sheets_reply, stat_hints
from bot.replies.text import Line, code, italic
from bot.rules import limits
from bot.rules.characters import Character
from bot.rules.naming import checked_name
from bot.rules.rerolls import with_points
from bot.rules.ruleset import Ruleset
from bot.rules.sheets import Sheet
from bot.rules.stats import stat_title
from bot.rulesets import plays
from grammar.lexicon import keys, stat_key
from grammar.parser import Expectation
from grammar.printer import printed
from grammar.refusal import Choice, Refusal, mend
from grammar.syntax import Name, NamesLine, SheetLine, Stat, WeaponLine
from grammar.text import name_key, typeable

GROUP = Group(
    "character",
    "Add, edit and remove characters",
    elsewhere=(
        ("(?:show|view|sheet|list)( .*)?", r"/status\1"),
        ("rename (.+?) (?:to|as) (.+)", r"/character edit \1 name \2"),
        ("(?:new|create) (.+)", r"/character add \1"),
        ("(?:set|update) (.+)", r"/character edit \1"),
        ("delete (.+)", r"/character remove \1"),
    ),
)


def _suggest_stats(context: Context, expected: Expectation) -> Iterable[str]:
    if "NEW_NAME" in expected.roles and not expected.so_far:
        return creature_names(context)
    if "FLAG" not in expected.roles or expected.follows("STAT", "ABILITY", "SKILL"):
        return ()
    given = {token.value for token in expected.so_far}
    usual = (*style_of(context.ruleset).stats, *context.ruleset.sheet_stats)
    return [stat for stat in usual if stat_key(stat) not in given and stat not in keys("FLAG")]


def _offers(context: Context, expected: Expectation, key: str) -> bool:
    only_in_edit = key in ("name", "visible", "onstage") and context.request.command == "character add"
    return not only_in_edit and (key not in keys("FLAG") or plays(context.ruleset, key))


@Command(
    "character add",
    "Add a character, a group, or a creature from the bestiary or your library",
    "character_add",
    (
        "Knight toughness 6 defense 15 mine",
        "Ogre",
        "Goblin x4",
        "Bolt fort +5 ref +8 will +3 ac 18 stealth +7",
        "Golem toughness 10 dr 5/magic resist fire 10 hidden",
        "Grok from Ogre",
    ),
    "A name, then its stats",
    "A sheet needs toughness, or fort (with natural armor). Optional: ac or defense, dodge, parry, ref, will, init, "
    "any skill with its bonus, mine, owner @player, hidden and offstage. Put a name in quotes if it holds a keyword. "
    "See /help rules and /bestiary.",
    suggest=_suggest_stats,
    offers=_offers,
    from_bestiary=True,
)
async def add(context: Context, line: SheetLine) -> Reply:
    draft, typed = context.draft, line.names[0]
    if line.rename:
        raise Refusal("“name” renames a character, so it belongs in /character edit.", at=line.rename.at)
    name = checked_name(typed.text, typed.at)
    if line.copies is not None and not 1 <= line.copies <= limits.CHARACTERS:
        raise Refusal(f"A group has from 1 to {limits.CHARACTERS} members.")
    context.weigh(line.copies or 1)
    if not line.copies and (existing := context.names.exactly(name)):
        raise Refusal(
            f"{existing.name} is already here.",
            at=typed.at,
            example="/status",
            choices=[Choice("Edit it", f"/character edit {typed.at.line}")] * bool(line.entries),
        )
    template, remarks = _template(context, line, name), list[Line]()
    if template:
        remarks.append(
            [italic(f"Copied from {template.name if template.id else context.creatures.home_of(template)}.")]
        )
        name = template.name if not template.id and name_key(template.name) == name_key(name) else name
    elif len(line.entries) == 1 and (namesake := bestiary.listing(name_key(name))):
        remarks.append([italic(f"That is its whole sheet. To start from the bestiary's, add from {namesake.name}.")])
    sheet = _with_line(context, template.sheet if template else Sheet(), line)
    owner = None if context.permissions.is_gm else context.caller.id
    blank = _with_role(context, Character(0, name, sheet, owner, bool(template and template.hidden)), line)
    wanted = numbered_names(draft, name, line.copies) if line.copies else [name]
    added = [draft.add(replace(blank, name=checked_name(each, typed.at))) for each in wanted]
    if draft.encounter and not blank.offstage:
        who = f"all {name}" if line.copies and wanted[0].endswith(" 1") else ", ".join(map(typeable, wanted[:3]))
        remarks.append(["For a place in this fight's order: ", code(f"/initiative add {who}")])
    change = SheetChange("Added", added, remarks + stat_hints(context.ruleset, sheet, line.entries))
    reply = record_sheets(context, change, template)
    reply.buttons[:0] = sheet_buttons(added)
    return reply


def _stands_alone(line: SheetLine) -> bool:
    return any(entry.name in ("toughness", "fort", "sta") for entry in line.entries)


def _source(context: Context, name: Name) -> Character:
    """A whole name, here or in the bestiary, comes before part of one."""
    creature = None if context.names.exactly(name.text) else context.creatures.get(name.key)
    source = creature or context.names.find(name, from_bestiary=True)
    context.permissions.require_sight([source])
    return source


def _template(context: Context, line: SheetLine, name: str) -> Character | None:
    """Whose sheet a new character starts from."""
    if line.source:
        return _source(context, line.source)
    if _stands_alone(line):
        return None
    key = name_key(name)
    member = next(reversed(context.names.members(key)), None) if line.copies else None
    found = member or context.creatures.get(key)
    if found is None:
        raise _no_template(context, line, name)
    context.permissions.require_sight([found])
    return found


def _no_template(context: Context, line: SheetLine, name: str) -> Refusal:
    hint, close = context.creatures.hint(name)
    choices = [Choice(each, printed(replace(line, names=(Name(each),)))) for each in close]
    message = f"{name} is not in the bestiary, so it needs toughness or a fort save, as in toughness 4.{hint}"
    return Refusal(message, example="", choices=choices)


def _with_line(context: Context, sheet: Sheet, line: SheetLine) -> Sheet:
    sheet = with_entries(sheet, line.entries, context.ruleset)
    if line.weapon:
        sheet = sheet.with_saved(saved_from(context.ruleset, WeaponLine((), "attack", (line.weapon,)), context.mean))
    return sheet


def _with_role(context: Context, character: Character, line: SheetLine) -> Character:
    owner = character.owner
    if line.owner:
        owner = context.caller.id if line.owner.user == "me" else line.owner.user
        if owner != character.owner:
            context.permissions.require_gm("change who owns a character")
    if line.hidden is not None:
        context.permissions.require_gm("hide or reveal a character")
    hidden = character.hidden if line.hidden is None else line.hidden
    return replace(
        character, owner=owner, hidden=hidden, offstage=character.offstage if line.offstage is None else line.offstage
    )


def record_sheets(context: Context, change: SheetChange, source: Character | None) -> Reply:
    """If any sheet in it is hidden, the table is told nothing at all."""
    exposes = [*change.characters, *([source] if source and source.id else [])]
    return record(
        context, partial(sheets_reply, context.ruleset, change), change.characters, exposes=exposes, announce=False
    )


@Command(
    "character edit",
    "Change a character's stats, name or owner",
    "character_edit",
    (
        "Knight defense 16",
        "Knight hero +=1",
        "all Goblin will 0",
        "Adept owner @player",
        "Adept name Mira",
        "Ogre visible",
        "Ogre toughness none",
    ),
    "A name, then what changes",
    "A number sets a stat, whatever its sign. += and -= change one, and none clears it.",
    suggest=_suggest_stats,
    offers=_offers,
)
async def edit(context: Context, line: SheetLine) -> Reply:
    characters = context.names.find_list(line.names)
    if line == SheetLine(line.names) or line.copies is not None:
        raise Refusal("Say what to change: a stat, name, owner, hidden or offstage.")
    context.permissions.require_control(characters, "edit it")
    context.permissions.require_sight(characters)
    source = _source(context, line.source) if line.source else None
    # A hidden character's numbers stay hidden on whoever is given them.
    roles = [
        _with_role(context, replace(each, hidden=each.hidden or bool(source and source.hidden)), line)
        for each in characters
    ]
    if (points := context.ruleset.rerolls) and any(entry.name == points.stat for entry in line.entries):
        roles = [with_points(context.ruleset, each) for each in roles]  # a change counts from those it starts with
    _check_signed_defense(context.ruleset, characters, line)
    edited = [replace(each, sheet=_with_line(context, (source or each).sheet, line)) for each in roles]
    remarks = stat_hints(context.ruleset, edited[0].sheet, line.entries)
    remarks += _change_hints(characters[0].sheet, line)
    if line.rename:
        remarks.append([italic(f"Renamed from {edited[0].name}.")])
        edited = [_renamed(context, edited, line.rename)]
    context.draft.put_all(edited)
    return record_sheets(context, SheetChange("Edited", edited, remarks, characters), source)


def _check_signed_defense(ruleset: Ruleset, characters: Sequence[Character], line: SheetLine) -> None:
    """No sheet signs an Armor Class, nor a d20 sheet its Defense. So `ac +2` on one that has it may be a change."""
    names = ("ac", "defense") if ruleset.abilities == "scores" and not line.entries[1:] else ("ac",)
    for entry in line.entries:
        has_it = entry.name in names and any(entry.name in each.sheet.stats for each in characters)
        if has_it and isinstance(entry, Stat) and entry.signed and not entry.relative and entry.value:
            choices = [mend(entry.at, f"{entry.name} {each}") for each in (as_change(entry.value), 10 + entry.value)]
            message = f"Does {entry.value:+} change its {stat_title(entry.name)}, or is it a bonus on 10?"
            raise Refusal(message, choices=choices)


def _change_hints(old: Sheet, line: SheetLine) -> list[Line]:
    """`toughness +2` sets it, as a sheet is written. Where that is a steep drop, it was probably meant to add."""
    signed = (each for each in line.entries if isinstance(each, Stat) and each.signed and not each.relative)
    return [
        [italic(f"That set {each.name} to {value}. To change it by that much, write {as_change(value)}.")]
        for each in signed
        if (value := each.value) and each.name != "defense"  # whose sign makes it a bonus on 10
        if old.stats.get(each.name, 0) > 2 * abs(value)
    ]


def _renamed(context: Context, characters: Sequence[Character], typed: Name) -> Character:
    name = checked_name(typed.text, typed.at)
    if characters[1:]:
        raise Refusal("Rename one character at a time.", at=typed.at)
    if (other := context.draft.named(name)) and other.id != characters[0].id:
        raise Refusal(
            f"{other.name} is already here." if context.viewer.knows(other) else "That name cannot be used here.",
            at=typed.at,
        )
    return replace(characters[0], name=name)


@Command("character remove", "Remove characters", "characters", ("Ogre", "all Goblin"), "Who to remove")
async def remove(context: Context, line: NamesLine) -> Reply:
    leaving = context.names.find_list(line.names)
    context.permissions.require_control(leaving, "remove it")
    for character in leaving:
        context.draft.remove(character.id)
    drop_pending_rolls(context.draft, {each.id for each in leaving})
    return unseat(context, leaving, "Removed {}")
