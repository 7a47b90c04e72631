"""Blocks that look like d20's but are on another scale. Each is refused by name, with a line to type instead."""

import re

from grammar.refusal import Refusal
from grammar.text import typeable

_GAMES = {
    "fifth edition": re.compile(
        r"(?i)\b(?:weapon|spell) attack: ?[+-]\d+ to hit|\battack roll: ?[+-]\d|\bchallenge:? [\d/]+ \([\d,]+ xp\)"
        r"|\bpassive perception \d"
    ),
    "fourth edition": re.compile(r"\bHP \d+; Bloodied \d|\bAC \d+[;,] Fortitude \d+, Reflex \d"),
    "Pathfinder second edition": re.compile(r"(?s)\b(?:Creature|CREATURE) -?\d+\b.{0,1500}?\bAC \d+.{0,200}?\bHP \d"),
}


def refuse_other_games(text: str) -> None:
    game = next((title for title, pattern in _GAMES.items() if pattern.search(text)), None)
    if game is None:
        return
    name = re.split(r"\n|\t| (?:Creature|CREATURE|Level) -?\d", text.strip())[0].strip()
    armor = re.search(r"\b(?:Armou?r Class|AC):?\s(\d\d?)\b", text)
    raise Refusal(
        f"That is a {game} stat block, whose figures are on another scale, so I do not convert it. "
        "Enter it by hand with a Toughness of your choice, and then use /weapon add.",
        example=f"/character add {typeable(name) if len(name) <= 40 else 'Brute'} toughness 5 "
        f"defense {armor[1] if armor else 12}",
    )
