import asyncio
import multiprocessing
import operator
import os
import resource
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from bot.odds import battles
from bot.rulesets import ruleset_for
from bot.workers.job import Job, WorkerError
from bot.workers.pool import WorkerPool, Workers
from grammar.refusal import Refusal
from tests.support.figures import one_swing, target
from tests.support.process import PROGRAM, environment
from tests.support.table import GM, OWNER, SLOW_SIMULATION, Table

PID = Job(os.getpid, (), "That")
ENDLESS = Job(signal.pause, (), "That wait")


@pytest.fixture
async def pool():
    opened = WorkerPool(size=1, deadline=2, queue=1, niceness=3)
    yield opened
    await opened.close()


async def call(pool, function, *arguments):
    return await pool.run(Job(function, arguments, "That"), 1)


async def ended(pid):
    with suppress(FileNotFoundError, ProcessLookupError):
        async with asyncio.timeout(30):
            while "zombie" not in Path(f"/proc/{pid}/status").read_text():
                await asyncio.sleep(0.05)


async def test_work_past_its_deadline_is_really_stopped_and_the_pool_goes_on(pool):
    child = await pool.run(PID, 1)
    with pytest.raises(Refusal, match="took more than 2 seconds"):
        await pool.run(ENDLESS, 1)
    with pytest.raises(ProcessLookupError):
        os.kill(child, 0)
    assert await pool.run(PID, 1) != child


async def test_the_pool_outlives_a_worker_that_dies_busy_or_idle(pool):
    with pytest.raises(Refusal, match="could not be finished"):
        await call(pool, os._exit, 1)
    child = await pool.run(PID, 1)
    os.kill(child, signal.SIGKILL)
    async with asyncio.timeout(30):
        while pool._idle[0].usable:
            await asyncio.sleep(0.01)
    assert await pool.run(PID, 1) != child


async def test_the_queue_is_bounded(pool):
    results = await asyncio.gather(*(pool.run(PID, user) for user in range(3)), return_exceptions=True)
    assert [type(result) for result in results] == [int, int, Refusal]


async def test_one_user_cannot_fill_the_queue(workers):
    results = await asyncio.gather(*(workers.slow.run(PID, user) for user in [1] * 5 + [2]), return_exceptions=True)
    assert [type(result) for result in results] == [int, int, int, int, Refusal, int]


class Errands:
    """Jobs that end when they are told to, in a pool whose scheduling is real."""

    def __init__(self, size):
        self.pool, self.started, self._ends, self._tasks = WorkerPool(size, deadline=1, queue=32), [], {}, {}
        self.pool._run_in_worker = self._work

    async def _work(self, job, progress):
        self.started.append(job.what)
        await self._ends[job.what].wait()

    async def ask(self, *names):
        """In `A1x`, the server is A and the user is 1."""
        for name in names:
            self._ends[name] = asyncio.Event()
            self._tasks[name] = asyncio.create_task(self.pool.run(Job(id, (), name), int(name[1]), server=ord(name[0])))
            await self._settle()

    async def end(self, *names):
        for name in names:
            self._ends[name].set()
            await self._tasks[name]
            await self._settle()

    async def _settle(self):
        for _ in range(10):
            await asyncio.sleep(0)


async def test_no_user_and_no_server_can_hold_every_worker():
    jobs = Errands(size=3)
    await jobs.ask("A1a", "A1b", "B1c", "A2a", "A3a", "C4a")
    assert jobs.started == ["A1a", "A2a", "C4a"]
    await jobs.end("C4a", "A1a", "A2a", "A3a", "B1c", "A1b")
    assert (jobs.started[3:], jobs.pool.load) == (["B1c", "A3a", "A1b"], 0)


async def test_servers_and_users_take_turns_however_early_a_queue_was_made():
    jobs = Errands(size=1)
    await jobs.ask("A1a", "A1b", "A1c", "A2a", "B3a", "B3b", "C4a")
    for done in range(7):
        await jobs.end(jobs.started[done])
    assert jobs.started == ["A1a", "B3a", "C4a", "A2a", "B3b", "A1b", "A1c"]


async def test_one_server_cannot_fill_the_queue(workers):
    asked = [workers.slow.run(PID, user, server=1) for user in range(13)] + [workers.slow.run(PID, 20, server=2)]
    results = await asyncio.gather(*asked, return_exceptions=True)
    assert [type(result) for result in results] == [int] * 12 + [Refusal, int]


async def test_a_worker_starts_only_when_it_is_needed_and_ends_with_its_pool():
    before = set(multiprocessing.active_children())
    pool = WorkerPool(size=4, deadline=10, queue=0)
    pids = {await pool.run(PID, 1) for _ in range(3)}
    assert {child.pid for child in set(multiprocessing.active_children()) - before} == pids
    await pool.close()
    assert set(multiprocessing.active_children()) <= before


async def test_a_bug_comes_back_with_its_traceback(pool):
    with pytest.raises(WorkerError, match="ZeroDivisionError"):
        await call(pool, operator.truediv, 1, 0)


async def test_a_child_never_holds_a_secret(pool, monkeypatch):
    monkeypatch.setenv("DISCORD_TOKEN", "hunter2")
    monkeypatch.setenv("database_url", "hunter2")
    assert await call(pool, os.getenv, "DISCORD_TOKEN") is None
    assert await call(pool, os.getenv, "database_url") is None


async def test_a_child_gives_way_has_bounded_memory_and_leaves_signals_to_its_parent(pool):
    child = await pool.run(PID, 1)
    assert await call(pool, os.nice, 0) == min(19, os.nice(0) + 3)
    assert resource.prlimit(child, resource.RLIMIT_DATA) == (1 << 30, 1 << 30)
    with pytest.raises(Refusal, match="too much memory"):
        await call(pool, operator.mul, b"x", 2 << 30)
    for stop in (signal.SIGINT, signal.SIGTERM):
        await call(pool, signal.raise_signal, stop)
    assert await pool.run(PID, 1) == child


async def test_progress_is_reported_and_cancelling_kills_the_job():
    pool, fractions = WorkerPool(size=1, deadline=600, queue=0), asyncio.Queue()
    child = await pool.run(PID, 1)
    arguments = (ruleset_for("track"), one_swing(4, "lethal"), target(ruleset_for("track")), 10**9, 1)
    running = asyncio.create_task(pool.run(Job(battles.simulate, arguments, "That"), 1, fractions.put_nowait))
    assert 0 < await asyncio.wait_for(fractions.get(), 30) < 1
    running.cancel()
    await ended(child)
    await pool.close()


DOOMED_PARENT = """
import asyncio, os, signal
from bot.workers.pool import Job, Workers

async def main():
    workers = Workers(deadline=1)
    for pool in (workers.quick, workers.slow):
        print(await pool.run(Job(os.getpid, (), ""), 1), flush=True)
    kill_and_hang = f"import os, signal; os.kill({os.getpid()}, signal.SIGKILL); signal.pause()"
    await workers.slow.run(Job(exec, (kill_and_hang,), ""), 1)

asyncio.run(main())
"""


async def test_idle_and_busy_children_die_after_their_parent_is_killed():
    with subprocess.Popen([sys.executable, "-c", DOOMED_PARENT], stdout=subprocess.PIPE) as parent:
        children = [int(parent.stdout.readline()) for _ in range(2)]
        assert parent.wait() == -signal.SIGKILL
    for child in children:
        await ended(child)


def test_nothing_in_the_working_folder_is_imported(tmp_path):
    for name in ("bot", "signal"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit('imported by mistake')")
    done = subprocess.run(
        [PROGRAM, "play"], input=b"odds 2d6", cwd=tmp_path, env=environment(tmp_path), capture_output=True
    )
    assert (b"Mean 7.00" in done.stdout, done.stderr) == (True, b"")


def test_the_bots_own_process_imports_no_large_library():
    script = "import sys, bot.cli, bot.service.serving, bot.terminal.playing; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], cwd=Path(__file__).parents[2], text=True).split()
    assert not {"numpy", "icepool", "PIL", "openpyxl", "yaml", "tomlkit", "charset_normalizer"} & set(modules)
    assert "bot.formats.statblocks" not in modules


async def test_one_users_heavy_work_holds_up_nobody(sqlite_url):
    async with Table(sqlite_url, Workers(deadline=600)) as table:
        slow = [asyncio.create_task(table.send(f"simulate {SLOW_SIMULATION}", OWNER)) for _ in range(4)]
        while table.workers.slow.load < 4:
            await asyncio.sleep(0.001)
        await table.play("attack 4d6kh3 lethal vs Ogre\nsimulate +4 lethal vs toughness 4 battles 10", GM)
        await table.play("odds 2d6", OWNER)
        assert [task.cancel() for task in slow] == [True] * 4
        await asyncio.wait(slow)
        await table.workers.close()
