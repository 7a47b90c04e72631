"""`/help`."""

from collections.abc import Iterable
from dataclasses import replace

from bot.game.catalog import Catalog, Command
from bot.game.context import Context
from bot.game.request import SlowAnswer
from bot.replies.action_result import outcome_label
from bot.replies.creatures import bestiary_overview
from bot.replies.reply import Reply
from bot.replies.systems import band_lines
from bot.replies.text import Line, bold, code, joined
from bot.rules.ruleset import Ruleset
from bot.rulesets import SYSTEMS, ruleset_of
from bot.storage.database import StorageError
from grammar.near_misses import did_you_mean
from grammar.prose import cited, listed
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


_FIRST_FIGHT = (
    ("/character add Knight toughness 6 defense 15 mine", "for each player"),
    ("/weapon add Knight: longsword 1d8+3 hit +6", ""),
    ("/character add Goblin x4", "from the bestiary"),
    ("/initiative start", ""),
    ("/attack longsword vs Goblin 1", "and then /next"),
    ("/initiative end", "and then /rest 1 hour"),
)
_TOPICS = {
    "Dice": "roll check macro odds simulate fairness",
    "Fights": "attack action initiative next status condition exert save reroll",
    "Damage": "mark heal rest undo redo log recap",
    "Setting up": "character weapon bestiary library import export campaign forget",
}


def overview(*, with_players: bool) -> Reply:
    lines: list[Line] = [
        ["Dice and damage for games with no hit points. Try ", code("/attack 4d6+2 lethal vs Ogre"), "."]
    ]
    lines.append([bold("A first fight")])
    lines += [[code(line), f" {why}".rstrip()] for line, why in _FIRST_FIGHT]
    lines += [[code("/campaign gm me"), " limits players to their own characters."]] * with_players
    lines += [[bold(topic), " " + " ".join(f"/{name}" for name in names.split())] for topic, names in _TOPICS.items()]
    pages = joined(code(f"/help {page}") for page in ("rules", "conditions", "bestiary"))
    return Reply("Toughness", [*lines, [code("/help attack"), " explains a command. See also ", *pages, "."]])


def command_lines(name: str, summary: str, more: str, examples: Iterable[str]) -> list[Line]:
    typed: list[Line] = [[code(f"/{name} {example}".strip())] for example in examples]
    return [[bold(f"{summary}."), f" {more}".rstrip()], *typed]


def rules_page(ruleset: Ruleset) -> Reply:
    lines: list[Line] = [[ruleset.summary], *band_lines(ruleset)]
    meanings = [(outcome_label(name), meaning) for name, meaning in ruleset.outcomes.items() if meaning]
    lines += [[bold(f"{label.capitalize()}."), f" {meaning}"] for label, meaning in meanings]
    lines += [[bold(f"{name}."), f" {text}"] for name, text in ruleset.guide.items()]
    lines += [[bold("Left to the GM:"), f" {ruleset.left_to_the_gm}."]] if ruleset.left_to_the_gm else []
    lines.append(
        [
            code("/help conditions"),
            " lists the conditions. ",
            code("/campaign system"),
            f" chooses {listed(SYSTEMS, 'or')}, and ",
            code("/campaign rule"),
            " lists the options.",
        ]
    )
    return Reply(ruleset.title + f" ({ruleset.name})" * (ruleset.title != ruleset.name), lines)


def conditions_page(ruleset: Ruleset) -> Reply:
    given_by_actions = {action.gives for action in ruleset.actions.values()}
    rules = sorted((name, rule) for name, rule in ruleset.rules.items() if rule.listed and name not in given_by_actions)
    lines: list[Line] = [[bold(f"{name.capitalize()}."), f" {rule.meaning}"] for name, rule in rules]
    own: Line = ["Any other is your own: ", code("/condition add Ann: force field toughness +4 10 rounds")]
    return Reply(f"Conditions in {ruleset.name}", [*lines, own])
