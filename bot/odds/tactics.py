"""What a character does on its turn in a simulated fight."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from bot.odds.enumeration import Ways
from bot.rules import limits
from bot.rules.actions import Resolution, foreign_word, full_attack, routine_steps, swings_of
from bot.rules.attacks import Attack, Routine
from bot.rules.attempts import AttackResult, resolve_attempt
from bot.rules.characters import Character
from bot.rules.damage import needs_type, with_type
from bot.rules.hits import Damaged, EffectStep
from bot.rules.matchups import forbidden
from bot.rules.offers import follow_ups, is_follow_up
from bot.rules.pending import AttackAttempt
from bot.rules.ruleset import Ruleset
from bot.rules.uses import lacking
from grammar.refusal import Refusal


class Tactic(NamedTuple):
    name: str
    swings: tuple[AttackAttempt, ...]
    guessed_type: bool  # nothing says stun or lethal, so it is taken as lethal


def best_tactics(ruleset: Ruleset, character: Character, foe: Character) -> list[Tactic]:
    """The saved weapons and routines that do the most to this foe on average, down to one that never runs out."""
    ways = Ways()

    def worth(tactic: Tactic) -> tuple[float, int, int]:
        strikes = [ways.of(partial(resolve_attempt, ruleset, swing, character, foe)) for swing in tactic.swings]
        bonus = max(each[0][1].hit.bonus for each in strikes)
        harm = round(sum(chance * _degrees(each) for paths in strikes for chance, each in paths), 9)
        return harm, bonus, len(strikes)  # more swings may earn a follow-up

    tactics = [tactic for saved in character.sheet.arsenal if (tactic := _tactic(ruleset, character, saved))]
    best = list[Tactic]()
    for tactic in sorted(tactics, key=worth, reverse=True):
        best.append(tactic)
        if not any(swing.attack.uses for swing in tactic.swings):
            break
    return best


def next_swings(
    ruleset: Ruleset, character: Character, tactics: Sequence[Tactic], foe: Character
) -> tuple[AttackAttempt, ...]:
    """Those of the best tactic that it has the uses for."""
    for tactic in tactics:
        swings = _allowed_swings(ruleset, character, tactic, foe)
        if not lacking(character, (each.attack for each in swings)):
            return swings
    return ()


def earned_swings(ruleset: Ruleset, made: Resolution) -> tuple[AttackAttempt, ...]:
    """The weapons that an action's hits have offered, such as a rend. It takes up no maneuver."""
    offered = (each for each in follow_ups(ruleset, made.results, made.cast, is_late=False) if not each.is_maneuver)
    weapons = [each.attacker.sheet.saved(each.name) for each in offered]
    usable = (each for each in weapons if isinstance(each, Attack) and not each.uses)
    return tuple(swing for each in usable for swing in swings_of(with_type(ruleset, each, "lethal")))


def as_one(tactics: Sequence[Tactic]) -> Tactic | None:
    """For the report."""
    name, guessed = ", or else ".join(each.name for each in tactics), any(each.guessed_type for each in tactics)
    return Tactic(name, tactics[0].swings, guessed) if tactics else None


def _allowed_swings(
    ruleset: Ruleset, character: Character, tactic: Tactic, foe: Character
) -> tuple[AttackAttempt, ...]:
    """A full attack, or one swing, or none, as its conditions now allow."""
    if not character.conditions:
        return tactic.swings
    options = (full_attack(ruleset, character, tactic.swings), tactic.swings[:1])
    return next((each for each in options if not forbidden(ruleset, each, character, [foe])), ())


def _tactic(ruleset: Ruleset, character: Character, saved: Attack | Routine) -> Tactic | None:
    try:
        steps = routine_steps(character, saved) if isinstance(saved, Routine) else [(saved, 1, True)]
    except Refusal:
        return None
    if any(foreign_word(ruleset, attack) or is_follow_up(ruleset, attack) for attack, _, _ in steps):
        return None
    swings = [
        swing
        for attack, count, full in steps
        for swing in swings_of(with_type(ruleset, attack, "lethal"), full=full) * count
    ]
    return Tactic(
        saved.name, tuple(swings[: limits.SWINGS]), any(needs_type(ruleset, attack) for attack, _, _ in steps)
    )


def _degrees(each: AttackResult) -> float:
    total = 0.0
    for step in each.resistance.steps if each.resistance else ():
        if isinstance(step, Damaged) and step.harm:
            total += step.harm.degree
        elif isinstance(step, EffectStep) and step.condition:
            total += step.condition.hold.degree if step.condition.hold else 1
        elif isinstance(step, EffectStep) and step.lost:
            total += sum(1 + len(each.brings) for each in step.lost)
    return total
