"""A character's damage and lost abilities as rows, words and JSON, all worked out from the ruleset."""

from collections import Counter
from typing import Any, NamedTuple

from bot.replies.text import counted
from bot.rules import limits
from bot.rules.active_conditions import active_conditions
from bot.rules.characters import Character
from bot.rules.effects import Loss
from bot.rules.losses import Lost
from bot.rules.modifiers import sum_of
from bot.rules.ruleset import UNTYPED, Ruleset
from bot.rules.stats import hit_penalty, thresholds, toughness_terms
from grammar.prose import listed

# Rule files and JSON call a mark with no limit a hit. At the table that means that an attack landed, so replies do not.
HIT, WOUND = "hit", "wound"


class Gauge(NamedTuple):
    """One row of a character's card."""

    label: str
    filled: int
    boxes: int | None = None  # None is an open-ended tally
    figure: str = ""  # the threshold, or what the tally costs

    @property
    def drawn(self) -> str:
        if self.boxes is None:
            return f"×{self.filled}"
        return "■" * min(self.filled, self.boxes) + "□" * (self.boxes - self.filled)


class Readout(NamedTuple):
    summary: str  # the open-ended tallies in a few words, for a table of the whole fight
    detail: str  # what they hold and cost
    gauges: tuple[Gauge, ...]
    data: dict[str, Any]  # merged into the character's JSON


def readout(ruleset: Ruleset, character: Character) -> Readout:
    marks = active_conditions(ruleset, character).marks
    penalty = _penalties(ruleset, character)
    kept = {name: level for name, level in ruleset.levels.items() if level.counted and not level.needs}
    hits = {name: marks[name] for name in _tallies(ruleset)}
    boxes = {name: marks[name] for name in kept if name not in hits}
    data: dict[str, Any] = {"hits": hits} if hits and ruleset.typed_damage else {}
    if any(level.penalty for level in ruleset.levels.values()):
        data["penalty"] = penalty.get(UNTYPED, penalty)
    if ruleset.attacker_rolls:
        figures, gauges = _track(ruleset, character)
        data["thresholds"] = list(figures)
        boxes = {name: marks[name] for row in ruleset.roll.results.values() for name in row} | boxes
        drawn = {gauge.label.lower() for gauge in gauges}
        gauges += [_gauge(ruleset, name, marks[name]) for name in kept if marks[name] and name not in drawn]
    else:
        gauges = [_gauge(ruleset, name, marks[name], _cost_of(ruleset, name, marks[name])) for name in kept]
    data |= {"boxes": boxes} if boxes else {}
    return Readout(*_words(ruleset, hits, penalty_words(ruleset, character)), (*gauges, *_clocks(ruleset, marks)), data)


def _tallies(ruleset: Ruleset) -> list[str]:
    """The marks that have no limit, and are no conditions."""
    levels = ruleset.levels.items()
    return [name for name, each in levels if each.counted and not (each.needs or each.listed or each.boxes)]


def _penalties(ruleset: Ruleset, character: Character) -> dict[str, int]:
    return {kind: hit_penalty(ruleset, character, kind) for kind in ruleset.roll.results}


def penalty_words(ruleset: Ruleset, character: Character) -> str:
    penalty = _penalties(ruleset, character)
    costs = ", ".join(f"{value} vs {kind}" for kind, value in penalty.items() if value)
    if costs and len(set(penalty.values())) == 1:
        return f"{min(penalty.values())} {_penalised(ruleset)}"
    return costs


def _penalised(ruleset: Ruleset) -> str:
    """What a penalty for every type of damage counts on."""
    if ruleset.attacker_rolls:
        return "on thresholds"
    return "on saves" if ruleset.typed_damage else "vs damage"


def _words(ruleset: Ruleset, hits: dict[str, int], costs: str) -> tuple[str, str]:
    taken = {name: count for name, count in hits.items() if count}
    if not taken or (costs and not ruleset.typed_damage and len(hits) == 1):  # then the cost says it all
        return costs, costs
    detail = ", ".join(marks_words(ruleset, name, count) for name, count in taken.items())
    return detail, detail + f" ({costs})" * bool(costs)


def marks_words(ruleset: Ruleset, name: str, count: int, one: str = "1") -> str:
    """Such as "2 lethal wounds", "hurt ×2" or "dying"."""
    level = ruleset.levels[name]
    if (level.outcome or name) != HIT and (name not in ruleset.roll.results or level.room):
        return name + f" ×{count}" * (count > 1)
    noun = WOUND if name == HIT else f"{name} {WOUND}"
    return f"{one} {noun}" if count == 1 else counted(count, noun)


def _cost_of(ruleset: Ruleset, name: str, count: int) -> str:
    """What a tally costs by itself. Boxes leave no room for it on a card."""
    costs = {kind: each * count for kind, each in ruleset.levels[name].penalty.items() if each * count}
    if not costs or ruleset.levels[name].boxes:
        return ""
    on_all = len(costs) == len(ruleset.roll.results) and len(set(costs.values())) == 1
    kind, cost = min(costs.items(), key=lambda pair: pair[1])
    return f"{cost} {_penalised(ruleset)}" if on_all else f"{cost} vs {kind}"


def _gauge(ruleset: Ruleset, name: str, count: int, figure: str = "") -> Gauge:
    """A lowered limit leaves a level overfull, and then it is drawn so."""
    room = ruleset.levels[name].room
    label = name.title() + f" {WOUND}s" * (name in ruleset.roll.results and not room)
    return Gauge(label, count, room and max(room, min(count, limits.BOXES)), figure)


def _track(ruleset: Ruleset, character: Character) -> tuple[tuple[int, ...], list[Gauge]]:
    """The thresholds of the first damage type, and a row for it and for any other that has marks."""
    marks, toughness = active_conditions(ruleset, character).marks, sum_of(toughness_terms(ruleset, character))
    figures = {
        kind: thresholds(ruleset, toughness + hit_penalty(ruleset, character, kind)) for kind in ruleset.roll.results
    }
    gauges: dict[str, Gauge] = {}
    for kind, row in ruleset.roll.results.items():
        if not gauges or any(marks[name] for name in row):
            for name, threshold in zip(row, figures[kind], strict=True):
                gauges.setdefault(name, _gauge(ruleset, name, marks[name], f"{threshold}+"))
    return next(iter(figures.values())), list(gauges.values())


def _clocks(ruleset: Ruleset, marks: Counter[str]) -> list[Gauge]:
    """The last failure overflows, so the rules give it no box. It is drawn, to show how near the end is."""
    failures = {level.check.failure for level in ruleset.levels.values() if level.check}
    return [
        Gauge("Failed checks", marks[name], level.boxes + 1)
        if name in failures and level.boxes and level.overflow
        else _gauge(ruleset, name, marks[name])
        for name, level in ruleset.levels.items()
        if level.needs and level.counted and marks[level.needs]
    ]


def _named(name: str, amount: str, *, is_of_ability: bool) -> str:
    return f"{amount} {name}" + "s" * (amount != "1" and not is_of_ability)


def points_words(ruleset: Ruleset, name: str, points: int) -> str:
    """Where abilities are modifiers, two points of a score are one."""
    is_of_ability = bool(ruleset.loss_kinds[name][1])
    halved = f"{points // 2 or ''}{'½' * (points % 2)}"
    amount = halved if is_of_ability and ruleset.abilities != "scores" and points else str(points)
    return _named(name, amount, is_of_ability=is_of_ability)


def loss_words(ruleset: Ruleset, loss: Loss) -> str:
    """As a line would have to write it here."""
    is_usual = not loss.ability or loss.of_modifier == (ruleset.abilities != "scores")
    name = loss.name if is_usual else f"{loss.ability} {'modifier' if loss.of_modifier else 'score'} {loss.type}"
    return _named(name, loss.amount, is_of_ability=bool(loss.ability))


def lost_words(ruleset: Ruleset, lost: tuple[Lost, ...], *, is_seen: bool, shows_dice: bool = True) -> str:
    """`is_seen` is of the target, and the dice are the attacker's."""
    words = []
    for each in lost:
        dice = f" ({each.loss.amount})" if shows_dice and "d" in each.loss.amount else ""
        words.append(points_words(ruleset, each.loss.name, each.points) + dice if is_seen else each.loss.name)
    return listed([*words, *(name for each in lost for name in each.brings)])
