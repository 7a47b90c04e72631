"""The form that opens when a command is sent without the text that it needs."""

from typing import Any

import discord

from bot.cogs import custom_ids
from bot.game.catalog import Command
from bot.replies.text import clipped
from grammar.limits import LINE

_FIELD = "text"
_PASTE_SIZE = 4_000


class Form(discord.ui.Modal):
    """Only draws itself. What is submitted arrives through `on_interaction`, even after a restart."""

    def __init__(self, command: Command, keywords: str = "", *, paste: bool = False) -> None:
        super().__init__(title=f"/{command.name}", custom_id=custom_ids.for_form(command.name, keywords))
        self.stop()
        field: discord.ui.TextInput[Form] = discord.ui.TextInput(
            custom_id=_FIELD,
            style=discord.TextStyle.paragraph if paste else discord.TextStyle.short,
            placeholder=clipped(command.examples[0], 100) or None,
            max_length=_PASTE_SIZE if paste else LINE,
        )
        self.add_item(discord.ui.Label(text=command.asks, component=field))


def submitted_text(data: Any) -> str:
    fields = (
        field for row in data.get("components", []) for field in row.get("components") or [row.get("component", {})]
    )
    return next((str(field.get("value") or "") for field in fields if field.get("custom_id") == _FIELD), "")
