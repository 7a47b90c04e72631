"""Builds a whole roll."""

import re
from itertools import takewhile
from typing import Any, NoReturn

from lark import Token

from grammar import limits
from grammar.dice_nodes import Reference, Roll, RollOptions, Wrapped
from grammar.lexicon import spellings
from grammar.phrases import Phrase, Word, phrase_in
from grammar.prose import cited
from grammar.refusal import Choice, Refusal
from grammar.rolls.dice import DiceBuilder
from grammar.rolls.labels import Label, read_label
from grammar.rolls.other_rollers import BEFORE_A_SUM
from grammar.spans import Span
from grammar.syntax import MacroLine, RollLine
from grammar.text import fold, name_key


def tokens_of(children: list[Any], *terminals: str) -> list[Token]:
    return [child for child in children if isinstance(child, Token) and child.type in terminals]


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
                message, at=at, choices=[Choice("A label", dash.replaced(" ")), Choice("A stat", dash.replaced("-"))]
            )
        return Reference(0, name_key(at.text), at)

    def tagged(self, children: list[Any]) -> Wrapped:
        tag = children[1][1:-1].strip()
        if tag in spellings("EDGE") or tag in spellings("SECRET"):
            at = self._span(children[1])
            message = f"A tag changes nothing. For {tag}, write it before or after the roll, with no brackets."
            start = self._sum_before(children[1]).start
            mended = f"{self.line[:start]}{tag} {self.line[start : at.start].rstrip()}{self.line[at.end :]}"
            raise Refusal(message, at=at, choices=[Choice(tag.capitalize(), mended)])
        return super().tagged(children)

    def unclear_bang(self, tokens: list[Token]) -> NoReturn:
        at = self._span(tokens[0])
        touching = f"{self.line[: at.start].rstrip()}! {self.line[at.end :].lstrip()}"
        choices = [Choice("A label", at.removed()), Choice("Exploding dice", touching)]
        raise Refusal("“!” could start a label, or make the dice explode. Which is it?", at=at, choices=choices)

    def roll(self, children: list[Any]) -> RollLine:
        if len(children) == 1:
            return RollLine(Roll(children[0]))
        is_secret, trail = bool(tokens_of(children, "SECRET")), tokens_of(children, "TARGET", "LABEL")
        words, roll = self._label(children), self._sum_before(trail[0]) if trail else None
        label = read_label(words, roll, is_secret=is_secret)
        headings = [
            self._heading(token, is_secret=is_secret or label.secret) for token in tokens_of(children, "HEADING")
        ]
        found: dict[str, Any] = {"secret": True} if any(each.secret for each in (label, *headings)) else {}
        options = [self._option(token) for token in tokens_of(children, "SECRET", "REPEAT", "EDGE", "TARGET")]
        for key, value, at in [*options, *(("edge", edge, at) for edge, at in label.edges)]:
            if key in found and key != "secret":
                raise Refusal(f"{cited(at.text)} clashes with an earlier part of the roll.", at=at)
            found[key] = value
        text = " ".join(filter(None, [*(each.text for each in headings), label.text, self._note(children)]))
        return RollLine(
            Roll(next(each for each in children if not isinstance(each, Token)), RollOptions(label=text, **found)),
            label.by,
        )

    def _label(self, children: list[Any]) -> Phrase:
        return Phrase(self.line, tuple(Word(self._span(token)) for token in tokens_of(children, "LABEL")))

    def _note(self, children: list[Any]) -> str:
        return " ".join(word for token in tokens_of(children, "NOTE") for word in self._span(token).text[1:].split())

    def _sum_before(self, token: Token) -> Span:
        earlier = reversed([each for each in self.fed if (each.start_pos or 0) < (token.start_pos or 0)])
        backwards = list(takewhile(lambda each: each.type not in BEFORE_A_SUM, earlier))
        return self._span(backwards[-1], backwards[0])

    def _heading(self, token: Token, *, is_secret: bool) -> Label:
        at = self._span(token)
        label = read_label(phrase_in(at._replace(end=at.end - 1)), None, is_secret=is_secret)
        if label.edges:
            raise Refusal("Put advantage after the roll, or just before it.", at=at)
        return label

    def _option(self, token: Token) -> tuple[str, int | str, Span]:
        at, digits = self._span(token), re.sub("[^0-9-]|-(?![0-9])", "", token)
        if token.type in ("SECRET", "EDGE"):
            return ("secret", True, at) if token.type == "SECRET" else ("edge", str(token), at)
        if token.type == "TARGET":
            return "target", self._integer(token, digits=digits), at
        if not 1 <= int(digits) <= limits.REPEATS:
            raise Refusal(f"A roll repeats from 1 to {limits.REPEATS} times.", at=at)
        return "repeats", int(digits), at
