"""Where lark's parser can stand in a rule, and what may come next there.

A state never changes, so trying several readings of a name costs nothing to take back. Each scans only for the
terminals that it accepts, which is why "for" or "half" is a keyword in one place and a plain word in another.
"""

from __future__ import annotations

import re
from copy import copy
from functools import cache
from typing import Any

from lark import Lark, Token
from lark.parsers.lalr_interactive_parser import InteractiveParser

from grammar import keywords, limits
from grammar.keywords import KEYWORDS
from grammar.refusal import Refusal

END = "$END"
_KEYWORD_PRIORITY = 6
_DEEPEST = 4 * limits.BRACKETS + 20


class Scanner:
    """Finds the next token among some terminals. A keyword's token holds its key."""

    def __init__(self, lark: Lark, terminals: frozenset[str]) -> None:
        self.spellings = {
            spelling: (terminal, key)
            for terminal in sorted(terminals & KEYWORDS.keys())
            for spelling, key in keywords.spellings(terminal).items()
        }
        choices = [
            (each.priority, each.name, each.pattern.to_regexp()) for each in lark.terminals if each.name in terminals
        ]
        choices += [(_KEYWORD_PRIORITY, "keyword", keywords.pattern(self.spellings))] if self.spellings else []
        alternatives = [f"(?P<{name}>{regex})" for _, name, regex in sorted(choices, reverse=True)]
        self._pattern = re.compile("|".join(alternatives) or "(?!)")

    def token_at(self, text: str, position: int) -> Token | None:
        found = self._pattern.match(text, position)
        if found is None:
            return None
        terminal, value = found.lastgroup or "", found[0]
        if terminal == "keyword":
            terminal, value = self.spellings[" ".join(value.split())]
        return Token(terminal, value, position, end_pos=found.end())


_scanner = cache(Scanner)


class State:
    def __init__(self, lark: Lark, rule: str, parser: InteractiveParser) -> None:
        self._lark, self._rule, self._parser = lark, rule, parser
        self.accepts = frozenset(parser.accepts())
        self.scanner = _scanner(lark, self.accepts)
        self._next: dict[str, State] = {}

    def after(self, terminal: str) -> State:
        if terminal not in self._next:
            parser = self._parser.copy(deepcopy_values=False)
            parser.feed_token(Token(terminal, ""))
            self._next[terminal] = _state(self._lark, self._rule, parser)
        return self._next[terminal]


_MOST_STATES = 5_000
_STATES: dict[tuple[Any, ...], State] = {}


def _state(lark: Lark, rule: str, parser: InteractiveParser) -> State:
    stack = parser.parser_state.state_stack
    if len(stack) > _DEEPEST:
        raise Refusal(f"Brackets can be nested at most {limits.BRACKETS} deep.")
    key = (rule, *stack)
    if (state := _STATES.get(key)) is None:
        if len(_STATES) >= _MOST_STATES:  # only brackets make new states without end
            _STATES.clear()
            first_state.cache_clear()
        parser.parser_state.value_stack = [None] * len(parser.parser_state.value_stack)
        state = _STATES[key] = State(lark, rule, parser)
    return state


@cache
def first_state(lark: Lark, rule: str) -> State:
    parser = lark.parse_interactive("", start=rule)
    # States only recognise. Nodes are built afterwards, from the one reading that is chosen.
    parser.parser_state.parse_conf = copy(parser.parser_state.parse_conf)
    parser.parser_state.parse_conf.callbacks = {}
    return _state(lark, rule, parser)
