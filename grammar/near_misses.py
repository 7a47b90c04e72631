"""Slips of the finger."""

from collections.abc import Collection, Iterable

from rapidfuzz import process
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


def slip_for(word: str, known: Collection[str], *, strictly: bool) -> str | None:
    """The known word for which an unknown one looks like a slip.

    One letter away from most short words there are ordinary ones. So unless told to look `strictly`, only a jumble,
    a gap or a doubled letter counts there.
    """
    if len(word) < 3 or not known:
        return None
    close = process.extract(word, known, scorer=OSA.distance, score_cutoff=1 + (len(word) > 8), limit=None)
    for meant, slips, _ in sorted(close, key=lambda each: (each[1], -len(each[0]))):
        is_jumble = sorted(word) == sorted(meant)
        same_start = word[0] == meant[0]
        has_gap = same_start and word[-1] == meant[-1] and (len(word) < len(meant) or {*word} == {*meant})
        is_long = len(meant) > (3 if strictly else 6)
        if slips and (is_jumble or has_gap or (is_long and same_start)):
            return str(meant)
    return None
