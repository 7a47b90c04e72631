"""Damage and conditions set by hand: `/mark`, `/heal`, `/rest`, `/condition` and `/exert`."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from bot.game import names
from bot.game.session import PARSER, Session
from bot.replies.characters import brief_state, names_of, state_lines
from bot.replies.reply import Reply, Tone
from bot.replies.text import Line, bold, counted, italic
from bot.rules import conditions as rules
from bot.rules.character import Character
from bot.rules.naming import checked_name
from bot.rules.systems import SYSTEMS
from bot.rules.systems.base import System
from bot.rules.turns import Clock
from bot.rules.weapons import TYPE_WORDS
from grammar import limits
from grammar.near_misses import did_you_mean, near_misses
from grammar.nodes import ROUNDS_A_MINUTE, ConditionLine, Run, Word
from grammar.prose import cited, listed
from grammar.refusal import Refusal
from grammar.spans import Span

_FILLERS = ("hit", "hits", "box", "boxes", "mark", "marks", "damage", "and")
_LISTED = 25


def _record(
    session: Session,
    title: str,
    changed: Sequence[Character],
    tone: Tone,
    *,
    working: str = "",
    remark: str = "",
) -> Reply:
    """Save the characters and show how they now stand. `working` holds their numbers."""
    system = session.table.system
    for character in changed:
        session.table.put(character)

    def build(full: bool) -> Reply:
        lines: list[Line] = [[working]] if working and (full or not any(each.hidden for each in changed)) else []
        if len(changed) == 1:
            lines += state_lines(system, changed[0], full, f"{changed[0].name} now:")
        else:
            lines += [[bold(each.name), f" {brief_state(system, each, full)}"] for each in changed[:_LISTED]]
            lines += [[f"{len(changed) - _LISTED} more are in /status."]] if changed[_LISTED:] else []
        return Reply(title, lines + [[italic(remark)]] * bool(remark), tone)

    return session.record(build, title, changed, working=working, typed_secret=bool(working))


def _level(system: System, word: Word) -> str | None:
    spellings = (
        TYPE_WORDS.get(word.key),
        word.key,
        word.key.removesuffix("s") + "d",
        word.key.removesuffix("s") + "ed",
    )
    return next((each for each in spellings if each in system.levels), None)


def _marks(system: System, rest: Run) -> list[tuple[str, int]]:
    """Levels with their counts, such as `2 stun, 1 lethal`."""
    try:
        parsed = PARSER.marks(rest.at)
    except Refusal:
        if rest.words[0].text[-1].isdigit() and not rest[1:]:
            raise Refusal(f"Say what kind: {listed(system.levels, 'or')}.", at=rest.at) from None
        raise
    found = []
    for each in parsed:
        level, word = _level(system, each.word), each.word
        if level and (each.count or 1) > 1 and not system.levels[level].counted:
            raise Refusal(f"A character is {level} or not, so it takes no count.", at=word.at)
        if level:
            found.append((level, each.count or 1))
        elif not (found and each.count is None and word.key in _FILLERS):
            if not (found or each.count or _is_damage_word(system, word)):
                raise names.StillTheName
            hint = did_you_mean(word.text, system.levels) or f" It has {listed(system.levels)}."
            raise Refusal(f"{system.name} has no damage called {cited(word.text)}.{hint}", at=word.at)
    return found


def _is_damage_word(system: System, word: Word) -> bool:
    elsewhere = any(word.key in other.levels for other in SYSTEMS.values())
    return elsewhere or word.key in _FILLERS or bool(near_misses(word.text, system.levels))


def _described(marks: Sequence[tuple[str, int]], system: System) -> str:
    return ", ".join(f"{count} {level}" if system.levels[level].counted else level for level, count in marks)


async def mark(session: Session, text: Span) -> Reply:
    table, system = session.table, session.table.system

    def some_marks(rest: Run) -> list[tuple[str, int]]:
        if not (found := _marks(system, rest)):
            raise Refusal(f"Say what to mark: {listed(system.levels, 'or')}.", at=rest.at)
        return found

    characters, wanted = names.split_list(table, PARSER.run(text), some_marks)
    session.require_control(characters, "mark it")
    marked = []
    for character in characters:
        for level, count in wanted:
            marks = system.mark(rules.marks_of(system, character), level, count)
            character = rules.with_marks(system, character, marks, began=level, now=table.now)
        marked.append(character)
    return _record(session, f"Marked {names_of(marked)}", marked, Tone.HARM, working=_described(wanted, system))


async def heal(session: Session, text: Span) -> Reply:
    table, system = session.table, session.table.system
    characters, wanted = names.split_list(table, PARSER.run(text), partial(_marks, system), whole_wins=True)
    session.require_control(characters, "heal it")
    session.require_sight(characters)
    if not wanted:
        healed = [rules.fully_healed(system, character) for character in characters]
        return _record(session, f"Healed {names_of(healed)}", healed, Tone.GOOD)
    healed, short = [], False
    for character in characters:
        marks = rules.marks_of(system, character)
        for level, count in wanted:
            short |= marks[level] < count
            marks = system.heal(marks, level, count)
        healed.append(rules.with_marks(system, character, marks))
    if healed == characters:
        raise Refusal(
            f"There is no {listed((level for level, _ in wanted), 'or')} to heal on {names_of(characters)}.",
            example="/status",
        )
    working = _described(wanted, system) + (", or as much as there was" if short else "")
    return _record(session, f"Healed {names_of(healed)}", healed, Tone.GOOD, working=working)


def _span(rounds: int) -> str:
    minutes = rounds // ROUNDS_A_MINUTE
    parts = ((minutes // 1440, "day"), (minutes // 60 % 24, "hour"), (minutes % 60, "minute"))
    return " ".join(counted(count, unit) for count, unit in parts if count)


async def rest(session: Session, text: Span) -> Reply:
    table, run, rounds = session.table, PARSER.run(text), None
    if run and not any(table.named(run[:size].text) for size in range(1, 4)):
        with suppress(Refusal):
            rounds = PARSER.duration(run.at)
        if rounds is None and run.words[0].text[0].isdigit():
            PARSER.duration(run.at)
    if rounds is None:
        resting, rounds = names.split_list(table, run, lambda rest: PARSER.duration(rest.at))
        session.require_control(resting, "rest it")
    else:
        session.require_gm("rest everyone. Name your own character to rest it alone")
        resting = list(table.characters.values())
    if rounds < ROUNDS_A_MINUTE:
        raise Refusal("A rest lasts at least a minute. /next passes a round.")
    clock = Clock(table.system, table.characters, session.dice)
    clock.rest([character.id for character in resting], rounds // ROUNDS_A_MINUTE)
    changed = [clock.cast[each.id] for each in resting if clock.cast[each.id] != each or (each.hidden and each.damage)]
    remark = "" if changed else "Nobody recovers anything in that time."
    remark += " Initiative is still running: /initiative end stops it." * bool(table.encounter)
    title = f"Rested {_span(rounds)}" + (f": {resting[0].name}" if len(resting) == 1 else "")
    return _record(session, title, changed, Tone.GOOD, remark=remark.strip())


def _condition(rest: Run) -> ConditionLine:
    if rest and rest.words[0].text.isdigit():
        raise names.StillTheName
    if not [word for word in rest.words if not word.spells(":")]:
        raise Refusal("Say which condition.", at=rest.at)
    return PARSER.condition(rest.at)


async def add_condition(session: Session, text: Span) -> Reply:
    table = session.table
    characters, line = names.split_list(table, PARSER.run(text), _condition)
    session.require_control(characters, "give it a condition")
    name = checked_name(line.name.lower())
    changed = [rules.with_condition(character, name, line.rounds, table.now) for character in characters]
    if any(len(character.effects) > limits.EFFECTS for character in changed):
        raise Refusal(f"A character can have at most {limits.EFFECTS} conditions.", example="/status")
    level = rules.conditions(table.system, changed[0])[name]
    close = near_misses(name, rules.HELPLESS_CONDITIONS)
    remark = level.meaning or "It is only shown, and changes no number." + (
        f" Did you mean {close[0]}?" if close else ""
    )
    return _record(session, f"{names_of(changed)}: {name}", changed, Tone.HARM, remark=remark)


async def remove_condition(session: Session, text: Span) -> Reply:
    table, system = session.table, session.table.system
    characters, line = names.split_list(table, PARSER.run(text), _condition)
    session.require_control(characters, "lift its conditions")
    if line.rounds:
        raise Refusal("A condition is lifted at once, so it takes no duration. /condition add sets a new one.")
    key, changed = rules.condition_key(line.name), []
    for character in characters:
        lifted, marks = rules.without_condition(character, key), rules.marks_of(system, character)
        if marks[key] and system.levels[key].condition:
            lifted = rules.with_marks(system, lifted, system.heal(marks, key, marks[key]))
        changed += [lifted] if lifted != character else []
    if not changed:
        has = listed(rules.conditions(system, characters[0]))
        raise Refusal(
            f"{names_of(characters)} has no condition called {cited(line.name)}." + (f" It is {has}." if has else ""),
            example="/status",
        )
    return _record(session, f"{names_of(changed)}: no longer {line.name.lower()}", changed, Tone.GOOD)


async def exert(session: Session, text: Span) -> Reply:
    system, (run, anyway) = session.table.system, PARSER.run(text).without_last("anyway")
    characters = names.find_list(session.table, run, in_fight=True)
    session.require_control(characters, "act with it")
    if anyway:
        session.require_gm("make a character act anyway")
    for character in characters:
        if not anyway and (reason := rules.standing(system, character).idle):
            raise Refusal(
                f"{character.name} is {reason}, and cannot act.", example=f"{text.text} anyway" * session.is_gm
            )
    after = [rules.exerted(system, character) for character in characters]
    remark = "The action is completed, at no cost." if after == characters else "The action is completed first."
    return _record(session, f"{names_of(after)}: a strenuous action", after, Tone.HARM, remark=remark)
