"""Button clicks and submitted forms.

These come through `on_interaction` and not through discord.py's views, which live in memory,
time out, and swallow errors.
"""

from typing import Any

import discord
from discord.ext import commands

from bot.cogs import custom_ids
from bot.cogs.forms import Answers
from bot.cogs.importing import Importer
from bot.cogs.interactions import InteractionHandler, request_of
from bot.cogs.responder import Responder
from bot.commands import CATALOG
from bot.replies.refusals import failure_reply, refusal_reply
from grammar.refusal import Refusal

_HANDLED = (discord.InteractionType.component, discord.InteractionType.modal_submit)


class Components(commands.Cog):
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
