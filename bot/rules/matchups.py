"""What an attack's maneuvers come to against one target: which are refused, do nothing, or come unasked."""

from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from bot.rules.active_conditions import active_conditions
from bot.rules.attacks import reach_of
from bot.rules.characters import Character, Condition, Terms
from bot.rules.maneuvers import attack_tags, dice_for, used
from bot.rules.modifiers import sum_of
from bot.rules.pending import AttackAttempt
from bot.rules.protections import facing, immunity
from bot.rules.ruleset import Ruleset
from bot.rules.stats import stat_terms
from bot.rules.ties import as_met
from bot.rules.traits import Maneuver
from grammar.lexicon import keys

_MUCH_LARGER = 2  # sizes


class Matchup(NamedTuple):
    """An attempt and its two sides, as they count in it."""

    attempt: AttackAttempt
    attacker: Character | None
    target: Character
    idle: dict[str, str]  # each maneuver, or critical, that does nothing, and why


def sides(attempt: AttackAttempt) -> tuple[set[str], set[str]]:
    """What a tie can ask of the attacker's part in an attack, and of the target's."""
    reach = reach_of(attempt.attack) or "close"
    return {"attacking", reach}, {"attacked", reach}


def is_action(ruleset: Ruleset, attempt: AttackAttempt) -> bool:
    return bool(attempt.maneuvers) and any(each.action for _, _, each in used(ruleset, attempt.maneuvers))


def _met(
    ruleset: Ruleset, attempt: AttackAttempt, attacker: Character | None, target: Character
) -> tuple[Character | None, Character]:
    mine, theirs = sides(attempt)
    return attacker and as_met(ruleset, attacker, target, mine), as_met(ruleset, target, attacker, theirs)


def _tags(ruleset: Ruleset, attempt: AttackAttempt, attacker: Character | None, target: Character) -> set[str]:
    """The attack's own, and those that take both sides to tell."""
    own, theirs = active_conditions(ruleset, attacker).flags if attacker else {}, active_conditions(ruleset, target)
    sizes = [sum_of(stat_terms(ruleset, each, "size")) if each else 0 for each in (attacker, target)]
    holding = {
        "no dodge": "no dodge" in theirs.flags or "denies dodge" in own,
        "concealment": concealment(ruleset, attempt, attacker, target)[0],
        "much larger": sizes[1] - sizes[0] >= _MUCH_LARGER,
    }
    return {*facing(ruleset, target, attack_tags(ruleset, attempt, attacker)), *filter(holding.get, holding)}


def concealment(
    ruleset: Ruleset, attempt: AttackAttempt, attacker: Character | None, target: Character
) -> tuple[int, str]:
    """The worst chance of a miss. An attack with no roll to hit has already hit, unless told."""
    state = active_conditions(ruleset, attacker) if attacker else None
    if (attempt.hit is None and not attempt.maneuvers) or (state and "ignores concealment" in state.flags):
        return 0, ""
    chances = [(each.miss_percent, name) for name, _, each in used(ruleset, attempt.maneuvers)]
    if attempt.hit is not None:
        chances += [active_conditions(ruleset, target).concealment, *([state.misses] if state else [])]
    worst = max(chances, default=(0, ""))
    return (0, "") if worst[0] and attempt.hit is None and "area" in attack_tags(ruleset, attempt, None) else worst


def matched(ruleset: Ruleset, attempt: AttackAttempt, attacker: Character | None, target: Character) -> Matchup:
    attacker, target = _met(ruleset, attempt, attacker, target)
    idle = {"critical": why} if attempt.critical and (why := immunity(ruleset, target, {"critical"})) else {}
    unasked = [name for name in ruleset.unasked if dice_for(name, attacker)] if attacker else []
    if not (attempt.maneuvers or unasked):
        return Matchup(replace(attempt, critical=False) if idle else attempt, attacker, target, idle)
    tags = _tags(ruleset, attempt, attacker, target)
    named = {_in_place_of(name, each, tags): number for name, number, each in used(ruleset, attempt.maneuvers)}
    tags -= {name for name in named if immunity(ruleset, target, {name})}
    for name in unasked:
        if any(tags >= {*when} for when in ruleset.maneuvers[name].unasked):
            named.setdefault(name, 1)
    idle |= {name: why for name in named if (why := _stopped(ruleset, name, target, tags))}
    if exposed := [each for name in named.keys() - idle for each in ruleset.maneuvers[name].target_conditions]:
        target = target.bearing((*target.conditions, *(Condition(each, implied=True) for each in exposed)))
    made = replace(
        attempt,
        hit=attempt.hit if all(ruleset.maneuvers[name].aimed for name in named) else None,
        maneuvers=tuple(each for each in named.items() if each[0] not in idle),
        critical=attempt.critical and "critical" not in idle,
    )
    return Matchup(made, attacker, target, idle)


def _in_place_of(name: str, maneuver: Maneuver, tags: Set[str]) -> str:
    return next((other for tag, other in maneuver.becomes.items() if tag in tags), name)


def _stopped(ruleset: Ruleset, name: str, target: Character, tags: Set[str]) -> str:
    """One with effects is left for those to say so."""
    maneuver = ruleset.maneuvers[name]
    if maneuver.effects:
        return ""
    stopping = next((tag for tag in maneuver.stopped_by if tag in tags), "")
    return immunity(ruleset, target, {name, *maneuver.tags, *maneuver.stopped_by}) or stopping


def forbidden(
    ruleset: Ruleset, attempts: Sequence[AttackAttempt], attacker: Character | None, targets: Sequence[Character]
) -> str:
    """Why the rules do not allow an action, as a sentence, if they do not."""
    state = active_conditions(ruleset, attacker) if attacker else None
    is_limited = state and any(each.forbids for each in state.active.values())
    doubtful = [each for each in attempts if is_limited or each.maneuvers]
    for attempt in dict.fromkeys(doubtful) if doubtful[1:] else doubtful:
        is_plain = not (is_limited or (state and state.has_ties)) and _asks_only_reach(ruleset, attempt.maneuvers)
        for target in targets:
            me, foe = (attacker, target) if is_plain else _met(ruleset, attempt, attacker, target)
            tags = {reach_of(attempt.attack) or "close"} if is_plain else _tags(ruleset, attempt, me, foe)
            tags |= {"attack", "several swings"} if attempts[1:] else {"attack"}
            if reason := next(_reasons(ruleset, attempt, me, foe, tags), ""):
                return reason
    return ""


@lru_cache(maxsize=256)
def _asks_only_reach(ruleset: Ruleset, maneuvers: Terms) -> bool:
    """As flanking and Power Attack do, which spares working out all that the two sides are."""
    rows = [each for _, _, each in used(ruleset, maneuvers)]
    asked = {tag for each in rows for tag in (*each.forbids, *each.needs)}
    return asked <= {"close", "ranged"} and not any(each.tags or each.attacks_are or each.does for each in rows)


def _reasons(
    ruleset: Ruleset, attempt: AttackAttempt, attacker: Character | None, target: Character, tags: Set[str]
) -> Iterator[str]:
    maneuvers = used(ruleset, attempt.maneuvers)
    for name, number, each in maneuvers:
        yield from (f"“{name}” {reason}." for tag, reason in each.forbids.items() if tag in tags)
        yield from (f"“{name}” {reason}." for tag, reason in each.needs.items() if tag not in tags)
        if "is a critical" in each.does and immunity(ruleset, target, {"critical"}):
            yield f"“{name}” does nothing to one who is immune to criticals."
        if attacker and each.most_by and number > attacker.sheet.stats.get(each.most_by, number):
            yield f"“{name}” cannot take more than {attacker.name}'s {each.most_by}."
    if attacker:
        for name, trait in active_conditions(ruleset, attacker).active.items():
            is_excused = any(name in each.excuses for _, _, each in maneuvers)
            reasons = (reason for tag, reason in trait.forbids.items() if tag in tags and not is_excused)
            yield from (f"{attacker.name} is {name}, and {reason}." for reason in reasons)


def unmet_need(ruleset: Ruleset, attempt: AttackAttempt, attacker: Character | None) -> str:
    """What a maneuver needs of the attacker's sheet and does not find, as a sentence. No GM can overrule that."""
    for name, _, each in used(ruleset, attempt.maneuvers):
        stats = [row.per for row in each.modifiers if row.per and row.per not in keys("ABILITY")]
        if "adds dice" in each.does and not (attempt.dice or dice_for(name, attacker)):
            return f"Give the dice, as in {name} 3d6, or put that on the attacker's sheet."
        is_personal = each.alone or each.recoil_percent or "strikes again" in each.does
        if attacker is None and (is_personal or any(row.per for row in each.modifiers)):
            return f"Say who makes the {name}, with by."
        if attacker and (stat := next((stat for stat in stats if stat not in attacker.sheet.stats), "")):
            return f"“{name}” needs {attacker.name}'s {stat}. Put it on the sheet with /character edit."
    return ""
