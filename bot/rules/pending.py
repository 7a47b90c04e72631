"""Rolls that are set up and not yet made. One can wait for its player, or be made again for a hero point.

Field names are stored as JSON keys.
"""

from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from bot.rules.attacks import Attack, Damage, Part
from bot.rules.characters import Condition, Terms, TurnPlace
from bot.rules.spells import Casting
from grammar.values import immutable


@immutable
class AttackAttempt:
    """One use of an attack, with its circumstances."""

    kind: Literal["swing"]
    attack: Attack
    hit: int | None = None
    adjustments: Terms = ()  # to hit
    maneuvers: Terms = ()  # each with its number, or 1
    critical: bool = False  # declared
    routine: bool = False  # the attack die counts as 10
    save: int = 0  # added to the target's Toughness
    dice: str = ""  # that the line gives for a maneuver, as in sneak attack 3d6
    foe: int | None = None  # against whom it helps its target
    casting: Casting | None = None
    rank: int | None = None  # of the power that a maneuver is made with
    given: Terms = ()  # figures that are on no sheet, such as an object's Toughness


@immutable
class Hit:
    """An attempt that has hit, ready to be resisted."""

    kind: Literal["blow"]
    effects: tuple[Part, ...]
    bonus: int = 0  # of its damage, with all that the attacker adds but a critical
    ranks: int = 0  # what the attacker adds to the rank of its other effects
    critical: bool = False
    multiattack_bonus: int = 0  # what a Multiattack adds to each DC
    save: int = 0
    maneuvers: Terms = ()
    words: str = ""  # only shown
    secret: bool = False  # its attacker is hidden
    tags: tuple[str, ...] = ()  # of the attack and of its attacker
    critical_bonus: int = 0  # what its critical adds, if it is one
    opposing: tuple[tuple[str, Terms], ...] = ()  # by stat, what its attacker adds in an opposed check, or is given
    casting: Casting | None = None
    exposed: tuple[str, ...] = ()  # the conditions that its target counts as having

    @property
    def full_bonus(self) -> int:
        return self.bonus + self.critical_bonus

    @property
    def damage(self) -> Damage | None:
        for effect in self.effects:
            if isinstance(effect, Damage):
                return effect
        return None


@immutable
class CalledCheck:
    kind: Literal["check"]
    stat: str
    dc: int | None = None
    modifier: int = 0
    condition: str = ""  # that a failure gives
    rounds: str = ""  # a number or dice; with none, the condition lasts until it is removed
    label: str = ""
    tags: tuple[str, ...] = ()  # what it is against, such as fear
    terms: Terms = ()  # what helpers and effort add
    takes: int = 0  # in place of the die
    secret: bool = False  # the DC is a hidden opponent's total
    bonus: int | None = None  # in place of the sheet's


@immutable
class Recovery:
    """The check that a condition calls for on its bearer's turn."""

    kind: Literal["recovery"]
    condition: str
    affliction: tuple[str, ...] = ()  # the key of its hold, since two Afflictions can give the same condition


Task = Annotated[AttackAttempt | Hit | CalledCheck | Recovery, Field(discriminator="kind")]
PendingTask = Annotated[Hit | CalledCheck | Recovery, Field(discriminator="kind")]


class Moment(NamedTuple):
    round: int
    place: TurnPlace


@immutable
class PendingRoll:
    """A roll that waits for its character's owner."""

    id: int
    target: int
    task: PendingTask
    attacker: int | None = None
    secret: bool = False  # the attacker was hidden
    batch: int = 0  # shared by those that one command left
    struck: Moment | None = None  # when it was left, in the fight that is running


@immutable
class Die:
    """A d20 as it fell. With no face, only the finished total is known."""

    face: int | None = None
    total: int | None = None
    entered: bool = False
    boost: int = 0


@immutable
class RerollOffer:
    """A character's latest failure, with all that is needed to play it again."""

    id: int
    character: int
    task: Task
    dice: tuple[Die, ...]
    failed: int  # which of the dice
    before: tuple[Condition, ...] = ()  # the character's conditions
    other: int | None = None  # the target of a swing, or the attacker behind a blow
    secret: bool = False

    @property
    def spoiled_by(self) -> set[int | None]:
        """The characters to whom any later change ends this chance."""
        return {self.character, self.other} if isinstance(self.task, AttackAttempt) else {self.character}
