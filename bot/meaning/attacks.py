"""From a swing as it was typed, and any saved weapon, to what the rules play."""

from dataclasses import replace
from threading import Lock
from typing import Any

from cachetools import LRUCache, cached

from bot.meaning.swings import TypedSwing
from bot.meaning.weapon_words import with_words
from bot.rules import limits
from bot.rules.actions import foreign_word, routine_steps, swings_of
from bot.rules.attacks import Area, Attack, Damage, Routine, in_order
from bot.rules.characters import Character
from bot.rules.damage import Mean, make_damage, with_added
from bot.rules.ruleset import Ruleset
from bot.rules.tasks import Swing
from bot.rulesets import systems_with
from grammar.builders.base import repeated
from grammar.prose import listed
from grammar.refusal import Refusal

_NAMES = {"avoidance": "a save for half", "infliction": "a save against a condition"}


def attack_of(typed: TypedSwing, base: Attack | None, mean: Mean) -> Attack:
    """The typed attack, or the saved one with the line's changes."""
    base, words = base or Attack("", ()), typed.keywords
    replaced = {effect.kind for effect in typed.effects} - {"infliction"}
    effects = [effect for effect in base.effects if effect.kind not in (*replaced, "damage")] + typed.effects
    if damage := _damage_of(typed, base.damage, mean):
        effects.append(damage)
    threat = typed.threat.lowest if typed.threat else base.threat
    if improved := typed.number("improved critical"):
        threat = 20 - improved
    attack = Attack(
        base.name,
        in_order(effects),
        _bonuses(typed, base),
        next((reach for reach in ("close", "ranged", "perception") if reach in words), base.reach),
        threat,
        base.multiattack or "multiattack" in words,
        tuple((dict(base.maneuvers) | typed.maneuvers).items()),
        " ".join([*base.words.split(), *(word.text for word in typed.words)]),
        with_words(base.tags, " ".join(word.text for word in typed.words)) if typed.words else base.tags,
        (typed.threat and typed.threat.multiplier) or base.multiplier,
        base.critical,
    )
    _check_consistent(typed, attack)
    return attack


def _damage_of(typed: TypedSwing, saved: Damage | None, mean: Mean) -> Damage | None:
    terms, damage = list(typed.damage), saved
    if terms and damage is None:
        damage = make_damage(terms.pop(0), mean)
    if damage is None:
        return None
    for term in terms:
        damage = with_added(damage, term, mean)
    if "penetrating" in typed.keywords:
        ranks = typed.number("penetrating")
        damage = replace(damage, penetrating=max(0, int(damage.mean)) if ranks is None else ranks)
    return replace(damage, type=typed.type) if typed.type else damage


def _bonuses(typed: TypedSwing, base: Attack) -> tuple[int, ...]:
    if "autohit" in typed.keywords or ({"area", "perception"} & typed.keywords.keys() and not typed.hit):
        return ()
    if len(typed.hit) == 1 and base.hit[1:]:  # the later swings keep their distance from the first
        return tuple(bonus - base.hit[0] + typed.hit[0] for bonus in base.hit)
    return typed.hit or base.hit


def _check_consistent(typed: TypedSwing, attack: Attack) -> None:
    kinds = {effect.kind for effect in attack.effects}
    if "avoidance" in kinds and "damage" not in kinds:
        raise Refusal(
            "A save for half, or to negate, needs damage. For an effect alone, write “or” and a condition.",
            example="will 15 or shaken 3 rounds vs Ogre",
        )
    if "area" in kinds and len(kinds) == 1:
        raise Refusal("Say what fills the area: a damage rank, an Affliction or a Weaken.", example="9 area vs Ogre")
    if sum(effect.kind == "avoidance" for effect in attack.effects) > 1:
        raise Refusal("An attack has one save for half, or to negate.")
    for word, needs in (("cumulative", "affliction"), ("penetrating", "damage")):
        if word in typed.keywords and not (
            needs in kinds if needs == "damage" else any(each.kind == needs for each in typed.effects)
        ):
            raise Refusal(
                f"“{word}” goes with {'an Affliction' if needs == 'affliction' else 'damage'}.",
                at=typed.keywords[word].at,
            )
    aimed = attack.hit or typed.adjustments
    if aimed and "autohit" in typed.keywords:
        raise repeated(typed.keywords["autohit"].at)
    if aimed and ("area" in kinds or attack.reach == "perception"):
        raise Refusal(
            "An area or a perception effect has no roll to hit, so it takes no bonus.", at=typed.places.get("hit")
        )


def swings_from(typed: TypedSwing, holder: Character | None, mean: Mean) -> tuple[Swing, ...]:
    saved = holder.sheet.saved(typed.saved.name) if holder and typed.saved else None
    if isinstance(saved, Routine):
        assert holder
        return _swings(typed, tuple(routine_steps(holder, saved)), mean)
    return _swings(typed, ((saved, 1, "full" in typed.keywords),), mean)


# Twelve thugs with one weapon, and a line that is typed again, are worked out once. Any `mean` gives the same.
@cached(LRUCache(256), key=lambda typed, steps, mean: (typed, steps), lock=Lock())
def _swings(typed: TypedSwing, steps: tuple[tuple[Attack | None, int, bool], ...], mean: Mean) -> tuple[Swing, ...]:
    swings = list[Swing]()
    for base, count, full in steps:
        attack, adjustments = attack_of(typed, base, mean), list(typed.adjustments)
        if adjustments and not attack.hit:
            attack = replace(attack, hit=(adjustments.pop(0),))
        if full and base is None and not attack.hit[1:]:
            raise Refusal(
                "“full” needs a saved weapon, or several bonuses, as in hit +11/+6.", at=typed.keywords["full"].at
            )
        circumstances: dict[str, Any] = {
            "adjustments": tuple(("to hit", value) for value in adjustments),
            "critical": "crit" in typed.keywords,
            "routine": "routine" in typed.keywords,
            "save": typed.number("save") or 0,
        }
        swings += [
            replace(each, **circumstances) for each in swings_of(attack, full=full or bool(typed.hit[1:]))
        ] * count
        if not 1 <= len(swings) * typed.count <= limits.SWINGS:
            raise Refusal(f"An attacker makes from 1 to {limits.SWINGS} swings in one action.")
    return tuple(swings) * typed.count


def check_acts(ruleset: Ruleset, typed: TypedSwing, swing: Swing) -> None:
    """Refuse a word that would change nothing, since the player expects it to."""
    attack = swing.attack
    if word := foreign_word(ruleset, attack):
        homes = listed(systems_with(word))
        raise Refusal(
            f"{attack.name} has {_NAMES.get(word, word)}, which counts only in {homes} campaigns.", example=""
        )
    if "confirm" in typed.keywords and ruleset.attacks.threats != "confirmed":
        raise Refusal(
            "Threats are not confirmed in this campaign. The GM can change that.",
            at=typed.keywords["confirm"].at,
            example="/campaign rule threats on",
        )
    if swing.routine and (swing.critical or typed.face):
        raise repeated(typed.keywords["routine"].at)
    if swing.hit is not None:
        return
    idle: list[str] = [word for word in ("routine", "confirm") if word in typed.keywords]
    saves = {"dodge" if isinstance(each, Area) else getattr(each, "stat", "") for each in attack.effects}
    for name in typed.maneuvers:
        maneuver = ruleset.maneuvers[name]
        unaimed = attack.reach == "perception" or "dodge" in saves
        if not (
            maneuver.miss_percent
            or saves & maneuver.saves.keys()
            or ((maneuver.damage or maneuver.stance) and not unaimed)
        ):
            idle.append(name)
    if idle:
        raise Refusal(
            f"“{idle[0]}” changes the roll to hit, and this attack has none. Give its bonus, as in hit +5.",
            at=typed.places.get(idle[0]),
            example="",
        )
