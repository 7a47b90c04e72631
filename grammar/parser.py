"""Reads a line. It is played only if exactly one meaning is left.

The scanner offers each phrase in every role that it could have. The grammar keeps the paths through them that go
together. A builder puts each path's parts into slots, and drops it if they do not fit. Then the meanings are counted.
"""

import heapq
import re
from bisect import insort
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from importlib.resources import files
from operator import itemgetter
from typing import Any, NamedTuple

from lark import Lark
from lark.lexer import Lexer
from lark.parsers.grammar_analysis import calculate_sets

from grammar import rolls
from grammar.errors import explain
from grammar.names import FINDERS, NameScanner
from grammar.printer import printed
from grammar.refusal import Ambiguity, Choice, Refusal
from grammar.scanner import Needs, Table, Token, needs_of
from grammar.slots import attacks, casts, commands, sheets
from grammar.slots.reading import Misfit, Part, Reading
from grammar.states import END, State, first_states

_FILES = {"attack": attacks.BUILDERS, "cast": casts.BUILDERS, "sheet": sheets.BUILDERS, "commands": commands.BUILDERS}
_FILE_OF = {rule: file for file, builders in _FILES.items() for rule in builders}
_NAMES = frozenset(FINDERS)
_MOST_WORK = 2_000  # tokens followed and parts built; the readings of a line can double with each word
_MOST_MEANINGS = 6
_doubt_of = itemgetter(0)


class _Rule(NamedTuple):
    start: State
    roles: frozenset[str]
    needs: Needs
    build: Callable[[Reading], Any]


# Every way to reach one state of the parser at one piece of the line, with the surest first. A way is its doubt so far,
# the place that it comes from, its token, and the part that ended before that token.
_Place = list[tuple[int, "_Place", Token, str]]
_Chart = list[dict[State, _Place]]


class _NoLexer(Lexer):
    def __init__(self, settings: object) -> None: ...

    def lex(self, *text: Any) -> Iterator[Any]:
        return iter(())


@cache
def _rules_in(file: str) -> dict[str, _Rule]:
    """The grammar is strict, so that no conflict is settled silently."""
    source = files("grammar").joinpath(f"{file}.lark").read_text("utf-8")
    roles = " ".join(set(re.findall(r"\b[A-Z][A-Z0-9_]+\b", re.sub("//.*", "", source))))
    lark = Lark(f"{source}\n%declare {roles}", start=[*_FILES[file]], parser="lalr", lexer=_NoLexer, strict=True)
    _, followers, _ = calculate_sets(lark.rules)
    needs = needs_of({symbol.name: {str(each.name) for each in after} for symbol, after in followers.items()})
    made_of = defaultdict[str, set[str]](set)
    for rule in lark.rules:
        made_of[str(rule.origin.name)].update(str(each.name) for each in rule.expansion)
    starts = first_states(lark)
    return {name: _Rule(starts[name], _roles_in(name, made_of), needs, build) for name, build in _FILES[file].items()}


def _roles_in(rule: str, made_of: dict[str, set[str]]) -> frozenset[str]:
    symbols = [rule]
    for symbol in symbols:
        symbols += made_of[symbol].difference(symbols)
    return frozenset(filter(str.isupper, symbols))


def _rule(name: str) -> _Rule:
    return _rules_in(_FILE_OF[name])[name]


def warm_up() -> None:
    """Build the tables now, so that no player's command waits for them."""
    rolls.warm_up()
    for name in _FILE_OF:
        _rule(name)


def parse(name: str, line: str, table: Table) -> Any:
    """The one meaning of a checked line, under a rule of the grammar."""
    if name in rolls.RULES:
        return rolls.parse(name, line)
    rule = _rule(name)
    scanner = NameScanner(name, line, rule.roles, table, rule.needs)
    ends = [each for each in _chart(rule, scanner)[-1].items() if END in each[0].accepts]
    if not ends:
        raise _where_it_stopped(rule, NameScanner(name, line, rule.roles, table))
    meanings = _Search(rule, scanner).meanings(ends)
    if len(meanings) > 1:
        raise _which(meanings)
    return meanings[0]


def _where_it_stopped(rule: _Rule, scanner: NameScanner) -> Refusal:
    """This scanner offers even a number whose keyword is missing, so that the player can be told of that."""
    chart = _chart(rule, scanner)
    stopped = max(index for index, places in enumerate(chart) if places)
    accepted = frozenset().union(*(state.accepts for state in chart[stopped]))
    return explain(scanner.rule, scanner, stopped, accepted, _surest_way(chart[stopped]))


def _least_doubt(place: _Place) -> int:
    return place[0][0] if place else 0


def _chart(rule: _Rule, scanner: NameScanner) -> _Chart:
    """For each piece, the states that the line so far can lead to. Its cost grows only in step with the line."""
    chart: _Chart = [{} for _ in range(scanner.size + 1)]
    chart[0][rule.start] = []
    names = _NAMES & scanner.roles
    for index in range(scanner.size):
        for state, place in chart[index].items():
            accepts, known, doubt = state.accepts, state.known, place[0][0] if place else 0
            tokens = scanner.words(index) if names.isdisjoint(accepts) else scanner.tokens(index, accepts)
            for token in tokens:
                if token.role in accepts:
                    following, ended = known.get(token.role) or state.after(token.role)
                    way, reached = (doubt + token.doubt, place, token, ended), chart[token.end]
                    if following in reached:
                        insort(reached[following], way, key=_doubt_of)
                    else:
                        reached[following] = [way]
    return chart


class _Search:
    """Follows paths through the chart, the surest first, and keeps the meanings of the surest that have any."""

    def __init__(self, rule: _Rule, scanner: NameScanner) -> None:
        self._rule, self._scanner = rule, scanner
        self._found: list[Any] = []
        self._misfit: Misfit | None = None
        self._work = self._doubt = 0

    def meanings(self, ends: list[tuple[State, _Place]]) -> list[Any]:
        for parts in self._paths(ends):
            self._build(parts)
        if self._work >= _MOST_WORK and not self._found[1:] and (self._found or not self._misfit):
            raise Refusal("That can be read in too many ways. Put commas between its parts.", example="")
        if not self._found:
            raise self._misfit or Refusal("I could not make out how the parts of that line go together.")
        return self._found

    def _paths(self, ends: list[tuple[State, _Place]]) -> Iterator[list[Part]]:
        """They are followed backwards, from the end of the line."""
        heap: list[Any] = []
        for order, (state, place) in enumerate(reversed(ends)):
            heapq.heappush(heap, (_least_doubt(place), order, place, (None, state.after(END)[1], None)))
        while heap and self._work < _MOST_WORK and not (self._found and heap[0][0] > self._doubt):
            self._doubt, _, place, rest = heapq.heappop(heap)
            while len(place) == 1:  # which `_build` counts as work
                _, place, token, ended = place[0]
                rest = token, ended, rest
            for doubt, before, token, ended in reversed(place):
                self._work += 1
                least = self._doubt - _least_doubt(place) + doubt
                heapq.heappush(heap, (least, -self._work, before, (token, ended, rest)))
            if not place:
                yield self._parts(rest)

    def _parts(self, rest: Any) -> list[Part]:
        parts: list[Part] = []
        tokens: list[Token] = []
        while rest:
            token, ended, rest = rest
            if ended:
                parts.append(Part(ended, tokens, self._scanner))
                tokens = []
            tokens.append(token)
        return parts

    def _build(self, parts: list[Part]) -> None:
        forks: list[tuple[int, ...]] = [()]
        while forks and len(self._found) < _MOST_MEANINGS:
            self._work += len(parts) + 1
            if self._work >= _MOST_WORK:
                return
            reading = Reading(self._scanner, parts, forks.pop())
            try:
                meaning = self._rule.build(reading)
                if meaning not in self._found:
                    self._found.append(meaning)
            except Misfit as misfit:
                self._misfit = self._misfit or (misfit if misfit.message else None)
            forks += reading.untried


def _which(meanings: list[Any]) -> Refusal:
    """Each choice is labelled with the words that tell it from the others."""
    lines = [printed(each).split() for each in meanings]
    same = [next((n for n, words in enumerate(zip(*each, strict=False)) if len({*words}) > 1), 0) for each in
            (lines, [line[::-1] for line in lines])]  # fmt: skip
    labels = (line[max(same[0] - 1, 0) : len(line) - max(same[1] - 1, 0)] for line in lines)
    choices = [Choice(" ".join(label), " ".join(line)) for label, line in zip(labels, lines, strict=True)]
    return Ambiguity("That can be read in more than one way. Choose what you mean.", example="", choices=choices)


def _surest_way(places: dict[State, _Place]) -> list[Token]:
    place, tokens = min(places.values(), key=_least_doubt), list[Token]()
    while place:
        _, place, token, _ = place[0]
        tokens.insert(0, token)
    return tokens


class Expectation(NamedTuple):
    """What may come next in a line that is being typed."""

    roles: frozenset[str]
    so_far: list[Token]

    def last(self, *roles: str) -> Any:
        return next((token.value for token in reversed(self.so_far) if token.role in roles), None)

    def follows(self, *roles: str) -> bool:
        return bool(self.so_far) and self.so_far[-1].role in roles


def expectation(name: str, line: str, table: Table) -> Expectation | None:
    """None if the line so far cannot be read."""
    if name in rolls.RULES:
        found = rolls.expected(name, line)
        return found and Expectation(found[0], [Token(each.type, str(each), 0, 0) for each in found[1]])
    rule = _rule(name)
    scanner = NameScanner(name, line, rule.roles, table)
    chart = _chart(rule, scanner)
    last = scanner.size - 1
    if scanner.keys[last] in (",", "and") and any("ANOTHER" in state.accepts for state in chart[last]):
        return Expectation(frozenset(["NAME"]), _surest_way(chart[last]))
    if not chart[-1]:
        return None
    return Expectation(frozenset().union(*(state.accepts for state in chart[-1])), _surest_way(chart[-1]))
