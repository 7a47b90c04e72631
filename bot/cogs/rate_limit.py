"""A ceiling on each user's commands, far above real play."""

import time
from collections.abc import Callable

from cachetools import TTLCache

_MOST_USERS = 100_000


class RateLimit:
    """A token bucket that holds a minute's worth."""

    def __init__(self, per_minute: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._per_minute = per_minute
        self._clock = clock
        # Tokens, and when they were counted. A bucket untouched for a minute is full, and need not be kept.
        self._buckets: TTLCache[int, tuple[float, float]] = TTLCache(_MOST_USERS, ttl=60, timer=clock)

    def allows(self, user: int) -> bool:
        if not self._per_minute:
            return True
        now = self._clock()
        tokens, then = self._buckets.get(user, (self._per_minute, now))
        tokens = min(self._per_minute, tokens + (now - then) * self._per_minute / 60)
        self._buckets[user] = (tokens - 1 if tokens >= 1 else tokens), now
        return tokens >= 1
