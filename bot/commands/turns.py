"""`/initiative` and `/next`. bot/cogs/trackers.py keeps the table's tracker current."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from bot.game.acting import is_untouched, require_able
from bot.game.catalog import Command, Control, Group
from bot.game.context import Context
from bot.game.entrants import Joining, bind_entrants
from bot.game.open_rolls import leave_pending, offer_rerolls, roll_buttons
from bot.game.recording import record
from bot.game.request import SlowAnswer
from bot.replies.reply import ButtonKind, Reply
from bot.replies.tracker import closed_tracker, tracker_reply
from bot.replies.turn_buttons import Showing, turn_buttons
from bot.replies.turns import TurnResult, replaced_fight, subject_of, turn_reply
from bot.replies.viewer import TABLE, Viewer
from bot.rules import limits
from bot.rules.active_conditions import active_conditions
from bot.rules.characters import Character
from bot.rules.checks import Rolled
from bot.rules.clock import CheckOwed, Clock
from bot.rules.pending import Hit, PendingRoll, RerollOffer
from bot.rules.recovery import RecoveryCheck
from bot.rules.rerolls import chance_after
from bot.rules.state import Encounter, InitiativeEntry, Waiting
from bot.rules.turns import TurnOrder, by_turn, roll_initiative, seated, start_fight
from bot.storage.records import new_id
from grammar.prose import listed
from grammar.refusal import Choice, Refusal
from grammar.syntax import EntrantsLine, NamesLine
from grammar.text import quoted

GROUP = Group(
    "initiative",
    "Run the order of turns",
    lambda context: "show" if context.draft.encounter else "start",
    elsewhere=(("roll( .*)?", r"/initiative start\1"), ("set (.*)", r"/initiative add \1"), ("next", "/next")),
)


def _clock_for(context: Context) -> Clock:
    return Clock(context.ruleset, context.draft.characters, context.roller(), context.waits_for_player)


def _running_fight(context: Context) -> Encounter:
    if context.draft.encounter is None:
        raise Refusal("No initiative is running.", example="/initiative start")
    return context.draft.encounter


def _save_clock(
    context: Context, clock: Clock, encounter: Encounter | None
) -> tuple[list[PendingRoll], list[RerollOffer]]:
    """Returns the rolls that it leaves to players, and the failures that they may roll again."""
    draft, before = context.draft, context.draft.encounter
    draft.put_all(clock.cast.values())
    draft.encounter = encounter
    is_same_fight = before and encounter and before.id == encounter.id
    if not is_same_fight and any(each.struck for each in draft.open_rolls.owed):
        draft.set_owed(replace(each, struck=None) for each in draft.open_rolls.owed)
    waiting = {(each.target, each.task) for each in draft.open_rolls.owed}
    owed = (each for each in clock.events if isinstance(each, CheckOwed))
    due = [each for each in owed if isinstance(each.task, Hit) or (each.character.id, each.task) not in waiting]
    checks = [each for each in clock.events if isinstance(each, RecoveryCheck)]
    return (
        leave_pending(context, ((each.character, each.task, None) for each in due)),
        offer_rerolls(context, (chance_after(context.ruleset, each.before, each.task, [each.roll]) for each in checks)),
    )


def _record_turn(
    context: Context,
    clock: Clock,
    encounter: Encounter | None,
    summary: str,
    named: Sequence[Character] = (),
    *,
    rolls: Mapping[int, Rolled | None] | None = None,
    exposes: Sequence[Character] = (),
    new_turn: bool = True,
    remark: str = "",
) -> Reply:
    """Save what the clock did, and announce the turn. With `rolls`, show the order too."""
    ruleset, cast, rolls = context.ruleset, clock.cast, rolls or {}
    owed, chances = _save_clock(context, clock, encounter)
    acting, waiting = encounter.acting if encounter else (), context.draft.open_rolls.owed
    owed += [each for each in waiting if each.target in acting and each not in owed]
    result = TurnResult(summary, named, encounter, cast, clock.events, rolls, new_turn, waiting, remark)

    def render(viewer: Viewer) -> Reply:
        reply = turn_reply(ruleset, result, viewer)
        reply.buttons += roll_buttons(context, owed, chances, viewer)
        reply.buttons += turn_buttons(ruleset, encounter, cast, viewer) if encounter else []
        return reply

    shown = [subject_of(event) for event in clock.events]
    for seat in encounter.seats if encounter else ():
        if rolls or seat.waiting or seat.character in acting or not TABLE.knows(cast[seat.character]):
            shown.append(cast[seat.character])
    return record(
        context,
        render,
        named,
        shown=[each for each in shown if each.hidden],
        exposes=[*exposes, *(cast[key] for key, roll in rolls.items() if roll is None)],
        secret=clock.has_secret_dc,
    )


def _seated(
    context: Context, seats: Sequence[InitiativeEntry], joining: Sequence[Joining]
) -> tuple[tuple[InitiativeEntry, ...], dict[int, Rolled | None]]:
    """The new order, and what each who joins it rolled. A group rolls once."""
    roller, scores, rolls = context.roller(), [], dict[int, Rolled | None]()
    for group, score in joining:
        roll = roll_initiative(context.ruleset, group[0], roller) if score is None else None
        scores.append((group, roll.total if roll else score or 0))
        rolls |= dict.fromkeys((each.id for each in group), roll)
    return seated(context.ruleset, seats, scores), rolls


@Command(
    "initiative start",
    "Roll initiative and start the fight",
    "entrants",
    ("", "Knight 20, Ogre 15, Adept", "Knight 20, all Goblin 10 together", "together"),
    more="With no names, everyone who is alive and onstage rolls. A number after a name is its finished score. "
    "A group that acts together has one score and one turn.",
)
async def start(context: Context, line: EntrantsLine) -> Reply:
    context.permissions.require_gm("start initiative")
    joining = bind_entrants(context, line, context.names.present(context.names.everyone()), regroup=True)
    if not joining:
        raise Refusal("There is nobody to roll initiative for.", example="/character add Knight toughness 6")
    (seats, rolls), clock, old = _seated(context, (), joining), _clock_for(context), context.draft.encounter
    summary, remark = "Initiative starts", ""
    if old:
        summary += " afresh"
        remark = replaced_fight(old, clock.cast, in_thread=context.place.parent is not None)
    reply = _record_turn(context, clock, start_fight(clock, seats, new_id()), summary, rolls=rolls, remark=remark)
    for each in filter(None, (reply, reply.announcement)) if old else ():
        each.buttons = [
            button._replace(label="Put the old fight back") if button.kind is ButtonKind.UNDO else button
            for button in each.buttons
        ]
    return reply


@Command(
    "initiative add",
    "Join the fight, or move in the order",
    "entrants",
    ("Wolf", "Knight 12", "all", ""),
    more="Until someone acts in a round, the highest score is up. So players can enter their own, "
    "and “all” rolls afresh for the round.",
)
async def join(context: Context, line: EntrantsLine) -> Reply | SlowAnswer:
    if context.draft.encounter is None and context.permissions.is_gm:
        return await start.run(context, line)
    fight = _running_fight(context)
    seated_already = {seat.character for seat in fight.seats}
    outside = context.names.present(each for each in context.names.everyone() if each.id not in seated_already)
    own = [each for each in outside if each.owner == context.caller.id]
    joining = bind_entrants(context, line, own or [*filter(context.permissions.controls, outside)], regroup=False)
    if not joining:
        raise Refusal("Nobody of yours is waiting to join. Name who joins.")
    characters = [character for each in joining for character in each.group]
    context.permissions.require_control(characters, "put it in the fight")
    (seats, rolls), clock = _seated(context, fight.seats, joining), _clock_for(context)
    order = TurnOrder(clock, fight)
    after = order.reopen(seats) if await is_untouched(context, fight) else order.reseat(seats)
    return _record_turn(
        context, clock, after, "Into the order: {}", characters, rolls=rolls, new_turn=_is_new_turn(fight, after)
    )


def _is_new_turn(before: Encounter, after: Encounter) -> bool:
    return before.round != after.round or not {*after.acting} <= {*before.acting}


@Command("initiative remove", "Leave the fight", "characters", ("Wolf",), "Who leaves")
async def leave(context: Context, line: NamesLine) -> Reply:
    encounter, leaving = _running_fight(context), context.names.find_list(line.names)
    context.permissions.require_control(leaving, "take it out of the fight")
    if not any(encounter.seat_of(character.id) for character in leaving):
        raise Refusal(f"{leaving[0].name} is not in the order.", example="/status")
    return unseat(context, leaving, "Out of the order: {}")


def unseat(context: Context, leaving: Sequence[Character], summary: str) -> Reply:
    encounter, keys = context.draft.encounter, {each.id for each in leaving}
    if encounter is None or not any(seat.character in keys for seat in encounter.seats):
        return record(
            context, partial(turn_reply, context.ruleset, TurnResult(summary, leaving, None, {}, (), {})), leaving
        )
    clock = _clock_for(context)
    if seats := tuple(seat for seat in encounter.seats if seat.character not in keys):
        after = TurnOrder(clock, encounter).reseat(seats)
        return _record_turn(context, clock, after, summary, leaving, new_turn=_is_new_turn(encounter, after))
    clock.end_fight()
    return _record_turn(context, clock, None, f"{summary}. Initiative ends", leaving)


@Command("initiative end", "End the fight")
async def end(context: Context, line: None) -> Reply:
    context.permissions.require_gm("end initiative")
    encounter, clock = _running_fight(context), _clock_for(context)
    clock.end_fight()
    return _record_turn(context, clock, None, f"Initiative ends in round {encounter.round}")


@Command("next", "End this turn, and announce the next")
async def next_turn(context: Context, line: None) -> Reply:
    encounter, clock = context.draft.encounter, _clock_for(context)
    if encounter is None:
        context.permissions.require_gm("pass a round")
        clock.pass_round()
        return _record_turn(context, clock, None, "A round passes")
    acting = [clock.cast[key] for key in encounter.acting]
    if not any(map(context.permissions.controls, acting)):
        context.permissions.require_control(acting, "end its turn")
    return _record_turn(context, clock, TurnOrder(clock, encounter).next_turn(), "")


def require_turn(context: Context, round_number: int, acting: int, fight_id: int) -> None:
    """For a button that belongs to one turn."""
    fight = context.draft.encounter
    if fight is None or (fight.round, fight.id) != (round_number, fight_id) or acting not in fight.acting:
        raise Refusal("That turn is over already.", example="/status")


@Control(ButtonKind.NEXT)
async def next_clicked(context: Context, round_number: int, acting: int, fight: int = 0) -> Reply | SlowAnswer:
    require_turn(context, round_number, acting, fight)
    return await next_turn.run(context, None)


@Command("initiative delay", "Put off this turn, and act later", "waiting", ("", "Thug 2"))
async def delay(context: Context, line: NamesLine) -> Reply:
    return _step_out(context, line, "delay", "Delaying: {}")


@Command("initiative ready", "Hold an action until something happens", "waiting", ("", "# if the door opens"))
async def ready(context: Context, line: NamesLine) -> Reply:
    return _step_out(context, line, "ready", "Ready to act: {}")


def _step_out(context: Context, line: NamesLine, waiting: Waiting, summary: str) -> Reply:
    fight, cast = _running_fight(context), context.draft.characters
    up = [cast[key] for key in fight.acting]
    named = context.names.find_list(line.names) if line.names else up
    if other := next((each for each in named if each not in up), None):
        raise Refusal(f"It is not {other.name}'s turn, so there is none to put off.", example="/status")
    context.permissions.require_control(named, "put off its turn")
    if len(line.note) > limits.TRIGGER:
        raise Refusal(f"What it waits for can be at most {limits.TRIGGER} characters long.")
    named = [each for each in named if not active_conditions(context.ruleset, each).idle] or named
    require_able(context, named, waiting)
    clock = _clock_for(context)
    after = TurnOrder(clock, fight).step_out({each.id for each in named}, waiting, line.note)
    return _record_turn(context, clock, after, summary, named, exposes=named if line.note else ())


@Command("initiative act", "Take a turn that was delayed or readied", "waiting", ("", "Knight"))
async def act(context: Context, line: NamesLine) -> Reply:
    fight = _running_fight(context)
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
    clock = _clock_for(context)
    after = TurnOrder(clock, fight).step_in([each.id for each in named])
    return _record_turn(context, clock, after, "Acting now: {}", named)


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


@Command("initiative show", "Show the tracker, and bring the table's back if it has been deleted")
async def show(context: Context, line: None) -> Reply:
    _running_fight(context)
    return _own_copy(context)


def _own_copy(context: Context) -> Reply:
    reply = tracker_reply(context.ruleset, context.draft.before, context.viewer, private=True)
    reply.revives_tracker = True
    return reply


@Control(ButtonKind.TRACKER)
async def tracker_clicked(context: Context, fight_id: int, showing: int) -> Reply:
    campaign = context.draft.before
    if campaign.encounter is None or campaign.encounter.id != fight_id:
        reply = closed_tracker(context.ruleset, campaign, None)
    elif showing == Showing.PUBLIC:
        reply = tracker_reply(context.ruleset, campaign)
    else:
        reply = _own_copy(context)
    reply.private, reply.turns_page = showing != Showing.PUBLIC, showing != Showing.OPEN
    return reply
