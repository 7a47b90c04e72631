"""Campaigns in and out of the database."""

import json
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from bot.rules.characters import Character
from bot.rules.state import CampaignSettings, Encounter, OpenRolls
from bot.storage import writing
from bot.storage.changes import CampaignWrite, Change
from bot.storage.codec import from_text
from bot.storage.database import Database, Row, Statement
from bot.storage.entries import Entry, LogText
from bot.storage.library import Library
from bot.storage.pacing import paced
from bot.storage.records import Heading, Place, Question, Snapshot, Tally, new_id
from bot.storage.upkeep import GRACE_SECONDS
from grammar.text import name_key

_HERE = writing.campaign_at("$1", "$2")
_ENTRIES = "SELECT number, made_at, user_id, undone, body, {undo} FROM entries WHERE campaign_id = $1"
_WITH_UNDO, _WITHOUT_UNDO = _ENTRIES.format(undo="undo"), _ENTRIES.format(undo="NULL")
_IS_AN_UNDO = '%"took":[%'  # no typed text can match, since JSON escapes its quotes


class Store:
    def __init__(self, database: Database, clock: Callable[[], float] = time.time) -> None:
        self.database = database
        self._clock = clock

    def now(self) -> int:
        return int(self._clock())

    async def load(self, place: Place) -> Snapshot:
        """The campaign that is played at `place`: a new, unsaved one if there is none yet."""
        return await self._load(_HERE, place.channel, place.root) or Snapshot(new_id(), place.guild, place.root)

    async def load_by_id(self, campaign: int) -> Snapshot | None:
        return await self._load("$1", campaign)

    async def _load(self, which: str, *parameters: int) -> Snapshot | None:
        campaigns, characters, macros, members = await self.database.read(
            Statement(
                "SELECT id, guild_id, channel_id, revision, last_entry, deleted_at, charter, encounter, d20_tally, "
                f"open_rolls FROM campaigns WHERE id = {which}",
                parameters,
            ),
            Statement(f"SELECT body FROM characters WHERE campaign_id = {which} ORDER BY id", parameters),
            Statement(f"SELECT user_id, name, roll FROM macros WHERE campaign_id = {which}", parameters),
            Statement(f"SELECT user_id FROM members WHERE campaign_id = {which}", parameters),
        )
        if not campaigns:
            return None
        key, guild, channel, revision, last_entry, deleted_at, charter, encounter, d20s, open_rolls = campaigns[0]
        cast = await paced(from_text(Character, body) for (body,) in characters)
        return Snapshot(
            key,
            guild,
            channel,
            revision,
            last_entry,
            deleted=deleted_at is not None,
            charter=from_text(CampaignSettings, charter),
            open_rolls=from_text(OpenRolls, open_rolls or "{}"),
            encounter=from_text(Encounter, encounter) if encounter else None,
            d20s=from_text(Tally, d20s),
            characters={character.id: character for character in cast},
            names={name_key(character.name): character.id for character in cast},
            macros={(user, name): roll for user, name, roll in macros},
            members=frozenset(user for (user,) in members),
        )

    async def commit(self, change: Change) -> str | None:
        """Save the change, or with nothing to save check that what it read is current. Returns why not, if not."""
        if change.writes or change.library:
            return await self.database.write(await paced(writing.statements(change, self.now())))
        [(revision, delivered)] = await self._rows(
            f"SELECT (SELECT revision FROM campaigns WHERE id = {_HERE}), (SELECT id FROM receipts WHERE id = $3)",
            change.place.channel,
            change.place.root,
            change.interaction,
        )
        if delivered is not None:
            return writing.DUPLICATE
        return None if (revision or 0) == change.home.revision else writing.STALE

    async def amend(self, write: CampaignWrite) -> bool:
        """Save a change that was not played at any table. Returns False if the campaign has moved on."""
        nowhere = Snapshot(0, None, 0)
        return not await self.commit(Change(Place(0), nowhere, writes=[replace(write, is_play=False)]))

    async def entries(self, campaign: int, *, up_to: int, count: int) -> list[Entry]:
        """Log entries, newest first, without what undo needs."""
        sql = f"{_WITHOUT_UNDO} AND number <= $2 ORDER BY number DESC LIMIT $3"
        return [_entry(row) for row in await self._rows(sql, campaign, up_to, count)]

    async def entry(self, campaign: int, number: int) -> Entry | None:
        rows = await self._rows(f"{_WITHOUT_UNDO} AND number = $2", campaign, number)
        return _entry(rows[0]) if rows else None

    async def latest_changes(self, campaign: int, count: int, *, since: int = 0) -> list[Entry]:
        """The entries that can still be undone, newest first, back as far as the one numbered `since`."""
        sql = f"{_WITH_UNDO} AND undone = 0 AND undo IS NOT NULL AND number >= $3 ORDER BY number DESC LIMIT $2"
        return [_entry(row) for row in await self._rows(sql, campaign, count, since)]

    async def latest_step(self, campaign: int) -> Entry | None:
        """The newest change or undo that still stands."""
        sql = f"{_WITHOUT_UNDO} AND undone = 0 AND (undo IS NOT NULL OR body LIKE $2) ORDER BY number DESC LIMIT 1"
        rows = await self._rows(sql, campaign, _IS_AN_UNDO)
        return _entry(rows[0]) if rows else None

    async def whole_entries(self, campaign: int, numbers: Sequence[int]) -> list[Entry]:
        """Those that are still in the log, oldest first."""
        places = ", ".join(f"${index}" for index in range(2, len(numbers) + 2))
        sql = f"{_WITH_UNDO} AND number IN ({places}) ORDER BY number"
        return [_entry(row) for row in await self._rows(sql, campaign, *numbers)]

    async def headings(self, place: Place, guild: int | None) -> list[Heading]:
        """The campaigns of the server, or with no server those of the channel, the latest played first."""
        rows = await self._rows(
            "SELECT id, channel_id, charter FROM campaigns WHERE deleted_at IS NULL "
            "AND (guild_id = $1 OR (guild_id IS NULL AND channel_id IN ($2, $3))) ORDER BY played_at DESC, id",
            guild,
            place.channel,
            place.root,
        )
        return [Heading(key, channel, from_text(CampaignSettings, charter)) for key, channel, charter in rows]

    async def restorable(self, place: Place) -> list[Heading]:
        """The deleted campaigns of this channel that are still kept, the latest first."""
        rows = await self._rows(
            "SELECT id, channel_id, charter FROM campaigns WHERE channel_id IN ($1, $2) AND deleted_at > $3 "
            "ORDER BY deleted_at DESC, id",
            place.channel,
            place.root,
            self.now() - GRACE_SECONDS,
        )
        return [Heading(key, channel, from_text(CampaignSettings, charter)) for key, channel, charter in rows]

    async def played_by(self, user: int) -> set[int]:
        """The campaigns whose log has a command of the user's. Being named in one is not playing in it."""
        sql = (
            "SELECT campaign_id FROM members WHERE user_id = $1 AND EXISTS "
            "(SELECT 1 FROM entries WHERE entries.campaign_id = members.campaign_id AND entries.user_id = $1)"
        )
        return {key for (key,) in await self._rows(sql, user)}

    async def played_in(self, channel: int) -> int | None:
        rows = await self._rows("SELECT campaign_id FROM channels WHERE id = $1", channel)
        return int(rows[0][0]) if rows else None

    async def channels_of(self, campaign: int) -> list[int]:
        return [key for (key,) in await self._rows("SELECT id FROM channels WHERE campaign_id = $1", campaign)]

    async def campaigns_of(self, user: int) -> list[int]:
        return [key for (key,) in await self._rows("SELECT campaign_id FROM members WHERE user_id = $1", user)]

    async def library(self, user: int) -> Library:
        return Library(await self._rows("SELECT name_key, name, body FROM library WHERE user_id = $1", user))

    async def empty_library(self, user: int) -> None:
        await self.database.write([Statement("DELETE FROM library WHERE user_id = $1", (user,))])

    async def question(self, campaign: int, key: int) -> Question | None:
        sql = "SELECT user_id, body, upload FROM questions WHERE campaign_id = $1 AND id = $2 AND expires_at > $3"
        for user, body, upload in await self._rows(sql, campaign, key, self.now()):
            asked = json.loads(body)
            names, filename = asked.get("names", {}), asked.get("file", "")
            return Question(key, user, asked["command"], tuple(asked["lines"]), upload, names, filename)
        return None

    async def _rows(self, sql: str, *parameters: Any) -> list[Row]:
        return (await self.database.read(Statement(sql, parameters)))[0]


def _entry(row: Row) -> Entry:
    number, made_at, user, undone, body, undo = row
    return Entry(number, made_at, user, from_text(LogText, body), undo, bool(undone))
