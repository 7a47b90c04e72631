"""A reply as Discord messages, with its buttons and menus."""

from io import BytesIO
from typing import Any

import discord

from bot.cogs import custom_ids
from bot.replies import markdown
from bot.replies.reply import Button, Menu, Option, Reply, Tone
from bot.replies.text import clipped

Message = dict[str, Any]  # the keyword arguments of discord.py's ways to send

_MOST_MESSAGES = 4  # an interaction may get only five follow-ups, and an announcement needs one
_MOST_MENTIONS = 25
_PICTURE = "picture.png"
_ALT_TEXT = 1_000
# Each has its own shape, for those who cannot tell the colours apart.
_SIGNS = {Tone.GOOD: "✅", Tone.SPARED: "🛡️", Tone.HARM: "🔶", Tone.GRAVE: "🛑"}
Component = dict[str, Any]
_ROWS, _BUTTONS_A_ROW = 5, 5
_LABEL, _OPTION, _PROMPT = 38, 50, 75  # of 80, 100 and 150 UTF-16 units
_ROW, _BUTTON, _MENU = (discord.ComponentType[each].value for each in ("action_row", "button", "string_select"))
_PRIMARY, _SECONDARY = discord.ButtonStyle.primary.value, discord.ButtonStyle.secondary.value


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


def _button(button: Button, campaign: int) -> Component:
    return {
        "type": _BUTTON,
        "style": _PRIMARY if button.primary else _SECONDARY,
        "label": clipped(button.label, _LABEL),
        "custom_id": custom_ids.for_button(button, campaign),
    }


def _option(option: Option) -> Component:
    described = {"description": clipped(option.description, _OPTION)} if option.description else {}
    return {"label": clipped(option.label, _OPTION), "value": str(option.value), **described}


def _menu(menu: Menu, campaign: int) -> Component:
    return {
        "type": _MENU,
        "custom_id": custom_ids.for_button(menu, campaign),
        "placeholder": clipped(menu.prompt, _PROMPT),
        "options": list(map(_option, menu.options)),
        "max_values": len(menu.options) if menu.several else 1,
    }


class Controls(discord.ui.View):
    """Only for sending. Clicks arrive through `on_interaction`, so it needs none of discord.py's objects for them."""

    def __init__(self, reply: Reply) -> None:
        super().__init__(timeout=None)
        buttons = [_button(each, reply.campaign) for each in reply.buttons]
        rows = [buttons[start : start + _BUTTONS_A_ROW] for start in range(0, len(buttons), _BUTTONS_A_ROW)]
        rows += [[_menu(each, reply.campaign)] for each in reply.menus]
        self._rows = [{"type": _ROW, "components": row} for row in rows[:_ROWS]]

    def to_components(self) -> list[Component]:
        return self._rows

    def is_finished(self) -> bool:
        return True  # so that discord.py does not keep it
