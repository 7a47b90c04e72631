"""Who can be brought into a campaign by name: the caller's library, and then the bestiary."""

from dataclasses import replace

from bot import bestiary
from bot.replies.viewer import Viewer
from bot.rules.characters import Character
from bot.storage.library import Library
from grammar.near_misses import near_misses
from grammar.prose import listed

_MOST_OFFERED, _LONG_NAME = 5, 9


class NeedsLibrary(Exception):
    """Few commands look beyond the campaign. One that does is played again, with the caller's library to hand."""


class Creatures:
    """Each has the id 0."""

    def __init__(self, viewer: Viewer, library: Library | None) -> None:
        self._viewer = viewer
        self._library = library

    @property
    def library(self) -> Library:
        if self._library is None:
            raise NeedsLibrary
        return self._library

    def get(self, key: str) -> Character | None:
        kept = self.library.get(key)
        if kept is None:
            return bestiary.creature(key)
        # Only a GM can hide a character, and what a player brings is that player's.
        return kept if self._viewer.is_gm else replace(kept, hidden=False, owner=self._viewer.user)

    def near(self, name: str) -> list[str]:
        """Among hundreds of names some word is always two slips away, as Wight is from Knight."""
        familiar = near_misses(name, self.library.names)
        return familiar or near_misses(name, bestiary.names(), slips=1 + (len(name) > _LONG_NAME))

    def hint(self, name: str) -> tuple[str, list[str]]:
        """What to say of a name that is nobody's, and the names to offer in its place."""
        close = self.near(name) or [each.name for each in bestiary.holding(name) if any(map(str.isalpha, name))]
        if close[_MOST_OFFERED:]:
            return f" /bestiary {name} lists {len(close)} creatures with that in their name.", []
        return f" Did you mean {listed(close, 'or')}?" if close else "", close

    def home_of(self, creature: Character) -> str:
        return "the library" if creature.name in self.library.names else "the bestiary"
