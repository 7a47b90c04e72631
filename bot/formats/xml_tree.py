"""XML from a stranger, as a tree. No entity is resolved, and the reading stops as soon as a limit is passed."""

import html
import re
from xml.etree.ElementTree import Element, ParseError, TreeBuilder

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from grammar.refusal import Refusal

_MOST_DEPTH = 50
_MOST_ELEMENTS = 300_000
_MOST_ATTRIBUTES = 500_000

_ROOT = re.compile(r"(?is)(?:\s+|<\?.*?\?>|<!--.*?-->)*+<(?:!doctype\s+)?([a-z][\w:.-]*)(?=[\s/>\[])")
_HTML_TAGS = re.compile(
    r"(?i)html|head|meta|title|link|style|script|body|main|article|section|div|span|center|font|pre|code|blockquote"
    r"|table|tbody|thead|t[rdh]|[ou]l|li|d[ltd]|h[1-6r]|br|img|strong|em|small|details|[abipu]"
)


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
