"""What an attack came to for each target, with nothing said twice."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from bot.replies.action_result import ActionResult, outcome_label
from bot.replies.characters import HAS_BEEN_HIT, state_line, state_parts, unsaid
from bot.replies.text import Line, bold, name_list
from bot.replies.viewer import Viewer
from bot.rules.attempts import AttackResult
from bot.rules.characters import Character
from bot.rules.hits import AFFECTED, PENDING, EffectStep
from bot.rules.ruleset import UNHARMED

_TITLE_SIZE = 90  # two lines on a phone
_NAMES_IN_A_LINE = 20


class _Verdict(NamedTuple):
    name: str
    told: str  # what the attack did
    link: str  # "now" or "also"
    rest: str  # how the target now stands, apart from that


def _results(strike: AttackResult) -> list[str]:
    outcome, resistance = strike.outcome, strike.resistance
    gained = [
        "still " * (not step.worse) + step.condition.name
        for step in (resistance.steps if resistance else ())
        if isinstance(step, EffectStep) and step.condition
    ]
    lost = (each for step in (resistance.steps if resistance else ()) for each in getattr(step, "lost", ()))
    gained += dict.fromkeys(name for each in lost for name in (each.loss.name, *each.brings))
    if (
        outcome == AFFECTED
        and not gained
        and resistance
        and any(getattr(each, "healed", 0) for each in resistance.steps)
    ):
        return ["healed"]
    own = [] if gained and outcome in (AFFECTED, UNHARMED) else [outcome_label(outcome)]
    is_waiting = resistance and resistance.waiting and outcome != PENDING
    return own + gained + ([outcome_label(PENDING)] if is_waiting else [])


def result_words(strike: AttackResult) -> str:
    return ", ".join(_results(strike))


def _tally(strikes: Iterable[AttackResult]) -> str:
    return ", ".join(f"{count} {words}" for words, count in Counter(map(result_words, strikes)).items())


def outline(strikes: Sequence[AttackResult], viewer: Viewer) -> str:
    """In a few words, however many there are."""
    if not strikes[1:]:
        return f"{viewer.name(strikes[0].target)}: {result_words(strikes[0])}"
    targets = {each.target.id for each in strikes}
    if len(strikes) == len(targets) == 2:
        return ", ".join(f"{viewer.name(each.target)}: {result_words(each)}" for each in strikes)
    return f"{viewer.name(strikes[0].target) if len(targets) == 1 else f'{len(targets)} targets'}: {_tally(strikes)}"


def _verdict(result: ActionResult, strikes: Sequence[AttackResult], viewer: Viewer, *, is_alone: bool) -> _Verdict:
    before = strikes[0].target
    after = result.cast[before.id]
    is_news = viewer.knows(after) and (is_alone or after.conditions != before.conditions)
    parts = state_parts(result.ruleset, after, viewer, brief=not is_alone) if is_news else {}
    if strikes[1:]:
        results, told = [words for each in strikes for words in _results(each)], _tally(strikes)
    else:  # a lone result takes its boxes or its rounds with it, as in "hurt ■■□"
        results = [parts.get(words, words) for words in _results(strikes[0])]
        told = ", ".join(results)
    said = {HAS_BEEN_HIT}
    for words in results:
        said.update([words], words.removeprefix("still ").split(" and "))
    return _Verdict(viewer.name(before), told, *unsaid(parts, said))


def verdicts(result: ActionResult, fallen: Sequence[Character], viewer: Viewer) -> tuple[str, list[Line]]:
    """The title, and the lines that say what it has no room for."""
    if not result.strikes[1:]:
        only = _verdict(result, result.strikes, viewer, is_alone=True)
        return f"{only.name}: {only.told}", [state_line("", only.link, only.rest)] if only.rest else []
    by_target: dict[int, list[AttackResult]] = {}
    for strike in result.strikes:
        by_target.setdefault(strike.target.id, []).append(strike)
    found = [_verdict(result, own, viewer, is_alone=len(by_target) == 1) for own in by_target.values()]
    alike: dict[str, list[str]] = {}
    for each in found:
        alike.setdefault(each.told, []).append(each.name)
    title = " · ".join(f"{name_list(names, most=len(names))}: {told}" for told, names in alike.items())
    fits = not found[1:] or (len(alike) <= 2 and len(title) <= _TITLE_SIZE)
    if fits and not (fallen and len(result.strikes) > len(found)):
        return title, _state_lines(found)
    if fallen:
        title = f"{len(fallen)} of {len(found)} targets fall" if fallen[1:] else f"{viewer.name(fallen[0])} falls"
        return title, _result_lines(found)
    return outline(result.strikes, viewer), _result_lines(found)


def _state_lines(found: Sequence[_Verdict]) -> list[Line]:
    alike: dict[tuple[str, str], list[str]] = {}
    for each in found:
        alike.setdefault((each.link, each.rest), []).append(each.name)
    return [
        state_line(name_list(names, _NAMES_IN_A_LINE) if len(alike) > 1 else "", link, rest)
        for (link, rest), names in alike.items()
        if rest
    ]


def _result_lines(found: Sequence[_Verdict]) -> list[Line]:
    """Targets to whom the same happened share a line."""
    alike: dict[str, list[str]] = {}
    for each in found:
        alike.setdefault(each.told + f" · {each.link} {each.rest}" * bool(each.rest), []).append(each.name)
    if not found[1:]:
        return [[words] for words in alike]
    return [[bold(f"{name_list(names, _NAMES_IN_A_LINE)}:"), f" {words}"] for words, names in alike.items()]
