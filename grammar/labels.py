"""A roll's label. It never swallows anything that might have been meant as part of the roll."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from grammar.keywords import spellings
from grammar.phrases import Phrase, Word, phrase_in
from grammar.prose import cited
from grammar.refusal import Choice, Refusal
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
# What other rollers use for targets, failures, explosions and sorting. Capitals, as in M16, are left to be names.
_FOREIGN_MODIFIER = re.compile(r"[a-z]{1,3}[0-9]+|(?i:(?:t|f|ie|ir|cf)[0-9]+)")
_RANKED = "(?:highest|lowest|higher|lower|best|worst)"
# A label that ends in one of these was meant to do something. Each has the way to say it.
_INSTRUCTIONS = {
    r"twice|thrice|(?:[0-9]+|two|three|four|five|six|seven|eight|nine|ten) times": "To repeat it, start as in 2x 1d20.",
    "halved|doubled|tripled|^(?:half|double|triple)(?: damage)?": "Write the arithmetic, as in (8d6)/2 or (2d6)*2.",
    rf"^{_RANKED}|(?:drop|keep|take) (?:the )?(?:one|two|three|{_RANKED})(?: \w+)?": "Write it as in 4d6kh3 or 4d6dl1.",
    "reroll(?:ing)? (?:all |any )?(?:ones|twos|1s|2s)": "Write it as in 3d6ro1, or 3d6rr1 to reroll until clear.",
    "^explod(?:e|es|ing)(?: dice)?": "Write it as in 1d6!.",
    "at least [0-9]+|[0-9]+ or (?:more|better|higher)": "For a target, write vs and the number.",
    "at most [0-9]+|[0-9]+ or (?:less|lower)": "A target is a total to reach, as in vs 15, not one to stay under.",
}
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


def read_label(phrase: Phrase) -> Label:
    words, edges = list(phrase.words), []
    for index, word in enumerate(phrase.words):
        if edge := spellings("EDGE").get(_bare(word)):
            _check_edge(phrase.words[:index], word, phrase.words[index + 1 :])
            edges.append((edge, word.at))
            leading = phrase.words[index - 1 : index] if index and _bare(phrase.words[index - 1]) in _LEADS else ()
            words = [each for each in words if each is not word and each not in leading]
    secret = bool(words) and words[-1].key == "secret"
    words = words[:-1] if secret else words
    _check_words(words)
    _check_instructions(words)
    after_by = [index + 1 for index, word in enumerate(words[:-1]) if word.key in spellings("BY")]
    by = phrase_in(words[after_by[-1]].at.through(words[-1].at)) if after_by else None
    return Label(" ".join(word.text for word in words).strip(" ,:"), edges, secret, by)


def _bare(word: Word) -> str:
    return word.key.strip(_PUNCTUATION)


def _check_edge(before: Sequence[Word], word: Word, after: Sequence[Word]) -> None:
    """Advantage counts at either end of a label, or set off by punctuation. Anywhere else it may only be prose."""
    if (
        any(_bare(each) in _NEGATIONS or each.key.endswith("n't") for each in [*before[-3:], *after[:1]])
        or "?" in word.key
    ):
        message = (
            f"I cannot tell whether {cited(word.text)} is meant to count. Leave it out, or put it in a note after #."
        )
        raise Refusal(
            message, at=word.at, example=word.at.line[: (before[0] if before else word).at.start].strip() or None
        )
    before = before[:-1] if before and _bare(before[-1]) in _LEADS else before
    opens = not before or word.key[0] in _PUNCTUATION or before[-1].key[-1] in _PUNCTUATION
    closes = not after or word.key[-1] in _PUNCTUATION or after[0].key[0] in _PUNCTUATION
    if not (opens or closes) or (not closes and _bare(after[0]) == "of"):
        label = (before[0] if before else word).at
        choices = [
            Choice(f"With {_bare(word)}", f"{label.line[: label.start]}{_bare(word)} # {label.line[label.start :]}"),
            Choice("Only a label", f"{label.line[: label.start]}# {label.line[label.start :]}"),
        ]
        raise Refusal(f"{cited(word.text)} is in the middle of a phrase. Does it count?", at=word.at, choices=choices)


def _check_instructions(words: list[Word]) -> None:
    label = " ".join(map(_bare, words))
    for ending, advice in _INSTRUCTIONS.items():
        if found := re.search(rf"(?<!\S)(?:{ending})$", label):
            at = words[label.count(" ", 0, found.start())].at.through(words[-1].at)
            message = f"{cited(at.text)} would only be a label, and change nothing. {advice} A note goes after #."
            raise Refusal(message, at=at, example="")


def _check_words(words: list[Word]) -> None:
    label = " ".join(word.text for word in words)
    stray = next((word.at for word in words if _FOREIGN_MODIFIER.fullmatch(word.text)), None)
    first = next((word for word in words if _bare(word)), None)
    if first and any(map(str.isnumeric, first.text)) and not any(map(str.isalpha, first.text)):
        stray = first.at
    if piece := ROLL_PIECE.search(fold(label)):
        stray = words[label.count(" ", 0, piece.start())].at.through(words[label.count(" ", 0, piece.end())].at)
    if stray:
        raise Refusal(
            f"{cited(stray.text)} looks like part of the roll, but it is not joined to it, or is nothing that I can "
            "roll. Put the whole roll first, with + between its parts, and the label last.",
            at=stray,
            example="/roll 1d20+1d6+5 stealth",
        )
