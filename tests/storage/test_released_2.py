"""A database and exports that the release of format 2 wrote, and what that release answered to some lines.

Channel 10 has weapons whose names said what they are. Channel 11 plays `true20`, with a critical that waits for its
save, and a failed save and a miss that can be rerolled.
"""

import json

import pytest

from bot.storage.database import Statement, StorageError
from bot.storage.migrations import migrations, rewrite_0003
from bot.storage.records import Place
from tests.support import released
from tests.support.table import GM, Table

WRITTEN = json.loads((released.FOLDER / "database-2.json").read_text("utf-8"))
# In true20, a reduction no longer comes off the bonus, and one under 5 adds nothing to Toughness.
CORRECTED = {
    "save Cy rolled 15": {"outcome": "wounded", "bonus": 13, "dc": 28},
    "reroll Bo rolled 19": {"outcome": "wounded", "bonus": 14, "dc": 29},
}
PLACES = [Place(10, guild=1), Place(11, guild=1)]


@pytest.fixture
async def old_url(database_url, monkeypatch):
    monkeypatch.setattr(rewrite_0003, "_ROWS_AT_ONCE", 2)
    await released.write_database(database_url, 2, WRITTEN["tables"])
    return database_url


async def assert_plays_as_it_did(table, name):
    for step in WRITTEN["plays"][name]:
        reply = await table.play(step["line"], step["user"], Place(step["channel"], guild=1), dice=step["dice"])
        expected = step["data"]
        if correction := CORRECTED.get(step["line"]):
            expected = expected | {"results": [expected["results"][0] | correction]}
        assert released.cut_to(reply.data, expected) == expected, step["line"]


@pytest.mark.parametrize("name", WRITTEN["plays"])
async def test_its_database_plays_as_it_did(old_url, workers, name):
    async with Table(old_url, workers) as table:
        await assert_plays_as_it_did(table, name)


async def test_its_whole_history_can_be_undone_and_redone(old_url, workers):
    async with Table(old_url, workers) as table:
        for place, steps in zip(PLACES, (13, 10), strict=True):
            latest = await table.state(place)
            await table.play(f"undo {steps}", GM, place)
            assert await table.names(place) == []
            await table.play("redo", GM, place)
            assert await table.state(place) == latest


@pytest.mark.parametrize(("place", "name"), list(zip(PLACES, ["weapons", "waiting save"], strict=True)))
async def test_its_exports_play_as_they_did(table, place, name):
    await table.play("import", place=place, file=(released.FOLDER / f"export-2-{place.channel}.json").read_bytes())
    await assert_plays_as_it_did(table, name)


async def test_a_process_of_the_release_that_is_still_running_can_neither_write_nor_read(old_url, workers):
    running = await released.open_with(old_url, migrations()[:2])
    key, _, _, revision, *_ = WRITTEN["tables"]["campaigns"][0]
    cached = Statement("UPDATE campaigns SET revision = 1 WHERE id = $1 AND revision = $2", (key, revision), "stale")
    try:
        async with Table(old_url, workers):
            assert await running.write([cached]) == "stale"
            with pytest.raises(StorageError):
                await running.read(Statement("SELECT d20s FROM campaigns"))
    finally:
        await running.close()


async def test_its_campaigns_keep_their_defaults_through_their_whole_history(old_url, workers):
    async with Table(old_url, workers) as table:
        for _ in range(10):
            await table.play("undo", GM, PLACES[1])
            options = (await table.state(PLACES[1]))[0][0].options
            assert "threats" in options
            assert "convert" not in options
        assert options == {"threats": "off"}


async def test_an_exported_track_keeps_its_defaults_and_its_modifiers(table):
    character = {
        "name": "Ulf",
        "stats": {"toughness": 4},
        "conditions": [{"name": "bless", "modifiers": [["will", 3]]}],
    }
    head = {"format": "toughness-campaign", "version": 2, "name": "Old", "system": "track"}
    await table.play("import", file=json.dumps(head | {"options": {"injuries": "on"}, "characters": [character]}))
    assert (await table.state())[0][0].options == {"threats": "off", "injuries": "on", "convert": "average"}
    assert (await table.play("check Ulf: will vs fear rolled 10")).data["results"][0]["total"] == 13
