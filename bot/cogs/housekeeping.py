"""Notices servers leaving and returning, and purges what has expired."""

import logging

import discord
from discord.ext import commands, tasks

from bot.storage import departures, upkeep
from bot.storage.database import StorageError
from bot.storage.store import Store

log = logging.getLogger(__name__)


class Housekeeping(commands.Cog):
    def __init__(self, bot: commands.AutoShardedBot, store: Store) -> None:
        self._bot = bot
        self._store = store

    async def cog_unload(self) -> None:
        self.sweep.cancel()

    @commands.Cog.listener()
    async def on_ready(self) -> None:
        if not self.sweep.is_running():
            self.sweep.start()

    @commands.Cog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        """discord.py sends this only for a real removal. An outage is `on_guild_unavailable`."""
        await departures.note_departure(self._store.database, guild.id, self._store.now())

    @commands.Cog.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        await departures.note_presence(self._store.database, guild.id)

    @tasks.loop(hours=1)
    async def sweep(self) -> None:
        database, now, bot = self._store.database, self._store.now(), self._bot
        connected = {key for key, shard in bot.shards.items() if not shard.is_closed()} if bot.is_ready() else set()
        present, count = {guild.id for guild in bot.guilds}, bot.shard_count or 1
        try:
            await upkeep.purge_expired(database, now)
            purged = await departures.purge_departed(
                database, present, lambda guild: (guild >> 22) % count in connected, now
            )
        except StorageError as error:
            log.warning("housekeeping put off for an hour: %s", error)
        else:
            if purged:
                log.info("purged servers that removed the bot 30 days ago", extra={"servers": purged})
