"""A command's changes as a patch that takes them back, and the taking back."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from bot.game.draft import Draft
from bot.rules.characters import Character
from bot.rules.state import Charter, Encounter, OpenRolls
from bot.storage.codec import from_json, to_json
from bot.storage.patches import difference, patched
from bot.storage.records import MacroKey, Snapshot
from bot.upgrades import format1

_PARTS: dict[str, type[Any]] = {"charter": Charter, "encounter": Encounter, "open_rolls": OpenRolls}


def _document(
    campaign: Draft | Snapshot, parts: Iterable[str], characters: Iterable[int], macros: Iterable[MacroKey]
) -> dict[str, Any]:
    """Just those pieces of the campaign, as JSON."""
    document = {part: to_json(value) for part in parts if (value := getattr(campaign, part)) is not None}
    document["characters"] = {
        str(key): to_json(campaign.characters[key]) for key in characters if key in campaign.characters
    }
    by_user = document["macros"] = {}
    for user, name in macros:
        by_user.setdefault(str(user), {}).update(
            {name: campaign.macros[user, name]} if (user, name) in campaign.macros else {}
        )
    return document


def patch_back(draft: Draft) -> dict[str, Any]:
    before = draft.before
    parts = [part for part in _PARTS if getattr(draft, part) is not getattr(before, part)]
    macros = (
        {key for key, _ in draft.macros.items() ^ before.macros.items()} if draft.macros is not before.macros else ()
    )
    patch: dict[str, Any] = difference(*(_document(each, parts, draft.touched, macros) for each in (draft, before)))
    return patch


def apply_patch(draft: Draft, patch: dict[str, Any]) -> dict[str, Any]:
    """Returns the patch that leads the other way."""
    keys = [int(key) for key in patch.get("characters", ())]
    macros = [(int(user), name) for user, names in patch.get("macros", {}).items() for name in names]
    parts = [part for part in _PARTS if part in patch]
    start = _document(draft, parts, keys, macros)
    document = patched(start, patch)
    for part in parts:
        setattr(draft, part, from_json(_PARTS[part], document[part]) if part in document else None)
    restored = [from_json(Character, each) for each in document["characters"].values()]
    kept_names = {each.id: each.name for each in restored}
    for key in keys:
        if key in draft.characters and kept_names.get(key) != draft.characters[key].name:
            draft.remove(key)
    for character in restored:
        if character.id not in draft.characters:
            character = replace(character, name=format1.distinct_name(character.name, draft.names))
        draft.put_back(character)
    if macros:
        draft.set_macros({(user, name): document["macros"][str(user)].get(name) for user, name in macros})
    opposite: dict[str, Any] = difference(_document(draft, parts, keys, macros), start)
    return opposite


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
