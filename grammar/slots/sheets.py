"""The slots of a sheet's line."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import Any

from grammar.lexicon import NUMBERS, keys, spellings
from grammar.lexicon.weapons import ENERGIES
from grammar.prose import cited
from grammar.refusal import Choice, mend
from grammar.rolls import parse_expression
from grammar.slots.reading import Misfit, Part, Reading, misspelt, repeated
from grammar.spans import Span
from grammar.syntax import Me, Name, Owner, SheetEntry, SheetFlag, SheetLine, Stat, SwingLine
from grammar.text import fold, name_key, quoted, singulars

_COUNTED = re.compile(rf"([0-9]{{1,4}}|{'|'.join(sorted(NUMBERS, key=len, reverse=True))})x? (\D+)", re.IGNORECASE)
_SAVES = ("fort", "ref", "will")  # in the order of a stat block
_LARGEST_ID = 2**63 - 1


def sheet(reading: Reading) -> SheetLine:
    new, copies, source, rename, owner = map(reading.one, ("new_name", "copies", "source", "rename", "owner"))
    entries, names = sheet_entries(reading), reading.names
    if loss := next(iter(reading.all("loss")), None):
        who = names[0].at.through(names[-1].at).text if names else ""
        choices = [Choice("Give it", f"/condition add {who}: {loss.at.text}")] * bool(who)
        raise Misfit("That is no part of a sheet. /condition add gives it.", at=loss.at, choices=choices)
    count = copies.integer(copies.value) if copies else None
    if new:
        _check_name(reading, new)
        name, count = (new.value, count) if copies else _counted(reading, new.value, entries)
        names = (name,)
    staging: dict[str, bool] = {}
    for part in reading.all("staging"):
        slot = "offstage" if part.value.endswith("stage") else "hidden"
        if slot in staging:
            raise repeated(part.at)
        staging[slot] = part.value == slot
    return SheetLine(
        names,
        entries,
        _weapon(reading),
        count,
        source.names[0] if source else None,
        rename.names[0] if rename else None,
        Owner(None if owner.get("NOBODY") else user_of(owner)) if owner else None,
        **staging,
    )


def _check_name(reading: Reading, new: Part) -> None:
    """A whole known name wins, so Secret Agent is the bestiary's, and not an Agent who is hidden."""
    name: Name = new.value
    whole = reading.parts[0].at.through(new.at)
    if reading.parts[0] is not new and reading.table.is_creature(name_key(whole.text), library=True):
        raise Misfit()
    if not fold(name.text).strip('"'):
        raise Misfit("A name needs to be visible text.", at=name.at)
    if not name.quoted and re.fullmatch(r"\w+(?:(?:, | and )[A-Z]\w+)+", name.text):
        message = "Add different characters one at a time. If that is one name, put it in quotes."
        raise Misfit(message, at=name.at, choices=[mend(name.at, quoted(name.text), "One character")])
    if not name.quoted and fold(name.text).count('"') % 2:
        raise Misfit("A quote is opened and never closed.", at=name.at)


def _counted(reading: Reading, name: Name, entries: Sequence[SheetEntry]) -> tuple[Name, int | None]:
    """A name that also says how many there are, as `8 goblins` and `a troll` do."""
    are_minions = any(entry.at.text.lower() == "minions" for entry in entries)
    if name.text.isdecimal() and are_minions and not name.quoted:
        return Name("Minion", at=name.at), int(name.text[:9])
    found = None if name.quoted else _COUNTED.fullmatch(name.text)
    if found is None:
        return name, None
    word, forms = found[1].lower(), singulars(found[2])
    count = None if word in ("a", "an") else NUMBERS.get(word) or int(word)
    is_own = any(entry.name in ("toughness", "fort", "sta") for entry in entries) and not found[2].islower()
    creatures = (each for each in forms if not is_own and reading.table.is_creature(name_key(each), library=True))
    if creature := next(creatures, None):
        return Name(creature[0].upper() + creature[1:], at=name.at), count
    if not forms[1:] or found[2].endswith("ss") or not count or not (found[2].islower() or word.isdecimal()):
        return name, None  # Three Fingers is one pirate
    one = forms[2] if re.search("(?:[sx]|[cs]h)es$", found[2]) else forms[-1] if "lves" in found[2] else forms[1]
    group = Name(one[0].upper() + one[1:], at=name.at), count
    return group if found[2].islower() or are_minions else reading.either(group, (Name(name.text, True, name.at), None))


def user_of(part: Part) -> int | Me:
    text = part.get("USER")
    number = int(re.sub("[^0-9]", "", text)) if text else 0
    if number > _LARGEST_ID:
        raise Misfit("There is no such Discord user.", at=part.at)
    return number if text else "me"


def _weapon(reading: Reading) -> SwingLine | None:
    """Either of `attack` and `damage` alone is only a stat."""
    given = {part.role: part.tokens[-1].value for part in reading.all("weapon")}
    if len(given) < len(reading.all("weapon")):
        raise repeated(reading.all("weapon")[-1].at)
    if len(given) < 2:
        return None
    if "d" in given["ATTACK"]:
        raise Misfit("An attack on a sheet has a bonus and its damage, as in attack +2 damage +3.")
    return SwingLine(damage=parse_expression(given["DAMAGE"]), hit=(reading.parts[0].integer(given["ATTACK"]),))


def sheet_entries(reading: Reading) -> tuple[SheetEntry, ...]:
    _check_regeneration(reading)
    entries = tuple(_entries(reading))
    for index, entry in enumerate(entries):
        if any(_slot_of(entry) == _slot_of(earlier) for earlier in entries[:index]):
            raise repeated(entry.at)
    return entries


def _slot_of(entry: SheetEntry) -> str:
    return "slots" if entry.name.startswith("slots ") else entry.name


def _check_regeneration(reading: Reading) -> None:
    """In a stat block's `regeneration 5 (fire or acid)`, the fire must not pass as a subtype."""
    for part in reading.all("stat"):
        line, end = part.at.line, part.at.end
        if part.value == "regeneration" and (found := re.match(r" *\(([^()]+)\)", line[end:])):
            at = Span(line, end, end + found.end())
            choices = [Choice(f"Stopped by {found[1]}", at.replaced(f"/{found[1]}"))]
            raise Misfit("What stops regeneration goes after a slash, as in 5/fire or acid.", at=at, choices=choices)


def _entries(reading: Reading) -> Iterator[SheetEntry]:
    previous = ""  # the last entry, which an energy alone goes on from
    for kind, group in groupby(reading.parts, key=lambda part: part.kind):
        parts = list(group)
        if kind == "word":
            yield from _traits(reading, parts) or [_words(reading, parts, previous)]
        elif kind == "saves":
            yield from (each for part in parts for each in _saves(reading, part))
        elif kind == "slots":
            yield from map(_slots, parts)
        elif kind in ("stat", "size", "ranked", "gain", "resistance", "flag", "protection", "energy", "sneak") or (
            kind == "weapon" and not _weapon(reading)
        ):
            for part in parts:
                entry = entry_of(part, previous)
                previous = entry.name
                yield entry
                yield from _implied(reading, part, entry)
        previous = "" if kind == "word" else previous
    yield from _level(reading)


def _level(reading: Reading) -> list[Stat]:
    """`rogue 3 wizard 2` is level 5, on a line that states no other."""
    stats = [part for part in reading.all("stat") if part.get("NUMBER")]
    classes = [part for part in stats if part.span(part.tokens[0]).text.lower().split()[-1] in spellings("CLASS")]
    is_stated = any(part.value == "level" for part in reading.all("stat"))
    if not classes or is_stated or reading.scanner.rule != "character_add" or reading.system.ranked:
        return []
    return [Stat("level", sum(part.number("NUMBER") or 0 for part in classes), at=classes[0].at)]


def _saves(reading: Reading, part: Part) -> list[Stat]:
    figures = part.get("BONUSES", "FACES").split("/")
    if len(figures) != len(_SAVES) or not {*_SAVES} <= {*reading.system.saves}:
        raise Misfit("Name each save before its number, as in fort +6.", at=part.at)
    return [Stat(name, part.integer(each), True, at=part.at) for name, each in zip(_SAVES, figures, strict=True)]


def _slots(part: Part) -> SheetFlag:
    text = part.get("NUMBER", "FACES")
    if text is None:
        return SheetFlag("slots", False, part.at)
    counts = [part.integer(each) for each in text.split("/")]
    if len(counts) > 9 or max(counts) > 99:
        raise Misfit("Slots are given for up to nine levels, from the first, with at most 99 of each.", at=part.at)
    return SheetFlag(f"slots {'/'.join(map(str, counts))}", at=part.at)


def _implied(reading: Reading, part: Part, entry: SheetEntry) -> list[Stat]:
    """`Toughness 8/5` gives Defensive Roll too, and `Impervious Toughness 8` a new character's Toughness."""
    if part.kind == "ranked" and entry.name not in reading.system.ranked_traits:
        raise Misfit(f"{cited(entry.name)} takes no number here.", at=part.at)
    is_all_of_it = entry.name == "impervious" and "tough" in part.at.text.lower() and bool(reading.all("new_name"))
    if is_all_of_it and all(each.value != "toughness" for each in reading.all("stat")):
        return [Stat("toughness", part.number("NUMBER", "SIGNED"), at=part.at)]
    if not part.token("TWO_FIGURES"):
        return []
    whole, *rest = map(part.integer, part.get("TWO_FIGURES").split("/"))
    if entry.name != "toughness" or not reading.system.ranked or rest[1:] or rest[0] > whole:
        raise Misfit("A stat needs one whole number after it.", at=part.at)
    is_stated = any(each.kind == "stat" and each.value == "defensive roll" for each in reading.parts)
    return [] if is_stated else [Stat("defensive roll", whole - rest[0], at=part.at)]


def _traits(reading: Reading, parts: Sequence[Part]) -> list[SheetFlag]:
    """Several words are several traits only if each is one, so a dragon slayer is no dragon."""
    traits = reading.system.traits
    are_traits = all(each.name.key in traits for each in parts)
    return [SheetFlag(each.name.key, at=each.at) for each in parts if are_traits]


def _words(reading: Reading, parts: Sequence[Part], previous: str) -> SheetFlag:
    """Words with no number are kept and shown. Straight after a name, they may be more of it."""
    at, earlier = parts[0].at.through(parts[-1].at), reading.parts[: reading.parts.index(parts[0])]
    if earlier and earlier[0].kind == "names" and all(each.key in (",", "and", "&") for each in earlier[1:]):
        stray = reading.stray(parts[0], parts[-1], "To show it on the card, put a colon after the name.")
        is_nobody = earlier[1:] or not stray.message.endswith("after the name.")
        colon = mend(earlier[0].at, f"{earlier[0].at.text}:", "Show it")
        raise stray if is_nobody else Misfit(stray.message, at=at, choices=[colon])
    both = (earlier[0].at, at) if earlier and all(each.kind in ("new_name", "pause") for each in earlier) else ()
    if both and all(reading.table.is_creature(name_key(each.text), library=False) for each in both):
        raise Misfit("Add different creatures one at a time.", at=at)
    is_listed = previous.startswith("immune ") and not parts[1:] and earlier[-1].key in ("and", "&")
    return SheetFlag(("immune " if is_listed else "") + name_key(at.text), at=at)


def entry_of(part: Part, previous: str = "") -> SheetEntry:
    energy = ENERGIES.get(part.get("ENERGY") or "")
    if part.role == "POWER_LEVEL":
        return Stat("pl", int(part.value[2:]), at=part.at)
    if part.kind == "size":  # in steps from Medium
        return Stat("size", keys("SIZE").index(part.value) - keys("SIZE").index("size medium"), at=part.at)
    if part.kind == "gain":
        number = part.number("COUNT", "BONUS", "RANK")
        number = 1 if number is None else number
        is_change = part.role != "RANK"
        number = -number if part.get("GAIN") == "spends" else number
        return Stat(part.tokens[-1].value, number, is_change, is_change, at=part.at)
    if part.kind == "energy":
        kind = previous.partition(" ")[0]
        is_listed = kind in ("immune", "vulnerable")
        return SheetFlag(f"{kind} {energy or part.value}" if is_listed else part.value, at=part.at)
    if part.kind in ("flag", "protection", "sneak"):
        words = [each for each in part.tokens if each.role != "NOT"]
        if slip := part.token("SLIP"):
            raise Misfit.of(misspelt(part.span(slip), slip.value))
        if quoted := part.get("QUOTED"):
            return SheetFlag(quoted.key, False, part.at)
        name = " ".join(energy if each.role == "ENERGY" else each.value.lstrip("+") for each in words if each)  # type: ignore[misc]
        return SheetFlag(name, part.role != "NOT", part.at)
    if energy and not part.token("RESIST", "RESISTANCE") and not previous.startswith("resist "):
        choices = [mend(part.at, f"resist {part.at.text}")]
        raise Misfit(f"Is {cited(part.at.text)} a resistance?", at=part.at, choices=choices)
    name = part.value.key.replace(":", "") if isinstance(part.value, Name) else part.value
    return _stat(part, f"resist {energy}" if energy else name)


def _stat(part: Part, name: str) -> Stat:
    value = part.tokens[-2 if part.token("CLOSE") else -1]
    if value.role == "TWO_FIGURES":
        return Stat(name, part.integer(value.value.partition("/")[0]), at=part.at)
    if value.role == "DICE":
        raise Misfit("A stat is a whole number. Dice belong to a weapon, which /weapon add saves.", at=part.at)
    if value.role == "NONE":
        return Stat(name, None, at=part.at)
    digits, _, bypass = value.value.replace("=", "").partition("/")
    if value.role == "REDUCTION" and name not in ("dr", "regeneration"):
        message = "Only dr and regeneration take a word after their number, as in dr 5/magic."
        raise Misfit(f"{message} {cited(part.at.text)} does not.", at=part.span(value))
    if value.role == "REDUCTION" and name == "regeneration":
        bypass = bypass.strip(" -") or "none"
    return Stat(name, part.integer(digits), digits[0] in "+-", value.role == "CHANGE", bypass.strip(" -"), part.at)


BUILDERS: dict[str, Callable[[Reading], Any]] = {
    "character_add": sheet,
    "character_edit": sheet,
    "sheet_entries": sheet_entries,
}
