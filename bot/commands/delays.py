"""Stepping out of the order and back in: `/initiative delay`, `ready` and `act`."""

from bot.commands.turns import clock_for, record_turn, running_fight
from bot.game.acting import require_able
from bot.game.catalog import Command, Control
from bot.game.context import Context
from bot.replies.reply import ButtonKind, Reply
from bot.rules import limits
from bot.rules.active_conditions import active_conditions
from bot.rules.characters import Character
from bot.rules.state import Encounter, Waiting
from bot.rules.turns import TurnOrder, by_turn
from grammar.prose import listed
from grammar.refusal import Choice, Refusal
from grammar.syntax import NamesLine
from grammar.text import quoted


@Command("initiative delay", "Put off this turn, and act later", "waiting", ("", "Thug 2"))
async def delay(context: Context, line: NamesLine) -> Reply:
    return _step_out(context, line, "delay", "Delaying: {}")


@Command("initiative ready", "Hold an action until something happens", "waiting", ("", "# if the door opens"))
async def ready(context: Context, line: NamesLine) -> Reply:
    return _step_out(context, line, "ready", "Ready to act: {}")


def _step_out(context: Context, line: NamesLine, waiting: Waiting, summary: str) -> Reply:
    fight, cast = running_fight(context), context.draft.characters
    up = [cast[key] for key in fight.acting]
    named = context.names.find_list(line.names) if line.names else up
    if other := next((each for each in named if each not in up), None):
        raise Refusal(f"It is not {other.name}'s turn, so there is none to put off.", example="/status")
    context.permissions.require_control(named, "put off its turn")
    if len(line.note) > limits.TRIGGER:
        raise Refusal(f"What it waits for can be at most {limits.TRIGGER} characters long.")
    named = [each for each in named if not active_conditions(context.ruleset, each).idle] or named
    require_able(context, named, waiting)
    clock = clock_for(context)
    after = TurnOrder(clock, fight).step_out({each.id for each in named}, waiting, line.note)
    return record_turn(context, clock, after, summary, named, exposes=named if line.note else ())


@Command("initiative act", "Take a turn that was delayed or readied", "waiting", ("", "Knight"))
async def act(context: Context, line: NamesLine) -> Reply:
    fight = running_fight(context)
    return _step_in(context, fight, context.names.find_list(line.names) if line.names else _own_waiting(context, fight))


@Control(ButtonKind.STEP_IN)
async def act_clicked(context: Context, fight_id: int, key: int) -> Reply:
    fight = context.draft.encounter
    groups = _waiting(context, fight) if fight and fight.id == fight_id else []
    group = next((group for group in groups if any(each.id == key for each in group)), None)
    if fight is None or group is None:
        raise Refusal("That character is not waiting to act any more.", example="/initiative show")
    return _step_in(context, fight, group)


def _step_in(context: Context, fight: Encounter, named: list[Character]) -> Reply:
    context.permissions.require_control(named, "act with it")
    for character in named:
        if not ((seat := fight.seat_of(character.id)) and seat.waiting):
            raise Refusal(f"{character.name} has not delayed or readied.", example="/initiative show")
    require_able(context, named, "act")
    clock = clock_for(context)
    after = TurnOrder(clock, fight).step_in([each.id for each in named])
    return record_turn(context, clock, after, "Acting now: {}", named)


def _waiting(context: Context, fight: Encounter) -> list[list[Character]]:
    turns = by_turn(seat for seat in fight.seats if seat.waiting)
    return [[context.draft.characters[seat.character] for seat in seats] for seats in turns.values()]


def _own_waiting(context: Context, fight: Encounter) -> list[Character]:
    allowed = [group for group in _waiting(context, fight) if all(map(context.permissions.controls, group))]
    groups = [group for group in allowed if group[0].owner == context.caller.id] or allowed
    if not groups:
        raise Refusal("Nobody of yours has delayed or readied.", example="/initiative delay")
    if groups[1:]:
        choices = [
            Choice(context.viewer.names(group), ", ".join(quoted(each.name) for each in group))
            for group in groups[: limits.CHOICES]
        ]
        raise Refusal(f"Who acts: {listed((each.label for each in choices), 'or')}?", choices=choices)
    return groups[0]
