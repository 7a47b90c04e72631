"""The steps from an empty database to today's. A database's version is how many of them it has run."""

from collections.abc import Callable, Generator
from importlib.resources import files
from typing import NamedTuple

from bot.storage.database import Row, Statement
from bot.storage.migrations import rewrite_0002, rewrite_0003

# A Python step yields statements and is sent the rows of each, so that both databases can run it.
Rewrite = Generator[Statement, list[Row], None]


class Migration(NamedTuple):
    script: str
    rewrite: Callable[[], Rewrite] | None = None


def migrations() -> list[Migration]:
    def script(name: str) -> str:
        return files(__name__).joinpath(name).read_text("utf-8")

    return [
        Migration(script("0001_initial.sql")),
        Migration(script("0002_stats_and_conditions.sql"), rewrite_0002.rewrite),
        Migration(script("0003_tags.sql"), rewrite_0003.rewrite),
    ]
