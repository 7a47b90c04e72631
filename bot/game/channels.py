"""Which campaign each channel plays: moving channels, and moving them back."""

from collections.abc import Mapping, Sequence

from bot.game.context import Context
from bot.game.draft import Draft
from bot.rules.state import CampaignSettings
from bot.storage.entries import ChannelMove, Undo
from bot.storage.records import Heading, Snapshot, new_id
from grammar.refusal import Refusal


def is_here(context: Context, heading: Heading) -> bool:
    return heading.channel in (context.place.channel, context.place.root) or heading.id == context.draft.id


async def within_reach(context: Context, headings: Sequence[Heading]) -> list[Heading]:
    """A GM guards a campaign. One with no GM is open to its own channel, and from another only to its players."""
    caller = context.caller
    unguarded = {each.id for each in headings if not each.charter.gms and not is_here(context, each)}
    if not unguarded or caller.manages_channels or caller.is_operator:
        return list(headings)
    barred = unguarded - await context.store.played_by(caller.id)
    return [each for each in headings if each.id not in barred]


async def open_campaign(context: Context, key: int) -> Draft:
    if key == context.draft.id:
        return context.draft
    snapshot = await context.store.load_by_id(key)
    if snapshot is None:
        raise Refusal("That campaign no longer exists.", example="/campaign show")
    return Draft(snapshot)


def fresh_campaign(context: Context, name: str, channel: int) -> Draft:
    """Its GMs are this campaign's, so that a new campaign is never briefly open to all."""
    gms = context.draft.charter.gms
    draft = Draft(Snapshot(new_id(), context.draft.guild, channel, charter=CampaignSettings(name, gms=gms)))
    for user in gms:
        draft.note_user(user)
    return draft


async def move_channels(context: Context, campaigns: Mapping[int, int | None]) -> tuple[ChannelMove, ...]:
    """Point each channel at a campaign, or at none."""
    if context.draft.before.revision:
        context.save(context.draft)  # so that the permission just checked is still true at the commit
    moves = [ChannelMove(channel, await context.store.played_in(channel), key) for channel, key in campaigns.items()]
    context.moves |= {move.channel: move for move in moves}
    return tuple(moves)


async def reverse_moves(context: Context, undo: Undo) -> tuple[bool, list[int]]:
    """Take back what a command did to other campaigns and to channels.

    Returns whether this channel has moved, and the channels that were left as they are.
    """
    store, draft, left = context.store, context.draft, []
    if undo.deleted is not None and (snapshot := await store.load_by_id(undo.deleted)):
        if not context.permissions.may_run(snapshot.charter):
            raise Refusal("Only that campaign's GM can bring it back.", example="")
        if not await within_reach(context, [Heading(snapshot.id, snapshot.channel, snapshot.charter)]):
            raise Refusal(
                "Only those who played in that campaign can bring it back outside its own channel.", example=""
            )
        revived = Draft(snapshot)
        revived.deleted = False
        context.save(revived)
    if undo.created == draft.id:
        draft.deleted = True
        context.moves |= {channel: ChannelMove(channel, draft.id) for channel in await store.channels_of(draft.id)}
    for move in undo.moves:
        playing = await store.played_in(move.channel)
        earlier = await store.load_by_id(move.before) if move.before else None
        key = move.before if earlier and (not earlier.deleted or move.before == undo.deleted) else None
        if await _may_move_back(context, move, playing, earlier if key else None):
            context.moves[move.channel] = ChannelMove(move.channel, playing, key)
        else:
            left.append(move.channel)
    return draft.deleted or not context.moves.keys().isdisjoint({context.place.channel, context.place.root}), left


async def _may_move_back(context: Context, move: ChannelMove, playing: int | None, earlier: Snapshot | None) -> bool:
    """It must be where the command left it. And as for `/campaign use`, the caller must run both campaigns."""
    if playing not in (None, move.after, context.draft.id):
        return False
    now = await context.store.load_by_id(playing) if playing else None
    return all(context.permissions.may_run(each.charter) for each in (now, earlier) if each)
