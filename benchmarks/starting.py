"""What `toughness serve` costs before and after its first attacks, beside the last release, which is taken from git."""

import asyncio
from contextlib import AsyncExitStack

from benchmarks.measuring import RELEASE, checked_out, medians, report
from benchmarks.subject import Subject

ROUNDS = 5


async def costs(checkout):
    async with AsyncExitStack() as stack:
        subject = await Subject().start(stack, pythonpath=checkout, database_url="game.db")
        seconds = subject.processor_seconds()
        await subject.rate(800)
        return seconds, subject.resident_mib()


def main():
    with checked_out(RELEASE) as release:
        rounds = [(*asyncio.run(costs("")), *asyncio.run(costs(release))) for _ in range(ROUNDS)]
    seconds, mib, seconds_then, mib_then = medians(rounds)
    detail = f"{seconds:.2f} s against {seconds_then:.2f} s"
    report("processor time to start and connect", detail, seconds / seconds_then, at_most=1.1)
    report("memory after 800 attacks", f"{mib:.1f} MiB against {mib_then:.1f} MiB", mib / mib_then, at_most=1.1)
