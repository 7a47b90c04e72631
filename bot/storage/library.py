"""A user's own characters, which belong to no campaign."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from bot.rules import limits
from bot.rules.characters import Character
from bot.storage.codec import from_text, to_text
from bot.storage.database import Row, Statement
from grammar.text import name_key

_KEEP = "INSERT INTO library VALUES ($1, $2, $3, $4) ON CONFLICT (user_id, name_key) DO UPDATE SET name = $3, body = $4"
# Neither changes anything. The first makes one user's saves take turns, and the second matches no row past the limit.
_TAKE_TURNS = "UPDATE library SET name = name WHERE user_id = $1"
_HAS_ROOM = (
    "UPDATE library SET name = name WHERE user_id = $1 AND name_key = $2 "
    f"AND (SELECT count(*) FROM library WHERE user_id = $1) <= {limits.LIBRARY}"
)


class Library:
    """Most commands want only its names, so a sheet is decoded when it is asked for."""

    def __init__(self, rows: Iterable[Row]) -> None:
        self._rows: dict[str, tuple[str, str]] = {key: (name, body) for key, name, body in sorted(map(tuple, rows))}
        self.names = [name for name, _ in self._rows.values()]

    def get(self, key: str) -> Character | None:
        return from_text(Character, self._rows[key][1]) if key in self._rows else None


@dataclass(slots=True)
class LibraryWrite:
    user: int
    kept: list[Character] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)

    def statements(self, stale: str) -> Iterator[Statement]:
        """`stale` is the guard that fails if another command has changed what this one counted on."""
        for name in self.removed:
            sql = "DELETE FROM library WHERE user_id = $1 AND name_key = $2"
            yield Statement(sql, (self.user, name_key(name)), stale)
        if self.kept:
            yield Statement(_TAKE_TURNS, (self.user,))
        for character in self.kept:
            yield Statement(_KEEP, (self.user, name_key(character.name), character.name, to_text(character)))
        if self.kept:
            yield Statement(_HAS_ROOM, (self.user, name_key(self.kept[0].name)), stale)
