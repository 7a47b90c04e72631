"""The slots of a spell's line."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from grammar.dice_nodes import Expression
from grammar.near_misses import near_misses
from grammar.prose import cited, listed
from grammar.refusal import Choice, mend
from grammar.slots.reading import Misfit, Part, Reading, each_once, repeated
from grammar.syntax import CastLine, Name

_BY_HAND = (
    "Play it by hand: its damage or its save with /attack, as in 3d6 fire reflex 15 half or will 15 or dazed, "
    "what lasts with /condition add, as in Bo: warded +2 defense 5 rounds, and what it mends with /heal or "
    "/condition remove."
)
_SWITCHES = ("crit", "autohit")
_CHOICES = 6


def cast(reading: Reading) -> CastLine:
    spell, targets, by = reading.one("spell"), reading.one("targets"), reading.one("actor", "by")
    if targets and targets.role == "TARGET" and (reading.parts[0].kind != "actor" or reading.parts[1] is targets):
        raise Misfit()
    for index in reading.parts.places("dice"):
        if (word := reading.parts.at(index + 1)) and word.role == "ENERGY":
            reading.parts.settle(index + 1, "energy")
    others = reading.all("other")
    if any(part.name.key in reading.system.spells and not part.tokens[1:] and not spell for part in others):
        raise Misfit()
    if spell is None:
        raise _no_spell(reading, others)
    hit, faces, kind = reading.one("hit", "entered_hit"), reading.one("faces"), reading.one("type")
    bonus = (
        hit.integer(re.findall("[-+] ?[0-9]+", hit.get("SIGNED", "BONUS", "ITS_BONUS", "DIE_AND_BONUS"))[-1])
        if hit
        else None
    )
    dice, duration = reading.one("dice"), reading.one("duration")
    return CastLine(
        spell.value,
        by.names[0] if by else None,
        targets.names if targets else (),
        on_self=bool(targets and targets.get("SELF")),
        subject=_subject(reading, spell, others),
        level=_number(reading, "level"),
        dc=_number(reading, "dc", "save"),
        slot=_number(reading, "slot"),
        type=kind.value if kind else None,
        hit=bonus,
        adjustments=tuple(part.integer(part.value) for part in reading.all("adjustment")),
        maneuvers=each_once(reading.all("maneuver")),
        switches=frozenset(each_once([*_switches(reading), *reading.all("anyway")])),
        face=reading.face,
        faces=faces.faces() if faces else (),
        settings=reading.settings,
        note=reading.note,
        dice=_dice(dice) if dice else None,
        lasts=duration.duration() if duration else None,
        restated=frozenset(each_once(reading.all("save", "outcome", "energy", "touch"))) - {"close"},
        may_be_own_die=reading.may_be_own_die(reading.parts.index(targets) if targets else 0),
    )


def _dice(part: Part) -> Expression:
    if part.value[0] in "+-":
        raise Misfit("Give all of the spell's dice, with no sign before them.", at=part.at)
    return part.dice(part.tokens[0])


def _number(reading: Reading, *kinds: str) -> int | None:
    given = [part for part in reading.all(*kinds) if part.get("NUMBER")]
    if given[1:]:
        raise repeated(given[1].at)
    return given[0].number("NUMBER") if given else None


def _switches(reading: Reading) -> list[Part]:
    for part in reading.all("switch"):
        if part.value not in _SWITCHES:
            choices = [Choice("Leave it out", part.at.removed())]
            raise Misfit(f"{cited(part.at.text)} has no meaning in a spell.", at=part.at, choices=choices)
    return reading.all("switch")


def _run(reading: Reading, others: Sequence[Part]) -> Name:
    """The first of these words, up to any part of another kind."""
    start = reading.parts.index(others[0])
    end = reading.parts.after(start, "other")
    return reading.scanner.name(others[0].tokens[0].start, reading.parts[end - 1].tokens[-1].end)


def _subject(reading: Reading, spell: Part, others: Sequence[Part]) -> str:
    """The weapon, the energy or the ability that the spell is for."""
    if not others:
        return ""
    words, is_after = _run(reading, others), others[0].at.start > spell.at.start
    if is_after and reading.table.mention(words) and spell.value not in reading.system.spells_with_subject:
        choices = [mend(words.at, f"{word} {words.at.text}") for word in ("on", "by")]
        raise Misfit(f"Is it cast on {words.text}, or by {words.text}?", at=words.at, choices=choices)
    if rule := next((part for part in others if part.role == "UNPLAYED" and not is_after), None):
        message = f"{cited(rule.at.text)} {rule.value.why} With /attack, you give the spell's figures yourself."
        raise Misfit(message, at=rule.at)
    if not is_after and reading.parts.kind(reading.parts.index(others[-1]) + 1) == "spell":
        whole = others[0].at.through(spell.at)
        raise Misfit(f"I do not know a spell called {cited(whole.text)}. {_BY_HAND}", at=whole)
    if spell.value not in reading.system.spells_with_subject or words.at.end < others[-1].at.end:
        stray = next((part for part in others if part.at.start > words.at.end), None)
        is_subject = stray and spell.value in reading.system.spells_with_subject
        first, last = (stray, stray) if stray and is_subject else (others[0], _last_of(others, words))
        raise reading.stray(
            first, last, "A spell's line takes level, dc, slot, hit, dice and a duration, by a caster and on targets."
        )
    return words.key


def _last_of(others: Sequence[Part], words: Name) -> Part:
    return next(part for part in others if part.at.end == words.at.end)


def _no_spell(reading: Reading, others: Sequence[Part]) -> Misfit:
    system = reading.system
    if not others:
        return Misfit("Say which spell. /help spells lists them.")
    words, first = _run(reading, others), others[0]
    typed = words.key.split()
    alike = near_misses(words.key, system.spells)
    alike += [name for name in system.spells.values() if all(word in name.split() for word in typed)]
    meant = dict.fromkeys(system.spells[each] for each in alike)
    choices = [mend(words.at, name) for name in meant][:_CHOICES]
    is_one_phrase = first.at.text == words.at.text
    if any(name.startswith(f"{words.key} ") for name in meant) and first.role != "CONDITION":
        return Misfit(f"Which spell: {listed(list(meant)[:_CHOICES], 'or')}?", at=words.at, choices=choices)
    if is_one_phrase and first.role == "CONDITION":
        message = f"{cited(words.text)} is a condition, and not a spell that I play. /condition add gives it."
        save = f" For a save against it, /attack takes will 15 or {first.value}." * (first.value not in system.buffs)
        return Misfit(message + save, at=words.at)
    if is_one_phrase and first.role == "UNPLAYED":
        rule = first.value
        how = f"Give it with /condition add, as in Bo: {rule.condition}." if rule.condition else _BY_HAND
        if rule.how:
            how = f"{'Play it by hand' if '/' in rule.how else 'Play it with /attack'}. {rule.how}"
        return Misfit(f"{cited(words.text)} {rule.why} {how}", at=words.at)
    if choices and first.role != "NOUN":
        message = f"I do not know a spell called {cited(words.text)}. Did you mean {listed(meant, 'or', most=5)}?"
        return Misfit(message, at=words.at, choices=choices)
    return Misfit(f"{cited(words.text)} is not a spell that I play. {_BY_HAND}", at=words.at)


BUILDERS: dict[str, Callable[[Reading], Any]] = {"cast": cast}
