"""The slots of a check."""

from collections.abc import Sequence

from grammar.lexicon import spellings
from grammar.names import EVERYONE
from grammar.prose import cited
from grammar.refusal import mend
from grammar.slots.reading import Misfit, Part, Parts, Reading, as_note, misspelt, repeated
from grammar.syntax import CheckLine, Name, Names

_OPPOSED = "An opposed check names the other side after vs, and then what it rolls, as in hide vs Guard spot."
_STEERS_A_CHECK = ("ROLLED", "TOTAL", "SECRET", "EDGE")
_KNOWN = ("STAT", "ABILITY", "FIGURE", "SKILL", "SHEET_STAT", "NAMED_CHECK")


def check(reading: Reading) -> CheckLine:
    opponents, opposing, opposing_bonus = _other_side(reading)
    parts, helpers, passive = reading.parts, reading.one("helpers"), reading.one("passive")
    for index in parts.places("versus"):
        if parts.kind(index + 1) == "dc" and parts[index + 1].role == "DC":  # as in "will vs DC 18"
            parts.settle(index, "pause")
    if passive and not opponents:
        raise Misfit(f"Only an opponent is {passive.at.text}. {_OPPOSED}", at=passive.at)
    for index in parts.places("secret"):
        if parts.kind(index + 1) in ("label", "stat") and any(each.kind == "stat" for each in parts[:index]):
            parts.settle(index, "label")  # as in "search 20 secret door"
    stat, label = _stat_and_label(reading)
    numbers = _numbers(reading, stat)
    entered, failure = reading.one("faces", "total", "take"), reading.one("or_condition")
    if opponents and "dc" in numbers:
        raise Misfit("The other side's total is the DC, so give no other.", at=reading.all("dc", "bare")[-1].at)
    if failure and "dc" not in numbers and not opponents:
        raise Misfit("Give the DC that avoids it.", at=failure.at)
    return CheckLine(
        reading.names,
        stat,
        numbers.get("dc"),
        numbers.get("modifier"),
        entered.faces() if entered and entered.kind == "faces" else (),
        entered.number("NUMBER", "SIGNED") if entered and entered.kind == "total" else None,
        int(entered.value.split()[1]) if entered and entered.kind == "take" else None,
        failure.condition() if failure else "",
        failure.duration() if failure else None,
        bool(parts.places("secret")),
        _label_text(reading, label),
        helpers.names if helpers else (),
        opponents,
        opposing,
        bool(passive),
        bool(reading.one("effort")),
        any(part.value == "luck" for part in reading.all("spend")),
        _whole(reading.all("whole")),
        opposing_bonus,
    )


def _other_side(reading: Reading) -> tuple[Names, Name, int | None]:
    """Takes `vs Guard spot`, or `vs spot by Guard`, out of the line."""
    parts = reading.parts
    start = next(reversed(parts.places("versus")), len(parts))
    end = parts.after(start, "names", "stat", "possessive", "passive", "pause", "rolls", "whole")
    names, stats = ([each for each in parts[start:end] if each.kind == kind] for kind in ("names", "stat"))
    if len(names) != 1 or stats[1:]:
        return (), Name(), None
    if parts.kind(end) == "bare" and parts[end].value[0] in "+-":
        at, theirs = parts[end].at, parts[start].at.through(parts[end - 1].at)
        ours = mend(theirs.through(at), f"{at.text} {theirs.text}", "A modifier for the first side")
        choices = [mend(at, f"{at.text} in all", f"{names[0].at.text}'s whole bonus"), ours]
        raise Misfit(f"Whose is {at.text}?", at=at, choices=choices)
    bonus = _whole([each for each in parts[start:end] if each.kind == "whole"])
    if parts.kind(end) == "label" and not stats:
        raise Misfit(_OPPOSED, at=parts[end].at)
    kept = (each for index, each in enumerate(parts) if each.kind == "passive" or not start <= index < end)
    reading.parts = Parts(each for each in kept if each.role != "OPPOSED")
    opposing = [Name(each.value if each.role in _KNOWN else each.name.key, at=each.at) for each in stats]
    return names[0].names, opposing[0] if opposing else Name(), bonus


def _whole(parts: Sequence[Part]) -> int | None:
    if parts[1:] or (parts and "d" in parts[0].value):
        raise Misfit("A whole bonus is one number.", at=parts[-1].at)
    return parts[0].number("BONUS") if parts else None


def _numbers(reading: Reading, stat: Name) -> dict[str, int]:
    """A number with a sign is a modifier, and one without is the DC."""
    numbers = dict[str, int]()
    for part in reading.all("dc", "bare"):
        text = part.tokens[-1].value
        slot = "modifier" if part.kind == "bare" and text[0] in "+-" else "dc"
        if not text.lstrip("+- ").isdigit():
            raise Misfit("A check takes whole numbers. For dice, use /roll.", at=part.at)
        if slot == "dc" and part.kind == "bare":
            _check_is_a_dc(reading, part)
        if slot == "dc" and slot in numbers:
            raise repeated(part.at)
        if slot == "dc" and part.kind == "bare" and stat and stat.at.start > part.at.start:
            raise Misfit(f"Say what {text} is: put the stat before it.", at=part.at)
        numbers[slot] = numbers.get(slot, 0) + part.integer(text)
    return numbers


def _check_is_a_dc(reading: Reading, number: Part) -> None:
    """In `spot, got a 17` and `will plus 2`, it is not."""
    earlier = [each for each in reading.parts[: reading.parts.index(number)] if each.key not in ("a", "an", "of")]
    if earlier and earlier[-1].key in spellings("NO_DC"):
        at, meanings = earlier[-1].at.through(number.at), {"The die": "rolled ", "A modifier": "+", "The DC": "dc "}
        choices = [mend(at, words + number.value, label) for label, words in meanings.items()]
        raise Misfit(f"Is {number.value} the die, a modifier or the DC?", at=at, choices=choices)


def _stat_and_label(reading: Reading) -> tuple[Name, list[int]]:
    """The first stat, or the first words if no sheet has them. The words after that are a label."""
    parts, label, is_against = reading.parts, list[int](), False
    stat = Name(at=reading.scanner.span(reading.scanner.size, 0))
    for index, part in enumerate(parts):
        before = parts.at(index - 1)
        if (part.kind == "names" and is_against) or part.role == "OPPOSED":
            raise Misfit(_OPPOSED, at=part.at)
        if part.kind not in ("stat", "label"):
            is_against = part.kind == "versus" or (is_against and part.kind == "rolls" and part.key != "with")
            label += [index] if part.kind == "versus" else []
            continue
        _check_word(reading, index, is_label=bool(stat) or is_against, is_against=is_against)
        if not stat and not is_against:
            stat = Name(part.value if part.role in _KNOWN else part.name.key, at=part.at)
        elif before and before.at.end == stat.at.end and before.role == part.role == "WORD":
            stat = Name(f"{stat.text} {part.value}", at=stat.at.through(part.at))
        elif part.role == "STAT" or (part.role in _KNOWN and not label):
            raise reading.stray(before, before, "") if before and before.role == "WORD" else repeated(part.at)
        else:
            label.append(index)
    return stat, label


def _label_text(reading: Reading, places: list[int]) -> str:
    if not places:
        return ""
    parts: Parts = reading.parts
    first, last = parts[places[0]], parts[places[-1]]
    if last.kind == "versus":
        raise Misfit("After “vs” comes the DC, or what the check is against.", at=last.at)
    if any(
        parts.kind(index) not in ("rolls", "pause", "possessive")
        for index in {*range(places[0], places[-1])} - {*places}
    ):
        raise reading.stray(last, last, "A check has one label.")
    return first.name.text if first is last else " ".join(first.at.through(last.at).text.split())


def _check_word(reading: Reading, index: int, *, is_label: bool, is_against: bool) -> None:
    """A label never swallows a name, or a word that was meant to change the roll."""
    part, following = reading.parts[index], reading.parts.at(index + 1)
    if part.role in ("WORD", "SLIP"):
        _check_free_word(reading, part, following if not index else None, is_against=is_against)
    if part.role == "SLIP" and (not is_label or any(part.value in spellings(role) for role in _STEERS_A_CHECK)):
        raise Misfit.of(misspelt(part.at, part.value))
    if part.role == "EDGE" or (part.role == "UNPLAYED" and is_label and not is_against):
        why = "is not played in a check." if part.role == "EDGE" else part.value.why
        raise Misfit(f"{cited(part.at.text)} {why} Give any modifier with its sign.", at=part.at)
    if part.role == "CONDITION" and is_label and not is_against:
        at = part.at
        choices = [mend(at, f"or {at.text}", "On a failure"), mend(at, f"vs {at.text}", "Only a label")]
        raise Misfit(f"Does a failure make them {part.value}?", at=at, choices=choices)


def _check_free_word(reading: Reading, part: Part, opens: Part | None, *, is_against: bool) -> None:
    """`opens` is what follows, if the word opens the line, where a name would."""
    is_someone = reading.table.mention(part.name) == "sure" or part.key in EVERYONE
    if is_someone and is_against:
        raise Misfit(_OPPOSED, at=part.at)
    following = reading.parts.at(reading.parts.after(reading.parts.index(part), "possessive", "pause"))
    if is_against and part.at.text[0].isupper() and following and following.role in ("SKILL", "ABILITY"):
        raise Misfit.of(reading.table.unknown(part.name))  # as in "vs Gaurd spot"
    if is_someone:
        message = f"Name who rolls once, with commas between them. For a note about {part.at.text}, use #."
        raise Misfit(message, at=part.at, choices=[as_note(part.at)])
    if opens and part.at.text[0].isupper() and (opens.kind in ("stat", "pause") or opens.at.text.islower()):
        raise Misfit.of(reading.table.unknown(part.name))
