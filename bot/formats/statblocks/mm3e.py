"""Mutants & Masterminds, third edition: the books' blocks, their archetypes, and what character builders print."""

import re

from bot.formats import games
from bot.formats.statblocks.blocks import Block
from bot.formats.statblocks.creature import Creature
from bot.formats.statblocks.labels import SECTIONS
from bot.formats.statblocks.mm3e_attacks import read_offense
from bot.formats.statblocks.mm3e_traits import read_abilities, read_advantages, read_immunities
from bot.formats.statblocks.powers import read_protections
from bot.formats.statblocks.saves import Save, read_saves, save_lines
from bot.formats.statblocks.scanning import FIGURE, Fields, masked, read_initiative
from bot.formats.statblocks.skills import read_skills

_INITIATIVE = re.compile(
    rf"(?i)(?<!improved\s)(?<!seize\s)\binit(?:iative)?[:\s]+({FIGURE})(?:\s\(_*\)|\swith\sseize\sinitiative)?"
)


def fits(block: Block) -> bool:
    """It has Dodge and Parry as defenses, and no Reflex."""
    return "ref" not in block.saves and bool(_defenses(block).keys() & {"dodge", "parry"})


def read(block: Block) -> Creature:
    sections, creature = Fields(block.text, SECTIONS), Creature(block.name, games.MM3E)
    read_saves(creature, _defenses(block), "toughness")
    offense = _before_defenses("\n".join(sections.every("offense")) or _after_initiative(block.text))
    initiative = _INITIATIVE.search(masked(offense)) or _INITIATIVE.search(masked(block.text))
    read_initiative(creature, initiative[1] if initiative else "")
    if own := _INITIATIVE.search(masked(offense)):
        offense = f"{offense[: own.start()]}\n{offense[own.end() :]}"
    read_offense(creature, offense, "\n".join(sections.every("powers")))
    if not re.search(r"\w", offense):
        creature.leave_out("attacks, as I found none under Offense")
    read_protections(creature, block, sections)
    read_abilities(creature, block.text)
    read_advantages(creature, " ; ".join(sections.every("feats")))
    read_immunities(creature, " ; ".join(sections.every("powers")))
    read_skills(creature, _before_defenses(sections.first("skills")))
    return creature


def _defenses(block: Block) -> dict[str, Save]:
    """Dodge and Parry may stand apart from the rest."""
    text = re.sub(r"(?i)\bdodge/parry:?\s(\d{1,2})/(\d{1,2})\b", r"Dodge \1, Parry \2", block.text)
    if block.saves.keys() & {"dodge", "parry"}:
        return block.saves
    pairs = [line.saves for line in save_lines(text) if {"dodge", "parry"} <= line.saves.keys()]
    return (pairs[-1] if pairs else {}) | block.saves


def _after_initiative(text: str) -> str:
    """Where Offense has no heading, its attacks follow the initiative."""
    mask = masked(text)
    start = _INITIATIVE.search(mask)
    end = start and SECTIONS.search(mask, start.end())
    return text[start.start() : end.start() if end else None] if start else ""


def _before_defenses(text: str) -> str:
    end = next((line.start for line in save_lines(text) if len(line.saves) > 1), None)
    return re.sub(r"(?i)\bdefen[cs]es?\W*$", "", text[:end])
