"""The encodings that people's programs save text in, for imports and for `.env` alike."""

import math
from contextlib import suppress
from typing import NamedTuple

_WIDE = ["utf_16", "utf_16_le", "utf_16_be", "utf_32"]
_NARROW = ["utf_8", "cp1252"]


class Decoded(NamedTuple):
    text: str
    encoding: str


def read_text(content: bytes) -> Decoded | None:
    """None if the bytes are in none of the encodings."""
    if b"\0" not in content:
        with suppress(UnicodeDecodeError):
            return Decoded(content.decode("utf_8_sig"), "utf_8")
    from charset_normalizer import from_bytes  # late, since it would stay in the bot's memory

    # With a sample of one character, the library cannot turn Windows-1252 down for how its text looks.
    candidates, sample = (_WIDE, 512) if b"\0" in content else (_NARROW, 1)
    match = from_bytes(
        content, cp_isolation=candidates, steps=1, chunk_size=sample, threshold=math.inf, preemptive_behaviour=False
    ).best()
    return None if match is None else Decoded(str(match), match.encoding)
