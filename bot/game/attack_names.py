"""Finds the targets and the attacker among an attack's words."""

from collections.abc import Callable
from functools import partial

from bot.game import names
from bot.game.session import PARSER, Session
from bot.rules import weapons
from bot.rules.character import Character
from bot.rules.parts import is_weapon_word
from grammar.explain import ATTACK_KEYWORDS
from grammar.near_misses import near_misses
from grammar.nodes import Attacker, Part, Run, Stat, Word
from grammar.prose import cited
from grammar.refusal import Refusal
from grammar.text import name_key


def read_targets(session: Session, run: Run, supposed: bool) -> tuple[list[Character], tuple[Part, ...]]:
    if whole_name := session.table.named(run.text):
        return [whole_name], ()
    if supposed:
        try:
            parts = PARSER.parts(run.at)
        except Refusal:
            parts = ()
        if parts and isinstance(parts[0], Stat):
            return [], parts
    tail = partial(parts_after_name, known=lambda word: word.key in weapons.TYPE_WORDS)
    return names.split_list(session.table, run, tail, summon=True, in_fight=True, whole_wins=True)


def read_attacker(session: Session, parts: list[Part]) -> tuple[Character | None, list[Part]]:
    """Split each `by` run into its name and further parts."""
    table, attacker = session.table, None
    flat: list[Part] = []

    def known(word: Word) -> bool:
        return is_weapon_word(word) or any(
            name_key(weapon.name) == word.key or name_key(weapon.name).startswith(f"{word.key} ")
            for character in table.characters.values()
            if session.controls(character) or not character.hidden
            for weapon in character.sheet.weapons
        )

    while parts:
        part = parts.pop(0)
        if not isinstance(part, Attacker):
            flat.append(part)
        elif attacker:
            raise Refusal("An attack has one attacker.", at=part.run.at)
        else:
            try:
                name, more = names.split_name(table, part.run, partial(parts_after_name, known=known))
            except Refusal:
                # An unknown word after a whole name is more likely a mistyped weapon than a longer name.
                name, more = names.split_name(
                    table, part.run, partial(parts_after_name, known=_resembles_weapon(session))
                )
            attacker, parts = names.find(table, name), [*more, *parts]
    return attacker, flat


def _resembles_weapon(session: Session) -> Callable[[Word], bool]:
    saved = [
        weapon.name
        for each in session.table.characters.values()
        if session.controls(each)
        for weapon in each.sheet.weapons
    ]
    return lambda word: is_weapon_word(word) or bool(near_misses(word.text, [*saved, *weapons.TYPE_WORDS]))


def parts_after_name(rest: Run, known: Callable[[Word], bool]) -> tuple[Part, ...]:
    """The parts that follow a name. A bare number or an unknown word there is more of the name."""
    if not rest:
        return ()
    opening = rest.words[0]
    if opening.spells(",") and not (rest[1:] and _is_keyword(rest.words[1])):
        raise names.StillTheName
    if opening.text.lstrip("#").isdigit():
        raise names.StillTheName
    try:
        parts = PARSER.parts(rest.at)
    except Refusal:
        if _is_keyword(opening) or known(opening) or opening.text[0] in "+-(0123456789":
            raise
        raise names.StillTheName from None
    if parts and isinstance(first := parts[0], Word) and not known(first):
        if len(first.text) > 3 and (close := near_misses(first.text, [*ATTACK_KEYWORDS, "lethal", "stun"], slips=1)):
            raise Refusal(
                f"I could not read {cited(first.text)}. Did you mean {close[0]}?",
                at=first.at,
                example=first.at.replaced(close[0]),
            )
        raise names.StillTheName
    return parts


def _is_keyword(word: Word) -> bool:
    return word.spells(*ATTACK_KEYWORDS, *weapons.TYPE_WORDS)
