"""`/macro`."""

from bot.game.catalog import Command, Control, Group
from bot.game.context import Context
from bot.game.recording import record
from bot.game.rolls import own_macros, with_d20, with_macro
from bot.replies.reply import ButtonKind, Reply, page_of
from bot.replies.rolls import macro_saved_reply, macros_reply
from bot.rules.naming import checked_name
from grammar.dice_nodes import Reference, references_in
from grammar.lexicon import COMMON_STATS, KNOWN_STATS, stat_key
from grammar.limits import LINE
from grammar.near_misses import did_you_mean
from grammar.prose import cited
from grammar.refusal import Refusal
from grammar.rolls import parse_rolls
from grammar.syntax import MacroLine, Name
from grammar.text import name_key

_MACROS_A_PAGE = 15

GROUP = Group("macro", "Save your own rolls", "list")


@Command(
    "macro add",
    "Save a roll under a one-word name",
    "macro_add",
    ("stealth 1d20+7",),
    "A name, then the roll",
    offers=lambda context, expected, key: False,
)
async def add(context: Context, line: MacroLine) -> Reply:
    key = checked_name(name_key(line.name.text), line.name)
    if not _is_a_word(line.name.text):
        raise Refusal(
            "A macro's name is one word that starts with a letter, and is not dice or a keyword.", at=line.name
        )
    saved = with_d20(with_macro(context, line.roll))
    if len(str(saved)) > LINE:
        raise Refusal(f"Written out, that roll is longer than {LINE:,} characters.")
    stats = {
        *KNOWN_STATS,
        *COMMON_STATS,
        *(stat for each in context.names.everyone() if context.viewer.sees(each) for stat in each.sheet.stats),
    }
    for word in references_in(saved.written):
        if not any(stat.replace(" ", "_").startswith(stat_key(word.name)) for stat in stats):
            raise Refusal(f"{cited(word.name)} is not dice, or one of your macros, or a stat of anyone's.", at=word.at)
    reply = macro_saved_reply(key, str(saved), own_macros(context).get(key))
    context.draft.set_macros({(context.caller.id, key): str(saved)})
    return record(context, reply)


def _is_a_word(text: str) -> bool:
    try:
        return isinstance(parse_rolls(text)[0].roll.written, Reference)
    except Refusal:
        return False


@Command(
    "macro remove",
    "Remove one of your macros",
    "titled",
    ("stealth",),
    "The macro's name",
    suggest=lambda context, expected: () if expected.so_far else own_macros(context),
)
async def remove(context: Context, name: Name) -> Reply:
    own = own_macros(context)
    key = next((each for each in own if name_key(each) == name.key), None)
    if key is None:
        raise Refusal(f"{cited(name.text)} is not one of your macros.{did_you_mean(name.text, own)}", at=name.at)
    context.draft.set_macros({(context.caller.id, key): None})
    return record(context, Reply(f"Removed {key}", private=True, summary="Removed a macro"))


@Command("macro list", "List your macros")
async def list_macros(context: Context, line: None) -> Reply:
    return _page(context, 1)


@Control(ButtonKind.MACROS)
async def page_clicked(context: Context, number: int) -> Reply:
    return _page(context, number)


def _page(context: Context, number: int) -> Reply:
    own = own_macros(context)
    reply = macros_reply(
        own, page_of(list(own.items()), number, _MACROS_A_PAGE if context.request.has_buttons else None)
    )
    reply.turns_page = context.clicked
    return reply
