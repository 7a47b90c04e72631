"""Gets one interaction its answer: in time, and as private as the answer needs to be."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

import discord

from bot.cogs.callback import respond
from bot.cogs.forms import Form
from bot.cogs.messages import Message, messages
from bot.cogs.retries import UNDELIVERED, acknowledge, retried
from bot.cogs.trackers import may_write
from bot.game.request import Watcher
from bot.replies.reply import Reply
from bot.replies.text import Line, mention
from bot.storage.changes import Change

log = logging.getLogger(__name__)

DEFER_AFTER = 1.5  # of Discord's 3 seconds; the rest is for the trips there and back
_QUICK_UPLOAD = 100_000  # bytes, which take under a second on a slow line


class _Parcel:
    """A reply's messages. Sending one uses up its files, so a second try needs it made anew."""

    def __init__(self, reply: Reply, image: bytes | None = None) -> None:
        self._make = partial(messages, reply, image)
        self._first, *self.rest = self._make()
        self._is_used = False
        self.is_large = sum(file.fp.getbuffer().nbytes for file in self._first.get("files", ())) > _QUICK_UPLOAD

    def first(self) -> Message:
        message, self._is_used = self._make()[0] if self._is_used else self._first, True
        return message


class Responder(Watcher):
    """Defers by itself if the reply is slow.

    A deferral fixes the privacy of its message, and shows the command's line if it is public. So it
    is private unless the reply is known to be public, and a wrong guess is mended with a follow-up.
    """

    def __init__(self, interaction: discord.Interaction) -> None:
        self._interaction = interaction
        self._private = True
        self.change: Change | None = None
        self._replacement: discord.WebhookMessage | None = None  # the follow-up that took the place of a deferral
        self._deferring: asyncio.Task[bool] | None = None
        self._timer = asyncio.get_running_loop().call_later(DEFER_AFTER, self._defer)

    def expect(self, *, private: bool) -> None:
        if self._deferring is None:
            self._private = private

    def saved(self, change: Change) -> None:
        self.change = change

    def _defer(self) -> asyncio.Task[bool]:
        self._timer.cancel()
        defer = partial(self._interaction.response.defer, ephemeral=self._private, thinking=True)
        self._deferring = self._deferring or asyncio.create_task(acknowledge(defer))
        return self._deferring

    async def defer_now(self) -> bool:
        """Returns whether Discord was still waiting for an answer."""
        with suppress(*UNDELIVERED):
            return await self._defer()
        return False

    async def send(self, reply: Reply | None, image: bytes | None = None) -> bool:
        """Returns whether it arrived. If not, what was saved stays saved, so its public part goes to the channel."""
        self._timer.cancel()
        if reply is None:
            return self._deferring is None or await self.defer_now()
        parcel, unseen = _Parcel(reply, image), reply.announcement if reply.private or reply.turns_page else reply
        try:
            await self._answer(reply, parcel)
            unseen = reply.announcement
            for message in parcel.rest:
                await self._follow_up(message.copy, private=reply.private)
            if reply.announcement:
                announcement = _Parcel(reply.announcement)
                await self._follow_up(announcement.first, private=False)
                unseen = None
                for message in announcement.rest:
                    await self._follow_up(message.copy, private=False)
        except UNDELIVERED as error:
            self._warn("reply not delivered", error)
            if unseen and not _is_turned_down(error):
                await self._post_in_channel(unseen)
            return False
        return True

    async def add_picture(self, reply: Reply, image: bytes) -> None:
        """To a reply that was sent without it."""
        first = messages(reply, image)[0]
        edit = self._replacement.edit if self._replacement else self._interaction.edit_original_response
        try:
            await edit(embed=first["embed"], attachments=first["files"])
        except UNDELIVERED as error:
            self._warn("picture not delivered", error)

    async def _answer(self, reply: Reply, parcel: _Parcel) -> None:
        self.expect(private=reply.private)
        if self._deferring or parcel.is_large:
            await self._defer()
            await self._replace_deferral(reply, parcel)
        elif form := reply.form:
            await acknowledge(lambda: self._interaction.response.send_modal(Form(form)))
        elif reply.turns_page:
            await acknowledge(lambda: self._turn_page(parcel.first()))
        else:
            await acknowledge(lambda: respond(self._interaction, parcel.first(), private=reply.private))

    def _turn_page(self, page: Message) -> Awaitable[object]:
        edit = self._interaction.response.edit_message
        return edit(content=page["content"], embed=page.get("embed"), view=page.get("view"))

    async def _replace_deferral(self, reply: Reply, parcel: _Parcel) -> None:
        edit = self._interaction.edit_original_response
        if self._private == reply.private:
            await retried(lambda: edit(**_as_edit(parcel.first())))
            return
        # Until the "thinking" message is edited, a follow-up would take its place and its privacy.
        await retried(lambda: edit(content="Done." if reply.status == "ok" else "That did not work."))
        self._replacement = await self._follow_up(parcel.first, private=reply.private)
        with suppress(*UNDELIVERED):  # the reply has arrived, whatever becomes of this
            await retried(self._interaction.delete_original_response)

    async def _follow_up(self, message: Callable[[], Message], *, private: bool) -> discord.WebhookMessage:
        return await retried(lambda: self._interaction.followup.send(**message(), ephemeral=private, wait=True))

    async def _post_in_channel(self, result: Reply) -> None:
        """Or its player would send the command again. Never with the command's line, which may hold secrets."""
        interaction = self._interaction
        if not (self.change and self.change.writes and may_write(interaction)):
            return
        note: Line = [mention(interaction.user.id), ", Discord lost my reply. This counted, so do not send it again."]
        parcel = _Parcel(replace(result, lines=[note, *result.lines]))
        channel = interaction.client.get_partial_messageable(interaction.channel_id or 0)
        try:
            await retried(lambda: channel.send(**parcel.first(), nonce=interaction.id))  # which Discord posts once
        except UNDELIVERED as error:
            self._warn("result not posted", error)

    def _warn(self, what: str, error: BaseException) -> None:
        log.warning("%s: %s", what, str(error) or "no answer", extra={"interaction": self._interaction.id})


def _is_turned_down(error: BaseException) -> bool:
    """The message itself was refused, as by a server's AutoMod, and is not to be sent by another way."""
    return isinstance(error, discord.HTTPException) and error.status in (400, 403)


def _as_edit(message: Message) -> Message:
    return {"attachments" if key == "files" else key: value for key, value in message.items()}
