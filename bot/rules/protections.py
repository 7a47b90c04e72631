"""What a target is immune to, and what its reduction, resistances and vulnerabilities do to a hit's damage."""

from collections.abc import Collection, Iterator, Set
from functools import lru_cache, partial
from typing import NamedTuple

from bot.rules.active_conditions import active_conditions
from bot.rules.attacks import DamageType
from bot.rules.characters import Character, Terms
from bot.rules.damage import TYPES, divided, energy_parts
from bot.rules.modifiers import NO_TAGS, best_of
from bot.rules.pending import Hit
from bot.rules.ruleset import Ruleset
from bot.rules.sheets import Sheet
from bot.rules.traits import Protection, holds
from grammar.lexicon.weapons import ENERGIES, QUALITIES
from grammar.text import name_key

ENERGY_TAGS = frozenset(ENERGIES.values())
_GUARDING = frozenset(["dr", "resist", *(f"resist {energy}" for energy in ENERGY_TAGS)])
DR = "DR"
_PASS_REDUCTION = ("touch", "spell")


class Reduction(NamedTuple):
    name: str
    amount: int  # negative for a vulnerability


class Guard(NamedTuple):
    """One thing that a part of some damage meets."""

    name: str
    percent: int = 100
    points: int = 0


Guards = tuple[tuple[str, tuple[Guard, ...]], ...]  # by energy, or "" for damage that has none


@lru_cache(maxsize=1024)
def prefixed(side: str, tags: frozenset[str]) -> frozenset[str]:
    """A character's tags as a `when` names them, as in "attacker evil"."""
    return frozenset(f"{side} {tag}" for tag in tags if tag)


def facing(ruleset: Ruleset, target: Character, tags: Collection[str]) -> frozenset[str]:
    return prefixed("target", active_conditions(ruleset, target).tags).union(tags)


def _meeting(
    ruleset: Ruleset, target: Character, against: Set[str], tags: Set[str]
) -> Iterator[tuple[str, Protection]]:
    for source, each in active_conditions(ruleset, target).protections:
        if not against.isdisjoint(each.against) and holds(each, facing(ruleset, target, {*tags, *against})):
            yield source, each


def immunity(ruleset: Ruleset, target: Character, against: Set[str], tags: Set[str] = NO_TAGS) -> str:
    """What makes it immune to any of `against`, if anything does. `tags` are those of the rest of the attack."""
    if not active_conditions(ruleset, target).protections:
        return ""
    return next((source for source, each in _meeting(ruleset, target, against, tags) if each.immune), "")


def rank_percent(ruleset: Ruleset, target: Character, against: Set[str]) -> int:
    """How much of an effect's rank is left to one who is half immune to it."""
    return min([100, *(each.damage_percent for _, each in _meeting(ruleset, target, against, against))])


def _parts_tags(hit: Hit) -> dict[str, frozenset[str]]:
    """Each energy meets only its own protections."""
    tags, tagged = frozenset(hit.tags), hit.damage.energies if hit.damage else ()
    shared = tags - ENERGY_TAGS - {"weapon"}
    energies = sorted({*(tags & ENERGY_TAGS), *dict(tagged)})
    return {energy: shared | {energy} for energy in energies} | ({} if tags & ENERGY_TAGS else {"": tags})


def ignoring_chance(ruleset: Ruleset, hit: Hit, target: Character) -> tuple[int, str]:
    """The percentage of such hits that it ignores, and why. What cannot harm it anyway needs no roll."""
    if not active_conditions(ruleset, target).protections:
        return 0, ""
    harmful = (tags for tags in _parts_tags(hit).values() if not immunity(ruleset, target, tags))
    chances = ([(each.miss_percent, name) for name, each in _meeting(ruleset, target, tags, tags)] for tags in harmful)
    return min((max(each, default=(0, "")) for each in chances), default=(0, ""))


def guards_against(ruleset: Ruleset, hit: Hit, target: Character) -> Guards:
    state, stats = active_conditions(ruleset, target), target.sheet.stats
    if not state.protections and _GUARDING.isdisjoint(stats) and _GUARDING.isdisjoint(state.modifiers):
        return ()
    return tuple((energy, _guards(ruleset, target, energy, tags)) for energy, tags in _parts_tags(hit).items())


def _guards(ruleset: Ruleset, target: Character, energy: str, tags: frozenset[str]) -> tuple[Guard, ...]:
    """What scales the damage comes before what takes points off it."""
    met = list(_meeting(ruleset, target, tags, tags))
    if immune := [Guard(name, 0) for name, each in met if each.immune]:
        return (immune[0],)
    scales = {each.damage_percent: Guard(name, each.damage_percent) for name, each in met if each.damage_percent != 100}
    sheet, counts = target.sheet, ruleset.sheet_stats
    if energy:
        written = sheet.stats.get(f"resist {energy}", 0) if "resist" in counts else 0
        guard = Guard(f"resistance to {energy}", points=max(written, best_of(ruleset, target, "resist", tags)))
    else:
        written = sheet.stats.get("dr", 0) if "dr" in counts and not bypasses(tags, sheet.bypass) else 0
        points = max(written, best_of(ruleset, target, "dr", tags)) if tags.isdisjoint(_PASS_REDUCTION) else 0
        guard = Guard(DR, points=points)
    return (*scales.values(), guard) if guard.points else tuple(scales.values())


def reductions(ruleset: Ruleset, hit: Hit, guards: Guards, bonus: int, percent: int = 100) -> list[Reduction]:
    """What comes off a bonus, of which a save has left `percent`."""
    if not guards:
        return []
    counts_points = ruleset.roll.reduction == "off the damage"
    parts = _guarded_parts(ruleset, hit, guards, bonus, percent)
    return [each for met, amount in parts for each in _taken(met, amount, counts_points)]


def _taken(met: tuple[Guard, ...], amount: int, counts_points: bool = True) -> Iterator[Reduction]:
    for guard in met:
        left = max(amount * guard.percent // 100 - guard.points * counts_points, 0)
        if left != amount or not guard.percent or (guard.points and counts_points):
            yield Reduction(guard.name, amount - left)
        amount = left


def protection_terms(ruleset: Ruleset, hit: Hit, guards: Guards) -> Terms:
    """What reduction and resistance add to the target's stat, where that is how they count."""
    if not guards or ruleset.roll.reduction == "off the damage":
        return ()
    met = (guard for each, _ in _guarded_parts(ruleset, hit, guards, hit.bonus, 100) for guard in each)
    worth = (lambda points: points // 5 * 2) if ruleset.roll.reduction == "two for five" else partial(divided, ruleset)
    return tuple({guard.name: worth(guard.points) for guard in met if guard.points}.items())


def _guarded_parts(
    ruleset: Ruleset, hit: Hit, guards: Guards, bonus: int, percent: int
) -> list[tuple[tuple[Guard, ...], int]]:
    """Each part of mixed damage, with what it meets. Damage of two energies at once meets the weaker."""
    if hit.damage is None or not any(met for _, met in guards):
        return []
    by_energy = dict(guards)
    parts = [(by_energy[energy], amount * percent // 100) for energy, amount in energy_parts(ruleset, hit.damage)]
    rest = max(bonus - sum(amount for _, amount in parts), 0)
    options = [by_energy[energy] for energy in sorted(ENERGY_TAGS.intersection(hit.tags)) or [""]]
    weakest = min(options, key=lambda met: (sum(each.amount for each in _taken(met, rest)), _strength(met)))
    return [(met, max(amount, 0)) for met, amount in [*parts, (weakest, rest)] if amount > 0 or bonus <= 0]


def _strength(met: tuple[Guard, ...]) -> tuple[bool, int]:
    return any(not each.percent for each in met), sum(each.points for each in met)


@lru_cache(maxsize=512)
def bypasses(tags: frozenset[str], bypass: str) -> bool:
    """Whether the tags hold what a reduction names, as in `magic`, `silver or good` and `good and silver`."""
    held = {*tags, *_words(" ".join(tag for tag in tags if not tag.startswith("attacker ")))}

    def is_held(word: str) -> bool:
        meant = QUALITIES.get(word, frozenset()).difference(TYPES)  # as "silvered" means silver
        return word in held or (bool(meant) and meant <= held)

    return bool(bypass) and any(all(map(is_held, _words(option))) for option in bypass.split(" or "))


def _words(text: str) -> list[str]:
    """Cold iron is one metal."""
    return [word for word in name_key(text).replace("cold iron", "cold-iron").split() if word != "and"]


def regenerates(ruleset: Ruleset, sheet: Sheet) -> bool:
    """Whether it has true regeneration, which names what stops it, and not fast healing."""
    is_played = "regeneration" in ruleset.sheet_stats and ruleset.regeneration.stun_row and ruleset.typed_damage
    return bool(is_played and sheet.unhealed and sheet.stats.get("regeneration"))


def type_against_regeneration(ruleset: Ruleset, hit: Hit, sheet: Sheet) -> DamageType | None:
    """Mixed damage is one roll, so it is lethal if any part of it stops the regeneration."""
    if not (sheet.unhealed and hit.damage and regenerates(ruleset, sheet)):
        return None
    tags = frozenset([*hit.tags, *dict(hit.damage.energies)])
    return "lethal" if "nonlethal" not in tags and bypasses(tags, sheet.unhealed) else "stun"


def impervious_to(ruleset: Ruleset, sheet: Sheet, rank: int) -> int:
    """The Impervious rank that stops this one, or 0."""
    impervious = sheet.stats.get("impervious", 0) if "impervious" in ruleset.sheet_stats else 0
    return impervious if rank <= (impervious + 1) // 2 else 0
