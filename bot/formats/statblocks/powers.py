"""What the games that state Toughness add to it: Impervious, Defensive Roll, Regeneration, and being a minion."""

import re

from bot.formats.statblocks.blocks import Block
from bot.formats.statblocks.creature import Creature
from bot.formats.statblocks.scanning import Fields, flat

_IMPERVIOUS = re.compile(
    r"(?i)\bimpervious(?: toughness| protection| force field)?:? \[?\+?(\d{1,2})\b(?! ?(?:points|pp))"
    r"|\b(?:protection|force field) (\d{1,2})\b[^.•:]{0,30}?[,;(] ?(?:extras?: )?impervious(?= ?(?:[,;).•]|$))"
    r"|\b(?:protection|force field) (\d{1,2}) \(extras?: impervious(?= ?[,;)])"
)


def read_protections(creature: Creature, block: Block, sections: Fields) -> None:
    powers, feats = (flat(" ; ".join(sections.every(key))) for key in ("powers", "feats"))
    _read_impervious(creature, block, powers or flat(block.text))
    _read_defensive_roll(creature, block, f"{feats} {powers}")
    if regeneration := re.search(r"(?i)\bregeneration (\d{1,2})\b", powers):
        creature.set_bonus("regeneration", int(regeneration[1]))
    elif elsewhere := re.search(r"(?i)\bregeneration\s\d{1,2}\b", block.text):
        creature.leave_out(f"{flat(elsewhere[0])}, which is not under Powers")
    if points := re.search(r"(?i)\bhero(?: points?)?: ?(\d{1,2})\b|\bhero points? (\d{1,2})\b", block.text):
        creature.set_bonus("hero", int(points[1] or points[2]))
    if re.search(r"(?i)\bevasion\b", feats):
        creature.flags.add("evasion")
    if re.search(r"(?i)\bminions?\b(?! \d)|\bMR ?\d", block.heading + _opening(block.text)):
        creature.flags.add("minion")


def _opening(text: str) -> str:
    """The rest of the name's line, and the next that is not blank."""
    return "\n".join(re.split(r"\n+", text[:200])[:2])[:80]


def _read_impervious(creature: Creature, block: Block, powers: str) -> None:
    """A note beside Toughness is the total. Without one, the powers must agree."""
    note = flat(block.saves["toughness"].note)
    beside = re.search(r"(?i)(\d{1,2}) impervious|impervious:? \+?(\d{1,2})\b|^\(impervious\)", note)
    if beside:
        ranks = {int(beside[1] or beside[2] or creature.stats["toughness"])}
    else:
        ranks = {int("".join(found)) for found in _IMPERVIOUS.findall(powers)}
    if len(ranks) == 1:
        creature.set_bonus("impervious", max(ranks.pop(), 0))
    elif ranks or re.search(r"\bImpervious\b|(?i:[,;(\d]\s?impervious|impervious\s(?:\+?\d|tough|prot))", block.text):
        creature.leave_out("Impervious, whose rank I could not tell")


def _read_defensive_roll(creature: Creature, block: Block, feats: str) -> None:
    save = block.saves["toughness"]
    lower = re.match(r"/([+-]?\d{1,3})", save.others) or re.search(r"(?i)([+-]?\d{1,3}) (?:with|flat)", save.note)
    lost = creature.stats["toughness"] - int(lower[1]) if lower else 0
    feat = re.search(r"(?i)\bdefensive roll\b(?: \(?(\d{1,2})\b)?", feats)
    if lost > 0 and "defensive roll" in flat(save.note).lower():
        creature.set_bonus("defensive roll", lost)
    elif feat:
        creature.set_bonus("defensive roll", int(feat[1] or 1))
    elif lost > 0 and re.search(r"(?i)without\sdefensive\sroll", block.text):
        creature.set_bonus("defensive roll", lost)
    if lower and lost != creature.stats.get("defensive roll", 0):
        creature.leave_out(f"second Toughness, {lower[1]}")
