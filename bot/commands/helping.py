"""`/help`."""

from dataclasses import replace

from bot.game.catalog import Catalog, Command
from bot.game.context import Context
from bot.replies.creatures import bestiary_overview
from bot.replies.help import command_lines, conditions_page, overview, rules_page
from bot.replies.reply import Reply
from grammar.near_misses import did_you_mean
from grammar.phrases import Phrase
from grammar.prose import cited
from grammar.refusal import Refusal

_PAGES = ("rules", "conditions")
_SYNONYMS = {"dice": "roll", "systems": "rules"}


def help_on(others: Catalog) -> Command:
    """The command that describes the others, and itself."""
    topics = (*others.top_level, *_PAGES)

    @Command(
        "help",
        "Learn the commands",
        "titled",
        ("", "attack", *_PAGES),
        suggest=lambda context, expected: () if expected.so_far else topics,
    )
    async def show_help(context: Context, typed: Phrase) -> Reply:
        topic = _SYNONYMS.get(typed.key.removeprefix("/"), typed.key.removeprefix("/"))
        found = [each for each in (*others.commands.values(), show_help) if topic in (each.name, each.name.split()[0])]
        if topic and topic not in _PAGES and not found:
            raise Refusal(
                f"I have no help on {cited(typed.text)}.{did_you_mean(topic, topics)}", at=typed.at, example="/help"
            )
        lines = [line for each in found for line in command_lines(each.name, each.summary, each.more, each.examples)]
        lines += bestiary_overview().lines[1:] if topic == "bestiary" else []
        return replace(Reply(f"/{topic}", lines) if found else _page(context, topic), private=True)

    return show_help


def _page(context: Context, topic: str) -> Reply:
    if topic:
        return (rules_page if topic == "rules" else conditions_page)(context.ruleset)
    return overview(with_players=not context.caller.is_operator)
