"""Checks, the rolls that are made later, and the one message that fills in as several players roll."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from bot.replies.reply import Reply, Tone
from bot.replies.text import Line, agreeing, bold, italic, mention, name_list, plain, small, spelled
from bot.replies.viewer import TABLE, Viewer
from bot.replies.working import degree_words, margin_words, missing_remark, rolled_line
from bot.rules.active_conditions import active_conditions
from bot.rules.characters import Character
from bot.rules.checks import Rolled, is_save
from bot.rules.contests import Part
from bot.rules.hits import PENDING
from bot.rules.recovery import RecoveryCheck
from bot.rules.rerolls import Rerolled
from bot.rules.ruleset import Ruleset
from bot.rules.stats import stat_title
from bot.storage.entries import LoggedCheck
from grammar.prose import listed

_NAMES_IN_A_LINE = 20
_FEW = 4  # rolls that are shown in ordinary type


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


def _working(
    ruleset: Ruleset, result: CheckResult, roll: Rolled, caller: int, viewer: Viewer, *, is_opposed: bool = False
) -> Line:
    if not viewer.sees(result.character):
        return ["rolled in secret" + f", and {agreeing(_verb(result), 1)}" * (result.dc is not None)]
    line = rolled_line(roll, caller)
    if result.dc_is_secret and not viewer.is_gm:
        return line
    if result.dc is not None:
        verdict = ", ".join(filter(None, [margin_words(roll, "succeeds"), degree_words(ruleset, roll.margin)]))
        verdict = f"a tie, {'won' if roll.succeeds else 'lost'} on {result.tie}" if result.tie else verdict
        line += [" vs ", bold(f"{'DC ' * (not is_opposed)}{result.dc}"), f": {verdict}"]
    elif roll.die.face in (1, 20) and not result.label.startswith("taking "):
        line += [" · ", bold(f"natural {roll.die.face}")]
    return line


def checks_reply(
    ruleset: Ruleset, results: Sequence[CheckResult], caller: int, viewer: Viewer, preface: Sequence[Line] = ()
) -> Reply:
    known = [each for each in results if viewer.knows(each.character)] or list(results)
    main = [each for each in known if not each.part] or known
    rolls = _roll_lines(ruleset, known, caller, viewer)
    is_few = not known[_FEW:]
    lines = [*preface, *(rolls if is_few else _crowd_lines(known, viewer)), *_result_lines(ruleset, known, viewer)]
    data = {"results": [_data(each) for each in results]} if viewer.is_gm else {}
    tone = _tone(main)
    reply = Reply(
        _title(ruleset, main, known, viewer), lines, tone, data, rolls * (not is_few) + _remarks(known, viewer)
    )
    reply.summary = reply.title
    if main[0].dc is None:  # a total is one of its numbers
        reply.summary = viewer.doing([each.character for each in main], f"roll {_kind(ruleset, main[0])}")
    owners = {each.character.owner for each in known if each.waits} - {caller}
    reply.pings = tuple(filter(None, owners)) if len(owners) == 1 else ()
    return reply


def _kind(ruleset: Ruleset, result: CheckResult) -> str:
    """Such as "a Will save"."""
    name = f"{stat_title(result.stat)} {'save' if is_save(ruleset, result.stat) else 'check'}"
    return f"{'an' if name[0] in 'AEIO' else 'a'} {name}" + f" ({result.label})" * bool(result.label)


def _title(ruleset: Ruleset, main: Sequence[CheckResult], known: Sequence[CheckResult], viewer: Viewer) -> str:
    first, opponents = main[0], [each for each in known if each.part == "opponent" and not main[0].part]
    kind, characters = _kind(ruleset, first), [each.character for each in main]
    if opponents:
        kind += f" against {viewer.names(each.character for each in opponents)}'s {stat_title(opponents[0].stat)}"
    verbs = [_verb(each, is_opposed=bool(opponents)) for each in main]
    if all(each.waits for each in main):
        return f"{viewer.doing(characters, 'have')} {kind} to roll" + f", DC {first.dc}" * (first.dc is not None)
    if first.dc is None and first.roll and not main[1:]:
        how = f"{first.roll.total} on {kind}" if viewer.sees(first.character) else f"{kind} in secret"
        return f"{viewer.doing(characters, 'roll')} {how}"
    if first.dc is None or len(set(verbs)) == 1:
        then = f", and {first.consequence}" if first.consequence and not main[1:] else ""
        return f"{viewer.doing(characters, 'roll' if first.dc is None else verbs[0])} {kind}{then}"
    if not (main[2:] or first.waits):
        return f"{viewer.doing(characters[:1], verbs[0])} {kind}, and {viewer.doing(characters[1:], verbs[1])}"
    tally = (f"{spelled(count)} {agreeing(verb, count)}" for verb, count in Counter(verbs).items())
    return f"{viewer.doing(characters, 'roll')} {kind}: {', '.join(tally)}"


def _verb(result: CheckResult, *, is_opposed: bool = False) -> str:
    """What came of it, in the plural."""
    if result.waits:
        return "have yet to roll"
    success, failure = ("win", "lose") if is_opposed else ("pass", "fail")
    return success if result.roll and result.roll.succeeds else failure


def logged_check(ruleset: Ruleset, result: CheckResult, answers: int, chance: int, *, rerolled: bool) -> LoggedCheck:
    character, roll = result.character, result.roll
    heading = stat_title(result.stat) + f" DC {result.dc}" * (result.dc is not None)
    logged = LoggedCheck(character.id, answers, heading + f" ({result.label})" * bool(result.label), chance=chance)
    if roll is None or not TABLE.sees(character) or result.dc_is_secret:
        return replace(logged, result="" if result.waits else "has rolled" if roll else "fails")
    told = f"{'rolls' if result.dc is None else 'succeeds with' if roll.succeeds else 'fails with'} {roll.total}"
    told += " on a reroll" if rerolled else ""
    told += f", and {result.consequence}" if result.consequence else ""
    # The log's text holds no user ids.
    working = plain(_working(ruleset, result, roll, 0, TABLE)).replace(f" by {plain([mention(0)])}", "")
    return replace(logged, result=told, working=working)


def _tone(results: Sequence[CheckResult]) -> Tone:
    verbs = {_verb(each) for each in results if each.dc is not None or not each.roll}
    return Tone.GOOD if verbs == {"pass"} else Tone.HARM if "fail" in verbs else Tone.PLAIN


def _crowd_lines(results: Sequence[CheckResult], viewer: Viewer) -> list[Line]:
    """Those who did alike share a line."""
    alike: dict[str, list[str]] = {}
    for each in results:
        verb = _verb(each)
        if each.roll and each.dc is None:
            verb = f"roll {each.roll.total if viewer.sees(each.character) else 'in secret'}"
        if not each.waits and each.part != "helper":
            alike.setdefault(verb, []).append(viewer.name(each.character))
    return [
        [bold(name_list(names, _NAMES_IN_A_LINE)), f" {agreeing(verb, len(names))}"] for verb, names in alike.items()
    ]


def _result_lines(ruleset: Ruleset, results: Sequence[CheckResult], viewer: Viewer) -> list[Line]:
    """What the title has no room for."""
    lines, is_alone = list[Line](), sum(not each.part for each in results) == 1
    for each in results:
        name = viewer.name(each.character)
        if each.waits:
            lines.append([f"{name} waits for ", mention(each.character.owner), ", who rolls with /save."])
        elif each.untrained and viewer.sees(each.character):
            why = "The GM may disallow it." if each.roll else "There is no roll."
            lines.append(small(f"{name} is untrained in {stat_title(each.stat)}, which needs training. {why}"))
        if each.consequence and (each.part or each.dc is None or not is_alone):
            lines.append([f"{name} {each.consequence}."])
    if any(each.stat == "toughness" for each in results):
        penalties = ", and leaves out the penalty for damage" * ruleset.typed_damage
        lines.append(small(f"A check marks no damage{penalties}. To resist damage, use /attack."))
    return lines


def _roll_lines(ruleset: Ruleset, results: Sequence[CheckResult], caller: int, viewer: Viewer) -> list[Line]:
    lines, is_opposed = list[Line](), any(each.part == "opponent" for each in results)
    for each in results:
        if each.roll and (each.dc is not None or viewer.sees(each.character)):
            name = viewer.name(each.character) + ", helping" * (each.part == "helper")
            label = bold(f"{name}: ") if results[1:] else f"{stat_title(each.stat)}: "
            lines.append([label, *_working(ruleset, each, each.roll, caller, viewer, is_opposed=is_opposed)])
    return lines


def _remarks(results: Sequence[CheckResult], viewer: Viewer) -> list[Line]:
    lacking: dict[tuple[str, int], list[str]] = {}
    for each in results:
        if each.roll and each.roll.check.missing and viewer.sees(each.character):
            typed = dict(each.roll.check.terms).get("modifier", 0)
            lacking.setdefault((each.roll.check.stat, typed), []).append(each.character.name)
    return [[italic(missing_remark(stat, names, typed))] for (stat, typed), names in lacking.items()]


def _data(result: CheckResult) -> dict[str, Any]:
    row: dict[str, Any] = {"target": result.character.name, "stat": result.stat}
    if result.roll is None:
        return row | ({"outcome": PENDING} if result.waits else {"success": False})
    row["total"] = result.roll.total
    return row if result.dc is None else row | {"dc": result.dc, "success": result.roll.succeeds}


def recovery_words(ruleset: Ruleset, check: RecoveryCheck) -> str:
    """Starting with a plural verb."""
    before, after = active_conditions(ruleset, check.before), active_conditions(ruleset, check.after)
    if after.dead and not before.dead:
        return f"are {after.dead}"
    level = ruleset.levels.get(check.condition)
    if level and level.check and not after.marks[check.condition]:
        left = listed(dict.fromkeys(name for name in (level.brings, *level.check.leaves) if after.marks[name]))
        return f"stabilise, {'now' if level.check.leaves else 'still'} {left}" if left else "recover"
    if not check.roll.succeeds or (level and level.check):
        return f"are still {check.condition}"
    from_another = any(each.name == check.condition for each in check.after.conditions)
    return f"throw off {'one cause of being ' * from_another}{check.condition}"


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
    spending = f"{viewer.name(character)} spends a {spent} to reroll"
    if not viewer.sees(character):
        return [[f"{spending}."]]
    new, value = reroll.new, (reroll.new.face or 0) + reroll.new.boost
    die = f"d20 ({new.face}, entered)" if new.entered else f"d20 ({new.face})"
    die += f", raised to {value}" if new.boost else ""
    kept = f"in place of {reroll.old}" if any(each is new for each in reroll.dice) else f"so it keeps {reroll.old}"
    return [[f"{spending}: {die}, {kept}. {left} left."]]


class Called(NamedTuple):
    character: Character
    check: LoggedCheck  # its latest
    waits: bool


def roll_call_reply(heading: str, called: Sequence[Called]) -> Reply:
    waiting = sum(each.waits for each in called)
    lines = [_called_row(each) for each in called]
    lines += [small("Tap Roll for your own character. For a real die, /save rolled 12.")] * bool(waiting)
    working: list[Line] = [
        [bold(f"{character.name}: "), check.working]
        for character, check, _ in called
        if check.working and TABLE.sees(character)
    ]
    return Reply(f"{heading}: {f'{waiting} to roll' if waiting else 'all done'}", lines, working=working)


def _called_row(called: Called) -> Line:
    character, check, waits = called
    if waits:
        return [f"{character.name} waits for ", mention(character.owner)]
    result = check.result if TABLE.sees(character) or not check.result else "has rolled"
    return [bold(character.name), f" {result or 'did not roll'}"]
