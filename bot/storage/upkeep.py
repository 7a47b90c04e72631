"""Chores that belong to no command: purging, counting failed starts, and copying to another database."""

from collections.abc import Callable, Collection

from bot.storage.database import Database, Statement, StorageError

GRACE_SECONDS = 30 * 86_400
# Parents come before the tables that refer to them.
TABLES = {
    "campaigns": (
        "id, guild_id, channel_id, revision, last_entry, played_at, deleted_at, charter, encounter, d20s, open_rolls"
    ),
    "channels": "id, campaign_id",
    "characters": "campaign_id, id, name_key, body",
    "macros": "campaign_id, user_id, name, roll",
    "entries": "campaign_id, number, made_at, user_id, undone, body, undo",
    "members": "campaign_id, user_id",
    "questions": "id, campaign_id, user_id, expires_at, body, upload",
    "receipts": "id, expires_at",
    "departures": "guild_id, left_at",
    "counters": "name, value",
}
_ROWS_A_STATEMENT = 200


def _departure(guild: int, now: int) -> Statement:
    return Statement("INSERT INTO departures VALUES ($1, $2) ON CONFLICT DO NOTHING", (guild, now))


def _return(guild: int) -> Statement:
    return Statement("DELETE FROM departures WHERE guild_id = $1", (guild,))


async def note_departure(database: Database, guild: int, now: int) -> None:
    await database.write([_departure(guild, now)])


async def note_return(database: Database, guild: int) -> None:
    await database.write([_return(guild)])


async def purge_departed(database: Database, present: Collection[int], is_mine: Callable[[int], bool], now: int) -> int:
    """Delete the data of servers that removed the bot 30 days ago. Returns how many were purged.

    `present` is every server that Discord lists for this process, those in an outage included.
    Comparing with it also catches a removal, or a return, that happened while the bot was down.
    """
    stored, departures = await database.read(
        Statement("SELECT DISTINCT guild_id FROM campaigns WHERE guild_id IS NOT NULL"),
        Statement("SELECT guild_id, left_at FROM departures"),
    )
    left_at = {guild: when for guild, when in departures if is_mine(guild)}
    plan = [_return(guild) for guild in left_at if guild in present]
    plan += [_departure(key, now) for (key,) in stored if is_mine(key) and key not in present and key not in left_at]
    if plan:
        await database.write(plan)
    cutoff, purged = now - GRACE_SECONDS, 0
    for guild in (guild for guild, when in left_at.items() if guild not in present and when <= cutoff):
        # A server that has played since then is still served by someone, whatever the list says.
        still_gone = Statement(
            "DELETE FROM departures WHERE guild_id = $1 AND left_at <= $2 "
            "AND NOT EXISTS (SELECT 1 FROM campaigns WHERE guild_id = $1 AND played_at > $2)",
            (guild, cutoff),
            guard="in use",
        )
        purged += not await database.write(
            [still_gone, Statement("DELETE FROM campaigns WHERE guild_id = $1", (guild,))]
        )
    return purged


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
    [existing] = await target.read(Statement("SELECT 1 FROM campaigns LIMIT 1"))
    if existing:
        raise StorageError("The destination already holds campaigns, so nothing was copied: use an empty database.")
    contents = await source.read(*(Statement(f"SELECT {columns} FROM {table}") for table, columns in TABLES.items()))
    plan = [Statement(f"DELETE FROM {table}") for table in ("receipts", "departures", "counters")]
    for (table, columns), rows in zip(TABLES.items(), contents, strict=True):
        for start in range(0, len(rows), _ROWS_A_STATEMENT):
            chunk, width = rows[start : start + _ROWS_A_STATEMENT], len(rows[0])
            slots = (", ".join(f"${row * width + cell + 1}" for cell in range(width)) for row in range(len(chunk)))
            sql = f"INSERT INTO {table} ({columns}) VALUES ({'), ('.join(slots)})"
            plan.append(Statement(sql, tuple(cell for row in chunk for cell in row)))
    await target.write(plan)
    return {table: len(rows) for table, rows in zip(TABLES, contents, strict=True)}
