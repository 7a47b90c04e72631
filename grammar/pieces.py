"""Cuts a line into its smallest pieces: words, numbers, dice and marks. What they mean is not decided here."""

import re
from typing import NamedTuple

from grammar.lexicon import spellings
from grammar.text import fold, name_key

_LETTER = r"[^\s!-/:-@\[-^`{-~→≤≥]"  # or a digit
_END = r"(?![0-9]|\.[0-9])"
_FACES = r"(?:[<>=≤≥]+-?)?[0-9]*"
_MODIFIER = (
    rf"(?:(?:k[hl]?|[dp][hl]?|e|r[or]?|m(?:in?|ax?)|cs)(?![a-z])|!){_FACES}"
    r"| (?:k[hl]?|[dp][hl]|r[or])[0-9]+| (?:keep|drop) (?:high|low)est(?: [0-9]+(?![0-9d]))?"
)
_DIE = rf"(?:[0-9]*d(?:[0-9]+|%|f(?![a-z]))(?:{_MODIFIER})*)"
_INSIDE = r"(?:[-+*/x!<>=≤≥%0-9 ]|[a-z]{1,3}(?![a-z])|\[[^\[\]]+\])"
_GROUP = rf"\((?:{_INSIDE}|\((?:{_INSIDE}|\({_INSIDE}++\))++\))++\)"
_TAG = r"(?: ?\[[^\[\]]+\])"
_CRITICAL = r"(?:[x*][0-9]|\+[0-9]+)"
_THREAT = rf"(?:/ ?)?(?:(?:1[0-9]|[2-9])-20(?: ?/ ?{_CRITICAL})?|20 ?/ ?{_CRITICAL})|/ ?[x*][0-9]"
# A sign after a space starts a new piece, so that "1d8 +5 to hit" is not 1d8+5. So does "1d8 x3".
_OPERATOR = rf"(?:[-+] ?|(?!{_THREAT}| /)/ ?| / |\* ?| [x*] |x)"
_OPERAND = rf"(?:(?:{_DIE}|[0-9]+|{_GROUP}){_TAG}*)"
# A bracket round the whole of an amount is only punctuation.
_SUM = rf"(?:[-+] ?)?(?!{_GROUP}(?!{_OPERATOR}[0-9(d]|\[)){_OPERAND}(?:{_OPERATOR}-?{_OPERAND})*{_END}"
_BYPASS = r"(?:cold iron|(?!x[0-9]|resist|immun|regen|evasion)[^\W\d]+)"
_UNITS = "|".join([*spellings("UNIT"), "ft", "foot", "feet"])

_PIECE = re.compile(
    " *(?:"
    + "|".join(
        f"(?P<{kind}>{pattern})"
        for kind, pattern in {
            "daily": r"[0-9]+x? ?/ ?day\b",
            "times": r"(?:x ?|\*)[0-9]+(?![0-9]*[a-z])|[0-9]+x(?= )",
            "word": rf"(?![0-9]|d[0-9%]|df\b){_LETTER}+(?:(?:-|'(?!s\b)){_LETTER}+)*",
            "note": r"(?<!\S)#(?: .*)?$",
            "quoted": r"""(?<![^\s,:=(])(?:"(?:[^"]|"")+"|'[^'](?:[^']|'(?=\w))*')(?![^\s,:=);.'])""",
            "change": r"[-+]= ?[0-9]+",
            "bonuses": rf"[-+][0-9]+(?: ?/ ?[-+][0-9]+)+{_END}",
            "threat": rf"(?:{_THREAT}){_END}",
            "reduction": rf"[0-9]+ ?/ ?(?:-(?![0-9])|(?!d[0-9]){_BYPASS}(?: (?:and|or) {_BYPASS})*)",
            "percent": r"[0-9]+ ?%",
            "coined": rf"[0-9]+(?!d[0-9%f]|x[0-9(d]|(?:{_UNITS})(?![a-z]))[a-z]+[a-z0-9]*",
            "sum": _SUM,
            "user": r"<@!?[0-9]+>|@[0-9]+",
            "entry": r"#[0-9]+",
            "tag": r"\[[^\[\]]+\]",
            "mark": r"'s\b|->|\S",
        }.items()
    )
    + ")"
)
_SUMS = re.compile(
    r"(?P<number>[0-9]+)|(?P<signed>[-+] ?[0-9]+)|(?P<die_and_bonus>[0-9]+[-+][0-9]+)"
    r"|(?P<faces>[0-9]+(?: ?/ ?[0-9]+)+)|(?P<attack_roll>1?d20[-+][0-9]+)|(?P<dice>.*)"
)
_TOUCHES_ITS_NUMBER = re.compile(r"([a-z]+)-?[0-9]")
_TAKES_A_NUMBER = {
    word
    for role in ("STAT", "ABILITY", "SKILL", "DC", "ROLLED", "TOTAL", "HIT", "ATTACK", "DAMAGE", "NATURAL")
    for word in spellings(role)
} | {"cl", "slot"}


class Piece(NamedTuple):
    kind: str
    key: str  # in lower case, and in a word, with spaces for hyphens
    start: int
    end: int


def pieces_of(line: str) -> list[Piece]:
    folded, pieces, place = fold(line), [], 0
    while found := _PIECE.match(folded, place):
        kind = found.lastgroup or ""
        start, place = found.span(kind)
        key = found[kind]
        if kind == "sum":
            kind = "number" if key.isdigit() else _kind_of_sum(key)
        elif kind in ("word", "coined") and not (key.isascii() and key.isalpha()):
            # "dc15" is two pieces, and "AK-47" and "9mm" are one.
            if (joined := _TOUCHES_ITS_NUMBER.match(key)) and joined[1] in _TAKES_A_NUMBER:
                key, place = joined[1], start + joined.end(1)
            kind, key = "word", name_key(key).replace("-", " ")
        pieces.append(Piece(kind, key, start, place))
    return pieces


def _kind_of_sum(text: str) -> str:
    found = _SUMS.fullmatch(text)
    return (found and found.lastgroup) or "dice"
