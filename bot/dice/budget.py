"""A bound on the work of one roll's odds or mean."""

from grammar.dice_nodes import Dice
from grammar.prose import cited
from grammar.refusal import Refusal

_STEPS = 4_000_000


class Budget:
    """Work is paid for before it is done, in steps of about a microsecond. No clock is read, so every host agrees."""

    def __init__(self) -> None:
        self._left: float = _STEPS

    def covers(self, steps: float) -> bool:
        return steps <= self._left

    def require(self, steps: float, dice: Dice) -> None:
        if not self.covers(steps):
            raise Refusal(
                f"{cited(str(dice))} can fall in too many ways for me to work out. "
                "Try fewer or smaller dice, or keep fewer of them."
            )

    def spend(self, steps: float, dice: Dice) -> None:
        self.require(steps, dice)
        self._left -= steps
