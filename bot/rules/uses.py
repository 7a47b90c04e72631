"""What can be used only so often: spell slots, charges, daily uses, and attacks that must recharge."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from bot.rules.attacks import Attack
from bot.rules.characters import Character, Spent, TurnPlace
from bot.rules.checks import Roller, rolled_rounds
from grammar.text import name_key

_SHARED = "shared recharge"
_A_NIGHT = 8 * 60  # minutes


def spent_on(character: Character, weapon: str) -> Spent | None:
    key = _counted_as(character, weapon)
    return next((each for each in character.spent if each.weapon == key), None)


def _counted_as(character: Character, weapon: str) -> str:
    """Those that share a recharge, as a dragon's two breaths do, all count as the first of them."""
    sharing = [name_key(each.name) for each in character.sheet.weapons if each.uses and _SHARED in each.tags]
    return sharing[0] if name_key(weapon) in sharing else name_key(weapon)


def uses_left(character: Character, weapon: Attack) -> int | None:
    """None if it has no limit."""
    if weapon.uses is None:
        return None
    spent = spent_on(character, weapon.name)
    return max(0, weapon.uses.count - (spent.count if spent else 0))


def lacking(character: Character, swings: Iterable[Attack]) -> Attack | None:
    """A weapon that has too few uses left for these swings, which take one each."""
    if not (limited := [each for each in swings if each.uses]):
        return None
    wanted = Counter(_counted_as(character, each.name) for each in limited)
    short = (each for each in limited if wanted[_counted_as(character, each.name)] > (uses_left(character, each) or 0))
    return next(short, None)


def after_using(character: Character, weapon: Attack, roller: Roller, now: TurnPlace | None) -> Character:
    if weapon.uses is None:
        return character
    old = spent_on(character, weapon.name)
    spent = Spent(_counted_as(character, weapon.name), min((old.count if old else 0) + 1, weapon.uses.count))
    if weapon.uses.every:
        spent = replace(spent, rounds=rolled_rounds(weapon.uses.every, roller), anchor=now)
    others = (each for each in character.spent if each is not old and (each.slot or character.sheet.saved(each.weapon)))
    return replace(character, spent=(*others, spent))


def slots_left(character: Character) -> list[int]:
    """From the first level up."""
    spent = {each.slot: each.count for each in character.spent}
    return [max(0, count - spent.get(level, 0)) for level, count in enumerate(character.sheet.slots, 1)]


def after_casting(character: Character, level: int) -> Character:
    """With one slot of that level fewer, if it has any."""
    if not any(slots_left(character)[level - 1 : level]):
        return character
    count = 1 + sum(each.count for each in character.spent if each.slot == level)
    others = (each for each in character.spent if each.slot != level)
    return replace(character, spent=(*others, Spent(count=count, slot=level)))


def renewed(character: Character, weapon: str) -> Character:
    """A weapon that is saved again, or removed, is a new one."""
    old = spent_on(character, weapon)
    return replace(character, spent=tuple(each for each in character.spent if each is not old))


def after_resting(character: Character, minutes: int) -> Character:
    """A night restores all but charges. A recharge is the clock's to count."""
    if minutes < _A_NIGHT or not character.spent:
        return character
    return replace(character, spent=tuple(each for each in character.spent if not _is_daily(character, each)))


def _is_daily(character: Character, spent: Spent) -> bool:
    weapon = character.sheet.saved(spent.weapon)
    return not (isinstance(weapon, Attack) and weapon.uses) or weapon.uses.daily
