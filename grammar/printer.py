"""Writes a meaning as a line that reads back as the same meaning: for choices, repeats, taps and spreadsheets."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import singledispatch

from grammar.lexicon import COMMON_STATS, KNOWN_STATS, ROUNDS_IN, keys
from grammar.lexicon.weapons import ENERGIES, QUALITIES, energy_tags, tags_in
from grammar.syntax import (
    SNEAK_ATTACK,
    ActionLine,
    AttackLine,
    Call,
    CastLine,
    CheckLine,
    ConditionLine,
    Duration,
    Ending,
    Entrant,
    EntrantsLine,
    FightLine,
    MarksLine,
    Name,
    Names,
    NamesLine,
    RestLine,
    SheetEntry,
    SheetFlag,
    SheetLine,
    SwingLine,
    TypedLoss,
    UsesLine,
    WeaponLine,
)
from grammar.text import quoted, typeable

_ENDINGS = {"turn starts": "until {} next turn", "next turn ends": "until the end of {} next turn"}


def _joined(words: Iterable[object], between: str = " ") -> str:
    return between.join(str(each) for each in words if each)


def _name(name: Name) -> str:
    return quoted(name.text) if name.quoted else name.text


def _names(names: Names, then: str = "") -> str:
    return ", ".join(map(_name, names)) + then if names else ""


def _note(note: str) -> str:
    return f"# {note}" if note else ""


def _duration(duration: Duration | None) -> str:
    if duration is None:
        return ""
    return f"{duration.length} {duration.unit.removesuffix('s') if duration.length == '1' else duration.unit}"


@singledispatch
def printed(line: object) -> str:
    """The text after a command's name."""
    raise NotImplementedError(type(line))


@printed.register
def _attack(line: AttackLine) -> str:
    swings = " then ".join(map(_swing, line.swings))
    stats = _joined([*map(_entry, line.entries), "hidden" * line.hidden])
    closing = [
        f"nat {line.face}" * bool(line.face),
        f"total {line.hit_total} to hit" * bool(line.hit_total),
        f"rolled {'/'.join(map(str, line.faces))}" * bool(line.faces),
        *(f"{name} {number}" for name, number in (*line.given, *line.settings)),
        *sorted(line.switches),
    ]
    if line.foe:
        deed, bonus = line.swings[0].maneuvers[0][0], _swing(replace(line.swings[0], maneuvers=()))
        return _joined(
            [_names(line.attackers, ":"), deed, _names(line.targets), "vs", _name(line.foe), bonus, *closing]
        )
    by = f"by {_names(line.attackers)}" * bool(line.attackers)
    if line.paired:
        each_own = zip(line.swings, line.attackers, strict=False)
        swings, by = " then ".join(f"{_swing(swing)} by {_name(name)}" for swing, name in each_own), ""
    targets = _names(line.targets) + f"'s {quoted(line.theirs)}" * bool(line.theirs)
    return _joined([swings, by, "vs", targets, stats, *closing, _note(line.note)])


def _swing(swing: SwingLine, title: str = "") -> str:
    """What it is made with, and then each other part after a comma, so that no word takes another's number."""
    own = str(swing.damage or "")
    is_flat = own.lstrip("+-").isdigit()
    is_bare = not is_flat or not (swing.name or swing.calls or swing.added or swing.resisted_by)
    weapon = typeable(swing.weapon) + f" x{swing.count}" * (swing.count != 1) if swing.weapon else ""
    name = quoted(swing.name) if swing.name else ""
    critical = f"/x{swing.multiplier}" if swing.multiplier else f"/+{swing.critical}" * (swing.critical is not None)
    tags = _tags(swing, title)
    kind: str | None = swing.type
    if kind == "stun" and "[nonlethal]" in tags:
        tags, kind = [each for each in tags if each != "[nonlethal]"], "nonlethal"
    parts = [
        _joined([weapon, own if is_bare else f"damage {own}", name, kind]),
        f"{swing.count} swings" * (swing.count != 1 and not swing.weapon),
        *(f"{each} damage" for each in swing.added),
        f"resisted by {swing.resisted_by}" * bool(swing.resisted_by),
        *map(_call, swing.calls),
        f"at {swing.feet} feet" * (swing.feet is not None),
        f"hit {'/'.join(f'{bonus:+}' for bonus in swing.hit)}" * bool(swing.hit),
        *(f"{each:+} to hit" for each in swing.adjustments),
        f"crit {swing.threat or ''}{'-' * bool(swing.threat)}20{critical}" * bool(swing.threat or critical),
        swing.reach,
        swing.increment and f"range {swing.increment} ft",
        *tags,
        *(_joined([name, number, swing.dice * (name == SNEAK_ATTACK)]) for name, number in swing.maneuvers),
        *sorted(swing.switches),
        f"penetrating {swing.penetrating}" * (swing.penetrating is not None),
        f"save {swing.save:+}" * bool(swing.save),
        swing.uses and _uses(swing.uses),
    ]
    return _joined(parts, ", ")


def _uses(uses: UsesLine) -> str:
    if uses.every:
        return f"every {_duration(uses.every)}"
    return f"{uses.count}/day" if uses.daily else f"{uses.count} charge{'s' * (uses.count != 1)}"


def _tags(swing: SwingLine, title: str) -> list[str]:
    """The words for those that its name does not give. One that no word gives goes in square brackets."""
    left = set(swing.tags).difference(*(() if swing.weapon else map(tags_in, (swing.name, title))))
    if "ranged" in swing.tags:
        left.discard("close")
    words = []
    for tag in sorted(left, key=lambda each: (each in ("stun", "lethal"), each)):
        word = "thrown" if tag == "ranged" else tag
        gives = energy_tags(tag) if tag in ENERGIES else QUALITIES.get(word, frozenset([tag] * (tag == "touch")))
        if tag in left:
            is_a_word = bool(gives) and gives <= set(swing.tags)
            words.append(word if is_a_word else f"[{tag}]")
            left -= gives if is_a_word else set()
    return words


def _call(call: Call) -> str:
    if call.kind == "affliction":
        later = f"overcome by {call.overcome_by}" * bool(call.overcome_by)
        return _joined([f"affliction {call.number}", call.save, later, "/".join(call.steps).replace(" and ", "+")])
    if call.kind == "weaken":
        stat = call.steps[0]
        return f"weaken {stat if stat in (*KNOWN_STATS, *keys('ABILITY')) else quoted(stat)} {call.number} {call.save}"
    if call.kind != "or":
        failure = [f"or {quoted(step)}" for step in call.steps]
        return _joined([f"{call.save} {call.number} {call.kind}", *failure, _duration(call.duration)])
    if not call.save:
        return _joined(map(_loss, call.losses), ", ")
    first = _joined([quoted(call.steps[0]), _duration(call.duration)]) if call.steps else _harm(call)
    is_implied = call.save == "fort" and any(each.name.endswith(" damage") for each in call.losses)
    parts = [
        "poison" * (call.poison and not (is_implied and call.later)),
        f"{call.save} {call.number}",
        first and f"or {first}",
        "halved" * call.halved,
        call.later and _harm(call.later) != _harm(call) and f"then {_harm(call.later)}",
        "once" * ((call.poison or is_implied) and not call.later),
    ]
    return _joined(parts)


def _harm(call: Call) -> str:
    return _joined([*call.steps, _duration(call.duration), _joined(map(_loss, call.losses), " and ")])


def _loss(loss: TypedLoss) -> str:
    return _joined([loss.amount, loss.name + "s" * (loss.name == "negative level" and loss.amount != "1")])


@printed.register
def _cast(line: CastLine) -> str:
    numbers = {"level": line.level, "dc": line.dc, "slot": line.slot}
    parts = [
        line.spell,
        line.subject and quoted(line.subject),
        line.dice and str(line.dice),
        *sorted(line.restated, key=lambda word: (word not in ENERGIES, word in ("half", "negates"), word)),
        line.lasts and f"for {line.lasts.length} {line.lasts.unit}",
        *(f"{name} {number}" for name, number in numbers.items() if number is not None),
        line.type,
        f"hit {line.hit:+}" if line.hit is not None else "",
        *(f"{each:+} to hit" for each in line.adjustments),
        ", ".join([*line.maneuvers, *sorted(line.switches - {"anyway"})]),
        line.caster and f"by {_name(line.caster)}",
        "on self" if line.on_self else line.targets and f"on {_names(line.targets)}",
        f"nat {line.face}" * bool(line.face),
        f"rolled {'/'.join(map(str, line.faces))}" * bool(line.faces),
        *(f"{name} {number}" for name, number in line.settings),
        "anyway" * ("anyway" in line.switches),
        _note(line.note),
    ]
    return _joined(parts)


@printed.register
def _weapon(line: WeaponLine) -> str:
    if line.is_routine:
        return _joined([_names(line.names, ":"), quoted(line.name), "=", " and ".join(map(_swing, line.swings))])
    return _joined([_names(line.names, ":"), quoted(line.name), _swing(line.swings[0], line.name)])


def _entry(entry: SheetEntry) -> str:
    if isinstance(entry, SheetFlag):
        return "no " * (not entry.on) + entry.name
    is_plain = entry.name in (*KNOWN_STATS, *COMMON_STATS)
    name = entry.name if is_plain else quoted(entry.name)
    if entry.value is None:
        return f"{name} none"
    if entry.relative:
        return f"{name} {'-' if entry.value < 0 else '+'}={abs(entry.value)}"
    return f"{name} {entry.value:{'+' * entry.signed}}" + f"/{entry.bypass}" * bool(entry.bypass)


@printed.register
def _sheet(line: SheetLine) -> str:
    """A new name is in quotes unless it is one word, or its end would be in doubt again."""
    names = (
        name.text if re.fullmatch(r"\w+", name.text) and not name.quoted else quoted(name.text) for name in line.names
    )
    weapon, owner = line.weapon, line.owner and line.owner.user
    parts = [
        f"x{line.copies}" * (line.copies is not None),
        *map(_entry, line.entries),
        weapon and _joined([*(f"attack {each:+}" for each in weapon.hit), f"damage {weapon.damage}"]),
        line.source and f"from {_name(line.source)}",
        line.owner and f"owner {owner if isinstance(owner, str) else f'<@{owner}>' if owner else 'none'}",
        {None: "", True: "hidden", False: "visible"}[line.hidden],
        {None: "", True: "offstage", False: "onstage"}[line.offstage],
        line.rename and f"name {quoted(line.rename.text)}",
    ]
    return _joined([", ".join(names) + ":" * any(parts), _joined(parts, ", ")])


@printed.register
def _named(line: NamesLine) -> str:
    words = _names(line.words)
    return _joined([_names(line.names, ":" * bool(words)), words, "anyway" * line.anyway, _note(line.note)])


@printed.register
def _action(line: ActionLine) -> str:
    doing = ["hero point" * line.with_a_point, "shake off" * line.shakes_off, line.action, _names(line.targets)]
    closing = [line.condition, _rolled(line.faces), line.purpose.text, "anyway" * line.anyway]
    return _joined([_names(line.names, ":"), *doing, *closing])


def _rolled(faces: tuple[int, ...]) -> str:
    return f"rolled {'/'.join(map(str, faces))}" * bool(faces)


def _checked_stat(stat: Name) -> str:
    return stat.text if stat.text in (*KNOWN_STATS, *COMMON_STATS) or not stat else quoted(stat.text)


@printed.register
def _marks(line: MarksLine) -> str:
    marks = (name if count == 1 and name != "hit" else f"{count} {name}" for name, count in line.marks)
    cure = line.cure and _joined([str(line.cure), "points" * ("d" not in str(line.cure)), line.energy])
    what = _joined([*marks, *map(_loss, line.losses), cure], ", ")
    if power := line.power:
        rank, by = f"{power.rank}" * (power.rank is not None), power.users and f"by {_names(power.users)}"
        what = _joined(["healing", rank, by, _rolled(power.faces)])
    return _joined([_names(line.names, ":" * bool(what)), what])


@printed.register
def _rest(line: RestLine) -> str:
    unit = next(name for name, size in reversed(ROUNDS_IN.items()) if not line.rounds % size)
    return _joined([_names(line.names, ":"), _duration(Duration(str(line.rounds // ROUNDS_IN[unit]), unit))])


@printed.register
def _condition(line: ConditionLine) -> str:
    modifiers = (
        f"{each.amount:+} {each.type} {each.to}" if each.type else f"{each.to} {each.amount:+}"
        for each in line.modifiers
    )
    named = _joined([_names(line.conditions), line.subject and quoted(line.subject)])
    level = f"level {line.level}" * (line.level is not None)
    lasts = _ending(line.lasts) if isinstance(line.lasts, Ending) else _duration(line.lasts)
    return _joined(
        [_names(line.names, ":"), _joined([named, *modifiers, *map(_loss, line.losses), level, lasts], ", ")]
    )


def _ending(ending: Ending) -> str:
    if ending.until == "fight ends" or ending.whose == "whoever is up":
        return "until the end of the fight" if ending.until == "fight ends" else "until the end of turn"
    whose = f"{_name(ending.whose)}'s" if isinstance(ending.whose, Name) else "its"
    return _ENDINGS.get(ending.until, "until the end of {} turn").format(whose)


@printed.register
def _check(line: CheckLine) -> str:
    parts = [
        "secret" * line.secret,
        _names(line.names, ":"),
        _checked_stat(line.stat),
        f"{line.bonus:+} in all" if line.bonus is not None else "",
        f"{line.modifier:+}" if line.modifier is not None else "",
        f"dc {line.dc}" * (line.dc is not None),
        line.condition and _joined(["or", quoted(line.condition), _duration(line.duration)]),
        _rolled(line.faces),
        f"total {line.total}" * (line.total is not None),
        f"take {line.takes}" * bool(line.takes),
        line.label and quoted(line.label),
        "extra effort" * line.effort,
        line.helpers and f"helped by {_names(line.helpers)}",
        line.opponents and _joined(["vs", _names(line.opponents, ":"), _checked_stat(line.opposing)]),
        f"{line.opposing_bonus:+} in all" if line.opposing_bonus is not None else "",
        "passive" * line.passive,
        "luck" * line.spare,
    ]
    return _joined(parts)


def _entrant(entrant: Entrant, number: str) -> str:
    name = (
        quoted(entrant.name.text)
        if entrant.name.text[-1].isdigit() and "-" not in entrant.name.text
        else _name(entrant.name)
    )
    return _joined(
        [name + (number.format(entrant.number) * (entrant.number is not None)), "together" * entrant.together]
    )


@printed.register
def _entrants(line: EntrantsLine) -> str:
    return _joined(["together" * line.together, _joined((_entrant(each, ": {}") for each in line.entrants), ", ")])


@printed.register
def _fight(line: FightLine) -> str:
    sides = (_joined((_entrant(each, " x{}") for each in side), ", ") for side in line.sides)
    return _joined([" vs ".join(sides), *(f"{name} {number}" for name, number in line.settings)])
