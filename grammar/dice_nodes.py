"""Dice expressions as values. `str` of a node is its echo, which parses back to an equal node."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import field, replace
from typing import Literal

from grammar import limits
from grammar.refusal import Refusal
from grammar.spans import Span
from grammar.values import immutable


@immutable
class Faces:
    """The faces that a modifier applies to."""

    comparison: Literal["=", "<", "<=", ">", ">="]
    value: int

    @property
    def matching(self) -> range:
        """Every value that matches, including those that a floor or cap has moved off the die."""
        low, high = -limits.NUMBER, limits.NUMBER + 1
        if self.comparison in ("=", ">=", ">"):
            low = max(low, self.value + (self.comparison == ">"))
        if self.comparison in ("=", "<=", "<"):
            high = min(high, self.value + (self.comparison != "<"))
        return range(low, high)

    def __str__(self) -> str:
        return str(self.value) if self.comparison == "=" and self.value >= 0 else f"{self.comparison}{self.value}"


@immutable
class Keep:
    kind: Literal["kh", "kl", "dl", "dh"]
    count: int

    def window(self, size: int) -> tuple[int, int]:
        """The slice that stays, of `size` dice sorted from low to high."""
        count = min(self.count, size)
        if self.kind in ("kh", "dl"):
            return (size - count if self.kind == "kh" else count), size
        return 0, (count if self.kind == "kl" else size - count)

    def __str__(self) -> str:
        return f"{self.kind}{self.count}"


@immutable
class Explode:
    faces: Faces | None  # None is the highest face

    def matching(self, faces: range) -> range:
        return self.faces.matching if self.faces else faces[-1:]

    def __str__(self) -> str:
        return f"!{self.faces.comparison}{self.faces.value}" if self.faces else "!"  # rollers disagree on a bare !8


@immutable
class Reroll:
    faces: Faces
    once: bool

    def __str__(self) -> str:
        return f"{'ro' if self.once else 'rr'}{self.faces}"


@immutable
class Clamp:
    bound: int
    floor: bool

    def apply(self, value: int) -> int:
        return max(value, self.bound) if self.floor else min(value, self.bound)

    def __str__(self) -> str:
        return f"{'mi' if self.floor else 'ma'}{self.bound}"


@immutable
class Count:
    faces: Faces

    def __str__(self) -> str:
        return f"cs{self.faces}"


Modifier = Keep | Explode | Reroll | Clamp | Count
FUDGE = range(-1, 2)
D20 = range(1, 21)


@immutable
class Number:
    value: int

    def __str__(self) -> str:
        return str(self.value)


@immutable
class Reference(Number):
    """A word that stands for a macro or a stat. It is replaced before anything is rolled."""

    name: str
    at: Span = field(compare=False)

    def __str__(self) -> str:
        return self.name


@immutable
class Dice:
    count: int
    faces: range
    modifiers: tuple[Modifier, ...] = ()

    def __str__(self) -> str:
        sides = "F" if self.faces == FUDGE else len(self.faces)
        return f"{self.count}d{sides}{''.join(map(str, self.modifiers))}"


@immutable
class Wrapped:
    """An expression with a sign, brackets or a tag around it. Only a minus sign changes its value."""

    before: str
    inner: Expression
    after: str = ""

    def __str__(self) -> str:
        return f"{self.before}{self.inner}{self.after}"


@immutable
class Operations:
    """Operators of one precedence, applied from left to right. It is flat, so a long sum needs no deep recursion."""

    first: Expression
    rest: tuple[tuple[str, Expression], ...]

    def __str__(self) -> str:
        return str(self.first) + "".join(f"{operator}{operand}" for operator, operand in self.rest)


Expression = Number | Dice | Wrapped | Operations


def dice_in(expression: Expression) -> Iterator[Dice]:
    match expression:
        case Dice():
            yield expression
        case Wrapped():
            yield from dice_in(expression.inner)
        case Operations():
            yield from dice_in(expression.first)
            for _, operand in expression.rest:
                yield from dice_in(operand)


def references_in(expression: Expression) -> Iterator[Reference]:
    match expression:
        case Reference():
            yield expression
        case Wrapped():
            yield from references_in(expression.inner)
        case Operations():
            for operand in (expression.first, *(operand for _, operand in expression.rest)):
                yield from references_in(operand)


def swapped(node: Expression, swap: Callable[[Expression], Expression]) -> Expression:
    """The expression with `swap` applied to each of its dice and numbers."""
    match node:
        case Wrapped():
            return replace(node, inner=swapped(node.inner, swap))
        case Operations():
            return Operations(swapped(node.first, swap), tuple((sign, swapped(term, swap)) for sign, term in node.rest))
    return swap(node)


def terms_of(expression: Expression) -> tuple[Expression, tuple[tuple[str, Expression], ...]]:
    """The first term of a sum, and the others with their signs."""
    if isinstance(expression, Operations) and expression.rest[0][0] in "+-":
        return expression.first, expression.rest
    return expression, ()


def with_sign(sign: str, expression: Expression) -> Expression:
    first, rest = terms_of(expression)
    return extended(Wrapped(sign, first), rest)


def added_terms(expression: Expression) -> list[Expression]:
    """The terms of a sum that are added, rather than taken away."""
    first, rest = terms_of(expression)
    terms = [("+", first), *rest]
    signed = (
        term.inner if isinstance(term, Wrapped) and term.before == "+" else term for sign, term in terms if sign == "+"
    )
    return list(signed)


def added(left: Expression, right: Expression) -> Expression:
    """The sum of two whole expressions, written as a player would write it."""
    head, tail = terms_of(right)
    if isinstance(head, Wrapped) and head.before in ("+", "-"):
        step = (head.before, head.inner)
    else:
        step = ("+", Wrapped("(", head, ")") if str(head)[0] in "+-" else head)
    return extended(left, (step, *tail))


def extended(expression: Expression, terms: tuple[tuple[str, Expression], ...]) -> Expression:
    if not terms:
        return expression
    if isinstance(expression, Operations) and expression.rest[0][0] in "+-":
        return Operations(expression.first, expression.rest + terms)
    return Operations(expression, terms)


Edge = Literal["adv", "dis"]


@immutable
class RollOptions:
    repeats: int = 1
    edge: Edge | None = None
    target: int | None = None
    label: str = ""
    secret: bool = False


NO_OPTIONS = RollOptions()


@immutable
class Roll:
    """A whole roll. Building one checks everything that can be known before a die is thrown."""

    written: Expression
    options: RollOptions = NO_OPTIONS
    expression: Expression = field(init=False, compare=False)  # `written`, with advantage spelled out

    def __post_init__(self) -> None:
        # Until a macro or a stat is filled in, or a lone bonus has its d20, there may be no d20 to roll twice.
        edge = self.options.edge
        if edge and (any(references_in(self.written)) or not any(dice_in(self.written))):
            edge = None
        object.__setattr__(self, "expression", _with_edge(self.written, edge) if edge else self.written)
        check_dice_count(self.expression, self.options.repeats)

    @property
    def formula(self) -> str:
        """The echo without its label."""
        options = self.options
        return (
            ("secret " if options.secret else "")
            + (f"{options.repeats}x " if options.repeats > 1 else "")
            + str(self.written)
            + (f" {options.edge}" if options.edge else "")
            + (f" vs {options.target}" if options.target is not None else "")
        )

    def __str__(self) -> str:
        return f"{self.formula} # {self.options.label}" if self.options.label else self.formula


def check_dice_count(expression: Expression, repeats: int = 1) -> None:
    if repeats * sum(dice.count for dice in dice_in(expression)) > limits.DICE:
        raise Refusal(f"That is more than {limits.DICE:,} dice, the most that one command can roll.")


def _with_edge(expression: Expression, edge: Edge) -> Expression:
    first = next((dice for dice in dice_in(expression) if dice.faces == D20), None)
    if first is None or first.count != 1 or not all(isinstance(step, Reroll | Clamp) for step in first.modifiers):
        raise Refusal(f"“{edge}” rolls one plain d20 twice, and this roll has no such die.", example="")
    twice = Dice(2, D20, (*first.modifiers, Keep("kh" if edge == "adv" else "kl", 1)))
    return swapped(expression, lambda node: twice if node is first else node)
