"""A roll's label. It never swallows anything that might have been meant as part of the roll."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from grammar.lexicon import spellings
from grammar.phrases import Phrase, Word, phrase_in
from grammar.prose import cited
from grammar.refusal import Choice, Refusal
from grammar.rolls.mends import as_note, doubt_of_secrecy, rewritten, with_modifier
from grammar.spans import Span
from grammar.text import fold

ROLL_PIECE = re.compile(
    r"""
      (?: [-+*/<>=≤≥] | (?<![^\W\d])x ) \s* \(* \d+ (?:d\d+)?
    | (?<!\w) \d* d (?: \d+ | % | f\b )
    | (?<!\S) \+ \S*
    | [%^] (?: \s* \d+ )?
    | \b (?: k[hl]? | [dp][hl] | r[or]? | cs | e ) \d+ \b
    | \b (?: k[hl] | [dp][hl] | (?:keep|drop) \s (?:high|low)est | plus | minus ) \b
    | \b (?: min? | max? | keep | drop | reroll | times | divided \s by | mod | vs?\.? | dc | versus ) \s* \d+ \b
    | (?<![\w'-]) (?: adv | dis | (?:dis)?advantage ) (?![\w'-])
    | \b (?: vs\.? | dc ) $
    """,
    re.VERBOSE,
)
# What other rollers use for targets, failures, explosions and sorting. Further into a label, M16 is left to be a name.
_FOREIGN_MODIFIER = re.compile(r"[a-z]{1,3}[0-9]+|(?i:(?:t|f|ie|ir|cf)[0-9]+)")
_FOREIGN_OPENING = re.compile(
    r"(?=.*[^\W\d])\S*[0-9]\S*|(?i:ie|ir|irg|ul)|[bcfmprstux]|c[fs]|km|mt|n[rs]|r[gor]|s[ad]|uo|xo"
)
_OUR_MODIFIERS = {"ie|x": "!", "ie([0-9]+)": r"!>=\1", "ir([0-9]+)": r"rr<=\1", "t([0-9]+)": r"cs>=\1"}
_COUNTS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_NUMBERS = {word: number for number, word in enumerate(_COUNTS, 1)} | {"twice": 2, "thrice": 3, "ones": 1, "twos": 2}
_RANKED = "(?:highest|lowest|higher|lower|best|worst)"


class _Instruction(NamedTuple):
    """A label that ends in these words was meant to do something."""

    ending: str
    advice: str
    mend: Callable[[Span, str], str] | None = None  # given the sum and those words, what to write for the sum


def _number_in(words: str) -> int:
    numbers = (
        int(word.removesuffix("s")) if re.fullmatch("[0-9]+s?", word) else _NUMBERS.get(word) for word in words.split()
    )
    return next(filter(None, numbers), 1)


def _scaled(roll: Span, words: str) -> str:
    return f"({roll.text}){'/2' if words.startswith('hal') else '*2' if words.startswith('double') else '*3'}"


def _kept(roll: Span, words: str) -> str:
    drops = words.startswith("drop")
    is_high = re.search("high|best", words) or not (drops or re.search("low|worst", words))
    return with_modifier(roll, f"{'d' if drops else 'k'}{'h' if is_high else 'l'}{_number_in(words)}")


_INSTRUCTIONS = (
    _Instruction(
        f"twice|thrice|(?:[0-9]+|{'|'.join(_COUNTS[1:])}) times",
        "To repeat it, start as in 2x 1d20.",
        lambda roll, words: f"{_number_in(words)}x {roll.text}",
    ),
    _Instruction(
        "halved|doubled|tripled|^(?:half|double|triple)(?: damage)?",
        "Write the arithmetic, as in (8d6)/2 or (2d6)*2.",
        _scaled,
    ),
    _Instruction(
        rf"^{_RANKED}|(?:drop|keep|take) (?:the )?(?:one|two|three|high|low|{_RANKED})(?: \w+)?",
        "Write it as in 4d6kh3 or 4d6dl1.",
        _kept,
    ),
    _Instruction(
        "reroll(?:ing)? (?:all |any )?(?:ones|twos|1s|2s)",
        "Write it as in 3d6ro1, or 3d6rr1 to reroll until clear.",
        lambda roll, words: with_modifier(roll, f"ro{_number_in(words)}"),
    ),
    _Instruction("^explod(?:e|es|ing)(?: dice)?", "Write it as in 1d6!.", lambda roll, words: with_modifier(roll, "!")),
    _Instruction(
        "at least [0-9]+|[0-9]+ or (?:more|better|higher)",
        "For a target, write vs and the number.",
        lambda roll, words: f"{roll.text} vs {_number_in(words)}",
    ),
    _Instruction(
        "at most [0-9]+|[0-9]+ or (?:less|lower)", "A target is a total to reach, as in vs 15, not one to stay under."
    ),
)
_PUNCTUATION = "()[]{},.:;!?-\"'*"
_NEGATIONS = (
    "no", "not", "non", "without", "w/o", "never", "lose", "loses", "lost", "losing", "cancel", "cancels", "cancelled",
    "canceled", "negated", "ignore", "ignoring", "off", "none", "denied", "false",
)  # fmt: skip
_LEADS = ("with", "w/", "at", "has", "have")


class Label(NamedTuple):
    text: str
    edges: list[tuple[str, Span]]
    secret: bool
    by: Phrase | None


def read_label(phrase: Phrase, roll: Span | None, *, is_secret: bool = False) -> Label:
    """`roll` is the sum that the label follows. A heading has none."""
    secrecy = _secrecy_in(_without_edges(phrase.words))
    told = [word for word in phrase.words if word not in secrecy]
    words = _without_edges(told)
    by_at = _place_of_by(words)
    own, edges = words[:by_at], []
    for index, word in enumerate(told):
        if edge := spellings("EDGE").get(_bare(word)):
            _check_edge(told[:index], word, told[index + 1 :], [each for each in told if each not in words[by_at:]])
            edges.append((edge, word.at))
    if own and not (secrecy or is_secret):
        _check_for_slip(own[-1:] if roll else [own[0], own[-1]], own)
    _check_instructions(words, roll)
    _check_words(words, roll, own or words)
    by = phrase_in(words[by_at + 1].at.through(words[-1].at)) if words[by_at:] else None
    return Label(" ".join(word.text for word in words).strip(" ,:"), edges, bool(secrecy), by)


def _without_edges(words: Sequence[Word]) -> list[Word]:
    edges = {index for index, word in enumerate(words) if _bare(word) in spellings("EDGE")}
    leads = {index - 1 for index in edges if index and _bare(words[index - 1]) in _LEADS}
    return [word for index, word in enumerate(words) if index not in edges and index not in leads]


def _place_of_by(words: Sequence[Word]) -> int:
    """Where "by Knight" starts, or else the end."""
    return max((index for index, word in enumerate(words[:-1]) if word.key in spellings("BY")), default=len(words))


def _secrecy_in(words: Sequence[Word]) -> list[Word]:
    """The words for secrecy that end the label, or stand just before its "by". A name may be one, as Whisper is."""
    by_at, found = _place_of_by(words), list[Word]()
    for stretch in (words[:by_at], words[by_at + 2 :]):
        size = 2 if stretch[1:] and _bare(stretch[-1]) in ("only", "roll") else 1
        if stretch and _bare(stretch[-size]) in spellings("SECRET"):
            found += stretch[-size:]
    # "secret door" is only a label. "secret, spot" and "secretly spot" are not.
    if words and _bare(words[0]) in spellings("SECRET") and words[0].key.endswith((*_PUNCTUATION, "ly")):
        found.append(words[0])
    return found


def _check_for_slip(ends: Sequence[Word], label: Sequence[Word]) -> None:
    for word in ends:
        start = word.at.start + max(0, fold(word.at.text).find(_bare(word)))
        if doubt := doubt_of_secrecy(Span(word.at.line, start, start + len(_bare(word))), *as_note(label)):
            raise doubt


def _bare(word: Word) -> str:
    return word.key.strip(_PUNCTUATION)


def _check_edge(before: Sequence[Word], word: Word, after: Sequence[Word], label: Sequence[Word]) -> None:
    """Advantage counts at either end of a label, or set off by punctuation. Anywhere else it may only be prose."""
    if (
        any(_bare(each) in _NEGATIONS or each.key.endswith("n't") for each in [*before[-3:], *after[:1]])
        or "?" in word.key
    ):
        message = (
            f"I cannot tell whether {cited(word.text)} is meant to count. Leave it out, or put it in a note after #."
        )
        raise Refusal(message, at=word.at, choices=as_note(label))
    before = before[:-1] if before and _bare(before[-1]) in _LEADS else before
    opens = not before or word.key[0] in _PUNCTUATION or before[-1].key[-1] in _PUNCTUATION
    closes = not after or word.key[-1] in _PUNCTUATION or after[0].key[0] in _PUNCTUATION
    if not (opens or closes) or (not closes and _bare(after[0]) == "of"):
        message = f"{cited(word.text)} is in the middle of a phrase. Does it count?"
        raise Refusal(message, at=word.at, choices=as_note(label, _bare(word)) + as_note(label))


def _check_instructions(words: list[Word], roll: Span | None) -> None:
    label = " ".join(map(_bare, words))
    for ending, advice, mend in _INSTRUCTIONS:
        if found := re.search(rf"(?<!\S)(?:{ending})$", label):
            at = words[label.count(" ", 0, found.start())].at.through(words[-1].at)
            message = f"{cited(at.text)} would only be a label, and change nothing. {advice} A note goes after #."
            choices = rewritten(roll, mend(roll, found[0]), at) if roll and mend else []
            raise Refusal(message, at=at, choices=choices + as_note(words))


def _check_words(words: list[Word], roll: Span | None, label: Sequence[Word]) -> None:
    text = " ".join(word.text for word in words)
    first = next((word for word in words if _bare(word)), None)
    if piece := ROLL_PIECE.search(fold(text)):
        last = words[text.count(" ", 0, piece.end())]
        raise _stray(words[text.count(" ", 0, piece.start())].at.through(last.at), roll, label)
    if first and any(map(str.isnumeric, first.text)) and not any(map(str.isalpha, first.text)):
        raise _stray(first.at, roll, label)
    if first and roll and _bare(first) in _COUNTS[1:] and fold(roll.text).endswith((" highest", " lowest")):
        choices = rewritten(roll, f"{roll.text} {_NUMBERS[_bare(first)]}", first.at)
        raise Refusal("Write the number of dice in figures.", at=first.at, choices=choices)
    if first and roll and _FOREIGN_OPENING.fullmatch(first.text.rstrip(",:")):
        raise _foreign(first, roll, label)
    if foreign := next((word for word in words if _FOREIGN_MODIFIER.fullmatch(word.text)), None):
        raise _foreign(foreign, roll, label)


def _stray(at: Span, roll: Span | None, label: Sequence[Word]) -> Refusal:
    message = (
        f"{cited(at.text)} looks like part of the roll, but it is not joined to it, or is nothing that I can roll. "
        "Put the whole roll first, with + between its parts, and the label last, as in 1d20+1d6+5 stealth."
    )
    if roll and not re.search("[0-9]", roll.text) and re.match("[0-9]*d[0-9%]", fold(at.text)):  # the label came first
        heading = f"{at.line[: at.start].rstrip()}: {at.line[at.start :]}"
        return Refusal(message, at=at, choices=[Choice("A label first", heading)])
    choices = []
    if roll and (term := re.fullmatch(r"(?:[^\W\d]*([+-]) ?)?([0-9]*d[0-9]+|[0-9]+)", fold(at.text))):
        moved = at._replace(start=at.start + max(0, term.start(1)))
        choices = rewritten(roll, f"{roll.text}{term[1] or '+'}{term[2]}", moved)
    return Refusal(message, at=at, choices=choices + as_note(label))


def _foreign(word: Word, roll: Span | None, label: Sequence[Word]) -> Refusal:
    message = (
        f"{cited(word.text)} looks like part of the roll in another bot's spelling. Here ! explodes, rr1 rerolls and "
        "cs>=7 counts successes. A label goes after #."
    )
    matches = ((re.fullmatch(theirs, _bare(word)), ours) for theirs, ours in _OUR_MODIFIERS.items())
    ours = next((found.expand(ours) for found, ours in matches if found), "")
    choices = rewritten(roll, with_modifier(roll, ours), word.at) if roll and ours else []
    return Refusal(message, at=word.at, choices=choices + as_note(label))
