"""The discord.py client."""

import logging
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands

from bot.cogs.housekeeping import Housekeeping
from bot.cogs.interactions import InteractionHandler
from bot.cogs.listeners import Components, SlashCommands
from bot.cogs.metrics import Metrics
from bot.cogs.server_cache import keep_only_ids
from bot.cogs.syncing import differing_commands
from bot.config import Config
from bot.game.engine import Game

log = logging.getLogger(__name__)

_PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    embed_links=True,
    attach_files=True,
    pin_messages=True,
    read_message_history=True,  # which pinning needs too
)


def invite_link(application: int) -> str:
    return discord.utils.oauth_url(application, permissions=_PERMISSIONS)


class ToughnessBot(commands.AutoShardedBot):
    def __init__(self, game: Game, config: Config) -> None:
        shards: dict[str, Any] = {"shard_count": config.shard_count, "shard_ids": config.shard_ids}
        super().__init__(
            commands.when_mentioned,
            help_command=None,
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            # Through a user's own install, a server would never be listed, so its data could never be purged.
            allowed_installs=app_commands.AppInstallationType(guild=True, user=False),
            allowed_contexts=app_commands.AppCommandContext(guild=True, dm_channel=True, private_channel=False),
            **shards,
        )
        keep_only_ids(self)
        self.metrics = Metrics()
        self.interactions = InteractionHandler(game, config.rate_limit, self.metrics)
        self._idle_days = config.purge_idle_days
        self.connected: set[int] = set()  # shards

    async def setup_hook(self) -> None:
        self.tree.error(self._on_command_error)
        await self.add_commands()
        await self.add_cog(Components(self.interactions))
        await self.add_cog(Housekeeping(self, self.interactions.game.store, self._idle_days))
        assert self.application_id
        if await differing_commands(self, self.tree, self.application_id):
            await self.tree.sync()
            log.info("slash commands synced")
        log.info("invite the bot with %s", invite_link(self.application_id))

    async def add_commands(self) -> None:
        await self.add_cog(SlashCommands(self.tree, self.interactions))

    async def _on_command_error(self, interaction: discord.Interaction, error: app_commands.AppCommandError) -> None:
        await self.interactions.apologise(interaction, error)

    def dispatch(self, event: str, /, *args: Any, **kwargs: Any) -> None:
        # The command tree has slash commands already, so the listener for buttons need not be woken for each.
        if event != "interaction" or args[0].type is not discord.InteractionType.application_command:
            super().dispatch(event, *args, **kwargs)

    async def on_shard_connect(self, shard: int) -> None:
        self.connected.add(shard)

    async def on_shard_resumed(self, shard: int) -> None:
        self.connected.add(shard)

    async def on_shard_disconnect(self, shard: int) -> None:
        self.connected.discard(shard)

    @property
    def all_connected(self) -> bool:
        return self.connected >= set(self.shard_ids or range(self.shard_count or 1))
