"""Asks Discord again when a connection breaks. discord.py does so only for the resets of macOS and Windows."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

import discord
from aiohttp import ClientError

T = TypeVar("T")
_BROKEN = (OSError, TimeoutError, ClientError)
UNDELIVERED = (discord.HTTPException, *_BROKEN)
_PAUSES = (0, 0.1, 0.3, 0.6)  # seconds, which leave time for a first response
_ALREADY_ACKNOWLEDGED = 40_060


async def retried(request: Callable[[], Awaitable[T]], *, first_wait: float = 60, later_wait: float = 60) -> T:
    """The waits are the seconds of silence after which a connection counts as broken."""
    wait = first_wait
    for pause in _PAUSES:
        try:
            async with asyncio.timeout(wait):
                return await request()
        except _BROKEN:
            wait = later_wait
            await asyncio.sleep(pause)
    async with asyncio.timeout(wait):
        return await request()


async def acknowledge(request: Callable[[], Awaitable[object]]) -> bool:
    """Make a first response. False means that Discord has one already, as when a try that seemed to fail arrived."""
    try:
        await retried(request, first_wait=1.5, later_wait=5)
    except discord.HTTPException as error:
        if error.code != _ALREADY_ACKNOWLEDGED:
            raise
        return False
    return True
