"""`/initiative` and `/next`."""

from collections.abc import Mapping
from dataclasses import replace

from bot.dice.source import d20
from bot.game import names
from bot.game.session import PARSER, Session
from bot.replies.characters import names_of
from bot.replies.reply import Action, Button, Reply
from bot.replies.text import Line, italic
from bot.replies.turns import event_lines, order_lines, turn_reply
from bot.rules.campaign import Encounter
from bot.rules.character import Character
from bot.rules.turns import Checked, Clock, seated
from bot.storage.records import new_id
from grammar.nodes import Run
from grammar.refusal import Refusal
from grammar.spans import Span

Entrants = list[tuple[Character, int | None]]  # with the score, if it was entered


def _clock(session: Session) -> Clock:
    return Clock(session.table.system, session.table.characters, session.dice)


def _running(session: Session) -> Encounter:
    if session.table.encounter is None:
        raise Refusal("No initiative is running.", example="/initiative start")
    return session.table.encounter


def _record(
    session: Session,
    clock: Clock,
    encounter: Encounter | None,
    summary: str,
    *,
    faces: Mapping[int, int | None] | None = None,
    new_turn: bool = True,
) -> Reply:
    """Save what the clock did, and announce the turn. With `faces`, show the order too."""
    table = session.table
    for character in clock.cast.values():
        table.put(character)
    table.encounter = encounter
    subjects = [event.character for event in clock.events if isinstance(event, Checked)]
    subjects += [clock.cast[seat.character] for seat in encounter.seats] if encounter and faces else []

    def build(full: bool) -> Reply:
        lines = event_lines(clock.events, full)
        if encounter is None:
            return Reply(summary, lines)
        opening: list[Line] = [[italic(summary)]] if summary else []
        opening += order_lines(encounter, clock.cast, faces, full) if faces else []
        reply = turn_reply(
            table.system,
            encounter,
            clock.cast,
            opening + lines,
            new_turn=new_turn,
        )
        reply.buttons.append(
            Button("Next turn", Action.NEXT, (encounter.round, encounter.turn, encounter.id), primary=True)
        )
        return reply

    logged = summary or (f"Round {encounter.round}: {clock.cast[encounter.turn].name}'s turn" if encounter else "")
    typed_secret = any(face is None and clock.cast[key].hidden for key, face in (faces or {}).items())
    return session.record(build, logged, [each for each in subjects if each.hidden], typed_secret=typed_secret)


def _score(rest: Run) -> int | None:
    words = [word for word in rest.words if not word.spells(":")]
    if words[1:] or (words and not words[0].text[-1:].isdigit()):
        raise names.StillTheName
    return PARSER.score(rest.at)


def _entrants(session: Session, run: Run) -> Entrants:
    entrants: dict[int, tuple[Character, int | None]] = {}
    for piece in names.listed_pieces(run):
        name, score = names.split_name(session.table, piece, _score)
        for character in names.find_several(session.table, name, in_fight=True):
            if character.id in entrants and name.key in session.table.names and score is None:
                raise Refusal(f"{character.name} is named twice. Name each character once.", at=name.at)
            entrants[character.id] = character, score
    return list(entrants.values())


def _rolled(session: Session, entrants: Entrants) -> tuple[list[tuple[Character, int]], dict[int, int | None]]:
    faces = {character.id: d20(session.dice) if score is None else None for character, score in entrants}
    scores = [
        (each, (faces[each.id] or 0) + each.sheet.initiative if score is None else score) for each, score in entrants
    ]
    return scores, faces


async def start(session: Session, text: Span) -> Reply:
    session.require_gm("start initiative")
    table = session.table
    entrants = _entrants(session, PARSER.run(text))
    entrants = entrants or [(each, None) for each in names.present(table, list(table.characters.values()))]
    if not entrants:
        raise Refusal("There is nobody to roll initiative for.", example="/character add Knight toughness 6")
    scores, faces = _rolled(session, entrants)
    clock = _clock(session)
    summary = "Initiative starts afresh" if table.encounter else "Initiative starts"
    return _record(session, clock, replace(clock.start(seated((), scores)), id=new_id()), summary, faces=faces)


async def join(session: Session, text: Span) -> Reply:
    table, run = session.table, PARSER.run(text)
    if table.encounter is None and session.is_gm:
        return await start(session, text)
    encounter = _running(session)
    entrants = _entrants(session, run)
    if not run:
        seats = {seat.character for seat in encounter.seats}
        outside = names.present(table, [each for each in table.characters.values() if each.id not in seats])
        own = [each for each in outside if each.owner == session.caller.id]
        entrants = [(each, None) for each in own or filter(session.controls, outside)]
    if not entrants:
        raise Refusal("Nobody of yours is waiting to join. Name who joins.")
    session.require_control((character for character, _ in entrants), "put it in the fight")
    scores, faces = _rolled(session, entrants)
    clock = _clock(session)
    after = clock.reseat(encounter, seated(encounter.seats, scores))
    summary = f"Into the order: {names_of(character for character, _ in entrants)}"
    return _record(session, clock, after, summary, faces=faces, new_turn=encounter.turn in faces)


async def leave(session: Session, text: Span) -> Reply:
    encounter = _running(session)
    leaving = names.find_list(session.table, PARSER.run(text))
    session.require_control(leaving, "take it out of the fight")
    if not any(encounter.seat_of(character.id) for character in leaving):
        raise Refusal(f"{leaving[0].name} is not in the order.", example="/status")
    summary = f"Out of the order: {names_of(leaving)}"
    return unseat(session, {character.id for character in leaving}, summary)


def unseat(session: Session, leaving: set[int], summary: str) -> Reply:
    encounter = session.table.encounter
    if encounter is None or not any(seat.character in leaving for seat in encounter.seats):
        return session.record(lambda full: Reply(summary), summary)
    clock = _clock(session)
    after = clock.reseat(encounter, tuple(seat for seat in encounter.seats if seat.character not in leaving))
    return _record(
        session, clock, after, summary if after else f"{summary}. Initiative ends", new_turn=encounter.turn in leaving
    )


async def end(session: Session, text: Span) -> Reply:
    session.require_gm("end initiative")
    encounter, clock = _running(session), _clock(session)
    clock.forget_turns()
    return _record(session, clock, None, f"Initiative ends in round {encounter.round}")


async def next_turn(session: Session, text: Span | None = None) -> Reply:
    encounter, clock = session.table.encounter, _clock(session)
    if encounter is None:
        session.require_gm("pass a round")
        clock.pass_round()
        return _record(session, clock, None, "A round passes")
    session.require_control([clock.cast[encounter.turn]], "end its turn")
    return _record(session, clock, clock.next_turn(encounter), "")


async def next_clicked(session: Session, round_number: int, acting: int, fight: int = 0) -> Reply:
    encounter = session.table.encounter
    if encounter is None or (encounter.round, encounter.turn, encounter.id) != (round_number, acting, fight):
        raise Refusal("That turn is over already.", example="/status")
    return await next_turn(session)
