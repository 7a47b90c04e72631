"""The real `toughness serve` over the loopback stand-in, with full durability.

Set BENCH_POSTGRES_URL to an empty database to measure PostgreSQL's rate and latency as well.
"""

import asyncio
import os
import sqlite3
import tempfile
from contextlib import AsyncExitStack, closing
from itertools import product
from pathlib import Path

from benchmarks.measuring import medians, report
from benchmarks.subject import CAST, Subject, varied_attack

ROUNDS, ROUND = 7, 1_600
TABLES = range(200, 216)


async def compare_latency(what, first, second, **goal):
    slow, quick = medians([(await first(), await second()) for _ in range(ROUNDS)])
    report(what, f"{slow:.2f} ms against {quick:.2f} ms", slow / quick, **goal)


async def compare_rate(what, ours, idle, goal, *lines):
    """Each round is short, so that drift in the machine hits both alike."""
    for subject in (ours, idle):
        await subject.rate(800, *lines)
    spent = [each.processor_seconds() for each in (ours, idle)]
    mine, peer = medians([(await ours.rate(ROUND, *lines), await idle.rate(ROUND, *lines)) for _ in range(ROUNDS)])
    report(what, f"{mine:,.0f}/s against {peer:,.0f}/s", mine / peer, at_least=goal)
    mine, peer = (
        (each.processor_seconds() - then) / ROUND / ROUNDS for each, then in zip((ours, idle), spent, strict=True)
    )
    report("  processor time for each", f"{mine * 1e6:,.0f} µs against {peer * 1e6:,.0f} µs", mine / peer)


async def beside_idle(name, ours, idle, goal):
    await compare_rate(f"{name}: rate, 16 channels at once", ours, idle, goal)
    for table, line in product(TABLES, CAST):
        await ours.send(table, *line)
    await compare_rate(f"{name}: the same, with varied lines", ours, idle, None, TABLES, varied_attack)
    await compare_latency(f"{name}: median latency, one at a time", ours.latency, idle.latency, at_most=3)


async def memory(ours, idle):
    """Called once each has answered more than 25,000 commands."""
    halfway = ours.resident_mib()
    for subject in (ours, idle):
        await subject.rate(24_000)
    mine, peer = ours.resident_mib(), idle.resident_mib()
    report("memory after 50,000 commands", f"{mine:.1f} MiB against {peer:.1f} MiB", mine / peer, at_most=2)
    report("memory after 50,000 against after 25,000", f"{mine:.1f} MiB against {halfway:.1f} MiB", mine / halfway)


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
        await beside_idle("SQLite", ours, idle, 0.45)
        await memory(ours, idle)
        print(f"database: {bytes_per_entry(folder / 'game.db'):.0f} bytes for each logged attack")
        if url := os.environ.get("BENCH_POSTGRES_URL"):
            await beside_idle("PostgreSQL", await Subject().start(stack, database_url=url), idle, 0.35)


def main():
    asyncio.run(run())
