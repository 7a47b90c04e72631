"""`/healthz` and `/metrics`."""

import asyncio
import logging

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from bot.cogs.client import ToughnessBot
from bot.config import Config, ConfigError
from bot.storage.database import Statement, StorageError

log = logging.getLogger(__name__)


async def start_health_server(bot: ToughnessBot, config: Config) -> web.AppRunner:
    game = bot.interactions.game
    bot.metrics.watch("shards_connected", "Shards with a live gateway session", lambda: len(bot.connected))
    bot.metrics.watch("servers", "Servers on this process's shards", lambda: len(bot.guilds))
    bot.metrics.watch(
        "jobs", "Worker jobs running or waiting", lambda: game.workers.quick.load + game.workers.slow.load
    )

    async def healthz(request: web.Request) -> web.Response:
        checks = {"gateway": bot.all_connected, "database": True, "accepting": not bot.interactions.closing}
        try:
            async with asyncio.timeout(3):
                await game.store.database.read(Statement("SELECT 1 FROM campaigns LIMIT 1"))
        except (StorageError, TimeoutError):
            checks["database"] = False
        return web.json_response(checks, status=200 if all(checks.values()) else 503)

    async def metrics(request: web.Request) -> web.Response:
        return web.Response(body=generate_latest(bot.metrics.registry), headers={"Content-Type": CONTENT_TYPE_LATEST})

    app = web.Application()
    app.add_routes([web.get("/healthz", healthz), web.get("/metrics", metrics)])
    runner = web.AppRunner(app, access_log=None)
    await runner.setup()
    if config.health_port:
        await _listen(runner, config)
    return runner


async def _listen(runner: web.AppRunner, config: Config) -> None:
    address = f"{config.health_host}:{config.health_port}"
    try:
        await web.TCPSite(runner, config.health_host, config.health_port).start()
    except OSError:
        sentence = f"Could not listen on {address} for /healthz: set HEALTH_PORT to a free port, or to 0 for none."
        if config.asks_for_health:
            await runner.cleanup()
            raise ConfigError(sentence) from None
        log.warning(sentence)  # nobody asked for this port, so the game matters more
    else:
        log.info("health and metrics on http://%s/healthz and /metrics", address)
