"""A hit against its target: the damage, and each of its effects in turn."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from bot.rules.active_conditions import active_conditions
from bot.rules.attacks import Damage
from bot.rules.characters import Character, Condition, Terms, TurnPlace
from bot.rules.checks import DEGREE, TOSS, Check, Rolled, Roller, stat_check
from bot.rules.damage import divided
from bot.rules.effects import HALF, Effect, Result
from bot.rules.losses import Lost
from bot.rules.maneuvers import maneuver_modifiers, used
from bot.rules.marks import Harm, after_rolling, harmed, having, is_minion
from bot.rules.modifiers import sum_of
from bot.rules.pending import Hit
from bot.rules.protections import (
    DR,
    Reduction,
    facing,
    guards_against,
    immunity,
    impervious_to,
    protection_terms,
    rank_percent,
    reductions,
    type_against_regeneration,
)
from bot.rules.results import Change, afflicted, changed_by, effect_tags, weakened, with_second_save
from bot.rules.ruleset import UNHARMED, UNTYPED, Ruleset
from bot.rules.spell_effects import bestowed, too_mighty, with_lingering
from bot.rules.stats import hit_penalty, thresholds, toughness_terms, usable

RESISTED, AFFECTED, PENDING = "resisted", "affected", "pending"
HELPS = "helps"  # a hit in a team attack that is not the one resisted
AIMED_AT = "aimed at "  # and a condition, as a tag of an attack


class Reduced(NamedTuple):
    reductions: list[Reduction]
    bonus: int  # what is left; at 0, the hit is stopped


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
    toughness: Terms  # what the thresholds stand on
    band: int  # that the roll reached, counted from 1
    kind: str  # of damage


class EffectStep(NamedTuple):
    """How one effect went."""

    effect: Effect
    roll: Rolled | None = None
    opposing: tuple[Rolled, ...] = ()  # the attacker's side of an opposed check, and any toss for a tie
    immunity: str = ""  # why there was no roll, and nothing happened
    percent: int | None = None  # of the damage that it left
    evaded: bool = False
    condition: Condition | None = None  # what the target now has
    worse: bool = True
    healed: bool = False
    lost: tuple[Lost, ...] = ()


Step = Reduced | Divided | Impervious | Damaged | EffectStep


class HitResult(NamedTuple):
    hit: Hit
    before: Character
    after: Character
    outcome: str
    bonus: int | None  # of the damage, after any halving and reduction
    steps: Sequence[Step] = ()
    waiting: Hit | None = None  # what is left for the target's player to roll

    @property
    def percent(self) -> int:
        """How much of the hit its saves for half have left."""
        scales = (step.percent for step in self.steps if isinstance(step, EffectStep) and step.percent is not None)
        return min(scales, default=100)

    @property
    def rolls(self) -> list[Rolled]:
        """The target's own."""
        return [step.roll for step in self.steps if isinstance(step, Damaged | EffectStep) and step.roll]

    @property
    def all_rolls(self) -> list[Rolled]:
        """With the attacker's in opposed checks, in the order in which they were made."""
        steps = (step for step in self.steps if isinstance(step, Damaged | EffectStep))
        return [roll for step in steps for roll in (*getattr(step, "opposing", ()), step.roll) if roll]


def resist(
    ruleset: Ruleset, hit: Hit, target: Character, roller: Roller, now: TurnPlace | None, *, wait: bool = False
) -> HitResult:
    """With `wait`, it stops short of the first die that is the target's own."""
    return _Resisting(ruleset, hit, target, roller, now).through(wait)


def follows(ruleset: Ruleset, effect: Effect, steps: Sequence[Step]) -> bool:
    """A blow that was stopped has no effects, except those that get past DR if that is all that stopped it."""
    stops = {each.name for step in steps if isinstance(step, Reduced) and not step.bonus for each in step.reductions}
    return not stops or (stops == {DR} and "ignores dr" in effect_tags(ruleset, effect))


def scaled_rank(rank: int, percent: int) -> int:
    """What a save for half leaves of a rank, which is at least 1."""
    return min(rank, max(1, rank * percent // 100))


def reduced_bonus(ruleset: Ruleset, hit: Hit, target: Character) -> int | None:
    """The bonus that a hit would have against this target, before any save for half."""
    if hit.damage is None:
        return None
    taken = reductions(ruleset, hit, guards_against(ruleset, hit, target), hit.full_bonus)
    return divided(ruleset, hit.full_bonus - sum(each.amount for each in taken))


def resisted_alike(ruleset: Ruleset, result: HitResult, target: Character) -> HitResult:
    """A hit that only deals damage, on a target who rolls the same, and may have fuller or emptier boxes."""
    hit, _, _, outcome, bonus, steps, _ = result
    last = steps[-1] if steps else None
    if not (isinstance(last, Damaged) and (harm := _harm(ruleset, hit, target, last.band, last.kind, None))):
        return HitResult(hit, target, target, outcome, bonus, steps)
    steps = [*steps[:-1], Damaged(last.roll, harm, last.toughness, last.band, last.kind)]
    return HitResult(hit, target, harm.after, _outcome(ruleset, harm), bonus, steps)


def _harm(ruleset: Ruleset, hit: Hit, target: Character, band: int, kind: str, now: TurnPlace | None) -> Harm | None:
    maneuvers = used(ruleset, hit.maneuvers)
    for _, _, each in maneuvers:
        band += each.worse_by
    if not band:
        return None
    worst, regenerates = len(ruleset.roll.bands), bool(type_against_regeneration(ruleset, hit, target.sheet))
    harm = harmed(ruleset, target, min(band, worst), kind, now, regenerates=regenerates)
    if band > worst:  # past the last band, it is harmed again
        harm = harmed(ruleset, harm.after, worst, kind, now, regenerates=regenerates)
    if maneuvers and any(0 < each.kills_from <= band for _, _, each in maneuvers):
        death = next((name for name, each in ruleset.levels.items() if "dead" in each.flags), harm.level)
        harm = harm._replace(level=death, after=having(ruleset, harm.after, death, now))
    return harm


def _outcome(ruleset: Ruleset, harm: Harm) -> str:
    level = ruleset.levels.get(harm.level)
    return (level and level.outcome) or harm.level


class _Resisting:
    def __init__(self, ruleset: Ruleset, hit: Hit, target: Character, roller: Roller, now: TurnPlace | None) -> None:
        self.ruleset, self.hit, self.roller, self.now = ruleset, hit, roller, now
        self.before = self.target = target
        self.bonus, self.damage = hit.full_bonus, hit.damage
        self.outcome = UNHARMED if self.damage else RESISTED
        self.percent = 100  # of the damage, and of the ranks, that saves have left
        self.steps: list[Step] = []
        self.tags, self.guards = facing(ruleset, target, hit.tags), guards_against(ruleset, hit, target)
        self.settled_type = type_against_regeneration(ruleset, hit, target.sheet)
        self.given = maneuver_modifiers(ruleset, hit.maneuvers, "target_modifiers")
        self.shared: dict[str, Rolled] = {}  # by stat, the roll that linked effects share
        self.gets_no_check = hit.critical and ruleset.attacks.criticals_fell_minions and is_minion(ruleset, target)

    def through(self, wait: bool) -> HitResult:
        effects, waiting = self.hit.effects, None
        for index, effect in enumerate(effects):
            if isinstance(effect, Effect) and not follows(self.ruleset, effect, self.steps):
                continue
            if wait and self._is_targets_roll(effect):
                waiting = replace(self.hit, effects=effects[index:])
                if waiting.damage or not self.damage:
                    bonus = reduced_bonus(self.ruleset, self.hit, self.target)
                    return HitResult(self.hit, self.before, self.target, PENDING, bonus, (), waiting)
                break
            if isinstance(effect, Damage):
                self._take_damage(effect)
            elif not self._resolve(effect):
                break
        bonus = self.bonus if self.damage else None
        return HitResult(self.hit, self.before, self.target, self.outcome, bonus, self.steps, waiting)

    def _is_targets_roll(self, effect: Damage | Effect) -> bool:
        if isinstance(effect, Effect):
            return bool(effect.stat) and not (self.gets_no_check or effect.breaks_hold or self._immunity(effect))
        ruleset = self.ruleset
        taken = reductions(ruleset, self.hit, self.guards, self.bonus)
        left = self.bonus - sum(each.amount for each in taken)
        is_impervious = self._impervious(effect, divided(ruleset, left)) and not effect.penetrating
        stopped = (taken and left <= 0) or is_impervious
        return not (ruleset.attacker_rolls or self.gets_no_check or stopped)

    def _roll(self, check: Check) -> Rolled:
        self.target = after_rolling(self.ruleset, self.target, check.terms)
        if not self.ruleset.attacks.shares_checks or self._resistances().count(check.stat) < 2 or self._is_dodging:
            return self.roller.roll(check)
        if earlier := self.shared.get(check.stat):
            return check._replace(terms=earlier.check.terms).rolled(earlier.die)
        self.shared[check.stat] = self.roller.roll(check._replace(shared=True))
        return self.shared[check.stat]

    def _resistances(self) -> list[str]:
        """The stat that each linked effect calls for."""
        linked = (each for each in self.hit.effects if isinstance(each, Damage) or not (each.scales or each.opposed_by))
        return [each.resisted_by or "toughness" if isinstance(each, Damage) else each.stat for each in linked]

    @property
    def _is_dodging(self) -> bool:
        """Whether the effect in hand is a save for half. Each of those comes first, and leaves one step."""
        return len(self.steps) < sum(isinstance(each, Effect) and each.scales for each in self.hit.effects)

    @property
    def _exposed(self) -> Character:
        """The target as it counts against this hit."""
        if not self.hit.exposed:
            return self.target
        more = [Condition(name, implied=True) for name in self.hit.exposed]
        return self.target.bearing((*self.target.conditions, *more))

    def _impervious(self, damage: Damage, rank: int) -> int:
        return 0 if damage.resisted_by else impervious_to(self.ruleset, self.target.sheet, rank)

    # Damage

    def _take_damage(self, damage: Damage) -> None:
        ruleset, self.target = self.ruleset, with_lingering(self.target, self.hit, self.now)
        if taken := reductions(ruleset, self.hit, self.guards, self.bonus, self.percent):
            self.bonus = max(0, self.bonus - sum(each.amount for each in taken))
            self.steps.append(Reduced(taken, self.bonus))
            if not self.bonus:
                return
        if ruleset.roll.divide_by > 1:
            self.steps.append(step := Divided(self.bonus, divided(ruleset, self.bonus)))
            self.bonus = step.bonus
        if impervious := self._impervious(damage, self.bonus):
            self.steps.append(Impervious(impervious, self.bonus, min(self.bonus, damage.penetrating)))
            if not damage.penetrating:
                return
            self.bonus = min(self.bonus, damage.penetrating)
        else:
            self.bonus += self.hit.multiattack_bonus
        self._suffer((self.settled_type or damage.type or "lethal") if ruleset.typed_damage else UNTYPED)

    def _suffer(self, kind: str) -> None:
        ruleset, roll, toughness = self.ruleset, None, self._toughness(kind)
        if self.gets_no_check:
            band = len(ruleset.roll.bands)
        elif ruleset.attacker_rolls:
            cuts = thresholds(ruleset, sum_of(toughness))
            roll = self.roller.roll(Check("damage", (("damage", self.bonus),), None, cuts, role="deciding"))
            band = roll.grade
        else:
            dc = ruleset.roll.base + self.bonus
            cuts = tuple([dc - start + 1 for start in reversed(ruleset.roll.bands)])
            stat = (self.damage and self.damage.resisted_by) or "toughness"
            roll = self._roll(Check(stat, toughness, dc, cuts, ruleset.roll.naturals, "deciding"))
            band = roll.failures
        harm = _harm(ruleset, self.hit, self.target, band, kind, self.now)
        self.steps.append(Damaged(roll, harm, toughness, band, kind))
        if harm:
            self.target, self.outcome = harm.after, _outcome(ruleset, harm)

    def _toughness(self, kind: str) -> Terms:
        ruleset = self.ruleset
        if self.damage and self.damage.resisted_by:
            terms = stat_check(ruleset, self._exposed, self.damage.resisted_by, None, tags=self.tags - {"area"}).terms
        else:
            terms = toughness_terms(ruleset, self._exposed, self.tags, self.given)
        if self.hit.save:
            terms += (("modifier", self.hit.save),)
        terms += protection_terms(ruleset, self.hit, self.guards)
        for name, trait in active_conditions(ruleset, self.target).active.items():
            kind = kind if name in ruleset.levels or self.settled_type else trait.converts_to.get(kind, kind)
        penalty = hit_penalty(ruleset, self.target, kind)
        return (*terms, (ruleset.roll.penalty_name, penalty)) if penalty else terms

    # Effects

    def _resolve(self, effect: Effect) -> bool:
        """The one way in which an effect is played. Returns whether the hit goes on."""
        if source := self._immunity(effect):
            self.steps.append(EffectStep(effect, immunity=source))
            return True
        step, degree = self._contest(effect)
        result = effect.result_of(degree)
        if effect.scales:
            step = self._scale(step, result)
            if immunity(self.ruleset, self.target, effect_tags(self.ruleset, effect), self.tags):
                result = None  # it still takes the damage
        if change := self._change(effect, result, degree) if result else None:
            is_healed = bool(result and (result.heals or result.cures)) and not (change.condition or change.lost)
            step = step._replace(condition=change.condition, worse=change.worse, healed=is_healed, lost=change.lost)
            is_affected = not self.damage and (degree or not effect.failure or change.lost)
            self.target, self.outcome = change.after, AFFECTED if is_affected else self.outcome
        if effect.later and step.roll:
            dc, is_secret = step.roll.check.dc or 0, self.hit.secret
            self.target = with_second_save(self.ruleset, self.target, effect, dc, self.now, secret=is_secret)
        self.steps.append(step)
        return self.percent > 0

    def _immunity(self, effect: Effect) -> str:
        """With no damage to meet them, the attack's own tags are the effect's. A power's descriptors always are."""
        if why := too_mighty(self.hit.casting, self.target):
            return why
        if effect.scales or not active_conditions(self.ruleset, self.target).protections:
            return ""
        return immunity(self.ruleset, self.target, self._descriptors(effect), self.tags)

    def _descriptors(self, effect: Effect) -> frozenset[str]:
        names_its_aim = effect.rank_from == "rank"  # the fire of Nullify Fire is what it ends
        own = () if (self.damage and self.ruleset.typed_damage) or names_its_aim else self.hit.tags
        return effect_tags(self.ruleset, effect).union(tag for tag in own if not tag.endswith(" effect"))

    def _rank(self, effect: Effect) -> int:
        """An effect that has no rank of its own, as an area has not, has the highest of the attack."""
        if effect.rank is not None:
            percent = rank_percent(self.ruleset, self.target, self._descriptors(effect))
            return scaled_rank(effect.rank + self.hit.ranks, self.percent) * percent // 100
        others = (each.rank for each in self.hit.effects if isinstance(each, Effect) and each.rank is not None)
        damage = self.hit.bonus if effect.scales else self.bonus - self.hit.critical_bonus  # as it was reduced
        return max([rank + self.hit.ranks for rank in others] + [damage] * bool(self.damage), default=0)

    def _dc(self, effect: Effect) -> int:
        if effect.dc is not None:
            return effect.dc
        more = 0 if effect.scales else self.hit.critical_bonus + self.hit.multiattack_bonus
        return self.ruleset.attacks.effect_base + self._rank(effect) + more

    def _contest(self, effect: Effect) -> tuple[EffectStep, int]:
        """The target's roll, and its degrees of failure. Against a Weaken, each point is a degree."""
        most = max(self._rank(effect) if effect.kind == "weaken" else len(effect.failure), 1)
        if not effect.stat or (self.gets_no_check and not effect.scales):
            return EffectStep(effect), most
        if effect.breaks_hold:
            dc, terms = effect.dc or 0, dict(self.hit.opposing).get(effect.opposed_by, ())
            roll = self.roller.roll(
                Check(effect.opposed_by, terms, dc, (dc,), self.ruleset.checks.naturals, "deciding")
            )
            return EffectStep(effect, opposing=(roll,)), int(roll.succeeds)
        tags = (self.tags - {"area"} if effect.repeated else self.tags) | effect_tags(self.ruleset, effect)
        checks = (
            Check(stat, dict(self.hit.opposing).get(stat, ()), naturals=self.ruleset.checks.naturals)
            if stat == effect.given
            else stat_check(self.ruleset, self._exposed, stat, None, tags=tags, given=self.given)
            for stat in usable(self.ruleset, self.target, (effect.stat, *effect.or_stats))
        )
        check = max(checks, key=lambda each: each.modifier)
        check = check._replace(naturals="none") if effect.opposed_by else check  # the higher total wins
        opposing, dc = self._opposed(effect, check) if effect.opposed_by else ((), self._dc(effect))
        width = 1 if effect.kind == "weaken" else DEGREE
        cuts = tuple(dc - width * degree for degree in reversed(range(most)))
        is_first = not any(isinstance(each, EffectStep) and not each.effect.scales for each in self.steps)
        decides = is_first and not (self.damage or effect.scales)
        roll = self._roll(check._replace(dc=dc, cuts=cuts, role="deciding" if decides else "save"))
        is_felled = roll.failures and not effect.given and is_minion(self.ruleset, self.target)
        return EffectStep(effect, roll, opposing), most if is_felled else roll.failures

    def _opposed(self, effect: Effect, against: Check) -> tuple[tuple[Rolled, ...], int]:
        """The attacker's roll, and what beats it. A tie goes to the higher modifier, and then either way."""
        roll = self.roller.roll(Check(effect.opposed_by, dict(self.hit.opposing).get(effect.opposed_by, ())))
        if lead := roll.check.modifier - against.modifier:
            return (roll,), roll.total + (lead > 0)
        toss = self.roller.roll(TOSS)
        return (roll, toss), roll.total + toss.succeeds

    def _scale(self, step: EffectStep, result: Result | None) -> EffectStep:
        effect, percent = step.effect, 100 if result is None or result.damage_percent is None else result.damage_percent
        flags = active_conditions(self.ruleset, self.target).flags
        if effect.stat == "ref" and effect.success and effect.success.damage_percent == HALF:
            if percent == HALF and "evades" in flags:
                step, percent = step._replace(evaded=True), 0
            elif percent == 100 and "halves failures" in flags:
                percent = HALF
        self.percent = self.percent * percent // 100
        if effect.dc is None and not effect.opposed_by and percent:  # ranks are scaled, and a critical is not
            self.bonus = scaled_rank(self.hit.bonus, self.percent) + self.hit.critical_bonus
        elif self.bonus > 0 or not percent:
            self.bonus = self.bonus * percent // 100
        return step._replace(percent=percent)

    def _change(self, effect: Effect, result: Result, degree: int) -> Change | None:
        ruleset, target = self.ruleset, self.target
        if self.hit.casting and result.gives in ruleset.rules and ruleset.rules[result.gives].buff:
            return bestowed(ruleset, target, result, effect, self.hit, self.roller, self.now)
        if effect.repeated and degree:
            dc = ruleset.attacks.effect_base + self._rank(effect) if effect.dc is None else effect.dc
            return afflicted(ruleset, target, effect, degree, dc, self.roller, self.now, secret=self.hit.secret)
        if result.lifts:
            target = target.without(lambda each: each.hold and AIMED_AT + each.name in self.hit.tags)
        if result.drains and not result.points:
            return weakened(ruleset, target, result.drains, degree, max(1, self._rank(effect)), self.now)
        change = changed_by(ruleset, target, result, self.roller, self.now, critical=self.hit.critical)
        if change and change.condition in change.after.conditions and effect.rank_from and not effect.opposed_by:
            hold = replace(change.condition, dc=self._dc(effect))  # which an escape must reach
            after = change.after.bearing(hold if each == change.condition else each for each in change.after.conditions)
            return change._replace(after=after, condition=hold)
        return change
