"""House rules: reading a value, and working it into a ruleset's data."""

import re
from typing import Any

from bot.rules.ruleset import Option

Data = dict[str, Any]
_SYNONYMS = {"yes": "on", "true": "on", "no": "off", "false": "off", "players": "player", "auto": "bot"}


def read_option(option: Option, text: str) -> str | None:
    """The stored spelling of a value, or None if the option does not allow it."""
    if option.choices:
        choice = _SYNONYMS.get(text, text)
        return choice if choice in option.choices else None
    if not re.fullmatch(r"\+?[0-9]{1,4}(?:[\s/,]+[0-9]{1,4})*", text):
        return None
    numbers = [int(digits) for digits in re.findall("[0-9]+", text)]
    if len(option.sets) > 1 and numbers[len(option.sets) :] == [1]:
        numbers.pop()  # the one box for the dead, as the track is usually written
    fits = len(numbers) == len(option.sets) and all(option.low <= number <= option.high for number in numbers)
    return "/".join(map(str, numbers)) if fits else None


def with_option(data: Data, option: Option, value: str) -> Data:
    if option.choices:
        return merged(data, option.choices[value])
    for keys, number in zip(option.sets, value.split("/"), strict=True):
        for key in keys:
            change: Any = int(number)
            for step in reversed(key.split(".")):
                change = {step: change}
            data = merged(data, change)
    return data


def merged(base: Data, changes: Data) -> Data:
    """Tables are merged key by key. Anything else is replaced."""
    result = dict(base)
    for key, value in changes.items():
        both_tables = isinstance(value, dict) and isinstance(base.get(key), dict)
        result[key] = merged(base[key], value) if both_tables else value
    return result
