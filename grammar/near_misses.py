"""Slips of the finger."""

from collections.abc import Iterable

from rapidfuzz.distance import OSA

from grammar.prose import listed
from grammar.text import name_key


def near_misses(typed: str, known: Iterable[str], *, slips: int | None = None) -> list[str]:
    """The known words that `typed` is a slip of the finger away from, closest first."""
    key = name_key(typed)
    if slips is None:
        slips = 1 if len(key) <= 5 else 2
    scored = [(OSA.distance(key, name_key(word), score_cutoff=slips), word) for word in dict.fromkeys(known)]
    return [word for distance, word in sorted(scored, key=lambda pair: pair[0]) if distance <= slips][:5]


def did_you_mean(typed: str, known: Iterable[str]) -> str:
    """A sentence to append to a refusal, or nothing when no word is close."""
    close = near_misses(typed, known)
    return f" Did you mean {listed(close, 'or')}?" if close else ""
