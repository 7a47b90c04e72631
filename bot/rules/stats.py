"""A character's numbers as they stand now, with each modifier named."""

from typing import get_args

from bot.rules.active_conditions import ActiveConditions, active_conditions
from bot.rules.characters import Character, Terms
from bot.rules.conversion import (
    converts_toughness,
    defense_in,
    guard_in,
    natural_toughens,
    resisting_stat,
    toughness_in,
)
from bot.rules.ruleset import Ruleset
from bot.rules.sheets import Reach, Sheet

SAVES = ("fort", "ref", "will")
_TITLES = {"fort": "Fortitude", "ref": "Reflex", "ac": "AC", "dr": "DR"}


def stat_title(stat: str) -> str:
    return _TITLES.get(stat) or stat[:1].upper() + stat[1:]


def stat_value(sheet: Sheet, stat: str, ruleset: Ruleset | None = None) -> int | None:
    """With a ruleset, a Toughness that is worked out follows its house rules."""
    if stat == "toughness":
        return toughness_in(ruleset, sheet) if ruleset else sheet.toughness
    if stat == "defense":
        return defense_in(ruleset, sheet) if ruleset else sheet.defense
    return sheet.stats.get(stat)


def sum_of(terms: Terms) -> int:
    return sum([value for _, value in terms])


def stat_terms(ruleset: Ruleset, character: Character, stat: str) -> Terms:
    """The stat, and what modifies it by name."""
    sheet, state = character.sheet, active_conditions(ruleset, character)
    if stat == "toughness" and (stand_in := resisting_stat(ruleset, sheet)) != stat:
        return stat_terms(ruleset, character, stand_in) + state.terms(stat)
    terms = ((stat_title(stat), stat_value(sheet, stat, ruleset) or 0), *state.terms(stat))
    if stat in ("dodge", "parry"):
        return terms + _lost_defenses(state, sum_of(terms))
    if stat != "toughness" or not character.conditions:
        return terms
    if "toughness" not in sheet.stats:
        # Toughness is worked out from these, and so follows them. A Weaken takes only the stat that it names.
        weakened = {each.name for each in character.conditions if each.until == "it fades"}
        armor = state.terms("natural") if natural_toughens(ruleset) else ()
        followed = state.terms("fort") + armor
        if converts_toughness(ruleset, sheet):
            followed = (*state.terms("con"), *((name, value // 2) for name, value in armor))
        terms += tuple(term for term in followed if term[0] not in weakened)
    exposed = state.flags.get("no defenses") or state.flags.get("half defenses")
    if exposed and "defensive roll" in ruleset.traits and (rolling := sheet.stats.get("defensive roll")):
        terms += ((f"Defensive Roll ({exposed})", -rolling),)
    return terms


def _lost_defenses(state: ActiveConditions, rank: int) -> Terms:
    if rank > 0 and (source := state.flags.get("no defenses")):
        return ((source, -rank),)
    if rank > 1 and (source := state.flags.get("half defenses")):
        return ((source, -(rank // 2)),)
    return ()


def defense_terms(
    ruleset: Ruleset, character: Character, reach: Reach, denied_by: str = "", *, touch: bool = False
) -> Terms | None:
    """The Defense, named if the sheet has two, and then what changes it. None if it has none, and so is always hit."""
    sheet, state = character.sheet, active_conditions(ruleset, character)
    base, stat = guard_in(ruleset, sheet, reach)
    base = sheet.stats.get("touch", base) if touch else base
    if base is None:
        return None
    active = state.terms(stat)
    has_two = len({guard_in(ruleset, sheet, each)[0] for each in get_args(Reach)}) > 1
    name = stat_title(stat) if has_two and not (touch and "touch" in sheet.stats) else ""
    terms = ((name, base), *active, *_lost_defenses(state, base - 10 + sum_of(active)))
    dodge = sheet.stats.get(stat, 0) + sum_of(active)
    if dodge > 0 and (source := state.flags.get("no dodge") or denied_by):
        terms += ((f"{stat} ({source})", -dodge),)
    if touch:
        terms += _armor_touched(ruleset, sheet) + state.terms("touch")
    elif not natural_toughens(ruleset):
        terms += state.terms("natural")
    return terms + state.terms("defense", "ac", f"{reach} defense")


def _armor_touched(ruleset: Ruleset, sheet: Sheet) -> Terms:
    """What comes off a Defense to make a touch figure. One that is made of Dodge or Parry has no armor in it."""
    if "touch" in sheet.stats or sheet.stated_defense is None:
        return ()
    parts = ("armor", "shield") if natural_toughens(ruleset) else ("armor", "shield", "natural")
    return tuple((part, -sheet.stats[part]) for part in parts if sheet.stats.get(part))


def opening_terms(state: ActiveConditions, reach: Reach) -> Terms:
    """What a target's conditions give its attackers. Only the best opening counts."""
    terms = state.terms("attackers", f"{reach} attackers")
    openings = sorted((term for term in terms if term[1] > 0), key=lambda term: term[1])
    return (*openings[-1:], *(term for term in terms if term[1] < 0))


def hit_penalty(ruleset: Ruleset, character: Character, kind: str) -> int:
    marks = active_conditions(ruleset, character).marks
    return sum([ruleset.levels[name].penalty.get(kind, 0) * count for name, count in marks.items()])


def toughness_terms(ruleset: Ruleset, character: Character) -> Terms:
    """Before any hit penalty. A modifier to saves counts only where Toughness is one."""
    terms = stat_terms(ruleset, character, "toughness")
    return terms if ruleset.attacker_rolls else terms + active_conditions(ruleset, character).terms("saves")


def thresholds(ruleset: Ruleset, toughness: int) -> tuple[int, ...]:
    return tuple([ruleset.roll.base + toughness + band for band in ruleset.roll.bands])
