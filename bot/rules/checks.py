"""Every d20 in the game is a `Check`: named terms, and the totals at which its result changes."""

from bisect import bisect_right
from collections.abc import Hashable, Iterable, Sequence, Set
from typing import Literal, NamedTuple, Protocol

from bot.dice.rolling import Outcome
from bot.rules import limits
from bot.rules.active_conditions import Given
from bot.rules.characters import Character, Terms
from bot.rules.modifiers import NO_TAGS, sum_of
from bot.rules.pending import CalledCheck, Die
from bot.rules.ruleset import UNTYPED, Naturals, Ruleset
from bot.rules.sheets import short_name
from bot.rules.stats import hit_penalty, is_untrained, skill_of, stat_terms, stat_title, stat_value
from grammar.dice_nodes import Expression
from grammar.lexicon import keys

DEGREE = 5
_ABILITIES = keys("ABILITY")
# Which die it is, so that one rolled at the table can stand in for it.
Role = Literal["hit", "confirm", "save", "deciding", "other"]


class Check(NamedTuple):
    stat: str
    terms: Terms
    dc: int | None = None
    cuts: tuple[int, ...] = ()  # rising; each is the lowest total of the next grade
    naturals: Naturals | Literal["attack"] = "none"  # on an attack, a 20 reaches the first cut and a 1 reaches none
    role: Role = "save"
    threat: int = 21  # the lowest face that threatens a critical
    sides: int = 20
    lift: int = 0  # added to a face of this or less
    missing: bool = False  # the sheet lacks the stat, so it counts as 0
    shared: bool = False  # its die is held against a later DC too

    @property
    def modifier(self) -> int:
        return sum_of(self.terms)

    def rolled(self, die: Die) -> "Rolled":
        face = die.face
        if face is None:
            assert die.total is not None
            total = die.total
        else:
            total = face + die.boost + self.modifier + (self.lift if face <= self.lift else 0)
        face = None if face == 1 and die.boost else face  # a hero point's 1 is an 11, and no natural 1
        counted = total + DEGREE if face == 20 and self.naturals == "improve" else total
        grade, best = bisect_right(self.cuts, counted), len(self.cuts)
        if self.naturals in ("decide", "extremes") and face == 20:
            grade = best
        elif self.naturals == "extremes" and face == 1:
            grade = 0
        elif self.naturals == "decide" and face == 1:
            grade = min(grade, max(best - 1, 0))
        elif self.naturals == "attack" and face in (1, 20):
            grade = max(grade, 1) if face == 20 else 0
        return Rolled(self, die, total, counted - (self.dc or 0), grade)


class Rolled(NamedTuple):
    check: Check
    die: Die
    total: int
    margin: int  # over the DC, with what a natural 20 improves
    grade: int  # how many of the cuts it reached

    @property
    def failures(self) -> int:
        """How many of the cuts it fell short of."""
        return len(self.check.cuts) - self.grade

    @property
    def succeeds(self) -> bool:
        return not self.failures

    @property
    def threatens(self) -> bool:
        return (self.die.face or 0) >= self.check.threat


TOSS = Check("tie", (), 2, (2,), role="other", sides=2)  # settles an opposed check that nothing else does


class Throw(Hashable, Protocol):
    """Dice other than a check's, whose totals matter."""

    @property
    def parts(self) -> tuple[Expression, ...]: ...

    def effect(self, outcomes: Sequence[Outcome]) -> Hashable:
        """Equal for two falls of the parts that the rules cannot tell apart."""


class Roller(Protocol):
    """Where the rules get their dice. Play rolls them, and the odds try every way that they can fall."""

    def roll(self, check: Check) -> Rolled: ...

    def total(self, dice: str) -> int: ...

    def throw(self, throw: Throw) -> Sequence[Outcome]: ...


def rolled_rounds(dice: str, roller: Roller) -> int | None:
    """None if there are no dice, so that it lasts until it is removed."""
    return min(max(roller.total(dice), 1), limits.ROUNDS) if dice else None


def degrees(margin: int) -> int:
    """Of success: one, and one more for each full 5. Of failure, as a negative number: one for each 5 or part of 5."""
    return margin // DEGREE + (margin >= 0)


def is_save(ruleset: Ruleset, stat: str) -> bool:
    return stat == "toughness" or stat in ruleset.checks.saves


def fails_unrolled(ruleset: Ruleset, character: Character, task: CalledCheck) -> bool:
    return ruleset.checks.untrained == "fails" and task.bonus is None and is_untrained(ruleset, character, task.stat)


def roll_called(
    ruleset: Ruleset, character: Character, task: CalledCheck, roller: Roller, role: Role = "deciding"
) -> Rolled:
    stat, tags = task.stat, ruleset.tags_of(task.condition).union(task.tags)
    if named := ruleset.checks.named.get(stat):
        lacks = named.else_stat and stat_value(character.sheet, named.stat) is None
        stat, tags = named.else_stat if lacks else named.stat, tags | {task.stat}
    extras = [("modifier", task.modifier)]
    if stat == "toughness":  # a check has no damage type, so only a penalty against all damage counts
        extras.append((ruleset.roll.penalty_name, hit_penalty(ruleset, character, UNTYPED)))
    if step := ruleset.checks.by_size.get(stat):
        is_total = stat in character.sheet.stats or task.bonus is not None  # which holds its usual size already
        extras.append(("size", step * sum_of(stat_terms(ruleset, character, "size")[is_total:])))
    terms = (*(each for each in extras if each[1]), *task.terms)
    check = stat_check(ruleset, character, stat, task.dc, terms, tags=tags)._replace(role=role)
    if task.bonus is not None:
        check = check._replace(terms=((stat_title(stat), task.bonus), *check.terms[1:]), missing=False)
    return check.rolled(Die(task.takes)) if task.takes else roller.roll(check)


def general_names(ruleset: Ruleset, stat: str) -> list[str]:
    """What a modifier can be to, besides the stat itself, and count on a roll of it."""
    if is_save(ruleset, stat):
        return ["saves"] if stat == "toughness" else ["saves", "other saves"]
    if stat == "initiative" or short_name(stat) in _ABILITIES:
        return ["checks"]
    return ["checks", "skills", *{skill_of(ruleset, stat)} - {stat}]


def stat_check(
    ruleset: Ruleset,
    character: Character,
    stat: str,
    dc: int | None,
    extras: Terms = (),
    *,
    tags: Set[str] = NO_TAGS,
    given: Iterable[Given] = (),
) -> Check:
    """`tags` say what it is against, and `given` are the modifiers of an attack's maneuvers."""
    naturals = ruleset.checks.save_naturals if is_save(ruleset, stat) else ruleset.checks.naturals
    terms = stat_terms(ruleset, character, stat, tags, general_names(ruleset, stat), given)
    return Check(
        stat,
        terms + extras,
        dc,
        () if dc is None else (dc,),
        ruleset.roll.naturals if stat == "toughness" else naturals,
        missing=stat not in ruleset.totals
        and all(stat_value(character.sheet, each) is None for each in (stat, ruleset.falls_back_on.get(stat, ""))),
    )
