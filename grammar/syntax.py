"""What a line means. Two readings of a line are one meaning if these values are equal."""

from dataclasses import field
from typing import Literal

from grammar.dice_nodes import Expression, Roll
from grammar.phrases import Phrase
from grammar.spans import Span, whole
from grammar.text import name_key
from grammar.values import immutable

Me = Literal["me"]
Terms = tuple[tuple[str, int], ...]
_NOWHERE = whole("")


@immutable
class Name:
    """A character, a group or a title, as it was typed. In quotes, it is exact."""

    text: str = ""
    quoted: bool = False
    at: Span = field(default=_NOWHERE, compare=False)

    @property
    def key(self) -> str:
        return name_key(self.text)

    def __bool__(self) -> bool:
        return bool(self.text)


Names = tuple[Name, ...]


@immutable
class Duration:
    length: str  # a number, or dice
    unit: str


@immutable
class Stat:
    """A number for a sheet. A `value` of None clears it."""

    name: str
    value: int | None
    signed: bool = False
    relative: bool = False  # += or -=
    bypass: str = ""
    at: Span = field(default=_NOWHERE, compare=False)


@immutable
class SheetFlag:
    name: str
    on: bool = True
    at: Span = field(default=_NOWHERE, compare=False)


SheetEntry = Stat | SheetFlag


@immutable
class TypedLoss:
    name: str  # as in "str damage", "str score damage" and "negative level"
    amount: str  # a number, or dice. In /heal, none is all of it


@immutable
class Call:
    """A save that an attack calls for, and what hangs on it."""

    kind: Literal["half", "negates", "or", "affliction", "weaken"]
    save: str
    number: int  # the DC, or the rank of an Affliction or a Weaken
    steps: tuple[str, ...] = ()  # the condition of each degree, or the stat that is weakened
    duration: Duration | None = None
    losses: tuple[TypedLoss, ...] = ()  # in place of a condition. They may have no save
    halved: bool = False  # by a success
    poison: bool = False
    later: "Call | None" = None  # the second save
    overcome_by: str = ""  # the save that lifts an Affliction


SNEAK_ATTACK = "sneak attack"  # the one maneuver whose dice a line can give


@immutable
class UsesLine:
    """So many charges, so many a day, or one every so often."""

    count: int = 1
    daily: bool = False
    every: Duration | None = None


@immutable
class SwingLine:
    """What a line says of one swing. A saved weapon supplies whatever it leaves out."""

    weapon: str = ""  # a saved one
    name: str = ""  # of an attack that is typed out, or words that only describe a saved one
    count: int = 1
    damage: Expression | None = None  # its own
    added: tuple[Expression, ...] = ()
    type: str | None = None
    tags: tuple[str, ...] = ()
    reach: str | None = None
    calls: tuple[Call, ...] = ()
    hit: tuple[int, ...] = ()  # in place of a saved weapon's
    adjustments: tuple[int, ...] = ()
    threat: int | None = None
    multiplier: int | None = None
    critical: int | None = None  # what a critical adds, as True20 gives it
    maneuvers: Terms = ()  # each with its number, or 0 if it takes none
    switches: frozenset[str] = frozenset()
    penetrating: int | None = None  # with no rank of its own, it is a switch
    save: int = 0
    uses: UsesLine | None = None  # only of a weapon that is being saved
    resisted_by: str = ""  # the save against its damage, in place of Toughness
    feet: int | None = None  # to its target
    increment: int | None = None  # of its range, in feet
    dice: str = ""  # of its sneak attack
    is_contest: bool = False  # a maneuver such as a trip is the whole of it

    @property
    def is_empty(self) -> bool:
        return not (self.weapon or self.damage or self.calls or self.is_contest)


@immutable
class AttackLine:
    swings: tuple[SwingLine, ...]
    targets: Names = ()
    attackers: Names = ()
    entries: tuple[SheetEntry, ...] = ()  # of a target who is described on the spot
    hidden: bool = False  # that target
    face: int | None = None  # of the attack die
    faces: tuple[int, ...] = ()
    settings: Terms = ()  # total, confirm, battles and seed
    switches: frozenset[str] = frozenset()  # anyway and compare
    note: str = ""
    foe: Name | None = None  # against whom it helps its target. Only /action can name one
    paired: bool = False  # each swing is by the attacker in its place, as in "ray by Ann and punch by Bo"
    theirs: str = ""  # the target's power, condition or object that it is aimed at
    hit_total: int | None = None  # the finished roll to hit, in place of its die
    given: Terms = ()  # figures that are on no sheet, such as that object's Toughness
    may_be_own_die: bool = field(default=False, compare=False)  # an entered roll is worded as the roll to hit might be

    @property
    def gives_roll_to_hit(self) -> bool:
        return bool(self.face or self.hit_total)


@immutable
class CastLine:
    spell: str
    caster: Name | None = None
    targets: Names = ()
    on_self: bool = False
    subject: str = ""  # the weapon, the energy or the ability that it is for
    level: int | None = None  # the caster's
    dc: int | None = None
    slot: int | None = None
    type: str | None = None
    hit: int | None = None
    adjustments: tuple[int, ...] = ()
    maneuvers: tuple[str, ...] = ()
    switches: frozenset[str] = frozenset()  # anyway, autohit and crit
    face: int | None = None  # of the attack die
    faces: tuple[int, ...] = ()
    settings: Terms = ()  # total, battles and seed
    note: str = ""
    dice: Expression | None = None
    lasts: Duration | None = None
    restated: frozenset[str] = frozenset()  # the spell's save, what that does, and the energy of its dice
    may_be_own_die: bool = field(default=False, compare=False)


@immutable
class WeaponLine:
    """A weapon, as its one swing, or a routine, as the swings of saved weapons."""

    names: Names
    name: str
    swings: tuple[SwingLine, ...]
    is_routine: bool = False


@immutable
class Owner:
    user: int | Me | None


@immutable
class SheetLine:
    names: Names
    entries: tuple[SheetEntry, ...] = ()
    weapon: SwingLine | None = None  # True20 gives a minion one attack, with no name
    copies: int | None = None
    source: Name | None = None
    rename: Name | None = None
    owner: Owner | None = None
    hidden: bool | None = None
    offstage: bool | None = None


@immutable
class NamesLine:
    """Characters, and perhaps a few words about them."""

    names: Names = ()
    words: Names = ()
    anyway: bool = False
    note: str = ""


@immutable
class ActionLine:
    names: Names
    action: str  # or the condition that is shaken off
    shakes_off: bool = False
    anyway: bool = False
    targets: Names = ()
    condition: str = ""  # that it is to heal
    faces: tuple[int, ...] = ()
    with_a_point: bool = False
    purpose: Name = Name()  # the rest of the line


@immutable
class HealingLine:
    """A Healing power. With no rank, it is the one on its user's sheet."""

    rank: int | None
    users: Names = ()
    faces: tuple[int, ...] = ()


@immutable
class MarksLine:
    names: Names
    marks: Terms  # levels or conditions, or "hit", each with its count
    losses: tuple[TypedLoss, ...] = ()
    cure: Expression | None = None
    energy: str = ""  # of the cure
    power: HealingLine | None = None


@immutable
class RestLine:
    names: Names
    rounds: int


@immutable
class Ending:
    """When a condition ends, other than after so many rounds."""

    until: Literal["turn starts", "next turn ends", "turn ends", "fight ends"]
    whose: Name | Literal["its own", "whoever is up"] = "its own"


@immutable
class TypedModifier:
    to: str
    amount: int
    type: str = ""


@immutable
class ConditionLine:
    names: Names
    conditions: Names  # none, if the modifiers have no name
    modifiers: tuple[TypedModifier, ...] = ()
    lasts: Duration | Ending | None = None
    level: int | None = None
    subject: str = ""  # the weapon or the energy that a buff is for
    losses: tuple[TypedLoss, ...] = ()


@immutable
class CheckLine:
    names: Names = ()
    stat: Name = field(default_factory=Name)
    dc: int | None = None
    modifier: int | None = None
    faces: tuple[int, ...] = ()
    total: int | None = None
    takes: int | None = None  # 10 or 20, in place of the die
    condition: str = ""  # that a failure gives
    duration: Duration | None = None
    secret: bool = False
    label: str = ""
    helpers: Names = ()
    opponents: Names = ()
    opposing: Name = field(default_factory=Name)  # the stat that they roll
    passive: bool = False  # their die counts as 10
    effort: bool = False
    spare: bool = False  # a reroll uses Luck, and no point
    bonus: int | None = None  # in place of the sheet's
    opposing_bonus: int | None = None


@immutable
class Entrant:
    """A name in a list, with its own number: an initiative, or how many there are."""

    name: Name
    number: int | None = None
    together: bool = False


@immutable
class EntrantsLine:
    entrants: tuple[Entrant, ...] = ()
    together: bool = False  # said first, and so of every group


@immutable
class FightLine:
    sides: tuple[tuple[Entrant, ...], ...]
    settings: Terms = ()


@immutable
class UndoLine:
    count: int | None
    entry: int | None


@immutable
class LogLine:
    count: int | None
    full: bool


@immutable
class ImportLine:
    clash: str | None
    hidden: bool


@immutable
class GmLine:
    change: str
    users: tuple[int | Me, ...]


@immutable
class RuleLine:
    name: Name
    value: Name


@immutable
class CampaignLine:
    """A campaign, by its name, its channel or its id."""

    name: Name
    channel: int | None = None
    id: int | None = None
    confirmed: bool = False


@immutable
class RollLine:
    roll: Roll  # its macro and stats are still words
    by: Phrase | None = None  # what follows "by" in its label


@immutable
class MacroLine:
    name: Span
    roll: Roll
