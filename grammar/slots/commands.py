"""The slots of conditions, checks, marks and the other short lines."""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import chain
from typing import Any

from grammar.lexicon import ROUNDS_IN
from grammar.lexicon.weapons import ENERGIES
from grammar.prose import cited, listed
from grammar.refusal import mend
from grammar.slots.checks import check
from grammar.slots.conditions import condition
from grammar.slots.losses import loss_of
from grammar.slots.reading import Misfit, Reading, repeated
from grammar.slots.sheets import user_of
from grammar.spans import Span
from grammar.syntax import (
    ActionLine,
    CampaignLine,
    CheckLine,
    Entrant,
    EntrantsLine,
    FightLine,
    GmLine,
    HealingLine,
    ImportLine,
    LogLine,
    MarksLine,
    Name,
    NamesLine,
    RestLine,
    RuleLine,
    UndoLine,
)

_LARGEST_ID = 2**63 - 1
_LONGEST_REST = 1_000_000


def _text(reading: Reading) -> Name:
    part = reading.one("text")
    return part.value if part else Name(at=reading.scanner.span(reading.scanner.size, 0))


def characters(reading: Reading) -> NamesLine:
    trigger = reading.one("trigger")
    words = [
        Name(part.value, at=part.at) if part.kind == "known" else part.value for part in reading.all("known", "text")
    ]
    note = " ".join(trigger.at.text.split()) if trigger else reading.note
    return NamesLine(reading.names, tuple(words), bool(reading.one("anyway")), note)


def action(reading: Reading) -> ActionLine:
    if rule := reading.one("unplayed"):
        raise Misfit(f"{cited(rule.at.text)} {rule.value.why} {rule.value.how}".strip(), at=rule.at)
    part, doers, text = reading.one("act", "shake_off"), reading.one("names", "doer"), reading.one("text")
    shakes_off, parts, scanner = bool(reading.all("shake_off")), reading.parts, reading.scanner
    words = chain(*map(scanner.words, range(parts[0].tokens[-1].end * (doers is parts[0]), scanner.size)))
    line = ActionLine(
        doers.names if doers else (),
        part.tokens[-1].value if part else "effort",
        shakes_off,
        scanner.keys[parts[-1 - bool(reading.note)].tokens[-1].end - 1] == "anyway" or bool(reading.all("anyway")),
        with_a_point=not shakes_off and any((each.role, each.value) == ("DOES", "hero point") for each in words),
    )
    if text:  # which is all that follows the action and its doer, however much of that could be read
        if not doers and text.key == "by":
            start, end = text.tokens[0].start + 1, text.tokens[0].end
            raise Misfit.of(reading.table.unknown(scanner.name(start, end))) if start < end else Misfit()
        start = parts[parts.places("act", "shake_off", "names", "doer")[-1] + 1].tokens[0].start
        if not part and any(
            each.role == "ACTION" for place in range(start, scanner.size) for each in scanner.words(place)
        ):
            raise Misfit()
        start += scanner.keys[start] in (",", ":")
        return replace(line, purpose=scanner.name(start, text.tokens[0].end))
    done_to, faces = reading.one("object"), reading.one("faces")
    return replace(
        line,
        targets=done_to.names if done_to else (),
        condition=(done_to and done_to.get("CONDITION", "LEVEL")) or "",
        faces=faces.faces() if faces else (),
    )


def reroll(reading: Reading) -> CheckLine:
    if any(
        each.role == "SPEND" for part in reading.all("stat") for each in reading.scanner.words(part.tokens[0].start)
    ):
        raise Misfit()
    return check(reading)


def marks(reading: Reading) -> MarksLine:
    found, system = list[tuple[str, int]](), reading.system
    kinds = f"In {system.name}, damage is {listed(system.levels, 'or')}."
    if stray := reading.all("stray"):
        raise Misfit(f"I could not read {cited(stray[0].at.text)}. {kinds}", at=stray[0].at)
    if (fully := reading.one("fully")) and reading.parts.has("mark", "cure", "healing", "healer"):
        choices = [mend(fully.at, "99", "All of that kind")] * reading.parts.has("mark")
        raise Misfit(
            f"{cited(fully.at.text)} goes with a name alone. For less, give a count.", at=fully.at, choices=choices
        )
    if reading.all("healing", "healer", "faces"):
        return _healing(reading)
    if reading.all("cure", "energy"):
        return _cure(reading, kinds)
    if reading.all("curing") and not reading.all("mark", "restored"):
        raise Misfit("Give the cure's dice or points, as in 1d8+5.", at=reading.all("curing")[0].at)
    for part in reading.all("mark"):
        name, count = part.get("LEVEL", "CONDITION", "HITS"), part.number("COUNT", "TIMES")
        if part.get("CONDITION", "HITS") and any(
            each.role == "LEVEL" for each in reading.scanner.words(part.tokens[-1].start)
        ):
            raise Misfit()
        if part.get("HITS") and not count and found:
            raise Misfit()
        if count is not None and count < 1:
            raise Misfit("A count is 1 or more: /mark adds damage and /heal removes it.", at=part.at)
        if count and part.key.isdigit() and not system.levels.get(name, name == "hit"):
            is_named = reading.table.is_here(f"{reading.names[-1].key} {count}")
            if count > 1 or is_named:
                raise Misfit(f"A character is {name} or not, so it takes no count.", at=part.at)
        found.append((name, count or 1))
    losses = tuple(loss_of(part, needs_amount=False) for part in reading.all("restored"))
    return MarksLine(reading.names, tuple(found), losses)


def _healing(reading: Reading) -> MarksLine:
    power, user, faces = map(reading.one, ("healing", "healer", "faces"))
    if not (power or user) or reading.all("mark", "restored", "cure", "energy"):
        raise Misfit(
            "“by” and “rolled” go with a Healing power, which has only its rank, as in healing 6." * (power is None)
        )
    rank = power.number("NUMBER", "SIGNED") if power else None
    return MarksLine(
        reading.names, (), power=HealingLine(rank, user.names if user else (), faces.faces() if faces else ())
    )


def _cure(reading: Reading, kinds: str) -> MarksLine:
    part, energy = reading.one("cure"), reading.one("energy")
    if part is None or (energy and ENERGIES[energy.value] not in ("positive", "negative")):
        raise Misfit(
            f"A cure is dice or points, of positive or negative energy. {kinds}", at=energy.at if energy else None
        )
    if part.value.startswith("-"):
        raise Misfit("A count is 1 or more: /mark adds damage and /heal removes it.", at=part.at)
    if reading.all("mark", "restored"):
        raise Misfit("Give dice or points by themselves, or else a count of one kind of damage.", at=part.at)
    if not ("d" in part.value or part.tokens[1:] or energy or reading.all("curing")):
        choices = [mend(part.at, f"{part.at.text} {unit}") for unit in ("points", "hits")]
        raise Misfit(f"Say what kind of damage. {kinds}", at=part.at, choices=choices)
    return MarksLine(reading.names, (), cure=part.dice(part.tokens[0]), energy=ENERGIES[energy.value] if energy else "")


def rest(reading: Reading) -> RestLine:
    rounds = 0
    for part in reading.all("period"):
        length = part.get("LENGTH") or "1"
        if not length.isdigit() or part.integer(length) > _LONGEST_REST:
            raise Misfit(f"A time is a whole number, and can be at most {_LONGEST_REST:,}.", at=part.at)
        rounds += int(length) * ROUNDS_IN[part.get("UNIT")] if part.get("UNIT") else 8 * ROUNDS_IN["hours"]
    return RestLine(reading.names, rounds)


def entrants(reading: Reading) -> EntrantsLine:
    found = []
    for part in reading.all("entrant"):
        if (part.get("SIGNED") or "").startswith("+"):
            message = "Give the finished initiative, with no plus sign, or leave it out to roll with the sheet's bonus."
            raise Misfit(message, at=part.span(part.tokens[-1]))
        found.append(Entrant(part.value, part.number("NUMBER", "SIGNED"), bool(part.get("TOGETHER"))))
    return EntrantsLine(tuple(found), bool(reading.one("together")))


def fight(reading: Reading) -> FightLine:
    sides: list[list[Entrant]] = [[]]
    for part in reading.all("member", "versus"):
        if part.kind == "versus":
            sides.append([])
        else:
            sides[-1].append(Entrant(part.value, part.number("TIMES")))
    settings = {part.value: part.integer(part.get("NUMBER")) for part in reading.all("setting")}
    if len(settings) < len(reading.all("setting")):
        raise repeated(reading.all("setting")[-1].at)
    return FightLine(tuple(map(tuple, sides)), tuple(sorted(settings.items())))


def _number(reading: Reading, kind: str = "number") -> int | None:
    part = reading.one(kind)
    return part.integer(part.value) if part else None


def import_file(reading: Reading) -> ImportLine:
    clashes = [part for part in reading.parts if part.role == "CLASH"]
    if clashes[1:]:
        raise repeated(clashes[1].at)
    return ImportLine(clashes[0].value if clashes else None, len(reading.parts) > len(clashes))


def gm(reading: Reading) -> GmLine:
    change = reading.one("change")
    return GmLine(change.value if change else "add", tuple(map(user_of, reading.all("user"))))


def _within(whole: Name, start: int, end: int) -> Name:
    """Part of a title, read again, since it may be in quotes."""
    at = Span(whole.at.line, whole.at.start + start, whole.at.start + end)
    is_quoted = len(at.text) > 2 and at.text[0] in '"“' and at.text[-1] in '"”'
    return Name(" ".join((at.text[1:-1].replace('""', '"') if is_quoted else at.text).split()), is_quoted, at)


def house_rule(reading: Reading) -> RuleLine:
    text = _text(reading)
    found = re.fullmatch(r"([^\s:=]*)[\s:=]*(.*)", text.at.text)
    assert found
    return RuleLine(_within(text, *found.span(1)), _within(text, *found.span(2)))


def campaign(reading: Reading, *, confirms: bool = False) -> CampaignLine:
    name = _text(reading)
    confirmed = re.search(r"(?:^| +)confirm$", name.at.text, re.IGNORECASE) if confirms else None
    name = _within(name, 0, confirmed.start()) if confirmed else name
    found = None if name.quoted else re.fullmatch("<#([0-9]+)>|id:([0-9]+)", name.key)
    if found and int(found[1] or found[2]) > _LARGEST_ID:
        raise Misfit(f"There is no such {'channel' if found[1] else 'campaign'}.", at=name.at)
    channel, key = (int(each) if each else None for each in (found.groups() if found else (None, None)))
    return CampaignLine(name, channel, key, bool(confirmed))


BUILDERS: dict[str, Callable[[Reading], Any]] = {
    **dict.fromkeys(("characters", "status", "exert", "weapon_remove", "waiting", "condition_remove"), characters),
    **{build.__name__: build for build in (action, marks, rest, condition, check, entrants, fight)},
    **{build.__name__: build for build in (import_file, gm, house_rule, campaign)},
    "reroll": reroll,
    "extra_effort": action,
    "undo": lambda reading: UndoLine(_number(reading), _number(reading, "entry")),
    "log": lambda reading: LogLine(_number(reading), bool(reading.one("full"))),
    "export": lambda reading: reading.parts[0].value if reading.parts else "json",
    "forget": lambda reading: bool(reading.parts),
    "titled": _text,
    "campaign_delete": lambda reading: campaign(reading, confirms=True),
}
