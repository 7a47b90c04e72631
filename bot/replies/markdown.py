"""Styled text as Discord's markdown, cut to Discord's sizes after escaping."""

import re

from bot.replies.text import Line, Piece, Styled, clipped

PAGE = 4_000  # of an embed's 4,096
_TITLE = 250
_BREAK = "\u200b"
_SPECIAL = re.compile(r"[\\*_~|`\[\]<@]|://")
_LINE_START = re.compile(r"^( *)(?:([#>]|-(?=[ #])|\+(?= ))|(\d+)\.(?= ))")
_WRAPPERS = {"bold": "**", "italic": "*", "strike": "~~"}
_SAFE_PIECE = 900  # even if every character is escaped, or is two UTF-16 units, a piece fits a page


def size(text: str) -> int:
    """Counted in UTF-16 units, the stricter of the two ways that Discord might count."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le")) // 2


def _escape_one(match: re.Match[str]) -> str:
    # Backslashes do not stop mentions or links, but an invisible character does.
    return {"@": f"@{_BREAK}", "://": f":{_BREAK}//"}.get(match[0]) or f"\\{match[0]}"


def escape(text: str) -> str:
    return _SPECIAL.sub(_escape_one, text)


def _render(piece: Piece) -> str:
    if isinstance(piece, str):
        return escape(piece)
    style, text = piece
    if style == "mention":
        return f"<@{text}>"
    if style == "channel":
        return f"<#{text}>"
    if style == "time":
        return f"<t:{text}:R>"  # each reader's client draws it, as in "2 hours ago"
    if style in _WRAPPERS:
        return f"{_WRAPPERS[style]}{escape(text)}{_WRAPPERS[style]}" if text else ""
    text = text.replace("`", "ˋ").replace("@", f"@{_BREAK}")  # nothing escapes a backtick inside code
    return f"```\n{text}\n```" if style == "block" else f"`{text}`"


def _escape_start(text: str) -> str:
    """A line that starts like a heading, a quote or a list would be drawn as one."""
    if text[:1].isalpha():
        return text
    return _LINE_START.sub(lambda m: f"{m[1]}\\{m[2]}" if m[2] else f"{m[1]}{m[3]}\\.", text)


def render(line: Line) -> str:
    return _escape_start("".join(map(_render, line)))


def title(text: str) -> str:
    length = _TITLE
    while size(escaped := escape(clipped(text, length))) > _TITLE:
        length -= 10
    return escaped


def pages(lines: list[Line]) -> list[str]:
    """The lines in as few embeds as hold them. Nothing is dropped, and no style is cut in two."""
    whole = "\n".join(map(render, lines))
    if size(whole) <= PAGE:
        return [whole]
    filled = [""]
    for row in (row for line in lines for row in _rows(line)):
        if filled[-1] and size(filled[-1]) + size(row) >= PAGE:
            filled.append("")
        filled[-1] += f"\n{row}" if filled[-1] else row
    return filled


def _rows(line: Line) -> list[str]:
    if size(whole := render(line)) < PAGE:
        return [whole]
    rows = [""]
    for piece in line:
        text = piece if isinstance(piece, str) else piece.text
        for start in range(0, len(text), _SAFE_PIECE):
            part = text[start : start + _SAFE_PIECE]
            rendered = _render(part if isinstance(piece, str) else Styled(piece.style, part))
            if size(rows[-1]) + size(rendered) >= PAGE - 1:
                rows.append("")
            rows[-1] += rendered
    return [_escape_start(row) for row in rows]
