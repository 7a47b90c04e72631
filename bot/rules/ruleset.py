"""A game system as a value. These classes are the format of the files in bot/rulesets/."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from pydantic import ConfigDict

from bot.rules.attacks import DamageType
from bot.rules.characters import Until
from grammar.text import name_key

UNHARMED = "none"
UNTYPED = "any"  # the one kind of damage in a system that has no types

Flag = Literal[
    "cannot act",
    "dead",
    "no dodge",  # the active part of its Defense is lost
    "half defenses",  # Dodge and Parry are halved, and Defensive Roll is lost
    "no defenses",  # they are 0
    "denies dodge",  # to whoever it attacks
    "hits are critical",  # those rolled against it
    "opposes attacks",  # it rolls its Defense
]
# What a natural die does. "decide": a 20 succeeds and a 1 fails. "improve": a 20 is one degree better.
Naturals = Literal["none", "decide", "improve"]


class _Strict:
    __pydantic_config__ = ConfigDict(extra="forbid")


@dataclass(frozen=True)
class ConditionRule(_Strict):
    meaning: str = ""
    spellings: tuple[str, ...] = ()
    # By a stat, or by damage, saves or checks; or by attack, defense or attackers, which may start "close" or "ranged".
    modifiers: dict[str, int] = field(default_factory=dict)
    flags: tuple[Flag, ...] = ()
    miss_percent: int = 0  # the percentage of its hits
    concealed_percent: int = 0  # the percentage of the hits on it that miss
    includes: tuple[str, ...] = ()
    superseded_by: tuple[str, ...] = ()
    lasts: Until | Literal["a round"] | None = None  # when the rules give it; the GM's lasts as long as the GM says
    becomes: tuple[str, ...] = ()  # as it ends, its bearer goes one step further along these
    listed: bool = True  # among the character's conditions


@dataclass(frozen=True)
class TurnCheck(_Strict):
    stat: str
    dc: int
    recovers_by: int  # the margin of success that lifts the level
    failure: str  # the level that each degree of failure marks


@dataclass(frozen=True)
class Level(ConditionRule):
    """A condition that damage causes. The tables in it are by damage type."""

    outcome: str = ""  # what a roll that ends here is called, if not by the level's name
    outcome_meaning: str = ""  # what such a roll means, if more than the level does
    counted: bool = False  # there can be several
    boxes: int | None = None  # how many, if there is a limit
    overflow: str = ""  # where a mark goes when this level is full
    also_marks: dict[str, str] = field(default_factory=dict)  # marked beside it by a blow
    penalty: dict[str, int] = field(default_factory=dict)  # on the damage save, for each mark
    worsens_to: dict[str, str] = field(default_factory=dict)  # where any further harm leads
    converts_to: dict[str, str] = field(default_factory=dict)  # the type that further damage counts as
    brings: str = ""  # a level that comes with it, however it is gained
    clears: str = ""
    needs: str = ""  # a level without which it cannot stand
    gives: str = ""  # a condition that each new mark gives
    exertion_marks: str = ""  # the level that a strenuous action adds
    check: TurnCheck | None = None
    halts_recovery: bool = False
    reminder_unless: str = ""  # the option without which its meaning is only a reminder

    @property
    def room(self) -> int | None:
        return self.boxes if self.counted else 1


@dataclass(frozen=True)
class DamageRoll(_Strict):
    # "save": the target rolls against base + damage. "thresholds": the attacker rolls against base + Toughness.
    rolled_by: Literal["target", "attacker"]
    base: int
    bands: tuple[int, ...]  # where each starts: a margin of failure, or a height above the base
    results: dict[str, tuple[str, ...]]  # by damage type, the level of each band
    default_type: DamageType | None = None  # with none, the weapon's words decide
    naturals: Naturals = "none"
    penalty_name: str = "penalty"
    warn_of_averages: bool = False
    damage_dice: Literal["average", "true20"] = "average"  # of a d20 game's damage dice and creatures


@dataclass(frozen=True)
class CheckRules(_Strict):
    saves: tuple[str, ...]
    save_naturals: Naturals = "none"
    naturals: Naturals = "none"
    degrees: bool = False
    players_roll: bool = False


@dataclass(frozen=True)
class AttackRules(_Strict):
    features: tuple[str, ...]  # the kinds of effect, and the other words of an attack, that act here
    critical: int = 5
    # When a threat is a critical: "declared", never; "confirmed", on a second hit; "natural", if it reaches Defense.
    threats: Literal["declared", "confirmed", "natural"] = "declared"
    parry_wins: bool = False  # over a stated Defense, against close attacks
    effect_base: int = 10  # the DC of a ranked effect is this + its rank
    multiattack: tuple[int, ...] = ()  # what a Multiattack adds for two degrees of success, and for three
    affliction: tuple[str, ...] = ()  # the conditions of one that names none
    resisted_by: tuple[str, ...] = ()  # the saves that a ranked effect may call for
    # The system's own words that the bot cannot play. They are refused, rather than taken as description.
    unplayed_effects: tuple[str, ...] = ()
    unplayed_modifiers: tuple[str, ...] = ()


@dataclass(frozen=True)
class Maneuver(_Strict):
    """Its numbers are multiplied by the one that the player gives, if it takes one."""

    most: int | None = None
    attack: int = 0
    damage: int = 0
    defense: int = 0  # the target's
    saves: dict[str, int] = field(default_factory=dict)  # the target's
    miss_percent: int = 0
    stance: str = ""  # a condition that the attacker has until its next turn
    stance_modifiers: dict[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class ActionRule(_Strict):
    """Something that `/action` does."""

    gives: str
    heals: tuple[str, ...] = ()  # the first of these that the character has
    once_a_fight: bool = False


@dataclass(frozen=True)
class RestRule(_Strict):
    minutes: int
    levels: tuple[str, ...]  # each full span removes one mark, of the first of these that has any
    all_marks: bool = False  # all of its marks


@dataclass(frozen=True)
class Regeneration(_Strict):
    rows: tuple[tuple[str, ...], ...]  # each removal takes a mark from each row, of the first level that has any
    points: int = 1  # for each removal
    rounds: int = 1  # that the removals are spread over


@dataclass(frozen=True)
class Rerolls(_Strict):
    stat: str
    name: str
    lift: int = 0  # added to a rerolled die of this or less
    removes: tuple[str, ...] = ()  # conditions that a point can be spent on


@dataclass(frozen=True)
class Option(_Strict):
    """A house rule. It either chooses among changes to the ruleset, or sets numbers in it."""

    default: str
    help: str
    example: str
    choices: dict[str, dict[str, Any]] = field(default_factory=dict)
    sets: tuple[tuple[str, ...], ...] = ()  # for each number, the dotted keys that it goes to
    low: int = 0
    high: int = 0


@dataclass(frozen=True, eq=False)  # compared by identity, so that it can key a cache
class Ruleset(_Strict):
    format: Literal["toughness-rules"]
    version: Literal[1]
    name: str
    title: str
    summary: str
    traits: tuple[str, ...]  # those, beyond every system's, that count here
    roll: DamageRoll
    checks: CheckRules
    attacks: AttackRules
    levels: dict[str, Level]  # from mildest to worst
    milestones: dict[str, tuple[str, ...]]  # the levels that reach each; the odds count hits until them
    fallen: tuple[str, ...]  # the levels that take a character out of a fight
    regeneration: Regeneration
    rest: tuple[RestRule, ...] = ()
    conditions: dict[str, ConditionRule] = field(default_factory=dict)
    maneuvers: dict[str, Maneuver] = field(default_factory=dict)
    actions: dict[str, ActionRule] = field(default_factory=dict)
    rerolls: Rerolls | None = None
    options: dict[str, Option] = field(default_factory=dict)
    chosen: dict[str, str] = field(default_factory=dict)  # the value of each option
    guide: dict[str, str] = field(default_factory=dict)  # what /help says of each topic
    left_to_the_gm: str = ""

    @property
    def attacker_rolls(self) -> bool:
        return self.roll.rolled_by == "attacker"

    @property
    def typed_damage(self) -> bool:
        return UNTYPED not in self.roll.results

    @cached_property
    def rules(self) -> dict[str, ConditionRule]:
        """Every condition. A level comes before another condition of its name."""
        return self.conditions | self.levels

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {spelling: name for name, rule in self.rules.items() for spelling in rule.spellings}

    def condition_key(self, name: str) -> str:
        if name in self.rules:
            return name
        key = name_key(name)
        return self._spellings.get(key, key)

    @cached_property
    def outcomes(self) -> dict[str, str]:
        """What damage can come to, from mildest to worst, each with its meaning at the table."""
        levels = ((name, level) for name, level in self.levels.items() if not level.needs)
        return {UNHARMED: "The attack does no harm."} | {
            level.outcome or name: level.outcome_meaning or level.meaning for name, level in levels
        }
