"""The one way to a number's modifiers: collected from a character's traits, filtered by tags, and stacked by type."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from operator import itemgetter
from typing import Any

from bot.rules.active_conditions import SCORE, ActiveConditions, Given, active_conditions
from bot.rules.characters import Character, Terms
from bot.rules.ruleset import Feed, Ruleset
from bot.rules.sheets import Sheet
from bot.rules.traits import Modifier, holds
from grammar.lexicon import keys

NO_TAGS = frozenset[str]()
_ABILITIES = frozenset(ability + ending for ability in keys("ABILITY") for ending in ("", SCORE))
_amount = itemgetter(1)
_DEFENSES = ("defense", "ac")


def sum_of(terms: Terms) -> int:
    return sum(map(_amount, terms))


def modifier_terms(
    ruleset: Ruleset,
    character: Character | None,
    to: Sequence[str],
    tags: Set[str] = NO_TAGS,
    extra: Iterable[Given] = (),
) -> Terms:
    """What modifies a number that goes by all the names in `to`. `extra` are those of one attack's maneuvers.

    A modifier that is suppressed is there as a 0, so that the working names it.
    """
    state = active_conditions(ruleset, character) if character else None
    given = [each for each in extra if each[1].to in to] if extra else []
    if not (character and state and state.modifiers):
        return _stacked(ruleset, given, tags) if given else ()
    for key in to:
        given += state.modifiers.get(key, ())
    terms = _stacked(ruleset, given, tags, character.sheet, state.flags) if given else ()
    for key in to:
        if key + SCORE in state.modifiers:
            terms += _in_score(ruleset, character.sheet, key, state.modifiers[key + SCORE], tags)
    is_fed = not _ABILITIES.isdisjoint(state.modifiers)
    return terms + tuple(_fed(ruleset, character, state, to, tags)) if is_fed else terms


def _stacked(
    ruleset: Ruleset,
    given: Iterable[Given],
    tags: Set[str],
    sheet: Sheet | None = None,
    causes: Mapping[Any, str] | None = None,
) -> Terms:
    """`causes` are the conditions behind the tags to which a bonus can be lost."""
    counting = [(source, each) for source, each in given if each.amount and holds(each, tags)]
    terms = dict[str, int]()
    for place, (source, modifier) in enumerate(counting):
        amount = _counted(ruleset, modifier, place, [each for _, each in counting], tags, sheet)
        if amount != modifier.amount:
            lost_to = (tag for tag in ruleset.bonus_types[modifier.type].lost_to if tag in tags)
            why = next((f": {(causes or {}).get(tag, tag)}" for tag in lost_to if modifier.to in _DEFENSES), "")
            source += f" ({modifier.amount:+} {modifier.type}, {'partly ' * bool(amount)}suppressed{why})"
        terms[source] = terms.get(source, 0) + amount
    return tuple(terms.items())


def _counted(
    ruleset: Ruleset, modifier: Modifier, place: int, among: Sequence[Modifier], tags: Set[str], sheet: Sheet | None
) -> int:
    """How much of a modifier counts, beside the others. One of a type that this ruleset lacks is untyped."""
    kind, amount = ruleset.bonus_types.get(modifier.type), modifier.amount
    if kind is None:
        return amount
    guards = modifier.to in _DEFENSES and amount > 0
    if guards and not tags.isdisjoint(kind.lost_to):
        return 0
    alike = (at for at, each in enumerate(among) if each.type == modifier.type and each.amount * amount > 0)
    if not kind.stacks and place != max(alike, key=lambda at: abs(among[at].amount)):
        return 0
    worn = sheet.stats.get(modifier.type, 0) if sheet and guards and kind.on_sheet else 0
    return max(amount - max(worn, 0), 0) if worn else amount


def _in_score(ruleset: Ruleset, sheet: Sheet, ability: str, given: Iterable[Given], tags: Set[str]) -> Terms:
    """Changes to a score, as the one change that they make to its modifier."""
    terms, score = _stacked(ruleset, given, tags), sheet.score(ability)
    change = max(score + sum_of(terms), min(score, 0)) // 2 - score // 2
    return _as_one(terms, change, "{}")


def _fed(
    ruleset: Ruleset, character: Character, state: ActiveConditions, to: Sequence[str], tags: Set[str]
) -> Iterator[tuple[str, int]]:
    """What changes to the abilities do to this number. Each ability moves it once."""
    for ability, feeds in ruleset.feeds.items():
        if ability not in state.modifiers and ability + SCORE not in state.modifiers:
            continue
        rows = (*feeds.moves, *(Feed(skill) for skill in to if skill in feeds.skills))
        feed = next(
            (each for each in rows if each.to in to and tags >= {*each.when} and tags.isdisjoint(each.unless)), None
        )
        if feed:
            terms, before = modifier_terms(ruleset, character, [ability], tags), character.sheet.ability(ability) or 0
            change = feed.of(before + sum_of(terms)) - feed.of(before)
            yield from _as_one(terms, change, ability.capitalize() + " ({})")


def _as_one(terms: Terms, total: int, label: str) -> Terms:
    counted = ", ".join(name for name, value in terms if value)
    return ((label.format(counted), total),) * bool(counted) + tuple(term for term in terms if not term[1])


def best_of(ruleset: Ruleset, character: Character, to: str, tags: Set[str]) -> int:
    """For damage reduction and resistance, of which only the best ever counts."""
    given = active_conditions(ruleset, character).modifiers.get(to, ())
    return max([0, *(each.amount for _, each in given if holds(each, tags))])
