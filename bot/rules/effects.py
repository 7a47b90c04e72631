"""Effects: a save or an opposed check, and what each way that it can go does. Field names are stored as JSON keys."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Annotated

from pydantic import Field

from bot.rules.schema import Amount, Names, Scale, Strict

WORST_DEGREE = 3  # of an Affliction. It lasts a minute, and no save lifts it sooner
_MINUTE = "10"
HALF = 50
POISON = "poison"


@dataclass(frozen=True, slots=True)
class Loss(Strict):
    type: Annotated[str, "one of losses"]
    amount: Annotated[str, "how many points, as a number or dice"] = "1"
    ability: Annotated[str, "the ability that loses them, if that kind is of an ability"] = ""
    of_modifier: Annotated[bool, "whether they are points of its modifier, and not of its score"] = False

    @property
    def name(self) -> str:
        return f"{self.ability} {self.type}".strip()


@dataclass(frozen=True, slots=True)
class Result(Strict):
    damage_percent: Annotated[Scale | None, "the percentage of the damage that is left; 0 stops all that follows"] = (
        None
    )
    gives: Annotated[str, "a condition that the target gains"] = ""
    rounds: Annotated[str, "for how long, as a number or dice; with none, until it is removed"] = ""
    marks: Annotated[str, "a level that is marked"] = ""
    lifts: Annotated[bool, "whether it ends the Affliction that the attack is aimed at"] = False
    drains: Annotated[str, "a stat that is lowered"] = ""
    heals: Annotated[Names, "levels; marks go from the first that has any"] = ()
    cures: Annotated[Amount, "points of a cure, as /heal takes them"] = 0
    points: Annotated[Amount, "how many are marked, drained or healed"] = 0
    losses: Annotated[tuple[Loss, ...], Field(max_length=3), "ability damage, ability drain or negative levels"] = ()


@dataclass(frozen=True, slots=True)
class Effect(Strict):
    stat: Annotated[str, "what the target rolls; with none, it fails without a roll"] = ""
    or_stats: Annotated[Names, "others that it rolls if they are better"] = ()
    dc: Annotated[int | None, "what the roll must reach"] = None
    rank: Annotated[int | None, "in place of a DC, what is added to attacks.effect_base, with any rank_from"] = None
    opposed_by: Annotated[str, "in place of a DC, what the attacker rolls"] = ""
    tags: Annotated[Names, "what it is, such as poison, for immunities and modifiers"] = ()
    success: Annotated[Result | None, "what the target's success does"] = None
    failure: Annotated[
        tuple[Result, ...], Field(max_length=WORST_DEGREE + 1), "what failure does, for each 5 points or part of 5"
    ] = ()
    repeated: Annotated[bool, "whether a save as each of the target's turns ends lifts what it gives"] = False
    cumulative: Annotated[bool, "whether the degrees of a repeated effect add up"] = False
    later: Annotated[Result | None, "what failing the same save again does, a minute later, as with poison"] = None
    overcome_by: Annotated[str, "the save that lifts a repeated effect, if not its stat"] = ""
    rank_from: Annotated[
        str, "the attacker's stat that is its rank, unless a power gives one. With opposed_by = rank, that is rolled"
    ] = ""
    breaks_hold: Annotated[bool, "whether opposed_by is rolled against the DC of the hold that the attacker is in"] = (
        False
    )
    given: Annotated[str, "in a maneuver, a figure that the line may give, which is rolled if it is better"] = ""
    unopposed_if: Annotated[Names, "in a maneuver, conditions with which the target fails without a roll"] = ()

    @property
    def results(self) -> tuple[Result, ...]:
        return tuple(filter(None, (self.success, *self.failure, self.later)))

    def result_of(self, degree: int) -> Result | None:
        """For so many degrees of failure, of which 0 is a success."""
        if not degree:
            return self.success
        return self.failure[:degree][-1] if self.failure else None

    @property
    def scales(self) -> bool:
        """Whether it decides how much of the rest lands, and so comes first."""
        return any(each.damage_percent is not None for each in (self.success, *self.failure, self.later) if each)

    @property
    def steps(self) -> tuple[str, ...]:
        """For each degree of failure, a condition, or several joined by "and"."""
        return tuple(each.gives for each in self.failure)

    @property
    def kind(self) -> str:
        """The feature of a ruleset by which a line would write it."""
        if self.scales:
            return "area" if self.dc is None and self.rank is None and not self.opposed_by else "avoidance"
        if self.repeated:
            return "affliction"
        return "weaken" if any(each.drains and not each.points for each in self.failure) else "infliction"


# The effects that a line can spell out.

AREA = Effect("dodge", success=Result(HALF))  # with no DC or rank, it has the highest rank of the attack

PERCEPTION_AREA = Effect("dodge", success=Result(0))


def avoidance(stat: str, dc: int, *, negates: bool = False, failure: Result | None = None) -> Effect:
    return Effect(stat, dc=dc, success=Result(0 if negates else HALF), failure=(failure,) if failure else ())


def harm(
    stat: str, dc: int, first: Result | None, later: Result | None = None, *, poison: bool = False, halved: bool = False
) -> Effect:
    """A condition or losses, with a save or with none. With `halved`, a success takes half of the losses."""
    halves = tuple(replace(each, amount=f"({each.amount})/2") for each in first.losses) if first and halved else ()
    return Effect(
        stat,
        dc=dc if stat else None,
        tags=(POISON,) * poison,
        success=Result(losses=halves) if halves else None,
        failure=(first,) if first else (),
        later=later,
    )


def affliction(
    stat: str, rank: int, steps: Iterable[str], *, cumulative: bool = False, overcome_by: str = ""
) -> Effect:
    failure = (Result(gives=step, rounds=_MINUTE * (degree == WORST_DEGREE)) for degree, step in enumerate(steps, 1))
    return Effect(
        stat, rank=rank, failure=tuple(failure), repeated=True, cumulative=cumulative, overcome_by=overcome_by
    )


def weaken(stat: str, rank: int, weakens: str) -> Effect:
    """With no points, a drain is what the save fails by, up to the rank, and it fades."""
    return Effect(stat, rank=rank, failure=(Result(drains=weakens),))
