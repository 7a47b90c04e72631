"""The bot is killed again and again under load. KILLS=200 makes a longer run."""

import asyncio
import os
import random
from collections import Counter
from contextlib import suppress
from itertools import cycle

from bot.storage.records import Place
from tests.support.process import BotProcess
from tests.support.table import Table

KILLS = int(os.environ.get("KILLS", "4"))
SETTING_UP = """
    character add Orc x{orcs} toughness 900 defense 1 ref 0
    character add Knight toughness 900 defense 1
    weapon add all Orc: club 1 stun hit +5
    weapon add Knight: sap 1 stun hit +5
    initiative start Knight 20, all Orc 10 together
"""
# Each is logged once, and can be played again and again, whichever of them was lost.
MIX = (
    ("mark", "all Orc stun"),
    ("attack", "club by all Orc vs Knight"),
    ("next", None),
    ("attack", "1d6 stun reflex 12 half by Knight vs all Orc"),
    ("condition add", "all Orc: shaken 9000 rounds"),
    ("check", "all Orc: reflex 15"),
    ("initiative add", "all"),
)
ORCS = {channel: 3 if channel % 4 else 40 for channel in range(100, 108)}  # forty are played in a thread


async def test_kill_9_under_load_loses_no_answered_command_and_halves_none(discord, database_url, workers):
    delays, sent, answered = random.Random(1), Counter(), Counter()

    async def keep_playing(channel):
        with suppress(KeyError, ConnectionError):  # the gateway has gone
            for line in cycle(MIX):
                sent[channel] += 1
                reply = await discord.slash(*line, channel=channel)
                assert not reply.private, reply.text
                answered[channel] += 1

    async def kill_under_load():
        load, before = [asyncio.create_task(keep_playing(channel)) for channel in ORCS], answered.total()
        while answered.total() < before + len(ORCS) and not any(task.done() for task in load):
            await asyncio.sleep(0.01)
        await asyncio.sleep(delays.uniform(0, 0.4))
        await bot.stop(kill=True)
        for task in load:
            task.cancel()
        assert not [end for end in await asyncio.gather(*load, return_exceptions=True) if isinstance(end, Exception)]

    async def check(channel):
        saved = await table.store.load(Place(channel))
        entries = await table.store.entries(saved.id, up_to=saved.last_entry, count=10_000)
        assert answered[channel] <= saved.last_entry <= sent[channel]
        assert [each.number for each in entries] == list(range(saved.last_entry, 0, -1))
        marks = sum(each.account.summary.startswith("Marked") for each in entries)
        orcs = [each for each in saved.characters.values() if each.name != "Knight"]
        assert [sum(each.count for each in orc.conditions if each.system) for orc in orcs] == [marks] * ORCS[channel]
        answered[channel] = sent[channel] = saved.last_entry

    async with BotProcess(discord, database_url=database_url) as bot, Table(database_url, workers) as table:
        for channel, orcs in ORCS.items():
            await table.play(SETTING_UP.format(orcs=orcs), place=Place(channel))
            answered[channel] = sent[channel] = (await table.store.load(Place(channel))).last_entry
        for _ in range(KILLS):
            await bot.start()
            await kill_under_load()
            for channel in ORCS:
                await check(channel)
    print(f"{KILLS} kills, {answered.total():,} commands kept")
