"""A zip from a stranger. Its limits are checked before anything is unpacked, and nothing is written to disk."""

import zlib
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from bot.rules import limits
from grammar.refusal import Refusal

_MOST_MEMBERS = 5_000
_UNPACKED_BYTES = 128 * 1024 * 1024
_ENTRY = b"PK\x01\x02"  # opens each entry of the directory
_DAMAGED = "That zip is damaged, or locked with a password. Save it again."
_DAMAGE = (BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OverflowError)


def opened_zip(content: bytes) -> ZipFile:
    if content.count(_ENTRY) > _MOST_MEMBERS:
        raise Refusal(f"That zip holds more than {_MOST_MEMBERS:,} files. Save fewer characters in it.")
    try:
        package = ZipFile(BytesIO(content))
    except _DAMAGE:
        raise Refusal(_DAMAGED) from None
    if unpacked_size(package) > _UNPACKED_BYTES:
        raise Refusal("That zip unpacks to more than 128 MiB. Save fewer characters or pictures in it.")
    if any(each.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for each in package.infolist()):
        raise Refusal("That zip is packed in an unusual way. Save it again from its own program.")  # with no bound
    return package


def unpacked_size(package: ZipFile) -> int:
    return sum(each.file_size for each in package.infolist())


def member(package: ZipFile, name: str) -> bytes:
    size = package.getinfo(name).file_size
    if size > limits.FILE_BYTES:
        raise Refusal("A part of that zip unpacks to more than 2 MiB. Save fewer characters in it.")
    try:
        with package.open(name) as file:
            return file.read(size + 1)  # with no size, a member that lies about its own is unpacked whole
    except _DAMAGE:
        raise Refusal(_DAMAGED) from None
