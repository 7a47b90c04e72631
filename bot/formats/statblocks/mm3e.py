"""Mutants & Masterminds, third edition: the books' blocks, their archetypes, and what character builders print."""

import re

from bot.formats import games
from bot.formats.statblocks.blocks import Block
from bot.formats.statblocks.build import read_skills
from bot.formats.statblocks.creature import Creature
from bot.formats.statblocks.labels import SECTIONS
from bot.formats.statblocks.mm3e_attacks import read_offense
from bot.formats.statblocks.powers import read_protections
from bot.formats.statblocks.saves import Save, read_saves, save_lines
from bot.formats.statblocks.scanning import FIGURE, Fields, flat, masked, read_initiative, split_outside, unbracketed
from bot.rules import limits
from bot.rulesets import ruleset_for
from grammar.lexicon import spellings

_INITIATIVE = re.compile(
    rf"(?i)(?<!improved\s)(?<!seize\s)\binit(?:iative)?[:\s]+({FIGURE})(?:\s\(_*\)|\swith\sseize\sinitiative)?"
)
_ABILITY = re.compile(
    r"(?i)\b(str|strength|sta|stamina|agl|agility|dex|dexterity|fgt|fighting|int|intellect|awe|awareness|pre|presence)"
    r"\b:? (-?\d{1,2}(?!\w)|-+(?!\d))"
)
_ENOUGH = 6  # of the eight in a row, to be the list of abilities and not a power that names one
_PRECISE = {"cover": "cover", "concealment": "sight"}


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
    _read_abilities(creature, block.text)
    _read_advantages(creature, " ; ".join(sections.every("feats")))
    _read_immunities(creature, " ; ".join(sections.every("powers")))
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


def _read_abilities(creature: Creature, text: str) -> None:
    """Only a run of them counts, since Enhanced Strength 4 is no total."""
    run, end = dict[str, str](), 0
    for found in _ABILITY.finditer(text := flat(text)):
        name = spellings("ABILITY")[found[1].lower()]
        if name in run or not re.fullmatch(r"(?:/-?\d+|\([^()]*\)|[\W_]){0,8}", text[end : found.start()]):
            if len(run) >= _ENOUGH:
                break
            run = {}
        run[name], end = found[2], found.end()
    for name, figure in run.items() if len(run) >= _ENOUGH else ():
        if figure[-1].isdigit() and len(creature.stats) + len(creature.flags) < limits.STATS:
            creature.stats[name] = int(figure)


def _read_advantages(creature: Creature, field: str) -> None:
    ruleset = ruleset_for("mm3e")
    for entry in split_outside(flat(field).lower(), r"[,;•]|\.(?:\s|$)"):
        name, rank = re.findall(r"^(.*?) ?(\d{0,2})$", unbracketed(entry).strip())[0]
        if name == "precise attack":
            for reach, hindrance in re.findall(r"(close|ranged)\W+(cover|concealment)", entry):
                creature.flags.add(f"precise {reach} {_PRECISE[hindrance]}")
        elif (key := ruleset.trait_key(name)) and len(creature.stats) + len(creature.flags) < limits.STATS:
            if ruleset.traits[key].ranked and int(rank or 1) > 1:
                creature.flags.discard(key)
                creature.stats[key] = int(rank)
            else:
                creature.flags.add(key)


def _read_immunities(creature: Creature, powers: str) -> None:
    """Heat and cold alone are the weather, so only what is plainly a kind of attack is kept."""
    ruleset = ruleset_for("mm3e")
    for listing in re.findall(r"\bimmunity \d{1,3}:? ?[(\[]([^()\[\]]*)", flat(powers).lower()):
        if re.search(r"limited|half|only|sustained|concentration", listing):
            creature.leave_out("an Immunity that has limits")
            continue
        for entry in re.split(r" ?[,;] ?", listing):
            word = re.sub(r" (?:effects?|damage|attacks|descriptor)$", "", entry)
            flag = ruleset.trait_key(f"immune {word}") or f"immune {word}"
            is_weather = word in ("cold", "heat", "radiation") and word == entry
            if not is_weather and (flag in ruleset.traits or ruleset.protection_in(flag)):
                creature.flags.add(flag)
