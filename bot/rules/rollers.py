"""Dice for the rules: the bot's own, those that a table rolled itself, and those of a roll that is played again."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.dice.rolling import Outcome, roll
from bot.dice.source import Source
from bot.rules.checks import Check, Role, Rolled, Throw
from bot.rules.pending import Die
from grammar.dice_nodes import Roll
from grammar.rolls import parse_expression


class Entered(NamedTuple):
    """Dice that the table rolled itself."""

    hit: int | None = None
    confirm: int | None = None
    faces: tuple[int, ...] = ()  # of the dice that resist, in order; 0 leaves one to be rolled
    total: int | None = None  # of the deciding die
    hit_total: int | None = None  # in place of `hit`

    @property
    def resists(self) -> bool:
        return bool(self.faces) or self.total is not None


NOTHING_ENTERED = Entered()


class TableRoller:
    """Uses each entered die once, and rolls the rest. `replayed` dice come before either, whatever they are for."""

    def __init__(self, source: Source, entered: Entered = NOTHING_ENTERED, replayed: Sequence[Die] = ()) -> None:
        self.unused = entered
        self._source = source
        self._replayed = list(replayed)

    def roll(self, check: Check) -> Rolled:
        if self._replayed:
            return check.rolled(self._replayed.pop(0))
        return check.rolled(self._entered(check.role) or Die(self._source.roll(1, check.sides)[0]))

    def total(self, dice: str) -> int:
        return roll(Roll(parse_expression(dice)), self._source)[0].total

    def throw(self, throw: Throw) -> Sequence[Outcome]:
        return [roll(Roll(dice), self._source)[0] for dice in throw.parts]

    def _entered(self, role: Role) -> Die | None:
        left = self.unused
        if left == NOTHING_ENTERED:
            return None
        if role == "hit" and (left.hit or left.hit_total):
            self.unused = left._replace(hit=None, hit_total=None)
            return Die(left.hit, left.hit_total, entered=True)
        if role == "confirm" and left.confirm:
            self.unused = left._replace(confirm=None)
            return Die(left.confirm, entered=True)
        if role == "deciding" and left.total is not None:
            self.unused = left._replace(total=None)
            return Die(total=left.total, entered=True)
        if role in ("save", "deciding") and left.faces:
            self.unused = left._replace(faces=left.faces[1:])
            return Die(left.faces[0], entered=True) if left.faces[0] else None
        return None
