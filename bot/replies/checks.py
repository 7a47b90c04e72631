"""Checks, and the rolls that are made later."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from bot.replies.reply import Reply, Tone
from bot.replies.text import Line, bold, counted, italic, mention, name_list, plain, small
from bot.replies.viewer import TABLE, Viewer
from bot.replies.working import degree_words, margin_words, missing_remark, rolled_line
from bot.rules.active_conditions import active_conditions
from bot.rules.characters import Character
from bot.rules.checks import Rolled
from bot.rules.contests import Part
from bot.rules.hits import PENDING
from bot.rules.recovery import RecoveryCheck
from bot.rules.rerolls import Rerolled
from bot.rules.ruleset import Ruleset
from bot.rules.stats import stat_title
from bot.storage.entries import LoggedCheck
from grammar.prose import listed

_NAMES_IN_A_LINE = 20


class CheckResult(NamedTuple):
    character: Character
    stat: str
    dc: int | None
    roll: Rolled | None  # None waits for its player
    consequence: str = ""
    dc_is_secret: bool = False
    label: str = ""
    untrained: bool = False  # in a skill that needs training; with no roll, it has failed for that
    part: Part = ""
    tie: str = ""  # what settled one

    @property
    def waits(self) -> bool:
        return self.roll is None and not self.untrained


def _verdict(result: CheckResult, viewer: Viewer) -> str:
    if result.roll is None:
        return "to roll" if result.waits else "fails"
    if result.dc is None:
        return str(result.roll.total) if viewer.sees(result.character) else "rolled in secret"
    return "succeeds" if result.roll.succeeds else "fails"


def _working(ruleset: Ruleset, result: CheckResult, roll: Rolled, caller: int, viewer: Viewer) -> Line:
    if not viewer.sees(result.character):
        return ["rolled in secret"]
    line = rolled_line(roll, caller)
    if result.dc_is_secret and not viewer.is_gm:
        return line
    if result.dc is not None:
        verdict = ", ".join(filter(None, [margin_words(ruleset, roll, "succeeds"), degree_words(ruleset, roll.margin)]))
        verdict = f"a tie, {'won' if roll.succeeds else 'lost'} on {result.tie}" if result.tie else verdict
        line += [" vs ", bold(f"DC {result.dc}"), f": {verdict}"]
    elif roll.die.face in (1, 20) and not result.label.startswith("taking "):
        line += [" · ", bold(f"natural {roll.die.face}")]
    return line


def checks_reply(
    ruleset: Ruleset, results: Sequence[CheckResult], caller: int, viewer: Viewer, preface: Sequence[Line] = ()
) -> Reply:
    known = [each for each in results if viewer.knows(each.character)] or list(results)
    main = [each for each in known if not each.part] or known
    first, told = main[0], _told(main, viewer)
    stat, has_dc = stat_title(first.stat), first.dc is not None
    title = f"{stat} DC {first.dc}" if has_dc and first.waits else stat
    title += "".join({f" vs {stat_title(each.stat)}" for each in known if each.part == "opponent" and not first.part})
    title += f" ({first.label})" * bool(first.label)
    data = {"results": [_data(each) for each in results]} if viewer.is_gm else {}
    lines = [*_result_lines(ruleset, known, viewer), *(small(*line) for line in preface[:1])]
    working = [*preface[1:], *_working_lines(ruleset, known, caller, viewer)]
    reply = Reply(f"{title}: {told}", lines, _tone({_verdict(each, viewer) for each in main}), data, working)
    reply.summary = f"{stat} check by {viewer.names(each.character for each in main)}" + f": {told}" * has_dc
    owners = {each.character.owner for each in known if each.waits} - {caller}
    reply.pings = tuple(filter(None, owners)) if len(owners) == 1 else ()
    return reply


def logged_check(ruleset: Ruleset, result: CheckResult, answers: int, chance: int, *, rerolled: bool) -> LoggedCheck:
    character, roll = result.character, result.roll
    heading = stat_title(result.stat) + f" DC {result.dc}" * (result.dc is not None)
    logged = LoggedCheck(character.id, answers, heading + f" ({result.label})" * bool(result.label), chance=chance)
    if roll is None or not TABLE.sees(character) or result.dc_is_secret:
        return replace(logged, result="" if result.waits else "has rolled" if roll else "fails")
    told = f"rolls {roll.total}" if result.dc is None else f"{_verdict(result, TABLE)} with {roll.total}"
    told += " on a reroll" * rerolled + f", and {result.consequence}" * bool(result.consequence)
    # The log's text holds no user ids.
    working = plain(_working(ruleset, result, roll, 0, TABLE)).replace(f" by {plain([mention(0)])}", "")
    return replace(logged, result=told, working=working)


def _tone(verdicts: set[str]) -> Tone:
    return Tone.GOOD if verdicts == {"succeeds"} else Tone.HARM if "fails" in verdicts else Tone.PLAIN


def _result_lines(ruleset: Ruleset, results: Sequence[CheckResult], viewer: Viewer) -> list[Line]:
    """What the title has no room for."""
    alike: dict[str, list[str]] = {}
    groups = [[each for each in results if each.part == part] for part in ("", "opponent")]
    for each in [*groups[0] * bool(groups[0][2:]), *groups[1] * bool(groups[1][1:])]:
        if not each.waits:
            alike.setdefault(_verdict(each, viewer), []).append(viewer.name(each.character))
    lines: list[Line] = [
        [bold(name_list(names, _NAMES_IN_A_LINE)), f" {_agreeing(verdict, len(names))}"]
        for verdict, names in alike.items()
    ]
    for each in results:
        name = viewer.name(each.character)
        if each.waits:
            lines.append([f"{name} waits for ", mention(each.character.owner), ", who rolls with /save."])
        elif each.untrained and viewer.sees(each.character):
            why = "The GM may disallow it." if each.roll else "There is no roll."
            lines.append(small(f"{name} is untrained in {stat_title(each.stat)}, which needs training. {why}"))
        if each.consequence:
            lines.append([f"{name} {each.consequence}."])
    if any(each.stat == "toughness" for each in results):
        penalties = ", and leaves out hit penalties" * ruleset.typed_damage
        lines.append(small(f"A check marks no damage{penalties}. To resist damage, use /attack."))
    return lines


def _working_lines(ruleset: Ruleset, results: Sequence[CheckResult], caller: int, viewer: Viewer) -> list[Line]:
    lines: list[Line] = []
    for each in results:
        if each.roll and (each.dc is not None or viewer.sees(each.character)):
            name = viewer.name(each.character) + ", helping" * (each.part == "helper")
            label = bold(f"{name}: ") if results[1:] else f"{stat_title(each.stat)}: "
            lines.append([label, *_working(ruleset, each, each.roll, caller, viewer)])
    lacking: dict[str, list[str]] = {}
    for each in results:
        if each.roll and each.roll.check.missing and viewer.sees(each.character):
            lacking.setdefault(each.roll.check.stat, []).append(each.character.name)
    return lines + [[italic(missing_remark(stat, names))] for stat, names in lacking.items()]


def _agreeing(verdict: str, count: int) -> str:
    return verdict.removesuffix("s") if count > 1 else verdict


def _told(results: Sequence[CheckResult], viewer: Viewer) -> str:
    """Each verdict by name, or for a crowd a tally."""
    if len(results) <= 2:
        return ", ".join(f"{viewer.name(each.character)} {_verdict(each, viewer)}" for each in results)
    if results[0].dc is None:
        return counted(len(results), "check")
    tally = Counter(_verdict(each, viewer) for each in results)
    return ", ".join(f"{count} {_agreeing(verdict, count)}" for verdict, count in tally.items())


def _data(result: CheckResult) -> dict[str, Any]:
    row: dict[str, Any] = {"target": result.character.name, "stat": result.stat}
    if result.roll is None:
        return row | ({"outcome": PENDING} if result.waits else {"success": False})
    return (
        row
        | {"total": result.roll.total}
        | ({} if result.dc is None else {"dc": result.dc, "success": result.roll.succeeds})
    )


def recovery_words(ruleset: Ruleset, check: RecoveryCheck) -> str:
    before, after = active_conditions(ruleset, check.before), active_conditions(ruleset, check.after)
    if after.dead and not before.dead:
        return f"is {after.dead}"
    level = ruleset.levels.get(check.condition)
    if level and level.check and not after.marks[check.condition]:
        left = listed(dict.fromkeys(name for name in (level.brings, *level.check.leaves) if after.marks[name]))
        return f"stabilises, and is {'still ' * (not level.check.leaves)}{left}" if left else "recovers"
    if not check.roll.succeeds or (level and level.check):
        return f"is still {check.condition}"
    from_another = any(each.name == check.condition for each in check.after.conditions)
    return f"throws off {'one cause of being ' * from_another}{check.condition}"


def recovery_working(ruleset: Ruleset, check: RecoveryCheck, viewer: Viewer) -> str:
    roll, level = check.roll, ruleset.levels.get(check.condition)
    working = plain(rolled_line(roll, 0)) + (
        f" vs DC {roll.check.dc}" if viewer.is_gm or not check.dc_is_secret else ""
    )
    if level and level.check and active_conditions(ruleset, check.after).marks[check.condition]:
        failure = level.check.failure
        if (boxes := ruleset.levels[failure].boxes) and ruleset.levels[failure].overflow:
            working += f"; {active_conditions(ruleset, check.after).marks[failure]} of {boxes + 1} degrees of failure"
    return working


def reroll_lines(spent: str, left: int, character: Character, reroll: Rerolled, viewer: Viewer) -> list[Line]:
    lines: list[Line] = [[f"{viewer.name(character)} spends a {spent} to reroll."]]
    if not viewer.sees(character):
        return lines
    new, value = reroll.new, (reroll.new.face or 0) + reroll.new.boost
    raised = f", raised to {value}" if new.boost else ""
    kept = value if any(die is new for die in reroll.dice) else reroll.old
    return [
        *lines,
        [
            f"Reroll: d20 ({new.face}{', entered' * new.entered}){raised}, against {reroll.old} before. Keeps ",
            bold(kept),
            f". {left} left.",
        ],
    ]
