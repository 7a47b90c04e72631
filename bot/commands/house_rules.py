"""A campaign's system, house rules and GM."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from bot.commands.starting import first_steps
from bot.game.catalog import Command, Control, Group
from bot.game.context import Context
from bot.game.recording import record
from bot.game.request import LineToPlay
from bot.game.systems import change_system, choices_of
from bot.replies.campaigns import campaign_reply, gms_reply, rule_set_reply, rules_reply, system_reply
from bot.replies.reply import ButtonKind, Reply, number_for
from bot.replies.systems import systems_reply
from bot.replies.viewer import TABLE
from bot.rules.options import DEFAULT, chosen_values, read_option
from bot.rules.ruleset import Ruleset
from bot.rulesets import built_in, clashing_options, systems_for
from grammar.near_misses import did_you_mean
from grammar.parser import Expectation
from grammar.prose import cited, listed
from grammar.refusal import Refusal
from grammar.syntax import GmLine, Name, RuleLine
from grammar.text import name_key

GROUP = Group(
    "campaign", "Campaigns, their rules and their GM", "show", elsewhere=(("rules (.+)", r"/campaign system \1"),)
)
_SYSTEM_SPELLINGS = {
    "save": r"g\.?a\.?r\.?s\.?|damage save|damage saving throw|saves",
    "track": r"damage track|static toughness|baduin('?s)?",
    "mm3e": r"(m ?(&|n|and|\+)? ?m|mutants (and|&|n) masterminds)[ ,]*(3e?|3rd|third)?( ed\.?| edition)?",
    "true20": r"(true|t)[ -]?(20|twenty)",
    "injury": r"(d20 |srd |ua )?injur(y|ies)",
}


@Command("campaign show", "Show this campaign, its rules and its GM")
async def show(context: Context, line: None) -> Reply:
    draft, place = context.draft, context.place
    headings = await context.store.headings(place, draft.guild)
    others = [
        each.charter.name for each in headings if each.id != draft.id and each.channel in (place.channel, place.root)
    ]
    deleted = [each.charter.name for each in await context.store.restorable(place)]
    characters = len(context.audience.known(draft.characters.values()))
    return campaign_reply(context.ruleset, draft.charter, characters, others, deleted)


def _system_called(typed: Name, systems: Sequence[Ruleset]) -> str:
    names = [each.name for each in systems]
    if typed.key in names:
        return typed.key
    text = re.sub("^the | (system|variant|rules)$", "", typed.key)
    found = [each.name for each in systems if text in (each.name, name_key(each.title))]
    found += [name for name, spelling in _SYSTEM_SPELLINGS.items() if re.fullmatch(spelling, text)]
    if not found:
        hint = did_you_mean(text, names) or f" Choose {listed(names, 'or')}."
        raise Refusal(f"There is no system called {cited(typed.text)}.{hint}", at=typed.at)
    return found[0]


@Command(
    "campaign system",
    "Choose the damage system, or list them",
    "titled",
    ("track", "true20", "injury", "mm3e", "save", ""),
    suggest=lambda context, expected: () if expected.so_far else systems_for(context.draft.charter.own_rules),
)
async def choose_system(context: Context, typed: Name) -> Reply:
    draft, systems = context.draft, choices_of(context.draft.charter)
    if not typed.key:
        return systems_reply(systems, context.ruleset, by_buttons=context.request.has_buttons)
    context.permissions.require_gm("change the system")
    change_system(draft, replace(draft.charter, system=_system_called(typed, systems)))
    reply = system_reply(draft.ruleset, cast := TABLE.known(draft.characters.values()))
    reply.lines += [] if cast else first_steps(draft.ruleset, in_discord=context.request.has_buttons)
    return record(context, reply)


@Control(ButtonKind.SYSTEM)
async def system_clicked(context: Context, number: int) -> LineToPlay:
    system = next((name for name in systems_for(context.draft.charter.own_rules) if number_for(name) == number), None)
    if system is None:
        raise Refusal("That system is no longer here.", example="/campaign system")
    return LineToPlay(f"/campaign system {system}")


def _suggest_rules(context: Context, expected: Expectation) -> Iterable[str]:
    options = {} if expected.so_far else context.ruleset.options
    return [
        f"{name} {value}"
        for name, option in options.items()
        for value in dict.fromkeys((option.example, *(option.choices or [DEFAULT])))
    ]


@Command(
    "campaign rule",
    "Set a house rule, or list them",
    "house_rule",
    ("naturals on", "saves player", "boxes 3/2/1/1", "crit default", ""),
    suggest=_suggest_rules,
)
async def set_rule(context: Context, line: RuleLine) -> Reply:
    draft, ruleset = context.draft, context.ruleset
    if not line.name:
        return rules_reply(ruleset)
    context.permissions.require_gm("set house rules")
    # The campaign's own system comes first. Another's rule is kept for the day that the campaign plays it.
    options = {key: option for each in (*built_in(), ruleset) for key, option in each.options.items()}
    name = line.name.key
    if name not in options:
        hint = did_you_mean(name, options) or f" There are {listed(options)}."
        raise Refusal(f"There is no rule called {cited(line.name.text)}.{hint}", at=line.name.at)
    option = options[name]
    value = DEFAULT if line.value.key == DEFAULT else read_option(option, line.value.key)
    if value is None:
        raise Refusal(f"{name} sets {option.help}.", at=line.value.at, example=f"{name} {option.example}")
    chosen = {key: each for key, each in (draft.charter.options | {name: value}).items() if each != DEFAULT}
    draft.charter = replace(draft.charter, options=chosen)
    if clash := clashing_options(draft.charter):
        raise Refusal(f"In {ruleset.title}, that cannot stand with the other house rules. {clash[0]}", example="")
    shown = chosen_values(draft.ruleset).get(name, value) if value == DEFAULT else value
    return record(context, rule_set_reply(ruleset, name, option, shown))


@Command(
    "campaign gm",
    "Name the GM",
    "gm",
    ("me", "remove me", "clear"),
    "Type me, or a user's id",
    "To name or remove someone else, send the command alone and pick them. With no GM, anyone may do anything. With "
    "one, players may read, roll, attack and manage their own characters. Someone with Manage Channels can always "
    "set the GM.",
    offers=lambda context, expected, key: key != "add",
)
async def set_gm(context: Context, line: GmLine) -> Reply:
    draft, caller = context.draft, context.caller
    if not caller.manages_channels:
        context.permissions.require_gm("name the GM, though someone with Manage Channels always can")
    if "me" in line.users and caller.is_operator:
        raise Refusal("Here you are always the GM. To name someone in Discord, give their user id.", example="")
    users = [caller.id if user == "me" else user for user in line.users]
    if bool(users) == (line.change == "clear"):
        raise Refusal("Write me, or send the command alone to pick someone. “clear” stands alone.")
    if line.change == "add":
        gms = tuple(dict.fromkeys([*draft.charter.gms, *users]))
    else:
        gms = tuple(user for user in draft.charter.gms if users and user not in users)
        if gms == draft.charter.gms:
            raise Refusal("There is no such GM to remove.", example="/campaign show")
    draft.charter = replace(draft.charter, gms=gms)
    for user in gms:
        draft.note_user(user)
    return record(context, gms_reply(gms))
