"""Totals with their chances, and arithmetic on them."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grammar import limits
from grammar.refusal import Refusal

Totals = NDArray[np.int64]
Chances = NDArray[np.float64]

_MOST_TOTALS = 4_000_000
_DIRECT_PRODUCTS = 50_000_000  # above this, a convolution goes by Fourier transform
_NOISE = 1e-16


class Distribution:
    """Totals in rising order with their chances. The lowest and highest stay, however unlikely they are.

    The chances add up to less than 1 in a spread that stands for only some of the ways that dice can fall.
    """

    def __init__(self, totals: Totals, chances: Chances) -> None:
        self.totals, self.chances = totals, chances
        self.low, self.high = int(totals[0]), int(totals[-1])
        _check_size(self.low, self.high)

    @classmethod
    def certain(cls, value: int) -> Distribution:
        return cls(np.array([value]), np.array([1.0]))

    @classmethod
    def even(cls, faces: range) -> Distribution:
        return cls(np.arange(faces.start, faces.stop), np.full(len(faces), 1 / len(faces)))

    @classmethod
    def of(cls, totals: Totals, chances: Chances) -> Distribution:
        """From totals in any order, which may repeat."""
        distinct, places = np.unique(totals, return_inverse=True)
        return cls(distinct, np.bincount(places, chances).astype(np.float64))

    @classmethod
    def from_dense(cls, low: int, chances: Chances, noise: float = 0.0) -> Distribution:
        """From the chance of every total, starting at `low`."""
        possible = chances > noise
        possible[[0, -1]] = True
        return cls(np.flatnonzero(possible) + low, chances[possible].clip(0))

    def mean(self) -> Fraction:
        """Damage is rounded down, so a mean of 3 must not come out as 2.999…, nor one just under 3 as 3."""
        chances = self.chances / self.chances.sum()
        simple = Fraction(float(self.totals @ chances)).limit_denominator(1_000_000)
        gaps = self.totals - float(simple)
        excess = float(gaps @ chances)
        is_rounding_error = abs(excess) <= 1e-8 * float(np.abs(gaps) @ chances)
        return simple if is_rounding_error else simple + Fraction(excess)

    def __neg__(self) -> Distribution:
        return Distribution(-self.totals[::-1], self.chances[::-1])

    def __add__(self, other: Distribution) -> Distribution:
        width = self.high - self.low + other.high - other.low + 1
        if width > min(_MOST_TOTALS, len(self.totals) * len(other.totals)):
            return self._paired(other, np.add)
        left, right = self._dense(), other._dense()
        if len(left) * len(right) <= _DIRECT_PRODUCTS:
            return Distribution.from_dense(self.low + other.low, np.convolve(left, right).astype(np.float64))
        size = 1 << width.bit_length()
        chances = np.fft.irfft(np.fft.rfft(left, size) * np.fft.rfft(right, size), size)[:width]
        return Distribution.from_dense(self.low + other.low, chances, _NOISE * left.sum() * right.sum())

    def __sub__(self, other: Distribution) -> Distribution:
        return self + -other

    def __mul__(self, other: Distribution) -> Distribution:
        _check_size(*(mine * theirs for mine in (self.low, self.high) for theirs in (other.low, other.high)))
        return self._paired(other, np.multiply)

    def __floordiv__(self, other: Distribution) -> Distribution:
        return self._paired(other, np.floor_divide)

    def times(self, copies: int) -> Distribution:
        if copies <= 1:
            return self if copies else Distribution.certain(0)
        half = self.times(copies // 2)
        return half + half + self if copies % 2 else half + half

    def _dense(self) -> Chances:
        chances = np.zeros(self.high - self.low + 1)
        chances[self.totals - self.low] = self.chances
        return chances

    def _paired(self, other: Distribution, operation: Callable[[Any, Any], Any]) -> Distribution:
        if len(self.totals) * len(other.totals) > _MOST_TOTALS:
            raise Refusal("That roll has too many possible totals to work out. Try fewer or smaller dice.")
        totals = operation(self.totals[:, None], other.totals)
        return Distribution.of(totals.ravel(), np.outer(self.chances, other.chances).ravel())


def mixed(*ways: Distribution | None) -> Distribution:
    """Ways to fall that exclude each other, as one spread. None is a way that cannot happen."""
    possible = [way for way in ways if way]
    return Distribution.of(
        np.concatenate([way.totals for way in possible]), np.concatenate([way.chances for way in possible])
    )


def _check_size(*totals: int) -> None:
    if max(map(abs, totals)) > limits.NUMBER:
        raise Refusal(f"That total can be too large: the limit is {limits.NUMBER:,}.")
