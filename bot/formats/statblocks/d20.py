"""The d20 layouts: 3.5, 3.0, Modern and Pathfinder. They share their figures, and differ in how attacks are listed."""

import re

from bot.formats import games
from bot.formats.statblocks.armor import read_armor
from bot.formats.statblocks.blocks import Block
from bot.formats.statblocks.build import read_build, read_skills
from bot.formats.statblocks.creature import Creature
from bot.formats.statblocks.d20_arsenal import arm, described_riders
from bot.formats.statblocks.d20_attacks import Listed, listed_attacks, with_brackets, with_damage_line
from bot.formats.statblocks.labels import D20_LABELS
from bot.formats.statblocks.qualities import name_unread, read_qualities, read_traits
from bot.formats.statblocks.saves import SEVERAL, read_saves
from bot.formats.statblocks.scanning import FIGURE, Fields, flat, read_initiative
from bot.formats.statblocks.special_attacks import name_unplayed, read_special_attacks
from grammar.refusal import Refusal

_DAMAGE_LINE = r"[^.(]{0,80}?\d"
_AN_ATTACK = re.compile(r"(?i)[^.]{0,80}?[+-] ?\d+(?:\s(?:melee|ranged|touch|each))*\s?\(\d")
# With no label, an attack is known by its shape, and its name by the punctuation before it.
_UNLABELLED = re.compile(
    r"(?m)(?:^|(?<=[,;.\t])|(?<=\) or)|(?<=\) and)) *((?:\+?\d ){0,2}(?:[A-Za-z'-]+ ){1,4}(?:\([^()]{1,40}\) )?"
    r"[+-]\d+(?:/[+-]\d+)*(?: melee| ranged| touch)* ?\(\d+d\d[^()]{0,100}\))"
)
_DICE_AFTER_HP = re.compile(r"^[\d/]+(?: each)? ?\(([^()]{1,100})\)")
_EXTRAORDINARY = re.compile(r"(?m)^([A-Za-z ]{1,30}) \(Ex\)")  # the heading of a rule under the block
_RUN_IN_OR = re.compile(r"(?<=\) )or(?!c\b|cish|b\b|bs\b|din|[nig])([a-z]{3,})")


def fits(block: Block) -> bool:
    """Whether Toughness must be worked out. In a block with hit points or Armor Class, any Toughness is the feat."""
    if "toughness" not in block.saves:
        return not block.saves.keys() & {"dodge", "parry"}
    is_d20 = re.search(r"(?i)\b(?:hit\sdice|armou?r\sclass|(?-i:HD|hp|AC))[:\s]+\d", block.text)
    return bool(is_d20) and "parry" not in block.saves and ("fort" in block.saves or "Feats" in block.text)


def read(block: Block) -> Creature:
    fields = Fields(block.text, D20_LABELS)
    if all(sum(bool(re.match(FIGURE, body)) for body in fields.every(key)) > 1 for key in ("initiative", "armor")):
        raise Refusal(SEVERAL)
    creature = Creature(block.name, _layout(fields), _rating(block, fields))
    read_saves(creature, {key: save for key, save in block.saves.items() if key in ("fort", "ref", "will")}, "fort")
    read_armor(creature, fields.first("armor", FIGURE) or fields.first("defense", FIGURE))
    read_initiative(creature, fields.first("initiative", FIGURE))
    hit_dice = fields.first("dice").partition(";")[0][:80] or "".join(_DICE_AFTER_HP.findall(fields.first("hp")))
    read_build(creature, block.text, hit_dice)
    creature.riders = described_riders(block.text)
    arm(creature, *_attacks(creature, fields, block.text))
    read_special_attacks(creature, fields.first("special"))
    defenses = [body for body in fields.every("hp", "saves") if body][:2]
    qualities = "; ".join(map(flat, fields.every("qualities")[:3]))
    read_qualities(creature, "; ".join([*map(flat, defenses), qualities]))
    read_traits(creature, "; ".join([fields.first("special"), *_EXTRAORDINARY.findall(block.text)]))
    name_unread(creature, block.text)
    after_saves = re.findall(r"\bImmune [^;]*", "; ".join(map(flat, defenses)))
    name_unplayed(creature, "; ".join([*after_saves, qualities, flat(fields.first("aura"))]))
    read_skills(creature, fields.first("skills"))
    read_skills(creature, ", ".join(re.findall(r"(?:Perception|Listen|Spot) [+-]\w+", fields.first("senses"))))
    return creature


def _layout(fields: Fields) -> games.Game:
    if fields.first("defense", FIGURE) and not fields.first("armor", FIGURE):
        return games.MODERN
    if fields.first("damage", _DAMAGE_LINE) and not fields.every("full"):
        return games.D20_30
    if fields.every("defense") and not fields.every("dice"):  # its heading
        return games.PATHFINDER
    return games.D20_35


def _attacks(creature: Creature, fields: Fields, text: str) -> tuple[list[Listed], list[Listed]]:
    """Those that are made alone, and those of the full attack."""
    single, full, melee = (_listed(creature, fields, key) for key in ("attack", "full", "melee"))
    ranged = [each._replace(ranged=True, joined=False) for each in _listed(creature, fields, "ranged")]
    if not any((single, full, melee, ranged)):
        single = list(listed_attacks(" or ".join(map(flat, _UNLABELLED.findall(with_brackets(text))))))
    if damage := fields.first("damage", _DAMAGE_LINE):
        single, full = with_damage_line(single, damage), with_damage_line(full, damage)
    return (single, full + melee + ranged) if full else ([], single + melee + ranged)


def _listed(creature: Creature, fields: Fields, key: str) -> list[Listed]:
    """A later field with the same label counts only if it reads as an attack, and not as prose."""
    bodies = [with_brackets(flat(body)) for body in fields.every(key)]
    lines = [body for place, body in enumerate(bodies) if not place or _AN_ATTACK.match(body)]
    return [attack for line in lines for attack in listed_attacks(_with_or_parted(creature, line))]


def _with_or_parted(creature: Creature, line: str) -> str:
    """Web pages often lose the space after an italic "or". It is a guess, so the reply says so."""
    for rest in _RUN_IN_OR.findall(line)[:1]:
        creature.remarks.append(f"I read “or{rest[:40]}” as “or {rest[:40]}”.")
    return _RUN_IN_OR.sub(r"or \1", line)


def _rating(block: Block, fields: Fields) -> str:
    stated = re.search(r"\bCR:? ?(\d+(?:/\d+)?)", block.text[:200])
    found = re.match(r"(\d+(?:/\d+)?)", fields.first("rating")) or stated
    return found[1] if found else ""
