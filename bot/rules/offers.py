"""Follow-ups that a hit earns, such as a wolf's trip. Nothing happens until someone plays the line."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from bot.rules.active_conditions import active_conditions
from bot.rules.attacks import Attack
from bot.rules.attempts import MISS, AttackResult
from bot.rules.characters import Character
from bot.rules.hits import AFFECTED
from bot.rules.matchups import forbidden
from bot.rules.pending import AttackAttempt
from bot.rules.protections import immunity
from bot.rules.ruleset import Offer, Ruleset


class FollowUp(NamedTuple):
    attacker: Character
    target: Character
    name: str
    is_maneuver: bool  # or else a saved weapon


def follow_ups(
    ruleset: Ruleset, strikes: Sequence[AttackResult], cast: Mapping[int, Character], *, is_late: bool
) -> Iterator[FollowUp]:
    """If they are saves that were rolled late, only those count that had not yet landed."""
    for offer in ruleset.offers:
        landed = [
            (each.attacker.id, each.target.id)
            for each in strikes
            if offer.after in each.hit.tags and each.attacker and _lands(each, is_late)
        ]
        for attacker, target in dict.fromkeys(landed):
            is_earned = attacker in cast and landed.count((attacker, target)) >= offer.hits
            if is_earned and not active_conditions(ruleset, cast[target]).dead:
                yield from _offered(ruleset, offer, cast[attacker], cast[target])


def is_follow_up(ruleset: Ruleset, weapon: Attack) -> bool:
    return any(offer.weapons in weapon.tags for offer in ruleset.offers)


def _lands(strike: AttackResult, is_late: bool) -> bool:
    """Damage need only hit. Anything else must take effect."""
    if not strike.hit.damage:
        return strike.outcome == AFFECTED
    return strike.outcome != MISS and not (is_late and strike.aim is None)


def _is_open(ruleset: Ruleset, maneuver: str, attacker: Character, target: Character) -> bool:
    attempt = AttackAttempt("swing", Attack("", ()), maneuvers=((maneuver, 1),))
    return not immunity(ruleset, target, {maneuver}) and not forbidden(ruleset, [attempt], attacker, [target])


def _offered(ruleset: Ruleset, offer: Offer, attacker: Character, target: Character) -> Iterator[FollowUp]:
    if offer.maneuver in ruleset.maneuvers and _is_open(ruleset, offer.maneuver, attacker, target):
        yield FollowUp(attacker, target, offer.maneuver, is_maneuver=True)
    for weapon in attacker.sheet.weapons:
        if offer.weapons in weapon.tags:
            yield FollowUp(attacker, target, weapon.name, is_maneuver=False)
