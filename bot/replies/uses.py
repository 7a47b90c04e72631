"""How often something can be used, and how much of that is left."""

from collections.abc import Iterable

from bot.replies.text import counted, duration, rolled_duration
from bot.rules.attacks import Attack
from bot.rules.characters import Character
from bot.rules.uses import slots_left, spent_on, uses_left


def uses_words(weapon: Attack, holder: Character | None = None) -> str:
    """Such as "2/day (1 left)"."""
    uses = weapon.uses
    if uses is None:
        return ""
    limit = f"{uses.count}/day" if uses.daily else counted(uses.count, "charge")
    limit = f"every {rolled_duration(uses.every)}" if uses.every else limit
    return f"{limit} ({_left_words(weapon, holder)})" if holder and spent_on(holder, weapon.name) else limit


def _left_words(weapon: Attack, holder: Character) -> str:
    spent = spent_on(holder, weapon.name)
    if spent and spent.rounds:
        return f"ready in {duration(spent.rounds)}"
    return f"{uses_left(holder, weapon) or 'none'} left"


def uses_sentence(weapon: Attack, holder: Character) -> str:
    return f"{holder.name}'s {weapon.name}: {uses_words(weapon, holder)}."


def too_few_uses(weapon: Attack, holder: Character) -> str:
    assert weapon.uses
    left, spent, whose = uses_left(holder, weapon), spent_on(holder, weapon.name), f"{holder.name}'s {weapon.name}"
    if spent and spent.rounds:
        return f"{whose} is recharging, and is ready in {duration(spent.rounds)}."
    if left:
        return f"{whose} has only {counted(left, 'use')} left, and each swing takes one."
    if weapon.uses.daily:
        return f"{whose} has no uses left today. Eight hours' rest restores them."
    return f"{whose} has no charges left. /weapon add saves a new one."


def unlimited_remarks(weapons: Iterable[Attack]) -> list[str]:
    """For odds, which repeat one action until the target falls."""
    limited = {each.name: uses_words(each) for each in weapons if each.uses}
    return [
        f"This repeats {name} without its limit, {words}. A /simulate of two sides keeps to it."
        for name, words in limited.items()
    ]


def slots_words(character: Character) -> str:
    left, whole = ("/".join(map(str, each)) for each in (slots_left(character), character.sheet.slots))
    return f"Slots left: {left} of {whole}" if left != whole else f"Slots {whole}"


def no_slot_words(caster: Character, level: int) -> str:
    if any(caster.sheet.slots[level - 1 : level]):
        return f"{caster.name} has no level {level} slot left. Eight hours' rest restores them."
    return f"{caster.name} has no level {level} slots."
