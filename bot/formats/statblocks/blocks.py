"""Finds where each creature starts in a stretch of text, and what it is called."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from bot.formats.imported import check_count
from bot.formats.statblocks.labels import D20_LABELS, SECTIONS
from bot.formats.statblocks.saves import SEVERAL, Save, SaveLine, main_lines
from bot.rules import limits
from bot.rules.naming import checked_name
from grammar.refusal import Refusal

SIZE_AND_TYPE = re.compile(
    r"(?i)\b(?:(?-i:[LNC][GNE]|N) )?(Fine|Diminutive|Tiny|Small|Medium|Large|Huge|Gargantuan|Colossal)(?:-sized?)?\s+"
    r"(aberration|animal|beast|construct|dragon|elemental|fey|giant|human(?:oid)?|magical|monstrous|ooze|outsider"
    r"|plant|shapechanger|undead|vermin)\b"
)
_CHALLENGE = re.compile(r"\(?\bCR:? ?[\d-]")
_EXPERIENCE = re.compile(r"(?<!\d )\bXP [\d-]")
_LEVEL = re.compile(r"(?m)\(?\b(?:[PM][LR]|(?i:power level|minion rank)):? ?\d|^Type:")
_FIRST_FIGURES = re.compile(r"(?i)\binit(?:iative)?[:\s]+[+\-\d]")
_FIGURES = re.compile(r"(?i:\b(?:toughness|fort(?:itude)?|str(?:ength)?|dodge)[:\s]*[+-]?\d)")
_CLASSES = (
    "adept|alchemist|aristocrat|barbarian|bard|cavalier|cleric|commoner|druid|expert|fighter|gunslinger|inquisitor"
    "|magus|monk|oracle|paladin|ranger|rogue|sorcerer|summoner|warrior|witch|wizard"
)
_RACE_AND_CLASS = re.compile(rf"(?i)(?:male|female|agender|non-?binary) |\w.* (?:{_CLASSES})\b.* \d\d?$")
_MOST_SMALL_WORDS = 5  # in a name
_HEADER_REACH = 600  # characters from a creature's name to its initiative


class Block(NamedTuple):
    name: str
    heading: str  # the line that the name is on
    text: str  # all that follows the name
    saves: dict[str, Save]


class _Name(NamedTuple):
    start: int
    end: int


def split_blocks(text: str, fallback_name: str) -> Iterator[Block]:
    lines = main_lines(text)
    if not lines and _FIRST_FIGURES.search(text) and "Saves" in text:
        lines = [SaveLine(len(text), len(text))]  # to be refused by name
    check_count(len(lines))
    names = [_find_name(text, before.end if before else 0, line) for before, line in pairwise([None, *lines]) if line]
    for line, name, following in zip(lines, names, [*names[1:], None], strict=False):
        heading = text[name.start : name.end]
        fallback = fallback_name.replace("-", " ").replace("_", " ") if len(lines) == 1 else ""
        body = text[name.end : following.start if following else None]
        yield Block(_tidied(heading.strip() or fallback), heading, body, line.saves)


def _find_name(text: str, after: int, line: SaveLine) -> _Name:
    """`after` is the end of the saves of the creature before, or 0."""
    stretch = text[after : line.start]
    is_ranked = "toughness" in line.saves
    mark = _level_mark(stretch) if is_ranked else None
    mark = _d20_mark(stretch) if mark is None else mark
    name = (mark is not None and _name_before(stretch, mark, is_first=not after)) or _opening(stretch, not after)
    return _Name(after + name.start, after + name.end)


def _d20_mark(stretch: str) -> int | None:
    """Where the challenge rating, or else the size and type, follows the name."""
    end = max((found.start() for found in _FIRST_FIGURES.finditer(stretch)), default=len(stretch))
    start = max(end - _HEADER_REACH, 0)
    kind, rating, experience = (
        max((found.start() for found in pattern.finditer(stretch, start, end)), default=None)
        for pattern in (SIZE_AND_TYPE, _CHALLENGE, _EXPERIENCE)
    )
    rating = experience if rating is None else rating
    if rating is None or kind is None:
        return kind if rating is None else rating
    is_its_own = not re.search(r"\b(?:Skills|Feats|Treasure|Advancement|Str)\b", stretch[rating:kind])
    return min(rating, kind) if is_its_own else kind


def _level_mark(stretch: str) -> int | None:
    """Where the power level or the type follows the name. One in a list of powers or points does not count."""
    for found in _LEVEL.finditer(stretch):
        before = stretch[max(found.start() - 200, 0) : found.start()].rpartition("\n")[2]
        if len(before) <= 2 * limits.NAME and not re.search(r"[=+]|\d[,.;] ", before) and not SECTIONS.match(before):
            return found.start()
    return None


def _name_before(stretch: str, mark: int, *, is_first: bool) -> _Name | None:
    """The line before the mark, or if that is a description, the title above it."""
    before = stretch[:mark].rstrip(" \t\n-•|:,")
    before = re.sub(r"(?i)\b(?:size(?: and |/)type|size|type)$", "", before).rstrip()
    end, in_prose = len(before), False
    while end > 0:
        start = before.rfind("\n", 0, end) + 1
        line = before[start:end].strip()
        if (start == 0 and not is_first) or _is_field(line):
            return None
        above = before[before.rfind("\n", 0, max(start - 1, 0)) + 1 : start].strip()
        if not in_prose and _RACE_AND_CLASS.match(line[:200]) and above and _is_name(above):
            return _Name(before.rfind("\n", 0, start - 1) + 1, start - 1)
        if line and (_is_title(line) if in_prose else not _is_prose(line)):
            return _Name(start, end)
        end, in_prose = start - 1, in_prose or bool(line)
    return None


def _is_name(line: str) -> bool:
    return not _is_prose(line) and not D20_LABELS.match(line) and bool(re.fullmatch(r"[^\W\d][^:+=;]*", line))


def _is_field(line: str) -> bool:
    label = D20_LABELS.match(line) or SECTIONS.match(line)
    return bool(label and re.match(r"\s*:\s*\S", line[label.end() :]))


def _is_prose(line: str) -> bool:
    opening = line.partition(":")[0]
    is_long = len(opening) > limits.NAME or len(re.findall(r" [a-z]", opening)) > _MOST_SMALL_WORDS
    return is_long or bool(re.search(r"[a-z]{2}\)?[.!?][\"”)]?$", line))


def _is_title(line: str) -> bool:
    words = re.findall(r"[^\W\d][\w'-]{3,}", line)
    return not _is_prose(line) and not re.search("[:+=]", line) and all(word[0].isupper() for word in (line, *words))


def _opening(stretch: str, is_first: bool) -> _Name:
    """With nothing to mark it, a name is the first line of the text, or of a paragraph."""
    starts = [len(stretch) - len(stretch.lstrip())] if is_first else [gap.end() for gap in re.finditer("\n\n", stretch)]
    for start in starts:
        line = stretch[start : start + 200].partition("\n")[0]
        marks = (pattern.search(line) for pattern in (SIZE_AND_TYPE, _FIGURES, _CHALLENGE, _LEVEL, SECTIONS))
        labels = (label for label in D20_LABELS.finditer(line) if re.match(r"\s*[:+\d-]", line[label.end() :]))
        name = line[: min((found.start() for found in (*marks, *labels) if found), default=None)]
        if is_first or (name.strip() and not _is_prose(name) and not re.search(r"[+=]|: \S", name)):
            return _Name(start, start + len(name))
    raise Refusal(SEVERAL)


def _tidied(name: str) -> str:
    name = re.sub(r"(?i)^name:\s*|, 1st-level warrior|\(minions?\)", "", name).partition(":")[0].strip(" \t,;:-(•|")
    if not name:
        raise Refusal("That stat block has no name. Put the creature's name on its first line.")
    try:
        return checked_name(name.title().replace("'S ", "'s ") if name.isupper() or name.islower() else name)
    except Refusal:
        raise Refusal("I could not find the creature's name. Put it alone on the first line of its block.") from None
