"""The purge of campaigns that nobody plays, for a host who has set PURGE_IDLE_DAYS.

A channel is warned first, and loses nothing until its warning is two weeks old. So turning the setting on, lowering
it, or a jump of the clock deletes nothing at once. A warning lapses after four weeks, so one that was given before
the bot was down, or before someone played, is given again. What is deleted can be restored for 30 days, as ever.
"""

from collections import defaultdict
from collections.abc import Awaitable, Callable
from typing import NamedTuple

from bot.rules.state import CampaignSettings
from bot.storage.codec import from_text
from bot.storage.database import Database, Statement

WARNING_DAYS = 14
_DAY = 86_400
_LAPSE_DAYS = 2 * WARNING_DAYS  # under the least that PURGE_IDLE_DAYS may be, so that no warning outlasts a game
_CHANNELS_A_SWEEP = 100  # for each of the two steps; Discord bans an address whose messages are refused in bulk
# A table that still meets keeps the campaigns that it has put aside. Channel 0 is the host's own terminal.
_IDLE = (
    "deleted_at IS NULL AND played_at <= $1 AND channel_id <> 0 "
    "AND NOT EXISTS (SELECT 1 FROM campaigns AS other WHERE other.channel_id = campaigns.channel_id "
    "AND other.played_at > $1) "
    "AND NOT EXISTS (SELECT 1 FROM channels JOIN campaigns AS other ON other.id = channels.campaign_id "
    "WHERE channels.id = campaigns.channel_id AND other.played_at > $1)"
)
_UNWARNED = f"{_IDLE} AND coalesce(warned_at, 0) <= $2"
_DUE = f"{_IDLE} AND warned_at > $2 AND warned_at <= $3"


class IdleChannel(NamedTuple):
    id: int
    campaigns: dict[int, str]  # their names, by id


Tell = Callable[[IdleChannel], Awaitable[None]]


async def warn_idle(database: Database, days: int, now: int, is_mine: Callable[[int], bool], warn: Tell) -> int:
    """Returns how many campaigns were warned. One whose `warn` raises is left for the next sweep."""
    times = (now - (days - WARNING_DAYS) * _DAY, now - _LAPSE_DAYS * _DAY)
    channels = await _channels(database, _UNWARNED, times, is_mine)
    for channel in channels:
        await warn(channel)
        sql = "UPDATE campaigns SET warned_at = $2 WHERE id = $1"
        await database.write([Statement(sql, (key, now)) for key in sorted(channel.campaigns)])
    return sum(len(each.campaigns) for each in channels)


async def delete_idle(database: Database, days: int, now: int, is_mine: Callable[[int], bool], tell: Tell) -> int:
    """Returns how many campaigns were deleted. The write looks again, in case someone has just played."""
    times, deleted = (now - days * _DAY, now - _LAPSE_DAYS * _DAY, now - WARNING_DAYS * _DAY), 0
    sql = f"UPDATE campaigns SET deleted_at = $5, revision = revision + 1 WHERE id = $4 AND {_DUE}"
    for channel in await _channels(database, _DUE, times, is_mine):
        keys = sorted(channel.campaigns)
        plan = [Statement(sql, (*times, key, now), guard="in use") for key in keys]
        plan += [Statement("DELETE FROM channels WHERE campaign_id = $1", (key,)) for key in keys]
        if not await database.write(plan):
            deleted += len(keys)
            await tell(channel)
    return deleted


async def _channels(
    database: Database, which: str, times: tuple[int, ...], is_mine: Callable[[int], bool]
) -> list[IdleChannel]:
    sql = f"SELECT id, guild_id, channel_id, charter FROM campaigns WHERE {which} ORDER BY played_at, id"
    [rows] = await database.read(Statement(sql, times))
    found: defaultdict[int, dict[int, str]] = defaultdict(dict)
    for key, guild, channel, charter in rows:
        if is_mine(guild or 0) and (channel in found or len(found) < _CHANNELS_A_SWEEP):  # shard 0 has direct messages
            found[channel][key] = from_text(CampaignSettings, charter).name
    return [IdleChannel(*each) for each in found.items()]
