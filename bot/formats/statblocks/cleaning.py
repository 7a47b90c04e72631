"""Undoes what books, PDFs, web pages and forums do to a block's text."""

import html
import re
import unicodedata
from html.parser import HTMLParser

from grammar.text import DASHES

_TWINS = str.maketrans({**dict.fromkeys(DASHES, "-"), "×": "x", "⁄": "/", "’": "'", "\u00ad": None, "\u200b": None})
_FOOTNOTE_MARKS = re.compile("[¹²³⁴⁵⁶⁷⁸⁹]")
_DEFENSE = r"(?:toughness|tough|fortitude|fort|reflex|ref|will|dodge|parry)"
_HEADS_OVER_FIGURES = re.compile(rf"(?i)\b((?:{_DEFENSE}\s+){{3,6}})((?:(?:[+\d-][\w/+-]*|immune)(?:\s+|$)){{3,6}})")
# A second set of figures, for when a rage or a spell has ended.
_OTHER_STATISTICS = re.compile(
    r"(?s)\b(?:Base\sStatistics|When\snot\sraging)\b.{0,1200}?(?=\n(?:STATISTICS|Statistics)\b|\n\n|\Z)"
)
_HTML = re.compile(r"(?i)</(?:t[dhr]|p|div|span|font|pre|body|[abiu]|em|strong|h\d)>|<br ?/?>")
_LINES = ("tr", "p", "div", "li", "br", "table", "caption", "h1", "h2", "h3", "h4", "h5", "h6")
_UNSEEN = ("sup", "script", "style", "title")  # a footnote's mark must not join the figure before it
_FRONT_MATTER = re.compile(r"\A---\n(?:(?:[a-z][\w-]*:|[ -] ).*\n)+---\n")
_WIKI_LINK = re.compile(r"!\[\[[^\[\]\n]{1,200}\]\]|\[\[(?:[^\[\]|\n]{0,200}\|)?([^\[\]|\n]{0,200})\]\]")
_FORUM_TAG = re.compile(r"(?i)\[/?(?:[biu]|url|size|color|font|spoiler|quote|code|center)(?:=[^\[\]\n]{0,200})?\]")
_PIPE_ROW = re.compile(r"(?m)^.*\|.*$")  # the bars at its ends are optional
_PIPE_RULE = re.compile(r"(?m)^(?=.*\|)(?=.*--)[ |:-]+\n")


def cleaned(text: str) -> str:
    text = plain_signs(_without_markup(text))
    text = re.sub(r"(?m)^ *[-=]{4,} *$", "", text)  # a rule between sections
    text = re.sub(r"\n{3,}", "\n\n", "\n".join(line.strip(" ") for line in text.split("\n")))
    text = re.sub(r"(?i)(?<=\d[a-z]{2}-level)\n(?=[a-z]+\n)", " ", text)  # a name that wraps before its class
    text = re.sub(r"(?<=[a-z])-\n(?=[a-z])", "", text)  # a word broken across lines
    text = re.sub(r"(?<=[\d (][+-])\n(?=\d)|(?<=\d)\n(?=/)|(?<=/)\n", "", text)
    text = re.sub(r"(?:(?<=[A-Za-z:,)] )|(?<=[(/]))\+ (?=\d)", "+", text)  # a sign that has drifted from its figure
    text = re.sub(r"\b(CR|PL)\n(?=\d)", r"\1 ", text)
    return _HEADS_OVER_FIGURES.sub(_side_by_side, _OTHER_STATISTICS.sub("", text))


def plain_signs(text: str) -> str:
    text = unicodedata.normalize("NFKC", _FOOTNOTE_MARKS.sub("", text)).translate(_TWINS)  # NFKC undoes ligatures too
    return re.sub(r"(?<!-)[+-]-(?=\d)", "-", text)  # Markdown's dash, and a program's plus before a negative number


def _side_by_side(table: re.Match[str]) -> str:
    """A row of saves over a row of figures, as a list."""
    heads, figures = table[1].split(), table[2].split()
    if len(heads) != len(figures):
        return table[0]
    return ", ".join(f"{head} {figure}" for head, figure in zip(heads, figures, strict=True)) + "\n"


class _Copier(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._cells = 0  # so far in this row
        self._in_table = self._unseen = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in _UNSEEN:
            self._unseen = True
        elif tag in ("td", "th"):
            self.pieces.append("\t" if self._cells else "")
            self._cells += 1
        elif tag in ("tr", "table"):
            self.pieces.append("\n")
            self._cells, self._in_table = 0, True
        elif tag in _LINES:
            self.pieces.append(" " if self._cells else "\n")

    def handle_endtag(self, tag: str) -> None:
        if tag in _UNSEEN:
            self._unseen = False
        elif tag == "table":
            self.pieces.append("\n\n")
            self._cells, self._in_table = 0, False
        elif tag in _LINES and tag != "br" and not self._in_table:
            self.pieces.append("\n")

    def handle_data(self, data: str) -> None:
        if not self._unseen:
            self.pieces.append(re.sub(r"\s+", " ", data) if self._in_table else data)


def _without_markup(text: str) -> str:
    text = re.sub(r"(?s)\A\s*\|\|([^|]*)\|\|\s*\Z", r"\1", text)  # Discord's spoiler
    text = _WIKI_LINK.sub(r"\1", _FORUM_TAG.sub("", _FRONT_MATTER.sub("", text)))
    text = _PIPE_ROW.sub(_tabbed, _PIPE_RULE.sub("", text))
    if _HTML.search(text):
        copier = _Copier()
        copier.feed(text.replace("<![", "["))  # the parser fails on a section that it does not know
        copier.close()
        text = "".join(copier.pieces)
    else:
        text = re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), text)
    text = re.sub(r"\[([^\[\]\n]{1,100})\]\((?:https?:|[#/.]|[\w-]+\.\w)[^()\s]{0,300}\)", r"\1", text)
    text = re.sub(r"(?m)^(?:> ?)*(?:#{1,6} |[-*•] (?=[A-Z*_]))?", "", text)
    text = re.sub(r"(?<=\d)\*(?=\d)", "x", re.sub(r"\\(?=[*_+.\[\]-])", "", text))
    return re.sub(r"[*`†‡]|(?<![^\W_])_++|_++(?![^\W_])", "", text)


def _tabbed(row: re.Match[str]) -> str:
    cells = re.sub(r"(?i)<br ?/?>", " ", row[0]).strip().removeprefix("|").removesuffix("|").split("|")
    return "\t".join(cell.strip() for cell in cells)
