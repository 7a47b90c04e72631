"""Turns the place where parsing stopped into a sentence, with no token names in it."""

import re
from collections.abc import Iterable

from grammar.near_misses import near_misses
from grammar.prose import cited
from grammar.refusal import Refusal
from grammar.spans import Span
from grammar.text import fold

VERSUS = ("vs", "versus", "against")
ATTACK_KEYWORDS = ("by", "hit", "save", "autohit", "crit", "anyway", "rolled", "total", "battles", "seed", "compare")
SHEET_NUMBERS = ("toughness", "fort", "natural", "ac", "defense", "dodge", "init")
SHEET_KEYWORDS = ("from", "name", "owner", "mine", "hidden", "visible", "offstage", "onstage")
UNITS = ("rounds", "minutes", "hours", "days")

_PIECE = re.compile(r"[^\W\d]\w*|[0-9.]+\w*|\S")
_WORD = re.compile(r"\S+")
_HINTS = {
    "sheet": " A stat needs its number, and a name that holds a keyword needs quotes.",
    "duration": " Give a time in minutes, hours or days.",
    "condition": " Give a duration as a number of rounds.",
    "gm": " Type @ and pick the person from the list.",
}


def explain(rule: str, text: Span, stopped: int | None, keywords: Iterable[str]) -> Refusal:
    """Say why `text` is not a `rule`. `stopped` is the place of the fault, or None if the text ran out."""
    folded = fold(text.line[: text.end])
    if rule == "attack" and not re.search(r"(?<!\S)(vs\.?|v\.|versus|against)(?!\S)", folded[text.start :]):
        return _no_versus(text)
    piece = _PIECE.search(folded, stopped) if stopped is not None else None
    if piece is None:
        return _ran_out(rule, text, folded)
    at = Span(text.line, *piece.span())
    before = folded[text.start : at.start].rstrip()
    known = [keyword for keyword in keywords if keyword != piece[0]]
    if rule == "sheet" and piece[0] == "@":
        return Refusal("I need the person themselves." + _HINTS["gm"], at=at)
    if piece[0] in ("[", "]"):
        return Refusal("A tag goes in square brackets, straight after its dice.", at=at, example="/roll 2d6[fire]+3")
    if rule in ("roll", "attack", "parts"):
        if piece[0][0] == "." and before[-1:].isdigit():
            return Refusal("Only whole numbers can be rolled. For a half, divide by 2.", at=at)
        if piece[0] in "<>=≤≥":
            return Refusal("To test a total, write vs and the number.", at=at, example="/roll 1d20+7 vs 15")
        if before.endswith(tuple("+-*/(")):
            return Refusal(f"I expected dice or a number after “{before[-1]}”, not {cited(at.text)}.", at=at)
        if (last := before.rpartition(" ")[2]) in ("hit", "save", "rolled", "total", "battles", "seed"):
            shape = "+2" if last in ("hit", "save") else "12"
            return Refusal(f"“{last}” takes one whole number with no spaces in it, as in {last} {shape}.", at=at)
    if len(piece[0]) > 2 and (close := near_misses(at.text, known)) and piece[0] not in keywords:
        message = f"I could not read {cited(at.text)}. Did you mean {close[0]}?"
        return Refusal(message, at=at, example=at.replaced(close[0]))
    return Refusal(f"I could not read {cited(at.text)} there.{_HINTS.get(rule, '')}", at=at)


def _no_versus(text: Span) -> Refusal:
    for word in _WORD.finditer(text.line, text.start, text.end):
        if near_misses(word[0], VERSUS, slips=1) and word[0].isalpha():
            at = Span(text.line, *word.span())
            return Refusal(f"I could not read {cited(at.text)}. Did you mean vs?", at=at, example=at.replaced("vs"))
    return Refusal("Say who is attacked: add vs and a name.", at=Span(text.line, text.end, text.end))


def _ran_out(rule: str, text: Span, folded: str) -> Refusal:
    at, typed = Span(text.line, text.end, text.end), folded[text.start :].split()
    if rule in ("roll", "attack", "parts") and folded.count("(") > folded.count(")"):
        return Refusal("A bracket is opened and never closed.", at=at)
    if not typed:
        return Refusal(f"Something is missing at the end.{_HINTS.get(rule, '') if rule != 'sheet' else ''}", at=at)
    return Refusal(f"Something is missing after {cited(text.text.split()[-1])}.{_HINTS.get(rule, '')}", at=at)
