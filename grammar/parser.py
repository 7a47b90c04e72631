"""Reads a line. It is played only if exactly one meaning is left.

The scanner offers each phrase in every role that it could have. The grammar keeps the paths through them that go
together. A builder puts each path's parts into slots, and drops it if they do not fit. Then the meanings are counted.
"""

import heapq
import re
from collections.abc import Callable, Iterator
from functools import cache
from importlib.resources import files
from itertools import count
from typing import Any, NamedTuple

from lark import Lark
from lark.lexer import Lexer

from grammar import rolls
from grammar.errors import explain
from grammar.names import FINDERS, NameScanner
from grammar.printer import printed
from grammar.refusal import Choice, Refusal
from grammar.scanner import Table, Token
from grammar.slots import attacks, commands, sheets
from grammar.slots.reading import Misfit, Part, Reading
from grammar.states import END, State, first_state

_FILES = {"attack": attacks.BUILDERS, "sheet": sheets.BUILDERS, "commands": commands.BUILDERS}
_FILE_OF = {rule: file for file, builders in _FILES.items() for rule in builders}
_MOST_WORK = 3_000  # tokens followed and parts built; the readings of a line can double with each word
_MOST_MEANINGS = 6


class _Rule(NamedTuple):
    start: State
    roles: frozenset[str]
    build: Callable[[Reading], Any]


class _Place:
    """A state of the parser at one piece of the line, and every way to reach it."""

    __slots__ = ("doubt", "ways")

    def __init__(self, doubt: int) -> None:
        self.doubt = doubt  # of the surest way
        self.ways: list[tuple[_Place, Token, str]] = []  # each with the part that ended before its token


_Chart = list[dict[State, _Place]]


class _NoLexer(Lexer):
    def __init__(self, settings: object) -> None: ...

    def lex(self, *text: Any) -> Iterator[Any]:
        return iter(())


@cache
def _grammar(file: str) -> Lark:
    """It is strict, so that no conflict is settled silently."""
    source = files("grammar").joinpath(f"{file}.lark").read_text("utf-8")
    roles = set(re.findall(r"\b[A-Z][A-Z0-9_]+\b", re.sub("//.*", "", source)))
    return Lark(
        f"{source}\n%declare {' '.join(roles)}", start=[*_FILES[file]], parser="lalr", lexer=_NoLexer, strict=True
    )


@cache
def _rule(name: str) -> _Rule:
    grammar, symbols = _grammar(_FILE_OF[name]), [name]
    for symbol in symbols:
        used = (each.name for rule in grammar.rules if rule.origin.name == symbol for each in rule.expansion)
        symbols += [each for each in dict.fromkeys(used) if each not in symbols]
    return _Rule(first_state(grammar, name), frozenset(filter(str.isupper, symbols)), _FILES[_FILE_OF[name]][name])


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
    scanner = NameScanner(name, line, rule.roles, table)
    chart = _chart(rule, scanner)
    if not any(END in state.accepts for state in chart[-1]):
        stopped = max(index for index, places in enumerate(chart) if places)
        accepted = frozenset().union(*(state.accepts for state in chart[stopped]))
        raise explain(name, scanner, stopped, accepted, _surest_way(chart[stopped]))
    first, *others = _meanings(rule, scanner, chart)
    if others:
        raise _which([first, *others])
    return first


@cache
def _names_wanted(accepts: frozenset[str]) -> tuple[str, ...]:
    return tuple(role for role in FINDERS if role in accepts)


def _chart(rule: _Rule, scanner: NameScanner) -> _Chart:
    """For each piece, the states that the line so far can lead to. Its cost grows only in step with the line."""
    chart: _Chart = [{} for _ in range(len(scanner.pieces) + 1)]
    chart[0][rule.start] = _Place(0)
    for index, places in enumerate(chart[:-1]):
        for state, place in places.items():
            for token in scanner.tokens(index, _names_wanted(state.accepts)):
                if token.role in state.accepts:
                    following, ended = state.after(token.role)
                    doubt = place.doubt + token.doubt
                    reached = chart[token.end].get(following) or chart[token.end].setdefault(following, _Place(doubt))
                    reached.doubt = min(reached.doubt, doubt)
                    reached.ways.append((place, token, ended))
    return chart


def _paths(scanner: NameScanner, chart: _Chart, work: Iterator[int]) -> Iterator[tuple[int, list[Part]]]:
    """Each path with its doubt, the surest first. They are followed backwards, from the end of the line."""
    order = count(0, -1)
    ends = ((state, place) for state, place in chart[-1].items() if END in state.accepts)
    heap: list[Any] = [(place.doubt, next(order), place, (None, state.after(END)[1], None)) for state, place in ends]
    heapq.heapify(heap)
    while heap and next(work) < _MOST_WORK:
        doubt, _, place, rest = heapq.heappop(heap)
        for before, token, ended in reversed(place.ways):
            least = doubt - place.doubt + token.doubt + before.doubt
            heapq.heappush(heap, (least, next(order), before, (token, ended, rest)))
        if not place.ways:
            parts, tokens = [], list[Token]()
            while rest:
                token, ended, rest = rest
                if ended:
                    parts.append(Part(ended, tokens, scanner))
                    tokens = []
                tokens.append(token)
            yield doubt, parts


def _meanings(rule: _Rule, scanner: NameScanner, chart: _Chart) -> list[Any]:
    """Those of the surest paths that have any."""
    meanings, misfit, least, work = list[Any](), None, 0, count()
    for doubt, parts in _paths(scanner, chart, work):
        if meanings and doubt > least:
            return meanings
        least, forks = doubt, [tuple[int, ...]()]
        while forks and len(meanings) < _MOST_MEANINGS and max(next(work) for _ in (*parts, None)) < _MOST_WORK:
            reading = Reading(scanner, parts, forks.pop())
            try:
                meaning = rule.build(reading)
                meanings += [] if meaning in meanings else [meaning]
            except Misfit as found:
                misfit = misfit or (found if found.message else None)
            forks += reading.untried
    if next(work) > _MOST_WORK and not meanings[1:] and (meanings or not misfit):
        raise Refusal("That can be read in too many ways. Put commas between its parts.", example="")
    if not meanings:
        raise misfit or Refusal("I could not make out how the parts of that line go together.")
    return meanings


def _which(meanings: list[Any]) -> Refusal:
    """Each choice is labelled with the words that tell it from the others."""
    lines = [printed(each).split() for each in meanings]
    same = [next((n for n, words in enumerate(zip(*each, strict=False)) if len({*words}) > 1), 0) for each in
            (lines, [line[::-1] for line in lines])]  # fmt: skip
    labels = (line[max(same[0] - 1, 0) : len(line) - max(same[1] - 1, 0)] for line in lines)
    choices = [Choice(" ".join(label), " ".join(line)) for label, line in zip(labels, lines, strict=True)]
    return Refusal("That can be read in more than one way. Which do you mean?", example="", choices=choices)


def _surest_way(places: dict[State, _Place]) -> list[Token]:
    place, tokens = min(places.values(), key=lambda each: each.doubt), list[Token]()
    while place.ways:
        place, token, _ = min(place.ways, key=lambda way: way[0].doubt + way[1].doubt)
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
    last = len(scanner.pieces) - 1
    if scanner.key(last) in (",", "and") and any("ANOTHER" in state.accepts for state in chart[last]):
        return Expectation(frozenset(["NAME"]), _surest_way(chart[last]))
    if not chart[-1]:
        return None
    return Expectation(frozenset().union(*(state.accepts for state in chart[-1])), _surest_way(chart[-1]))
