"""What to show as an example, so that help, forms and autocomplete speak as the campaign's own books do."""

import tomllib
from dataclasses import dataclass
from importlib.resources import files

from bot.rules.ruleset import Ruleset


@dataclass(frozen=True)
class SheetForm:
    asks: list[str]
    sample: str
    hint: str
    others: str


@dataclass(frozen=True)
class Style:
    """A table of examples.toml."""

    start: list[str]
    stats: list[str]
    sheet: SheetForm
    examples: dict[str, list[str]]
    more: dict[str, str]


_TABLES = tomllib.loads(files(__package__).joinpath("examples.toml").read_text("utf-8"))
_STYLES = {
    name: Style(
        table["start"],
        table["stats"],
        SheetForm(**table["sheet"]),
        _TABLES["d20"]["examples"] | table["examples"],
        table.get("more", {}),
    )
    for name, table in _TABLES.items()
}


def style_of(ruleset: Ruleset) -> Style:
    """By how it plays and not by its name, so that a table's own rule file has one too."""
    if not ruleset.typed_damage:
        return _STYLES["ranks"]
    if ruleset.roll.stat == "fort":
        return _STYLES["fortitude"]
    return _STYLES["bonuses" if ruleset.abilities == "modifiers" else "d20"]


def examples_for(ruleset: Ruleset, command: str) -> tuple[str, ...]:
    """None, if the command's own will do."""
    mark = next((name for name, level in ruleset.levels.items() if level.counted), "")
    examples = [each for each in style_of(ruleset).examples.get(command, ()) if mark or "{mark}" not in each]
    return tuple(each.format(mark=mark, fallen=ruleset.fallen[0]) for each in examples)
