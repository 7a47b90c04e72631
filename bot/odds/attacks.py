"""The exact odds of an action."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial

from bot.dice.mean import mean
from bot.odds.enumeration import TooLarge, Ways
from bot.odds.results import AttackOdds
from bot.odds.states import MOST_MOVES, Round, TargetStates, expected_visits, hits_in
from bot.rules.actions import Action, recoil, second_strike, swings_of
from bot.rules.attacks import Attack
from bot.rules.attempts import MISS, AttackResult, resolve_attempt
from bot.rules.characters import Character
from bot.rules.checks import Roller
from bot.rules.damage import make_damage, with_type
from bot.rules.hits import AFFECTED, RESISTED, EffectStep
from bot.rules.maneuvers import used
from bot.rules.pending import AttackAttempt
from bot.rules.ruleset import UNHARMED, Ruleset
from bot.rules.sheets import Sheet
from bot.rules.teams import Team, resisted, team_bonuses
from grammar.refusal import Refusal
from grammar.rolls import parse_expression

Chances = dict[str, float]
_CHART_STEPS, _CHART_SURE = 30, 0.99
_COMPARED_MOVES, _TYPICAL_MOVES = 30_000, 5_000
_TYPICAL_DICE, _TYPICAL_TOUGHNESS = "1d8+1", 5
TYPICAL_ATTACK = f"{_TYPICAL_DICE} lethal against Toughness {_TYPICAL_TOUGHNESS}"


def attack_odds(
    ruleset: Ruleset, actions: Sequence[Action], target: Character, most: int = MOST_MOVES, *, whole: bool = False
) -> AttackOdds:
    """Unless it must be `whole`, an attack whose losses make too many states gives only its next action."""
    if team_bonuses(ruleset, actions[0].swings[0]):
        return AttackOdds(*_as_a_team(ruleset, actions, target), {}, {}, {}, "hit")
    states = TargetStates(ruleset, actions, target, most)
    swings = [swing for action in actions for swing in action.swings]
    outcomes, conditions = _next_action(states)
    hits, taken, within = dict[str, float | None](), dict[str, float | None](), {}
    for milestone in ruleset.milestones if any(swing.attack.damage for swing in swings) else ():
        try:
            rounds = states.rounds(milestone)
        except TooLarge:
            if whole or not states.takes_points:
                raise
            break
        visits = expected_visits(rounds)
        taken[milestone] = None if visits is None else float(sum(visits.values()))
        hits[milestone] = (
            None if visits is None else float(sum(times * hits_in(rounds[state]) for state, times in visits.items()))
        )
        within[milestone] = _within(rounds, by_hits=len(swings) == 1)
    sequels = _sequels(ruleset, actions, target)
    return AttackOdds(outcomes, conditions, hits, taken, within, "hit" if len(swings) == 1 else "action", *sequels)


def compared_odds(
    contests: list[tuple[Ruleset, list[Action]]], target: Character, current: str
) -> dict[str, AttackOdds]:
    """By system. One that the campaign does not play is left out if it would be slow."""
    found = {}
    for ruleset, actions in contests:
        try:
            most = MOST_MOVES if ruleset.name == current else _COMPARED_MOVES
            found[ruleset.name] = attack_odds(ruleset, actions, target, most, whole=True)
        except Refusal:
            if ruleset.name == current:
                raise
    return found


def typical_odds(before: Ruleset, after: Ruleset) -> tuple[AttackOdds, AttackOdds]:
    return _typical(before), _typical(after)


def _typical(ruleset: Ruleset) -> AttackOdds:
    """Of only the next attack, if the rest would be slow."""
    attack = with_type(ruleset, Attack("", (make_damage(parse_expression(_TYPICAL_DICE), mean, "lethal"),)))
    actions = [Action(None, tuple(swings_of(attack)))]
    target = Character(0, "", Sheet({"toughness": _TYPICAL_TOUGHNESS}))
    try:
        return attack_odds(ruleset, actions, target, _TYPICAL_MOVES)
    except TooLarge:
        return AttackOdds(*_next_action(TargetStates(ruleset, actions, target)), {}, {}, {}, "hit")


def _mildest_first(ruleset: Ruleset) -> list[str]:
    """With the conditions, which a trait may put in a level's place."""
    return list(dict.fromkeys([MISS, RESISTED, UNHARMED, AFFECTED, *list(ruleset.outcomes)[1:], *ruleset.conditions]))


def _next_action(states: TargetStates) -> tuple[Chances, Chances]:
    """The chance of each outcome being the worst of the action, and of each condition that its effects leave."""
    order, courses = _mildest_first(states.ruleset), {(0, 0, frozenset[str]()): 1.0}
    for matchup in states.swings(0):
        before, courses = courses, defaultdict(float)
        for (state, worst, gained), share in before.items():
            if states.standings[state].dead:
                courses[state, worst, gained] += share
                continue
            for chance, each, to in states.moves(state, matchup):
                courses[to, max(worst, order.index(each.outcome)), gained | _inflicted(each)] += share * chance
    return _tallied(states.ruleset, ((share, order[worst], gained) for (_, worst, gained), share in courses.items()))


def _tallied(ruleset: Ruleset, courses: Iterable[tuple[float, str, Iterable[str]]]) -> tuple[Chances, Chances]:
    """Each course has its chance, its outcome and the conditions that it gives."""
    outcomes, conditions = dict.fromkeys(_mildest_first(ruleset), 0.0), defaultdict[str, float](float)
    for share, outcome, gained in courses:
        outcomes[outcome] += share
        for name in gained:
            conditions[name] += share
    by_chance = sorted(conditions.items(), key=lambda pair: (-round(pair[1], 12), pair[0]))
    return _rounded(outcomes.items()), _rounded(by_chance)


def _as_a_team(ruleset: Ruleset, actions: Sequence[Action], target: Character) -> tuple[Chances, Chances]:
    """Teams with the same lead and the same help are worked out once, so a large one costs little."""
    ways, teams, courses = Ways(), [(1.0, Team())], list[tuple[float, str, Iterable[str]]]()
    enough = len(team_bonuses(ruleset, actions[0].swings[0]))
    for attacker, [swing] in actions:
        tries = ways.of(partial(resolve_attempt, ruleset, swing, attacker, target, held=True))
        alike: dict[object, tuple[float, Team]] = {}
        for share, team in ((share * chance, team.joined_by(made)) for share, team in teams for chance, made in tries):
            key = team.lead and (team.lead.hit, team.lead.aim and team.lead.aim.roll.grade, min(team.degrees, enough))
            alike[key] = share + alike.get(key, (0.0,))[0], team
        teams = list(alike.values())
    for share, team in teams:
        results = ways.of(partial(resisted, ruleset, team, target)) if team.lead else []
        courses += [(share * chance, each.outcome, _inflicted(each)) for chance, each in results] or [(share, MISS, ())]
    return _tallied(ruleset, courses)


def _sequels(ruleset: Ruleset, actions: Sequence[Action], target: Character) -> tuple[Chances, Chances]:
    """For the first swing: the outcomes of its recoil, and those of the swing and its second strike together."""
    attacker, (swing, *_) = actions[0]
    maneuvers = [each for _, _, each in used(ruleset, swing.maneuvers)]

    def recoiling(dice: Roller) -> str:
        made = resolve_attempt(ruleset, swing, attacker, target, dice)
        back = attacker and recoil(ruleset, made, attacker, dice, None, wait=False)
        return back.outcome if back else MISS

    def striking_twice(dice: Roller) -> str:
        made = resolve_attempt(ruleset, swing, attacker, target, dice)
        due = second_strike(ruleset, made)
        if not (due and due.again):
            return made.outcome
        later = resolve_attempt(ruleset, AttackAttempt("swing", due.again), None, made.after, dice)
        return max(made.outcome, later.outcome, key=_mildest_first(ruleset).index)

    def outcomes(play: Callable[[Roller], str]) -> Chances:
        return _tallied(ruleset, ((chance, outcome, ()) for chance, outcome in Ways().of(play)))[0]

    return (
        outcomes(recoiling) if any(each.recoil_percent for each in maneuvers) else {},
        outcomes(striking_twice) if any("strikes again" in each.does for each in maneuvers) else {},
    )


def _inflicted(each: AttackResult) -> set[str]:
    steps = each.resistance.steps if each.resistance else ()
    effects = [step for step in steps if isinstance(step, EffectStep)]
    lost = {name for step in effects for each in step.lost for name in (each.loss.name, *each.brings)}
    return lost | {step.condition.name for step in effects if step.condition and step.worse}


def _rounded(chances: Iterable[tuple[str, float]]) -> dict[str, float]:
    return {name: round(chance, 12) for name, chance in chances if chance}


def _within(rounds: Mapping[int, Round], *, by_hits: bool) -> list[float]:
    """The chance of having reached the milestone after 1, 2, 3… actions. `by_hits` counts only those that hit."""
    onward = {
        state: _given_a_hit(state, action) if by_hits else list(action.onward.items())
        for state, action in rounds.items()
    }
    short, curve = dict.fromkeys(list(rounds)[:1], 1.0), list[float]()
    while len(curve) < _CHART_STEPS and (not curve or curve[-1] < _CHART_SURE):
        before, short = short, defaultdict(float)
        for state, share in before.items():
            for to, chance in onward[state]:
                short[to] += share * chance
        curve.append(max(0.0, round(1 - sum(short.values()), 12)))
    return curve


def _given_a_hit(state: int, action: Round) -> list[tuple[int, float]]:
    hitting = hits_in(action)
    if not hitting:
        return [(state, 1.0)]
    onward = dict(action.onward)
    if hitting < 1 - 1e-12:
        onward[action.idle] -= 1 - hitting
    return [(to, chance / hitting) for to, chance in onward.items()]
