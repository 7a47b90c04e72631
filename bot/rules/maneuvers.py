"""What one attack is, once its maneuvers and its attacker's traits are counted."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Literal

from bot.rules.active_conditions import Given, active_conditions
from bot.rules.attacks import Attack, Damage, in_order
from bot.rules.characters import Character, Terms
from bot.rules.effects import Effect
from bot.rules.pending import AttackAttempt
from bot.rules.protections import ENERGY_TAGS, facing, immunity, prefixed
from bot.rules.ruleset import Ruleset
from bot.rules.sheets import Reach
from bot.rules.traits import AttackTag, Maneuver, holds
from grammar.text import name_key

_FIRST_DICE = re.compile(r"([0-9]+)d([0-9]+)(?=$|[-+ ])")


def reach_of(attack: Attack) -> Reach | None:
    """None when nothing says, and the attack is taken to be close."""
    if attack.reach:
        return "close" if attack.reach == "close" else "ranged"
    return "ranged" if "ranged" in attack.tags else "close" if "close" in attack.tags else None


def weapon_tag(name: str) -> str:
    """Tells one saved weapon from its holder's others, for a buff that is on it alone."""
    return f"weapon {name_key(name)}"


def used(ruleset: Ruleset, maneuvers: Terms) -> Iterator[tuple[str, int, Maneuver]]:
    return ((name, number, ruleset.maneuvers[name]) for name, number in maneuvers if name in ruleset.maneuvers)


def maneuver_modifiers(
    ruleset: Ruleset, maneuvers: Terms, whose: Literal["modifiers", "target_modifiers", "stance_modifiers"]
) -> list[Given]:
    return [
        (name, each if number == 1 else replace(each, amount=each.amount * number))
        for name, number, maneuver in used(ruleset, maneuvers)
        for each in getattr(maneuver, whose)
    ]


def attack_tags(
    ruleset: Ruleset, attempt: AttackAttempt, attacker: Character | None, reach: Reach | None = None
) -> frozenset[str]:
    """All that a `when` can ask of the attack and of its attacker."""
    attack = attempt.attack
    tags = {*attack.tags} - {"close", "ranged", "nonlethal"} | {reach or reach_of(attack) or "close"}
    tags.update(_kinds(ruleset, attack))
    granted = list[AttackTag]()
    for name, _, maneuver in used(ruleset, attempt.maneuvers):
        tags.update([name], maneuver.tags)
        granted += maneuver.attacks_are
    if attacker:
        state = active_conditions(ruleset, attacker)
        tags.update(prefixed("attacker", state.tags), [weapon_tag(attack.name)] * bool(attack.name))
        granted += state.attack_tags
    return frozenset([*tags, *(each.tag for each in granted if holds(each, tags))])


def _kinds(ruleset: Ruleset, attack: Attack) -> Iterator[str]:
    is_area = any(each.scales and each.stat in ("ref", "dodge") for each in attack.effects if isinstance(each, Effect))
    if is_area:
        yield "area"
    if damage := attack.damage:
        yield "damage"
        if not is_area and ENERGY_TAGS.isdisjoint(attack.tags) and "spell" not in attack.tags:
            yield "weapon"
        if damage.type == "stun" and ("nonlethal" in attack.tags or ruleset.roll.stun_is_nonlethal):
            yield "nonlethal"


def as_made(ruleset: Ruleset, attempt: AttackAttempt, attacker: Character | None) -> AttackAttempt:
    """With the dice of an attacker who has changed size."""
    traits = active_conditions(ruleset, attacker).active.values() if attacker else ()
    changes = [each.weapon_dice for each in traits if each.weapon_dice]
    damage = attempt.attack.damage
    if not (changes and damage and {"weapon", "close"} <= attack_tags(ruleset, attempt, attacker)):
        return attempt
    for table in changes:
        if (old := _FIRST_DICE.match(damage.dice)) and (new := table.get(old[0])):
            damage = replace(damage, dice=new + damage.dice[old.end() :], mean=damage.mean + _mean(new) - _mean(old[0]))
    return replace(attempt, attack=attempt.attack.with_damage(damage))


def _mean(dice: str) -> Fraction:
    count, sides = map(int, dice.split("d"))
    return Fraction(count * (sides + 1), 2)


def effects_of(ruleset: Ruleset, attempt: AttackAttempt) -> tuple[Damage | Effect, ...]:
    """The attack's own, and its maneuvers'. Each of those is tagged with its maneuver's name."""
    more = [
        replace(effect, tags=(*effect.tags, name))
        for name, _, maneuver in used(ruleset, attempt.maneuvers)
        for effect in map(ruleset.effects.__getitem__, maneuver.effects)
    ]
    return in_order([*attempt.attack.effects, *more]) if more else attempt.attack.effects


def idle_maneuvers(ruleset: Ruleset, attempt: AttackAttempt, target: Character) -> dict[str, str]:
    """Those that the target is immune to, each with why. One with effects is left for those to say so."""
    return {
        name: source
        for name, _, maneuver in used(ruleset, attempt.maneuvers)
        if not maneuver.effects and (source := immunity(ruleset, target, {name, *maneuver.tags}))
    }


def forbidden(
    ruleset: Ruleset, attempts: Sequence[AttackAttempt], attacker: Character | None, targets: Iterable[Character]
) -> str:
    """Why the rules do not allow an action, as a sentence, if they do not."""
    whole = ["attack", *["several swings"] * (len(attempts) > 1)]
    state = active_conditions(ruleset, attacker) if attacker else None
    faced = {tag for target in targets for tag in facing(ruleset, target, whole)}
    for attempt in dict.fromkeys(attempts):
        tags = attack_tags(ruleset, attempt, attacker) | faced
        rules = [(f"“{name}” {{}}.", each.forbids) for name, _, each in used(ruleset, attempt.maneuvers)]
        if attacker and state:
            rules += [(f"{{who}} is {name}, and {{}}.", each.forbids) for name, each in state.active.items()]
        for sentence, reasons in rules:
            if reason := next((reason for tag, reason in reasons.items() if tag in tags), None):
                return sentence.format(reason, who=attacker.name if attacker else "")
    return ""
