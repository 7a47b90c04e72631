"""Styled text as Discord's markdown, cut to Discord's sizes after escaping."""

import re
from collections.abc import Sequence

from bot.replies.text import SMALL, Line, Style, clipped

CONTENT = 2_000
PAGE = 4_000  # of an embed's 4,096
_TITLE = 250
_BREAK = "\u200b"
_SMALL = "-# "
_MARKUP = re.compile(r"[\\*_~|`\[\]<]")
_SUSPECT = re.compile(r"[\\*_~|`\[\]<@\n]|[:.][^ ]")  # most text has none, and is spared the two other searches
# Backslashes do not stop mentions, links, invitations or emoji, but an invisible character after their mark does.
_LIVE = re.compile(r"@|:(?=//|[\w+-]+:)|\.(?:(?<=[wW]{3}\.)|(?=[A-Za-z]+/))")
_LINE_START = re.compile(r"^( *)(?:([#>]|-(?=[ #])|\+(?= ))|(\d+)\.(?= ))")
_WRAPPERS = {"bold": "**", "italic": "*", "strike": "~~"}
_SAFE_PIECE = 900  # even if every character is escaped, or is two UTF-16 units, a piece fits a page


def size(text: str) -> int:
    """Counted in UTF-16 units, the stricter of the two ways that Discord might count."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le")) // 2


def _defused(text: str) -> str:
    return _LIVE.sub(lambda found: found[0] + _BREAK, text)


def escape(text: str) -> str:
    if not _SUSPECT.search(text):
        return text
    return _MARKUP.sub(lambda found: f"\\{found[0]}", _defused(text)).replace("\n", " ")


def _styled(style: Style, text: str) -> str:
    if not text.strip():
        return text
    if style in _WRAPPERS:
        inner = text.rstrip()  # a space before the closing mark would stop it from closing
        return f"{_WRAPPERS[style]}{escape(inner)}{_WRAPPERS[style]}{text[len(inner) :]}"
    if style == "mention":
        return f"<@{text}>"
    if style == "channel":
        return f"<#{text}>"
    if style == "link":
        return f"<{text}>"  # with no preview
    if style == "time":
        return f"<t:{text}:R>"  # each reader's client draws it, as in "2 hours ago"
    text = _defused(text).replace("`", "ˋ")  # nothing escapes a backtick inside code
    return f"```\n{text}\n```" if style == "block" else f"`{text}`"


def _row(text: str, is_small: bool) -> str:
    """A line that starts like a heading, a quote or a list would be drawn as one."""
    if not text[:1].isalpha() and _LINE_START.match(text):
        text = _LINE_START.sub(lambda m: f"{m[1]}\\{m[2]}" if m[2] else f"{m[1]}{m[3]}\\.", text)
    return _SMALL + text if is_small and text and not text.startswith("```") else text


def render(line: Line, *, is_small: bool = False) -> str:
    text = ""
    for piece in line:
        text += escape(piece) if isinstance(piece, str) else _styled(*piece)
    return _row(text, is_small or SMALL in line)


def title(text: str) -> str:
    length = _TITLE
    while size(rendered := _styled("bold", clipped(text, length))) > _TITLE:
        length -= 10
    return rendered


def pages(lines: Sequence[Line], working: Sequence[Line] = (), heading: str = "") -> list[str]:
    """A message's content, under its `heading`, and then as few embeds as hold the rest.

    The working starts an embed, unless the lines have run on into one. Nothing is dropped, and no style is cut in two.
    """
    content = "\n".join([heading] * bool(heading) + [render(line) for line in lines])
    embed = "\n".join([render(line, is_small=True) for line in working])
    if size(content) <= CONTENT and size(embed) <= PAGE:
        return [content, embed] if embed else [content]
    filled = [heading]
    for line in lines:
        _fill(filled, _rows(line, SMALL in line))
    for line in working:
        filled += [] if filled[1:] else [""]
        _fill(filled, _rows(line, is_small=True))
    return filled


def _fill(filled: list[str], rows: list[str]) -> None:
    for row in rows:
        if size(filled[-1]) + size(row) >= (PAGE if filled[1:] else CONTENT):
            filled.append("")
        filled[-1] += f"\n{row}" if filled[-1] else row


def _rows(line: Line, is_small: bool) -> list[str]:
    if size(whole := render(line, is_small=is_small)) < PAGE:
        return [whole]
    rows = [""]
    for piece in line:
        text = piece if isinstance(piece, str) else piece.text
        for start in range(0, len(text), _SAFE_PIECE):
            part = text[start : start + _SAFE_PIECE]
            rendered = escape(part) if isinstance(piece, str) else _styled(piece.style, part)
            if size(rows[-1]) + size(rendered) >= PAGE - len(_SMALL) - 1:
                rows.append("")
            rows[-1] += rendered
    return [_row(row, is_small) for row in rows]
