"""`/save`: rolls that have waited for their player."""

from collections.abc import Iterable, Sequence
from functools import partial

from bot.commands.attacks import check_dice_fit, record_attack
from bot.commands.checks import (
    call_checks,
    checkers,
    offers_dice,
    record_checks,
    roll_checks,
    suggest_stats,
)
from bot.game.catalog import Command, Control
from bot.game.checks import make_called_check
from bot.game.context import Context
from bot.game.recording import record
from bot.replies.action_result import ActionResult
from bot.replies.characters import StateChange, state_reply
from bot.replies.checks import CheckResult, recovery_words
from bot.replies.reply import ButtonKind, Reply, Tone
from bot.replies.text import agreeing
from bot.rules import limits
from bot.rules.active_conditions import active_conditions, in_force
from bot.rules.attacks import Attack, Damage
from bot.rules.attempts import AttackResult
from bot.rules.characters import Character
from bot.rules.checks import Roller
from bot.rules.effects import Effect
from bot.rules.hits import resist
from bot.rules.pending import AttackAttempt, CalledCheck, Hit, Moment, PendingRoll, Recovery
from bot.rules.recovery import recovery_check
from bot.rules.rollers import NOTHING_ENTERED, Entered
from bot.rules.ties import tied
from bot.rules.turns import caught_up
from grammar.prose import listed
from grammar.refusal import Choice, Refusal
from grammar.syntax import CheckLine
from grammar.text import quoted, typeable


def choose_character(context: Context, line: CheckLine, candidates: Iterable[int], refusal: Refusal) -> Character:
    """The one whom the line names. It can be left out when the caller has only one among `candidates`."""
    if line.names:
        if line.names[1:]:
            raise Refusal("Name one character.", at=line.names[1].at)
        return context.names.find(line.names[0])
    cast = [context.draft.characters[key] for key in dict.fromkeys(candidates)]
    mine = [each for each in cast if each.owner == context.caller.id] or [
        each for each in cast if context.permissions.controls(each)
    ]
    if not mine:
        raise refusal
    if mine[1:]:
        choices = [Choice(each.name, f"{quoted(each.name)} {line.stat.at.line}") for each in mine[: limits.CHOICES]]
        raise Refusal(f"For whom: {listed((each.name for each in mine), 'or')}?", choices=choices)
    return mine[0]


@Command(
    "save",
    "Roll a save that is waiting for you, or one that you name",
    "check",
    ("", "Adept", "Adept rolled 12", "Adept rolled 11/15", "Adept: reflex 17"),
    more="With a stat, and no such save waiting, it is the same as /check, except that it can lift an Affliction.",
    suggest=suggest_stats,
    offers=offers_dice,
)
async def save(context: Context, line: CheckLine) -> Reply:
    waiting, entered = context.draft.open_rolls.owed, Entered(faces=line.faces, total=line.total)
    if line.stat:
        characters = checkers(context, line)
        if characters[1:]:
            return call_checks(context, line, characters)
        [character] = characters
        recovery = _recovery_named(context, character, line)
        own = (each for each in waiting if each.target == character.id)
        owed = next((each for each in own if each.task == recovery or _is_called_for(each, line)), None)
        if owed is None and recovery:
            owed = PendingRoll(0, character.id, recovery)
        return (
            roll_owed(context, [owed], entered) if owed else roll_checks(context, line, characters, lambda each: False)
        )
    if line.dc is not None or line.modifier is not None:
        raise Refusal(
            "For a die that you rolled, write rolled. A DC or a modifier goes with a stat.", example="rolled 12"
        )
    character = choose_character(
        context, line, (each.target for each in waiting), Refusal("No save of yours is waiting to be rolled.")
    )
    context.permissions.require_control([character], "roll its save")
    owed = next((each for each in waiting if each.target == character.id), None)
    if owed is None:
        holds = {each.hold.stat: each.name for each in character.conditions if each.hold and each.hold.is_due_each_turn}
        choices = [Choice(f"Against {name}", f"{typeable(character.name)}: {stat}") for stat, name in holds.items()]
        raise Refusal(f"{character.name} has no save waiting.", example="/status", choices=choices)
    return roll_owed(context, [owed], entered)


def _is_called_for(owed: PendingRoll, line: CheckLine) -> bool:
    """Whether the line names the first roll of something that is waiting."""
    first = owed.task.effects[0] if isinstance(owed.task, Hit) else owed.task
    stat = "toughness" if isinstance(first, Damage) else getattr(first, "stat", None)
    same_dc = line.dc is None or (not owed.secret and line.dc == getattr(first, "dc", None))
    return stat == line.stat.text and same_dc and _is_plain(line)


def _is_plain(line: CheckLine) -> bool:
    return (
        line.modifier is None
        and line.bonus is None
        and not (line.opponents or line.helpers or line.effort or line.takes)
    )


def _recovery_named(context: Context, character: Character, line: CheckLine) -> Recovery | None:
    """The check against an Affliction whose defense and DC the line gives. Only the GM knows a secret DC."""
    for each in character.conditions if _is_plain(line) and not (line.condition or line.secret) else ():
        if (hold := each.hold) and hold.is_due_each_turn and hold.stat == line.stat.text:
            is_its_dc = line.dc == hold.dc and (context.permissions.is_gm or not hold.secret)
            if in_force(context.ruleset, each) and (is_its_dc or (line.dc is None and not line.label)):
                return Recovery("recovery", each.name, hold.key)
    return None


@Control(ButtonKind.SAVE)
async def save_clicked(context: Context, key: int) -> Reply:
    """One button rolls all that its command left for that character."""
    waiting = context.draft.open_rolls.owed
    first = next((each for each in waiting if each.id == key), None)
    if first is None:
        raise Refusal("That save has been rolled already, or its attack was taken back.")
    batch = [
        each
        for each in waiting
        if (each.target, each.batch, type(each.task)) == (first.target, first.batch, type(first.task))
    ]
    return roll_owed(context, batch, NOTHING_ENTERED)


def roll_owed(context: Context, batch: Sequence[PendingRoll], entered: Entered) -> Reply:
    draft, task = context.draft, batch[0].task
    target = draft.characters[batch[0].target]
    context.permissions.require_control([target], "roll its save")
    check_dice_fit(entered, len(task.effects) + len(task.opposing) if isinstance(task, Hit) else 1)
    draft.set_owed(each for each in draft.open_rolls.owed if each not in batch)
    context.answering = batch[0].batch
    roller, exposes = context.roller(_in_a_contest(context, batch[0], entered)), [target] * entered.resists
    if active_conditions(context.ruleset, target).dead:
        return _nothing_to_roll(context, target, "are dead")
    if isinstance(task, Hit):
        return record_attack(context, resist_hits(context, target, batch, roller), exposes=exposes)
    results = [
        (each.task, result)
        for each in batch
        if not isinstance(each.task, Hit) and (result := make_check(context, target.id, each.task, roller, each.struck))
    ]
    if not results:
        return _nothing_to_roll(context, target, "have recovered already")
    return record_checks(context, results, exposes=exposes)


def _in_a_contest(context: Context, owed: PendingRoll, entered: Entered) -> Entered:
    """The attacker's die comes first, but a lone one is the target's."""
    first = owed.task.effects[0] if isinstance(owed.task, Hit) else None
    if not (entered.faces and isinstance(first, Effect) and first.opposed_by):
        return entered
    if not entered.faces[1:] and entered.total is None:
        return entered._replace(faces=(0, *entered.faces))
    if attacker := context.draft.characters.get(owed.attacker or 0):
        context.permissions.require_control([attacker], "enter its die")
    return entered


def _nothing_to_roll(context: Context, target: Character, deed: str) -> Reply:
    change = StateChange(deed, [target], Tone.QUIET, remark="There is no save left to roll.")
    return record(context, partial(state_reply, context.ruleset, change, {}), [target])


def resist_hits(context: Context, target: Character, batch: Sequence[PendingRoll], roller: Roller) -> ActionResult:
    draft, ruleset, strikes = context.draft, context.ruleset, list[AttackResult]()
    has_passed = False
    for owed in batch:
        if isinstance(blow := owed.task, Hit) and not active_conditions(ruleset, target).dead:
            swing = AttackAttempt("swing", Attack("", blow.effects, words=blow.words, tags=blow.tags))
            attacker = draft.characters.get(owed.attacker or 0)
            resistance = resist(ruleset, blow, target, roller, owed.struck.place if owed.struck else draft.now)
            strikes.append(AttackResult(swing, attacker, target, blow, resistance=resistance))
            after = strikes[-1].after
            if attacker and attacker.id != target.id:
                attacker, after = tied(ruleset, attacker, target, after)
                draft.put(attacker)
            target = (
                caught_up(target, after, owed.struck, draft.encounter) if owed.struck and draft.encounter else after
            )
            has_passed |= len(target.conditions) < len(after.conditions)
    draft.put(target)
    return ActionResult(
        ruleset,
        strikes,
        draft.characters,
        context.caller.id,
        "Save",
        notices=["That is timed from the attack, so some of it has worn off already."] * has_passed,
        secret=any(each.secret for each in batch),
        is_late_save=True,
    )


def make_check(
    context: Context, key: int, task: CalledCheck | Recovery, roller: Roller, called: Moment | None = None
) -> CheckResult | None:
    """None for a recovery from a condition that has gone meanwhile."""
    draft, ruleset = context.draft, context.ruleset
    character = draft.characters[key]
    if isinstance(task, CalledCheck):
        return make_called_check(context, character, task, roller, called)
    made = recovery_check(ruleset, character, task, roller, draft.now)
    if made is None:
        return None
    draft.put(made.after)
    check, told = made.roll.check, agreeing(recovery_words(ruleset, made), 1)
    return CheckResult(character, check.stat, check.dc, made.roll, told, made.dc_is_secret)
