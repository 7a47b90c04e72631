"""A typed condition: its name, its own modifiers, and how long it lasts."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import dropwhile

from bot.dice.mean import mean
from bot.meaning.stats import KNOWN_STATS, stat_key
from bot.rules import limits
from bot.rules.characters import Terms, Until
from bot.rules.naming import checked_name
from bot.rules.ruleset import Ruleset
from grammar.dice_nodes import dice_in
from grammar.explain import misspelt
from grammar.keywords import COMMON_STATS
from grammar.near_misses import near_misses
from grammar.parser import parse_expression
from grammar.phrases import Word
from grammar.refusal import Refusal
from grammar.syntax import ConditionLine, Duration, Signed
from grammar.text import name_key

# What a modifier can apply to, besides a stat.
_GENERAL = {
    **dict.fromkeys(["attack", "attacks", "atk", "hit", "attack rolls"], "attack"),
    **dict.fromkeys(["damage", "dmg"], "damage"),
    **dict.fromkeys(["saves", "save", "saving throws", "all saves"], "saves"),
    **dict.fromkeys(["checks", "check", "skills", "skill checks", "all checks"], "checks"),
}
_JOINING = ("to", "on", "and", "&", "bonus", "penalty", "with")
_LEADS = ("is", "are", "now", "knocked", "falls", "goes", "gets", "becomes")
_IN_AN_ENDING = ("the", "of", "his", "her", "its", "their", "my", "this")
_ENDINGS: dict[str, Until] = {
    **dict.fromkeys(["end next turn", "next turn ends"], "next turn ends"),
    **dict.fromkeys(["next turn", "start next turn", "start turn", "next turn starts"], "turn starts"),
    **dict.fromkeys(["end fight", "end combat", "end encounter", "fight ends"], "fight ends"),
}
_LONGEST_TARGET = 4
_PLAYED = ("toughness", "fort", "ref", "will", "natural", "ac", "defense", "dodge", "parry", "initiative")
Clause = Sequence[Word | Signed]


def read_condition(line: ConditionLine, own_stats: Collection[str]) -> tuple[str, Terms]:
    """`force field toughness +4`, or `blessed +1 attack and saves`. `own_stats` are those on the bearers' sheets."""
    first, *others = line.clauses
    targets = _Targets(own_stats)
    name, modifiers = _read_clause(first, targets)
    for clause in others:
        stray, more = _read_clause(clause, targets)
        if stray:
            raise Refusal("Give one condition at a time. After its name come its modifiers.", at=stray[0].at)
        modifiers += more
    if not modifiers:  # a number that applies to nothing is only part of the name, as in "bleeding +2"
        return checked_name((name[0].text if len(first) == 1 and name else line.at.text).lower(), line.at), ()
    keys = [key for key, _ in modifiers]
    if twice := next((key for key in keys if keys.count(key) > 1), None):
        raise Refusal(f"That gives two modifiers to {twice}.", at=line.at)
    text = " ".join(word.text for word in name) or " ".join(f"{key} {value:+}" for key, value in modifiers)
    return checked_name(text.lower(), line.at), tuple(modifiers)


def in_plain_words(ruleset: Ruleset, line: ConditionLine) -> tuple[ConditionLine, Until | None]:
    """`is knocked prone` is prone, and `dazed until the end of her next turn` is dazed, with that ending."""
    *earlier, last = line.clauses
    words = [part.key if isinstance(part, Word) and not part.quoted else "" for part in last]
    place = next((index for index, word in enumerate(words) if word in ("until", "till")), len(words))
    until = _ENDINGS.get(" ".join(word for word in words[place + 1 :] if word not in _IN_AN_ENDING))
    clauses = [*earlier, last[:place] if until else last]
    rest = tuple(dropwhile(lambda part: isinstance(part, Word) and part.text in _LEADS, clauses[0]))
    if rest and isinstance(rest[0], Word) and ruleset.condition_key(rest[0].key) in ruleset.rules:
        clauses[0] = rest
    filled = tuple(filter(None, clauses))
    if not filled or (until and line.duration):
        return line, None
    return replace(line, clauses=filled, at=filled[0][0].at.through(filled[-1][-1].at)), until


def listed_names(ruleset: Ruleset, line: ConditionLine) -> list[str]:
    """The names in `dazed and prone`, if the line is only a list of the ruleset's conditions."""
    names = list(dict.fromkeys(re.split(",? (?:and|&) |, ?", name_key(line.at.text))))
    return names if names[1:] and all(ruleset.condition_key(name) in ruleset.rules for name in names) else []


class _Targets:
    def __init__(self, own_stats: Collection[str]) -> None:
        self._own = own_stats

    def named(self, words: Sequence[Word]) -> str | None:
        text = " ".join(word.key for word in words)
        key = _GENERAL.get(text) or stat_key(text)
        if key in KNOWN_STATS and key not in _PLAYED:
            raise Refusal(f"A condition cannot change {key}. /character edit does.", at=words[0].at)
        return key if key in (*_GENERAL.values(), *_PLAYED, *COMMON_STATS, *self._own) else None

    def at_end(self, words: Sequence[Word]) -> tuple[list[Word], list[str]]:
        """The words before, and the targets that close them, as in `raging attack and damage`."""
        left, found = list(words), list[str]()
        while size := next(
            (size for size in range(min(len(left), _LONGEST_TARGET), 0, -1) if self.named(left[-size:])), 0
        ):
            found.insert(0, self.named(left[-size:]) or "")
            left, joined = left[:-size], False
            while left and left[-1].key in _JOINING:
                joined |= left.pop().key in ("and", "&")
            if not joined:
                break
        return left, found

    def only(self, words: Sequence[Word], number: Signed) -> list[str]:
        kept = list(words)
        while kept and kept[-1].key in _JOINING:
            kept.pop()
        left, found = self.at_end(kept)
        if left or not found:
            raise self.unknown(left or words, number)
        return found

    def unknown(self, words: Sequence[Word], number: Signed) -> Refusal:
        close = near_misses(words[-1].text, [*_GENERAL.values(), *_PLAYED, *self._own]) if words else []
        if close:
            return misspelt(words[-1].at, close[0])
        message = f"Say what {number.value:+} applies to: attack, damage, saves, checks, or a stat on the sheet."
        return Refusal(message, at=number.at, example="Ann: force field toughness +4 10 rounds")


def _read_clause(clause: Clause, targets: _Targets) -> tuple[list[Word], list[tuple[str, int]]]:
    numbers = [part for part in clause if isinstance(part, Signed)]
    stretches: list[list[Word]] = [[]]
    for part in clause:
        if isinstance(part, Signed):
            stretches.append([])
        else:
            stretches[-1].append(part)
    if not numbers:
        return stretches[0], []
    if stretches[-1]:  # each number comes before what it modifies
        name, groups = (
            stretches[0],
            [targets.only(words, number) for words, number in zip(stretches[1:], numbers, strict=True)],
        )
    else:
        name, opening = targets.at_end(stretches[0])
        if not opening and (numbers[1:] or name[1:]):
            raise targets.unknown(name, numbers[0])
        groups = [
            opening,
            *(targets.only(words, number) for words, number in zip(stretches[1:], numbers[1:], strict=False)),
        ]
    return name, [(key, number.value) for keys, number in zip(groups, numbers, strict=True) for key in keys]


def rounds_of(duration: Duration) -> str:
    """The duration in rounds, as a number or as dice."""
    dice = parse_expression(duration.length)
    fixed = not any(dice_in(dice))
    if mean(dice) * duration.unit > limits.ROUNDS or (fixed and mean(dice) < 1):
        message = f"A condition lasts from 1 to {limits.ROUNDS:,} rounds, or until it is removed."
        raise Refusal(message, at=duration.at)
    if fixed:
        return str(mean(dice) * duration.unit)
    return str(dice) if duration.unit == 1 else f"({dice})*{duration.unit}"


def meant_condition(ruleset: Ruleset, name: str) -> str | None:
    """The ruleset's condition for which a name looks like a slip."""
    if ruleset.condition_key(name) in ruleset.rules:
        return None
    listed_rules = [key for key, rule in ruleset.rules.items() if rule.listed]
    return next(iter(near_misses(name, listed_rules, slips=1 + (len(name) > 7))), None)
