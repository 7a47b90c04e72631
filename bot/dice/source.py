"""Where die faces come from."""

import os
import random
from collections.abc import Callable
from functools import cache
from threading import Lock
from typing import Protocol

_BLOCK = 4096


class Source(Protocol):
    def roll(self, count: int, sides: int) -> list[int]:
        """`count` fair faces, each from 1 to `sides`."""
        ...


class ByteSource:
    """Fair faces from a stream of random bytes: the operating system's, unless another is given.

    A draw from the uneven top of its range is thrown away, so there is no modulo bias.
    """

    def __init__(self, read: Callable[[int], bytes] = os.urandom) -> None:
        self._read = read
        self._buffer = b""
        self._used = 0
        self._taking = Lock()  # or two threads could be given the same bytes

    def roll(self, count: int, sides: int) -> list[int]:
        faces: list[int] = []
        if sides < 256:
            table, uneven = _byte_faces(sides)
            while missing := count - len(faces):
                faces += self._take(missing).translate(table, uneven)
            return faces
        even = 2**32 - 2**32 % sides
        while len(faces) < count:
            if (draw := int.from_bytes(self._take(4))) < even:
                faces.append(draw % sides + 1)
        return faces

    def _take(self, size: int) -> bytes:
        with self._taking:
            if self._used + size > len(self._buffer):
                self._buffer, self._used = self._buffer[self._used :] + self._read(max(size, _BLOCK)), 0
            self._used += size
            return self._buffer[self._used - size : self._used]


@cache
def _byte_faces(sides: int) -> tuple[bytes, bytes]:
    return bytes(byte % sides + 1 for byte in range(256)), bytes(range(256 - 256 % sides, 256))


def seeded(seed: int) -> ByteSource:
    return ByteSource(random.Random(seed).randbytes)


class CountingSource:
    """Passes rolls through, and keeps the d20s for `/fairness`."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self.d20s: list[int] = []

    def roll(self, count: int, sides: int) -> list[int]:
        faces = self._source.roll(count, sides)
        if sides == 20:
            self.d20s += faces
        return faces
