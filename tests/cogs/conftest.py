"""The real discord.py bot on simcord's simulated Discord, with a real database."""

import discord
import pytest
import simcord

from bot.cogs.client import ToughnessBot
from bot.commands import CATALOG
from bot.config import Config
from bot.game.engine import Game
from bot.storage.location import open_database
from bot.storage.store import Store
from tests.support.dice import LoadedDice


class Server:
    def __init__(self, url, workers):
        self.url, self.workers, self.dice = url, workers, LoadedDice()

    async def new_bot(self):
        self.game = Game(CATALOG, Store(await open_database(self.url)), self.dice, self.workers)
        self.bot = ToughnessBot(self.game, Config(shard_count=1))
        return self.bot

    async def restart(self):
        database = self.game.store.database
        await self.env.restart_bot(await self.new_bot())
        await database.close()

    def member(self, name, **permissions):
        roles = [self.guild.create_role(name, permissions=discord.Permissions(**permissions))] if permissions else []
        return self.guild.add_member(self.env.create_user(name), roles=roles)

    async def say(self, user, command, text=None, *, dice=(), channel=None):
        self.dice.load(*dice)
        return await user.slash(channel or self.channel, command, **({"text": text} if text else {}))

    async def fill(self, member, command, /, **fields):
        """Send a command alone, and submit its form."""
        return await member.submit_modal(await self.say(member, command), fields)

    async def click(self, user, result, label, *, dice=()):
        self.dice.load(*dice)
        return await user.click(result.response.message, label=label)

    @staticmethod
    def text(result):
        message = getattr(result, "response", result)
        return "\n".join([message.content, *(embed.description or "" for embed in message.embeds)])


@pytest.fixture
async def server(database_url, workers, monkeypatch):
    monkeypatch.setattr("bot.cogs.trackers.BETWEEN_EDITS", 0)  # simcord would wait out each pause
    server = Server(database_url, workers)
    server.env = simcord.Env(await server.new_bot(), settle_timeout=15)
    try:
        await server.env.start()
        server.guild = server.env.create_guild()
        server.channel = server.guild.create_text_channel("table")
        server.gm = server.member("gm")
        yield server
    finally:
        await server.env.shutdown()
        await server.game.store.database.close()
    assert not server.env.errors
