"""How characters stand: their damage and conditions, and the table of the fight."""

import re
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from bot.replies.gauges import marks_words, penalty_words, points_words, readout
from bot.replies.reply import Reply, Tone
from bot.replies.text import Line, bold, duration, name_list, small
from bot.replies.viewer import Viewer
from bot.rules.active_conditions import SCORE, active_conditions, in_force, rule_of
from bot.rules.characters import Character, Condition
from bot.rules.losses import loss_rule, points_lost
from bot.rules.ruleset import Level, Ruleset
from bot.rules.sheets import Sheet
from bot.rules.traits import ConditionRule, Modifier
from bot.rulesets import built_in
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
    if condition.until in ("next turn ends", "turn ends"):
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
    return [part for name, part in state_parts(ruleset, character, viewer).items() if name and name not in but]


def state_parts(ruleset: Ruleset, character: Character, viewer: Viewer, *, brief: bool = False) -> dict[str, str]:
    """All that there is to say of how it stands, by the name of each condition. Tallies of wounds have no name."""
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


def unsaid(parts: Mapping[str, str], said: Collection[str]) -> tuple[str, str]:
    """A word to lead with, and the parts that are left to say. "Now prone" would hide that it is stunned as well."""
    rest = {name: part for name, part in parts.items() if name not in said}
    is_all = all(name in rest or part == HAS_TAKEN_DAMAGE for name, part in parts.items())
    return "now" if is_all else "also", " · ".join(rest.values())


def state_line(name: str, word: str, state: str) -> Line:
    return [bold(f"{name} {word}:"), f" {state}"]


class Difference(NamedTuple):
    """How a character differs from what it was. Counts and penalties are left out where they are secret."""

    parts: dict[str, str]  # as it now stands
    gained: list[str]  # the names of those that are new, or worse
    wounds: list[str]
    removed: str
    cost: str  # its new penalty

    @property
    def words(self) -> str:
        return ", ".join(filter(None, [self.removed, *map(self.parts.get, self.gained), *self.wounds, self.cost]))


UNTOLD = Difference({}, [], [], "", "")


def change_of(
    ruleset: Ruleset, before: Character, after: Character, viewer: Viewer, *, brief: bool = False
) -> Difference:
    if not viewer.knows(after):
        return UNTOLD
    was, parts = _shown(ruleset, before), state_parts(ruleset, after, viewer, brief=brief)
    gained, gone = [name for name in parts if name and name not in was], [name for name in was if name not in parts]
    if not viewer.sees(after):
        return Difference(parts, gained, [], f"{listed(gone, most=8)} removed" * bool(gone), "")
    old, new = active_conditions(ruleset, before).marks, active_conditions(ruleset, after).marks
    fewer = {name: old[name] - new[name] for name in old if old[name] > new[name] and not ruleset.levels[name].needs}
    added = {name: new[name] - old[name] for name in new if new[name] > old[name]}
    less = [marks_words(ruleset, name, count) for name, count in fewer.items()]
    less += [name for name in gone if name not in fewer and name not in ruleset.loss_kinds]
    gained += [name for name in added if name in parts and name in was]
    wounds = [
        marks_words(ruleset, name, count, one="a") + f" ({new[name]} in all)" * bool(old[name])
        for name, count in added.items()
        if name not in parts and not ruleset.levels[name].needs
    ]
    for name in ruleset.loss_kinds.keys() & was.keys():
        more = points_lost(after, name) - points_lost(before, name)
        less += [points_words(ruleset, name, -more)] if more < 0 else []
        wounds += [points_words(ruleset, name, more)] if more > 0 else []
    has_moved = any(ruleset.levels[name].penalty for name in new.keys() | old.keys() if new[name] != old[name])
    cost = penalty_words(ruleset, after) if has_moved else ""
    cost = f"now {cost}" if cost and cost != penalty_words(ruleset, before) else ""
    return Difference(parts, gained, wounds, f"{listed(less, most=8)} removed" * bool(less), cost)


class StateChange(NamedTuple):
    deed: str  # what they do, as a plural verb: "are healed"
    characters: Sequence[Character]  # as they now are
    tone: Tone
    working: str = ""  # holds their numbers
    remark: str = ""
    gives: Sequence[str] = ()  # conditions that end the sentence, in place of a list of what changed
    replaced: Sequence[Character] = ()  # each bears only the conditions whose place has been taken
    doers: Sequence[Character] = ()  # if others do it to them; then the deed has {} for their names
    subject: str = ""  # in place of any names


def condition_deed(ruleset: Ruleset, names: Sequence[str], *, ends: bool = False) -> str:
    """One is prone, but gains bull's strength."""
    rules = (ruleset.rules.get(ruleset.condition_key(name)) for name in names)
    if all(name.endswith("ed") or (rule and not rule.buff) for name, rule in zip(names, rules, strict=True)):
        return "are no longer" if ends else "are"
    return "lose" if ends else "gain"


def state_reply(ruleset: Ruleset, change: StateChange, before: Mapping[int, Character], viewer: Viewer) -> Reply:
    """Those to whom the same happened share a line."""
    names, known = viewer.names(change.characters), viewer.known(change.characters)
    if change.doers:
        title = viewer.doing(change.doers, change.deed.replace("{}", names))
    elif change.subject:
        title = f"{change.subject} {change.deed}"
    else:
        title = viewer.doing(change.characters, change.deed)
    alike: dict[tuple[str, str, str], list[str]] = {}
    for each in known:
        found = change_of(ruleset, before.get(each.id, each), each, viewer, brief=bool(known[1:]))
        given = {ruleset.condition_key(name): name for name in change.gives}
        told = listed(found.parts.get(key, name) for key, name in given.items()) or found.words
        said = {*(given or found.gained), *[""] * bool(found.cost and not given)}
        alike.setdefault((told, *unsaid(found.parts or {"": "unharmed"}, said)), []).append(each.name)
    summary = f"{title} {listed(change.gives)}".strip()
    tolds = {told for told, _, _ in alike}
    in_title = tolds.pop() if len(tolds) == 1 and (change.gives or not change.subject) else ""
    title = f"{title}{' ' if change.gives else ': '}{in_title}" if in_title else summary
    working = change.working if all(map(viewer.sees, change.characters)) else ""
    lines: list[Line] = [[working]] if working else []
    lines += [small(change.remark)] if change.remark else []
    replaced = (name for each in viewer.known(change.replaced) for name in condition_names(ruleset, each, viewer))
    if old := listed(dict.fromkeys(replaced), most=6):
        lines.append(small(f"It replaces {old}."))
    for (told, word, rest), group in list(alike.items())[:_LISTED]:
        if told != in_title and told:
            lines.append([bold(f"{name_list(group, _LISTED)}:"), f" {told}", f" · {word} {rest}" * bool(rest)])
        elif rest and not (change.gives and known[1:]):
            lines.append(state_line(name_list(group, _LISTED), word, rest))
    unlisted = sum(map(len, list(alike.values())[_LISTED:]))
    return Reply(title, lines + [[f"{unlisted} more are in /status."]] * bool(unlisted), change.tone, summary=summary)


def condition_remark(ruleset: Ruleset, condition: Condition) -> str:
    """What a condition that has just been set does."""
    rule = rule_of(ruleset, condition)
    if isinstance(rule, Level) and rule.reminder_unless:
        return f"{rule.meaning} That is left to the table: /campaign rule {rule.reminder_unless} on has me apply it."
    if rule or condition.modifiers:
        return rule.meaning if rule else ""
    elsewhere = [each.title for each in built_in() if each.condition_key(condition.name) in each.rules]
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
