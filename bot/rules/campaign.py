"""What a campaign holds besides its characters. Field names are stored as JSON keys."""

from dataclasses import dataclass, field

from bot.rules.character import Rank
from bot.rules.systems import DEFAULT_SYSTEM
from bot.rules.systems.base import Blow


@dataclass(frozen=True, slots=True)
class Seat:
    character: int
    score: int
    bonus: int
    joined: int

    @property
    def rank(self) -> Rank:
        """A tie goes to the higher bonus, and then to whoever joined first."""
        return -self.score, -self.bonus, self.joined


@dataclass(frozen=True, slots=True)
class Encounter:
    seats: tuple[Seat, ...]  # in the order of turns
    round: int
    turn: int  # a character's id
    id: int = 0  # tells this fight from every other, for its buttons

    def seat_of(self, character: int) -> Seat | None:
        return next((seat for seat in self.seats if seat.character == character), None)

    @property
    def now(self) -> Rank:
        return next(seat.rank for seat in self.seats if seat.character == self.turn)


@dataclass(frozen=True, slots=True)
class PendingSave:
    """A hit that waits for its target's owner to roll."""

    id: int
    target: int
    blow: Blow
    attacker: int | None = None
    secret: bool = False  # the attacker was hidden


@dataclass(frozen=True, slots=True)
class Setup:
    name: str = "Main"
    system: str = DEFAULT_SYSTEM
    options: dict[str, str] = field(default_factory=dict)
    gms: tuple[int, ...] = ()
    pending: tuple[PendingSave, ...] = ()
