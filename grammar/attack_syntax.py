"""What the parser makes of an attack."""

from dataclasses import dataclass
from functools import cached_property

from grammar.dice_nodes import Expression
from grammar.phrases import Word
from grammar.spans import Span
from grammar.syntax import Duration, Entrant, Names, SheetFlag, Stat


@dataclass(frozen=True, eq=False)
class Amount:
    """Dice or a number, which may be damage or may belong to a word beside it."""

    expression: Expression
    at: Span
    flat: int | None = None  # its value, if it is one plain number
    bonuses: tuple[int, ...] = ()  # if it could be a bonus to hit: +5, d20+5, or +11/+6/+1

    @cached_property
    def signed(self) -> bool:
        return str(self.expression)[0] in "+-"


@dataclass(frozen=True, slots=True)
class Keyword:
    terminal: str
    key: str
    at: Span
    value: int | None = None
    signed: bool = False
    subject: str = ""  # the stat of a Weaken


@dataclass(frozen=True, slots=True)
class EnteredHit:
    face: int
    bonus: int
    at: Span


@dataclass(frozen=True, slots=True)
class Threat:
    lowest: int
    multiplier: int | None
    at: Span


@dataclass(frozen=True, slots=True)
class OrCondition:
    name: Word
    duration: Duration | None
    at: Span


@dataclass(frozen=True, slots=True)
class FacesRolled:
    faces: tuple[int, ...]
    at: Span


@dataclass(frozen=True, slots=True)
class Attackers:
    names: Names
    at: Span


@dataclass(frozen=True, slots=True)
class Pause:
    """Punctuation. No word claims a number across it."""

    at: Span


Part = Amount | Keyword | EnteredHit | Threat | OrCondition | FacesRolled | Attackers | Pause | Word | Stat | SheetFlag


@dataclass(frozen=True, slots=True)
class AttackLine:
    before: tuple[Part, ...]
    versus: Span
    targets: Names
    after: tuple[Part, ...]
    note: str = ""


@dataclass(frozen=True, slots=True)
class WeaponLine:
    names: Names
    parts: tuple[Part, ...]


@dataclass(frozen=True, slots=True)
class FightLine:
    sides: tuple[tuple[Entrant, ...], tuple[Entrant, ...]]
    settings: tuple[Keyword, ...]
