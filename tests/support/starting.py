"""Setting up that is played once, and then copied for each test."""

import pytest

from tests.support.table import Table


def played_once(lines="", *user):
    """A fixture for a database file. The `table` of a test starts as a copy of the one called `starting_file`."""

    @pytest.fixture(scope="session")
    async def file(tmp_path_factory, workers):
        path = tmp_path_factory.mktemp("start") / "game.db"
        async with Table(str(path), workers) as table:
            if lines:
                await table.play(lines, *user)
        return path

    return file
