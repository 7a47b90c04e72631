"""Ability damage, drain and negative levels, wherever a line gives them."""

from grammar import limits
from grammar.prose import cited
from grammar.refusal import mend
from grammar.slots.reading import Misfit, Part
from grammar.syntax import TypedLoss


def loss_of(part: Part, *, needs_amount: bool = True) -> TypedLoss:
    """An ability alone is its damage."""
    last, points = part.tokens[-1], part.token("POINTS")
    name, at = last.value + " damage" * (last.role == "ABILITY"), part.span(last)
    if name not in part.scanner.table.lexicon.system.losses:
        raise Misfit(f"There is no {name} in this system.", at=at)
    if points is None and needs_amount:
        choices = [mend(at, f"{amount} {at.text}") for amount in ("1", "1d4", "1d6")]
        raise Misfit(f"{cited(at.text)} needs its number, or dice, before it.", at=at, choices=choices)
    if points is None:
        return TypedLoss(name, "")
    if not points.value.isdigit():
        return TypedLoss(name, str(part.dice(points)))
    if not 1 <= part.integer(points.value) <= limits.STAT:
        raise Misfit(f"A loss is from 1 to {limits.STAT:,} points.", at=part.span(points))
    return TypedLoss(name, str(int(points.value)))
