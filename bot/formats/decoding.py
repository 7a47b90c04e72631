"""From the bytes of a stranger's file to its text, a zip's members or a tree of XML.

Limits are checked before anything is unpacked, nothing is written to disk, and no entity is resolved.
"""

import html
import re
import zlib
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from io import BytesIO
from xml.etree.ElementTree import Element, ParseError, TreeBuilder
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from bot.charsets import read_text
from bot.rules import limits
from grammar.refusal import Refusal

_NOT_TEXT = "That file is not text that I can read. Save it as UTF-8."
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f]")
_OTHER_ALPHABET = re.compile("[\xa1-\xff]{4}")  # Western text has only the odd accented letter

_NARROW_RUN = re.compile(rb"[ -~]{8}")  # UTF-16 has a NUL beside each such letter
_MOST_MEMBERS = 5_000
_UNPACKED_BYTES = 128 * 1024 * 1024
_ENTRY = b"PK\x01\x02"  # opens each entry of the directory
_DAMAGED = "That zip is damaged, or locked with a password. Save it again."
_DAMAGE = (BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OverflowError)
_MOST_DEPTH = 50
_MOST_ELEMENTS = 300_000
_MOST_ATTRIBUTES = 500_000

_ROOT = re.compile(r"(?is)(?:\s+|<\?.*?\?>|<!--.*?-->)*+<(?:!doctype\s+)?([a-z][\w:.-]*)(?=[\s/>\[])")
_HTML_TAGS = re.compile(
    r"(?i)html|head|meta|title|link|style|script|body|main|article|section|div|span|center|font|pre|code|blockquote"
    r"|table|tbody|thead|t[rdh]|[ou]l|li|d[ltd]|h[1-6r]|br|img|strong|em|small|details|[abipu]"
)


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


def opened_zip(content: bytes) -> ZipFile:
    if content.count(_ENTRY) > _MOST_MEMBERS:
        raise Refusal(f"That zip holds more than {_MOST_MEMBERS:,} files. Save fewer characters in it.")
    try:
        package = ZipFile(BytesIO(content))
    except _DAMAGE:
        raise Refusal(_DAMAGED) from None
    if unpacked_size(package) > _UNPACKED_BYTES:
        raise Refusal("That zip unpacks to more than 128 MiB. Save fewer characters or pictures in it.")
    if any(each.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for each in package.infolist()):
        raise Refusal("That zip is packed in an unusual way. Save it again from its own program.")  # with no bound
    return package


def unpacked_size(package: ZipFile) -> int:
    return sum(each.file_size for each in package.infolist())


def member(package: ZipFile, name: str) -> bytes:
    size = package.getinfo(name).file_size
    if size > limits.FILE_BYTES:
        raise Refusal("A part of that zip unpacks to more than 2 MiB. Save fewer characters in it.")
    try:
        with package.open(name) as file:
            return file.read(size + 1)  # with no size, a member that lies about its own is unpacked whole
    except _DAMAGE:
        raise Refusal(_DAMAGED) from None


class _BoundedBuilder(TreeBuilder):
    _depth = _elements = 0

    def start(self, tag: str, attrs: dict[str, str], /) -> Element:
        self._depth += 1
        self._elements += 1
        if self._depth > _MOST_DEPTH:
            raise Refusal(f"That XML is nested more than {_MOST_DEPTH} deep, which no character's file is.")
        if self._elements > _MOST_ELEMENTS:
            raise Refusal(f"That XML has more than {_MOST_ELEMENTS:,} elements. Export fewer characters at a time.")
        return super().start(tag, attrs)

    def end(self, tag: str, /) -> Element:
        self._depth -= 1
        return super().end(tag)


def is_xml(text: str) -> bool:
    """HTML is not, as it may hold a stat block."""
    root = _ROOT.match(text)
    return not _HTML_TAGS.fullmatch(root[1]) if root else text.lstrip().startswith("<?xml")


def parsed_xml(text: str) -> Element:
    """Its declared encoding is ignored, since an editor that saves it in another does not change that line."""
    if text.count("=") > _MOST_ATTRIBUTES:  # one element may have them all, so the builder would count too late
        raise Refusal(f"That XML has more than {_MOST_ATTRIBUTES:,} attributes. Export fewer characters at a time.")
    # Hero Lab numbers its dashes and quotes as Windows-1252 does.
    text = re.sub(r"&#1[2-5]\d;", lambda entity: html.unescape(entity[0]), text.strip())
    parser = DefusedXMLParser(target=_BoundedBuilder(), forbid_dtd=True)
    try:
        parser.feed(text)
        root: Element = parser.close()
    except DefusedXmlException:
        raise Refusal("That XML has a DOCTYPE, which I do not read. Export it again.") from None
    except ParseError as error:
        line, column = error.position
        raise Refusal(f"That XML is broken or cut off at line {line}, column {column + 1}. Export it again.") from None
    return root
