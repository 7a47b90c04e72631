"""The parser of commands, for both front ends. One parser serves every campaign."""

from contextlib import suppress
from functools import cache, lru_cache
from importlib.resources import files
from threading import Lock
from typing import Any, NamedTuple, cast

from lark import Lark, Token

from grammar import keywords, limits
from grammar.builders.attacks import AttackBuilder
from grammar.builders.base import Builder
from grammar.builders.commands import CommandBuilder
from grammar.builders.rolls import RollBuilder
from grammar.dice_nodes import NO_OPTIONS, Expression, Roll, references_in
from grammar.explain import explain
from grammar.keywords import KEYWORDS, spellings
from grammar.other_rollers import check_spellings
from grammar.phrases import Phrase, phrase_in
from grammar.prose import cited
from grammar.reader import NameFinder, Reader, Stuck
from grammar.refusal import Refusal
from grammar.roll_mends import doubt_of_secrecy
from grammar.spans import whole
from grammar.states import first_state
from grammar.syntax import RollLine
from grammar.text import UNPRINTABLE, tidy
from grammar.versus import with_versus


class _Family(NamedTuple):
    builder: type[Builder]
    sources: tuple[str, ...]
    rules: str


# Each family is built when it is first needed, so that a lone roll does not wait for the rest.
_FAMILIES = (
    _Family(RollBuilder, ("dice", "roll"), "rolls roll macro_add"),
    _Family(AttackBuilder, ("dice", "words", "attack"), "attack supposed weapon weapon_add fight"),
    _Family(
        CommandBuilder,
        ("words", "commands"),
        "character_add character_edit characters status weapon_remove exert action marks rest condition check "
        "sheet_entries entrants waiting undo log import_file export forget gm house_rule campaign campaign_delete "
        "titled",
    ),
)
_FAMILY_OF = {rule: family for family in _FAMILIES for rule in family.rules.split()}
_BUILDING = Lock()  # a builder holds the line that it is working on


class Expectation(NamedTuple):
    """What may come next in a line that is being typed."""

    terminals: frozenset[str]
    so_far: tuple[tuple[str, str], ...]  # each token's terminal, and its key or its words

    def last(self, *terminals: str) -> str | None:
        return next((value for terminal, value in reversed(self.so_far) if terminal in terminals), None)

    def follows(self, *terminals: str) -> bool:
        return bool(self.so_far) and self.so_far[-1][0] in terminals


@cache
def _built(family: _Family) -> tuple[Lark, Builder]:
    sources = [files("grammar").joinpath("rules", f"{name}.lark").read_text("utf-8") for name in family.sources]
    sources.append(f"%declare {' '.join(KEYWORDS)}")
    for terminal in ("VS", "UNIT", "STAT", "TARGET_KIND"):
        sources.append(f"{terminal}_WORD: /" + keywords.pattern(spellings(terminal)).replace("/", r"\/") + "/")
    builder = family.builder()
    options: dict[str, Any] = {"start": family.rules.split(), "transformer": builder, "maybe_placeholders": False}
    return Lark("\n".join(sources), parser="lalr", **options), builder


def warm_up() -> None:
    """Build the tables now, so that no player's command waits for them."""
    for rule, family in _FAMILY_OF.items():
        first_state(_built(family)[0], rule)


def checked_line(text: str, *, allowance: int = 0) -> str:
    """A line fit to parse. `allowance` is room for the command's own name, which the limit does not count."""
    if len(text) > limits.LINE + allowance:
        raise Refusal(f"That line is too long: the limit is {limits.LINE:,} characters.")
    line = tidy(text)
    if UNPRINTABLE.search(line):
        raise Refusal("That line holds a character that cannot be shown. Type it again rather than pasting it.")
    return line


def parse(rule: str, line: str, names: NameFinder | None = None) -> Any:
    """The syntax of a checked line."""
    if _FAMILY_OF[rule].builder is RollBuilder:
        return _parse_typed_roll(rule, line)
    if names and rule in ("attack", "supposed"):
        line = with_versus(line, names)
    tokens = _tokens(rule, line, names)
    return _parse_as_cut(rule, line, tokens, tuple([token.start_pos for token in tokens]))


# Syntax is frozen, so the lines that a table repeats can share theirs.
@lru_cache(maxsize=512)
def _parse_without_names(rule: str, line: str) -> Any:
    return _syntax(rule, line, _tokens(rule, line, None))


@lru_cache(maxsize=512)
def _parse_typed_roll(rule: str, line: str) -> Any:
    try:
        return _typed_roll(rule, line)
    except Refusal as refusal:
        raise _with_sound_offers(rule, line, refusal) from None


def _typed_roll(rule: str, line: str) -> Any:
    tokens = _tokens(rule, line, None)
    syntax = _syntax(rule, line, tokens)
    check_spellings(line, tokens[1:] if rule == "macro_add" else tokens)
    return syntax


def _with_sound_offers(rule: str, line: str, refusal: Refusal) -> Refusal:
    """The refusal, offering only lines that can be read. A slip in a leading "secret" is asked about first."""

    def reads(mended: str) -> bool:
        with suppress(Refusal):
            return bool(_typed_roll(rule, checked_line(mended)))
        return False

    doubt = doubt_of_secrecy(phrase_in(whole(line), 1).at) if rule != "macro_add" else None
    if doubt and not any(each.label == "Secret" for each in refusal.choices) and reads(doubt.choices[0].line):
        return doubt
    refusal.choices = tuple({each.line: each for each in refusal.choices if reads(each.line)}.values())
    refusal.example = refusal.example if refusal.example and reads(refusal.example) else None
    return refusal


@lru_cache(maxsize=256)
def _parse_as_cut(rule: str, line: str, tokens: tuple[Token, ...], places: tuple[int | None, ...]) -> Any:
    """`places` only completes the cache's key, since tokens are equal wherever they stand."""
    return _syntax(rule, line, tokens)


def _tokens(rule: str, line: str, names: NameFinder | None) -> tuple[Token, ...]:
    lark, _ = _built(_FAMILY_OF[rule])
    try:
        return Reader(whole(line), names).read(first_state(lark, rule)).tokens
    except Stuck as stuck:
        raise explain(rule, line, stuck.cursor) from None


def _syntax(rule: str, line: str, tokens: tuple[Token, ...]) -> Any:
    lark, builder = _built(_FAMILY_OF[rule])
    with _BUILDING:
        builder.line, parser = line, lark.parse_interactive("", start=rule)
        builder.fed = fed = list[Token]()
        for token in tokens:
            parser.feed_token(token)
            fed.append(token)
        return parser.feed_eof()


def expectation(rule: str, line: str, names: NameFinder | None) -> Expectation | None:
    """None if the line so far cannot be read, or names nobody."""
    try:
        cursor = Reader(whole(line), names, unfinished=True).read(first_state(_built(_FAMILY_OF[rule])[0], rule))
    except (Stuck, Refusal):
        return None
    terminals = frozenset(["NAME"]) if cursor.awaits_name else cursor.state.accepts
    return None if cursor.guessed else Expectation(terminals, tuple((each.type, str(each)) for each in cursor.tokens))


def parse_rolls(line: str) -> tuple[RollLine, ...]:
    """Saved text, which keeps its meaning even in a spelling that is refused when typed."""
    return cast(tuple[RollLine, ...], _parse_without_names("rolls", line))


def parse_saved_roll(line: str) -> Roll:
    return cast(RollLine, _parse_without_names("roll", line)).roll


@lru_cache(maxsize=512)
def parse_expression(text: str) -> Expression:
    """Dice and arithmetic alone, as a weapon keeps them."""
    first, *others = parse_rolls(checked_line(text))
    if others or first.roll.options != NO_OPTIONS or any(references_in(first.roll.written)):
        raise Refusal(f"{cited(text)} is not plain dice or a number.")
    return first.roll.written


def split_at_versus(line: str) -> tuple[Phrase, Phrase] | None:
    """The words on either side of `vs`, from which /odds and /simulate tell which of their forms a line has."""
    words = phrase_in(whole(line))
    left = words.before(*spellings("VS"))
    return (left, words[len(left) + 1 :]) if len(left) < len(words) else None
