"""Where a new character's name ends, and its stats begin."""

import re

from grammar import keywords
from grammar.keywords import COMMON_STATS, spellings
from grammar.phrases import Phrase
from grammar.text import fold

_VALUE = r" *[:=]? *(?:[+-]?=? *[0-9]|none\b)"
_SIGNED = r" *[:=]? *[+-]=? *[0-9]"
# These are also ordinary words, so with a capital and a plain number, as in Iron Will 2, they are part of a name.
_ORDINARY = ("will", *COMMON_STATS)
_ABBREVIATIONS = ("pl", "hp", "bab", "str", "dex", "wis", "cha", "sta", "agl", "fgt", "power level")
_LONG_STANDING = [*spellings("STAGING"), "mine", "minion", "not minion"]

_ANY_CASE = re.compile(
    "|".join(
        [
            keywords.pattern({*spellings("STAT"), *_ABBREVIATIONS} - {"will"}) + _VALUE,
            keywords.pattern(_ORDINARY) + _SIGNED,
            r"resist \w+" + _VALUE,
            r"[^\W\d]+ +[:=]? *[+-]=?[0-9]",
            keywords.pattern(_LONG_STANDING) + r"(?![^\s,])",
            keywords.pattern([*spellings("FROM"), *spellings("RENAME")]) + " ",
            r"owner(?![^\s<])|[x*] *[0-9]+(?![^\s,])",
        ]
    )
)
_LOWER_CASE = re.compile(
    keywords.pattern(_ORDINARY)
    + _VALUE
    + "|"
    + keywords.pattern(["minions", "evasion", "no evasion", *spellings("IMMUNE")])
)
_AFTER_A_MARK = re.compile(r"(?:[^\W\d]+ +)?[^\W\d]+" + _VALUE)


def starts_sheet(words: Phrase) -> bool:
    """Whether the words open with a stat or a keyword of a sheet."""
    text = fold(words.at.text)
    return bool(_ANY_CASE.match(text) or (words.at.text[:1].islower() and _LOWER_CASE.match(text)))


def new_name_size(words: Phrase) -> int:
    if words.words[0].quoted and (not words[1:] or words.words[1].text[:1].islower()):
        return 1
    for size in range(1, len(words)):
        rest, after_mark = words[size:], words.words[size - 1].is_mark
        if starts_sheet(rest) or (after_mark and rest.text[:1].islower() and _AFTER_A_MARK.match(fold(rest.text))):
            words = words[:size]
            break
    while words.words[-1].is_mark:
        words = words[:-1]
    return len(words)
