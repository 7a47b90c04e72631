"""What the modifiers of a dice term amount to, which decides how its mean and odds are found."""

import math
from collections.abc import Sequence
from dataclasses import replace

from grammar.dice_nodes import Dice, Explode, Keep, Modifier, Reroll

TAIL = 1e-12  # an exploding die is followed until a longer run is less likely than this


def simplified(dice: Dice) -> Dice:
    """The same term without the keeps that keep everything. One that keeps nothing becomes no dice."""
    if not dice.modifiers:
        return dice
    needed: list[Modifier] = []
    size, exploded = dice.count, False
    for step in dice.modifiers:
        if isinstance(step, Keep) and not exploded:
            low, high = step.window(size)
            if high - low == size:
                continue
            size = high - low
        exploded = exploded or isinstance(step, Explode)
        needed.append(step)
    return replace(dice, modifiers=tuple(needed)) if size else Dice(0, dice.faces)


def has_keep(dice: Dice) -> bool:
    return any(isinstance(step, Keep) for step in dice.modifiers)


def is_plain(steps: Sequence[Modifier]) -> bool:
    """Whether the modifiers keep a fixed slice of like dice: none explodes, and none is rerolled after a keep."""
    keeping = False
    for step in steps:
        if isinstance(step, Explode) or (keeping and isinstance(step, Reroll)):
            return False
        keeping = keeping or isinstance(step, Keep)
    return True


def kept_ranks(count: int, steps: Sequence[Modifier]) -> range:
    """The places that the keeps leave, of `count` dice sorted from low to high."""
    ranks = range(count)
    for step in steps:
        if isinstance(step, Keep):
            ranks = ranks[slice(*step.window(len(ranks)))]
    return ranks


def faces_for(step: Explode | Reroll, faces: range) -> range:
    """The faces of the die that explode, or that are rerolled."""
    matching = step.matching(faces) if isinstance(step, Explode) else step.faces.matching
    return range(max(faces.start, matching.start), min(faces.stop, matching.stop))


def explosion_depth(dice: Dice) -> int:
    """How many explosions in a row are followed; 0 for dice that cannot explode."""
    counts = [len(faces_for(step, dice.faces)) for step in dice.modifiers if isinstance(step, Explode)]
    return math.ceil(math.log(TAIL) / math.log(max(counts) / len(dice.faces))) if any(counts) else 0
