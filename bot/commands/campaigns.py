"""Starting, switching, sharing, deleting and restoring campaigns."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from bot.game.catalog import Command
from bot.game.channels import fresh_campaign, is_here, move_channels, open_campaign, within_reach
from bot.game.completion import in_a_line
from bot.game.context import Context
from bot.game.draft import Draft
from bot.game.recording import log_entry, record
from bot.replies.campaigns import arrival_reply, deleted_reply, restored_reply, shared_line
from bot.replies.reply import Reply, Tone
from bot.replies.text import counted
from bot.rules import limits
from bot.rules.naming import checked_name
from bot.rules.state import CampaignSettings
from bot.storage.entries import LogText, Undo
from bot.storage.records import Heading
from bot.upgrades.format1 import distinct_name
from grammar.near_misses import did_you_mean, near_misses
from grammar.parser import Expectation
from grammar.prose import cited, listed
from grammar.refusal import Choice, Refusal
from grammar.syntax import CampaignLine, Name
from grammar.text import name_key


async def _of_the_server(context: Context) -> list[Heading]:
    return await context.store.headings(context.place, context.draft.guild)


async def _of_this_channel(context: Context) -> list[Heading]:
    return [each for each in await _of_the_server(context) if is_here(context, each)]


async def _suggest_names(context: Context, expected: Expectation) -> list[str]:
    headings = [] if expected.so_far else await within_reach(context, await _of_the_server(context))
    return [heading.charter.name for heading in headings if context.permissions.may_run(heading.charter)]


def _unused_name(typed: Name, headings: Iterable[Heading], but: int | None = None) -> str:
    name = checked_name(typed.text, typed.at)
    if any(name_key(each.charter.name) == name_key(name) and each.id != but for each in headings):
        raise Refusal(f"This channel already has a campaign called {cited(name)}.", example=f"/campaign use {name}")
    return name


def _check_room(headings: Sequence[Heading]) -> None:
    if len(headings) >= limits.CAMPAIGNS:
        raise Refusal(f"A channel holds at most {limits.CAMPAIGNS} campaigns.", example="/campaign show")


@Command("campaign new", "Start another campaign here", "titled", ("Second Adventure",), "Its name")
async def new(context: Context, typed: Name) -> Reply:
    context.permissions.require_gm("start another campaign here")
    headings, home = await _of_this_channel(context), context.draft
    name = _unused_name(typed, headings)
    _check_room(headings)
    draft = fresh_campaign(context, name, context.place.channel)
    undo = Undo(moves=await move_channels(context, {context.place.channel: draft.id}), created=draft.id)
    reply = arrival_reply(
        f"Now playing {name}", draft.ruleset, (), f"Started {name}", home.charter.name if home.before.revision else ""
    )
    return record(context, reply, undo=undo, draft=draft)


async def _find(context: Context, line: CampaignLine) -> Heading:
    """This channel's campaign of that name, else one of the server's that the caller may run."""
    headings, name = await within_reach(context, await _of_the_server(context)), line.name
    if line.id is not None or line.channel is not None:
        key = line.id if line.channel is None else await context.store.played_in(line.channel)
        found = [each for each in headings if each.id == key]
    else:
        found = _called(context, headings, name.key)
    if not found:
        raise _no_such_campaign(context, headings, name)
    found = [each for each in found if context.permissions.may_run(each.charter)]
    if not found:
        raise Refusal("Only that campaign's GM can do that.", example="")
    if found[1:]:
        raise Refusal(
            f"Several channels have a campaign called {cited(name.text)}. Send /campaign use alone, and pick the "
            "channel in its form.",
            example="",
        )
    return found[0]


def _called(context: Context, headings: Sequence[Heading], key: str) -> list[Heading]:
    found = [each for each in headings if name_key(each.charter.name) == key]
    here = [each for each in found if is_here(context, each)]
    return [min(here, key=lambda each: each.id == context.draft.id)] if here else found


def _no_such_campaign(context: Context, headings: Sequence[Heading], name: Name) -> Refusal:
    here = [each.charter.name for each in headings if is_here(context, each)]
    own = [each.charter.name for each in headings if context.permissions.may_run(each.charter)]
    hint = did_you_mean(name.text, dict.fromkeys(here + own)) or (f" There is {listed(here)}." if here else "")
    return Refusal(f"I know of no campaign {cited(name.text)} here.{hint}", at=name.at, example="/campaign show")


@Command(
    "campaign use",
    "Switch campaign, or share one from another channel",
    "campaign",
    ("Main",),
    "The campaign's name",
    "To share another channel's campaign, send the command alone and pick that channel.",
    suggest=_suggest_names,
)
async def use(context: Context, line: CampaignLine) -> Reply:
    context.permissions.require_gm("switch this channel's campaign")
    draft, place = await open_campaign(context, (await _find(context, line)).id), context.place
    name, cast = draft.charter.name, draft.characters.values()
    if draft is context.draft:
        return arrival_reply(f"Already playing {name}", draft.ruleset, cast)
    draft.guild = draft.guild or context.draft.guild
    # A thread that takes up its parent's campaign goes back to following the parent.
    follows = place.parent is not None and await context.store.played_in(place.parent) == draft.id
    undo = Undo(moves=await move_channels(context, {place.channel: None if follows else draft.id}))
    reply = arrival_reply(f"Now playing {name}", draft.ruleset, cast, f"Switched a channel to {name}")
    if draft.before.channel not in (place.channel, place.root):
        reply.lines.append(shared_line(name, draft.before.channel))
    return record(context, reply, undo=undo, draft=draft)


@Command("campaign rename", "Rename this campaign", "titled", ("The Long Road",), "Its new name")
async def rename(context: Context, typed: Name) -> Reply:
    context.permissions.require_gm("rename the campaign")
    draft = context.draft
    draft.charter = replace(draft.charter, name=_unused_name(typed, await _of_this_channel(context), draft.id))
    return record(context, Reply(f"Renamed the campaign {draft.charter.name}", tone=Tone.GOOD))


@Command(
    "campaign delete",
    "Delete a campaign, after asking",
    "campaign_delete",
    ("", "Second Adventure"),
    suggest=_suggest_names,
)
async def delete(context: Context, line: CampaignLine) -> Reply:
    context.permissions.require_gm("delete a campaign")
    home, doomed = context.draft, await _confirmed(context, line)
    doomed.deleted = True
    context.save(doomed)
    # Each channel that played it falls back on the latest of its own, if it has another.
    survivors = [each for each in await _of_the_server(context) if each.id != doomed.id]
    moves = {
        channel: next((each.id for each in survivors if each.channel == channel), None)
        for channel in await context.store.channels_of(doomed.id)
    }
    landing, place = home, context.place
    if doomed is home:
        at_root = moves[place.root] if place.root in moves else await context.store.played_in(place.root)
        if key := moves.get(place.channel) or at_root:
            landing = await open_campaign(context, key)
        else:
            landing = fresh_campaign(context, CampaignSettings().name, place.root)
            moves[place.root] = landing.id
    created = None if landing.before.revision or landing is home else landing.id
    undo = Undo(moves=await move_channels(context, moves), created=created, deleted=doomed.id)
    elsewhere = None if doomed.before.channel in (place.channel, place.root) else doomed.before.channel
    reply = deleted_reply(doomed.charter.name, landing.charter.name if landing.before.revision else None, elsewhere)
    return record(context, reply, undo=undo, draft=landing)


async def _confirmed(context: Context, line: CampaignLine) -> Draft:
    home, place = context.draft, context.place
    is_home = not line.name or (line.name.key == name_key(home.charter.name) and line.id is None)
    if is_home and not home.before.revision:
        raise Refusal("There is nothing here to delete yet.")
    doomed = home if is_home else await open_campaign(context, (await _find(context, line)).id)
    elsewhere = doomed.before.channel not in (place.channel, place.root)
    # A name can pass to another campaign, so only its id confirms the deletion of another channel's.
    if line.confirmed and (line.id is not None or doomed is home or not elsewhere):
        return doomed
    name = doomed.charter.name
    message = f"Delete {name}, with its {counted(len(doomed.characters), 'character')} and its log?"
    raise Refusal(
        message,
        choices=[Choice(f"Delete {name}", f"id:{doomed.id} confirm")],
        channel=doomed.before.channel if elsewhere else None,
    )


async def _suggest_deleted(context: Context, expected: Expectation) -> list[str]:
    deleted = [] if expected.so_far else await context.store.restorable(context.place)
    return [each.charter.name for each in deleted]


@Command(
    "campaign restore",
    "Bring back a campaign that was deleted in the last 30 days",
    "titled",
    ("Second Adventure",),
    "The campaign's name",
    "Send it in the campaign's own channel, where /campaign show lists those that can be restored.",
    suggest=_suggest_deleted,
)
async def restore(context: Context, typed: Name) -> Reply:
    draft = await open_campaign(context, (await _find_deleted(context, typed)).id)
    if not draft.charter.gms:
        context.permissions.require_gm("restore a campaign here")
    if not context.permissions.may_run(draft.charter):
        raise Refusal("Only that campaign's GM can bring it back.", example="")
    headings, was_called = await _of_this_channel(context), draft.charter.name
    _check_room(headings)
    name = distinct_name(was_called, {name_key(each.charter.name) for each in headings})
    draft.deleted, draft.charter = False, replace(draft.charter, name=name)
    log_entry(context, LogText(f"Restored {name}"), None, draft)
    return restored_reply(name, was_called)


async def _find_deleted(context: Context, typed: Name) -> Heading:
    deleted = await context.store.restorable(context.place)
    if found := [each for each in deleted if name_key(each.charter.name) == typed.key]:
        return found[0]
    names = [each.charter.name for each in deleted]
    message = f"No campaign called {cited(typed.text)} was deleted from this channel in the last 30 days."
    message += f" You can restore {listed(dict.fromkeys(names), 'or', most=10)}." if names else ""
    choices = [Choice(name, in_a_line(name)) for name in near_misses(typed.text, names)]
    raise Refusal(message, at=typed.at, choices=choices, example="")
