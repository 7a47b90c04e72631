"""`/library`."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from bot.formats.spreadsheet import write_csv
from bot.game.catalog import Command, Group
from bot.game.context import Context
from bot.replies.reply import File, Reply, Tone
from bot.replies.sheets import figures, sheet_lines
from bot.replies.text import Line, bold, code, small
from bot.rules import limits
from bot.rules.characters import Character
from bot.rules.naming import stem_of
from bot.rules.ruleset import Ruleset
from bot.storage.library import LibraryWrite
from grammar.near_misses import did_you_mean
from grammar.parser import Expectation
from grammar.prose import cited, listed
from grammar.refusal import Refusal
from grammar.syntax import Name, Names, NamesLine
from grammar.text import name_key, typeable

GROUP = Group("library", "Keep your characters, for any campaign", "list")


@Command(
    "library save",
    "Keep a character's sheet, for any campaign",
    "characters",
    ("Knight", "Thug, Madame Hex"),
    "Who to keep",
    "It keeps the sheet and weapons, without damage or conditions. In any campaign, /character add and its name "
    f"brings it in. Only you see your library, which holds {limits.LIBRARY} characters.",
)
async def save(context: Context, line: NamesLine) -> Reply:
    library, kept = context.creatures.library, _to_keep(context, line.names)
    old = [found for each in kept if (found := library.get(name_key(each.name)))]
    count = len(library.names) + len(kept) - len(old)
    if count > limits.LIBRARY:
        raise Refusal(
            f"A library holds at most {limits.LIBRARY} characters, and that would make {count}.",
            example="/library list",
        )
    context.library_write = LibraryWrite(context.caller.id, kept=kept)
    context.save(context.draft)  # so that it is kept only if the campaign is still as it was read
    sheets = {name_key(each.name): each.sheet for each in kept}
    replaced = [each for each in old if each.sheet != sheets[name_key(each.name)]]
    return _with_copy(context, kept_reply(context.ruleset, kept, replaced, count), replaced)


def _to_keep(context: Context, names: Names) -> list[Character]:
    roster, kept = context.names, dict[str, Character]()
    roster.check_groups(names)
    for name in names:
        members = [] if roster.exactly(name.text) else roster.members(name.key)
        group = members if _are_copies(members) else roster.find_several(name)
        context.permissions.require_sight(group)
        if _are_copies(group):
            group = [replace(group[0], name=stem_of(group[0].name), hidden=any(each.hidden for each in group))]
        kept |= {name_key(each.name): Character(0, each.name, each.sheet, hidden=each.hidden) for each in group}
    return list(kept.values())


def _are_copies(group: Sequence[Character]) -> bool:
    """Thug 1 to Thug 6 are kept once, as Thug."""
    kinds = [(stem_of(each.name), each.sheet) for each in group]
    return bool(kinds[1:]) and all(each == kinds[0] for each in kinds)


def _with_copy(context: Context, reply: Reply, lost: Sequence[Character]) -> Reply:
    """A library is outside every campaign's log, so this file is the way back."""
    if lost and context.request.has_buttons:
        reply.file = File("old-sheets.csv", write_csv(lost))
        reply.lines.append(["/undo does not reach your library, but /import reads the old sheet from this file."])
    return reply


def _suggest_kept(context: Context, expected: Expectation) -> Iterable[str]:
    return () if expected.so_far else map(typeable, context.creatures.library.names)


def _kept(context: Context, name: Name) -> Character:
    library = context.creatures.library
    if found := library.get(name.key):
        return found
    message = f"Your library has no {cited(name.text)}.{did_you_mean(name.text, library.names)}"
    raise Refusal(message, at=name.at, example="/library list")


@Command(
    "library remove",
    "Take a character out of your library",
    "titled",
    ("Thug",),
    "Who to take out",
    suggest=_suggest_kept,
)
async def remove(context: Context, name: Name) -> Reply:
    leaving = _kept(context, name)
    context.library_write = LibraryWrite(context.caller.id, removed=[leaving.name])
    reply = _reply(f"Removed {leaving.name} from your library", sheet_lines(context.ruleset, leaving), [leaving])
    return _with_copy(context, reply, [leaving])


@Command(
    "library list", "List your library, or show one of its sheets", "titled", ("", "Knight"), suggest=_suggest_kept
)
async def list_kept(context: Context, name: Name) -> Reply:
    if name:
        kept = _kept(context, name)
        return _reply(kept.name, [*sheet_lines(context.ruleset, kept), _how_to_add(kept)], [kept])
    library = context.creatures.library
    return library_reply(context.ruleset, [each for name in library.names if (each := library.get(name_key(name)))])


_WITH_FIGURES = 30


def _reply(title: str, lines: list[Line], characters: Sequence[Character], tone: Tone = Tone.PLAIN) -> Reply:
    return Reply(title, lines, tone, {"names": [each.name for each in characters]}, private=True)


def _how_to_add(character: Character) -> Line:
    hidden = " Where you are the GM, it arrives hidden." * character.hidden
    return ["In any campaign, ", code(f"/character add {typeable(character.name)}"), f" brings it in.{hidden}"]


def kept_reply(ruleset: Ruleset, kept: Sequence[Character], replaced: Sequence[Character], count: int) -> Reply:
    lines = [] if kept[1:] else sheet_lines(ruleset, kept[0])
    lines += [_how_to_add(kept[0]), small(f"Your library holds {count} of {limits.LIBRARY}.")]
    if replaced:
        lines.append([bold(f"That replaces your earlier {listed((each.name for each in replaced), most=10)}.")])
        lines += [] if replaced[1:] else sheet_lines(ruleset, replaced[0])
    return _reply(f"Saved {listed((each.name for each in kept), most=3)} to your library", lines, kept, Tone.GOOD)


def library_reply(ruleset: Ruleset, kept: Sequence[Character]) -> Reply:
    lines: list[Line]
    if not kept:
        lines = [["It is empty. ", code("/library save Knight"), " keeps a character for any campaign."]]
    elif kept[_WITH_FIGURES:]:
        lines = [[", ".join(each.name for each in kept[start : start + 20])] for start in range(0, len(kept), 20)]
    else:
        lines = [[bold(each.name), f" {figures(ruleset, each.sheet)}" + " · hidden" * each.hidden] for each in kept]
    lines += [_how_to_add(each) for each in kept[:1]]
    return _reply(f"Your library · {len(kept)} of {limits.LIBRARY}", lines, kept)
