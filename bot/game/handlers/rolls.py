"""`/roll` and macros."""

import hashlib

from bot.dice import rolling
from bot.game.session import PARSER, Session
from bot.replies.paging import page_of
from bot.replies.reply import Action, Button, Reply
from bot.replies.rolls import roll_reply, secret_roll_stub, totals_text
from bot.replies.text import Line, bold, clipped, code
from bot.rules.naming import checked_name
from bot.storage.records import Story
from grammar import limits
from grammar.dice_nodes import NO_OPTIONS, MacroCall, Roll
from grammar.near_misses import did_you_mean
from grammar.parser import parse_roll, whole
from grammar.prose import cited
from grammar.refusal import Refusal
from grammar.spans import Span
from grammar.text import name_key

_MACROS_A_PAGE = 15


def _own_macros(session: Session) -> dict[str, str]:
    return {name: roll for (user, name), roll in sorted(session.table.macros.items()) if user == session.caller.id}


def _saved(text: str) -> Roll:
    roll = parse_roll(whole(text))
    assert isinstance(roll, Roll)  # only whole rolls are ever stored
    return roll


def read_roll(session: Session, text: Span) -> Roll:
    parsed = parse_roll(text)
    if isinstance(parsed, Roll):
        return parsed
    saved = session.table.macros.get((session.caller.id, name_key(parsed.name.text)))
    if saved is None:
        raise _no_macro(session, parsed.name, "is not dice, or one of your macros")
    return parsed.applied_to(_saved(saved))


def _no_macro(session: Session, at: Span, fault: str) -> Refusal:
    return Refusal(f"{cited(at.text)} {fault}.{did_you_mean(at.text, _own_macros(session))}", at=at)


async def roll(session: Session, text: Span) -> Reply:
    return _roll(session, read_roll(session, text))


async def again(session: Session, number: int) -> Reply:
    entry = await session.store.entry(session.table.id, number)
    if entry is None or entry.story.again is None:
        raise Refusal("That roll is too old to repeat.", example="/roll 1d20")
    if entry.story.details is not None and entry.user != session.caller.id:
        raise Refusal("Only whoever made a secret roll can repeat it.")
    key = hashlib.blake2b(f"{session.table.id}:{number}:{session.caller.id}".encode(), digest_size=7).digest()
    session.click = -int.from_bytes(key) - 1  # negative, so that it can never be an interaction's id
    return _roll(session, _saved(entry.story.again))


def _roll(session: Session, roll: Roll) -> Reply:
    outcomes = rolling.roll(roll, session.dice)
    reply = roll_reply(roll, outcomes, session.table.system, session.caller.id if session.clicked else None)
    result = f"{clipped(str(roll), 120)} = {totals_text([outcome.total for outcome in outcomes])}"
    if roll.options.secret:
        number = session.log(Story("A secret roll", result, details=reply.text, again=str(roll)), None)
        full, reply = reply, secret_roll_stub(session.caller.id)
        reply.full = full
        reply.buttons.append(Button("Look", Action.DETAILS, (number,), primary=True))
    else:
        number = session.log(Story(f"Rolled {result}", again=str(roll)), None)
    reply.buttons.append(Button("Roll again", Action.AGAIN, (number,)))
    return reply


async def add_macro(session: Session, text: Span) -> Reply:
    run = PARSER.run(text)
    words = [word for word in run.words if not word.spells(":", "=")]
    if len(words) < 2:
        raise Refusal("A macro needs a name and then a roll.")
    name = words[0].at
    if not _calls_a_macro(name.text):
        raise Refusal("A macro's name is one word that starts with a letter, and is not dice or a keyword.", at=name)
    key = checked_name(name_key(name.text), name)
    saved = read_roll(session, Span(text.line, words[1].at.start, text.end))
    own = _own_macros(session)
    if key not in own and len(own) >= limits.MACROS:
        raise Refusal(f"You can keep at most {limits.MACROS} macros in a campaign.", example="/macro list")
    if len(str(saved)) > limits.LINE:
        raise Refusal(f"Written out, that roll is longer than {limits.LINE:,} characters.")
    session.table.set_macro(session.caller.id, key, str(saved))
    lines: list[Line] = [[code(f"/roll {key}"), " now rolls ", code(saved), "."]]
    lines += [["It was ", code(own[key]), "."]] if key in own else []
    return session.record(lambda full: Reply(f"Saved {key}", lines, private=True), "Saved a macro")


def _calls_a_macro(word: str) -> bool:
    try:
        parsed = parse_roll(whole(word))
    except Refusal:
        return False
    return parsed == MacroCall(whole(word), (), NO_OPTIONS)


async def remove_macro(session: Session, text: Span) -> Reply:
    key = name_key(text.text)
    if key not in _own_macros(session):
        raise _no_macro(session, text, "is not one of your macros")
    session.table.set_macro(session.caller.id, key, None)
    return session.record(lambda full: Reply(f"Removed {key}", private=True), "Removed a macro")


async def list_macros(session: Session, text: Span) -> Reply:
    return await macro_page(session, 1)


async def macro_page(session: Session, number: int) -> Reply:
    own = _own_macros(session)
    page = page_of(list(own.items()), number, None if session.caller.at_terminal else _MACROS_A_PAGE)
    lines: list[Line] = [[bold(name), " ", code(clipped(roll, 120))] for name, roll in page.items]
    lines = lines or [["You have none here. Try ", code("/macro add stealth 1d20+7"), "."]]
    buttons = page.buttons(Action.MACROS)
    return Reply(
        f"Your macros{page.label}",
        lines,
        data={"macros": own},
        buttons=buttons,
        private=True,
        turns_page=session.clicked,
    )
