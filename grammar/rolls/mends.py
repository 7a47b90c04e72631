"""A roll's line, mended. The parser reads each of these before it is offered, so a mend need not always fit."""

import re
from collections.abc import Sequence

from grammar.lexicon import spellings
from grammar.near_misses import near_misses
from grammar.phrases import Word, phrase_in
from grammar.prose import cited
from grammar.refusal import Choice, Refusal
from grammar.spans import Span, whole
from grammar.text import fold

_DICE = re.compile(r"(?<![^\W\d])[0-9]*d(?:[0-9]+|%|f\b)[a-z0-9!<>=]*")
_SHORTEST_WITH_SLIPS = 6  # too many plain words are one letter from "blind" or "gm"


def _without(spans: Sequence[Span]) -> str:
    line = spans[0].line
    for at in reversed(spans):
        line = line[: at.start].rstrip() + line[at.end :]
    return line.lstrip(": ")


def as_note(words: Sequence[Word], edge: str = "") -> list[Choice]:
    """Only those words move, so that a target or a word for secrecy after them still counts."""
    if ";" in fold(words[0].at.line[words[0].at.start :]):  # a note ends the line, and would label another roll
        return []
    rest = _without([word.at for word in words])
    end = phrase_in(whole(rest)).at.end
    note = " ".join([*(word.at.text for word in words), *rest[end:].split()[1:]]).lstrip(", ")
    return [Choice(f"With {edge}" if edge else "Only a label", f"{f'{rest[:end]} {edge}'.rstrip()} # {note}")]


def rewritten(roll: Span, new: str, dropped: Span) -> list[Choice]:
    """The line with a new sum, and without the words after it that asked for the change."""
    return [Choice(new, new.join((roll.line[: roll.start], _without([dropped])[roll.end :])))]


def with_modifier(roll: Span, modifier: str) -> str:
    """The sum, with the modifier on its last dice."""
    end = max((found.end() for found in _DICE.finditer(fold(roll.text))), default=len(roll.text))
    return roll.text[:end] + modifier + roll.text[end:]


def doubt_of_secrecy(at: Span, *otherwise: Choice) -> Refusal | None:
    """The question to ask, if the word is one slip from a word for secrecy."""
    known = [each for each in spellings("SECRET") if len(each) >= _SHORTEST_WITH_SLIPS]
    close = near_misses(at.text, known, slips=1)
    if not close or fold(at.text) in known:
        return None
    message = f"{cited(at.text)} is nearly {cited(close[0])}. Is this a secret roll?"
    return Refusal(message, at=at, choices=[Choice("Secret", at.replaced(close[0])), *otherwise])
