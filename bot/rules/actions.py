"""A whole action: every swing of every attacker at every target, what follows a hit, and what it all costs."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from bot.rules.active_conditions import active_conditions
from bot.rules.attacks import Attack, Damage, Part, Routine
from bot.rules.attempts import AttackResult, resolve_attempt
from bot.rules.characters import Character, Condition, TurnPlace
from bot.rules.checks import Roller
from bot.rules.hits import scaled_rank
from bot.rules.maneuvers import attack_tags, doing, effects_of, maneuver_modifiers, used
from bot.rules.marks import after_rolling, exerted, gaining, lifted_until
from bot.rules.matchups import is_action, sides
from bot.rules.pending import AttackAttempt
from bot.rules.ruleset import Ruleset
from bot.rules.teams import resolve_team, team_bonuses
from bot.rules.ties import spent, tied
from bot.rules.uses import after_using
from grammar.prose import cited
from grammar.refusal import Refusal


class Action(NamedTuple):
    attacker: Character | None
    swings: tuple[AttackAttempt, ...]


class Resolution(NamedTuple):
    results: list[AttackResult]
    cast: dict[int, Character]  # everyone who took part, as they now stand
    spared: int  # swings that were not made, because their target was dead


def resolve(
    ruleset: Ruleset,
    actions: Sequence[Action],
    targets: Sequence[Character],
    roller: Roller,
    now: TurnPlace | None = None,
    waits: Callable[[Character], bool] = lambda target: False,
) -> Resolution:
    """Each swing meets the state that the last one left. `waits` says whose own dice are left to their player."""
    cast = {each.id: each for each in [*(action.attacker for action in actions), *targets] if each}
    results, spared = list[AttackResult](), 0
    if actions and team_bonuses(ruleset, actions[0].swings[0]):
        return _as_a_team(ruleset, actions, cast, targets[0], roller, now, wait=waits(targets[0]))
    for action in actions:
        key = action.attacker.id if action.attacker else None
        for attempt in action.swings:
            attacker, thrown = None if key is None else cast[key], None
            made_so_far = len(results)
            for target in [cast[each.id] for each in targets]:
                if active_conditions(ruleset, target).dead:
                    spared += 1
                    continue
                aimed = spread(attempt, len(targets))
                made = resolve_attempt(ruleset, aimed, attacker, target, roller, now, wait=waits(target), thrown=thrown)
                results.append(made)
                cast[target.id] = made.after
                if key is not None and key != target.id:
                    cast[key], cast[target.id] = tied(ruleset, cast[key], target, made.after, attempt.foe)
                    cast[target.id] = lingering(ruleset, made, cast[target.id])
                    cast[key] = after_rolling(ruleset, cast[key], made.attackers_terms)
                    if back := recoil(ruleset, made, cast[key], roller, now, wait=waits(cast[key])):
                        results.append(back)
                        cast[key] = back.after
                if attempt.hit is None:  # one fireball is one roll of its dice
                    thrown = thrown or made.thrown
            if key is not None and not is_action(ruleset, attempt):
                cast[key] = after_swinging(ruleset, cast[key], attempt, targets)
            if key is not None and results[made_so_far:]:
                cast[key] = after_using(cast[key], attempt.attack, roller, now)
        if key is not None:
            cast[key] = _after_acting(ruleset, cast[key], action.swings, now)
    return Resolution(results, cast, spared)


def _as_a_team(
    ruleset: Ruleset,
    actions: Sequence[Action],
    cast: dict[int, Character],
    target: Character,
    roller: Roller,
    now: TurnPlace | None,
    *,
    wait: bool,
) -> Resolution:
    members = [(action.attacker, action.swings[0]) for action in actions]
    results = resolve_team(ruleset, members, target, roller, now, wait=wait)
    cast[target.id] = lingering(ruleset, results[0], results[0].after)
    for attacker, swing in members:
        if attacker:
            after = after_using(after_swinging(ruleset, attacker, swing, [target]), swing.attack, roller, now)
            cast[attacker.id] = _after_acting(ruleset, after, [swing], now)
    return Resolution(results, cast, 0)


def spread(attempt: AttackAttempt, targets: int) -> AttackAttempt:
    """A Multiattack that covers several targets is harder to land, and does no more to any of them."""
    if targets == 1 or not attempt.attack.multiattack:
        return attempt
    adjustments = (*attempt.adjustments, (f"for {targets} targets", -targets))
    return replace(attempt, attack=replace(attempt.attack, multiattack=False), adjustments=adjustments)


def after_swinging(
    ruleset: Ruleset, attacker: Character, attempt: AttackAttempt, targets: Sequence[Character]
) -> Character:
    if attacker.conditions and _is_aimed(ruleset, attempt):
        attacker = spent(ruleset, attacker, [each.id for each in targets], sides(attempt)[0])
        attacker = lifted_until(ruleset, attacker, "it rolls")
    return lifted_until(ruleset, attacker, "it attacks")


def _is_aimed(ruleset: Ruleset, attempt: AttackAttempt) -> bool:
    """Whether it takes a roll to hit. With no bonus, that of a blow or a touch was made at the table."""
    maneuvers = [each for _, _, each in used(ruleset, attempt.maneuvers)]
    if not all(each.aimed for each in maneuvers):  # but a disarm opposes attack rolls
        effects = effects_of(ruleset, attempt)
        return any(ruleset.is_attack_roll(each.opposed_by) for each in effects if not isinstance(each, Damage))
    if attempt.hit is not None or any(each.alone for each in maneuvers):
        return True
    tags = attack_tags(ruleset, attempt, None)
    return "touch" in tags or ("damage" in tags and tags.isdisjoint(("area", "perception", "spell", "magic missile")))


def _after_acting(
    ruleset: Ruleset, attacker: Character, swings: Sequence[AttackAttempt], now: TurnPlace | None
) -> Character:
    maneuvers = tuple(dict(term for attempt in swings for term in attempt.maneuvers).items())
    for name, number, maneuver in used(ruleset, maneuvers):
        if maneuver.stance:
            modifiers = tuple(each for _, each in maneuver_modifiers(ruleset, ((name, number),), "stance_modifiers"))
            stance = Condition(maneuver.stance, 1, ruleset.name, modifiers, until="turn starts")
            attacker = gaining(ruleset, attacker, stance)
    return exerted(ruleset, attacker, now)


def foreign_word(ruleset: Ruleset, attack: Attack) -> str | None:
    """What a ruleset cannot play, in an attack that was saved under another."""
    damage, words = attack.damage, [each.kind for each in attack.effects if each.kind != "damage"]
    more = {"alternate resistance": damage and damage.resisted_by, "multiattack": attack.multiattack}
    for word in (*words, *dict(attack.maneuvers), *filter(more.get, more)):
        if word not in ruleset.maneuvers and word not in ruleset.attacks.features:
            return word
    return None


def swings_of(attack: Attack, *, full: bool = False) -> list[AttackAttempt]:
    """One swing, or for a full attack one for each bonus to hit."""
    bonuses = (attack.hit if full else attack.hit[:1]) or (None,)
    return [AttackAttempt("swing", attack, bonus, maneuvers=attack.maneuvers) for bonus in bonuses]


def has_extra_swing(ruleset: Ruleset, attacker: Character | None) -> bool:
    return attacker is not None and "extra swing" in active_conditions(ruleset, attacker).flags


def full_attack(
    ruleset: Ruleset, attacker: Character | None, swings: Sequence[AttackAttempt]
) -> tuple[AttackAttempt, ...]:
    """A hasted attacker starts with one more swing, at its best bonus."""
    if not has_extra_swing(ruleset, attacker):
        return tuple(swings)
    return max(swings, key=lambda each: each.hit or 0), *swings


def routine_steps(holder: Character, routine: Routine) -> list[tuple[Attack, int, bool]]:
    """Each weapon of a routine, with its count and whether it is a full attack."""
    steps = []
    for step in routine.steps:
        weapon = holder.sheet.saved(step.weapon)
        if not isinstance(weapon, Attack):
            raise Refusal(f"{holder.name}'s {routine.name} needs a weapon called {cited(step.weapon)}.", example="")
        steps.append((weapon, step.count, step.full))
    return steps


def _flat(damage: Damage, rank: int) -> Damage:
    return replace(damage, dice=f"{rank:+}", mean=Fraction(rank), added="", energies=())


def recoil(
    ruleset: Ruleset, made: AttackResult, attacker: Character, roller: Roller, now: TurnPlace | None, *, wait: bool
) -> AttackResult | None:
    percent = max((each.recoil_percent for _, _, each in used(ruleset, made.hit.maneuvers)), default=0)
    if not (percent and made.resistance and (damage := made.hit.damage)):
        return None
    attack = Attack("", (_flat(Damage("damage", "", Fraction(), damage.type), made.hit.bonus * percent // 100),))
    swing = AttackAttempt("swing", replace(attack, words="the impact"))
    return resolve_attempt(ruleset, swing, None, attacker, roller, now, wait=wait)


def second_strike(ruleset: Ruleset, made: AttackResult) -> Condition | None:
    """The condition that holds it until it is due. Only so much strikes again as was not dodged."""
    name = doing(ruleset, made.hit.maneuvers, "strikes again")
    if not (name and made.resistance and made.resistance.percent and made.attacker):
        return None
    hit, percent, effects = made.hit, made.resistance.percent, list[Part]()
    for each in hit.effects:
        if isinstance(each, Damage):
            effects.append(_flat(each, scaled_rank(hit.bonus, percent)))
        elif not each.scales:
            effects.append(replace(each, rank=each.rank and scaled_rank(each.rank + hit.ranks, percent)))
    again = Attack("", tuple(effects), words=made.attempt.attack.description, tags=made.attempt.attack.tags)
    return Condition(name, system=ruleset.name, until="next turn ends", turn_of=made.attacker.id, again=again)


def lingering(ruleset: Ruleset, made: AttackResult, target: Character) -> Character:
    """The target, bearing any effect that is to strike again. A new hit with it puts the old one off."""
    new = second_strike(ruleset, made)
    if not (new and new.again):
        return target
    same = (new.turn_of, new.again.words)
    others = target.without(lambda each: each.again and (each.turn_of, each.again.words) == same)
    return target.bearing((*others.conditions, new))
