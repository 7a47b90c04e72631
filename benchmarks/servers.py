"""The bot's memory with a full shard of servers, each of 40 channels, 25 roles and 40 emoji, against one server."""

import asyncio
from contextlib import AsyncExitStack

from benchmarks.measuring import report
from benchmarks.subject import Subject
from tests.support.furnished import Furnished

SERVERS = 2_500


async def resident_mib(servers):
    async with AsyncExitStack() as stack:
        subject = await Subject().start(stack, Furnished(guilds=servers))
        await asyncio.sleep(5)  # for the last servers to be read, and the first sweep to note them all
        for turn in range(SERVERS):  # an interaction from each, in case that should leave something behind
            await subject.send(1, "roll", "1d20", guild=subject.server.guilds[turn % servers])
        return subject.resident_mib()


def main():
    many, one = (asyncio.run(resident_mib(count)) for count in (SERVERS, 1))
    report(f"memory, {SERVERS:,} servers against one", f"{many:.1f} MiB against {one:.1f} MiB", many / one, at_most=1.2)
