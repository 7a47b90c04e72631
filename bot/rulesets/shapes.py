"""The keys of a rule file, read from the classes of `Ruleset`, and what is said of a wrong shape or a wrong name."""

import json
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import is_dataclass
from functools import cache
from typing import Any, Literal, NamedTuple, get_args, get_origin, get_type_hints

from pydantic import TypeAdapter, ValidationError
from pydantic_core import ErrorDetails

from bot.rules import schema
from bot.rules.options import Data
from bot.rules.ruleset import UNHARMED, Ruleset
from bot.rules.traits import Modifier
from grammar.lexicon import COMMON_STATS, spellings
from grammar.near_misses import did_you_mean, near_misses
from grammar.prose import cited, listed
from grammar.refusal import Refusal
from grammar.text import name_key

_PROBLEMS = {
    "int_type": "must be a whole number, with no quotes",
    "string_type": "must be text, in quotes",
    "bool_type": "must be true or false, with no quotes",
    "tuple_type": "must be a list, in square brackets",
    "dict_type": "must be a table, as in {{ name = value }}",
    "dataclass_type": "must be a table of keys",
    "greater_than_equal": "must be at least {ge:,}",
    "less_than_equal": "can be at most {le:,}",
    "too_long": "can hold at most {max_length}",
    "too_short": "cannot be empty",
    "string_too_long": "can be at most {max_length} characters long",
    "string_too_short": "cannot be empty",
    "literal_error": "must be {expected}",
    "missing": "is missing",
}
_WORD = r"[^\W\d_]+(?:['-][^\W\d_]+)*"
# Outcomes and measures that share a table with the levels, and words that a line needs for itself.
_RESERVED = (UNHARMED, "miss", "pending", "resisted", "affected", "hits", "attacks", "all", "and", "default")
ROLLED_STATS = ("toughness", "fort", "ref", "will", "dodge", "parry", "initiative")


class Key(NamedTuple):
    about: str
    choices: tuple[str, ...]  # if it takes only these words
    table: type | None  # the class of the table, or tables, that it holds
    is_named: bool  # it holds entries under names that the file chooses


def fault(key: str, problem: str) -> Refusal:
    return Refusal(f"In the rule file, {key} {problem}{'.' * (problem[-1] not in '.?')}", example="")


@cache
def keys_of(table: type) -> dict[str, Key]:
    found = {}
    for name, hint in get_type_hints(table, include_extras=True).items():
        parts = [hint]
        for part in parts:
            parts += get_args(part) if get_origin(part) is not Literal else ()
        found[name] = Key(
            next((part for part in parts if isinstance(part, str)), ""),
            tuple(str(word) for part in parts if get_origin(part) is Literal for word in get_args(part)),
            next((part for part in parts if isinstance(part, type) and is_dataclass(part)), None),
            any(get_origin(part) is dict for part in parts),
        )
    return found


@cache
def _adapter(table: type) -> TypeAdapter[Any]:
    return TypeAdapter(table)


def shaped(data: Data) -> Ruleset:
    try:
        ruleset: Ruleset = _adapter(Ruleset).validate_json(json.dumps(data), strict=True)
    except ValidationError as error:
        # A misspelt key is also a missing one, and the slip is the more useful to hear of.
        raise _explained(min(error.errors(), key=lambda each: each["type"] == "missing")) from None
    return ruleset


def plain_data(table: object, *, defaults: bool) -> Data:
    kind: type = type(table)
    data: Data = _adapter(kind).dump_python(table, mode="json", exclude_defaults=not defaults)
    return data


def _explained(error: ErrorDetails) -> Refusal:
    steps = [step for step in error["loc"] if step != "[key]"]
    place = "".join(f" (entry {step + 1})" if isinstance(step, int) else f".{step}" for step in steps)[1:]
    siblings, name = _nearest_key(steps)
    if name not in siblings:
        known = [*siblings, *("extends", "remove") * (len(steps) == 1)]
        hint = did_you_mean(name, known) or _home_of(name) or f" The keys there are {listed(known, most=30)}."
        return fault(place, f"is not a key.{hint}")
    problem = _PROBLEMS.get(error["type"], "cannot be read").format(**error.get("ctx", {}))
    given = error["input"]
    if not isinstance(given, dict | list) and not error["type"].startswith("string_too"):
        problem += f", and is {cited(given) if isinstance(given, str) else json.dumps(given)}"
    if error["type"] == "tuple_type" and siblings[name].table is Modifier:
        problem += ', as in [{ to = "attack", amount = -2 }]'
    elif error["type"] == "tuple_type" and siblings[name].table:
        problem += f". As a heading, it takes two of them: [[{name}]]"
    return fault(place, problem + f" ({siblings[name].about})" * (error["type"] in ("missing", "dict_type")))


def _nearest_key(steps: Sequence[Any]) -> tuple[dict[str, Key], str]:
    """The last of the format's own keys on a path, with the keys that may stand where it does."""
    siblings, (name, *rest) = keys_of(Ruleset), [step for step in steps if isinstance(step, str)]
    while (key := siblings.get(name)) and key.table and rest[key.is_named :]:
        siblings, (name, *rest) = keys_of(key.table), rest[key.is_named :]
    return siblings, name


def _home_of(name: str) -> str:
    """In TOML a key belongs to the last [heading] above it, so one is easily put under the wrong one."""
    top = keys_of(Ruleset)
    if name in (*top, "extends", "remove"):
        return " It belongs at the top, before any [heading]."
    homes = [
        f"[{each}{'.NAME' * key.is_named}]" for each, key in top.items() if key.table and name in keys_of(key.table)
    ]
    return f" It belongs under {listed(homes, 'or')}." if homes else ""


def check_name(key: str, name: str, *, spaces: bool = False) -> None:
    """A name must be something that a player can type in a line."""
    pattern = f"{_WORD}(?: {_WORD})*" if spaces else _WORD
    if not re.fullmatch(pattern, name) or name != name_key(name) or len(name) > schema.WORD:
        shape = "words" if spaces else "one word"
        raise fault(key, f"has {cited(name)}. A name there is {shape} in lower case, of up to {schema.WORD} letters")
    if name in _RESERVED or "and" in name.split():
        raise fault(key, f"has {cited(name)}, which the bot uses itself. Choose another name")


def check_among(key: str, names: str | Iterable[str], known: Collection[str], what: str) -> None:
    """A key that takes one name may be left empty."""
    if isinstance(names, str):
        names = [names] if names else []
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
