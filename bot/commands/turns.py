"""`/initiative` and `/next`."""

from collections.abc import Mapping, Sequence
from functools import partial

from bot.game.catalog import Command, Control, Group
from bot.game.context import Context
from bot.game.open_rolls import leave_owed, offer_chances, roll_buttons
from bot.game.recording import record
from bot.game.request import SlowAnswer
from bot.replies.reply import ButtonKind, Reply
from bot.replies.turns import TurnResult, subject_of, turn_reply
from bot.replies.viewer import TABLE, Viewer
from bot.rules import limits
from bot.rules.characters import Character
from bot.rules.checks import Rolled
from bot.rules.clock import CheckOwed, Clock, roll_initiative, seated
from bot.rules.recovery import RecoveryCheck
from bot.rules.second_chances import chance_after
from bot.rules.state import Encounter
from bot.storage.records import new_id
from grammar.phrases import Phrase
from grammar.refusal import Refusal
from grammar.syntax import Entrant, NamesLine

GROUP = Group("initiative", "Run the order of turns", "start")
Joining = list[tuple[Character, int | None]]  # with the score, if it was entered


def _clock(context: Context) -> Clock:
    return Clock(context.ruleset, context.draft.characters, context.roller(), context.waits_for_player)


def _running(context: Context) -> Encounter:
    if context.draft.encounter is None:
        raise Refusal("No initiative is running.", example="/initiative start")
    return context.draft.encounter


def _record(
    context: Context,
    clock: Clock,
    encounter: Encounter | None,
    summary: str,
    named: Sequence[Character] = (),
    *,
    rolls: Mapping[int, Rolled | None] | None = None,
    new_turn: bool = True,
) -> Reply:
    """Save what the clock did, and announce the turn. With `rolls`, show the order too."""
    draft, ruleset, rolls = context.draft, context.ruleset, rolls or {}
    for character in clock.cast.values():
        draft.put(character)
    draft.encounter = encounter
    waiting = {(each.target, each.task) for each in draft.open_rolls.owed}
    due = [
        each for each in clock.events if isinstance(each, CheckOwed) and (each.character.id, each.task) not in waiting
    ]
    owed = leave_owed(context, ((each.character, each.task, None) for each in due))
    checks = [each for each in clock.events if isinstance(each, RecoveryCheck)]
    chances = offer_chances(
        context,
        (chance_after(ruleset, each.before, each.task, [each.roll]) for each in checks),
    )
    result = TurnResult(summary, named, encounter, clock.cast, clock.events, rolls, new_turn)

    def render(viewer: Viewer) -> Reply:
        reply = turn_reply(ruleset, result, viewer)
        reply.buttons += roll_buttons(context, owed, chances, viewer)
        return reply

    shown = [subject_of(event) for event in clock.events]
    shown += (
        [
            clock.cast[seat.character]
            for seat in encounter.seats
            if rolls or seat.character == encounter.turn or not TABLE.knows(clock.cast[seat.character])
        ]
        if encounter
        else []
    )
    exposes = [clock.cast[key] for key, roll in rolls.items() if roll is None]
    return record(
        context,
        render,
        named,
        shown=[each for each in shown if each.hidden],
        exposes=exposes,
        secret=any(each.dc_is_secret for each in checks),
    )


def _score_follows(context: Context, rest: Phrase, after_name: bool) -> bool:
    return rest.words[0].is_number


def _joining(context: Context, entrants: Sequence[Entrant]) -> Joining:
    roster, found = context.names, dict[int, tuple[Character, int | None]]()
    roster.check_groups(each.name for each in entrants)
    for entrant in entrants:
        if abs(entrant.number or 0) > limits.STAT:
            raise Refusal(f"An initiative can be at most {limits.STAT:,} in size.")
        for character in roster.find_several(entrant.name, in_fight=True):
            if character.id in found and roster.exactly(entrant.name.text) and entrant.number is None:
                raise Refusal(f"{character.name} is named twice. Name each character once.", at=entrant.name.at)
            found[character.id] = character, entrant.number
    return list(found.values())


def _rolled(context: Context, joining: Joining) -> tuple[list[tuple[Character, int]], dict[int, Rolled | None]]:
    roller = context.roller()
    rolls = {
        each.id: roll_initiative(context.ruleset, each, roller) if score is None else None for each, score in joining
    }
    return [(each, roll.total if (roll := rolls[each.id]) else score or 0) for each, score in joining], rolls


@Command(
    "initiative start",
    "Roll initiative and start the fight",
    "entrants",
    ("", "Knight 20, Ogre 15, Adept"),
    more="With no names, everyone who is alive and onstage rolls. A number after a name is its finished score.",
    follows=_score_follows,
)
async def start(context: Context, entrants: tuple[Entrant, ...]) -> Reply:
    context.permissions.require_gm("start initiative")
    joining = _joining(context, entrants) or [(each, None) for each in context.names.present(context.names.everyone())]
    if not joining:
        raise Refusal("There is nobody to roll initiative for.", example="/character add Knight toughness 6")
    (scores, rolls), clock = _rolled(context, joining), _clock(context)
    summary = "Initiative starts afresh" if context.draft.encounter else "Initiative starts"
    return _record(context, clock, clock.start(seated((), scores), new_id()), summary, rolls=rolls)


@Command(
    "initiative add",
    "Join the fight, or move in the order",
    "entrants",
    ("Wolf", "Knight 12", ""),
    follows=_score_follows,
)
async def join(context: Context, entrants: tuple[Entrant, ...]) -> Reply | SlowAnswer:
    if context.draft.encounter is None and context.permissions.is_gm:
        return await start.run(context, entrants)
    encounter, joining = _running(context), _joining(context, entrants)
    if not entrants:
        outside = context.names.present(each for each in context.names.everyone() if not encounter.seat_of(each.id))
        own = [each for each in outside if each.owner == context.caller.id]
        joining = [(each, None) for each in own or filter(context.permissions.controls, outside)]
    if not joining:
        raise Refusal("Nobody of yours is waiting to join. Name who joins.")
    characters = [character for character, _ in joining]
    context.permissions.require_control(characters, "put it in the fight")
    (scores, rolls), clock = _rolled(context, joining), _clock(context)
    after = clock.reseat(encounter, seated(encounter.seats, scores))
    return _record(
        context, clock, after, "Into the order: {}", characters, rolls=rolls, new_turn=encounter.turn in rolls
    )


@Command("initiative remove", "Leave the fight", "characters", ("Wolf",), "Who leaves")
async def leave(context: Context, line: NamesLine) -> Reply:
    encounter, leaving = _running(context), context.names.find_list(line.names)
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
    clock = _clock(context)
    after = clock.reseat(encounter, tuple(seat for seat in encounter.seats if seat.character not in keys))
    return _record(
        context,
        clock,
        after,
        summary if after else f"{summary}. Initiative ends",
        leaving,
        new_turn=encounter.turn in keys,
    )


@Command("initiative end", "End the fight")
async def end(context: Context, line: None) -> Reply:
    context.permissions.require_gm("end initiative")
    encounter, clock = _running(context), _clock(context)
    clock.end_fight()
    return _record(context, clock, None, f"Initiative ends in round {encounter.round}")


@Command("next", "End this turn, and announce the next")
async def next_turn(context: Context, line: None) -> Reply:
    encounter, clock = context.draft.encounter, _clock(context)
    if encounter is None:
        context.permissions.require_gm("pass a round")
        clock.pass_round()
        return _record(context, clock, None, "A round passes")
    context.permissions.require_control([clock.cast[encounter.turn]], "end its turn")
    return _record(context, clock, clock.next_turn(encounter), "")


@Control(ButtonKind.NEXT)
async def next_clicked(context: Context, round_number: int, acting: int, fight: int = 0) -> Reply | SlowAnswer:
    encounter = context.draft.encounter
    if encounter is None or (encounter.round, encounter.turn, encounter.id) != (round_number, acting, fight):
        raise Refusal("That turn is over already.", example="/status")
    return await next_turn.run(context, None)
