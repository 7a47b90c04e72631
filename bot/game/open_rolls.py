"""Rolls that wait for their player, and failures that a hero point can still undo."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from bot.game.context import Context
from bot.game.draft import Draft
from bot.replies.checks import Called, roll_call_reply
from bot.replies.reply import Button, ButtonKind, Reply
from bot.replies.viewer import TABLE, Viewer
from bot.rules.characters import Character
from bot.rules.checks import is_save
from bot.rules.pending import CalledCheck, Hit, PendingRoll, PendingTask, RerollOffer
from bot.rules.rerolls import has_changed
from bot.storage.entries import LoggedCheck
from bot.storage.records import new_id

_BUTTONS = 10


def leave_pending(
    context: Context, tasks: Iterable[tuple[Character, PendingTask, Character | None]]
) -> list[PendingRoll]:
    """Leave tasks for their characters' owners. Each comes with the attacker behind it, if there is one."""
    owed = [
        PendingRoll(
            new_id(),
            target.id,
            task,
            attacker.id if attacker else None,
            bool(attacker and attacker.hidden) or (isinstance(task, Hit) and task.secret),
            context.stamp,
            context.draft.encounter.moment if context.draft.encounter else None,
        )
        for target, task, attacker in tasks
    ]
    if owed:
        context.draft.set_owed((*context.draft.open_rolls.owed, *owed))
    return owed


def offer_rerolls(context: Context, chances: Iterable[RerollOffer | None]) -> list[RerollOffer]:
    """A character's latest failure takes the place of any earlier one."""
    latest = {each.character: replace(each, id=new_id()) for each in chances if each}
    if latest:
        others = (each for each in context.draft.open_rolls.chances if each.character not in latest)
        context.draft.set_chances((*others, *latest.values()))
    return list(latest.values())


def drop_spoiled_chances(draft: Draft) -> None:
    """Playing a roll again would undo whatever has happened to its characters since."""
    earlier = draft.before.open_rolls.chances
    if not earlier:
        return
    changed = {key for key in draft.touched if has_changed(draft.before.characters.get(key), draft.characters.get(key))}
    kept = [each for each in draft.open_rolls.chances if each not in earlier or changed.isdisjoint(each.spoiled_by)]
    if len(kept) < len(draft.open_rolls.chances):
        draft.set_chances(kept)


def drop_pending_rolls(draft: Draft, keys: Collection[int]) -> None:
    if any(each.target in keys or each.attacker in keys for each in draft.open_rolls.owed):
        kept = (each for each in draft.open_rolls.owed if each.target not in keys)
        draft.set_owed(replace(each, attacker=None) if each.attacker in keys else each for each in kept)


def roll_buttons(
    context: Context,
    owed: Sequence[PendingRoll],
    chances: Sequence[RerollOffer],
    viewer: Viewer,
    *,
    named: bool = False,
) -> list[Button]:
    if not (owed or chances):
        return []
    cast, rerolls, buttons = context.draft.characters, context.ruleset.rerolls, []
    targets = Counter(each.target for each in owed if viewer.knows(cast[each.target]))
    for key, count in list(targets.items())[:_BUTTONS]:
        first = next(each for each in owed if each.target == key)
        is_check = isinstance(first.task, CalledCheck) and not is_save(context.ruleset, first.task.stat)
        label = f"Roll {count} saves" if count > 1 else "Roll check" if is_check else "Roll save"
        if named or len(targets) > 1:
            label += f": {cast[key].name}"
        buttons.append(Button(label, ButtonKind.SAVE, (first.id,), primary=True))
    for chance in [each for each in chances if viewer.sees(cast[each.character])][:_BUTTONS]:
        label = f"{rerolls.name.capitalize() if rerolls else ''}: {cast[chance.character].name}"
        buttons.append(Button(label, ButtonKind.REROLL, (chance.id, chance.character)))
    return buttons


def roll_call(context: Context, checks: Sequence[LoggedCheck], call: tuple[int, int]) -> Reply:
    """The message for the check that was called by a log entry with a stamp. `checks` start there, oldest first."""
    draft, (_, stamp), latest = context.draft, call, dict[int, LoggedCheck]()
    for each in checks:
        earlier = latest.get(each.character)
        if each.answers == stamp or (earlier and each.answers == earlier.chance):
            latest[each.character] = each
    waiting = {each.target for each in draft.open_rolls.owed if each.batch == stamp}
    cast = TABLE.known(draft.characters[key] for key in latest if key in draft.characters)
    reply = roll_call_reply(checks[0].heading, [Called(each, latest[each.id], each.id in waiting) for each in cast])
    offered = {each.chance for each in latest.values()}
    rerolls = roll_buttons(context, (), [each for each in draft.open_rolls.chances if each.id in offered], TABLE)
    reply.buttons = [Button("Roll", ButtonKind.CALL, call, primary=True)] * bool(waiting)
    reply.buttons += [Button(each.label, ButtonKind.CALL, (*call, *each.numbers)) for each in rerolls]
    return reply
