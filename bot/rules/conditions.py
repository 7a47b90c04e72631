"""A character's marks and conditions, and what they allow."""

from dataclasses import replace
from typing import NamedTuple

from bot.rules.character import Character, Effect, Rank
from bot.rules.systems.base import Level, Marks, System
from grammar.text import name_key

HELPLESS_CONDITIONS = ("helpless", "paralysed", "paralyzed", "asleep")
_HELPLESS = Level("Helpless, and cannot act.", helpless=True)
_ONLY_SHOWN = Level()


class Standing(NamedTuple):
    """Each field names the condition that causes it, or is empty."""

    idle: str = ""
    off_guard: str = ""
    helpless: str = ""
    dead: str = ""


_FIT = Standing()


def condition_key(name: str) -> str:
    return name_key(name).replace("paralyzed", "paralysed")


def marks_of(system: System, character: Character) -> Marks:
    return Marks(character.damage.get(system.name, ()))


def with_marks(
    system: System, character: Character, marks: Marks, *, began: str = "", now: Rank | None = None
) -> Character:
    """Give the character these marks. A timed level that has just `began` has its timer started afresh."""
    effects = tuple(
        effect
        for effect in character.effects
        if effect.system != system.name or (marks[effect.name] and effect.name != began)
    )
    level = system.levels.get(began)
    if level and level.timed:
        effects += (Effect(began, 1, now, system.name, level.own_turn),)
    damage = {name: kept for name, kept in (character.damage | {system.name: dict(marks)}).items() if kept}
    return replace(character, damage=damage, effects=effects)


def conditions(system: System, character: Character) -> dict[str, Level]:
    """Every condition by name. One that the GM set counts as the system's own, if the system has that name."""
    marks = character.damage.get(system.name, ())
    found = {name: level for name, level in system.levels.items() if level.condition and name in marks}
    for effect in character.effects:
        if effect.system is None:
            key = name_key(effect.name)
            found[effect.name] = _HELPLESS if key in HELPLESS_CONDITIONS else system.levels.get(key, _ONLY_SHOWN)
    return found


def standing(system: System, character: Character) -> Standing:
    if not character.damage and not character.effects:
        return _FIT
    idle = off_guard = helpless = dead = ""
    for name, level in conditions(system, character).items():
        idle = name if level.idle else idle
        off_guard = name if level.off_guard else off_guard
        helpless = name if level.helpless else helpless
        dead = name if level.dead else dead
    return Standing(dead or helpless or idle, off_guard, helpless, dead)


def reached(system: System, marks: Marks, milestone: str) -> bool:
    return not marks.keys().isdisjoint(system.milestones[milestone])


def with_condition(character: Character, name: str, rounds: int | None, now: Rank | None) -> Character:
    others = without_condition(character, name).effects
    return replace(character, effects=(*others, Effect(name, rounds, now if rounds else None)))


def without_condition(character: Character, name: str) -> Character:
    key = condition_key(name)
    kept = tuple(effect for effect in character.effects if effect.system or condition_key(effect.name) != key)
    return replace(character, effects=kept)


def fully_healed(system: System, character: Character) -> Character:
    healed = with_marks(system, character, Marks())
    return replace(healed, effects=tuple(effect for effect in healed.effects if effect.system))


def exerted(system: System, character: Character) -> Character:
    before = marks_of(system, character)
    after = system.exert(before)
    return character if after == before else with_marks(system, character, after)
