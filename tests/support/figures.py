"""Attacks and targets for tests of the pure rules."""

from fractions import Fraction

from bot.rules.actions import Action
from bot.rules.attacks import Attack, Damage
from bot.rules.characters import Character, Condition
from bot.rules.pending import AttackAttempt
from bot.rules.sheets import Sheet


def one_swing(bonus, kind=None, **circumstances):
    """The actions of a line such as `+8 lethal`."""
    attack = Attack("", (Damage("damage", str(bonus), Fraction(bonus), kind),))
    return [Action(None, (AttackAttempt("swing", attack, **circumstances),))]


def target(system, toughness=4, stats=None, flags=(), **marks):
    conditions = tuple(Condition(level, count, system.name) for level, count in marks.items() if count)
    return Character(1, "Target", Sheet({"toughness": toughness, **(stats or {})}, flags), conditions=conditions)
