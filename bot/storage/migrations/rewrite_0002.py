"""Rewrites format 1's JSON as format 2's, a campaign at a time. Once released, this must never change."""

import json
import re
from collections.abc import Generator
from typing import Any

from bot.storage.database import Row, Statement
from bot.upgrades import format1
from grammar.text import name_key

Json = dict[str, Any]
_Steps = Generator[Statement, list[Row], None]
_ENTRIES_AT_ONCE = 50  # an old undo record can run to megabytes


def rewrite() -> _Steps:
    for (key,) in (yield Statement("SELECT id FROM campaigns")):
        [(setup, d20s)] = yield Statement("SELECT charter, d20s FROM campaigns WHERE id = $1", (key,))
        setup, tally = json.loads(setup), json.loads(d20s)
        yield from _characters(key)
        yield from _mentions(key)
        chances: list[Json] = []
        yield from _entries(key, setup["gms"], chances)
        if not setup["gms"]:
            tally = {"open": tally["open"], "sealed": tally["secret"]}
        yield Statement(
            "UPDATE campaigns SET charter = $2, open_rolls = $3, d20s = $4 WHERE id = $1",
            (key, _text(_charter(setup)), _text({"owed": _owed(setup), "chances": chances}), _text(tally)),
        )


def _text(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)


def _mentions(campaign: int) -> _Steps:
    """Format 1 did not count someone who was only mentioned as a member, so `/forget` would never look here."""
    users = set()
    for table, column in (("entries", "body"), ("characters", "body"), ("macros", "roll"), ("questions", "body")):
        sql = f"SELECT {column} FROM {table} WHERE campaign_id = $1 AND {column} LIKE $2"
        for (text,) in (yield Statement(sql, (campaign, "%<@%"))):
            users |= {int(digits) for digits in re.findall(r"<@!?([0-9]{9,19})>", text) if int(digits) < 2**63}
    for user in sorted(users):
        yield Statement("INSERT INTO members VALUES ($1, $2) ON CONFLICT DO NOTHING", (campaign, user))


def _characters(campaign: int) -> _Steps:
    rows = yield Statement("SELECT body FROM characters WHERE campaign_id = $1 ORDER BY id", (campaign,))
    yield Statement("DELETE FROM characters WHERE campaign_id = $1", (campaign,))
    for character in format1.renamed([_character(json.loads(body)) for (body,) in rows]):
        row = (campaign, character["id"], name_key(character["name"]), _text(character))
        yield Statement("INSERT INTO characters VALUES ($1, $2, $3, $4)", row)


def _character(old: Json) -> Json:
    kept = {key: old[key] for key in ("id", "name", "owner", "hidden", "offstage")}
    return kept | {"sheet": format1.sheet(old["sheet"]), "conditions": format1.conditions(old)}


def _charter(setup: Json) -> Json:
    return {key: setup[key] for key in ("name", "system", "options", "gms")}


def _owed(setup: Json) -> list[Json]:
    return [
        {"task": format1.blow(save["blow"]), "batch": save["id"]}
        | {key: save[key] for key in ("id", "target", "attacker", "secret")}
        for save in setup["pending"]
    ]


def _chance(old: Json) -> Json:
    face = min(max(old["face"], 1), 20)  # an entered total could stand for any number
    return {
        "id": old["entry"],
        "character": old["before"]["id"],
        "task": format1.blow(old["blow"]),
        "dice": [{"face": face, "boost": old["face"] - face}],
        "failed": 0,
        "before": format1.conditions(old["before"]),
        "other": old["attacker"],
        "secret": old["secret"],
    }


def _entries(campaign: int, gms: list[int], chances: list[Json]) -> _Steps:
    """Format 1 kept the open rerolls in the latest undo record. Afterwards, `chances` holds them."""
    sql = "SELECT number, body, undo FROM entries WHERE campaign_id = $1 AND number > $2 ORDER BY number LIMIT $3"
    last = 0
    while rows := (yield Statement(sql, (campaign, last, _ENTRIES_AT_ONCE))):
        for last, body, undo in rows:
            text, old = json.loads(body), undo and json.loads(undo)
            if text["again"] is not None and text["details"] is not None:
                text["readers"] = gms
            if old:
                undo = _text(_undo(old, chances))
                chances[:] = [_chance(each) for each in old["chances"]]
            row = (campaign, last, _text(text), undo)
            yield Statement("UPDATE entries SET body = $3, undo = $4 WHERE campaign_id = $1 AND number = $2", row)


def _undo(old: Json, chances_before: list[Json]) -> Json:
    """A patch that sets whole values, since that is all that format 1 kept."""
    patch: Json = {"characters": {str(key): [_character(each)] if each else [] for key, each in old["characters"]}}
    if old["chances"] or chances_before:
        patch["open_rolls"] = {"chances": [list(chances_before)]}
    if old["setup"]:
        patch["charter"] = [_charter(old["setup"])]
        patch.setdefault("open_rolls", {})["owed"] = [_owed(old["setup"])]
    if old["encounter"]:
        patch["encounter"] = old["encounter"] if old["encounter"][0] else []
    for user, name, roll in old["macros"]:
        patch.setdefault("macros", {}).setdefault(str(user), {})[name] = [] if roll is None else [roll]
    moves = [{"channel": channel, "before": before} for channel, before in old["bindings"]]
    return {"patch": patch, "moves": moves, "created": old["created"], "deleted": old["deleted"]}
