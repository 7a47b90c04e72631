"""What a character's conditions, and the traits on its sheet, add up to under a ruleset."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import field, fields, replace
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from bot.rules.characters import Character, Condition
from bot.rules.effects import HALF
from bot.rules.ruleset import Ruleset
from bot.rules.sheets import SIZES, Sheet, short_name
from bot.rules.traits import AttackTag, ConditionRule, Flag, Modifier, Protection, Trait
from grammar.lexicon import spellings
from grammar.values import immutable

Given = tuple[str, Modifier]  # with the name that it is credited to
Words = tuple[tuple[str, int | None], ...]  # of a sheet, each with its number


class Borne(NamedTuple):
    """A trait as one character has it."""

    source: str
    level: int | None = None
    only: tuple[str, ...] = ()  # the tag of the weapon or the energy that it is limited to


@immutable
class ActiveConditions:
    """Everything is credited to the trait that was gained, rather than to one that it includes."""

    marks: Counter[str]  # by level
    gained: dict[str, ConditionRule]  # by name, as they are shown
    active: dict[str, Trait]  # with the sheet's, with what they include, and without what is superseded
    tags: frozenset[str]  # the names of those, and its size
    flags: dict[Flag, str]
    modifiers: dict[str, list[Given]]  # by what they modify
    protections: tuple[tuple[str, Protection], ...]
    attack_tags: tuple[AttackTag, ...]
    misses: tuple[int, str]
    concealment: tuple[int, str]
    has_ties: bool  # to other characters
    scores: dict[str, int] = field(default_factory=dict)  # of the abilities that have changed
    at_zero: tuple[Condition, ...] = ()  # what scores of 0 give it, which is not stored

    @property
    def dead(self) -> str:
        return self.flags.get("dead", "")

    @property
    def idle(self) -> str:
        """The condition that keeps it from acting, if one does."""
        return self.dead or self.flags.get("cannot act", "")

    def has_any(self, levels: Iterable[str]) -> bool:
        return not self.marks.keys().isdisjoint(levels)


_ONLY_SHOWN = ConditionRule()
SCORE = " score"  # a modifier to "str score" is in points of the score, and one to "str" is to the modifier
_VULNERABLE = 150
_KEPT, _SUMS_KEPT = 64, 1_024
_LATEST: dict[int, tuple[Character, Ruleset, ActiveConditions]] = {}
_WORDS: dict[int, tuple[Sheet, Ruleset, Words]] = {}
_SUMS: dict[Hashable, ActiveConditions] = {}
_besides_marks = attrgetter(*(each.name for each in fields(ActiveConditions) if each.name != "marks"))
# All of a condition but how many there are, and how long it has left.
essence = attrgetter(*(each.name for each in fields(Condition) if each.name not in ("count", "rounds", "anchor")))
# The engine's own counters, which are no part of any ruleset.
REGENERATING, SPENT, CHECKS_MADE = "#regenerating", "#spent ", "#checks "


def active_conditions(ruleset: Ruleset, character: Character) -> ActiveConditions:
    """One attack asks about the same two characters some twenty times, so the latest are kept by identity."""
    kept = _LATEST.get(id(character))
    if kept and kept[0] is character and kept[1] is ruleset:
        return kept[2]
    if len(_LATEST) >= _KEPT:
        _LATEST.clear()
        _WORDS.clear()
    state = _worked_out(ruleset, character)
    _LATEST[id(character)] = character, ruleset, state
    return state


def _worked_out(ruleset: Ruleset, character: Character) -> ActiveConditions:
    sheet = character.sheet
    if not (read := _WORDS.get(id(sheet))) or read[0] is not sheet or read[1] is not ruleset:
        read = _WORDS[id(sheet)] = sheet, ruleset, _sheet_words(ruleset, sheet)
    words = read[2]
    state = _added_up(ruleset, character.conditions, words)
    if state.modifiers and (scores := _scores(ruleset, sheet, state)):
        least = 0 if ruleset.abilities == "ranks" else 1  # a rank of -5 still works
        names = (ruleset.feeds[ability].at_zero for ability, score in scores.items() if score < least)
        at_zero = tuple(Condition(name) for name in dict.fromkeys(names) if name and name not in state.gained)
        state = replace(_added_up(ruleset, character.conditions + at_zero, words), scores=scores, at_zero=at_zero)
    return state


def _scores(ruleset: Ruleset, sheet: Sheet, state: ActiveConditions) -> dict[str, int]:
    """Only the modifiers that always count can bring a score to 0."""
    scores = {}
    for ability in ruleset.feeds if sheet.is_playable else ():
        points: dict[object, int] = {}
        for to, size in ((ability + SCORE, 1), (ability, 2)):
            for source, each in state.modifiers.get(to, ()):
                # Asked of the rule, since a casting that rolls its own penalty bears none of the rule's flags.
                rule = ruleset.all_traits.get(ruleset.condition_key(source))
                is_spared = source == state.flags.get("spares scores") or (rule and "spares scores" in rule.flags)
                if not (each.when or each.unless or is_spared):
                    kind = ruleset.bonus_types.get(each.type)
                    key = (each.type, each.amount > 0) if kind and not kind.stacks else len(points)
                    points[key] = max(points.get(key, 0), each.amount * size, key=abs)
        if points:
            scores[ability] = max(sheet.score(ability), 1) + sum(points.values())
    return scores


def _sheet_words(ruleset: Ruleset, sheet: Sheet) -> Words:
    """All on a sheet that may be a trait. One that is written with a number has that as its level."""
    # Regeneration that nothing stops is fast healing, which is no trait.
    stats = sheet.stats if sheet.unhealed or "regeneration" not in sheet.stats else sheet.stats | {"regeneration": 0}
    words: list[tuple[str, int | None]] = [(flag, None) for flag in sheet.flags]
    words += [(name, stats[name]) for name in stats if name in ruleset.traits and stats[name] > 0]
    if sheet.bypass and stats.get("dr"):
        words += [(f"dr {word}", None) for word in sheet.bypass.split()]
    return (*words, (SIZES.get(stats.get("size", 0), "").lower(), None))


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


def rule_of(ruleset: Ruleset, condition: Condition, name: str | None = None) -> ConditionRule | None:
    """A named buff that has modifiers of its own has only those."""
    rule = ruleset.rules.get(ruleset.condition_key(name or condition.name))
    return None if rule and rule.buff and condition.modifiers else rule


def _added_up(ruleset: Ruleset, conditions: Iterable[Condition], words: Words) -> ActiveConditions:
    """Only the marks depend on how many there are of each, which the exact odds try in their thousands."""
    marks, borne = Counter[str](), []
    for each in conditions:
        if in_force(ruleset, each) and not is_counter(each):
            borne.append(each)
            for name in () if each.implied else each.names:
                if level_of(ruleset, each, name):
                    marks[name] = marks.get(name, 0) + each.count if ruleset.levels[name].counted else 1
    if not (rest := _SUMS.get(key := (ruleset, words, *map(essence, borne)))):
        if len(_SUMS) >= _SUMS_KEPT:
            _SUMS.clear()
        rest = _SUMS[key] = _with_traits(ruleset, borne, marks, words)
    return ActiveConditions(marks, *_besides_marks(rest))


def _with_traits(ruleset: Ruleset, borne: Sequence[Condition], marks: Counter[str], words: Words) -> ActiveConditions:
    own = tuple([(each.name, _in_ranks(ruleset, each, modifier)) for each in borne for modifier in each.modifiers])
    state = _from_traits(ruleset, tuple(_roots(ruleset, borne, words)), own, words)
    shown = {name: ruleset.rules[name] for trait in state.active.values() for name in trait.shows}
    return replace(state, gained=_gained(ruleset, borne, marks) | shown)


@lru_cache(maxsize=1024)
def _from_traits(
    ruleset: Ruleset, roots: tuple[tuple[str, Borne], ...], own: tuple[Given, ...], words: Words
) -> ActiveConditions:
    """With no marks, and nothing gained."""
    found = _active(ruleset, roots)
    traits = [(ruleset.all_traits[key], how) for key, how in found]
    given = [(how.source, _as_borne(each, how)) for trait, how in traits for each in trait.modifiers]
    modifiers: dict[str, list[Given]] = {}
    for source, modifier in (*given, *own):
        modifiers.setdefault(short_name(modifier.to), []).append((source, modifier))
    protections = [(how.source, each) for trait, how in traits for each in trait.protections]
    return ActiveConditions(
        marks=Counter(),
        gained={},
        active={key: ruleset.all_traits[key] for key, _ in found},
        tags=frozenset([*(key for key, _ in found), words[-1][0]]),
        flags={flag: how.source for trait, how in traits for flag in trait.flags},
        modifiers=modifiers,
        protections=(*_written_protections(ruleset, (word for word, _ in words)), *protections),
        attack_tags=tuple(
            replace(each, when=each.when + how.only) for trait, how in traits for each in trait.attacks_are
        ),
        misses=max([(0, ""), *((trait.miss_percent, how.source) for trait, how in traits if trait.miss_percent)]),
        concealment=max(
            [(0, ""), *((trait.concealed_percent, how.source) for trait, how in traits if trait.concealed_percent)]
        ),
        has_ties=any(
            isinstance(trait, ConditionRule) and (trait.toward_it or trait.toward_others) for trait, _ in traits
        ),
    )


def _in_ranks(ruleset: Ruleset, condition: Condition, modifier: Modifier) -> Modifier:
    """A Weaken is kept in points. An odd one takes no rank of an ability."""
    if condition.until != "it fades":
        return modifier
    percents, percent = ruleset.attacks.weaken_percent, 100
    if modifier.to in spellings("ABILITY"):
        percent = percents.get("abilities", percent)
    elif modifier.to.partition(" ")[0] in spellings("SKILL") or modifier.to in spellings("SKILL"):
        percent = percents.get("skills", percent)
    return replace(modifier, amount=-(-modifier.amount * percent // 100))


def _as_borne(modifier: Modifier, how: Borne) -> Modifier:
    if not (modifier.grows or how.only):
        return modifier
    amount = modifier.grows.of(modifier.amount, how.level) if modifier.grows else modifier.amount
    return replace(modifier, amount=amount, when=modifier.when + how.only, grows=None)


def _written_protections(ruleset: Ruleset, flags: Iterable[str]) -> Iterator[tuple[str, Protection]]:
    """Those that a sheet spells out, as in `immune poison` and `vulnerable fire`."""
    for flag in flags:
        kind, tag = ruleset.protection_in(flag) or ("", "")
        if kind == "immune":
            yield f"immunity to {tag}", Protection((tag,), immune=True)
        elif kind == "half immune":
            yield f"half immunity to {tag}", Protection((tag,), damage_percent=HALF)
        elif kind:
            yield f"vulnerability to {tag}", Protection((tag,), damage_percent=_VULNERABLE)


def _gained(ruleset: Ruleset, borne: Iterable[Condition], marks: Counter[str]) -> dict[str, ConditionRule]:
    """Every rule by name, with the levels first."""
    named = ((each, name) for each in borne if not each.implied for name in each.names)
    others = {
        name: rule_of(ruleset, each, name) or _ONLY_SHOWN for each, name in named if not level_of(ruleset, each, name)
    }
    return {**{name: level for name, level in ruleset.levels.items() if name in marks}, **others}


def _roots(
    ruleset: Ruleset, borne: Iterable[Condition], words: Iterable[tuple[str, int | None]]
) -> list[tuple[str, Borne]]:
    """The traits that it has in its own right: the sheet's, then the levels in their order, then the rest."""
    roots = [(key, Borne(key, level)) for word, level in words if (key := ruleset.trait_key(word))]
    given = [
        (ruleset.condition_key(name), Borne(name, each.level, (each.only,) if each.only else ()))
        for each in borne
        for name in each.names
        if name in ruleset.levels or rule_of(ruleset, each, name)
    ]
    order = {name: place for place, name in enumerate(ruleset.levels)}
    return roots + sorted(given, key=lambda root: order.get(root[0], len(order)))


def _active(ruleset: Ruleset, roots: Iterable[tuple[str, Borne]]) -> list[tuple[str, Borne]]:
    """Each trait counts once, however many include it."""
    found: dict[tuple[str, tuple[str, ...]], Borne] = {}
    for root, how in roots:
        waiting = [root]
        for key in waiting:
            found[key, how.only] = how
            trait = ruleset.all_traits[key]
            waiting += [each for each in (*trait.includes, *trait.shows) if each not in waiting]
    keys = {key for key, _ in found}
    return [(key, how) for (key, _), how in found.items() if keys.isdisjoint(ruleset.all_traits[key].superseded_by)]


def has_fallen(ruleset: Ruleset, character: Character) -> bool:
    state = active_conditions(ruleset, character)
    return state.has_any(ruleset.fallen) or bool(state.dead)
