import fcntl
import gc
import os
import secrets
import shutil

import pytest
from hypothesis import HealthCheck, settings

from bot.workers.pool import Workers
from tests.support.starting import played_once
from tests.support.table import Table

pytest.register_assert_rewrite("tests.support.released")

POSTGRES = os.environ.get("TEST_POSTGRES_URL")

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_collection_finish():
    gc.freeze()  # or every full collection walks thousands of collected tests
    gc.set_threshold(20_000)


def pytest_sessionfinish(session):
    if hasattr(session.config, "workerinput"):  # the process that leads pytest-xdist's workers hears of every skip
        return
    skipped = session.config.pluginmanager.get_plugin("terminalreporter").stats.get("skipped")
    if skipped and os.environ.get("FORBID_SKIPS"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture
def postgres_server(request, tmp_path_factory):
    """The server that TEST_POSTGRES_URL names. A test marked `stops_postgres` has it to itself."""
    if not POSTGRES:
        pytest.skip("no PostgreSQL server: set TEST_POSTGRES_URL to run these tests on one")
    folder = tmp_path_factory.getbasetemp()
    shared = folder.parent if hasattr(request.config, "workerinput") else folder
    with (shared / "postgres.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX if request.node.get_closest_marker("stops_postgres") else fcntl.LOCK_SH)
        yield POSTGRES


@pytest.fixture
async def postgres_url(postgres_server):
    """A schema of the test's own."""
    import asyncpg

    schema = f"test_{secrets.token_hex(6)}"
    admin = await asyncpg.connect(POSTGRES)
    await admin.execute(f"CREATE SCHEMA {schema}")
    await admin.close()
    yield f"{POSTGRES}{'&' if '?' in POSTGRES else '?'}search_path={schema}"
    admin = await asyncpg.connect(POSTGRES)
    await admin.execute(f"DROP SCHEMA IF EXISTS {schema}, {schema}_before_v2, {schema}_before_v3 CASCADE")
    await admin.close()


@pytest.fixture
def sqlite_url(tmp_path):
    return str(tmp_path / "game.db")


@pytest.fixture(params=["sqlite", "postgres"])
def database_url(request):
    return request.getfixturevalue(f"{request.param}_url")


@pytest.fixture(scope="session")
async def workers():
    shared = Workers()
    yield shared
    await shared.close()


starting_file = played_once()  # a module may have its own, with characters in it


@pytest.fixture
async def table(starting_file, sqlite_url, workers):
    shutil.copy(starting_file, sqlite_url)
    async with Table(sqlite_url, workers) as opened:
        yield opened


@pytest.fixture
async def either_table(database_url, workers):
    """The same as `table`, once on each database."""
    async with Table(database_url, workers) as opened:
        yield opened
