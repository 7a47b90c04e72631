"""The words that a ruleset adds to the language."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import product

from bot.rules import traits
from bot.rules.ruleset import Ruleset
from bot.rulesets import built_in, systems_with
from grammar.lexicon import Lexicon, Maneuver, System, spelled_like


def _words(ruleset: Ruleset) -> set[str]:
    """A use of a point is no word of an attack, so elsewhere a power may still be called a surge."""
    actions = (name for name, action in ruleset.actions.items() if not action.costs_a_point)
    return {*ruleset.attacks.features, *ruleset.maneuvers, *actions}


def _figures(maneuver: traits.Maneuver, *modified: str) -> tuple[int, ...]:
    modifiers = (*maneuver.modifiers, *maneuver.target_modifiers)
    return tuple(abs(each.amount) for each in modifiers if each.to in modified)


def _losses(ruleset: Ruleset) -> Iterator[tuple[str, str]]:
    """A line may say what its points are of, as in `str score damage`."""
    for name, (kind, ability) in ruleset.loss_kinds.items():
        words = (kind, *ruleset.losses[kind].spellings)
        if not ability:
            yield from ((word, name) for word in words)
            continue
        for lead, spelled, word in product(("", "points of ", "point of "), spelled_like(ability), words):
            yield f"{lead}{spelled} {word}", name
        yield from ((f"{ability} {unit} {kind}",) * 2 for unit in ("score", "modifier"))


@lru_cache(maxsize=64)
def lexicon_of(ruleset: Ruleset, also: tuple[str, ...] = ()) -> Lexicon:
    """`also` are features of other systems that a line may name, though they change nothing here."""
    listed = {name: rule for name, rule in ruleset.rules.items() if rule.listed}
    others = {word for each in built_in() for word in _words(each)} - _words(ruleset)
    # A d20 rule file may lack the named buffs, and then they must not pass as part of a name.
    buffs = {name for each in built_in() for name, rule in each.rules.items() if rule.buff} - ruleset.rules.keys()
    others |= buffs if ruleset.typed_damage else set()
    system = System(
        ruleset.title,
        not ruleset.typed_damage,
        frozenset([*ruleset.attacks.features, *also]),
        {
            name: Maneuver(
                each.most,
                _figures(each, "attack", "defense"),
                each.miss_percent,
                each.spellings,
                each.alone,
                _figures(each, "damage"),
            )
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
        {name: rule.takes or "" for name, rule in listed.items() if rule.buff},
        {spelling: name for name, trait in ruleset.traits.items() for spelling in (name, *trait.spellings)},
        tuple(ruleset.bonus_types),
        dict(_losses(ruleset)),
        spells={spelling: name for name, each in ruleset.spells.items() for spelling in (name, *each.spellings)},
        spells_with_subject=frozenset(
            name
            for name, each in ruleset.spells.items()
            if each.lowers == "any" or (each.gives and ruleset.rules[each.gives].takes)
        ),
        descriptors=ruleset.attacks.descriptors,
        ranked_traits=frozenset(name for name, each in ruleset.traits.items() if each.ranked),
        checks=tuple(ruleset.checks.named),
        level_spellings={spelling: name for name, each in ruleset.levels.items() for spelling in each.spellings},
    )
    return Lexicon(system)
