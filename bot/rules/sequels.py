"""What a hit does after it has been resisted: it strikes back at its attacker, or strikes again later."""

from dataclasses import replace
from fractions import Fraction

from bot.rules.attacks import Attack, Damage
from bot.rules.attempts import AttackResult, resolve_attempt
from bot.rules.characters import Character, Condition, TurnPlace
from bot.rules.checks import Roller
from bot.rules.effects import Effect
from bot.rules.maneuvers import doing, used
from bot.rules.pending import AttackAttempt
from bot.rules.ruleset import Ruleset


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
    """The condition that holds it until it is due."""
    name = doing(ruleset, made.hit.maneuvers, "strikes again")
    if not (name and made.resistance and made.attacker):
        return None
    hit = made.hit
    effects = tuple(
        _flat(each, hit.bonus) if isinstance(each, Damage) else replace(each, rank=each.rank and each.rank + hit.ranks)
        for each in hit.effects
        if not (isinstance(each, Effect) and each.scales)
    )
    again = Attack("", effects, words=made.attempt.attack.description, tags=made.attempt.attack.tags)
    return Condition(name, system=ruleset.name, until="next turn ends", turn_of=made.attacker.id, again=again)


def lingering(ruleset: Ruleset, made: AttackResult, target: Character) -> Character:
    """The target, bearing any effect that is to strike again. A new hit with it puts the old one off."""
    new = second_strike(ruleset, made)
    if not (new and new.again):
        return target
    same = (new.turn_of, new.again.words)
    others = target.without(lambda each: each.again and (each.turn_of, each.again.words) == same)
    return target.bearing((*others.conditions, new))
