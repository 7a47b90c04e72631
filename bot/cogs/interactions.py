"""Where every interaction becomes a request, and every reply goes back."""

import asyncio
import logging
import time
from collections import OrderedDict
from collections.abc import Awaitable, Callable
from dataclasses import replace

import discord
from aiohttp import ClientError
from cachetools import TTLCache

from bot.cogs.forms import Form
from bot.cogs.metrics import Metrics
from bot.cogs.responder import Responder
from bot.cogs.retries import acknowledge
from bot.cogs.trackers import Trackers
from bot.game.engine import Game
from bot.game.request import Caller, Click, Request
from bot.replies.refusals import failure_reply, refusal_reply
from bot.replies.reply import File, FormCall, Reply
from bot.storage.records import Place
from grammar.refusal import Refusal

log = logging.getLogger(__name__)

Fetch = Callable[[], Awaitable[File]]
_REMEMBERED = 4_096
_MANAGES_CHANNELS = discord.Permissions(manage_channels=True, administrator=True).value
_DOWNLOAD_SECONDS = 20
_KEYSTROKES_A_COMMAND = 2  # autocomplete has an allowance of its own, so that typing never costs a command
PICTURE_SECONDS = 0.8  # then the text goes alone, and the picture is added to it when it is ready
_ANSWERABLE = 3.0  # seconds
_BEYOND_BELIEF = 2 * 86_400  # neither a replay nor a wrong time zone is this far out
_MOST_USERS = 100_000


class RateLimit:
    """A token bucket that holds a minute's worth."""

    def __init__(self, per_minute: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._per_minute = per_minute
        self._clock = clock
        # Tokens, and when they were counted. A bucket untouched for a minute is full, and need not be kept.
        self._buckets: TTLCache[int, tuple[float, float]] = TTLCache(_MOST_USERS, ttl=60, timer=clock)

    def allows(self, user: int) -> bool:
        if not self._per_minute:
            return True
        now = self._clock()
        tokens, then = self._buckets.get(user, (self._per_minute, now))
        tokens = min(self._per_minute, tokens + (now - then) * self._per_minute / 60)
        self._buckets[user] = (tokens - 1 if tokens >= 1 else tokens), now
        return tokens >= 1


class Lateness:
    """An id tells when it was made, but the host's clock may be wrong. So only Discord's own word drops a command."""

    def __init__(self) -> None:
        self._usual_age = 0.0  # of a fresh interaction, by this clock

    async def is_dead(self, interaction: discord.Interaction, responder: Responder) -> bool:
        age = time.time() - ((interaction.id >> 22) + discord.utils.DISCORD_EPOCH) / 1000
        if not _ANSWERABLE < age - self._usual_age < _BEYOND_BELIEF:
            self._usual_age = min(self._usual_age, age)
            return False
        if not await responder.defer_now():
            return True
        self._usual_age = age  # the clock is fast, and the next command need not be deferred for it
        return False


def request_of(
    interaction: discord.Interaction, command: str = "", text: str = "", click: Click | None = None
) -> Request:
    channel = interaction.channel
    # Only a thread's parent counts. An ordinary channel's "parent" is its category.
    parent = channel.parent_id if isinstance(channel, discord.Thread) else None
    place = Place(interaction.channel_id or interaction.user.id, interaction.guild_id, parent)
    caller = Caller(interaction.user.id, bool(interaction.permissions.value & _MANAGES_CHANNELS))
    return Request(place, caller, command, text, click, interaction=interaction.id)


class InteractionHandler:
    def __init__(self, game: Game, per_minute: int, metrics: Metrics) -> None:
        self.game = game
        self.closing = False
        self.keystrokes = RateLimit(_KEYSTROKES_A_COMMAND * per_minute)
        self._rate_limit = RateLimit(per_minute)
        self._metrics = metrics
        self._trackers = Trackers(game.store.database)
        self._lateness = Lateness()
        self._in_flight = 0
        self._seen: OrderedDict[int, None] = OrderedDict()

    def is_new(self, interaction: discord.Interaction) -> bool:
        """The database stops a repeated write. This also spares a repeated read its second, doomed answer."""
        if interaction.id in self._seen:
            return False
        self._seen[interaction.id] = None
        if len(self._seen) > _REMEMBERED:
            self._seen.popitem(last=False)
        return True

    async def open_form(self, interaction: discord.Interaction, command: str, text: str) -> None:
        if self.is_new(interaction):
            form = Form(FormCall(command, await self.game.ruleset_at(request_of(interaction).place)), text)
            await acknowledge(lambda: interaction.response.send_modal(form))

    async def serve(self, interaction: discord.Interaction, request: Request, fetch: Fetch | None = None) -> None:
        if not self.is_new(interaction):
            return
        started, responder = time.perf_counter(), Responder(interaction)
        self._in_flight += 1
        try:
            if await self._lateness.is_dead(interaction, responder):
                log.warning("command dropped, as it came too late to answer", extra={"interaction": interaction.id})
                self._metrics.observe(request.command or "button", "late", time.perf_counter() - started)
                return
            reply, drawing = await self._play(request, responder, fetch), None
            if reply and reply.picture:
                responder.expect(private=reply.private)
                drawing = asyncio.create_task(self.game.draw(reply.picture, request))
                await asyncio.wait([drawing], timeout=PICTURE_SECONDS)
            image = drawing.result() if drawing and drawing.done() else None
            delivered = await responder.send(reply, image)
            if reply and responder.change:
                self._trackers.follow(responder.change, interaction, revive=reply.revives_tracker)
            status = "duplicate" if reply is None else reply.status if delivered else "undelivered"
            self._metrics.observe(request.command or "button", status, time.perf_counter() - started)
            if reply and drawing and not image and (late := await drawing) and delivered:
                await responder.add_picture(reply, late)
        finally:
            self._in_flight -= 1

    async def _play(self, request: Request, responder: Responder, fetch: Fetch | None) -> Reply | None:
        if self.closing:
            return failure_reply("I am restarting, so nothing was changed. Please try again in a moment.")
        try:
            if not self._rate_limit.allows(request.caller.id):
                raise Refusal("You are sending commands too quickly. Wait a few seconds, and try again.")
            if fetch:
                async with asyncio.timeout(_DOWNLOAD_SECONDS):
                    request = replace(request, upload=await fetch())
        except Refusal as refusal:
            return refusal_reply(refusal, request.command, "", spell_out=False)
        except (discord.HTTPException, ClientError, TimeoutError):
            return failure_reply("I could not download that file from Discord. Please attach it again.")
        return await self.game.play(request, responder)

    async def apologise(self, interaction: discord.Interaction, error: BaseException) -> None:
        """The one handler for whatever discord.py or a cog raises outside the game."""
        log.error("interaction failed", exc_info=error)
        if not interaction.response.is_done() and interaction.type is not discord.InteractionType.autocomplete:
            await Responder(interaction).send(
                failure_reply("Sorry, that went wrong on my side, and it has been logged.")
            )

    async def drain(self, seconds: float) -> None:
        """Turn new commands away, and wait for those under way."""
        self.closing = True
        give_up = time.monotonic() + seconds
        while self._in_flight and time.monotonic() < give_up:
            await asyncio.sleep(0.02)
        await self._trackers.close()
