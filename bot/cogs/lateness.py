"""Notices an interaction that a resumed session replays when it is too late to answer."""

import time

import discord

from bot.cogs.responder import Responder

_ANSWERABLE = 3.0  # seconds
_BEYOND_BELIEF = 2 * 86_400  # neither a replay nor a wrong time zone is this far out


class Lateness:
    """An id tells when it was made, but the host's clock may be wrong. So only Discord's own word drops a command."""

    def __init__(self) -> None:
        self._usual_age = 0.0  # of a fresh interaction, by this clock

    async def is_dead(self, interaction: discord.Interaction, responder: Responder) -> bool:
        age = time.time() - ((interaction.id >> 22) + discord.utils.DISCORD_EPOCH) / 1000
        if not _ANSWERABLE < age - self._usual_age < _BEYOND_BELIEF:
            self._usual_age = min(self._usual_age, age)
            return False
        if not await responder.defer_now():
            return True
        self._usual_age = age  # the clock is fast, and the next command need not be deferred for it
        return False
