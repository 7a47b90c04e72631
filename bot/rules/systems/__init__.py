"""The damage systems. To add one, write its module and list its class here."""

from collections.abc import Mapping
from functools import lru_cache

from bot.rules.systems.base import System
from bot.rules.systems.mm3e import MutantsAndMasterminds
from bot.rules.systems.save import Save
from bot.rules.systems.track import Track
from grammar.nodes import Vocabulary

_CLASSES: tuple[type[System], ...] = (Save, Track, MutantsAndMasterminds)

SYSTEMS = {system.name: system for system in _CLASSES}
DEFAULT_SYSTEM = Save.name
OPTIONS = {name: option for system in _CLASSES for name, option in system.options.items()}
VOCABULARY = Vocabulary(
    sheet_numbers=tuple(word for system in _CLASSES for word in system.sheet_numbers),
    sheet_flags=tuple(word for system in _CLASSES for word in system.sheet_flags),
    attack_numbers=tuple(word for system in _CLASSES for word in system.attack_numbers),
)


def system_for(name: str, options: Mapping[str, str]) -> System:
    return _configured(name, tuple(options.items()))


@lru_cache(maxsize=128)
def _configured(name: str, options: tuple[tuple[str, str], ...]) -> System:
    return SYSTEMS[name](dict(options))


def systems_with(keyword: str) -> list[str]:
    """The systems in which a trait or an option counts."""
    return [
        system.name
        for system in _CLASSES
        if keyword in (*system.sheet_numbers, *system.sheet_flags, *system.attack_numbers, *system.options)
    ]
