"""One small handler for each command and each button.

A handler works on a draft, and may be run again if the campaign has moved on meanwhile. So it
changes nothing but its session, and it refuses by raising.
"""

from collections.abc import Awaitable, Callable

from bot.game.catalog import COMMANDS
from bot.game.handlers import (
    attacks,
    campaigns,
    characters,
    forgetting,
    helping,
    history,
    odds,
    recovery,
    rolls,
    saves,
    settings,
    status,
    transfer,
    turns,
)
from bot.game.request import Later, Request
from bot.game.session import Session
from bot.replies.reply import Action, File, Reply
from grammar.parser import checked_line, whole
from grammar.refusal import Refusal
from grammar.spans import Span

Answer = Awaitable[Reply | Later]

_COMMANDS: dict[str, Callable[[Session, Span], Answer]] = {
    "attack": attacks.attack,
    "roll": rolls.roll,
    "character add": characters.add,
    "character edit": characters.edit,
    "character remove": characters.remove,
    "weapon add": characters.add_weapon,
    "weapon remove": characters.remove_weapon,
    "macro add": rolls.add_macro,
    "macro remove": rolls.remove_macro,
    "macro list": rolls.list_macros,
    "status": status.status,
    "mark": recovery.mark,
    "heal": recovery.heal,
    "rest": recovery.rest,
    "condition add": recovery.add_condition,
    "condition remove": recovery.remove_condition,
    "exert": recovery.exert,
    "save": saves.save,
    "reroll": saves.reroll,
    "initiative start": turns.start,
    "initiative add": turns.join,
    "initiative remove": turns.leave,
    "initiative end": turns.end,
    "next": turns.next_turn,
    "undo": history.undo,
    "log": history.show_log,
    "odds": odds.odds,
    "simulate": odds.simulate,
    "fairness": odds.fairness,
    "import": transfer.bring_in,
    "export": transfer.take_out,
    "campaign show": settings.show,
    "campaign system": settings.choose_system,
    "campaign rule": settings.set_rule,
    "campaign gm": settings.set_gm,
    "campaign new": campaigns.new,
    "campaign use": campaigns.use,
    "campaign rename": campaigns.rename,
    "campaign delete": campaigns.delete,
    "forget": forgetting.forget,
    "help": helping.show_help,
}


async def dispatch(session: Session, request: Request) -> Reply | Later:
    if click := request.click:
        if click.campaign != session.table.id:
            raise Refusal(
                "That button belongs to a campaign that is not being played here now.", example="/campaign show"
            )
        return await _CLICKS[click.action](session, *click.numbers)
    return await _run(session, request.text)


async def _run(session: Session, typed: str) -> Reply | Later:
    command, text = COMMANDS[session.command], checked_line(typed)
    if text and not command.takes_text:
        raise Refusal(f"/{command.name} takes nothing after it.", at=whole(text), example=command.example)
    if not text and command.asks and not session.upload:
        raise Refusal(f"/{command.name} needs more. {command.asks}.")
    return await _COMMANDS[command.name](session, whole(text))


async def _answer(session: Session, key: int, choice: int) -> Reply | Later:
    """Run the line behind a question's button, with every check made afresh."""
    question = await session.store.question(session.table.id, key)
    if question is None or choice >= len(question.lines):
        raise Refusal("That question has been answered already, or has expired.")
    if question.user != session.caller.id:
        raise Refusal("That question was put to someone else.")
    session.command, session.table.answered = question.command, key
    session.upload = None if question.upload is None else File("", question.upload)
    session.save(session.table)
    return await _run(session, question.lines[choice])


_CLICKS: dict[Action, Callable[..., Answer]] = {
    Action.UNDO: history.undo_clicked,
    Action.AGAIN: rolls.again,
    Action.DETAILS: history.details,
    Action.ANSWER: _answer,
    Action.NEXT: turns.next_clicked,
    Action.SAVE: saves.save_clicked,
    Action.REROLL: saves.reroll_clicked,
    Action.STATUS: status.page,
    Action.LOG: history.log_page,
    Action.MACROS: rolls.macro_page,
}
