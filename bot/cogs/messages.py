"""A reply as Discord messages."""

from io import BytesIO
from typing import Any

import discord

from bot.cogs import custom_ids
from bot.replies import markdown
from bot.replies.reply import Menu, Reply, Tone
from bot.replies.text import clipped

Message = dict[str, Any]  # the keyword arguments of discord.py's ways to send

_MOST_MESSAGES = 4  # an interaction may get only five follow-ups, and an announcement needs one
_MOST_BUTTONS, _ROW = 25, 5
_MOST_MENTIONS = 25
_OPTION = 50  # of 100 UTF-16 units
_PICTURE = "picture.png"
_LABEL, _ALT_TEXT = 38, 1_000
# Each has its own shape, for those who cannot tell the colours apart.
_SIGNS = {Tone.GOOD: "✅", Tone.SPARED: "🛡️", Tone.HARM: "🔶", Tone.GRAVE: "🛑"}


def _select(menu: Menu, campaign: int) -> discord.ui.Select[discord.ui.View]:
    options = [
        discord.SelectOption(
            label=clipped(each.label, _OPTION),
            value=str(each.value),
            description=clipped(each.description, _OPTION) or None,
        )
        for each in menu.options
    ]
    return discord.ui.Select(custom_id=custom_ids.for_button(menu, campaign), placeholder=menu.prompt, options=options)


def _controls(reply: Reply) -> discord.ui.View:
    view = discord.ui.View(timeout=None)
    if reply.menu:
        view.add_item(_select(reply.menu, reply.campaign))
    for button in reply.buttons[: _MOST_BUTTONS - _ROW * bool(reply.menu)]:
        view.add_item(
            discord.ui.Button(
                style=discord.ButtonStyle.primary if button.primary else discord.ButtonStyle.secondary,
                label=clipped(button.label, _LABEL),
                custom_id=custom_ids.for_button(button, reply.campaign),
            )
        )
    view.stop()  # clicks arrive through `on_interaction`, and discord.py does not store a stopped view
    return view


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
    if reply.buttons or reply.menu:
        first["view"] = _controls(reply)
    if called:
        first["allowed_mentions"] = discord.AllowedMentions(
            everyone=False, roles=False, users=[discord.Object(user) for user in called]
        )
    return [first, *({"embed": embed} for embed in embeds[1:])]
