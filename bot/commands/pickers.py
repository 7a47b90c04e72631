"""Playing by taps. A picker asks in private, a choice at a time, and then plays the line that they come to."""

from collections.abc import Awaitable, Callable
from dataclasses import replace

from bot.commands.tapped_states import condition_line, heal_line, mark_line, save_line
from bot.commands.tapped_turns import attack_line, end_line, other_line
from bot.commands.turns import require_turn
from bot.game.catalog import Control
from bot.game.context import Context
from bot.game.request import LineToPlay
from bot.game.taps import Taps, Unpicked, act_once
from bot.replies.pickers import picker_reply
from bot.replies.reply import ButtonKind, Reply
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
