"""Characters and the conditions that they bear. Field names are stored as JSON keys."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Literal

from bot.rules.attacks import Attack, Damage
from bot.rules.effects import WORST_DEGREE, Effect
from bot.rules.sheets import Sheet
from bot.rules.traits import Modifier
from grammar.values import immutable

TurnPlace = tuple[int, int, int]  # a place in the order of turns; the lowest acts first
Terms = tuple[tuple[str, int], ...]  # named numbers, in the order in which they are shown
Until = Literal["turn starts", "next turn ends", "turn ends", "it attacks", "it rolls", "fight ends", "it fades"]
NOBODY = -1  # as `turn_of`, a character who is not in the campaign


@immutable
class RepeatedSave:
    """What an Affliction has done so far, and the check that throws it off."""

    stat: str
    dc: int
    steps: tuple[str, ...]
    degree: int
    secret: bool = False  # the DC is a hidden attacker's

    @property
    def key(self) -> tuple[str, ...]:
        """Afflictions with the same key count as one."""
        return (self.stat, *self.steps)

    @property
    def is_due_each_turn(self) -> bool:
        return self.degree < WORST_DEGREE


@immutable
class SecondSave:
    """What a poison has still to do."""

    effect: Effect
    secret: bool = False  # the DC is a hidden attacker's


@immutable
class Lingering:
    """Damage that is dealt again as each of its bearer's turns starts."""

    damage: Damage
    tags: tuple[str, ...] = ()
    secret: bool = False  # its figures are a hidden attacker's


@immutable
class Condition:
    """Anything that has happened to a character: hits, a filled box, prone, a spell. It is stored only here."""

    name: str
    count: int = 1
    system: str | None = None  # set on damage, which waits while the campaign plays another system
    modifiers: tuple[Modifier, ...] = ()  # its own, besides those that the ruleset gives its name
    rounds: int | None = None
    anchor: TurnPlace | None = None  # the turn on which its rounds began; None counts from the top of the round
    until: Until | None = None
    hold: RepeatedSave | None = None
    turn_of: int | None = None  # the character whose turn `until` waits for; None is the bearer
    level: int | None = None  # that a buff's figures grow with
    only: str = ""  # the tag of the weapon or the energy that a buff is limited to
    lingers: Lingering | None = None
    implied: bool = False  # it counts, and is not listed
    due: SecondSave | None = None  # as its rounds run out
    other: int | None = None  # the character that it ties its bearer to, such as the opponent in a grapple
    dc: int | None = None  # of the hold that it is
    again: Attack | None = None  # what strikes its bearer as it ends

    @property
    def names(self) -> list[str]:
        return self.name.split(" and ") if self.hold else [self.name]

    @property
    def ends_by_itself(self) -> bool:
        return self.rounds is not None or self.until is not None or self.hold is not None


@immutable
class Spent:
    """The uses of one saved weapon, or the spell slots of one level, that are gone."""

    weapon: str = ""  # the key of its name
    count: int = 1
    rounds: int | None = None  # until it has recharged, counted as a condition's are
    anchor: TurnPlace | None = None
    slot: int = 0


@immutable
class Character:
    id: int
    name: str
    sheet: Sheet
    owner: int | None = None
    hidden: bool = False
    offstage: bool = False
    conditions: tuple[Condition, ...] = ()
    spent: tuple[Spent, ...] = ()

    @property
    def timers(self) -> list[Condition | Spent]:
        """All that has rounds left to count."""
        kept: tuple[Condition | Spent, ...] = (*self.conditions, *self.spent)
        return [each for each in kept if each.rounds is not None]

    @property
    def is_affected(self) -> bool:
        """Whether it has any damage or condition that is shown."""
        return not all(each.implied for each in self.conditions)

    def bearing(self, conditions: Iterable[Condition]) -> "Character":
        borne = tuple(conditions)
        return Character(self.id, self.name, self.sheet, self.owner, self.hidden, self.offstage, borne, self.spent)

    def without(self, gone: Callable[[Condition], object]) -> "Character":
        kept = [each for each in self.conditions if not gone(each)]
        return self if len(kept) == len(self.conditions) else self.bearing(kept)

    def swapping(self, old: Condition, new: Condition) -> "Character":
        return self.bearing(new if each is old else each for each in self.conditions)

    def unanchored(self) -> "Character":
        """The turn on which a condition began means nothing in another order."""
        if not any(each.anchor for each in self.conditions) and not any(each.anchor for each in self.spent):
            return self
        conditions = tuple(replace(each, anchor=None) for each in self.conditions)
        return replace(self, conditions=conditions, spent=tuple(replace(each, anchor=None) for each in self.spent))

    def renumbered(self, ids: Mapping[int, int]) -> "Character":
        """For when those that its conditions name have new ids."""
        if all(each.turn_of is None and each.other is None for each in self.conditions):
            return self
        new: dict[int | None, int | None] = dict([(None, None), *ids.items()])
        return self.bearing(
            replace(each, turn_of=new.get(each.turn_of, NOBODY), other=new.get(each.other, NOBODY))
            for each in self.conditions
        )
