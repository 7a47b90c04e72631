"""Where each campaign's tracker is. This is no part of the game, so it has no revision and no undo."""

from typing import NamedTuple

from bot.storage.database import Database, Statement


class TrackerPost(NamedTuple):
    fight: int
    channel: int
    message: int | None  # None once someone has deleted it


async def find_tracker(database: Database, campaign: int) -> TrackerPost | None:
    sql = "SELECT fight, channel_id, message_id FROM trackers WHERE campaign_id = $1"
    [rows] = await database.read(Statement(sql, (campaign,)))
    return TrackerPost(*rows[0]) if rows else None


async def keep_tracker(database: Database, campaign: int, post: TrackerPost | None) -> None:
    plan = [Statement("DELETE FROM trackers WHERE campaign_id = $1", (campaign,))]
    plan += [Statement("INSERT INTO trackers VALUES ($1, $2, $3, $4)", (campaign, *post))] if post else []
    await database.write(plan)
