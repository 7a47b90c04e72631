"""`toughness serve`, from start to a clean stop."""

import asyncio
import gc
import logging
import signal
import sys
from contextlib import AsyncExitStack, suppress

import aiohttp
import discord

from bot.cogs.client import ToughnessBot
from bot.commands import catalog_for
from bot.config import Config
from bot.game.engine import Game
from bot.service import backoff
from bot.service.discord_checks import CLEAR_ENDPOINT, NEW_TOKEN, brief
from bot.service.health import start_health_server
from bot.service.logs import set_up_logs
from bot.storage import upkeep
from bot.storage.location import open_database
from bot.storage.postgres_address import security_warning
from bot.storage.store import Store
from bot.workers.pool import Workers

if sys.platform == "win32":
    from asyncio import run as run_loop
else:
    from uvloop import run as run_loop

__all__ = ["run_loop", "serve", "tune_collector"]

log = logging.getLogger(__name__)

_DRAIN_SECONDS = 27.0  # a job may wait 15 seconds and then run for 10
_REJECTED = f"Discord rejected the token: {NEW_TOKEN}."


async def serve(config: Config) -> int:
    set_up_logs(config)
    stop = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        with suppress(NotImplementedError):  # Windows, where Ctrl-C cancels this task instead
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
    async with AsyncExitStack() as stack:
        store = Store(await open_database(config.database_url))
        game = Game(catalog_for(config.policy), store, workers=Workers(config.workers))
        stack.push_async_callback(game.close)
        bot = await stack.enter_async_context(ToughnessBot(game, config))
        running, stopping = asyncio.create_task(_run(bot, config, stack)), asyncio.create_task(stop.wait())
        try:
            await asyncio.wait([running, stopping], return_when=asyncio.FIRST_COMPLETED)
        finally:
            await bot.interactions.drain(_DRAIN_SECONDS)
            running.cancel()
            stopping.cancel()
        with suppress(asyncio.CancelledError):
            if sentence := await running:
                print(sentence, file=sys.stderr)
                return 1
    log.info("stopped")
    return 0


def tune_collector() -> None:
    """A collection stops every thread, so keep each one small, and the full ones rare."""
    gc.collect()
    gc.freeze()  # what start-up built lives for good
    gc.set_threshold(10_000, 2, 100)


async def _run(bot: ToughnessBot, config: Config, stack: AsyncExitStack) -> str | None:
    """Runs until the connection ends. Returns a sentence if that was a failure."""
    assert config.discord_token
    token = config.discord_token.get_secret_value()
    if not token.isascii():
        return _REJECTED
    try:
        await bot.login(token)
        if bot.application and bot.application.interactions_endpoint_url:
            log.error("no command will reach the bot until you %s", CLEAR_ENDPOINT)
        if warning := security_warning(config.database_url):
            log.warning(warning)
        stack.push_async_callback((await start_health_server(bot, config)).cleanup)
        await _wait_before_identifying(bot, config)
        tune_collector()
        await bot.connect()
    except discord.LoginFailure:
        return _REJECTED
    except discord.ConnectionClosed as error:
        return _REJECTED if error.code == 4004 else f"Discord closed the connection for good, with code {error.code}."
    except (discord.DiscordException, aiohttp.ClientError, OSError, TimeoutError) as error:
        return f"Could not reach Discord, which toughness doctor may explain: {brief(error, token)}."
    return None


async def _wait_before_identifying(bot: ToughnessBot, config: Config) -> None:
    """A start counts as failed until a shard connects. The count is in the database, so it outlives the process."""
    database, name = bot.interactions.game.store.database, f"failed starts of shard {min(config.shard_ids or [0])}"
    failures = await upkeep.counter(database, name)
    shards, _, budget = await bot.http.get_bot_gateway()
    mine = len(config.shard_ids or range(config.shard_count or shards))
    wait = max(
        backoff.after_failures(failures),
        backoff.for_budget(budget["total"], budget["remaining"], budget["reset_after"] / 1000, mine),
    )
    if wait:
        extra = {"failed_starts": failures, "identifies_left": budget["remaining"]}
        log.warning("waiting %.0f seconds before connecting, to protect the token", wait, extra=extra)
        await asyncio.sleep(wait)
    await upkeep.set_counter(database, name, failures + 1)

    async def succeeded(shard: int) -> None:
        bot.remove_listener(succeeded, "on_shard_connect")
        await upkeep.set_counter(database, name, 0)

    bot.add_listener(succeeded, "on_shard_connect")
