"""The tracker: one message that shows the fight as it stands, and its last words."""

from collections.abc import Collection, Sequence

from bot.replies.characters import brief_state
from bot.replies.reply import Button, ButtonKind, Reply
from bot.replies.text import Line, bold, clipped, code, counted, italic, name_list, small, struck
from bot.replies.turn_buttons import Purpose, Showing, attack_buttons, next_button, pick_button, step_in_buttons
from bot.replies.turns import turn_title
from bot.replies.viewer import TABLE, Viewer
from bot.rules.active_conditions import has_fallen
from bot.rules.characters import Character
from bot.rules.naming import stem_of
from bot.rules.ruleset import Ruleset
from bot.rules.state import Encounter, InitiativeEntry
from bot.rules.turns import by_turn
from bot.storage.records import Snapshot

_ROWS, _ROWS_BEHIND = 24, 4
_STATE_SIZE = 140
_WAITING = {"delay": "delaying", "ready": "ready"}
CANNOT_EDIT = small("I need View Channel and Send Messages here to keep this current. Refresh works without them.")


def tracker_reply(ruleset: Ruleset, campaign: Snapshot, viewer: Viewer = TABLE, *, private: bool = False) -> Reply:
    fight, cast = campaign.encounter, campaign.characters
    assert fight
    rows, owing = _Rows(ruleset, campaign, viewer.among(cast)), {each.target for each in campaign.open_rolls.owed}
    turns = by_turn(seat for seat in fight.seats if viewer.knows(cast[seat.character]))
    now = fight.now
    # A long order is shown from just before whoever is up.
    first = max(0, min(sum(place < now for place in turns) - _ROWS_BEHIND, len(turns) - _ROWS))
    lines: list[Line] = []
    shown = 0
    for place, seats in list(turns.items())[first:]:
        if len(lines) >= _ROWS:
            break
        lines += rows.of_turn(seats, is_up=place == now)
        shown += 1
    if shown < len(turns):
        lines.append(small(f"{counted(len(turns) - shown, 'more turn')}: see /status."))
    seated = {seat.character for seat in fight.seats}
    outside = [each for key, each in cast.items() if key not in seated and _matters(ruleset, each, owing)]
    lines += rows.of_outsiders(viewer.known(outside))
    refresh = Button("Refresh", ButtonKind.TRACKER, (fight.id, Showing.PRIVATE if private else Showing.PUBLIC))
    buttons = [*attack_buttons(ruleset, fight, cast), next_button(fight), refresh]
    buttons += [
        pick_button(purpose.name.title(), purpose) for purpose in (Purpose.MARK, Purpose.HEAL, Purpose.CONDITION)
    ]
    buttons += [pick_button("Roll a save", Purpose.SAVE)] * bool(viewer.known(cast[key] for key in owing))
    buttons += step_in_buttons(fight, cast, viewer)
    buttons.append(pick_button("End fight", Purpose.END, fight.id))
    title = f"Tracker · {turn_title(fight, cast, viewer)}"
    return Reply(title, lines, buttons=buttons, private=private, campaign=campaign.id)


def _matters(ruleset: Ruleset, character: Character, owing: Collection[int]) -> bool:
    """Whether someone outside the order seems to be part of this fight."""
    is_hurt = character.is_affected and not character.offstage and not has_fallen(ruleset, character)
    return is_hurt or character.id in owing


class _Rows:
    def __init__(self, ruleset: Ruleset, campaign: Snapshot, viewer: Viewer) -> None:
        self._ruleset, self._cast, self._viewer = ruleset, campaign.characters, viewer
        self._owed = [each.target for each in campaign.open_rolls.owed]

    def of_turn(self, seats: Sequence[InitiativeEntry], *, is_up: bool) -> list[Line]:
        """Members of a group who stand alike share a row."""
        alike: dict[tuple[str, str, bool], list[Character]] = {}
        for seat in seats:
            character = self._cast[seat.character]
            key = stem_of(character.name), self._state(character, seat), has_fallen(self._ruleset, character)
            alike.setdefault(key, []).append(character)
        is_seen = all(self._viewer.sees(self._cast[seat.character]) for seat in seats)
        lines: list[Line] = []
        for (_, state, fallen), group in sorted(alike.items(), key=lambda row: row[0][2])[:_ROWS]:
            name = self._viewer.names(group)
            lead: Line = ["↳ "] if lines else ["▶ " * is_up, code(seats[0].score if is_seen else "?"), " "]
            lines.append([*lead, struck(name) if fallen else bold(name), f" · {state}" * bool(state)])
        return lines

    def of_outsiders(self, characters: Sequence[Character]) -> list[Line]:
        states = [f"{each.name} ({self._state(each, None)})" for each in characters[:_ROWS_BEHIND]]
        more = f", and {len(characters) - len(states)} more" * (len(characters) > len(states))
        return [small(f"Not in the order: {', '.join(states)}{more}.")] if states else []

    def _state(self, character: Character, seat: InitiativeEntry | None) -> str:
        notes = (
            [clipped(brief_state(self._ruleset, character, self._viewer), _STATE_SIZE)] if character.is_affected else []
        )
        if seat and seat.waiting:
            trigger = f": {seat.trigger}" if seat.trigger and self._viewer.sees(character) else ""
            notes.append(_WAITING[seat.waiting] + trigger)
        if owed := self._owed.count(character.id):
            notes.append(f"🎲 owes {counted(owed, 'roll')}")
        return " · ".join(notes)


def closed_tracker(ruleset: Ruleset, campaign: Snapshot, fight: Encounter | None) -> Reply:
    """`fight` is how it stood at the last, if that is known."""
    if fight is None:
        return Reply("This fight is over", [[italic("/log shows how it went.")]])
    seated = {seat.character for seat in fight.seats}
    cast = TABLE.known(each for each in campaign.characters.values() if each.id in seated)
    lines: list[Line] = []
    for label, fallen in (("Fell", True), ("Still standing", False)):
        if names := name_list((each.name for each in cast if has_fallen(ruleset, each) == fallen), most=12):
            lines.append([bold(f"{label}:"), f" {names}."])
    return Reply(f"The fight is over, after {counted(fight.round, 'round')}", lines)
