"""The slots of a condition: its name, its own modifiers, and how long it lasts."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

from grammar.printer import printed
from grammar.prose import cited
from grammar.refusal import Choice, mend
from grammar.slots.losses import loss_of
from grammar.slots.reading import Misfit, Part, Reading
from grammar.spans import Span
from grammar.syntax import ActionLine, ConditionLine, Duration, Ending, Name, NamesLine, TypedModifier
from grammar.text import name_key, quoted

_JOINING = ("of", "the", "with", "to", "on", "a")
_MODIFIED = ("MODIFIED", "STAT", "ABILITY", "SKILL", "SHEET_STAT", "RESISTED")


def condition(reading: Reading) -> ConditionLine | NamesLine:
    for index, (word, number) in enumerate(pairwise(reading.parts), 1):
        if (word.kind, number.kind) == ("word", "bare") and reading.table.is_here(f"{word.key} {number.key}"):
            reading.parts.settle(index, "word")  # as in "marked by Goblin 2"
    names, known = reading.names, reading.all("known")
    if lifted := reading.all("no_longer"):
        if reading.parts.has("word", "modifier", "resistance", "bare", "loss", "duration", "until", "lasting", "level"):
            raise Misfit("Lift a condition on a line of its own.", at=lifted[0].at)
        if known and (lifted[1:] or lifted[0].key not in ("remove", "clear") or known[0].at.start < lifted[0].at.start):
            raise Misfit("Give conditions on one line, and lift them on another.", at=lifted[0].at)
        return NamesLine(names, tuple(Name(part.get("CONDITION"), at=part.at) for part in (*lifted, *known)))
    if bare := next(iter(reading.all("bare")), None):
        raise _number_of_a_loss(bare, reading.all("loss")) or _bare_number(bare)
    modifiers, subject = _modifiers(reading), ""
    words, buffs = reading.all("word"), reading.system.buffs
    conditions = [Name(part.value, at=part.at) for part in known]
    if words and len(known) == 1 and buffs.get(known[0].value) and not modifiers:
        subject = _subject(reading, known[0], words)
    elif words:
        conditions = [_own_condition(reading, words, known, has_modifiers=bool(modifiers))]
    elif modifiers and len(known) == 1 and known[0].value in buffs:  # it has only those, so it keeps its own spelling
        conditions = [Name(known[0].name.key, True, known[0].at)]
    losses = tuple(map(loss_of, reading.all("loss")))
    if losses and (modifiers or _lasts(reading)):
        message = "That adds up, and stays until it is healed. For a penalty that wears off, give one such as str -4."
        raise Misfit(message, at=reading.all("loss")[0].at)
    if not (conditions or modifiers or losses):
        raise Misfit("Say which condition.")
    if conditions[1:] and modifiers:
        raise Misfit("Give one condition at a time. After its name come its modifiers.", at=conditions[1].at)
    level = reading.one("level")
    unique = tuple(dict.fromkeys(conditions))
    casting = level.number("NUMBER") if level else None
    return ConditionLine(names, unique, modifiers, _lasts(reading), casting, subject, losses)


def _modifiers(reading: Reading) -> tuple[TypedModifier, ...]:
    """A type stands after the number, as in `+1 morale attack` and `attack +1 morale`."""
    parts, found = reading.parts, list[TypedModifier]()
    for index in parts.places("modifier", "resistance"):
        part, after = parts[index], parts.at(index + 1)
        kind = part.get("BONUS_TYPE") or ""
        if after and after.role == "BONUS_TYPE" and not kind and part.kind == "modifier":
            kind = after.value
            parts.settle(index + 1, "type")
        if "d" in (part.get("BONUS") or ""):
            raise Misfit("Each modifier is a number, and applies to something different.")
        amount = part.number("BONUS", "SIGNED", "NUMBER") or 0
        found += [TypedModifier(token.value, amount, kind) for token in part.tokens if token.role in _MODIFIED]
    if len({each.to for each in found}) < len(found):
        raise Misfit("Each modifier is a number, and applies to something different.")
    return tuple(found)


def _subject(reading: Reading, known: Part, words: Sequence[Part]) -> str:
    """The words straight after a buff that is for one weapon, or one energy."""
    parts = reading.parts
    first = parts.index(words[0])
    if first < parts.index(known) or parts[parts.after(first, "word") - 1] is not words[-1]:
        raise reading.stray(words[-1], words[-1], f"After {known.value} comes one {reading.system.buffs[known.value]}.")
    start = next((each for each in words if each.key not in _JOINING), words[-1])
    return reading.scanner.name(start.tokens[0].start, words[-1].tokens[0].end).key


def _number_of_a_loss(number: Part, losses: Sequence[Part]) -> Misfit | None:
    """As in `str damage 3` and `-3 str damage`."""
    loss = next((each for each in losses if not each.get("POINTS")), None)
    if loss is None:
        return None
    first, last = sorted([number.at, loss.at], key=lambda each: each.start)
    choices = [mend(first.through(last), f"{number.value.lstrip('+- ')} {loss.at.text}")]
    return Misfit(f"The number goes before {cited(loss.at.text)}, with no sign.", at=number.at, choices=choices)


def _bare_number(part: Part) -> Misfit:
    if part.value[0] in "+-":
        message = f"Say what {part.value} applies to: attack, damage, saves, checks, or a stat on the sheet."
        return Misfit(message, at=part.at)
    choices = [mend(part.at, f"{part.value} rounds"), mend(part.at, f"+{part.value}")]
    return Misfit(f"Is {part.value} a number of rounds, or a modifier?", at=part.at, choices=choices)


def _own_condition(reading: Reading, words: Sequence[Part], known: Sequence[Part], *, has_modifiers: bool) -> Name:
    """One unbroken run of words. Beside a condition that the rules know, other words never make a new name."""
    parts, first = reading.parts, reading.parts.index(words[0])
    last = parts[parts.after(first, "word") - 1]
    if known:
        raise reading.stray(words[0], last, f"For a new condition that is not {known[0].value}, use quotes.")
    if last is not words[-1] or last.at.text.lower() in _JOINING:
        raise reading.stray(words[-1], words[-1], "A condition has one name, then its modifiers and its duration.")
    is_late = any(part.kind in ("modifier", "pause") for part in parts[:first]) and words[0].role != "QUOTED"
    if is_late and (parts.kind(first - 1) == "pause" or words[0].role == "NAME_WORD"):
        raise reading.stray(words[0], last, "A condition's name comes first.")
    name = reading.scanner.name(words[0].tokens[0].start, words[-1].tokens[0].end)
    for start in (*reading.all("becomes")[-1:], words[0]):
        _check_is_no_action(reading, start.at.through(name.at))
    rule = words[0].value if words[0].role == "UNPLAYED" and not words[1:] else None
    if rule and rule.condition and not has_modifiers:
        choices = [mend(name.at, f"{name.text} {rule.condition},", "With its modifiers")]
        choices += [mend(name.at, quoted(name.text), "Only shown")]
        raise Misfit(
            f"{cited(name.text)} {rule.why} Give its modifiers, and I play those.", at=name.at, choices=choices
        )
    return Name(name.text.lower(), True, name.at)


def _check_is_no_action(reading: Reading, at: Span) -> None:
    """`Ann stands up` ends a condition, and must not become one."""
    for role, action, _ in reading.table.lexicon.every_sense(name_key(at.text)):
        if role == "ACTION":
            choices = [Choice("Take that action", f"/action {printed(ActionLine(reading.names, action))}")]
            message = f"{cited(at.text)} is an action. For a new condition of that name, put it in quotes."
            raise Misfit(message, at=at, choices=choices)


def _lasts(reading: Reading) -> Duration | Ending | None:
    part = reading.one("duration", "until", "lasting")
    if part is None or part.kind == "duration":
        return part.duration() if part else None
    if part.kind == "lasting":
        return None if part.value == "until removed" else Ending("fight ends")
    whose: Name | Literal["its own"] = part.names[0] if part.names else "its own"
    if part.value == "until" and part.get("ENDS") != "ends":
        return Ending("turn starts", whose)
    if part.get("TURN") == "next turn":
        return Ending("next turn ends", whose)
    is_unsaid = not part.names and (not part.get("ITS") or part.scanner.keys[part.tokens[1].start] == "the")
    return Ending("turn ends", "whoever is up" if is_unsaid else whose)
