"""Suggestions for a half-typed line. The grammar says what may come next, and the command fills in the words."""

from collections.abc import Awaitable, Iterable

from bot import bestiary
from bot.game.catalog import Command
from bot.game.context import Context
from grammar.lexicon import keys, spellings
from grammar.parser import expectation
from grammar.phrases import phrase_in
from grammar.spans import whole
from grammar.text import checked_line, name_key, quoted

_WORDS_BACK = 5  # what is being typed may have begun a few words back, as in "vs Orc Ch"
# The roles whose words are offered, in order. Those that only join or point are left to be typed.
_OFFERED = (
    "VS", "BY", "TYPE", "HIT", "REACH", "AFFLICTION", "WEAKEN", "PENETRATING", "OUTCOME", "DC", "SAVE_BY", "SWITCH",
    "ANYWAY", "COMPARE", "ROLLED", "TOTAL", "CONFIRM_DIE", "SIMULATION", "SAVE", "FLAG", "FROM", "RENAME", "MINE",
    "OWNER", "NOBODY", "STAGING", "UNIT", "OVERNIGHT", "TOGETHER", "SECRET", "EDGE", "ME", "GM_CHANGE", "CLASH",
    "HIDDEN", "EXPORT_KIND", "FULL",
)  # fmt: skip


async def complete(command: Command, context: Context) -> list[str]:
    text = context.request.text
    line = checked_line(text)
    line += " " * bool(line and text[-1].isspace())
    words = phrase_in(whole(line))
    if line[words.at.end :].strip() or (not words and line):
        return []  # within a note
    starts = [word.at.start for word in words.words[-_WORDS_BACK:] if not word.is_mark]
    starts += [len(line)] if not line or line[-1] in " ,:" else []
    found: dict[str, None] = {}
    for start in starts:
        typed = name_key(line[start:]).lstrip('"') + " " * (line.endswith(" ") and start < len(line))
        lead = line[:start] + " " * (line[:start][-1:] in (",", ":"))
        found |= {
            lead + option: None
            for option in await _options(command, context, lead)
            if name_key(option).lstrip('"').startswith(typed)
        }
    if not line:
        return _openings(command.in_system(context.ruleset), found)
    # Enter picks the first suggestion, so a line that is already whole must come first.
    if found and line.endswith(" "):
        found = {line.rstrip(): None} | found
    return sorted(found, key=lambda each: name_key(each) != name_key(line))


def _openings(command: Command, found: Iterable[str]) -> list[str]:
    """For an empty line. Enter picks the first, so nothing drastic leads, as `all` or an undo's `3` would."""
    options = sorted((each for each in found if each != "confirm"), key=lambda each: each == "all")
    if options or "" in command.examples:
        return options
    return [example for example in command.examples if "@" not in example]


async def _options(command: Command, context: Context, lead: str) -> list[str]:
    expected = (
        expectation(command.rule_for(context, lead), lead, command.table(context)) if command.takes_text else None
    )
    if expected is None:
        return []
    own = command.suggest(context, expected) if command.suggest else ()
    options = list(await own if isinstance(own, Awaitable) else own)
    if "NAME" in expected.roles:
        options += _cast(context, creatures=command.from_bestiary and not expected.follows("BY"))
    used = {token.value for token in expected.so_far}
    keywords = (key for role in _OFFERED if role in expected.roles for key in keys(role))
    # Once an attack has anything in it, its target is the likeliest thing to come.
    options = ["vs"] * bool(expected.so_far and "VS" in expected.roles and command.from_bestiary) + options
    return options + [
        key for key in keywords if key not in used and (not command.offers or command.offers(context, expected, key))
    ]


def _cast(context: Context, *, creatures: bool) -> list[str]:
    cast = context.names.everyone()
    stems = (each.name.rpartition(" ") for each in cast)
    groups = dict.fromkeys(f"all {stem}" for stem, _, number in stems if stem and number.isdigit())
    return [*(in_a_line(each.name) for each in cast), *groups, *(creature_names(context) if creatures else ())]


def creature_names(context: Context) -> list[str]:
    """The bestiary's names are plain words, so they need no quotes."""
    return [*map(in_a_line, context.creatures.library.names), *bestiary.names()]


def in_a_line(name: str) -> str:
    """The name, in quotes if the grammar would otherwise read part of it as something else."""
    key = name_key(name)
    needs_quotes = (
        key[0] == "'"
        or any(mark in key for mark in ',:"')
        or {*key.split()} & {*spellings("VS"), *spellings("BY"), "#"}
    )
    return quoted(name) if needs_quotes else name
