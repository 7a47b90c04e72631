"""What the builders share. A builder turns lark's matches into nodes while the line is being parsed."""

from typing import Any

from lark import Token, Transformer

from grammar import limits
from grammar.nodes import Run, Stat, Word
from grammar.refusal import Refusal
from grammar.spans import Span

STAT_SPELLINGS = {
    "tough": "toughness",
    "fortitude": "fort",
    "natural armor": "natural",
    "natural armour": "natural",
    "defence": "defense",
    "def": "defense",
    "init": "initiative",
}


class Builder(Transformer[Token, Any]):
    # The parser reads folded text. Names and labels are cut from this, the line as it was typed.
    line = ""

    def _span(self, first: Token, last: Token | None = None) -> Span:
        return Span(self.line, first.start_pos or 0, (last or first).end_pos or 0)

    def _word(self, token: Token) -> Word:
        return Word(self._span(token), token.type == "QUOTED")

    def _run(self, tokens: list[Token]) -> Run:
        return Run(self.line, tuple(self._word(token) for token in tokens if token.type != "NOTE"))

    def _note(self, token: Token) -> str:
        return " ".join(self._span(token).text[1:].split())

    def _integer(self, token: Token, limit: int, what: str, digits: str | None = None) -> int:
        value = int((token if digits is None else digits).replace(" ", ""))
        if abs(value) > limit:
            raise Refusal(f"{what} can be at most {limit:,} in size.", at=self._span(token))
        return value

    def stat(self, tokens: list[Token]) -> Stat:
        at = self._span(tokens[0], tokens[-1])
        if tokens[0].type == "FLAG":
            *negation, key = tokens[0].split()
            return Stat(key, None if negation else 1, False, at)
        key = tokens[0].rstrip(" :=")
        value = None if tokens[1].type == "NONE" else self._integer(tokens[1], limits.STAT, "A stat")
        return Stat(STAT_SPELLINGS.get(key, key), value, tokens[1][0] in "+-", at)
