"""Playing by taps. A picker asks in private, a choice at a time, and then plays the line that they come to."""

from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import replace
from math import ceil

from bot.commands.tapped_attacks import attack_line
from bot.commands.tapped_states import condition_line, heal_line, mark_line, save_line
from bot.commands.tapped_turns import cast_line, end_line, other_line
from bot.commands.turns import require_turn
from bot.game.catalog import Control
from bot.game.context import Context
from bot.game.request import LineToPlay
from bot.game.taps import Taps, Unpicked, act_once
from bot.replies.reply import Button, ButtonKind, Menu, Option, Reply, page_of
from bot.replies.text import small
from bot.replies.turn_buttons import UNOPENED, Purpose
from bot.rules.naming import stem_of
from grammar.prose import listed

_LINES: dict[int, Callable[[Context, Taps], Awaitable[str]]] = {
    Purpose.ATTACK: attack_line,
    Purpose.OTHER: other_line,
    Purpose.MARK: mark_line,
    Purpose.HEAL: heal_line,
    Purpose.CONDITION: condition_line,
    Purpose.SAVE: save_line,
    Purpose.END: end_line,
    Purpose.CAST: cast_line,
}
_ALL_BUTTONS, _LEADING_BUTTONS, _MENU, _MENUS = 8, 4, 25, 3
_ID_ROOM = 72  # of an id's 100 characters, after its kind and its campaign
_EXTRA_ROOM = 17  # for an extra, the choice that it may ask for, and a menu's page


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
        await act_once(context, (purpose, opened, *chosen), opened, size=3)
    try:
        line = await _LINES[purpose](context, taps)
    except Unpicked as asked:
        opened = opened if is_open else context.draft.before.last_entry
        return replace(_picker_reply(asked, taps, (purpose, opened), page), turns_page=is_open)
    return LineToPlay(line, _in_place_of_the_picker)


def _in_place_of_the_picker(reply: Reply) -> Reply:
    if reply.private:
        return replace(reply, turns_page=True)
    return Reply("Done", private=True, turns_page=True, announcement=reply)


def _picker_reply(asked: Unpicked, taps: Taps, picker: tuple[int, int], page: int) -> Reply:
    """Buttons for the likeliest, and menus for the rest: at most two rows of the one, and three of the other."""
    options, chosen = asked.options, (*picker, 1, *taps.chosen)
    extras = asked.extras.options if _room_after(chosen) >= _EXTRA_ROOM else ()
    shown = page_of(options, page, _MENU * (1 if asked.several or extras else _MENUS))
    added = page_of(extras, page, _MENU * (_MENUS - 1))
    if asked.likely is not None:
        leading = asked.likely[:_LEADING_BUTTONS]
    else:
        leading = options if len(options) <= _ALL_BUTTONS else options[:_LEADING_BUTTONS]
    leading = [each for each in leading if page <= 1 and _room_after((*chosen, each.value)) >= 0]
    reply = Reply(asked.question, private=True)
    reply.lines = [small(f"{each.label}: {each.description}") for each in leading if each.description]
    reply.buttons = [Button(each.label, ButtonKind.PICK, (*chosen, each.value), each is leading[0]) for each in leading]
    for turn in max(shown, added, key=lambda each: each.count).buttons(ButtonKind.PICK):
        reply.buttons.append(turn._replace(numbers=(*picker, *turn.numbers, *taps.chosen)))
    if taps.earlier is not None:
        reply.buttons.append(Button("Back", ButtonKind.PICK, (*picker, 1, *taps.earlier)))
    is_several = asked.several and len(options) > 1
    rest = [each.label for each in shown.items if each not in leading]
    prompt = "Choose one or several" if is_several else "Choose" if shown.items[_MENU:] else listed(rest, "or", most=3)
    menus = list(_menus(prompt + shown.label, shown.items if rest or is_several else (), several=is_several))
    menus += _menus(asked.extras.prompt, added.items)
    # Ids must differ within a message, so each menu has a page of its own, before the first.
    reply.menus = [each._replace(numbers=(*picker, -place, *taps.chosen)) for place, each in enumerate(menus)]
    return reply


def _room_after(numbers: Sequence[int]) -> int:
    return _ID_ROOM - len(":".join(map(str, numbers)))


def _menus(prompt: str, options: Sequence[Option], *, several: bool = False) -> Iterator[Menu]:
    """As few as hold them, and equally full. Several go by the alphabet, so that each can say what it holds."""
    count = ceil(len(options) / _MENU)
    options = sorted(options, key=_alphabetically) if count > 1 else options
    for place in range(count):
        part = tuple(options[len(options) * place // count : len(options) * (place + 1) // count])
        span = f"{prompt}: {part[0].label} to {part[-1].label}" if count > 1 else prompt
        yield Menu(span, ButtonKind.PICK, (), part, several)


def _alphabetically(option: Option) -> tuple[str, int, str]:
    """Rat 2 comes before Rat 10."""
    return stem_of(option.label).casefold(), len(option.label), option.label
