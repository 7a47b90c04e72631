"""The buttons with which a turn is played."""

from collections.abc import Mapping
from enum import IntEnum

from bot.replies.reply import Button, ButtonKind
from bot.replies.viewer import Viewer
from bot.rules.active_conditions import active_conditions
from bot.rules.characters import Character
from bot.rules.rerolls import points_of
from bot.rules.ruleset import Ruleset
from bot.rules.state import Encounter
from bot.rules.turns import by_turn

UNOPENED = -1
_WAITING_SHOWN = 5


class Purpose(IntEnum):
    """What a picker is for. Old messages keep these numbers."""

    ATTACK = 0
    OTHER = 1
    MARK = 2
    HEAL = 3
    CONDITION = 4
    SAVE = 5
    END = 6
    CAST = 7


class Showing(IntEnum):
    """What a tracker's button does. Old messages keep these numbers."""

    PUBLIC = 0  # refreshes the table's
    PRIVATE = 1  # refreshes a private copy
    OPEN = 2  # opens a private copy


def next_button(fight: Encounter) -> Button:
    return Button("Next turn", ButtonKind.NEXT, (fight.round, fight.turn, fight.id), primary=True)


def pick_button(label: str, purpose: Purpose, *chosen: int) -> Button:
    return Button(label, ButtonKind.PICK, (purpose, UNOPENED, 1, *chosen))


def attack_buttons(ruleset: Ruleset, fight: Encounter, cast: Mapping[int, Character]) -> list[Button]:
    """For the hidden, no button depends on the sheet, or it would tell. They cast from Other."""
    up = [cast[key] for key in fight.acting]
    able = [each for each in up if not active_conditions(ruleset, each).idle]
    wanted = {
        Purpose.ATTACK: any(each.sheet.weapons or each.hidden for each in able),
        Purpose.CAST: ruleset.spells and any(each.sheet.casts_spells and not each.hidden for each in able),
        Purpose.OTHER: able or (ruleset.rerolls and any(each.hidden or points_of(ruleset, each) for each in up)),
    }
    turn = (fight.round, fight.turn, fight.id)
    return [
        Button(purpose.name.title(), ButtonKind.TURN, (*turn, purpose), primary=purpose != Purpose.OTHER)
        for purpose in filter(wanted.get, wanted)
    ]


def step_in_buttons(fight: Encounter, cast: Mapping[int, Character], viewer: Viewer) -> list[Button]:
    waiting = by_turn(seat for seat in fight.seats if seat.waiting and viewer.knows(cast[seat.character]))
    groups = [[cast[seat.character] for seat in seats] for seats in waiting.values()]
    return [
        Button(f"Act now: {viewer.names(group)}", ButtonKind.STEP_IN, (fight.id, group[0].id))
        for group in groups[:_WAITING_SHOWN]
    ]


def turn_buttons(ruleset: Ruleset, fight: Encounter, cast: Mapping[int, Character], viewer: Viewer) -> list[Button]:
    return [
        *attack_buttons(ruleset, fight, cast),
        next_button(fight),
        *step_in_buttons(fight, cast, viewer),
        Button("Tracker", ButtonKind.TRACKER, (fight.id, Showing.OPEN)),
    ]
