"""Checks that take several characters: those that others help with, and those that others oppose."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Literal, NamedTuple

from bot.rules.characters import Character
from bot.rules.checks import TOSS, Rolled, Roller, degrees, fails_unrolled, roll_called
from bot.rules.pending import CalledCheck
from bot.rules.ruleset import Help, Ruleset

Part = Literal["", "helper", "opponent"]


class Side(NamedTuple):
    character: Character
    task: CalledCheck
    roll: Rolled | None  # None is a failure for want of training
    part: Part = ""
    tie: str = ""  # what settled one


def contest(
    ruleset: Ruleset,
    task: CalledCheck,
    starters: Sequence[Character],
    helpers: Sequence[Character],
    opponents: Sequence[tuple[Character, CalledCheck]],
    roller: Roller,
) -> list[Side]:
    """The helpers roll first and the opponents last. The starters come first in the result."""
    helping = CalledCheck("check", task.stat, ruleset.checks.help.dc, tags=("helping",))
    aids = [Side(each, helping, _roll(ruleset, each, helping, roller, "save"), "helper") for each in helpers]
    if aids:
        task = replace(task, terms=(*task.terms, ("help", _help(ruleset.checks.help, [each.roll for each in aids]))))
    ours = [Side(each, task, _roll(ruleset, each, task, roller, "deciding")) for each in starters]
    if opponents and any(each.roll for each in ours):
        theirs = [
            Side(each, own, roll_called(ruleset, each, own, roller, "save"), "opponent") for each, own in opponents
        ]
        ours = _opposed(ours, theirs, roller)
    return ours + aids


def _roll(
    ruleset: Ruleset, character: Character, task: CalledCheck, roller: Roller, role: Literal["save", "deciding"]
) -> Rolled | None:
    return None if fails_unrolled(ruleset, character, task) else roll_called(ruleset, character, task, roller, role)


def _help(rule: Help, rolls: Sequence[Rolled | None]) -> int:
    if not rule.by_degrees:
        return rule.each * sum(bool(roll and roll.succeeds) for roll in rolls)
    total = sum(degrees(roll.margin) if roll else -1 for roll in rolls)
    return rule.by_degrees[:total][-1] if total > 0 else rule.hindrance * (total < -1)


def _standing(side: Side) -> tuple[int, int]:
    assert side.roll
    return side.roll.total, side.roll.check.modifier


def _opposed(ours: Sequence[Side], theirs: Sequence[Side], roller: Roller) -> list[Side]:
    """A starter must beat every opponent, and so an opponent succeeds by beating any starter."""
    best, worst = max(theirs, key=_standing), min((each for each in ours if each.roll), key=_standing)

    @cache
    def starters_win_the_toss() -> bool:
        return roller.roll(TOSS).succeeds

    def against(side: Side, other: Side) -> Side:
        if side.roll is None:
            return side
        own, others = _standing(side), _standing(other)
        wins = starters_win_the_toss() != bool(side.part) if own == others else own > others
        tie = "" if own[0] != others[0] else "a toss" if own == others else "the modifiers"
        dc, needs = others[0], others[0] + (not wins if tie else own[1] < others[1])
        roll = side.roll.check._replace(dc=dc, cuts=(needs,), naturals="none").rolled(side.roll.die)
        task = replace(side.task, dc=needs, secret=other.character.hidden)  # which a reroll must reach
        return side._replace(task=task, roll=roll, tie=tie)

    return [*(against(each, best) for each in ours), *(against(each, worst) for each in theirs)]
