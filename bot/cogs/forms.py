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
from bot.commands import CATALOG
from bot.game.catalog import Command
from bot.game.examples import style_of
from bot.replies.reply import FormCall
from bot.replies.text import clipped
from bot.rules.limits import GMS
from bot.rules.stats import stat_title
from grammar.lexicon import IMPORT_WORDS, spellings, stat_key
from grammar.limits import LINE
from grammar.phrases import phrase_in
from grammar.prose import cited, listed
from grammar.refusal import Refusal
from grammar.spans import whole
from grammar.text import fold, quoted

Field = ui.Label["Form"]
_PASTE_SIZE = 4_000
_NAME_SIZE, _NUMBERS_SIZE, _STATS_SIZE = 200, 80, 600  # together, within a line
_NAME_AND_COPIES = re.compile(r"(.*?)( [xX×] ?[0-9]+)?", re.DOTALL)
_DASHES = ("-", "–", "—")
_FIGURE = re.compile(r"[-+−–]?[0-9]+|[-–—]")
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


def _sheet_fields(command: Command, call: FormCall, words: Sequence[str]) -> list[Field]:
    """A form has five fields at most, so the stats that a system asks for by name share one."""
    style = style_of(call.ruleset)
    sheet, name = style.sheet, style.start[0].split()[0]
    label, hint = ", ".join(map(stat_title, sheet.asks)), f"{sheet.hint}. Leave it empty for a creature of the bestiary"
    return [
        _text("text", "Name", name, _NAME_SIZE, f"For a group, add a number: {style.start[2]}"),
        _text(" ".join(sheet.asks), label, sheet.sample, _NUMBERS_SIZE, hint, required=False),
        _text("stats", "Other stats", sheet.others, _STATS_SIZE, "Each with its name, skills too", required=False),
        _owner(),
        _tick("hidden", "Hidden: only the GM sees its numbers"),
    ]


def _weapon_fields(command: Command, call: FormCall, words: Sequence[str]) -> list[Field]:
    if not call.who:
        return [_line(command)]
    first, second, *_ = (each.partition(": ")[2] for each in command.examples)
    return [
        _text("who", "For", "", LINE, default=call.who),
        _text("text", "Its name, damage and bonus to hit", first, LINE, clipped(f"Or, for example, {second}", 100)),
    ]


def _gm_fields(command: Command, call: FormCall, words: Sequence[str]) -> list[Field]:
    picker = ui.UserSelect["Form"](custom_id="user", max_values=GMS, required=True)
    return [
        ui.Label(text="Who to make a GM, or to remove", component=picker),
        _tick("remove", "Remove them as GM", ticked="remove" in words),
    ]


def _campaign_fields(command: Command, call: FormCall, words: Sequence[str]) -> list[Field]:
    kinds = [ChannelType[kind] for kind in _PLAYABLE]
    picker = ui.ChannelSelect["Form"](custom_id="channel", channel_types=kinds, min_values=0, required=False)
    return [_line(command, required=False), ui.Label(text="Or the channel whose campaign to share", component=picker)]


def _import_fields(command: Command, call: FormCall, words: Sequence[str]) -> list[Field]:
    upload = ui.FileUpload["Form"](custom_id="file", min_values=0, max_values=1, required=False)
    kinds = "A stat block, a CSV or xlsx file, a campaign file or a rule file"
    return [
        _text("text", "Paste a stat block", "", _PASTE_SIZE, style=discord.TextStyle.paragraph, required=False),
        ui.Label(text="Or upload a file", description=kinds, component=upload),
        _tick("hidden", "Hidden: only the GM sees the numbers", ticked=any(map(spellings("HIDDEN").get, words))),
    ]


_FIELDS: dict[str, Callable[[Command, FormCall, Sequence[str]], list[Field]]] = {
    "character add": _sheet_fields,
    "character edit": lambda command, call, words: [_line(command), _owner()],
    "weapon add": _weapon_fields,
    "campaign gm": _gm_fields,
    "campaign use": _campaign_fields,
    "import": _import_fields,
}


class Form(ui.Modal):
    """Only draws itself. What is submitted arrives through `on_interaction`, even after a restart."""

    def __init__(self, call: FormCall, text: str = "") -> None:
        command = CATALOG.commands[call.command].in_system(call.ruleset)
        words = list(dict.fromkeys(text.lower().split()))
        untickable = " ".join(word for word in words if word in spellings("CLASH"))
        super().__init__(title=f"/{command.name}", custom_id=custom_ids.for_form(command.name, untickable))
        self.stop()
        for field in _FIELDS[command.name](command, call, words) if command.name in _FIELDS else [_line(command)]:
            self.add_item(field)


def needs_form(command: Command, text: str) -> bool:
    return bool(command.asks) and all(word in _LEADING_WORDS.get(command.name, ()) for word in text.lower().split())


def _stats(names: Sequence[str], typed: str) -> list[str]:
    """A field's numbers, each after its stat's name. With words in it, it names them itself."""
    values = typed.replace(",", " ").replace("/", " ").split() if names[1:] else [typed.strip()]
    if not typed.strip():
        return []
    if len(values) == len(names) and (not names[1:] or all(map(_FIGURE.fullmatch, values))):
        return [f"{name} {value}" for name, value in zip(names, values, strict=True) if value not in _DASHES]
    if stat_key(values[0].lower() if values else "") in names:
        return [typed.strip().lower()]
    raise Refusal(
        f"Give {len(names)} numbers, in this order: {listed(map(stat_title, names), most=len(names))}. "
        f"Write - for one that it lacks. You gave {cited(typed)}.",
        example="",
    )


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
        text = f"{self._typed['who']}: {text}" if "who" in self._typed else text
        if not self.words or (command == "character add" and not text):
            return text
        end = phrase_in(whole(text)).at.end  # a note would swallow them
        return f"{text[:end]} {self.words} {text[end:].strip()}".strip()

    def _sheet(self) -> str:
        """Where only the name's field is filled in, it may hold a whole line."""
        name, stats = self.text.strip(), self._typed.get("stats", "").strip()
        parts = [part for key, value in self._typed.items() if key != "stats" for part in _stats(key.split(), value)]
        parts += [stats[0].lower() + stats[1:]] if stats else []  # phones start a field with a capital
        if not (name and parts):
            return name
        found = _NAME_AND_COPIES.fullmatch(name)
        assert found
        name = (found[1] if fold(found[1]).startswith('"') else quoted(found[1])) + fold(found[2] or "")
        return f"{name} {', '.join(parts)}"
