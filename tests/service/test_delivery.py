"""A command that counted is shown, and one that cannot be shown does not count."""

import asyncio
import time

import pytest
from aiohttp import web

from tests.support import limits
from tests.support.process import ForkedBot
from tests.support.standin import DEFERRED, PRIVATE, USER, VIEW_CHANNEL, StandIn


class Unreliable(StandIn):
    """Each list holds what befalls the coming requests of one kind."""

    def __init__(self):
        super().__init__()
        self.to_answers, self.to_follow_ups, self.to_edits = [], [], []

    async def _befall(self, mishaps, handle, request):
        mishap = mishaps.pop(0) if mishaps else None
        if mishap is None:
            return await handle(request)
        if mishap.startswith("taken"):
            await handle(request)
        if mishap == "silence":
            while request.transport:
                await asyncio.sleep(0.01)
        elif mishap.endswith("closed"):
            request.transport.abort()
        return web.Response(status=502)

    async def _acknowledge(self, request):
        return await self._befall(self.to_answers, super()._acknowledge, request)

    async def _follow_up(self, request):
        return await self._befall(self.to_follow_ups, super()._follow_up, request)

    async def _original(self, request):
        return await self._befall(self.to_edits, super()._original, request)


@pytest.fixture(scope="module")
async def shared(tmp_path_factory):
    url = tmp_path_factory.mktemp("delivery") / "game.db"
    async with Unreliable() as server, ForkedBot(server, database_url=url) as process:
        await process.start()
        yield server, process


@pytest.fixture
async def discord(shared):
    """One bot serves every test here, each in a campaign of its own."""
    server, _ = shared
    await server.slash("campaign new", f"Game {len(server.exchanges)}")
    await server.slash("campaign gm", "me")
    await server.slash("character add", "Ogre")
    await server.slash("character add", "Troll hidden")
    permissions = server.permissions
    server.posted, server.channel_requests = [], []
    yield server
    server.to_answers, server.to_follow_ups, server.to_edits, server.failures = [], [], [], []
    server.permissions, server.clock = permissions, time.time


@pytest.fixture
def bot(shared):
    return shared[1]


async def until(condition):
    async with asyncio.timeout(20):
        while not condition():
            await asyncio.sleep(0.01)


async def marks(discord):
    return (await discord.slash("log")).text.count("Ogre is marked")


def public(exchange):
    return [each for each in exchange.shown if not each["flags"] & PRIVATE]


@pytest.mark.parametrize("mishaps", [["closed"], ["closed", "closed"], ["silence"]], ids=str)
async def test_a_reply_survives_a_broken_connection(discord, mishaps):
    discord.to_answers += mishaps
    marked = await discord.slash("mark", "Ogre stun")
    assert (len(marked.shown), await marks(discord), discord.posted) == (1, 1, [])


@pytest.mark.parametrize("mishap", ["taken, 502", "taken, closed"])
async def test_already_acknowledged_means_delivered_so_the_table_is_told(discord, mishap):
    discord.to_answers.append(mishap)
    attack = await discord.slash("attack", "9d6 lethal by Troll vs Ogre")
    await attack.until(lambda: public(attack))
    assert (len(attack.shown), discord.posted) == (2, [])


async def test_a_follow_up_survives_a_broken_connection(discord):
    discord.to_follow_ups.append("closed")
    attack = await discord.slash("attack", "9d6 lethal by Troll vs Ogre")
    await attack.until(lambda: public(attack))


async def test_a_form_survives_a_broken_connection(discord):
    discord.to_answers.append("closed")
    assert (await discord.slash("mark")).data["title"] == "/mark"


async def test_a_public_result_that_cannot_be_a_reply_is_posted_with_its_buttons(discord):
    discord.failures.append((404, 10062))
    await discord.start("mark", "Ogre stun")
    await until(lambda: discord.posted)
    [post] = discord.posted
    assert all(words in post["content"] for words in ("a stun wound", f"<@{USER}>", "do not send it again"))
    assert not (await discord.click(post, "Undo")).private


async def test_of_a_secret_reply_only_what_the_table_may_know_is_posted(discord, bot):
    discord.failures += [(404, 10062)] * 2
    await bot.logged((await discord.start("macro add", "hide 9d6")).event["id"])
    await discord.start("attack", "9d6 lethal by Troll vs Ogre")
    await until(lambda: discord.posted)
    [post] = map(limits.text_of, discord.posted)
    assert ("Ogre" in post, "9d6" in post) == (True, False)


async def test_nothing_is_posted_where_the_bot_may_not_write(discord, bot):
    discord.permissions &= ~VIEW_CHANNEL
    discord.failures.append((404, 10062))
    lost = await discord.start("mark", "Ogre stun")
    await bot.logged(lost.event["id"])
    assert (await marks(discord), discord.channel_requests) == (1, [])


async def test_a_reply_that_automod_blocks_is_not_posted_instead(discord, bot):
    discord.failures.append((400, 200_000))
    blocked = await discord.start("mark", "Ogre stun")
    await bot.logged(blocked.event["id"])
    assert (await marks(discord), discord.channel_requests) == (1, [])


async def test_a_large_file_is_sent_after_a_deferral_and_survives_a_broken_connection(discord):
    await discord.slash("export")  # so that the next is not deferred only while a worker starts
    await discord.slash("character add", "Orc x400")
    discord.to_edits.append("closed")
    export = await discord.slash("export")
    [content] = export.files.values()
    assert (export.kind, export.private, len(export.messages)) == (DEFERRED, True, 1)
    assert b"Orc 400" in content


@pytest.mark.parametrize("error", [0, 3_600, -3_600], ids=["right", "an hour fast", "an hour slow"])
async def test_a_command_that_is_replayed_a_minute_late_is_dropped_whatever_the_hosts_clock_says(discord, bot, error):
    discord.clock = lambda: time.time() - error
    assert {(await discord.slash("mark", "Ogre stun")).kind for _ in range(3)} != {DEFERRED}

    discord.clock = lambda: time.time() - error - 60
    discord.failures.append((404, 10062))
    late = await discord.start("mark", "Ogre stun")
    await bot.logged(late.event["id"])
    discord.clock = lambda: time.time() - error
    assert (await marks(discord), discord.posted) == (3, [])
