"""How characters stand: their damage and conditions, and the table of the fight."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, get_args

from bot.replies.gauges import Gauge, marks_words, readout
from bot.replies.losses import points_words
from bot.replies.reply import Card, Picture, Reply, Tone
from bot.replies.sheets import figures, role_line, saved_line, sheet_lines
from bot.replies.text import Line, bold, code, duration, name_list, small
from bot.replies.uses import slots_words
from bot.replies.viewer import Viewer
from bot.rules.active_conditions import SCORE, active_conditions, has_fallen, in_force, rule_of
from bot.rules.characters import Character, Condition
from bot.rules.conversion import defense_in, resisting_stat, toughness_in
from bot.rules.damage import damage_bonus, damage_type
from bot.rules.losses import loss_rule, points_lost
from bot.rules.modifiers import sum_of
from bot.rules.points import with_points
from bot.rules.ruleset import Level, Ruleset
from bot.rules.sheets import Reach, Sheet
from bot.rules.stats import defense_terms, stat_title, stated_or_ability, toughness_terms
from bot.rules.traits import ConditionRule, Modifier
from bot.rules.uses import slots_left, uses_left
from bot.rulesets import built_in
from bot.storage.records import Snapshot
from grammar.prose import listed

HAS_TAKEN_DAMAGE = "has taken damage"  # all that the table may know of a hidden character's tallies
_LISTED = 25
_UNTIL = {
    "turn starts": "until its turn",
    "it attacks": "until it attacks",
    "it rolls": "for one roll",
    "fight ends": "for this fight",
}
_TURNS = ("turn starts", "next turn ends", "turn ends")
_TRAITS = ("impervious", "hero")
_Whose = tuple[tuple[int, str], ...]  # the id and the name of each character whose turn a condition waits for


def _whose_turns(character: Character, viewer: Viewer) -> _Whose:
    keys = (each.turn_of for each in character.conditions)
    return tuple((key, viewer.public_name(key)) for key in keys if key is not None)


def modifier_words(modifier: Modifier) -> str:
    return " ".join(
        filter(None, [modifier.to.removesuffix(SCORE), *modifier.when, f"{modifier.amount:+}", modifier.type])
    )


def _condition_name(ruleset: Ruleset, character: Character, name: str, whose: _Whose, *, is_seen: bool) -> str:
    borne = [
        each for each in character.conditions if name in each.names and in_force(ruleset, each) and not each.implied
    ]
    if name in ruleset.loss_kinds and (points := points_lost(character, name)):
        return points_words(ruleset, name, points) if is_seen else name
    notes = [modifier_words(own) for each in borne for own in each.modifiers] if is_seen else []
    if notes:
        notes = [note.removeprefix(re.sub("^(weakened|drained) ", "", name) + " ") for note in notes if note != name]
    for each in borne if is_seen else ():
        notes += filter(None, [each.only.removeprefix("weapon "), f"level {each.level}" * bool(each.level)])
    if len(borne) == 1 and (lasting := _lasting(ruleset.rules.get(name), borne[0], whose)):
        notes.append(lasting)
    elif borne[1:] and all(each.due for each in borne):
        notes.append(f"{len(borne)} doses")
    return f"{name} ({', '.join(notes)})" if notes else name


def _lasting(rule: ConditionRule | None, condition: Condition, whose: _Whose) -> str:
    """Nothing, if it lasts only as long as its name implies."""
    if condition.rounds:
        return "" if rule and rule.lasts == "a round" and condition.rounds == 1 else duration(condition.rounds)
    if condition.turn_of is not None and condition.until in _TURNS:
        return f"until {dict(whose)[condition.turn_of]}'s {condition.until}"
    if condition.system is None and condition.until in ("next turn ends", "turn ends"):
        return f"until its {condition.until}"
    return _UNTIL.get(condition.until or "", "")


def _shown(ruleset: Ruleset, character: Character) -> dict[str, ConditionRule]:
    """All but the tallies, which have their own words."""
    return {
        name: rule
        for name, rule in active_conditions(ruleset, character).gained.items()
        if rule.listed or name not in ruleset.levels
    }


def listed_conditions(ruleset: Ruleset, character: Character) -> list[str]:
    return [name for name, rule in active_conditions(ruleset, character).gained.items() if rule.listed]


def condition_names(ruleset: Ruleset, character: Character, viewer: Viewer, but: Collection[str] = ()) -> list[str]:
    names = (name for name in _shown(ruleset, character) if name not in but)
    whose = _whose_turns(character, viewer)
    return [_condition_name(ruleset, character, name, whose, is_seen=viewer.sees(character)) for name in names]


def state_parts(ruleset: Ruleset, character: Character, viewer: Viewer, *, brief: bool = False) -> dict[str, str]:
    """All that there is to say of how it stands, by the name of each condition. Tallies of hits have no name."""
    conditions = character.conditions and character.conditions + active_conditions(ruleset, character).at_zero
    return dict(_state_parts(ruleset, conditions, _whose_turns(character, viewer), viewer.sees(character), brief))


@lru_cache(maxsize=1_024)  # a tracker asks about everyone after each command, and most have not changed
def _state_parts(
    ruleset: Ruleset, conditions: tuple[Condition, ...], whose: _Whose, is_seen: bool, brief: bool
) -> dict[str, str]:
    character = Character(0, "", Sheet(), conditions=conditions)
    parts = {
        name: _condition_name(ruleset, character, name, whose, is_seen=is_seen) for name in _shown(ruleset, character)
    }
    marks = active_conditions(ruleset, character).marks
    if not marks:
        return parts
    if not is_seen:
        return {"": HAS_TAKEN_DAMAGE} | parts if marks.keys().isdisjoint(parts) else parts
    found = readout(ruleset, character)
    for gauge in found.gauges:
        name = gauge.label.lower()
        has_boxes = gauge.filled and gauge.boxes and (gauge.boxes > 1 or name not in parts)
        if has_boxes or (gauge.filled > 1 and not gauge.boxes and name in parts):
            parts[name] = f"{name} {gauge.drawn}"
    tallies = found.summary if brief else found.detail
    return {"": tallies} | parts if tallies else parts


def brief_state(ruleset: Ruleset, character: Character, viewer: Viewer) -> str:
    parts = state_parts(ruleset, character, viewer, brief=True)
    return " · ".join(filter(None, [parts.pop("", ""), listed(parts.values(), most=6)])) or "unharmed"


def removed_words(ruleset: Ruleset, before: Character, after: Character, *, is_seen: bool) -> str:
    """What a cure took away. How many marks that was is one of the character's numbers."""
    old, new = (active_conditions(ruleset, each) for each in (before, after))
    marks = {name: count for name, count in (old.marks - new.marks).items() if not ruleset.levels[name].needs}
    gone = [marks_words(ruleset, name, count) for name, count in marks.items()] if is_seen else []
    gone += [name for name in _shown(ruleset, before) if name not in new.gained and not (is_seen and name in marks)]
    if not is_seen:
        return f"removes {listed(gone)}" if gone else "healed"
    return f"removes {listed(gone, most=8)}" if gone else "removes nothing"


def unsaid(parts: Mapping[str, str], said: Collection[str]) -> tuple[str, str]:
    """A word to lead with, and the parts that are left to say. "Now prone" would hide that it is stunned as well."""
    rest = {name: part for name, part in parts.items() if part not in said}
    adds = "" not in rest and any(name not in rest for name, part in parts.items() if part != HAS_TAKEN_DAMAGE)
    return "also" if adds else "now", " · ".join(rest.values())


def state_line(name: str, word: str, state: str) -> Line:
    """With no `name`, it is of whoever the title names."""
    return [bold(f"{name} {word}:" if name else f"{word.title()}:"), f" {state}"]


def _now_lines(
    ruleset: Ruleset, character: Character, viewer: Viewer, name: str = "", said: Collection[str] = ()
) -> list[Line]:
    word, rest = unsaid(state_parts(ruleset, character, viewer) or {"": "unharmed"}, said)
    return [state_line(name, word, rest)] if rest else []


def _states_of(ruleset: Ruleset, characters: Iterable[Character], viewer: Viewer) -> list[Line]:
    """Those who stand alike share a line."""
    alike: dict[str, list[str]] = {}
    for character in characters:
        alike.setdefault(brief_state(ruleset, character, viewer), []).append(character.name)
    groups = list(alike.items())
    lines: list[Line] = [[bold(name_list(names, _LISTED)), f" {state}"] for state, names in groups[:_LISTED]]
    unlisted = sum(len(names) for _, names in groups[_LISTED:])
    return lines + ([[f"{unlisted} more are in /status."]] if unlisted else [])


class StateChange(NamedTuple):
    title: str  # with {} for the characters' names
    characters: Sequence[Character]
    tone: Tone
    working: str = ""  # holds their numbers
    remark: str = ""
    replaced: Sequence[Character] = ()  # each bears only the conditions whose place has been taken


def state_reply(ruleset: Ruleset, change: StateChange, viewer: Viewer) -> Reply:
    title, known = change.title.replace("{}", viewer.names(change.characters), 1), viewer.known(change.characters)
    working = change.working if all(map(viewer.sees, change.characters)) else ""
    lines = [small(text) for text in (working, change.remark) if text]
    replaced = (name for each in viewer.known(change.replaced) for name in condition_names(ruleset, each, viewer))
    if old := listed(dict.fromkeys(replaced), most=6):
        lines.append(small(f"It replaces {old}."))
    if len(known) == 1:
        name = "" if known[0].name in title else known[0].name
        lines += _now_lines(ruleset, known[0], viewer, name, re.split(", | and ", change.title.partition(": ")[2]))
    else:
        lines += _states_of(ruleset, known, viewer)
    return Reply(title, lines, change.tone)


def condition_remark(ruleset: Ruleset, condition: Condition) -> str:
    """What a condition that has just been set does."""
    rule = rule_of(ruleset, condition)
    if isinstance(rule, Level) and rule.reminder_unless:
        return f"{rule.meaning} That is left to the table: /campaign rule {rule.reminder_unless} on has me apply it."
    if rule or condition.modifiers:
        return rule.meaning if rule else ""
    elsewhere = [each.name for each in built_in() if each.condition_key(condition.name) in each.rules]
    within = (word for word in condition.name.split() if ruleset.condition_key(word) in ruleset.rules)
    meant = listed(within)
    hint = f" It counts only in {listed(elsewhere)}." if elsewhere else f" Did you mean {meant}?" if meant else ""
    return f"It is only shown, and changes no number.{hint or ' To give it one, add a modifier such as attack +1.'}"


def meaning_lines(ruleset: Ruleset, character: Character, *, reminders: bool = True) -> list[Line]:
    """`reminders` are the meanings that the bot does not apply, because an option is off."""
    rules = [
        (name, rule)
        for name, rule in _shown(ruleset, character).items()
        if (reminders or not getattr(rule, "reminder_unless", ""))
        and active_conditions(ruleset, character).active.keys().isdisjoint(rule.superseded_by)
    ]
    meanings = ((name, (loss_rule(ruleset, name) or rule).meaning) for name, rule in rules)
    return [small(f"{name.capitalize()}: {meaning}") for name, meaning in meanings if meaning]


def figures_now(ruleset: Ruleset, character: Character) -> dict[str, int | None]:
    defenses = {reach: defense_terms(ruleset, character, {reach}) for reach in get_args(Reach)}
    defenses["touch"] = defense_terms(ruleset, character, {"ranged", "touch"})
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
        | ({"uses": uses_left(character, each)} if each.uses else {})
        for each in sheet.weapons
    ]
    return {
        **data,
        "toughness": toughness_in(ruleset, sheet),
        "defense": defense_in(ruleset, sheet),
        "dodge": sheet.stats.get("dodge", 0),
        "initiative": stated_or_ability(ruleset, sheet, "initiative")[1],
        "hidden": character.hidden,
        "offstage": character.offstage,
        "traits": {key: value for key in _TRAITS if (value := with_points(ruleset, character).sheet.stats.get(key))}
        | ({"minion": 1} if "minion" in sheet.flags else {}),
        "stats": sheet.stats,
        "flags": list(sheet.flags),
        "left_out": [each.partition(" (")[0] for each in sheet.left_out],
        "now": figures_now(ruleset, character),
        "weapons": weapons,
        "slots": slots_left(character),
        **readout(ruleset, character).data,
    }


def character_reply(ruleset: Ruleset, character: Character, viewer: Viewer) -> Reply:
    """The state is in words, and only the card draws the whole track."""
    tone = Tone.GRAVE if has_fallen(ruleset, character) else Tone.PLAIN
    reply = Reply(character.name, _now_lines(ruleset, character, viewer) + meaning_lines(ruleset, character), tone)
    if viewer.sees(character):
        reply.lines += sheet_lines(ruleset, character) + _figures_in_play(ruleset, character)
        reply.picture = _card(ruleset, character)
    if role := role_line(character):
        reply.lines.append(small(*role))
    return reply


def _figures_in_play(ruleset: Ruleset, character: Character) -> list[Line]:
    """Those that the sheet does not give."""
    now, lines = figures_now(ruleset, character), list[Line]()
    if now != figures_now(ruleset, character.bearing(())):
        close, ranged = now["close"], now["ranged"]
        defense = f" · Defense {close}" if close == ranged else f" · Defense {close} close, {ranged} ranged"
        stat = stat_title(resisting_stat(ruleset, character.sheet))
        lines.append([f"With its conditions: {stat} {now['toughness']}" + defense * (close is not None)])
    if any(each.slot for each in character.spent) and character.sheet.slots:
        lines.append([slots_words(character)])
    if thresholds := readout(ruleset, character).data.get("thresholds"):
        lines.append(small(f"Thresholds {', '.join(map(str, thresholds))}"))
    return lines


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
    acting = encounter.acting if encounter else ()
    lines: list[Line] = []
    for character in cast:
        seat, sheet = encounter.seat_of(character.id) if encounter else None, character.sheet
        line: Line = ["▶ "] if character.id in acting else []
        line += [code(seat.score if viewer.sees(character) else "?"), " "] if seat else []
        line.append(bold(character.name))
        if viewer.sees(character):
            defense = defense_in(ruleset, sheet)
            line.append(f" T{toughness_in(ruleset, sheet)}" + f" D{defense}" * (defense is not None))
        flags = (
            ("hidden", character.hidden),
            ("offstage", character.offstage),
            ("save to roll", character.id in waiting),
        )
        lines.append(
            [*line, " · ".join(["", brief_state(ruleset, character, viewer), *(word for word, on in flags if on)])]
        )
    is_alone = len(cast) == 1 and len(viewer.known(campaign.characters.values())) == 1
    if is_alone and viewer.sees(only := cast[0]):  # a table of one has room for more
        lines += [saved_line(ruleset, each, only.sheet, only) for each in only.sheet.arsenal]
    if not cast:
        lines = [["Nobody is here yet. Try ", code("/character add Knight toughness 6 mine"), "."]]
    else:
        stats = dict.fromkeys(map(stat_title, (ruleset.roll.stat, "toughness")))
        lines.append(small(f"T is {' or else '.join(stats)}, and D is Defense."))
    return Reply(f"{campaign.charter.name} · " + (f"round {encounter.round}" if encounter else ruleset.title), lines)
