"""The paths of `/import` and `/export`."""

import os
from contextlib import ExitStack
from itertools import count
from pathlib import Path

from bot.formats.imported import check_size
from bot.replies.reply import File
from bot.replies.transfers import EXPORT_ENDINGS
from grammar.lexicon import IMPORT_WORDS
from grammar.prose import cited
from grammar.refusal import Refusal


def _path(text: str) -> Path:
    """Dragging a file into a terminal puts quotes around its path, or backslashes before its spaces."""
    unquoted = text.strip("\"'“”‘’")
    return Path(os.path.expanduser(unquoted if os.name == "nt" else unquoted.replace("\\ ", " ")))  # noqa: PTH111


def read_upload(text: str) -> tuple[File, str]:
    """The file, and the keywords that followed its path."""
    keywords: list[str] = []
    while " " in text and text.rpartition(" ")[2].lower() in IMPORT_WORDS:
        text, _, word = text.rpartition(" ")
        keywords.insert(0, word)
    if not text:
        raise Refusal("Give the path of the file to import.")
    path = _path(text.strip())
    try:
        if not path.is_file():
            raise Refusal(f"There is no file at {cited(str(path))}.")
        check_size(path.stat().st_size)
        return File(str(path), path.read_bytes()), " ".join(keywords)
    except OSError as error:
        raise Refusal(f"I could not read {cited(str(path))}: {error.strerror}.") from None


def export_target(text: str) -> tuple[str, Path | None]:
    """The kind of export, and the path if one was given: `csv`, `csv party.csv` or `party.csv`."""
    kind, _, rest = text.partition(" ")
    if kind.lower() in EXPORT_ENDINGS:
        return kind, _path(rest.strip()) if rest else None
    by_ending = {f".{ending}": kind for kind, ending in EXPORT_ENDINGS.items()}
    if (ending := _path(text).suffix.lower()) in by_ending:
        return by_ending[ending], _path(text)
    return text, None


def save(file: File, destination: Path | None) -> Path:
    """Never overwrites. With no destination, the file's own name gets a number if it is taken."""
    usual = Path(file.name)
    numbered = (usual.with_stem(f"{usual.stem}-{number}") if number > 1 else usual for number in count(1))
    path = destination or next(each for each in numbered if not each.exists())
    try:
        with ExitStack() as on_failure:
            with path.open("xb") as out:
                on_failure.callback(path.unlink)  # a file that is cut off would pass for a whole export
                out.write(file.content)
            on_failure.pop_all()
    except OSError as error:
        raise Refusal(f"I could not write {cited(str(path))}: {error.strerror}.", example="") from None
    return path
