"""Finds the saved weapons among an attack's parts, and where one swing's parts end and the next one's begin."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from bot.meaning.claims import Item, Saved, is_keyword
from bot.meaning.descriptions import is_weapon_word
from bot.meaning.weapon_words import weapon_word
from grammar.attack_syntax import Amount, Keyword, Part, Pause
from grammar.dice_nodes import with_sign
from grammar.phrases import Word
from grammar.prose import cited
from grammar.refusal import Choice, Refusal
from grammar.text import name_key

_LONGEST_NAME = 12


def with_saved(parts: Sequence[Part], saved: Mapping[str, str]) -> list[Item]:
    """`saved` holds names by their keys. A name made only of keywords counts only when there is no other."""
    items = _matched(parts, saved, lambda words: any(isinstance(each, Word) for each in words))
    if any(isinstance(item, Saved) for item in items):
        return items
    found = _matched(
        parts, saved, lambda words: any(not isinstance(each, Keyword) or each.terminal != "TYPE" for each in words)
    )
    first = next((index for index, item in enumerate(found) if isinstance(item, Saved)), None)
    if first is None or any(isinstance(part, Amount) and not part.signed for part in parts):
        return items
    return [*found[: first + 1], *without_saved(found[first + 1 :])]


def without_saved(items: Sequence[Item]) -> list[Part]:
    return [part for item in items for part in (item.parts if isinstance(item, Saved) else (item,))]


def _matched(parts: Sequence[Part], saved: Mapping[str, str], counts: Callable[[Sequence[Part]], bool]) -> list[Item]:
    items, index = list[Item](), 0
    while index < len(parts):
        words = list[Word | Keyword]()
        for part in parts[index : index + _LONGEST_NAME] if saved else ():
            if not (isinstance(part, Word) or (isinstance(part, Keyword) and part.value is None)):
                break
            words.append(part)
        while words and not (counts(words) and _saved_name(words, saved)):
            words.pop()
        items.append(Saved(_saved_name(words, saved), tuple(words)) if words else parts[index])
        index += len(words) or 1
    return items


def _saved_name(words: Sequence[Word | Keyword], saved: Mapping[str, str]) -> str:
    key = " ".join(each.key if isinstance(each, Word) else name_key(each.at.text) for each in words)
    forms = (
        key,
        key.removesuffix("s"),
        key.removesuffix("es"),
        key.replace("hooves", "hoof"),
        f"{key}s",
        " ".join(each.key for each in words),
    )
    return next((saved[form] for form in forms if form in saved), "")


def split_swings(items: Sequence[Item]) -> list[list[Item]]:
    """`2 claws and bite` is two lists. `bite and fort 14 or paralysed` is one."""
    pieces: list[list[Item]] = [[]]
    for item in items:
        if is_keyword(item, "AND", "THEN") or isinstance(item, Pause):
            pieces.append([])
        elif isinstance(item, Saved) and pieces[-1] and isinstance(pieces[-1][-1], Saved):  # "claw claw bite"
            pieces.append([Pause(item.at)])
        pieces[-1].append(item)
    swings = [pieces[0]]
    for piece in pieces[1:]:
        if _starts_a_swing(swings[-1], piece):
            swings.append(piece[1:])
        elif piece[1:] and name_key(piece[0].at.text) == "plus" and isinstance(amount := piece[1], Amount):
            swings[-1] += [replace(amount, expression=with_sign("+", amount.expression), flat=None), *piece[2:]]
        else:
            swings[-1] += piece
    return swings


def _holds(items: Sequence[Item], *kinds: type) -> bool:
    return any(isinstance(item, kinds) for item in items)


def _starts_a_swing(current: Sequence[Item], piece: Sequence[Item]) -> bool:
    joiner, rest = piece[0], piece[1:]
    if _holds(current, Saved) and not isinstance(joiner, Pause) and not _holds(rest, Saved, Amount):
        _check_not_a_weapon(rest)
    if not _holds(current, Saved, Amount) or not _holds(rest, Saved, Amount):
        return False
    if is_keyword(joiner, "THEN"):
        return True
    dice_first = isinstance(rest[0], Amount) and (rest[0].flat is None or rest[0].signed)
    if _holds(rest, Saved) and not dice_first:
        return not isinstance(joiner, Pause) or _holds(current, Saved)
    if isinstance(joiner, Pause) or name_key(joiner.at.text) == "plus":
        return False
    return _is_damage_of_its_own(joiner, rest)


def _check_not_a_weapon(items: Sequence[Item]) -> None:
    """In `claw and kick`, a kick that is not saved must not become a word about the claw."""
    words = [item for item in items if isinstance(item, Word) and not item.quoted]
    weapons = [word for word in words if (kind := weapon_word(word.key)) and kind[1]]
    named = weapons[:1] or (words if len(words) == len(items) and not all(map(is_weapon_word, words)) else [])
    if named:
        at = named[0].at.through(named[-1].at)
        raise Refusal(f"There is no saved weapon called {cited(at.text)}. Give its damage.", at=at, example="")


def _is_damage_of_its_own(joiner: Item, rest: Sequence[Item]) -> bool:
    """After "and", only a kind of weapon makes damage plainly another swing. Without one, it asks."""
    amount = next((item for item in rest if isinstance(item, Amount) and not item.signed), None)
    if amount is None or any(is_keyword(item, "AFFLICTION", "WEAKEN") for item in rest):
        return False
    kinds = [weapon_word(part.key) for part in without_saved(rest) if isinstance(part, Word)]
    if any(kind and kind[1] for kind in kinds):
        return True
    choices = [Choice("Another swing", joiner.at.replaced("then"))]
    if amount.flat is None and rest[0] is amount:
        choices.insert(0, Choice("More damage", joiner.at.replaced("plus")))
    raise Refusal(f"Is {cited(amount.at.text)} more damage, or another swing?", at=amount.at, choices=choices)
