"""A team attack: everyone rolls to hit, and the strongest hit is resisted once, helped by the others."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from typing import NamedTuple

from bot.rules.attacks import Damage
from bot.rules.attempts import AttackResult, hit_of, resolve_attempt
from bot.rules.characters import Character, TurnPlace
from bot.rules.checks import Roller
from bot.rules.hits import resist
from bot.rules.maneuvers import rank_of, used
from bot.rules.pending import AttackAttempt, Hit
from bot.rules.ruleset import Ruleset

_SPREAD = 5  # of the ranks that can work together
Member = tuple[Character | None, AttackAttempt]


def team_bonuses(ruleset: Ruleset, attempt: AttackAttempt) -> tuple[int, ...]:
    for _, _, each in used(ruleset, attempt.maneuvers):
        if each.team:
            return each.team
    return ()


def team_fault(ruleset: Ruleset, members: Sequence[Member], targets: int) -> str:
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
    ranks = [_rank(swing, hit_of(ruleset, swing, attacker)) for attacker, swing in members]
    if max(ranks) - min(ranks) > _SPREAD:
        return f"In a team attack, the ranks are within {_SPREAD} of each other."
    return ""


class Team(NamedTuple):
    """The hits so far."""

    lead: AttackResult | None = None  # the strongest
    degrees: int = 0  # of the others

    def joined_by(self, made: AttackResult) -> "Team":
        if not (made.resistance and self.lead):
            return self._replace(lead=made) if made.resistance else self
        lead, helper = (made, self.lead) if _strength(made) > _strength(self.lead) else (self.lead, made)
        return Team(lead, self.degrees + (helper.aim.roll.grade if helper.aim else 1))


def _strength(made: AttackResult) -> tuple[int, bool]:
    return _rank(made.attempt, made.hit), made.hit.critical


def _rank(attempt: AttackAttempt, hit: Hit) -> int:
    return hit.bonus if hit.damage else rank_of(attempt.attack) + hit.ranks


def resolve_team(
    ruleset: Ruleset, members: Sequence[Member], target: Character, roller: Roller, now: TurnPlace | None, *, wait: bool
) -> list[AttackResult]:
    """The hit that is resisted comes first."""
    results = [resolve_attempt(ruleset, swing, who, target, roller, now, held=True) for who, swing in members]
    met = target.without(lambda condition: any(condition not in each.after.conditions for each in results))
    team = reduce(Team.joined_by, results, Team())
    if team.lead is None:
        return [each._replace(met=met) for each in results]
    return [resisted(ruleset, team, met, roller, now, wait=wait), *(each for each in results if each is not team.lead)]


def resisted(
    ruleset: Ruleset, team: Team, target: Character, roller: Roller, now: TurnPlace | None = None, *, wait: bool = False
) -> AttackResult:
    lead = team.lead
    assert lead
    more = team_bonuses(ruleset, lead.attempt)[: team.degrees][-1] if team.degrees else 0
    hit = replace(lead.hit, bonus=lead.hit.bonus + more, ranks=lead.hit.ranks + more)
    return lead._replace(hit=hit, resistance=resist(ruleset, hit, target, roller, now, wait=wait), helped_by=more)
