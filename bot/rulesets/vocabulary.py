"""The words that a ruleset adds to the language."""

from functools import lru_cache

from bot.rules.ruleset import Ruleset
from bot.rulesets import built_in, systems_with
from grammar.lexicon import Lexicon, Maneuver, System


def _words(ruleset: Ruleset) -> set[str]:
    return {*ruleset.attacks.features, *ruleset.maneuvers, *ruleset.actions}


@lru_cache(maxsize=64)
def lexicon_of(ruleset: Ruleset, also: tuple[str, ...] = ()) -> Lexicon:
    """`also` are features of other systems that a line may name, though they change nothing here."""
    listed = {name: rule for name, rule in ruleset.rules.items() if rule.listed}
    others = {word for each in built_in() for word in _words(each)} - _words(ruleset)
    system = System(
        ruleset.name,
        not ruleset.typed_damage,
        frozenset([*ruleset.attacks.features, *also]),
        {
            name: Maneuver(each.most, (abs(each.attack), abs(each.defense)), each.miss_percent)
            for name, each in ruleset.maneuvers.items()
        },
        {spelling: name for name, rule in listed.items() for spelling in (name, *rule.spellings)},
        {name: level.counted for name, level in ruleset.levels.items()},
        tuple(ruleset.actions),
        ruleset.checks.saves,
        ruleset.attacks.resisted_by,
        ruleset.roll.base,
        ruleset.attacks.effect_base,
        {word: systems_with(word) for word in others},
        (*ruleset.attacks.unplayed_effects, *ruleset.attacks.unplayed_modifiers),
    )
    return Lexicon(system)
