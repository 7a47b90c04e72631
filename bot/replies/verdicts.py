"""An attack's first line, which says who did what to whom, and a line for each result that it has no room for."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from bot.replies.action_result import WORKED_IN_FULL, ActionResult, outcome_label
from bot.replies.characters import UNTOLD, Difference, change_of, state_line, unsaid
from bot.replies.gauges import HIT, WOUND
from bot.replies.text import Line, agreeing, bold, capitalized, counted, name_list, spelled
from bot.replies.viewer import TABLE, Viewer
from bot.rules.active_conditions import active_conditions, has_fallen
from bot.rules.attempts import MISS, AttackResult
from bot.rules.characters import Character
from bot.rules.effects import Effect
from bot.rules.hits import AFFECTED, HELPS, PENDING, RESISTED, EffectStep
from bot.rules.maneuvers import used
from bot.rules.ruleset import UNHARMED, Ruleset

_NAMES_IN_A_LINE = 20
_NAMES_SIZE = 40  # in a title, about a line on a phone
_HEALED, _A_WOUND, _TO_ROLL = "healed", outcome_label(HIT), outcome_label(PENDING)
_NOTHING = (outcome_label(UNHARMED), RESISTED, HELPS, MISS)  # the first of these that applies is the one told
_USUAL = " (until its next turn ends)"  # of a result, whose meaning says as much right below
_FATES = {  # for a crowd, from the gravest
    "fallen": "fall",
    "harmed": "are harmed",
    AFFECTED: "are affected",
    PENDING: "have a save to roll",
    UNHARMED: "are unharmed",
    RESISTED: "resist",
    MISS: "are missed",
}


def _results(strike: AttackResult) -> list[str]:
    outcome, resistance = strike.outcome, strike.resistance
    steps = [step for step in (resistance.steps if resistance else ()) if isinstance(step, EffectStep)]
    gained = ["still " * (not step.worse) + step.condition.name for step in steps if step.condition]
    gained += dict.fromkeys(name for step in steps for each in step.lost for name in (each.loss.name, *each.brings))
    if outcome == AFFECTED and not gained and any(step.healed for step in steps):
        return [_HEALED]
    own = [] if gained and outcome in (AFFECTED, UNHARMED) else [outcome_label(outcome)]
    is_waiting = resistance and resistance.waiting and outcome != PENDING
    return own + gained + [_TO_ROLL] * bool(is_waiting)


def result_words(strike: AttackResult) -> str:
    return ", ".join(_results(strike))


def _times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count} times")


class _Verdict(NamedTuple):
    name: str
    strikes: Sequence[AttackResult]
    counts: dict[str, int]  # of each result
    told: str  # what they did
    link: str  # "now" or "also"
    rest: str  # how the target now stands, apart from that
    fate: str


def _told(counts: Mapping[str, int], change: Difference, fate: str, *, is_seen: bool) -> str:
    told, wounds = [], [each for each in change.wounds if WOUND in each]  # a bruise goes without saying
    for words, count in counts.items():
        if words == _A_WOUND:
            told += [] if wounds else [counted(count, WOUND) if count > 1 else words]
        elif words == _HEALED:
            told.append(change.removed or "nothing removed" if is_seen else words)
        elif words == _TO_ROLL:
            told.append(f"{count} saves to roll" if count > 1 else f"a {words}")
        elif words not in _NOTHING:  # it takes its boxes or its rounds with it, as in "hurt ■■□"
            told.append(change.parts.get(words, words).removesuffix(_USUAL))
    told = told + wounds or [next(words for words in _NOTHING if words in counts)]
    return ", ".join(told + [change.cost] * bool(change.cost and fate != "fallen"))


class Verdicts:
    def __init__(self, result: ActionResult, viewer: Viewer) -> None:
        self.result, self.viewer, self.ruleset = result, viewer, result.ruleset
        by_target: dict[int, list[AttackResult]] = {}
        for strike in result.strikes:
            by_target.setdefault(strike.target.id, []).append(strike)
        self.all = [self._verdict(each, is_alone=len(by_target) == 1) for each in by_target.values()]
        # What an attacker's own slam does to it gets a line, and has no place in the title.
        attackers = {each.id for each in result.attackers}
        aimed = [each for each in self.all if each.strikes[0].attacker or each.strikes[0].target.id not in attackers]
        self.aimed = aimed or self.all
        self.strikes = [strike for each in self.aimed for strike in each.strikes]

    def _verdict(self, strikes: Sequence[AttackResult], *, is_alone: bool) -> _Verdict:
        ruleset, viewer, before = self.ruleset, self.viewer, strikes[0].target
        after, counts = self.result.cast[before.id], dict[str, int]()
        for strike in strikes:
            for words in _results(strike):
                counts[words] = counts.get(words, 0) + 1
        fate, change = self._fate(strikes, before, after), change_of(ruleset, before, after, viewer, brief=not is_alone)
        if (death := active_conditions(ruleset, after).dead) in counts:
            counts, change = {death: 1}, UNTOLD  # what came before it no longer matters
        said = {name for words in counts for name in (words, *words.removeprefix("still ").split(" and "))}
        said |= {""} if change.cost or not viewer.sees(after) else set()
        is_news = after.conditions != before.conditions and not active_conditions(ruleset, after).dead
        link, rest = unsaid(change.parts, said) if is_news else ("now", "")
        told = _told(counts, change, fate, is_seen=viewer.sees(after))
        return _Verdict(viewer.name(before), strikes, counts, told, link, rest, fate)

    def _fate(self, strikes: Sequence[AttackResult], before: Character, after: Character) -> str:
        if has_fallen(self.ruleset, after) and not has_fallen(self.ruleset, before):
            return "fallen"
        fates = {each.outcome if each.outcome in _FATES else "harmed" for each in strikes if each.outcome != HELPS}
        fates |= {AFFECTED for each in strikes if each.outcome == UNHARMED and _results(each)[0] not in _NOTHING}
        return next((each for each in _FATES if each in fates), MISS)

    # The first line

    def titles(self) -> tuple[str, str]:
        """The second has no figures. It is for the log, which all can read, even once a character is hidden."""
        targets = self.viewer.names([each.strikes[0].target for each in self.aimed])
        targets = f"{len(self.aimed)} targets" if self.aimed[1:] and len(targets) > _NAMES_SIZE else targets
        full = {each.told for each in self.aimed}, self._is_open(self.viewer)
        bare = {_told(each.counts, UNTOLD, each.fate, is_seen=False) for each in self.aimed}, self._is_open(TABLE)
        title = self._title(targets, *full)
        return title, title if bare == full else self._title(targets, *bare)

    def _title(self, targets: str, results: set[str], is_open: bool) -> str:
        strikes, told = self.strikes, min(results) if len(results) == 1 else self._fates()
        if self.result.is_late_save:
            return capitalized(f"{targets} {self._resisting()}" + f": {told}" * (told != RESISTED))
        if casting := strikes[0].hit.casting:
            return capitalized(self._casting(casting.spell if is_open else "a spell", targets, told))
        landed = sum(each.resistance is not None for each in strikes)
        if verb := self._maneuver():
            if all(each.fate in (MISS, RESISTED) for each in self.aimed):
                return self._does(f"fail to {verb}", targets) + ": a miss" * (not landed)
            is_done = all(each.fate == AFFECTED for each in self.aimed)
            rule = self.ruleset.rules.get(told)
            is_only_freed = is_done and rule and (rule.releases or rule.loosens)  # which the verb has said
            return self._does(verb if is_done else f"try to {verb}", targets) + f": {told}" * (not is_only_freed)
        if not landed:
            return self._does("miss", targets) + f" {_times(len(strikes))}" * bool(strikes[1:] and not self.aimed[1:])
        if any(isinstance(each, Effect) and each.scales for each in strikes[0].hit.effects) and not strikes[0].aim:
            return f"{capitalized(self._their_attack(named=is_open))} catches {targets}: {told}"
        if self.aimed[1:]:
            return f"{self._does('hit' if landed == len(strikes) else 'attack', targets)}: {told}"
        if strikes[1:]:
            often = _times(landed) if landed == len(strikes) else f"{landed} of {len(strikes)} times"
            return f"{self._does('hit', targets)} {often}: {told}"
        is_critical = strikes[0].hit.critical and is_open
        return f"{self._does('hit', targets)}{' with a critical' * is_critical}: {told}"

    def _is_open(self, viewer: Viewer) -> bool:
        """Whether the title may say what the attack was made with."""
        return all(self.result.is_open(each.attacker, viewer) for each in self.strikes)

    def _does(self, verb: str, targets: str) -> str:
        attackers = self.result.attackers
        return f"{self.viewer.doing(attackers, verb) if attackers else f'The attack {agreeing(verb, 1)}'} {targets}"

    def _their_attack(self, *, named: bool = False) -> str:
        attackers, weapon = self.result.attackers, self.strikes[0].attempt.attack.name
        what = weapon if named and weapon else "attack"
        return f"{self.viewer.names(attackers)}'s {what}" if attackers else f"the {what}"

    def _resisting(self) -> str:
        resisted = sum(each.outcome in (UNHARMED, RESISTED) and _results(each)[0] in _NOTHING for each in self.strikes)
        if self.strikes[1:]:
            return f"resists {resisted or 'none'} of {len(self.strikes)} attacks"
        return f"{'resists' if resisted else 'fails to resist'} {self._their_attack()}"

    def _casting(self, name: str, targets: str, told: str) -> str:
        casters = self.result.attackers
        deed = f"{self.viewer.names(casters)} casts {name}" if casters else f"{name} is cast"
        told = "a miss" if told == MISS else told
        is_its_name = told == name or told.startswith(f"{name} (")
        return f"{deed} on {targets}{told.removeprefix(name) if is_its_name else f': {told}'}"

    def _maneuver(self) -> str:
        """The verb, if every strike is the same maneuver and nothing more."""
        verbs = {_verb(self.ruleset, each) for each in self.strikes}
        return verbs.pop() if len(verbs) == 1 else ""

    def _fates(self) -> str:
        """Each of two is named, and so is the only one of a crowd to fall."""
        told = []
        for fate, verb in _FATES.items():
            names = [each.name for each in self.aimed if each.fate == fate]
            who = names[0] if len(names) == 1 and (fate == "fallen" or not self.aimed[2:]) else spelled(len(names))
            who = who if len(names) < len(self.aimed) else "all" if names[2:] else "both"
            told += [f"{who} {agreeing(verb, len(names))}"] * bool(names)
        return ", ".join(told)

    # What the title has no room for

    def lines(self) -> list[Line]:
        is_told = all(each.told == self.aimed[0].told for each in self.aimed)
        is_few = bool(self.result.strikes[1:] and not self.result.strikes[WORKED_IN_FULL:])
        results: dict[str, list[str]] = {}
        states: dict[tuple[str, str], list[str]] = {}
        lines: list[Line] = []
        for each in self.all:
            is_in_title = is_told and each in self.aimed
            if is_few and len(self.all) == len(self.result.strikes):
                roll = self.result.working(each.strikes[0], self.viewer).deciding_words()
                words = " · ".join(filter(None, ["" if is_in_title else each.told, roll]))
                lines += [[bold(f"{each.name}:"), f" {words}"]] if words else []
            elif not is_in_title:
                results.setdefault(each.told, []).append(each.name)
            if each.rest:
                states.setdefault((each.link, each.rest), []).append(each.name)
        lines += [[bold(f"{name_list(names, _NAMES_IN_A_LINE)}:"), f" {told}"] for told, names in results.items()]
        if is_few and len(self.all) < len(self.result.strikes):
            lines += map(self._swing_line, self.result.strikes, self.result.labels(self.viewer))
        return lines + [state_line(name_list(names, _NAMES_IN_A_LINE), *state) for state, names in states.items()]

    def _swing_line(self, strike: AttackResult, label: str) -> Line:
        roll = self.result.working(strike, self.viewer).deciding_words()
        return [bold(f"{label}:"), f" {result_words(strike)}", f" · {roll}" * bool(roll)]


def _verb(ruleset: Ruleset, strike: AttackResult) -> str:
    for name, _, maneuver in used(ruleset, strike.hit.maneuvers):
        if maneuver.alone:
            return maneuver.verb or (f"use {name} on" if " " in name else name)
    return ""
