"""The discord.py client."""

import logging
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands

from bot.cogs.components import Components
from bot.cogs.housekeeping import Housekeeping
from bot.cogs.interactions import InteractionHandler
from bot.cogs.metrics import Metrics
from bot.cogs.rate_limit import RateLimit
from bot.cogs.slash import SlashCommands
from bot.config import Config
from bot.game.engine import Game
from grammar.parser import warm_up

log = logging.getLogger(__name__)

_PERMISSIONS = discord.Permissions(
    send_messages=True, send_messages_in_threads=True, embed_links=True, attach_files=True
)
_COMPARED = ("name", "description", "type", "required", "autocomplete")


class ToughnessBot(commands.AutoShardedBot):
    def __init__(self, game: Game, config: Config) -> None:
        shards: dict[str, Any] = {"shard_count": config.shard_count, "shard_ids": config.shard_ids}
        super().__init__(
            commands.when_mentioned,
            help_command=None,
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            # A server that never added the bot would look like one that had removed it, and be purged.
            allowed_installs=app_commands.AppInstallationType(guild=True, user=False),
            **shards,
        )
        self.metrics = Metrics()
        self.interactions = InteractionHandler(game, RateLimit(config.rate_limit), self.metrics)
        self.connected: set[int] = set()  # shards

    async def setup_hook(self) -> None:
        warm_up()
        self.tree.error(self._on_command_error)
        await self.add_cog(SlashCommands(self.tree, self.interactions))
        await self.add_cog(Components(self.interactions))
        await self.add_cog(Housekeeping(self, self.interactions.game.store))
        assert self.application_id
        await self._sync_if_changed(self.application_id)
        log.info("invite the bot with %s", discord.utils.oauth_url(self.application_id, permissions=_PERMISSIONS))

    async def _sync_if_changed(self, application: int) -> None:
        """Compared with Discord's own list, which stays right when the database is new, restored or shared."""
        wanted = [command.to_dict(self.tree) for command in self.tree.get_commands()]
        if _outline(await self.http.get_global_commands(application)) != _outline(wanted):
            await self.tree.sync()
            log.info("slash commands synced")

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


def _outline(nodes: list[Any], *, ordered: bool = False) -> list[Any]:
    """Discord leaves out what is false or empty, and adds fields of its own, so only ours are compared."""
    outlines = [
        [*(str(node.get(key) or "") for key in _COMPARED), _outline(node.get("options") or [], ordered=True)]
        for node in nodes
    ]
    return outlines if ordered else sorted(outlines)
