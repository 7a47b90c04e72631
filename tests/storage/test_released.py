"""A database and exports that the release of format 1 wrote, in today's code."""

import asyncio
import json
import sys
from copy import deepcopy

import pytest

from bot.cogs.custom_ids import read_click
from bot.game.request import Caller, Request
from bot.storage.database import Statement, StorageError
from bot.storage.migrations import migrations
from bot.storage.records import Place
from tests.support import released
from tests.support.released import BUTTONS, STATUSES, STEPS, TABLES, assert_same_status
from tests.support.table import GM, OWNER, STRANGER, Table

SAVE, TRACK, MM3E, SEQUEL, ELSEWHERE = (Place(channel, guild=1) for channel in range(10, 15))

# It stops in the rewrite, with some campaigns done and others not, and waits to be killed.
STALLED_MIGRATION = """
import asyncio, sys, time
from bot.storage.migrations import migrations
from tests.support.released import open_with

first, second = migrations()[:2]

def stalling():
    steps, rows, done = second.rewrite(), None, 0
    while done < 2:
        statement = steps.send(rows)
        rows = yield statement
        done += statement.sql.startswith("UPDATE campaigns")
    print("half way", flush=True)
    time.sleep(60)

asyncio.run(open_with(sys.argv[1], [first, second._replace(rewrite=stalling)]))
"""


@pytest.fixture
async def old_url(database_url):
    await released.write_database(database_url)
    return database_url


@pytest.fixture
async def old(old_url, workers):
    async with Table(old_url, workers) as table:
        yield table


async def status(table, place):
    return (await table.play("status", place=place)).data


async def click(table, place, label, user=GM, dice=()):
    table.dice.load(*dice)
    return await table.game.play(Request(place, Caller(user), click=read_click(BUTTONS[f"{place.channel} {label}"])))


async def test_every_old_step_undoes_to_what_the_release_showed(old):
    for place in (SAVE, TRACK, MM3E):
        for expected in STATUSES[place.channel][:0:-1]:
            assert_same_status(await status(old, place), expected)
            await old.play("undo", GM, place)
        assert_same_status(await status(old, place), STATUSES[place.channel][0])
        assert "nothing to undo" in await old.refusal("undo", GM, place)
    (charter, open_rolls), _, _, macros = await old.state(SAVE)
    assert (charter.gms, charter.options, open_rolls.owed, macros) == ((), {}, (), {})


async def test_old_steps_can_be_redone_and_undone_again(old):
    for place in (SAVE, TRACK, MM3E):
        assert "nothing to redo" in await old.refusal("redo", GM, place)
        latest, steps = await old.state(place), len(STATUSES[place.channel]) - 1
        await old.play(f"undo {steps}", GM, place)
        earliest = await old.state(place)
        await old.play("redo", place=place)
        assert await old.state(place) == latest
        await old.play(f"undo {steps}", GM, place)
        assert await old.state(place) == earliest


async def test_old_steps_can_be_undone_alone(old):
    alone = 0
    for place in (SAVE, TRACK, MM3E):
        latest = await old.state(place)
        for number in range(1, len(STATUSES[place.channel]) - 1):
            reply = await old.send(f"undo #{number}", place=place)
            assert reply.status != "failed"
            if reply.status == "ok":
                alone += 1
                await old.play("status\nredo", place=place)
            assert await old.state(place) == latest
    assert alone


async def test_every_old_step_can_be_played_again_with_the_same_result(old):
    await old.play("undo 2", GM, TRACK)  # these added names that format 2 refuses
    for place, count in ((SAVE, 16), (TRACK, 7), (MM3E, 7)):
        for step in reversed(range(count)):
            line, expected = STEPS[place.channel][step], deepcopy(STATUSES[place.channel][step + 1])
            if "by Snag" in line:  # in the release, a `disabled` that the GM had set did nothing
                expected["characters"][2]["conditions"].append("unconscious")
            await old.play(f"undo\n{line}", GM, place)
            assert_same_status(await status(old, place), expected)
            await old.play("undo", GM, place)
            assert_same_status(await status(old, place), STATUSES[place.channel][step])


async def test_its_log_macros_and_roles_are_kept(old):
    log = await old.play("log 100", place=SAVE)
    summaries = [json.loads(row[5])["summary"] for row in TABLES["entries"] if row[0] == TABLES["channels"][0][1]]
    assert [entry["summary"] for entry in log.data["entries"]] == summaries
    assert "4d6+2 lethal, entered 28 vs DC 31" in log.text
    assert "= 25" in (await old.play("log full", GM, SAVE)).text
    assert "= 25" not in (await old.play("log full", OWNER, SAVE)).text
    assert (await old.play("roll stealth", GM, SAVE, dice=[3])).title == "stealth: 10"
    await old.refusal("mark Knight stun", STRANGER, SAVE)
    await old.play("mark Knight stun", OWNER, SAVE)


async def test_its_timers_run_out(old):
    async def turn(name, place):
        moved = (await old.play("next", GM, place)).data
        return moved.get("round"), moved.get("turn"), (await old.sheet(name, place))["conditions"]

    assert [await turn("Ogre", SAVE) for _ in range(2)] == [(1, "Snag", ["stunned"]), (2, "Knight", [])]
    assert ["on fire" in (await turn("Adept", TRACK))[2] for _ in range(3)] == [True, True, False]
    assert [await turn("Paragon", MM3E) for _ in range(2)] == [(2, "Paragon", ["dazed"]), (3, "Paragon", [])]


async def test_the_buttons_on_its_messages_work(old):
    assert (await click(old, SAVE, "Look")).title == "stealth: 25"
    assert (await click(old, SAVE, "Look", OWNER)).status == "refused"
    stub = (await click(old, SAVE, "Roll again", dice=[5])).announcement
    assert (await old.click(stub, "Look", GM)).title == "stealth: 12"
    assert (await click(old, SAVE, "Undo")).data == {"undone": [17]}
    [saved] = (await click(old, SAVE, "Roll save", OWNER, [20])).data["results"]
    assert (saved["attacker"], saved["target"], saved["total"], saved["dc"]) == ("Snag", "Knight", 26, 19)
    assert (await click(old, SAVE, "Next turn")).data == {"round": 1, "turn": "Snag"}
    assert (await click(old, MM3E, "Hero point: Paragon", OWNER, [20])).title == "Paragon resists the attack: no harm"
    paragon = await old.sheet("Paragon", MM3E)
    assert (paragon["conditions"], paragon["penalty"], paragon["traits"]["hero"]) == ([], 0, 1)


async def test_its_questions_can_be_answered_and_its_deleted_campaign_brought_back(old):
    assert (await click(old, SAVE, "Lethal", dice=[20])).data["type"] == "lethal"
    assert (await click(old, SAVE, "Stun")).status == "refused"
    assert (await click(old, TRACK, "Keep both")).data["names"] == ["Adept 2"]
    await click(old, SEQUEL, "Undo")
    assert (await click(old, SEQUEL, "Delete Sequel")).title == "Deleted Sequel"
    await old.play('campaign use "Old Road"', GM, SEQUEL)
    assert await old.names(SEQUEL) == ["Wolf"]


async def test_forget_reaches_into_its_history(old):
    await old.play("forget confirm", OWNER, SAVE)
    await old.play("undo 7", GM, MM3E)
    rows = await old.store.database.read(*(Statement(f"SELECT * FROM {table}") for table in TABLES))
    assert str(OWNER) not in str(rows)


async def test_what_the_release_let_past_a_limit_is_kept_and_can_be_played(old_url, workers):
    key, number, _, body = TABLES["characters"][0]
    knight = json.loads(body) | {"damage": {"save": {"stun": 5_000_000}}}
    knight["effects"] = [{"name": f"curse {each}"} for each in range(40)]
    knight["sheet"]["defense"] = 10_000
    database = await released.open_with(old_url, migrations()[:1])
    sql = "UPDATE characters SET body = $1 WHERE campaign_id = $2 AND id = $3"
    await database.write([Statement(sql, (json.dumps(knight), key, number))])
    await database.close()
    async with Table(old_url, workers) as table:
        await table.play('heal Knight 1 stun\ncondition remove Knight: "curse 7"\ncharacter edit Knight will 2')
        sheet = await table.sheet("Knight")
        assert (sheet["hits"]["stun"], len(sheet["conditions"]), sheet["defense"]) == (4_999_999, 39, 10_000)
        assert "at most 20 conditions" in await table.refusal("condition add Knight: prone")


async def test_a_migration_that_is_killed_half_way_leaves_the_old_database(old_url, workers):
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-c", STALLED_MIGRATION, old_url, cwd=released.FOLDER.parents[2], stdout=asyncio.subprocess.PIPE
    )
    said = await process.stdout.readline()
    process.kill()
    await process.wait()
    assert said == b"half way\n"

    database = await released.open_with(old_url, migrations()[:1])
    found = await database.read(*(Statement(f"SELECT * FROM {table}") for table in TABLES))
    await database.close()
    assert list(map(set, found)) == [set(map(tuple, rows)) for rows in TABLES.values()]
    async with Table(old_url, workers) as table:
        assert_same_status(await status(table, SAVE), STATUSES[10][-1])


async def test_a_process_of_the_release_that_is_still_running_can_neither_write_nor_read(old_url, workers):
    running = await released.open_with(old_url, migrations()[:1])
    key, _, _, revision, *_ = TABLES["campaigns"][0]
    cached = Statement("UPDATE campaigns SET revision = 1 WHERE id = $1 AND revision = $2", (key, revision), "stale")
    try:
        async with Table(old_url, workers):
            assert await running.write([cached]) == "stale"
            with pytest.raises(StorageError):
                await running.read(Statement("SELECT setup FROM campaigns"))
    finally:
        await running.close()


@pytest.mark.parametrize("place", [SAVE, TRACK, MM3E], ids=["save", "track", "mm3e"])
async def test_its_exports_import_as_the_same_campaigns(old, place):
    await old.play("import", place=ELSEWHERE, file=(released.FOLDER / f"export-1-{place.channel}.json").read_bytes())
    assert_same_status(await status(old, ELSEWHERE), STATUSES[place.channel][-1])
    imported, migrated = [(await old.play("export", place=each)).file.content for each in (ELSEWHERE, place)]
    assert imported == migrated


async def test_its_csv_imports_as_the_same_sheets(table):
    await table.play("campaign system mm3e")
    await table.play("import", file=(released.FOLDER / "export-1-12.csv").read_bytes())
    unharmed = [each | {"conditions": [], "penalty": 0} for each in STATUSES[12][-1]["characters"]]
    assert_same_status(await status(table, SAVE), {"characters": unharmed})


async def test_invisible_characters_in_an_old_export_cost_no_character_weapon_or_condition(table):
    weapons = [{"name": name, "damage": "1d6"} for name in ("a\u200dxe", "axe", "\u3164")]
    twin = {"name": "An\u200dn", "toughness": 2, "weapons": weapons, "effects": [{"name": "\u3164"}]}
    document = json.loads((released.FOLDER / "export-1-11.json").read_bytes())
    await table.play("import", file=json.dumps(document | {"characters": [twin, {"name": "Ann", "toughness": 1}]}))
    renamed = await table.sheet("Ann (2)")
    assert ((await table.sheet("Ann"))["toughness"], renamed["toughness"]) == (1, 2)
    assert [weapon["name"] for weapon in renamed["weapons"]] == ["a\u200dxe (2)", "axe", "Unnamed"]
    await table.play('condition remove "Ann (2)": unnamed')
    assert (await table.sheet("Ann (2)"))["conditions"] == []
