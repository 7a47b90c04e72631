"""From a rule file's data to a `Ruleset`, with what it extends and what it leaves unsaid filled in."""

import json
import tomllib
from dataclasses import replace
from functools import cache
from importlib.resources import files

from bot.rules.options import Data, changed
from bot.rules.ruleset import VERSION, Ruleset
from bot.rules.stats import stat_title
from bot.rulesets import version1
from bot.rulesets.shapes import shaped
from bot.rulesets.validation import check_soundness, levels_in_order

ROOT = "common"  # what a file extends if it names nothing
_NOT_INHERITED = ("name", "title", "summary", "suits")


def built_in_data(name: str, version: int = VERSION) -> Data:
    """A system, as a file of that version extends it."""
    data = _file(name, version)
    return _with_parent(data) if name != ROOT else data


def parent_data(document: Data) -> Data:
    return built_in_data(document.get("extends", ROOT), document["version"])


def own_data(own_rules: str) -> Data:
    document = json.loads(own_rules)
    data = _with_parent(document)
    if document["version"] == VERSION:
        return data
    today = built_in_data(document.get("extends", ROOT))
    return version1.upgraded(data, parent_data(document), today)


@cache
def _file(name: str, version: int) -> Data:
    folder = files(__package__ if version == VERSION else version1)
    return tomllib.loads(folder.joinpath(f"{name}.toml").read_text("utf-8"))


def _with_parent(data: Data) -> Data:
    inherited = {key: value for key, value in parent_data(data).items() if key not in _NOT_INHERITED}
    return changed(inherited, {key: value for key, value in data.items() if key != "extends"})


def built(data: Data) -> Ruleset:
    """Refuses data that could not be played, and names the key."""
    ruleset = shaped(data)
    check_soundness(ruleset)
    return replace(
        ruleset,
        title=ruleset.title or ruleset.name,
        summary=ruleset.summary or roll_summary(ruleset),
        levels=levels_in_order(ruleset),
        milestones=ruleset.milestones or {"out": ruleset.fallen},
    )


def roll_summary(ruleset: Ruleset) -> str:
    roll, stat = ruleset.roll, stat_title(ruleset.roll.stat)
    damage = "rolled damage" if roll.damage_dice == "rolled" else "damage"
    if roll.divide_by > 1:
        damage += f" ÷ {roll.divide_by}"
    if ruleset.attacker_rolls:
        against = f"{stat} {roll.base:+}" if roll.base else stat
        return f"The attacker rolls d20 + {damage} against {against}."
    return f"The target rolls d20 + {stat} against DC {roll.base} + {damage}."
