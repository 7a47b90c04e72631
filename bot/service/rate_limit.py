"""A ceiling on each user's commands, far above real play."""

import time
from collections.abc import Callable


class RateLimit:
    """A token bucket that holds a minute's worth. Two generations of buckets keep it small with no timer."""

    def __init__(self, per_minute: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._per_minute = per_minute
        self._clock = clock
        self._current: dict[int, tuple[float, float]] = {}  # tokens, and when they were counted
        self._previous: dict[int, tuple[float, float]] = {}
        self._rotated = clock()

    def allows(self, user: int) -> bool:
        if not self._per_minute:
            return True
        now = self._clock()
        if now - self._rotated > 60:  # a bucket untouched for a minute is full, and need not be kept
            self._previous, self._current, self._rotated = self._current, {}, now
        tokens, then = self._current.get(user) or self._previous.get(user) or (self._per_minute, now)
        tokens = min(self._per_minute, tokens + (now - then) * self._per_minute / 60)
        self._current[user] = (tokens - 1 if tokens >= 1 else tokens), now
        return tokens >= 1
