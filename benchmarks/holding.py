"""The longest that one command keeps the event loop from anyone else, in a campaign that is at every limit."""

import asyncio
import tempfile
import time
from contextlib import asynccontextmanager
from string import ascii_lowercase

from benchmarks.measuring import report
from bot.rules import limits
from bot.service.serving import tune_collector
from bot.workers.pool import Workers
from grammar.parser import warm_up
from tests.support.table import GM, Table

GOAL = 0.050
KINDS = ("Ant", "Bat", "Cat", "Dog", "Eel", "Fox", "Gnu", "Hen", "Imp", "Jay")
SIZES = (30, 500)  # about the most characters that are played on the loop, and the most that there can be
LINES = (
    "attack 4d6+2 stun vs Ant 1",
    "attack 4 wax by all Ant vs Bat 1",
    "attack 6d6 fire reflex 17 half vs all Cat",
    "attack 1d6 stun by " + "qq " * 40,
    "attack 1d6 stun by " + "qq " * 320,
    "mark all " + "1 stun " * 140,
    "heal all 1 stun",
    "check all Dog: will 15",
    "status",
    "initiative show",
    "initiative add all",
    "condition add all: asleep 900 rounds",
    "next",
    "rest 1 minute",
    "library save all Eel",
    "library list",
    "campaign system track",
    "export",
    "export csv",
    "export log",
    "log 25",
    "recap",
    "roll 20x 100d1000kh50",
    "bestiary dragon",
    "undo 50",
    "redo",
    "character remove all",
    "undo",
    "character remove all",
    "character add Troll x500",
    "forget confirm",
)


def crowding(size):
    for kind in KINDS:
        yield f"character add {kind} x{size // len(KINDS)} toughness 5 dodge 3 fort 2 ref 2 will 2"
    for index, letter in enumerate(ascii_lowercase[: limits.WEAPONS]):
        yield f"weapon add all: w{letter}x 1d8+{index} lethal hit +4"
    yield "initiative start"
    for index, letter in enumerate(ascii_lowercase[: limits.CONDITIONS - 2]):
        yield f"condition add all: c{letter}x attack +1 {900 + index} rounds"


@asynccontextmanager
async def watching(stalls):
    """Notes how late a task that asks to be woken every millisecond is woken."""

    async def tick():
        while True:
            before = time.perf_counter()
            await asyncio.sleep(0.001)
            stalls.append(time.perf_counter() - before)

    ticker = asyncio.create_task(tick())
    await asyncio.sleep(0)
    yield
    await asyncio.sleep(0.002)
    ticker.cancel()


async def measure(what, work):
    stalls, started = [], time.perf_counter()
    async with watching(stalls):
        await work
    detail = f"held {1000 * max(stalls):.0f} ms of {1000 * (time.perf_counter() - started):,.0f}"
    report(what[:43], detail, max(stalls) / GOAL, at_most=1)


async def run(folder, size):
    print(f"-- {size} characters")
    workers = Workers()
    async with Table(f"{folder}/{size}.db", workers) as table:
        for line in crowding(size):
            await table.play(line, GM)
        await table.restart()
        await measure("the first command after a restart", table.play("attack +1 stun vs Ant 2", GM))
        for text in ("w", "wax by ", "wax by Ant 1 vs B"):
            await measure(f"autocomplete of /attack {text}", table.suggest("attack", text, GM))
        for line in LINES:
            played = table.send if "qq" in line else table.play
            await measure(f"/{line}", played(line, GM))
    await workers.close()


def main():
    warm_up()
    tune_collector()
    with tempfile.TemporaryDirectory() as folder:
        for size in SIZES:
            asyncio.run(run(folder, size))
