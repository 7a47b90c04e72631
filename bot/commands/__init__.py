"""A module for each command or family of them: its description, its grammar rule, what it does, and what it suggests.

A command works on a draft, and may be run again if the campaign has moved on meanwhile. So it
changes nothing but its context, and it refuses by raising.
"""

from bot.commands import (
    about,
    actions,
    attacks,
    campaigns,
    casts,
    characters,
    checks,
    conditions,
    creatures,
    damage,
    fairness,
    helping,
    history,
    house_rules,
    library,
    macros,
    odds,
    pickers,
    rerolls,
    roll_calls,
    rolls,
    saves,
    starting,
    status,
    transfer,
    turns,
    undoing,
    weapons,
)
from bot.config import Policy
from bot.game.catalog import Catalog

_MODULES = (
    *(attacks, casts, rolls, checks, characters, weapons, macros, status, damage, conditions, actions, saves, rerolls),
    *(turns, pickers, starting, roll_calls),
    *(undoing, history, odds, fairness, transfer, creatures, library, house_rules, campaigns, about),
)
_ENTRIES = [entry for module in _MODULES for entry in vars(module).values()]
_SHORT_NAMES = {"r": "roll", "char": "character", "atk": "attack", "init": "initiative", "?": "help"}


def catalog_for(policy: Policy) -> Catalog:
    return Catalog([*_ENTRIES, helping.help_on(Catalog(_ENTRIES, {}), policy)], _SHORT_NAMES)


CATALOG = catalog_for(Policy())
