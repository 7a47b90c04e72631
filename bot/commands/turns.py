"""`/initiative` and `/next`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from bot.game.acting import is_untouched
from bot.game.catalog import Command, Control, Group
from bot.game.context import Context
from bot.game.entrants import Joining, bind_entrants
from bot.game.open_rolls import leave_owed, offer_chances, roll_buttons
from bot.game.recording import record
from bot.game.request import SlowAnswer
from bot.replies.reply import ButtonKind, Reply
from bot.replies.turn_buttons import turn_buttons
from bot.replies.turns import TurnResult, replaced_fight, subject_of, turn_reply
from bot.replies.viewer import TABLE, Viewer
from bot.rules.characters import Character
from bot.rules.checks import Rolled
from bot.rules.clock import CheckOwed, Clock
from bot.rules.pending import Hit, PendingRoll, RerollOffer
from bot.rules.recovery import RecoveryCheck
from bot.rules.rerolls import chance_after
from bot.rules.state import Encounter, InitiativeEntry
from bot.rules.turns import TurnOrder, roll_initiative, seated, start_fight
from bot.storage.records import new_id
from grammar.refusal import Refusal
from grammar.syntax import EntrantsLine, NamesLine

GROUP = Group(
    "initiative",
    "Run the order of turns",
    lambda context: "show" if context.draft.encounter else "start",
    elsewhere=(("roll( .*)?", r"/initiative start\1"), ("set (.*)", r"/initiative add \1"), ("next", "/next")),
)


def clock_for(context: Context) -> Clock:
    return Clock(context.ruleset, context.draft.characters, context.roller(), context.waits_for_player)


def running_fight(context: Context) -> Encounter:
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
        leave_owed(context, ((each.character, each.task, None) for each in due)),
        offer_chances(context, (chance_after(context.ruleset, each.before, each.task, [each.roll]) for each in checks)),
    )


def record_turn(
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
    (seats, rolls), clock, old = _seated(context, (), joining), clock_for(context), context.draft.encounter
    summary, remark = "Initiative starts", ""
    if old:
        summary += " afresh"
        remark = replaced_fight(old, clock.cast, in_thread=context.place.parent is not None)
    reply = record_turn(context, clock, start_fight(clock, seats, new_id()), summary, rolls=rolls, remark=remark)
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
    fight = running_fight(context)
    seated_already = {seat.character for seat in fight.seats}
    outside = context.names.present(each for each in context.names.everyone() if each.id not in seated_already)
    own = [each for each in outside if each.owner == context.caller.id]
    joining = bind_entrants(context, line, own or [*filter(context.permissions.controls, outside)], regroup=False)
    if not joining:
        raise Refusal("Nobody of yours is waiting to join. Name who joins.")
    characters = [character for each in joining for character in each.group]
    context.permissions.require_control(characters, "put it in the fight")
    (seats, rolls), clock = _seated(context, fight.seats, joining), clock_for(context)
    order = TurnOrder(clock, fight)
    after = order.reopen(seats) if await is_untouched(context, fight) else order.reseat(seats)
    return record_turn(
        context, clock, after, "Into the order: {}", characters, rolls=rolls, new_turn=_is_new_turn(fight, after)
    )


def _is_new_turn(before: Encounter, after: Encounter) -> bool:
    return before.round != after.round or not {*after.acting} <= {*before.acting}


@Command("initiative remove", "Leave the fight", "characters", ("Wolf",), "Who leaves")
async def leave(context: Context, line: NamesLine) -> Reply:
    encounter, leaving = running_fight(context), context.names.find_list(line.names)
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
    clock = clock_for(context)
    if seats := tuple(seat for seat in encounter.seats if seat.character not in keys):
        after = TurnOrder(clock, encounter).reseat(seats)
        return record_turn(context, clock, after, summary, leaving, new_turn=_is_new_turn(encounter, after))
    clock.end_fight()
    return record_turn(context, clock, None, f"{summary}. Initiative ends", leaving)


@Command("initiative end", "End the fight")
async def end(context: Context, line: None) -> Reply:
    context.permissions.require_gm("end initiative")
    encounter, clock = running_fight(context), clock_for(context)
    clock.end_fight()
    return record_turn(context, clock, None, f"Initiative ends in round {encounter.round}")


@Command("next", "End this turn, and announce the next")
async def next_turn(context: Context, line: None) -> Reply:
    encounter, clock = context.draft.encounter, clock_for(context)
    if encounter is None:
        context.permissions.require_gm("pass a round")
        clock.pass_round()
        return record_turn(context, clock, None, "A round passes")
    acting = [clock.cast[key] for key in encounter.acting]
    if not any(map(context.permissions.controls, acting)):
        context.permissions.require_control(acting, "end its turn")
    return record_turn(context, clock, TurnOrder(clock, encounter).next_turn(), "")


def require_turn(context: Context, round_number: int, acting: int, fight_id: int) -> None:
    """For a button that belongs to one turn."""
    fight = context.draft.encounter
    if fight is None or (fight.round, fight.id) != (round_number, fight_id) or acting not in fight.acting:
        raise Refusal("That turn is over already.", example="/status")


@Control(ButtonKind.NEXT)
async def next_clicked(context: Context, round_number: int, acting: int, fight: int = 0) -> Reply | SlowAnswer:
    require_turn(context, round_number, acting, fight)
    return await next_turn.run(context, None)
