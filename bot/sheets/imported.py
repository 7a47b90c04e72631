"""What an import has read, before any of it joins a campaign."""

from dataclasses import dataclass, field

from bot.rules.campaign import Encounter, Setup
from bot.rules.character import Character
from grammar import limits
from grammar.refusal import Refusal
from grammar.text import name_key


@dataclass(frozen=True, slots=True)
class Archive:
    """A whole campaign. Its encounter and pending saves refer to its characters' ids."""

    setup: Setup
    encounter: Encounter | None
    characters: tuple[Character, ...]
    macros: tuple[tuple[int, str, str], ...]


@dataclass(frozen=True, slots=True)
class Imported:
    kind: str
    characters: tuple[Character, ...]
    left_out: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    archive: Archive | None = None

    def __post_init__(self) -> None:
        check_count(len(self.characters))
        seen: set[str] = set()
        for character in self.characters:
            if (key := name_key(character.name)) in seen:
                raise Refusal(f"The file has two characters called {character.name}. Rename one of them.")
            seen.add(key)


def check_count(characters: int) -> None:
    if characters > limits.CHARACTERS:
        raise Refusal(f"The file holds more than {limits.CHARACTERS} characters, the most that a campaign can have.")


def check_size(size: int) -> None:
    if size > limits.FILE_BYTES:
        raise Refusal("That file is over 2 MiB, the most that can be imported.")
