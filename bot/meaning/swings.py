"""One swing as it was typed. It is read only if every one of its words and numbers is accounted for."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import cast

from bot.meaning.amounts import (
    adds_to_damage,
    check_multiplier,
    check_not_a_measure,
    count_at,
    is_bonus_to_hit,
    is_sneak_attack,
    unclaimed,
    with_energy_tag,
)
from bot.meaning.claims import Item, Saved, amount_for, claims_in, is_keyword
from bot.meaning.descriptions import FILLERS, check_description, check_unplayed
from bot.meaning.saves import read_saves
from bot.meaning.settings import check_in_system, checked_setting
from bot.meaning.splitting import without_saved
from bot.meaning.to_hit import ToHit, read_to_hit
from bot.meaning.weapon_words import ENERGIES
from bot.rules.attacks import Affliction, Area, DamageType, Effect, Weaken
from bot.rules.ruleset import Ruleset
from grammar.attack_syntax import Amount, Attackers, EnteredHit, FacesRolled, Keyword, Threat
from grammar.builders.base import repeated
from grammar.dice_nodes import Expression
from grammar.parser import parse_expression
from grammar.phrases import Word
from grammar.prose import cited
from grammar.refusal import Refusal
from grammar.spans import Span
from grammar.syntax import SheetFlag, Stat
from grammar.text import name_key

_PROPERTIES = ("SWITCH", "PROPERTY", "REACH", "SETTING", "SAVE")
_EXCLUSIVE = {
    "close": "reach",
    "ranged": "reach",
    "perception": "reach",
    "autohit": "hit",
    "improved critical": "threat",
}


@dataclass(slots=True, eq=False)  # compared by identity, so that it can key a cache
class TypedSwing:
    """What the words say. A saved weapon supplies whatever they leave out."""

    saved: Saved | None = None
    count: int = 1
    damage: list[Expression] = field(default_factory=list)
    type: DamageType | None = None
    effects: list[Effect] = field(default_factory=list)  # all but the damage
    hit: tuple[int, ...] = ()  # in place of a saved weapon's
    face: int | None = None
    adjustments: list[int] = field(default_factory=list)
    threat: Threat | None = None
    maneuvers: dict[str, int] = field(default_factory=dict)
    keywords: dict[str, Keyword] = field(default_factory=dict)
    words: list[Word] = field(default_factory=list)
    unused: str = ""  # a saved weapon whose name came after other damage
    places: dict[str, Span] = field(default_factory=dict)  # of what it holds, for refusals

    def number(self, key: str) -> int | None:
        return self.keywords[key].value if key in self.keywords else None

    @property
    def is_empty(self) -> bool:
        return not (self.saved or self.damage or self.effects)


def read_swing(
    ruleset: Ruleset, items: Sequence[Item], saved: Collection[str] = (), *, lenient: Collection[str] = ()
) -> TypedSwing:
    """`lenient` are the words that may stand although they count only in another system."""
    swing = TypedSwing()
    items = _without_late_weapons(ruleset, list(items), swing)
    for item in items:
        check_in_system(ruleset, item, lenient)
    played = any(isinstance(item, Saved) or is_keyword(item, "AFFLICTION", "WEAKEN") for item in items)
    check_unplayed(ruleset, [item for item in items if isinstance(item, Word)], effects=not played)
    _SwingReader(ruleset, items, swing).read()
    check_description(ruleset, items, swing.words, saved)
    return swing


def _without_late_weapons(ruleset: Ruleset, items: list[Item], swing: TypedSwing) -> list[Item]:
    """Damage before a saved weapon's name is used in its place, so the name is then only words."""
    if not any(isinstance(item, Saved) for item in items):
        return items
    claims = claims_in(ruleset, items)
    for index, item in enumerate(items):
        claimer = items[claims[index]] if index in claims else None
        if not isinstance(item, Amount) or item.bonuses[1:] or count_at(ruleset, items, index) is not None:
            continue
        if claimer is None or (is_keyword(claimer, "DAMAGE") and not item.signed):
            late = [each for each in items[index:] if isinstance(each, Saved)]
            if not any(isinstance(each, Saved) for each in items[:index]):
                swing.unused = late[0].name
            elif late and name_key(late[0].name) not in ENERGIES:  # "sword +1d6 fire" only says what the dice are
                raise _unjoined(late[0])
            return [*items[:index], *without_saved(items[index:])]
    return items


def _unjoined(weapon: Saved) -> Refusal:
    return Refusal("Put “and” between two weapons.", at=weapon.at, example=weapon.at.replaced(f"and {weapon.at.text}"))


class _SwingReader:
    def __init__(self, ruleset: Ruleset, items: Sequence[Item], swing: TypedSwing) -> None:
        self.ruleset, self.items, self.swing = ruleset, items, swing
        self.claims = claims_in(ruleset, items)
        self.damage: list[int] = []  # places
        self.loose: list[int] = []

    def read(self) -> None:
        saves, swing = read_saves(self.ruleset, self.items, self.claims), self.swing
        swing.effects, done = saves.effects, saves.used | self.claims.keys()
        for index, item in enumerate(self.items):
            if index not in done:
                self._take(index, item)
        self._place_loose_amounts(given_by_dc=saves.damage_rank is not None)
        if saves.damage_rank is not None:
            if self.damage or swing.saved:
                raise Refusal(
                    f"That gives a DC, which means Damage {saves.damage_rank}, and other damage as well. Give one."
                )
            swing.damage.append(parse_expression(f"{saves.damage_rank:+}"))
        if "area" in swing.keywords:
            swing.effects.append(Area("area"))

    def _once(self, slot: str, at: Span) -> None:
        if slot in self.swing.places:
            raise repeated(at)
        self.swing.places[slot] = at

    def _take(self, index: int, item: Item) -> None:
        swing = self.swing
        if isinstance(item, Amount | Word) and (count := count_at(self.ruleset, self.items, index)) is not None:
            self._once("count", item.at)
            swing.count = count
            return
        match item:
            case Amount():
                self.loose.append(index)
            case Word():
                swing.words += [] if item.key in FILLERS and not item.quoted else [item]
            case Saved() if swing.saved:
                raise _unjoined(item)
            case Saved():
                swing.saved = item
            case EnteredHit():
                self._once("hit", item.at)
                swing.hit, swing.face = (item.bonus,), item.face
            case Threat():
                self._once("threat", item.at)
                swing.threat = item
            case Keyword():
                self._take_keyword(index, item)
            case Stat() | SheetFlag():
                raise Refusal(
                    f"{cited(item.at.text)} belongs on a sheet, not in an attack.",
                    at=item.at,
                    example="/character add Guard toughness 4",
                )
            case Attackers() | FacesRolled():
                raise Refusal(f"{cited(item.at.text)} has no meaning there.", at=item.at, example=item.at.removed())

    def _take_keyword(self, index: int, keyword: Keyword) -> None:
        swing, place = self.swing, amount_for(self.items, self.claims, index)
        amount = cast(Amount, self.items[place]) if place is not None else None
        if keyword.terminal == "TYPE":
            if swing.type not in (None, keyword.key):
                raise Refusal("Damage is stun or lethal, not both.", at=keyword.at, example=keyword.at.removed())
            swing.type = cast(DamageType, keyword.key)
        elif keyword.terminal == "DAMAGE":
            self.damage += [] if place is None else [place]
        elif keyword.terminal in ("HIT", "ATTACK"):
            self._take_hit(read_to_hit(self.items, self.claims, index))
        elif keyword.terminal == "MANEUVER":
            self._once(keyword.key.removeprefix("total ").replace("concealment", "concealed"), keyword.at)
            swing.maneuvers[keyword.key] = self._maneuver_number(keyword, amount)
        elif keyword.terminal in _PROPERTIES:
            if (
                keyword.key != "save"
                or not any(is_keyword(each, "DC") for each in self.items)
                or keyword.value is not None
            ):
                self._once(_EXCLUSIVE.get(keyword.key, keyword.key), keyword.at)
                swing.keywords[keyword.key] = checked_setting(keyword)
        elif keyword.terminal not in ("AND", "THEN", "LINK"):
            message = (
                f"An attack cannot use {cited(keyword.at.text)} there. For a note, end the line with # and the words."
            )
            raise Refusal(message, at=keyword.at)

    def _take_hit(self, found: ToHit | None) -> None:
        if found and found.replaces:
            self._once("hit", found.at)
            self.swing.hit = found.bonuses
        elif found:
            self.swing.adjustments += found.bonuses

    def _maneuver_number(self, keyword: Keyword, amount: Amount | None) -> int:
        most = self.ruleset.maneuvers[keyword.key].most
        if most is None:
            return 1
        number = abs(amount.flat or 0) if amount else 0
        if not 1 <= number <= most:
            example = None if amount else keyword.at.replaced(f"{keyword.at.text} 2")
            raise Refusal(
                f"“{keyword.key}” takes a number from 1 to {most}.", at=(amount or keyword).at, example=example
            )
        return number

    def _place_loose_amounts(self, *, given_by_dc: bool) -> None:
        items, swing = self.items, self.swing
        amounts = {index: cast(Amount, items[index]) for index in sorted([*self.loose, *self.damage])}
        ranked = given_by_dc or any(isinstance(each, Affliction | Weaken) for each in swing.effects)
        other_damage = not swing.saved and (ranked or any(not each.signed for each in amounts.values()))
        for index in list(self.loose):
            if is_bonus_to_hit(
                self.ruleset, items, index, other_damage=other_damage and not (swing.hit or swing.adjustments)
            ):
                self._once("hit", amounts[index].at)
                swing.hit = amounts.pop(index).bonuses
                self.loose.remove(index)
        if not swing.saved and (main := self._main(amounts)) in self.loose:
            self.loose.remove(main)
            self.damage.append(main)
        for index in self.loose:
            if not adds_to_damage(items, index, self.damage):
                raise unclaimed(items, index)
            self.damage.append(index)
        self._add_up(amounts)

    def _main(self, amounts: Mapping[int, Amount]) -> int:
        """The place of the amount that the others add to, or -1."""
        unsigned = [index for index, each in amounts.items() if not each.signed]
        dice = [index for index in unsigned if amounts[index].flat is None]
        if self.damage and not dice:  # a word has claimed the damage, so a bare number is something else
            return next((index for index in unsigned if index in self.damage), -1)
        return next(iter(dice or unsigned or amounts), -1)

    def _add_up(self, amounts: Mapping[int, Amount]) -> None:
        swing = self.swing
        ordered = sorted(self.damage, key=lambda index: (amounts[index].signed, index))
        for index in ordered[1:]:
            if not (amounts[index].signed or is_sneak_attack(self.items, index)):
                raise unclaimed(self.items, index)
        # "4d6 +2 fire" is one sum, and all of it is fire.
        alone = (
            not swing.saved
            and (ordered == list(range(ordered[0], ordered[-1] + 1)) if ordered else True)
            and all(amounts[index].flat is not None for index in ordered[1:])
        )
        for index in ordered:
            check_multiplier(amounts[index])
            check_not_a_measure(self.items, index)
            expression, tag = with_energy_tag(self.items, index, alone=alone)
            swing.damage.append(expression)
            swing.words = [word for word in swing.words if tag is None or word is not self.items[tag]]
