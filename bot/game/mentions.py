"""Users' ids in what people type: finding them, so that `/forget` knows where to look, and taking one out."""

import re
from itertools import islice
from typing import Any

from bot.game.request import Request

SMALLEST_ID = 10**8  # Discord's ids are far larger, and the game's own numbers are seldom so large
MOST_MEMBERS = 5_000
_LONG_NUMBER = re.compile(rb"[1-9][0-9]{8,}")


def ids_in(request: Request) -> set[int]:
    """Every number in the line or its file that could be a user's id. One that is not does no harm."""
    found = _LONG_NUMBER.findall(request.text.encode(errors="replace"))
    if request.upload:
        found += [match[0] for match in islice(_LONG_NUMBER.finditer(request.upload.content), 2 * MOST_MEMBERS)]
    return {int(digits) for digits in found if len(digits) < 20 and int(digits) < 2**63}


def unnamed(value: Any, user: int) -> Any:
    """A JSON value, with "someone" in each string that held the user's id."""
    if isinstance(value, dict):
        return {unnamed(key, user): unnamed(each, user) for key, each in value.items()}
    if isinstance(value, list):
        return [unnamed(each, user) for each in value]
    if isinstance(value, str) and user >= SMALLEST_ID and str(user) in value:
        return re.sub(rf"(?:(?<=@)!)?(?<![0-9]){user}(?![0-9])", "someone", value)
    return value
