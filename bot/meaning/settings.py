"""Whether a keyword of an attack counts in a system, and takes the number that it was given."""

from collections.abc import Collection

from bot.meaning.claims import Item, is_keyword
from bot.rules import limits
from bot.rules.ruleset import Ruleset
from bot.rulesets import systems_with
from grammar.attack_syntax import Keyword, OrCondition
from grammar.prose import listed
from grammar.refusal import Refusal
from grammar.text import name_key

_FEATURES = {"half": "avoidance", "negates": "avoidance", "cumulative": "affliction", "improved critical": "affliction"}


def system_word(item: Item) -> str | None:
    """What a ruleset must list for this item to act, if it must list anything."""
    if isinstance(item, OrCondition):
        return "infliction"
    if not isinstance(item, Keyword) or item.key in ("crit", "autohit", "full", "close", "ranged"):
        return None
    acts_by_system = is_keyword(
        item, "MANEUVER", "OUTCOME", "AFFLICTION", "WEAKEN", "SWITCH", "PROPERTY", "REACH", "SETTING"
    )
    return _FEATURES.get(item.key, item.key) if acts_by_system else None


def check_in_system(ruleset: Ruleset, item: Item, lenient: Collection[str]) -> None:
    word = system_word(item)
    if word and word not in (*ruleset.attacks.features, *ruleset.maneuvers, *lenient):
        said = "or" if isinstance(item, OrCondition) else name_key(item.at.text).rstrip("0123456789 ")
        message = (
            f"“{said}” counts only in {listed(systems_with(word))} campaigns. If it is only a name, put it in quotes."
        )
        raise Refusal(message, at=item.at, example="")


def checked_setting(keyword: Keyword) -> Keyword:
    at, key, value = keyword.at, keyword.key, keyword.value
    if key == "save" and not keyword.signed:
        message = (
            f"“{at.text}” could be a modifier, a DC or a roll. "
            "Write save +2 for a modifier, reflex 17 half for a DC, or rolled 12 for a die."
        )
        raise Refusal(message, at=at)
    bounds = {
        "save": (-limits.STAT, limits.STAT),
        "confirm": (1, 20),
        "improved critical": (1, 4),
        "penetrating": (0, limits.STAT),
    }
    if key in bounds and not (key == "penetrating" and value is None):
        low, high = bounds[key]
        if value is None or not low <= value <= high:
            raise Refusal(f"“{key}” takes a number from {low:,} to {high:,}.", at=at)
    return keyword
