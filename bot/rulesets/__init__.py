"""The systems that a campaign can play. To add a built-in one, write its file in this folder and list it here."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from bot.rules.options import changed, changes_for, read_option
from bot.rules.ruleset import Ruleset
from bot.rules.sheets import SLOTS
from bot.rules.state import CampaignSettings
from bot.rulesets.building import built, built_in_data, own_data
from grammar.refusal import Refusal

SYSTEMS = ("save", "track", "mm3e", "true20", "injury")
_CACHED = 1_024  # rulesets, of about 50 kB each


class _Configuration(NamedTuple):
    ruleset: Ruleset
    faults: list[str]


def ruleset_for(system: str, options: Mapping[str, str] | None = None, own_rules: str = "") -> Ruleset:
    """`own_rules` is a campaign's rule file. It comes first, in case a later release takes its name."""
    return _configuration(system, options or {}, own_rules).ruleset


def ruleset_of(charter: CampaignSettings) -> Ruleset:
    return ruleset_for(charter.system, charter.options, charter.own_rules)


def clashing_options(charter: CampaignSettings) -> list[str]:
    """A file's options are each sound alone. These are the faults of any that were left out, beside the others."""
    return _configuration(charter.system, charter.options, charter.own_rules).faults


def _configuration(system: str, options: Mapping[str, str], own_rules: str) -> _Configuration:
    is_own = own_rules and own_name(own_rules) == system
    return _configured(system, tuple(options.items()), own_rules if is_own else "")


@lru_cache(maxsize=_CACHED)
def own_name(own_rules: str) -> str:
    return str(own_data(own_rules)["name"]) if own_rules else ""


def systems_for(own_rules: str) -> list[str]:
    """Those that a campaign with this rule file, or with none, can choose."""
    return list(dict.fromkeys(filter(None, (*SYSTEMS, own_name(own_rules)))))


def title_of(system: str) -> str:
    """A table's own rules are known here only by their name."""
    return ruleset_for(system).title if system in SYSTEMS else system


def built_in() -> list[Ruleset]:
    return [ruleset_for(system) for system in SYSTEMS]


def plays(ruleset: Ruleset, word: str) -> bool:
    """Whether a stat, an option or a word of an attack counts in a system."""
    points = [ruleset.rerolls.stat] if ruleset.rerolls else []
    known = (
        ruleset.sheet_stats,
        ruleset.traits,
        points,
        ruleset.options,
        ruleset.attacks.features,
        ruleset.maneuvers,
        ruleset.actions,
        ["sr"] * bool(ruleset.spells),
    )
    return any(word in each for each in known) or (word in ruleset.rules and ruleset.rules[word].buff)


def plays_flag(ruleset: Ruleset, flag: str) -> bool:
    """Whether a word that stands on a sheet with no number, such as "undead" or "sneak attack 2d6", counts."""
    maneuver = ruleset.maneuvers.get(flag.rpartition(" ")[0])
    is_named = flag in ruleset.sheet_stats or ruleset.trait_key(flag) or ruleset.protection_in(flag)
    return bool(is_named or (maneuver and "adds dice" in maneuver.does) or (ruleset.spells and SLOTS.fullmatch(flag)))


def systems_with(word: str) -> list[str]:
    """Their titles."""
    return [each.title for each in built_in() if plays(each, word)]


@lru_cache(maxsize=_CACHED)
def _configured(system: str, options: tuple[tuple[str, str], ...], own_rules: str) -> _Configuration:
    """A system takes only its own options, and only values that it allows."""
    data, given = own_data(own_rules) if own_rules else built_in_data(system), dict(options)
    ruleset, faults = built(data), []
    for name, option in list(ruleset.options.items()):
        if value := read_option(option, given.get(name, "")):
            attempt = changed(data, changes_for(option, value))
            try:
                ruleset, data = built(attempt), attempt
            except Refusal as refusal:
                faults.append(refusal.message)
    return _Configuration(ruleset, faults)
