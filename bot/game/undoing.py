"""A command's changes as a patch that takes them back, and the taking back."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from bot.game.draft import Draft
from bot.rules.characters import Character
from bot.rules.sheets import Sheet
from bot.rules.state import CampaignSettings, Encounter, OpenRolls
from bot.storage.codec import from_json, to_json
from bot.storage.patches import difference, patched
from bot.storage.records import MacroKey, Snapshot
from bot.upgrades import format1

_PARTS: dict[str, type[Any]] = {"charter": CampaignSettings, "encounter": Encounter, "open_rolls": OpenRolls}
_NO_SHEET = Sheet()


def _document(campaign: Draft | Snapshot, parts: Iterable[str], macros: Iterable[MacroKey]) -> dict[str, Any]:
    """Just those pieces of the campaign, as JSON."""
    document = {part: to_json(value) for part in parts if (value := getattr(campaign, part)) is not None}
    by_user = document["macros"] = {}
    for user, name in macros:
        by_user.setdefault(str(user), {}).update(
            {name: campaign.macros[user, name]} if (user, name) in campaign.macros else {}
        )
    return document


def _comparable(character: Character, other: Character | None) -> Any:
    """As JSON, without a sheet that the two share. The sheet is most of a character, and seldom changes."""
    return to_json(replace(character, sheet=_NO_SHEET) if other and other.sheet is character.sheet else character)


def patch_back(draft: Draft) -> dict[str, Any]:
    before = draft.before
    parts = [part for part in _PARTS if getattr(draft, part) is not getattr(before, part)]
    macros = (
        {key for key, _ in draft.macros.items() ^ before.macros.items()} if draft.macros is not before.macros else ()
    )

    now, then = _document(draft, parts, macros), _document(before, parts, macros)
    now["characters"], then["characters"] = {}, {}
    for key in draft.touched:
        new, old = draft.characters.get(key), before.characters.get(key)
        if new:
            now["characters"][str(key)] = _comparable(new, old)
        if old:
            then["characters"][str(key)] = _comparable(old, new)
    patch: dict[str, Any] = difference(now, then)
    return patch


class Patcher:
    """Applies patches to a draft, one after another.

    Characters stay JSON from one patch to the next, and reach the draft at `finish`. So fifty steps cost little
    more than one.
    """

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._cast: dict[str, Any] = {}  # None for a character who is not in the campaign

    def apply(self, patch: dict[str, Any]) -> dict[str, Any]:
        """Returns the patch that leads the other way."""
        draft, keys = self._draft, patch.get("characters", ())
        macros = [(int(user), name) for user, names in patch.get("macros", {}).items() for name in names]
        parts = [part for part in _PARTS if part in patch]
        cast = {key: character for key in keys if (character := self._character(key))}
        start = _document(draft, parts, macros) | {"characters": cast}
        end = patched(start, patch)
        for part in parts:
            setattr(draft, part, from_json(_PARTS[part], end[part]) if part in end else None)
        if macros:
            draft.set_macros({(user, name): end["macros"][str(user)].get(name) for user, name in macros})
        self._cast |= {key: end["characters"].get(key) for key in keys}
        opposite: dict[str, Any] = difference(
            _document(draft, parts, macros) | {"characters": end["characters"]}, start
        )
        return opposite

    def _character(self, key: str) -> Any:
        if key in self._cast:
            return self._cast[key]
        character = self._draft.characters.get(int(key))
        return to_json(character) if character else None

    def finish(self) -> None:
        draft = self._draft
        restored = {int(key): from_json(Character, each) for key, each in self._cast.items() if each}
        # Those who go or change their names go first, so that a name can pass from one to another.
        for key in map(int, self._cast):
            if key in draft.characters and (key not in restored or restored[key].name != draft.characters[key].name):
                draft.remove(key)
        for character in restored.values():
            if character.id not in draft.characters:
                character = replace(character, name=format1.distinct_name(character.name, draft.names))
            draft.put_back(character)


def without_user(patch: dict[str, Any], user: int) -> dict[str, Any]:
    """The patch with a user's id taken out, or an undo would bring it back."""

    def scrubbed(value: Any) -> Any:
        if isinstance(value, list):
            return [scrubbed(each) for each in value]
        if not isinstance(value, dict):
            return value
        kept = {key: scrubbed(each) for key, each in value.items() if (key, each) != ("owner", user)}
        if kept.get("owner") == [user]:
            kept["owner"] = []
        if isinstance(gms := kept.get("gms"), list):  # a whole list, or a patch that holds one
            kept["gms"] = [
                [gm for gm in each if gm != user] if isinstance(each, list) else each for each in gms if each != user
            ]
        return kept

    macros = {owner: names for owner, names in patch.get("macros", {}).items() if owner != str(user)}
    return {key: scrubbed(value) for key, value in patch.items() if key != "macros"} | (
        {"macros": macros} if macros else {}
    )
