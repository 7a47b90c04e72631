"""The odds of a plain roll."""

import numpy as np

from bot.dice.budget import Budget
from bot.dice.distribution import Chances, Totals
from bot.dice.pools import distribution
from bot.dice.shapes import explosion_depth
from bot.odds.results import Bin, RollOdds
from grammar.dice_nodes import Expression, dice_in

_BINS, _UNSEEN = 24, 0.0005


def roll_odds(expression: Expression, target: int | None) -> RollOdds:
    spread = distribution(expression, Budget())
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


def _histogram(totals: Totals, chances: Chances) -> tuple[Bin, ...]:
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
