"""Pieces of the sentences that players read."""

from collections.abc import Iterable

from grammar.text import printable


def listed(words: Iterable[str], conjunction: str = "and", *, most: int = 12) -> str:
    items = list(words)
    if len(items) > most:
        items[most - 1 :] = [f"{len(items) - most + 1} more"]
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}" if len(items) > 1 else "".join(items)


def cited(text: str) -> str:
    """Someone's own words, in quotes: on one line, printable, and short enough for a sentence."""
    shown = printable(text[:200])
    return f"“{shown[:70]}…”" if len(shown) > 70 else f"“{shown}”"
