"""The numbers of a swing that no keyword has claimed. None becomes damage without a reason."""

import re
from collections.abc import Collection, Sequence

from bot.meaning.claims import Item, Saved, is_keyword, item_at, opens_a_power
from bot.meaning.descriptions import NUMBER_WORDS, is_weapon_word, meant_keyword
from bot.meaning.weapon_words import ENERGIES, weapon_word
from bot.rules.ruleset import Ruleset
from grammar.attack_syntax import Amount, Keyword, OrCondition, Pause
from grammar.dice_nodes import Dice, Expression, Wrapped, extended, terms_of
from grammar.explain import misspelt
from grammar.keywords import pattern, spellings
from grammar.phrases import Word
from grammar.prose import cited
from grammar.refusal import Choice, Refusal
from grammar.spans import Span
from grammar.text import fold, name_key

_SURE_COUNT = 4  # more than this before a weapon's name is a count only if the name is plural
_LIKELY_DC = 10
_ABOUT_AIM = ("range", "distance", "penalty", "aim", "aiming", "off-hand", "offhand", "darkness")
_SNEAK = ("sneak attack", "sneak")
_BLOWS = ("swings", "attacks", "strikes", "blows", "shots")
_MEASURES = ("points", "ranks", "bonus")
_UNITS = ("ft", "foot", "feet", "yard", "yards", "m", "meter", "meters", "metre", "metres", "square", "squares")
_GRADES = ("level", "lvl", "cl", "cr")


def count_at(ruleset: Ruleset, items: Sequence[Item], index: int) -> int | None:
    """The number of swings, if that is what the item is: `2 claws`, `two claws`, `claw x2`."""
    item, following = items[index], item_at(items, index + 1)
    if isinstance(item_at(items, index - 1), Saved) and (times := _times(item)) is not None:
        return times
    number = whole_number(item)
    if number is not None and isinstance(following, Saved):
        return _sure_count(number, item.at, following)
    if number is None or not isinstance(following, Word) or not re.search("[^s]s$", following.key):
        return None
    has_damage = any(_is_plainly_damage(items, place) for place in range(len(items)) if place != index)
    if following.key in _BLOWS:
        return number if has_damage else None
    if weapon_word(following.key):
        return number if has_damage or (ruleset.typed_damage and number <= _SURE_COUNT) else None
    if has_damage and isinstance(item_at(items, index + 2), Amount) and following.key not in _MEASURES:
        choices = [
            Choice(f"{number} swings", item.at.replaced(f"{number} swings")),
            Choice(f"Damage {number}", item.at.replaced(f"+{number}")),
        ]
        raise Refusal(f"Is {number} a count of swings, or damage?", at=item.at, choices=choices)
    return None


def _is_plainly_damage(items: Sequence[Item], index: int) -> bool:
    """Dice, or a bonus such as the one in `+3 stun`, which no word says is to hit."""
    amount, before, following = items[index], item_at(items, index - 1), item_at(items, index + 1)
    if not isinstance(amount, Amount):
        return False
    return not amount.bonuses or (is_keyword(following, "TYPE") and isinstance(before, Word))


def _times(item: Item) -> int | None:
    found = re.fullmatch(r"[x*]([0-9]{1,4})|twice|thrice", fold(item.at.text)) if isinstance(item, Word) else None
    return (int(found[1]) if found[1] else NUMBER_WORDS[found[0]]) if found else None


def whole_number(item: Item) -> int | None:
    if isinstance(item, Word) and not item.quoted:
        return NUMBER_WORDS.get(item.key)
    return item.flat if isinstance(item, Amount) and not item.signed else None


def _sure_count(number: int, at: Span, weapon: Saved) -> int:
    typed = name_key(weapon.at.text)
    if number <= _SURE_COUNT or (typed.endswith("s") and typed != name_key(weapon.name)):
        return number
    choices = [
        Choice(f"{number} swings", at.through(weapon.at).replaced(f"{weapon.at.text} x{number}")),
        Choice(f"Damage {number}", at.replaced(f"+{number}")),
    ]
    raise Refusal(f"Is {number} a count of swings, or the damage?", at=at, choices=choices)


def is_bonus_to_hit(ruleset: Ruleset, items: Sequence[Item], index: int, *, other_damage: bool) -> bool:
    """As stat blocks give one: `+11/+6`, `+8 melee (2d8+7)`, `Unarmed +8, DC 19`."""
    amount, following = items[index], item_at(items, index + 1)
    assert isinstance(amount, Amount)
    is_attack_roll = amount.bonuses and amount.flat is None and not amount.signed  # "1d20+5", before other dice
    later_dice = (each for each in items[index + 1 :] if isinstance(each, Amount) and each.flat is None)
    if amount.bonuses[1:] or (is_attack_roll and any(not each.signed for each in later_dice)):
        return True
    if not (amount.signed and amount.bonuses and other_damage) or any(
        isinstance(each, Amount) for each in items[:index]
    ):
        return False
    before = item_at(items, index - 1)
    if (
        is_keyword(following, "REACH")
        or opens_a_power(ruleset, items, index)
        or (following and following.at.text[0] == "(")
    ):
        return True
    if isinstance(following, Amount) and (
        is_keyword(before, "REACH") or getattr(before, "key", "").startswith("touch")
    ):
        return True
    in_the_books_way = isinstance(following, Pause) or is_keyword(following, "DC", "PROPERTY")
    return in_the_books_way and not ruleset.typed_damage and not isinstance(before, Keyword)


def check_multiplier(amount: Amount) -> None:
    """Arithmetic that may be none: stat blocks write `x3` or `20/+4` for a critical, and `3x` repeats a `/roll`."""
    at = amount.at
    if re.search(r"\b20 */ *\+[0-9]", fold(at.text)):
        message = f"{cited(at.text)} looks like a critical, whose bonus the system sets. A range is as in 19-20."
        raise Refusal(message, at=at, example="")
    if found := re.match(r"([0-9]{1,2})x +(?=[0-9]*d[0-9])", fold(at.text)):
        dice, times = at.text[found.end() :], found[1]
        choices = [
            Choice(f"{times} swings", at.replaced(f"{times} swings {dice}")),
            Choice(f"{times} times the damage", at.replaced(f"{times}*{dice}")),
        ]
        raise Refusal(f"Is {times}× a count of swings, or does it multiply this damage?", at=at, choices=choices)
    found = re.fullmatch(r"(.*d[0-9].*?) +[x*]([2-4])", fold(at.text))
    if found and "*" not in at.text:
        dice, times = at.text[: found.end(1)], found[2]
        choices = [
            Choice("Only on a critical", at.replaced(f"{dice} crit x{times}")),
            Choice(f"{times} times the damage", at.replaced(f"({dice})*{times}")),
        ]
        raise Refusal(f"Is ×{times} the weapon's critical, or does it multiply this damage?", at=at, choices=choices)


def check_not_a_measure(items: Sequence[Item], index: int) -> None:
    """In `30 ft cone` and `level 5 fireball`, the number is a size, and the damage is missing."""
    amount, before, following = items[index], item_at(items, index - 1), item_at(items, index + 1)
    is_measure = (isinstance(following, Word) and following.key.rstrip(".") in _UNITS) or (
        isinstance(before, Word) and before.key in _GRADES
    )
    if is_measure and whole_number(amount) is not None:
        message = f"{cited(amount.at.text)} looks like a size or a level. For damage, give dice, or a bonus with +."
        raise Refusal(message, at=amount.at, example="")


def is_sneak_attack(items: Sequence[Item], index: int) -> bool:
    """Its dice add to other damage, with or without a plus sign."""
    beside = (item_at(items, index - 1), item_at(items, index + 1))
    return any(isinstance(each, Word) and each.key in _SNEAK for each in beside) and "d" in items[index].at.text


def adds_to_damage(items: Sequence[Item], index: int, damage: Collection[int]) -> bool:
    """Whether an amount plainly adds to damage that is already there. `damage` holds the places of that."""
    amount, before, following = items[index], item_at(items, index - 1), item_at(items, index + 1)
    assert isinstance(amount, Amount)
    is_dice = amount.flat is None
    if is_keyword(following, "MANEUVER") and not is_dice and index - 1 not in damage:
        return False  # "+3 flanking" is not what flanking gives
    if isinstance(following, Word) and following.key in _ABOUT_AIM and not is_dice:
        return False
    if isinstance(before, Saved):
        return amount.signed or is_dice
    if not amount.signed:
        return is_sneak_attack(items, index)
    if any(is_keyword(each, "DAMAGE", "TYPE") or _says_damage(each) for each in (before, following)):
        return True
    if isinstance(before, Amount) and index - 1 in damage:
        # In "1d8+3 +5" the second number may well be a bonus to hit. "1d8 +3 +5" is all one sum.
        has_own_bonus = bool(re.search(r"\S[+-][0-9]+$", fold(before.at.text))) or (
            before.flat is not None and index - 2 not in damage
        )
        return is_dice or not has_own_bonus or " " in amount.at.text
    return is_dice and (not isinstance(before, Word) or is_weapon_word(before))


def _says_damage(item: Item | None) -> bool:
    return isinstance(item, Word) and (item.key in ENERGIES or item.key in _SNEAK)


def unclaimed(items: Sequence[Item], index: int) -> Refusal:
    """Ask what an amount is, offering only readings that it could have."""
    amount, before = items[index], item_at(items, index - 1)
    assert isinstance(amount, Amount)
    at, flat = amount.at, amount.flat
    if isinstance(before, Word) and not is_weapon_word(before) and (meant := meant_keyword(before.text)):
        return misspelt(before.at, meant)
    signed = at.text if amount.signed else f"+{at.text}"
    choices = []
    if flat is not None and not amount.signed and isinstance(before, OrCondition) and not before.duration:
        choices.append(Choice(f"{flat} rounds", at.replaced(f"{flat} rounds")))
    elif flat is not None and not amount.signed and flat >= _LIKELY_DC:
        if any(is_keyword(each, "STAT", "OUTCOME") or isinstance(each, OrCondition) for each in items):
            choices.append(Choice(f"DC {flat}", at.replaced(f"dc {flat}")))
    else:
        choices += [Choice(f"{signed} to hit", _set_apart(at, f"{signed} to hit"))] if flat is not None else []
        choices.append(Choice(f"{signed} damage", _set_apart(at, f"{signed} damage")))
    message = f"{cited(at.text)} is not joined to the damage, and no word claims it."
    if not choices:
        return Refusal(
            f"{message} A DC goes with its save, as in reflex {flat} half, and a die with rolled.", at=at, example=""
        )
    return Refusal(f"{message} What is it?", at=at, choices=choices)


def _set_apart(at: Span, text: str) -> str:
    before, after = at.line[: at.start].rstrip(" ,"), at.line[at.end :].lstrip(" ,")
    opening = f"{before}{'' if before.endswith(':') else ','} " if before else ""
    closing = (
        after if not after or after.startswith("#") or re.match(pattern(spellings("VS")), fold(after)) else f", {after}"
    )
    return f"{opening}{text}{'' if closing.startswith(',') else ' '}{closing}".strip()


def with_energy_tag(items: Sequence[Item], index: int, *, alone: bool) -> tuple[Expression, int | None]:
    """In `sword +1d6 fire`, only the last dice are fire. Returns the dice, and where a word became a tag."""
    amount, place = items[index], index + 1 + is_keyword(item_at(items, index + 1), "DAMAGE")
    assert isinstance(amount, Amount)
    word, (first, rest) = item_at(items, place), terms_of(amount.expression)
    if (
        not isinstance(word, Word)
        or word.key not in ENERGIES
        or name_key(getattr(item_at(items, place + 1), "text", "")) == "iron"
    ):
        return amount.expression, None
    tag = f"[{ENERGIES[word.key]}]"
    is_armed = any(isinstance(each, Word) and (kind := weapon_word(each.key)) and kind[1] == "close" for each in items)
    if rest and isinstance(rest[-1][1], Dice) and is_armed:
        return extended(first, (*rest[:-1], (rest[-1][0], Wrapped("", rest[-1][1], tag)))), place
    if alone:
        return amount.expression, None
    sign, body = (first.before, first.inner) if isinstance(first, Wrapped) and first.before == "+" else ("", first)
    tagged = Wrapped("", Wrapped("(", extended(body, rest), ")") if rest else body, tag)
    return (Wrapped(sign, tagged) if sign else tagged), place
