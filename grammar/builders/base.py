"""What the builders share."""

from collections.abc import Iterable, Sequence
from typing import Any

from lark import Token, Transformer

from grammar import limits
from grammar.phrases import Phrase, Word, phrase_in
from grammar.prose import cited
from grammar.refusal import Refusal
from grammar.spans import Span
from grammar.syntax import Duration, Names, Stat

ROUNDS_IN = {"rounds": 1, "minutes": 10, "hours": 600, "days": 14_400, "weeks": 100_800}


class Builder(Transformer[Token, Any]):
    # The parser reads folded text. Names and labels are cut from this, the line as it was typed.
    line = ""
    fed: Sequence[Token] = ()  # the tokens that the parser has taken so far

    def _span(self, first: Token, last: Token | None = None) -> Span:
        return Span(self.line, first.start_pos or 0, (first if last is None else last).end_pos or 0)

    def _word(self, token: Token) -> Word:
        return Word(self._span(token), token.type == "QUOTED")

    def _phrase(self, tokens: Iterable[Token]) -> Phrase:
        return Phrase(self.line, tuple(map(self._word, tokens)))

    def _name(self, token: Token) -> Phrase:
        return phrase_in(self._span(token))

    def _note(self, children: Sequence[Any]) -> str:
        last = children[-1] if children else None
        return " ".join(self._span(last).text[1:].split()) if isinstance(last, Token) and last.type == "NOTE" else ""

    def _integer(
        self, token: Token, limit: int = limits.NUMBER, what: str = "A number", digits: str | None = None
    ) -> int:
        value = int((token if digits is None else digits).replace(" ", ""))
        if abs(value) > limit:
            raise Refusal(f"{what} can be at most {limit:,} in size.", at=self._span(token))
        return value

    def _faces(self, keyword: Token, token: Token) -> tuple[int, ...]:
        faces, at = tuple(int(face) for face in token.split("/")), self._span(keyword, token)
        if not all(1 <= face <= 20 for face in faces):
            message = "“rolled” is the face of a d20, from 1 to 20. For the finished sum, write total."
            raise Refusal(message, at=at, example=None if faces[1:] else at.replaced(f"total {faces[0]}"))
        return faces

    def _stat(self, name: str, value: Token, at: Span, *, quoted: bool = False) -> Stat:
        if value.type == "NONE":
            return Stat(name, None, at, quoted=quoted)
        digits, _, bypass = value.replace("=", "").partition("/")
        number = self._integer(value, digits=digits)
        return Stat(name, number, at, value[0] in "+-", value.type == "CHANGE", bypass.strip(" -"), quoted)

    def names(self, tokens: list[Token]) -> Names:
        return tuple(map(self._name, tokens))

    def duration(self, tokens: list[Token]) -> Duration:
        length = "1" if tokens[-2].type == "AN" else tokens[-2].replace(" ", "")
        return Duration(length, ROUNDS_IN[tokens[-1]], self._span(tokens[0], tokens[-1]))


def tokens_of(children: Iterable[Any], *terminals: str) -> list[Token]:
    return [child for child in children if isinstance(child, Token) and child.type in terminals]


def nodes_of(children: Iterable[Any]) -> list[Any]:
    return [child for child in children if not isinstance(child, Token)]


def repeated(at: Span) -> Refusal:
    return Refusal(f"{cited(at.text)} repeats or contradicts an earlier part of the line.", at=at, example=at.removed())
