"""Starting, switching, sharing and deleting campaigns."""

import re
from dataclasses import replace

from bot.game.session import PARSER, Session
from bot.game.table import Table
from bot.replies.reply import Reply, Tone
from bot.replies.text import Line, counted
from bot.rules.campaign import Setup
from bot.rules.naming import checked_name
from bot.storage.records import Heading, Snapshot, Undo, new_id
from grammar.near_misses import did_you_mean
from grammar.nodes import Run
from grammar.prose import cited, listed
from grammar.refusal import Choice, Refusal
from grammar.spans import Span
from grammar.text import name_key

_MOST_IN_A_CHANNEL = 50
_ID = re.compile(r"id:([0-9]{1,19})")


async def _within_reach(session: Session) -> list[Heading]:
    return await session.store.headings(session.place, session.table.guild)


def _here(session: Session, headings: list[Heading]) -> list[Heading]:
    channels = (session.place.channel, session.place.root)
    return [each for each in headings if each.channel in channels or each.id == session.table.id]


async def _open(session: Session, key: int) -> Table:
    if key == session.table.id:
        return session.table
    snapshot = await session.store.load_by_id(key)
    if snapshot is None:
        raise Refusal("That campaign no longer exists.", example="/campaign show")
    return Table(snapshot)


def _fresh(session: Session, name: str, channel: int) -> Table:
    """Its GMs are this campaign's, so that a new campaign is never briefly open to all."""
    gms = session.table.setup.gms
    table = Table(Snapshot(new_id(), session.table.guild, channel, setup=Setup(name, gms=gms)))
    for user in gms:
        table.enrol(user)
    return table


async def _bind(session: Session, moves: dict[int, int | None]) -> tuple[tuple[int, int | None], ...]:
    """Point channels at campaigns. Returns where they pointed before."""
    if session.table.before.revision:
        session.save(session.table)  # so that the permission just checked is still true at the commit
    session.bindings |= moves
    return tuple([(channel, await session.store.played_in(channel)) for channel in moves])


def _unused_name(session: Session, run: Run, headings: list[Heading], but: int | None = None) -> str:
    name = checked_name(run.text, run.at)
    if any(name_key(each.setup.name) == name_key(name) and each.id != but for each in _here(session, headings)):
        raise Refusal(f"This channel already has a campaign called {cited(name)}.", example=f"/campaign use {name}")
    return name


def _arrival(table: Table) -> list[Line]:
    return [[f"{table.system.title} · {counted(len(table.characters), 'character')}"]]


async def new(session: Session, text: Span) -> Reply:
    session.require_gm("start another campaign here")
    headings = await _within_reach(session)
    name = _unused_name(session, PARSER.run(text), headings)
    if len(_here(session, headings)) >= _MOST_IN_A_CHANNEL:
        raise Refusal(f"A channel holds at most {_MOST_IN_A_CHANNEL} campaigns.", example="/campaign show")
    table, lines = _fresh(session, name, session.place.channel), list[Line]()
    if session.table.before.revision:
        lines.append([f"{session.table.setup.name} is kept, and /campaign use goes back to it."])
    undo = Undo(bindings=await _bind(session, {session.place.channel: table.id}), created=table.id)
    reply = Reply(f"Now playing {name}", _arrival(table) + lines, Tone.GOOD)
    return session.record(lambda full: reply, f"Started {name}", undo=undo, table=table)


async def _find(session: Session, run: Run) -> Heading:
    """This channel's campaign of that name, else one of the server's that the caller may run."""
    headings = await _within_reach(session)
    if exact := _ID.fullmatch(run.text):
        found, known = [each for each in headings if each.id == int(exact[1])], list[Heading]()
    elif channel := re.fullmatch(r"<#([0-9]{1,19})>", run.text):
        key = await session.store.played_in(int(channel[1])) if int(channel[1]) < 2**63 else None
        found = [each for each in headings if each.id == key]
        known = []
    else:
        known = _here(session, headings)
        known += [each for each in headings if each not in known and session.may_run(each.setup)]
        found = [each for each in headings if name_key(each.setup.name) == run.key]
        found = sorted(_here(session, found), key=lambda each: each.id == session.table.id)[:1] or found
    if not found:
        hint = did_you_mean(run.text, (each.setup.name for each in known))
        hint = hint or (
            f" There is {listed(each.setup.name for each in _here(session, known))}." if _here(session, known) else ""
        )
        raise Refusal(f"I know of no campaign {cited(run.text)} here.{hint}", at=run.at, example="/campaign show")
    found = [each for each in found if session.may_run(each.setup)]
    if not found:
        raise Refusal("Only that campaign's GM can do that.", example="")
    if found[1:]:
        raise Refusal(
            f"Several channels have a campaign called {cited(run.text)}. Name the channel instead.",
            example="/campaign use #channel",
        )
    return found[0]


async def use(session: Session, text: Span) -> Reply:
    session.require_gm("switch this channel's campaign")
    heading, place = await _find(session, PARSER.run(text)), session.place
    if heading.id == session.table.id:
        return Reply(f"Already playing {heading.setup.name}", _arrival(session.table))
    table = await _open(session, heading.id)
    table.guild = table.guild or session.table.guild
    # A thread that takes up its parent's campaign goes back to following the parent.
    follows = place.parent is not None and await session.store.played_in(place.parent) == table.id
    undo = Undo(bindings=await _bind(session, {place.channel: None if follows else table.id}))
    reply = Reply(f"Now playing {table.setup.name}", _arrival(table), Tone.GOOD)
    return session.record(lambda full: reply, f"Switched a channel to {table.setup.name}", undo=undo, table=table)


async def rename(session: Session, text: Span) -> Reply:
    session.require_gm("rename the campaign")
    table = session.table
    table.setup = replace(
        table.setup, name=_unused_name(session, PARSER.run(text), await _within_reach(session), table.id)
    )
    title = f"Renamed the campaign {table.setup.name}"
    return session.record(lambda full: Reply(title, tone=Tone.GOOD), title)


async def delete(session: Session, text: Span) -> Reply:
    session.require_gm("delete a campaign")
    run, confirmed = PARSER.run(text).without_last("confirm")
    home, place = session.table, session.place
    if not run and not home.before.revision:
        raise Refusal("There is nothing here to delete yet.")
    doomed = (
        home
        if not run or run.key == name_key(home.setup.name)
        else await _open(session, (await _find(session, run)).id)
    )
    name = doomed.setup.name
    elsewhere = doomed is not home and doomed.before.channel not in (place.channel, place.root)
    # A name can pass to another campaign, so only its id confirms the deletion of another channel's.
    if not confirmed or (elsewhere and not _ID.fullmatch(run.text)):
        message = f"Delete {name}, with its {counted(len(doomed.characters), 'character')} and its log?"
        raise Refusal(
            message,
            choices=[Choice(f"Delete {name}", f"id:{doomed.id} confirm")],
            channel=doomed.before.channel if elsewhere else None,
        )
    doomed.deleted = True
    session.save(doomed)
    # Each channel that played it falls back on the latest of its own, if it has another.
    survivors = [each for each in await _within_reach(session) if each.id != doomed.id]
    moves = {
        channel: next((each.id for each in survivors if each.channel == channel), None)
        for channel in await session.store.channels_of(doomed.id)
    }
    landing = home
    if doomed is home:
        key = moves.get(place.channel) or (
            moves[place.root] if place.root in moves else await session.store.played_in(place.root)
        )
        landing = await _open(session, key) if key else _fresh(session, Setup().name, place.root)
        moves |= {} if key else {place.root: landing.id}
    undo = Undo(
        bindings=await _bind(session, moves),
        created=None if landing.before.revision or landing is home else landing.id,
        deleted=doomed.id,
    )
    now = f"plays {landing.setup.name}" if landing.before.revision else "starts afresh"
    lines: list[Line] = [[f"This channel {now}. Undo brings {name} back, for up to 30 days."]]
    return session.record(
        lambda full: Reply(f"Deleted {name}", lines, Tone.GRAVE), f"Deleted {name}", undo=undo, table=landing
    )


async def _may_switch(session: Session, channel: int, earlier: Snapshot | None) -> bool:
    """As `/campaign use` would ask: the caller must run both what the channel plays now, and what it goes back to."""
    playing = await session.store.played_in(channel)
    now = await session.store.load_by_id(playing) if playing else None
    return all(session.may_run(each.setup) for each in (now, earlier) if each)


async def reverse_moves(session: Session, undo: Undo) -> bool:
    """Take back what a command did to other campaigns and to channels. Returns whether this channel has moved."""
    store, table = session.store, session.table
    if undo.deleted is not None and (snapshot := await store.load_by_id(undo.deleted)):
        if not session.may_run(snapshot.setup):
            raise Refusal("Only that campaign's GM can bring it back.", example="")
        revived = Table(snapshot)
        revived.deleted = False
        session.save(revived)
    if undo.created == table.id:
        table.deleted = True
        session.bindings |= dict.fromkeys(await store.channels_of(table.id))
    for channel, key in undo.bindings:
        # A channel that has since been switched again by hand stays where it was put.
        if undo.deleted is not None or await store.played_in(channel) in (table.id, None):
            earlier = await store.load_by_id(key) if key else None
            if await _may_switch(session, channel, earlier):
                session.bindings[channel] = key if earlier and (not earlier.deleted or key == undo.deleted) else None
    return table.deleted or not session.bindings.keys().isdisjoint({session.place.channel, session.place.root})
