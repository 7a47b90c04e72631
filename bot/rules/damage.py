"""From dice and tags to a damage bonus and a type, and what a target's sheet takes off them."""

import math
import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple, get_args

from bot.rules import limits
from bot.rules.attacks import Attack, Damage, DamageType
from bot.rules.characters import Terms
from bot.rules.conversion import flat_part, worth
from bot.rules.pending import Hit
from bot.rules.ruleset import Ruleset
from bot.rules.sheets import Sheet
from grammar.dice_nodes import D20, Count, Dice, Expression, Wrapped, added_terms, dice_in
from grammar.lexicon.weapons import ENERGIES, QUALITIES
from grammar.refusal import Refusal
from grammar.rolls import parse_expression
from grammar.text import name_key

_D20_MEAN = Fraction(21, 2)
_PRECISION = 10**30
_IMMUNE = 100 * limits.STAT  # more than any damage
_ENERGY_TAGS = frozenset(ENERGIES.values())
_TYPES: tuple[DamageType, ...] = get_args(DamageType)
Mean = Callable[[Expression], Fraction]
_parsed = lru_cache(maxsize=512)(parse_expression)


class Reduction(NamedTuple):
    name: str
    amount: int


def make_damage(dice: Expression, mean: Mean, kind: DamageType | None = None, penetrating: int = 0) -> Damage:
    average = mean(dice)
    if average.denominator > _PRECISION:  # a large pool's mean can run to thousands of digits
        average = Fraction(math.floor(average * _PRECISION), _PRECISION)
    return _within_limit(Damage("damage", str(dice), average, kind, "", _energies(dice, mean), penetrating))


def with_added(damage: Damage, more: Expression, mean: Mean) -> Damage:
    text = str(more) if str(more)[0] in "+-" else f"+{more}"
    energies = damage.energies + _energies(more, mean)
    return _within_limit(replace(damage, mean=damage.mean + mean(more), added=damage.added + text, energies=energies))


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
    return list(dice_in(expression)) == list(_added_dice(expression)) == [Dice(1, D20)]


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
    return bool(re.search(r"\dd[\dF]", damage.added if is_damage_roll(ruleset, damage) else damage.dice + damage.added))


def damage_bonus(ruleset: Ruleset, damage: Damage, holder: Sheet | None = None) -> int:
    """Rounded down once. `holder` is the sheet that the weapon is saved on, if it is saved."""
    is_roll = is_damage_roll(ruleset, damage)
    if not _is_converted(ruleset, damage):
        return math.floor(damage.mean - _D20_MEAN if is_roll else damage.mean)
    dice, added = _parsed(damage.dice), _parsed(damage.added or "0")
    flat, strength = flat_part(dice), holder.stats.get("str") if holder else None
    own = flat if is_roll else worth(dice)
    if flat and strength is not None and not is_roll and any(dice_in(dice)):
        own -= max(flat - strength, Fraction())
    return max(-limits.STAT, min(math.floor(own + worth(added)), limits.STAT))


def _is_converted(ruleset: Ruleset, damage: Damage) -> bool:
    """Dice that count successes are no d20 game's, so they keep their mean."""
    if ruleset.roll.damage_dice != "true20":
        return False
    pools = (*dice_in(_parsed(damage.dice)), *dice_in(_parsed(damage.added or "0")))
    return not any(isinstance(step, Count) for dice in pools for step in dice.modifiers)


def _energy_parts(ruleset: Ruleset, damage: Damage) -> Terms:
    if not (damage.energies and _is_converted(ruleset, damage)):
        return damage.energies
    return _energies(_parsed(damage.dice), worth) + _energies(_parsed(damage.added or "0"), worth)


def damage_type(ruleset: Ruleset, attack: Attack) -> DamageType | None:
    """The type that is played. Where damage has types, None means that the player must be asked."""
    if not ruleset.typed_damage or attack.damage is None:
        return None
    return attack.damage.type or ruleset.roll.default_type or implied_type(attack.tags)


def implied_type(tags: Collection[str]) -> DamageType | None:
    """None when the tags say nothing, or disagree."""
    types = [kind for kind in _TYPES if kind in tags]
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


def reductions(ruleset: Ruleset, blow: Hit, sheet: Sheet, bonus: int, *, halved: bool = False) -> list[Reduction]:
    """What damage reduction, resistance and immunity take off a bonus."""
    return [
        Reduction(guard.name, min(guard.amount, amount))
        for guard, amount in _guarded_parts(ruleset, blow, sheet, bonus, halved)
        if ruleset.roll.reduction == "off the damage" or guard.amount == _IMMUNE
    ]


def protection_terms(ruleset: Ruleset, blow: Hit, sheet: Sheet) -> Terms:
    """What reduction and resistance add to the target's stat, where that is how they count."""
    if ruleset.roll.reduction != "on the roll":
        return ()
    guards = dict(guard for guard, _ in _guarded_parts(ruleset, blow, sheet, blow.bonus, halved=False))
    return tuple((name, divided(ruleset, amount)) for name, amount in guards.items() if amount != _IMMUNE)


def _guarded_parts(ruleset: Ruleset, blow: Hit, sheet: Sheet, bonus: int, halved: bool) -> list[tuple[Reduction, int]]:
    """Each part of mixed damage meets its own protection."""
    damage = blow.damage
    if damage is None:
        return []
    parts = [
        (frozenset([energy]), amount // 2 if halved else amount) for energy, amount in _energy_parts(ruleset, damage)
    ]
    parts.append((_ENERGY_TAGS.intersection(blow.tags), bonus - sum(amount for _, amount in parts)))
    found = [(_protection(ruleset, sheet, energies, blow.tags), max(amount, 0)) for energies, amount in parts]
    return [(guard, amount) for guard, amount in found if guard and (amount or bonus <= 0)]


def _protection(ruleset: Ruleset, sheet: Sheet, energies: frozenset[str], tags: tuple[str, ...]) -> Reduction | None:
    traits = ruleset.traits
    if not energies:
        amount = sheet.stats.get("dr", 0) * ("dr" in traits)
        return Reduction("DR", amount) if amount and "touch" not in tags and not bypasses(tags, sheet.bypass) else None
    guards = [
        Reduction(f"immunity to {energy}", _IMMUNE)
        if f"immune {energy}" in sheet.flags and "immune" in traits
        else Reduction(f"resistance to {energy}", sheet.stats.get(f"resist {energy}", 0) * ("resist" in traits))
        for energy in sorted(energies)
    ]
    weakest = min(guards, key=lambda guard: guard.amount)
    return weakest if weakest.amount else None


@lru_cache(maxsize=512)
def bypasses(tags: tuple[str, ...], bypass: str) -> bool:
    """Whether the tags hold what a reduction names, as in `magic`, `silver or good` and `good and silver`."""
    held = {*tags, *_words(" ".join(tags))}

    def is_held(word: str) -> bool:
        meant = QUALITIES.get(word, frozenset()).difference(_TYPES)  # as "silvered" means silver
        return word in held or (bool(meant) and meant <= held)

    return bool(bypass) and any(all(map(is_held, _words(option))) for option in bypass.split(" or "))


def _words(text: str) -> list[str]:
    """Cold iron is one metal."""
    return [word for word in name_key(text).replace("cold iron", "cold-iron").split() if word != "and"]


def impervious_to(ruleset: Ruleset, sheet: Sheet, rank: int) -> int:
    """The Impervious rank that stops this one, or 0."""
    impervious = sheet.stats.get("impervious", 0) if "impervious" in ruleset.traits else 0
    return impervious if rank <= (impervious + 1) // 2 else 0
