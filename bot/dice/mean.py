"""The mean of an expression, which is what an attack's damage dice stand for."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from math import inf, lcm, log2

from bot.dice.budget import Budget
from bot.dice.shapes import has_keep, is_plain, kept_ranks, simplified
from grammar.dice_nodes import Clamp, Count, Dice, Explode, Expression, Modifier, Number, Operations, Reroll, Wrapped

_QUICK_STEPS = 250  # under a millisecond


def mean(node: Expression) -> Fraction:
    """Exact where a formula gives it. Otherwise from the distribution, in floating point."""
    return _mean(node, Budget())


def quick_mean(node: Expression) -> Fraction | None:
    """The mean if it is cheap enough for the event loop, and otherwise None."""
    if (halves := _halves(node)) is not None:
        return Fraction(halves, 2)
    return mean(node) if _steps(node) <= _QUICK_STEPS else None


def _halves(node: Expression) -> int | None:
    """Twice the mean of a plain sum, as nearly all damage is. Whole numbers are far quicker to add."""
    if isinstance(node, Number):
        return 2 * node.value
    if isinstance(node, Dice):
        return None if node.modifiers else node.count * (node.faces[0] + node.faces[-1])
    if isinstance(node, Wrapped):
        return _halves(node.inner) if node.before != "-" else None
    total = _halves(node.first)
    for operator, operand in node.rest:
        if total is None or operator not in "+-" or (more := _halves(operand)) is None:
            return None
        total += more if operator == "+" else -more
    return total


def _mean(node: Expression, budget: Budget) -> Fraction:
    match node:
        case Number():
            return Fraction(node.value)
        case Wrapped():
            return -_mean(node.inner, budget) if node.before == "-" else _mean(node.inner, budget)
        case Operations() if not _divides(node):
            total = _mean(node.first, budget)
            for operator, operand in node.rest:
                # Terms are independent, so the mean of a product is the product of the means.
                value = _mean(operand, budget)
                total = total * value if operator == "*" else total + value if operator == "+" else total - value
            return total
        case Dice() if (exact := _by_formula(simplified(node), budget)) is not None:
            return exact
    # Imported late, because only a worker process gets this far and the bot itself stays small.
    from bot.dice.pools import distribution

    return distribution(node, budget).mean()


def _by_formula(dice: Dice, budget: Budget) -> Fraction | None:
    if not has_keep(dice):
        budget.spend(len(dice.faces) * len(dice.modifiers) * 0.3, dice)
        return dice.count * _mean_of_one(dice.faces, dice.modifiers)
    return _mean_of_ranks(dice, budget) if is_plain(dice.modifiers) else None


def _steps(node: Expression) -> float:
    match node:
        case Wrapped():
            return _steps(node.inner)
        case Operations():
            terms = _steps(node.first) + sum(_steps(operand) for _, operand in node.rest)
            return inf if _divides(node) else terms
        case Dice() if node.modifiers:
            dice = simplified(node)
            if not has_keep(dice):
                return len(dice.faces) * len(dice.modifiers)
            return len(dice.faces) * (dice.count + len(dice.modifiers)) if is_plain(dice.modifiers) else inf
    return 0


def _divides(chain: Operations) -> bool:
    return any(operator == "/" for operator, _ in chain.rest)


def _mean_of_one(faces: range, steps: Sequence[Modifier]) -> Fraction:
    """What one die adds on average, with all that it sets off. Worked from the last modifier back."""
    if not steps:
        return Fraction(faces[0] + faces[-1], 2)
    values = {*faces, *(step.bound for step in steps if isinstance(step, Clamp))}
    worth, scale = {value: value for value in values}, 1  # in whole parts of `scale`, as fractions are slow
    for step in reversed(steps):
        match step:
            case Count():
                matching = step.faces.matching
                worth = {value: int(value in matching) for value in values}
            case Clamp():
                worth = {value: worth[step.apply(value)] for value in values}
            case Reroll():
                matching = step.faces.matching
                landing = [worth[face] for face in faces if step.once or face not in matching]
                fresh, parts = sum(landing), len(landing)
                worth = {value: fresh if value in matching else worth[value] * parts for value in values}
                scale *= parts
            case Explode():
                matching = step.matching(faces)
                run, parts = sum(worth[face] for face in faces), sum(face not in matching for face in faces)
                worth = {value: worth[value] * parts + (run if value in matching else 0) for value in values}
                scale *= parts
    return Fraction(sum(worth[face] for face in faces), scale * len(faces))


def _die_weights(dice: Dice) -> dict[int, int]:
    """One die of a plain pool. A floor or cap never reorders dice, so it can come before the keep."""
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


def _mean_of_ranks(dice: Dice, budget: Budget) -> Fraction | None:
    """Climb the faces. Each step up is earned by the kept dice that reach it. None if that would take too long."""
    weights, last, ranks = _die_weights(dice), dice.modifiers[-1], kept_ranks(dice.count, dice.modifiers)
    whole = reaching = sum(weights.values())
    length = 1 + dice.count * log2(whole) / 400  # of the numbers, which slows every operation
    steps = len(weights) * (ranks.stop * length + length**1.6) / 4
    if not budget.covers(steps):
        return None
    budget.spend(steps, dice)
    total = previous = 0
    for value in sorted(weights):
        worth = int(value in last.faces.matching) if isinstance(last, Count) else value
        total += (worth - previous) * _kept_reaching(dice.count, ranks, reaching, whole - reaching)
        previous, reaching = worth, reaching - weights[value]
    return Fraction(total, whole**dice.count)


def _kept_reaching(count: int, ranks: range, reaching: int, falling_short: int) -> int:
    """The kept dice that reach a face, added up over every way to fall: a binomial in how many fall short."""
    ways, total = reaching**count, 0
    for short in range(ranks.stop):
        total += ways * (ranks.stop - max(ranks.start, short))
        ways = ways * ((count - short) * falling_short) // ((short + 1) * reaching)
    return int(total)
