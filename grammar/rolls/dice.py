"""Builds dice expressions, and refuses those that cannot be rolled."""

import re
from collections.abc import Sequence
from typing import Any, NoReturn

from lark import Token, Transformer

from grammar import limits
from grammar.dice_nodes import (
    FUDGE,
    Clamp,
    Count,
    Dice,
    Explode,
    Expression,
    Faces,
    Keep,
    Modifier,
    Number,
    Operations,
    Reroll,
    Wrapped,
    extended,
)
from grammar.refusal import Choice, Refusal, mend
from grammar.spans import Span

_KEEPS: dict[str, Any] = {
    **dict.fromkeys(["k", "kh", "keep", "keep highest"], "kh"),
    **dict.fromkeys(["kl", "keep lowest"], "kl"),
    **dict.fromkeys(["d", "dl", "pl", "drop", "drop lowest"], "dl"),
    **dict.fromkeys(["dh", "ph", "drop highest"], "dh"),
}
_COMPARISONS: dict[str, Any] = {"": "=", "≤": "<=", "≥": ">="}
_SIGNS = {"plus": "+", "minus": "-"}
_DIGITS = re.compile(r"-?[0-9]+$")


class DiceBuilder(Transformer[Token, Any]):
    # The parser reads folded text. Tags and labels are cut from this, the line as it was typed.
    line = ""
    fed: Sequence[Token] = ()  # the tokens that the parser has taken so far

    def _span(self, first: Token, last: Token | None = None) -> Span:
        return Span(self.line, first.start_pos or 0, (first if last is None else last).end_pos or 0)

    def _integer(
        self, token: Token, limit: int = limits.NUMBER, what: str = "A number", digits: str | None = None
    ) -> int:
        value = int((token if digits is None else digits).replace(" ", ""))
        if abs(value) > limit:
            raise Refusal(f"{what} can be at most {limit:,} in size.", at=self._span(token))
        return value

    def sum(self, children: list[Any]) -> Expression:
        left, sign, right = children
        return extended(left, ((_SIGNS.get(sign, str(sign)), right),))

    def product(self, children: list[Any]) -> Operations:
        left, operator, *right = children
        step = ("/" if operator.value == "/" else "*", self.signed(right) if right[1:] else right[0])
        return Operations(left.first, (*left.rest, step)) if isinstance(left, Operations) else Operations(left, (step,))

    def signed(self, children: list[Any]) -> Wrapped:
        return Wrapped(str(children[0]), children[1])

    def tagged(self, children: list[Any]) -> Wrapped:
        operand, tag = children[0], f"[{self._span(children[1]).text[1:-1]}]"
        if isinstance(operand, Wrapped) and not operand.before:  # many tags must not nest deeply
            return Wrapped("", operand.inner, operand.after + tag)
        return Wrapped("", operand, tag)

    def group(self, children: list[Expression]) -> Wrapped:
        if _depth(children[1]) >= limits.BRACKETS:
            raise Refusal(f"Brackets can be nested at most {limits.BRACKETS} deep.")
        return Wrapped("(", children[1], ")")

    def number(self, tokens: list[Token]) -> Number:
        return Number(self._integer(tokens[0]))

    def dice(self, children: list[Any]) -> Dice:
        token, *modifiers = children
        count, sides = token.split("d")
        if sides != "f" and sides != "%" and not 1 <= int(sides) <= limits.SIDES:
            raise Refusal(f"A die has from 1 to {limits.SIDES:,} sides.", at=self._span(token))
        faces = FUDGE if sides == "f" else range(1, (100 if sides == "%" else int(sides)) + 1)
        dice = Dice(int(count or 1), faces, tuple(modifiers))
        if modifiers:
            _check_modifiers(dice, self._span(token))
        return dice

    def faces(self, tokens: list[Token]) -> Faces:
        comparison = _DIGITS.sub("", tokens[0]).strip()
        value = self._integer(tokens[0], limits.SIDES, "A face", tokens[0][len(comparison) :])
        return Faces(_COMPARISONS.get(comparison, comparison), value)

    def keep(self, tokens: list[Token]) -> Keep:
        count = self._integer(tokens[1], limits.DICE, "A count of dice") if tokens[1:] else 1
        return Keep(_KEEPS[" ".join(tokens[0].split())], count)

    def explode(self, children: list[Any]) -> Explode:
        return Explode(children[1] if children[1:] else None)

    def reroll(self, children: list[Any]) -> Reroll:
        return Reroll(children[1], once=children[0].startswith("ro"))

    def clamp(self, tokens: list[Token]) -> Clamp:
        return Clamp(self._integer(tokens[1], limits.SIDES, "A face"), floor=tokens[0].startswith("mi"))

    def count(self, children: list[Any]) -> Count:
        return Count(children[1])

    def unclear_reroll(self, tokens: list[Token]) -> NoReturn:
        at, faces = self._span(tokens[0]), re.sub("[a-z ]", "", tokens[0])
        message = f"Dice bots disagree on “{at.text}”. Write ro{faces} to reroll once, or rr{faces} until it is clear."
        choices = [Choice("Once", at.replaced(f"ro{faces}")), Choice("Until clear", at.replaced(f"rr{faces}"))]
        raise Refusal(message, at=at, choices=choices)

    def unclear_count(self, tokens: list[Token]) -> NoReturn:
        at, value = self._span(tokens[0]), re.sub("[^0-9]", "", tokens[0])
        sign = "<" if tokens[0][0] in "<≤" else ">"
        raise Refusal(
            f"Dice bots disagree on “{at.text}”. Write cs{sign}{value} or cs{sign}={value} to count successes, "
            f"or vs {value} to test the total.",
            at=at,
            choices=[mend(at, f"cs{sign}={value}")],
        )


def _depth(expression: Expression) -> int:
    match expression:
        case Wrapped():
            return (expression.before == "(") + _depth(expression.inner)
        case Operations():
            return max(_depth(expression.first), *(_depth(operand) for _, operand in expression.rest))
    return 0


def _check_modifiers(dice: Dice, at: Span) -> None:
    if len(dice.modifiers) > limits.MODIFIERS:
        raise Refusal(f"One set of dice can have at most {limits.MODIFIERS} modifiers.", at=at)
    left: int | None = dice.count  # unknown once the dice have exploded
    previous: Modifier | None = None
    for step in dice.modifiers:
        if isinstance(previous, Count):
            raise Refusal(f"“{previous}” counts the dice, so it must come last.", at=at)
        match step:
            case Explode() if isinstance(previous, Explode):
                raise Refusal("One “!” is enough: the dice explode again and again.", at=at)
            case Explode():
                left = None
                if _covers(step.matching(dice.faces), dice.faces):
                    raise Refusal(f"Every face of {dice} explodes, so the roll would never end.", at=at)
            case Reroll(once=False) if _covers(step.faces.matching, dice.faces):
                raise Refusal(f"Every face of {dice} is rerolled, so the roll would never end.", at=at)
            case Keep() if left is not None:
                if step.kind in ("dl", "dh") and step.count > left:
                    raise Refusal(f"{dice} drops more dice than it rolls. To add dice, put + between them.", at=at)
                low, high = step.window(left)
                left = high - low
        previous = step


def _covers(matching: range, faces: range) -> bool:
    return faces[0] in matching and faces[-1] in matching
