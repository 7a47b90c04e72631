"""`/character`."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

from bot import bestiary
from bot.commands.turns import unseat
from bot.game.catalog import Command, Group
from bot.game.completion import creature_names
from bot.game.context import Context
from bot.game.open_rolls import forget_character
from bot.game.recording import record
from bot.game.roster import numbered_names
from bot.meaning.groups import counted_name
from bot.meaning.stats import as_change, new_name, stat_key, with_entries
from bot.replies.reply import Reply
from bot.replies.sheets import SheetChange, sheets_reply, stat_hints
from bot.replies.text import Line, italic
from bot.rules import limits
from bot.rules.characters import Character
from bot.rules.naming import checked_name
from bot.rules.sheets import Sheet
from grammar.keywords import keys
from grammar.new_names import starts_sheet
from grammar.parser import Expectation
from grammar.phrases import Phrase
from grammar.refusal import Choice, Refusal
from grammar.spans import Span
from grammar.syntax import NamesLine, SheetLine, Stat
from grammar.text import name_key, typeable

GROUP = Group("character", "Add, edit and remove characters")


def _suggest_stats(context: Context, expected: Expectation) -> Iterable[str]:
    if "NEW_NAME" in expected.terminals and not expected.so_far:
        return creature_names(context)
    if "FLAG" not in expected.terminals:
        return ()
    given = {stat_key(value) for terminal, value in expected.so_far if terminal == "STAT_WORDS"}
    usual = (
        "toughness",
        "defense",
        "fort",
        "ref",
        "will",
        "ac",
        "natural",
        "dodge",
        "parry",
        "init",
        *context.ruleset.traits,
    )
    return [stat for stat in usual if stat_key(stat) not in given and stat not in keys("FLAG")]


def _offers(context: Context, expected: Expectation, key: str) -> bool:
    only_in_edit = key in ("name", "visible", "onstage") and context.request.command == "character add"
    return not only_in_edit and (key not in keys("FLAG") or key in context.ruleset.traits)


def _stat_follows(context: Context, rest: Phrase, after_name: bool) -> bool:
    word = rest.words[0]
    has_value = bool(rest[1:]) and rest.words[1].key.lstrip("+-=")[:1].isdigit()
    return not word.is_number and (word.quoted or word.text.islower() or has_value or starts_sheet(rest))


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
    follows=_stat_follows,
    suggest=_suggest_stats,
    offers=_offers,
    summons=True,
)
async def add(context: Context, line: SheetLine) -> Reply:
    draft, typed = context.draft, line.names[0]
    if line.rename:
        raise Refusal("“name” renames a character, so it belongs in /character edit.", at=line.rename.at)
    name, line = _name_and_copies(context, line)
    if line.copies is not None and not 1 <= line.copies <= limits.CHARACTERS:
        raise Refusal(f"A group has from 1 to {limits.CHARACTERS} members.")
    context.weigh(line.copies or 1)
    if not line.copies and (existing := context.names.exactly(name)):
        raise Refusal(
            f"{existing.name} is already here.",
            at=typed.at,
            example=f"/character edit {typed.line}" if line.entries else "/status",
        )
    template, remarks = _template(context, line, name), list[Line]()
    if template:
        remarks.append(
            [italic(f"Copied from {template.name if template.id else context.creatures.home_of(template)}.")]
        )
        name = template.name if not template.id and name_key(template.name) == name_key(name) else name
    elif len(line.entries) == 1 and (namesake := bestiary.listing(name_key(name))):
        remarks.append([italic(f"That is its whole sheet. To start from the bestiary's, add from {namesake.name}.")])
    sheet = with_entries(template.sheet if template else Sheet(), line.entries, context.ruleset)
    owner = None if context.permissions.is_gm else context.caller.id
    blank = _with_role(context, Character(0, name, sheet, owner, bool(template and template.hidden)), line)
    wanted = numbered_names(draft, name, line.copies) if line.copies else [name]
    added = [draft.add(replace(blank, name=checked_name(each, typed.at))) for each in wanted]
    change = SheetChange("Added", added, remarks + stat_hints(context.ruleset, sheet, line.entries))
    return record_sheets(context, change, template)


def _stands_alone(line: SheetLine) -> bool:
    return any(stat_key(entry.name) in ("toughness", "fort") for entry in line.entries)


def _name_and_copies(context: Context, line: SheetLine) -> tuple[str, SheetLine]:
    typed = line.names[0]
    if line.copies is not None:
        return new_name(typed), line
    are_minions = any(entry.at.text.lower() == "minions" for entry in line.entries)
    if typed.text.isdecimal() and are_minions:
        return "Minion", replace(line, copies=int(typed.text[:9]))

    def is_creature(name: str) -> bool:
        """A line that gives its own sheet, or adds to a group, is not asking for one."""
        key, is_own = name_key(name), line.source or _stands_alone(line)
        return bool(not is_own and not context.names.members(key) and context.creatures.get(key))

    counted = counted_name(typed, is_creature, sure=are_minions)
    return (counted[0], replace(line, copies=counted[1])) if counted else (new_name(typed), line)


def _source(context: Context, name: Phrase) -> Character:
    source = context.names.find(name, summon=True)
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
        raise _no_template(context, line.names[0].at, name)
    context.permissions.require_sight([found])
    return found


def _no_template(context: Context, at: Span, name: str) -> Refusal:
    message, new = f"{name} is not in the bestiary, so it needs toughness or a fort save.", f"{at.text} toughness 4"
    hint, close = context.creatures.hint(name)
    if not close:
        return Refusal(message + hint, example=at.replaced(new))
    choices = [Choice(each, at.replaced(typeable(each))) for each in close if at.text == name]
    choices.append(Choice(f"A new {name}", at.replaced(new)))
    return Refusal(message + hint, choices=choices)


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
    follows=_stat_follows,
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
    edited = [
        replace(each, sheet=with_entries((source or each).sheet, line.entries, context.ruleset)) for each in roles
    ]
    remarks = stat_hints(context.ruleset, edited[0].sheet, line.entries)
    remarks += _change_hints(characters[0].sheet, line)
    if line.rename:
        remarks.append([italic(f"Renamed from {edited[0].name}.")])
        edited = [_renamed(context, edited, line.rename)]
    for character in edited:
        context.draft.put(character)
    return record_sheets(context, SheetChange("Edited", edited, remarks, characters), source)


def _change_hints(old: Sheet, line: SheetLine) -> list[Line]:
    """`toughness +2` sets it, as a sheet is written. Where that is a steep drop, it was probably meant to add."""
    signed = (each for each in line.entries if isinstance(each, Stat) and each.signed and not each.relative)
    return [
        [italic(f"That set {each.name} to {value}. To change it by that much, write {as_change(value)}.")]
        for each in signed
        if (value := each.value) and (key := stat_key(each.name)) != "defense"  # whose sign makes it a bonus on 10
        if old.stats.get(key, 0) > 2 * abs(value)
    ]


def _renamed(context: Context, characters: Sequence[Character], typed: Phrase) -> Character:
    name = new_name(typed)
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
    forget_character(context.draft, {each.id for each in leaving})
    return unseat(context, leaving, "Removed {}")
