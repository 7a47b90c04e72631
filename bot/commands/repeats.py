"""The Attack again button."""

from bot.game.catalog import Control
from bot.game.context import Context
from bot.game.request import LineToPlay
from bot.game.taps import act_once
from bot.replies.reply import ButtonKind, Reply
from grammar.refusal import Refusal


@Control(ButtonKind.REPEAT)
async def repeat(context: Context, number: int, stamp: int) -> LineToPlay:
    entry = await context.store.entry(context.draft.id, number)
    if entry is None or entry.account.repeat is None or entry.account.stamp != stamp:
        raise Refusal("That is too old: it has left the log.")
    if entry.user != context.caller.id:  # the line may be secret, and "my" character is another to someone else
        context.permissions.require_gm("repeat someone else's attack")
    await act_once(context, (stamp,), number)

    def if_the_same_fighters(reply: Reply) -> Reply:
        if context.draft.entry and not {*context.draft.entry.account.subjects} <= {*entry.account.subjects}:
            raise Refusal("A name in that attack now means another character. Please type it again.", example="")
        return reply

    return LineToPlay(f"/attack {entry.account.repeat}", if_the_same_fighters)
