"""The slots of a whole attack, and of a saved weapon. Each swing's own are in swings.py."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import dropwhile, takewhile
from typing import Any

from grammar.lexicon import spellings
from grammar.prose import cited
from grammar.refusal import Choice, mend
from grammar.slots.amounts import AMOUNTS, is_unsigned
from grammar.slots.naming import NAMING
from grammar.slots.reading import Misfit, Part, Parts, Reading, each_once, repeated, unplayed, with_more
from grammar.slots.sheets import entry_of
from grammar.slots.swings import SwingSlots, is_plural
from grammar.syntax import AttackLine, SheetEntry, Stat, SwingLine, WeaponLine
from grammar.text import quoted

_MOST_SWINGS = 21  # the rules have a lower limit, and say so
_SHAPE = "A weapon needs a name and then its damage or effect, as in greatclub 2d8+7 stun hit +8."
_ONLY_IN_PLAY = ("crit", "autohit", "full", "routine")
_ENHANCEMENTS = ("+1", "+2", "+3", "+4", "+5")
_NOT_THE_WEAPONS = ("holders", "title", "array_slot")
_LEADS_TO_WEAPON = ("count", "filler", "pause", "in_totals", "quality")


def attack(reading: Reading) -> AttackLine:
    parts = reading.parts
    [place] = parts.places("targets", "unnamed", "victim")
    targets, doers = parts[place], reading.all("actor", "by")
    if targets.role == "TARGET" and parts[0].kind != "actor":
        raise Misfit()
    if targets.role == "TARGET" and place == 1:
        raise Misfit("Say who is attacked with vs.", at=targets.at, choices=[mend(targets.at, f"vs {targets.at.text}")])
    is_described = targets.kind == "unnamed" or parts.has("stat", "flag") or targets.get("NEW_TARGET")
    entries = _entries(reading, targets) if is_described else ()
    if _has_a_verb(parts):
        parts.settle(1, "verb")
    theirs = _theirs(reading, place)
    if "unplayed" in parts.kinds:
        _check_unplayed(reading.all("unplayed"))
    if parts.has("loose", "count"):
        _check_numbers_after_names(reading)
    if targets.kind == "targets" and parts.has("word", "noun", "quoted"):
        _check_end_of_targets(reading, parts[place + 1 :])
    is_one_swing = not (parts.has("and", "then") or reading.all("saved")[1:])
    split = [parts] if is_one_swing else _split(reading, parts[:place], parts[place:])
    if doers[1:] and [[len(part.names) for part in each if part in doers] for each in split] != [[1]] * len(doers):
        raise repeated(doers[1].at)
    swings = [SwingSlots(reading, each).line() for each in split]
    faces, staging = reading.one("faces"), reading.one("staging")
    if staging and staging.value != "hidden":
        raise Misfit("An attack can hide a new target. The rest belongs in /character edit.")
    return AttackLine(
        _with_shared_parts(swings),
        targets.names,
        tuple([name for part in doers for name in part.names]),
        entries,
        bool(staging or targets.get("HIDING")),
        reading.face,
        faces.faces() if faces else (),
        reading.settings,
        frozenset(each_once(reading.all("line_switch"))),
        reading.note,
        paired=len(doers) > 1,
        theirs=theirs,
        hit_total=_hit_total(reading),
        given=_given(reading),
        may_be_own_die=reading.may_be_own_die(place),
    )


def _hit_total(reading: Reading) -> int | None:
    if "hit_total" not in reading.parts.kinds or (part := reading.one("hit_total", "face", "entered_hit")) is None:
        return None
    if not (total := part.number("NUMBER")):
        raise Misfit("A total to hit is 1 or more.", at=part.at)
    return total


def _given(reading: Reading) -> tuple[tuple[str, int], ...]:
    if not each_once(parts := reading.all("given")):
        return ()
    return tuple([(part.value, part.number("NUMBER", "SIGNED") or 0) for part in parts])


def _theirs(reading: Reading, place: int) -> str:
    """In `smash vs Thug's pistol`, the pistol is not what the attack is made with."""
    parts = reading.parts
    if "filler" not in parts.kinds or parts.kind(place + 1) != "filler" or parts[place + 1].key != "'s":
        return ""
    end = parts.after(place + 1, *NAMING, "saved", "quoted", "condition", "unplayed")
    if end == place + 2:
        return ""
    name = reading.scanner.name(parts[place + 2].tokens[0].start, parts[end - 1].tokens[-1].end)
    for index in range(place + 2, end):
        parts.settle(index, "theirs")
    return name.text


def contest(reading: Reading) -> AttackLine:
    """Whoever is named after the maneuver is its target, and a second name is the foe that it helps against."""
    [deed], faces = reading.all("deed"), reading.one("faces")
    foes = [part for part in reading.all("ally", "foe", "by") if part.kind != "by" or part.key == "from"]
    doers = [part for part in reading.all("doer", "by") if part not in foes]
    names = [name for part in foes for name in part.names]
    if doers[1:] or names[2:] or (names[1:] and foes[-1].kind != "foe"):
        raise Misfit("Name who acts, and then one target, as in Knight: feint Ogre.")
    swing = SwingSlots(reading, Parts(reading.all("hit", "adjustment", "entered_hit"))).line()
    if skill := reading.one("skill"):
        swing = replace(swing, name=skill.value)
    return AttackLine(
        (_with_bonus(replace(swing, maneuvers=((deed.value, 0),), is_contest=True)),),
        tuple(names[:1]),
        doers[0].names if doers else (),
        face=reading.face,
        faces=faces.faces() if faces else (),
        settings=reading.settings,
        switches=frozenset(each_once(reading.all("line_switch"))),
        note=reading.note,
        foe=names[1] if names[1:] else None,
        given=_given(reading),
    )


def _has_a_verb(parts: Sequence[Part]) -> bool:
    """In `Bolt blasts Goon with arc bolt`, the weapon comes later, so the first noun only tells the story."""
    if parts[0].kind != "actor" or parts[1].kind != "noun" or not parts[1].key.endswith("s"):
        return False
    return any(part.key == "with" for part in parts) and any(part.kind == "saved" for part in parts)


def _check_unplayed(parts: Sequence[Part]) -> None:
    if parts:
        raise Misfit.of(unplayed(parts[0].at, parts[0].value))


def _check_end_of_targets(reading: Reading, after: Sequence[Part]) -> None:
    """Words straight after a target may be more of its name, or another target. They are never the attack's."""
    words = list(
        takewhile(lambda part: part.kind == "word", dropwhile(lambda part: part.kind in ("pause", "and"), after))
    )
    words = words or [part for part in after[:1] if part.kind == "noun" and part.at.text[0].isupper()]
    words = words or [part for part in after[1:2] if part.kind == "quoted" and after[0].key in (",", "and", "&")]
    if words:
        following = after[after.index(words[-1]) + 1 :][:1]
        numbers = [part for part in following if part.kind in ("loose", "count") and part.key.isdigit()]
        raise reading.stray(words[0], (words + numbers)[-1], "To name the attack, put that before vs.")


def _check_numbers_after_names(reading: Reading) -> None:
    """In `goblins 3` and `Goblin 1 and 9`, a number that is no count of a plural was most likely meant for a name."""
    parts = reading.parts
    for index in parts.places("loose", "count"):
        number = parts[index]
        if not (index and number.key.isdigit()):
            continue
        is_joined, following = parts.kind(index - 1) == "and", parts.at(index + 1)
        before = parts.at(index - 1 - is_joined)
        if not (before and before.names) or (following and is_plural(following.at.text)):
            continue
        name = before.names[-1]
        if name.key[-1:].isdigit() if is_joined else reading.table.is_group(name.key) and name.key != "me":
            message = f"Is {number.key} part of a name? If it is damage or a count of swings, put it first."
            raise Misfit(message, at=name.at.through(number.at))


def _with_special_ability(parts: list[Part]) -> list[Part]:
    """In `+1 flaming longsword 1d8`, the rule is part of the name. That is all it is, once the line has its dice."""
    opening = list(takewhile(lambda part: part.kind in (*NAMING, "unplayed") or part.key in _ENHANCEMENTS, parts))
    rule = next((part for part in opening if part.kind == "unplayed"), None)
    nouns = [part for part in opening if part.kind in ("noun", "word")]
    if not (rule and nouns):
        return parts
    at, by_hand = opening[0].at.through(max(rule.at, nouns[-1].at)), rule.value.by_hand
    if by_hand and re.sub(r"\W", "", by_hand) in re.sub(r"\W", "", at.line.lower()):
        return _with_special_ability(
            [Part("word", each.tokens, each.scanner) if each is rule else each for each in parts]
        )
    named = mend(at, quoted(at.text), "Only a name")
    choices = [Choice(f"With {by_hand}", with_more(named.line, by_hand))] if by_hand else []
    raise Misfit(unplayed(rule.at, rule.value).message, at=rule.at, choices=[*choices, named])


def _entries(reading: Reading, targets: Part) -> tuple[SheetEntry, ...]:
    """`fort 14` could be the target's own, or a save to make. Someone who is here has their own already."""
    entries, parts = tuple(map(entry_of, reading.all("stat", "flag"))), reading.parts
    if targets.get("NEW_TARGET"):
        following = parts.kind(parts.after(parts.index(targets), "pause"))
        if following not in ("stat", "flag", "staging"):
            raise Misfit() if entries or following != "save" else Misfit.of(reading.table.unknown(targets.names[0]))
    if not entries:
        if targets.kind == "unnamed":
            raise Misfit("" if reading.parts[-1] is not targets else "Say which character.", at=targets.at)
        return ()
    could_be_called = all(
        isinstance(each, Stat) and not each.signed and each.name in (*reading.system.saves, "natural")
        for each in entries
    )
    is_here = bool(targets.names) and reading.table.is_here(targets.names[0].key)
    is_hypothetical = reading.scanner.rule == "hypothetical"
    if is_here and not is_hypothetical and all(isinstance(e, Stat) and e.signed and e.name == "touch" for e in entries):
        raise Misfit()  # that is the bonus to hit
    if could_be_called and (entries[0].name == "natural" or (is_here and not is_hypothetical) or targets.names[1:]):
        raise Misfit()
    return entries


def _split(reading: Reading, before: list[Part], after: list[Part]) -> list[Parts]:
    """Each swing's parts. Those after the targets are said of every swing, unless the swings stand there."""
    if not Parts(before).has("saved", *AMOUNTS):
        before, after = before + after, []
    swings: list[list[Part]] = [[]]
    for index, part in enumerate(before):
        if part.kind == "then" and Parts(before).kind(index + 1) == "loss" and Parts(swings[-1]).has("save"):
            raise Misfit()  # that is a poison's second effect
        if part.kind == "then" or (part.kind == "and" and _starts_a_swing(reading, swings[-1], before[index:])):
            swings.append([])
        elif part.kind == "saved" and (start := _follows_a_weapon(swings[-1], part)):
            swings[-1:] = [swings[-1][:start], [*swings[-1][start:], part]]
        else:
            swings[-1].append(part)
        if len(swings) > _MOST_SWINGS:
            raise Misfit("That is too many swings for one action.")
    return [Parts(each + after) for each in swings]


def _starts_a_swing(reading: Reading, current: Sequence[Part], rest: Sequence[Part]) -> bool:
    """`2 claws and bite` is two swings, and `bite and fort 14 or paralysed` is one."""
    joiner, *following = rest
    ends = (index for index, part in enumerate(following) if part.kind in ("and", "then"))
    piece = Parts(following[: next(ends, len(following))])
    if reading.parts.has("maneuver") and any(_is_contest(reading, part) for part in (*current, *piece)):
        return True
    if not Parts(current).has("saved", *AMOUNTS):
        return False
    is_added = bool(piece) and piece[0].kind in (*AMOUNTS, "sneak") and not is_unsigned(piece[0])
    if piece.has("saved") and not is_added:
        return True
    has_damage = any(part.kind in ("loose", "damage") and is_unsigned(part) for part in piece)
    if not has_damage or joiner.value == "plus" or piece.has("affliction", "weaken"):
        return False
    return reading.either(False, True)


def _follows_a_weapon(current: Sequence[Part], weapon: Part) -> int:
    """`claw claw bite` and `claw, 2 bites` need no "and". Gives the place where the next swing starts, or 0."""
    start = len(current)
    while start and current[start - 1].kind in _LEADS_TO_WEAPON:
        start -= 1
    earlier = [part for part in current[:start] if part.kind == "saved"]
    if not earlier or not (weapon.value.is_sure and earlier[-1].value.is_sure):
        return 0
    is_closed = current[start - 1].kind in ("saved", "times") or any(part.kind == "pause" for part in current[start:])
    return start if is_closed else 0


def _with_shared_parts(swings: Sequence[SwingLine]) -> tuple[SwingLine, ...]:
    """A maneuver is the attacker's, whichever swing it stands by. What ends the list is said of all of it."""
    *earlier, last = swings
    if earlier:
        if any(each.is_empty for each in swings):
            raise Misfit("Each swing needs its damage, or a saved weapon.")
        if any(each.is_contest for each in swings):
            raise Misfit("That maneuver takes a line of its own.")
        shared: dict[str, Any] = {"maneuvers": tuple(sorted({term for each in swings for term in each.maneuvers}))}
        if len(dice := {each.dice for each in swings} - {""}) > 1:
            raise Misfit("Give the sneak attack's dice once.")
        shared["dice"] = "".join(dice)
        for slot in ("type", "adjustments"):
            shared |= {} if any(getattr(each, slot) for each in earlier) else {slot: getattr(last, slot)}
        swings = [_with(each, shared) for each in swings]
        if last.hit and any(each.damage and not (each.hit or each.adjustments or each.switches) for each in swings):
            raise Misfit("Give each swing its own bonus to hit, or put one after the targets for all of them.")
    return tuple(map(_with_bonus, swings))


def _with(swing: SwingLine, slots: dict[str, Any]) -> SwingLine:
    changes = {slot: value for slot, value in slots.items() if getattr(swing, slot) != value}
    return replace(swing, **changes) if changes else swing


def _with_bonus(swing: SwingLine) -> SwingLine:
    """With no other bonus to hit, what would add to one is the bonus."""
    if swing.adjustments and not (swing.hit or swing.weapon or swing.is_empty):
        return replace(swing, hit=swing.adjustments[:1], adjustments=swing.adjustments[1:])
    return swing


def weapon(reading: Reading) -> WeaponLine:
    title, parts = reading.one("title"), [each for each in reading.parts if each.kind not in _NOT_THE_WEAPONS]
    if parts and parts[0].key == ":" and reading.all("holders") and not title:
        raise Misfit()  # the colon is the holder's, and so what follows may be a title
    parts = list(dropwhile(lambda part: part.kind == "pause", parts))
    if title and f"{title.value.key} :" in spellings("ARRAY_SLOT") and any(each.key == ":" for each in parts):
        raise Misfit()  # the name comes after it
    if title and title.get("IS") and title.at.text.endswith(("=", "＝")):
        steps = [SwingSlots(reading, each).line() for each in _split(reading, parts, [])]
        if any(not each.weapon or replace(each, weapon="", count=1) not in _STEPS for each in steps):
            raise Misfit("A routine lists the character's saved weapons, with counts or “full”.")
        return WeaponLine(reading.names, title.value.text, tuple(steps), is_routine=True)
    _check_one_weapon(parts)
    if not title and parts and _is_only_a_name(reading, parts):
        parts[0] = Part("word", parts[0].tokens, reading.scanner)
    if not title and not reading.system.ranked:
        parts = _with_special_ability(parts)
    _check_unplayed([part for part in parts if part.kind == "unplayed"])
    swing = SwingSlots(reading, Parts(parts), saving=True, title=title.value.text if title else "")
    line = _with_bonus(swing.line())
    name = swing.title or _opening_words(parts)
    if line.is_contest and not (reading.system.ranked and line.damage):  # a power such as Nullify has a rank
        raise Misfit("A maneuver needs no saving. Give it in /attack, beside any weapon's name.")
    if line.is_empty or not name:
        raise Misfit(_SHAPE)
    if line.count != 1:
        raise Misfit("Save one of them, and then attack with “2 claws”, or save that as a routine.")
    for part in parts:
        if part.kind == "save_by" or (part.kind == "switch" and part.value in _ONLY_IN_PLAY and part is not parts[0]):
            message = f"{cited(part.at.text)} belongs to one attack, and has no meaning in a saved weapon."
            raise Misfit(message, at=part.at, choices=[Choice("Leave it out", part.at.removed())])
    return WeaponLine(reading.names, name, (replace(line, switches=line.switches.difference(_ONLY_IN_PLAY)),))


def _check_one_weapon(parts: Sequence[Part]) -> None:
    """A stat block's `2 claws +9 (1d6+6) and bite +4 (1d6+3)` is two."""
    for index, part in enumerate(parts):
        halves = [{each.kind for each in half} for half in (parts[:index], parts[index:])]
        needed = {"and": {"noun", "loose"}, "pause": {"noun", "loose", "hit"}}.get(part.kind)
        if needed and all(needed <= kinds for kinds in halves):
            message = "That is more than one weapon. Save each by itself, or paste the whole stat block into /import."
            raise Misfit(message, at=part.at)


def _is_contest(reading: Reading, part: Part) -> bool:
    return part.role == "MANEUVER" and reading.system.maneuvers[part.value].alone


def _opening_words(parts: Sequence[Part]) -> str:
    """With no other name, these serve as one, as in `touch hit +2` or `Burst Area Damage 8`."""
    tokens = [token for part in parts for token in part.tokens]
    if not tokens or parts[0].scanner.kinds[tokens[0].start] != "word":
        return ""
    scanner = parts[0].scanner
    ends = (each for each in tokens[1:] if scanner.kinds[each.start] != "word" or each.role in ("HIT", "SAVE", "DC"))
    return scanner.name(tokens[0].start, next((each.start for each in ends), tokens[-1].end)).text


def _is_only_a_name(reading: Reading, parts: Sequence[Part]) -> bool:
    """A lone first word is the name. But a rank after a power that is not played must not pass as damage."""
    first = parts[0]
    is_a_rule = first.kind in ("unplayed", "condition", "filler") or (
        _is_contest(reading, first) and not first.tokens[1:]
    )
    is_a_rule |= first.kind == "poison" and not any(part.kind == "save" for part in parts)
    if not is_a_rule or any(
        part.kind in NAMING and part.kind not in ("energy", "quality", "touch") for part in parts[1:2]
    ):
        return False
    is_stated = any(part.kind in ("damage", "dc", "affliction", "weaken") for part in parts)
    is_effect = first.value.is_effect if first.kind == "unplayed" else _is_contest(reading, first)
    return not (reading.system.ranked and is_effect) or is_stated


_STEPS = (SwingLine(), SwingLine(switches=frozenset(["full"])))
BUILDERS: dict[str, Callable[[Reading], Any]] = {
    "attack": attack,
    "hypothetical": attack,
    "contest": contest,
    "weapon": weapon,
    "weapon_add": weapon,
}
