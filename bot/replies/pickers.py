"""One question of a picker. A button is a single tap, so the likeliest answers are buttons, and the rest a menu."""

from collections.abc import Sequence

from bot.replies.paging import page_of
from bot.replies.reply import Button, ButtonKind, Menu, Option, Reply
from bot.replies.text import small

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
