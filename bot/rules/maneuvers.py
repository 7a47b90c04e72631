"""What one attack is, once its maneuvers and its attacker's traits are counted."""

import re
from collections.abc import Set
from dataclasses import replace
from functools import lru_cache
from typing import Literal

from bot.dice.mean import mean
from bot.rules.active_conditions import Given, active_conditions
from bot.rules.attacks import Attack, Damage, in_order, reach_of
from bot.rules.characters import Character, Terms
from bot.rules.damage import with_added
from bot.rules.effects import Effect
from bot.rules.modifiers import sum_of
from bot.rules.pending import AttackAttempt
from bot.rules.protections import ENERGY_TAGS, prefixed
from bot.rules.ruleset import Ruleset
from bot.rules.sheets import Reach
from bot.rules.stats import stat_terms
from bot.rules.traits import AttackTag, Maneuver, ManeuverFlag, holds
from grammar.rolls import parse_expression
from grammar.text import name_key

PLAIN_DICE = re.compile(r"(?:[0-9]{0,2}d)?[1-9][0-9]{0,2}")
_DODGED_BY = ("ref", "dodge")
_FIRST_DICE = re.compile(r"([0-9]+)d([0-9]+)(?=$|[-+ ])")


def rank_of(attack: Attack) -> int:
    """The highest of its effects, as it is written."""
    return max((int(each.mean) if isinstance(each, Damage) else each.rank or 0 for each in attack.effects), default=0)


@lru_cache(maxsize=1024)
def weapon_tag(name: str) -> str:
    """Tells one saved weapon from its holder's others, for a buff that is on it alone."""
    return f"weapon {name_key(name)}"


@lru_cache(maxsize=256)
def used(ruleset: Ruleset, maneuvers: Terms) -> tuple[tuple[str, int, Maneuver], ...]:
    return tuple((name, number, ruleset.maneuvers[name]) for name, number in maneuvers if name in ruleset.maneuvers)


def doing(ruleset: Ruleset, maneuvers: Terms, what: ManeuverFlag) -> str:
    """The first of these maneuvers that does that, if one does."""
    return next((name for name, _, each in used(ruleset, maneuvers) if what in each.does), "") if maneuvers else ""


def maneuver_modifiers(
    ruleset: Ruleset,
    maneuvers: Terms,
    whose: Literal["modifiers", "target_modifiers", "stance_modifiers"],
    attacker: Character | None = None,
) -> list[Given]:
    given = list[Given]()
    for name, number, maneuver in used(ruleset, maneuvers):
        for each in getattr(maneuver, whose):
            stat = sum_of(stat_terms(ruleset, attacker, each.per)) if each.per and attacker else 0
            times = number * (stat if ruleset.abilities == "ranks" else max(stat, 0)) if each.per else number
            given.append((name, each if times == 1 else replace(each, amount=each.amount * times, per="")))
    return given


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
    return frozenset([*tags, *(each.tag for each in granted if holds(each, tags))] if granted else tags)


def _kinds(ruleset: Ruleset, attack: Attack) -> list[str]:
    kinds = ["area" for each in attack.effects if isinstance(each, Effect) and each.scales and each.stat in _DODGED_BY]
    if damage := attack.damage:
        if not kinds and ENERGY_TAGS.isdisjoint(attack.tags) and "spell" not in attack.tags:
            kinds.append("weapon")
        if damage.type == "stun" and ("nonlethal" in attack.tags or ruleset.roll.stun_is_nonlethal):
            kinds.append("nonlethal")
        kinds += ["damage", f"{damage.resisted_by} effect"] if damage.resisted_by else ["damage"]
    return kinds


def as_made(ruleset: Ruleset, attempt: AttackAttempt, attacker: Character | None) -> AttackAttempt:
    """With the dice that its maneuvers add, and those of an attacker who has changed size."""
    for name, _, maneuver in used(ruleset, attempt.maneuvers):
        dice = "adds dice" in maneuver.does and (attempt.dice or dice_for(name, attacker))
        if dice and (damage := attempt.attack.damage):
            more = with_added(damage, [parse_expression(dice)], mean)
            attempt = replace(attempt, attack=attempt.attack.with_damage(more))
    return _resized(ruleset, attempt, attacker) if attacker else attempt


def dice_for(maneuver: str, attacker: Character | None) -> str:
    """Those that a sheet gives, as in `sneak attack 3d6`."""
    for flag in attacker.sheet.flags if attacker else ():
        name, _, dice = flag.rpartition(" ")
        if name == maneuver and PLAIN_DICE.fullmatch(dice):
            return dice
    return ""


def _resized(ruleset: Ruleset, attempt: AttackAttempt, attacker: Character) -> AttackAttempt:
    changes = [each.weapon_dice for each in active_conditions(ruleset, attacker).active.values() if each.weapon_dice]
    damage = attempt.attack.damage
    if not (changes and damage and {"weapon", "close"} <= attack_tags(ruleset, attempt, attacker)):
        return attempt
    for table in changes:
        if (old := _FIRST_DICE.match(damage.dice)) and (new := table.get(old[0])):
            grown = mean(parse_expression(new)) - mean(parse_expression(old[0]))
            damage = replace(damage, dice=new + damage.dice[old.end() :], mean=damage.mean + grown)
    return replace(attempt, attack=attempt.attack.with_damage(damage))


def effects_of(ruleset: Ruleset, attempt: AttackAttempt, tags: Set[str] = frozenset()) -> tuple[Damage | Effect, ...]:
    """The attack's own, and its maneuvers'. Each of those is tagged with its maneuver's name."""
    own, more = attempt.attack.effects, list[Effect]()
    if attempt.attack.reach == "perception":  # there is no dodging an area that needs no aim
        own = tuple(each for each in own if each.kind != "area")
    for name, _, maneuver in used(ruleset, attempt.maneuvers):
        own = () if maneuver.alone else own
        if tags.isdisjoint(maneuver.effects_unless):
            effects = map(ruleset.effects.__getitem__, maneuver.effects)
            more += [replace(effect, tags=(*effect.tags, name)) for effect in effects]
    return in_order([*own, *more]) if more else own
