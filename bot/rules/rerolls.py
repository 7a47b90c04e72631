"""Hero points and their like: who has them, which failures can be played again, and with what die."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from bot.rules.active_conditions import CHECKS_MADE, SPENT, level_of
from bot.rules.attempts import AttackResult
from bot.rules.characters import Character, Condition
from bot.rules.checks import Rolled
from bot.rules.pending import CalledCheck, Die, Hit, Recovery, RerollOffer, Task
from bot.rules.ruleset import Rerolls, Ruleset
from bot.rules.teams import team_bonuses
from grammar.refusal import Refusal
from grammar.text import typeable


def can_reroll(ruleset: Ruleset, character: Character) -> bool:
    return points_of(ruleset, character) + spares_of(ruleset, character) > 0


def chance_after(
    ruleset: Ruleset, before: Character, task: Task, rolls: Sequence[Rolled], other: Character | None = None
) -> RerollOffer | None:
    """The chance to reroll the last of a task's rolls that failed. A die that has been rerolled stays as it is."""
    failed = [
        index
        for index, roll in enumerate(rolls)
        if not roll.succeeds and roll.check.dc is not None and roll.check.sides == 20
    ]
    if not failed or not can_reroll(ruleset, before):
        return None
    thrown = list({id(roll.die): roll for roll in rolls}.values())  # linked effects may share a die
    dice = tuple(_as_face(roll) for roll in thrown)
    return RerollOffer(
        0,
        before.id,
        task,
        dice,
        [id(roll.die) for roll in thrown].index(id(rolls[failed[-1]].die)),
        before.conditions,
        other.id if other else None,
        bool(other and other.hidden),
    )


def chances_in(ruleset: Ruleset, result: AttackResult) -> RerollOffer | None:
    """The attacker's, after a miss, or the target's, after a failed save."""
    if ruleset.rerolls is None:
        return None
    attacker, aim = result.attacker, result.aim
    if attacker and result.resistance and any(getattr(each, "breaks_hold", False) for each in result.hit.effects):
        return chance_after(ruleset, attacker, result.attempt, result.resistance.all_rolls, result.target)
    if result.resistance:
        return chance_after(ruleset, result.target, result.hit, result.resistance.all_rolls, attacker)
    if attacker and aim and not aim.hits and not (result.attempt.routine or team_bonuses(ruleset, result.attempt)):
        rolls = [aim.opposed, aim.roll] if aim.opposed else [aim.roll]
        return chance_after(ruleset, attacker, result.attempt, rolls, result.target)
    return None


def _as_face(roll: Rolled) -> Die:
    """An entered total stands for a face that gives it, so that it follows any change to the check's terms."""
    if roll.die.face is not None:
        return roll.die
    face = min(max(roll.total - roll.check.modifier, 2), 19)  # a total has no natural 1 or 20
    return Die(face, entered=True, boost=roll.total - roll.check.modifier - face)


def has_changed(before: Character | None, after: Character | None) -> bool:
    """The mere start of its turn is no change, so a hero who is up next can still spend a point."""
    return before != after and not (before and after == in_own_turn(before))


def in_own_turn(character: Character) -> Character:
    return character.bearing(
        replace(each, until="turn ends") if each.until == "next turn ends" and each.turn_of is None else each
        for each in character.conditions
        if not each.implied
    )


def rewound(ruleset: Ruleset, character: Character, chance: RerollOffer) -> Character:
    """The character as it was before the failure did it any harm."""
    task = chance.task
    if isinstance(task, Hit) or (
        isinstance(task, CalledCheck) and (task.condition or task.stat in ruleset.checks.named)
    ):
        return character.bearing(chance.before)
    if not isinstance(task, Recovery):
        return character
    # The rest of that turn has happened all the same, so only the damage is taken back.
    damage = [each for each in chance.before if _is_damage(ruleset, each)]
    return character.bearing([*damage, *(each for each in character.conditions if not _is_damage(ruleset, each))])


def _is_damage(ruleset: Ruleset, condition: Condition) -> bool:
    is_mark = level_of(ruleset, condition) and not condition.ends_by_itself
    return bool(is_mark) or condition.name.startswith(CHECKS_MADE)


class Rerolled(NamedTuple):
    old: int
    new: Die
    dice: tuple[Die, ...]  # the task's, with the better of the two in place


def rerolled(rule: Rerolls, chance: RerollOffer, face: int, *, entered: bool) -> Rerolled:
    new, old = Die(face, entered=entered, boost=rule.lift if face <= rule.lift else 0), chance.dice[chance.failed]
    old_value = (old.face or 0) + old.boost
    better = new if face + new.boost >= old_value and (old.face != 20 or face == 20) else old
    return Rerolled(old_value, new, (*chance.dice[: chance.failed], better, *chance.dice[chance.failed + 1 :]))


def points_of(ruleset: Ruleset, character: Character) -> int:
    rule = ruleset.rerolls
    return character.sheet.stats.get(rule.stat, rule.starts * (character.owner is not None)) if rule else 0


def with_points(ruleset: Ruleset, character: Character) -> Character:
    """With any points that it starts with written on its sheet."""
    if not (ruleset.rerolls and (points := points_of(ruleset, character))):
        return character
    return replace(
        character, sheet=replace(character.sheet, stats=character.sheet.stats | {ruleset.rerolls.stat: points})
    )


def awarding(ruleset: Ruleset, character: Character) -> str:
    """The line that gives it a point."""
    assert ruleset.rerolls
    return f"/character edit {typeable(character.name)} {ruleset.rerolls.stat} +=1"


def after_spending(ruleset: Ruleset, character: Character) -> Character:
    assert ruleset.rerolls
    sheet, left = character.sheet, points_of(ruleset, character)
    if left < 1:
        raise Refusal(f"{character.name} has no {ruleset.rerolls.name} left.", example=awarding(ruleset, character))
    return replace(character, sheet=replace(sheet, stats=sheet.stats | {ruleset.rerolls.stat: left - 1}))


def spares_of(ruleset: Ruleset, character: Character) -> int:
    """The rerolls that it has left from a trait such as Luck."""
    rule = ruleset.rerolls
    if rule is None or not rule.spare:
        return 0
    return max(
        character.sheet.rank(rule.spare) - sum(each.name == rule.spare_gives for each in character.conditions), 0
    )


def after_a_spare(ruleset: Ruleset, character: Character, *, in_a_fight: bool) -> Character:
    assert ruleset.rerolls
    rule = ruleset.rerolls
    this_round = Condition(SPENT + rule.spare, system=ruleset.name, until="turn starts")
    if not spares_of(ruleset, character):
        raise Refusal(f"{character.name} has no {rule.spare or 'such reroll'} left.", example="")
    if this_round in character.conditions:
        raise Refusal(f"{character.name} can use {rule.spare} only once a round.", example="")
    return character.bearing((*character.conditions, Condition(rule.spare_gives), *[this_round] * in_a_fight))
