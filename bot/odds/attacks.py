"""The exact odds of an action."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from bot.dice.mean import mean
from bot.odds.enumeration import TooLarge
from bot.odds.results import AttackOdds
from bot.odds.states import MOST_MOVES, Round, TargetStates, expected_visits, hits_in
from bot.rules.actions import Action, swings_of
from bot.rules.attacks import Attack
from bot.rules.attempts import MISS, AttackResult
from bot.rules.characters import Character
from bot.rules.damage import make_damage, with_type
from bot.rules.hits import AFFECTED, RESISTED, EffectStep
from bot.rules.ruleset import UNHARMED, Ruleset
from bot.rules.sheets import Sheet
from grammar.refusal import Refusal
from grammar.rolls import parse_expression

_CHART_STEPS, _CHART_SURE = 30, 0.99
_COMPARED_MOVES, _TYPICAL_MOVES = 30_000, 5_000
_TYPICAL_DICE, _TYPICAL_TOUGHNESS = "1d8+1", 5
TYPICAL_ATTACK = f"{_TYPICAL_DICE} lethal against Toughness {_TYPICAL_TOUGHNESS}"


def attack_odds(
    ruleset: Ruleset, actions: Sequence[Action], target: Character, most: int = MOST_MOVES, *, whole: bool = False
) -> AttackOdds:
    """Unless it must be `whole`, an attack whose losses make too many states gives only its next action."""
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
    return AttackOdds(outcomes, conditions, hits, taken, within, "hit" if len(swings) == 1 else "action")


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


def _next_action(states: TargetStates) -> tuple[dict[str, float], dict[str, float]]:
    """The chance of each outcome being the worst of the action, and of each condition that its effects leave."""
    order = [MISS, RESISTED, UNHARMED, AFFECTED, *list(states.ruleset.outcomes)[1:]]
    order += [
        name for name in states.ruleset.conditions if name not in order
    ]  # which a trait may put in a level's place
    courses = {(0, 0, frozenset[str]()): 1.0}
    for matchup in states.swings(0):
        before, courses = courses, defaultdict(float)
        for (state, worst, gained), share in before.items():
            if states.standings[state].dead:
                courses[state, worst, gained] += share
                continue
            for chance, each, to in states.moves(state, matchup):
                courses[to, max(worst, order.index(each.outcome)), gained | _inflicted(each)] += share * chance
    outcomes, conditions = dict.fromkeys(order, 0.0), defaultdict[str, float](float)
    for (_, worst, gained), share in courses.items():
        outcomes[order[worst]] += share
        for name in gained:
            conditions[name] += share
    by_chance = sorted(conditions.items(), key=lambda pair: (-round(pair[1], 12), pair[0]))
    return _rounded(outcomes.items()), _rounded(by_chance)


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
