"""Damage dice that are really rolled, in a system that does not average them."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache, reduce
from typing import NamedTuple

from bot.dice.rolling import Outcome
from bot.rules import limits
from bot.rules.attacks import Damage
from bot.rules.checks import Roller
from bot.rules.damage import divided, energy_of, is_damage_roll
from bot.rules.effects import Effect
from bot.rules.modifiers import sum_of
from bot.rules.pending import Hit
from bot.rules.protections import Guards, protection_terms, reductions
from bot.rules.ruleset import Ruleset
from grammar.dice_nodes import Expression, Number, added, dice_in, extended, terms_of, with_sign
from grammar.refusal import Refusal
from grammar.rolls import parse_expression

_MOST_DICE = 100
_Part = tuple[str, Expression]  # its energy, or "" for all that has none
_Term = tuple[str, Expression]  # with its sign


class RolledDamage(NamedTuple):
    dice: Expression
    outcomes: Sequence[Outcome]  # of its parts

    @property
    def total(self) -> int:
        return max(-limits.STAT, min(sum([each.total for each in self.outcomes]), limits.STAT))


@dataclass(frozen=True)
class DamageDice:
    """A hit whose dice are still to fall. Its bonus is only what the attacker adds to them."""

    ruleset: Ruleset
    hit: Hit
    damage: Damage
    guards: Guards  # the target's
    times: int = 1  # that a critical rolls the dice

    @property
    def parts(self) -> tuple[Expression, ...]:
        return tuple(dice for _, dice in self._split[1])

    @property
    def _split(self) -> tuple[Expression, tuple[_Part, ...]]:
        return _parts(self.damage.dice, self.damage.added, self.times)

    def thrown(self, roller: Roller, earlier: RolledDamage | None = None) -> RolledDamage:
        """Another target's roll serves if its dice were the same. A sneak attack or a critical may make them differ."""
        if earlier and earlier.dice == self._split[0]:
            return earlier
        if sum(dice.count for dice in dice_in(_parts(self.damage.dice, self.damage.added)[0])) > _MOST_DICE:
            message = f"Damage is rolled here, and can have at most {_MOST_DICE} dice. Roll it, and give the total."
            raise Refusal(message, example="")
        return RolledDamage(self._split[0], roller.throw(self))

    def fallen(self, outcomes: Sequence[Outcome]) -> Hit:
        """With plain numbers in the place of its dice, so that a waiting save or a reroll keeps them."""
        whole, parts = self._split
        total = RolledDamage(whole, outcomes).total
        tagged = ((energy, each.total) for (energy, _), each in zip(parts, outcomes, strict=True) if energy)
        energies = tuple((energy, max(0, min(amount, limits.STAT))) for energy, amount in tagged)
        text = str(total - sum_of(energies)) + "".join(f"+{amount}[{energy}]" for energy, amount in energies)
        damage = replace(self.damage, dice=text, added="", mean=Fraction(total), energies=energies)
        effects = tuple(damage if isinstance(each, Damage) else each for each in self.hit.effects)
        bonus, least = self.hit.bonus + total, self.ruleset.roll.least_damage
        return replace(self.hit, effects=effects, bonus=bonus if least is None else max(bonus, least))

    def effect(self, outcomes: Sequence[Outcome]) -> Hashable:
        ruleset, hit = self.ruleset, self.fallen(outcomes)
        scaling = [each for each in hit.effects if isinstance(each, Effect) and each.scales]
        if scaling[1:] or any(each.dc is None for each in scaling):  # an area's Dodge DC rests on the very number
            return hit
        full = hit.full_bonus
        found: list[Hashable] = [protection_terms(ruleset, hit, self.guards)]
        for percent in sorted({100, *(result.damage_percent or 100 for each in scaling for result in each.results)}):
            damage = full * percent // 100 if full > 0 else full
            taken = reductions(ruleset, hit, self.guards, damage, percent)
            found.append((bool(taken), divided(ruleset, damage - sum(each.amount for each in taken))))
        return tuple(found)


def is_rolled(ruleset: Ruleset, damage: Damage) -> bool:
    if ruleset.roll.damage_dice != "rolled" or is_damage_roll(ruleset, damage):
        return False
    return any(dice_in(_parts(damage.dice, damage.added)[0]))


@lru_cache(maxsize=512)
def _parts(dice: str, more: str, times: int = 1) -> tuple[Expression, tuple[_Part, ...]]:
    """The damage in the order in which it is rolled. Each energy is rolled apart, as a target may be immune to it."""
    plain, tagged = list[_Term](), list[_Part]()
    own, others = _terms(dice), _terms(more.removeprefix("+")) if more else []
    for sign, term in own + others + _multiplied(own, others) * (times - 1):
        if sign == "+" and (energy := energy_of(term)):
            tagged.append((energy, term))
        else:
            plain.append((sign, term))
    sign, first = plain[0] if plain else ("+", Number(0))
    untagged = extended(first if sign == "+" else with_sign(sign, first), tuple(plain[1:]))
    parts = [("", untagged)] * bool(plain) + tagged
    return reduce(added, (part for _, part in parts)), tuple(parts)


def _terms(text: str) -> list[_Term]:
    """A leading sign is taken off, so that the first term can follow another."""
    return list(terms_of(added(Number(0), parse_expression(text)))[1])


def _multiplied(own: list[_Term], others: list[_Term]) -> list[_Term]:
    """What a critical rolls again: the weapon's first dice, and the plain numbers. Any other dice are extra."""
    untagged = [each for each in own if not energy_of(each[1])] or own
    dice = [each for each in untagged if any(dice_in(each[1]))]
    return dice[:1] + [each for each in own + others if not (energy_of(each[1]) or any(dice_in(each[1])))]
