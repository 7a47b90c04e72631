"""Where an LALR parser can stand in a rule, and what may come next there.

A state never changes, so many readings of a line can share one, and trying a reading costs nothing to take back.
"""

from __future__ import annotations

from functools import lru_cache
from typing import Any, NamedTuple, cast

from lark import Lark
from lark.parsers.lalr_analysis import Shift

END = "$END"


class _Reduce(NamedTuple):
    symbol: str
    length: int
    part: str  # that it ends, if it is one


class _Parser:
    """What is kept of lark's tables for one rule."""

    def __init__(self, rows: list[dict[str, int | _Reduce]], end: int) -> None:
        self.rows, self.end = rows, end


class State:
    def __init__(self, parser: _Parser, stack: tuple[int, ...]) -> None:
        self._parser, self.stack = parser, stack
        self.accepts = frozenset(role for role in parser.rows[stack[-1]] if role.isupper() and self._step(role))
        self.known: dict[str, tuple[State, str]] = {}  # what `after` has given

    def after(self, role: str) -> tuple[State, str]:
        """The next state, and the name of the part that ended just before this token, if one did."""
        if role not in self.known:
            stack, ended = self._step(role) or (self.stack, "")
            self.known[role] = self if role == END else _state(self._parser, stack), ended
        return self.known[role]

    def _step(self, role: str) -> tuple[tuple[int, ...], str] | None:
        rows, stack, ended = self._parser.rows, self.stack, ""
        while not (role == END and stack[-1] == self._parser.end):
            action = rows[stack[-1]].get(role)
            if not isinstance(action, _Reduce):
                return None if action is None else ((*stack, action), ended)
            stack, ended = stack[: len(stack) - action.length], ended or action.part
            stack = (*stack, cast(int, rows[stack[-1]][action.symbol]))
        return stack, ended


_state = lru_cache(maxsize=8_192)(State)  # only the brackets of a roll make new states without end


def first_states(lark: Lark) -> dict[str, State]:
    """By rule. They hold nothing of lark's, whose own objects take three times the memory."""
    starts = lark.options.start
    table: Any = lark.parse_interactive("", start=starts[0]).parser_state.parse_conf.parse_table
    reduces = {rule: _reduce(rule, starts) for rule in lark.rules}
    rows = [
        {str(symbol): to if action is Shift else reduces[to] for symbol, (action, to) in table.states[place].items()}
        for place in range(len(table.states))
    ]
    return {rule: State(_Parser(rows, table.end_states[rule]), (table.start_states[rule],)) for rule in starts}


def _reduce(rule: Any, starts: list[str]) -> _Reduce:
    symbol = str(rule.origin.name)
    return _Reduce(
        symbol, len(rule.expansion), "" if symbol[0] == "_" or symbol in starts else str(rule.alias or symbol)
    )
