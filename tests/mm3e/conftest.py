import shutil

import pytest

from tests.support.table import Table


class Fight:
    """An mm3e campaign. Ace has every defense, and Slab's Toughness shrugs off any damage."""

    def __init__(self, table):
        self.play, self.refusal, self.sheet, self.send = table.play, table.refusal, table.sheet, table.send

    async def attack(self, line, *dice):
        """The result at its one target."""
        [result] = (await self.play(f"attack {line}", dice=dice)).data["results"]
        return result

    async def conditions(self, name):
        """Other than bruises, which `penalty` counts."""
        return set((await self.sheet(name))["conditions"])

    async def penalty(self, name):
        return (await self.sheet(name))["penalty"]

    async def now(self, name):
        """Its Toughness, and its close and ranged Defenses."""
        now = (await self.sheet(name))["now"]
        return now["toughness"], now["close"], now["ranged"]

    async def check(self, line):
        [result] = (await self.play(f"check {line}")).data["results"]
        return result


@pytest.fixture(scope="session")
async def opening(tmp_path_factory, workers):
    """The database that each test starts from a copy of."""
    path = tmp_path_factory.mktemp("mm3e") / "game.db"
    async with Table(str(path), workers) as table:
        await table.play(
            """campaign system mm3e
            character add Ace toughness 7 dodge 7 parry 13 fort 4 will 6 stealth 3
            character add Slab toughness 90 dodge 4 parry 6"""
        )
    return path


@pytest.fixture
async def fight(opening, sqlite_url, workers):
    shutil.copy(opening, sqlite_url)
    async with Table(sqlite_url, workers) as table:
        yield Fight(table)
