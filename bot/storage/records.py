"""A campaign as the store reads it."""

import secrets
from collections.abc import Mapping
from dataclasses import field
from typing import NamedTuple

from bot.rules.characters import Character
from bot.rules.state import CampaignSettings, Encounter, OpenRolls
from grammar.values import immutable

MacroKey = tuple[int, str]  # a user, and the macro's name
_NO_ROLLS = (0,) * 20


def new_id() -> int:
    return secrets.randbits(62) + 1


class Place(NamedTuple):
    """Where a command was given. A thread has a `parent`, whose campaign it shares unless it has its own."""

    channel: int
    guild: int | None = None
    parent: int | None = None

    @property
    def root(self) -> int:
        return self.channel if self.parent is None else self.parent


@immutable
class Tally:
    """How often each face of a d20 has come up. Secret dice are apart, or the totals would give them away."""

    open: tuple[int, ...] = _NO_ROLLS
    secret: tuple[int, ...] = _NO_ROLLS
    sealed: tuple[int, ...] = _NO_ROLLS  # secret, and rolled with no GM, so that no later GM may count them


@immutable
class Snapshot:
    """A campaign as of one revision, without its log. Revision 0 has never been saved."""

    id: int
    guild: int | None
    channel: int
    revision: int = 0
    last_entry: int = 0
    deleted: bool = False
    charter: CampaignSettings = field(default_factory=CampaignSettings)
    encounter: Encounter | None = None
    open_rolls: OpenRolls = field(default_factory=OpenRolls)
    d20s: Tally = field(default_factory=Tally)
    characters: Mapping[int, Character] = field(default_factory=dict)  # by id, oldest first
    names: Mapping[str, int] = field(default_factory=dict)  # from a name's key to an id
    macros: Mapping[MacroKey, str] = field(default_factory=dict)
    members: frozenset[int] = frozenset()


class Heading(NamedTuple):
    """Enough of a campaign to list it."""

    id: int
    channel: int
    charter: CampaignSettings


@immutable
class Question:
    id: int
    user: int
    command: str
    lines: tuple[str, ...]
    upload: bytes | None = None
    names: dict[str, int] = field(default_factory=dict)  # who the names in its lines were when it was asked
    upload_name: str = ""  # a block with no name of its own takes it
