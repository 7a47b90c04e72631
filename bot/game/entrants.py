"""Who enters the order of turns, with what score, and who acts together."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import NamedTuple

from bot.game.context import Context
from bot.rules import limits
from bot.rules.characters import Character
from bot.rules.naming import stem_of
from grammar.names import EVERYONE
from grammar.printer import printed
from grammar.refusal import Choice, Refusal
from grammar.syntax import Entrant, EntrantsLine


class Joining(NamedTuple):
    group: list[Character]  # who share one turn
    score: int | None  # if it was entered


def bind_entrants(
    context: Context, line: EntrantsLine, unnamed: Sequence[Character], *, regroup: bool
) -> list[Joining]:
    """With no names, the `unnamed` join. Unless told to `regroup`, those who act together now go on doing so."""
    roster = context.names
    roster.check_groups(each.name for each in line.entrants)
    _check_together(context, line)
    chosen: dict[int, tuple[Character, int | None, Hashable]] = {
        each.id: (each, None, _by_name(each, line.together)) for each in unnamed if not line.entrants
    }
    for index, entrant in enumerate(line.entrants):
        if abs(entrant.number or 0) > limits.STAT:
            raise Refusal(f"An initiative can be at most {limits.STAT:,} in size.")
        leader = _leader(context, line.entrants, index)
        for character in roster.find_several(entrant.name, in_fight=True):
            if character.id in chosen and roster.exactly(entrant.name.text) and entrant.number is None:
                raise Refusal(f"{character.name} is named twice. Name each character once.", at=entrant.name.at)
            is_one_group = leader.together and leader.name.key not in EVERYONE
            group = leader if is_one_group else _by_name(character, line.together or bool(leader.together))
            chosen[character.id] = character, leader.number, group
    fight, groups = None if regroup else context.draft.encounter, dict[Hashable, Joining]()
    places = {seat.character: seat.place for seat in fight.seats} if fight else {}
    for character, score, group in chosen.values():
        key = group or places.get(character.id) or character.id
        groups.setdefault((key, score), Joining([], score)).group.append(character)
    return list(groups.values())


def _by_name(character: Character, together: bool) -> Hashable:
    """Thug 1 and Thug 2 are of one group. A player's character keeps a turn of its own."""
    return stem_of(character.name) if together and character.owner is None else None


def _leader(context: Context, entrants: Sequence[Entrant], index: int) -> Entrant:
    """In `Ann, Bo 12 together`, Ann goes by what is said of Bo."""
    for entrant in entrants[index:]:
        is_single = context.names.group(entrant.name) is None
        if entrant.together and is_single:
            return entrant
        if entrant.number is not None or not is_single:
            break
    return entrants[index]


def _check_together(context: Context, line: EntrantsLine) -> None:
    """At the end of a line, `together` could be about its last name, or about all its groups."""
    if not line.entrants or not line.entrants[-1].together:
        return
    *earlier, last = line.entrants
    if any(each.together for each in earlier) or not any(context.names.group(each.name) for each in earlier):
        return
    choices = [Choice("Every group", printed(EntrantsLine((*earlier, replace(last, together=False)), together=True)))]
    if context.names.group(last.name):
        choices.append(Choice(f"Only {last.name.text}", printed(EntrantsLine((last, *earlier)))))
    raise Refusal("Which act together?", choices=choices)
