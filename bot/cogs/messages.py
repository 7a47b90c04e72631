"""A reply as Discord messages."""

from io import BytesIO
from typing import Any

import discord

from bot.cogs import custom_ids
from bot.replies import markdown
from bot.replies.reply import Reply
from bot.replies.text import clipped

Message = dict[str, Any]  # the keyword arguments of discord.py's ways to send

_MOST_MESSAGES = 4  # an interaction may get only five follow-ups, and an announcement needs one
_PICTURE = "picture.png"
_LABEL, _ALT_TEXT = 38, 1_000


class _Buttons(discord.ui.View):
    """Only draws its buttons. Clicks arrive through `on_interaction`, so discord.py need not remember it."""

    def __init__(self, reply: Reply) -> None:
        super().__init__(timeout=None)
        self.stop()
        self._reply = reply

    def to_components(self) -> list[dict[str, Any]]:
        """Written out directly, since discord.py's button objects are slow to build."""
        buttons = [
            {
                "type": discord.ComponentType.button.value,
                "style": (discord.ButtonStyle.primary if button.primary else discord.ButtonStyle.secondary).value,
                "label": clipped(button.label, _LABEL),
                "custom_id": custom_ids.for_button(button, self._reply.campaign),
            }
            for button in self._reply.buttons[:25]
        ]
        row = discord.ComponentType.action_row.value
        return [{"type": row, "components": buttons[start : start + 5]} for start in range(0, len(buttons), 5)]


def messages(reply: Reply, image: bytes | None = None) -> list[Message]:
    """Usually one. Text that outgrows an embed runs on in further messages, and then in a file."""
    pages = markdown.pages(reply.lines)
    embeds = [discord.Embed(description=page or None, colour=reply.tone.value) for page in pages[:_MOST_MESSAGES]]
    embeds[0].title = markdown.title(reply.title) or None
    first: Message = {"embed": embeds[0]}
    files = []
    if image and reply.picture:
        files.append(discord.File(BytesIO(image), _PICTURE, description=clipped(reply.picture.alt, _ALT_TEXT)))
        embeds[0].set_image(url=f"attachment://{_PICTURE}")
    if reply.file:
        files.append(discord.File(BytesIO(reply.file.content), reply.file.name))
    if pages[_MOST_MESSAGES:]:
        files.append(discord.File(BytesIO(reply.text.encode()), "whole-reply.txt"))
    if files:
        first["files"] = files
    if reply.buttons:
        first["view"] = _Buttons(reply)
    if reply.ping is not None:
        first["content"] = f"<@{reply.ping}>"  # a mention inside an embed notifies nobody
        first["allowed_mentions"] = discord.AllowedMentions(
            everyone=False, roles=False, users=[discord.Object(reply.ping)]
        )
    return [first, *({"embed": embed} for embed in embeds[1:])]
