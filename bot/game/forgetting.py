"""Takes a user's id out of everything stored, in many small writes. Stopped halfway, it can be run again.

Ids in what people type are noted as it is saved, so that `/forget` knows where to look.
"""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import Any, TypeVar

from bot.game.draft import Draft
from bot.game.request import Request, RunJob
from bot.game.undoing import without_user
from bot.rules.characters import Character
from bot.storage import user_mentions
from bot.storage.codec import from_json, to_json, to_text
from bot.storage.pacing import paced
from bot.storage.store import Store
from bot.storage.user_mentions import StoredEntry
from bot.upgrades.format1 import distinct_name
from bot.workers.job import Job
from grammar.refusal import Refusal

T = TypeVar("T")
_ATTEMPTS = 20
_compact = json.JSONEncoder(separators=(",", ":"), ensure_ascii=False).encode
SMALLEST_ID = 10**8  # Discord's ids are far larger, and the game's own numbers are seldom so large
MOST_MEMBERS = 5_000
_LONG_NUMBER = re.compile(rb"[1-9][0-9]{8,}")


async def forget_everywhere(store: Store, user: int, run: RunJob) -> int:
    """Returns how many campaigns held the id."""
    campaigns = await store.campaigns_of(user)
    for campaign in campaigns:
        for _ in range(_ATTEMPTS):
            if await _forget_in(store, campaign, user, run):
                break
        else:
            raise Refusal("A campaign kept changing while I worked.")
    return len(campaigns)


async def _forget_in(store: Store, campaign: int, user: int, run: RunJob) -> bool:
    """False if the campaign was played meanwhile, since that may have copied the id to a place already cleaned."""
    snapshot = await store.load_by_id(campaign)
    if snapshot is None:
        return True
    async for page in user_mentions.entries_naming(store.database, campaign, user):
        if any(str(user) in entry.body or str(user) in (entry.undo or "") for entry in page):
            clean = await run(Job(clean_entries, (page, user), "Cleaning a log"))
        else:
            clean = [entry._replace(user=None) for entry in page]
        if not await user_mentions.replace_entries(store.database, campaign, page, clean):
            return False
    if user >= SMALLEST_ID:
        await user_mentions.drop_questions_naming(store.database, campaign, user)
    # Last, because the list of members is how a second try finds this campaign.
    return await store.amend((await _cleaned(Draft(snapshot), user)).write())


async def _cleaned(draft: Draft, user: int) -> Draft:
    cast = draft.before.characters
    for clean in await paced(_disowned(each, user) for each in cast.values()):
        if clean.name != cast[clean.id].name:
            draft.put_back(replace(clean, name=distinct_name(clean.name, draft.names)))
        elif clean is not cast[clean.id]:
            draft.put_back(clean)
    charter = replace(draft.charter, gms=tuple(gm for gm in draft.charter.gms if gm != user))
    draft.charter, draft.open_rolls = _unnamed(charter, user), _unnamed(draft.open_rolls, user)
    draft.encounter = draft.encounter and _unnamed(draft.encounter, user)
    draft.macros = {
        (owner, unnamed(name, user)): unnamed(roll, user)
        for (owner, name), roll in draft.macros.items()
        if owner != user
    }
    draft.members -= {user}
    return draft


def _disowned(character: Character, user: int) -> Character:
    return _unnamed(replace(character, owner=None) if character.owner == user else character, user)


def _unnamed(record: T, user: int) -> T:
    return from_json(type(record), unnamed(to_json(record), user)) if str(user) in to_text(record) else record


def clean_entries(page: Sequence[StoredEntry], user: int) -> list[StoredEntry]:
    """For a worker, since one undo record can run to megabytes."""
    return [_clean_entry(entry, user) for entry in page]


def _clean_entry(entry: StoredEntry, user: int) -> StoredEntry:
    account, undo = json.loads(entry.body), json.loads(entry.undo or "{}")
    if account.get("readers"):
        account["readers"] = [each for each in account["readers"] if each != user]
    if "patch" in undo:
        undo["patch"] = without_user(undo["patch"], user)
    body, record = (_compact(unnamed(each, user)) for each in (account, undo))
    return StoredEntry(entry.number, None if entry.user == user else entry.user, body, entry.undo and record)


def ids_in(request: Request) -> set[int]:
    """Every number in the line or its file that could be a user's id. One that is not does no harm."""
    found = _LONG_NUMBER.findall(request.text.encode(errors="replace"))
    if request.upload:
        found += [match[0] for match in islice(_LONG_NUMBER.finditer(request.upload.content), 2 * MOST_MEMBERS)]
    return {int(digits) for digits in found if len(digits) < 20 and int(digits) < 2**63}


def unnamed(value: Any, user: int) -> Any:
    """A JSON value, with "someone" in each string that held the user's id."""
    if isinstance(value, dict):
        return {unnamed(key, user): unnamed(each, user) for key, each in value.items()}
    if isinstance(value, list):
        return [unnamed(each, user) for each in value]
    if isinstance(value, str) and user >= SMALLEST_ID and str(user) in value:
        return re.sub(rf"(?:(?<=@)!)?(?<![0-9]){user}(?![0-9])", "someone", value)
    return value
