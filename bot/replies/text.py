"""Styled text. A reply never holds markup, so a player's words cannot be mistaken for any."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime
from functools import lru_cache
from typing import Literal, NamedTuple

from bot.users import TERMINAL_USER
from grammar.prose import listed

_UNITS = {600: "hour", 10: "minute", 1: "round"}  # by their length in rounds; nothing lasts as long as a day
_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")

Style = Literal["bold", "italic", "strike", "code", "block", "mention", "channel", "time", "link", "small"]


class Styled(NamedTuple):
    style: Style
    text: str


Piece = str | Styled
Line = list[Piece]
SMALL = Styled("small", "")  # as a line's first piece, it makes the whole line small print


def bold(text: object) -> Styled:
    return Styled("bold", str(text))


def italic(text: str) -> Styled:
    return Styled("italic", text)


def struck(text: object) -> Styled:
    return Styled("strike", str(text))


def code(text: object) -> Styled:
    return Styled("code", str(text))


def block(rows: Iterable[str]) -> Line:
    return [Styled("block", "\n".join(rows))]


def small(*pieces: Piece) -> Line:
    return [SMALL, *pieces]


def mention(user: int | None) -> Piece:
    if user is None:
        return "someone"
    return "the terminal" if user == TERMINAL_USER else Styled("mention", str(user))


def channel_link(channel: int) -> Styled:
    return Styled("channel", str(channel))


def link(url: str) -> Styled:
    """Only for the host's own addresses, which bot/config.py has checked. It is not escaped."""
    return Styled("link", url)


def moment(seconds: int) -> Styled:
    return Styled("time", str(seconds))


def joined(items: Iterable[Piece | Line], separator: str = ", ") -> Line:
    line: Line = []
    for item in items:
        line += [separator] if line else []
        line += item if isinstance(item, list) else [item]
    return line


def plain_piece(piece: Piece) -> str:
    if isinstance(piece, str):
        return piece
    if piece.style == "time":
        return datetime.fromtimestamp(int(piece.text), UTC).strftime("%b %d %H:%MZ")
    return {"strike": "~{}~", "mention": "@{}", "channel": "#{}"}.get(piece.style, "{}").format(piece.text)


def plain(line: Line) -> str:
    return "".join(map(plain_piece, line))


def clipped(text: str, size: int) -> str:
    return text if len(text) <= size else text[: size - 1] + "…"


def capitalized(text: str) -> str:
    """Leaves the rest as it is, since it may hold a name."""
    return text[:1].upper() + text[1:]


@lru_cache(maxsize=256)
def agreeing(verb: str, count: int) -> str:
    """A plural verb, which may have more words after it, for a subject of so many."""
    if count > 1:
        return verb
    word = re.split("[ :,.]", verb)[0]
    ending = re.sub("(?<=[^aeiou])y$", "ie", word) + "e" * word.endswith(("s", "sh", "ch", "x", "z", "o")) + "s"
    return {"are": "is", "have": "has"}.get(word, ending) + verb.removeprefix(word)


def spelled(count: int) -> str:
    """Beside names such as Goblin 1 and Goblin 2, "1 falls" would seem to be one of them."""
    return _NUMBERS[count - 1] if 0 < count <= len(_NUMBERS) else str(count)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def name_list(names: Iterable[str], most: int = 4) -> str:
    """A run of three or more numbered names is a range, as in "Goblin 1–4"."""
    runs: list[list[str]] = []
    following = None
    for name in names:
        if name != following:
            runs.append([])
        runs[-1].append(name)
        stem, _, number = name.rpartition(" ")
        following = f"{stem} {int(number) + 1}" if stem and number.isdecimal() else None
    items = [
        (words, len(run) if run[2:] else 1)
        for run in runs
        for words in ([f"{run[0]}–{run[-1].rpartition(' ')[2]}"] if run[2:] else run)
    ]
    if items[most:]:
        items[most - 1 :] = [(f"{sum(count for _, count in items[most - 1 :])} more", 0)]
    return listed((words for words, _ in items), most=most)


def time_span(minutes: int) -> str:
    parts = ((minutes // 1440, "day"), (minutes // 60 % 24, "hour"), (minutes % 60, "minute"))
    return " ".join(counted(count, unit) for count, unit in parts if count)


def plus(value: int) -> str:
    """A term of a sum, with its operator."""
    return f"- {-value}" if value < 0 else f"+ {value}"


def percent(chance: float) -> str:
    """Never rounds the possible to 0% or the uncertain to 100%."""
    if 1e-12 < chance < 0.0005:
        return "<0.1%"
    if 0.9995 <= chance < 1 - 1e-12:
        return ">99.9%"
    return f"{100 * chance:.1f}".removesuffix(".0") + "%"


def duration(rounds: int) -> str:
    """In the largest unit that fits, and what is left in the next: 1 hour, or 1 minute 5 rounds."""
    parts = list[str]()
    for size, unit in _UNITS.items():
        count, rounds = divmod(rounds, size)
        if count or parts:
            parts.append(counted(count, unit) if count else "")
    return " ".join(filter(None, parts[:2])) or "0 rounds"


def rolled_duration(rounds: str) -> str:
    """Of a number of rounds, or of dice, which may be multiplied by a unit's length."""
    dice, _, size = rounds.rpartition("*")
    if size.isdecimal() and not dice:
        return duration(int(size))
    if size.isdecimal() and int(size) in _UNITS:
        return f"{dice.removeprefix('(').removesuffix(')')} {_UNITS[int(size)]}s"
    return f"{rounds} rounds"
