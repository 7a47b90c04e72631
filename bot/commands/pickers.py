"""Playing by taps. A picker asks in private, a choice at a time, and then plays the line that they come to."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace

from bot.commands.tapped_states import condition_line, heal_line, mark_line, save_line
from bot.commands.tapped_turns import attack_line, end_line, other_line
from bot.commands.turns import require_turn
from bot.game.catalog import Control
from bot.game.context import Context
from bot.game.request import LineToPlay
from bot.game.taps import Taps, Unpicked, act_once
from bot.replies.paging import page_of
from bot.replies.reply import Button, ButtonKind, Menu, Option, Reply
from bot.replies.text import small
from bot.replies.turn_buttons import UNOPENED, Purpose

_LINES: dict[int, Callable[[Context, Taps], Awaitable[str]]] = {
    Purpose.ATTACK: attack_line,
    Purpose.OTHER: other_line,
    Purpose.MARK: mark_line,
    Purpose.HEAL: heal_line,
    Purpose.CONDITION: condition_line,
    Purpose.SAVE: save_line,
    Purpose.END: end_line,
}


@Control(ButtonKind.TURN)
async def turn_clicked(
    context: Context, round_number: int, acting: int, fight: int, purpose: int
) -> Reply | LineToPlay:
    require_turn(context, round_number, acting, fight)
    return await _go_on(context, purpose, UNOPENED, 1, acting)


@Control(ButtonKind.PICK)
async def picked(context: Context, purpose: int, opened: int, page: int, *chosen: int) -> Reply | LineToPlay:
    return await _go_on(context, purpose, opened, page, *chosen)


async def _go_on(context: Context, purpose: int, opened: int, page: int, *chosen: int) -> Reply | LineToPlay:
    taps, is_open = Taps(chosen), opened != UNOPENED
    if chosen and is_open:
        await act_once(context, (purpose, opened, chosen[0]), opened)
    try:
        line = await _LINES[purpose](context, taps)
    except Unpicked as asked:
        opened = opened if is_open else context.draft.before.last_entry
        reply = picker_reply(asked.question, asked.options, page, (purpose, opened), taps.chosen)
        return replace(reply, turns_page=is_open)
    return LineToPlay(line, _in_place_of_the_picker)


def _in_place_of_the_picker(reply: Reply) -> Reply:
    if reply.private:
        return replace(reply, turns_page=True)
    return Reply("Done", private=True, turns_page=True, announcement=reply)


_ALL_BUTTONS, _LEADING_BUTTONS, _MENU = 8, 4, 25


def picker_reply(
    question: str, options: Sequence[Option], page: int, picker: tuple[int, int], chosen: Sequence[int]
) -> Reply:
    def numbers(page_number: int, *more: int) -> tuple[int, ...]:
        return (*picker, page_number, *chosen, *more)

    reply, shown = Reply(question, private=True), page_of(options, page, _MENU)
    leading = options if len(options) <= _ALL_BUTTONS else options[: _LEADING_BUTTONS * (shown.number == 1)]
    reply.buttons = [
        Button(each.label, ButtonKind.PICK, numbers(1, each.value), primary=each is options[0]) for each in leading
    ]
    reply.lines = [small(f"{each.label}: {each.description}") for each in leading if each.description]
    if len(leading) < len(options):
        # A menu's id must differ from that of the button which turns to its page, so its page is 0.
        reply.menu = Menu(
            f"Choose from all {len(options)}{shown.label}", ButtonKind.PICK, numbers(0), tuple(shown.items)
        )
        reply.buttons += [each._replace(numbers=numbers(*each.numbers)) for each in shown.buttons(ButtonKind.PICK)]
    return reply
