"""Cuts a line into its smallest pieces: words, numbers, dice and marks. What they mean is not decided here."""

import re

from grammar.lexicon import spellings
from grammar.spans import Span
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
    [*filter(str.isalpha, (word for role in _NUMBERED for word in spellings(role))), "cl", "slot", "pa"]
)

_PIECE = re.compile(
    " *(?:"
    + "|".join(
        f"(?P<{kind}>{pattern})"
        for kind, pattern in {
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


# Most pieces are one of these, with a plain word or nothing after them. It is much quicker to try that first.
_COMMONEST = re.compile(
    r" *(?:(?P<word>(?!df\b|x [0-9])[a-z]++(?= |$))"
    r"|(?:(?P<number>[0-9]++)|(?P<signed>[-+][0-9]++)|(?P<dice>[-+]?[0-9]++d(?!20)[0-9]++(?:[-+][0-9]++)?))"
    r"(?=$| (?!keep|drop|[kdpr][hlor]?[0-9]|x )[a-z]))"
)
_PAST_THE_END = 12  # so that looking a few pieces ahead, or one back, needs no check


class Pieces:
    """Each piece's kind, key and ends, by its place. A key is in lower case, and has spaces for hyphens."""

    def __init__(self, line: str) -> None:
        kinds, keys, starts, ends = [], [], [], []
        folded, end, size = fold(line), 0, len(line)
        while end < size and (found := _COMMONEST.match(folded, end) or _PIECE.match(folded, end)):
            kind = found.lastgroup or ""
            key, end = found[kind], found.end()
            starts.append(end - len(key))
            ends.append(end)
            if found.re is _PIECE:
                kind, key = _settled(kind, key)
            kinds.append(kind)
            keys.append(key)
        self.line, self.size = line, len(keys)
        self.kinds, self.keys = kinds + ["end"] * _PAST_THE_END, keys + [""] * _PAST_THE_END
        self._starts, self._stops = starts + [size] * _PAST_THE_END, ends + [size] * _PAST_THE_END

    def span(self, start: int, end: int) -> Span:
        return Span(self.line, self._starts[start], self._stops[end - 1])

    def text(self, start: int, end: int) -> str:
        return self.line[self._starts[start] : self._stops[end - 1]]

    def is_capital(self, place: int) -> bool:
        return place < self.size and self.line[self._starts[place]].isupper()


def _settled(kind: str, text: str) -> tuple[str, str]:
    if kind in ("word", "keyword", "coined"):
        return "word", name_key(text).replace("-", " ")
    shape = _SUMS.fullmatch(text) if kind == "sum" else None
    return (shape and shape.lastgroup) or kind, text
