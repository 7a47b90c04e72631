"""The one Roll button on a check, or an attack, that waits for several players.

A check's message fills in from the log. An attack's save has a reply of its own, which tells of the damage.
"""

from collections.abc import Sequence
from dataclasses import replace

from bot.commands.rerolls import reroll_clicked
from bot.commands.saves import save_clicked
from bot.game.catalog import Control
from bot.game.context import Context
from bot.game.open_rolls import roll_buttons, roll_call
from bot.replies.reply import ButtonKind, Reply
from bot.replies.viewer import TABLE
from bot.rules.pending import PendingRoll
from bot.storage.entries import LoggedCheck
from grammar.refusal import Refusal

_ENTRIES_SEARCHED = 500


@Control(ButtonKind.CALL)
async def call_clicked(context: Context, number: int, stamp: int, *chance: int) -> Reply:
    """With a `chance`, it is the button that spends a point on a failure."""
    draft = context.draft
    checks = await _checks_since(context, number, stamp)
    waiting = [each for each in draft.open_rolls.owed if each.batch == stamp]
    mine = [each for each in waiting if draft.characters[each.target].owner == context.caller.id]
    if chance or mine:
        made = await (reroll_clicked.run(context, *chance) if chance else save_clicked.run(context, mine[0].id))
        assert isinstance(made, Reply)
        # A hidden character's roll needs its own reply, with Details.
        if not (checks and context.checks and TABLE.sees(draft.characters[context.checks[0].character])):
            return made
    elif waiting and (context.permissions.is_named_gm or not _plays_in(context, checks, stamp)):
        return _roll_for_others(context, waiting)
    elif not checks:
        raise Refusal("Those rolls have been made already, or taken back.", example="/status")
    # A second tap only brings the message up to date, since rolls may have been typed or undone meanwhile.
    return replace(roll_call(context, [*checks, *context.checks], (number, stamp)), turns_page=True)


async def _checks_since(context: Context, number: int, stamp: int) -> list[LoggedCheck]:
    """Oldest first, from the call on. None for an attack, or a call that is undone or too far back to follow."""
    count = context.draft.before.last_entry - number + 1
    if not 0 < count <= _ENTRIES_SEARCHED:
        return []
    entries = await context.latest_entries(count)
    if not any(each.account.stamp == stamp and each.account.checks and not each.undone for each in entries):
        return []
    return [check for each in reversed(entries) if not each.undone for check in each.account.checks]


def _plays_in(context: Context, checks: Sequence[LoggedCheck], stamp: int) -> bool:
    called = (context.draft.characters.get(each.character) for each in checks if each.answers == stamp)
    return any(each and each.owner == context.caller.id for each in called)


def _roll_for_others(context: Context, waiting: Sequence[PendingRoll]) -> Reply:
    """A GM's tap must not take a player's roll by accident, so it asks whose."""
    if not context.permissions.is_gm:
        raise Refusal("None of those rolls is yours.", example="")
    buttons = roll_buttons(context, waiting, (), context.viewer, named=True)
    return Reply("None of those rolls is yours", [["You can roll for a player:"]], buttons=buttons, private=True)
