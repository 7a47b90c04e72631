"""Notices servers leaving and returning, and purges what has expired or lies idle."""

import logging
from collections.abc import Callable

import discord
from discord.ext import commands, tasks

from bot.cogs.messages import messages
from bot.cogs.retries import UNDELIVERED
from bot.replies.campaigns import idle_deleted_reply, idle_warning
from bot.replies.reply import Reply
from bot.storage import departures, idleness, upkeep
from bot.storage.database import StorageError
from bot.storage.store import Store

log = logging.getLogger(__name__)


class Housekeeping(commands.Cog):
    def __init__(self, bot: commands.AutoShardedBot, store: Store, idle_days: int) -> None:
        self._bot = bot
        self._store = store
        self._idle_days = idle_days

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

        def is_mine(guild: int) -> bool:
            return (guild >> 22) % count in connected

        try:
            await upkeep.purge_expired(database, now)
            if purged := await departures.purge_departed(database, present, is_mine, now):
                log.info("purged servers that removed the bot 30 days ago", extra={"servers": purged})
            if self._idle_days:
                await self._purge_idle(is_mine, now)
        except (StorageError, *UNDELIVERED) as error:
            log.warning("housekeeping put off for an hour: %s", error)

    async def _purge_idle(self, is_mine: Callable[[int], bool], now: int) -> None:
        async def warn(channel: idleness.IdleChannel) -> None:
            await self._post(channel.id, idle_warning([*channel.campaigns.values()], idleness.WARNING_DAYS))

        async def tell(channel: idleness.IdleChannel) -> None:
            await self._post(channel.id, idle_deleted_reply([*channel.campaigns.values()]))

        if warned := await idleness.warn_idle(self._store.database, self._idle_days, now, is_mine, warn):
            log.info("warned idle campaigns", extra={"campaigns": warned})
        if deleted := await idleness.delete_idle(self._store.database, self._idle_days, now, is_mine, tell):
            log.info("deleted idle campaigns, which can be restored for 30 days", extra={"campaigns": deleted})

    async def _post(self, channel: int, reply: Reply) -> None:
        """A channel that is gone, or closed to the bot, can never be told. Any other failure is worth another try."""
        try:
            await self._bot.get_partial_messageable(channel).send(**messages(reply)[0])
        except discord.HTTPException as error:
            if error.status not in (400, 403, 404):
                raise
            log.info("an idle campaign's channel could not be told: %s", error)
