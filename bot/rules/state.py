"""What a campaign holds besides its characters. Field names are stored as JSON keys."""

from collections.abc import Mapping
from dataclasses import field, replace
from typing import Literal

from bot.rules.characters import TurnPlace
from bot.rules.pending import Moment, PendingRoll, RerollOffer
from grammar.values import immutable

Waiting = Literal["", "delay", "ready"]
Stage = Literal["begun", "ended", "lost"]


@immutable
class InitiativeEntry:
    """Those who act together have the same place."""

    character: int
    score: int
    bonus: int
    joined: int
    waiting: Waiting = ""  # it has stepped out, and may act when it likes
    trigger: str = ""  # what it waits for

    @property
    def place(self) -> TurnPlace:
        """A tie goes to the higher bonus, and then to whoever joined first."""
        return -self.score, -self.bonus, self.joined


@immutable
class Encounter:
    seats: tuple[InitiativeEntry, ...]  # in the order of turns
    round: int
    turn: int  # a character's id; of a group, the first that can act
    id: int = 0  # tells this fight from every other, for its buttons
    at_top: bool = False  # no turn of this round has been ended yet
    # The rest matter only when the order changes in the middle of a round.
    reached: TurnPlace | None = None  # how far the round has got, if that is further than whoever is up
    overtaken: tuple[int, ...] = ()  # those who have still to act, though the round has got past their place
    stages: dict[int, Stage] = field(default_factory=dict)  # of this round's turns, so that no effect runs twice

    def seat_of(self, character: int) -> InitiativeEntry | None:
        return next((seat for seat in self.seats if seat.character == character), None)

    @property
    def now(self) -> TurnPlace:
        return next(seat.place for seat in self.seats if seat.character == self.turn)

    @property
    def acting(self) -> tuple[int, ...]:
        """Those whose turn it is, whether or not they can use it."""
        now = self.now
        return tuple(seat.character for seat in self.seats if seat.place == now and not seat.waiting)

    @property
    def moment(self) -> Moment:
        return Moment(self.round, self.now)

    def renumbered(self, ids: Mapping[int, int], fight: int) -> "Encounter":
        """The same fight, among characters who have new ids."""
        return replace(
            self,
            seats=tuple(replace(seat, character=ids[seat.character]) for seat in self.seats),
            turn=ids[self.turn],
            id=fight,
            overtaken=tuple(ids[key] for key in self.overtaken),
            stages={ids[key]: stage for key, stage in self.stages.items()},
        )


@immutable
class CampaignSettings:
    """What a campaign is called, what it plays, and who runs it."""

    name: str = "Main"
    system: str = "save"
    options: dict[str, str] = field(default_factory=dict)
    gms: tuple[int, ...] = ()
    own_rules: str = ""  # its rule file, as JSON text; it is kept while the campaign plays a built-in system


@immutable
class OpenRolls:
    owed: tuple[PendingRoll, ...] = ()
    chances: tuple[RerollOffer, ...] = ()
