"""What a ruleset needs besides the right shape: every name stands for something, and no key is without effect."""

import re
from collections.abc import Collection, Iterable, Iterator

from bot.rules import ruleset_limits
from bot.rules.ruleset import UNHARMED, UNTYPED, ConditionRule, Level, Ruleset, TurnCheck
from bot.rulesets.shapes import fault
from grammar.lexicon import COMMON_STATS, spellings
from grammar.near_misses import did_you_mean, near_misses
from grammar.prose import cited, listed
from grammar.text import name_key

_WORD = r"[^\W\d_]+(?:['-][^\W\d_]+)*"
# Outcomes and measures that share a table with the levels, and words that a line needs for itself.
_RESERVED = (UNHARMED, "miss", "pending", "resisted", "affected", "hits", "attacks", "all", "and", "default")
_ROLLED_STATS = ("toughness", "fort", "ref", "will", "dodge", "parry", "initiative")
_MODIFIED = (
    *(f"{reach}{what}" for what in ("attack", "defense", "attackers") for reach in ("", "close ", "ranged ")),
    *("damage", "saves", "other saves", "checks", *_ROLLED_STATS, "natural", "ac"),
)


def check_soundness(ruleset: Ruleset) -> None:
    _check_names(ruleset)
    _check_roll(ruleset)
    for name, level in ruleset.levels.items():
        _check_condition(ruleset, f"levels.{name}", level)
        _check_marking(ruleset, f"levels.{name}", level)
        _check_consequences(ruleset, f"levels.{name}", level)
    for name, condition in ruleset.conditions.items():
        _check_condition(ruleset, f"conditions.{name}", condition)
    for key, names in _lists_of_levels(ruleset):
        _among(key, names, ruleset.levels, "a level")
    _check_attacks(ruleset)
    for name, action in ruleset.actions.items():
        _among(f"actions.{name}.gives", [action.gives], ruleset.conditions.keys() - ruleset.levels, "a condition")
    if ruleset.rerolls:
        _check_stat("rerolls.stat", ruleset.rerolls.stat, ("hero", "conviction"))
        _among("rerolls.removes", ruleset.rerolls.removes, ruleset.rules, "a condition")


def check_name(key: str, name: str, *, spaces: bool = False) -> None:
    """A name must be something that a player can type in a line."""
    pattern = f"{_WORD}(?: {_WORD})*" if spaces else _WORD
    if not re.fullmatch(pattern, name) or name != name_key(name) or len(name) > ruleset_limits.WORD:
        shape = "words" if spaces else "one word"
        raise fault(
            key, f"has {cited(name)}. A name there is {shape} in lower case, of up to {ruleset_limits.WORD} letters"
        )
    if name in _RESERVED or "and" in name.split():
        raise fault(key, f"has {cited(name)}, which the bot uses itself. Choose another name")


def _among(key: str, names: Iterable[str], known: Collection[str], what: str) -> None:
    for name in names:
        if name not in known:
            choose = f" It can be {listed(sorted(known), 'or', most=30)}." if known else ""
            raise fault(key, f"has {cited(name)}, which is not {what}.{did_you_mean(name, known) or choose}")


def _check_stat(key: str, stat: str, known: Collection[str] = _ROLLED_STATS) -> None:
    """One of `known`, or a stat of the table's own."""
    check_name(key, stat, spaces=True)
    if stat in spellings("STAT") and stat not in known:
        meant = spellings("STAT")[stat]
        advice = f"Write {meant}" if meant in known else f"It can be {listed(known, 'or')}, or a stat of your own"
        raise fault(key, f"cannot be {cited(stat)}. {advice}")
    # No sheet would have a misspelt stat, and Toughness would quietly stand in for it.
    spelt = {word: meant for word, meant in spellings("STAT").items() if meant in known and len(word) > 3}
    if stat not in (*known, *COMMON_STATS) and (close := near_misses(stat, spelt, slips=1)):
        raise fault(key, f"has {cited(stat)}, which is not a stat. Did you mean {spelt[close[0]]}?")


def _check_names(ruleset: Ruleset) -> None:
    for key, names in (("levels", ruleset.levels), ("options", ruleset.options)):
        for name in names:
            check_name(key, name)
    tables = (("conditions", ruleset.conditions), ("actions", ruleset.actions), ("milestones", ruleset.milestones))
    for key, table in tables:
        for name in table:
            check_name(key, name, spaces=True)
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
        _among(f"roll.results.{kind}", row, _markable(ruleset), "a level that a blow can mark")
    if ruleset.attacker_rolls and roll.naturals != "none":
        raise fault("roll.naturals", 'counts only on a save. Where the attacker rolls, it must be "none"')
    _check_stat("roll.stat", roll.stat)


def _markable(ruleset: Ruleset) -> list[str]:
    return [name for name, level in ruleset.levels.items() if not level.needs]


def _check_condition(ruleset: Ruleset, key: str, rule: ConditionRule) -> None:
    for spelling in rule.spellings:
        check_name(f"{key}.spellings", spelling, spaces=True)
    _check_modifiers(ruleset, f"{key}.modifiers", rule.modifiers)
    for part in ("includes", "superseded_by", "becomes"):
        _among(f"{key}.{part}", getattr(rule, part), ruleset.rules, "a condition or a level")
    if key.partition(".")[2] in rule.superseded_by:
        raise fault(f"{key}.superseded_by", "must name other conditions, and not this one")


def _check_modifiers(ruleset: Ruleset, key: str, modifiers: Iterable[str]) -> None:
    for name in modifiers:
        if name not in (*COMMON_STATS, ruleset.roll.stat):
            _among(key, [name], _MODIFIED, "something that can be modified")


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
        _among(f"{key}.{part}", getattr(level, part), ruleset.roll.results, "a damage type")
    _among(f"{key}.converts_to", level.converts_to.values(), ruleset.roll.results, "a damage type")
    markable = _markable(ruleset)
    _among(f"{key}.overflow", filter(None, [level.overflow]), markable, "a level that a blow can mark")
    _among(f"{key}.worsens_to", level.worsens_to.values(), markable, "a level that a blow can mark")
    _among(f"{key}.also_marks", level.also_marks.values(), ruleset.levels, "a level")


def _check_consequences(ruleset: Ruleset, key: str, level: Level) -> None:
    others = ruleset.levels.keys() - {key.partition(".")[2]}
    for part in ("brings", "exertion_marks", "clears"):
        _among(f"{key}.{part}", filter(None, [getattr(level, part)]), others, "another level")
    _among(f"{key}.needs", filter(None, [level.needs]), _markable(ruleset), "a level that a blow can mark")
    _among(f"{key}.gives", filter(None, [level.gives]), ruleset.conditions.keys() - ruleset.levels, "a condition")
    _among(f"{key}.reminder_unless", filter(None, [level.reminder_unless]), ruleset.options, "an option")
    if level.clears and "dead" not in level.flags:
        raise fault(f"{key}.clears", 'counts only on a level with flags = ["dead"]')
    if level.check:
        _check_turn_check(ruleset, f"{key}.check", level.check, others)


def _check_turn_check(ruleset: Ruleset, key: str, check: TurnCheck, others: Collection[str]) -> None:
    _check_stat(f"{key}.stat", check.stat)
    if check.else_stat:
        _check_stat(f"{key}.else_stat", check.else_stat)
    _among(f"{key}.failure", [check.failure], others, "another level")
    _among(f"{key}.leaves", check.leaves, others, "another level")
    _among(f"{key}.penalty", filter(None, [check.penalty]), ruleset.roll.results, "a damage type")


def _lists_of_levels(ruleset: Ruleset) -> Iterator[tuple[str, Iterable[str]]]:
    yield "fallen", ruleset.fallen
    yield from ((f"milestones.{name}", levels) for name, levels in ruleset.milestones.items())
    yield from ((f"rest (entry {place}).levels", rule.levels) for place, rule in enumerate(ruleset.rest, 1))
    yield from (("regeneration.rows", row) for row in ruleset.regeneration.rows)
    yield from ((f"actions.{name}.heals", action.heals) for name, action in ruleset.actions.items())


def _check_attacks(ruleset: Ruleset) -> None:
    attacks = ruleset.attacks
    given = [name for name, rule in ruleset.rules.items() if rule.listed]
    _among("attacks.affliction", attacks.affliction, given, "a listed condition")
    if "affliction" in attacks.features and len(attacks.affliction) != 3:
        raise fault("attacks.affliction", "must name three conditions, because attacks.features has affliction")
    if {"affliction", "weaken"} & {*attacks.features} and not attacks.resisted_by:
        raise fault("attacks.resisted_by", "must name a save, because attacks.features has affliction or weaken")
    for name, maneuver in ruleset.maneuvers.items():
        key = f"maneuvers.{name}"
        check_name("maneuvers", name, spaces=True)
        _check_modifiers(ruleset, f"{key}.stance_modifiers", maneuver.stance_modifiers)
        if maneuver.stance or maneuver.stance_modifiers:
            check_name(f"{key}.stance", maneuver.stance, spaces=True)
        if maneuver.stance in ruleset.levels:
            raise fault(f"{key}.stance", "cannot be a level. Give it a name of its own")
