"""`/forget`."""

import re
from dataclasses import replace

from bot.game.session import Session
from bot.game.table import Table
from bot.replies.reply import Reply
from bot.replies.text import counted
from bot.rules.campaign import Setup
from bot.rules.character import Character
from bot.storage.records import STORY, Entry, Undo
from grammar.refusal import Choice, Refusal
from grammar.spans import Span
from grammar.text import name_key

_WARNING = (
    "This removes your user id from every campaign in every server, and cannot be undone. Your characters stay, "
    "with no owner, and your macros go. A campaign whose only GM you are becomes open to all, hidden sheets included."
)


async def forget(session: Session, text: Span) -> Reply:
    if name_key(text.text) != "confirm":
        raise Refusal(_WARNING, choices=[Choice("Forget me", "confirm")])
    user, keys = session.caller.id, await session.store.campaigns_of(session.caller.id)
    for key in keys:
        snapshot = await session.store.load_by_id(key) if key != session.table.id else None
        if snapshot or key == session.table.id:
            table = Table(snapshot) if snapshot else session.table
            _scrub_table(table, user)
            table.rewritten = [_scrubbed(entry, user) for entry in await session.store.entries_naming(key, user)]
            session.save(table)
    return Reply("Forgotten", [[f"Your user id is gone from {counted(len(keys), 'campaign')}."]], private=True)


def _scrub_table(table: Table, user: int) -> None:
    for character in list(table.characters.values()):
        table.put(_disowned(character, user))
    table.setup = _without_gm(table.setup, user)
    table.macros = {key: roll for key, roll in table.macros.items() if key[0] != user}
    table.members -= {user}


def _disowned(character: Character, user: int) -> Character:
    return replace(character, owner=None) if character.owner == user else character


def _without_gm(setup: Setup, user: int) -> Setup:
    return replace(setup, gms=tuple(gm for gm in setup.gms if gm != user))


def _scrubbed(entry: Entry, user: int) -> Entry:
    story = STORY.load(re.sub(rf"@!?{user}(?!\d)", "@someone", STORY.dump(entry.story)))
    undo = _scrubbed_undo(entry.undo, user) if entry.undo else None
    return replace(entry, user=None if entry.user == user else entry.user, story=story, undo=undo)


def _scrubbed_undo(undo: Undo, user: int) -> Undo:
    """Or an undo would bring the id back."""
    return replace(
        undo,
        characters=tuple((key, character and _disowned(character, user)) for key, character in undo.characters),
        setup=undo.setup and _without_gm(undo.setup, user),
        macros=tuple(macro for macro in undo.macros if macro[0] != user),
        chances=tuple(replace(chance, before=_disowned(chance.before, user)) for chance in undo.chances),
    )
