"""A distance in an attack's line, as the band of range that it falls in, or as so many range increments."""

from dataclasses import replace

from bot.rules.attacks import Attack, reach_of
from bot.rules.maneuvers import rank_of, used
from bot.rules.ruleset import Ruleset
from grammar.printer import printed
from grammar.refusal import Choice, Refusal
from grammar.syntax import AttackLine

_WITHIN_REACH = 5  # feet
_MOST_INCREMENTS = 10


def range_penalty(ruleset: Ruleset, line: AttackLine, attack: Attack, feet: int) -> int:
    """Where range has no bands."""
    if "range" in ruleset.attacks.features or feet <= _WITHIN_REACH:
        return 0
    if not (attack.increment and attack.hit and ruleset.attacks.range_penalty):
        message = "A distance counts only for a weapon with a roll to hit and a range increment, such as range 60."
        choices = [_by_hand(line, steps * ruleset.attacks.range_penalty) for steps in range(3 if attack.hit else 1)]
        raise Refusal(f"{message} Give the penalty for it instead, as in -2 to hit.", choices=choices)
    if feet > attack.increment * _MOST_INCREMENTS:
        raise Refusal(f"That is out of range: nothing reaches past {_MOST_INCREMENTS} increments.", example="")
    return (feet - 1) // attack.increment * ruleset.attacks.range_penalty


def _by_hand(line: AttackLine, penalty: int) -> Choice:
    more = (penalty,) if penalty else ()
    swings = tuple(replace(each, feet=None, adjustments=each.adjustments + more) for each in line.swings)
    return Choice(f"{penalty} to hit" if penalty else "No penalty", printed(replace(line, swings=swings)))


def at_range(ruleset: Ruleset, attack: Attack, feet: int | None) -> Attack:
    """An attack that does not say what it is, is ranged if it has a band."""
    named = [name for name, _, each in used(ruleset, attack.maneuvers) if each.feet_per_rank]
    if len(named) + (feet is not None) > 1:
        raise Refusal("Give one range: a distance, or a band such as long range.", example="")
    if not named and (feet is None or feet <= _WITHIN_REACH or attack.reach == "perception"):
        return attack
    if attack.increment and "range" not in ruleset.attacks.features:  # a dagger that has one is thrown
        return replace(attack, reach="ranged")
    if reach_of(attack) == "close":
        raise Refusal(
            "That is a close attack, so such a target is out of range. Add “ranged” if it is not.", example=""
        )
    attack = attack if reach_of(attack) else replace(attack, reach="ranged")
    if feet is None or "range" not in ruleset.attacks.features:
        return attack
    rank = max(rank_of(attack), 1)
    bands = sorted((each.feet_per_rank * rank, name) for name, each in ruleset.maneuvers.items() if each.feet_per_rank)
    band = next((name for most, name in bands if feet <= most), None)
    if band is None:
        raise Refusal(f"That is out of range: rank {rank} reaches {max(bands, default=(0,))[0]:,} feet.", example="")
    return replace(attack, maneuvers=(*attack.maneuvers, (band, 1)))
