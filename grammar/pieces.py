"""Cuts a line into its smallest pieces: words, numbers, dice and marks. What they mean is not decided here."""

import re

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
_NUMBERED = ("STAT", "ABILITY", "SKILL", "DC", "ROLLED", "TOTAL", "HIT", "ATTACK", "DAMAGE", "NATURAL")
_TAKES_A_NUMBER = "|".join(
    [*filter(str.isalpha, (word for role in _NUMBERED for word in spellings(role))), "cl", "slot"]
)

_PIECE = re.compile(
    " *(?:"
    + "|".join(
        f"(?P<{kind}>{pattern})"
        for kind, pattern in {
            "plain": r"(?!df\b)[a-z]++(?= |$)",  # most pieces are, so this is tried first
            "daily": r"[0-9]+x? ?/ ?day\b",
            "times": r"(?:x ?|\*)[0-9]+(?![0-9]*[a-z])|[0-9]+x(?= )",
            # "dc15" is two pieces, and "AK-47" and "9mm" are one.
            "keyword": rf"(?=[a-z]++-?[0-9])(?:{_TAKES_A_NUMBER})(?=-?[0-9])",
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


Piece = tuple[str, str, int, int]  # its kind, its key and its ends. A key is in lower case, with spaces for hyphens


def pieces_of(line: str) -> list[Piece]:
    pieces = []
    for found in _PIECE.finditer(fold(line)):
        kind = found.lastgroup or ""
        key, (start, end) = found[kind], found.span(kind)
        if kind in ("plain", "keyword"):
            kind = "word"
        elif kind in ("word", "coined"):
            kind, key = "word", name_key(key).replace("-", " ")
        elif kind == "sum":
            shape = _SUMS.fullmatch(key)
            kind = (shape and shape.lastgroup) or "dice"
        pieces.append((kind, key, start, end))
    return pieces
