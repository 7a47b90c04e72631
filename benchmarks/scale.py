"""Whether an attack's latency grows with the campaign, the log, the database or the workers' load."""

import asyncio
import random
import sqlite3
import tempfile
from contextlib import AsyncExitStack, closing
from itertools import cycle
from pathlib import Path

from benchmarks.service import compare_latency
from benchmarks.subject import Subject


async def campaign_size(ours):
    def in_channel(channel):
        return lambda: ours.latency(cycle([channel]), 100)

    for channel, goblins in ((201, 49), (202, 499)):
        await ours.send(channel, "character add", f"Goblin x{goblins}")
    await compare_latency("latency, 500 characters against 50", in_channel(202), in_channel(201), at_most=2)
    for _ in range(5_200):
        await ours.send(203)
    fresh = iter(range(300, 400))
    await compare_latency(
        "latency, a full log against 100 entries", in_channel(203), lambda: in_channel(next(fresh))(), at_most=1.2
    )


async def while_simulating(ours):
    async def busy():
        done = asyncio.Event()

        async def simulate():
            while not done.is_set():
                await ours.send(500, "simulate", "+4 lethal vs toughness 4 battles 1000000", user=5)

        running = [asyncio.create_task(simulate()) for _ in range(2)]
        await asyncio.sleep(0.3)
        latency = await ours.latency()
        done.set()
        await asyncio.gather(*running)
        return latency

    await compare_latency("latency while simulations run, against idle", busy, ours.latency, at_most=2)
    await ours.send(500, "odds", "4d6kh3")
    print(f"worker processes, once used: {ours.resident_mib(workers=True):.0f} MiB in all")


def multiply(path, count):
    """Copy the one campaign that the bot has made, rows and all, until there are `count`, each in its own channel."""
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("CREATE TEMP TABLE copies (channel, id)")
        rows = [(channel, random.getrandbits(62)) for channel in range(2, count + 1)]
        database.executemany("INSERT INTO copies VALUES (?, ?)", rows)
        for table, own in {
            "campaigns": {"id": "copies.id", "guild_id": "channel", "channel_id": "channel"},
            "channels": {"id": "channel"},
            "characters": {},
            "entries": {},
            "members": {},
        }.items():
            names = [name for (name,) in database.execute("SELECT name FROM pragma_table_info(?)", (table,))]
            columns = ", ".join(({"campaign_id": "copies.id"} | own).get(name, f"{table}.{name}") for name in names)
            database.execute(f"INSERT INTO {table} SELECT {columns} FROM copies, {table}")


async def many_campaigns(stack, folder):
    measures = []
    for count in (100_000, 10_000):
        path = folder / f"{count}.db"
        subject = await Subject().start(stack, database_url=path)
        await subject.send(1)
        multiply(path, count)
        channels = iter(random.sample(range(1, count + 1), 10_000))  # each once, so no campaign is ever cached
        measures.append(lambda subject=subject, channels=channels: subject.latency(channels))
    await compare_latency("latency, 100,000 campaigns against 10,000", *measures, at_most=1.2)


async def run():
    async with AsyncExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        ours = await Subject().start(stack, database_url=folder / "game.db")
        await campaign_size(ours)
        await while_simulating(ours)
        await many_campaigns(stack, folder)


def main():
    asyncio.run(run())
