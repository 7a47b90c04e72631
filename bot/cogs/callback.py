"""An interaction's first response, as one plain request."""

import discord
from discord.http import Route
from discord.webhook.async_ import async_context, interaction_message_response_params

from bot.cogs.messages import Message

_PATH = "/interactions/{webhook_id}/{webhook_token}/callback"


async def respond(interaction: discord.Interaction, message: Message, *, private: bool) -> None:
    """`send_message` asks Discord to send the message back, and builds objects from it that are of no use here.

    This goes through the same adapter of discord.py, with its retries.
    """
    kind = discord.InteractionResponseType.channel_message
    body = interaction_message_response_params(
        type=kind.value,
        flags=discord.MessageFlags(ephemeral=private),
        previous_allowed_mentions=interaction.client.allowed_mentions,
        **message,
    )
    await async_context.get().request(
        Route("POST", _PATH, webhook_id=interaction.id, webhook_token=interaction.token),
        interaction._session,
        payload=body.payload,
        multipart=body.multipart,
        files=body.files,
        proxy=interaction.client.http.proxy,
        proxy_auth=interaction.client.http.proxy_auth,
    )
    interaction.response._response_type = kind
