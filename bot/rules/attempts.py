"""One attempt at one target: the roll to hit, and the hit that lands."""

from collections.abc import Set
from dataclasses import replace
from typing import NamedTuple

from bot.rules.active_conditions import active_conditions
from bot.rules.attacks import Attack, Damage, Part
from bot.rules.characters import Character, Terms, TurnPlace
from bot.rules.checks import DEGREE, Check, Rolled, Roller, stat_check
from bot.rules.damage import critical_bonus, critical_times, damage_bonus
from bot.rules.damage_rolls import DamageDice, RolledDamage, is_rolled
from bot.rules.effects import Effect
from bot.rules.hits import AIMED_AT, HELPS, RESISTED, HitResult, resist
from bot.rules.maneuvers import as_made, attack_tags, effects_of, maneuver_modifiers, rank_of, used, weapon_tag
from bot.rules.marks import is_minion
from bot.rules.matchups import concealment, is_action, matched, sides
from bot.rules.modifiers import modifier_terms, sum_of
from bot.rules.pending import AttackAttempt, Die, Hit
from bot.rules.protections import facing, guards_against, ignoring_chance, immunity
from bot.rules.ruleset import Ruleset
from bot.rules.sheets import Reach
from bot.rules.spell_effects import resistance_roll
from bot.rules.stats import defense_terms, stat_terms
from bot.rules.ties import spent

MISS = "miss"
OWN_BONUS, OWN_MODIFIER = "own bonus", "own modifier"  # which a line may give for an opposed check
_ROUTINE = 10
_HELPING_STEPS = 3  # past the first degree; no table of help has more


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
    attempt: AttackAttempt
    attacker: Character | None
    target: Character
    hit: Hit  # that landed, or would have
    aim: AttackRoll | None = None
    chances: tuple[Rolled, ...] = ()  # against concealment, and against a target that ignores some hits
    resistance: HitResult | None = None  # None is a miss
    thrown: RolledDamage | None = None
    immunities: tuple[tuple[str, str], ...] = ()  # each maneuver, or critical, that did nothing, and why
    met: Character | None = None  # the target, less what was good for this one attack
    against_sr: Rolled | None = None
    helped_by: int = 0  # what the rest of a team added

    @property
    def outcome(self) -> str:
        return self.resistance.outcome if self.resistance else MISS

    @property
    def attackers_terms(self) -> Terms:
        """Of its roll to hit, and of its side of an opposed check."""
        opposed = (term for _, terms in self.hit.opposing for term in terms)
        return *(self.aim.roll.check.terms if self.aim else ()), *opposed

    @property
    def after(self) -> Character:
        return self.resistance.after if self.resistance else self.met or self.target


def damage_terms(
    ruleset: Ruleset, attempt: AttackAttempt, attacker: Character | None, target: Character | None = None
) -> Terms:
    """What the attacker adds to the damage. With no target, that leaves out what depends on one."""
    if not (attempt.maneuvers or (attacker and active_conditions(ruleset, attacker).modifiers)):
        return ()
    tags = attack_tags(ruleset, attempt, attacker)
    extra = maneuver_modifiers(ruleset, attempt.maneuvers, "modifiers", attacker)
    terms = modifier_terms(
        ruleset, attacker, ["damage", "rank"], facing(ruleset, target, tags) if target else tags, extra
    )
    for name, _, each in used(ruleset, attempt.maneuvers):
        if attacker and each.at_least in attacker.sheet.stats:
            own = weapon_bonus(ruleset, attempt.attack, attacker) + dict(terms).get(name, 0)
            short = attacker.sheet.stats[each.at_least] - own
            if short > 0:
                terms += ((each.at_least, short),)
    return terms


def rank_terms(ruleset: Ruleset, attempt: AttackAttempt, attacker: Character | None) -> Terms:
    """What is added to the rank of effects other than damage. A maneuver's damage is that too."""
    if not (attempt.maneuvers or (attacker and "rank" in active_conditions(ruleset, attacker).modifiers)):
        return ()
    lender = None if attempt.attack.effects else attacker  # Strength counts in the rank that a weapon lends
    given = maneuver_modifiers(ruleset, attempt.maneuvers, "modifiers", lender)
    extra = [(name, replace(each, to="rank")) for name, each in given if each.to == "damage"]
    return modifier_terms(ruleset, attacker, ["rank"], attack_tags(ruleset, attempt, attacker), extra)


def weapon_bonus(ruleset: Ruleset, attack: Attack, attacker: Character | None) -> int:
    """The damage bonus, before the attacker's maneuvers and conditions."""
    holder = attacker.sheet if attacker and attack.name else None
    return damage_bonus(ruleset, attack.damage, holder) if attack.damage else 0


def hit_of(
    ruleset: Ruleset, attempt: AttackAttempt, attacker: Character | None, target: Character | None = None
) -> Hit:
    attack, tags = attempt.attack, attack_tags(ruleset, attempt, attacker)
    effects = effects_of(ruleset, attempt, facing(ruleset, target, tags) if target and attempt.maneuvers else tags)
    if attacker and attempt.maneuvers:
        effects = tuple(_figured(ruleset, attempt, attacker, target, each) for each in effects)
    added, opposing = sum_of(damage_terms(ruleset, attempt, attacker, target)), []
    for each in effects:
        if attacker and isinstance(each, Effect) and each.opposed_by:
            faced = facing(ruleset, target, tags) if target else tags
            terms = _opposing(ruleset, attempt, attacker, each, faced)
            opposing.append((each.opposed_by, _as_given(terms, dict(attempt.given))))
    hit = Hit(
        "blow",
        effects,
        weapon_bonus(ruleset, attack, attacker) + added if attack.damage else 0,
        ranks=sum_of(rank_terms(ruleset, attempt, attacker)),
        save=attempt.save,
        maneuvers=attempt.maneuvers,
        words=attack.description,
        secret=bool(attacker and attacker.hidden),
        tags=tuple(sorted(tags - {weapon_tag(attack.name)})),
        opposing=(*opposing, *((name, (("", figure),)) for name, figure in attempt.given)),
        casting=attempt.casting,
    )
    return _as_critical(ruleset, attack, hit) if attempt.critical else _at_least(ruleset, hit)


def _as_given(terms: Terms, given: dict[str, int]) -> Terms:
    if OWN_BONUS in given:
        terms = ((OWN_BONUS, given[OWN_BONUS]), *terms[1:])
    return (*terms, ("modifier", given[OWN_MODIFIER])) if OWN_MODIFIER in given else terms


def _own_rank(ruleset: Ruleset, attempt: AttackAttempt, attacker: Character, effect: Effect) -> Terms:
    rank = rank_of(attempt.attack) if attempt.attack.effects else attempt.rank
    return stat_terms(ruleset, attacker, effect.rank_from) if rank is None else (("rank", rank),)


def _figured(
    ruleset: Ruleset, attempt: AttackAttempt, attacker: Character, target: Character | None, part: Part
) -> Part:
    """With the DC or the rank that it takes from the two sides."""
    if isinstance(part, Damage):
        return part
    if target and not active_conditions(ruleset, target).tags.isdisjoint(part.unopposed_if):
        return replace(part, stat="", or_stats=(), opposed_by="", rank_from="")
    if part.given in dict(attempt.given):  # against an effect's victim, it is rolled alone
        is_alone = not part.stat or any(tag.startswith(AIMED_AT) for tag in attempt.attack.tags)
        part = replace(part, stat=part.given, or_stats=() if is_alone else (part.stat, *part.or_stats))
    if part.breaks_hold:
        usual = ruleset.attacks.effect_base + (sum_of(stat_terms(ruleset, target, part.stat)) if target else 0)
        holds = (each for each in reversed(attacker.conditions) if not target or each.other in (target.id, None))
        return replace(part, dc=next((each.dc for each in holds if each.dc), usual))
    if part.rank_from and not part.opposed_by:
        return replace(part, rank=(part.rank or 0) + sum_of(_own_rank(ruleset, attempt, attacker, part)))
    return part


def _opposing(ruleset: Ruleset, attempt: AttackAttempt, attacker: Character, effect: Effect, tags: Set[str]) -> Terms:
    extra = maneuver_modifiers(ruleset, attempt.maneuvers, "modifiers", attacker)
    if effect.opposed_by == "rank":
        general = modifier_terms(ruleset, attacker, ["checks"], tags) + rank_terms(ruleset, attempt, attacker)
        return _own_rank(ruleset, attempt, attacker, effect) + general
    in_hand = replace(attacker.sheet, weapons=(attempt.attack, *attacker.sheet.weapons))
    check = stat_check(
        ruleset, replace(attacker, sheet=in_hand), effect.opposed_by, None, tags={*tags, *effect.tags}, given=extra
    )
    if ruleset.is_attack_roll(effect.opposed_by):
        return check.terms + attempt.adjustments + modifier_terms(ruleset, None, ["attack"], tags, extra)
    return check.terms


def _at_least(ruleset: Ruleset, hit: Hit) -> Hit:
    least = ruleset.roll.least_damage
    return replace(hit, bonus=least) if least is not None and hit.damage and hit.bonus < least else hit


def _as_critical(ruleset: Ruleset, attack: Attack, hit: Hit) -> Hit:
    hit = _at_least(ruleset, hit)
    return replace(hit, critical=True, critical_bonus=critical_bonus(ruleset, attack, hit.bonus))


def hit_figures(
    ruleset: Ruleset, attempt: AttackAttempt, attacker: Character | None, target: Character, reach: Reach | None = None
) -> tuple[Terms, Terms] | None:
    """What is added to the attack die, and the Defense that it must reach. None if there is no roll to make."""
    flags = active_conditions(ruleset, attacker).flags if attacker else {}
    if attempt.hit is None or "hits without a roll" in flags:
        return None
    tags = facing(ruleset, target, attack_tags(ruleset, attempt, attacker, reach))
    own = maneuver_modifiers(ruleset, attempt.maneuvers, "modifiers", attacker)
    terms = (("", attempt.hit), *attempt.adjustments, *modifier_terms(ruleset, attacker, ["attack"], tags, own))
    for _, _, maneuver in used(ruleset, attempt.maneuvers):
        if maneuver.helps_against is not None:
            return terms, (("", maneuver.helps_against),)
    theirs = maneuver_modifiers(ruleset, attempt.maneuvers, "target_modifiers")
    defense = defense_terms(ruleset, target, tags, flags.get("denies dodge", ""), theirs)
    return (terms + modifier_terms(ruleset, target, ["attackers"], tags, theirs), defense) if defense else None


def resolve_attempt(
    ruleset: Ruleset,
    attempt: AttackAttempt,
    attacker: Character | None,
    target: Character,
    roller: Roller,
    now: TurnPlace | None = None,
    *,
    wait: bool = False,
    thrown: RolledDamage | None = None,
    held: bool = False,
) -> AttackResult:
    """`thrown` is damage that was rolled for another target of the same blast. A `held` hit is not resisted."""
    made, me, foe, idle = matched(ruleset, attempt, attacker, target)
    made, met = as_made(ruleset, made, me), target
    if active_conditions(ruleset, target).has_ties and not is_action(ruleset, attempt):
        met = spent(ruleset, target, [attacker.id if attacker else None], sides(attempt)[1])
    hit, aim = hit_of(ruleset, made, me, foe), _aim(ruleset, made, me, foe, roller)
    chances = () if aim and not aim.hits else _chances(ruleset, made, me, foe, hit, roller)
    if (aim and not aim.hits) or (chances and not chances[-1].succeeds):
        return AttackResult(attempt, attacker, target, hit, aim, chances, immunities=tuple(idle.items()), met=met)
    against_sr = resistance_roll(attempt.casting, target, roller)
    if against_sr and not against_sr.succeeds:
        stopped = HitResult(hit, target, met, RESISTED, None)
        return AttackResult(attempt, attacker, target, hit, aim, chances, stopped, against_sr=against_sr)
    maneuvers = used(ruleset, made.maneuvers)
    is_a_blow = not (maneuvers and any(each.alone for _, _, each in maneuvers))
    if aim and is_a_blow and (spared_by := immunity(ruleset, target, {"critical"})):
        idle |= {"critical": spared_by} if aim.roll.threatens else {}
    elif aim and is_a_blow:
        if ruleset.attacks.threats == "confirmed" and aim.roll.threatens and not made.critical:
            aim = aim._replace(confirm=roller.roll(aim.roll.check._replace(role="confirm", threat=21)))
        if _is_critical(ruleset, made, me, foe, aim):
            hit = _as_critical(ruleset, made.attack, hit)
    if foe is not target:
        hit = replace(
            hit, exposed=tuple(each.name for each in foe.conditions[len(target.conditions) :] if not each.modifiers)
        )
    if aim and maneuvers and any(each.helps_against is not None for _, _, each in maneuvers):
        reached = aim.roll.grade
        effects = (
            replace(each, failure=each.failure[:reached]) if isinstance(each, Effect) else each for each in hit.effects
        )
        hit = replace(hit, effects=tuple(effects))
    elif aim and is_a_blow and aim.roll.grade > 1 and made.attack.multiattack:
        hit = replace(hit, multiattack_bonus=ruleset.attacks.multiattack[aim.roll.grade - 2])
    if (damage := made.attack.damage) and is_rolled(ruleset, damage):
        times = critical_times(ruleset, made.attack) if hit.critical else 1
        added = sum_of(damage_terms(ruleset, made, me, foe)) * times
        unrolled = replace(hit, bonus=added, critical_bonus=hit.critical_bonus if times == 1 else 0)
        throw = DamageDice(ruleset, unrolled, damage, guards_against(ruleset, hit, target), times)
        thrown = throw.thrown(roller, thrown)
        hit = throw.fallen(thrown.outcomes)
    resistance = HitResult(hit, met, met, HELPS, None) if held else resist(ruleset, hit, met, roller, now, wait=wait)
    return AttackResult(
        attempt, attacker, target, hit, aim, chances, resistance, thrown, tuple(idle.items()), against_sr=against_sr
    )


def _aim(
    ruleset: Ruleset, attempt: AttackAttempt, attacker: Character | None, target: Character, roller: Roller
) -> AttackRoll | None:
    figures = hit_figures(ruleset, attempt, attacker, target)
    if figures is None:
        return None
    (terms, defense), opposed = figures, None
    dc = sum_of(defense)
    if "opposes attacks" in active_conditions(ruleset, target).flags:
        own = (("", dc - 10), *modifier_terms(ruleset, target, ["checks"]))
        opposed = roller.roll(Check("defense", own, role="other", lift=10))
        dc = opposed.total
    # Where degrees of success matter, each is one more cut above the Defense.
    helps = any(each.team or each.helps_against is not None for _, _, each in used(ruleset, attempt.maneuvers))
    steps = len(ruleset.attacks.multiattack) if attempt.attack.multiattack else _HELPING_STEPS * helps
    cuts = tuple(range(dc, dc + DEGREE * steps + 1, DEGREE))
    if attempt.routine:
        roll = Check("attack", terms, dc, cuts, role="hit").rolled(Die(_ROUTINE))
    else:
        roll = roller.roll(Check("attack", terms, dc, cuts, "attack", "hit", attempt.attack.threat or 20))
    return AttackRoll(defense, roll, roll.grade > 0, opposed)


def _chances(
    ruleset: Ruleset, attempt: AttackAttempt, attacker: Character | None, target: Character, hit: Hit, roller: Roller
) -> tuple[Rolled, ...]:
    """The rolls against a miss, up to the first that fails."""
    rolls = list[Rolled]()
    found = concealment(ruleset, attempt, attacker, target), ignoring_chance(ruleset, hit, target)
    for percent, source in () if is_action(ruleset, attempt) else found:
        if percent and all(each.succeeds for each in rolls):
            rolls.append(roller.roll(Check(source, (), percent + 1, (percent + 1,), role="other", sides=100)))
    return tuple(rolls)


def _is_critical(
    ruleset: Ruleset, attempt: AttackAttempt, attacker: Character | None, target: Character, aim: AttackRoll
) -> bool:
    if aim.confirm:
        return aim.confirm.grade > 0
    if attempt.routine or (attacker and is_minion(ruleset, attacker) and not is_minion(ruleset, target)):
        return False
    natural = ruleset.attacks.threats == "natural" and aim.roll.threatens and aim.roll.margin >= 0
    return natural or "hits are critical" in active_conditions(ruleset, target).flags
