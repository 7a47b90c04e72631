"""True20, and the first two editions of Mutants & Masterminds, which have the same line of combat figures."""

import re
from collections.abc import Iterator

from bot.formats import games
from bot.formats.statblocks.blocks import Block
from bot.formats.statblocks.build import ABILITIES, read_abilities, read_skills
from bot.formats.statblocks.creature import Creature
from bot.formats.statblocks.labels import COMBAT_LABELS, SECTIONS
from bot.formats.statblocks.mm3e_attacks import read_offense
from bot.formats.statblocks.powers import read_protections
from bot.formats.statblocks.qualities import read_qualities
from bot.formats.statblocks.saves import read_saves, save_lines
from bot.formats.statblocks.scanning import (
    FIGURE,
    Fields,
    brackets,
    doubtful,
    flat,
    masked,
    number,
    read_initiative,
    split_outside,
    unbracketed,
)
from bot.formats.statblocks.weapons import damage_of, singular, sounds_ranged, states_critical, weapon
from bot.rules import limits
from bot.rules.attacks import DamageType
from bot.rules.sheets import defense_from
from grammar.lexicon.weapons import tags_in

_SECOND_EDITION = re.compile(r"\bPL ?\d|(?i:power level|knockback|impervious \+?\d|\d impervious)|Impervious")
# Powers that the second edition lists under Damage, for their rank.
_HARMLESS = re.compile(r"snare|dazzle|paralyze|stun|nauseate|fatigue|trip|confuse|mind control|nullify|drain(?: \w+)?")
_FIRST_EDITION_ATTACK = re.compile(
    r"([+-]\d{1,3}) (melee|ranged) \(([+-]\d{1,3}) ?"
    r"(?:([SL]|stun|lethal)(?: dmg| damage)?|dmg|damage)(?:, ([^(),]+))?\)"
)
_FIRST_EDITION_TYPES: dict[str, DamageType] = {"S": "stun", "stun": "stun", "L": "lethal", "lethal": "lethal"}
_PART = r"(?i:base|str|dex|size)"


def read(block: Block) -> Creature:
    sections = Fields(block.text, SECTIONS)
    creature = Creature(block.name, _game(block))
    read_saves(creature, {key: save for key, save in block.saves.items() if key not in ("dodge", "parry")}, "toughness")
    combat = Fields(_combat_text(block.text), COMBAT_LABELS)
    _read_defense(creature, block, combat)
    read_initiative(creature, combat.first("initiative"))
    _read_attacks(creature, combat)
    read_protections(creature, block, sections)
    if creature.game == games.TRUE20:
        read_qualities(creature, "; ".join(map(flat, sections.every("powers"))))
    read_abilities(creature, block.text, are_modifiers=creature.game == games.TRUE20)
    read_skills(creature, sections.first("skills"))
    return creature


def _game(block: Block) -> games.Game:
    if "toughness" in block.saves and block.saves["toughness"].text.lower().startswith("d"):  # a Damage save
        return games.MM1E
    return games.MM2E if _SECOND_EDITION.search(block.text) else games.TRUE20


def _combat_text(text: str) -> str:
    """The block without its lists of powers, feats and points, which hold look-alikes of its figures."""
    pieces, position, is_kept = [], 0, True
    for label in SECTIONS.finditer(masked(text)):
        if is_kept:
            pieces.append(text[position : label.start()])
        position, is_kept = label.start(), label.lastgroup in ("offense", "defenses")
        if not is_kept or label[0].strip().lower().startswith("sav"):
            pieces.append("\nSV ")  # ends the field before
    kept = "".join(pieces) + (text[position:] if is_kept else "")
    return kept if re.search(r"(?i)\b(?:attack|atk|damage)", kept) else text


def _read_defense(creature: Creature, block: Block, combat: Fields) -> None:
    field = combat.first("defense", FIGURE)
    pair = next((line.saves for line in save_lines(block.text) if {"dodge", "parry"} <= line.saves.keys()), None)
    if not field and pair:
        field = f"{pair['dodge'].figure}/{pair['parry'].figure}"
    elif both := re.search(r"(?i)\(dodge ([+-]?\d+), parry ([+-]?\d+)\)", field):
        field = f"{both[1]}/{both[2]}"
    found = re.match(rf"({FIGURE})(?: ?/ ?({FIGURE}))?", field)
    defense = _defense(found[1]) if found else None
    if not found or defense is None:
        creature.leave_out(doubtful("Defense", found[1]) if found else "AC or Defense (none found)")
        return
    parry = _defense(found[2]) if found[2] and (pair or re.search("(?i)parry", block.text)) else None
    if parry is not None:
        creature.stats["parry"] = parry - 10
    elif found[2]:
        creature.leave_out(f"second Defense, {found[2]}")
    if parry is not None and parry > defense:  # a stated Defense would stand against close attacks too
        creature.stats["dodge"] = defense - 10
        return
    creature.stats["defense"] = defense
    flat_footed = re.search(r"(?i)([+-]?\d{1,3}) flat|flat-? ?footed:? ([+-]?\d{1,3})\b", field[found.end() :][:60])
    dexterity = re.search(r"\+(\d{1,2}) (?:Dex|(?i:dodge))", field[:80])
    if flat_footed:
        creature.set_bonus("dodge", max(defense - (_defense(flat_footed[1] or flat_footed[2]) or 0), 0))
    elif dexterity:
        creature.set_bonus("dodge", int(dexterity[1]))


def _defense(figure: str) -> int | None:
    value = number(figure)
    return None if value is None else defense_from(value, signed=figure[0] in "+-")


def _read_attacks(creature: Creature, combat: Fields) -> None:
    """`Attack +4, Damage +7 (claws)`, `Attack +7 [Unarmed 6 dmg]`, or a list as in the third edition."""
    bonuses = combat.first("attack", FIGURE)
    if _FIRST_EDITION_ATTACK.match(bonuses):
        _read_first_edition(creature, bonuses)
        return
    entries = [entry for field in combat.every("damage") for entry in _damage_entries(flat(field))]
    for listing in brackets(bonuses):
        entries += [
            f"{rank} ({name})" for name, rank in re.findall(r"(?i)([a-z][a-z ]*) \+?(\w+) (?:dmg|damage)", listing)
        ]
    for entry in entries:
        _read_weapon(creature, entry, bonuses)
    for field in combat.every("attack"):
        if not re.match(FIGURE, field) and re.search(r"\d", field):
            read_offense(creature, field, "")
    if bonuses and not entries and not creature.arsenal:
        creature.leave_out(f"attack {bonuses[:40].rstrip(',;. ')}, which has no damage given")


def _read_first_edition(creature: Creature, field: str) -> None:
    """`+3 melee (+2S, punch), +2 ranged (+5 dmg, pistol)`, where a letter is stun or lethal."""
    for entry in split_outside(field, r"[,;]|\b(?:or|and)\b"):
        found = _FIRST_EDITION_ATTACK.match(entry)
        name = found and creature.free_name((found[5] or f"{found[2]} attack").lower())
        if found and name:
            damage = damage_of(found[3], name, _FIRST_EDITION_TYPES.get(found[4]))
            creature.arm(weapon(name, (damage,), (int(found[1]),), found[2] == "ranged"))
        else:
            creature.leave_out(doubtful("attack", entry))


def _damage_entries(field: str) -> Iterator[str]:
    field = re.sub(rf"(?<=\d)(?:,? [+-]\d+ {_PART}\b(?! ?\())+", "", field)  # its working, where no bracket holds it
    for entry in split_outside(field, r"[,;]|\.(?: |$)|\bor\b|(?<=\)) and\b"):
        if re.search(r"\w", entry):
            yield entry[1:-1] if masked(entry).strip("(_)") == "" else entry


def _read_weapon(creature: Creature, entry: str, bonuses: str) -> None:
    found = re.fullmatch(rf"([A-Za-z' -]*?) ?({FIGURE})(?: (.*))?", unbracketed(entry))
    notes = [note for each in brackets(entry) for note in re.split(r"[,;] | (?=plus )", each.lower())]
    notes = [note for note in notes if not re.fullmatch(rf"[+-]\d+ {_PART}", note)]
    rest = (found[1] or found[3] or "").lower() if found else ""
    if rest in ABILITIES:
        creature.leave_out(f"{entry[:40]}, which does no damage")
        return
    if re.match(r"(?:and|plus) |[+/\d-]", rest):
        notes, rest = [*notes, rest], ""
    names = [note for note in notes if not re.match(r"(?:and|plus|crit)\b|\d\d-20", note)]
    name = rest or re.sub(r"^[+-]\w+ ", "", names[0] if names else "attack")
    if _HARMLESS.fullmatch(name):
        creature.leave_out(f"{entry[:40]}, which does no damage")
        return
    if name in ("melee", "ranged"):  # alone, each is a keyword of /attack
        name += " attack"
    rank, hit = number(found[2]) if found else None, _bonus_with(creature, name, bonuses)
    free = creature.free_name(name) if re.search("[a-z]", name) else None
    if rank is None or free is None or (hit is not None and number(hit) is None):
        creature.leave_out(doubtful(name[:40], entry if rank is None else hit or entry))
        return
    damage = damage_of(f"{rank:+}", name, "stun" if re.search(r"non-?lethal", entry) else None)
    hits = (number(hit) or 0,) if hit else ()
    creature.arm(weapon(free, (damage,), hits, True if "ranged" in notes else None, entry))
    extras = [note for note in notes if note not in (*names[: not rest], "ranged") and not states_critical(note)]
    creature.leave_out(*(f"{re.sub('^(?:and|plus) ', '', note)[:40]} on {name}" for note in extras))


def _bonus_with(creature: Creature, name: str, bonuses: str) -> str | None:
    """The weapon's own bonus to hit, or that of its reach, or the general one."""
    if own := _bonus_for(singular(name[: limits.NAME]), bonuses):
        return own
    first, is_ranged = re.match(FIGURE, bonuses), sounds_ranged(name)
    general = _bonus_for("other", bonuses) or (first[0] if first else None)
    melee, ranged = (_bonus_for(word, bonuses) or general for word in ("melee", "ranged"))
    if not is_ranged and "close" not in tags_in(name) and melee != ranged and "melee" not in name:
        creature.remarks.append(f"I could not tell whether {name[:40]} is ranged, so it has {melee} to hit.")
    return ranged if is_ranged else melee


def _bonus_for(word: str, bonuses: str) -> str | None:
    before = re.search(rf"(?i:\b{re.escape(word)}s?(?: [a-z]+)?):? ((?=[+-]){FIGURE})", bonuses)
    after = re.search(rf"((?=[+-]){FIGURE}) \(?(?i:(?:with )?{re.escape(word)}s?\b)", bonuses)
    return found[1] if (found := after or before) else None
