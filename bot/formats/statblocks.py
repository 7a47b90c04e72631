"""Finds the creatures in a stretch of pasted text, and what each is called."""

import re
import unicodedata
from itertools import pairwise

from bot.formats.imported import Imported, check_count
from bot.formats.statblock_figures import FORTITUDE_SAVES, INITIATIVE, LABEL, read_figures, states_a_save
from bot.rules.characters import Character
from bot.rules.naming import checked_name
from grammar.refusal import Refusal
from grammar.text import DASHES

_TWINS = str.maketrans({**dict.fromkeys(DASHES, "-"), "×": "x", "\u00ad": None, "\u200b": None})
_SIZE_AND_TYPE = re.compile(
    r"\b(?:(?:[LNC][GNE]|N) )?(?:Fine|Diminutive|Tiny|Small|Medium|Large|Huge|Gargantuan|Colossal)(?:-size)?\s"
    r"(?:aberration|animal|beast|construct|dragon|elemental|fey|giant|humanoid|magical|monstrous|ooze|outsider|plant"
    r"|shapechanger|undead|vermin)\b",
    re.IGNORECASE,
)
_RATING = re.compile(r"\(?\b(?:CR|PL) ?\d")
_HEADER_REACH = 600  # characters from a creature's name to its initiative
_NOTHING = (
    "I found no characters in that. I read d20, True20 and Mutants & Masterminds stat blocks, "
    "spreadsheets with a Name column and a stat such as Toughness, and my own exports."
)


def read(text: str, fallback_name: str = "") -> Imported:
    text = _normalised(text)
    if not states_a_save(text):
        raise Refusal(_NOTHING)
    characters, left_out = [], ["hit points, other saves, skills, feats and special abilities"]
    blocks = [block for column in _columns(text) for block in _blocks(column)]
    for name, block in blocks:
        name = _tidied(name or (fallback_name.replace("-", " ").replace("_", " ") if len(blocks) == 1 else ""))
        sheet, skipped = read_figures(block, name)
        characters.append(Character(0, name, sheet))
        left_out += [f"{name}'s {item}" if len(blocks) > 1 else item for item in skipped]
    return Imported("a stat block" if len(blocks) == 1 else "stat blocks", tuple(characters), left_out)


def _normalised(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).translate(_TWINS)  # NFKC also undoes a PDF's ligatures
    text = re.sub(r"\*\*|__|```|^(?:>|#{1,3}) ", "", text, flags=re.MULTILINE)
    text = re.sub(r"\n{3,}", "\n\n", "\n".join(line.rstrip() for line in text.split("\n")))
    text = re.sub(r"(?i)(?<=\d[a-z]{2}-level)\n(?=[a-z]+\n)", " ", text)  # a name that wraps before its class
    text = re.sub(r"(?<=[a-z])-\n(?=[a-z])", "", text)  # a word broken across lines
    return re.sub(r"(?<=[\d (][+-])\n(?=\d)|(?<=\d)\n(?=/)|(?<=/)\n", "", text)


def _columns(text: str) -> list[str]:
    """Creatures side by side, each as a block of its own."""
    for gap in (r"\t", r"\s{2,}|\t"):
        rows = [[cell.strip() for cell in re.split(gap, line)] for line in text.split("\n")]
        armor = next((row for row in rows if re.fullmatch(r"(?i)(?:armou?r class|ac|defense):?", row[0])), [])
        if len(armor) > 2 and all(re.match(r"\d", cell) for cell in armor[1:]):
            break
    else:
        return [text]
    width, tables = len(armor) - 1, list[list[list[str]]]()
    check_count(width)
    starting = True
    for row in rows:
        labelled = bool(row[0] and (row[0].endswith(":") or LABEL.fullmatch(row[0])))
        cells = row[1:] if labelled or not row[0] else row
        if (
            labelled
            and len(cells) != width
            and re.match(r"(?i)init|armou?r c|ac\b|defense|(?:full )?attack|damage|saves", row[0])
        ):
            raise Refusal(
                f"The row “{row[0][:30]}” does not have a cell for each of the {width} creatures side by side."
            )
        if len(cells) == width:
            if not tables or (not labelled and not starting):
                tables.append([[] for _ in range(width)])
            starting = not labelled
            for column, cell in zip(tables[-1], cells, strict=True):
                column.append(f"{row[0].rstrip(':')}: {cell}" if labelled else cell)
        elif tables and not labelled and any(row) and len(row) > 1:
            raise Refusal("The columns of that table do not line up. Paste one creature at a time.")
    return ["\n".join(column) for table in tables for column in table]


def _blocks(text: str) -> list[tuple[str, str]]:
    """Creatures one after another, as (name, text). Each has one initiative, or failing that one line of saves."""
    anchors = max(([found.start() for found in each.finditer(text)] for each in (INITIATIVE, FORTITUDE_SAVES)), key=len)
    check_count(len(anchors))
    heads = [_head(text, start, end) for start, end in pairwise([0, *(anchors or [len(text)])])]
    ends = [start for start, _ in heads[1:]] + [len(text)]
    return [(name, text[start:end]) for (start, name), end in zip(heads, ends, strict=True)]


def _head(text: str, after: int, anchor: int) -> tuple[int, str]:
    """Where the creature before `anchor` starts, and its name. `after` is the previous creature's anchor, or 0."""
    reach = max(after, anchor - _HEADER_REACH)
    kinds, ratings = (list(pattern.finditer(text, reach, anchor)) for pattern in (_SIZE_AND_TYPE, _RATING))
    cut = None
    if ratings and not LABEL.search(text, ratings[-1].end(), kinds[-1].start() if kinds else ratings[-1].end()):
        cut = min(ratings[-1].start(), kinds[-1].start()) if kinds else ratings[-1].start()
    elif kinds:
        cut = kinds[-1].start()
    if cut is not None:
        before = re.sub(r"(?i)(?:\s|size(?: and |/)type:?)+$", "", text[max(after, cut - 200) : cut])
        line = before.rpartition("\n")[2]
        if not (LABEL.match(line) and ":" in line.rstrip(":")) and (after == 0 or "\n" in before):
            return max(after, cut - 200) + len(before) - len(line), line
    start = 0
    if after:
        start = text.rfind("\n\n", after, anchor)
        if start < 0:
            raise Refusal(
                "That seems to hold several creatures, and I cannot tell where each starts. "
                "Keep tabs between columns or a blank line between blocks, or paste one at a time."
            )
    line = text[start:anchor].lstrip().partition("\n")[0][:200]
    label = LABEL.search(line) or _SIZE_AND_TYPE.search(line) or re.search(r"Toughness|Fort(?:itude)? ?[+-]", line)
    return start, line[: label.start()] if label else line


def _tidied(name: str) -> str:
    name = re.sub(r"(?i)^name:\s*|, 1st-level warrior", "", name.strip()).partition(":")[0].strip(" \t,;:-(•|")
    if not name:
        raise Refusal("That stat block has no name. Put the creature's name on its first line.")
    try:
        return checked_name(name.title() if name.isupper() or name.islower() else name)
    except Refusal:
        raise Refusal("I could not find the creature's name. Put it alone on the first line of its block.") from None
