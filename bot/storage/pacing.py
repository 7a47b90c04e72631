"""Long work on the event loop, in slices, so that other tables are answered meanwhile."""

import asyncio
from collections.abc import Iterable
from time import perf_counter
from typing import TypeVar

T = TypeVar("T")
_SLICE_SECONDS = 0.0005  # a command needs dozens of turns of the loop, and may wait for a slice in each


async def paced(items: Iterable[T]) -> list[T]:
    """`list(items)`, for a generator that works hard."""
    gathered, pause_at = [], perf_counter() + _SLICE_SECONDS
    for item in items:
        gathered.append(item)
        if perf_counter() > pause_at:
            await asyncio.sleep(0)
            pause_at = perf_counter() + _SLICE_SECONDS
    return gathered
