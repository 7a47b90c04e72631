"""From an imported file's bytes to its text."""

import re

from bot.charsets import read_text
from grammar.refusal import Refusal

_NOT_TEXT = "That file is not text that I can read. Save it as UTF-8."
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f]")
_OTHER_ALPHABET = re.compile("[\xa1-\xff]{4}")  # Western text has only the odd accented letter


def decode(content: bytes) -> tuple[str, bool]:
    """The text, and whether it was read as Windows-1252."""
    match = read_text(content)
    if match is None:
        raise Refusal(_NOT_TEXT)
    text, western = str(match).rstrip("\x1a"), match.encoding == "cp1252"
    if _CONTROL.search(text) or (western and _OTHER_ALPHABET.search(text)):
        raise Refusal(_NOT_TEXT)
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n"), western
