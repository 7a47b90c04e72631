"""The check behind every reader: a figure or an attack that the source has, and the sheet lacks, is named."""

import re
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from bot.formats.statblocks.creature import Creature
from bot.formats.statblocks.scanning import doubtful, flat, masked, unbracketed
from bot.formats.statblocks.weapons import singular
from bot.rules.attacks import Attack

_LABELS = {
    "fort": "Fort(?:itude)?", "ref": "Ref(?:lex)?", "will": "Will", "initiative": "Init(?:iative)?",
    "ac": r"AC|Armou?r\sClass", "touch": "[Tt]ouch(?= AC|:? \\d)", "flat-footed": "[Ff]lat-? ?[Ff]ooted",
    "bab": r"BAB|Base\sAtk", "grapple": "Grp", "cmb": "CMB", "cmd": "CMD", "sr": "SR",
    "str": "Str", "dex": "Dex", "con": "Con", "int": "Int", "wis": "Wis", "cha": "Cha",
}  # fmt: skip
_IN_EVERY_GAME = ("fort", "ref", "will", "initiative")
_FIGURES = {
    key: re.compile(rf"\b(?:{label})\b[:=\s]{{0,4}}([^\w\s,;.(]{{0,3}}\d\w*)") for key, label in _LABELS.items()
}
# A bonus, and close behind it either dice or a rank of damage.
_ATTACK = re.compile(
    r"(?i)(?<![\w/+-])([+-]\d{1,3})(?:/[+-]?\d{1,3})*+(?:[\s,:]{1,3}(?:melee|ranged|touch|to hit|x\d|\d+'/\w*))*+"
    r"[\s,:]{0,3}(?:\(?(?:(?:damage|dmg|for):?\s)?\d{1,3}d\d+|\((?:\w+,\s)?(?:damage\s\+?\d+|\+?\d+\s(?:dmg|damage)))"
    r"[\d+-]*"
)
_MOST_ATTACKS = 100
_NAME = re.compile(r"(?:[^\W\d][\w'-]*\s){1,3}$")


class Mention(NamedTuple):
    """An attack as the source gives it."""

    name: str
    bonus: int | None
    figures: str


def name_omissions(creature: Creature, figures: dict[str, str], attacks: Iterable[Mention]) -> None:
    """`figures` holds the source's text for each stat."""
    for key, text in figures.items():
        if key not in creature.stats and not re.fullmatch(r"[+-]?0*|-+", text) and not _is_named(creature, key):
            creature.leave_out(doubtful(key.upper() if key in ("ac", "sr", "bab") else key.capitalize(), text))
    weapons = [each for each in creature.arsenal.values() if isinstance(each, Attack)]
    for attack in attacks:
        word = singular(attack.name.lower().rpartition(" ")[2])
        if not any(_is_saved(attack, word, each) for each in weapons) and not (word and _is_named(creature, word)):
            creature.leave_out(doubtful(attack.name[:40].lower() or "attack", attack.figures))


def name_omissions_in(creature: Creature, text: str, *, is_d20: bool) -> None:
    """For a stat block, in which figures and attacks are known by their shapes, wherever they stand."""
    mask = masked(text)
    found = {key: _FIGURES[key].search(mask) for key in (_FIGURES if is_d20 else _IN_EVERY_GAME)}
    attacks = (
        Mention(_name_before(text, each.start()), int(each[1]), each[0] + ")" * ("(" in each[0]))
        for each in islice(_ATTACK.finditer(text), _MOST_ATTACKS)
        if mask[each.start()] != "_"  # one in a bracket belongs to a power, which is named itself
    )
    name_omissions(creature, {key: each[1] for key, each in found.items() if each}, attacks)


def _name_before(text: str, end: int) -> str:
    found = _NAME.search(unbracketed(text[max(end - 80, 0) : end].rpartition("\n")[2]) + " ")
    return flat(found[0]) if found else ""


def _is_saved(attack: Mention, word: str, weapon: Attack) -> bool:
    """By its bonus, and then by its dice or its name."""
    if attack.bonus is not None and attack.bonus not in weapon.hit:
        return False
    dice = re.search(r"\d+d\d+", attack.figures.lower())
    return not dice or word in weapon.name.lower() or bool(weapon.damage and dice[0] in weapon.damage.dice)


def _is_named(creature: Creature, word: str) -> bool:
    """A note such as `poison on bite` is not about the bite itself."""
    notes = (each.lower().partition(" on ")[0] for each in creature.left_out)
    return any(re.search(rf"\b{re.escape(word)}(?:e?s)?\b", note) for note in notes)
