"""Servers that have removed the bot, and the purge of their data.

A server can install the commands without the bot user. It plays, and Discord never lists it. So being
absent from the list counts as a removal only for a server that was once on it, and has not played since.
"""

from collections.abc import Callable, Collection

from bot.storage.database import Database, Statement
from bot.storage.upkeep import GRACE_SECONDS

_AT_ONCE = 100
_PLAYED_SINCE = "EXISTS (SELECT 1 FROM campaigns WHERE guild_id = $1 AND played_at > $2)"


def _presence(guild: int) -> Statement:
    return Statement("INSERT INTO servers VALUES ($1, NULL) ON CONFLICT (id) DO UPDATE SET left_at = NULL", (guild,))


def _departure(guild: int, now: int) -> Statement:
    return Statement("INSERT INTO servers VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET left_at = $2", (guild, now))


async def note_presence(database: Database, guild: int) -> None:
    await database.write([_presence(guild)])


async def note_departure(database: Database, guild: int, now: int) -> None:
    await database.write([_departure(guild, now)])


async def purge_departed(database: Database, present: Collection[int], is_mine: Callable[[int], bool], now: int) -> int:
    """Delete the data of servers that removed the bot 30 days ago. Returns how many were purged.

    `present` is every server that Discord lists for this process, those in an outage included.
    Comparing with it also catches a removal, or a return, that happened while the bot was down.
    """
    [rows] = await database.read(Statement("SELECT id, left_at FROM servers"))
    staying = {guild for guild, left_at in rows if left_at is None}
    absent = {guild: left_at for guild, left_at in rows if guild not in present and is_mine(guild)}
    plan = [_presence(guild) for guild in present if guild not in staying]
    plan += [_departure(guild, now) for guild, left_at in absent.items() if left_at is None]
    for start in range(0, len(plan), _AT_ONCE):
        await database.write(plan[start : start + _AT_ONCE])
    due = {guild: left_at for guild, left_at in absent.items() if left_at and left_at <= now - GRACE_SECONDS}
    return sum([await _purge(database, guild, left_at) for guild, left_at in due.items()])


async def _purge(database: Database, guild: int, left_at: int) -> bool:
    strike_off = "DELETE FROM servers WHERE id = $1 AND left_at = $2"
    refused = await database.write(
        [
            Statement(f"{strike_off} AND NOT {_PLAYED_SINCE}", (guild, left_at), guard="in use"),
            Statement("DELETE FROM campaigns WHERE guild_id = $1", (guild,)),
        ]
    )
    if refused:  # it kept the commands without the bot user, and is now like any other such server
        await database.write([Statement(strike_off, (guild, left_at))])
    return not refused
