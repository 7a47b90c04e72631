"""What phones and keyboards do to text, undone."""

import re
import string
import unicodedata
from functools import lru_cache

from grammar import limits
from grammar.refusal import Refusal

DASHES = "‐‑‒–—―−﹘﹣"
APOSTROPHES = "‘’‚‛ʼ′´"
QUOTES = "“”„‟″«»"

_TWINS = {
    **{chr(code): chr(code - 0xFEE0).lower() for code in range(0xFF01, 0xFF5F)},
    **dict(zip(string.ascii_uppercase, string.ascii_lowercase, strict=True)),
    **dict.fromkeys(DASHES, "-"),
    **dict.fromkeys(APOSTROPHES, "'"),
    **dict.fromkeys(QUOTES, '"'),
    **dict.fromkeys("×✕✖∗", "*"),
    **dict.fromkeys("÷∕", "/"),
}
_FOLD = str.maketrans(_TWINS)
_KEY = str.maketrans({**_TWINS, "`": "'"})
# Unicode's default ignorable characters, which draw nothing, and the blank braille cell.
_IGNORED = re.compile(
    "[\u00ad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f\u2800\u3164"
    "\ufe00-\ufe0f\ufeff\uffa0\ufff0-\ufffb\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e0fff]"
)
# Zero-width spaces and direction marks. The joiners stay, because emoji and several scripts need them.
_INVISIBLE = re.compile("[\u00ad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_PLURALS = (
    ("s", ""), ("es", ""), ("ies", "y"), ("ves", "f"), ("ves", "fe"), ("ves", "ff"), ("men", "man"), ("eeth", "ooth"),
    ("eet", "oot"),
)  # fmt: skip
_PLAIN_WORDS = re.compile(r"[^\W\d][\w'’-]*(?: [\w'’-]+)*")
_SPACE = re.compile(r"\s")
UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def tidy(text: str) -> str:
    """One line with plain spaces and nothing invisible."""
    if text.isascii() and text.isprintable():
        return text.strip()
    return _SPACE.sub(" ", _INVISIBLE.sub("", text)).strip()


def checked_line(text: str, *, allowance: int = 0) -> str:
    """A line fit to parse. `allowance` is room for the command's own name, which the limit does not count."""
    if len(text) > limits.LINE + allowance:
        raise Refusal(f"That line is too long: the limit is {limits.LINE:,} characters.")
    line = tidy(text)
    if UNPRINTABLE.search(line):
        raise Refusal("That line holds a character that cannot be shown. Type it again rather than pasting it.")
    return line


def printable(text: str) -> str:
    """Text from a file, made as safe to show as a typed line is."""
    return UNPRINTABLE.sub("\ufffd", tidy(text))


def fold(text: str) -> str:
    """Lower-case ASCII twins, character for character, so that a place in the result is a place in `text`."""
    return text.lower() if text.isascii() else text.translate(_FOLD)


@lru_cache(maxsize=1_024)
def name_key(name: str) -> str:
    """The form in which two spellings of one name are equal."""
    if name.isascii():
        return " ".join(name.lower().replace("`", "'").split())
    return " ".join(unicodedata.normalize("NFKC", _IGNORED.sub("", name).translate(_KEY)).casefold().split())


@lru_cache(maxsize=1_024)
def singulars(word: str) -> tuple[str, ...]:
    """The word as it is, and then each singular that it could be the plural of."""
    return word, *(word[: -len(ending)] + one for ending, one in _PLURALS if word.endswith(ending) and word != ending)


def has_ignorables(text: str) -> bool:
    return bool(_IGNORED.search(text))


def quoted(name: str) -> str:
    """`name` in quotes, as the grammar reads it back."""
    return '"' + re.sub(f'["＂{QUOTES}]', r"\g<0>\g<0>", name) + '"'


@lru_cache(maxsize=512)
def typeable(name: str) -> str:
    """`name` as it can stand in a line: in quotes, unless it is plain words."""
    return name if _PLAIN_WORDS.fullmatch(name) else quoted(name)


def unquoted(text: str) -> str:
    inner = text[1:-1]
    return re.sub(f'(["＂{QUOTES}])["＂{QUOTES}]', r"\1", inner) if fold(text[0]) == '"' else inner
