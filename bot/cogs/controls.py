"""A reply's buttons and menus, as Discord's components."""

from typing import Any

import discord

from bot.cogs import custom_ids
from bot.replies.reply import Button, Menu, Option, Reply
from bot.replies.text import clipped

Component = dict[str, Any]
_ROWS, _BUTTONS_A_ROW = 5, 5
_LABEL, _OPTION, _PROMPT = 38, 50, 75  # of 80, 100 and 150 UTF-16 units
_ROW, _BUTTON, _MENU = (discord.ComponentType[each].value for each in ("action_row", "button", "string_select"))
_PRIMARY, _SECONDARY = discord.ButtonStyle.primary.value, discord.ButtonStyle.secondary.value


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
