import pytest

from tests.support.starting import played_once

CAST = """
    campaign rule threats off
    campaign rule convert average
    campaign rule injuries off
    character add Dummy toughness 400 defense 18 fort 2 ref 3 will 4
    character add Paladin toughness 6 defense 16
    character add Yeti toughness 9 defense 14
    character add Guard x4 toughness 300 defense 13
    weapon add Paladin: glaive 1d10+4 lethal hit +7
    weapon add Paladin: longbow 1d8+1 hit +12/+7/+2
    weapon add Paladin: sunburst 5d6 fire
    weapon add Yeti: claw 1d4+6 hit +8
    weapon add Yeti: bite 1d8+2 hit +3
    weapon add all Guard: spear 1d6+2 hit +2
"""


arena_file = played_once(CAST)


@pytest.fixture
def starting_file(request, starting_file, arena_file):
    return arena_file if "arena" in request.fixturenames else starting_file


@pytest.fixture
def arena(table):
    """Damage bonuses: glaive +9, longbow +5, sunburst +17, claw +8, bite +6, spear +5."""
    return table


@pytest.fixture(params=["save", "track"])
async def either_arena(request, arena):
    """The same cast, once in each of the two d20 systems."""
    if request.param != "save":
        await arena.play(f"campaign system {request.param}")
    return arena


@pytest.fixture
def attack(table):
    """Plays one attack with these dice, and gives the named fields of each result."""

    async def played(text, *fields, dice=()):
        results = (await table.play(f"attack {text}", dice=dice)).data["results"]
        rows = [tuple(result.get(field) for field in fields) for result in results]
        return rows if fields[1:] else [value for (value,) in rows]

    return played
