"""`/reroll`: a hero point for a failed check or a missed attack."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from bot.commands.attacks import record_attack
from bot.commands.checks import record_checks
from bot.commands.saves import choose_character, make_check, resist_hits
from bot.game.catalog import Command, Control
from bot.game.context import Context
from bot.replies.action_result import ActionResult
from bot.replies.checks import reroll_lines
from bot.replies.reply import ButtonKind, Reply
from bot.rules.actions import lingering
from bot.rules.active_conditions import active_conditions
from bot.rules.attacks import Damage
from bot.rules.attempts import MISS, resolve_attempt
from bot.rules.characters import Character
from bot.rules.checks import Roller
from bot.rules.hits import RESISTED
from bot.rules.pending import AttackAttempt, CalledCheck, Hit, PendingRoll, Recovery, RerollOffer
from bot.rules.rerolls import (
    after_a_spare,
    after_spending,
    awarding,
    can_reroll,
    in_own_turn,
    points_of,
    rerolled,
    rewound,
    spares_of,
)
from bot.rules.rollers import TableRoller
from bot.rules.ties import tied
from grammar.printer import printed
from grammar.refusal import Choice, Refusal
from grammar.syntax import CheckLine, Name

# The same whatever the reason, or it would tell whether a hidden character has hero points.
_NO_CHANCE = (
    "There is nothing to reroll. A point rerolls a character's latest failed check or missed attack, once, "
    "until a later command changes that character or the attack's target."
)


@Command(
    "reroll",
    "Spend a hero point on a failed check or a missed attack",
    "reroll",
    ("", "Paragon", "Paragon rolled 7"),
    offers=lambda context, expected, key: key == "rolled" and bool(expected.so_far),
)
async def reroll(context: Context, line: CheckLine) -> Reply:
    if context.ruleset.rerolls is None:
        raise Refusal(f"{context.ruleset.title} has no rerolls of saves.", example="/undo")
    if line.faces[1:] or line.total is not None:
        raise Refusal("After the name, /reroll takes only rolled and a number.", example="Paragon rolled 7")
    chances = context.draft.open_rolls.chances
    character = choose_character(context, line, (each.character for each in chances), Refusal(_NO_CHANCE))
    chance = next((each for each in chances if each.character == character.id), None)
    if chance and line.stat and context.permissions.controls(character) and line.stat.text not in _rolled(chance):
        choices = [Choice("Reroll that", printed(replace(line, stat=Name())))]
        raise Refusal(f"{character.name}'s latest failure was not of {line.stat.at.text}.", choices=choices)
    return _reroll(context, character, chance, line.faces, spare=line.spare)


def _rolled(chance: RerollOffer) -> list[str]:
    """The stats that its failure may have been of."""
    task = chance.task
    if isinstance(task, Hit):
        return [each.resisted_by or "toughness" if isinstance(each, Damage) else each.stat for each in task.effects]
    if isinstance(task, Recovery):
        return list(task.affliction[:1] or ["fort"])
    return [task.stat] if isinstance(task, CalledCheck) else []


@Control(ButtonKind.REROLL)
async def reroll_clicked(context: Context, key: int, character: int) -> Reply:
    if character not in context.draft.characters:
        raise Refusal(_NO_CHANCE)
    chance = next(
        (each for each in context.draft.open_rolls.chances if (each.id, each.character) == (key, character)), None
    )
    return _reroll(context, context.draft.characters[character], chance, ())


def _reroll(
    context: Context, character: Character, chance: RerollOffer | None, faces: Sequence[int], *, spare: bool = False
) -> Reply:
    draft, ruleset, rule = context.draft, context.ruleset, context.ruleset.rerolls
    context.permissions.require_control([character], "spend its points")
    if rule and not can_reroll(ruleset, character) and context.viewer.sees(character):
        raise Refusal(f"{character.name} has no {rule.name} left.", example=awarding(ruleset, character))
    if chance is None or rule is None:
        raise Refusal(_NO_CHANCE)
    draft.set_chances(each for each in draft.open_rolls.chances if each is not chance)
    context.answering = chance.id
    character = rewound(ruleset, character, chance)
    if spare or not points_of(ruleset, character):
        character = after_a_spare(ruleset, character, in_a_fight=draft.encounter is not None)
        spent, left = f"rank of {rule.spare}", spares_of(ruleset, character)
    else:
        character = after_spending(ruleset, character)
        spent, left = rule.name, points_of(ruleset, character)
    draft.put(character)
    again = rerolled(rule, chance, faces[0] if faces else context.dice.roll(1, 20)[0], entered=bool(faces))
    roller, task = TableRoller(context.dice, replayed=again.dice), chance.task
    preface, exposes = partial(reroll_lines, spent, left, character, again), [character] * bool(faces)
    if isinstance(task, AttackAttempt):
        result = _swing_again(context, character, chance, task, roller)
    elif isinstance(task, Hit):
        result = resist_hits(
            context, character, [PendingRoll(0, character.id, task, chance.other, chance.secret)], roller
        )
        _resume_turn(context, character)
    else:
        made = make_check(context, character.id, task, roller)
        if made is None:
            raise Refusal(_NO_CHANCE)
        if isinstance(task, CalledCheck) and (task.condition or task.stat in ruleset.checks.named):
            _resume_turn(context, character)
        return record_checks(context, [(task, made)], exposes=exposes, preface=preface)
    # A swing that now hits gives its target a roll of its own, which that target may reroll.
    rerollable = isinstance(task, AttackAttempt) and result.strikes[0].outcome not in (MISS, RESISTED)
    return record_attack(
        context, replace(result, verb="Reroll", preface=preface), exposes=exposes, rerollable=rerollable
    )


def _resume_turn(context: Context, character: Character) -> None:
    """The character was taken back to before the failure, which came before this turn began."""
    draft = context.draft
    if draft.encounter and character.id in draft.encounter.acting:
        draft.put(in_own_turn(draft.characters[character.id]))


def _swing_again(
    context: Context, attacker: Character, chance: RerollOffer, swing: AttackAttempt, roller: Roller
) -> ActionResult:
    draft, ruleset = context.draft, context.ruleset
    target = draft.characters.get(chance.other or 0)
    if target is None or active_conditions(ruleset, target).dead:
        raise Refusal(_NO_CHANCE)
    made = resolve_attempt(
        ruleset,
        swing,
        attacker.bearing(chance.before),
        target,
        roller,
        draft.now,
        wait=context.waits_for_player(target),
    )
    attacker, after = tied(ruleset, attacker, target, made.after, swing.foe)
    draft.put(attacker)
    draft.put(lingering(ruleset, made, after))  # last, because the target may be the attacker
    return ActionResult(ruleset, [made], draft.characters, context.caller.id)
