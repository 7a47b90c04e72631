"""Checks on the names in a rule file: each can be typed, and stands for something."""

import re
from collections.abc import Collection, Iterable

from bot.rules import ruleset_limits
from bot.rules.ruleset import UNHARMED
from bot.rulesets.shapes import fault
from grammar.lexicon import COMMON_STATS, spellings
from grammar.near_misses import did_you_mean, near_misses
from grammar.prose import cited, listed
from grammar.text import name_key

_WORD = r"[^\W\d_]+(?:['-][^\W\d_]+)*"
# Outcomes and measures that share a table with the levels, and words that a line needs for itself.
_RESERVED = (UNHARMED, "miss", "pending", "resisted", "affected", "hits", "attacks", "all", "and", "default")
ROLLED_STATS = ("toughness", "fort", "ref", "will", "dodge", "parry", "initiative")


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


def check_among(key: str, names: Iterable[str], known: Collection[str], what: str) -> None:
    for name in names:
        if name not in known:
            choose = f" It can be {listed(sorted(known), 'or', most=30)}." if known else ""
            raise fault(key, f"has {cited(name)}, which is not {what}.{did_you_mean(name, known) or choose}")


def check_stat(key: str, stat: str, known: Collection[str] = ROLLED_STATS) -> None:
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
