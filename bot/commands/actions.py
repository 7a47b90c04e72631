"""Actions other than an attack, and hero points spent on them: `/action` and `/exert`. `/reroll` is in rerolls.py."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import cast

from bot.commands.attacks import attack
from bot.commands.checks import roll_checks
from bot.commands.damage import record_states
from bot.game.acting import able_now, require_able
from bot.game.catalog import Command
from bot.game.context import Context
from bot.game.names import name_of
from bot.replies.characters import StateChange
from bot.replies.reply import Reply, Tone
from bot.replies.text import capitalized
from bot.replies.viewer import TABLE
from bot.rules import limits
from bot.rules.active_conditions import active_conditions, has_fallen
from bot.rules.characters import Character
from bot.rules.conditions import after_action, check_can_take, first_borne, without_condition
from bot.rules.maneuvers import used, weapon_tag
from bot.rules.marks import by_the_rules, exerted, gaining
from bot.rules.rerolls import after_spending, points_of
from bot.rules.ruleset import ActionRule, Ruleset
from bot.rules.ties import opponents_of
from grammar.parser import parse
from grammar.printer import printed
from grammar.prose import cited, listed
from grammar.refusal import Choice, Refusal
from grammar.scanner import Scanner
from grammar.slots.reading import as_note
from grammar.syntax import ActionLine, AttackLine, CheckLine, Name, NamesLine
from grammar.text import name_key, quoted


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
    """A maneuver that has a target is played as an attack is, and may be written as one."""
    table = action.table(context)
    scanner = Scanner(text, frozenset(["CONTEST", "ACTION"]), table)
    after_the_names = scanner.phrases[scanner.keys.index(":") if ":" in scanner.keys else 0 :]
    first = next(({each.role for each in found} for found in after_the_names if found), {"ACTION"})
    if "ACTION" in first:
        return "action"
    for rule in ("contest", "attack"):
        with suppress(Refusal):
            parse(rule, text, table)
            return rule
    return "contest"


def _at_its_opponent(context: Context, doer: Character, line: AttackLine) -> AttackLine:
    opponents = filter(None, map(context.draft.characters.get, opponents_of(context.ruleset, doer)))
    lines = {
        each.name: replace(line, attackers=(name_of(doer),), targets=(name_of(each),))
        for each in opponents
        if context.viewer.knows(each)
    }
    if not lines:
        raise Refusal(f"{doer.name} is in no hold that I know of. Name the target.", example="")
    if len(lines) > 1:
        choices = [Choice(name, printed(each)) for name, each in lines.items()]
        raise Refusal(f"{doer.name} is in a hold with {listed(lines)}. Which one?", choices=choices)
    return lines.popitem()[1]


async def _contest(context: Context, line: AttackLine) -> Reply:
    """With no target, it is against the opponent in a grapple."""
    ruleset, everyone = context.ruleset, context.draft.characters
    if not line.targets:
        [doer, *_] = context.names.find_list(line.attackers) if line.attackers else _whose(context, line)
        line = _at_its_opponent(context, doer, line)
    if not line.foe and any(each.helps_against for _, _, each in used(ruleset, line.swings[0].maneuvers)):
        named = context.names.find_list((*line.attackers, *line.targets))
        able = [each for each in everyone.values() if each not in named and not has_fallen(ruleset, each)]
        able.sort(key=lambda each: bool(points_of(ruleset, each)))  # heroes are less likely foes
        foes = [each for each in able if TABLE.knows(each)][: limits.CHOICES]
        choices = [Choice(each.name, printed(replace(line, foe=name_of(each)))) for each in foes]
        raise Refusal("That helps an ally against a foe. Which foe?", choices=choices)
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
    rule = None if line.shakes_off else ruleset.actions[name]
    if line.targets and not (line.names or (rule and rule.for_another)):  # as in "defend Ann"
        line = replace(line, names=line.targets, targets=())
    characters = context.names.find_list(line.names, in_fight=True) if line.names else _whose(context, line)
    context.permissions.require_control(characters, "act with it")
    if name in ruleset.maneuvers and (line.targets or line.purpose):
        return await _with_a_target(context, characters, line)
    _check_fits(line, rule)
    if rule is None and (cancelling := _forestalled(ruleset, characters[0], name)):
        return cast(Reply, await action.run(context, replace(line, action=cancelling, shakes_off=False)))
    if rule is None:
        return _shake_off(context, characters, name)
    if line.with_a_point and not (rule.costs_a_point or rule.gives in _cancelled(ruleset)):
        return _shake_off(context, characters, _to_shake_off(context, characters[0], line))
    draft, spent = context.draft, ""
    if not rule.costs_a_point:
        _act(context, characters, line)
    if rule.costs_a_point or line.with_a_point:
        characters, spent = _spending(context, characters)
    subjects = context.names.find_list(line.targets, in_fight=True) if line.targets else characters
    after = [_done_to(context, draft.characters[each.id], line) for each in subjects]
    if rule.check:
        draft.put_all(after)
        check = CheckLine(stat=Name(rule.check), faces=line.faces, label=spent and f"for a {_point_name(ruleset)}")
        return roll_checks(context, check, after, lambda each: False)
    deed = f"spend a {_point_name(ruleset)} on “{name}”" if spent else f"take the {name} action"
    if line.targets:
        deed += " for {}"
    if line.purpose:
        deed += f" ({line.purpose.text})".replace("{}", "()")  # braces in a deed stand for its targets
    after, remark = _with_its_purpose(context, after, line)
    working = spent if all(map(TABLE.sees, characters)) else ""
    change = StateChange(deed, after, Tone.PLAIN, working, remark, doers=characters)
    return record_states(context, change)


def _with_its_purpose(context: Context, after: list[Character], line: ActionLine) -> tuple[list[Character], str]:
    """With the bonus that the line asks for, and without a cost that a point has paid. Also what players are told."""
    ruleset, rule = context.ruleset, context.ruleset.actions[line.action]
    told = [rule.meaning or ruleset.rules[rule.gives].meaning]
    if rule.check_bonus and any(sum(borne.name == rule.gives for borne in each.conditions) > 1 for each in after):
        told.append("The rules allow that once a turn. It is played as typed.")
    if line.with_a_point and not rule.costs_a_point:
        after = [without_condition(ruleset, each, rule.gives) for each in after]
        told[0] = _cancelled(ruleset)[rule.gives]
    if name := _bonus_for(rule, line, after):
        bonus = by_the_rules(ruleset, name, context.draft.now)
        is_ability = any(each.to in ruleset.feeds for each in ruleset.rules[name].modifiers)  # which no power owns
        only = ["" if is_ability else _power_named(each, line) for each in after]
        after = [gaining(ruleset, each, replace(bonus, only=power)) for each, power in zip(after, only, strict=True)]
        told.insert(0, ruleset.rules[name].meaning)
    return after, " ".join(told)


async def _with_a_target(context: Context, characters: Sequence[Character], line: ActionLine) -> Reply:
    """An action that is a maneuver too, as a counter is. It costs a point only if the line says so."""
    doer, rest = quoted(characters[0].name), line.purpose.at.text or quoted(line.targets[0].text)
    is_whole = f" {line.action} by " in f" {rest}"  # as it is in a choice
    swing: AttackLine = parse("attack", rest if is_whole else f"{doer} {line.action} {rest}", action.table(context))
    spent = _spending(context, characters[:1])[1] * TABLE.sees(characters[0]) if line.with_a_point else ""
    try:
        return await _contest(context, replace(swing, faces=swing.faces or line.faces, note=spent or swing.note))
    except Refusal as refusal:
        lead = f"/action {doer}: hero point {line.action} with " if line.with_a_point else "/attack "
        refusal.choices = tuple(each._replace(line=lead + each.line.partition(" # ")[0]) for each in refusal.choices)
        raise


def _bonus_for(rule: ActionRule, line: ActionLine, characters: Sequence[Character]) -> str:
    named = {word for each in characters for word in _power_named(each, line).split() if word.isalpha()}
    words = {*line.purpose.key.replace(",", " ").split()} - named  # a speed punch is no speed
    return next((condition for word, condition in (rule.purposes or {}).items() if word in words), "")


def _power_named(character: Character, line: ActionLine) -> str:
    named = (each.name for each in character.sheet.weapons if f" {name_key(each.name)} " in f" {line.purpose.key} ")
    return next(map(weapon_tag, named), "")


def _check_fits(line: ActionLine, rule: ActionRule | None) -> None:
    if line.purpose and (rule is None or rule.purposes is None):
        raise Refusal(f"I could not read {cited(line.purpose.text)} there.", choices=[as_note(line.purpose.at)])
    if line.targets and not (rule and rule.for_another):
        raise Refusal("That action is not done to another character.", example="")
    if line.faces and not (rule and rule.check):
        raise Refusal("That action has no die.", example="")
    lifted = (*rule.heals, *rule.ends) if rule else ()
    if line.condition not in ("", line.action, *lifted) and not line.with_a_point:
        raise Refusal(f"That action does nothing about being {line.condition}.", example="")


def _done_to(context: Context, character: Character, line: ActionLine) -> Character:
    ruleset, heals = context.ruleset, [line.condition] if line.condition else None
    heals = heals if ruleset.actions[line.action].heals else None
    check_can_take(ruleset, character, line.action)
    if heals and not first_borne(ruleset, character, heals):
        lifts = " An Affliction is lifted by /save." * (line.condition in active_conditions(ruleset, character).gained)
        raise Refusal(f"{character.name} has no such damage or fatigue.{lifts}", example="/status")
    return after_action(ruleset, character, line.action, context.draft.now, heals)


def _whose(context: Context, line: ActionLine | AttackLine) -> list[Character]:
    fight = context.draft.encounter
    if fight and not context.names.owned() and context.permissions.is_gm:
        return able_now(context) or [context.draft.characters[fight.turn]]
    return [context.names.require_own(lambda name: f"{name}: {context.request.text}")]


def _exert_rule(context: Context, text: str) -> str:
    """Where no damage makes a strenuous action cost anything, it is extra effort."""
    ruleset = context.ruleset
    costs = any(level.exertion_marks for level in ruleset.levels.values())
    return "extra_effort" if "effort" in ruleset.actions and not costs else "exert"


@Command(
    "exert", "Take a strenuous action other than an attack, or use extra effort", _exert_rule, ("Ogre",), "Who acts"
)
async def exert(context: Context, line: NamesLine | ActionLine) -> Reply:
    if isinstance(line, ActionLine):
        return cast(Reply, await action.run(context, line))
    characters = context.names.find_list(line.names, in_fight=True)
    context.permissions.require_control(characters, "act with it")
    _act(context, characters, line)
    after = [exerted(context.ruleset, each, context.draft.now) for each in characters]
    remark = "The action is completed, at no cost." if after == characters else "The action is completed first."
    if "effort" in context.ruleset.actions:
        remark += " For Extra Effort, which tires, use /action effort."
    return record_states(context, StateChange("take a strenuous action", after, Tone.HARM, remark=remark))


def _point_name(ruleset: Ruleset) -> str:
    return ruleset.rerolls.name if ruleset.rerolls else ""


def _spending(context: Context, characters: Sequence[Character]) -> tuple[list[Character], str]:
    """Each with a point fewer, and a sentence that says so."""
    ruleset = context.ruleset
    if dead := next((each for each in characters if active_conditions(ruleset, each).dead), None):
        raise Refusal(f"{dead.name} is dead.", example="")
    after = [after_spending(ruleset, each) for each in characters]
    context.draft.put_all(after)
    left = listed(str(points_of(ruleset, each)) for each in after)
    return after, f"{capitalized(_point_name(ruleset))}s left: {left}."


def _shake_off(context: Context, characters: Sequence[Character], name: str) -> Reply:
    ruleset, rule = context.ruleset, context.ruleset.rerolls
    if rule and not rule.removes:
        raise Refusal(f"Here a {rule.name} does not remove that. /help rules lists its uses.", example="")
    if rule is None:
        raise Refusal(f"{ruleset.title} has no hero points.", example="")
    if name not in rule.removes:
        raise Refusal(f"A {rule.name} can remove {listed(rule.removes, 'or')}.", example="")
    if lacking := next((each for each in characters if name not in active_conditions(ruleset, each).gained), None):
        raise Refusal(f"{lacking.name} is not {name}.", example="/status")
    characters, spent = _spending(context, characters)
    after = [without_condition(ruleset, each, name) for each in characters]
    if milder := rule.leaves.get(name):
        after = [gaining(ruleset, each, by_the_rules(ruleset, milder, context.draft.now)) for each in after]
    return record_states(context, StateChange(f"spend a {rule.name}", after, Tone.GOOD, spent))


def _to_shake_off(context: Context, character: Character, line: ActionLine) -> str:
    """What a point to recover is for."""
    ruleset, has = context.ruleset, active_conditions(context.ruleset, character).gained
    if not (ruleset.rerolls and ruleset.actions[line.action].heals):
        choices = [Choice("Without one", printed(replace(line, with_a_point=False)))]
        raise Refusal("That action costs no point.", choices=choices)
    found = [line.condition] if line.condition else [name for name in ruleset.rerolls.removes if name in has]
    if found[1:]:
        choices = [Choice(name, printed(replace(line, condition=name))) for name in found]
        raise Refusal(f"Which does it remove: {listed(found, 'or')}?", choices=choices)
    return found[0] if found else ""


def _cancelled(ruleset: Ruleset) -> dict[str, str]:
    """What a point can end, as it can the cost of extra effort, with what players are then told."""
    return {name: each.meaning for each in ruleset.actions.values() if each.costs_a_point for name in each.ends}


def _forestalled(ruleset: Ruleset, character: Character, condition: str) -> str:
    """The action that keeps off a condition which it has still to gain, as fatigue after extra effort is."""
    has = active_conditions(ruleset, character).gained
    for name, each in ruleset.actions.items() if condition not in has else ():
        if each.costs_a_point and any(condition in has[ended].becomes for ended in each.ends if ended in has):
            return name
    return ""
