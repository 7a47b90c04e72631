"""The ways that a file or a pasted block reaches `/import`. Text is only ever text: never a path or an address."""

import re
from dataclasses import replace
from functools import partial
from typing import cast

import discord

from bot.cogs.forms import Answers
from bot.cogs.interactions import InteractionHandler, request_of
from bot.formats.imported import check_size
from bot.replies.reply import File
from grammar.lexicon import IMPORT_WORDS

Source = discord.Message | discord.MessageSnapshot  # a forward is empty, and holds a snapshot of the original
# Only in lower case, since a creature may be called Hidden Horror.
_KEYWORD = f"(?:{'|'.join(IMPORT_WORDS)})"
_AMONG_KEYWORDS = re.compile(rf"((?:{_KEYWORD} )*)(.*?)((?: {_KEYWORD}){{0,3}})", re.DOTALL)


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

    async def from_line(self, interaction: discord.Interaction, text: str) -> None:
        before, pasted, after = cast(re.Match[str], _AMONG_KEYWORDS.fullmatch(text)).groups()
        await self._from_paste(interaction, pasted, before + after)

    async def from_form(self, interaction: discord.Interaction, answers: Answers) -> None:
        if bool(answers.file) == bool(answers.text.strip()):
            await self._interactions.serve(interaction, request_of(interaction, "import", answers.words))
        elif answers.file:
            file = discord.Attachment(data=answers.file, state=interaction._state)
            await self._from_file(interaction, file, answers.words)
        else:
            await self._from_paste(interaction, answers.text, answers.words)

    async def from_message(self, interaction: discord.Interaction, message: discord.Message) -> None:
        # Discord turns a long paste into a file. A picture beside the text is only the creature's portrait.
        sources: list[Source] = [message, *message.message_snapshots]
        attachments = [each for source in sources for each in source.attachments]
        files = [each for each in attachments if not (each.content_type or "").startswith("image/")]
        text = "\n".join(filter(None, map(_text_of, sources)))
        if files or (attachments and not text):
            await self._from_file(interaction, (files or attachments)[0])
        else:
            await self._from_paste(interaction, text)

    async def _from_file(self, interaction: discord.Interaction, file: discord.Attachment, keywords: str = "") -> None:
        request = request_of(interaction, "import", keywords)
        await self._interactions.serve(interaction, request, partial(_download, file))

    async def _from_paste(self, interaction: discord.Interaction, pasted: str, keywords: str = "") -> None:
        upload = File("", pasted.encode(errors="replace"))
        await self._interactions.serve(interaction, replace(request_of(interaction, "import", keywords), upload=upload))
