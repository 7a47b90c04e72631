"""Damage, as marks on a ruleset's levels: taking it, and losing it."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from typing import Literal, NamedTuple

from bot.rules.active_conditions import CHECKS_MADE, active_conditions, in_force, level_of, rule_of
from bot.rules.characters import Character, Condition, Terms, TurnPlace, Until
from bot.rules.protections import immunity
from bot.rules.ruleset import Ruleset
from bot.rules.traits import Lasting


class Shift(NamedTuple):
    """Why harm did not land on the level of its band."""

    why: Literal["converted", "worsened", "minion", "full", "immune", "instead", "regenerates"]
    level: str


class Harm(NamedTuple):
    level: str  # or the condition that a trait puts in its place
    degree: int  # its band, counted from 1
    band: str  # the level that the band names
    shifts: tuple[Shift, ...]
    after: Character
    kind: str  # the type that it counted as


def is_minion(ruleset: Ruleset, character: Character) -> bool:
    return "minion" in character.sheet.flags and "minion" in ruleset.sheet_stats


def harmed(
    ruleset: Ruleset, character: Character, band: int, kind: str, now: TurnPlace | None, *, regenerates: bool = False
) -> Harm:
    """The result of damage in a band, counted from 1. Nothing converts the type that regeneration has settled."""
    state, levels, shifts = active_conditions(ruleset, character), ruleset.levels, list[Shift]()
    marks = state.marks
    if regenerates:
        shifts.append(Shift("regenerates", ""))
    for name, trait in () if regenerates else state.active.items():
        if kind in trait.converts_to and (name in marks or name not in levels):
            kind = trait.converts_to[kind]
            shifts.append(Shift("converted", name))
    ladder = ruleset.roll.results[kind]
    level = ladder[band - 1]
    if dire := [name for name in marks if kind in levels[name].worsens_to]:
        worst = max(dire, key=list(levels).index)
        level = levels[worst].worsens_to[kind]
        shifts.append(Shift("worsened", worst))
    elif level != ladder[-1] and is_minion(ruleset, character):
        level = ladder[-1]
        shifts.append(Shift("minion", level))
    landing = _with_room(ruleset, marks, level)
    if landing != level:
        shifts.append(Shift("full", level))
    landing = _landing_for(ruleset, character, landing, kind, shifts)
    if landing not in levels:
        after = gaining(ruleset, character, by_the_rules(ruleset, landing, now))
        return Harm(landing, band, ladder[band - 1], tuple(shifts), after, kind)
    after = _with_mark(ruleset, character, landing, 1, now)
    if beside := levels[landing].also_marks.get(kind):
        after = marked(ruleset, after, beside, 1, now)
    return Harm(landing, band, ladder[band - 1], tuple(shifts), after, kind)


def _landing_for(ruleset: Ruleset, character: Character, level: str, kind: str, shifts: list[Shift]) -> str:
    """What its traits make of a level. One who is immune to it takes only the mark that comes beside it."""
    for trait in active_conditions(ruleset, character).active.values():
        if level in trait.instead:
            shifts.append(Shift("instead", level))
            return trait.instead[level]
    beside = ruleset.levels[level].also_marks.get(kind)
    if beside and immunity(ruleset, character, ruleset.tags_of(level)):
        shifts.append(Shift("immune", level))
        return beside
    return level


def marked(ruleset: Ruleset, character: Character, level: str, count: int, now: TurnPlace | None) -> Character:
    if ruleset.levels[level].room is None or not ruleset.levels[level].counted:
        return _with_mark(ruleset, character, level, count, now)
    while count:
        marks = active_conditions(ruleset, character).marks
        name = _with_room(ruleset, marks, level)
        landing = ruleset.levels[name]
        is_last = landing.room is None or not landing.overflow or "dead" in landing.flags
        fitting = count if landing.room is None else min(count, max(landing.room - marks[name], 1))
        before, character = character, _with_mark(ruleset, character, name, fitting, now)
        count = 0 if is_last or character.conditions == before.conditions else count - fitting
    return character


def having(ruleset: Ruleset, character: Character, level: str, now: TurnPlace | None) -> Character:
    """With at least one mark of a level."""
    has_enough = ruleset.levels[level].counted and active_conditions(ruleset, character).marks[level]
    return character if has_enough else _with_mark(ruleset, character, level, 1, now)


def _with_room(ruleset: Ruleset, marks: Counter[str], name: str) -> str:
    level = ruleset.levels[name]
    while level.overflow and level.room is not None and marks[name] >= level.room:
        name, level = level.overflow, ruleset.levels[level.overflow]
    return name


def _with_mark(ruleset: Ruleset, character: Character, name: str, count: int, now: TurnPlace | None) -> Character:
    level = ruleset.levels[name]
    if not level.counted:
        character = gaining(ruleset, character, by_the_rules(ruleset, name, now))
    elif level.boxes is None or active_conditions(ruleset, character).marks[name] < level.boxes:
        character = _tallied(ruleset, character, name, count)
    return with_consequences(ruleset, character, name, now)


def _tallied(ruleset: Ruleset, character: Character, name: str, count: int) -> Character:
    borne = list(character.conditions)
    for place, each in enumerate(borne):
        if each.name == name and each.system == ruleset.name and not each.ends_by_itself and not each.modifiers:
            borne[place] = Condition(name, each.count + count, ruleset.name)
            return character.bearing(borne)
    return character.bearing((*borne, Condition(name, count, ruleset.name)))


def with_consequences(ruleset: Ruleset, character: Character, name: str, now: TurnPlace | None) -> Character:
    """What follows from having just gained a level, by whatever means."""
    level = ruleset.levels[name]
    if level.brings:
        character = having(ruleset, character, level.brings, now)
    if level.gives:
        character = gaining(ruleset, character, by_the_rules(ruleset, level.gives, now))
    if level.clears:
        character = character.without(lambda each: level_of(ruleset, each) == level.clears)
    return _supported(ruleset, character) if level.clears or level.needs else character


def by_the_rules(ruleset: Ruleset, name: str, now: TurnPlace | None, lasts: Lasting | None = None) -> Condition:
    """A condition that lasts as long as the ruleset says."""
    lasts, system = lasts or ruleset.rules[name].lasts, ruleset.name if name in ruleset.levels else None
    if lasts in ("a round", "an instant"):
        return Condition(name, system=system or ruleset.name, rounds=1, anchor=now)
    return Condition(name, system=ruleset.name if lasts else system, until=lasts)


def gaining(ruleset: Ruleset, character: Character, new: Condition) -> Character:
    """With a condition that the rules have given. It never cuts short one that the character has."""
    rule = ruleset.rules.get(new.name)
    adds_up = rule and rule.toward_it and rule.toward_it.once
    for old in () if adds_up else character.conditions:
        is_anothers = old.other not in (None, new.other) and is_hold(ruleset, old)
        if is_named(ruleset, old, new.name) and not (old.hold or old.implied or is_anothers):
            if not old.ends_by_itself or _length(old) > _length(new):
                return character
            return character.swapping(old, replace(new, modifiers=new.modifiers or old.modifiers))
    return character.bearing((*character.conditions, new))


def _length(condition: Condition) -> tuple[bool, bool, int]:
    return not condition.ends_by_itself, condition.until == "fight ends", condition.rounds or 1


def is_hold(ruleset: Ruleset, condition: Condition) -> bool:
    """One side of a grapple. A character has one for each opponent."""
    rule = rule_of(ruleset, condition)
    return bool(rule and (rule.mutual or rule.needs_action))


def is_named(ruleset: Ruleset, condition: Condition, name: str) -> bool:
    return ruleset.condition_key(name) in map(ruleset.condition_key, condition.names) and in_force(ruleset, condition)


def healed(ruleset: Ruleset, character: Character, level: str, count: int, *, afflictions: bool = True) -> Character:
    """With up to `count` marks of a level gone."""
    kept = []
    for each in character.conditions:
        if level_of(ruleset, each) != level or not count or (each.hold and not afflictions):
            kept.append(each)
        elif ruleset.levels[level].counted:
            if each.count > count:
                kept.append(replace(each, count=each.count - count))
            count = max(0, count - each.count)
    if tuple(kept) == character.conditions:
        return character
    if other := ruleset.levels[level].takes_with_it:
        kept = [each for each in kept if level_of(ruleset, each) != other]
    return _supported(ruleset, character.bearing(kept))


def lifted(ruleset: Ruleset, character: Character, gone: Callable[[Condition], object]) -> Character:
    after = character.without(lambda each: in_force(ruleset, each) and gone(each))
    return after if after is character else _supported(ruleset, after)


def after_rolling(ruleset: Ruleset, character: Character, terms: Terms) -> Character:
    """Without what was good for one roll, if it has counted on this one."""
    counted = [each for each in character.conditions if each.until == "it rolls" and each.name in dict(terms)]
    return lifted(ruleset, character, counted.__contains__) if counted else character


def lifted_until(ruleset: Ruleset, character: Character, *untils: Until) -> Character:
    for each in character.conditions:
        if each.until in untils:
            return lifted(ruleset, character, lambda each: each.until in untils)
    return character


def _supported(ruleset: Ruleset, character: Character) -> Character:
    marks = active_conditions(ruleset, character).marks
    stranded = [name for name in marks if (needs := ruleset.levels[name].needs) and not marks[needs]]
    ended = [
        (CHECKS_MADE + name, ruleset.name) for name, each in ruleset.levels.items() if each.check and not marks[name]
    ]
    return character.without(lambda each: level_of(ruleset, each) in stranded or (each.name, each.system) in ended)


def exerted(ruleset: Ruleset, character: Character, now: TurnPlace | None) -> Character:
    """The character once a strenuous action is done."""
    if immunity(ruleset, character, {"exertion"}):
        return character
    for name in active_conditions(ruleset, character).marks:
        if cost := ruleset.levels[name].exertion_marks:
            character = marked(ruleset, character, cost, 1, now)
    return character
