import pytest

from tests.support.process import ForkedBot
from tests.support.standin import StandIn


@pytest.fixture
async def discord():
    async with StandIn() as server:
        yield server


@pytest.fixture
async def bot(discord, sqlite_url):
    async with ForkedBot(discord, database_url=sqlite_url) as process:
        await process.start()
        yield process
