import asyncio
import os

import pytest

from bot.workers.pool import Job, Pool, WorkerError, Workers
from grammar.refusal import Refusal
from tests.support.table import GM, OWNER, Table

PID = Job("os:getpid", (), "That")
ENDLESS = Job("signal:sigwait", ([10],), "That wait")


@pytest.fixture
async def pool():
    opened = Pool(size=1, deadline=2, queue=1)
    yield opened
    await opened.close()


async def test_work_past_its_deadline_is_really_stopped_and_the_pool_goes_on(pool):
    child = await pool.run(PID, 1)
    with pytest.raises(Refusal, match="took more than 2 seconds"):
        await pool.run(ENDLESS, 1)
    with pytest.raises(ProcessLookupError):
        os.kill(child, 0)
    assert await pool.run(PID, 1) != child


async def test_the_queue_is_bounded(pool):
    results = await asyncio.gather(*(pool.run(PID, user) for user in range(3)), return_exceptions=True)
    assert [type(result) for result in results] == [int, int, Refusal]


async def test_a_bug_comes_back_with_its_traceback_and_a_child_holds_no_secret(pool, monkeypatch):
    monkeypatch.setenv("DISCORD_TOKEN", "secret")
    assert await pool.run(Job("os:getenv", ("DISCORD_TOKEN",), "That"), 1) is None
    with pytest.raises(WorkerError, match="ZeroDivisionError"):
        await pool.run(Job("operator:truediv", (1, 0), "That"), 1)


@pytest.mark.parametrize("heavy", ["odds 1000d1000kh500", "attack 1000d1000kh500 stun vs Ogre"])
async def test_one_users_heavy_work_holds_up_nobodys_attack(sqlite_url, heavy):
    async with Table(sqlite_url, Workers(deadline=3)) as table:
        slow = asyncio.create_task(table.send(heavy, OWNER))
        while not table.workers.slow.load + table.workers.quick.load:
            await asyncio.sleep(0.001)
        await table.play("attack 4d6kh3 lethal vs Ogre", GM)
        assert not slow.done()
        assert "I stopped it" in (await slow).text
        await table.workers.close()
