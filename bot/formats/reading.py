"""Tells a file's format from its content, and reads it."""

import re
from dataclasses import replace
from pathlib import PurePath

from bot.formats import campaign_file, rule_file, spreadsheet, statblocks
from bot.formats.decoding import decode
from bot.formats.imported import Imported, check_size
from grammar.refusal import Refusal

_UNREADABLE = {
    (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"RIFF", b"II*\x00", b"MM\x00*"): (
        "That is a picture, and I cannot read those. Paste the stat block as text."
    ),
    (b"%PDF",): "I cannot read a PDF. Copy the stat block out of it, and paste that.",
    (b"\xd0\xcf\x11\xe0",): "That is an old or password-protected Office file. Save it as .xlsx or CSV.",
}

_JSON = re.compile(r'(?s)(?:\s+|//[^\n]*|/\*.*?\*/)*+(?:\{|\[\s*[\[\]{"\d])')  # even under a comment


def read_file(content: bytes, filename: str = "") -> Imported:
    check_size(len(content))
    for signatures, sentence in _UNREADABLE.items():
        if content.startswith(signatures):
            raise Refusal(sentence)
    if content.startswith(b"PK\x03\x04"):
        from bot.formats.workbook import read_workbook  # openpyxl is slow to import

        return read_workbook(content)
    text, guessed = decode(content)
    text = re.sub(r"\A\s*```\w*\n|```\s*\Z", "", text)  # a block posted in Discord often comes fenced
    if not text.strip():
        raise Refusal("There is nothing in that to import.")
    if _JSON.match(text):
        return campaign_file.read(text)
    if rule_file.is_rule_file(text, filename):
        return Imported("a rule file", (), own_rules=rule_file.read(text))
    imported = spreadsheet.read_csv(text) or statblocks.read(text, PurePath(filename).stem)
    if guessed:
        return replace(imported, remarks=[*imported.remarks, "The file is not UTF-8, so I read it as Windows-1252."])
    return imported
