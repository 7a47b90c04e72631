"""`/help`."""

from collections.abc import Callable

from bot.game.catalog import COMMANDS, TOP_LEVEL
from bot.game.session import Session
from bot.replies.attacks import outcome_label
from bot.replies.characters import figures
from bot.replies.reply import Reply
from bot.replies.text import Line, bold, code, italic
from bot.rules.systems import SYSTEMS
from bot.sheets import bestiary
from grammar.near_misses import did_you_mean
from grammar.prose import cited, listed
from grammar.refusal import Refusal
from grammar.spans import Span
from grammar.text import name_key

_FIRST_FIGHT = (
    ("/character add Knight toughness 6 defense 15 mine", "for each player"),
    ("/weapon add Knight: longsword 1d8+3 hit +6", ""),
    ("/character add Goblin x4", "from the bestiary"),
    ("/initiative start", ""),
    ("/attack longsword vs Goblin 1", "and then /next"),
    ("/initiative end", "and then /rest 1 hour"),
)
_TOPICS = {
    "Dice": "roll macro odds simulate fairness",
    "Fights": "attack initiative next status condition exert save reroll",
    "Damage": "mark heal rest undo log",
    "Setting up": "character weapon import export campaign forget",
}


async def show_help(session: Session, text: Span) -> Reply:
    topic = name_key(text.text).removeprefix("/")
    topic = {"dice": "roll", "systems": "rules"}.get(topic, topic)
    pages: dict[str, Callable[[], Reply]] = {
        "": lambda: _overview(session),
        "bestiary": _bestiary,
        "rules": lambda: _rules(session),
    }
    reply = pages[topic]() if topic in pages else _commands(topic, text)
    reply.private = True
    return reply


def _overview(session: Session) -> Reply:
    lines: list[Line] = [["Dice and damage for games with no hit points. Try ", code(COMMANDS["attack"].example), "."]]
    lines.append([bold("A first fight")])
    lines += [[code(line), f" {why}".rstrip()] for line, why in _FIRST_FIGHT]
    if not session.caller.at_terminal:
        lines.append([code("/campaign gm me"), " limits players to their own characters."])
    lines += [
        [bold(topic), " " + " ".join(f"/{name}" for name in commands.split())] for topic, commands in _TOPICS.items()
    ]
    lines.append(
        [
            code("/help attack"),
            " explains a command. See also ",
            code("/help rules"),
            " and ",
            code("/help bestiary"),
            ".",
        ]
    )
    return Reply("Toughness", lines)


def _commands(topic: str, text: Span) -> Reply:
    found = [command for name, command in COMMANDS.items() if topic in (name, name.split()[0])]
    if not found:
        hint = did_you_mean(topic, [*TOP_LEVEL, "rules", "bestiary"])
        raise Refusal(f"I have no help on {cited(text.text)}.{hint}", at=text, example="/help")
    lines: list[Line] = []
    for command in found:
        lines.append([bold(f"{command.summary}."), f" {command.more}".rstrip()])
        lines += [[code(f"/{command.name} {example}".strip())] for example in command.examples]
    return Reply(f"/{topic}", lines)


def _bestiary() -> Reply:
    creatures = (bestiary.creature(name_key(name)) for name in bestiary.names())
    lines: list[Line] = [[bold(each.name), f" {figures(each.sheet, working=False)}"] for each in creatures if each]
    return Reply("The bestiary", [*lines, [italic("Figures from the d20 3.5 System Reference Document.")]])


def _rules(session: Session) -> Reply:
    system = session.table.system
    lines: list[Line] = [[system.summary]]
    lines += [
        [bold(f"{outcome_label(name).capitalize()}."), f" {meaning}"] for name, meaning in system.outcomes.items()
    ]
    if traits := (*system.sheet_numbers, *system.sheet_flags):
        lines.append(
            [f"Sheets also take {listed(traits)}. Attacks take {listed(system.attack_numbers) or 'nothing more'}."]
        )
    lines.append(
        [
            code("/campaign system"),
            f" chooses {listed(SYSTEMS, 'or')}, and ",
            code("/campaign rule"),
            " lists the options.",
        ]
    )
    return Reply(f"{system.title} ({system.name})", lines)
