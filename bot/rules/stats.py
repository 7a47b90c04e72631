"""A character's numbers as they stand now, with each modifier named."""

from collections.abc import Iterable, Sequence, Set
from typing import get_args

from bot.rules.active_conditions import ActiveConditions, Given, active_conditions
from bot.rules.attacks import Attack, reach_of
from bot.rules.characters import Character, Terms
from bot.rules.conversion import (
    converts_toughness,
    defense_in,
    guard_in,
    natural_toughens,
    resisting_stat,
    toughness_in,
)
from bot.rules.modifiers import NO_TAGS, modifier_terms, sum_of
from bot.rules.protections import immunity
from bot.rules.ruleset import Ruleset
from bot.rules.sheets import Reach, Sheet, short_name
from grammar.lexicon import keys

SAVES = ("fort", "ref", "will")
_TITLES = {"fort": "Fortitude", "ref": "Reflex", "ac": "AC", "dr": "DR", "bab": "BAB"}
_NO_ABILITY = -5  # the modifier of a score of 0


def stat_title(stat: str) -> str:
    return _TITLES.get(stat) or stat[:1].upper() + stat[1:]


def stat_value(sheet: Sheet, stat: str, ruleset: Ruleset | None = None) -> int | None:
    """With a ruleset, a Toughness that is worked out follows its house rules."""
    if stat == "toughness":
        return toughness_in(ruleset, sheet) if ruleset else sheet.toughness
    if stat == "defense":
        return defense_in(ruleset, sheet) if ruleset else sheet.defense
    return sheet.ability(stat)


def stated_or_ability(ruleset: Ruleset, sheet: Sheet, stat: str) -> tuple[str, int]:
    """A stat with its name. A save, a skill or an initiative that the sheet lacks is its ability, or else 0."""
    value, ability = stat_value(sheet, stat, ruleset), ruleset.falls_back_on.get(stat, "")
    if value is not None:
        return stat_title(stat), value
    more = sum(
        each.in_totals[stat] * sheet.rank(name) for name, each in ruleset.traits.items() if stat in each.in_totals
    )
    if ability and (modifier := sheet.ability(ability)) is not None:
        return f"{stat_title(stat)} (as {stat_title(ability)})", modifier + more
    return stat_title(stat), more


def skill_of(ruleset: Ruleset, stat: str) -> str:
    """Knowledge, for knowledge arcana."""
    first = stat.partition(" ")[0]
    return first if first in ruleset.checks.trained else stat


def is_untrained(ruleset: Ruleset, character: Character, stat: str) -> bool:
    """Whether it lacks a skill that needs training."""
    lacks = skill_of(ruleset, stat) in ruleset.checks.trained and stat not in character.sheet.stats
    return lacks and not immunity(ruleset, character, {"untrained"})


def usable(ruleset: Ruleset, character: Character, stats: Sequence[str]) -> Sequence[str]:
    """Of a choice of stats, those that it needs no more training for, if there are any."""
    return [each for each in stats if not is_untrained(ruleset, character, each)] or stats


def stat_terms(
    ruleset: Ruleset,
    character: Character,
    stat: str,
    tags: Set[str] = NO_TAGS,
    also: Iterable[str] = (),
    extra: Iterable[Given] = (),
) -> Terms:
    """The stat, and what modifies it by its own name or by one in `also`, such as "saves"."""
    if stat == "toughness":
        return _toughness(ruleset, character, tags, also, extra)
    if stat in ruleset.totals:
        return _total(ruleset, character, stat, tags, also, extra)
    own = stated_or_ability(ruleset, character.sheet, stat)
    terms = (own, *modifier_terms(ruleset, character, [short_name(stat), *also], tags, extra))
    if stat not in ("dodge", "parry"):
        return terms
    rank = own[1] + sum_of(modifier_terms(ruleset, character, [stat], tags - {"area"}))
    return terms + _lost_defenses(active_conditions(ruleset, character), rank)


def _total(
    ruleset: Ruleset, character: Character, stat: str, tags: Set[str], also: Iterable[str], extra: Iterable[Given]
) -> Terms:
    """A total that the sheet states holds its parts already, and so follows only what has changed them."""
    total, stated = ruleset.totals[stat], character.sheet.stats.get(stat)
    terms: Terms = () if stated is None else ((stat_title(stat), stated),)
    if "attack" in total.parts:  # then it is its own weapon that counts, and not the other side's
        held = _held_weapon(character.sheet)
        tags = {"close", *(held.tags if held else ())}
    for part, times in total.parts.items():
        choice = usable(ruleset, character, part.split(" or "))
        best = max((_part(ruleset, character, each, tags) for each in choice), key=sum_of)
        terms += tuple((name, value * times) for name, value in best[stated is not None :] if value)
    general = () if "attack" in total.parts else [each for each in also if each != "skills"]
    given = [*extra, *((each.when[0] if each.when else stat, each) for each in total.modifiers)]
    return (terms or ((stat_title(stat), 0),)) + modifier_terms(ruleset, character, [stat, *general], tags, given)


def _held_weapon(sheet: Sheet) -> Attack | None:
    return next((each for each in sheet.weapons if each.hit and reach_of(each) != "ranged"), None)


def _part(ruleset: Ruleset, character: Character, stat: str, tags: Set[str]) -> Terms:
    if stat != "attack":
        return stat_terms(ruleset, character, stat, tags, ["skills"] * (stat in keys("SKILL")))
    held = _held_weapon(character.sheet)
    bonus = held.hit[0] if held else bare_bonus(ruleset, character.sheet, "close") or 0
    return ((held and held.name) or "attack", bonus), *modifier_terms(ruleset, character, ["attack"], tags)


def bare_bonus(ruleset: Ruleset, sheet: Sheet, reach: Reach) -> int | None:
    """The bonus to hit of a maneuver or a spell, which no weapon gives. None if the sheet does not say."""
    stats, size = ruleset.attacks.bare_bonus.get(reach), sheet.stats.get("size", 0)
    if not stats:
        return None
    if sheet.ability(stats[0]) is None:
        held = _held_weapon(sheet) if reach == "close" else None
        return None if ruleset.abilities != "ranks" else held.hit[0] if held else 0
    step = (0, *ruleset.attacks.size_to_hit)[: abs(size) + 1][-1]
    return sum(sheet.ability(each) or sheet.rank(each) for each in stats) + (-step if size > 0 else step)


def _toughness(
    ruleset: Ruleset, character: Character, tags: Set[str], also: Iterable[str], extra: Iterable[Given]
) -> Terms:
    sheet, state = character.sheet, active_conditions(ruleset, character)
    if (stand_in := resisting_stat(ruleset, sheet)) != "toughness":
        return stat_terms(ruleset, character, stand_in, tags, ["toughness", *also], extra)
    # A Toughness that is worked out follows what it is made of. A Weaken takes only the stat that it names.
    if "toughness" in sheet.stats:
        follows = []
    elif converts_toughness(ruleset, sheet):
        follows = [] if "con" in ruleset.feeds else ["con"]
    else:
        follows = ["fort"]
    terms = modifier_terms(ruleset, character, ["toughness", *follows, *also], tags, extra)
    if "natural" in state.modifiers and natural_toughens(ruleset):
        share = 2 if ruleset.roll.damage_dice == "true20" else 1
        terms += tuple((name, value // share) for name, value in modifier_terms(ruleset, character, ["natural"], tags))
    if terms:
        weakened = {f"weakened {stat}" for stat in (*follows, "natural")}
        terms = tuple(term for term in terms if term[0] not in weakened)
    terms = (("Toughness", toughness_in(ruleset, sheet)), *terms)
    exposed = state.flags.get("no defenses") or state.flags.get("half defenses")
    if exposed and "defensive roll" in ruleset.sheet_stats and (rolling := sheet.stats.get("defensive roll")):
        terms += ((f"Defensive Roll ({exposed})", -rolling),)
    return terms


def toughness_terms(
    ruleset: Ruleset, character: Character, tags: Set[str] = NO_TAGS, extra: Iterable[Given] = ()
) -> Terms:
    """Before any hit penalty. A modifier to saves counts only where Toughness is one."""
    return _toughness(ruleset, character, tags, () if ruleset.attacker_rolls else ["saves"], extra)


def _lost_defenses(state: ActiveConditions, rank: int) -> Terms:
    if rank > 0 and (source := state.flags.get("no defenses")):
        return ((source, -rank),)
    if rank > 1 and (source := state.flags.get("half defenses")):
        return ((source, -(rank // 2)),)
    return ()


def defense_terms(
    ruleset: Ruleset, character: Character, tags: Set[str], denied_by: str = "", extra: Iterable[Given] = ()
) -> Terms | None:
    """The Defense against an attack with these tags, and what changes it. None if it has none, and so is always hit."""
    sheet, is_close = character.sheet, "ranged" not in tags
    denied_by = active_conditions(ruleset, character).flags.get("no dodge") or denied_by
    reaches: list[Reach] = (
        ["close", "ranged"] if is_close and ruleset.attacks.dodges_close else ["close" if is_close else "ranged"]
    )
    options = [terms for reach in reaches if (terms := _active_defense(ruleset, character, reach, tags, denied_by))]
    if not options:
        return None
    is_touch, names = "touch" in tags, ["defense", "ac"]
    names += ["touch"] if is_touch else [] if natural_toughens(ruleset) else ["natural"]
    general = modifier_terms(ruleset, character, names, {*tags, "no dodge"} if denied_by else tags, extra)
    return max(options, key=sum_of) + (_armor_touched(ruleset, sheet) if is_touch else ()) + general


def _active_defense(ruleset: Ruleset, character: Character, reach: Reach, tags: Set[str], denied_by: str) -> Terms:
    """The Defense, named if the sheet has two, and what becomes of the Dodge or the Parry in it."""
    sheet, state = character.sheet, active_conditions(ruleset, character)
    base, stat = guard_in(ruleset, sheet, reach)
    is_stated_touch = "touch" in tags and "touch" in sheet.stats
    base = sheet.stats["touch"] if is_stated_touch else base
    if base is None:
        return ()
    changes = modifier_terms(ruleset, character, [stat], tags)
    has_two = "parry" in sheet.stats and len({guard_in(ruleset, sheet, each)[0] for each in get_args(Reach)}) > 1
    terms = ((stat_title(stat) if has_two and not is_stated_touch else "", base), *changes)
    terms += _lost_defenses(state, base - 10 + sum_of(changes))
    if not (source := state.flags.get("no dexterity") or denied_by):
        return terms
    active = _dexterity_in_defense(sheet, stat) + sum_of(changes)
    if "no dexterity" in state.flags:
        return (*terms, (f"Dex ({source})", min(_NO_ABILITY - active, 0)))
    return (*terms, (f"{stat} ({source})", -active)) if active > 0 else terms


def _dexterity_in_defense(sheet: Sheet, stat: str) -> int:
    """The bonus that a flat-footed character loses, or else the penalty of a clumsy one."""
    stats, dexterity = sheet.stats, sheet.ability("dex") or 0
    whole = stats.get("ac", stats.get("defense"))
    if stat == "dodge" and whole is not None and "flat-footed" in stats:
        return max(whole - stats["flat-footed"], 0) or min(dexterity, 0)
    return stats.get(stat, dexterity)


def _armor_touched(ruleset: Ruleset, sheet: Sheet) -> Terms:
    """What comes off a Defense to make a touch figure. One that is made of Dodge or Parry has no armor in it."""
    if "touch" in sheet.stats or sheet.stated_defense is None:
        return ()
    parts = ("armor", "shield") if natural_toughens(ruleset) else ("armor", "shield", "natural")
    return tuple((part, -sheet.stats[part]) for part in parts if sheet.stats.get(part))


def hit_penalty(ruleset: Ruleset, character: Character, kind: str) -> int:
    marks = active_conditions(ruleset, character).marks
    return sum([ruleset.levels[name].penalty.get(kind, 0) * count for name, count in marks.items()])


def thresholds(ruleset: Ruleset, toughness: int) -> tuple[int, ...]:
    return tuple([ruleset.roll.base + toughness + band for band in ruleset.roll.bands])
