"""One swing at one target: the roll to hit, and the blow that lands."""

from dataclasses import replace
from typing import Literal, NamedTuple

from bot.rules.active_conditions import active_conditions
from bot.rules.attacks import Attack
from bot.rules.characters import Character, Terms, TurnPlace
from bot.rules.checks import DEGREE, Check, Rolled, Roller
from bot.rules.criticals import critical_bonus, critical_times
from bot.rules.damage import damage_bonus
from bot.rules.damage_rolls import DamageDice, RolledDamage, is_rolled
from bot.rules.hits import HitResult, resist
from bot.rules.marks import is_minion
from bot.rules.pending import AttackAttempt, Die, Hit
from bot.rules.ruleset import Ruleset
from bot.rules.sheets import Reach
from bot.rules.stats import defense_terms, opening_terms, sum_of

MISS = "miss"
_ROUTINE = 10


class AttackRoll(NamedTuple):
    """A roll to hit, and the rolls that go with it."""

    defense: Terms
    roll: Rolled
    hits: bool
    opposed: Rolled | None = None  # the Defense of a target who is defending
    confirm: Rolled | None = None

    @property
    def needs(self) -> int:
        return (self.roll.check.dc or 0) - self.roll.check.modifier


class AttackResult(NamedTuple):
    swing: AttackAttempt
    attacker: Character | None
    target: Character
    blow: Hit  # that landed, or would have
    aim: AttackRoll | None = None
    concealment: Rolled | None = None
    resistance: HitResult | None = None  # None is a miss
    thrown: RolledDamage | None = None

    @property
    def outcome(self) -> str:
        return self.resistance.outcome if self.resistance else MISS

    @property
    def after(self) -> Character:
        return self.resistance.after if self.resistance else self.target


def reach_of(attack: Attack) -> Reach | None:
    """None when nothing says, and the attack is taken to be close."""
    if attack.reach:
        return "close" if attack.reach == "close" else "ranged"
    return "ranged" if "ranged" in attack.tags else "close" if "close" in attack.tags else None


def maneuver_terms(ruleset: Ruleset, swing: AttackAttempt, part: Literal["attack", "damage", "defense"]) -> Terms:
    if not swing.maneuvers:
        return ()
    known = ((name, number) for name, number in swing.maneuvers if name in ruleset.maneuvers)
    terms = ((name, getattr(ruleset.maneuvers[name], part) * number) for name, number in known)
    return tuple(term for term in terms if term[1])


def damage_terms(ruleset: Ruleset, swing: AttackAttempt, attacker: Character | None) -> Terms:
    """What the attacker adds to the damage."""
    conditions = active_conditions(ruleset, attacker).terms("damage") if attacker else ()
    return maneuver_terms(ruleset, swing, "damage") + conditions


def weapon_bonus(ruleset: Ruleset, attack: Attack, attacker: Character | None) -> int:
    """The damage bonus, before the attacker's maneuvers and conditions."""
    holder = attacker.sheet if attacker and attack.name else None
    return damage_bonus(ruleset, attack.damage, holder) if attack.damage else 0


def blow_of(ruleset: Ruleset, swing: AttackAttempt, attacker: Character | None) -> Hit:
    attack, damage = swing.attack, swing.attack.damage
    bonus = weapon_bonus(ruleset, attack, attacker) + sum_of(damage_terms(ruleset, swing, attacker)) if damage else 0
    blow = Hit(
        "blow",
        attack.effects,
        bonus,
        ranks=sum_of(maneuver_terms(ruleset, swing, "damage")),
        save=swing.save,
        maneuvers=swing.maneuvers,
        words=attack.description,
        secret=bool(attacker and attacker.hidden),
        tags=attack.tags,
    )
    return _as_critical(ruleset, attack, blow) if swing.critical else blow


def _as_critical(ruleset: Ruleset, attack: Attack, blow: Hit) -> Hit:
    return replace(blow, critical=True, critical_bonus=critical_bonus(ruleset, attack, blow.bonus))


def hit_figures(
    ruleset: Ruleset, swing: AttackAttempt, attacker: Character | None, target: Character, reach: Reach
) -> tuple[Terms, Terms] | None:
    """What is added to the attack die, and the Defense that it must reach. None if there is no roll to make."""
    if swing.hit is None:
        return None
    state = active_conditions(ruleset, attacker) if attacker else None
    denied_by = state.flags.get("denies dodge", "") if state else ""
    defense = defense_terms(ruleset, target, reach, denied_by, touch="touch" in swing.attack.tags)
    if defense is None:
        return None
    terms = (
        ("", swing.hit),
        *swing.adjustments,
        *maneuver_terms(ruleset, swing, "attack"),
        *(state.terms("attack", f"{reach} attack") if state else ()),
        *opening_terms(active_conditions(ruleset, target), reach),
    )
    return terms, defense + maneuver_terms(ruleset, swing, "defense")


def strike(
    ruleset: Ruleset,
    swing: AttackAttempt,
    attacker: Character | None,
    target: Character,
    roller: Roller,
    now: TurnPlace | None = None,
    *,
    wait: bool = False,
    thrown: RolledDamage | None = None,
) -> AttackResult:
    """`thrown` is damage that has been rolled already, for another target of the same blast."""
    blow, aim = blow_of(ruleset, swing, attacker), _aim(ruleset, swing, attacker, target, roller)
    if aim and not aim.hits:
        return AttackResult(swing, attacker, target, blow, aim)
    concealment = _concealment(ruleset, swing, attacker, target, roller)
    if concealment and not concealment.succeeds:
        return AttackResult(swing, attacker, target, blow, aim, concealment)
    if aim:
        if ruleset.attacks.threats == "confirmed" and aim.roll.threatens and not swing.critical:
            aim = aim._replace(confirm=roller.roll(aim.roll.check._replace(role="confirm", threat=21)))
        if _is_critical(ruleset, swing, attacker, target, aim):
            blow = _as_critical(ruleset, swing.attack, blow)
        if volley := _multiattack_bonus(ruleset, aim):
            blow = replace(blow, volley=volley)
    if (damage := swing.attack.damage) and is_rolled(ruleset, damage):
        times = critical_times(ruleset, swing.attack) if blow.critical else 1
        added = sum_of(damage_terms(ruleset, swing, attacker)) * times
        unrolled = replace(blow, bonus=added, critical_bonus=blow.critical_bonus if times == 1 else 0)
        throw = DamageDice(ruleset, unrolled, damage, target.sheet, times)
        thrown = thrown or throw.thrown(roller)
        blow = throw.fallen(thrown.outcomes)
    resistance = resist(ruleset, blow, target, roller, now, wait=wait)
    return AttackResult(swing, attacker, target, blow, aim, concealment, resistance, thrown)


def _aim(
    ruleset: Ruleset, swing: AttackAttempt, attacker: Character | None, target: Character, roller: Roller
) -> AttackRoll | None:
    figures = hit_figures(ruleset, swing, attacker, target, reach_of(swing.attack) or "close")
    if figures is None:
        return None
    (terms, defense), opposed = figures, None
    dc = sum_of(defense)
    if "opposes attacks" in active_conditions(ruleset, target).flags:
        opposed = roller.roll(Check("defense", (("", dc - 10),), role="other", lift=10))
        dc = opposed.total
    # Degrees of success matter only to a Multiattack, where each is one more cut above the Defense.
    steps = len(ruleset.attacks.multiattack) if swing.attack.multiattack else 0
    check = Check("attack", terms, dc, tuple(dc + DEGREE * step for step in range(steps + 1)), role="hit")
    if swing.routine:
        roll = check.rolled(Die(_ROUTINE))
    else:
        roll = roller.roll(check._replace(naturals="attack", threat=swing.attack.threat or 20))
    return AttackRoll(defense, roll, roll.grade > 0, opposed)


def _concealment(
    ruleset: Ruleset, swing: AttackAttempt, attacker: Character | None, target: Character, roller: Roller
) -> Rolled | None:
    """The roll against the worst chance of a miss. An attack with no roll to hit has already hit, unless told."""
    chances = [(ruleset.maneuvers[name].miss_percent, name) for name, _ in swing.maneuvers if name in ruleset.maneuvers]
    if swing.hit is not None:
        chances.append(active_conditions(ruleset, target).concealment)
        chances += [active_conditions(ruleset, attacker).misses] if attacker else []
    percent, source = max(chances, default=(0, ""))
    return roller.roll(Check(source, (), percent + 1, (percent + 1,), role="other", sides=100)) if percent else None


def _is_critical(
    ruleset: Ruleset, swing: AttackAttempt, attacker: Character | None, target: Character, aim: AttackRoll
) -> bool:
    if aim.confirm:
        return aim.confirm.grade > 0
    if swing.routine or (attacker and is_minion(ruleset, attacker) and not is_minion(ruleset, target)):
        return False
    natural = ruleset.attacks.threats == "natural" and aim.roll.threatens and aim.roll.margin >= 0
    return natural or "hits are critical" in active_conditions(ruleset, target).flags


def _multiattack_bonus(ruleset: Ruleset, aim: AttackRoll) -> int:
    return ruleset.attacks.multiattack[aim.roll.grade - 2] if aim.roll.grade > 1 else 0
