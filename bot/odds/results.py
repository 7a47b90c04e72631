"""What the calculations return. This module stays light, because the bot's own process imports it."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from bot.odds.tactics import Tactic


@dataclass(frozen=True, slots=True)
class AttackOdds:
    outcomes: dict[str, float]  # the worst of the next action, leaving out what cannot happen
    conditions: dict[str, float]  # that its effects may give
    expected_hits: dict[str, float | None]  # by milestone; None is never
    expected_actions: dict[str, float | None]
    within: dict[str, list[float]]  # by milestone, the chance of reaching it within 1, 2, 3… of `unit`
    unit: Literal["hit", "action"]
    # Of one swing: what its recoil does to the attacker, and the worse outcome of it and its second strike.
    recoil: dict[str, float] = field(default_factory=dict)
    with_second_strike: dict[str, float] = field(default_factory=dict)


class Estimate(NamedTuple):
    mean: float
    margin: float  # half of the 95% interval
    exact: float | None = None


@dataclass(frozen=True, slots=True)
class Battles:
    """One attack, repeated until the target reaches the system's last milestone. Figures are per battle."""

    count: int
    seed: int
    hits: Estimate
    attacks: Estimate
    marks: dict[str, Estimate]  # by level
    outright: dict[str, Estimate]  # rolls that landed in a milestone's own band


@dataclass(frozen=True, slots=True)
class Fights:
    count: int
    seed: int
    wins: tuple[Estimate, Estimate]
    stalemates: int
    rounds: Estimate
    falls: dict[str, Estimate]  # by name
    tactics: dict[str, Tactic | None]
    ran_out_of_time: bool


class Bin(NamedTuple):
    low: int
    high: int
    chance: float


@dataclass(frozen=True, slots=True)
class RollOdds:
    mean: float
    spread: float
    low: int
    high: int
    histogram: tuple[Bin, ...]
    success: float | None
    explosions: int  # how many in a row were followed; 0 if nothing explodes
