"""A d20 Armor Class, checked against its parts, since natural armor goes into Toughness."""

import re

from bot.formats.statblocks.creature import Creature
from bot.formats.statblocks.scanning import (
    FIGURE,
    brackets,
    doubtful,
    doubtful_toughness,
    number,
    split_outside,
    unbracketed,
)

_PART = re.compile(r"[+-] ?\d{1,4}\b")
_NATURAL = re.compile(r"(?i)([+-]? ?\d+) ?na(?:t|tural)?\.?(?: armou?r)?(?: bonus)?|natural(?: armou?r)? ([+-]\d+)")
_NAMES_NATURAL = re.compile(r"(?i)\bnat|\dnat|ural\b|\d ?na$")
_FLAT_FOOTED = re.compile(rf"(?i:flat[- ]{{0,2}}footed|\bff\b|\bflat(?=:? \d))(?: AC)?:? ?({FIGURE})?")
_TOUCH = re.compile(r"(?i)\btouch(?: AC)?:? (-?\d{1,4})\b")
_WORN = {
    "shield": re.compile(r"(?i)\b(?:shield(?! of)|buckler)\b"),
    "armor": re.compile(r"(?i)armou?r|mail\b|plate\b|\b(?:leather|hide|chain|padded|scale|splint|banded|bracers)"),
}
_CONDITIONAL = re.compile(r"(?i)\b(?:with|without|vs|against|when|while|if)\b")


def read_armor(creature: Creature, field: str) -> None:
    parts, plain = _parts(field), unbracketed(field)
    natural = _natural(creature, parts, plain)
    creature.set_bonus("natural", natural)
    figure = re.match(FIGURE, field)
    armor = number(figure[0]) if figure else None
    if armor is None:
        creature.leave_out(doubtful("AC or Defense", figure[0]) if figure else "AC or Defense (none found)")
        return
    creature.stats["ac"] = armor
    creature.set_bonus("dodge", max(_dodge(creature, armor, field, parts), 0))
    if touch := _TOUCH.search(plain) or _TOUCH.search(field):
        creature.stats["touch"] = int(touch[1])
    _read_worn(creature, parts)
    if re.search(r"\bor \d|\(\d+ \w", field):
        creature.leave_out("second AC")
    _check(creature, armor, natural, parts)


def _parts(field: str) -> list[str]:
    """The first bracket that lists bonuses. One such as `(21 with mage armor)` does not."""
    lists = (each.partition(";")[0] for each in brackets(field))
    listed = (each for each in lists if _PART.search(each) or "nat" in each.lower())
    found = next((each for each in listed if not _CONDITIONAL.search(each.partition(",")[0])), "")
    return split_outside(found, r",|^10 |(?<=[a-z]) (?=[+-]\d+ (?i:nat|dex|size|armou?r|shield|dodge|deflect))")


def _natural(creature: Creature, parts: list[str], plain: str) -> int:
    stated = [part for part in parts if _NAMES_NATURAL.search(part) and "amulet" not in part.lower()]
    if not parts and re.search(r"(?i)\bnatural\b", plain[:120]):  # its bracket is broken, or it has none
        stated = [part for part in re.split(r"[,;()]", plain[:120]) if "natural" in part.lower()]
    total = 0
    for part in stated:
        found = _NATURAL.fullmatch(unbracketed(part))
        if not found:
            raise doubtful_toughness(creature.name, part)
        total += number((found[1] or found[2]).strip()) or 0
    return total


def _read_worn(creature: Creature, parts: list[str]) -> None:
    for part in parts:
        key = next((key for key, words in _WORN.items() if words.search(part)), None)
        if key and not _NAMES_NATURAL.search(part) and (bonus := _PART.search(part)):
            creature.set_bonus(key, creature.stats.get(key, 0) + int(bonus[0].replace(" ", "")))


def _dodge(creature: Creature, armor: int, field: str, parts: list[str]) -> int:
    flat_footed = _FLAT_FOOTED.search(unbracketed(field)) or _FLAT_FOOTED.search(field)
    if flat_footed is None:  # 3.0 gives only the bonuses that would be lost
        return sum(int(bonus) for bonus in re.findall(r"(?i)\+ ?(\d{1,2}) (?:dex|dodge)", ", ".join(parts)))
    value = number(flat_footed[1]) if flat_footed[1] else armor
    if value is None:
        creature.leave_out(doubtful("flat-footed AC", flat_footed[1]))
        return 0
    creature.stats["flat-footed"] = value
    return armor - value


def _check(creature: Creature, armor: int, natural: int, parts: list[str]) -> None:
    total = 10 + sum(int(found[0].replace(" ", "")) for part in parts if (found := _PART.search(part)))
    worn = armor - creature.stats["touch"] if "touch" in creature.stats else None  # natural armor is part of this
    if parts and total != armor:
        if natural > max(armor if worn is None else worn, 0):
            raise doubtful_toughness(creature.name, f"+{natural} natural in AC {armor}")
        creature.remarks.append(f"AC {armor} is not the sum of its parts, {total}. Check it, and the natural armor.")
    elif not parts and not natural and worn:
        creature.remarks.append("The AC lists no parts, so I counted no natural armor.")
