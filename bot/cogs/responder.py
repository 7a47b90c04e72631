"""Gets one interaction its answer: in time, and as private as the answer needs to be."""

import asyncio
import logging

import discord
from aiohttp import ClientError

from bot.cogs.callback import respond
from bot.cogs.messages import Message, messages
from bot.game.request import Watcher
from bot.replies.reply import Reply
from bot.storage.changes import Change

log = logging.getLogger(__name__)

DEFER_AFTER = 1.5  # of Discord's 3 seconds; the rest is for the trips there and back
_UNDELIVERED = (discord.HTTPException, OSError, TimeoutError, ClientError)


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
        self._deferring: asyncio.Task[object] | None = None
        self._timer = asyncio.get_running_loop().call_later(DEFER_AFTER, self._defer)

    def expect(self, *, private: bool) -> None:
        if self._deferring is None:
            self._private = private

    def saved(self, change: Change) -> None:
        self.change = change

    def _defer(self) -> None:
        self._deferring = asyncio.create_task(self._interaction.response.defer(ephemeral=self._private, thinking=True))

    async def send(self, reply: Reply | None, image: bytes | None = None) -> bool:
        """Returns whether it arrived. If it did not, what was saved stays saved, and `/log` shows it."""
        self._timer.cancel()
        try:
            if self._deferring:
                await self._deferring
            if reply:
                await self._deliver(reply, image)
        except _UNDELIVERED as error:
            log.warning("reply not delivered: %s", error, extra={"interaction": self._interaction.id})
            return False
        return True

    async def add_picture(self, reply: Reply, image: bytes) -> None:
        """To a reply that was sent without it."""
        first = messages(reply, image)[0]
        edit = self._replacement.edit if self._replacement else self._interaction.edit_original_response
        try:
            await edit(embed=first["embed"], attachments=first["files"])
        except _UNDELIVERED as error:
            log.warning("picture not delivered: %s", error, extra={"interaction": self._interaction.id})

    async def _deliver(self, reply: Reply, image: bytes | None) -> None:
        interaction = self._interaction
        first, *rest = messages(reply, image)
        if self._deferring is None and reply.turns_page:
            await interaction.response.edit_message(
                content=first["content"], embed=first.get("embed"), view=first.get("view")
            )
        elif self._deferring is None:
            await respond(interaction, first, private=reply.private)
        elif self._private == reply.private:
            await interaction.edit_original_response(**_as_edit(first))
        else:
            # Until the "thinking" message is edited, a follow-up would take its place and its privacy.
            await interaction.edit_original_response(content="Done." if reply.status == "ok" else "That did not work.")
            self._replacement = await interaction.followup.send(**first, ephemeral=reply.private, wait=True)
            await interaction.delete_original_response()
        for message in rest:
            await interaction.followup.send(**message, ephemeral=reply.private)
        for message in messages(reply.announcement) if reply.announcement else ():
            await interaction.followup.send(**message)


def _as_edit(message: Message) -> Message:
    return {"attachments" if key == "files" else key: value for key, value in message.items()}
