"""The pages of `/help`."""

from collections.abc import Iterable

from bot.replies.attack_result import outcome_label
from bot.replies.reply import Reply
from bot.replies.systems import band_lines
from bot.replies.text import Line, bold, code, joined
from bot.rules.ruleset import Ruleset
from bot.rulesets import SYSTEMS
from grammar.prose import listed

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
