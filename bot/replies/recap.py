"""What a player has missed, and what the table needs from them."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from bot.replies.characters import brief_state
from bot.replies.history import entry_lines
from bot.replies.reply import Reply, Tone
from bot.replies.text import Line, bold, code, counted, italic
from bot.replies.turns import turn_title
from bot.replies.viewer import Viewer
from bot.rules.characters import Character
from bot.rules.ruleset import Ruleset
from bot.rules.tasks import Owed
from bot.storage.entries import Entry
from bot.storage.records import Snapshot

_STATES_SHOWN = 10


class Recap(NamedTuple):
    since: str  # "turn", "command", or nothing for a newcomer
    entries: Sequence[Entry]  # oldest first
    has_more: bool
    mine: Sequence[Character]
    owed: Sequence[Owed]  # by those characters


def recap_reply(ruleset: Ruleset, campaign: Snapshot, recap: Recap, viewer: Viewer) -> Reply:
    cast, debts = campaign.characters, Counter(each.target for each in recap.owed)
    lines: list[Line] = [
        [bold(f"{cast[key].name} owes {counted(count, 'roll')}."), " Roll with ", code("/save"), "."]
        for key, count in debts.items()
    ]
    if campaign.encounter:
        lines.append([f"{turn_title(campaign.encounter, cast, viewer)}."])
    lines += [[bold(each.name), f" {brief_state(ruleset, each, viewer)}"] for each in recap.mine[:_STATES_SHOWN]]
    others = [cast[key] for key in dict.fromkeys(each.target for each in campaign.open_rolls.owed) if key not in debts]
    if viewer.known(others):
        lines.append([f"Waiting for {viewer.names(others)} to roll."])
    lines.append([bold(f"Since your last {recap.since}" if recap.since else "Lately")])
    if recap.has_more:
        lines.append([italic("Earlier entries are in /log.")])
    lines += entry_lines(recap.entries, cast, viewer) or [["Nothing has happened."]]
    data = {
        "entries": [{"number": each.number, "summary": viewer.summary(each, cast)} for each in recap.entries],
        "owed": [cast[each.target].name for each in recap.owed],
    }
    return Reply("Recap", lines, Tone.HARM if debts else Tone.PLAIN, data, private=True)
