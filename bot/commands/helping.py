"""`/help`."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from bot.commands.about import credits_page, host_links, privacy_page
from bot.commands.conditions import usual_conditions
from bot.commands.creatures import bestiary_overview
from bot.commands.starting import first_steps
from bot.commands.word_help import rule_words, word_page
from bot.config import Policy
from bot.game.catalog import Catalog, Command
from bot.game.context import Context
from bot.game.request import SlowAnswer
from bot.game.systems import choices_of
from bot.replies.action_result import outcome_label
from bot.replies.reply import UNSAVED, Reply
from bot.replies.systems import band_lines, systems_reply
from bot.replies.text import Line, bold, code, joined, small
from bot.replies.traits import spells_page
from bot.rules.ruleset import Ruleset
from bot.rulesets import SYSTEMS, ruleset_for, ruleset_of
from bot.storage.database import StorageError
from bot.storage.records import Snapshot
from grammar.near_misses import did_you_mean
from grammar.prose import cited
from grammar.refusal import Refusal
from grammar.syntax import Name

_UNKNOWN = -1  # the revision of a campaign that could not be read
_SYNONYMS = {"dice": "roll", "systems": "rules"}
_SYNONYMS |= dict.fromkeys(("privacy policy", "data", "support"), "privacy")
_SYNONYMS |= dict.fromkeys(("credit", "licence", "license", "ogl"), "credits")
_NO_DATABASE = "I cannot reach my database, so this is the default system, which may not be this campaign's."


def help_on(others: Catalog, policy: Policy) -> Command:
    """The command that describes the others, and itself."""
    pages: dict[str, Callable[[Context, Ruleset], Reply]] = {
        "commands": lambda context, ruleset: _signed(overview(context, ruleset), policy),
        "rules": lambda context, ruleset: rules_page(ruleset),
        "conditions": lambda context, ruleset: conditions_page(ruleset),
        "spells": lambda context, ruleset: spells_page(ruleset),
        "privacy": lambda context, ruleset: privacy_page(policy),
        "credits": lambda context, ruleset: credits_page(may_attach=context.request.has_buttons),
    }
    topics = (*others.top_level, *pages)

    @Command(
        "help",
        "Learn the commands, or what any word of the rules does",
        "titled",
        ("", "attack", "prone", *pages),
        suggest=lambda context, expected: () if expected.so_far else (*topics, *rule_words(context.ruleset)),
        stands_alone=True,
    )
    async def show_help(context: Context, typed: Name) -> SlowAnswer:
        return SlowAnswer(
            lambda run: _at_the_table(context, partial(page, context, typed)), lambda it: it, private=True
        )

    def page(context: Context, typed: Name, campaign: Snapshot) -> Reply:
        topic = _SYNONYMS.get(typed.key.removeprefix("/"), typed.key.removeprefix("/"))
        ruleset = ruleset_of(campaign.charter)
        if not topic:
            return _signed(_front_page(context, campaign), policy)
        if topic in pages:
            return pages[topic](context, ruleset)
        found = [each for each in (*others.commands.values(), show_help) if topic in (each.name, each.name.split()[0])]
        if not found:
            return _about_a_word(ruleset, topic, typed, topics)
        lines = [line for each in found for line in command_lines(each.in_system(ruleset))]
        return Reply(f"/{topic}", lines + (bestiary_overview().lines[1:] if topic == "bestiary" else []))

    return show_help


def _signed(page: Reply, policy: Policy) -> Reply:
    about = small(code("/help privacy"), " says what I store, and ", code("/help credits"), " whose rules these are.")
    return replace(page, lines=[*page.lines, about, *host_links(policy)])


def _about_a_word(ruleset: Ruleset, word: str, typed: Name, topics: Sequence[str]) -> Reply:
    if word in SYSTEMS:
        return rules_page(ruleset if word == ruleset.name else ruleset_for(word))
    if page := word_page(ruleset, word):
        return page
    hint = did_you_mean(word, (*topics, *rule_words(ruleset)))
    raise Refusal(f"I have no help on {cited(typed.text)}.{hint}", at=typed.at, example="/help")


async def _at_the_table(context: Context, page: Callable[[Snapshot], Reply]) -> Reply:
    """Help is wanted most when something is wrong, so it can do without the campaign."""
    try:
        campaign = await context.store.load(context.place)
    except StorageError:
        usual = page(replace(context.draft.before, revision=_UNKNOWN))
        return replace(usual, lines=[[_NO_DATABASE], *usual.lines])
    return replace(page(campaign), campaign=campaign.id if campaign.revision else UNSAVED)


def _front_page(context: Context, campaign: Snapshot) -> Reply:
    """The question is for whoever can answer it, in a channel that has saved nothing."""
    charter, ruleset = campaign.charter, ruleset_of(campaign.charter)
    if campaign.characters or campaign.revision == _UNKNOWN or not context.permissions.may_run(charter):
        return overview(context, ruleset)
    question = systems_reply(choices_of(charter), ruleset, by_buttons=context.request.has_buttons)
    if campaign.revision:  # it may have chosen the usual system, or only have rolled dice
        steps = overview(context, ruleset)
        steps.lines.append(["Playing something else? ", code("/campaign system"), " lists the systems."])
        return replace(steps, buttons=[each for each in question.buttons if each.label != ruleset.title])
    intro: Line = ["I roll dice and keep damage for games with no hit points. Choose, and three steps start a fight."]
    more = small(code("/help commands"), " lists all that I do.")
    how = question.lines[-1:] * (not context.request.has_buttons)
    return replace(question, title="What does your table play?", lines=[intro, *question.lines[:-1], *how, more])


_TOPICS = {
    "Dice": "roll check macro odds simulate fairness",
    "Fights": "attack cast action initiative next status condition exert save reroll",
    "Damage": "mark heal rest undo redo log recap",
    "Setting up": "character weapon bestiary library import export campaign forget",
}


def overview(context: Context, ruleset: Ruleset) -> Reply:
    in_discord = not context.caller.is_operator
    lines: list[Line] = [["Dice and damage for games with no hit points. A first fight takes three steps."]]
    lines += first_steps(ruleset, in_discord=in_discord)
    lines += [[code("/campaign gm me"), " limits players to their own characters."]] * in_discord
    lines += [[bold(topic), " " + " ".join(f"/{name}" for name in names.split())] for topic, names in _TOPICS.items()]
    pages = joined(code(f"/help {page}") for page in ("rules", "conditions", "bestiary"))
    lines.append(
        [
            code("/help attack"),
            " explains a command, and ",
            code("/help prone"),
            " any word of the rules. See also ",
            *pages,
            ".",
        ]
    )
    return Reply(f"Toughness, playing {ruleset.title}", lines)


def command_lines(command: Command) -> list[Line]:
    typed: list[Line] = [[code(f"/{command.name} {example}".strip())] for example in command.examples]
    return [[bold(f"{command.summary}."), f" {command.more}".rstrip()], *typed]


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
            " lists the systems, and ",
            code("/campaign rule"),
            " the options.",
        ]
    )
    return Reply(ruleset.title + f" ({ruleset.name})" * (ruleset.title != ruleset.name), lines)


def conditions_page(ruleset: Ruleset) -> Reply:
    names = sorted(usual_conditions(ruleset))
    lines: list[Line] = [[bold(f"{name.capitalize()}."), f" {ruleset.rules[name].meaning}"] for name in names]
    own: Line = ["Any other is your own: ", code("/condition add Ann: force field toughness +4 10 rounds")]
    return Reply(f"Conditions in {ruleset.title}", [*lines, own])
