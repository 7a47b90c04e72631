"""A bystander's 99th-percentile latency while another server sends the heaviest commands that the limits allow.

The bystander sends on a fixed beat, and does not wait for answers, so a stall counts for each command that it delays.
NEIGHBOURS=forget,undo measures only those.
"""

import asyncio
import itertools
import os
import statistics
import tempfile
import time
from contextlib import AsyncExitStack, suppress
from functools import cache
from pathlib import Path
from string import ascii_lowercase

from benchmarks.subject import ATTACK, CHANNELS, Subject
from bot.rules import limits
from bot.rulesets import ruleset_for
from bot.storage.records import Place
from tests.support.standin import DEFERRED, GUILD, StandIn
from tests.support.table import blocking_table

SECONDS, BEAT, GOAL_MS = 6, 0.02, 100
TOO_LATE = 3.1  # Discord refuses a first response after 3 seconds
HOG, THEIR_CHANNEL, THEIR_GUILD = 800_000_001, 500, 2 * GUILD
ARMY = [
    "character add Pikeman toughness 900 defense 12 owner me",
    *(f"weapon add Pikeman: blade{letter} 1d8+2 hit +3" for letter in ascii_lowercase[: limits.WEAPONS]),
    f"character add Pikeman x{limits.CHARACTERS - 1}",
]
SLEEPERS = [
    f"character add Goblin x{limits.CHARACTERS}",
    "initiative start",
    *(f"condition add all: whammy{letter} 9000 rounds" for letter in ascii_lowercase[: limits.CONDITIONS - 1]),
    "condition add all: asleep",
]
TRAITS = "undead, swarm, incorporeal, outsider, evil, chaotic, dragon, evasion, uncanny dodge, fire subtype, dr 5/magic"
BUFFS = [
    name for name, each in ruleset_for("save").conditions.items() if each.buff and each.modifiers and not each.flags
]
SKILLS = " ".join(f"skill{first}{second} +3" for first in "ab" for second in ascii_lowercase[:18])
HORRORS = [
    f"character add Horror toughness 900 ac 12 fort 5 ref 5 will 5 level 20 bab +9 str +3 sr 12 {SKILLS} {TRAITS}",
    "weapon add Horror: claw 1d6+1d6[cold] magic hit +9 fort 14 or paralysed 1d4 rounds",
    f"character add Horror x{limits.CHARACTERS - 1}",
    *(f"condition add all: {buff} 9000 rounds" for buff in BUFFS[: limits.CONDITIONS - 1]),
]
BREATHERS = [
    "character add Drake toughness 900 ref 3",
    *(f"weapon add Drake: puff{letter} 1d6 fire every 9000 rounds" for letter in ascii_lowercase[: limits.WEAPONS]),
    f"character add Drake x{limits.CHARACTERS - 1}",
    *(
        f"attack puff{letter} by Drake {first}-{first + 49} vs Drake 1 anyway"
        for letter in ascii_lowercase[: limits.WEAPONS]
        for first in range(2, limits.CHARACTERS - 49, 50)
    ),
]
FOUR_MEANS = [("attack", f"1000d1000kh{500 + extra} stun vs Ogre") for extra in range(4)]
# For each: the lines that set its campaign up, and the commands that it then sends at once, over and over.
NEIGHBOURS = {
    "simulate": ([], [("simulate", "Ogre x50 vs Troll x50 battles 5000")] * 4),
    "dice": ([], FOUR_MEANS),
    "next": (SLEEPERS, [("next", None)]),
    "autocomplete": (ARMY, [("autocomplete", "blade")]),
    "names": (ARMY, [("attack", f"1d6 by {'qq ' * 324}vs Pikeman")]),
    "marks": (ARMY, [("mark", f"all {'1 stun ' * 140}".strip())]),
    "traits": (HORRORS, [("attack", "4 claws flanking power attack 2 by Horror 1 vs Horror 2-51 anyway")]),
    "spells": (
        HORRORS,
        [("cast", "cone of cold dc 19 by Horror 1 on Horror 2-51"), ("cast", "haste by Horror 1 on Horror 1-20")],
    ),
    "uses": (BREATHERS, [("next", None)]),
    "undo": ([*ARMY, *["mark all stun"] * 150], [("undo", "50")]),
    "forget": ([*ARMY, *["mark all stun"] * 150], [("forget", "confirm")]),
}


async def wait_for_answer(exchange):
    """Seconds until the text is shown. A first response that is too late never arrives, and counts as TOO_LATE."""
    with suppress(TimeoutError):
        await exchange.until(lambda: exchange.kind, TOO_LATE)
        await exchange.answered()
    return time.perf_counter() - exchange.sent if exchange.kind in (0, DEFERRED) else exchange.latency


async def bystander(server, neighbour):
    """The latencies of its attacks, and of its commands that need a worker."""
    attacks, others = [], []
    needing_workers = itertools.cycle([("status", "Ogre"), ("odds", "4d6kh3")])
    started = time.perf_counter()
    for beat in itertools.takewhile(lambda beat: not neighbour.done(), itertools.count()):
        await asyncio.sleep(started + beat * BEAT - time.perf_counter())
        kind, line = (attacks, ("attack", ATTACK)) if beat % 12 else (others, next(needing_workers))
        channel = CHANNELS[beat % len(CHANNELS)]
        kind.append(asyncio.create_task(wait_for_answer(await server.start(*line, channel=channel, user=channel))))
    return [await asyncio.gather(*each) for each in (attacks, others)]


async def send_as_neighbour(server, command, text):
    if command == "autocomplete":
        option = {"name": "text", "type": 3, "value": text, "focused": True}
        data = {"id": "1", "name": "attack", "type": 1, "options": [option]}
        return await wait_for_answer(await server._interact(4, data, HOG, THEIR_CHANNEL, THEIR_GUILD))
    exchange = await server.start(command, text, channel=THEIR_CHANNEL, user=HOG, guild=THEIR_GUILD)
    with suppress(TimeoutError):
        await exchange.until(lambda: exchange.kind, TOO_LATE)
        await exchange.until(lambda: exchange.kind != DEFERRED or exchange.shown, 60)
    return time.perf_counter() - exchange.sent


async def misbehave(server, commands):
    """Returns how long its slowest command took."""
    give_up, took = time.perf_counter() + SECONDS, [0.0]
    while time.perf_counter() < give_up:
        took += await asyncio.gather(*(send_as_neighbour(server, *each) for each in commands))
        await asyncio.sleep(0.2)  # the default rate limit allows five commands a second
    return max(took)


async def beside(server, commands):
    """The bystander's two 99th percentiles, in milliseconds, and the neighbour's slowest command."""
    neighbour = asyncio.create_task(misbehave(server, commands))
    samples = await bystander(server, neighbour)
    return [statistics.quantiles(each, n=100, method="inclusive")[-1] * 1e3 for each in samples], await neighbour


@cache
def database_after(lines):
    """The bytes of a database in which the neighbour has played those lines."""
    with tempfile.TemporaryDirectory() as folder:
        with blocking_table(f"{folder}/game.db") as (table, run):
            for line in lines:
                run(table.play(line, HOG, Place(THEIR_CHANNEL, THEIR_GUILD)))
        return Path(folder, "game.db").read_bytes()


async def measure(name, database, commands):
    """In a fresh process, so that no neighbour inherits another's heap. Its campaign starts out uncached."""
    async with AsyncExitStack() as stack:
        path = Path(stack.enter_context(tempfile.TemporaryDirectory()), "game.db")
        path.write_bytes(database)
        subject = await Subject().start(stack, StandIn(guilds=2), database_url=path)
        await subject.rate(160)
        await warm_workers(subject)
        alone, _ = await beside(subject.server, [])
        memory = subject.resident_mib()
        crowded, slowest = await beside(subject.server, commands)
        grown = subject.resident_mib(peak=True) - memory
    cells = [f"{busy:6.0f} against {quiet:3.0f}" for busy, quiet in zip(crowded, alone, strict=True)]
    more = max(busy - quiet for busy, quiet in zip(crowded, alone, strict=True))
    verdict = "met" if more <= GOAL_MS else "MISSED"
    print(
        f"{name:<13}{cells[0]:<22}{cells[1]:<22}{slowest:6.2f} s {grown:+7.0f} MiB {more:+8.0f}  {verdict}", flush=True
    )


async def warm_workers(subject):
    """A worker's first job also waits for it to start, which happens once and is not the neighbour's doing."""
    for line in [("odds", "4d6kh3"), ("status", "Ogre")] * 2:
        users = CHANNELS[:3]
        where = [{"user": user, "channel": user, "guild": user * GUILD} for user in users]
        for exchange in await asyncio.gather(*(subject.server.slash(*line, **each) for each in where)):
            await exchange.until(lambda exchange=exchange: exchange.files)


def main():
    print(f"p99 in ms, beside each neighbour against none. The goal is at most {GOAL_MS} ms more.")
    print(f"{'neighbour':<15}{'/attack':<22}{'/odds and /status':<21}{'its own':<10}{'memory':<13}ms more")
    for name in os.environ.get("NEIGHBOURS", ",".join(NEIGHBOURS)).split(","):
        lines, commands = NEIGHBOURS[name]
        asyncio.run(measure(name, database_after(tuple(lines)), commands))
