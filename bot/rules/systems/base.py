"""What a damage system is. The rest of the program knows systems only through this module."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple

from bot.dice.source import Source
from bot.rules.character import DamageType, Sheet

HOUR, DAY = 60, 24 * 60  # in minutes
UNHARMED = "none"


class Marks(dict[str, int]):
    """One character's damage under one system. Never changed in place; a level with no marks reads as 0."""

    __slots__ = ()

    def __missing__(self, level: str) -> int:
        return 0

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def at(self, level: str, count: int) -> Marks:
        marks = Marks(self)
        if count > 0:
            marks[level] = count
        else:
            marks.pop(level, None)
        return marks

    def plus(self, level: str, count: int = 1) -> Marks:
        return self.at(level, self.get(level, 0) + count)


@dataclass(frozen=True, slots=True)
class Blow:
    """An attack that has hit, ready to be resisted."""

    bonus: int
    type: DamageType | None
    save: int = 0  # added to the target's Toughness, as cover would be
    traits: dict[str, int] = field(default_factory=dict)


class Test(NamedTuple):
    """The deciding d20: what is added to it, and what the total is held against."""

    terms: tuple[tuple[str, int], ...]
    dc: int | None = None
    thresholds: tuple[int, ...] = ()
    note: str = ""

    @property
    def modifier(self) -> int:
        return sum(value for _, value in self.terms)


class Level(NamedTuple):
    """A kind of mark, and what it does to whoever has one."""

    meaning: str = ""
    counted: bool = False  # there can be several
    condition: bool = True  # listed among the character's conditions
    idle: bool = False  # cannot act
    off_guard: bool = False  # loses dodge, and is +2 to hit
    helpless: bool = False  # cannot act, loses dodge, and is +4 to hit
    dead: bool = False
    timed: bool = False  # lifts after one round, or with `own_turn` at the end of the bearer's next turn
    own_turn: bool = False


class Option(NamedTuple):
    default: str
    help: str
    example: str
    read: Callable[[str], str | None]  # the stored spelling of a typed value, or None if it is not allowed


class Gauge(NamedTuple):
    """One row of a character's card."""

    label: str
    filled: int
    boxes: int | None = None  # None is an open-ended tally
    figure: str = ""  # the threshold, or what the tally costs

    @property
    def drawn(self) -> str:
        return "■" * self.filled + "□" * ((self.boxes or 0) - self.filled)


class Readout(NamedTuple):
    summary: str  # a few words, for a table of the whole fight
    detail: str  # what the open-ended tallies hold and cost
    gauges: tuple[Gauge, ...]
    data: dict[str, Any]  # merged into the character's JSON


class TurnCheck(NamedTuple):
    marks: Marks
    result: str
    working: str  # holds the character's numbers


class SecondChance(NamedTuple):
    """A resource on the sheet that buys a reroll of a failed save."""

    trait: str
    label: str
    improve: Callable[[int], int]  # what a rerolled face counts as


def one_of(*values: str, **synonyms: str) -> Callable[[str], str | None]:
    return lambda text: text if text in values else synonyms.get(text)


def _read_crit(text: str) -> str | None:
    digits = text.removeprefix("+")
    return str(int(digits)) if digits.isascii() and digits.isdigit() and int(digits) <= 100 else None


CRIT = Option("5", "what a critical hit adds to the damage bonus, from 0 to 100", "10", _read_crit)
SAVES = Option(
    "bot",
    "who rolls an owned character's save: bot or player",
    "player",
    one_of("bot", "player", players="player", auto="bot"),
)


class System(ABC):
    """A damage system, set up with one campaign's options.

    An attack is resolved in three steps, so that the odds can reuse each: `test` sets up the d20,
    `grade` names the band that a total falls in, and `suffer` applies that band. Damage only ever
    adds to the marks, which is what lets the odds be solved exactly.
    """

    name: ClassVar[str]
    title: ClassVar[str]
    summary: ClassVar[str]
    levels: ClassVar[Mapping[str, Level]]
    outcomes: ClassVar[Mapping[str, str]]  # each with its meaning at the table, from mildest to worst
    milestones: ClassVar[Mapping[str, tuple[str, ...]]]  # the levels that reach each; the first ends a fight
    options: ClassVar[Mapping[str, Option]]

    attacker_rolls: ClassVar[bool] = False
    typed_damage: ClassVar[bool] = True
    native_dice: ClassVar[bool] = False  # averaging d20 damage dice is this system's own rule
    natural_crits: ClassVar[bool] = False
    second_chance: ClassVar[SecondChance | None] = None
    sheet_numbers: ClassVar[tuple[str, ...]] = ()
    sheet_flags: ClassVar[tuple[str, ...]] = ()
    attack_numbers: ClassVar[tuple[str, ...]] = ()

    def __init__(self, chosen: Mapping[str, str]) -> None:
        self.settings = {name: chosen.get(name, option.default) for name, option in self.options.items()}

    @property
    def crit(self) -> int:
        return int(self.settings.get("crit", CRIT.default))

    @property
    def players_save(self) -> bool:
        return self.settings.get("saves") == "player"

    @abstractmethod
    def damage_type(self, stated: DamageType | None, implied: DamageType | None) -> DamageType | None:
        """The type that is played. With `typed_damage`, None means that the player must be asked."""

    def immunity(self, blow: Blow, sheet: Sheet) -> str | None:
        """Why no die is rolled at all, if none is."""
        return None

    @abstractmethod
    def test(self, blow: Blow, sheet: Sheet, marks: Marks) -> Test: ...

    @abstractmethod
    def grade(self, test: Test, face: int | None, total: int) -> str:
        """The band of a total. `face` is None when the table entered only the total."""

    @abstractmethod
    def suffer(self, band: str, blow: Blow, sheet: Sheet, marks: Marks) -> tuple[str, Marks]:
        """The outcome and the new marks, for any band but `none`."""

    def verdict(self, test: Test, face: int | None, total: int) -> str:
        """The margin, in words."""
        margin = total - (test.dc or 0)
        return f"fails by {-margin}" if margin < 0 else f"saves by {margin}" if margin else "saves exactly"

    def shift(self, band: str, outcome: str, blow: Blow, sheet: Sheet, marks: Marks) -> str:
        """Why the outcome is not simply the band, when it is not."""
        return ""

    def mark(self, marks: Marks, level: str, count: int) -> Marks:
        return marks.plus(level, count) if self.levels[level].counted else marks.at(level, 1)

    def heal(self, marks: Marks, level: str, count: int) -> Marks:
        return marks.plus(level, -count)

    @abstractmethod
    def rest(self, marks: Marks, minutes: int) -> Marks: ...

    def exert(self, marks: Marks) -> Marks:
        """The marks once a strenuous action is done."""
        return marks

    def on_turn(self, sheet: Sheet, marks: Marks, source: Source) -> TurnCheck | None:
        """A check that the character makes on each of its turns."""
        return None

    def degrees(self, margin: int) -> str:
        """What this system calls the margin of an ordinary check."""
        return ""

    @abstractmethod
    def readout(self, sheet: Sheet, marks: Marks) -> Readout: ...


def saving_throw(rank: int, blow: Blow, sheet: Sheet, penalty: tuple[str, int], note: str = "") -> Test:
    """d20 + Toughness against DC 15 + the damage bonus."""
    extras = tuple(term for term in (penalty, ("modifier", blow.save)) if term[1])
    return Test((("Toughness", sheet.total_toughness), *extras), 15 + rank, note=note)


def degrees_of_failure(shortfall: int) -> int:
    """One for each 5 points or part of 5."""
    return max(0, (shortfall + 4) // 5)
