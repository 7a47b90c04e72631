"""Turns a command's change into SQL."""

import json
from collections.abc import Iterator

from bot.rules import limits
from bot.storage.changes import CampaignWrite, Change
from bot.storage.codec import to_text
from bot.storage.database import Statement
from bot.storage.entries import ChannelMove, Entry
from grammar.text import name_key

STALE, DUPLICATE, DOUBLE_CLICK = "stale", "duplicate", "double click"
LOG_LIMIT = 5_000
_TRIM_EVERY = 100
_RECEIPT_SECONDS = 3_600  # Discord forgets an interaction after 15 minutes
_CLICK_SECONDS = 2
_QUESTION_SECONDS = 7 * 86_400
_QUESTIONS_EACH = 5
_UPLOAD_BYTES_EACH = 2 * limits.FILE_BYTES  # in all of a user's questions, everywhere
_DELETED_KEPT = 5  # even in a channel that is full of campaigns


def campaign_at(channel: str, parent: str) -> str:
    """SQL for the campaign that a place plays, given the parameters that hold its two ids."""
    return (
        f"coalesce((SELECT campaign_id FROM channels WHERE id = {channel}), "
        f"(SELECT campaign_id FROM channels WHERE id = {parent}))"
    )


_RECEIPT = (
    "INSERT INTO receipts VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET expires_at = $2 WHERE receipts.expires_at < $3"
)
_ADVANCE = (
    "UPDATE campaigns SET revision = $3, last_entry = $4, played_at = coalesce($5, played_at), d20_tally = $6 "
    "WHERE id = $1 AND revision = $2"
)
_CLAIM_CHANNEL = "INSERT INTO channels VALUES ($1, $2) ON CONFLICT DO NOTHING"
_ADVANCE_HOME = f"{_ADVANCE} AND id = {campaign_at('$7', '$8')}"


def statements(change: Change, now: int) -> Iterator[Statement]:
    if change.interaction is not None:
        yield Statement(_RECEIPT, (change.interaction, now + _RECEIPT_SECONDS, now), DUPLICATE)
    if change.click is not None:
        yield Statement(_RECEIPT, (change.click, now + _CLICK_SECONDS, now), DOUBLE_CLICK)
    # Always locking campaigns in one order keeps two processes from deadlocking.
    for write in sorted(change.writes, key=lambda write: write.after.id):
        yield from _campaign(write, change, now)
        yield from _people(write)
        yield from _questions(write, now)
        yield from _characters(write)
        yield from _log(write)
    for move in change.moves:
        yield from _move(move)
    if change.library:
        yield from change.library.statements(STALE)
    for write in change.writes:
        if write.after.deleted != write.before.deleted or not write.before.revision:
            yield _drop_oldest_deleted(write.after.channel, write.after.id)


def _drop_oldest_deleted(channel: int, spared: int) -> Statement:
    """Deleted campaigns wait to be restored only in the room that the channel's others leave."""
    return Statement(
        "DELETE FROM campaigns WHERE id IN (SELECT id FROM "
        "(SELECT id, row_number() OVER (ORDER BY id = $2 DESC, deleted_at DESC) AS age FROM campaigns "
        f"WHERE channel_id = $1 AND deleted_at IS NOT NULL) AS deleted WHERE age > {_DELETED_KEPT} AND "
        f"age > {limits.CAMPAIGNS} - (SELECT count(*) FROM campaigns WHERE channel_id = $1 AND deleted_at IS NULL))",
        (channel, spared),
    )


def _move(move: ChannelMove) -> Iterator[Statement]:
    if move.before is not None:
        yield Statement("DELETE FROM channels WHERE id = $1 AND campaign_id = $2", (move.channel, move.before), STALE)
    if move.after is not None:
        yield Statement(_CLAIM_CHANNEL, (move.channel, move.after), STALE)


def _campaign(write: CampaignWrite, change: Change, now: int) -> Iterator[Statement]:
    before, after, place = write.before, write.after, change.place
    home = before is change.home
    progress = (after.revision, after.last_entry, now if write.is_play else None, to_text(after.d20s))
    if not before.revision:
        yield Statement(
            "INSERT INTO campaigns (id, guild_id, channel_id, charter, revision, last_entry, played_at, d20_tally) "
            "VALUES ($1, $2, $3, $4, $5, $6, $7, $8)",
            (after.id, before.guild, after.channel, to_text(before.charter), *progress),
        )
        if home:
            yield Statement(_CLAIM_CHANNEL, (place.root, after.id), STALE)
    elif home:
        yield Statement(_ADVANCE_HOME, (after.id, before.revision, *progress, place.channel, place.root), STALE)
    else:
        yield Statement(_ADVANCE, (after.id, before.revision, *progress), STALE)
    if after.charter is not before.charter:
        yield Statement("UPDATE campaigns SET charter = $2 WHERE id = $1", (after.id, to_text(after.charter)))
    if after.encounter is not before.encounter:
        encounter = to_text(after.encounter) if after.encounter else None
        yield Statement("UPDATE campaigns SET encounter = $2 WHERE id = $1", (after.id, encounter))
    if after.open_rolls is not before.open_rolls:
        yield Statement("UPDATE campaigns SET open_rolls = $2 WHERE id = $1", (after.id, to_text(after.open_rolls)))
    if after.guild != before.guild:
        yield Statement("UPDATE campaigns SET guild_id = $2 WHERE id = $1", (after.id, after.guild))
    if after.deleted != before.deleted:
        yield Statement(
            "UPDATE campaigns SET deleted_at = $2 WHERE id = $1", (after.id, now if after.deleted else None)
        )


def _characters(write: CampaignWrite) -> Iterator[Statement]:
    campaign, inserts = write.after.id, []
    for key in write.characters:
        old, new = write.before.characters.get(key), write.after.characters.get(key)
        if old and new and old.name == new.name:
            sql = "UPDATE characters SET body = $3 WHERE campaign_id = $1 AND id = $2"
            yield Statement(sql, (campaign, key, to_text(new)))
            continue
        if old:
            yield Statement("DELETE FROM characters WHERE campaign_id = $1 AND id = $2", (campaign, key))
        if new:
            row = (campaign, key, name_key(new.name), to_text(new))
            inserts.append(Statement("INSERT INTO characters VALUES ($1, $2, $3, $4)", row))
    yield from inserts  # last, so that a name can pass from one character to another


def _people(write: CampaignWrite) -> Iterator[Statement]:
    before, after = write.before, write.after
    if after.macros is not before.macros:
        for (user, name), _ in before.macros.items() - after.macros.items():
            sql = "DELETE FROM macros WHERE campaign_id = $1 AND user_id = $2 AND name = $3"
            yield Statement(sql, (after.id, user, name))
        for (user, name), roll in after.macros.items() - before.macros.items():
            yield Statement("INSERT INTO macros VALUES ($1, $2, $3, $4)", (after.id, user, name, roll))
    if after.members is not before.members:
        for user in after.members - before.members:
            yield Statement("INSERT INTO members VALUES ($1, $2)", (after.id, user))
        for user in before.members - after.members:
            yield Statement("DELETE FROM members WHERE campaign_id = $1 AND user_id = $2", (after.id, user))
            yield Statement("DELETE FROM questions WHERE campaign_id = $1 AND user_id = $2", (after.id, user))


def _log(write: CampaignWrite) -> Iterator[Statement]:
    campaign = write.after.id
    for entry in write.rewritten:
        sql = (
            "UPDATE entries SET undone = $3, user_id = $4, body = $5, undo = $6 WHERE campaign_id = $1 AND number = $2"
        )
        yield Statement(sql, (campaign, entry.number, int(entry.undone), *_entry_columns(entry)))
    for number in sorted({*write.undone} - {entry.number for entry in write.rewritten}):
        sql = "UPDATE entries SET undone = 1, undo = NULL WHERE campaign_id = $1 AND number = $2"
        yield Statement(sql, (campaign, number))
    if new := write.entry:
        yield Statement(
            "INSERT INTO entries (campaign_id, number, made_at, undone, user_id, body, undo) "
            "VALUES ($1, $2, $3, 0, $4, $5, $6)",
            (campaign, new.number, new.made_at, *_entry_columns(new)),
        )
        if new.number % _TRIM_EVERY == 0 and new.number > LOG_LIMIT:
            sql = "DELETE FROM entries WHERE campaign_id = $1 AND number <= $2"
            yield Statement(sql, (campaign, new.number - LOG_LIMIT))


def _entry_columns(entry: Entry) -> tuple[int | None, str, str | None]:
    return entry.user, to_text(entry.account), entry.undo


def _questions(write: CampaignWrite, now: int) -> Iterator[Statement]:
    if write.answered is not None:
        yield Statement("DELETE FROM questions WHERE id = $1", (write.answered,), STALE)
    if asked := write.asked:
        yield Statement(
            "DELETE FROM questions WHERE campaign_id = $1 AND user_id = $2 AND id NOT IN (SELECT id FROM questions "
            f"WHERE campaign_id = $1 AND user_id = $2 ORDER BY expires_at DESC LIMIT {_QUESTIONS_EACH - 1})",
            (write.after.id, asked.user),
        )
        body = json.dumps(
            {"command": asked.command, "lines": asked.lines, "names": asked.names, "file": asked.upload_name}
        )
        yield Statement(
            "INSERT INTO questions VALUES ($1, $2, $3, $4, $5, $6)",
            (asked.id, write.after.id, asked.user, now + _QUESTION_SECONDS, body, asked.upload),
        )
        if asked.upload:
            yield _drop_oldest_uploads(asked.user, asked.id)


def _drop_oldest_uploads(user: int, spared: int) -> Statement:
    return Statement(
        "DELETE FROM questions WHERE id IN (SELECT id FROM "
        "(SELECT id, sum(length(upload)) OVER (ORDER BY id = $2 DESC, expires_at DESC, id) AS held FROM questions "
        "WHERE campaign_id IN (SELECT campaign_id FROM members WHERE user_id = $1) AND user_id = $1 "
        f"AND upload IS NOT NULL) AS uploads WHERE held > {_UPLOAD_BYTES_EACH})",
        (user, spared),
    )
