"""Toughness: a dice-and-damage bot for games with no hit points. Its Python modules are internal."""
