"""What a rule file may say, but its author is unlikely to have meant."""

from collections.abc import Iterator, Sequence

from bot.rules.ruleset import Ruleset
from bot.rules.traits import ConditionRule
from bot.rulesets import built_in
from grammar.near_misses import near_misses
from grammar.prose import listed

_WORDS = ("meaning", "outcome_meaning")
_DESCRIBED = ("modifiers", "flags", "miss_percent", "concealed_percent", "lasts", "penalty", "check")
_TOPICS = {"Rest": "rest", "Regeneration": "regeneration", "Maneuvers": "maneuvers"}  # of the guide, and their keys
_LISTED = 8


def doubts(ruleset: Ruleset, before: Ruleset) -> list[str]:
    """`before` is what the campaign played, from which the file may have been exported."""
    models = [before, *built_in()]
    found = {
        "No blow marks {}.": unmarked_levels(ruleset),
        "Rest never removes {}.": _unrested_levels(ruleset),
        "These rules have changed, and their words have not: {}.": list(_stale_words(ruleset, models)),
    }
    told = [sentence.format(listed(names, most=_LISTED)) for sentence, names in found.items() if names]
    return told + list(_lookalikes(ruleset, models))[:_LISTED]


def unmarked_levels(ruleset: Ruleset) -> list[str]:
    named = {name for row in ruleset.roll.results.values() for name in row} | {*ruleset.attacks.affliction}
    named.update(name for rule in ruleset.rules.values() for name in rule.becomes)
    for level in ruleset.levels.values():
        named |= {level.overflow, level.brings, level.exertion_marks}
        named |= {*level.also_marks.values(), *level.worsens_to.values()}
        named |= {level.check.failure, *level.check.leaves} if level.check else set()
    return [name for name in ruleset.levels if name not in named]


def _unrested_levels(ruleset: Ruleset) -> list[str]:
    rested = {name for rule in ruleset.rest for name in rule.levels}
    return [
        name
        for name, level in ruleset.levels.items()
        if not (name in rested or level.lasts or level.needs or level.halts_recovery or "dead" in level.flags)
    ]


def _stale_words(ruleset: Ruleset, models: Sequence[Ruleset]) -> Iterator[str]:
    """Keys whose words were written for other numbers."""
    for name, rule in ruleset.rules.items():
        namesakes = [each.rules[name] for each in models if name in each.rules]
        for key in filter(lambda key: getattr(rule, key, ""), _WORDS):
            alike = [_numbers(each) for each in namesakes if getattr(each, key, "") == getattr(rule, key)]
            if alike and _numbers(rule) not in alike:
                yield f"{'levels' if name in ruleset.levels else 'conditions'}.{name}.{key}"
    for topic, key in _TOPICS.items():
        parts = [getattr(each, key) for each in models if each.guide.get(topic, "") == ruleset.guide.get(topic)]
        if ruleset.guide.get(topic) and parts and getattr(ruleset, key) not in parts:
            yield f"guide.{topic}"


def _numbers(rule: ConditionRule) -> list[object]:
    return [getattr(rule, key, None) or None for key in _DESCRIBED]


def _lookalikes(ruleset: Ruleset, models: Sequence[Ruleset]) -> Iterator[str]:
    known = {name for each in models for name in each.rules}
    for name in ruleset.conditions:
        if name not in known and (close := near_misses(name, sorted(known & ruleset.rules.keys()), slips=1)):
            yield f"{name} is a new condition, and changes nothing in {close[0]}."
