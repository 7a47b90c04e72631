"""`/forget`."""

from bot.game.catalog import Command
from bot.game.context import Context
from bot.game.forgetting import forget_everywhere
from bot.game.request import RunJob, SlowAnswer
from bot.replies.campaigns import forgotten_reply
from bot.storage.database import StorageError
from grammar.refusal import Choice, Refusal

_WARNING = (
    "This removes your user id from every campaign in every server, and cannot be undone. Your characters stay, "
    "with no owner, and your macros and library go. A campaign whose only GM you are becomes open to all, "
    "hidden sheets included."
)
_UNFINISHED = "I could not finish just now, so your id may still be in some campaigns. Please send it again."


@Command("forget", "Remove your user id from everything stored", "forget", ("", "confirm"))
async def forget(context: Context, confirmed: bool) -> SlowAnswer:
    if not confirmed:
        raise Refusal(_WARNING, choices=[Choice("Forget me", "confirm")])

    async def errand(run: RunJob) -> int:
        try:
            await context.store.empty_library(context.caller.id)
            return await forget_everywhere(context.store, context.caller.id, run)
        except (Refusal, StorageError) as error:
            raise Refusal(_UNFINISHED, example="/forget confirm") from error

    return SlowAnswer(errand, forgotten_reply, private=True)
