"""Tells a file's format from its content, and reads it."""

import json
import re
from dataclasses import replace
from pathlib import PurePath
from xml.etree.ElementTree import Element

from bot.formats import campaign_file, digest, rule_file, spreadsheet, statblocks
from bot.formats.builders import (
    hero_lab,
    hero_lab_text,
    myth_weavers,
    obsidian,
    pcgen,
    pcgen_block,
    portfolio,
)
from bot.formats.decoding import decode, is_xml, opened_zip, parsed_xml, unpacked_size
from bot.formats.imported import READABLE, Imported, check_plain_size, check_size
from bot.formats.statblocks import imported_from, read_creatures
from grammar.refusal import Refusal

_UNREADABLE = {
    (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"RIFF", b"II*\x00", b"MM\x00*"): (
        "That is a picture, and I cannot read those. Paste the stat block as text."
    ),
    (b"%PDF",): "I cannot read a PDF. Copy the stat block out of it, and paste that.",
    (b"\xd0\xcf\x11\xe0",): "That is an old or password-protected Office file. Save it as .xlsx or CSV.",
}

_JSON = re.compile(r'(?s)(?:\s+|//[^\n]*|/\*.*?\*/)*+(?:\{|\[\s*[\]{"\d]|\[\s*\[(?![^\W\d]))')  # even under a comment
_SCRIPT = re.compile(r"\s*(?:var \w+ ?= ?)?")


def read_file(content: bytes, filename: str = "") -> Imported:
    check_size(len(content))
    for signatures, sentence in _UNREADABLE.items():
        if content.startswith(signatures):
            raise Refusal(sentence)
    if content.startswith(b"PK\x03\x04"):
        return _read_zip(content)
    text, guessed = decode(content)
    text = re.sub(r"\A\s*```(?!statblock)\w*\n|```\s*\Z", "", text)  # a block posted in Discord often comes fenced
    if is_xml(text):
        return _with_digest(_read_xml(parsed_xml(text)))
    check_plain_size(len(content))
    if not text.strip():
        raise Refusal("There is nothing in that to import.")
    if imported := _read_builders_json(text):
        return imported
    if _JSON.match(text):
        return campaign_file.read(text)
    if rule_file.is_rule_file(text, filename):
        return Imported("a rule file", (), own_rules=rule_file.read(text))
    built = _read_builders_text(text)
    imported = built or spreadsheet.read_csv(text) or statblocks.read(text, PurePath(filename).stem)
    if guessed:
        imported.remarks.append("The file is not UTF-8, so I read it as Windows-1252.")
    return _with_digest(imported) if built else imported


def _read_zip(content: bytes) -> Imported:
    package = opened_zip(content)
    if portfolio.fits_zip(package):
        return _with_digest(portfolio.read_zip(package))
    if "[Content_Types].xml" not in package.namelist():
        raise Refusal("That zip is not an .xlsx workbook or a Hero Lab portfolio. Import the files in it one by one.")
    check_plain_size(len(content))
    from bot.formats.workbook import read_workbook  # openpyxl is slow to import

    return read_workbook(content, unpacked_size(package))


def _read_xml(root: Element) -> Imported:
    if hero_lab.fits(root):
        return hero_lab.read(root)
    if portfolio.fits_xml(root):
        return portfolio.read_xml(root)
    if pcgen.fits(root):
        return pcgen.read(root)
    raise Refusal(f"That XML is not from a program that I know. {READABLE}")


def _read_builders_json(text: str) -> Imported | None:
    """Only its first value counts, as Foundry's packs have one on each line."""
    try:
        document, _ = json.JSONDecoder(strict=False).raw_decode(_SCRIPT.sub("", text, count=1))
    except (ValueError, RecursionError):
        return None
    _refuse_json_without_totals(document)
    if isinstance(document, dict) and "digest_of" in document:
        return digest.read(document)
    sheet = myth_weavers.sheet_in(document)
    return _with_digest(myth_weavers.read(sheet)) if sheet else None


def _read_builders_text(text: str) -> Imported | None:
    _refuse_text_without_totals(text)
    if obsidian.fits(text):
        return obsidian.read(text)
    if pcgen_block.fits(text):
        return imported_from("PCGen's stat block", read_creatures(pcgen_block.as_block(text)))
    pcgen_block.refuse_full_sheet(text)
    if hero_lab_text.fits(text):
        return statblocks.read(hero_lab_text.as_block(text))
    return None


def _with_digest(imported: Imported) -> Imported:
    return replace(imported, digest=digest.write(imported))


def _refuse_json_without_totals(document: object) -> None:
    """Some programs store what was bought. Each is refused by name, with what to do instead."""
    first = document[0] if isinstance(document, list) and document else document
    keys = set(first) if isinstance(first, dict) else set()
    if keys >= {"name", "type", "items"} and keys & {"system", "data"}:
        raise Refusal(
            "That is a Foundry actor, which stores no totals. Type its sheet's totals into /character add or a "
            "spreadsheet, or paste the creature's published stat block."
        )
    if keys >= {"Hero", "Abilities", "Defenses"}:
        raise Refusal("That is a Humans & Heroes file, which stores no totals. Paste a stat block that has them.")


def _refuse_text_without_totals(text: str) -> None:
    if text.lstrip().startswith("PCGVERSION:"):
        raise Refusal("That is PCGen's own .pcg, which stores no totals. Export XML or its stat-block sheet instead.")
