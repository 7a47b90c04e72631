"""What one command writes."""

from dataclasses import dataclass, field

from bot.storage.entries import ChannelMove, Entry
from bot.storage.library import LibraryWrite
from bot.storage.records import Place, Question, Snapshot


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
    is_play: bool = True  # if not, it must not make an abandoned campaign look as if it were in use


@dataclass(slots=True)
class Change:
    """It is kept only if `place` still plays `home`, as it was read, and each moved channel is where it was."""

    place: Place
    home: Snapshot
    interaction: int | None = None
    click: int | None = None  # a button that must not act twice within a moment
    writes: list[CampaignWrite] = field(default_factory=list)
    moves: list[ChannelMove] = field(default_factory=list)
    library: LibraryWrite | None = None
