"""Characters and their sheets. Field names are stored as JSON keys, so renaming one needs a migration."""

from __future__ import annotations

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal

DamageType = Literal["stun", "lethal"]
Rank = tuple[int, int, int]  # a place in the order of turns; the lowest acts first


@dataclass(frozen=True, slots=True)
class Weapon:
    name: str
    damage: str  # a dice expression
    mean: Fraction  # of `damage`; kept because some expressions take seconds to average
    type: DamageType | None = None  # only when stated; otherwise the name implies it
    hit: int | None = None
    traits: dict[str, int] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Sheet:
    """The figures as they were given. `traits` holds those that belong to one damage system."""

    toughness: int | None = None
    fort: int | None = None
    natural: int = 0
    ac: int | None = None
    defense: int | None = None
    dodge: int = 0
    initiative: int = 0
    traits: dict[str, int] = field(default_factory=dict)
    weapons: tuple[Weapon, ...] = ()

    @property
    def is_playable(self) -> bool:
        return self.toughness is not None or self.fort is not None

    @property
    def total_toughness(self) -> int:
        return (self.fort or 0) + self.natural if self.toughness is None else self.toughness

    @property
    def total_defense(self) -> int | None:
        """Natural armor adds to the save, so it comes out of Armor Class."""
        return self.ac - self.natural if self.defense is None and self.ac is not None else self.defense


def defense_from(value: int, *, signed: bool) -> int:
    """`defense 14` stands as it is, and `defense +4` is a bonus on 10."""
    return 10 + value if signed else value


@dataclass(frozen=True, slots=True)
class Effect:
    """A named condition, or the timer that will lift one of a system's marks."""

    name: str
    rounds: int | None = None  # None lasts until it is removed
    anchor: Rank | None = None  # the turn on which it began; None counts from the top of the round
    system: str | None = None  # set on a timer
    own_turn: bool = False  # lasts until the end of its bearer's next turn


@dataclass(frozen=True, slots=True)
class Character:
    id: int
    name: str
    sheet: Sheet
    owner: int | None = None
    hidden: bool = False
    offstage: bool = False
    damage: dict[str, dict[str, int]] = field(default_factory=dict)  # marks, by system
    effects: tuple[Effect, ...] = ()
