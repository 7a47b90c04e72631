"""How long to wait before identifying. Discord resets a token that identifies 1,000 times in a day."""

_LONGEST = 300.0
_RESERVE = 50


def after_failures(failures: int) -> float:
    """One failed start is retried at once. From the second, the wait doubles: at most 288 tries a day in the end."""
    return 0.0 if failures < 2 else min(_LONGEST, 2.0 ** min(failures - 1, 10))


def for_budget(total: int, remaining: int, resets_in: float, shards: int) -> float:
    """Spread the second half of Discord's own daily count over the rest of the day.

    This catches what `after_failures` cannot: a process that connects, and then dies, again and again.
    """
    if remaining - shards >= total / 2:
        return 0.0
    starts_left = (remaining - _RESERVE) // shards
    return resets_in / starts_left if starts_left > 0 else resets_in
