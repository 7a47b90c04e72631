"""What a ruleset needs besides the right shape: every name stands for something, and no key is without effect."""

from collections.abc import Collection, Iterable, Iterator
from itertools import pairwise

from bot.rules.ruleset import UNTYPED, ActionRule, Level, Ruleset, TurnCheck
from bot.rulesets.shapes import check_among, check_name, check_stat, fault
from bot.rulesets.trait_validation import check_spells, check_traits
from grammar.lexicon import spellings
from grammar.prose import cited

Step = tuple[str, str, str]  # the key that states it, a level, and the level that it leads to


def check_soundness(ruleset: Ruleset) -> None:
    _check_names(ruleset)
    _check_roll(ruleset)
    for name, level in ruleset.levels.items():
        _check_marking(ruleset, f"levels.{name}", level)
        _check_consequences(ruleset, f"levels.{name}", level)
    check_traits(ruleset)
    check_spells(ruleset)
    for key, names in _lists_of_levels(ruleset):
        check_among(key, names, ruleset.levels, "a level")
    _check_attacks(ruleset)
    _check_checks(ruleset)
    for name, action in ruleset.actions.items():
        _check_action(ruleset, f"actions.{name}", action)
    if ruleset.rerolls:
        check_stat("rerolls.stat", ruleset.rerolls.stat, ("hero", "conviction"))
        check_among("rerolls.removes", ruleset.rerolls.removes, ruleset.rules, "a condition")
        if ruleset.rerolls.spare:
            check_among("rerolls.spare", [ruleset.rerolls.spare], ruleset.traits, "a trait")
            check_among("rerolls.spare_gives", [ruleset.rerolls.spare_gives], ruleset.conditions, "a condition")
        check_among("rerolls.leaves", ruleset.rerolls.leaves, ruleset.rerolls.removes, "one of rerolls.removes")
        check_among("rerolls.leaves", ruleset.rerolls.leaves.values(), ruleset.conditions, "a condition")


def _check_checks(ruleset: Ruleset) -> None:
    checks = ruleset.checks
    for part in ("trained", "by_size", "opposed_by", "named"):
        for name in getattr(checks, part):
            check_name(f"checks.{part}", name, spaces=True)
    for stat in checks.opposed_by.values():
        check_stat("checks.opposed_by", stat)
    for name, named in checks.named.items():
        for stat in (named.stat, *filter(None, [named.else_stat])):
            check_stat(f"checks.named.{name}", stat)
        check_among(f"checks.named.{name}", (*named.heals, *named.worsens), ruleset.rules, "a condition or a level")


def _check_action(ruleset: Ruleset, key: str, action: ActionRule) -> None:
    given = filter(None, [action.gives, *(action.purposes or {}).values()])
    check_among(f"{key}.gives", given, ruleset.conditions.keys() - ruleset.levels, "a condition")
    for part in ("heals", "ends", "needs"):
        check_among(f"{key}.{part}", getattr(action, part), ruleset.rules, "a condition or a level")
    check_among(f"{key}.leaves", action.leaves, ruleset.levels, "a level")
    fixed = [name for name, each in ruleset.checks.named.items() if each.dc is not None]
    check_among(f"{key}.check", action.check, fixed, "one of checks.named that has a dc")
    if action.costs_a_point and not ruleset.rerolls:
        raise fault(f"{key}.costs_a_point", "needs [rerolls], which says what a point is")
    if not (action.gives or action.meaning):
        raise fault(key, "needs gives, or else a meaning")


def _check_names(ruleset: Ruleset) -> None:
    for table in ("levels", "options", "conditions", "actions", "milestones"):
        for name in getattr(ruleset, table):
            check_name(table, name, spaces=table not in ("levels", "options"))
    for name in ruleset.levels:
        if spellings("TYPE").get(name, name) != name:
            raise fault("levels", f"has {cited(name)}, which is read as {spellings('TYPE')[name]}. Choose another name")


def _check_roll(ruleset: Ruleset) -> None:
    roll = ruleset.roll
    if list(roll.bands) != (rising := sorted(set(roll.bands))):
        raise fault("roll.bands", f"must rise, each above the last, as in {rising}")
    if not ruleset.attacker_rolls and roll.bands[0] < 1:
        raise fault("roll.bands", "are what a save fails by, so the first must be at least 1")
    if roll.results.keys() not in ({"stun", "lethal"}, {UNTYPED}):
        raise fault("roll.results", f"needs a list for stun and one for lethal, or else just one for {UNTYPED}")
    for kind, row in roll.results.items():
        if len(row) != len(roll.bands):
            problem = f"must name a level for each of roll.bands. It names {len(row)}, and there are {len(roll.bands)}"
            raise fault(f"roll.results.{kind}", problem)
        check_among(f"roll.results.{kind}", row, _markable(ruleset), "a level that a blow can mark")
    if ruleset.attacker_rolls and roll.naturals != "none":
        raise fault("roll.naturals", 'counts only on a save. Where the attacker rolls, it must be "none"')
    check_stat("roll.stat", roll.stat)


def _markable(ruleset: Ruleset) -> list[str]:
    return [name for name, level in ruleset.levels.items() if not level.needs]


def _check_marking(ruleset: Ruleset, key: str, level: Level) -> None:
    if level.outcome:
        check_name(f"{key}.outcome", level.outcome, spaces=True)
    if level.boxes and not level.counted:
        raise fault(f"{key}.boxes", "counts only on a level with counted = true")
    if not level.listed and not level.counted:
        raise fault(f"{key}.listed", "can be false only on a level with counted = true, or nobody would see it")
    if level.overflow and level.room is None:
        raise fault(f"{key}.overflow", "needs boxes beside it, or the level is never full")
    if level.lasts and level.counted:
        raise fault(f"{key}.lasts", "cannot time a counted level. Let it give a condition that lasts, with gives")
    for part in ("penalty", "also_marks", "worsens_to", "converts_to"):
        check_among(f"{key}.{part}", getattr(level, part), ruleset.roll.results, "a damage type")
    check_among(f"{key}.converts_to", level.converts_to.values(), ruleset.roll.results, "a damage type")
    markable = _markable(ruleset)
    check_among(f"{key}.overflow", level.overflow, markable, "a level that a blow can mark")
    check_among(f"{key}.worsens_to", level.worsens_to.values(), markable, "a level that a blow can mark")
    check_among(f"{key}.also_marks", level.also_marks.values(), ruleset.levels, "a level")


def _check_consequences(ruleset: Ruleset, key: str, level: Level) -> None:
    others = ruleset.levels.keys() - {key.partition(".")[2]}
    for part in ("brings", "exertion_marks", "clears"):
        check_among(f"{key}.{part}", getattr(level, part), others, "another level")
    check_among(f"{key}.needs", level.needs, _markable(ruleset), "a level that a blow can mark")
    check_among(f"{key}.gives", level.gives, ruleset.conditions.keys() - ruleset.levels, "a condition")
    check_among(f"{key}.reminder_unless", level.reminder_unless, ruleset.options, "an option")
    if level.clears and "dead" not in level.flags:
        raise fault(f"{key}.clears", 'counts only on a level with flags = ["dead"]')
    if level.check:
        _check_turn_check(ruleset, f"{key}.check", level.check, others)


def _check_turn_check(ruleset: Ruleset, key: str, check: TurnCheck, others: Collection[str]) -> None:
    check_stat(f"{key}.stat", check.stat)
    if check.else_stat:
        check_stat(f"{key}.else_stat", check.else_stat)
    check_among(f"{key}.failure", [check.failure], others, "another level")
    check_among(f"{key}.leaves", check.leaves, others, "another level")
    check_among(f"{key}.penalty", check.penalty, ruleset.roll.results, "a damage type")


def _lists_of_levels(ruleset: Ruleset) -> Iterator[tuple[str, Iterable[str]]]:
    yield "fallen", ruleset.fallen
    yield "cures.power", ruleset.cures.power
    yield from ((f"milestones.{name}", levels) for name, levels in ruleset.milestones.items())
    yield from ((f"rest (entry {place}).levels", rule.levels) for place, rule in enumerate(ruleset.rest, 1))
    yield from (("regeneration.rows", row) for row in ruleset.regeneration.rows)
    yield from ((f"levels.{name}.takes_with_it", each.takes_with_it) for name, each in ruleset.levels.items())


def _check_attacks(ruleset: Ruleset) -> None:
    attacks = ruleset.attacks
    given = [name for name, rule in ruleset.rules.items() if rule.listed]
    check_among("attacks.affliction", attacks.affliction, given, "a listed condition")
    if "affliction" in attacks.features and len(attacks.affliction) != 3:
        raise fault("attacks.affliction", "must name three conditions, because attacks.features has affliction")
    if {"affliction", "weaken"} & {*attacks.features} and not attacks.resisted_by:
        raise fault("attacks.resisted_by", "must name a save, because attacks.features has affliction or weaken")


def levels_in_order(ruleset: Ruleset) -> dict[str, Level]:
    """As the file lists them, except that none comes after one that it leads to. So marking and the odds end."""
    brought = ((f"levels.{name}.brings", name, each.brings) for name, each in ruleset.levels.items() if each.brings)
    _sources(ruleset, brought, "A level cannot bring itself, even by way of others")
    milder = _sources(ruleset, _worsenings(ruleset), "It must lead to a worse level")
    ordered: dict[str, Level] = {}

    def place(name: str) -> None:
        for other in ruleset.levels:
            if other in milder[name] and other not in ordered:
                place(other)
        ordered[name] = ruleset.levels[name]

    for name in ruleset.levels:
        place(name)
    return ordered


def _worsenings(ruleset: Ruleset) -> Iterator[Step]:
    for kind, row in ruleset.roll.results.items():
        yield from ((f"roll.results.{kind}", low, high) for low, high in pairwise(row) if low != high)
    for name, level in ruleset.levels.items():
        if level.overflow:
            yield f"levels.{name}.overflow", name, level.overflow
        yield from ((f"levels.{name}.worsens_to.{kind}", name, worse) for kind, worse in level.worsens_to.items())


def _sources(ruleset: Ruleset, steps: Iterable[Step], advice: str) -> dict[str, set[str]]:
    """For each level, all those that lead to it. The step that closes a circle is refused."""
    sources: dict[str, set[str]] = {name: set() for name in ruleset.levels}
    for key, start, end in steps:
        if start == end:
            raise fault(key, f"leads from {start} into itself. {advice}")
        if end in sources[start]:
            raise fault(key, f"leads from {start} back to {end}, which comes before it. {advice}")
        for name, found in sources.items():
            if name == end or end in found:
                found |= {start, *sources[start]}
    return sources
