"""The d20 layouts: 3.5, 3.0, Modern and Pathfinder. They share their figures, and differ in how attacks are listed."""

import re

from bot.formats import games
from bot.formats.statblocks.armor import read_armor
from bot.formats.statblocks.blocks import SIZE_AND_TYPE, Block
from bot.formats.statblocks.creature import Creature
from bot.formats.statblocks.d20_arsenal import arm, read_special_attacks
from bot.formats.statblocks.d20_attacks import Listed, listed_attacks, with_damage_line
from bot.formats.statblocks.labels import D20_LABELS
from bot.formats.statblocks.qualities import read_qualities
from bot.formats.statblocks.saves import SEVERAL, read_saves
from bot.formats.statblocks.scanning import FIGURE, Fields, doubtful, flat, masked, number, read_initiative
from bot.formats.statblocks.skills import read_skills
from bot.rules.sheets import SIZES
from grammar.refusal import Refusal

_DAMAGE_LINE = r"[^.(]{0,80}?\d"
_AN_ATTACK = re.compile(r"(?i)[^.]{0,80}?[+-] ?\d+(?:\s(?:melee|ranged|touch|each))*\s?\(\d")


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
    _read_build(creature, block.text)
    arm(creature, *_attacks(creature.game, fields))
    read_special_attacks(creature, fields.first("special"))
    read_qualities(creature, "; ".join(map(flat, [*fields.every("hp", "saves")[:2], *fields.every("qualities")[:2]])))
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


def _attacks(game: games.Game, fields: Fields) -> tuple[list[Listed], list[Listed]]:
    """Those that are made alone, and those of the full attack."""
    single, full, melee = (_listed(fields, key) for key in ("attack", "full", "melee"))
    ranged = [each._replace(ranged=True, joined=False) for each in _listed(fields, "ranged")]
    if damage := fields.first("damage", _DAMAGE_LINE):
        single, full = with_damage_line(single, damage), with_damage_line(full, damage)
    return (single, full + melee + ranged) if full else ([], single + melee + ranged)


def _listed(fields: Fields, key: str) -> list[Listed]:
    """A later field with the same label counts only if it reads as an attack, and not as prose."""
    bodies = [flat(body) for place, body in enumerate(fields.every(key)) if not place or _AN_ATTACK.match(body)]
    return [attack for body in bodies for attack in listed_attacks(body)]


def _rating(block: Block, fields: Fields) -> str:
    stated = re.search(r"\bCR:? ?(\d+(?:/\d+)?)", block.text[:200])
    found = re.match(r"(\d+(?:/\d+)?)", fields.first("rating")) or stated
    return found[1] if found else ""


def _read_build(creature: Creature, text: str) -> None:
    """Size, Strength and Constitution, from which `convert true20` works."""
    if kind := SIZE_AND_TYPE.search(text[:600]):
        creature.stats["size"] = next(steps for steps, size in SIZES.items() if size == kind[1].title())
    scores = re.search(rf"(?i)\bStr:?\s({FIGURE}|-+)[\W_]+Dex\b(?s:.{{1,40}}?)Con:?\s?({FIGURE}|-+)", masked(text))
    for key, score in zip(("str", "con"), scores.groups() if scores else (), strict=False):
        if (value := number(score)) is not None:
            creature.stats[key] = value if score[0] in "+-" else modifier(value)
        elif score.strip("-"):
            creature.leave_out(doubtful(key.title(), score))


def modifier(score: int) -> int:
    return score // 2 - 5
