"""Actions other than an attack: `/action` and `/exert`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from bot.commands.attacks import attack
from bot.commands.checks import roll_checks
from bot.commands.damage import record_states
from bot.game.acting import able_now, require_able
from bot.game.catalog import Command
from bot.game.context import Context
from bot.replies.characters import StateChange
from bot.replies.reply import Reply, Tone
from bot.replies.viewer import TABLE
from bot.rules.active_conditions import active_conditions
from bot.rules.characters import Character
from bot.rules.conditions import after_action, check_can_take, without_condition
from bot.rules.ladders import first_borne
from bot.rules.marks import by_the_rules, exerted, gaining
from bot.rules.points import after_spending, points_of
from bot.rules.ruleset import ActionRule, Ruleset
from bot.rules.ties import opponent_of
from grammar.printer import printed
from grammar.prose import listed
from grammar.refusal import Refusal
from grammar.scanner import Scanner
from grammar.syntax import ActionLine, AttackLine, CheckLine, Name, NamesLine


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
    after_the_names = scanner.phrases[scanner.keys.index(":") if ":" in scanner.keys else 0 :]
    return "contest" if any(after_the_names) else "action"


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
    rule = None if line.shakes_off else ruleset.actions[name]
    _check_fits(line, rule)
    if rule is None:
        return _shake_off(context, characters, name)
    draft, spent = context.draft, ""
    if rule.costs_a_point:
        characters, spent = _spending(context, characters)
    else:
        _act(context, characters, line)
    subjects = context.names.find_list(line.targets, in_fight=True) if line.targets else characters
    after = [_done_to(context, draft.characters[each.id], line) for each in subjects]
    if rule.check:
        for each in after:
            draft.put(each)
        check = CheckLine(stat=Name(rule.check), faces=line.faces, label=spent and f"for a {_point(ruleset)}")
        return roll_checks(context, check, after, lambda each: False)
    title = f"{context.viewer.names(characters)}: {name} {{}}" if line.targets else "{}: " + name
    remark = rule.meaning or ruleset.rules[rule.gives].meaning
    is_seen = all(map(TABLE.sees, characters))
    return record_states(context, StateChange(title, after, Tone.PLAIN, spent * is_seen, remark))


def _check_fits(line: ActionLine, rule: ActionRule | None) -> None:
    extras = {
        "is not done to another character": line.targets and not (rule and rule.for_another),
        "has no die": line.faces and not (rule and rule.check),
        f"does nothing about being {line.condition}": line.condition and not (rule and line.condition in rule.heals),
    }
    if reason := next((reason for reason, is_extra in extras.items() if is_extra), None):
        raise Refusal(f"That action {reason}.", example="")


def _done_to(context: Context, character: Character, line: ActionLine) -> Character:
    ruleset, heals = context.ruleset, [line.condition] if line.condition else None
    check_can_take(ruleset, character, line.action)
    if heals and not first_borne(ruleset, character, heals):
        lifts = " An Affliction is lifted by /save." * (line.condition in active_conditions(ruleset, character).gained)
        raise Refusal(f"{character.name} has no such damage or fatigue.{lifts}", example="/status")
    return after_action(ruleset, character, line.action, context.draft.now, heals)


def _point(ruleset: Ruleset) -> str:
    return ruleset.rerolls.name if ruleset.rerolls else ""


def _spending(context: Context, characters: Sequence[Character]) -> tuple[list[Character], str]:
    """Each with a point fewer, and a sentence that says so."""
    ruleset = context.ruleset
    if dead := next((each for each in characters if active_conditions(ruleset, each).dead), None):
        raise Refusal(f"{dead.name} is dead.", example="")
    after = [after_spending(ruleset, each) for each in characters]
    for each in after:
        context.draft.put(each)
    return after, f"A {_point(ruleset)} is spent. {listed(str(points_of(ruleset, each)) for each in after)} left."


def _whose(context: Context, line: ActionLine | AttackLine) -> list[Character]:
    fight = context.draft.encounter
    if fight and not context.names.owned() and context.permissions.is_gm:
        return able_now(context) or [context.draft.characters[fight.turn]]
    return [context.names.require_own(lambda name: f"{name}: {context.request.text}")]


def _shake_off(context: Context, characters: Sequence[Character], name: str) -> Reply:
    ruleset, rule = context.ruleset, context.ruleset.rerolls
    if rule and not rule.removes:
        raise Refusal(f"Here a {rule.name} does not remove that. /help rules lists its uses.", example="")
    if rule is None or name not in rule.removes:
        raise Refusal(
            f"A {rule.name} can remove {listed(rule.removes, 'or')}."
            if rule
            else f"{ruleset.name} has no hero points.",
            example="",
        )
    if lacking := next((each for each in characters if name not in active_conditions(ruleset, each).gained), None):
        raise Refusal(f"{lacking.name} is not {name}.", example="/status")
    characters, spent = _spending(context, characters)
    after = [without_condition(ruleset, each, name) for each in characters]
    if milder := rule.leaves.get(name):
        after = [gaining(ruleset, each, by_the_rules(ruleset, milder, context.draft.now)) for each in after]
    return record_states(context, StateChange("{}: no longer " + name, after, Tone.GOOD, spent))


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
