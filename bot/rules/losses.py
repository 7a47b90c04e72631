"""Points that are lost and add up: ability damage, ability drain and negative levels.

Each tally is one condition, whose own modifiers hold its size. Those of an ability are in points of its score.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bot.dice.rolling import Outcome
from bot.rules import limits
from bot.rules.active_conditions import SCORE, active_conditions
from bot.rules.characters import Character, Condition, TurnPlace
from bot.rules.checks import Roller
from bot.rules.effects import Loss
from bot.rules.marks import gaining, having
from bot.rules.ruleset import LossRule, Ruleset
from bot.rules.traits import Modifier
from grammar.dice_nodes import Expression
from grammar.rolls import parse_expression

_NIGHT, _DAY = 480, 1440  # minutes
_DEAD = "dead"


class Lost(NamedTuple):
    loss: Loss
    points: int  # that were taken, of the score
    brings: tuple[str, ...] = ()  # the conditions that followed, such as helpless


@dataclass(frozen=True)
class _LossDice:
    amount: str
    most: int

    @property
    def parts(self) -> tuple[Expression, ...]:
        return (parse_expression(self.amount),)

    def effect(self, outcomes: Sequence[Outcome]) -> int:
        return max(0, min(outcomes[0].total, self.most))


def loss_rule(ruleset: Ruleset, name: str) -> LossRule | None:
    return ruleset.losses[ruleset.loss_kinds[name][0]] if name in ruleset.loss_kinds else None


def loss_tags(ruleset: Ruleset, loss: Loss) -> frozenset[str]:
    rule = loss_rule(ruleset, loss.name)
    return frozenset([loss.name, *(rule.tags if rule else ())])


def points_lost(character: Character, name: str) -> int:
    tallies = (each for each in character.conditions if each.name == name and each.modifiers)
    return max(0, -sum(each.modifiers[0].amount for each in tallies))


def _tallied(ruleset: Ruleset, character: Character, name: str, points: int) -> Character:
    kind, ability = ruleset.loss_kinds[name]
    modifiers = tuple(Modifier(to, -points) for to in ruleset.losses[kind].lowers or [ability + SCORE])
    others = character.without(lambda each: each.name == name)
    return others.bearing((*others.conditions, Condition(name, modifiers=modifiers))) if points > 0 else others


def _room(ruleset: Ruleset, character: Character, loss: Loss, rule: LossRule) -> int:
    """How many more points it can lose."""
    had = points_lost(character, loss.name)
    if not loss.ability:
        return max(character.sheet.stats.get(rule.kills_at, limits.LEVEL), 1) - had
    score = active_conditions(ruleset, character).scores.get(loss.ability, character.sheet.score(loss.ability))
    return min(score, limits.STAT - had)


def suffered(
    ruleset: Ruleset, character: Character, loss: Loss, roller: Roller, now: TurnPlace | None, *, critical: bool = False
) -> tuple[Character, Lost]:
    """It stops at a score of 0, or at the number that kills."""
    rule = loss_rule(ruleset, loss.name)
    if rule is None:
        return character, Lost(loss, 0)
    room = max(_room(ruleset, character, loss, rule), 0)
    dice, times = _LossDice(loss.amount, room), (rule.critical_times if critical else 1) * (1 + loss.of_modifier)
    points = min(dice.effect(roller.throw(dice)) * times, room)
    after = _tallied(ruleset, character, loss.name, points_lost(character, loss.name) + points) if points else character
    # Death is kept, where what a score of 0 brings otherwise lifts as the score returns.
    is_fatal = points == room and rule.kills_at in character.sheet.stats and _DEAD in ruleset.rules
    if name := _DEAD if is_fatal else active_conditions(ruleset, after).dead:
        is_level = name in ruleset.levels
        after = having(ruleset, after, name, now) if is_level else gaining(ruleset, after, Condition(name))
    had = active_conditions(ruleset, character).gained
    brings = tuple(each for each in active_conditions(ruleset, after).gained if each not in (*had, loss.name))
    return after, Lost(loss, points, (name,) if name in brings else brings)


def restored(ruleset: Ruleset, character: Character, name: str, points: int) -> Character:
    had = points_lost(character, name)
    return _tallied(ruleset, character, name, had - points) if had and points else character


def rested_losses(ruleset: Ruleset, character: Character, minutes: int) -> Character:
    days, rest = divmod(minutes, _DAY)
    for name in [each.name for each in character.conditions]:
        if rule := loss_rule(ruleset, name):
            character = restored(ruleset, character, name, rule.per_day * days + rule.per_night * (rest >= _NIGHT))
    return character
