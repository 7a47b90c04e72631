"""What mends a character: cures, rest, regeneration, and the checks that throw off a condition."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from bot.rules import limits
from bot.rules.active_conditions import (
    CHECKS_MADE,
    REGENERATING,
    active_conditions,
    counter,
    in_force,
    is_counter,
    level_of,
    rule_of,
)
from bot.rules.characters import Character, Condition, TurnPlace
from bot.rules.checks import Rolled, Roller, degrees, stat_check
from bot.rules.damage import Mean
from bot.rules.losses import rested_losses
from bot.rules.marks import gaining, having, healed, is_named, lifted, marked
from bot.rules.pending import Recovery
from bot.rules.protections import regenerates
from bot.rules.ruleset import Ruleset, TurnCheck
from bot.rules.stats import hit_penalty, stat_value
from grammar.dice_nodes import Expression

CureEnergy = Literal["positive", "negative"]


class RecoveryCheck(NamedTuple):
    before: Character
    after: Character
    task: Recovery
    roll: Rolled
    dc_is_secret: bool = False

    @property
    def condition(self) -> str:
        return self.task.condition


def without_marks(ruleset: Ruleset, character: Character, levels: Sequence[str], count: int) -> Character:
    """With `count` marks of damage gone, each from the first of the levels that has any."""
    for level in levels:
        has = sum(each.count for each in character.conditions if level_of(ruleset, each) == level and not each.hold)
        character = healed(ruleset, character, level, count, afflictions=False)
        count = max(0, count - has)
    return character


def _can_recover(ruleset: Ruleset, character: Character) -> bool:
    state = active_conditions(ruleset, character)
    return not state.dead and not any(ruleset.levels[name].halts_recovery for name in state.marks)


def rested(ruleset: Ruleset, character: Character, minutes: int) -> Character:
    if _can_recover(ruleset, character) and "never heals" not in active_conditions(ruleset, character).flags:
        timed = [each for each in character.conditions if each.rounds and level_of(ruleset, each)]
        character = character.without(timed.__contains__)  # as a drug's sleep is, which only its own time ends
        for rule in ruleset.rest:
            spans = max(0, 1 + (minutes - rule.minutes) // (rule.again_every or rule.minutes))
            if rule.mark_per_levels:
                spans *= max(1, character.sheet.stats.get("level", 0) // rule.mark_per_levels)
            count = limits.MARKS if rule.all_marks and spans else spans
            character = without_marks(ruleset, character, rule.levels, count)
        character = character.bearing((*character.conditions, *timed))
        character = rested_losses(ruleset, _eased(ruleset, character, minutes), minutes)
    return character


def _eased(ruleset: Ruleset, character: Character, minutes: int) -> Character:
    """What one condition leaves may be ended by the same rest."""
    waiting, seen = [(each, minutes) for each in character.conditions if in_force(ruleset, each)], set[str]()
    for condition, left in waiting:
        rule = rule_of(ruleset, condition)
        if rule and rule.eases and left >= rule.eases.minutes and not condition.hold:
            character = character.bearing(each for each in character.conditions if each != condition)
            if rule.eases.leaves and rule.eases.leaves not in seen:
                seen.add(rule.eases.leaves)
                milder = replace(condition, name=rule.eases.leaves, modifiers=())
                waiting.append((milder, left - rule.eases.minutes * rule.eases.one_by_one))
                character = gaining(ruleset, character, milder)
    return character


def regenerated(ruleset: Ruleset, character: Character) -> Character:
    """The character after one turn's regeneration."""
    rule, rate = ruleset.regeneration, character.sheet.stats.get("regeneration", 0)
    is_played = rate > 0 and "regeneration" in ruleset.sheet_stats
    if not (is_played and character.conditions and _can_recover(ruleset, character)):
        return character
    # Removals that are spread over several rounds need a count of the turns for which it has been hurt.
    turns = counter(ruleset, character, REGENERATING)
    character = lifted(ruleset, character, lambda each: is_counter(each) and each.name == REGENERATING)
    removals = max(1, rate // rule.points)
    due = removals * (turns + 1) // rule.rounds - removals * turns // rule.rounds
    rows = [rule.stun_row] if regenerates(ruleset, character.sheet) else rule.rows
    for row in rows:
        character = without_marks(ruleset, character, row, due)
    still_hurt = any(active_conditions(ruleset, character).has_any(row) for row in rows)
    if still_hurt and (turns + 1) % rule.rounds:
        return character.bearing((*character.conditions, Condition(REGENERATING, turns + 1, ruleset.name)))
    return character


def faded(character: Character, condition: Condition, points: int) -> Character:
    """With some points of a Weaken returned."""
    left = tuple(replace(each, amount=each.amount + points) for each in condition.modifiers if each.amount < -points)
    if not left:
        return character.without(lambda each: each is condition)
    return character.swapping(condition, replace(condition, modifiers=left))


def recovery_check(
    ruleset: Ruleset, character: Character, task: Recovery, roller: Roller, now: TurnPlace | None
) -> RecoveryCheck | None:
    """None if the character no longer has the condition."""
    name = task.condition
    for condition in character.conditions:
        hold = condition.hold
        if condition.name == name and hold and task.affliction in (hold.key, ()) and in_force(ruleset, condition):
            roll = roller.roll(stat_check(ruleset, character, hold.stat, hold.dc)._replace(role="deciding"))
            after = character.bearing(each for each in character.conditions if each is not condition)
            return RecoveryCheck(character, after if roll.succeeds else character, task, roll, hold.secret)
    rule = ruleset.levels[name].check if active_conditions(ruleset, character).marks[name] else None
    return _level_check(ruleset, character, task, rule, roller, now) if rule else None


def _level_check(
    ruleset: Ruleset, character: Character, task: Recovery, rule: TurnCheck, roller: Roller, now: TurnPlace | None
) -> RecoveryCheck:
    tally = CHECKS_MADE + task.condition
    made, after = counter(ruleset, character, tally), character
    stat = rule.else_stat if rule.else_stat and stat_value(character.sheet, rule.stat) is None else rule.stat
    penalty = hit_penalty(ruleset, character, rule.penalty)
    extras: tuple[tuple[str, int], ...] = ((ruleset.roll.penalty_name, penalty),) if penalty else ()
    if rule.adds_fast_healing and (rate := character.sheet.stats.get("regeneration")) and not character.sheet.unhealed:
        extras += (("fast healing", rate),)
    roll = roller.roll(
        stat_check(ruleset, character, stat, rule.dc + rule.dc_rises * made, extras, tags={task.condition})
    )
    if rule.dc_rises:
        after = lifted(ruleset, after, lambda each: each.name == tally)
        after = after.bearing((*after.conditions, Condition(tally, min(made + 1, limits.MARKS), ruleset.name)))
    if not roll.succeeds:
        after = marked(ruleset, after, rule.failure, max(1, -degrees(roll.margin)), now)
    elif roll.margin >= rule.recovers_by:
        after = healed(ruleset, after, task.condition, 1)
        for level in rule.leaves:
            after = having(ruleset, after, level, now)
    return RecoveryCheck(character, after, task, roll)


def cure_points(ruleset: Ruleset, dice: Expression, roller: Roller, mean: Mean) -> int:
    """Rolled, or else the plain mean, however the system converts damage."""
    points = roller.total(str(dice)) if ruleset.cures.rolled else math.floor(mean(dice))
    return max(0, min(points, limits.STAT))


def cure_steps(ruleset: Ruleset, points: int) -> int:
    return max(points // ruleset.cures.points, ruleset.cures.least_steps) if points > 0 else 0


def mended_by(ruleset: Ruleset, character: Character) -> CureEnergy | None:
    """The energy that cures it. The other one harms it, and with None neither does anything."""
    flags = active_conditions(ruleset, character).flags
    return None if "never heals" in flags else "negative" if "reverses cures" in flags else "positive"


def cured(ruleset: Ruleset, character: Character, points: int) -> Character:
    """After a cure of the energy that it is `mended_by`. Nothing cures the dead."""
    steps = cure_steps(ruleset, points)
    if not steps or active_conditions(ruleset, character).dead:
        return character
    for row in ruleset.cures.rows:
        character = without_marks(ruleset, character, row, steps)
    return lifted(ruleset, character, lambda each: any(is_named(ruleset, each, name) for name in ruleset.cures.ends))
