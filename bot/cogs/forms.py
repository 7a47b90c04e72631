"""The forms that open when a command is sent without the text that it needs."""

import re
from typing import Any

import discord

from bot.cogs import custom_ids
from bot.cogs.options import with_words
from bot.game.catalog import Command
from bot.replies.text import clipped
from grammar.limits import LINE
from grammar.text import fold, quoted

_TEXT = "text"
_PASTE_SIZE = 4_000
_NAME_SIZE, _NUMBER_SIZE, _STATS_SIZE = 200, 20, 600  # together, within a line
_NAME_AND_COPIES = re.compile(r"(.*?)( [xX×] ?[0-9]+)?", re.DOTALL)


class Form(discord.ui.Modal):
    """Only draws itself. What is submitted arrives through `on_interaction`, even after a restart."""

    def __init__(self, command: Command, keywords: str = "", *, paste: bool = False) -> None:
        super().__init__(title=f"/{command.name}", custom_id=custom_ids.for_form(command.name, keywords))
        self.stop()
        if command.name == "character add":
            self._add_sheet(has_owner=bool(keywords))
            return
        style = discord.TextStyle.paragraph if paste else discord.TextStyle.short
        example = clipped(command.examples[0], 100)
        self._add_field(_TEXT, command.asks, example, _PASTE_SIZE if paste else LINE, style=style)

    def _add_field(self, key: str, label: str, example: str, size: int, hint: str | None = None, **more: Any) -> None:
        field = discord.ui.TextInput[Form](custom_id=key, placeholder=example or None, max_length=size, **more)
        self.add_item(discord.ui.Label(text=label, description=hint, component=field))

    def _add_sheet(self, *, has_owner: bool) -> None:
        self._add_field(_TEXT, "Name", "Knight", _NAME_SIZE, "For a group, add a number: Goblin x4")
        for key, label, example, size, hint in (
            ("toughness", "Toughness", "6", _NUMBER_SIZE, "Leave it empty for a creature from the bestiary"),
            ("defense", "Defense", "15", _NUMBER_SIZE, "The number that an attack must reach"),
            ("stats", "Other stats", "fort +5 will +3 init +2", _STATS_SIZE, "Saves, dodge, parry, or any skill"),
        ):
            self._add_field(key, label, example, size, hint, required=False)
        roles = [discord.SelectOption(label="I play it", value="mine")] * (not has_owner)
        roles.append(discord.SelectOption(label="Only the GM sees its numbers", value="hidden"))
        menu = discord.ui.Select[Form](
            custom_id="roles", options=roles, min_values=0, max_values=len(roles), required=False
        )
        self.add_item(discord.ui.Label(text="Owner and secrecy", component=menu))


def submitted_text(data: Any) -> str:
    """The line that a form's fields spell, or what was pasted into it."""
    command, keywords = custom_ids.read_form(data["custom_id"]) or ("", "")
    fields = {
        field.get("custom_id"): str(field.get("value") or " ".join(field.get("values") or ()))
        for row in data.get("components", [])
        for field in row.get("components") or [row.get("component", {})]
    }
    text = fields.get(_TEXT, "")
    if command == "import":
        return text
    return with_words(_sheet_line(text, fields) if command == "character add" else text, keywords)


def _sheet_line(name: str, fields: dict[str, str]) -> str:
    """Where only the first field is filled in, it may hold a whole line."""
    parts = [f"{stat} {value}" for stat in ("toughness", "defense") if (value := fields.get(stat, "").strip())]
    stats = fields.get("stats", "").strip()
    parts += [stats[0].lower() + stats[1:]] if stats else []  # phones start a field with a capital
    if parts and name.strip():
        found = _NAME_AND_COPIES.fullmatch(name.strip())
        assert found
        name = (found[1] if fold(found[1]).startswith('"') else quoted(found[1])) + fold(found[2] or "")
    return with_words(f"{name} {', '.join(parts)}", fields.get("roles", "")) if name.strip() else ""
