"""What an import has read, before any of it joins a campaign."""

from dataclasses import dataclass, field

from bot.formats.games import Game
from bot.rules import limits
from bot.rules.characters import Character
from bot.rules.pending import PendingRoll
from bot.rules.state import CampaignSettings, Encounter
from grammar.refusal import Refusal
from grammar.text import name_key, printable

READABLE = (
    "I read d20, True20 and Mutants & Masterminds stat blocks, files from Hero Lab, Myth-Weavers, PCGen and Obsidian, "
    "spreadsheets with a Name column and a stat such as Toughness, and my own exports."
)


@dataclass(frozen=True, slots=True)
class Archive:
    """A whole campaign. Its encounter and waiting rolls refer to its characters' ids."""

    charter: CampaignSettings
    encounter: Encounter | None
    characters: tuple[Character, ...]
    macros: tuple[tuple[int, str, str], ...]
    owed: tuple[PendingRoll, ...] = ()


@dataclass(frozen=True, slots=True)
class Imported:
    kind: str
    characters: tuple[Character, ...]
    left_out: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    archive: Archive | None = None
    games: tuple[Game, ...] = ()  # that its stat blocks were written for
    own_rules: str = ""  # if it is a rule file
    digest: bytes = field(default=b"", compare=False)  # to be stored in place of a file that has personal details

    def __post_init__(self) -> None:
        check_count(len(self.characters))
        for notes in (self.left_out, self.remarks):  # they quote the file
            notes[:] = map(printable, notes)
        seen: set[str] = set()
        for character in self.characters:
            if (key := name_key(character.name)) in seen:
                raise Refusal(f"The file has two characters called {character.name}. Rename one of them.")
            seen.add(key)


def check_count(characters: int) -> None:
    if characters > limits.CHARACTERS:
        raise Refusal(f"The file holds more than {limits.CHARACTERS} characters, the most that a campaign can have.")


def check_size(size: int) -> None:
    """For any file, before it is fetched."""
    if size > limits.UPLOAD_BYTES:
        raise Refusal("That file is over 10 MiB. Hero Lab's portfolios and XML can be that large, and others 2 MiB.")


def check_plain_size(size: int) -> None:
    if size > limits.FILE_BYTES:
        raise Refusal("That file is over 2 MiB, the most that can be imported, except from a portfolio or XML.")
