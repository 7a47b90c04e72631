"""Where a name that nobody has yet ends, and its stats begin. Where that is in doubt, both ends are offered."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

from grammar.scanner import Scanner, Token

_FIGURES = ("STAT", "ABILITY", "FIGURE", "SKILL", "SHEET_STAT", "RESIST", "SLOTS", "ATTACK", "SNEAK")
_MARKERS = ("SIZE", "FLAG", "STAGING", "MINE", "OWNER", "FROM", "RENAME", "IMMUNE", "VULNERABLE")
_NEVER_IN_A_NAME = ("MANEUVER", "TYPE", "REACH", "SWITCH", "PAUSE", "UNPLAYED")
_ALSO_NAMES = ("will", "hero", "natural", "touch", "dodge", "dr", "tough")
_WITH_FIELDS = ("expertise", "close combat", "ranged combat")
_LONGEST_CREATURE = 8  # pieces
_LONGEST_STAT = 6
_Start = Literal["surely", "maybe", None]


def new_name(scanner: Scanner, role: str, start: int) -> Iterator[Token]:
    if scanner.kinds[start] in ("end", "note"):
        return
    if scanner.kinds[start] == "quoted" and not scanner.is_capital(start + 1):
        yield scanner.named(role, start, start + 1)
        return
    opening = scanner.words(start)
    hides = any(each.role == "STAGING" for each in opening)
    ends = range(start + 1, min(start + _LONGEST_CREATURE, scanner.size) + 1)
    known = [end for end in ends if scanner.table.is_creature(scanner.name(start, end).key, library=hides)]
    opens_a_sheet = hides or any(each.role == "STAT" and scanner.has_value(each.end) for each in opening)
    if opens_a_sheet and not known and not scanner.is_capital(start):
        return
    for end in range(max(known, default=start + 1), scanner.size + 1):
        if starts := _starts_stats(scanner, start, end):
            while scanner.keys[end - 1] in (",", ":", "(", ";", "-") and end > start + 1:
                end -= 1
            yield scanner.named(role, start, end)
            if starts == "surely":
                return


def _starts_stats(scanner: Scanner, start: int, place: int) -> _Start:
    kind = scanner.kinds[place]
    if kind in ("end", "note", "times") or (kind == "signed" and scanner.kinds[place + 1] == "word"):
        return "surely"
    if kind != "word":
        return "surely" if kind == "quoted" and scanner.has_value(place + 1) else None
    verdicts = [_as_stat(scanner, start, token) for token in scanner.words(place)]
    is_after_mark = scanner.keys[place - 1] in (",", ":") and scanner.keys[place] not in ("the", "son", "daughter")
    if "surely" in verdicts or (is_after_mark and not scanner.is_capital(place)):
        return "surely"
    return "maybe" if "maybe" in verdicts else None


def _as_stat(scanner: Scanner, start: int, token: Token) -> _Start:
    role, word, end, is_capital = token.role, scanner.keys[token.start], token.end, scanner.is_capital(token.start)
    is_signed = scanner.kinds[end + (scanner.keys[end] in (":", "="))] in ("signed", "change")
    if role == "SKILL" and _opens_a_field(scanner, token.start, end):
        return "surely"
    if role in _FIGURES and (scanner.has_value(end) or role == "RESIST" or scanner.kinds[end] in ("dice", "faces")):
        # Iron Will 2 is a name, unless the stats after it have capitals too.
        is_plain_word = word in ("will", "hero") or (role != "STAT" and len(word) > 3)
        following = scanner.words(end + 1 + (scanner.keys[end + 1] == ","))
        lists_abilities = role == "ABILITY" and any(each.role == "ABILITY" for each in following)
        if is_signed or lists_abilities or not (is_capital and is_plain_word):
            return "surely"
        return "maybe" if scanner.is_capital(end + 1 + (scanner.keys[end + 1] == ",")) else None
    if role == "POWER_LEVEL":
        return "surely"
    if role == "NOT":
        return _starts_stats(scanner, start, end)
    if role in _MARKERS:
        is_place = role == "FROM" and scanner.keys[end] == "the"  # The Thing from the Deep
        return "maybe" if is_capital or is_place else "surely"
    is_slip = role == "SLIP" and (not is_capital or (scanner.has_value(end) and len(word) > 5))
    lacks_its_number = role == "STAT" and not is_capital and word not in _ALSO_NAMES
    if is_slip or lacks_its_number or (role in ("WORD", "SLIP") and is_signed):
        return "surely"
    # "Kael warrior 3" and "Orc chief 2" cannot be told apart.
    may_describe = role == "TRAIT" or (role == "WORD" and scanner.kinds[end] == "number")
    return "maybe" if may_describe and scanner.is_capital(start) and not is_capital else None


def new_target(scanner: Scanner, role: str, start: int) -> Iterator[Token]:
    """Someone who is described on the spot, and so has stats straight after their name."""
    if start + 1 >= scanner.size:
        return
    later = filter(None, scanner.phrases[start + 1 : scanner.size])
    stats = [each.start for phrase in later for each in phrase if each.role in ("STAT", "FLAG", "STAGING")]
    if not stats:
        return
    for token in new_name(scanner, role, start):
        after = token.end + (scanner.keys[token.end] in (",", ":", "("))
        inside = (scanner.words(place) for place in range(start + 1, token.end) if not scanner.is_capital(place))
        has_rule = any(each.role in _NEVER_IN_A_NAME for found in inside for each in found)
        if not has_rule and after in stats:
            yield replace(token, doubt=1)


def _opens_a_field(scanner: Scanner, start: int, place: int) -> bool:
    """Whether the piece belongs to a skill's field, as in `Expertise: Law` and `Close Combat: Unarmed`."""
    skill = next((each for each in scanner.words(start) if each.value in _WITH_FIELDS), None)
    if skill is None or scanner.keys[skill.end] != ":" or scanner.kinds[skill.end + 1] != "word":
        return False
    return place <= skill.end or scanner.kinds[place] == "word"


def own_stat(scanner: Scanner, role: str, start: int) -> Iterator[Token]:
    """Words with a number after them. If a skill is among them, they may also be words and then that skill."""
    doubt = 0
    for end in range(start + 1, start + _LONGEST_STAT + 1):
        roles, is_later = {each.role for each in scanner.words(end - 1)}, end > start + 1
        is_known = bool(roles & {"SKILL", "FIGURE", "ABILITY", "SHEET_STAT"})
        goes_on = is_later and (scanner.keys[end - 1] in ("(", ")", "of", "'s", "a") or roles & {"SLIP", "ENERGY"})
        goes_on = goes_on or (is_later and _opens_a_field(scanner, start, end - 1))
        if not (is_known or goes_on or roles == {"WORD"}):
            return
        doubt |= is_known and is_later
        if scanner.has_value(end):
            if is_later or not is_known:
                yield scanner.named(role, start, end, doubt)
            return
