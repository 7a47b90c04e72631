"""What a campaign holds besides its characters. Field names are stored as JSON keys."""

from dataclasses import dataclass, field

from bot.rules.characters import TurnPlace
from bot.rules.tasks import Owed, SecondChance


@dataclass(frozen=True, slots=True)
class Seat:
    character: int
    score: int
    bonus: int
    joined: int

    @property
    def place(self) -> TurnPlace:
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
    def now(self) -> TurnPlace:
        return next(seat.place for seat in self.seats if seat.character == self.turn)


@dataclass(frozen=True, slots=True)
class Charter:
    """What a campaign is called, what it plays, and who runs it."""

    name: str = "Main"
    system: str = "save"
    options: dict[str, str] = field(default_factory=dict)
    gms: tuple[int, ...] = ()
    own_rules: str = ""  # its rule file, as JSON text; it is kept while the campaign plays a built-in system


@dataclass(frozen=True, slots=True)
class OpenRolls:
    owed: tuple[Owed, ...] = ()
    chances: tuple[SecondChance, ...] = ()
