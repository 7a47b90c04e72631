"""Hero Lab's .por, which is a zip or, if older, XML. Either holds the text of a stat block for each character."""

import re
from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from bot.formats.builders.hero_lab_text import as_block
from bot.formats.decoding import decode, member, parsed_xml
from bot.formats.imported import Imported
from bot.formats.statblocks import imported_from, read_named
from bot.formats.statblocks.creature import Creature
from bot.rules import limits
from grammar.prose import cited
from grammar.refusal import Refusal

_INDEX = "index.xml"


def fits_zip(package: ZipFile) -> bool:
    return _INDEX in package.namelist()


def fits_xml(root: Element) -> bool:
    return root.get("signature") == "Hero Lab Portfolio"


def read_zip(package: ZipFile) -> Imported:
    return _read(_members(package, parsed_xml(decode(member(package, _INDEX))[0])))


def read_xml(root: Element) -> Imported:
    heroes = (each for each in root.iterfind("portfolio//*") if each.tag in ("hero", "minion"))
    return _read((each.get("heroname", ""), each.findtext("statblock", "")) for each in heroes)


def _members(package: ZipFile, index: Element) -> Iterator[tuple[str, str]]:
    """The index's paths are only looked up among the members' names."""
    names = set(package.namelist())
    for character in index.iter("character"):
        block = character.find("statblocks/statblock[@format='text']")
        path = "" if block is None else f"{block.get('folder')}/{block.get('filename')}"
        yield character.get("name", ""), decode(member(package, path))[0] if path in names else ""


def _read(blocks: Iterable[tuple[str, str]]) -> Imported:
    blank: list[str] = []

    def creatures() -> Iterator[Creature]:
        length = 0
        for name, text in blocks:
            if (length := length + len(text)) > limits.FILE_BYTES:
                raise Refusal("That portfolio's stat blocks come to over 2 MiB. Save fewer characters in it.")
            if re.search(r"(?i)\b(?:fort|toughness)", text):
                yield read_named(name, as_block(_without_description(text)))
            else:
                blank.append(f"{cited(name) if name else 'a companion'}, for whom the file holds no stat block")
        if length == 0:
            raise Refusal("That portfolio holds no stat blocks. Save it again in Hero Lab, or export XML from there.")

    imported = imported_from("a Hero Lab portfolio", creatures())
    imported.left_out[:0] = dict.fromkeys(blank)
    return imported


def _without_description(text: str) -> str:
    """A rule parts it from the name, which stands a few lines above the initiative."""
    start = re.search(r"(?m)^Init [+-]", text)
    return re.split(r"-{20}\n", text[: start.start()])[-1] + text[start.start() :] if start else text
