"""Logs a command, and decides who is told what."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from bot.game.context import Context
from bot.game.draft import Draft
from bot.game.hiding import newly_hidden, take_charge
from bot.game.open_rolls import drop_spoiled_chances
from bot.game.undoing import patch_back
from bot.replies.reply import Button, ButtonKind, Reply
from bot.replies.rolls import secret_roll_stub
from bot.replies.text import clipped, small
from bot.replies.viewer import GM_VIEW, OFFSTAGE, TABLE, Viewer
from bot.rules.characters import Character
from bot.rules.ties import lapsed
from bot.storage.codec import to_text
from bot.storage.entries import Entry, LogText, Undo
from grammar.prose import listed

_SUMMARY_SIZE, _DETAILS_SIZE = 400, 16_000
Render = Callable[[Viewer], Reply]


def log_entry(context: Context, account: LogText, undo: Undo | None, draft: Draft | None = None) -> tuple[int, int]:
    """Add the command's log entry, which is what makes it a write. Returns what a button needs to refer to it."""
    draft = draft or context.draft
    stamped = account if account.stamp == context.stamp else replace(account, stamp=context.stamp)
    draft.entry = Entry(
        draft.next_entry, context.store.now(), context.caller.id, stamped, to_text(undo) if undo else None
    )
    draft.note_user(context.caller.id)
    context.reply_campaign = draft.id
    if faces := context.dice.d20s:
        pile = "open" if account.details is None else "secret" if draft.charter.gms else "sealed"
        counts = list(getattr(draft.d20s, pile))
        for face in faces:
            counts[face - 1] += 1
        draft.d20s = replace(draft.d20s, **{pile: tuple(counts)})
    context.save(draft)
    return draft.entry.number, context.stamp


def record_secret(context: Context, reply: Reply, account: LogText) -> Reply:
    """Anyone can read the line behind a public reply. So the roller is answered in private, beside a stub."""
    _release_holds(context)
    drop_spoiled_chances(context.draft)
    undo = Undo(patch_back(context.draft)) if context.draft.touched else None
    entry = log_entry(context, replace(account, details=reply.text, readers=context.draft.charter.gms), undo)
    again = [Button("Roll again", ButtonKind.AGAIN, entry)] if account.again else []
    reply.buttons += again
    if context.caller.is_operator:
        return reply
    stub = secret_roll_stub(context.caller.id)
    stub.buttons += [Button("Look", ButtonKind.DETAILS, entry, primary=True), *again]
    return replace(reply, private=True, announcement=stub)


def record(
    context: Context,
    render: Render | Reply,
    about: Sequence[Character] = (),
    *,
    shown: Sequence[Character] = (),
    secret: bool = False,
    exposes: Sequence[Character] = (),
    announce: bool = True,
    working: str = "",
    repeat: str | None = None,
    undo: Undo | None = None,
    draft: Draft | None = None,
) -> Reply:
    """Log a change that can be undone, and make its reply.

    The reply is `about` some characters, and others may be `shown` in it. If any is hidden, or it holds a
    `secret` of one who has left, it is rendered a second time for the table.

    Anyone can read the line behind a public reply. So if the line `exposes` a hidden character's numbers,
    the caller is answered in private, and the table is told apart unless `announce` is off. A line
    that hides a character always exposes it.
    """
    freed = _release_holds(context)
    hidden = newly_hidden(context.draft)
    take_charge(context, hidden)
    exposes = [*exposes, *hidden]
    view = partial(_rendered, render, freed)
    full, involved = view(GM_VIEW.among(context.draft.characters)), [*about, *shown, *exposes]
    public = None if all(map(TABLE.sees, involved)) and not secret else view(TABLE.among(context.draft.characters))
    summary, cover = (clipped(each.summary or each.title, _SUMMARY_SIZE) for each in (full, public or full))
    known = [each for each in about if TABLE.knows(each)]
    if len(known) < len(about):
        cover = cover if known else OFFSTAGE
    subjects = tuple(dict.fromkeys(character.id for character in involved))
    account = LogText(
        summary,
        working,
        subjects,
        clipped(full.text, _DETAILS_SIZE) if public else None,
        cover if cover != summary else None,
        stamp=context.stamp,
        ended=_turns_ended(context.draft),
        acted=(fight.id, fight.round) if context.acts and (fight := context.draft.encounter) else None,
        repeat=repeat,
        tap=context.tap,
        checks=context.checks,
    )
    drop_spoiled_chances(context.draft)
    entry = log_entry(context, account, undo or Undo(patch_back(context.draft)), draft)
    undo_button = Button("Undo", ButtonKind.UNDO, entry)
    full.buttons.append(undo_button)
    (public or full).owing = _newly_owing(context)
    if public is None or context.caller.is_operator:
        return full
    public.buttons += [Button("Details", ButtonKind.DETAILS, entry), undo_button]
    if all(map(TABLE.sees, exposes)) and not context.names.named_the_unseen and (known or not about):
        return public
    told = public if announce and (known or not about) else None
    return replace(full if context.viewer.is_gm else public, private=True, pings=(), owing=(), announcement=told)


def _rendered(render: Render | Reply, freed: Sequence[str], viewer: Viewer) -> Reply:
    reply = render(viewer) if callable(render) else render
    return replace(reply, lines=[*reply.lines, small(" ".join(freed))]) if freed else reply


def _release_holds(context: Context) -> list[str]:
    """Any command may leave a holder unable to act, or free the one it held. Returns what all may be told of that."""
    draft, told = context.draft, list[str]()
    earlier = filter(None, map(draft.before.characters.get, draft.touched))
    tied_to = {each.other for character in earlier for each in character.conditions if each.other is not None}
    for key in tied_to.union(draft.touched):
        if (holder := draft.characters.get(key)) and holder.conditions:
            for each in lapsed(context.ruleset, holder, draft.characters):
                had, has = ({borne.name for borne in one.conditions} for one in (draft.characters[each.id], each))
                if had - has and TABLE.knows(each):
                    told.append(f"{each.name} is no longer {listed(sorted(had - has))}.")
                draft.put(each)
    return told


def _turns_ended(draft: Draft) -> tuple[int, ...]:
    before, after = draft.before.encounter, draft.encounter
    if before is after or before is None or after is None or before.id != after.id:
        return ()
    if before.round == after.round and (after.at_top or not {*before.acting}.isdisjoint(after.acting)):
        return ()
    return tuple(key for key in before.acting if key not in after.overtaken)


def _newly_owing(context: Context) -> tuple[int, ...]:
    """The other players whom this command leaves a roll to make, each once however many they owe."""
    draft = context.draft
    if draft.open_rolls is draft.before.open_rolls:
        return ()
    earlier = {each.id for each in draft.before.open_rolls.owed}
    targets = (draft.characters[each.target] for each in draft.open_rolls.owed if each.id not in earlier)
    owners = dict.fromkeys(each.owner for each in TABLE.known(targets))
    return tuple(user for user in owners if user and user != context.caller.id)
