"""A campaign's system, house rules and GM."""

from dataclasses import replace

from bot.game.session import PARSER, Session
from bot.replies.characters import foreign_traits
from bot.replies.reply import Reply, Tone
from bot.replies.text import Line, bold, code, counted, italic, joined, mention
from bot.rules.systems import OPTIONS, SYSTEMS, systems_with
from bot.rules.systems.base import System
from grammar.near_misses import did_you_mean
from grammar.prose import cited, listed
from grammar.refusal import Refusal
from grammar.spans import Span
from grammar.text import name_key

_MOST_GMS = 20


def _gm_line(gms: tuple[int, ...]) -> Line:
    if not gms:
        return ["No GM is set, so anyone may do anything. ", code("/campaign gm me"), " changes that."]
    return ["GM: ", *joined(mention(user) for user in gms)]


def _rule_lines(system: System) -> list[Line]:
    return [[code(f"{name} {system.settings[name]}"), f" {option.help}"] for name, option in system.options.items()]


async def show(session: Session, text: Span) -> Reply:
    table, system, place = session.table, session.table.system, session.place
    lines: list[Line] = [[bold(system.title), f" ({system.name}). {system.summary}"], *_rule_lines(system)]
    lines += [_gm_line(table.setup.gms), [counted(len(table.characters), "character")]]
    headings = await session.store.headings(place, table.guild)
    others = [
        each.setup.name for each in headings if each.id != table.id and each.channel in (place.channel, place.root)
    ]
    if others:
        lines.append([f"Also in this channel: {listed(others, most=25)}"])
    data = {"name": table.setup.name, "system": system.name, "options": system.settings, "others": others}
    return Reply(table.setup.name, lines, data=data)


async def choose_system(session: Session, text: Span) -> Reply:
    session.require_gm("change the system")
    table, name = session.table, name_key(text.text)
    if name not in SYSTEMS:
        hint = did_you_mean(name, SYSTEMS) or f" Choose {listed(SYSTEMS, 'or')}."
        raise Refusal(f"There is no system called {cited(text.text)}.{hint}", at=text)
    if table.setup.pending and name != table.setup.system:
        raise Refusal(
            "Saves are still waiting. Roll them, or undo their attacks, before changing system.", example="/save"
        )
    table.setup = replace(table.setup, system=name)
    lines: list[Line] = [[table.system.summary]]
    if table.characters:
        lines.append([italic("Sheets are kept, and each system remembers its own damage.")])
        open_sheets = (each.sheet for each in table.characters.values() if not each.hidden)
        lines += foreign_traits(table.system, [trait for sheet in open_sheets for trait in sheet.traits])
    return session.record(
        lambda full: Reply(f"System: {table.system.title}", lines, Tone.GOOD), f"System set to {name}"
    )


async def set_rule(session: Session, text: Span) -> Reply:
    table, run = session.table, PARSER.run(text)
    if not run:
        return Reply(f"House rules in {table.system.name}", _rule_lines(table.system))
    session.require_gm("set house rules")
    name = run.words[0].key
    if name not in OPTIONS:
        hint = did_you_mean(name, OPTIONS) or f" There are {listed(OPTIONS)}."
        raise Refusal(f"There is no rule called {cited(run.words[0].text)}.{hint}", at=run.words[0].at)
    option, typed = OPTIONS[name], run[1:].key.lstrip(":= ")
    value = option.default if typed == "default" else option.read(typed)
    if value is None:
        raise Refusal(f"{name} sets {option.help}.", at=run[1:].at, example=f"{name} {option.example}")
    table.setup = replace(table.setup, options=table.setup.options | {name: value})
    lines: list[Line] = [[f"This sets {option.help}."]]
    if name not in table.system.options:
        lines.append(
            [italic(f"It is kept, but it counts only in {listed(systems_with(name))}, not in {table.system.name}.")]
        )
    title = f"House rule: {name} {value}"
    return session.record(lambda full: Reply(title, lines, Tone.GOOD), title)


async def set_gm(session: Session, text: Span) -> Reply:
    table, line = session.table, PARSER.gm(text)
    if not session.caller.manages_channels:
        session.require_gm("name the GM, though someone with Manage Channels always can")
    if "me" in line.users and session.caller.at_terminal:
        raise Refusal("The terminal is always the GM. To name someone in Discord, give their user id.", example="")
    users = [session.caller.id if user == "me" else user for user in line.users]
    if bool(users) == (line.action == "clear"):
        raise Refusal("Name someone with @, or write me. “clear” stands alone.")
    if line.action == "add":
        gms = tuple(dict.fromkeys([*table.setup.gms, *users]))
    else:
        gms = tuple(user for user in table.setup.gms if users and user not in users)
        if gms == table.setup.gms:
            raise Refusal("There is no such GM to remove.", example="/campaign show")
    if len(gms) > _MOST_GMS:
        raise Refusal(f"A campaign has at most {_MOST_GMS} GMs.", example="/campaign show")
    table.setup = replace(table.setup, gms=gms)
    for user in gms:
        table.enrol(user)
    lines = [_gm_line(gms)] + [["Players may read, roll, attack and manage their own characters."]] * bool(gms)
    return session.record(lambda full: Reply("Who runs this game", lines, Tone.GOOD), "Changed the GM")
