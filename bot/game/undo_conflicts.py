"""Whether one old change can be taken back alone.

It can when every later change would still make sense without it, and could itself still be undone. The
patches say what each command changed, so nothing more is stored for this.
"""

from collections.abc import Iterator, Sequence
from dataclasses import fields
from functools import cached_property
from typing import Any, NamedTuple

from bot.game.draft import Draft
from bot.replies.viewer import Viewer
from bot.rules.state import CampaignSettings, OpenRolls
from bot.storage.codec import to_json
from bot.storage.entries import Entry
from grammar.text import name_key

_RULES = {("charter", "system"), ("charter", "options")}
_ORDER, _GMS = ("encounter",), ("charter", "gms")
_SHARED = {
    "encounter": "changed the order of turns since",
    "open_rolls": "changed the rolls that are waiting since",
    "charter": "changed the same setting since",
    "macros": "changed the same macro since",
}


class Obstacle(NamedTuple):
    entry: Entry
    reason: str  # what it "has" done


def _numbers_in(value: Any) -> Iterator[int]:
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _numbers_in(each)
    elif isinstance(value, int):
        yield value


class _Footprint:
    """What one command changed, and whom it depends on."""

    def __init__(self, entry: Entry) -> None:
        undo = entry.read_undo()
        self.entry, self.patch, self.reaches_outside = entry, undo.patch, undo.reaches_outside
        self._characters = {int(key): patch for key, patch in self.patch.get("characters", {}).items()}
        self.changed = set(self._characters)
        self.added_or_removed = {key for key, patch in self._characters.items() if isinstance(patch, list)}

    @cached_property
    def pieces(self) -> set[tuple[str, ...]]:
        """Besides characters."""
        found: set[tuple[str, ...]] = {_ORDER} if "encounter" in self.patch else set()
        for part, kind in (("charter", CampaignSettings), ("open_rolls", OpenRolls)):
            patch = self.patch.get(part, {})  # one that was upgraded from format 1 replaces the whole part
            found |= {(part, key) for key in (patch if isinstance(patch, dict) else (f.name for f in fields(kind)))}
        if ("charter", "own_rules") in found:  # a campaign's system may be the name in its rule file
            found.add(("charter", "system"))
        return found | {
            ("macros", user, name) for user, names in self.patch.get("macros", {}).items() for name in names
        }

    @cached_property
    def involved(self) -> set[int]:
        """Any number that could be a character's id is taken for one, which errs towards refusing."""
        references = _numbers_in([self.patch.get("encounter"), self.patch.get("open_rolls")])
        return {*self.changed, *self.entry.account.subjects, *references}

    @property
    def held(self) -> set[int]:
        """A roll that waits, or can be made again, rests on its characters as they were."""
        return self.involved if "open_rolls" in self.patch else self.changed

    @property
    def former_names(self) -> Iterator[str]:
        for patch in self._characters.values():
            if isinstance(patch, list):
                yield from (whole["name"] for whole in patch)
            else:
                yield from patch.get("name", ())


def obstacles(draft: Draft, entry: Entry, later: Sequence[Entry], viewer: Viewer) -> list[Obstacle]:
    """The later changes that stand in the way, in the order given."""
    old = _Footprint(entry)
    in_play = set(_numbers_in([to_json(part) for part in (draft.encounter, draft.open_rolls) if part]))
    found = (Obstacle(each, _clash(draft, old, _Footprint(each), in_play, viewer)) for each in later)
    return [each for each in found if each.reason]


def _clash(draft: Draft, old: _Footprint, new: _Footprint, in_play: set[int], viewer: Viewer) -> str:
    def names(keys: set[int]) -> str:
        return viewer.names(draft.characters[key] for key in sorted(keys) if key in draft.characters)

    if old.reaches_outside or new.reaches_outside:
        return "come since, and a change of campaign is undone only in order"
    if both := old.changed & new.changed:
        return f"changed {names(both)} since"
    if pieces := old.pieces & new.pieces:
        return _SHARED[min(pieces)[0]]
    if old.pieces & _RULES and (new.changed or "open_rolls" in new.patch or _ORDER in new.pieces):
        return "been played under those rules"
    if new.pieces & _RULES and (old.changed or "open_rolls" in old.patch or _ORDER in old.pieces):
        return "changed the campaign's settings since"
    if _GMS in new.pieces and not viewer.is_gm:
        return "changed who the GM is since"
    seats_or_rolls = in_play if "encounter" in new.patch or "open_rolls" in new.patch else set()
    needed = old.added_or_removed & (new.involved | seats_or_rolls) | new.added_or_removed & old.involved
    if needed := needed | old.held & new.changed | old.changed & new.held:
        return f"involved {names(needed)} since"
    if any(draft.names.get(name_key(name)) in new.changed for name in old.former_names if _names_anyone(new)):
        return "given that name to another character"
    if _ORDER in old.pieces and any(_is_timed(draft, key) for key in new.changed):
        return "changed someone whose conditions are timed by that order of turns"
    return ""


def _names_anyone(change: _Footprint) -> bool:
    return bool(change.added_or_removed) or any(change.former_names)


def _is_timed(draft: Draft, key: int) -> bool:
    return key in draft.characters and any(each.ends_by_itself for each in draft.characters[key].conditions)
