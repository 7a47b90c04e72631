"""The built-in systems. To add one, write its file in this folder and list it here."""

import tomllib
from collections.abc import Mapping
from functools import cache, lru_cache
from importlib.resources import files

from pydantic import TypeAdapter

from bot.rules.options import Data, merged, read_option, with_option
from bot.rules.ruleset import Ruleset

SYSTEMS = ("save", "track", "mm3e")
_VALIDATOR = TypeAdapter(Ruleset)


def ruleset_for(system: str, options: Mapping[str, str] | None = None) -> Ruleset:
    """Each system takes only its own options, and only values that it allows."""
    return _configured(system, tuple(options.items()) if options else ())


def built_in() -> list[Ruleset]:
    return [ruleset_for(system) for system in SYSTEMS]


def systems_with(word: str) -> list[str]:
    """The systems in which a stat, an option or a word of an attack counts."""
    return [
        each.name
        for each in built_in()
        if word in (*each.traits, *each.options, *each.attacks.features, *each.maneuvers, *each.actions)
    ]


@cache
def _data(name: str) -> Data:
    data = tomllib.loads(files(__name__).joinpath(f"{name}.toml").read_text("utf-8"))
    parent = data.pop("extends", None)
    return merged(_data(parent), data) if parent else data


@lru_cache(maxsize=128)
def _configured(system: str, options: tuple[tuple[str, str], ...]) -> Ruleset:
    data, given, chosen = _data(system), dict(options), {}
    for name, option in _VALIDATOR.validate_python(data).options.items():
        chosen[name] = read_option(option, given.get(name, "")) or option.default
        data = with_option(data, option, chosen[name])
    return _VALIDATOR.validate_python(data | {"chosen": chosen})
