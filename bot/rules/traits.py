"""Traits: conditions, buffs, creature types and maneuvers are one record, and differ only in who bears them.

These classes are part of the format of a rule file. A `Modifier` is stored on a character's conditions too.
"""

from collections.abc import Set
from dataclasses import dataclass, field
from typing import Annotated, Literal

from pydantic import Field

from bot.rules import limits
from bot.rules.schema import (
    Amount,
    Count,
    Minutes,
    Names,
    Number,
    Percent,
    Rounds,
    Scale,
    Sentence,
    SomeNames,
    Strict,
    Unless,
    When,
)

Flag = Literal[
    "cannot act",
    "dead",
    "ends with rest",
    "no dodge",  # the active part of its Defense is lost
    "no dexterity",  # in its Defense, Dexterity counts as -5
    "half defenses",  # Dodge and Parry are halved, and Defensive Roll is lost
    "no defenses",  # they are 0
    "denies dodge",  # to whoever it attacks
    "hits are critical",  # those rolled against it
    "opposes attacks",  # it rolls its Defense
    "hits without a roll",
    "ignores concealment",
    "extra swing",  # in a full attack
    "evades",  # a Reflex save for half is no harm
    "halves failures",  # of such a save
    "reverses cures",  # negative energy cures it, and positive harms it
    "spares scores",  # its penalties never bring a score to 0
    "never heals",  # by a cure, or by rest
]
ManeuverFlag = Literal[
    "adds dice",  # which the line gives, or else the attacker's sheet
    "pairs weapons",  # of which the second is the off hand
    "is a critical",
    "strikes again",  # a hit is resisted again as the attacker's next turn ends
    "spares its user",  # who is left out of its targets
]
Lasting = Literal["an instant", "a round", "turn starts", "next turn ends", "it attacks", "it rolls", "fight ends"]


@dataclass(frozen=True, slots=True)
class Growth(Strict):
    every: Annotated[Count, "the levels to each step"]
    by: Annotated[Number, "the size of a step"] = 1
    after: Annotated[Number, "the level that the steps are counted from"] = 0
    most: Annotated[Amount | None, "the greatest size that it reaches"] = None

    def of(self, base: int, level: int | None) -> int:
        """With no level known, it is the base."""
        grown = base + self.by * (max((level or 0) - self.after, 0) // self.every if level else 0)
        return grown if self.most is None else max(-self.most, min(grown, self.most))


@dataclass(frozen=True, slots=True)
class Modifier(Strict):
    to: Annotated[str, "a stat, or attack, damage, rank, defense, attackers, saves, checks, skills, dr or resist"]
    amount: Annotated[int, "what it adds"]
    type: Annotated[str, "one of bonus_types; of one type, only the best bonus and the worst penalty count"] = ""
    when: When = ()
    unless: Unless = ()
    grows: Annotated[Growth | None, "how the amount grows with level"] = None
    per: Annotated[str, "in a maneuver, the attacker's stat that multiplies it; only a rank can be negative"] = ""


@dataclass(frozen=True, slots=True)
class Protection(Strict):
    against: Annotated[SomeNames, "the tags of damage, effects and maneuvers that it meets; any one will do"]
    immune: Annotated[bool, "whether they do nothing"] = False
    damage_percent: Annotated[Scale, "the percentage of the damage that it takes"] = 100
    miss_percent: Annotated[Percent, "the percentage of such hits that it ignores"] = 0
    when: When = ()
    unless: Unless = ()


@dataclass(frozen=True, slots=True)
class AttackTag(Strict):
    tag: Annotated[str, "what the attacks count as"]
    when: When = ()
    unless: Unless = ()


@dataclass(frozen=True, slots=True)
class Span(Strict):
    rounds: Annotated[Rounds, "a fixed number of rounds"] = 0
    per_level: Annotated[Rounds, "more for each level; with no level known, it lasts until it is removed"] = 0
    dice: Annotated[str, "dice for more rounds"] = ""
    plus: Annotated[str, "a stat of its bearer that is added, with this trait's own changes"] = ""


@dataclass(frozen=True, slots=True)
class Easing(Strict):
    minutes: Annotated[Minutes, "the rest, at a stretch, that ends it"]
    leaves: Annotated[str, "the condition that then takes its place"] = ""
    one_by_one: Annotated[bool, "whether the rest that ends what it leaves starts only then"] = False


Modifiers = Annotated[tuple[Modifier, ...], Field(max_length=limits.MODIFIERS)]
Renames = Annotated[dict[str, str], Field(max_length=20)]
Reasons = Annotated[dict[str, Sentence], Field(max_length=10)]


@dataclass(frozen=True)
class Tie(Strict):
    conditions: Annotated[Names, "conditions that its bearer counts as having"] = ()
    modifiers: Annotated[Modifiers, "its bearer's numbers; those of several such conditions add up"] = ()
    when: Annotated[Names, "it counts only if all of these hold: attacking, attacked, close and ranged"] = ()
    once: Annotated[bool, "whether the first attack in which it counts ends the condition"] = False


@dataclass(frozen=True)
class Total(Strict):
    parts: Annotated[
        dict[str, Number],
        Field(max_length=6),
        "by stat, how many times it counts. “str or dex” is the better, and attack is the weapon's bonus to hit",
    ]
    modifiers: Annotated[Modifiers, "what else counts, whoever rolls it"] = ()


@dataclass(frozen=True)
class Trait(Strict):
    meaning: Annotated[Sentence, "what players are told; words alone change no number"] = ""
    spellings: Annotated[Names, "other names that can be typed for it"] = ()
    tags: Annotated[Names, "what it counts as besides its name, such as fear, for immunities and saves"] = ()
    modifiers: Annotated[Modifiers, "its bearer's numbers, each with to, amount, type, when, unless and grows"] = ()
    flags: Annotated[tuple[Flag, ...], "what else it does"] = ()
    protections: Annotated[
        tuple[Protection, ...], Field(max_length=limits.MODIFIERS), "what harms its bearer less, or more"
    ] = ()
    attacks_are: Annotated[
        tuple[AttackTag, ...], Field(max_length=limits.MODIFIERS), "tags that its bearer's attacks gain"
    ] = ()
    weapon_dice: Annotated[Renames, "what the dice of its bearer's close weapons become"] = field(default_factory=dict)
    forbids: Annotated[
        dict[str, Sentence], Field(max_length=10), "by an attack's tag, the reason for which it is refused"
    ] = field(default_factory=dict)
    miss_percent: Annotated[Percent, "the percentage of its own hits that miss"] = 0
    concealed_percent: Annotated[Percent, "the percentage of the hits on it that miss"] = 0
    converts_to: Annotated[dict[str, str], "by damage type, the type that damage to its bearer counts as"] = field(
        default_factory=dict
    )
    instead: Annotated[Renames, "by level, what its bearer suffers in its place"] = field(default_factory=dict)
    includes: Annotated[Names, "conditions and traits whose effects it has too"] = ()
    superseded_by: Annotated[Names, "conditions that count in its place"] = ()
    shows: Annotated[Names, "conditions that it includes, and that are listed as its bearer's"] = ()
    ranked: Annotated[bool, "whether a sheet can give it a rank, which is its level"] = False
    in_totals: Annotated[
        dict[str, Number], Field(max_length=4), "by stat, what each rank adds, unless the sheet states that stat"
    ] = field(default_factory=dict)


@dataclass(frozen=True)
class ConditionRule(Trait):
    """A trait that a character bears for a while."""

    lasts: Annotated[Lasting | None, "how long, or until when, if the rules gave it"] = None
    becomes: Annotated[Names, "as it ends, its bearer gains the next of these"] = ()
    becomes_until: Annotated[Lasting | None, "how long that lasts, if not as it usually does"] = None
    mounts: Annotated[Renames, "by a condition that its target has, what an attack gives in its place"] = field(
        default_factory=dict
    )
    eases: Annotated[Easing | None, "the rest that ends it"] = None
    behaves: Annotated[
        dict[str, Count], Field(max_length=10), "as each turn starts, what a d100 up to each number reports"
    ] = field(default_factory=dict)
    listed: Annotated[bool, "whether it is shown among a character's conditions"] = True
    helpful: Annotated[bool, "whether a bare /heal keeps it"] = False
    buff: Annotated[bool, "whether it is a named buff or debuff, which modifiers typed after it replace"] = False
    duration: Annotated[
        Span | None, "how long it lasts when it is given by hand or by a spell, if the line does not say"
    ] = None
    own_level: Annotated[bool, "whether its level is its bearer's, if the line does not say"] = False
    opposite: Annotated[str, "a buff that it cancels, which leaves neither"] = ""
    takes: Annotated[Literal["weapon", "energy"] | None, "what the line must name, to which alone it applies"] = None
    given_as: Annotated[str, "the condition that is given and listed in its place"] = ""
    toward_it: Annotated[Tie | None, "what it does in attacks between its bearer and whoever gave it"] = None
    toward_others: Annotated[Tie | None, "what it does in those with anyone else"] = None
    by_givers_turn: Annotated[bool, "whether lasts counts the turns of whoever gave it"] = False
    mutual: Annotated[str, "the condition that its giver gains, tied to its bearer"] = ""
    needs_action: Annotated[bool, "whether it ends, with what it is tied to, once its bearer cannot act"] = False
    releases: Annotated[bool, "whether every hold between its bearer and its giver then ends"] = False
    loosens: Annotated[Names, "the first of these that its giver has then ends, with its mutual condition"] = ()


@dataclass(frozen=True)
class Maneuver(Trait):
    """A trait of one attack, or of a weapon that is saved with it. Its own modifiers are the attacker's."""

    does: Annotated[tuple[ManeuverFlag, ...], "what else it does"] = ()
    most: Annotated[Count | None, "the highest number that it takes, which multiplies its amounts"] = None
    target_modifiers: Annotated[Modifiers, "the target's, against this attack"] = ()
    stance: Annotated[str, "what the attacker is called until its next turn"] = ""
    stance_modifiers: Annotated[Modifiers, "the attacker's until then"] = ()
    effects: Annotated[tuple[str, ...], Field(max_length=2), "named effects that a hit has too"] = ()
    effects_unless: Annotated[Names, "it has no effects if any of these tags holds"] = ()
    alone: Annotated[bool, "whether it is an attack by itself, which deals no damage"] = False
    verb: Annotated[Sentence, "what replies say that its user does to the target, if its name will not do"] = ""
    action: Annotated[bool, "whether it is no attack, so that /action takes it and it spends nothing"] = False
    aimed: Annotated[bool, "whether there is a roll to hit"] = True
    helps_against: Annotated[Amount | None, "what the roll must reach, if its target is an ally against a foe"] = None
    needs: Annotated[Reasons, "by a tag that must hold, the reason for which it is refused"] = field(
        default_factory=dict
    )
    excuses: Annotated[Names, "conditions of the attacker whose forbids do not stop it"] = ()
    becomes: Annotated[Renames, "by a tag, the maneuver that is made in its place"] = field(default_factory=dict)
    most_by: Annotated[str, "a stat of the attacker that its number cannot pass, if the sheet has it"] = ""
    unasked: Annotated[
        tuple[Names, ...], Field(max_length=4), "an attacker with its dice makes it whenever one of these lists holds"
    ] = ()
    stopped_by: Annotated[Names, "tags of the attack, and immunities of the target, that make it do nothing"] = ()
    worse_by: Annotated[Amount, "the bands by which the damage's result is worse"] = 0
    pushes: Annotated[Amount, "the feet that a win moves the target, and again for each 5 points of margin"] = 0
    target_conditions: Annotated[Names, "conditions that the target counts as having, against this attack"] = ()
    usual_most: Annotated[
        Amount, "above this number, the reply notes that the attacker lacks the trait of its name"
    ] = 0
    at_least: Annotated[str, "a stat of the attacker that the damage, with this maneuver's own, is raised to"] = ""
    feet_per_rank: Annotated[Amount, "for a band of range, where it ends"] = 0
    team: Annotated[
        tuple[Amount, ...], Field(max_length=4), "for a team attack, what 1, 2 or more degrees of the other hits add"
    ] = ()
    recoil_percent: Annotated[Scale, "the percentage of the damage that the attacker resists after a hit"] = 0
    kills_from: Annotated[Amount, "the band of the damage's result, counted from 1, from which it kills"] = 0
    if_resisted: Annotated[Sentence, "what players are then told, unless the attacker has a trait of its name"] = ""


def holds(rule: Modifier | Protection | AttackTag, tags: Set[str]) -> bool:
    return all(map(tags.__contains__, rule.when)) and tags.isdisjoint(rule.unless)
