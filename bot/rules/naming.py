"""What may be a name."""

import re
import unicodedata

from bot.rules import limits
from grammar.refusal import Refusal
from grammar.spans import Span
from grammar.text import UNPRINTABLE, name_key, tidy


def checked_name(text: str, at: Span | None = None) -> str:
    name = unicodedata.normalize("NFC", " ".join(tidy(text).split()))
    if UNPRINTABLE.search(name) or not any(
        unicodedata.category(each)[0] not in "CZM" or unicodedata.category(each) == "Cn" for each in name_key(name)
    ):
        raise Refusal("A name needs to be visible text.", at=at)
    if len(name) > limits.NAME:
        raise Refusal(f"A name can be at most {limits.NAME} characters long.", at=at)
    return name


def stem_of(name: str) -> str:
    """What the members of a group share: Thug, of Thug 2."""
    return re.sub(" #?[0-9]+$", "", name)
