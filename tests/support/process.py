"""The installed program, in a process of its own."""

import asyncio
import atexit
import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress
from functools import cache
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


@cache
def _forker():
    root, command = Path(__file__).parents[2], [sys.executable, "-m", "tests.support.forking"]
    forker = subprocess.Popen(command, stdin=subprocess.PIPE, cwd=root, env=environment(root), text=True, bufsize=1)
    atexit.register(forker.communicate)
    return forker


class _Fork:
    """As much of asyncio's Process as the tests use."""

    def __init__(self, folder):
        self.pid, self._folder = None, Path(folder)
        for name in ("pid", "code"):
            (self._folder / name).unlink(missing_ok=True)

    async def number(self, name):
        while not (self._folder / name).exists():
            assert _forker().poll() is None
            await asyncio.sleep(0.005)
        return int((self._folder / name).read_text())

    async def wait(self):
        return await self.number("code")

    def kill(self, number=signal.SIGKILL):
        if not (self._folder / "code").exists():
            os.kill(self.pid, number)

    def terminate(self):
        self.kill(signal.SIGTERM)


class ForkedBot(BotProcess):
    """The same, without the wait for its imports. See forking.py."""

    async def launch(self):
        folder, fork = self._folder.name, _Fork(self._folder.name)
        self._log.write_text("")
        request = {
            "arguments": [self._server.port, *map(str, self._program)],
            "folder": folder,
            "environment": environment(folder, **self._settings),
            "log": str(self._log),
        }
        print(json.dumps(request), file=_forker().stdin)
        fork.pid, self.process = await fork.number("pid"), fork
