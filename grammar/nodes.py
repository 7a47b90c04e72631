"""Everything but dice that the parser makes of a line."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from grammar.dice_nodes import Expression
from grammar.spans import Span
from grammar.text import fold, name_key, unquoted

ROUNDS_A_MINUTE = 10


@dataclass(frozen=True, slots=True)
class Vocabulary:
    """Keywords that damage systems add to the language."""

    sheet_numbers: tuple[str, ...] = ()
    sheet_flags: tuple[str, ...] = ()
    attack_numbers: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Word:
    at: Span
    quoted: bool = False

    @property
    def text(self) -> str:
        return " ".join(unquoted(self.at.text).split()) if self.quoted else self.at.text

    @property
    def key(self) -> str:
        return name_key(self.text)

    def spells(self, *keywords: str) -> bool:
        return not self.quoted and fold(self.at.text) in keywords


@dataclass(frozen=True, slots=True)
class Run:
    """Words in a row, of which the first few may be a name."""

    line: str
    words: tuple[Word, ...]

    def __len__(self) -> int:
        return len(self.words)

    def __getitem__(self, which: slice) -> Run:
        return Run(self.line, self.words[which])

    @property
    def at(self) -> Span:
        if not self.words:
            return Span(self.line, len(self.line), len(self.line))
        return Span(self.line, self.words[0].at.start, self.words[-1].at.end)

    @property
    def quoted(self) -> bool:
        return len(self.words) == 1 and self.words[0].quoted

    @property
    def text(self) -> str:
        return self.words[0].text if self.quoted else " ".join(self.at.text.split())

    @property
    def key(self) -> str:
        return name_key(self.text)

    def at_comma(self) -> tuple[Run, Run | None]:
        for index, word in enumerate(self.words):
            if word.spells(","):
                return self[:index], self[index + 1 :]
        return self, None

    def between_commas(self) -> list[Run]:
        pieces = []
        rest: Run | None = self
        while rest:
            head, rest = rest.at_comma()
            pieces.append(head)
        return [piece for piece in pieces if piece]

    def without_last(self, *keywords: str) -> tuple[Run, str | None]:
        """Split off a closing keyword, such as `confirm`."""
        if self.words and self.words[-1].spells(*keywords):
            return self[:-1], self.words[-1].key
        return self, None


@dataclass(frozen=True, slots=True)
class Stat:
    """A number or flag for a sheet. A `value` of None clears it, and a flag that is set is 1."""

    key: str
    value: int | None
    signed: bool
    at: Span


@dataclass(frozen=True, slots=True)
class Damage:
    expression: Expression


@dataclass(frozen=True, slots=True)
class ToHit:
    bonus: int
    face: int | None
    at: Span


@dataclass(frozen=True, slots=True)
class Setting:
    """A keyword of an attack, such as `rolled 10`. One with no number of its own, such as `crit`, has the value 1."""

    key: str
    value: int
    at: Span


@dataclass(frozen=True, slots=True)
class Attacker:
    run: Run


Part = Damage | Word | ToHit | Setting | Stat | Attacker


@dataclass(frozen=True, slots=True)
class AttackLine:
    parts: tuple[Part, ...]
    versus: Span
    targets: Run
    note: str


Me = Literal["me"]


@dataclass(frozen=True, slots=True)
class Owner:
    user: int | Me | None


@dataclass(frozen=True, slots=True)
class SheetLine:
    name: Run
    stats: tuple[Stat, ...] = ()
    copies: int | None = None
    source: Run | None = None
    rename: Run | None = None
    owner: Owner | None = None
    hidden: bool | None = None
    offstage: bool | None = None


@dataclass(frozen=True, slots=True)
class MarkCount:
    count: int | None
    word: Word


@dataclass(frozen=True, slots=True)
class ConditionLine:
    name: str
    rounds: int | None


@dataclass(frozen=True, slots=True)
class GmLine:
    action: str
    users: tuple[int | Me, ...]
