"""Reading and binding a line, beside the last release, which is taken from git."""

import asyncio
import gc
import json
import os
import statistics
import subprocess
import sys
import time

from benchmarks import reading_timing
from benchmarks.measuring import RELEASE, checked_out, medians, report
from bot.workers.pool import Workers
from grammar.limits import LINE
from tests.support.table import Table

AMBIGUOUS = (
    "+1 attack ",
    "1d6 and ",
    "2 +3 ",
    "Goblin 1, 2 ",
    "zig zag ",
    "fire ",
    "sword and ",
    "Ogre, ",
    "+1 ",
    "s,",
)


def costs(checkout, seed):
    command = [sys.executable, "-P", reading_timing.__file__, str(seed)]
    return json.loads(subprocess.check_output(command, env=os.environ | {"PYTHONPATH": checkout}))


async def slowest_ambiguous_line(folder):
    async with Table(f"{folder}/game.db", Workers()) as table:
        await table.play(reading_timing.CAST)
        gc.freeze()  # as the service does once it has started
        times = []
        for words in AMBIGUOUS:
            filling = words * ((LINE - 40) // len(words))
            for line in (f"longsword {filling}vs Ogre", f"2d6 lethal vs {filling}"):
                await table.send(f"attack {line}")  # which builds the parser's states
                started = time.process_time()
                await table.send(f"attack {line} # again")
                times.append(time.process_time() - started)
        await table.game.close()
    return max(times)


def main():
    with checked_out(RELEASE) as release:
        rounds = [[statistics.median(costs(checkout, seed)) for checkout in (".", release)] for seed in range(9)]
        slowest = asyncio.run(slowest_ambiguous_line(release))
    ours, theirs = medians(rounds)
    report("a fresh attack line", f"{ours * 1e6:.0f} µs against {theirs * 1e6:.0f} µs", ours / theirs, at_most=0.33)
    report("the worst ambiguous line, against 50 ms", f"{slowest * 1e3:.0f} ms", slowest / 0.05, at_most=1)
