"""Builds a whole roll."""

import re
from typing import Any, NoReturn

from lark import Token

from grammar import limits
from grammar.builders.base import nodes_of, tokens_of
from grammar.builders.dice import DiceBuilder
from grammar.dice_nodes import Reference, Roll, RollOptions, Wrapped
from grammar.keywords import spellings
from grammar.labels import read_label
from grammar.phrases import phrase_in
from grammar.prose import cited
from grammar.refusal import Choice, Refusal
from grammar.spans import Span
from grammar.syntax import MacroLine, RollLine
from grammar.text import fold, name_key


class RollBuilder(DiceBuilder):
    def rolls(self, children: list[Any]) -> tuple[RollLine, ...]:
        if len(children) > 2 * limits.ROLLS:
            raise Refusal(f"A line can hold at most {limits.ROLLS} rolls.")
        return tuple(children[::2])

    def macro_add(self, children: list[Any]) -> MacroLine:
        return MacroLine(self._span(children[0]), children[-1].roll)

    def reference(self, tokens: list[Token]) -> Reference:
        at = self._span(tokens[0])
        if fold(self.line[: at.start]).endswith(" - "):
            message = f"{cited(at.text)} could be a label, or a stat to take away. Which is it?"
            dash = Span(self.line, at.start - 3, at.start)
            raise Refusal(
                message, at=at, choices=[Choice("A label", dash.replaced(" # ")), Choice("A stat", dash.replaced("-"))]
            )
        return Reference(0, name_key(at.text), at)

    def tagged(self, children: list[Any]) -> Wrapped:
        tag = children[1][1:-1].strip()
        if tag in spellings("EDGE"):
            at = self._span(children[1])
            message = f"A tag changes nothing. For {tag}, write it after the roll."
            raise Refusal(message, at=at, example=f"{at.removed()} {tag}")
        return super().tagged(children)

    def unclear_bang(self, tokens: list[Token]) -> NoReturn:
        at = self._span(tokens[0])
        touching = f"{self.line[: at.start].rstrip()}! {self.line[at.end :].lstrip()}"
        choices = [Choice("A label", at.removed()), Choice("Exploding dice", touching)]
        raise Refusal("“!” could start a label, or make the dice explode. Which is it?", at=at, choices=choices)

    def roll(self, children: list[Any]) -> RollLine:
        if len(children) == 1:
            return RollLine(Roll(children[0]))
        label = read_label(self._phrase(tokens_of(children, "LABEL")))
        found: dict[str, Any] = {"secret": True} if label.secret else {}
        options = [self._option(token) for token in tokens_of(children, "SECRET", "REPEAT", "EDGE", "TARGET")]
        for key, value, at in [*options, *(("edge", edge, at) for edge, at in label.edges)]:
            if key in found and key != "secret":
                raise Refusal(f"{cited(at.text)} clashes with an earlier part of the roll.", at=at)
            found[key] = value
        headings = [self._heading(token) for token in tokens_of(children, "HEADING")]
        text = " ".join(filter(None, [*headings, label.text, self._note(children)]))
        return RollLine(Roll(nodes_of(children)[0], RollOptions(label=text, **found)), label.by)

    def _heading(self, token: Token) -> str:
        at = self._span(token)
        label = read_label(phrase_in(at._replace(end=at.end - 1)))
        if label.edges or label.secret:
            raise Refusal("Put advantage, or secret, after the roll or just before it.", at=at)
        return label.text

    def _option(self, token: Token) -> tuple[str, int | str, Span]:
        at, digits = self._span(token), re.sub("[^0-9-]", "", token)
        if token.type in ("SECRET", "EDGE"):
            return ("secret", True, at) if token.type == "SECRET" else ("edge", str(token), at)
        if token.type == "TARGET":
            return "target", self._integer(token, digits=digits), at
        if not 1 <= int(digits) <= limits.REPEATS:
            raise Refusal(f"A roll repeats from 1 to {limits.REPEATS} times.", at=at)
        return "repeats", int(digits), at
