"""Undoes what books, PDFs and web pages do to a block's text."""

import re
import unicodedata

from bot.formats.statblocks.markup import without_markup
from grammar.text import DASHES

_TWINS = str.maketrans({**dict.fromkeys(DASHES, "-"), "×": "x", "⁄": "/", "’": "'", "\u00ad": None, "\u200b": None})
_FOOTNOTE_MARKS = re.compile("[¹²³⁴⁵⁶⁷⁸⁹]")
_DEFENSE = r"(?:toughness|tough|fortitude|fort|reflex|ref|will|dodge|parry)"
_HEADS_OVER_FIGURES = re.compile(rf"(?i)\b((?:{_DEFENSE}\s+){{3,6}})((?:(?:[+\d-][\w/+-]*|immune)(?:\s+|$)){{3,6}})")
# A second set of figures, for when a rage or a spell has ended.
_OTHER_STATISTICS = re.compile(
    r"(?s)\b(?:Base\sStatistics|When\snot\sraging)\b.{0,1200}?(?=\n(?:STATISTICS|Statistics)\b|\n\n|\Z)"
)


def cleaned(text: str) -> str:
    text = plain_signs(without_markup(text))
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
