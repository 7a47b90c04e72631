"""A team attack: everyone rolls to hit, and the strongest hit is resisted once, helped by the others."""

from collections.abc import Sequence
from dataclasses import replace

from bot.rules.attacks import Damage
from bot.rules.attempts import AttackResult, resolve_attempt
from bot.rules.characters import Character, TurnPlace
from bot.rules.checks import Roller, degrees
from bot.rules.hits import resist
from bot.rules.maneuvers import rank_of, used
from bot.rules.pending import AttackAttempt
from bot.rules.ruleset import Ruleset

_SPREAD = 5  # of the ranks that can work together
Member = tuple[Character | None, AttackAttempt]


def team_bonuses(ruleset: Ruleset, attempt: AttackAttempt) -> tuple[int, ...]:
    return next((each.team for _, _, each in used(ruleset, attempt.maneuvers) if each.team), ())


def team_fault(members: Sequence[Member], targets: int) -> str:
    """Why these cannot attack as a team, if they cannot."""
    attackers, attacks = {attacker and attacker.id for attacker, _ in members}, [each.attack for _, each in members]
    if len(attackers) < max(len(members), 2) or targets > 1:
        return "A team attack is one swing each, by two or more attackers, at one target. Name them with by."
    forms = {
        tuple((each.kind, each.resisted_by if isinstance(each, Damage) else each.stat) for each in attack.effects[-1:])
        for attack in attacks
    }
    if len(forms) > 1:
        return "In a team attack, everyone has the same effect and the same resistance."
    ranks = list(map(rank_of, attacks))
    return f"In a team attack, the ranks are within {_SPREAD} of each other." * (max(ranks) - min(ranks) > _SPREAD)


def resolve_team(
    ruleset: Ruleset, members: Sequence[Member], target: Character, roller: Roller, now: TurnPlace | None, *, wait: bool
) -> list[AttackResult]:
    """The hit that is resisted comes first."""
    results = [resolve_attempt(ruleset, swing, who, target, roller, now, held=True) for who, swing in members]
    hits = [each for each in results if each.resistance]
    met = target.without(lambda condition: any(condition not in each.after.conditions for each in results))
    if not hits:
        return [each._replace(met=met) for each in results]
    lead = max(hits, key=lambda each: (rank_of(each.attempt.attack) + each.hit.ranks, each.hit.critical))
    helped = sum(max(degrees(each.aim.roll.margin), 1) if each.aim else 1 for each in hits if each is not lead)
    more = team_bonuses(ruleset, lead.attempt)[:helped][-1] if helped else 0
    hit = replace(lead.hit, bonus=lead.hit.bonus + more, ranks=lead.hit.ranks + more)
    resisted = lead._replace(hit=hit, resistance=resist(ruleset, hit, met, roller, now, wait=wait), helped_by=more)
    return [resisted, *(each for each in results if each is not lead)]
