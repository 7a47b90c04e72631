import os
import secrets

import pytest
from hypothesis import HealthCheck, settings

from bot.workers.pool import Workers
from tests.support.table import Table

pytest.register_assert_rewrite("tests.support.released")

POSTGRES = os.environ.get("TEST_POSTGRES_URL")

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_sessionfinish(session):
    skipped = session.config.pluginmanager.get_plugin("terminalreporter").stats.get("skipped")
    if skipped and os.environ.get("FORBID_SKIPS"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture
async def postgres_url():
    """A schema of the test's own, on the server that TEST_POSTGRES_URL names."""
    if not POSTGRES:
        pytest.skip("no PostgreSQL server: set TEST_POSTGRES_URL to run these tests on one")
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


@pytest.fixture
async def table(sqlite_url, workers):
    async with Table(sqlite_url, workers) as opened:
        yield opened


@pytest.fixture
async def either_table(database_url, workers):
    """The same as `table`, once on each database."""
    async with Table(database_url, workers) as opened:
        yield opened
