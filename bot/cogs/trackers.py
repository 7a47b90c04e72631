"""Keeps each fight's tracker current. All of it happens after the reply, and no failure here reaches a command."""

import asyncio
import logging
import time
from contextlib import suppress
from dataclasses import dataclass, field

import discord
from cachetools import LRUCache

from bot.cogs.messages import Message, messages
from bot.cogs.retries import UNDELIVERED
from bot.replies.reply import Reply
from bot.replies.tracker import CANNOT_EDIT, closed_tracker, tracker_reply
from bot.rules.state import Encounter
from bot.rulesets import ruleset_of
from bot.storage.changes import Change
from bot.storage.database import Database, StorageError
from bot.storage.records import Snapshot
from bot.storage.trackers import TrackerPost, find_tracker, keep_tracker

log = logging.getLogger(__name__)

BETWEEN_EDITS = 2.0  # seconds; Discord allows a message over an hour old about three edits in six
_AFTER_A_REFUSAL = 60.0  # Discord bans an address that is refused too often
_REMEMBERED = 2_000
_UNKNOWN_MESSAGE, _UNKNOWN_CHANNEL = 10_008, 10_003


@dataclass
class _Tracker:
    """What is known of one campaign's tracker."""

    post: TrackerPost | None
    shows: Reply | None = None
    entry: int = 0  # the newest in the log when it was last brought up to date
    edited_at: float = -BETWEEN_EDITS
    refused_at: float = -_AFTER_A_REFUSAL


@dataclass
class _News:
    """All that has happened in a campaign since its tracker was last brought up to date."""

    campaign: Snapshot
    interaction: discord.Interaction
    ended: dict[int, Encounter] = field(default_factory=dict)
    revive: bool = False


class Trackers:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._known: LRUCache[int, _Tracker] = LRUCache(_REMEMBERED)
        self._news: dict[int, _News] = {}
        self._tasks: dict[int, asyncio.Task[None]] = {}

    def follow(self, change: Change, interaction: discord.Interaction, *, revive: bool) -> None:
        """Take note of what a command did. With `revive`, a tracker that has been deleted is posted again."""
        for write in change.writes:
            before, after = write.before.encounter, write.after.encounter
            if before or after:
                news = self._note(write.after, interaction)
                if before and (after is None or after.id != before.id):
                    news.ended[before.id] = before
        if revive:
            self._note(change.home, interaction).revive = True

    async def close(self) -> None:
        """Make the edits that are waiting."""
        if self._tasks:
            _, late = await asyncio.wait(self._tasks.values(), timeout=BETWEEN_EDITS + 1)
            for task in late:
                task.cancel()

    def _note(self, campaign: Snapshot, interaction: discord.Interaction) -> _News:
        news = self._news.setdefault(campaign.id, _News(campaign, interaction))
        if campaign.last_entry >= news.campaign.last_entry:
            news.campaign, news.interaction = campaign, interaction
        if campaign.id not in self._tasks:
            self._tasks[campaign.id] = asyncio.create_task(self._keep_current(campaign.id))
        return news

    async def _keep_current(self, key: int) -> None:
        try:
            tracker = self._known[key] = self._known.get(key) or _Tracker(await find_tracker(self._database, key))
            while key in self._news:
                # Whatever else happens meanwhile goes into the same edit.
                await asyncio.sleep(tracker.edited_at + BETWEEN_EDITS - time.monotonic())
                news = self._news.pop(key)
                if news.campaign.last_entry >= tracker.entry:  # replies can be delivered out of order
                    tracker.entry = news.campaign.last_entry
                    await self._update(tracker, news)
        except (*UNDELIVERED, StorageError) as error:
            log.warning("tracker not updated: %s", error)
        except Exception:
            log.exception("tracker failed")
        finally:
            del self._tasks[key]
            self._news.pop(key, None)

    async def _update(self, tracker: _Tracker, news: _News) -> None:
        campaign, ruleset = news.campaign, ruleset_of(news.campaign.charter)
        fight = None if campaign.deleted else campaign.encounter
        if tracker.post and (fight is None or fight.id != tracker.post.fight):
            await self._close(tracker, news, closed_tracker(ruleset, campaign, news.ended.get(tracker.post.fight)))
        if fight is None:
            return
        reply = tracker_reply(ruleset, campaign)
        if tracker.post and (news.revive or reply != tracker.shows):
            await self._edit(tracker, news, reply)
        if tracker.post is None or (news.revive and tracker.post.message is None):
            await self._post(tracker, news, reply, fight.id)

    async def _post(self, tracker: _Tracker, news: _News, reply: Reply, fight: int) -> None:
        interaction, message = news.interaction, None
        channel = interaction.client.get_partial_messageable(interaction.channel_id or 0)
        if may_write(interaction):
            with suppress(discord.Forbidden):
                message = await channel.send(**_first(reply), silent=True)
        if message is None:  # a follow-up needs no permission
            reply.lines.append(CANNOT_EDIT)
            message = await interaction.followup.send(**_first(reply), wait=True)
        tracker.shows, tracker.edited_at = reply, time.monotonic()
        await self._remember(tracker, news, TrackerPost(fight, channel.id, message.id))
        if _may_pin(interaction):
            with suppress(discord.HTTPException):  # such as a channel that has all the pins that it may
                await channel.get_partial_message(message.id).pin()

    async def _edit(self, tracker: _Tracker, news: _News, reply: Reply) -> discord.PartialMessage | None:
        """Returns the message, if it was edited."""
        post, interaction, now = tracker.post, news.interaction, time.monotonic()
        if post is None or post.message is None:
            return None
        if interaction.channel_id == post.channel and not may_write(interaction):
            return None
        if now < tracker.refused_at + _AFTER_A_REFUSAL and not news.revive:
            return None
        message = interaction.client.get_partial_messageable(post.channel).get_partial_message(post.message)
        shown, tracker.edited_at = _first(reply), now
        try:
            await message.edit(content=shown["content"], embed=shown.get("embed"), view=shown.get("view"))
        except discord.HTTPException as error:
            if error.code in (_UNKNOWN_MESSAGE, _UNKNOWN_CHANNEL):
                await self._remember(tracker, news, post._replace(message=None))
            elif error.status in (400, 403):  # no access, or a thread that is archived or locked
                tracker.refused_at = now
            log.info("tracker not edited: %s", error)
            return None
        tracker.shows = reply
        return message

    async def _close(self, tracker: _Tracker, news: _News, last_words: Reply) -> None:
        message = await self._edit(tracker, news, last_words)
        await self._remember(tracker, news, None)
        tracker.refused_at = -_AFTER_A_REFUSAL
        if message and _may_pin(news.interaction):
            with suppress(discord.HTTPException):
                await message.unpin()

    async def _remember(self, tracker: _Tracker, news: _News, post: TrackerPost | None) -> None:
        tracker.post = post
        await keep_tracker(self._database, news.campaign.id, post)


def _first(reply: Reply) -> Message:
    return messages(reply)[0]


def may_write(interaction: discord.Interaction) -> bool:
    allowed = interaction.app_permissions
    in_thread = isinstance(interaction.channel, discord.Thread)
    may_send = allowed.send_messages_in_threads if in_thread else allowed.send_messages
    return interaction.guild_id is None or (allowed.view_channel and may_send)


def _may_pin(interaction: discord.Interaction) -> bool:
    return interaction.app_permissions.pin_messages and interaction.app_permissions.read_message_history
