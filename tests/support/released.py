"""What the release of format 1 wrote: the rows of a database, the buttons that it sent, and its exports.

Channel 10 plays `save` with a GM, 11 plays `track`, 12 plays `mm3e`, and 13 has deleted a campaign.
"""

import json
from pathlib import Path

from bot.storage.database import Statement
from bot.storage.location import is_postgres
from bot.storage.migrations import migrations
from bot.storage.sqlite import SqliteDatabase

FOLDER = Path(__file__).parents[1] / "storage" / "released"
_WRITTEN = json.loads((FOLDER / "database-1.json").read_text("utf-8"))
BUTTONS = _WRITTEN["buttons"]
TABLES = _WRITTEN["tables"] | {
    "questions": [[*row, upload and bytes.fromhex(upload)] for *row, upload in _WRITTEN["tables"]["questions"]]
}
# For each channel, the lines that can be undone, and /status before each of them and then after the last.
STEPS = {int(channel): lines for channel, lines in _WRITTEN["steps"].items()}
STATUSES = {int(channel): statuses for channel, statuses in _WRITTEN["statuses"].items()}
# Invisible characters neither make a name nor tell two apart in format 2.
_RENAMED = {"An\u200dn": "An\u200dn (2)", "\u3164": "Unnamed"}


async def open_with(url, steps):
    if not is_postgres(url):
        return await SqliteDatabase.open(Path(url), steps)
    from bot.storage.postgres import PostgresDatabase

    return await PostgresDatabase.open(url, steps)


async def write_database(url, version=1, tables=TABLES):
    database = await open_with(url, migrations()[:version])
    await database.write(
        [
            Statement(f"INSERT INTO {table} VALUES ({', '.join(f'${at + 1}' for at in range(len(row)))})", tuple(row))
            for table, rows in tables.items()
            for row in rows
        ]
    )
    await database.close()


def assert_same_status(status, released):
    """Keys may have been added since, but each of the release's holds what it did."""
    characters = [each | {"name": _RENAMED.get(each["name"], each["name"])} for each in released["characters"]]
    assert cut_to(status, released) == released | {"characters": characters}


def cut_to(value, model):
    if isinstance(value, dict) and isinstance(model, dict):
        return {key: cut_to(value[key], model[key]) for key in model if key in value} if model else value
    if isinstance(value, list) and isinstance(model, list) and len(value) == len(model):
        return list(map(cut_to, value, model))
    return value
