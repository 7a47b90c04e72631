"""Builds sheets, marks, durations and the other small phrases."""

import re
from typing import Any

from lark import Token

from grammar import limits
from grammar.building import Builder
from grammar.nodes import ROUNDS_A_MINUTE, ConditionLine, GmLine, MarkCount, Me, Owner, Run, SheetLine, Stat
from grammar.prose import cited
from grammar.refusal import Refusal
from grammar.spans import Span

_ROUNDS_IN = {"r": 1, "m": ROUNDS_A_MINUTE, "h": 600, "d": 14_400, "w": 100_800}
_LARGEST_ID = 2**63 - 1

SheetPart = tuple[str, Any, Span]


class TableBuilder(Builder):
    def run(self, tokens: list[Token]) -> Run:
        return self._run(tokens)

    def name(self, tokens: list[Token]) -> Run:
        while tokens[-1].type in ("COMMA", "COLON"):
            tokens = tokens[:-1]
        return self._run(tokens)

    def sheet(self, children: list[Any]) -> SheetLine:
        name, *parts = (child for child in children if not isinstance(child, Token))
        found: dict[str, Any] = {}
        for part in parts:
            key, value, at = (part.key, part, part.at) if isinstance(part, Stat) else part
            if key in found:
                raise Refusal(f"{cited(at.text)} repeats or contradicts an earlier part of the line.", at=at)
            found[key] = value
        stats = tuple(value for value in found.values() if isinstance(value, Stat))
        return SheetLine(name, stats, **{key: value for key, value in found.items() if not isinstance(value, Stat)})

    def copies(self, tokens: list[Token]) -> SheetPart:
        count, at = int(tokens[0][1:]), self._span(tokens[0])
        if not 1 <= count <= limits.CHARACTERS:
            raise Refusal(f"A group has from 1 to {limits.CHARACTERS} members.", at=at)
        return "copies", count, at

    def crowd(self, tokens: list[Token]) -> int | None:
        return int(self.copies(tokens)[1]) if tokens else None

    def source(self, children: list[Any]) -> SheetPart:
        return "source", children[1], children[1].at

    def rename(self, children: list[Any]) -> SheetPart:
        return "rename", children[1], children[1].at

    def owner(self, tokens: list[Token]) -> SheetPart:
        user = None if tokens[-1].type == "NOBODY" else self._user(tokens[-1])
        return "owner", Owner(user), self._span(tokens[0], tokens[-1])

    def staging(self, tokens: list[Token]) -> SheetPart:
        word, at = tokens[0], self._span(tokens[0])
        return ("offstage", word.startswith("off"), at) if word.endswith("stage") else ("hidden", word == "hidden", at)

    def marks(self, children: list[Any]) -> tuple[MarkCount, ...]:
        return tuple(child for child in children if isinstance(child, MarkCount))

    def mark(self, tokens: list[Token]) -> MarkCount:
        count = self._integer(tokens[0], limits.STAT, "A count") if tokens[1:] else None
        if count is not None and count < 1:
            raise Refusal("A count is 1 or more: /mark adds damage and /heal removes it.", at=self._span(tokens[0]))
        return MarkCount(count, self._word(tokens[-1]))

    def duration(self, children: list[Any]) -> int:
        return sum(child for child in children if isinstance(child, int))

    def period(self, tokens: list[Token]) -> int:
        count = self._integer(tokens[0], 1_000_000, "A time") if tokens[0].type == "COUNT" else 1
        return count * _ROUNDS_IN[tokens[-1][0]]

    def condition(self, tokens: list[Token]) -> ConditionLine:
        name = self._run([token for token in tokens if token.type in ("WORD", "QUOTED")])
        rounds = self.period(tokens[-2:]) if tokens[-1].type == "UNIT" else None
        if rounds is not None and not 1 <= rounds <= limits.ROUNDS:
            message = f"A condition lasts from 1 to {limits.ROUNDS:,} rounds, or until it is removed."
            raise Refusal(message, at=self._span(tokens[-2], tokens[-1]))
        return ConditionLine(name.text, rounds)

    def score(self, tokens: list[Token]) -> int | None:
        if not tokens or tokens[-1].type != "INTEGER":
            return None
        if tokens[-1].startswith("+"):
            message = "Give the finished initiative, with no plus sign, or leave it out to roll with the sheet's bonus."
            raise Refusal(message, at=self._span(tokens[-1]))
        return self._integer(tokens[-1], limits.STAT, "An initiative")

    def gm(self, tokens: list[Token]) -> GmLine:
        action = str(tokens[0]) if tokens and tokens[0].type == "ACTION" else "add"
        return GmLine(action, tuple(self._user(token) for token in tokens if token.type in ("USER", "ME")))

    def _user(self, token: Token) -> int | Me:
        if token.type != "USER":
            return "me"
        user = int(re.sub("[^0-9]", "", token))
        if user > _LARGEST_ID:
            raise Refusal("That is not a Discord user. Type @ and pick them from the list.", at=self._span(token))
        return user
