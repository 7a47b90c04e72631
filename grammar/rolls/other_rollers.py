"""Spellings that other dice rollers read differently from ours, and that are therefore refused when typed.

A saved macro or weapon may hold one, with the meaning that it had here. So the grammar still reads them all.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

from lark import Token

from grammar.prose import cited
from grammar.refusal import Choice, Refusal
from grammar.spans import Span

BEFORE_A_SUM = ("SECRET", "REPEAT", "EDGE", "HEADING", "SEMICOLON", "IS")
_MODIFIER_PARTS = ("KEEP", "AMOUNT", "COMPARISON", "EXPLODE", "REROLL", "CLAMP", "SUCCESSES")
_NOTHING = Token("", "")


def check_spellings(line: str, tokens: Sequence[Token]) -> None:
    """The tokens are those of a line that has been read."""
    padded = [_NOTHING, *tokens, _NOTHING, _NOTHING, _NOTHING]
    for index, token in enumerate(tokens, 1):
        before, after = padded[index - 1], padded[index + 1 :]
        if token.type == "DICE":
            size = next(place for place, each in enumerate(after) if each.type not in _MODIFIER_PARTS)
            _check_explosions(line, token, after[:size])
            _check_critical_range(line, token, after[:size], after[size])
        elif token.type == "SIGN" and after[0].type == "SIGN" and after[0].value == token.value:
            raise _doubled_sign(line, before, token, after)
        elif token.type == "SIGN" and before.type in ("", *BEFORE_A_SUM) and re.fullmatch("d[0-9%]+", after[0]):
            raise _signed_die(line, token, after[0])


def _span(line: str, first: Token, last: Token) -> Span:
    return Span(line, first.start_pos or 0, last.end_pos or 0)


def _signed_die(line: str, sign: Token, die: Token) -> Refusal:
    at, (edge, keep, plain) = _span(line, sign, die), {"+": ("adv", "kh1", die), "-": ("dis", "kl1", f"-1{die}")}[sign]
    twice = f"{edge} {die}" if die.value == "d20" else f"2{die}{keep}"
    message = f"Some dice bots roll {cited(at.text)} twice. For that, write {twice}. For one die, write {plain}."
    return Refusal(message, at=at, choices=[Choice("Twice", at.replaced(twice)), Choice("Once", at.replaced(plain))])


def _doubled_sign(line: str, before: Token, sign: Token, after: Sequence[Token]) -> Refusal:
    at, verb = _span(line, sign, after[0]), "Add" if sign.value == "+" else "Subtract"
    choices = [Choice(f"{verb} it once", at.replaced(sign))]
    if before.type == "DICE" and after[1].type == "NUMBER" and after[2].type != "TIMES":
        in_all = int(before.partition("d")[0] or 1) * int(after[1])
        choices.insert(0, Choice(f"{verb} it for each die", _span(line, sign, after[1]).replaced(f"{sign}{in_all}")))
    choices += [Choice("Add it once", at.replaced("+"))] * (sign.value == "-")
    message = f"Some dice bots apply {cited(at.text)} to each die. Write one sign, and the whole amount."
    return Refusal(message, at=at, choices=choices)


def _check_explosions(line: str, dice: Token, modifiers: Sequence[Token]) -> None:
    for bang, face in pairwise(modifiers):
        if (bang.value, face.type) == ("!", "AMOUNT") and not dice.endswith(f"d{face}"):  # all agree on the top face
            at, upwards, only = _span(line, bang, face), f"!>={face}", f"!={face}"
            raise Refusal(
                f"Dice bots disagree on {cited(at.text)}. Write {upwards} to explode on {face} or more, or {only} for "
                "that face alone.",
                at=at,
                choices=[Choice(f"{face} or more", at.replaced(upwards)), Choice(f"Only {face}", at.replaced(only))],
            )


def _check_critical_range(line: str, dice: Token, modifiers: Sequence[Token], following: Token) -> None:
    """A lone d20 may still count a success, with >= or <= and no bonus, which no roller takes for a range."""
    if not modifiers[1:] or modifiers[-2].type != "SUCCESSES":
        return
    is_one_d20 = re.fullmatch(r"1?d20.*|[0-9]+d20k[hl]?1?", "".join([dice, *modifiers[:-2]]))
    is_plain_count = modifiers[-1].startswith((">=", "<=", "≥", "≤")) and following.type not in ("SIGN", "PLUS")
    if is_one_d20 and dice.endswith("d20") and not is_plain_count:
        at = _span(line, modifiers[-2], modifiers[-1])
        raise Refusal(
            f"Some dice bots read {cited(at.text)} as a critical range, but here cs counts successes, as in "
            "6d10cs>=7. A roll needs no range. To test its total, add vs and the number.",
            at=at,
            choices=[Choice("Leave it out", at.removed())],
        )
