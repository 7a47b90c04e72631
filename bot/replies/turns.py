"""Initiative and the passing of time."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from bot.replies.attack_working import AttackWorking
from bot.replies.characters import brief_state, condition_deed, condition_names, meaning_lines, state_line
from bot.replies.checks import recovery_words, recovery_working
from bot.replies.gauges import lost_words
from bot.replies.reply import Reply
from bot.replies.text import Line, agreeing, bold, code, name_list, plain, plus, small
from bot.replies.verdicts import result_words
from bot.replies.viewer import TABLE, Viewer
from bot.replies.working import rolled_line, terms_text
from bot.rules.active_conditions import active_conditions
from bot.rules.characters import Character
from bot.rules.checks import Rolled
from bot.rules.clock import (
    Began,
    Behaves,
    CheckOwed,
    Ended,
    Event,
    Lingered,
    PassedOver,
    Recharged,
    Regenerated,
    SavedAgain,
    Struck,
    WaitedTooLong,
)
from bot.rules.hits import EffectStep, HitResult
from bot.rules.pending import PendingRoll, Recovery
from bot.rules.recovery import RecoveryCheck
from bot.rules.results import SECOND_SAVE
from bot.rules.ruleset import Ruleset
from bot.rules.state import Encounter
from bot.rules.stats import stat_title
from bot.rules.turns import by_turn, due, owing_a_save
from grammar.prose import listed

_ORDER_SHOWN = 40


class TurnResult(NamedTuple):
    summary: str  # with {} for the names of `named`; empty for a plain turn
    named: Sequence[Character]
    encounter: Encounter | None
    cast: Mapping[int, Character]
    events: Sequence[Event]
    rolls: Mapping[int, Rolled | None]  # of those who have just joined; None for a score that was entered
    new_turn: bool = True
    owed: Sequence[PendingRoll] = ()
    remark: str = ""


def subject_of(event: Event) -> Character:
    return event.before if isinstance(event, RecoveryCheck) else event.character


def _event_words(ruleset: Ruleset, event: Event, viewer: Viewer) -> str:
    """What its subject does, starting with a plural verb."""
    match event:
        case PassedOver():
            return f"are passed over ({event.reason})."
        case WaitedTooLong():
            return "lose the turn that was put off."
        case Ended() | Began():
            return f"{condition_deed(ruleset, [event.condition], ends=isinstance(event, Ended))} {event.condition}."
        case Behaves():
            return f"are {event.condition}: d100 ({event.face}), so it {event.does}."
        case Regenerated():
            return f"regenerate: now {brief_state(ruleset, event.character, viewer)}."
        case Lingered():
            is_secret = bool(event.condition.lingers and event.condition.lingers.secret)
            return f"suffer {event.condition.name} again: {_strike_words(ruleset, event, viewer, secret=is_secret)}"
        case Struck():
            return f"are struck again: {_strike_words(ruleset, event, viewer, secret=event.secret)}"
        case Recharged():
            return f"have {event.weapon} ready again."
        case CheckOwed():
            task = event.task
            what = f"a check to throw off {task.condition}" if isinstance(task, Recovery) else f"a {SECOND_SAVE}"
            return f"{'are struck again' if event.is_struck else f'have {what}'}. The owner or the GM rolls with /save."
        case SavedAgain():
            return _second_save_words(ruleset, event.result, viewer)
    working = f": {recovery_working(ruleset, event, viewer)}" if viewer.sees(event.before) else ""
    return f"{recovery_words(ruleset, event)}{working}."


def _strike_words(ruleset: Ruleset, event: Lingered | Struck, viewer: Viewer, *, secret: bool) -> str:
    dice = AttackWorking(ruleset, event.result, 0, viewer.is_gm or not secret, viewer.sees(event.character)).brief()
    return f"{result_words(event.result)}{f' ({dice})' * bool(dice)}."


def _second_save_words(ruleset: Ruleset, result: HitResult, viewer: Viewer) -> str:
    [step], is_seen = result.steps, viewer.sees(result.before)
    assert isinstance(step, EffectStep)
    is_open = viewer.is_gm or not result.hit.secret
    harm = lost_words(ruleset, step.lost, is_seen=is_seen, shows_dice=is_open)
    harm = listed(filter(None, [step.condition.name if step.condition else "", harm]))
    verb = "fail" if step.roll and not step.roll.succeeds else "pass"
    told = f"{verb} the {SECOND_SAVE}" + f": {harm}" * bool(harm)
    if not (step.roll and is_seen):
        return f"{told}."
    check = step.roll.check
    return f"{told}. {stat_title(check.stat)} {plain(rolled_line(step.roll, 0))}{f' vs DC {check.dc}' * is_open}."


def event_lines(ruleset: Ruleset, events: Sequence[Event], viewer: Viewer) -> list[Line]:
    """Characters to whom the same thing happened share a line."""
    groups: dict[str, list[str]] = {}
    for event in events:
        shows_sheet = isinstance(event, Regenerated | Recharged)
        if viewer.knows(subject_of(event)) and (viewer.sees(subject_of(event)) or not shows_sheet):
            groups.setdefault(_event_words(ruleset, event, viewer), []).append(subject_of(event).name)
    return [[bold(name_list(names, most=10)), f" {agreeing(words, len(names))}"] for words, names in groups.items()]


def _order_lines(encounter: Encounter, result: TurnResult, viewer: Viewer) -> list[Line]:
    lines: list[Line] = []
    turns = by_turn(seat for seat in encounter.seats if viewer.knows(result.cast[seat.character]))
    for place, seats in list(turns.items())[:_ORDER_SHOWN]:
        group = [result.cast[seat.character] for seat in seats]
        seat, is_seen = seats[0], all(map(viewer.sees, group))
        line: Line = ["▶ " if place == encounter.now else ""]
        line += [code(seat.score if is_seen else "?"), " ", bold(viewer.names(group))]
        if seat.character in result.rolls and is_seen:
            roll = result.rolls[seat.character]
            line.append(
                " · entered"
                if roll is None
                else f" · d20 ({roll.die.face}) {plus(seat.bonus)}{terms_text(roll.check.terms[1:])}"
            )
        lines.append(line)
    return lines + [[f"{len(turns) - _ORDER_SHOWN} more are in /status."]] * (len(turns) > _ORDER_SHOWN)


def turn_title(encounter: Encounter, cast: Mapping[int, Character], viewer: Viewer) -> str:
    up = [key for key in encounter.acting if encounter.stages.get(key) != "lost"] or encounter.acting
    known = viewer.known(cast[key] for key in up)
    name = viewer.names(known) if known else "Someone"
    return f"Round {encounter.round}: " + (name if known[1:] else f"{name}'s turn")


def replaced_fight(old: Encounter, cast: Mapping[int, Character], *, in_thread: bool) -> str:
    names = listed((each.name for each in TABLE.known(cast[seat.character] for seat in old.seats)), most=6)
    remark = f"This replaces the fight that was in round {old.round}{f', with {names}' if names else ''}."
    remark += " /undo puts it back."
    return remark + " A thread shares its channel's fight, unless /campaign new gives it its own." * in_thread


def turn_reply(ruleset: Ruleset, result: TurnResult, viewer: Viewer) -> Reply:
    encounter, summary = result.encounter, result.summary.replace("{}", viewer.names(result.named), 1)
    events = event_lines(ruleset, result.events, viewer)
    if encounter is None:
        return Reply(summary, events)
    title = turn_title(encounter, result.cast, viewer)
    told: list[Line] = [[text] for text in (summary and f"{summary}.", result.remark) if text]
    reply = Reply(
        title,
        told + events,
        data={"round": encounter.round, "turn": viewer.name(result.cast[encounter.turn])},
        working=_order_lines(encounter, result, viewer) if result.rolls else [],
        summary=summary or title,
    )
    able = [each for key in encounter.acting if not active_conditions(ruleset, each := result.cast[key]).idle]
    if result.new_turn and not able:
        reply.title = f"Round {encounter.round}: nobody can act"
    elif result.new_turn:
        reply.lines += _who_is_up(ruleset, result, able, viewer) + _who_follows(ruleset, encounter, result.cast, viewer)
        reply.pings = tuple(each.owner for each in able if each.owner)
    return reply


def _who_is_up(ruleset: Ruleset, result: TurnResult, able: Sequence[Character], viewer: Viewer) -> list[Line]:
    owing, states = owing_a_save(ruleset, result.owed), dict[str, list[Character]]()
    for character in viewer.known(able):
        names = condition_names(ruleset, character, viewer) + ["a save to roll first"] * (character.id in owing)
        states.setdefault(" · ".join(names), []).append(character)
    lines = [state_line(viewer.names(group), "now", state) for state, group in states.items() if state]
    for group in states.values():
        lines += [line for line in meaning_lines(ruleset, group[0], reminders=False) if line not in lines]
    return lines


def _who_follows(ruleset: Ruleset, encounter: Encounter, cast: Mapping[int, Character], viewer: Viewer) -> list[Line]:
    turns = by_turn(encounter.seats)
    this_round = due(encounter.seats, encounter.reached or encounter.now, encounter.overtaken, encounter.stages)
    groups = (
        [cast[seat.character] for seat in turns[place]] for place in [*this_round, *turns] if place != encounter.now
    )
    able = ([each for each in viewer.known(group) if not active_conditions(ruleset, each).idle] for group in groups)
    following = next(filter(None, able), None)
    waiting = viewer.known(cast[seat.character] for seat in encounter.seats if seat.waiting)
    said = [f"Then: {viewer.names(following)}."] if following else []
    said += [f"Waiting to act: {viewer.names(waiting)}."] if waiting else []
    return [small(" ".join(said))] if said else []
