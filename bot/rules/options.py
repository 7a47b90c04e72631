"""House rules, and the other changes that are laid over a ruleset's data."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from pydantic_core import to_jsonable_python

from bot.rules.ruleset import Option, Ruleset

Data = dict[str, Any]
DEFAULT = "default"  # whatever the ruleset's file says
_SYNONYMS = {"yes": "on", "true": "on", "no": "off", "false": "off", "players": "player", "auto": "bot"}


def read_option(option: Option, text: str) -> str | None:
    """The stored spelling of a value, or None if the option does not allow it."""
    if option.choices:
        return next((each for each in (text, _SYNONYMS.get(text)) if each in option.choices), None)
    if not re.fullmatch(r"\+?[0-9]{1,4}(?:[\s/,]+[0-9]{1,4})*", text):
        return None
    numbers = [int(digits) for digits in re.findall("[0-9]+", text)]
    if len(option.sets) > 1 and numbers[len(option.sets) :] == [1]:
        numbers.pop()  # the one box for the dead, as the track is usually written
    fits = len(numbers) == len(option.sets) and all(option.low <= number <= option.high for number in numbers)
    return "/".join(map(str, numbers)) if fits else None


def changes_for(option: Option, value: str) -> Data:
    if option.choices:
        return option.choices[value]
    changes: Data = {}
    for keys, number in zip(option.sets, value.split("/"), strict=True):
        for key in keys:
            change: Any = int(number)
            for step in reversed(key.split(".")):
                change = {step: change}
            changes = _merged(changes, change)
    return changes


@lru_cache(maxsize=32)
def chosen_values(ruleset: Ruleset) -> dict[str, str]:
    """Each option's value, read back from the ruleset, since a file can set the same keys itself."""
    data = to_jsonable_python(ruleset)
    return {name: _value_in(data, option) for name, option in ruleset.options.items()}


def _value_in(data: Data, option: Option) -> str:
    if not option.choices:
        return "/".join(str(value_at(data, keys[0])) for keys in option.sets)
    matching = [value for value, changes in option.choices.items() if _says(data, changed(data, changes))]
    # A choice that changes nothing always matches, so any other comes first.
    return max(matching, key=lambda value: bool(option.choices[value]), default=DEFAULT)


def _says(whole: Any, stated: Any, *, is_row: bool = False) -> bool:
    """Whether they agree. A row of a list may leave out the keys that are at their defaults."""
    if isinstance(whole, dict) and isinstance(stated, dict):
        has_keys = stated.keys() <= whole.keys() if is_row else stated.keys() == whole.keys()
        return has_keys and all(_says(whole[key], stated[key], is_row=is_row) for key in stated)
    if isinstance(whole, list) and isinstance(stated, list) and len(whole) == len(stated):
        return all(_says(one, other, is_row=True) for one, other in zip(whole, stated, strict=True))
    return bool(whole == stated)


def changed(base: Data, changes: Data) -> Data:
    """Without the dotted keys under `remove`, and then with the other changes merged in."""
    for key in changes.get("remove", ()):
        base = _without(base, key)
    return _merged(base, {key: value for key, value in changes.items() if key != "remove"})


def _merged(base: Data, changes: Data) -> Data:
    """Tables are merged key by key, and a list's rows can be changed by number. Anything else is replaced."""
    result = dict(base)
    for key, value in changes.items():
        old = base.get(key)
        if isinstance(value, dict) and isinstance(old, list) and value and value.keys() <= _rows(old).keys():
            result[key] = list(_merged(_rows(old), value).values())
        else:
            result[key] = _merged(old, value) if isinstance(value, dict) and isinstance(old, dict) else value
    return result


def _rows(rows: list[Any]) -> Data:
    return {str(number): row for number, row in enumerate(rows, 1)}


def _without(data: Data, dotted: str) -> Data:
    key, _, rest = dotted.partition(".")
    if not rest:
        return {each: value for each, value in data.items() if each != key}
    return data | {key: _without(data[key], rest)} if isinstance(data.get(key), dict) else data


def value_at(data: Any, dotted: str) -> Any:
    """None if there is no such key."""
    for key in dotted.split("."):
        data = _rows(data) if isinstance(data, list) else data
        data = data.get(key) if isinstance(data, dict) else None
    return data


def dotted_keys(data: Data) -> Iterator[str]:
    for key, value in data.items():
        yield from (f"{key}.{inner}" for inner in dotted_keys(value)) if isinstance(value, dict) else [key]
