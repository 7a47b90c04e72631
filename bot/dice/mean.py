"""The exact mean of an expression, which is what an attack's damage dice stand for."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from math import comb, lcm

from grammar.dice_nodes import Chain, Clamp, Count, Dice, Explode, Expression, Keep, Modifier, Number, Reroll, Wrapped

_QUICK_STEPS = 250  # about a millisecond of arithmetic in fractions


def mean(node: Expression) -> Fraction:
    match node:
        case Number():
            return Fraction(node.value)
        case Wrapped():
            return -mean(node.inner) if node.before == "-" else mean(node.inner)
        case Chain() if not _divides(node):
            total = mean(node.first)
            for operator, operand in node.rest:
                # Terms are independent, so the mean of a product is the product of the means.
                value = mean(operand)
                total = total * value if operator == "*" else total + value if operator == "+" else total - value
            return total
        case Dice() if not any(isinstance(step, Keep) for step in node.modifiers):
            return node.count * _mean_of_one(node.faces, node.modifiers)
        case Dice() if shape := plain_keep(node):
            return _mean_of_ranks(node, *shape)
    # Imported late, because only a worker process gets this far and the bot itself stays small.
    from bot.dice.pools import exact_mean

    return exact_mean(node)


@lru_cache(maxsize=512)
def quick_mean(node: Expression) -> Fraction | None:
    """The mean if it is cheap enough for the event loop, and otherwise None."""
    return mean(node) if _steps(node) <= _QUICK_STEPS else None


def _steps(node: Expression) -> float:
    match node:
        case Wrapped():
            return _steps(node.inner)
        case Chain():
            terms = _steps(node.first) + sum(_steps(operand) for _, operand in node.rest)
            return float("inf") if _divides(node) else terms
        case Dice() if any(isinstance(step, Keep) for step in node.modifiers):
            return len(node.faces) * (node.count + len(node.modifiers)) if plain_keep(node) else float("inf")
        case Dice():
            return len(node.faces) * len(node.modifiers)
    return 0


def _divides(chain: Chain) -> bool:
    return any(operator == "/" for operator, _ in chain.rest)


def _mean_of_one(faces: range, steps: Sequence[Modifier]) -> Fraction:
    """What one die adds on average, with all that it sets off. Worked from the last modifier back."""
    if not steps:
        return Fraction(faces[0] + faces[-1], 2)
    values = {*faces, *(step.bound for step in steps if isinstance(step, Clamp))}
    worth = {value: Fraction(value) for value in values}
    for step in reversed(steps):
        match step:
            case Count():
                matching = step.faces.matching
                worth = {value: Fraction(value in matching) for value in values}
            case Clamp():
                worth = {value: worth[step.apply(value)] for value in values}
            case Reroll():
                matching = step.faces.matching
                landing = [worth[face] for face in faces if step.once or face not in matching]
                fresh = sum(landing, Fraction()) / len(landing)
                worth = {value: fresh if value in matching else worth[value] for value in values}
            case Explode():
                matching = step.matching(faces)
                chain = sum((worth[face] for face in faces), Fraction()) / sum(face not in matching for face in faces)
                worth = {value: worth[value] + (chain if value in matching else 0) for value in values}
    return sum((worth[face] for face in faces), Fraction()) / len(faces)


def plain_keep(dice: Dice) -> tuple[int, int] | None:
    """The ranks that stay, if the pool keeps a fixed slice of like dice. None if its modifiers are more tangled."""
    low, high, keeping = 0, dice.count, False
    for step in dice.modifiers:
        if isinstance(step, Explode) or (keeping and isinstance(step, Reroll)):
            return None
        if isinstance(step, Keep):
            start, stop = step.window(high - low)
            low, high, keeping = low + start, low + stop, True
    return low, high


def die_weights(dice: Dice) -> dict[int, int]:
    """One die of a `plain_keep` pool. A floor or cap never reorders dice, so it can come before the keep."""
    weights = Counter(dice.faces)
    for step in dice.modifiers:
        if isinstance(step, Clamp):
            before, weights = weights, Counter()
            for value, weight in before.items():
                weights[step.apply(value)] += weight
        elif isinstance(step, Reroll):
            matching = step.faces.matching
            landing = [face for face in dice.faces if step.once or face not in matching]
            moved = sum(weight for value, weight in weights.items() if value in matching)
            scale = lcm(moved or 1, len(landing)) // (moved or 1)
            weights = Counter({value: weight * scale for value, weight in weights.items() if value not in matching})
            weights += Counter(dict.fromkeys(landing, moved * scale // len(landing)))
    return dict(weights)


def _mean_of_ranks(dice: Dice, low: int, high: int) -> Fraction:
    """Climb the faces. Each step up is earned by the kept dice that reach it, which a binomial counts."""
    weights, last, count = die_weights(dice), dice.modifiers[-1], dice.count
    whole = reaching = sum(weights.values())
    total = previous = 0
    for value in sorted(weights):
        worth = int(value in last.faces.matching) if isinstance(last, Count) else value
        kept_reaching = sum(
            comb(count, short) * (whole - reaching) ** short * reaching ** (count - short) * (high - max(low, short))
            for short in range(high)
        )
        total += (worth - previous) * kept_reaching
        previous, reaching = worth, reaching - weights[value]
    return Fraction(total, whole**count)
