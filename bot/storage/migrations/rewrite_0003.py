"""Gives stored attacks their tags. Once released, this must never change."""

import json
from collections.abc import Generator
from typing import NamedTuple

from bot.storage.database import Row, Statement
from bot.upgrades import format2

_ROWS_AT_ONCE = 50  # an undo record can run to megabytes


class _Column(NamedTuple):
    """A column of JSON that can hold attacks. Its table's key is `owner` and `key`."""

    table: str
    name: str
    owner: str
    key: str
    first_key: int | str = 0


_COLUMNS = (
    _Column("characters", "body", "campaign_id", "id"),
    _Column("entries", "undo", "campaign_id", "number"),
    _Column("campaigns", "open_rolls", "id", "channel_id"),
    _Column("library", "body", "user_id", "name_key", ""),
)


def rewrite() -> Generator[Statement, list[Row], None]:
    reductions = set[str]()  # of every campaign, because a library's weapons can be brought to any
    for column in _COLUMNS:
        rows: list[Row] = []
        while rows := (yield _page_after(rows, column, "bypass")):
            reductions.update(*(format2.reduction_words(json.loads(text)) for _, _, text in rows))
    criticals = {}
    for key, text in (yield Statement("SELECT id, charter FROM campaigns")):
        charter = json.loads(text)
        own_rules = json.loads(charter.get("own_rules") or "{}")
        criticals[key] = format2.critical_of(charter.get("system"), charter.get("options"), own_rules)
    for column in _COLUMNS:
        update = f"UPDATE {column.table} SET {column.name} = $3 WHERE {column.owner} = $1 AND {column.key} = $2"
        while rows := (yield _page_after(rows, column, "effects")):
            for owner, key, text in rows:
                stored = json.loads(text)
                format2.upgrade(stored, reductions, criticals.get(owner, 0))
                yield Statement(update, (owner, key, json.dumps(stored, separators=(",", ":"), ensure_ascii=False)))


def _page_after(last_page: list[Row], column: _Column, json_key: str) -> Statement:
    """The next rows that hold a key."""
    keys = f"{column.owner}, {column.key}"
    after = last_page[-1][:2] if last_page else (-1, column.first_key)
    return Statement(
        f"SELECT {keys}, {column.name} FROM {column.table} WHERE ({keys}) > ($1, $2) AND {column.name} LIKE $3 "
        f"ORDER BY {keys} LIMIT {_ROWS_AT_ONCE}",
        (*after, f'%"{json_key}"%'),
    )
