"""From an imported file's bytes to its text."""

import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE

from bot.charsets import read_text
from grammar.refusal import Refusal

_NOT_TEXT = "That file is not text that I can read. Save it as UTF-8."
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f]")
_OTHER_ALPHABET = re.compile("[\xa1-\xff]{4}")  # Western text has only the odd accented letter

_NARROW_RUN = re.compile(rb"[ -~]{8}")  # UTF-16 has a NUL beside each such letter


def decode(content: bytes) -> tuple[str, bool]:
    """The text, and whether it was read as Windows-1252."""
    _refuse_stray_nul(content)
    decoded = read_text(content)
    if decoded is None:
        raise Refusal(_NOT_TEXT)
    text, western = decoded.text.rstrip("\x1a"), decoded.encoding == "cp1252"
    if _CONTROL.search(text) or (western and _OTHER_ALPHABET.search(text)):
        raise Refusal(_NOT_TEXT)
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n"), western


def _refuse_stray_nul(content: bytes) -> None:
    """One in ordinary text would have the whole file taken for UTF-16."""
    if b"\0" not in content or content.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        return
    if _NARROW_RUN.search(content) and not _CONTROL.search(content.replace(b"\0", b"").decode("latin-1")):
        line = content.count(b"\n", 0, content.index(b"\0")) + 1
        raise Refusal(f"That file has a NUL byte in line {line}, so it may be damaged. Save it again as UTF-8.")
