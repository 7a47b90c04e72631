"""From a file's bytes to its text, in the encodings that people's programs really save."""

import codecs
import re

from grammar.refusal import Refusal

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_NOT_TEXT = "That file is not text that I can read. Save it as UTF-8."


def decode(content: bytes) -> tuple[str, bool]:
    """The text, and whether its encoding had to be guessed."""
    encoding = next((name for mark, name in _MARKS if content.startswith(mark)), "utf-8")
    if encoding == "utf-8" and b"\0" in content[:200]:
        encoding = "utf-16-le" if content[1:200:2].count(0) > content[:200:2].count(0) else "utf-16-be"
    try:
        text, guessed = content.decode(encoding), False
    except UnicodeDecodeError:
        # Western text has only the odd accented letter. A run of them is another alphabet, and would be garbled.
        if encoding != "utf-8" or re.search(rb"[\xa1-\xff]{4}|[\x81\x8d\x8f\x90\x9d]", content):
            raise Refusal(_NOT_TEXT) from None
        text, guessed = content.decode("cp1252"), True
    text = text.rstrip("\x1a")
    if re.search("[\x00-\x08\x0e-\x1f]", text):
        raise Refusal(_NOT_TEXT)
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n"), guessed
