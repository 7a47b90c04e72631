"""The doctor's questions to Discord. They only read, and spend none of the day's identifies."""

import asyncio
import math
from collections.abc import AsyncIterator

import aiohttp
import discord

from bot.cogs.client import ToughnessBot, invite_link
from bot.cogs.syncing import differing_commands
from bot.config import Config
from bot.service import backoff
from bot.service.findings import Finding
from grammar.prose import listed

NEW_TOKEN = "copy a new one from the Bot page of the developer portal into DISCORD_TOKEN"
CLEAR_ENDPOINT = "clear Interactions Endpoint URL on the General Information page of the developer portal"
INSTALL_CERTIFICATES = (
    "install your system's ca-certificates package, or on macOS run Python's Install Certificates.command. "
    "Check the clock. Behind a proxy that inspects traffic, set SSL_CERT_FILE to its certificate"
)
_SECONDS = 15
_SERVERS_A_SHARD = 2_500
_HELLO = 10


async def check_discord(bot: ToughnessBot, config: Config) -> AsyncIterator[Finding]:
    token = config.discord_token.get_secret_value() if config.discord_token else ""
    if not token:
        yield Finding("FAIL", "Token", "none is set, so Discord was not asked anything", f"in .env, {NEW_TOKEN}")
        return
    try:
        async for finding in _ask(bot, config, token):
            yield finding
    except discord.LoginFailure:
        yield Finding("FAIL", "Token", f"Discord rejects it{_likely_slip(token)}", NEW_TOKEN)
    except aiohttp.ClientConnectorCertificateError as error:
        fact = f"Discord's is not trusted here: {getattr(error.certificate_error, 'verify_message', 'unknown issuer')}"
        yield Finding("FAIL", "Certificates", fact, INSTALL_CERTIFICATES)
    except (discord.DiscordException, aiohttp.ClientError, OSError, TimeoutError) as error:
        remedy = "allow outgoing HTTPS and WebSockets on port 443, or try again if Discord is down"
        yield Finding("FAIL", "Network", f"could not reach Discord: {brief(error, token)}", remedy)


def brief(error: Exception, token: str) -> str:
    return " ".join(str(error).replace(token, "").split())[:200] or "it did not answer"


def _likely_slip(token: str) -> str:
    if token.lower().startswith("bot "):
        return ', and it should not begin with "Bot"'
    return "" if token.count(".") == 2 else ", and it looks like the client secret, public key or id instead"


async def _ask(bot: ToughnessBot, config: Config, token: str) -> AsyncIterator[Finding]:
    if not token.isascii():
        raise discord.LoginFailure
    user = await asyncio.wait_for(bot.http.static_login(token), _SECONDS)
    yield Finding("ok", "Token", f"it is the token of {user['username']}")
    application = await asyncio.wait_for(bot.application_info(), _SECONDS)
    for finding in _faults(application) or [Finding("ok", "Application", "it sends commands over the gateway")]:
        yield finding
    if config.privacy_url and application.privacy_policy_url != config.privacy_url:
        remedy = "paste PRIVACY_URL into Privacy Policy URL on the General Information page of the developer portal"
        yield Finding("note", "Application", "its profile does not link to your privacy policy", remedy)
    yield _servers(application)
    yield await asyncio.wait_for(_commands(bot, application.id), _SECONDS)
    yield await asyncio.wait_for(_gateway(bot, config, application.approximate_guild_count), _SECONDS)


def _faults(application: discord.AppInfo) -> list[Finding]:
    only_for_users = application.user_integration_config and not application.guild_integration_config
    faults = [
        (
            application.interactions_endpoint_url,
            "it has an interactions endpoint URL, so every command goes there and the bot hears none",
            CLEAR_ENDPOINT,
        ),
        (
            application.bot_require_code_grant,
            "it requires a code grant, so the invite link will not work",
            "turn off Requires OAuth2 Code Grant on the Bot page of the developer portal",
        ),
        (
            only_for_users,
            "it cannot be installed in a server",
            "turn on Guild Install on the Installation page of the developer portal",
        ),
    ]
    return [Finding("FAIL", "Application", fact, remedy) for found, fact, remedy in faults if found]


def _servers(application: discord.AppInfo) -> Finding:
    if count := application.approximate_guild_count:
        return Finding("ok", "Servers", f"Discord counts {count:,}")
    return Finding("note", "Servers", "Discord counts none yet", f"invite the bot with {invite_link(application.id)}")


async def _commands(bot: ToughnessBot, application: int) -> Finding:
    await bot.add_commands()
    differing, offered = await differing_commands(bot, bot.tree, application), bot.tree.get_commands()
    if not differing:
        return Finding("ok", "Commands", f"all {len(offered)} are synced")
    which = f"{len(differing)} commands" if differing[3:] else listed(differing)
    remedy = "start or restart toughness serve, which syncs them. If this stays, another program is using the token"
    return Finding("note", "Commands", f"Discord's list differs from this version's in {which}", remedy)


async def _gateway(bot: ToughnessBot, config: Config, servers: int) -> Finding:
    recommended, url, budget = await bot.http.get_bot_gateway()
    shards, needed = config.shard_count or recommended, math.ceil(servers / _SERVERS_A_SHARD)
    if shards < needed:
        fact = f"{servers:,} servers need at least {needed} shards"
        return Finding("FAIL", "Gateway", fact, f"set SHARD_COUNT to {max(needed, recommended)}, or unset it")
    socket = await bot.http.ws_connect(f"{url}?v=10&encoding=json")
    greeting = await socket.receive()
    await socket.close()
    if greeting.type is not aiohttp.WSMsgType.TEXT or greeting.json().get("op") != _HELLO:
        raise ConnectionError("its gateway sent no greeting")
    fact = f"it answers, with {budget['remaining']:,} of today's {budget['total']:,} identifies left"
    mine = len(config.shard_ids or range(shards))
    if wait := backoff.for_budget(budget["total"], budget["remaining"], budget["reset_after"] / 1000, mine):
        remedy = f"look in the log for why the bot keeps restarting. A start will now wait {wait:.0f} seconds"
        return Finding("note", "Gateway", fact, remedy)
    return Finding("ok", "Gateway", fact)
