"""A distance in an attack's line, as the band of range that it falls in."""

from dataclasses import replace

from bot.rules.attacks import Attack, reach_of
from bot.rules.maneuvers import rank_of, used
from bot.rules.ruleset import Ruleset
from grammar.refusal import Refusal

_WITHIN_REACH = 5  # feet


def at_range(ruleset: Ruleset, attack: Attack, feet: int | None) -> Attack:
    """An attack that does not say what it is, is ranged if it has a band."""
    named = [name for name, _, each in used(ruleset, attack.maneuvers) if each.feet_per_rank]
    if len(named) + (feet is not None) > 1:
        raise Refusal("Give one range: a distance, or a band such as long range.", example="")
    if not named and (feet is None or feet <= _WITHIN_REACH or attack.reach == "perception"):
        return attack
    if reach_of(attack) == "close":
        raise Refusal(
            "That is a close attack, so such a target is out of range. Add “ranged” if it is not.", example=""
        )
    attack = attack if reach_of(attack) else replace(attack, reach="ranged")
    if feet is None:
        return attack
    rank = max(rank_of(attack), 1)
    bands = sorted((each.feet_per_rank * rank, name) for name, each in ruleset.maneuvers.items() if each.feet_per_rank)
    band = next((name for most, name in bands if feet <= most), None)
    if band is None:
        raise Refusal(f"That is out of range: rank {rank} reaches {max(bands, default=(0,))[0]:,} feet.", example="")
    return replace(attack, maneuvers=(*attack.maneuvers, (band, 1)))
