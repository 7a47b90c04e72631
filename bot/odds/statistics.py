"""The little statistics that simulations and the fairness test need."""

import math
from collections.abc import Iterable, Sequence

from bot.odds.results import Estimate

_Z95 = 1.959964
FAIR_SAMPLE = 100  # five expected on each face of a d20, the usual floor for a chi-square test


def estimate(counted: Iterable[tuple[int, int]], exact: float | None = None) -> Estimate:
    """The mean of (value, how often) pairs, with its 95% interval."""
    count = total = squares = 0
    for value, times in counted:
        count, total, squares = count + times, total + value * times, squares + value * value * times
    variance = (squares - total * total / count) / (count - 1) if count > 1 else 0.0
    return Estimate(total / count, _Z95 * math.sqrt(max(variance, 0.0) / count), exact)


def proportion(successes: int, count: int) -> Estimate:
    """The margin reaches the far end of the Wilson interval, so it is not zero when nothing or everything succeeded."""
    share, spread = successes / count, _Z95**2 / count
    centre = (share + spread / 2) / (1 + spread)
    half = math.sqrt(spread * share * (1 - share) + spread**2 / 4) / (1 + spread)
    return Estimate(share, abs(centre - share) + half)


def chi_square(counts: Sequence[int]) -> tuple[float, float]:
    """Against equal faces: the statistic, and the chance that fair dice would be at least this uneven."""
    expected = sum(counts) / len(counts)
    statistic = sum((count - expected) ** 2 for count in counts) / expected
    if not statistic:
        return 0.0, 1.0
    # The upper tail has a closed form for whole degrees of freedom, which saves a dependency on SciPy.
    freedom, half = len(counts) - 1, statistic / 2
    powers = (step + freedom % 2 / 2 for step in range(freedom // 2))
    tail = sum(math.exp(power * math.log(half) - half - math.lgamma(power + 1)) for power in powers)
    return statistic, min(1.0, tail + (math.erfc(math.sqrt(half)) if freedom % 2 else 0.0))
