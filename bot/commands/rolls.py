"""`/roll`."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import reduce

from bot.dice import rolling
from bot.game.catalog import Command, Control
from bot.game.context import Context
from bot.game.recording import log_entry, record_secret
from bot.game.rolls import BoundRoll, bind_roll, own_macros, with_stats
from bot.replies.reply import Button, ButtonKind, Reply
from bot.replies.rolls import rolls_reply, rolls_summary
from bot.replies.viewer import TABLE
from bot.storage.entries import LogText
from grammar.dice_nodes import added, check_dice_count, references_in
from grammar.limits import REPEATS
from grammar.parser import Expectation
from grammar.refusal import Refusal
from grammar.rolls import parse_saved_roll
from grammar.syntax import RollLine


def suggest_macros(context: Context, expected: Expectation) -> Iterable[str]:
    if "REFERENCE" not in expected.roles:
        return ("adv", "dis", "vs") if "LABEL" in expected.roles else ()
    return [*own_macros(context), *("1d20+5", "4d6kh3") * (not expected.so_far)]


@Command(
    "roll",
    "Roll dice",
    "rolls",
    (
        "1d20+5",
        "4d6kh3",
        "1d20+3 adv dodge check",
        "6x 4d6dl1",
        "1d20+7 vs 15",
        "secret 1d20+2",
        "1d20+will by Knight",
        "+7; 2d6+3",
    ),
    "The dice to roll",
    "Dice: NdX, d%, dF, with + - * / and brackets. Keep or drop: kh kl dh dl. Explode: ! or !>=5. Reroll: ro1 "
    "once, rr1 until clear. Floor and cap: mi2, ma5. Count successes: cs>=7. A bonus alone is a d20 with it, and a "
    "word in the sum is a macro or a stat. Words at the end are a label. In the reply, a struck die was dropped, "
    "↻ was rerolled, ! exploded and ✓ succeeded.",
    requires_text=True,
    suggest=suggest_macros,
    offers=lambda context, expected, key: key == "secret",
)
async def roll_dice(context: Context, lines: tuple[RollLine, ...]) -> Reply:
    by = next((line.by for line in reversed(lines) if line.by), None)
    return _roll(context, [bind_roll(context, line if line.by else replace(line, by=by)) for line in lines])


@Control(ButtonKind.AGAIN)
async def again(context: Context, number: int, stamp: int = 0) -> Reply:
    draft, entry = context.draft, await context.stamped_entry(number, stamp)
    if entry is None or entry.account.again is None:
        raise Refusal("That roll is too old to repeat.")
    account = entry.account
    if account.details is not None and entry.user != context.caller.id:
        raise Refusal("Only whoever made a secret roll can repeat it.")
    if not draft.characters.keys() >= {*account.subjects}:
        raise Refusal("The character in that roll has left.")
    key = hashlib.blake2b(f"{draft.id}:{number}:{context.caller.id}".encode(), digest_size=7).digest()
    context.click = -int.from_bytes(key) - 1  # negative, so that it can never be an interaction's id
    subjects, rolls = (draft.characters[key] for key in account.subjects), []
    for text in entry.account.again.split("\n"):
        written = parse_saved_roll(text)
        has_stats = any(references_in(written.written))
        rolls.append(with_stats(context, written, next(subjects)) if has_stats else BoundRoll(written, written))
    return _roll(context, rolls)


def _roll(context: Context, rolls: Sequence[BoundRoll]) -> Reply:
    if sum(each.roll.options.repeats for each in rolls) > REPEATS:
        raise Refusal(f"A line can make at most {REPEATS} rolls.")
    if rolls[1:]:
        repeated = [each.roll.expression for each in rolls for _ in range(each.roll.options.repeats)]
        check_dice_count(reduce(added, repeated))
    results = [(each.roll, rolling.roll(each.roll, context.dice)) for each in rolls]
    characters, caller = [each.character for each in rolls if each.character], context.caller
    reply = rolls_reply(results, context.ruleset, caller.id if context.clicked else None, characters)
    told, hidden = rolls_summary(results), not all(map(TABLE.sees, characters))
    account = LogText(
        f"Rolled {told}",
        subjects=tuple(each.id for each in characters),
        again="\n".join(str(each.written) for each in rolls),
    )
    if characters:  # their numbers go where the log can withhold them, should one be hidden later
        account = replace(account, summary=f"A roll for {TABLE.names(characters)}", working=told)
    if hidden or any(each.roll.options.secret for each in rolls):
        return record_secret(context, reply, replace(account, summary="A secret roll", working=told))
    reply.buttons.append(Button("Roll again", ButtonKind.AGAIN, log_entry(context, account, None)))
    return reply
