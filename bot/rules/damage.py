"""From dice and tags to a damage bonus and a type, and what a critical adds."""

import math
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from itertools import repeat
from typing import get_args

from bot.rules import limits
from bot.rules.attacks import Attack, Damage, DamageType
from bot.rules.characters import Terms
from bot.rules.conversion import flat_part, worth
from bot.rules.ruleset import Ruleset
from bot.rules.sheets import Sheet
from grammar.dice_nodes import D20, Count, Dice, Expression, Wrapped, added_terms, dice_in, extended
from grammar.lexicon.weapons import ENERGIES
from grammar.refusal import Refusal
from grammar.rolls import parse_expression
from grammar.text import name_key
from grammar.values import changed

_D20_MEAN = Fraction(21, 2)
_PRECISION = 10**30
TYPES: tuple[DamageType, ...] = get_args(DamageType)
Mean = Callable[[Expression], Fraction]
_parsed = lru_cache(maxsize=512)(parse_expression)
_USUAL_MULTIPLIER = 2


def make_damage(dice: Expression, mean: Mean, kind: DamageType | None = None, penetrating: int = 0) -> Damage:
    average = mean(dice)
    if average.denominator > _PRECISION:  # a large pool's mean can run to thousands of digits
        average = Fraction(math.floor(average * _PRECISION), _PRECISION)
    text = str(dice)
    energies = _energies(dice, mean) if "[" in text else ()
    return _within_limit(Damage("damage", text, average, kind, "", energies, penetrating))


def with_added(damage: Damage, terms: Sequence[Expression], mean: Mean) -> Damage:
    added, energies, (first, *others) = damage.added, damage.energies, terms
    for term in terms:
        text = str(term)
        added += text if text[0] in "+-" else f"+{text}"
        energies += _energies(term, mean) if "[" in text else ()
    total = damage.mean + mean(extended(first, tuple(zip(repeat("+"), others))))
    return _within_limit(changed(damage, mean=total, added=added, energies=energies))


def _within_limit(damage: Damage) -> Damage:
    if abs(math.floor(damage.mean)) > limits.STAT:
        raise Refusal(f"A damage bonus can be at most {limits.STAT:,} in size.")
    return damage


def _energies(dice: Expression, mean: Mean) -> Terms:
    """The terms that are tagged, as in `1d8+1d6[fire]`."""
    return tuple((energy, math.floor(mean(term))) for term in added_terms(dice) if (energy := energy_of(term)))


def energy_of(term: Expression) -> str | None:
    return ENERGIES.get(name_key(term.after.strip(")[]"))) if isinstance(term, Wrapped) else None


@lru_cache(maxsize=512)
def _is_one_d20(dice: str) -> bool:
    expression = _parsed(dice)
    twenties = (
        [each for each in found if each.faces == D20] for found in (dice_in(expression), _added_dice(expression))
    )
    return all(each == [Dice(1, D20)] for each in twenties)


def _added_dice(node: Expression) -> Iterator[Dice]:
    for term in added_terms(node):
        if isinstance(term, Dice):
            yield term
        elif isinstance(term, Wrapped) and term.before != "-":
            yield from _added_dice(term.inner)


def is_damage_roll(ruleset: Ruleset, damage: Damage) -> bool:
    """Where the attacker rolls, `d20+7` is that roll itself and not dice to be averaged."""
    is_written_so = ruleset.attacker_rolls or ruleset.roll.damage_dice == "true20"
    return is_written_so and "d20" in damage.dice and _is_one_d20(damage.dice)


def was_averaged(ruleset: Ruleset, damage: Damage) -> bool:
    return len(re.findall(r"\dd[\dF]", damage.dice + damage.added)) > is_damage_roll(ruleset, damage)


def damage_bonus(ruleset: Ruleset, damage: Damage, holder: Sheet | None = None) -> int:
    """Rounded down once. `holder` is the sheet that the weapon is saved on, if it is saved."""
    is_roll = is_damage_roll(ruleset, damage)
    if not _is_converted(ruleset, damage):
        return math.floor(damage.mean - _D20_MEAN if is_roll else damage.mean)
    return _converted(damage.dice, damage.added, is_roll, holder.stats.get("str") if holder else None)


@lru_cache(maxsize=512)
def _converted(written: str, more: str, is_roll: bool, strength: int | None) -> int:
    dice, added = _parsed(written), _parsed(more or "0")
    flat, own = flat_part(dice), worth(dice)
    if is_roll:
        own -= worth(Dice(1, D20))
    elif flat and strength is not None and any(dice_in(dice)):
        own -= max(flat - strength, Fraction())
    return max(-limits.STAT, min(math.floor(own + worth(added)), limits.STAT))


def _is_converted(ruleset: Ruleset, damage: Damage) -> bool:
    """Dice that count successes are no d20 game's, so they keep their mean."""
    return ruleset.roll.damage_dice == "true20" and not _counts_successes(damage.dice, damage.added)


@lru_cache(maxsize=512)
def _counts_successes(written: str, more: str) -> bool:
    pools = (*dice_in(_parsed(written)), *dice_in(_parsed(more or "0")))
    return any(isinstance(step, Count) for dice in pools for step in dice.modifiers)


def energy_parts(ruleset: Ruleset, damage: Damage) -> Terms:
    if not (damage.energies and _is_converted(ruleset, damage)):
        return damage.energies
    return _energies(_parsed(damage.dice), worth) + _energies(_parsed(damage.added or "0"), worth)


def damage_type(ruleset: Ruleset, attack: Attack) -> DamageType | None:
    """The type that is played. Where damage has types, None means that the player must be asked."""
    if not ruleset.typed_damage or attack.damage is None:
        return None
    if ruleset.roll.stun_is_nonlethal:
        return attack.damage.type or ("stun" if "nonlethal" in attack.tags else "lethal")
    return attack.damage.type or ruleset.roll.default_type or implied_type(attack.tags)


def implied_type(tags: Collection[str]) -> DamageType | None:
    """None when the tags say nothing, or disagree."""
    types = [kind for kind in TYPES if kind in tags]
    return types[0] if len(types) == 1 else None


def needs_type(ruleset: Ruleset, attack: Attack) -> bool:
    return ruleset.typed_damage and attack.damage is not None and damage_type(ruleset, attack) is None


def with_type(ruleset: Ruleset, attack: Attack, fallback: DamageType | None = None) -> Attack:
    """The attack with its damage type settled, as far as it can be."""
    damage = attack.damage
    kind = damage_type(ruleset, attack) or (fallback if ruleset.typed_damage else None)
    return attack if damage is None or damage.type == kind else attack.with_damage(replace(damage, type=kind))


def divided(ruleset: Ruleset, damage: int) -> int:
    """The damage bonus that so much damage makes."""
    return -(-damage // ruleset.roll.divide_by)


def critical_times(ruleset: Ruleset, attack: Attack) -> int:
    """How many times a critical counts the damage."""
    multiplies = ruleset.attacks.critical == "multiplied" and attack.critical is None
    return (attack.multiplier or _USUAL_MULTIPLIER) if multiplies else 1


def critical_bonus(ruleset: Ruleset, attack: Attack, bonus: int) -> int:
    """What a critical adds to this damage bonus. Parts that are tagged as energy are never multiplied."""
    rules = ruleset.attacks
    if attack.critical is not None:
        return attack.critical
    if rules.critical == "multiplied":
        extra = sum(amount for _, amount in attack.damage.energies) if attack.damage else 0
        return max(bonus - extra, 0) * (critical_times(ruleset, attack) - 1)
    return rules.critical + rules.critical_step * ((attack.multiplier or _USUAL_MULTIPLIER) - _USUAL_MULTIPLIER)
