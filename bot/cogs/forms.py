"""The forms that open when a command is sent without the text that it needs.

A command has one option, because a client drops loose text when it has two that are optional. So whatever picks a
user, a channel or a file is here. What is picked or ticked becomes words of the line, and the game reads one language.
"""

import re
from collections.abc import Callable, Sequence
from typing import Any

import discord
from discord import ChannelType, ui

from bot.cogs import custom_ids
from bot.game.catalog import Command
from bot.replies.text import clipped
from bot.rules.limits import GMS
from grammar.lexicon import IMPORT_WORDS, spellings
from grammar.limits import LINE
from grammar.phrases import phrase_in
from grammar.spans import whole
from grammar.text import fold, quoted

Field = ui.Label["Form"]
_PASTE_SIZE = 4_000
_NAME_SIZE, _NUMBER_SIZE, _STATS_SIZE = 200, 20, 600  # together, within a line
_NAME_AND_COPIES = re.compile(r"(.*?)( [xX×] ?[0-9]+)?", re.DOTALL)
_PICKED = {"owner": "owner <@{}>", "user": "<@{}>", "channel": "<#{}>"}
_LEADING_WORDS = {"import": IMPORT_WORDS, "campaign gm": ("add", "remove")}  # which still leave the form to fill in
# Nobody can type in a category or a forum.
_PLAYABLE = ("text", "news", "voice", "stage_voice", "public_thread", "private_thread", "news_thread")


def _text(key: str, label: str, example: str, size: int, hint: str | None = None, **more: Any) -> Field:
    field = ui.TextInput["Form"](custom_id=key, placeholder=example or None, max_length=size, **more)
    return ui.Label(text=label, description=hint, component=field)


def _line(command: Command, *, required: bool = True) -> Field:
    return _text("text", command.asks, clipped(command.examples[0], 100), LINE, required=required)


def _tick(word: str, label: str, *, ticked: bool = False) -> Field:
    return ui.Label(text=label, component=ui.Checkbox(custom_id=word, default=ticked))


def _owner() -> Field:
    return ui.Label(text="Who plays it", component=ui.UserSelect(custom_id="owner", min_values=0, required=False))


def _sheet_fields(command: Command, words: Sequence[str]) -> list[Field]:
    bestiary, others = "Leave it empty for a creature from the bestiary", "Defense, saves, dodge, parry, or any skill"
    return [
        _text("text", "Name", "Knight", _NAME_SIZE, "For a group, add a number: Goblin x4"),
        _text("toughness", "Toughness", "6", _NUMBER_SIZE, bestiary, required=False),
        _text("stats", "Other stats", "defense 15 fort +5 init +2", _STATS_SIZE, others, required=False),
        _owner(),
        _tick("hidden", "Hidden: only the GM sees its numbers"),
    ]


def _gm_fields(command: Command, words: Sequence[str]) -> list[Field]:
    picker = ui.UserSelect["Form"](custom_id="user", max_values=GMS, required=True)
    return [
        ui.Label(text="Who to make a GM, or to remove", component=picker),
        _tick("remove", "Remove them as GM", ticked="remove" in words),
    ]


def _campaign_fields(command: Command, words: Sequence[str]) -> list[Field]:
    kinds = [ChannelType[kind] for kind in _PLAYABLE]
    picker = ui.ChannelSelect["Form"](custom_id="channel", channel_types=kinds, min_values=0, required=False)
    return [_line(command, required=False), ui.Label(text="Or the channel whose campaign to share", component=picker)]


def _import_fields(command: Command, words: Sequence[str]) -> list[Field]:
    upload = ui.FileUpload["Form"](custom_id="file", min_values=0, max_values=1, required=False)
    kinds = "A stat block, a CSV or xlsx file, a campaign file or a rule file"
    return [
        _text("text", "Paste a stat block", "", _PASTE_SIZE, style=discord.TextStyle.paragraph, required=False),
        ui.Label(text="Or upload a file", description=kinds, component=upload),
        _tick("hidden", "Hidden: only the GM sees the numbers", ticked=any(map(spellings("HIDDEN").get, words))),
    ]


_FIELDS: dict[str, Callable[[Command, Sequence[str]], list[Field]]] = {
    "character add": _sheet_fields,
    "character edit": lambda command, words: [_line(command), _owner()],
    "campaign gm": _gm_fields,
    "campaign use": _campaign_fields,
    "import": _import_fields,
}


class Form(ui.Modal):
    """Only draws itself. What is submitted arrives through `on_interaction`, even after a restart."""

    def __init__(self, command: Command, text: str) -> None:
        words = list(dict.fromkeys(text.lower().split()))
        untickable = " ".join(word for word in words if word in spellings("CLASH"))
        super().__init__(title=f"/{command.name}", custom_id=custom_ids.for_form(command.name, untickable))
        self.stop()
        for field in _FIELDS[command.name](command, words) if command.name in _FIELDS else [_line(command)]:
            self.add_item(field)


def needs_form(command: Command, text: str) -> bool:
    return bool(command.asks) and all(word in _LEADING_WORDS.get(command.name, ()) for word in text.lower().split())


class Answers:
    """What a form was submitted with."""

    def __init__(self, data: Any, keywords: str) -> None:
        fields = [field for row in data["components"] for field in row.get("components") or [row["component"]]]
        self._typed = {each["custom_id"]: each["value"] for each in fields if isinstance(each.get("value"), str)}
        self.text: str = self._typed.pop("text", "")
        self.file = next(iter(data.get("resolved", {}).get("attachments", {}).values()), None)
        ticked = [each["custom_id"] for each in fields if each.get("value") is True]
        picked = [
            _PICKED.get(each["custom_id"], "{}").format(value)
            for each in fields
            if each["custom_id"] != "file"
            for value in each.get("values") or ()
        ]
        self.words = " ".join(filter(None, [keywords, *ticked, *picked]))

    def line(self, command: str) -> str:
        text = self._sheet() if command == "character add" else self.text
        if not self.words or (command == "character add" and not text):
            return text
        end = phrase_in(whole(text)).at.end  # a note would swallow them
        return f"{text[:end]} {self.words} {text[end:].strip()}".strip()

    def _sheet(self) -> str:
        """Where only the name's field is filled in, it may hold a whole line."""
        name, stats = self.text.strip(), self._typed.get("stats", "").strip()
        parts = [f"{stat} {value.strip()}" for stat, value in self._typed.items() if stat != "stats" and value.strip()]
        parts += [stats[0].lower() + stats[1:]] if stats else []  # phones start a field with a capital
        if not (name and parts):
            return name
        found = _NAME_AND_COPIES.fullmatch(name)
        assert found
        name = (found[1] if fold(found[1]).startswith('"') else quoted(found[1])) + fold(found[2] or "")
        return f"{name} {', '.join(parts)}"
