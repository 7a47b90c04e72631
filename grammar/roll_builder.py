"""Builds a whole roll, and keeps its label from swallowing any of it."""

import re
from typing import Any

from lark import Token

from grammar import limits
from grammar.dice_builder import DiceBuilder
from grammar.dice_nodes import NO_OPTIONS, MacroCall, Roll, RollOptions
from grammar.prose import cited
from grammar.refusal import Refusal
from grammar.spans import Span
from grammar.text import fold

ROLL_PIECE = re.compile(
    r"""
      (?: [-+*/<>=≤≥] | (?<![^\W\d])x ) \s* \(* \d+ (?:d\d+)?
    | (?<!\w) \d* d (?: \d+ | % | f\b )
    | (?<!\S) \+ \S*
    | \b (?: k[hl]? | [dp][hl] | r[or]? | cs | e ) \d+ \b
    | \b (?: k[hl] | [dp][hl] | (?:keep|drop) \s (?:high|low)est ) \b
    | \b (?: min? | max? | keep | drop | reroll | vs\.? | dc | versus ) \s* \d+ \b
    | (?<![\w'-]) (?: adv | dis ) (?![\w'-])
    | \b (?: vs\.? | dc ) $
    """,
    re.VERBOSE,
)


class RollBuilder(DiceBuilder):
    def macro(self, children: list[Any]) -> MacroCall:
        terms = tuple(zip(map(str, children[1::2]), children[2::2], strict=True))
        return MacroCall(self._span(children[0]), terms, NO_OPTIONS)

    def roll(self, children: list[Any]) -> Roll | MacroCall:
        body, options = children[0], NO_OPTIONS
        if len(children) > 1:
            body = next(child for child in children if not isinstance(child, Token))
            options = self._options([child for child in children if child is not body])
        return MacroCall(body.name, body.terms, options) if isinstance(body, MacroCall) else Roll(body, options)

    def _options(self, tokens: list[Token]) -> RollOptions:
        found: dict[str, Any] = {}
        words = [token for token in tokens if token.type == "LABEL"]
        if words and words[-1] == "secret":
            found["secret"] = bool(words.pop())
        label = [self._label(words)] if words else []
        for token in tokens:
            if token.type == "NOTE":
                label.append(self._note(token))
            elif token.type == "SECRET":
                found["secret"] = True
            elif token.type != "LABEL":
                key, value = self._option(token)
                if key in found:
                    raise Refusal(f"{cited(token)} clashes with an earlier part of the roll.", at=self._span(token))
                found[key] = value
        return RollOptions(label=" ".join(filter(None, label)), **found)

    def _option(self, token: Token) -> tuple[str, int | str]:
        if token.type == "EDGE":
            return "edge", token[:3]
        digits = re.sub("[^0-9-]", "", token)
        if token.type == "TARGET":
            return "target", self._integer(token, limits.NUMBER, "A number", digits)
        if not 1 <= int(digits) <= limits.REPEATS:
            raise Refusal(f"A roll repeats from 1 to {limits.REPEATS} times.", at=self._span(token))
        return "repeats", int(digits)

    def _label(self, words: list[Token]) -> str:
        spans = [self._span(word) for word in words]
        label = " ".join(span.text for span in spans)
        stray: Span | None = None
        if any(map(str.isnumeric, words[0])) and not any(map(str.isalpha, words[0])):
            stray = spans[0]
        elif piece := ROLL_PIECE.search(fold(label)):
            first, last = label.count(" ", 0, piece.start()), label.count(" ", 0, piece.end())
            stray = Span(self.line, spans[first].start, spans[last].end)
        if stray:
            raise Refusal(
                f"{cited(stray.text)} looks like part of the roll, but it is not joined to it. "
                "Put the whole roll first, with + between its parts, and the label last.",
                at=stray,
                example="/roll 1d20+1d6+5 stealth",
            )
        return label
