"""Reads /roll and dice. These need no campaign and have one reading, so each state scans for its own terminals."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from importlib.resources import files
from threading import Lock
from typing import Any, cast

from lark import Lark, Token

from grammar import limits
from grammar.dice_nodes import NO_OPTIONS, Dice, Expression, Number, Operations, Roll, Wrapped, references_in
from grammar.lexicon import spellings
from grammar.phrases import phrase_in
from grammar.prose import cited
from grammar.refusal import Refusal
from grammar.rolls.builder import RollBuilder
from grammar.rolls.mends import doubt_of_secrecy
from grammar.rolls.other_rollers import check_spellings
from grammar.spans import Span, whole
from grammar.states import END, State, first_states
from grammar.syntax import RollLine
from grammar.text import checked_line, fold

RULES = ("rolls", "roll", "macro_add")
_KEYWORDS = ("SECRET", "EDGE")
_KEYWORD_PRIORITY = 6
_DEEPEST = 4 * limits.BRACKETS + 20
_PIECE = re.compile(r"[^\W\d]\w*|[0-9.]+\w*|\S")
_COMMONEST = re.compile(r"([-+]?)(?:([1-9][0-9]?)d)?([1-9][0-9]?)(?:([-+])([0-9]{1,3}))?")  # within every limit
_BUILDER, _BUILDING = RollBuilder(), Lock()  # it holds the line that it is working on


def _pattern(words: Iterable[str]) -> str:
    """A regular expression for any of the words, whole. A digit may touch one, as in `vs15`."""
    choices = "|".join(re.escape(word).replace(r"\ ", " +") for word in sorted(words, key=len, reverse=True))
    return rf"(?<![^\W\d])(?:{choices})(?![^\W\d]|['\/-][^\W\d])"


@cache
def _grammar() -> Lark:
    sources = [files(__name__).joinpath(name).read_text("utf-8") for name in ("dice.lark", "roll.lark")]
    sources += [f"{role}_WORD: /{_pattern(spellings(role))}/" for role in ("VS", "TARGET_KIND")]
    sources += [f"{role}.{_KEYWORD_PRIORITY}: /{_pattern(spellings(role))}/" for role in _KEYWORDS]
    return Lark("\n".join(sources), parser="lalr", start=list(RULES), transformer=_BUILDER, maybe_placeholders=False)


@cache
def _scanner(terminals: frozenset[str]) -> re.Pattern[str]:
    wanted = (each for each in _grammar().terminals if each.name in terminals)
    ranked = sorted(wanted, key=lambda each: (each.priority, each.name in _KEYWORDS, each.name), reverse=True)
    return re.compile(f" *(?:{'|'.join(f'(?P<{each.name}>{each.pattern.to_regexp()})' for each in ranked) or '(?!)'})")


@cache
def _first_states() -> dict[str, State]:
    return first_states(_grammar())


def warm_up() -> None:
    _first_states()


def _tokens(rule: str, line: str) -> tuple[list[Token], State, int]:
    """As many as can be read, with the state and the place that they lead to."""
    folded, state, place, tokens = fold(line), _first_states()[rule], 0, list[Token]()
    while found := _scanner(state.accepts).match(folded, place):
        terminal = found.lastgroup or ""
        text = spellings(terminal)[" ".join(found[terminal].split())] if terminal in _KEYWORDS else found[terminal]
        tokens.append(Token(terminal, text, found.start(terminal), end_pos=found.end()))
        state, place = state.after(terminal)[0], found.end()
        if len(state.stack) > _DEEPEST:
            raise Refusal(f"Brackets can be nested at most {limits.BRACKETS} deep.")
    return tokens, state, place


def _read(rule: str, line: str) -> tuple[Any, list[Token]]:
    tokens, state, place = _tokens(rule, line)
    if line[place:].strip() or END not in state.accepts:
        raise _explain(rule, line, state, place)
    with _BUILDING:
        _BUILDER.line, parser = line, _grammar().parse_interactive("", start=rule)
        _BUILDER.fed = fed = list[Token]()
        for token in tokens:
            parser.feed_token(token)
            fed.append(token)
        return parser.feed_eof(), tokens


@lru_cache(maxsize=512)
def parse(rule: str, line: str) -> Any:
    try:
        syntax, tokens = _read(rule, line)
        check_spellings(line, tokens[1:] if rule == "macro_add" else tokens)
    except Refusal as refusal:
        doubt = doubt_of_secrecy(phrase_in(whole(line), 1).at) if rule != "macro_add" else None
        raise doubt if doubt and not any(each.label == "Secret" for each in refusal.choices) else refusal from None
    return syntax


def expected(rule: str, line: str) -> tuple[frozenset[str], list[Token]] | None:
    tokens, state, place = _tokens(rule, line)
    return None if line[place:].strip() else (state.accepts, tokens)


@lru_cache(maxsize=512)
def parse_rolls(line: str) -> tuple[RollLine, ...]:
    """Saved text, which keeps its meaning even in a spelling that is refused when typed."""
    return cast(tuple[RollLine, ...], _read("rolls", line)[0])


@lru_cache(maxsize=512)
def parse_saved_roll(line: str) -> Roll:
    return cast(RollLine, _read("roll", line)[0]).roll


@lru_cache(maxsize=512)
def parse_expression(text: str) -> Expression:
    """Dice and arithmetic alone, as a weapon keeps them."""
    if found := _COMMONEST.fullmatch(text):
        return _commonest(*found.groups())
    first, *others = _read("rolls", checked_line(text))[0]
    if others or first.roll.options != NO_OPTIONS or any(references_in(first.roll.written)):
        raise Refusal(f"{cited(text)} is not plain dice or a number.")
    return cast(Expression, first.roll.written)


def _commonest(sign: str, count: str | None, sides: str, operator: str | None, number: str) -> Expression:
    """Nearly all damage is like `+4` or `2d6+3`, and building that here takes a tenth of the parser's time."""
    first = Dice(int(count), range(1, int(sides) + 1)) if count else Number(int(sides))
    signed = Wrapped(sign, first) if sign else first
    return Operations(signed, ((operator, Number(int(number))),)) if operator else signed


def _explain(rule: str, line: str, state: State, place: int) -> Refusal:
    piece = _PIECE.search(fold(line), place)
    hint = " A macro's name is one word that is not dice or a keyword, and its roll follows." * (rule == "macro_add")
    if piece is None:
        at = Span(line, len(line), len(line))
        if "RPAR" in state.accepts:
            return Refusal("A bracket is opened and never closed.", at=at)
        return Refusal(f"Something is missing{f' after {cited(line.split()[-1])}' if line else ''}.{hint}", at=at)
    at, before = Span(line, *piece.span()), fold(line)[: piece.start()].rstrip()
    if piece[0] in ("[", "]"):
        return Refusal("A tag goes in square brackets, straight after its dice, as in 2d6[fire]+3.", at=at)
    if piece[0][0] == "." and before[-1:].isdigit():
        return Refusal("Only whole numbers can be rolled. For a half, divide by 2.", at=at)
    if piece[0] in "<>=≤≥":
        return Refusal("To test a total, write vs and the number, as in 1d20+7 vs 15.", at=at)
    if before.endswith(tuple("+-*/(")):
        return Refusal(f"I expected dice or a number after “{before[-1]}”, not {cited(at.text)}.", at=at)
    return Refusal(f"I could not read {cited(at.text)} there.{hint}", at=at)
