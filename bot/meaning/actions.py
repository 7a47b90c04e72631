"""Every swing of an attack's line, with the parts that they share."""

from functools import lru_cache

from bot.meaning.claims import Item, Saved
from bot.meaning.splitting import split_swings, with_saved
from bot.meaning.swings import TypedSwing, read_swing
from bot.rules.ruleset import Ruleset
from grammar.attack_syntax import Amount, Part, Pause
from grammar.phrases import Word
from grammar.refusal import Refusal


@lru_cache(maxsize=256)  # so a caller must not change a swing that it is given
def read_action(
    ruleset: Ruleset,
    before: tuple[Part, ...],
    targets: Pause,
    after: tuple[Part, ...],
    saved_names: tuple[tuple[str, str], ...],
    lenient: tuple[str, ...],
) -> tuple[TypedSwing, ...]:
    """The parts `before` the targets are split into swings, and those `after` them are said of each."""
    saved = dict(saved_names)
    swings = split_swings(with_saved(before, saved))
    shared: list[Item] = with_saved(after, saved)
    if not any(isinstance(item, Saved | Amount) for item in swings[0]):  # "vs Bolt 2 claws and bite"
        swings, shared = split_swings(with_saved([*before, targets, *after], saved)), []
    elif any(isinstance(item, Saved) and not any(isinstance(part, Word) for part in item.parts) for item in shared):
        shared = list(after)
    typed = [read_swing(ruleset, [*items, targets, *shared], saved.values(), lenient=lenient) for items in swings]
    return tuple(_with_shared_parts(typed))


def _with_shared_parts(typed: list[TypedSwing]) -> list[TypedSwing]:
    """A maneuver is the attacker's, whichever swing it stands by. What ends the list is said of all of it."""
    *earlier, last = typed
    maneuvers = {name: number for swing in typed for name, number in swing.maneuvers.items()}
    types_all = not any(swing.type for swing in earlier)
    adjusts_all = not any(swing.adjustments for swing in earlier)
    for swing in typed:
        swing.maneuvers = dict(maneuvers)
        swing.type = last.type if types_all else swing.type
        swing.adjustments = list(last.adjustments) if adjusts_all else swing.adjustments
        unaimed = not (swing.saved or swing.hit or swing.adjustments or "autohit" in swing.keywords)
        if unaimed and last.hit and swing is not last:
            raise Refusal(
                "Give each swing its own bonus to hit, or put one after the targets for all of them.",
                at=last.places["hit"],
            )
    return typed
