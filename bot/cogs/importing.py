"""The ways that a file or a pasted block reaches `/import`. Text is only ever text: never a path or an address."""

from dataclasses import replace
from functools import partial

import discord

from bot.cogs.desk import Desk, request_of
from bot.cogs.forms import Form
from bot.game.catalog import COMMANDS
from bot.game.handlers.transfer import IMPORT_KEYWORDS
from bot.replies.reply import File
from bot.sheets.imported import check_size


async def _download(attachment: discord.Attachment) -> File:
    check_size(attachment.size)
    return File(attachment.filename, await attachment.read())


class Importer:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk

    async def from_command(self, interaction: discord.Interaction, file: discord.Attachment | None, text: str) -> None:
        words = dict.fromkeys(text.lower().split())
        if file:
            await self._desk.serve(interaction, request_of(interaction, "import", text), partial(_download, file))
        elif not all(word in IMPORT_KEYWORDS for word in words):
            await self.from_paste(interaction, text)
        elif self._desk.is_new(interaction):
            await interaction.response.send_modal(Form(COMMANDS["import"], " ".join(words), paste=True))

    async def from_paste(self, interaction: discord.Interaction, pasted: str, keywords: str = "") -> None:
        upload = File("", pasted.encode(errors="replace"))
        await self._desk.serve(interaction, replace(request_of(interaction, "import", keywords), upload=upload))

    async def from_message(self, interaction: discord.Interaction, message: discord.Message) -> None:
        # Discord turns a long paste into a file. A picture beside the text is only the creature's portrait.
        files = [each for each in message.attachments if not (each.content_type or "").startswith("image/")]
        parts: list[str | None] = [message.content]
        for embed in message.embeds:
            parts += [embed.title, embed.description, *(f"{field.name}: {field.value}" for field in embed.fields)]
        text = "\n".join(filter(None, parts))
        if files or (message.attachments and not text):
            await self.from_command(interaction, (files or message.attachments)[0], "")
        else:
            await self.from_paste(interaction, text)
