"""Characters: their sheets, their state, and the table of the fight.

`full` is the GM's view. Without it, nothing here gives a hidden character's numbers.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from bot.replies.reply import Card, Picture, Reply
from bot.replies.text import Line, block, bold, code, counted, italic, joined, mention
from bot.rules.campaign import Encounter, Setup
from bot.rules.character import Character, Sheet, Weapon
from bot.rules.conditions import conditions, marks_of
from bot.rules.systems import VOCABULARY, systems_with
from bot.rules.systems.base import Gauge, System
from bot.rules.weapons import weapon_bonus, weapon_type
from grammar.prose import listed


def shows(character: Character, full: bool) -> bool:
    return full or not character.hidden


def names_of(characters: Iterable[Character]) -> str:
    """Short enough for a title."""
    return listed((character.name for character in characters), most=4)


def figures(sheet: Sheet, *, working: bool = True) -> str:
    parts = [f"Toughness {sheet.total_toughness}"]
    if working and sheet.natural and sheet.toughness is None:
        parts[0] += f" (Fort {sheet.fort:+}, natural {sheet.natural:+})"
    if sheet.total_defense is not None:
        converted = working and sheet.natural and sheet.defense is None
        parts.append(f"Defense {sheet.total_defense}" + (f" (AC {sheet.ac} less natural)" if converted else ""))
    if working:
        parts += [f"dodge {sheet.dodge}"] if sheet.dodge else []
        parts += [f"Fort {sheet.fort:+}"] if sheet.fort is not None and sheet.toughness is not None else []
        parts += [f"init {sheet.initiative:+}", *_traits(sheet.traits)]
    return " · ".join(parts)


def _traits(traits: dict[str, int]) -> list[str]:
    return [key if key in VOCABULARY.sheet_flags else f"{key} {value}" for key, value in traits.items()]


def foreign_traits(system: System, traits: Sequence[str]) -> list[Line]:
    """A sentence for each stat that is kept, but plays no part in this system."""
    return [
        [italic(f"“{trait}” is kept, but it counts only in {listed(systems_with(trait))}, not in {system.name}.")]
        for trait in dict.fromkeys(traits)
        if system.name not in systems_with(trait)
    ]


def weapon_line(system: System, weapon: Weapon) -> Line:
    kind = weapon_type(system, weapon) or ("(type asked each time)" if system.typed_damage else "")
    details = [f"{weapon_bonus(system, weapon):+} {kind}".strip(), *_traits(weapon.traits)]
    details += [f"hit {weapon.hit:+}"] if weapon.hit is not None else []
    return [f"{weapon.name} ", code(weapon.damage), " → " + ", ".join(details)]


def sheet_lines(system: System, character: Character) -> list[Line]:
    return [[figures(character.sheet)], *(weapon_line(system, weapon) for weapon in character.sheet.weapons)]


def role_line(character: Character) -> Line:
    roles: list[Line] = [["played by ", mention(character.owner)]] if character.owner is not None else []
    roles += [[word] for word, applies in (("hidden", character.hidden), ("offstage", character.offstage)) if applies]
    return joined(roles, " · ")


def condition_names(system: System, character: Character) -> list[str]:
    left = {effect.name: effect.rounds for effect in character.effects if not effect.system}
    return [
        f"{name} ({counted(rounds, 'round')})" if (rounds := left.get(name)) else name
        for name in conditions(system, character)
    ]


def brief_state(system: System, character: Character, full: bool) -> str:
    names = condition_names(system, character)
    if not shows(character, full):
        return listed(names, most=6) or "no conditions"
    marks = marks_of(system, character)
    damage = system.readout(character.sheet, marks).summary if marks else ""
    return " · ".join(filter(None, [damage, listed(names, most=6)])) or "unharmed"


def state_lines(system: System, character: Character, full: bool, heading: str) -> list[Line]:
    if not shows(character, full):
        return [[bold(heading), f" {brief_state(system, character, full)}"]]
    readout = system.readout(character.sheet, marks_of(system, character))
    boxed = [gauge for gauge in readout.gauges if gauge.boxes]
    drawn = {gauge.label.lower() for gauge in boxed}
    words = [readout.detail] if readout.detail else []
    words += [name for name in condition_names(system, character) if name not in drawn]
    lines: list[Line] = [[bold(heading), f" {' · '.join(words)}" if words else "" if boxed else " unharmed"]]
    if boxed:
        width = max(len(gauge.figure) for gauge in boxed), max(len(gauge.label) for gauge in boxed)
        rows = (f"{gauge.figure:>{width[0]}} {gauge.label:<{width[1]}} {gauge.drawn}" for gauge in boxed)
        lines.append(block(rows))
    return lines


def meaning_lines(system: System, character: Character) -> list[Line]:
    found = conditions(system, character).items()
    return [[italic(f"{name.capitalize()}: {level.meaning}")] for name, level in found if level.meaning]


def _tally(gauge: Gauge) -> str:
    return f"{gauge.label.lower()} {gauge.filled}" + (f" ({gauge.figure})" if gauge.figure else "")


def character_data(system: System, character: Character, full: bool) -> dict[str, Any]:
    data = {"name": character.name, "conditions": sorted(conditions(system, character))}
    if not shows(character, full):
        return data
    sheet = character.sheet
    weapons = [
        {"name": each.name, "hit": each.hit, "bonus": weapon_bonus(system, each), "type": weapon_type(system, each)}
        for each in sheet.weapons
    ]
    return {
        **data,
        "toughness": sheet.total_toughness,
        "defense": sheet.total_defense,
        "dodge": sheet.dodge,
        "initiative": sheet.initiative,
        "hidden": character.hidden,
        "offstage": character.offstage,
        "traits": sheet.traits,
        "weapons": weapons,
        **system.readout(sheet, marks_of(system, character)).data,
    }


def character_reply(system: System, character: Character, full: bool) -> Reply:
    lines = [role] if (role := role_line(character)) else []
    lines += sheet_lines(system, character) if shows(character, full) else []
    lines += state_lines(system, character, full, "Now:")
    lines += meaning_lines(system, character)
    return Reply(character.name, lines, picture=_card(system, character) if shows(character, full) else None)


def _card(system: System, character: Character) -> Picture:
    gauges = system.readout(character.sheet, marks_of(system, character)).gauges
    drawn = {gauge.label.lower() for gauge in gauges}
    names = tuple(name for name in conditions(system, character) if name not in drawn)
    card = Card(character.name, figures(character.sheet, working=False), gauges, names)
    rows = [
        f"{gauge.label} {gauge.figure}: {gauge.filled} of {gauge.boxes}" if gauge.boxes else _tally(gauge)
        for gauge in gauges
    ]
    return Picture(card, "; ".join([character.name, card.figures, *rows, *names]))


def fight_table(
    system: System, setup: Setup, encounter: Encounter | None, cast: Sequence[Character], full: bool
) -> Reply:
    lines: list[Line] = []
    waiting = {save.target for save in setup.pending}
    for character in cast:
        seat = encounter.seat_of(character.id) if encounter else None
        line: Line = ["▶ "] if encounter and encounter.turn == character.id else []
        line += [code(seat.score if shows(character, full) else "?"), " "] if seat else []
        line.append(bold(character.name))
        if shows(character, full):
            defense = character.sheet.total_defense
            line.append(f" T{character.sheet.total_toughness}" + (f" D{defense}" if defense is not None else ""))
        flags = (
            ("hidden", character.hidden),
            ("offstage", character.offstage),
            ("save to roll", character.id in waiting),
        )
        lines.append([*line, " · ".join(["", brief_state(system, character, full), *(w for w, on in flags if on)])])
    if not cast:
        lines = [["Nobody is here yet. Try ", code("/character add Knight toughness 6 mine"), "."]]
    else:
        lines.append([italic("T is Toughness, and D is Defense.")])
    return Reply(f"{setup.name} · " + (f"round {encounter.round}" if encounter else system.title), lines)
