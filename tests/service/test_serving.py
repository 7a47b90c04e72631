"""The installed `toughness serve`, in its own process, against the loopback stand-in."""

import asyncio
import json
import os
import signal
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import aiohttp
import pytest

from tests.support import released
from tests.support.process import TOKEN, BotProcess, ForkedBot, free_port
from tests.support.standin import DEFERRED, GUILD, StandIn
from tests.support.table import SLOW_SIMULATION


async def test_it_answers_is_restarted_and_still_knows_the_ogre(discord, bot):
    first = await discord.slash("attack", "4d6+2 lethal vs Ogre")
    assert "DC 31" in first.text
    assert first.data["allowed_mentions"] == {"parse": []}
    await discord.slash("mark", "Ogre 7 stun")
    form = await (await discord.start("mark")).answered()
    assert "oauth2/authorize?client_id=500" in bot.log
    assert await bot.stop() == 0
    await bot.start()
    assert "7 stun wounds" in (await discord.slash("status", "Ogre")).text
    assert "a stun wound (8 in all)" in (await discord.submit(form, "Ogre stun")).text
    assert (discord.syncs, discord.rejected) == (1, [])
    assert all("message" in json.loads(line) for line in bot.log.splitlines())

    await bot.stop()
    discord.commands[0]["description"] = "An older description"
    await bot.start()
    assert discord.syncs == 2


async def test_it_starts_on_a_database_from_the_release_and_counts_the_ogres_old_hits(discord, database_url):
    await released.write_database(database_url)
    async with BotProcess(discord, database_url=database_url) as bot:  # from nothing, imports and all
        await bot.start()
        reply = await discord.slash("attack", "4d6+2 lethal vs Ogre", guild=1)
        assert await bot.stop() == 0
    assert "+ 11 Toughness - 3 wound penalty" in reply.text.replace("\\", "")
    assert ("DC 31" in reply.text, reply.private, discord.rejected) == (True, False, [])


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"discord_token": ""}, "No DISCORD_TOKEN"),
        ({}, "rejected the token"),
        ({"database_url": "."}, "Could not open the database"),
        ({"database_url": "postgresql://me:hunter2@127.0.0.1:PORT/game"}, "PostgreSQL"),
        ({"shard_ids": "3"}, "SHARD_COUNT"),
    ],
)
async def test_a_failed_start_is_one_sentence_and_a_non_zero_exit(discord, settings, words):
    discord.token_valid = False
    settings = {key: value.replace("PORT/", f"{free_port()}/") for key, value in settings.items()}
    async with ForkedBot(discord, **settings) as bot:
        await bot.launch()
        assert await bot.ended() == 1
        [sentence] = bot.log.splitlines()
    assert words in sentence
    assert "hunter2" not in sentence


async def test_failed_starts_back_off(discord, sqlite_url):
    discord.close_code = 4013
    async with ForkedBot(discord, database_url=sqlite_url) as bot:
        for _ in range(2):
            await bot.launch()
            assert await bot.ended() == 1
        discord.close_code = None
        await bot.start()
        assert "waiting 2 seconds" in bot.log
        await discord.slash("roll", "1")
        await bot.stop()

        discord.identifies_left = 20
        await bot.launch()
        await bot.logged("waiting 3600 seconds")
        assert '"failed_starts": 0' in bot.log
        assert (await bot.stop(), discord.identifies) == (0, 3)


async def test_health_metrics_the_rate_limit_and_a_debug_log_without_the_token(discord, sqlite_url):
    port = free_port()
    async with (
        ForkedBot(discord, database_url=sqlite_url, health_port=port, rate_limit=2, log_level="debug") as bot,
        aiohttp.ClientSession(f"http://127.0.0.1:{port}") as http,
    ):
        await bot.start()
        replies = [await discord.slash("roll", "1d6") for _ in range(3)] + [await discord.slash("roll", "1", user=5)]
        assert [reply.private for reply in replies] == [False, False, True, False]
        assert "too quickly" in replies[2].text
        assert (await http.get("/healthz")).status == 200
        assert (
            'toughness_commands_total{command="roll",status="refused"} 1' in await (await http.get("/metrics")).text()
        )
        assert TOKEN not in bot.log
        await bot.stop()

        discord.identifies_left = 0
        await bot.launch()
        await bot.logged("waiting")
        unwell = await http.get("/healthz")
        assert (unwell.status, (await unwell.json())["gateway"]) == (503, False)


async def test_slow_commands_are_deferred_keep_their_privacy_and_finish_on_sigterm(discord, bot, sqlite_url):
    with closing(sqlite3.connect(sqlite_url)) as rival:
        rival.execute("BEGIN IMMEDIATE")
        public = await discord.start("character add", "Wolf")
        private = await discord.start("character add", "Ogre hidden", channel=11)
        for exchange in (public, private):
            await exchange.until(lambda exchange=exchange: exchange.kind)
        bot.process.terminate()
        while "restarting" not in (await discord.slash("help", channel=12)).text:
            await asyncio.sleep(0.01)
    assert await bot.ended() == 0
    assert [(each.kind, each.private, len(each.shown)) for each in (public, private)] == [
        (DEFERRED, False, 1),
        (DEFERRED, True, 2),  # and the table is told who its GM now is
    ]
    assert not discord.rejected


def workers_of(bot):
    tasks = Path(f"/proc/{bot.process.pid}/task").glob("*/children")
    return [int(pid) for each in tasks for pid in each.read_text().split()]


on_linux = pytest.mark.skipif(sys.platform != "linux", reason="finding the workers needs Linux's /proc")


@on_linux
async def test_heavy_work_is_deferred_and_its_refusal_is_private(discord, bot):
    heavy = await discord.start("simulate", SLOW_SIMULATION)
    assert "DC 31" in (await discord.slash("attack", "4d6+2 lethal vs Ogre")).text
    assert not heavy.shown
    await heavy.until(lambda: heavy.kind)
    for pid in workers_of(bot):  # as its deadline would, in ten seconds
        if b"spawn_main" in Path(f"/proc/{pid}/cmdline").read_bytes():
            os.kill(pid, signal.SIGKILL)
    await heavy.answered()
    assert (heavy.kind, heavy.private, "I stopped it" in heavy.text) == (DEFERRED, True, True)
    odds = await discord.slash("odds", "4d6kh3")
    assert (await odds.until(lambda: odds.files)).files["picture.png"].startswith(b"\x89PNG")


@on_linux
async def test_text_goes_ahead_of_a_slow_picture_which_then_joins_it(discord, bot):
    await discord.slash("character add", "Ogre")
    warm = await discord.slash("status", "Ogre")
    await warm.until(lambda: warm.files)
    workers = workers_of(bot)
    try:
        for pid in workers:
            os.kill(pid, signal.SIGSTOP)
        status = await discord.slash("status", "Ogre")
        assert ("Toughness" in status.text, status.files) == (True, {})
    finally:
        for pid in workers:
            os.kill(pid, signal.SIGCONT)
    await status.until(lambda: status.files)
    assert (status.text, len(status.shown), discord.rejected) == (warm.text, 1, [])
    assert status.shown[0]["embeds"][0]["image"] == {"url": "attachment://picture.png"}


async def test_only_a_removal_starts_the_clock_and_never_an_outage(sqlite_url):
    async def departures(expected):
        async with asyncio.timeout(20):
            with closing(sqlite3.connect(sqlite_url)) as connection:
                while dict(connection.execute("SELECT id, left_at IS NOT NULL FROM servers")) != expected:
                    await asyncio.sleep(0.02)
        return True

    async with StandIn(guilds=3) as discord, ForkedBot(discord, database_url=sqlite_url) as bot:
        await bot.start()
        for guild in [*discord.guilds, 9 * GUILD]:  # the last has the commands without the bot
            await discord.slash("roll", "1", guild=guild, channel=guild)
        await discord.dispatch("GUILD_DELETE", {"id": str(GUILD), "unavailable": True})
        await discord.dispatch("GUILD_DELETE", {"id": str(2 * GUILD)})
        assert await departures({GUILD: False, 2 * GUILD: True, 3 * GUILD: False})
        await bot.stop()
        discord.guilds.pop()  # the second came back, and the third left, while the bot was down
        await bot.start()
        assert await departures({GUILD: False, 2 * GUILD: False, 3 * GUILD: True})
        discord.guilds.pop()  # between two sessions, so that no event says so
        await discord.reconnect(resume=False)
        assert await departures({GUILD: False, 2 * GUILD: True, 3 * GUILD: True})
