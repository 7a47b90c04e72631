"""What `hit`, `to hit` and `attack` make of the number beside them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, cast

from bot.meaning.claims import Item, Saved, amount_for, is_keyword, item_at
from grammar.attack_syntax import Amount, Keyword
from grammar.phrases import Word
from grammar.prose import cited
from grammar.refusal import Choice, Refusal
from grammar.spans import Span


class ToHit(NamedTuple):
    bonuses: tuple[int, ...]
    replaces: bool  # a saved weapon's bonus, rather than adding to it
    at: Span


def read_to_hit(items: Sequence[Item], claims: Mapping[int, int], index: int) -> ToHit | None:
    """`index` is the keyword's place. None if it is only a word, as `attack` can be."""
    keyword, place = cast(Keyword, items[index]), amount_for(items, claims, index)
    if place is None:
        if keyword.terminal == "HIT":
            raise _no_bonus(items, claims, index)
        return None
    amount = cast(Amount, items[place])
    if not amount.bonuses:
        raise _bonus_or_roll(amount, item_at(items, place - 1))
    follows = place == index + 1
    if follows:
        _check_not_damage(items, claims, place)
    elif place == index - 1 and " " in amount.at.text and isinstance(item_at(items, place - 1), Amount):
        raise _damage_or_bonus(amount, keyword)
    at = keyword.at.through(amount.at) if place > index else amount.at.through(keyword.at)
    return ToHit(amount.bonuses, bool(amount.bonuses[1:]) or (follows and keyword.terminal == "HIT"), at)


def _no_bonus(items: Sequence[Item], claims: Mapping[int, int], index: int) -> Refusal:
    keyword, before = cast(Keyword, items[index]), item_at(items, index - 1)
    if isinstance(before, Amount) and index - 1 not in claims and not before.signed and before.flat is not None:
        return _bonus_or_roll(before, item_at(items, index - 2))
    return Refusal(f"“{keyword.key}” needs a bonus beside it, with no spaces in it, as in hit +5.", at=keyword.at)


def _bonus_or_roll(amount: Amount, before: Item | None) -> Refusal:
    at = amount.at
    if isinstance(before, Word) and before.key == "minus":
        at = before.at.through(at)
        return Refusal("Write a penalty with its sign.", at=at, example=at.replaced(f"-{amount.at.text}"))
    message = (
        f"“{at.text}” could be a bonus or a roll. Write hit +{at.text} for a bonus, "
        "or hit 12+5 for a die that shows 12 with a bonus of 5."
    )
    return Refusal(message, at=at, example=at.replaced(f"+{at.text}") if (amount.flat or 0) < 10 else "")


def _damage_or_bonus(amount: Amount, keyword: Keyword) -> Refusal:
    at = amount.at
    choices = [
        Choice("A bonus to hit", at.replaced(f", {amount.bonuses[0]:+}").replace(" ,", ",")),
        Choice("Damage", at.through(keyword.at).replaced(at.text)),
    ]
    return Refusal(f"Is {cited(at.text)} part of the damage, or a bonus to hit?", at=at, choices=choices)


def _check_not_damage(items: Sequence[Item], claims: Mapping[int, int], place: int) -> None:
    """In `sword to hit +2 damage`, each word wants the one number."""
    following = item_at(items, place + 1)
    is_idle = is_keyword(following, "DAMAGE") and amount_for(items, claims, place + 1) is None
    if following and is_idle and any(isinstance(each, Saved) for each in items):
        at, bonus = items[place - 1].at.through(following.at), items[place].at.text
        meanings = (f"{bonus} to hit", f"{bonus} damage", f"{bonus} to hit and damage")
        choices = [Choice(each, at.replaced(each)) for each in meanings]
        raise Refusal(f"Is {bonus} to hit, or damage?", at=at, choices=choices)
