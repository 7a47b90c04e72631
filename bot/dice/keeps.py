"""The total of the dice that stay, when a slice is kept of many like dice."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from bot.dice.distribution import Chances, Distribution, Totals


class Slice(NamedTuple):
    """Dice that are counted from one end: the first `dropped` go, the next `kept` stay, and the rest go."""

    worths: Totals  # what each face adds to the total, starting from that end
    chances: Chances
    dice: int
    dropped: int
    kept: int

    @classmethod
    def of(cls, worths: Totals, chances: Chances, dice: int, ranks: range) -> Slice:
        """`worths` are in the order of the faces. The work is least from the end that is nearer to `ranks`."""
        starts = np.flatnonzero(np.diff(worths, prepend=worths[0] - 1))  # neighbours of one worth are one face
        worths, chances = worths[starts], np.add.reduceat(chances, starts)
        if ranks.start <= dice - ranks.stop:
            return cls(worths, chances, dice, ranks.start, len(ranks))
        return cls(worths[::-1], chances[::-1], dice, dice - ranks.stop, len(ranks))

    @property
    def _width(self) -> int:
        return self.kept * int(np.ptp(self.worths)) + 1

    def steps(self) -> float:
        """The cost of `total`, by figures that were measured."""
        rows, faces = self.dropped + self.kept + 1, len(self.worths) - 1
        if self.kept <= 1:
            return rows * (10 + faces * 0.02)
        return faces * rows * (20 + self._width * 0.002 + rows * (0.02 + self._width * 0.00005))

    def total(self) -> Distribution:
        if not self.kept:
            return Distribution.certain(0)
        return self._one_kept() if self.kept == 1 else self._many_kept()

    def _one_kept(self) -> Distribution:
        """The kept die lies past a face when no more than `dropped` dice reach that face."""
        log_reach = np.log(np.cumsum(self.chances)[:-1])
        log_miss = np.log(_from_here_on(self.chances)[1:])
        past = np.zeros(len(log_reach))
        for reached, log_ways in enumerate(_log_ways(self.dice, self.dropped + 1)):
            past += np.exp(log_ways + reached * log_reach + (self.dice - reached) * log_miss)
        return Distribution.of(self.worths, -np.diff(past, prepend=1, append=0).clip(max=0))

    def _many_kept(self) -> Distribution:
        """Walk the faces. `table[placed, total]` is the chance that so many dice show a face that has been passed.

        A total counts each placed die only by how far it is from the present face, so a step to the next face
        shifts a whole row alike. Totals wrap around the table, which is just wide enough for the final ones.
        """
        needed, width, left = self.dropped + self.kept, self._width, _from_here_on(self.chances)
        table = np.zeros((needed + 1, width))
        table[0, 0] = 1
        for face, gap in enumerate(-np.diff(self.worths)):
            table = self._placings(self.chances[face] / left[face], left[face + 1] / left[face]).T @ table
            for placed in range(self.dropped + 1, needed + 1):
                table[placed] = np.roll(table[placed], gap * (placed - self.dropped))
        lowest = self.kept * int(self.worths.min())
        chances = np.roll(table.sum(axis=0), self.kept * int(self.worths[-1]) - lowest)
        return Distribution.from_dense(lowest, chances)

    def _placings(self, hit: float, miss: float) -> Chances:
        """The chance of going from so many placed dice to so many, at one face. The last place is "enough"."""
        needed = self.dropped + self.kept
        moves = np.zeros((needed + 1, needed + 1))
        for placed in range(needed):
            free, hits = self.dice - placed, np.arange(needed - placed)
            moves[placed, placed:-1] = np.exp(
                _log_ways(free, len(hits)) + hits * np.log(hit) + (free - hits) * np.log(miss)
            )
        moves[:, -1] = (1 - moves.sum(axis=1)).clip(0)
        return moves


def _from_here_on(chances: Chances) -> Chances:
    return np.cumsum(chances[::-1])[::-1]


def _log_ways(dice: int, size: int) -> Chances:
    """The logarithms of the ways to choose 0, 1, … `size` - 1 of the dice."""
    chosen = np.arange(1, size)
    return np.concatenate(([0.0], np.cumsum(np.log((dice - chosen + 1) / chosen))))
