"""`/help`."""

from dataclasses import replace

from bot.game.catalog import Catalog, Command
from bot.game.context import Context
from bot.game.request import SlowAnswer
from bot.replies.creatures import bestiary_overview
from bot.replies.help import command_lines, conditions_page, overview, rules_page
from bot.replies.reply import Reply
from bot.rulesets import ruleset_of
from bot.storage.database import StorageError
from grammar.near_misses import did_you_mean
from grammar.prose import cited
from grammar.refusal import Refusal
from grammar.syntax import Name

_PAGES = ("rules", "conditions")
_SYNONYMS = {"dice": "roll", "systems": "rules"}
_NO_DATABASE = "I cannot reach my database, so this is the default system, which may not be this campaign's."


def help_on(others: Catalog) -> Command:
    """The command that describes the others, and itself."""
    topics = (*others.top_level, *_PAGES)

    @Command(
        "help",
        "Learn the commands",
        "titled",
        ("", "attack", *_PAGES),
        suggest=lambda context, expected: () if expected.so_far else topics,
        stands_alone=True,
    )
    async def show_help(context: Context, typed: Name) -> Reply | SlowAnswer:
        topic = _SYNONYMS.get(typed.key.removeprefix("/"), typed.key.removeprefix("/"))
        if topic in _PAGES:
            return SlowAnswer(lambda run: _system_page(context, topic), lambda page: page, private=True)
        found = [each for each in (*others.commands.values(), show_help) if topic in (each.name, each.name.split()[0])]
        if topic and not found:
            raise Refusal(
                f"I have no help on {cited(typed.text)}.{did_you_mean(topic, topics)}", at=typed.at, example="/help"
            )
        lines = [line for each in found for line in command_lines(each.name, each.summary, each.more, each.examples)]
        lines += bestiary_overview().lines[1:] if topic == "bestiary" else []
        page = Reply(f"/{topic}", lines) if found else overview(with_players=not context.caller.is_operator)
        return replace(page, private=True)

    return show_help


async def _system_page(context: Context, topic: str) -> Reply:
    page = rules_page if topic == "rules" else conditions_page
    try:
        return page(ruleset_of((await context.store.load(context.place)).charter))
    except StorageError:
        usual = page(context.ruleset)
        return replace(usual, lines=[[_NO_DATABASE], *usual.lines])
