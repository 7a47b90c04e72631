"""A reply as Discord messages."""

from io import BytesIO
from typing import Any

import discord

from bot.cogs.controls import Controls
from bot.replies import markdown
from bot.replies.reply import Reply, Tone
from bot.replies.text import clipped

Message = dict[str, Any]  # the keyword arguments of discord.py's ways to send

_MOST_MESSAGES = 4  # an interaction may get only five follow-ups, and an announcement needs one
_MOST_MENTIONS = 25
_PICTURE = "picture.png"
_ALT_TEXT = 1_000
# Each has its own shape, for those who cannot tell the colours apart.
_SIGNS = {Tone.GOOD: "✅", Tone.SPARED: "🛡️", Tone.HARM: "🔶", Tone.GRAVE: "🛑"}


def messages(reply: Reply, image: bytes | None = None) -> list[Message]:
    """Usually one. The result is its content, which shows even with link previews off, and the working its embed.

    Text that outgrows the content runs on in the embed, then in further messages, and then in a file.
    """
    called = list(dict.fromkeys([*reply.pings, *reply.owing]))[:_MOST_MENTIONS]
    heading = [_SIGNS.get(reply.tone), markdown.title(reply.title), *(f"<@{user}>" for user in called)]
    content, *pages = markdown.pages(reply.lines, reply.working, " ".join(filter(None, heading)))
    embeds = [discord.Embed(description=page, colour=reply.tone.value) for page in pages[:_MOST_MESSAGES]]
    first: Message = {"content": content}
    files = []
    if image and reply.picture:
        embeds = embeds or [discord.Embed(colour=reply.tone.value)]
        files.append(discord.File(BytesIO(image), _PICTURE, description=clipped(reply.picture.alt, _ALT_TEXT)))
        embeds[0].set_image(url=f"attachment://{_PICTURE}")
    if reply.file:
        files.append(discord.File(BytesIO(reply.file.content), reply.file.name))
    if pages[_MOST_MESSAGES:]:
        files.append(discord.File(BytesIO(reply.text.encode()), "whole-reply.txt"))
    if embeds:
        first["embed"] = embeds[0]
    if files:
        first["files"] = files
    if reply.buttons or reply.menus:
        first["view"] = Controls(reply)
    if called:
        first["allowed_mentions"] = discord.AllowedMentions(
            everyone=False, roles=False, users=[discord.Object(user) for user in called]
        )
    return [first, *({"embed": embed} for embed in embeds[1:])]
