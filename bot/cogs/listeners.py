"""The ways in from Discord: slash commands, built from the catalog, their autocomplete, clicks and submitted forms."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands

from bot.cogs import custom_ids
from bot.cogs.forms import Answers, needs_form
from bot.cogs.importing import Importer
from bot.cogs.interactions import InteractionHandler, request_of
from bot.cogs.responder import Responder
from bot.commands import CATALOG
from bot.game.catalog import Command
from bot.game.engine import Game
from bot.game.request import Request
from bot.replies import markdown
from bot.replies.refusals import failure_reply, refusal_reply
from bot.replies.text import clipped
from grammar.refusal import Refusal
from grammar.text import name_key

_CHOICES, _CHOICE_SIZE = 25, 100
Slash = app_commands.Command[Any, ..., None]
_HANDLED = (discord.InteractionType.component, discord.InteractionType.modal_submit)


class SlashCommands(commands.Cog):
    def __init__(self, tree: app_commands.CommandTree[Any], interactions: InteractionHandler) -> None:
        self._tree = tree
        self._interactions = interactions
        self._importer = Importer(interactions)

    async def cog_load(self) -> None:
        groups = {
            name: app_commands.Group(name=name, description=summary) for name, summary, *_ in CATALOG.groups.values()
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
            if needs_form(command, text):
                await self._interactions.open_form(interaction, command.name, text)
            elif command.name == "import":
                await self._importer.from_line(interaction, text)
            else:
                await required(interaction, text)

        async def bare(interaction: discord.Interaction) -> None:
            await required(interaction, "")

        if not command.takes_text:
            return bare
        hint = clipped("For example: " + " · ".join(filter(None, command.examples[:3])), 100)
        return app_commands.describe(text=hint)(required if command.requires_text else optional)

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


class Components(commands.Cog):
    """Clicks and forms come through `on_interaction`. discord.py's views time out, and swallow errors."""

    def __init__(self, interactions: InteractionHandler) -> None:
        self._interactions = interactions

    @commands.Cog.listener()
    async def on_interaction(self, interaction: discord.Interaction) -> None:
        if interaction.type in _HANDLED:
            try:
                await self._route(interaction, interaction.data)
            except Refusal as refusal:  # of a form's fields, before they make a line
                await Responder(interaction).send(refusal_reply(refusal, "", "", spell_out=False))
            except Exception as error:
                await self._interactions.apologise(interaction, error)

    async def _route(self, interaction: discord.Interaction, data: Any) -> None:
        command, keywords = custom_ids.read_form(data["custom_id"]) or ("", "")
        if click := custom_ids.read_click(":".join([data["custom_id"], *data.get("values", ())])):
            await self._interactions.serve(interaction, request_of(interaction, click=click))
        elif command == "import":
            await Importer(self._interactions).from_form(interaction, Answers(data, keywords))
        elif command in CATALOG.commands:
            line = Answers(data, keywords).line(command)
            await self._interactions.serve(interaction, request_of(interaction, command, line))
        else:
            await Responder(interaction).send(
                failure_reply("I do not know that button. Please type the command instead.")
            )
