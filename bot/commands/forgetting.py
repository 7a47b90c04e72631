"""`/forget`."""

import re
from dataclasses import replace

from bot.game.catalog import Command
from bot.game.context import Context
from bot.game.draft import Draft
from bot.game.undoing import without_user
from bot.replies.campaigns import forgotten_reply
from bot.replies.reply import Reply
from bot.storage.codec import from_text, to_text
from bot.storage.entries import Account, Entry
from grammar.refusal import Choice, Refusal

_WARNING = (
    "This removes your user id from every campaign in every server, and cannot be undone. Your characters stay, "
    "with no owner, and your macros go. A campaign whose only GM you are becomes open to all, hidden sheets included."
)


@Command("forget", "Remove your user id from everything stored", "forget", ("", "confirm"))
async def forget(context: Context, confirmed: bool) -> Reply:
    if not confirmed:
        raise Refusal(_WARNING, choices=[Choice("Forget me", "confirm")])
    user, store = context.caller.id, context.store
    campaigns = await store.campaigns_of(user)
    for key in campaigns:
        snapshot = await store.load_by_id(key) if key != context.draft.id else None
        if snapshot or key == context.draft.id:
            draft = Draft(snapshot) if snapshot else context.draft
            _scrub(draft, user)
            draft.rewritten = [_scrubbed(entry, user) for entry in await store.entries_naming(key, user)]
            context.save(draft)
    return forgotten_reply(len(campaigns))


def _scrub(draft: Draft, user: int) -> None:
    for character in list(draft.characters.values()):
        if character.owner == user:
            draft.put(replace(character, owner=None))
    draft.charter = replace(draft.charter, gms=tuple(gm for gm in draft.charter.gms if gm != user))
    draft.macros = {key: roll for key, roll in draft.macros.items() if key[0] != user}
    draft.members -= {user}


def _scrubbed(entry: Entry, user: int) -> Entry:
    account = from_text(Account, re.sub(rf"@!?{user}(?!\d)", "@someone", to_text(entry.account)))
    account = replace(account, readers=account.readers and tuple(each for each in account.readers if each != user))
    undo = replace(entry.undo, patch=without_user(entry.undo.patch, user)) if entry.undo else None
    return replace(entry, user=None if entry.user == user else entry.user, account=account, undo=undo)
