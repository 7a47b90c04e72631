"""Chores that belong to no command: purging what has expired, counting failed starts, and copying a database."""

from bot.storage.database import Database, Statement, StorageError

GRACE_SECONDS = 30 * 86_400
# Parents come before the tables that refer to them.
TABLES = {
    "campaigns": (
        "id, guild_id, channel_id, revision, last_entry, played_at, deleted_at, charter, encounter, d20_tally, "
        "open_rolls, warned_at"
    ),
    "channels": "id, campaign_id",
    "characters": "campaign_id, id, name_key, body",
    "macros": "campaign_id, user_id, name, roll",
    "entries": "campaign_id, number, made_at, user_id, undone, body, undo",
    "members": "campaign_id, user_id",
    "library": "user_id, name_key, name, body",
    "questions": "id, campaign_id, user_id, expires_at, body, upload",
    "trackers": "campaign_id, fight, channel_id, message_id",
    "receipts": "id, expires_at",
    "servers": "id, left_at",
    "counters": "name, value",
}
_ROWS_A_STATEMENT = 200


async def purge_expired(database: Database, now: int) -> None:
    await database.write(
        [
            Statement("DELETE FROM receipts WHERE expires_at < $1", (now,)),
            Statement("DELETE FROM questions WHERE expires_at < $1", (now,)),
            Statement("DELETE FROM campaigns WHERE deleted_at <= $1", (now - GRACE_SECONDS,)),
        ]
    )


async def counter(database: Database, name: str) -> int:
    [rows] = await database.read(Statement("SELECT value FROM counters WHERE name = $1", (name,)))
    return int(rows[0][0]) if rows else 0


async def set_counter(database: Database, name: str, value: int) -> None:
    sql = "INSERT INTO counters VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = $2"
    await database.write([Statement(sql, (name, value))])


async def copy(source: Database, target: Database) -> dict[str, int]:
    """Copy everything, as of one moment and in one transaction. Returns the rows in each table."""
    [existing] = await target.read(Statement("SELECT 1 FROM campaigns UNION ALL SELECT 1 FROM library LIMIT 1"))
    if existing:
        raise StorageError("The destination already holds campaigns, so nothing was copied: use an empty database.")
    contents = await source.read(*(Statement(f"SELECT {columns} FROM {table}") for table, columns in TABLES.items()))
    plan = [Statement(f"DELETE FROM {table}") for table in ("receipts", "servers", "counters")]
    for (table, columns), rows in zip(TABLES.items(), contents, strict=True):
        for start in range(0, len(rows), _ROWS_A_STATEMENT):
            chunk, width = rows[start : start + _ROWS_A_STATEMENT], len(rows[0])
            slots = (", ".join(f"${row * width + cell + 1}" for cell in range(width)) for row in range(len(chunk)))
            sql = f"INSERT INTO {table} ({columns}) VALUES ({'), ('.join(slots)})"
            plan.append(Statement(sql, tuple(cell for row in chunk for cell in row)))
    await target.write(plan)
    return {table: len(rows) for table, rows in zip(TABLES, contents, strict=True)}
