"""A bot in its own process, with a loopback stand-in of its own. Its costs are read from Linux's /proc."""

import asyncio
import os
import random
import re
import statistics
import time
from itertools import cycle
from pathlib import Path

from tests.support.process import BotProcess
from tests.support.standin import StandIn

ATTACK = "4d6+2 lethal vs Ogre"
CHANNELS = range(100, 116)

CAST = (
    ("character add", "Knight toughness 30 defense 16 fort 6 ref 2"),
    ("character add", "Brute x4 toughness 30 defense 14 ref 1"),
    ("weapon add", "Knight: club 1d8+4 stun hit +8"),
    ("weapon add", "all Brute: fist 1d6+4 stun hit +5"),
)
# With CAST. Few of them do harm, so that the same characters can take thousands.
SHAPES = (
    "{a}d6+{b} stun vs Brute {a}",
    "+{b} stun vs Knight save +{c}",
    "{a}d8+{b} club hit +{c} vs Brute 2",
    "club +{b} to hit flanking by Knight vs Brute {a} save +{c} anyway",
    "fist +{a}d6 +{b} damage by Brute {a} vs Knight save +{c} anyway",
    "{a}d4+{b} stun reflex {c} half vs Brute 3",
)


def varied_attack():
    figures = {"a": random.randint(1, 4), "b": random.randint(1, 9), "c": random.randint(1, 40)}
    return random.choice(SHAPES).format(**figures)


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

    async def rate(self, commands, channels=CHANNELS, line=lambda: ATTACK):
        async def one_channel(channel):
            for _ in range(commands // len(channels)):
                await self.send(channel, text=line())

        started = time.perf_counter()
        await asyncio.gather(*map(one_channel, channels))
        return commands / (time.perf_counter() - started)

    async def latency(self, channels=None, count=300):
        channels = channels or cycle([CHANNELS[0]])
        return statistics.median([await self.send(next(channels)) for _ in range(count)]) * 1e3

    def processor_seconds(self):
        fields = Path(f"/proc/{self.bot.process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def resident_mib(self, *, workers=False, peak=False):
        pid, field = self.bot.process.pid, "VmHWM" if peak else "VmRSS"
        children = (each.read_text() for each in Path(f"/proc/{pid}/task").glob("*/children"))
        statuses = (
            Path(f"/proc/{each}/status").read_text() for each in (" ".join(children).split() if workers else [pid])
        )
        return sum(int(re.search(rf"{field}:\s+(\d+)", status)[1]) for status in statuses) / 1024
