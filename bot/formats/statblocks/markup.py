"""HTML, Markdown and forum tags as a browser would copy them: a line for each row, and tabs between cells."""

import html
import re
from html.parser import HTMLParser

_HTML = re.compile(r"(?i)</(?:t[dhr]|p|div|span|font|pre|body|[abiu]|em|strong|h\d)>|<br ?/?>")
_LINES = ("tr", "p", "div", "li", "br", "table", "caption", "h1", "h2", "h3", "h4", "h5", "h6")
_UNSEEN = ("sup", "script", "style", "title")  # a footnote's mark must not join the figure before it
_FRONT_MATTER = re.compile(r"\A---\n(?:(?:[a-z][\w-]*:|[ -] ).*\n)+---\n")
_WIKI_LINK = re.compile(r"!\[\[[^\[\]\n]{1,200}\]\]|\[\[(?:[^\[\]|\n]{0,200}\|)?([^\[\]|\n]{0,200})\]\]")
_FORUM_TAG = re.compile(r"(?i)\[/?(?:[biu]|url|size|color|font|spoiler|quote|code|center)(?:=[^\[\]\n]{0,200})?\]")
_PIPE_ROW = re.compile(r"(?m)^.*\|.*$")  # the bars at its ends are optional
_PIPE_RULE = re.compile(r"(?m)^(?=.*\|)(?=.*--)[ |:-]+\n")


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


def without_markup(text: str) -> str:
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
