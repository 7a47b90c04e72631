"""The line of saves or defenses, which every layout has once for each creature.

It is known by its figures standing together. A power such as `Weaken Toughness 9` stands alone, and so is not it.
"""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.formats.statblocks.creature import Creature
from bot.formats.statblocks.scanning import FIGURE, doubtful, doubtful_toughness, masked, number
from grammar.refusal import Refusal

SEVERAL = (
    "That seems to hold several creatures, and I cannot tell where each starts. "
    "Keep tabs between columns or a blank line between blocks, or paste one at a time."
)
_KEYS = {"tou": "toughness", "for": "fort", "ref": "ref", "wil": "will", "dod": "dodge", "par": "parry"}
_KEYS |= {"dmg": "toughness", "dam": "toughness"}
_DAMAGE_SAVE = r"(?:(?<=SV\s)|(?<=SV:\s)|(?<=saves:\s))(?:dmg|damage)"  # Toughness, in M&M's first edition
_NOT_ITS_OWN = "".join(
    rf"(?<!{word}\s)"
    for word in ("impervious", "weaken", "enhanced", "drain", "great", "iron", "by", r"vs\.", "uncanny")
)
_SAVE = re.compile(
    rf"(?i)(?<![\w/]){_NOT_ITS_OWN}(toughness|tough|tou|fortitude|fort|reflex|ref|will|dodge|parry|{_DAMAGE_SAVE})"
    rf"(?:\ssave)?\.?[:\s]{{0,8}}(?:(-?\w{{1,3}}(?:[+-]\w{{1,3}}){{1,5}}) ?= ?)?({FIGURE}|-+|immune|n/a|∞)"
    rf"(?! ?(?:hp|hit points))((?:/[+-]?\d+)*)"
)
_BETWEEN = re.compile(r"(?i)[\W_]*+(?:\d* ?(?:without|with|flat|impervious|vs|against)\b[\w +-]{0,30}\W*+)?")
_OF_A_POWER = re.compile(r"(?i)\b(?:enhanced|trade-?offs?|weaken)\b[\w :+-]{0,20}$")


class Save(NamedTuple):
    text: str  # with its label
    figure: str
    parts: str  # of `6+4=10`
    others: str  # the `/2` of `5/2`
    note: str  # the bracket after it

    @property
    def is_absent(self) -> bool:
        return self.figure.strip("-").lower() in ("", "immune", "n/a", "∞")

    @property
    def value(self) -> int | None:
        """None if it is absent or doubtful."""
        value = number(self.figure)
        adds_up = not self.parts or sum(map(int, re.findall(r"[+-]?\d+", self.parts))) == value
        return value if adds_up else None


@dataclass
class SaveLine:
    start: int
    end: int
    saves: dict[str, Save] = field(default_factory=dict)
    repeats: bool = False


def save_lines(text: str) -> list[SaveLine]:
    mask, lines = masked(text), list[SaveLine]()
    for found in _SAVE.finditer(mask):
        if not lines or not _BETWEEN.fullmatch(mask, lines[-1].end, found.start()):
            lines.append(SaveLine(found.start(), found.end()))
        line, key = lines[-1], _KEYS[found[1][:3].lower()]
        note = re.compile(r"\s*\(_*\)").match(mask, found.end())
        line.end, line.repeats = note.end() if note else found.end(), line.repeats or key in line.saves
        line.saves[key] = Save(found[0], found[3], found[2] or "", found[4], text[found.end() : line.end].strip())
    return [line for line in lines if not _OF_A_POWER.search(text[max(line.start - 40, 0) : line.start])]


def main_lines(text: str) -> list[SaveLine]:
    """One for each creature: the full lines if there are any, or else whatever gives a Fortitude or a Toughness."""
    lines = [line for line in save_lines(text) if line.saves.keys() & {"toughness", "fort"}]
    full = [line for line in lines if len(line.saves) > 2 and line.saves.keys() & {"toughness", "ref"}]
    if any(line.repeats for line in full or lines):
        raise Refusal(SEVERAL)
    if full:
        return full
    is_d20 = re.search(r"\b(?:AC|HD|hp)\b|(?i:armou?r\sclass|hit\sdice)", text)  # where Toughness is a feat
    preferred = [line for line in lines if ("fort" if is_d20 else "toughness") in line.saves]
    return preferred or lines


def read_saves(creature: Creature, saves: dict[str, Save], vital: str) -> None:
    """`vital` is the one that the creature resists damage with."""
    if vital not in saves or saves[vital].is_absent:
        lacks = "no Fort save and no Toughness" if vital == "fort" or "fort" not in saves else "no Toughness"
        raise Refusal(f"{creature.name} has {lacks}, so I cannot work out how it resists damage.")
    if saves[vital].value is None:
        raise doubtful_toughness(creature.name, saves[vital].text)
    for key, save in saves.items():
        if save.value is not None:
            creature.stats[key] = save.value
            if save.others and key != "toughness":  # Defensive Roll may account for that one
                creature.leave_out(f"second {key.title()}, {save.others[1:]}")
        elif not save.is_absent:
            creature.leave_out(doubtful(key.title(), save.text))
        elif save.figure.lower() == "immune":
            creature.leave_out(f"immunity to {key.title()} effects")
