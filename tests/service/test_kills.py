"""The bot is killed again and again under load. KILLS=200 makes a longer run."""

import asyncio
import os
import random
from collections import Counter
from contextlib import suppress
from dataclasses import replace

from bot.storage.records import Place
from tests.support.process import ForkedBot
from tests.support.table import Table

KILLS = int(os.environ.get("KILLS", "4"))
SETTING_UP = """
    campaign system true20
    character add Orc x{orcs} toughness 900 defense 1 ref 900 will 900 str +0
    character add Knight toughness 900 defense 1 bab 5 str +2 wis +2 caster level 5 slots 2/2/2 conviction 2
    weapon add all Orc: club 1 stun hit +5 2/day
    weapon add Knight: horn 1 stun 2/day
"""
# Each changes the campaign, whatever the dice, and the last leaves it as the first found it. So the length of
# the log says exactly what must be stored.
MIX = (
    ("initiative start", "Knight 20, all Orc 10 together"),
    ("mark", "all Orc 3 bruised"),
    ("cast", "bless by Knight on Knight, all Orc"),
    ("attack", "horn by Knight vs all Orc"),
    ("cast", "fireball by Knight on all Orc"),
    ("next", None),
    ("attack", "club by all Orc vs Knight"),
    ("heal", "all Orc 5 points"),
    ("attack", "grapple by Knight vs Orc 1 nat 15 rolled 20/1"),
    ("condition add", "all Orc: shaken 9 rounds"),
    ("action", "Orc 1: escape rolled 20/1"),
    ("check", "Knight: will 30 rolled 1"),
    ("reroll", "Knight"),
    ("cast", "cure minor wounds by Knight on all Orc"),
    ("action", "Knight: surge"),
    ("condition remove", "all Orc: shaken"),
    ("initiative end", None),
    ("rest", "all 8 hours"),
    ("character edit", "Knight conviction 2"),
)
ORCS = {channel: 3 if channel % 4 else 40 for channel in range(100, 108)}  # forty are played in a thread


def stored(saved):
    """All but the ids that are random."""
    fight = saved.encounter and replace(saved.encounter, id=0)
    return saved.characters, fight, [each.task for each in saved.open_rolls.chances]


async def rehearse(table, channel, orcs, steps):
    """Set a campaign up, and play the start of the mix. Returns its log's length at first, and each state."""
    place = Place(channel)
    await table.play(SETTING_UP.format(orcs=orcs), place=place)
    first = await table.store.load(place)
    states = [stored(first)]
    for command, text in MIX[:steps]:
        await table.play(f"{command} {text or ''}", place=place)
        states.append(stored(await table.store.load(place)))
        assert states[-1] != states[-2], text
    return first.last_entry, states


async def test_kill_9_under_load_loses_no_answered_command_and_halves_none(discord, database_url, workers):
    delays, sent, answered, expected = random.Random(1), Counter(), Counter(), {}

    async def keep_playing(channel):
        with suppress(KeyError, ConnectionError):  # the gateway has gone
            while True:
                sent[channel] += 1
                reply = await discord.slash(*MIX[answered[channel] % len(MIX)], channel=channel)
                assert not reply.private, reply.text
                answered[channel] += 1

    async def kill_under_load():
        load, before = [asyncio.create_task(keep_playing(channel)) for channel in ORCS], answered.total()
        while answered.total() < before + len(ORCS) and not any(task.done() for task in load):
            await asyncio.sleep(0.005)
        await asyncio.sleep(delays.uniform(0, 0.25))
        await bot.stop(kill=True)
        for task in load:
            task.cancel()
        assert not [end for end in await asyncio.gather(*load, return_exceptions=True) if isinstance(end, Exception)]

    async def check(channel):
        saved = await table.store.load(Place(channel))
        kept = saved.last_entry - start
        assert answered[channel] <= kept <= sent[channel]
        assert stored(saved) == expected[ORCS[channel]][kept % len(MIX)]
        entries = await table.store.entries(saved.id, up_to=saved.last_entry, count=100)
        assert [each.number for each in entries] == list(range(saved.last_entry, 0, -1))[:100]
        answered[channel] = sent[channel] = kept

    async with ForkedBot(discord, database_url=database_url) as bot, Table(database_url, workers) as table:
        for orcs in {*ORCS.values()}:
            start, expected[orcs] = await rehearse(table, orcs, orcs, len(MIX))
            assert expected[orcs][-1] == expected[orcs][0]
        for place, (channel, orcs) in enumerate(ORCS.items()):  # spread out, so that a short run meets every line
            answered[channel] = sent[channel] = place * len(MIX) // len(ORCS)
            await rehearse(table, channel, orcs, sent[channel])
        for _ in range(KILLS):
            await bot.start()
            await kill_under_load()
            for channel in ORCS:
                await check(channel)
    print(f"{KILLS} kills, {answered.total():,} commands kept")
