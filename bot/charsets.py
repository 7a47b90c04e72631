"""The encodings that people's programs save text in, for imports and for `.env` alike."""

import math
from typing import NamedTuple

_WIDE = ["utf_16", "utf_16_le", "utf_16_be", "utf_32"]
_NARROW = ["utf_8", "cp1252"]


class Decoded(NamedTuple):
    text: str
    encoding: str


def read_text(content: bytes) -> Decoded | None:
    """None if the bytes are in none of the encodings."""
    from charset_normalizer import from_bytes  # late, since a bot with no .env never needs it

    # Left to judge by how text looks, the library takes some short UTF-8 files for UTF-16 or Windows-1252.
    # A sample of one character leaves it nothing to judge, so that whatever is valid UTF-8 is read as that.
    candidates, sample = (_WIDE, 512) if b"\0" in content else (_NARROW, 1)
    match = from_bytes(
        content, cp_isolation=candidates, steps=1, chunk_size=sample, threshold=math.inf, preemptive_behaviour=False
    ).best()
    return None if match is None else Decoded(str(match), match.encoding)
