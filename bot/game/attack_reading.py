"""Makes sense of an attack's parts: its targets, attacker, weapon, damage and type."""

from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import reduce
from operator import add

from bot.game.attack_names import read_attacker, read_targets
from bot.game.session import PARSER, Session
from bot.game.sheet_edits import with_stats
from bot.replies.attacks import Declared
from bot.rules import weapons
from bot.rules.attack import Attack
from bot.rules.character import Character, DamageType, Sheet, Weapon
from bot.rules.parts import Parts, is_weapon_word, sort_parts
from bot.rules.systems.base import Blow, System
from grammar import limits
from grammar.dice_nodes import Expression, added, dice_in
from grammar.near_misses import did_you_mean
from grammar.nodes import AttackLine, Word
from grammar.parser import parse_expression
from grammar.prose import cited, listed
from grammar.refusal import Choice, Refusal
from grammar.spans import Span
from grammar.text import name_key, quoted


@dataclass(slots=True)
class Order:
    """An attack as a player gave it. `declare` reads it under a damage system."""

    line: AttackLine
    parts: Parts
    targets: list[Character]
    attacker: Character | None
    weapon: Weapon | None
    terms: list[Expression]  # the first is the main one
    mean: Fraction
    described: str  # words that only say what the weapon is
    remarks: list[str] = field(default_factory=list)

    @property
    def hit(self) -> int | None:
        if self.parts.hit:
            return self.parts.hit.bonus
        return self.weapon.hit if self.weapon and "autohit" not in self.parts.settings else None

    def declare(self, system: System, fallback: DamageType | None = None) -> Declared:
        parts, weapon, remarks = self.parts, self.weapon, list(self.remarks)
        stated = parts.type or (weapon.type if weapon else None)
        implied = weapons.implied_type(self.described) or weapons.implied_type(weapon.name if weapon else "")
        kind = system.damage_type(stated, implied) or system.damage_type(fallback, None)
        if kind is None and system.typed_damage:
            at = self.line.versus
            choices = [Choice(each.title(), at.replaced(f"{each} {at.text}")) for each in ("stun", "lethal")]
            raise Refusal("Is that damage stun or lethal?", choices=choices)
        if parts.type and not system.typed_damage:
            remarks.append(f"{system.name} has no damage types, so “{parts.type}” changes nothing.")
        traits = (weapon.traits if weapon else {}) | parts.traits
        remarks += [f"“{key}” plays no part in {system.name}." for key in traits if key not in system.attack_numbers]
        critical = "crit" in parts.settings
        bonus = weapons.damage_bonus(system, self.terms[0], self.mean) + system.crit * critical
        played = {key: value for key, value in traits.items() if key in system.attack_numbers}
        averaged = self.terms[weapons.is_damage_roll(system, self.terms[0]) :]
        return Declared(
            Attack(Blow(bonus, kind, parts.number("save") or 0, played), self.hit, critical),
            written=str(reduce(added, self.terms)),
            converted=any(True for term in averaged for _ in dice_in(term)),
            attacker=self.attacker,
            weapon=" ".join(filter(None, [self.described, weapon.name if weapon else ""])),
            remarks=tuple(remarks),
            secret=bool(self.attacker and self.attacker.hidden),
        )


def read_attack(session: Session, text: Span, *, supposed: bool = False) -> Order:
    """A `supposed` attack is only asked about, so its target may be bare stats and its attacker anyone's."""
    line = PARSER.attack(text)
    targets, trailing = read_targets(session, line.targets, supposed)
    if len(targets) > limits.TARGETS:
        raise Refusal(f"An attack can have at most {limits.TARGETS} targets.", at=line.targets.at)
    attacker, flat = read_attacker(session, [*line.parts, *trailing])
    parts = sort_parts(flat)
    if attacker and supposed:
        session.require_sight([attacker])
    elif attacker:
        session.require_control([attacker], "attack with it")
    attacker, weapon, words = _weapon(session, line, parts, attacker, targets, supposed)
    remarks = _check_words(session, parts, words, attacker, weapon)
    terms = [parse_expression(weapon.damage)] if weapon else []
    terms += parts.damage
    if not terms:
        raise _no_damage(session, words, attacker)
    mean = reduce(add, [*map(session.mean, parts.damage), *([weapon.mean] if weapon else [])])
    weapons.check_mean(mean)
    if supposed and parts.stats:
        bare = targets or [Character(0, "", Sheet())]
        targets = [replace(target, sheet=with_stats(target.sheet, parts.stats)) for target in bare]
        targets = [replace(each, name=each.name or f"Toughness {each.sheet.total_toughness}") for each in targets]
    described = " ".join(word.text for word in words)
    return Order(line, parts, targets, attacker, weapon, terms, mean, described, remarks)


def _weapon(
    session: Session,
    line: AttackLine,
    parts: Parts,
    attacker: Character | None,
    targets: list[Character],
    supposed: bool,
) -> tuple[Character | None, Weapon | None, list[Word]]:
    """The attacker, the saved weapon if one is named, and the words left over."""
    table, targeted = session.table, {target.id for target in targets}
    if attacker is None and session.caller.id in table.members:
        own = [character for character in table.characters.values() if character.owner == session.caller.id]
        # Damage to one's own character is a trap or a fall, and not that character's action.
        if len(own) == 1 and own[0].id not in targeted and not (supposed and own[0].hidden and not session.is_gm):
            attacker = own[0]
    if not parts.leading_words:
        return attacker, None, parts.described()
    holders = (
        [attacker]
        if attacker
        else [
            character
            for character in table.characters.values()
            if (session.is_gm or (not character.hidden if supposed else session.controls(character)))
            and not (parts.damage and character.id in targeted)
        ]
    )
    phrase, found = parts.saved_weapon(holders)
    if not found:
        return attacker, None, parts.described()
    acting = [pair for pair in found if table.encounter and pair[0].id == table.encounter.turn]
    if len(found) > 1 and not acting:
        at = line.versus
        choices = [Choice(each.name, at.replaced(f"by {quoted(each.name)} {at.text}")) for each, _ in found[:10]]
        raise Refusal(f"{listed(each.name for each, _ in found)} each have that weapon. Who attacks?", choices=choices)
    holder, weapon = (acting or found)[0]
    return holder, weapon, parts.described(without=phrase)


def _check_words(
    session: Session, parts: Parts, words: list[Word], attacker: Character | None, weapon: Weapon | None
) -> list[str]:
    """Refuse a word that was probably meant to do something. Returns remarks on those that pass."""
    if not words:
        return []
    saved = [each.name for each in attacker.sheet.weapons] if attacker else []
    for word in words:
        if not is_weapon_word(word) and session.table.named(word.text):
            raise Refusal(
                f"To name the attacker, write by before {word.text}.",
                at=word.at,
                example=word.at.replaced(f"by {word.at.text}"),
            )
    if unused := next(
        (name for name in saved if not weapon and name_key(name) == " ".join(w.key for w in words)), None
    ):
        return [f"The saved {unused} was not used, because the damage came first. “{unused} +2” would add to it."]
    parts.check_words(words, saved)
    return []


def _no_damage(session: Session, words: list[Word], attacker: Character | None) -> Refusal:
    if not words:
        return Refusal("Give the damage: dice, a bonus such as +6, or a saved weapon.")
    at, typed = Span(words[0].at.line, words[0].at.start, words[-1].at.end), " ".join(word.text for word in words)
    holders = [attacker] if attacker else [each for each in session.table.characters.values() if session.controls(each)]
    saved = list(dict.fromkeys(weapon.name for holder in holders for weapon in holder.sheet.weapons))
    hint = did_you_mean(typed, saved) or (
        " Give its damage, or name its owner with by."
        + (f" {attacker.name} has {listed(saved)}." if attacker and saved else "")
    )
    whose = f"{attacker.name} has no saved weapon" if attacker else "There is no saved weapon"
    return Refusal(f"{whose} called {cited(typed)}.{hint}", at=at, example=at.replaced(f"1d8 {at.text}"))
