"""The order of turns in a campaign file, where characters go by name."""

from collections.abc import Callable, Mapping

from bot.formats.file_models import FileInitiative, FileSeat
from bot.rules.state import Encounter, InitiativeEntry
from grammar.refusal import Refusal


def written_fight(fight: Encounter, names: Mapping[int, str]) -> FileInitiative:
    order = [
        FileSeat(
            character=names[seat.character],
            score=seat.score,
            bonus=seat.bonus,
            joined=seat.joined,
            waiting=seat.waiting,
            trigger=seat.trigger,
            stage=fight.stages.get(seat.character),
            overtaken=seat.character in fight.overtaken,
        )
        for seat in fight.seats
    ]
    return FileInitiative(round=fight.round, turn=names[fight.turn], order=order, reached=fight.reached)


def read_fight(fight: FileInitiative, id_of: Callable[[str], int]) -> Encounter:
    order = {id_of(each.character): each for each in fight.order}
    seats = [
        InitiativeEntry(key, each.score, each.bonus, each.joined, each.waiting, each.trigger)
        for key, each in order.items()
    ]
    turn = id_of(fight.turn)
    if len(order) < len(fight.order) or turn not in order or order[turn].waiting:
        raise Refusal("The file's initiative must give each character one place, and the turn to one of them.")
    now = next(seat.place for seat in seats if seat.character == turn)
    return Encounter(
        tuple(sorted(seats, key=lambda seat: seat.place)),
        fight.round,
        turn,
        reached=fight.reached if fight.reached and fight.reached > now else None,
        overtaken=tuple(key for key, each in order.items() if each.overtaken),
        stages={key: each.stage for key, each in order.items() if each.stage},
    )
