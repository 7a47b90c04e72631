"""From a request to its command, and from a refusal's choices to a question that waits."""

from collections.abc import Sequence
from dataclasses import replace

from bot.game.catalog import Catalog
from bot.game.context import Context
from bot.game.hiding import tell_who_is_in_charge
from bot.game.offered_lines import offered_lines
from bot.game.request import LineToPlay, Request, SlowAnswer
from bot.replies.reply import UNSAVED, Button, ButtonKind, File, Reply
from bot.storage.records import Question, new_id
from grammar.parser import parse
from grammar.refusal import Choice, Refusal
from grammar.spans import whole
from grammar.text import checked_line, name_key


async def dispatch(catalog: Catalog, context: Context) -> Reply | SlowAnswer:
    answer = await _answer(catalog, context)
    if isinstance(answer, Reply):
        tell_who_is_in_charge(context, answer)
    return answer


async def _answer(catalog: Catalog, context: Context) -> Reply | SlowAnswer:
    click = context.request.click
    if click is None:
        return await _run(catalog, context)
    if click.campaign == UNSAVED and context.draft.characters:
        raise Refusal("That button is from before this campaign began.", example="/campaign system")
    if click.campaign not in (context.draft.id, UNSAVED):
        raise Refusal("That button belongs to a campaign that is not being played here now.", example="/campaign show")
    if click.kind is ButtonKind.ANSWER:
        await _take_answer(catalog, context, *click.numbers)
        return await _run(catalog, context)
    answer = await catalog.controls[click.kind].run(context, *click.numbers)
    if not isinstance(answer, LineToPlay):
        return answer
    context.request = catalog.redirected(context.request, answer.line)
    played = await _run(catalog, context)
    return answer.finish(played) if isinstance(played, Reply) else played


async def _run(catalog: Catalog, context: Context) -> Reply | SlowAnswer:
    try:
        return await _read_and_run(catalog, context)
    except Refusal as refusal:
        command = catalog.commands.get(context.request.command)
        others = command.instead(context) if command and command.instead else ()
        offered = offered_lines(context.ruleset, context.request, refusal)
        refusal.choices = (*others, *offered, *refusal.choices)
        raise


async def _read_and_run(catalog: Catalog, context: Context) -> Reply | SlowAnswer:
    command = catalog.command_for(context)
    if command.name != context.request.command:
        context.request = replace(context.request, command=command.name)
    text = checked_line(context.request.text)
    if text and not command.takes_text:
        raise Refusal(f"/{command.name} takes nothing after it.", at=whole(text), choices=[Choice("Leave it out", "")])
    if not text and command.asks and not context.request.upload:
        raise Refusal(f"/{command.name} needs more. {command.asks}.")
    syntax = parse(command.rule_for(context, text), text, command.table(context)) if command.takes_text else None
    return await command.run(context, syntax)


async def _take_answer(catalog: Catalog, context: Context, key: int, choice: int, consents: int = 0) -> None:
    """Make the request the line behind a question's button, which is then run with every check made afresh."""
    draft = context.draft
    question = await context.store.question(draft.id, key)
    if question is None or choice >= len(question.lines):
        raise Refusal("That question has been answered already, or has expired.")
    if question.user != context.caller.id:
        raise Refusal("That question was put to someone else.")
    line = question.lines[choice]
    if any(name in name_key(line) and draft.names.get(name, was) != was for name, was in question.names.items()):
        raise Refusal("A name in that question has since passed to another character. Please type the line again.")
    upload = None if question.upload is None else File(question.upload_name, question.upload)
    context.request = catalog.redirected(replace(context.request, command=question.command, upload=upload), line)
    context.consented = bool(consents)
    draft.answered = key
    context.save(draft)


def ask(context: Context, request: Request, choices: Sequence[Choice]) -> list[Button]:
    """Keep a refusal's choices in the database, so that its buttons outlive a restart."""
    draft, lines = context.draft, tuple(choice.line for choice in choices)
    text = name_key(" ".join(lines))
    names = {name: key for name, key in draft.names.items() if name in text}
    filename, content = request.upload or ("", None)
    draft.asked = Question(new_id(), context.caller.id, request.command, lines, content, names, filename)
    draft.note_user(context.caller.id)
    context.save(draft)
    return [
        Button(choice.label, ButtonKind.ANSWER, (draft.asked.id, index, int(choice.consents)))
        for index, choice in enumerate(choices)
    ]
