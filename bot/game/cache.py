"""The campaigns seen lately, and the locks on which their commands take turns. None of it is ever trusted."""

import asyncio
from collections import OrderedDict
from weakref import WeakValueDictionary

from cachetools import LRUCache

from bot.storage.changes import Change
from bot.storage.records import Place, Snapshot

_CACHED_CHARACTERS = 4_000
_CACHED_CHANNELS = 8_000


def _weight(snapshot: Snapshot) -> int:
    """Roughly, in characters. It must stay under the cache's size, which refuses anything larger."""
    return min(_CACHED_CHARACTERS, 2 + len(snapshot.characters) + (len(snapshot.macros) + len(snapshot.members)) // 10)


class CampaignCache:
    """Keyed by campaign, so that a channel and its threads share one snapshot and one lock."""

    def __init__(self) -> None:
        self._snapshots: LRUCache[int, Snapshot] = LRUCache(_CACHED_CHARACTERS, _weight)
        self._played_in: OrderedDict[int, int] = OrderedDict()  # the channel that was kept last comes last
        self._locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    def _campaign(self, place: Place) -> int | None:
        return self._played_in.get(place.channel) or self._played_in.get(place.root)

    def lock(self, place: Place) -> asyncio.Lock:
        return self._locks.setdefault(self._campaign(place) or -place.root, asyncio.Lock())

    def get(self, place: Place) -> Snapshot | None:
        return self._snapshots.get(self._campaign(place) or 0)

    def keep(self, place: Place, snapshot: Snapshot) -> None:
        if snapshot.revision:
            self._snapshots[snapshot.id] = snapshot
            self._played_in[place.channel] = snapshot.id
            self._played_in.move_to_end(place.channel)
            if len(self._played_in) > _CACHED_CHANNELS:
                self._played_in.popitem(last=False)

    def keep_written(self, change: Change) -> None:
        for write in change.writes:
            if write.before is change.home:
                self.keep(change.place, write.after)
            else:
                self._snapshots.pop(write.after.id, None)
        for move in change.moves:
            self._played_in.pop(move.channel, None)
