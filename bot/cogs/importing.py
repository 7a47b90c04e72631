"""The ways that a file or a pasted block reaches `/import`. Text is only ever text: never a path or an address."""

from dataclasses import replace
from functools import partial

import discord

from bot.cogs.forms import Form
from bot.cogs.interactions import InteractionHandler, request_of
from bot.commands import CATALOG
from bot.formats.imported import check_size
from bot.replies.reply import File
from grammar.keywords import IMPORT_WORDS

Source = discord.Message | discord.MessageSnapshot  # a forward is empty, and holds a snapshot of the original


async def _download(attachment: discord.Attachment) -> File:
    check_size(attachment.size)
    return File(attachment.filename, await attachment.read())


def _text_of(message: Source) -> str:
    parts: list[str | None] = [message.content]
    for embed in message.embeds:
        parts += [embed.title, embed.description, *(f"{field.name}: {field.value}" for field in embed.fields)]
    return "\n".join(filter(None, parts))


class Importer:
    def __init__(self, interactions: InteractionHandler) -> None:
        self._interactions = interactions

    async def from_command(self, interaction: discord.Interaction, file: discord.Attachment | None, text: str) -> None:
        words = dict.fromkeys(text.lower().split())
        if file:
            await self._interactions.serve(
                interaction, request_of(interaction, "import", text), partial(_download, file)
            )
        elif not all(word in IMPORT_WORDS for word in words):
            await self.from_paste(interaction, text)
        elif self._interactions.is_new(interaction):
            await interaction.response.send_modal(Form(CATALOG.commands["import"], " ".join(words), paste=True))

    async def from_paste(self, interaction: discord.Interaction, pasted: str, keywords: str = "") -> None:
        upload = File("", pasted.encode(errors="replace"))
        await self._interactions.serve(interaction, replace(request_of(interaction, "import", keywords), upload=upload))

    async def from_message(self, interaction: discord.Interaction, message: discord.Message) -> None:
        # Discord turns a long paste into a file. A picture beside the text is only the creature's portrait.
        sources: list[Source] = [message, *message.message_snapshots]
        attachments = [each for source in sources for each in source.attachments]
        files = [each for each in attachments if not (each.content_type or "").startswith("image/")]
        text = "\n".join(filter(None, map(_text_of, sources)))
        if files or (attachments and not text):
            await self.from_command(interaction, (files or attachments)[0], "")
        else:
            await self.from_paste(interaction, text)
