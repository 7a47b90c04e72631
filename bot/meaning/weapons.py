"""A saved weapon or routine as one line of the command language, for `/weapon add` and for spreadsheet cells."""

import re
from collections.abc import Sequence
from dataclasses import fields, replace
from functools import reduce
from itertools import dropwhile, takewhile

from bot.meaning.attacks import attack_of
from bot.meaning.claims import Item, is_keyword, item_at
from bot.meaning.descriptions import check_unplayed, is_weapon_word
from bot.meaning.settings import system_word
from bot.meaning.splitting import split_swings, with_saved
from bot.meaning.swings import TypedSwing, read_swing
from bot.meaning.weapon_words import QUALITIES, with_words
from bot.rules import limits
from bot.rules.attacks import Affliction, Attack, Avoidance, Damage, Effect, Infliction, Routine, RoutineStep, Weaken
from bot.rules.damage import Mean
from bot.rules.naming import checked_name
from bot.rules.ruleset import Ruleset
from bot.rules.sheets import Sheet
from bot.rulesets import built_in
from grammar.attack_syntax import Amount, Keyword, Part, Pause
from grammar.builders.base import ROUNDS_IN
from grammar.dice_nodes import added
from grammar.keywords import spellings
from grammar.lexicon.weapons import tags_in
from grammar.parser import checked_line, parse
from grammar.phrases import Word
from grammar.prose import cited, listed
from grammar.refusal import Refusal
from grammar.text import fold, name_key, quoted

_ACTS_IN_A_NAME = ("PROPERTY", "REACH")
_EFFECT_WORDS = ("DAMAGE", "AFFLICTION", "WEAKEN")
_ONLY_IN_PLAY = ("crit", "autohit", "full", "routine", "confirm", "save", "compare")
_SHAPE = "A weapon needs a name and then its damage or effect, as in greatclub 2d8+7 stun hit +8."


def read_saved(
    ruleset: Ruleset, parts: Sequence[Part], arsenal: Sequence[Attack | Routine], mean: Mean
) -> Attack | Routine:
    parts = list(dropwhile(lambda part: isinstance(part, Pause), parts))
    equals = next((index for index, part in enumerate(parts) if is_keyword(part, "EQUALS")), None)
    if equals is not None:
        return _read_routine(ruleset, _name_of(parts[:equals]), parts[equals + 1 :], arsenal)
    name, rest = _split_name(ruleset, parts)
    typed = read_swing(ruleset, rest, lenient=("penetrating",))
    if typed.is_empty or not name:
        raise Refusal(_SHAPE)
    _check_savable(typed)
    named_effect = bool(typed.effects) or any(is_keyword(part, "DAMAGE", "DC") for part in parts)
    check_unplayed(ruleset, [part for part in name if isinstance(part, Word)], effects=not named_effect)
    typed.damage = [reduce(added, typed.damage)] if typed.damage else []
    attack = attack_of(typed, None, mean)
    hit = tuple(bonus + sum(typed.adjustments) for bonus in attack.hit or (0,) * bool(typed.adjustments))
    tags = with_words(tags_in(_name_of(name)), attack.words)
    words = " ".join(word for word in attack.words.split() if word not in " ".join(tags).split())
    return replace(attack, name=_name_of(name), hit=hit, words=words, tags=tags)


def _name_of(parts: Sequence[Part]) -> str:
    if not parts:
        raise Refusal(_SHAPE)
    words = [part.text if isinstance(part, Word) else part.at.text for part in parts]
    return checked_name(
        " ".join(words).rstrip("0123456789 ") if is_keyword(parts[-1], *_EFFECT_WORDS) else " ".join(words)
    )


def _split_name(ruleset: Ruleset, parts: list[Part]) -> tuple[list[Part], list[Part]]:
    """The name, and the parts that act. In `area blast 8`, a word of the name acts as well."""
    if parts and isinstance(parts[0], Word) and parts[0].quoted:
        return parts[:1], parts[1:]
    opening = list(takewhile(_may_be_in_a_name, parts))
    size = _name_size(opening, item_at(parts, len(opening)))
    if not size:  # the book's own wording, with no name: it serves as one
        for index, part in enumerate(parts[: len(opening) + 1]):
            if is_keyword(part, *_EFFECT_WORDS):
                return parts[: index + 1], parts
    words = opening[: size or 1]
    name = words[:1] + [part for part in words[1:] if not is_keyword(part, "TYPE")]
    also_act = () if ruleset.typed_damage else _ACTS_IN_A_NAME
    acting = [part for part in words if part not in name or is_keyword(part, *also_act)]
    return name, [*acting, *(Pause(part.at) for part in acting[-1:]), *parts[len(words) :]]


def _may_be_in_a_name(part: Part) -> bool:
    return isinstance(part, Word) or (isinstance(part, Keyword) and part.value is None)


def _name_size(opening: Sequence[Part], following: Item | None) -> int:
    """A name runs to a colon, or to dice, or else to the last plain word before any number."""
    if isinstance(following, Pause) and fold(following.at.text) == ":":
        return len(opening)
    if isinstance(following, Amount) and following.flat is None and not following.bonuses:
        size = len(opening)  # in "lance charge 2d8", "charge" can only be part of the name
        while size > 1 and is_keyword(opening[size - 1], "TYPE", "DAMAGE", *_ACTS_IN_A_NAME):
            size -= 1
        return size
    return max((size for size, part in enumerate(opening, 1) if isinstance(part, Word)), default=0)


def _check_savable(typed: TypedSwing) -> None:
    if typed.face is not None:
        raise Refusal("A saved weapon keeps a bonus to hit, not a roll.", at=typed.places["hit"])
    if typed.count != 1:
        raise Refusal(
            "Save one of them, and then attack with “2 claws”, or save that as a routine.",
            at=typed.places["count"],
            example="Troll: frenzy = 2 claws and bite",
        )
    for key in _ONLY_IN_PLAY:
        if key in typed.keywords:
            at = typed.keywords[key].at
            raise Refusal(
                f"“{key}” belongs to one attack, and has no meaning in a saved weapon.", at=at, example=at.removed()
            )
    for word in typed.words:
        if not (word.quoted or is_weapon_word(word) or word.key in (*QUALITIES, "touch attack", "strength-based")):
            message = (
                f"I could not read {cited(word.text)}. "
                "The name goes first. A word that only describes the weapon needs quotes."
            )
            raise Refusal(message, at=word.at, example=word.at.replaced(quoted(word.text)))


def _read_routine(ruleset: Ruleset, name: str, parts: Sequence[Part], arsenal: Sequence[Attack | Routine]) -> Routine:
    weapons = {name_key(each.name): each.name for each in arsenal if isinstance(each, Attack)}
    steps = []
    for items in split_swings(with_saved(parts, weapons)):
        typed = read_swing(ruleset, items, weapons.values())
        given = {each.name for each in fields(typed) if getattr(typed, each.name)}
        if typed.saved is None or given - {"saved", "count", "keywords", "places"} or typed.keywords.keys() - {"full"}:
            has = f" There is {listed(weapons.values())}." if weapons else ""
            at = items[0].at.through(items[-1].at) if items else None
            raise Refusal(
                f"A routine lists saved weapons, with counts or “full”.{has}",
                at=at,
                example="Troll: frenzy = 2 claws and bite",
            )
        steps.append(RoutineStep(typed.saved.name, typed.count, "full" in typed.keywords))
    if any(name_key(step.weapon) == name_key(name) for step in steps):
        raise Refusal(f"{cited(name)} is one of its own weapons. Give the routine another name.")
    return Routine(
        "full" if name_key(name) in spellings("SWITCH") and spellings("SWITCH")[name_key(name)] == "full" else name,
        tuple(steps),
    )


def write_saved(saved: Attack | Routine) -> str:
    """The line that `read_saved` reads back."""
    if isinstance(saved, Routine):
        steps = (
            f"{quoted(step.weapon)}{f' x{step.count}' * (step.count > 1)}{' full' * step.full}" for step in saved.steps
        )
        return f"{quoted(saved.name)} = {' and '.join(steps)}"
    parts = [_write_effect(effect, alone=not saved.effects[1:]) for effect in saved.effects]
    parts += [f"hit {'/'.join(f'{bonus:+}' for bonus in saved.hit)}"] if saved.hit else []
    critical = [f"{saved.threat}-20" * ((saved.threat or 20) < 20), f"x{saved.multiplier}" * bool(saved.multiplier)]
    parts += [f"crit {'/'.join(filter(None, critical))}"] * any(critical)
    parts += [saved.reach or "", "multiattack" * saved.multiattack]
    parts += [f"{name} {number}" if number > 1 or _takes_number(name) else name for name, number in saved.maneuvers]
    unsaid = [tag for tag in saved.tags if tag not in with_words(tags_in(saved.name), saved.words)]
    parts += [quoted(word) for word in (*saved.words.split(), *(t for t in unsaid if t not in ("stun", "lethal")))]
    return f"{quoted(saved.name)} {', '.join(filter(None, parts))}"


def _takes_number(maneuver: str) -> bool:
    return any(maneuver in each.maneuvers and each.maneuvers[maneuver].most for each in built_in())


def _write_effect(effect: Effect, *, alone: bool) -> str:
    match effect:
        case Damage():
            words = [
                effect.dice,
                "" if alone else "damage",
                effect.type or "",
                f"penetrating {effect.penetrating}" * bool(effect.penetrating),
            ]
            return " ".join(filter(None, words))
        case Avoidance():
            return f"{effect.stat} {effect.dc} {'negates' if effect.negates else 'half'}"
        case Infliction():
            return f"{effect.stat} {effect.dc} or {quoted(effect.condition)} {_write_rounds(effect.rounds)}".strip()
        case Affliction():
            steps = "/".join(step.replace(" and ", "+") for step in effect.steps)
            return f"affliction {effect.rank} {effect.stat} {steps}{' cumulative' * effect.cumulative}"
        case Weaken():
            return f"weaken {effect.weakens} {effect.rank} {effect.stat}"
    return "area"


def _write_rounds(rounds: str) -> str:
    dice, _, each = rounds.partition("*")
    unit = next((name for name, size in ROUNDS_IN.items() if str(size) == each), "rounds")
    return f"{dice.strip('()')} {unit}" if rounds else ""


def read_cell(cell: str, mean: Mean) -> Sheet:
    """A spreadsheet cell of weapons. It belongs to no campaign, so each is read under a system that knows its words."""
    sheet = Sheet()
    # Semicolons and line ends part weapons, except inside quotes or a tag.
    for line in filter(None, map(str.strip, re.findall(r'(?:"[^"]*"|\[[^\[\]]*\]|[^;\n])+', cell))):
        parts = parse("weapon", checked_line(line))
        words = {word for part in parts if (word := system_word(part))} - {"penetrating"}
        ruleset = max(built_in(), key=lambda each: len(words & {*each.attacks.features, *each.maneuvers}))
        saved = read_saved(ruleset, parts, sheet.arsenal, mean)
        if sheet.saved(saved.name):
            raise Refusal("Two of its weapons have the same name.")
        sheet = sheet.with_saved(saved)
        if len(sheet.arsenal) > limits.WEAPONS:
            raise Refusal(f"A character has at most {limits.WEAPONS} weapons.")
    return sheet
