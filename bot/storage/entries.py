"""The log. Field names of `Account` and `Undo` are stored as JSON keys."""

from dataclasses import field
from typing import Any

from bot.storage.codec import from_text
from grammar.values import immutable


@immutable
class LoggedCheck:
    """One character's part in a check that was called, as the table may see it."""

    character: int
    answers: int  # the stamp of the command that called for it, or the id of the chance that it rerolls
    heading: str
    result: str = ""  # empty while it waits
    working: str = ""
    chance: int = 0  # to reroll it


@immutable
class LogText:
    """What the log says of a command."""

    summary: str  # holds none of any character's numbers
    working: str = ""  # one line, with them
    subjects: tuple[int, ...] = ()  # the characters whose names and numbers those are
    details: str | None = None  # the whole reply, kept only when part of it was secret
    cover: str | None = None  # the summary that the table was given, if it left someone out
    again: str | None = None  # the roll that the "Roll again" button repeats
    readers: tuple[int, ...] | None = None  # of a secret roll, besides its roller: the GMs when it was made
    stamp: int = 0  # on its buttons, because a restore lets an entry's number come round again
    took: tuple[int, ...] = ()  # of an undo: the entries that it took back, newest first
    ended: tuple[int, ...] = ()  # the characters whose turn it ended
    acted: tuple[int, int] | None = None  # of an attack or an action in a fight: that fight's id, and the round
    repeat: str | None = None  # the attack that the "Attack again" button repeats
    tap: tuple[int, ...] = ()  # the control that made it, if that is one that acts only once
    checks: tuple[LoggedCheck, ...] = ()  # from which a message with one Roll button is filled in


@immutable
class ChannelMove:
    channel: int
    before: int | None = None  # the campaign that it played
    after: int | None = None


@immutable
class Undo:
    patch: dict[str, Any] = field(default_factory=dict)  # takes the campaign back; see patches.py
    moves: tuple[ChannelMove, ...] = ()
    created: int | None = None  # a campaign
    deleted: int | None = None

    @property
    def reaches_outside(self) -> bool:
        """Whether the command moved a channel, or made or deleted a campaign."""
        return bool(self.moves) or self.created is not None or self.deleted is not None


@immutable
class Entry:
    number: int
    made_at: int
    user: int | None
    account: LogText
    undo: str | None = None  # an Undo as JSON. Once the entry is undone, it leads forward again, for /redo
    undone: bool = False

    def read_undo(self) -> Undo:
        """It is kept as text, because freeing fifty large ones at once would hold up every other table."""
        return from_text(Undo, self.undo or "{}")
