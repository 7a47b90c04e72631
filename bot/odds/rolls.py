"""The odds of a plain roll. icepool solves each pool exactly, and NumPy combines them, which is far quicker."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bot.dice.pools import distribution, evaluate, explosion_depth
from bot.odds.results import Bin, RollOdds
from grammar import limits
from grammar.dice_nodes import Dice, Expression, dice_in
from grammar.refusal import Refusal

_MOST_TOTALS = 4_000_000
_DIRECT_PRODUCTS = 50_000_000  # above this, a convolution goes by Fourier transform
_NOISE = 1e-16
_BINS, _UNSEEN = 24, 0.0005


class Spread:
    """Totals in rising order with their chances. The lowest and highest stay, however unlikely they are."""

    def __init__(self, totals: NDArray[np.int64], chances: NDArray[np.float64]) -> None:
        self.totals, self.chances = totals, chances
        self.low, self.high = int(totals[0]), int(totals[-1])
        _check_size(self.low, self.high)

    @classmethod
    def certain(cls, value: int) -> Spread:
        return cls(np.array([value]), np.array([1.0]))

    def __neg__(self) -> Spread:
        return Spread(-self.totals[::-1], self.chances[::-1])

    def __add__(self, other: Spread) -> Spread:
        width = self.high - self.low + other.high - other.low + 1
        if width > min(_MOST_TOTALS, len(self.totals) * len(other.totals)):
            return self._paired(other, np.add)
        left, right = self._dense(), other._dense()
        if len(left) * len(right) <= _DIRECT_PRODUCTS:
            chances, floor = np.convolve(left, right), 0.0
        else:
            size = 1 << width.bit_length()
            chances, floor = np.fft.irfft(np.fft.rfft(left, size) * np.fft.rfft(right, size), size)[:width], _NOISE
        kept = chances > floor
        kept[[0, -1]] = True
        return Spread(np.flatnonzero(kept) + self.low + other.low, chances[kept].clip(0))

    def __mul__(self, other: Spread) -> Spread:
        _check_size(*(mine * theirs for mine in (self.low, self.high) for theirs in (other.low, other.high)))
        return self._paired(other, np.multiply)

    def __floordiv__(self, other: Spread) -> Spread:
        return self._paired(other, np.floor_divide)

    def times(self, copies: int) -> Spread:
        if copies <= 1:
            return self if copies else Spread.certain(0)
        half = self.times(copies // 2)
        return half + half + self if copies % 2 else half + half

    def _dense(self) -> NDArray[np.float64]:
        chances = np.zeros(self.high - self.low + 1)
        chances[self.totals - self.low] = self.chances
        return chances

    def _paired(self, other: Spread, operation: Callable[[Any, Any], Any]) -> Spread:
        if len(self.totals) * len(other.totals) > _MOST_TOTALS:
            raise Refusal("That roll has too many possible totals to work out. Try fewer or smaller dice.")
        totals, places = np.unique(operation(self.totals[:, None], other.totals).ravel(), return_inverse=True)
        chances = np.bincount(places, np.outer(self.chances, other.chances).ravel())
        return Spread(totals, chances.astype(np.float64))


def _check_size(*totals: int) -> None:
    if max(map(abs, totals)) > limits.NUMBER:
        raise Refusal(f"That total can be too large: the limit is {limits.NUMBER:,}.")


def _term(dice: Dice) -> Spread:
    if not dice.modifiers:
        sides = len(dice.faces)
        return Spread(np.arange(dice.faces.start, dice.faces.stop), np.full(sides, 1 / sides)).times(dice.count)
    die, copies = distribution(dice)
    whole = die.denominator()
    possible = [(total, weight / whole) for total, weight in die.items() if weight]
    return Spread(np.array([total for total, _ in possible]), np.array([chance for _, chance in possible])).times(
        copies
    )


def roll_odds(expression: Expression, target: int | None) -> RollOdds:
    spread = evaluate(expression, Spread.certain, _term, lambda divisor: 0 in divisor.totals)
    chances = spread.chances / spread.chances.sum()
    mean = float(spread.totals @ chances)
    return RollOdds(
        mean=float(f"{round(mean, 10):.12g}"),
        spread=float(np.sqrt((spread.totals - mean) ** 2 @ chances)),
        low=spread.low,
        high=spread.high,
        histogram=_histogram(spread.totals, chances),
        success=None if target is None else round(float(chances[spread.totals >= target].sum()), 12),
        explosions=max(map(explosion_depth, dice_in(expression)), default=0),
    )


def _histogram(totals: NDArray[np.int64], chances: NDArray[np.float64]) -> tuple[Bin, ...]:
    """A bar for each total if they are few. Otherwise even bins, over all but the thinnest tails."""
    if len(totals) > _BINS:
        first, last = np.searchsorted(np.cumsum(chances), [_UNSEEN, 1 - _UNSEEN])
        totals, chances = totals[first : last + 1], chances[first : last + 1]
    if len(totals) <= _BINS:
        return tuple(Bin(int(total), int(total), float(chance)) for total, chance in zip(totals, chances, strict=True))
    low, high = int(totals[0]), int(totals[-1])
    width = -(-(high - low + 1) // _BINS)
    sums = np.bincount((totals - low) // width, chances)
    return tuple(
        Bin(low + place * width, min(high, low + (place + 1) * width - 1), float(chance))
        for place, chance in enumerate(sums)
    )
