"""What the parser makes of a line. Dice have their own nodes, and so do the parts of an attack."""

from dataclasses import dataclass
from typing import Literal

from grammar.dice_nodes import Roll
from grammar.phrases import Phrase, Word
from grammar.spans import Span

Names = tuple[Phrase, ...]
Me = Literal["me"]


@dataclass(frozen=True, slots=True)
class Duration:
    length: str  # a number, or dice
    unit: int  # in rounds
    at: Span


@dataclass(frozen=True, slots=True)
class Stat:
    """A number for a sheet, under the words that were typed. A `value` of None clears it."""

    name: str
    value: int | None
    at: Span
    signed: bool = False
    relative: bool = False  # += or -=
    bypass: str = ""
    quoted: bool = False


@dataclass(frozen=True, slots=True)
class SheetFlag:
    name: str
    on: bool
    at: Span


@dataclass(frozen=True, slots=True)
class Owner:
    user: int | Me | None


@dataclass(frozen=True, slots=True)
class SheetLine:
    names: Names
    entries: tuple[Stat | SheetFlag, ...] = ()
    copies: int | None = None
    source: Phrase | None = None
    rename: Phrase | None = None
    owner: Owner | None = None
    hidden: bool | None = None
    offstage: bool | None = None


@dataclass(frozen=True, slots=True)
class NamesLine:
    """Characters, and perhaps a few words about them."""

    names: Names
    words: Phrase
    anyway: bool = False
    note: str = ""


@dataclass(frozen=True, slots=True)
class Mark:
    count: int | None
    word: Word


@dataclass(frozen=True, slots=True)
class MarksLine:
    names: Names
    marks: tuple[Mark, ...]


@dataclass(frozen=True, slots=True)
class RestLine:
    names: Names
    rounds: int


@dataclass(frozen=True, slots=True)
class Signed:
    value: int
    at: Span


@dataclass(frozen=True, slots=True)
class ConditionLine:
    names: Names
    clauses: tuple[tuple[Word | Signed, ...], ...]  # what stands between its commas
    duration: Duration | None
    at: Span


@dataclass(frozen=True, slots=True)
class CheckLine:
    names: Names
    stat: Phrase
    dc: int | None = None
    modifier: int | None = None
    faces: tuple[int, ...] = ()
    total: int | None = None


@dataclass(frozen=True, slots=True)
class Entrant:
    """A name in a list, with its own number: an initiative, or how many there are."""

    name: Phrase
    number: int | None
    together: Span | None = None  # where the line says that they share a turn


@dataclass(frozen=True, slots=True)
class EntrantsLine:
    entrants: tuple[Entrant, ...] = ()
    together: bool = False  # said first, and so of every group


@dataclass(frozen=True, slots=True)
class UndoLine:
    count: int | None
    entry: int | None


@dataclass(frozen=True, slots=True)
class LogLine:
    count: int | None
    full: bool


@dataclass(frozen=True, slots=True)
class ImportLine:
    clash: str | None
    hidden: bool


@dataclass(frozen=True, slots=True)
class GmLine:
    change: str
    users: tuple[int | Me, ...]


@dataclass(frozen=True, slots=True)
class RuleLine:
    name: Word | None
    value: Phrase


@dataclass(frozen=True, slots=True)
class CampaignLine:
    """A campaign, by its name, its channel or its id."""

    name: Phrase
    channel: int | None = None
    id: int | None = None
    confirmed: bool = False


@dataclass(frozen=True, slots=True)
class RollLine:
    roll: Roll  # its macro and stats are still words
    by: Phrase | None = None  # what follows "by" in its label


@dataclass(frozen=True, slots=True)
class MacroLine:
    name: Span
    roll: Roll
