"""The slash commands, built from the catalog, and their autocomplete."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands

from bot.cogs.forms import Form
from bot.cogs.importing import Importer
from bot.cogs.interactions import InteractionHandler, request_of
from bot.cogs.options import PICKERS, Channel, with_words
from bot.commands import CATALOG
from bot.game.catalog import Command
from bot.game.engine import Game
from bot.game.request import Request
from bot.replies import markdown
from bot.replies.text import clipped
from grammar.text import name_key

_CHOICES, _CHOICE_SIZE = 25, 100
Slash = app_commands.Command[Any, ..., None]


class SlashCommands(commands.Cog):
    def __init__(self, tree: app_commands.CommandTree[Any], interactions: InteractionHandler) -> None:
        self._tree = tree
        self._interactions = interactions
        self._importer = Importer(interactions)

    async def cog_load(self) -> None:
        groups = {
            name: app_commands.Group(name=name, description=summary) for name, summary, _ in CATALOG.groups.values()
        }
        for command in CATALOG.commands.values():
            group, _, name = command.name.rpartition(" ")
            slash: Slash = app_commands.Command(
                name=name, description=command.summary, callback=self._callback(command)
            )
            if command.takes_text:
                slash.autocomplete("text")(self._autocomplete(command))
            (groups[group] if group else self._tree).add_command(slash)
        for each in groups.values():
            self._tree.add_command(each)
        self._tree.add_command(app_commands.ContextMenu(name="Import stat block", callback=self._importer.from_message))

    def _callback(self, command: Command) -> Any:
        """discord.py reads a command's options from its callback's signature, so each shape needs its own."""

        async def required(interaction: discord.Interaction, text: str) -> None:
            await self._interactions.serve(interaction, request_of(interaction, command.name, text))

        async def optional(interaction: discord.Interaction, text: str = "") -> None:
            await self._run_or_ask(interaction, command, text, None)

        async def with_user(interaction: discord.Interaction, text: str = "", user: discord.User | None = None) -> None:
            await self._run_or_ask(interaction, command, text, user)

        async def with_channel(
            interaction: discord.Interaction, text: str = "", channel: Channel | None = None
        ) -> None:
            await self._run_or_ask(interaction, command, text, channel)

        async def bare(interaction: discord.Interaction) -> None:
            await required(interaction, "")

        @app_commands.describe(
            file="A stat block, a CSV or xlsx file, or a campaign file",
            text="A pasted stat block. With a file: replace, copy, skip or hidden",
        )
        async def with_file(
            interaction: discord.Interaction, file: discord.Attachment | None = None, text: str = ""
        ) -> None:
            await self._importer.from_command(interaction, file, text)

        if command.name == "import":
            return with_file
        if not command.takes_text:
            return bare
        hint = clipped("For example: " + " · ".join(filter(None, command.examples[:3])), 100)
        picker = PICKERS.get(command.name)
        if picker is None:
            return app_commands.describe(text=hint)(required if command.requires_text else optional)
        if picker.option == "channel":
            return app_commands.describe(text=hint, channel=picker.hint)(with_channel)
        return app_commands.rename(user=picker.option)(app_commands.describe(text=hint, user=picker.hint)(with_user))

    async def _run_or_ask(
        self, interaction: discord.Interaction, command: Command, text: str, picked: discord.abc.Snowflake | None
    ) -> None:
        words = PICKERS[command.name].words.format(picked.id) if picked else ""
        if text.strip() or not command.asks or (picked and PICKERS[command.name].is_enough):
            await self._interactions.serve(interaction, request_of(interaction, command.name, with_words(text, words)))
        elif self._interactions.is_new(interaction):
            await interaction.response.send_modal(Form(command, words))

    def _autocomplete(self, command: Command) -> Callable[[discord.Interaction, str], Any]:
        async def suggest(interaction: discord.Interaction, text: str) -> list[app_commands.Choice[str]]:
            # A line that does not fit is left out. Cut short, it could be sent as a different command.
            if len(text) >= _CHOICE_SIZE or not self._interactions.keystrokes.allows(interaction.user.id):
                return []
            lines = await _choices(self._interactions.game, request_of(interaction, command.name, text))
            fitting = [line for line in lines if markdown.size(line) <= _CHOICE_SIZE]
            return [app_commands.Choice(name=line, value=line) for line in fitting[:_CHOICES]]

        return suggest


async def _choices(game: Game, request: Request) -> list[str]:
    """Enter picks the first choice, so that is what was typed. Clients trim the space after a finished word."""
    typed, lines = request.text.strip(), await game.suggest(request)
    if not typed:
        return lines
    if all(name_key(line) == name_key(typed) for line in lines):
        lines = await game.suggest(replace(request, text=f"{typed} "))
    return list(dict.fromkeys([typed, *lines])) if lines else []
