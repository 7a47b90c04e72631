"""The installed program, in a process of its own."""

import asyncio
import os
import socket
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from bot.config import Config

PROGRAM = Path(sys.executable).with_name("toughness")
TOKEN = "stand-in.token.not-a-real-one"
_LAUNCH = Path(__file__).with_name("launch.py")


def environment(folder, **settings):
    """None of the developer's own settings, data or proxies."""
    kept = {key: value for key, value in os.environ.items() if key.lower() not in Config.model_fields}
    kept.pop("PYTHONSAFEPATH", None)  # set by any worker that this process has started
    homes = dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"), str(folder))
    return kept | homes | {key.upper(): str(value) for key, value in settings.items()}


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class BotProcess:
    """`toughness serve`, or another `program`, pointed at a stand-in."""

    def __init__(self, server, program=(PROGRAM, "serve"), **settings):
        self._server, self._program = server, program
        self._settings = {"discord_token": TOKEN, "health_port": 0, "rate_limit": 0} | settings
        self._folder = tempfile.TemporaryDirectory()
        self._log = Path(self._folder.name, "log")
        self.process = None

    @property
    def log(self):
        return self._log.read_text()

    async def launch(self):
        with self._log.open("w") as log:
            self.process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", _LAUNCH, str(self._server.port), *self._program),
                cwd=self._folder.name,
                env=environment(self._folder.name, **self._settings),
                stdout=log,
                stderr=log,
            )

    async def start(self):
        connected = len(self._server.sessions)
        await self.launch()
        await self._server.wait_for_shards(connected + 1)

    async def stop(self, *, kill=False):
        connected = len(self._server.sessions)
        self.process.kill() if kill else self.process.terminate()
        code = await self.ended()
        await self._server.wait_for_shards(max(connected - 1, 0))
        return code

    async def ended(self):
        return await asyncio.wait_for(self.process.wait(), 40)

    async def logged(self, words):
        async with asyncio.timeout(20):
            while words not in self.log:
                await asyncio.sleep(0.02)

    async def __aenter__(self):
        return self

    async def __aexit__(self, *error):
        if self.process:
            with suppress(ProcessLookupError):
                self.process.kill()
            await self.process.wait()
        self._folder.cleanup()
