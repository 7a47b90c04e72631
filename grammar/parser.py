"""The parser of commands, for both front ends."""

import re
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, cast

from lark import Lark
from lark.exceptions import UnexpectedInput, UnexpectedToken

from grammar import explain, limits
from grammar.attack_builder import AttackBuilder
from grammar.building import Builder
from grammar.dice_nodes import NO_OPTIONS, Expression, MacroCall, Roll
from grammar.nodes import AttackLine, ConditionLine, GmLine, MarkCount, Part, Run, SheetLine, Vocabulary
from grammar.prose import cited
from grammar.refusal import Refusal
from grammar.roll_builder import RollBuilder
from grammar.spans import Span
from grammar.table_builder import TableBuilder
from grammar.text import UNPRINTABLE, fold, tidy

# Each family has its own tables. In one shared set, LALR would merge their states, and a word of
# a label could be taken for a keyword of an attack.
_FAMILIES: dict[str, tuple[type[Builder], tuple[str, ...], tuple[str, ...]]] = {
    "roll": (RollBuilder, ("dice", "roll"), ("roll",)),
    "attack": (AttackBuilder, ("dice", "words", "attack"), ("attack", "parts")),
    "table": (
        TableBuilder,
        ("words", "table"),
        ("run", "sheet", "marks", "duration", "condition", "score", "crowd", "gm"),
    ),
}
_FAMILY_OF = {rule: family for family, (_, _, rules) in _FAMILIES.items() for rule in rules}
_NO_VOCABULARY = Vocabulary()


@cache
def _tables(family: str, vocabulary: Vocabulary) -> tuple[Lark, Builder]:
    builder_class, sources, rules = _FAMILIES[family]
    source = "\n".join(files("grammar").joinpath(f"{name}.lark").read_text("utf-8") for name in sources)
    for terminal, words in (
        ("TRAIT_NAME", vocabulary.sheet_numbers),
        ("FLAG_NAME", vocabulary.sheet_flags),
        ("ATTACK_TRAIT_NAME", vocabulary.attack_numbers),
    ):
        source += f"\n{terminal}: /{'|'.join(map(re.escape, words)) or '(?!).'}/"
    builder = builder_class()
    return Lark(source, parser="lalr", start=list(rules), transformer=builder, maybe_placeholders=False), builder


def _parse(rule: str, text: Span, vocabulary: Vocabulary) -> Any:
    parser, builder = _tables(_FAMILY_OF[rule], vocabulary)
    builder.line = text.line
    try:
        # Padding keeps every token's place equal to its place in the whole line.
        return parser.parse(" " * text.start + fold(text.text), start=rule)
    except UnexpectedInput as error:
        ran_out = isinstance(error, UnexpectedToken) and error.token.type == "$END"
        keywords = {
            "sheet": explain.SHEET_NUMBERS + explain.SHEET_KEYWORDS + vocabulary.sheet_numbers + vocabulary.sheet_flags,
            "duration": explain.UNITS,
            "condition": explain.UNITS,
            "gm": ("remove", "clear"),
        }.get(rule, ())
        raise explain.explain(rule, text, None if ran_out else error.pos_in_stream, keywords) from None


# Nodes are frozen, so a table's repeated lines can share them. The key is the exact text.
_parse_cached = lru_cache(maxsize=512)(_parse)


def checked_line(text: str, *, allowance: int = 0) -> str:
    """A line fit to parse. `allowance` is room for the command's own name, which the limit does not count."""
    if len(text) > limits.LINE + allowance:
        raise Refusal(f"That line is too long: the limit is {limits.LINE:,} characters.")
    line = tidy(text)
    if UNPRINTABLE.search(line):
        raise Refusal("That line holds a character that cannot be shown. Type it again rather than pasting it.")
    return line


def whole(line: str) -> Span:
    return Span(line, 0, len(line))


def parse_roll(text: Span) -> Roll | MacroCall:
    return cast(Roll | MacroCall, _parse_cached("roll", text, _NO_VOCABULARY))


def parse_expression(text: str) -> Expression:
    """Dice and arithmetic alone, as a weapon keeps them."""
    roll = parse_roll(whole(checked_line(text)))
    if not isinstance(roll, Roll) or roll.options != NO_OPTIONS:
        raise Refusal(f"{cited(text)} is not plain dice or a number.")
    return roll.written


class Parser:
    """Reads everything whose keywords depend on the damage systems. It is not for use from several threads."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary

    def warm_up(self) -> None:
        """Build the tables now, so that no player's command waits for them."""
        for family in _FAMILIES:
            _tables(family, _NO_VOCABULARY if family == "roll" else self.vocabulary)

    def _read(self, rule: str, text: Span) -> Any:
        return _parse_cached(rule, text, self.vocabulary)

    def attack(self, text: Span) -> AttackLine:
        return cast(AttackLine, self._read("attack", text))

    def parts(self, text: Span) -> tuple[Part, ...]:
        return cast(tuple[Part, ...], self._read("parts", text))

    def run(self, text: Span) -> Run:
        return cast(Run, self._read("run", text))

    def sheet(self, text: Span) -> SheetLine:
        return cast(SheetLine, self._read("sheet", text))

    def marks(self, text: Span) -> tuple[MarkCount, ...]:
        return cast(tuple[MarkCount, ...], self._read("marks", text))

    def duration(self, text: Span) -> int:
        """A length of time, in rounds."""
        return cast(int, self._read("duration", text))

    def condition(self, text: Span) -> ConditionLine:
        return cast(ConditionLine, self._read("condition", text))

    def score(self, text: Span) -> int | None:
        return cast(int | None, self._read("score", text))

    def crowd(self, text: Span) -> int | None:
        return cast(int | None, self._read("crowd", text))

    def gm(self, text: Span) -> GmLine:
        return cast(GmLine, self._read("gm", text))
