"""Actions other than an attack: `/action` and `/exert`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from bot.commands.attacks import attack
from bot.commands.damage import record_states
from bot.game.acting import able_now, require_able
from bot.game.catalog import Command
from bot.game.context import Context
from bot.replies.characters import StateChange
from bot.replies.reply import Reply, Tone
from bot.rules.active_conditions import active_conditions
from bot.rules.characters import Character
from bot.rules.conditions import after_action, after_spending, without_condition
from bot.rules.marks import exerted
from bot.rules.ruleset import Ruleset
from bot.rules.ties import opponent_of
from grammar.printer import printed
from grammar.prose import listed
from grammar.refusal import Refusal
from grammar.scanner import Scanner
from grammar.syntax import ActionLine, AttackLine, Name, NamesLine


def _act(context: Context, characters: Sequence[Character], line: NamesLine | ActionLine) -> None:
    context.acts = True
    if line.anyway:
        context.permissions.require_gm("make a character act anyway")
    else:
        require_able(context, characters, "act", printed(replace(line, anyway=True)))


def _options(ruleset: Ruleset) -> list[str]:
    contests = [name for name, each in ruleset.maneuvers.items() if each.action]
    return [
        *ruleset.actions,
        *contests,
        *(f"shake off {name}" for name in (ruleset.rerolls.removes if ruleset.rerolls else ())),
    ]


def _rule_for(context: Context, text: str) -> str:
    """A maneuver that has a target is played as an attack is."""
    scanner = Scanner(text, frozenset(["CONTEST"]), action.table(context))
    colon = next((place for place, piece in enumerate(scanner.pieces) if piece.key == ":"), 0)
    places = range(colon, len(scanner.pieces))
    return "contest" if any(each.role == "CONTEST" for place in places for each in scanner.words(place)) else "action"


async def _contest(context: Context, line: AttackLine) -> Reply:
    """With no target, it is against the opponent in a grapple."""
    if not line.targets:
        [doer, *_] = context.names.find_list(line.attackers) if line.attackers else _whose(context, line)
        opponent = context.draft.characters.get(opponent_of(context.ruleset, doer) or 0)
        if opponent is None:
            raise Refusal(f"{doer.name} is held by nobody that I know of. Name the target.", example="")
        line = replace(line, attackers=(Name(doer.name, True),), targets=(Name(opponent.name, True),))
    return cast(Reply, await attack.run(context, line))


@Command(
    "action",
    "Defend, or take another action that is not an attack",
    _rule_for,
    (
        "defend",
        "Knight: feint Ogre",
        "Knight: aid Adept against Ogre",
        "Knight: defend",
        "Owl: aim",
        "Owl: recover",
        "Owl: effort",
        "Owl: shake off dazed",
    ),
    "An action, or Character: action",
    "With no name, it is your own character's. /help rules lists this system's actions.",
    suggest=lambda context, expected: () if expected.last("ACTION", "SHAKE_OFF") else _options(context.ruleset),
    offers=lambda context, expected, key: False,
)
async def action(context: Context, line: ActionLine | AttackLine) -> Reply:
    if isinstance(line, AttackLine):
        return await _contest(context, line)
    ruleset, name = context.ruleset, line.action
    characters = context.names.find_list(line.names, in_fight=True) if line.names else _whose(context, line)
    context.permissions.require_control(characters, "act with it")
    if line.shakes_off:
        return _shake_off(context, characters, name)
    _act(context, characters, line)
    after = [after_action(ruleset, each, name, context.draft.now) for each in characters]
    meaning = ruleset.rules[ruleset.actions[name].gives].meaning
    return record_states(context, StateChange("{}: " + name, after, Tone.PLAIN, remark=meaning))


def _whose(context: Context, line: ActionLine | AttackLine) -> list[Character]:
    fight = context.draft.encounter
    if fight and not context.names.owned() and context.permissions.is_gm:
        return able_now(context) or [context.draft.characters[fight.turn]]
    return [context.names.require_own(lambda name: f"{name}: {context.request.text}")]


def _shake_off(context: Context, characters: Sequence[Character], name: str) -> Reply:
    ruleset, rule = context.ruleset, context.ruleset.rerolls
    if rule and not rule.removes:
        raise Refusal(f"Here a {rule.name} removes no condition. /reroll spends one.", example="")
    if rule is None or name not in rule.removes:
        raise Refusal(
            f"A {rule.name} can remove {listed(rule.removes, 'or')}."
            if rule
            else f"{ruleset.name} has no hero points.",
            example="",
        )
    if lacking := next((each for each in characters if name not in active_conditions(ruleset, each).gained), None):
        raise Refusal(f"{lacking.name} is not {name}.", example="/status")
    after = [after_spending(ruleset, without_condition(ruleset, each, name)) for each in characters]
    left = listed(str(each.sheet.stats[rule.stat]) for each in after)
    return record_states(
        context, StateChange("{}: no longer " + name, after, Tone.GOOD, f"A {rule.name} is spent. {left} left.")
    )


@Command("exert", "Take a strenuous action other than an attack", "exert", ("Ogre",), "Who acts")
async def exert(context: Context, line: NamesLine) -> Reply:
    characters = context.names.find_list(line.names, in_fight=True)
    context.permissions.require_control(characters, "act with it")
    _act(context, characters, line)
    after = [exerted(context.ruleset, each, context.draft.now) for each in characters]
    remark = "The action is completed, at no cost." if after == characters else "The action is completed first."
    if "effort" in context.ruleset.actions:
        remark += " For Extra Effort, which tires, use /action effort."
    return record_states(context, StateChange("{}: a strenuous action", after, Tone.HARM, remark=remark))
