"""Gives stored attacks their tags and effects, and campaigns the defaults that they played.

Once released, this must never change.
"""

import json
from collections.abc import Generator
from typing import Any, NamedTuple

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
    charters = {key: json.loads(text) for key, text in (yield Statement("SELECT id, charter FROM campaigns"))}
    criticals = {}
    for key, charter in charters.items():
        own_rules = json.loads(charter.get("own_rules") or "{}")
        criticals[key] = format2.critical_of(charter.get("system"), charter.get("options"), own_rules)
    for column in _COLUMNS:
        update = f"UPDATE {column.table} SET {column.name} = $3 WHERE {column.owner} = $1 AND {column.key} = $2"
        while rows := (yield _page_after(rows, column, "effects", "modifiers")):
            for owner, key, text in rows:
                stored = json.loads(text)
                format2.upgrade(stored, reductions, criticals.get(owner, 0))
                yield Statement(update, (owner, key, _text(stored)))
    yield from _keep_defaults(charters)


def _keep_defaults(charters: dict[int, dict[str, Any]]) -> Generator[Statement, list[Row], None]:
    patches: list[tuple[int, int, dict[str, Any]]] = []
    rows: list[Row] = []
    while rows := (yield _page_after(rows, _COLUMNS[1], "charter")):
        patches += [(owner, key, json.loads(text)["patch"].get("charter", {})) for owner, key, text in rows]
    systems = {key: [charter.get("system", "save")] for key, charter in charters.items()}
    for owner, _, patch in patches:
        systems[owner] += (patch["system"] or ["save"]) if "system" in patch else []
    defaults = {key: format2.old_defaults(each) for key, each in systems.items()}
    for key, charter in charters.items():
        if defaults[key]:
            kept = charter | {"options": defaults[key] | charter.get("options", {})}
            yield Statement("UPDATE campaigns SET charter = $2 WHERE id = $1", (key, _text(kept)))
    where = "WHERE campaign_id = $1 AND number = $2"
    for owner, number, patch in patches:
        if "options" in patch and defaults[owner]:
            [(text,)] = yield Statement(f"SELECT undo FROM entries {where}", (owner, number))
            undo = json.loads(text)
            undo["patch"]["charter"] = format2.with_defaults(patch, defaults[owner])
            yield Statement(f"UPDATE entries SET undo = $3 {where}", (owner, number, _text(undo)))


def _text(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)


def _page_after(last_page: list[Row], column: _Column, *json_keys: str) -> Statement:
    """The next rows that hold one of some keys."""
    keys = f"{column.owner}, {column.key}"
    after = last_page[-1][:2] if last_page else (-1, column.first_key)
    holds = " OR ".join(f"{column.name} LIKE ${place}" for place in range(3, 3 + len(json_keys)))
    return Statement(
        f"SELECT {keys}, {column.name} FROM {column.table} WHERE ({keys}) > ($1, $2) AND ({holds}) "
        f"ORDER BY {keys} LIMIT {_ROWS_AT_ONCE}",
        (*after, *(f'%"{each}"%' for each in json_keys)),
    )
