"""The starter bestiary. Its figures come from the d20 3.5 System Reference Document."""

from functools import cache
from importlib.resources import files

from bot.formats import spreadsheet
from bot.rules.characters import Character


@cache
def _creatures() -> dict[str, Character]:
    imported = spreadsheet.read_csv(files(__name__).joinpath("creatures.csv").read_text("utf-8"))
    assert imported
    return {creature.name.lower().replace(" ", ""): creature for creature in imported.characters}


def creature(key: str) -> Character | None:
    """The creature with this name key. Spaces are ignored, as books differ on "hell hound" and "hellhound"."""
    return _creatures().get(key.replace(" ", ""))


def names() -> list[str]:
    return [each.name for each in _creatures().values()]
