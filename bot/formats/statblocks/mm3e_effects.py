"""What one Mutants & Masterminds attack does: Damage, an Affliction or a Weaken, perhaps over an area."""

import re
from dataclasses import replace

from bot.formats.statblocks.creature import Creature
from bot.formats.statblocks.scanning import FIGURE, number
from bot.formats.statblocks.weapons import damage_of
from bot.rules import effects as kinds
from bot.rules.attacks import Damage, Part
from bot.rulesets import ruleset_for
from grammar.lexicon import stat_key
from grammar.refusal import Refusal

_RANK = rf"({FIGURE})"
_DAMAGE = re.compile(rf"(?i)\b(?:damage|dmg):? {_RANK}|(?<![\w-])(\+?\d+) (?:damage|dmg)\b(?! \+?\d)")
_AFFLICTION = re.compile(rf"(?i)\baffliction {_RANK}")
_WEAKEN = re.compile(rf"(?i)\bweaken (?:([a-z]+) )?{_RANK}")
_AREA = re.compile(r"(?i)\b(?:area|burst|cone|cloud|cylinder)\b")
_RESISTED = re.compile(
    r"(?i)\b(?:resisted by:?|resisted and overcome by|dc|vs\.?) (fort|will|dodge|parry)|\b(fort|will)"
)
_DODGED = re.compile(r"(?i)\bdc \d+ (dodge|parry)")
_TWO_RANKS = re.compile(r"(?i)\bdamage \d+(?:(?:/\+?|\+| \+ )\d| \+\d+ str)")
_OTHER_EFFECT = re.compile(r"(?i)\b(?:dazzle|snare|nullify|move object|mind reading|transform) \d+")
_DAMAGE_DC = 15


class Unplayable(Exception):
    """Says why, in words that follow the attack's name."""


def read_effects(creature: Creature, name: str, details: str, power: str) -> tuple[Part, ...]:
    """`power` is its description elsewhere in the block, if it has one."""
    affliction, weaken = _AFFLICTION.search(details), _WEAKEN.search(details)
    has_other = bool(affliction or weaken or _OTHER_EFFECT.search(details))
    effects: list[Part] = [damage] if (damage := _damage(name, details, power, has_other=has_other)) else []
    if affliction:
        cumulative = "cumulative" in f"{details} {power}".lower()
        stat, steps = _resisted_by(creature, name, details, power), _steps(details) or _steps(power)
        if not steps:
            steps = ruleset_for("mm3e").attacks.affliction
            creature.remarks.append(f"The block names no conditions for {name}, so it has the usual three.")
        effects.append(kinds.affliction(stat, _rank(affliction[1]), steps, cumulative=cumulative))
    if weaken:
        trait = weaken[1] or next(iter(re.findall(r"(?i)\bweaken ([a-z]+) \d", power)), None)
        if trait is None:
            raise Unplayable("which does not say what it weakens")
        stat = _resisted_by(creature, name, details, power)
        effects.append(kinds.weaken(stat, _rank(weaken[2]), stat_key(trait.lower())))
    if not effects:
        raise Unplayable("which is no Damage, Affliction or Weaken")
    creature.leave_out(*(f"{other.lower()} on {name}" for other in _OTHER_EFFECT.findall(details)))
    area = kinds.PERCEPTION_AREA if re.search(r"(?i)perception area", details) else kinds.AREA
    return (area, *effects) if _AREA.search(details) else tuple(effects)


def _rank(figure: str) -> int:
    if (rank := number(figure)) is None or rank < 0:
        raise Refusal(figure)
    return rank


def _damage(name: str, details: str, power: str, *, has_other: bool) -> Damage | None:
    """The rank may be stated, or given by its DC, or both; and then they must agree."""
    ranks = [number(first or second) for first, second in _DAMAGE.findall(details)]
    dc = None if has_other else re.search(r"(?i)(?<!area )\bDC (\d{1,3})\b(?! (?:fort|will|dodge))", details)
    by_dc = int(dc[1]) - _DAMAGE_DC if dc else None
    if by_dc is not None and (not ranks or "strength-based" in details.lower()):
        ranks = [by_dc]
    if not ranks:
        return None
    rank = ranks[0]
    disagrees = by_dc not in (None, rank) and not _AREA.search(details)
    if rank is None or ranks[1:] or _TWO_RANKS.search(details) or disagrees:
        raise Refusal(details)
    other = re.search(r"(?i)\b(will|fort)(?:itude)?\b", details)
    other = other or re.search(r"(?i)(?:resisted by|resistance):? \(?(will|fort)", power)
    penetrating = re.search(r"(?i)\bpenetrating(?: (\d{1,2})\b)?", f"{details}, {power}")
    damage = damage_of(f"{rank:+}", name, penetrating=max(int(penetrating[1] or rank), 0) if penetrating else 0)
    return replace(damage, resisted_by=other[1].lower()) if other and not has_other else damage


def _resisted_by(creature: Creature, name: str, details: str, power: str) -> str:
    found = _RESISTED.search(details) or _RESISTED.search(power)
    if found is None and not _AREA.search(details):  # an area's Dodge only halves it
        found = _DODGED.search(details)
    if found is None:
        creature.remarks.append(f"The block does not say what resists {name}, so I took Fortitude.")
    return (found[1] or found[2]).lower() if found else "fort"


def condition_names() -> str:
    """As a pattern."""
    conditions = ruleset_for("mm3e").conditions
    names = (re.escape(name) for name, each in conditions.items() if each.listed and not each.toward_it)
    return "|".join([*names, "dazed", "staggered", "incapacitated"])


def _steps(text: str) -> tuple[str, ...]:
    """The conditions of each degree, as in `Hindered and Vulnerable, Defenseless and Immobile`."""
    known = condition_names()
    text = text.lower().replace("immobilized", "immobile").replace(" & ", " and ")
    degrees = re.split(r"\b(?:1st|2nd|3rd) degree:", text)[1:]
    if degrees:
        steps = [" and ".join(re.findall(rf"\b(?:{known})\b", degree)) for degree in degrees]
    else:
        steps = re.findall(rf"\b(?:{known})(?: and (?:{known}))?\b", text)
    if steps[3:] or not all(steps):
        raise Unplayable("whose conditions I could not sort into degrees")
    return tuple(steps)
