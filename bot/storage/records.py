"""What the store reads and writes. Field names of the JSON-encoded records are part of the stored format."""

from __future__ import annotations

import random
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

from pydantic import TypeAdapter

from bot.rules.campaign import Encounter, Setup
from bot.rules.character import Character
from bot.rules.systems.base import Blow

T = TypeVar("T")
MacroKey = tuple[int, str]  # a user, and the macro's name


_IDS = random.Random()  # ids must be unique, not secret, and this spares each command a system call


def new_id() -> int:
    return _IDS.getrandbits(62) + 1


class Place(NamedTuple):
    """Where a command was given. A thread has a `parent`, whose campaign it shares unless it has its own."""

    channel: int
    guild: int | None = None
    parent: int | None = None

    @property
    def root(self) -> int:
        return self.channel if self.parent is None else self.parent


@dataclass(frozen=True, slots=True)
class Tally:
    """How often each face of a d20 has come up. Secret dice are apart, or the totals would give them away."""

    open: tuple[int, ...] = (0,) * 20
    secret: tuple[int, ...] = (0,) * 20


@dataclass(frozen=True, slots=True)
class Snapshot:
    """A campaign as of one revision, without its log. Revision 0 has never been saved."""

    id: int
    guild: int | None
    channel: int
    revision: int = 0
    last_entry: int = 0
    deleted: bool = False
    setup: Setup = field(default_factory=Setup)
    encounter: Encounter | None = None
    d20s: Tally = Tally()
    characters: Mapping[int, Character] = field(default_factory=dict)  # by id, oldest first
    names: Mapping[str, int] = field(default_factory=dict)  # from a name's key to an id
    macros: Mapping[MacroKey, str] = field(default_factory=dict)
    members: frozenset[int] = frozenset()


class Heading(NamedTuple):
    """Enough of a campaign to list it."""

    id: int
    channel: int
    setup: Setup


@dataclass(frozen=True, slots=True)
class Story:
    """What the log says of a command."""

    summary: str  # holds none of any character's numbers
    working: str = ""  # one line, with them
    subjects: tuple[int, ...] = ()  # the characters whose numbers those are
    details: str | None = None  # the whole reply, kept only when part of it was secret
    again: str | None = None  # the roll that the "Roll again" button repeats
    stamp: int = 0  # on its buttons, because a restore lets an entry's number come round again


@dataclass(frozen=True, slots=True)
class Chance:
    """A failed save that may still be rerolled."""

    entry: int
    before: Character
    blow: Blow
    face: int
    attacker: int | None = None
    secret: bool = False


@dataclass(frozen=True, slots=True)
class Undo:
    """What a command overwrote. A None beside an id or a name means that it did not exist."""

    characters: tuple[tuple[int, Character | None], ...] = ()
    setup: Setup | None = None
    encounter: tuple[Encounter | None] | None = None
    macros: tuple[tuple[int, str, str | None], ...] = ()
    bindings: tuple[tuple[int, int | None], ...] = ()  # a channel, and the campaign that it played
    created: int | None = None  # a campaign
    deleted: int | None = None
    chances: tuple[Chance, ...] = ()


@dataclass(frozen=True, slots=True)
class Entry:
    number: int
    made_at: int
    user: int | None
    story: Story
    undo: Undo | None = None
    undone: bool = False


@dataclass(frozen=True, slots=True)
class Question:
    id: int
    user: int
    command: str
    lines: tuple[str, ...]
    upload: bytes | None = None


@dataclass(slots=True)
class CampaignWrite:
    before: Snapshot
    after: Snapshot
    characters: list[int] = field(default_factory=list)  # those added, changed or removed
    entry: Entry | None = None
    undone: list[int] = field(default_factory=list)
    rewritten: list[Entry] = field(default_factory=list)
    asked: Question | None = None
    answered: int | None = None


@dataclass(slots=True)
class Change:
    """All that one command writes. It is kept only if `place` still plays `home`, as it was read."""

    place: Place
    home: Snapshot
    interaction: int | None = None
    click: int | None = None  # a button that must not act twice within a moment
    writes: list[CampaignWrite] = field(default_factory=list)
    bindings: dict[int, int | None] = field(default_factory=dict)


class Codec(Generic[T]):
    def __init__(self, kind: type[T]) -> None:
        adapter = TypeAdapter(kind)
        self._serializer, self._validator = adapter.serializer, adapter.validator

    def dump(self, value: T) -> str:
        return self._serializer.to_json(value).decode()

    def load(self, text: str) -> T:
        value: T = self._validator.validate_json(text)
        return value


CHARACTER = Codec(Character)
SETUP = Codec(Setup)
ENCOUNTER = Codec(Encounter)
TALLY = Codec(Tally)
STORY = Codec(Story)
UNDO = Codec(Undo)
