"""Where an LALR parser can stand in a rule, and what may come next there.

A state never changes, so many readings of a line can share one, and trying a reading costs nothing to take back.
"""

from __future__ import annotations

from functools import cache, lru_cache
from typing import Any

from lark import Lark
from lark.parsers.lalr_analysis import Shift

END = "$END"


class State:
    def __init__(self, parser: Any, stack: tuple[int, ...]) -> None:
        self._parser, self.stack = parser, stack
        self.after = cache(self._after)
        offered = (role for role in parser.states[stack[-1]] if role.isupper())
        self.accepts = frozenset(role for role in offered if self._step(role))

    def _after(self, role: str) -> tuple[State, str]:
        """The next state, and the name of the part that ended just before this token, if one did."""
        stack, ended = self._step(role) or (self.stack, "")
        return self if role == END else _state(self._parser, stack), ended

    def _step(self, role: str) -> tuple[tuple[int, ...], str] | None:
        table, stack, ended = self._parser.states, self.stack, ""
        while not (role == END and stack[-1] == self._parser.end_state):
            if role not in table[stack[-1]]:
                return None
            action, argument = table[stack[-1]][role]
            if action is Shift:
                return (*stack, argument), ended
            name = str(argument.origin.name)
            ended = ended or ("" if name[0] == "_" or name == self._parser.start else str(argument.alias or name))
            stack = stack[: len(stack) - len(argument.expansion)]
            stack = (*stack, table[stack[-1]][name][1])
        return stack, ended


_state = lru_cache(maxsize=8_192)(State)  # only the brackets of a roll make new states without end


@cache
def first_state(lark: Lark, rule: str) -> State:
    parser = lark.parse_interactive("", start=rule).parser_state.parse_conf
    return _state(parser, (parser.start_state,))
