"""Myth-Weavers' JSON for a 3.5 or Pathfinder sheet: one flat object of whatever the player typed."""

import json
import re
from contextlib import suppress

from bot.formats.builders.totals import Totals, Weapon, creature_of
from bot.formats.imported import Imported
from bot.formats.statblocks import imported_from
from bot.formats.statblocks.build import ABILITIES
from grammar.refusal import Refusal

_KEYS = {
    "fort": "Fort", "ref": "Reflex", "will": "Will", "initiative": "Init", "ac": "AC", "touch": "ACTouch",
    "flat-footed": "ACFlat", "natural": "ACNat", "armor": "ACArmor", "shield": "ACShield", "level": "Level",
    "caster level": "CasterLevel", "bab": "MABBase", "cmb": "CMB", "cmd": "CMD", "sr": "SpellResist",
}  # fmt: skip
_MARKS = {"_meta_sheet_data_version", "ACTouch"}
_WRAPPERS = ("sheetdata", "sheet_data", "jsondata", "data")  # from the outside in
# What a blank sheet has in its boxes.
_PLACEHOLDER = re.compile(r"(?i)(?:caster )?level|bab|size|\w+ total attack|weapon ?\d|1d0|(?:dr )?0(?:/\S*)|none|n/a")


def sheet_in(document: object) -> dict[str, object] | None:
    for key in _WRAPPERS:
        document = document.get(key, document) if isinstance(document, dict) else document
        with suppress(ValueError, RecursionError):
            document = json.loads(document) if isinstance(document, str) else document
    return document if isinstance(document, dict) and document.keys() & _MARKS else None


def read(sheet: dict[str, object]) -> Imported:
    if not sheet.keys() & {"ACTouch", "ACFlat", "ACNat"}:
        raise Refusal("That Myth-Weavers sheet is not for 3.5 or Pathfinder. Type its totals into /character add.")
    boxes = {key: text for key, value in sheet.items() if not _PLACEHOLDER.fullmatch(text := _text(value))}
    figures = {stat: boxes.get(key, "") for stat, key in _KEYS.items()}
    figures["caster level"] = figures["caster level"].removeprefix("CL")
    # The sheet's totals follow a temporary score, if it has one.
    figures |= {key: boxes.get(f"{key.title()}Temp") or boxes.get(key.title(), "") for key in ABILITIES}
    totals = Totals(boxes.get("Name", ""), figures, boxes.get("Size", ""), [], _weapons(boxes), _skills(boxes))
    reduction = boxes.get("DamageRed", "").strip("-— ")
    if reduction != "0":
        totals.qualities = [f"DR {reduction}" if reduction[:1].isdigit() else reduction]
    return imported_from("a Myth-Weavers sheet", [creature_of(totals)])


def _text(value: object) -> str:
    return str(value).strip() if isinstance(value, str | int | float) else ""


def _weapons(boxes: dict[str, str]) -> list[Weapon]:
    weapons = []
    for slot in range(1, 10):
        name, bonuses, damage, critical, forms = (
            boxes.get(f"Weapon{slot}{box}", "") for box in ("", "AB", "Damage", "Crit", "Type")
        )
        if name or damage:
            weapons.append(Weapon(name, bonuses, damage, critical, forms))
    return weapons


def _skills(boxes: dict[str, str]) -> list[tuple[str, str]]:
    rows = sorted(key for key in boxes if re.fullmatch(r"Skill\d\d", key) and boxes[key])
    rows.sort(key=lambda key: boxes.get(f"{key}Rank", "") in ("", "0"))
    return [(boxes[key], boxes.get(f"{key}Mod", "")) for key in rows]
