"""What a character's conditions add up to under a ruleset."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from bot.rules.characters import Character, Condition, Terms
from bot.rules.ruleset import ConditionRule, Flag, Ruleset


@dataclass(frozen=True, slots=True)
class ActiveConditions:
    """Everything is credited to the condition that was gained, rather than to one that it includes."""

    marks: Counter[str]  # by level
    gained: dict[str, ConditionRule]  # by name, as they are shown
    active: dict[str, str]  # with what they include, and without what is superseded
    flags: dict[Flag, str]
    modifiers: dict[str, Terms]  # by what they modify
    misses: tuple[int, str] = (0, "")
    concealment: tuple[int, str] = (0, "")

    @property
    def dead(self) -> str:
        return self.flags.get("dead", "")

    @property
    def idle(self) -> str:
        """The condition that keeps it from acting, if one does."""
        return self.dead or self.flags.get("cannot act", "")

    def terms(self, *keys: str) -> Terms:
        if not self.modifiers:
            return ()
        return tuple(term for key in keys for term in self.modifiers.get(key, ()))

    def has_any(self, levels: Iterable[str]) -> bool:
        return not self.marks.keys().isdisjoint(levels)


_ONLY_SHOWN = ConditionRule()
# The engine's own counters, which are no part of any ruleset.
REGENERATING, SPENT, CHECKS_MADE = "#regenerating", "#spent ", "#checks "


def active_conditions(ruleset: Ruleset, character: Character) -> ActiveConditions:
    return _standing(ruleset, character.conditions)


def in_force(ruleset: Ruleset, condition: Condition) -> bool:
    """Damage waits while the campaign plays another system, or while a changed rule file has no level for it."""
    if condition.system != ruleset.name:
        return condition.system is None
    return condition.name in ruleset.rules or condition.ends_by_itself or is_counter(condition)


def counter(ruleset: Ruleset, character: Character, name: str) -> int:
    return sum(each.count for each in character.conditions if (each.name, each.system) == (name, ruleset.name))


def is_counter(condition: Condition) -> bool:
    return condition.system is not None and condition.name.startswith("#")


def level_of(ruleset: Ruleset, condition: Condition, name: str | None = None) -> str | None:
    """The level that a condition is a mark of. One from another system's days counts if it has the same name."""
    name = name or condition.name
    level = ruleset.levels.get(name)
    return name if level and (condition.system == ruleset.name or (condition.system is None and level.listed)) else None


@lru_cache(maxsize=1024)
def _standing(ruleset: Ruleset, conditions: tuple[Condition, ...]) -> ActiveConditions:
    borne = [each for each in conditions if in_force(ruleset, each) and not is_counter(each)]
    marks, gained = _gained(ruleset, borne)
    active = _active(ruleset, gained)
    rules = [(ruleset.rules[key], source) for key, source in active.items()]
    modifiers: dict[str, Terms] = {}
    given = [(source, rule.modifiers.items()) for rule, source in rules]
    for source, terms in [*given, *((each.name, each.modifiers) for each in borne if each.modifiers)]:
        for key, value in terms:
            modifiers[key] = (*modifiers.get(key, ()), (source, value))
    return ActiveConditions(
        marks,
        gained,
        active,
        {flag: source for rule, source in rules for flag in rule.flags},
        modifiers,
        max([(0, ""), *((rule.miss_percent, source) for rule, source in rules if rule.miss_percent)]),
        max([(0, ""), *((rule.concealed_percent, source) for rule, source in rules if rule.concealed_percent)]),
    )


def _gained(ruleset: Ruleset, borne: Iterable[Condition]) -> tuple[Counter[str], dict[str, ConditionRule]]:
    """The marks by level, and every rule by name, with the levels first."""
    marks, others = Counter[str](), {}
    for condition in borne:
        for name in condition.names:
            if level := level_of(ruleset, condition, name):
                marks[level] = marks[level] + condition.count if ruleset.levels[level].counted else 1
            else:
                others[name] = ruleset.conditions.get(ruleset.condition_key(name), _ONLY_SHOWN)
    return marks, {**{name: level for name, level in ruleset.levels.items() if name in marks}, **others}


def _active(ruleset: Ruleset, gained: Iterable[str]) -> dict[str, str]:
    """Each rule counts once, however many conditions include it."""
    found: dict[str, str] = {}
    for source in gained:
        waiting = [ruleset.condition_key(source)]
        for key in waiting:
            if key in ruleset.rules:
                found[key] = source
                waiting += [each for each in ruleset.rules[key].includes if each not in waiting]
    return {key: source for key, source in found.items() if found.keys().isdisjoint(ruleset.rules[key].superseded_by)}


def has_fallen(ruleset: Ruleset, character: Character) -> bool:
    state = active_conditions(ruleset, character)
    return state.has_any(ruleset.fallen) or bool(state.dead)
