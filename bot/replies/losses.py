"""Ability damage, drain and negative levels in words."""

from bot.rules.effects import Loss
from bot.rules.losses import Lost
from bot.rules.ruleset import Ruleset
from grammar.prose import listed


def _named(name: str, amount: str, *, is_of_ability: bool) -> str:
    return f"{amount} {name}" + "s" * (amount != "1" and not is_of_ability)


def points_words(ruleset: Ruleset, name: str, points: int) -> str:
    """Where abilities are modifiers, two points of a score are one."""
    is_of_ability = bool(ruleset.loss_kinds[name][1])
    halved = f"{points // 2 or ''}{'½' * (points % 2)}"
    amount = halved if is_of_ability and ruleset.abilities != "scores" and points else str(points)
    return _named(name, amount, is_of_ability=is_of_ability)


def loss_words(ruleset: Ruleset, loss: Loss) -> str:
    """As a line would have to write it here."""
    is_usual = not loss.ability or loss.of_modifier == (ruleset.abilities != "scores")
    name = loss.name if is_usual else f"{loss.ability} {'modifier' if loss.of_modifier else 'score'} {loss.type}"
    return _named(name, loss.amount, is_of_ability=bool(loss.ability))


def lost_words(ruleset: Ruleset, lost: tuple[Lost, ...], *, is_seen: bool, shows_dice: bool = True) -> str:
    """`is_seen` is of the target, and the dice are the attacker's."""
    words = (
        points_words(ruleset, each.loss.name, each.points)
        + f" ({each.loss.amount})" * (shows_dice and "d" in each.loss.amount)
        if is_seen
        else each.loss.name
        for each in lost
    )
    return listed([*words, *(name for each in lost for name in each.brings)])
