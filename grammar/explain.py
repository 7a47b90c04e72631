"""Turns the place where reading stopped into a sentence, with no token names in it."""

import re

from grammar.keywords import keys, pattern, spellings
from grammar.near_misses import near_misses
from grammar.phrases import phrase_in
from grammar.prose import cited
from grammar.reader import Cursor
from grammar.refusal import Refusal
from grammar.spans import Span, whole
from grammar.text import fold

_PIECE = re.compile(r"[^\W\d]\w*|[0-9.]+\w*|\S")
_WITH_DICE = ("rolls", "roll", "macro_add", "attack", "supposed", "weapon", "weapon_add")
_SHEET_HINT = " A stat needs its number, and a name that holds a keyword needs quotes."
OPPOSED_CHECKS = "For an opposed check, roll one side, and give its total as the other's DC."
_HINTS = {
    "character_add": _SHEET_HINT,
    "character_edit": _SHEET_HINT,
    "rest": " Give a time in minutes, hours or days.",
    "condition": " Say which condition, then any modifiers, and then a number of rounds.",
    "marks": " Say what kind of damage.",
    "gm": " Send the command alone, and pick the person in its form.",
    "macro_add": " A macro's name is one word that is not dice or a keyword, and its roll follows.",
    "weapon_remove": " Say which weapon.",
    "fight": " After the sides, a fight takes only battles and seed.",
    "undo": " Give a number of changes, or nothing.",
    "log": " Give a number of entries, or full, or nothing.",
    "import_file": " Beside a file, /import takes only replace, copy, skip or hidden.",
    "export": " Choose json, csv or log.",
    "forget": " Send /forget alone.",
}


def explain(rule: str, line: str, cursor: Cursor) -> Refusal:
    folded = fold(line)
    piece = _PIECE.search(folded, cursor.position)
    if rule in ("attack", "supposed") and not re.search(pattern(spellings("VS")), folded):
        return _no_versus(line)
    if piece is None:
        return _slip_in_a_flag(line, cursor) or _ran_out(rule, line, cursor)
    at = Span(line, *piece.span())
    if "USER" in cursor.state.accepts and piece[0] == "@":
        return Refusal("I need the person themselves." + _HINTS["gm"], at=at)
    if rule == "check" and cursor.tokens and cursor.tokens[-1].type == "VS":
        first = line[: cursor.tokens[-1].start_pos].strip()
        return Refusal(OPPOSED_CHECKS, at=at, example=first)
    if rule in _WITH_DICE and (refusal := _fault_in_dice(folded[: at.start].rstrip(), at)):
        return refusal
    known = [spelling for spelling in cursor.state.scanner.spellings if len(spelling) > 2]
    if len(piece[0]) > 2 and piece[0] not in known and (close := near_misses(at.text, known)):
        return misspelt(at, close[0])
    return _slip_in_a_flag(line, cursor) or Refusal(
        f"I could not read {cited(at.text)} there.{_HINTS.get(rule, '')}", at=at
    )


def misspelt(at: Span, meant: str) -> Refusal:
    return Refusal(f"I could not read {cited(at.text)}. Did you mean {meant}?", at=at, example=at.replaced(meant))


def _slip_in_a_flag(line: str, cursor: Cursor) -> Refusal | None:
    """A mistyped `hidden` reads as the start of a stat, which then has no number."""
    for token in cursor.tokens[-3:]:
        if token.type == "STAT_WORDS" and "CHANGE" in cursor.state.accepts:
            close = near_misses(token, [*keys("FLAG"), *keys("STAGING"), "mine", "owner"], slips=1 + (len(token) > 6))
            if close and close[0] != token:
                return misspelt(Span(line, token.start_pos or 0, token.end_pos or 0), close[0])
    return None


def _fault_in_dice(before: str, at: Span) -> Refusal | None:
    text = fold(at.text)
    if text in ("[", "]"):
        return Refusal("A tag goes in square brackets, straight after its dice, as in 2d6[fire]+3.", at=at)
    if text[0] == "." and before[-1:].isdigit():
        return Refusal("Only whole numbers can be rolled. For a half, divide by 2.", at=at)
    if text in "<>=≤≥":
        return Refusal("To test a total, write vs and the number, as in 1d20+7 vs 15.", at=at)
    if before.endswith(tuple("+-*/(")):
        return Refusal(f"I expected dice or a number after “{before[-1]}”, not {cited(at.text)}.", at=at)
    if before.endswith("rolled"):
        return Refusal("“rolled” takes the face of a d20, as in rolled 12, or several, as in rolled 11/15.", at=at)
    return None


def _no_versus(line: str) -> Refusal:
    words = phrase_in(whole(line)).words
    for word in words:
        if word.text.isalpha() and near_misses(word.text, ("vs", "versus", "against"), slips=1):
            return misspelt(word.at, "vs")
    towards = [word.at for word in words[:-1] if word.key in ("at", "on", "->", "→", "@")]
    at = towards[-1] if towards else Span(line, len(line), len(line))
    return Refusal("Say who is attacked: add vs and a name.", at=at, example=at.replaced("vs") if towards else None)


def _ran_out(rule: str, line: str, cursor: Cursor) -> Refusal:
    at, hint = Span(line, len(line), len(line)), _HINTS.get(rule, "")
    if "RPAR" in cursor.state.accepts:
        return Refusal("A bracket is opened and never closed.", at=at)
    if "NAME" in cursor.state.accepts and rule != "rest":
        return Refusal("Say which character.", at=at)
    if not line.split():
        return Refusal(f"Something is missing.{hint}", at=at)
    return Refusal(f"Something is missing after {cited(line.split()[-1])}.{hint}", at=at)
