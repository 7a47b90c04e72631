"""A bot in its own process, with a loopback stand-in of its own. Memory is read from Linux's /proc."""

import asyncio
import re
import statistics
import time
from itertools import cycle
from pathlib import Path

from tests.support.process import BotProcess
from tests.support.standin import StandIn

ATTACK = "4d6+2 lethal vs Ogre"
CHANNELS = range(100, 116)


class Subject:
    async def start(self, stack, server=None, **options):
        self.server = await stack.enter_async_context(server or StandIn())
        self.bot = await stack.enter_async_context(BotProcess(self.server, **options))
        await self.bot.start()
        return self

    async def send(self, channel, command="attack", text=ATTACK, **where):
        exchange = await self.server.slash(command, text, channel=channel, **where)
        assert not exchange.messages[0]["flags"], exchange.text
        del self.server.exchanges[exchange.event["id"]]
        return exchange.latency

    async def rate(self, commands):
        async def one_channel(channel):
            for _ in range(commands // len(CHANNELS)):
                await self.send(channel)

        started = time.perf_counter()
        await asyncio.gather(*map(one_channel, CHANNELS))
        return commands / (time.perf_counter() - started)

    async def latency(self, channels=None, count=300):
        channels = channels or cycle([CHANNELS[0]])
        return statistics.median([await self.send(next(channels)) for _ in range(count)]) * 1e3

    def resident_mib(self, *, workers=False, peak=False):
        pid, field = self.bot.process.pid, "VmHWM" if peak else "VmRSS"
        children = (each.read_text() for each in Path(f"/proc/{pid}/task").glob("*/children"))
        statuses = (
            Path(f"/proc/{each}/status").read_text() for each in (" ".join(children).split() if workers else [pid])
        )
        return sum(int(re.search(rf"{field}:\s+(\d+)", status)[1]) for status in statuses) / 1024
