"""The systems to choose from, and a table's own."""

from collections.abc import Mapping, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from bot.odds.attacks import TYPICAL_ATTACK
from bot.odds.results import AttackOdds
from bot.replies.action_result import outcome_label
from bot.replies.odds import until_words
from bot.replies.reply import Button, ButtonKind, File, Reply, Tone, number_for
from bot.replies.text import Line, block, bold, code, percent, small
from bot.rules.active_conditions import active_conditions
from bot.rules.characters import Character
from bot.rules.ruleset import UNHARMED, Ruleset
from bot.rules.stats import stat_title
from bot.rulesets.building import roll_summary
from bot.rulesets.warnings import doubts
from grammar.prose import listed

_COLUMN = 7


def systems_reply(systems: Sequence[Ruleset], current: Ruleset, *, by_buttons: bool) -> Reply:
    lines: list[Line] = [
        [
            "▶ " * (each.name == current.name),
            bold(each.title),
            *([". "] if by_buttons else [" (", code(each.name), "). "]),
            each.suits or f"Your own. {each.summary}",
        ]
        for each in systems
    ]
    how: Line = ["Tap one."] if by_buttons else [code("/campaign system NAME"), " chooses one."]
    lines.append(small(*how, " ", code("/export rules"), " lets you change it."))
    data = {"system": current.name, "systems": [each.name for each in systems]}
    buttons = [Button(each.title, ButtonKind.SYSTEM, (number_for(each.name),)) for each in systems]
    return Reply(f"This campaign plays {current.title}", lines, data=data, buttons=buttons)


def band_lines(ruleset: Ruleset) -> list[Line]:
    """From the ruleset's own numbers, so that they cannot go stale as its words can."""
    roll, lines = ruleset.roll, list[Line]()
    mark = stat_title(roll.stat) + f" {roll.base:+}" * bool(roll.base)
    verb = f"Beating {mark}" if ruleset.attacker_rolls else "Failing"
    for kind, row in roll.results.items():
        bands = zip(roll.bands, (outcome_label(ruleset.levels[name].outcome or name) for name in row), strict=True)
        starts, outcomes = zip(*(next(alike) for _, alike in groupby(bands, key=lambda band: band[1])), strict=True)
        spans = [*(f"{low} to {high - 1}" if high - low > 1 else str(low) for low, high in pairwise(starts))]
        spans.append(f"{starts[-1]} or more")
        steps = ", ".join(f"{span} is {outcome}" for span, outcome in zip(spans, outcomes, strict=True))
        heading = f"{kind.title()} damage." if ruleset.typed_damage else "Damage."
        lines.append([bold(heading), f" {verb} by {steps}."])
    return lines


class NewRules(NamedTuple):
    before: Ruleset
    after: Ruleset
    odds: tuple[AttackOdds, AttackOdds]  # of a typical attack, under each
    cast: Sequence[tuple[Character, Character]]  # those whom the table sees, as they were and as they are
    replaced: str
    options: Mapping[str, str]
    dropped: Mapping[str, str]


def new_rules_reply(change: NewRules) -> Reply:
    ruleset, (old, new) = change.after, change.odds
    lines: list[Line] = [[roll_summary(ruleset)], *band_lines(ruleset), [bold(TYPICAL_ATTACK)], _table(old, new)]
    lines += [[f"{when}, {_until(each)}"] for when, each in (("Before", old), ("Now", new))]
    lines += [small(remark) for remark in _remarks(change)]
    data = {"names": [], "left_out": [], "system": ruleset.name, "outcomes": new.outcomes}
    return Reply(f"System: {ruleset.title}", lines, Tone.GOOD, data, summary=f"Imported the rules {ruleset.title}")


def _until(odds: AttackOdds) -> str:
    return f"until {until_words(odds)}" if odds.within else "a whole fight has too many courses to count here."


def _table(old: AttackOdds, new: AttackOdds) -> Line:
    outcomes = dict.fromkeys((UNHARMED, *new.outcomes, *old.outcomes))
    width = max(len(outcome_label(name)) for name in outcomes)
    rows: list[tuple[str, ...]] = [("", "was", "now")]
    rows += [(outcome_label(name), *(percent(each.outcomes.get(name, 0)) for each in (old, new))) for name in outcomes]
    return block(f"{name:<{width}}{was:>{_COLUMN}}{now:>{_COLUMN}}" for name, was, now in rows)


def _remarks(change: NewRules) -> list[str]:
    marks = [
        (active_conditions(change.before, was).marks, active_conditions(change.after, now).marks)
        for was, now in change.cast
    ]
    waiting = dict.fromkeys(name for old, new in marks for name in old if name not in new)
    in_force = [f"{name} {value}" for name, value in change.options.items() if name in change.after.options]
    remarks = []
    if any(old & new for old, new in marks):
        remarks.append("Damage is carried over, where these rules have the same level.")
    if waiting:
        remarks.append(f"Marks of {listed(waiting)} do not count under these rules, and are kept.")
    if in_force:
        remarks.append(f"House rules still in force: {listed(in_force)}.")
    if change.dropped:
        remarks.append(f"No longer set, as the file says otherwise: {listed(map(' '.join, change.dropped.items()))}.")
    if change.replaced:
        remarks.append(f"It replaces {change.replaced}, which /undo brings back.")
    return [*remarks, *doubts(change.after, change.before)]


def rule_file_reply(ruleset: Ruleset, content: bytes) -> Reply:
    lines: list[Line] = [["With its house rules worked in. Change it in any text editor, and give it to /import."]]
    return Reply(f"The rules of {ruleset.title}", lines, file=File(f"{ruleset.name}-rules.toml", content), private=True)
