"""A game system as a value. These classes are the format of a rule file, and so of the files in bot/rulesets/.

A key's name, type and default are promised to users. The sentence beside it is its comment in an exported file.
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import Field

from bot.rules import limits, schema
from bot.rules.attacks import DamageType
from bot.rules.effects import Effect
from bot.rules.schema import (
    Amount,
    Boxes,
    Count,
    Label,
    Minutes,
    Names,
    Number,
    Penalty,
    Scale,
    Sentence,
    SomeNames,
    Strict,
    Unless,
    When,
)
from bot.rules.spells import Spell
from bot.rules.traits import ConditionRule, Maneuver, Renames, Total, Trait
from grammar.lexicon.weapons import ENERGIES
from grammar.text import name_key

FORMAT, VERSION = "toughness-rules", 2
UNHARMED = "none"
UNTYPED = "any"  # the one kind of damage in a system that has no types
HALF_EFFECT = " half effect"
_FORMS = ("bludgeoning", "piercing", "slashing")

Naturals = Literal["none", "decide", "extremes", "improve"]
Save = Literal["fort", "ref", "will", "dodge", "parry"]
SheetStat = Literal["dr", "resist", "immune", "regeneration", "impervious", "minion", "defensive roll"]
Feature = Literal[
    "avoidance", "infliction", "confirm", "affliction", "weaken", "area", "perception", "multiattack", "penetrating",
    "routine", "range", "alternate resistance", "healing",
]  # fmt: skip


@dataclass(frozen=True)
class BonusType(Strict):
    stacks: Annotated[bool, "whether modifiers of this type add up"] = False
    lost_to: Annotated[Names, "the tags of attacks against which such a bonus to Defense does not count"] = ()
    on_sheet: Annotated[bool, "whether a stat of this name is such a bonus, already in the sheet's Defense"] = False


@dataclass(frozen=True)
class Feed(Strict):
    to: Annotated[str, "what a change to the ability moves"]
    when: When = ()
    unless: Unless = ()
    bonus_percent: Annotated[Scale, "how much of a positive modifier counts"] = 100

    def of(self, modifier: int) -> int:
        return modifier * self.bonus_percent // 100 if modifier > 0 else modifier


@dataclass(frozen=True)
class Ability(Strict):
    moves: Annotated[
        tuple[Feed, ...], Field(max_length=12), "what a change to it moves; for each number, the first row that holds"
    ] = ()
    skills: Annotated[Names, "the skills that it moves, and stands in for on a sheet that lacks them"] = ()
    at_zero: Annotated[str, "the condition that it has while its score is 0, or its rank is below -5"] = ""
    zero_marks: Annotated[str, "the level that a Weaken marks as it takes the ability there"] = ""


@dataclass(frozen=True)
class TurnCheck(Strict):
    stat: Annotated[str, "what is rolled"]
    dc: Annotated[Amount, "what it must reach"]
    recovers_by: Annotated[Amount, "the margin of success that lifts the level"]
    failure: Annotated[str, "the level that a failure marks, once for each 5 points or part of 5"]
    else_stat: Annotated[str, "what is rolled if the sheet lacks that stat"] = ""
    dc_rises: Annotated[Amount, "added to the DC for each check already made"] = 0
    penalty: Annotated[str, "the damage type whose penalty counts on it"] = ""
    leaves: Annotated[Names, "the levels that it has once it recovers"] = ()
    adds_fast_healing: Annotated[bool, "whether a sheet's fast healing is added to it"] = False


@dataclass(frozen=True)
class Level(ConditionRule):
    """A condition that damage causes."""

    outcome: Annotated[str, "what a roll that ends here is called, if not by the level's name"] = ""
    outcome_meaning: Annotated[Sentence, "what players are told of such a roll, if more than its meaning"] = ""
    counted: Annotated[bool, "whether it can be marked more than once"] = False
    boxes: Annotated[Boxes | None, "how many marks a counted level holds, if there is a limit"] = None
    overflow: Annotated[str, "the level that is marked when this one is full"] = ""
    penalty: Annotated[dict[str, Penalty], "by damage type, what each mark costs against it"] = field(
        default_factory=dict
    )
    also_marks: Annotated[dict[str, str], "by damage type, a level that the same blow marks too"] = field(
        default_factory=dict
    )
    worsens_to: Annotated[dict[str, str], "by damage type, the level that any further harm marks"] = field(
        default_factory=dict
    )
    brings: Annotated[str, "a level that comes with it, however it is gained"] = ""
    gives: Annotated[str, "a condition that each new mark gives"] = ""
    exertion_marks: Annotated[str, "the level that an attack, or another strenuous action, then marks"] = ""
    needs: Annotated[str, "a level without which it cannot stand"] = ""
    clears: Annotated[str, "a level that death removes"] = ""
    takes_with_it: Annotated[str, "a level that ends whenever a mark of this one is removed"] = ""
    halts_recovery: Annotated[bool, "whether it stops rest and regeneration"] = False
    reminder_unless: Annotated[str, "the option without which its meaning is left to the table"] = ""
    check: Annotated[TurnCheck | None, "a roll as each of its turns starts"] = None

    @property
    def room(self) -> int | None:
        return self.boxes if self.counted else 1


@dataclass(frozen=True, kw_only=True)
class DamageRoll(Strict):
    rolled_by: Annotated[
        Literal["target", "attacker"],
        "who rolls the d20: the target against base + damage bonus, or the attacker against base + the target's stat",
    ] = "target"
    base: Annotated[Number, "where the DC, or the thresholds, start"]
    bands: Annotated[
        tuple[Number, ...],
        Field(min_length=1, max_length=schema.BANDS),
        "where each band starts: how much the target fails by, or how far above base + stat the attacker rolls",
    ]
    results: Annotated[dict[str, Names], "the level that each band marks: a list for stun and lethal, or one for any"]
    stat: Annotated[str, "what resists damage; a sheet without it uses its Toughness"] = "toughness"
    natural_armor: Annotated[Literal["toughness", "defense"], "what natural armor adds to"] = "toughness"
    damage_dice: Annotated[
        Literal["average", "true20", "rolled"], "how dice become damage; true20 scales d20 creatures down as well"
    ] = "average"
    divide_by: Annotated[Count, "the damage bonus is the damage divided by this, rounded up"] = 1
    reduction: Annotated[
        Literal["off the damage", "on the roll", "two for five"],
        "how DR and resistance count; the last two add to the target's stat, divided as damage is or as 2 for each 5",
    ] = "off the damage"
    naturals: Annotated[
        Naturals,
        "on the target's save. With decide, a 20 saves and a 1 fails; with extremes, that 1 is the worst band too; "
        "with improve, a 20 counts 5 more",
    ] = "none"
    default_type: Annotated[DamageType | None, "of damage that states none; if left out, the weapon decides"] = None
    stun_is_nonlethal: Annotated[bool, "whether all stun is nonlethal, so that only a fist or a sap implies it"] = False
    least_damage: Annotated[Amount | None, "the least damage that a hit deals, before any save or reduction"] = None
    penalty_name: Annotated[Label, "what a roll's working calls the levels' penalty"] = "penalty"
    warn_of_averages: Annotated[bool, "whether a reply says that averaged d20 dice run high here"] = False


@dataclass(frozen=True)
class NamedCheck(Strict):
    stat: Annotated[str, "what is rolled"]
    else_stat: Annotated[str, "what is rolled if the sheet lacks that stat"] = ""
    dc: Annotated[Amount | None, "what it must reach, if the line does not say"] = None
    heals: Annotated[Names, "success takes a step off the first of these levels and conditions that it has"] = ()
    worsens: Annotated[Names, "failure gives the next of these"] = ()


@dataclass(frozen=True)
class Help(Strict):
    dc: Annotated[Amount, "what a helper's check must reach"] = 10
    each: Annotated[Amount, "what each helper who reaches it adds"] = 2
    by_degrees: Annotated[
        tuple[Amount, ...], Field(max_length=4), "in place of that, what one degree of success in all adds, and more"
    ] = ()
    hindrance: Annotated[Penalty, "with by_degrees, what two or more degrees of failure in all cost"] = 0


@dataclass(frozen=True)
class CheckRules(Strict):
    saves: Annotated[tuple[Save, ...], Field(min_length=1), "the stats that are saves"] = ("fort", "ref", "will")
    save_naturals: Annotated[Naturals, "what a natural 1 and 20 do on those"] = "none"
    naturals: Annotated[Naturals, "what they do on other checks"] = "none"
    degrees: Annotated[bool, "whether a check shows its degrees of success"] = False
    players_roll: Annotated[bool, "whether an owned character's rolls wait for its player"] = False
    trained: Annotated[Names, "the skills that need training, which is a number on the sheet"] = ()
    untrained: Annotated[Literal["rolls", "fails"], "what such a check does without it"] = "rolls"
    by_size: Annotated[
        dict[str, Number], Field(max_length=10), "by skill, what each size above Medium adds if the sheet lacks it"
    ] = field(default_factory=dict)
    opposed_by: Annotated[
        dict[str, str], Field(max_length=20), "by skill, what an opponent rolls if the line does not say"
    ] = field(default_factory=dict)
    help: Annotated[Help, "what helpers add to a check"] = Help()
    named: Annotated[dict[str, NamedCheck], Field(max_length=12), "checks that /check makes by name"] = field(
        default_factory=dict
    )


@dataclass(frozen=True)
class AttackRules(Strict):
    features: Annotated[tuple[Feature, ...], "what an attack can have besides damage"] = ()
    critical: Annotated[Amount | Literal["multiplied"], "what a ×2 critical adds to the damage"] = 5
    critical_step: Annotated[Amount, "what each step of a weapon's multiplier above ×2 adds to that"] = 0
    threats: Annotated[
        Literal["declared", "confirmed", "natural"],
        "when a threat is a critical: if the table declares it, if a second roll hits, or if it reaches Defense",
    ] = "declared"
    criticals_fell_minions: Annotated[bool, "whether a minion gets no roll against a critical"] = False
    parry_wins: Annotated[bool, "whether Parry counts against close attacks even on a sheet with a Defense"] = False
    dodges_close: Annotated[bool, "whether a close attack meets the better of Dodge and Parry"] = False
    bare_bonus: Annotated[
        dict[Literal["close", "ranged"], SomeNames],
        "the stats that add up to a bonus to hit where nothing gives one, if the sheet has the first",
    ] = field(default_factory=dict)
    size_to_hit: Annotated[
        tuple[Amount, ...], Field(max_length=4), "what each size above Medium takes off that, and each below adds"
    ] = ()
    range_penalty: Annotated[Penalty, "to hit, for each of a weapon's range increments after the first"] = 0
    nonlethal: Annotated[Penalty, "to hit, when a saved weapon that is lethal is used as nonlethal"] = 0
    effect_base: Annotated[Amount, "the DC of an Affliction, a Weaken or an area is this + its rank"] = 10
    multiattack: Annotated[
        tuple[Amount, ...], Field(max_length=4), "what a Multiattack adds for two degrees of success, and for more"
    ] = ()
    affliction: Annotated[Names, "the three conditions of an Affliction that names none"] = ()
    resisted_by: Annotated[tuple[Save, ...], "the saves that an Affliction or a Weaken may call for"] = ()
    shares_checks: Annotated[bool, "whether the effects of one hit that have the same resistance share one die"] = False
    weaken_percent: Annotated[
        dict[Literal["abilities", "skills"], Scale], "how much of a rank of those a weakened point takes"
    ] = field(default_factory=dict)
    descriptors: Annotated[
        tuple[Label, ...], Field(max_length=40), "words besides the energies that tag an attack, and an immunity"
    ] = ()
    unplayed_effects: Annotated[tuple[Label, ...], "powers that are refused, rather than taken as description"] = ()
    unplayed_modifiers: Annotated[tuple[Label, ...], "extras and flaws that are refused likewise"] = ()


@dataclass(frozen=True)
class ActionRule(Strict):
    meaning: Annotated[Sentence, "what players are told, if not the meaning of what it gives"] = ""
    gives: Annotated[str, "the condition that it gives"] = ""
    heals: Annotated[Names, "it takes a step off the first of these levels and conditions that it has"] = ()
    ends: Annotated[Names, "levels and conditions that it removes outright; it is refused with none of them"] = ()
    leaves: Annotated[Names, "the levels that it has afterwards"] = ()
    needs: Annotated[str, "a level or a condition without which it is refused"] = ""
    check: Annotated[str, "one of checks.named, which it makes"] = ""
    check_bonus: Annotated[Amount, "for the action called effort, what extra effort adds to a check"] = 0
    costs_a_point: Annotated[bool, "whether it spends one of rerolls.stat, which even those who cannot act may"] = False
    for_another: Annotated[bool, "whether it can be done to another character, named after it"] = False
    purposes: Annotated[
        Renames | None, "if words may say what it is for: by the first of these among them, one more condition"
    ] = None
    once_a_fight: Annotated[bool, "whether it can be taken only once a fight"] = False


@dataclass(frozen=True)
class Offer(Strict):
    after: Annotated[str, "a tag of the attack that earns it"]
    hits: Annotated[Count, "how many such must land on one target in one action"] = 1
    maneuver: Annotated[str, "a maneuver that is offered, with no roll to hit"] = ""
    weapons: Annotated[str, "a tag of the attacker's saved weapons that are offered"] = ""


@dataclass(frozen=True)
class RestRule(Strict):
    minutes: Annotated[Minutes, "how long it takes"]
    levels: Annotated[SomeNames, "it removes a mark from the first of these that has any"]
    again_every: Annotated[Minutes | None, "the minutes until it does so again, if not as many as at first"] = None
    all_marks: Annotated[bool, "whether it removes all their marks at once"] = False
    mark_per_levels: Annotated[Count | None, "the character's levels for each mark, if it may remove several"] = None


@dataclass(frozen=True)
class Regeneration(Strict):
    rows: Annotated[
        tuple[Names, ...],
        Field(max_length=4),
        "each healing takes a mark from each row, from the first level that has any",
    ] = ()
    points: Annotated[Count, "of a sheet's regeneration, for each healing"] = 1
    rounds: Annotated[Count, "that the healings are spread over"] = 1
    stun_row: Annotated[
        Names, "the one row of a regeneration that names what stops it, to which other damage is stun"
    ] = ()


@dataclass(frozen=True)
class Cures(Strict):
    rows: Annotated[
        tuple[Names, ...], Field(max_length=4), "each step takes a mark from each row, from the first level with any"
    ] = ()
    ends: Annotated[Names, "conditions and levels that the first step ends besides"] = ()
    points: Annotated[Count, "of a cure, for each step"] = 5
    least_steps: Annotated[Amount, "that any cure is worth"] = 1
    rolled: Annotated[bool, "whether its dice are rolled, and not averaged"] = False
    power: Annotated[Names, "for a Healing power, each degree removes a mark from the first of these levels"] = ()
    power_dc: Annotated[Amount, "what d20 + its rank must reach"] = 10


@dataclass(frozen=True)
class LossRule(Strict):
    """Points that add up, as ability damage and negative levels do."""

    meaning: Annotated[Sentence, "what players are told"] = ""
    spellings: Annotated[Names, "other names that can be typed for it"] = ()
    tags: Annotated[Names, "what it counts as besides its name, for immunities and saves"] = ()
    lowers: Annotated[
        Names, Field(max_length=limits.MODIFIERS), "what each point is -1 on; with none, the ability that a line names"
    ] = ()
    kills_at: Annotated[str, "the stat of which so many points are fatal"] = ""
    critical_times: Annotated[Count, "what a critical multiplies it by"] = 1
    per_night: Annotated[Amount, "the points that eight hours of rest return"] = 0
    per_day: Annotated[Amount, "the points that each full day of rest returns"] = 0


@dataclass(frozen=True)
class Rerolls(Strict):
    stat: Annotated[str, "where a sheet keeps the points"]
    name: Annotated[Label, "what one is called"]
    lift: Annotated[int, Field(ge=0, le=10), "added to a rerolled die of this or less"] = 0
    removes: Annotated[Names, "conditions that a point can be spent to remove"] = ()
    leaves: Annotated[dict[str, str], Field(max_length=10), "what takes the place of such a condition"] = field(
        default_factory=dict
    )
    starts: Annotated[Amount, "the points of a player's character whose sheet does not say"] = 0
    spare: Annotated[str, "a trait whose every rank is one more reroll, at most once a round"] = ""
    spare_gives: Annotated[str, "the condition that stands for each rank of it that is used"] = ""


@dataclass(frozen=True)
class Option(Strict):
    """A house rule. It either chooses among changes to the ruleset, or sets numbers in it."""

    help: Annotated[Sentence, "what it sets"]
    example: Annotated[str, "a value that it allows"]
    choices: Annotated[dict[str, dict[str, Any]], Field(max_length=6), "for each value, the keys that it changes"] = (
        field(default_factory=dict)
    )
    sets: Annotated[tuple[SomeNames, ...], Field(max_length=schema.BANDS), "for each number, the keys it goes to"] = ()
    low: Annotated[Amount, "the least that a number can be"] = 0
    high: Annotated[Amount, "the most"] = 0


@dataclass(frozen=True, eq=False, kw_only=True)  # compared by identity, so that it can key a cache
class Ruleset(Strict):
    format: Literal["toughness-rules"]
    version: Literal[2]
    name: Annotated[str, "one word, which /campaign system and /status use"]
    title: Annotated[str, Field(max_length=limits.NAME), "its name in full"] = ""
    summary: Annotated[Sentence, "one sentence on it; if left out, one is made from [roll]"] = ""
    suits: Annotated[Sentence, "who it is for, in the list of systems"] = ""
    left_to_the_gm: Annotated[Sentence, "what /help rules says that the bot does not play"] = ""
    sheet_stats: Annotated[tuple[SheetStat, ...], "the special entries of a sheet that count"] = ()
    abilities: Annotated[
        Literal["modifiers", "scores", "ranks"], "what an ability with no sign, as in str 14, is on a typed sheet"
    ] = "modifiers"
    unready: Annotated[str, "the condition that everyone in a fight has until their first turn starts"] = ""
    fallen: Annotated[SomeNames, "the levels that take a character out of a fight"]
    roll: Annotated[DamageRoll, "The roll that decides what damage does"]
    levels: Annotated[dict[str, Level], Field(max_length=schema.LEVELS), "What damage marks, from mildest to worst"]
    milestones: Annotated[
        dict[str, SomeNames],
        Field(max_length=3),
        "What /odds counts hits until, each with the levels that reach it. With none, it is the fallen",
    ] = field(default_factory=dict)
    rest: Annotated[tuple[RestRule, ...], Field(max_length=schema.LEVELS), "What /rest removes"] = ()
    regeneration: Annotated[Regeneration, "What regeneration removes as a turn starts"] = Regeneration()
    cures: Annotated[Cures, "What /heal removes for dice or points"] = Cures()
    rerolls: Annotated[Rerolls | None, "Points that /reroll spends"] = None
    checks: Annotated[CheckRules, "Saves and checks, other than against damage"] = CheckRules()
    attacks: Annotated[AttackRules, "Criticals and effects"] = AttackRules()
    conditions: Annotated[
        dict[str, ConditionRule], Field(max_length=schema.CONDITIONS), "Conditions other than damage"
    ] = field(default_factory=dict)
    traits: Annotated[dict[str, Trait], Field(max_length=schema.TRAITS), "What words such as undead do on a sheet"] = (
        field(default_factory=dict)
    )
    maneuvers: Annotated[
        dict[str, Maneuver],
        Field(max_length=schema.TRAITS),
        "What words such as flanking do in an attack, or on a saved weapon",
    ] = field(default_factory=dict)
    effects: Annotated[
        dict[str, Effect], Field(max_length=schema.TRAITS), "Saves and opposed checks that maneuvers call for"
    ] = field(default_factory=dict)
    offers: Annotated[tuple[Offer, ...], Field(max_length=20), "Follow-ups that a reply offers after a hit"] = ()
    totals: Annotated[
        dict[str, Total], Field(max_length=20), "Stats that are worked out from others, on a sheet that lacks them"
    ] = field(default_factory=dict)
    spells: Annotated[dict[str, Spell], Field(max_length=schema.SPELLS), "What /cast plays"] = field(
        default_factory=dict
    )
    bonus_types: Annotated[dict[str, BonusType], Field(max_length=30), "The types of modifier"] = field(
        default_factory=dict
    )
    feeds: Annotated[dict[str, Ability], Field(max_length=12), "What each ability moves"] = field(default_factory=dict)
    losses: Annotated[dict[str, LossRule], Field(max_length=6), "Ability damage, drain and negative levels"] = field(
        default_factory=dict
    )
    actions: Annotated[dict[str, ActionRule], Field(max_length=20), "What /action does"] = field(default_factory=dict)
    options: Annotated[dict[str, Option], Field(max_length=schema.OPTIONS), "What /campaign rule can change"] = field(
        default_factory=dict
    )
    guide: Annotated[
        dict[str, Annotated[str, Field(max_length=2 * schema.SENTENCE)]],
        Field(max_length=16),
        "What /help rules says, by topic. These are only words",
    ] = field(default_factory=dict)

    @cached_property
    def attacker_rolls(self) -> bool:
        return self.roll.rolled_by == "attacker"

    @cached_property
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
    def all_traits(self) -> dict[str, Trait]:
        """All that a character can bear."""
        return {**self.traits, **self.rules}

    @cached_property
    def _trait_spellings(self) -> dict[str, str]:
        return {spelling: name for name, trait in self.traits.items() for spelling in (name, *trait.spellings)}

    def trait_key(self, word: str) -> str | None:
        """The trait that a word on a sheet stands for."""
        return self._trait_spellings.get(word)

    @cached_property
    def unasked(self) -> list[str]:
        """The maneuvers that an attacker with their dice can make without saying so."""
        return [name for name, each in self.maneuvers.items() if each.unasked]

    @cached_property
    def loss_kinds(self) -> dict[str, tuple[str, str]]:
        """By a name such as "str damage", its kind and its ability."""
        return {
            f"{ability} {kind}".strip(): (kind, ability)
            for kind, rule in self.losses.items()
            for ability in ([""] if rule.lowers else self.feeds)
        }

    def is_attack_roll(self, stat: str) -> bool:
        """Whether a stat is a total with a bonus to hit in it, as a disarm's is."""
        return stat in self.totals and "attack" in self.totals[stat].parts

    def tags_of(self, condition: str) -> frozenset[str]:
        """What a condition counts as, for immunities and saves."""
        key = self.condition_key(condition)
        rule = self.rules.get(key)
        if rule is None or not rule.listed:
            return frozenset()
        given = self.rules.get(rule.given_as)
        return frozenset([key, *rule.tags, *([rule.given_as, *given.tags] if given else [])])

    @cached_property
    def _immunities(self) -> frozenset[str]:
        outright = (each for trait in self.traits.values() for each in trait.protections if each.immune)
        named = (tag for each in outright if not (each.when or each.unless) for tag in each.against)
        return frozenset(named).union(*map(self.tags_of, self.rules), *(each.tags for each in self.effects.values()))

    def protection_in(self, flag: str) -> tuple[str, str] | None:
        """The kind and the tag of a flag such as `immune poison` or `vulnerable fire`, if it counts here."""
        kind, _, word = flag.partition(" ")
        if kind not in ("immune", "vulnerable" * self.typed_damage) or "immune" not in self.sheet_stats:
            return None
        if word.endswith(HALF_EFFECT) and (whole := self.protection_in(flag.removesuffix(HALF_EFFECT))):
            return ("half immune", whole[1]) if kind == "immune" else None
        if word in ENERGIES.values() or word in (*_FORMS, *self.attacks.descriptors):
            return kind, word
        tags = (word, word.removesuffix("s"), self.condition_key(word)) if kind == "immune" else ()
        return next(((kind, tag) for tag in tags if tag in self._immunities), None)

    @cached_property
    def falls_back_on(self) -> dict[str, str]:
        """By save, skill and initiative, the ability that stands in for it."""
        rolled = (*self.checks.saves, "initiative")
        return {
            stat: name
            for name, ability in self.feeds.items()
            for stat in (*ability.skills, *(each.to for each in ability.moves if each.to in rolled))
        }

    @cached_property
    def outcomes(self) -> dict[str, str]:
        """What damage can come to, from mildest to worst, each with its meaning at the table."""
        levels = ((name, level) for name, level in self.levels.items() if not level.needs)
        return {UNHARMED: "The attack does no harm."} | {
            level.outcome or name: level.outcome_meaning or level.meaning for name, level in levels
        }
