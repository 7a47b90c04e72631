"""The commands of a real fight, beside the plain attack. Each table has a tracker, and plays in a thread as well."""

import asyncio
import tempfile
import time
from contextlib import AsyncExitStack
from pathlib import Path

from benchmarks.measuring import medians, report
from benchmarks.subject import Subject
from tests.support.standin import SEND_IN_THREADS

ROUNDS, BOUTS = 7, 10
TABLES, THREAD = range(200, 216), 1_000
SETTING_UP = (
    ("character add", "Knight toughness 14 defense 18 fort 6 will 2"),
    ("character add", "Adept toughness 14 defense 14 fort 2 will 7"),
    ("character add", "Brute x4 toughness 14 defense 14 ref 1"),
    ("weapon add", "Knight: club 1d8+4 stun hit +8"),
    ("weapon add", "all Brute: fist 1d6+4 stun hit +5"),
    ("initiative start", "Knight 20, Adept 15, all Brute 10"),
)
# About a third of the hits do harm. None can fell, so the fight goes on for ever.
BOUT = (
    ("attack", "club by Knight vs Brute 1 anyway"),
    ("next", None),
    ("attack", "1d6+2 stun hit +5 flanking by Adept vs Brute 2 anyway"),
    ("condition add", "Brute 2: shaken 2 rounds"),
    ("next", None),
    ("attack", "fist by Brute 1 vs Knight anyway"),
    ("next", None),
    ("attack", "fist by Brute 2 vs Adept anyway"),
    ("check", "Adept: will 15"),
    ("next", None),
    ("attack", "fist by Brute 3 vs Knight anyway"),
    ("next", None),
    ("attack", "2 fists by Brute 4 vs Adept anyway"),
    ("heal", "all"),
    ("next", None),
)


async def fight_rate(subject):
    async def play(table):
        for step, line in enumerate(BOUT * BOUTS):
            await (subject.send(table + THREAD, *line, parent=table) if step % 2 else subject.send(table, *line))

    started = time.perf_counter()
    await asyncio.gather(*map(play, TABLES))
    return len(TABLES) * len(BOUT) * BOUTS / (time.perf_counter() - started)


async def run():
    async with AsyncExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        subject = await Subject().start(stack, database_url=Path(folder, "game.db"))
        subject.server.permissions |= SEND_IN_THREADS
        for table in TABLES:
            for line in SETTING_UP:
                await subject.send(table, *line)
        await subject.rate(800)
        fight, plain = medians([(await fight_rate(subject), await subject.rate(2_400)) for _ in range(ROUNDS)])
        report(
            "a fight's mix against the plain attack",
            f"{fight:,.0f}/s against {plain:,.0f}/s",
            fight / plain,
            at_least=0.7,
        )
        print(f"trackers: {len(subject.server.posted)}, edited {subject.server.channel_requests.count('PATCH')} times")


def main():
    asyncio.run(run())
