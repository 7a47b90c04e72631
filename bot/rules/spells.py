"""Spells: a row of a rule file, and what one casting of it carries to its target."""

import re
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from bot.rules import limits
from bot.rules.attacks import Damage
from bot.rules.effects import Result
from bot.rules.schema import Count, Names, Strict
from bot.rules.traits import Growth, Modifier

SPELL_DICE = re.compile(r"(?:([1-9][0-9]?)d([1-9][0-9]?)(?:\+|$))?([0-9]{1,2})?(?<=[0-9])")


@dataclass(frozen=True)
class Spell(Strict):
    level: Annotated[int, Field(ge=0, le=limits.SPELL_LEVELS), "of the slot that it spends, and added to its DC"]
    spellings: Annotated[Names, "other names that can be typed for it"] = ()
    tags: Annotated[Names, "what it is, such as fire, area, touch, ranged and lethal"] = ()
    ignores_sr: Annotated[bool, "whether spell resistance never stops it; it never stops help"] = False
    save: Annotated[str, "what the target rolls against it"] = ""
    success: Annotated[Result | None, "what that save's success does, besides sparing it what the spell gives"] = None
    dice: Annotated[str, "its damage or cure, or what it lowers a score by, as in 1d6, 1d4+1 or 10"] = ""
    times: Annotated[Growth | None, "how many times those dice count, from 1"] = None
    plus: Annotated[Growth | None, "what is added to them, from 0"] = None
    missiles: Annotated[Growth | None, "how many there are, from 1; those at one target are one hit"] = None
    rays: Annotated[Growth | None, "how many there are, from 1; each is a swing of its own"] = None
    repeats: Annotated[Growth | None, "how many of the target's turns start with the damage again, from 0"] = None
    energy: Annotated[Literal["positive", "negative"] | None, "it cures those whom this mends, and harms the rest"] = (
        None
    )
    gives: Annotated[str, "a condition that the target gains; a buff has the caster's level"] = ""
    rounds: Annotated[str, "for how long, as a number or dice; a buff has its own"] = ""
    foes_get: Annotated[str, "what the other side gains in its place"] = ""
    repeated: Annotated[bool, "whether a new save as each of the target's turns ends lifts it"] = False
    lowers: Annotated[str, "an ability whose score its dice lower, or any, for one that the line may name"] = ""
    most_level: Annotated[Count | None, "the highest level of a target that it affects"] = None


@dataclass(frozen=True, slots=True)
class Casting:
    """Field names are stored as JSON keys."""

    spell: str
    level: int | None = None  # the caster's
    meets_sr: bool = False
    most_level: int | None = None
    only: str = ""  # the tag of the weapon or the energy that its buff is for
    modifiers: tuple[Modifier, ...] = ()  # in place of its buff's own
    repeats: int = 0
    repeated: Damage | None = None  # before any roll of its dice, so that each repeat has its own
