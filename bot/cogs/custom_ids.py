"""All that a button or form needs is in its custom id, so both work after a restart.

Old messages keep these ids for good, so their form can be added to but never changed.
"""

import re

from bot.game.request import Click
from bot.replies.reply import Button, ButtonKind, Menu

_BUTTON = re.compile(rf"t1:({'|'.join(ButtonKind)}):([0-9]{{1,19}})((?::-?[0-9]{{1,19}})+)")
_FORM = "t1:form:"


def for_button(button: Button | Menu, campaign: int) -> str:
    return f"t1:{button.kind}:{campaign}:{':'.join(map(str, button.numbers))}"


def read_click(custom_id: str) -> Click | None:
    found = _BUTTON.fullmatch(custom_id)
    return Click(ButtonKind(found[1]), int(found[2]), tuple(map(int, found[3][1:].split(":")))) if found else None


def for_form(command: str, keywords: str = "") -> str:
    return f"{_FORM}{command}:{keywords}"


def read_form(custom_id: str) -> tuple[str, str] | None:
    """The command, and any keywords that were given before the form opened."""
    command, _, keywords = custom_id.removeprefix(_FORM).partition(":")
    return (command, keywords) if custom_id.startswith(_FORM) else None
