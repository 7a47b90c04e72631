"""A character's numbers. Field names are stored as JSON keys, so renaming one needs a migration."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from bot.rules.attacks import Attack, Routine
from grammar.lexicon import spellings
from grammar.text import name_key

Reach = Literal["close", "ranged"]
# The stat "size" counts steps from Medium. Abilities, such as "str" and "con", are kept as modifiers.
SIZES = dict(
    enumerate(("Fine", "Diminutive", "Tiny", "Small", "Medium", "Large", "Huge", "Gargantuan", "Colossal"), start=-4)
)
_ABILITIES = spellings("ABILITY")
_SPELT = {name: [each for each in _ABILITIES if _ABILITIES[each] == key] for name, key in _ABILITIES.items()}
SLOTS = re.compile(r"slots ((?:[0-9]{1,2}/){0,8}[0-9]{1,2})")


def short_name(stat: str) -> str:
    """A sheet may hold an ability under its long name."""
    return _ABILITIES.get(stat, stat)


@dataclass(frozen=True)
class Sheet:
    """The figures as they were given. The rules know some stats by name, and the rest are the table's own."""

    stats: dict[str, int] = field(default_factory=dict)
    flags: tuple[str, ...] = ()  # such as "minion" and "immune fire", sorted
    bypass: str = ""  # what gets past its damage reduction
    weapons: tuple[Attack, ...] = ()
    routines: tuple[Routine, ...] = ()
    odd_scores: tuple[str, ...] = ()  # the abilities whose score is one more than their modifier implies, sorted
    left_out: tuple[str, ...] = ()  # the powers that its source names, and that are not played
    unhealed: str = ""  # the damage that its regeneration cannot mend, or "none". Without it, that is fast healing

    def bypass_of(self, stat: str) -> str:
        """What stands after the slash, as in `dr 5/magic` and `regeneration 5/fire or acid`."""
        return {"dr": self.bypass, "regeneration": self.unhealed}.get(stat, "")

    def ability(self, name: str) -> int | None:
        """A stat. An ability is found under any of its names."""
        if name in self.stats or name not in _ABILITIES:
            return self.stats.get(name)
        for spelling in _SPELT[name]:
            if spelling in self.stats:
                return self.stats[spelling]
        return None

    def score(self, ability: str) -> int:
        return 10 + 2 * (self.ability(ability) or 0) + (ability in self.odd_scores)

    def rank(self, trait: str) -> int:
        """One that is written with no number has one rank."""
        return self.stats.get(trait, int(trait in self.flags))

    @property
    def slots(self) -> tuple[int, ...]:
        """Its spells a day, from the first level up, which a flag such as "slots 4/3/2" gives."""
        found = next(filter(None, map(SLOTS.fullmatch, self.flags)), None)
        return tuple(map(int, found[1].split("/"))) if found else ()

    @property
    def casts_spells(self) -> bool:
        return bool(self.slots) or "caster level" in self.stats

    @property
    def is_playable(self) -> bool:
        return "toughness" in self.stats or "fort" in self.stats or self.ability("sta") is not None

    @property
    def toughness(self) -> int:
        """Before any house rule. `conversion.toughness_in` gives the one that a campaign plays."""
        stats = self.stats
        return stats["toughness"] if "toughness" in stats else stats.get("fort", 0) + stats.get("natural", 0)

    @property
    def stated_defense(self) -> int | None:
        """Natural armor adds to the save, so it comes out of Armor Class."""
        stats = self.stats
        if "defense" in stats or "ac" not in stats:
            return stats.get("defense")
        return stats["ac"] - stats.get("natural", 0)

    @property
    def defense(self) -> int | None:
        return self.guard("ranged")[0]

    def guard(self, reach: Reach, *, parry_wins: bool = False, whole_ac: bool = False) -> tuple[int | None, str]:
        """The Defense against such an attack, and the stat that is its active part."""
        stats = self.stats
        stated = stats.get("defense", stats.get("ac")) if whole_ac else self.stated_defense
        parrying = reach == "close" and "parry" in stats
        if stated is not None and not (parrying and parry_wins):
            return stated, "dodge"
        stat = "parry" if parrying or "dodge" not in stats else "dodge"
        return (10 + stats[stat] if stat in stats else None), stat

    @cached_property
    def by_key(self) -> dict[str, Attack | Routine]:
        """Its weapons and routines. It is kept, because a line that names no attacker looks through every sheet."""
        return {name_key(each.name): each for each in self.arsenal}

    def saved(self, name: str) -> Attack | Routine | None:
        return self.by_key.get(name_key(name))

    @property
    def arsenal(self) -> tuple[Attack | Routine, ...]:
        return (*self.weapons, *self.routines)

    def with_saved(self, new: Attack | Routine) -> "Sheet":
        """With a weapon or a routine added, in the place of one with the same name."""
        return self.with_arsenal([*(self.by_key | {name_key(new.name): new}).values()])

    def with_arsenal(self, arsenal: Sequence[Attack | Routine]) -> "Sheet":
        return replace(
            self,
            weapons=tuple(each for each in arsenal if isinstance(each, Attack)),
            routines=tuple(each for each in arsenal if isinstance(each, Routine)),
        )


def defense_from(value: int, *, signed: bool) -> int:
    """`defense 14` stands as it is, and `defense +4` is a bonus on 10."""
    return 10 + value if signed else value
