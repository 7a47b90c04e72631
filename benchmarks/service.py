"""The real `toughness serve` over the loopback stand-in, with full durability.

Set BENCH_POSTGRES_URL to an empty database to measure PostgreSQL's rate and latency as well.
"""

import asyncio
import os
import random
import sqlite3
import tempfile
from contextlib import AsyncExitStack, closing
from itertools import cycle
from pathlib import Path

from benchmarks.measuring import medians, report
from benchmarks.subject import Subject

ROUNDS = 7


async def compare_latency(what, first, second, **goal):
    slow, quick = medians([(await first(), await second()) for _ in range(ROUNDS)])
    report(what, f"{slow:.2f} ms against {quick:.2f} ms", slow / quick, **goal)


async def beside_idle(name, ours, idle, goal):
    for subject in (ours, idle):
        await subject.rate(800)
    mine, peer = medians([(await ours.rate(3_200), await idle.rate(3_200)) for _ in range(ROUNDS)])
    report(f"{name}: rate, 16 channels at once", f"{mine:,.0f}/s against {peer:,.0f}/s", mine / peer, at_least=goal)
    await compare_latency(f"{name}: median latency, one at a time", ours.latency, idle.latency, at_most=3)


async def memory(ours, idle):
    """Called once each has answered more than 25,000 commands."""
    halfway = ours.resident_mib()
    for subject in (ours, idle):
        await subject.rate(25_600)
    mine, peer = ours.resident_mib(), idle.resident_mib()
    report("memory after 50,000 commands", f"{mine:.1f} MiB against {peer:.1f} MiB", mine / peer, at_most=2)
    report("memory after 50,000 against after 25,000", f"{mine:.1f} MiB against {halfway:.1f} MiB", mine / halfway)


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
        for table, columns in {
            "campaigns": "copies.id, channel, channel, revision, last_entry, played_at, NULL, charter, NULL, "
            "d20_tally, NULL",
            "channels": "channel, copies.id",
            "characters": "copies.id, characters.id, name_key, body",
            "entries": "copies.id, number, made_at, user_id, undone, body, undo",
            "members": "copies.id, user_id",
        }.items():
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


def bytes_per_entry(path):
    with closing(sqlite3.connect(path)) as database:
        [(entries,)] = database.execute("SELECT count(*) FROM entries")
        [(size,)] = database.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
    return size / entries


async def run():
    async with AsyncExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        idle = await Subject().start(stack, program=[Path(__file__).with_name("idle_bot.py")])
        ours = await Subject().start(stack, database_url=folder / "game.db")
        await beside_idle("SQLite", ours, idle, 0.5)
        await memory(ours, idle)
        print(f"database: {bytes_per_entry(folder / 'game.db'):.0f} bytes for each logged attack")
        await campaign_size(ours)
        await while_simulating(ours)
        await many_campaigns(stack, folder)
        if url := os.environ.get("BENCH_POSTGRES_URL"):
            await beside_idle("PostgreSQL", await Subject().start(stack, database_url=url), idle, 0.4)


def main():
    asyncio.run(run())
