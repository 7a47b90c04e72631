"""An attack as data: an optional roll to hit, and effects. Field names are stored as JSON keys."""

from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from typing import Annotated, Literal

from pydantic import Discriminator, Tag

from bot.rules.effects import Effect
from grammar.values import immutable

DamageType = Literal["stun", "lethal"]


@immutable
class Damage:
    kind: Literal["damage"]
    dice: str
    mean: Fraction  # of `dice` and `added`; kept because some expressions take seconds to average
    type: DamageType | None = None  # None leaves it to the attack's tags
    added: str = ""  # what one attack adds to a saved weapon's dice
    energies: tuple[tuple[str, int], ...] = ()  # the parts that are tagged as energy, as a flaming sword's is
    penetrating: int = 0
    resisted_by: str = ""  # a save, in place of Toughness


def _part_kind(part: object) -> str:
    is_damage = part.get("kind") == "damage" if isinstance(part, dict) else isinstance(part, Damage)
    return "damage" if is_damage else "effect"


Part = Annotated[Annotated[Damage, Tag("damage")] | Annotated[Effect, Tag("effect")], Discriminator(_part_kind)]


@immutable
class Uses:
    """How often a saved weapon can be used. Unless they are `daily` or it recharges, they are charges."""

    count: int = 1
    daily: bool = False
    every: str = ""  # the rounds that it takes to recharge, as a number or dice


@immutable
class Attack:
    """A saved weapon or power, or one typed on the spot, which has no name."""

    name: str
    effects: tuple[Part, ...]  # in the order in which they are resolved
    hit: tuple[int, ...] = ()  # the bonus of each swing of a full attack; with none, it has already hit
    reach: Literal["close", "ranged", "perception"] | None = None  # None leaves it to the tags
    threat: int | None = None  # the lowest face of a stated critical range
    multiattack: bool = False
    maneuvers: tuple[tuple[str, int], ...] = ()  # that it is always used with
    words: str = ""  # only shown: what an attack that was typed on the spot is called
    tags: tuple[str, ...] = ()  # what it is, such as "fire", "lethal", "magic" and "touch", sorted
    multiplier: int | None = None  # of a critical, as in ×3
    critical: int | None = None  # what a critical adds, where that is stated, as in True20's 19-20/+4
    uses: Uses | None = None
    increment: int | None = None  # of its range, in feet

    @property
    def damage(self) -> Damage | None:
        for effect in self.effects:
            if isinstance(effect, Damage):
                return effect
        return None

    @property
    def description(self) -> str:
        """What replies call it. The rules never read it."""
        return f"{self.words} {self.name}".strip()

    def with_damage(self, damage: Damage) -> "Attack":
        return replace(self, effects=tuple(damage if isinstance(each, Damage) else each for each in self.effects))


@immutable
class RoutineStep:
    weapon: str
    count: int = 1
    full: bool = False


@immutable
class Routine:
    """Several saved weapons, used as one action."""

    name: str
    steps: tuple[RoutineStep, ...]


def reach_of(attack: Attack) -> Literal["close", "ranged"] | None:
    """None when nothing says, and the attack is taken to be close."""
    if attack.reach:
        return "close" if attack.reach == "close" else "ranged"
    return "ranged" if "ranged" in attack.tags else "close" if "close" in attack.tags else None


def in_order(effects: Iterable[Part]) -> tuple[Part, ...]:
    """A save for half comes first, then the damage, and then the saves against effects."""
    return tuple(sorted(effects, key=lambda each: 1 if isinstance(each, Damage) else 0 if each.scales else 2))
