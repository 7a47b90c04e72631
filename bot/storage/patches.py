"""The difference between two JSON values, which is all that undo keeps.

A patch is one of:

    {key: patch}            for an object, the keys that differ
    [value]                 a whole value
    []                      no value: the key goes
    [start, stop, items]    for a list of objects, what replaces one stretch of it
"""

from typing import Any

ABSENT: Any = object()


def difference(now: Any, wanted: Any) -> Any:
    """The patch that turns `now` into `wanted`, which differ."""
    if wanted is ABSENT:
        return []
    if isinstance(now, dict) and isinstance(wanted, dict):
        pairs = ((key, now.get(key, ABSENT), wanted.get(key, ABSENT)) for key in now | wanted)
        return {key: difference(mine, theirs) for key, mine, theirs in pairs if mine != theirs}
    # Other lists are kept whole, so that /forget can take an id out of one.
    if isinstance(now, list) and isinstance(wanted, list) and all(isinstance(each, dict) for each in now + wanted):
        start = _shared(now, wanted)
        end = _shared(now[start:][::-1], wanted[start:][::-1])
        return [start, len(now) - end, wanted[start : len(wanted) - end]]
    return [wanted]


def _shared(first: list[Any], second: list[Any]) -> int:
    differing = (index for index, (one, other) in enumerate(zip(first, second, strict=False)) if one != other)
    return next(differing, min(len(first), len(second)))


def patched(value: Any, patch: Any) -> Any:
    if isinstance(patch, dict):
        current = value if isinstance(value, dict) else {}
        changed = current | {key: patched(current.get(key, ABSENT), inner) for key, inner in patch.items()}
        return {key: each for key, each in changed.items() if each is not ABSENT}
    if len(patch) < 2:
        return patch[0] if patch else ABSENT
    start, stop, items = patch
    listed = [] if value is ABSENT else value  # an empty list is a default, and so is left out
    return [*listed[:start], *items, *listed[stop:]]
