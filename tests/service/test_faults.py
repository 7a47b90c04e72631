"""What can go wrong around the bot, with the bot in its own process."""

import asyncio
import os
import re
import resource
from pathlib import Path

import pytest

from tests.support.process import ForkedBot
from tests.support.standin import GUILD, StandIn


async def stun_hits(discord, **where):
    reply = await discord.slash("mark", "Ogre lethal", **where)
    found = re.search("-([0-9]+) vs stun, -([0-9]+) vs lethal", reply.text)  # a lethal wound counts against both
    return int(found[1]) - int(found[2]) if found else 0


@pytest.mark.parametrize("resume", [True, False])
async def test_reconnects_and_duplicate_deliveries(discord, bot, resume):
    await discord.slash("character add", "Ogre")
    marked = await discord.slash("mark", "Ogre stun")
    await discord.deliver(marked)
    await discord.reconnect(resume=resume)
    await discord.deliver(marked)
    await bot.stop(kill=True)
    await bot.start()
    await discord.deliver(marked)
    assert await stun_hits(discord) == 1
    assert set(discord.rejected) <= {"40060 already acknowledged"}  # the bot asks about one that looks late


async def test_a_double_click_acts_once(discord, bot):
    await discord.slash("character add", "Ogre")
    await discord.slash("mark", "Ogre stun")
    second = await discord.slash("mark", "Ogre stun")
    clicks = [await discord.start_click(second, "Undo") for _ in range(2)]
    assert [(await click.answered()).private for click in clicks] == [False, True]
    assert await stun_hits(discord) == 1


async def test_when_discord_fails_the_command_is_applied_once_and_logged(discord, bot):
    await discord.slash("character add", "Ogre")
    for status, code, arrives in [(429, 0, True), (500, 0, True), (404, 10062, False)]:
        discord.failures.append((status, code))
        exchange = await discord.start("mark", "Ogre stun")
        await (exchange.answered() if arrives else bot.logged("reply not delivered"))
    assert (await discord.slash("log")).text.count("Ogre is marked") == 3
    assert await stun_hits(discord) == 3


async def assert_fails_in_private(discord):
    reply = await discord.slash("mark", "Ogre stun")
    assert reply.private
    assert "nothing was changed" in reply.text


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="filling the disk for one process needs Linux's prlimit")
async def test_a_full_disk(discord, bot, sqlite_url):
    await discord.slash("character add", "Ogre")
    room = Path(f"{sqlite_url}-wal").stat().st_size + 5_000  # so that the write fails part of the way through
    usual = resource.prlimit(bot.process.pid, resource.RLIMIT_FSIZE, (room, resource.RLIM_INFINITY))
    await assert_fails_in_private(discord)
    resource.prlimit(bot.process.pid, resource.RLIMIT_FSIZE, usual)
    assert await stun_hits(discord) == 0


@pytest.mark.skipif("TEST_POSTGRES_CTL" not in os.environ, reason="no PostgreSQL to restart: set TEST_POSTGRES_CTL")
@pytest.mark.stops_postgres
async def test_a_postgres_restart(discord, postgres_url):
    async def control(action):
        process = await asyncio.create_subprocess_shell(f"{os.environ['TEST_POSTGRES_CTL']} {action}")
        assert await process.wait() == 0

    async with ForkedBot(discord, database_url=postgres_url) as bot:
        await bot.start()
        await discord.slash("character add", "Ogre")
        await discord.slash("mark", "Ogre stun")
        await control("stop -m immediate")
        try:
            await assert_fails_in_private(discord)
        finally:
            await control("start")
        assert await stun_hits(discord) == 1


async def test_two_shard_processes_share_one_postgres(postgres_url):
    async with (
        StandIn(guilds=2, shards=2) as discord,
        ForkedBot(discord, database_url=postgres_url, shard_count=2, shard_ids="0") as even,
        ForkedBot(discord, database_url=postgres_url, shard_count=2, shard_ids="1") as odd,
    ):
        await asyncio.gather(even.launch(), odd.launch())
        await discord.wait_for_shards(2)
        places = [{"guild": guild, "channel": guild} for guild in discord.guilds]
        await asyncio.gather(*(discord.slash("character add", "Ogre", **place) for place in places))
        await asyncio.gather(*(discord.slash("mark", "Ogre stun", **place) for place in places * 20))
        assert [await stun_hits(discord, **place) for place in places] == [20, 20]
        await odd.stop(kill=True)
        assert await stun_hits(discord, guild=2 * GUILD, channel=2 * GUILD) == 20
