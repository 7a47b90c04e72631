"""A blow against its target: a save for half, the damage, and the saves against its other effects."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from bot.rules import limits
from bot.rules.attacks import Affliction, Area, Avoidance, Damage, Effect, Infliction, Weaken
from bot.rules.characters import Character, Condition, RepeatedSave, Terms, TurnPlace
from bot.rules.checks import DEGREE, Check, Rolled, Roller, stat_check
from bot.rules.damage import Reduction, divided, impervious_to, protection_terms, reductions
from bot.rules.marks import Harm, gaining, harmed, is_minion, with_consequences
from bot.rules.pending import Hit
from bot.rules.ruleset import UNHARMED, UNTYPED, Ruleset
from bot.rules.stats import hit_penalty, sum_of, thresholds, toughness_terms

RESISTED, AFFECTED, PENDING = "resisted", "affected", "pending"
_EVASION = 2  # on a Dodge check against an area
_MINUTE = 10  # rounds, which the worst degree of an Affliction lasts
_WORST_DEGREE = 3


class Avoided(NamedTuple):
    """A save for half, or a Dodge check against an area."""

    roll: Rolled
    result: Literal["full", "half", "none", "evaded"]


class Reduced(NamedTuple):
    reductions: list[Reduction]
    bonus: int  # what is left; at 0, the blow is stopped


class Divided(NamedTuple):
    damage: int
    bonus: int


class Impervious(NamedTuple):
    rank: int
    against: int
    penetrating: int  # the rank that gets through


class Damaged(NamedTuple):
    roll: Rolled | None  # None when a minion gets no check
    harm: Harm | None
    toughness: Terms = ()  # what the thresholds stand on


class Afflicted(NamedTuple):
    """A save against a condition, an Affliction or a Weaken."""

    roll: Rolled | None
    effect: Infliction | Affliction | Weaken
    condition: Condition | None = None  # what it now has; None if it resisted
    worse: bool = True


Step = Avoided | Reduced | Divided | Impervious | Damaged | Afflicted


class HitResult(NamedTuple):
    blow: Hit
    before: Character
    after: Character
    outcome: str
    bonus: int | None  # of the damage, after any halving and reduction
    steps: Sequence[Step] = ()
    waiting: Hit | None = None  # what is left for the target's player to roll

    @property
    def rolls(self) -> list[Rolled]:
        return [step.roll for step in self.steps if isinstance(step, Avoided | Damaged | Afflicted) and step.roll]


def resist(
    ruleset: Ruleset, blow: Hit, target: Character, roller: Roller, now: TurnPlace | None, *, wait: bool = False
) -> HitResult:
    """With `wait`, it stops short of the first die that is the target's own."""
    return _Resisting(ruleset, blow, target, roller, now).through(wait)


def reduced_bonus(ruleset: Ruleset, blow: Hit, target: Character) -> int | None:
    """The bonus that a blow would have against this target, before any save for half."""
    if blow.damage is None:
        return None
    bonus = blow.full_bonus
    return divided(ruleset, bonus - sum(each.amount for each in reductions(ruleset, blow, target.sheet, bonus)))


def inflicted(
    ruleset: Ruleset, target: Character, name: str, dice: str, roller: Roller, now: TurnPlace | None
) -> tuple[Condition, Character]:
    """The condition that a failed roll gives for so many rounds, and the target with it."""
    rounds = min(max(roller.total(dice), 1), limits.ROUNDS) if dice else None
    is_level = name in ruleset.levels
    condition = Condition(name, 1, ruleset.name if is_level else None, (), rounds, now if rounds else None)
    after = gaining(ruleset, target, condition)
    return condition, with_consequences(ruleset, after, name, now) if is_level else after


class _Resisting:
    def __init__(self, ruleset: Ruleset, blow: Hit, target: Character, roller: Roller, now: TurnPlace | None) -> None:
        self.ruleset, self.blow, self.roller, self.now = ruleset, blow, roller, now
        self.before = self.target = target
        self.bonus = blow.full_bonus
        self.damage = blow.damage
        self.outcome = UNHARMED if self.damage else RESISTED
        self.halved = False
        self.steps: list[Step] = []
        self.gets_no_check = blow.critical and ruleset.attacks.criticals_fell_minions and is_minion(ruleset, target)

    def through(self, wait: bool) -> HitResult:
        effects, waiting = self.blow.effects, None
        for index, effect in enumerate(effects):
            if wait and self._is_targets_roll(effect):
                waiting = replace(self.blow, effects=effects[index:])
                if waiting.damage or not self.damage:
                    return HitResult(
                        self.blow,
                        self.before,
                        self.target,
                        PENDING,
                        reduced_bonus(self.ruleset, self.blow, self.target),
                        (),
                        waiting,
                    )
                break
            if not self._goes_on_after(effect):
                break
        bonus = self.bonus if self.damage else None
        return HitResult(self.blow, self.before, self.target, self.outcome, bonus, self.steps, waiting)

    def _is_targets_roll(self, effect: Effect) -> bool:
        if not isinstance(effect, Damage):
            return not self.gets_no_check
        ruleset, sheet = self.ruleset, self.target.sheet
        taken = reductions(ruleset, self.blow, sheet, self.bonus)
        left = self.bonus - sum(each.amount for each in taken)
        is_impervious = impervious_to(ruleset, sheet, divided(ruleset, left)) and not effect.penetrating
        stopped = (taken and left <= 0) or is_impervious
        return not (ruleset.attacker_rolls or self.gets_no_check or stopped)

    def _goes_on_after(self, effect: Effect) -> bool:
        match effect:
            case Damage():
                return self._take_damage(effect)
            case Avoidance():
                return self._avoid(effect)
            case Area():
                self._dodge()
            case Infliction():
                self._inflict(effect)
            case Affliction():
                self._afflict(effect)
            case Weaken():
                self._weaken(effect)
        return True

    def _save(self, stat: str, dc: int, extras: Terms = ()) -> Check:
        maneuvers = self.ruleset.maneuvers
        used = [(name, number, maneuvers[name].saves) for name, number in self.blow.maneuvers if name in maneuvers]
        cover = [(name, by * number) for name, number, saves in used for save, by in saves.items() if save == stat]
        return stat_check(self.ruleset, self.target, stat, dc, (*extras, *cover))

    @property
    def _has_evasion(self) -> bool:
        return "evasion" in self.target.sheet.flags and "evasion" in self.ruleset.traits

    def _avoid(self, effect: Avoidance) -> bool:
        roll = self.roller.roll(self._save(effect.stat, effect.dc))
        evades = effect.stat == "ref" and self._has_evasion
        if not roll.succeeds:
            self.steps.append(Avoided(roll, "full"))
        elif effect.negates or evades:
            self.steps.append(Avoided(roll, "none" if effect.negates else "evaded"))
            self.bonus = 0
            return False
        else:
            self.steps.append(Avoided(roll, "half"))
            self.halved, self.bonus = True, min(self.bonus, self.bonus // 2)
        return True

    def _dodge(self) -> None:
        ranks = [each.rank + self.blow.ranks for each in self.blow.effects if isinstance(each, Affliction | Weaken)]
        rank = max([*ranks, self.blow.bonus] if self.damage else ranks)
        evasion = (("Evasion", _EVASION),) if self._has_evasion else ()
        roll = self.roller.roll(self._save("dodge", self.ruleset.attacks.effect_base + rank, evasion))
        self.steps.append(Avoided(roll, "half" if roll.succeeds else "full"))
        self.halved = roll.succeeds
        self.bonus = self._rank(self.blow.bonus) + self.blow.critical_bonus

    def _rank(self, rank: int) -> int:
        return min(rank, max(1, rank // 2)) if self.halved else rank

    def _take_damage(self, damage: Damage) -> bool:
        ruleset, sheet = self.ruleset, self.target.sheet
        if taken := reductions(ruleset, self.blow, sheet, self.bonus, halved=self.halved):
            self.bonus = max(0, self.bonus - sum(each.amount for each in taken))
            self.steps.append(Reduced(taken, self.bonus))
            if not self.bonus:
                return False
        if ruleset.roll.divide_by > 1:
            self.steps.append(step := Divided(self.bonus, divided(ruleset, self.bonus)))
            self.bonus = step.bonus
        if impervious := impervious_to(ruleset, sheet, self.bonus):
            self.steps.append(Impervious(impervious, self.bonus, min(self.bonus, damage.penetrating)))
            if not damage.penetrating:
                return True
            self.bonus = min(self.bonus, damage.penetrating)
        else:
            self.bonus += self.blow.volley
        self._suffer((damage.type or "lethal") if ruleset.typed_damage else UNTYPED)
        return True

    def _suffer(self, kind: str) -> None:
        ruleset, roll, toughness = self.ruleset, None, toughness_terms(self.ruleset, self.target)
        if self.blow.save:
            toughness += (("modifier", self.blow.save),)
        toughness += protection_terms(ruleset, self.blow, self.target.sheet)
        if penalty := hit_penalty(ruleset, self.target, kind):
            toughness += ((ruleset.roll.penalty_name, penalty),)
        if self.gets_no_check:
            band = len(ruleset.roll.bands)
        elif ruleset.attacker_rolls:
            cuts = thresholds(ruleset, sum_of(toughness))
            roll = self.roller.roll(Check("damage", (("damage", self.bonus),), None, cuts, role="deciding"))
            band = roll.grade
        else:
            dc = ruleset.roll.base + self.bonus
            cuts = tuple([dc - start + 1 for start in reversed(ruleset.roll.bands)])
            roll = self.roller.roll(Check("toughness", toughness, dc, cuts, ruleset.roll.naturals, "deciding"))
            band = roll.failures
        harm = harmed(ruleset, self.target, band, kind, self.now) if band else None
        self.steps.append(Damaged(roll, harm, toughness))
        if harm:
            self.target, self.outcome = harm.after, ruleset.levels[harm.level].outcome or harm.level

    def _failures(self, stat: str, dc: int, margins: Sequence[int]) -> tuple[Rolled | None, int]:
        """The roll against an effect, and how many of the margins it failed by."""
        if self.gets_no_check:
            return None, len(margins)
        first = not self.damage and not any(isinstance(step, Afflicted) for step in self.steps)
        cuts = tuple(dc - margin + 1 for margin in reversed(margins))
        roll = self.roller.roll(self._save(stat, dc)._replace(cuts=cuts, role="deciding" if first else "save"))
        return roll, len(margins) if roll.failures and is_minion(self.ruleset, self.target) else roll.failures

    def _settle(self, step: Afflicted, after: Character) -> None:
        self.steps.append(step)
        self.target = after
        if step.condition and not self.damage:
            self.outcome = AFFECTED

    def _inflict(self, effect: Infliction) -> None:
        roll, failed = self._failures(effect.stat, effect.dc, [1])
        if not failed:
            return self._settle(Afflicted(roll, effect), self.target)
        condition, after = inflicted(self.ruleset, self.target, effect.condition, effect.rounds, self.roller, self.now)
        return self._settle(Afflicted(roll, effect, condition), after)

    def _ranked_dc(self, rank: int) -> int:
        return self.ruleset.attacks.effect_base + rank + self.blow.critical_bonus + self.blow.volley

    def _afflict(self, effect: Affliction) -> None:
        rank = self._rank(effect.rank + self.blow.ranks)
        roll, degree = self._failures(effect.stat, self._ranked_dc(rank), [1, 1 + DEGREE, 1 + 2 * DEGREE])
        if not degree:
            return self._settle(Afflicted(roll, effect), self.target)
        same = (
            each
            for each in self.target.conditions
            if each.hold and (each.hold.stat, each.hold.steps) == (effect.stat, effect.steps)
        )
        old = next(same, None)
        so_far = old.hold.degree if old and old.hold else 0
        degree = min(degree + so_far * effect.cumulative, len(effect.steps))
        if degree <= so_far:
            return self._settle(Afflicted(roll, effect, old, worse=False), self.target)
        hold = RepeatedSave(
            effect.stat, self.ruleset.attacks.effect_base + rank, effect.steps, degree, self.blow.secret
        )
        condition = Condition(effect.steps[degree - 1], system=self.ruleset.name, hold=hold)
        if degree == _WORST_DEGREE:
            condition = replace(condition, rounds=_MINUTE, anchor=self.now)
        others = self.target.without(lambda each: each is old).conditions
        return self._settle(Afflicted(roll, effect, condition), self.target.bearing((*others, condition)))

    def _weaken(self, effect: Weaken) -> None:
        rank = max(1, self._rank(effect.rank + self.blow.ranks))
        roll, points = self._failures(effect.stat, self._ranked_dc(rank), range(1, rank + 1))
        if not points:
            return self._settle(Afflicted(roll, effect), self.target)
        name = f"weakened {effect.weakens}"
        old = next((each for each in self.target.conditions if each.name == name and each.until == "it fades"), None)
        so_far = -sum_of(old.modifiers) if old else 0
        lost = max(so_far, min(so_far + points, rank))
        condition = Condition(name, 1, self.ruleset.name, ((effect.weakens, -lost),), until="it fades")
        others = self.target.without(lambda each: each is old).conditions
        return self._settle(
            Afflicted(roll, effect, condition, lost > so_far), self.target.bearing((*others, condition))
        )
