"""A table's first minutes: choosing a system, three steps to a fight, and the buttons on a new sheet."""

from collections.abc import Sequence

from bot.game.catalog import Control
from bot.game.completion import in_a_line
from bot.game.context import Context
from bot.game.examples import style_of
from bot.replies.reply import Button, ButtonKind, FormCall, Reply
from bot.replies.text import Line, bold, code, small
from bot.rules.characters import Character
from bot.rules.ruleset import Ruleset
from grammar.refusal import Refusal

_ARMED_AT_ONCE = 10  # their names must fit a form's field


def first_steps(ruleset: Ruleset, *, in_discord: bool) -> list[Line]:
    hero, weapon, foes, attack = style_of(ruleset).start
    add_hero, arm = code(f"/character add {hero}{' mine' * in_discord}"), code(f"/weapon add {weapon}")
    steps: list[Line] = [
        [bold("1. Add the heroes."), " Each player sends their own:" * in_discord],
        [add_hero],
        [arm],
        *[small("Or send /character add alone for a form, or /import for a stat block.")] * in_discord,
        [bold("2. Add foes"), " from the /bestiary:"],
        [code(f"/character add {foes}")],
        [
            bold("3. Fight."),
            " Send ",
            code("/initiative start"),
            ", and then ",
            "tap Attack, or " * in_discord,
            "type:",
        ],
        [code(f"/attack {attack}")],
        small("/next ends a turn, /initiative end the fight, and /undo takes anything back."),
    ]
    return steps


def sheet_buttons(added: Sequence[Character]) -> list[Button]:
    """Those that one command adds have ids in a row."""
    arm = [Button("Add a weapon", ButtonKind.ARM, (added[0].id, len(added)))] * (len(added) <= _ARMED_AT_ONCE)
    return [*arm, Button("Import", ButtonKind.IMPORT, (0,))]


@Control(ButtonKind.ARM)
async def arm_clicked(context: Context, first: int, count: int) -> Reply:
    holders = [each for each in context.draft.characters.values() if first <= each.id < first + count]
    if not holders:
        raise Refusal("That character is no longer here.", example="/status")
    context.permissions.require_control(holders, "arm it")
    context.permissions.require_sight(holders)
    return _form_reply(FormCall("weapon add", context.ruleset, ", ".join(in_a_line(each.name) for each in holders)))


@Control(ButtonKind.IMPORT)
async def import_clicked(context: Context, unused: int) -> Reply:
    return _form_reply(FormCall("import", context.ruleset))


def _form_reply(form: FormCall) -> Reply:
    """Its words are seen only when the answer is late, since Discord opens a form at once or never."""
    lines: list[Line] = [["Tap the button again, or send ", code(f"/{form.command}"), "."]]
    return Reply("The form was too slow to open", lines, private=True, form=form)
