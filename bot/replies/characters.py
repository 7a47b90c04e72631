"""How characters stand: their damage and conditions, and the table of the fight."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple, get_args

from bot.meaning.conditions import meant_condition
from bot.replies.gauges import Gauge, readout
from bot.replies.reply import Card, Picture, Reply, Tone
from bot.replies.sheets import figures, role_line, sheet_lines
from bot.replies.text import Line, block, bold, code, counted, italic
from bot.replies.viewer import Viewer
from bot.rules.characters import Character, Condition
from bot.rules.conversion import toughness_in
from bot.rules.damage import damage_bonus, damage_type
from bot.rules.figures import defense_terms, sum_of, toughness_terms
from bot.rules.ruleset import ConditionRule, Level, Ruleset
from bot.rules.sheets import Reach
from bot.rules.standing import in_force, standing
from bot.rulesets import built_in
from bot.storage.records import Snapshot
from grammar.prose import listed

_LISTED = 25
_UNTIL = {"turn starts": "until its turn", "it attacks": "until it attacks", "fight ends": "for this fight"}
_TRAITS = ("impervious", "hero")


def _condition_name(ruleset: Ruleset, character: Character, name: str, viewer: Viewer) -> str:
    borne = [each for each in character.conditions if in_force(ruleset, each) and name in each.names]
    notes = [f"{stat} {value:+}" for each in borne for stat, value in each.modifiers] if viewer.sees(character) else []
    rule = ruleset.rules.get(name)
    if len(borne) == 1 and not (rule and rule.lasts == "a round" and borne[0].rounds == 1):
        notes += [counted(borne[0].rounds, "round") if borne[0].rounds else _UNTIL.get(borne[0].until or "", "")]
    if len(borne) == 1 and borne[0].system is None and borne[0].until in ("next turn ends", "turn ends"):
        notes.append(f"until its {borne[0].until}")
    notes = [note.removeprefix(name.removeprefix("weakened ") + " ") for note in notes if note and note != name]
    return f"{name} ({', '.join(notes)})" if notes else name


def _shown(ruleset: Ruleset, character: Character) -> dict[str, ConditionRule]:
    """All but the tallies, which have their own words."""
    return {
        name: rule
        for name, rule in standing(ruleset, character).gained.items()
        if rule.listed or name not in ruleset.levels
    }


def listed_conditions(ruleset: Ruleset, character: Character) -> list[str]:
    return [name for name, rule in standing(ruleset, character).gained.items() if rule.listed]


def condition_names(ruleset: Ruleset, character: Character, viewer: Viewer, but: Collection[str] = ()) -> list[str]:
    return [_condition_name(ruleset, character, name, viewer) for name in _shown(ruleset, character) if name not in but]


def brief_state(ruleset: Ruleset, character: Character, viewer: Viewer) -> str:
    names = listed(condition_names(ruleset, character, viewer), most=6)
    if not viewer.sees(character):
        return names or "no conditions"
    damage = readout(ruleset, character).summary if standing(ruleset, character).marks else ""
    return " · ".join(filter(None, [damage, names])) or "unharmed"


def state_lines(ruleset: Ruleset, character: Character, viewer: Viewer, heading: str = "") -> list[Line]:
    heading = heading or f"{viewer.name(character)} now:"
    if not viewer.sees(character):
        return [[bold(heading), f" {brief_state(ruleset, character, viewer)}"]]
    found = readout(ruleset, character)
    boxed = [gauge for gauge in found.gauges if gauge.boxes]
    words = [found.detail] if found.detail else []
    words += condition_names(ruleset, character, viewer, but={gauge.label.lower() for gauge in boxed})
    lines: list[Line] = [[bold(heading), f" {' · '.join(words)}" if words else "" if boxed else " unharmed"]]
    if boxed:
        width = max(len(gauge.figure) for gauge in boxed), max(len(gauge.label) for gauge in boxed)
        lines.append(block(f"{gauge.figure:>{width[0]}} {gauge.label:<{width[1]}} {gauge.drawn}" for gauge in boxed))
    return lines


def states_of(ruleset: Ruleset, characters: Iterable[Character], viewer: Viewer) -> list[Line]:
    known = viewer.known(characters)
    if len(known) == 1:
        return state_lines(ruleset, known[0], viewer)
    lines: list[Line] = [[bold(each.name), f" {brief_state(ruleset, each, viewer)}"] for each in known[:_LISTED]]
    return lines + ([[f"{len(known) - _LISTED} more are in /status."]] if known[_LISTED:] else [])


class StateChange(NamedTuple):
    title: str  # with {} for the characters' names
    characters: Sequence[Character]
    tone: Tone
    working: str = ""  # holds their numbers
    remark: str = ""


def state_reply(ruleset: Ruleset, change: StateChange, viewer: Viewer) -> Reply:
    lines: list[Line] = [[change.working]] if change.working and all(map(viewer.sees, change.characters)) else []
    lines += states_of(ruleset, change.characters, viewer) + [[italic(change.remark)]] * bool(change.remark)
    return Reply(change.title.replace("{}", viewer.names(change.characters), 1), lines, change.tone)


def condition_remark(ruleset: Ruleset, condition: Condition) -> str:
    """What a condition that has just been set does."""
    rule = ruleset.rules.get(ruleset.condition_key(condition.name))
    if isinstance(rule, Level) and rule.reminder_unless:
        return f"{rule.meaning} That is left to the table: /campaign rule {rule.reminder_unless} on has me apply it."
    if rule or condition.modifiers:
        return rule.meaning if rule else ""
    elsewhere = [each.name for each in built_in() if each.condition_key(condition.name) in each.rules]
    within = (word for word in condition.name.split() if ruleset.condition_key(word) in ruleset.rules)
    meant = meant_condition(ruleset, condition.name) or listed(within)
    hint = f" It counts only in {listed(elsewhere)}." if elsewhere else f" Did you mean {meant}?" if meant else ""
    return f"It is only shown, and changes no number.{hint or ' To give it one, add a modifier such as attack +1.'}"


def meaning_lines(ruleset: Ruleset, character: Character, *, reminders: bool = True) -> list[Line]:
    """`reminders` are the meanings that the bot does not apply, because an option is off."""
    rules = [
        (name, rule)
        for name, rule in _shown(ruleset, character).items()
        if (reminders or not getattr(rule, "reminder_unless", ""))
        and standing(ruleset, character).active.keys().isdisjoint(rule.superseded_by)
    ]
    return [[italic(f"{name.capitalize()}: {rule.meaning}")] for name, rule in rules if rule.meaning]


def figures_now(ruleset: Ruleset, character: Character) -> dict[str, int | None]:
    defenses = {reach: defense_terms(ruleset, character, reach) for reach in get_args(Reach)}
    return {"toughness": sum_of(toughness_terms(ruleset, character))} | {
        reach: sum_of(terms) if terms else None for reach, terms in defenses.items()
    }


def character_data(ruleset: Ruleset, character: Character, viewer: Viewer) -> dict[str, Any]:
    data = {"name": character.name, "conditions": sorted(listed_conditions(ruleset, character))}
    if not viewer.sees(character):
        return data
    sheet = character.sheet
    weapons = [
        {
            "name": each.name,
            "hit": each.hit[0] if each.hit else None,
            "bonus": damage_bonus(ruleset, each.damage, sheet) if each.damage else None,
            "type": damage_type(ruleset, each),
        }
        for each in sheet.weapons
    ]
    return {
        **data,
        "toughness": toughness_in(ruleset, sheet),
        "defense": sheet.defense,
        "dodge": sheet.stats.get("dodge", 0),
        "initiative": sheet.stats.get("initiative", 0),
        "hidden": character.hidden,
        "offstage": character.offstage,
        "traits": {key: sheet.stats[key] for key in _TRAITS if sheet.stats.get(key)}
        | ({"minion": 1} if "minion" in sheet.flags else {}),
        "stats": sheet.stats,
        "flags": list(sheet.flags),
        "now": figures_now(ruleset, character),
        "weapons": weapons,
        **readout(ruleset, character).data,
    }


def character_reply(ruleset: Ruleset, character: Character, viewer: Viewer) -> Reply:
    lines = [role] if (role := role_line(character)) else []
    lines += sheet_lines(ruleset, character) if viewer.sees(character) else []
    lines += state_lines(ruleset, character, viewer, "Now:")
    now = figures_now(ruleset, character)
    if viewer.sees(character) and now != figures_now(ruleset, character.bearing(())):
        defense = (
            f"{now['close']}" if now["close"] == now["ranged"] else f"{now['close']} close, {now['ranged']} ranged"
        )
        lines.append(
            [
                f"With its conditions: Toughness {now['toughness']}"
                + (f" · Defense {defense}" if now["close"] is not None else "")
            ]
        )
    lines += meaning_lines(ruleset, character)
    return Reply(character.name, lines, picture=_card(ruleset, character) if viewer.sees(character) else None)


def _card(ruleset: Ruleset, character: Character) -> Picture:
    gauges = readout(ruleset, character).gauges
    drawn = {gauge.label.lower() for gauge in gauges}
    names = tuple(name for name in _shown(ruleset, character) if name not in drawn)
    card = Card(character.name, figures(ruleset, character.sheet), gauges, names)
    rows = [
        f"{gauge.label} {gauge.figure}: {gauge.filled} of {gauge.boxes}" if gauge.boxes else _tally(gauge)
        for gauge in gauges
    ]
    return Picture(card, "; ".join([character.name, card.figures, *rows, *names]))


def _tally(gauge: Gauge) -> str:
    return f"{gauge.label.lower()} {gauge.filled}" + (f" ({gauge.figure})" if gauge.figure else "")


def fight_table(ruleset: Ruleset, campaign: Snapshot, cast: Sequence[Character], viewer: Viewer) -> Reply:
    encounter, waiting = campaign.encounter, {owed.target for owed in campaign.open_rolls.owed}
    lines: list[Line] = []
    for character in cast:
        seat, sheet = encounter.seat_of(character.id) if encounter else None, character.sheet
        line: Line = ["▶ "] if encounter and encounter.turn == character.id else []
        line += [code(seat.score if viewer.sees(character) else "?"), " "] if seat else []
        line.append(bold(character.name))
        if viewer.sees(character):
            line.append(
                f" T{toughness_in(ruleset, sheet)}" + (f" D{sheet.defense}" if sheet.defense is not None else "")
            )
        flags = (
            ("hidden", character.hidden),
            ("offstage", character.offstage),
            ("save to roll", character.id in waiting),
        )
        lines.append(
            [*line, " · ".join(["", brief_state(ruleset, character, viewer), *(word for word, on in flags if on)])]
        )
    if not cast:
        lines = [["Nobody is here yet. Try ", code("/character add Knight toughness 6 mine"), "."]]
    else:
        lines.append([italic("T is Toughness, and D is Defense.")])
    return Reply(f"{campaign.charter.name} · " + (f"round {encounter.round}" if encounter else ruleset.title), lines)
