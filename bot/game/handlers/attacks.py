"""`/attack`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.game.attack_reading import Order, read_attack
from bot.game.session import Session
from bot.replies.attacks import AttackResult, attack_reply, headline, log_working
from bot.replies.reply import Action, Button, Reply
from bot.replies.text import clipped
from bot.rules.attack import PENDING, Entered, strike
from bot.rules.campaign import PendingSave
from bot.rules.conditions import exerted, standing
from bot.rules.systems.base import UNHARMED
from bot.storage.records import Chance
from grammar import limits
from grammar.refusal import Refusal
from grammar.spans import Span

_KEYWORDS = ("rolled", "total", "save", "crit", "autohit", "anyway")
_BUTTONS = 20


async def attack(session: Session, text: Span) -> Reply:
    table, system = session.table, session.table.system
    order = read_attack(session, text)
    order.parts.allow("attack", _KEYWORDS, system)
    entered = Entered(
        order.parts.hit.face if order.parts.hit else None, order.parts.number("rolled"), order.parts.number("total")
    )
    _check_fighters(session, order)
    _check_entered(session, order, entered)
    declared = order.declare(system)

    summoned, strikes = [], []
    may_wait = system.players_save and entered.face is None and entered.total is None
    for target in order.targets:
        if not target.id:
            target = table.add(target)
            summoned.append(target)
        wait = may_wait and target.owner is not None
        strikes.append(strike(system, declared.attack, target, session.dice, table.now, entered, wait))
        table.put(strikes[-1].after)

    spent = None
    if order.attacker:
        before = table.characters[order.attacker.id]
        if (after := exerted(system, before)) is not before:
            table.put(spent := after)
    result = AttackResult(system, declared, strikes, entered, session.caller.id, order.line.note, summoned, spent)
    typed_secret = _types_a_secret(order, entered)
    return record_strikes(session, result, typed_secret=typed_secret, waiting=_wait_for_saves(session, result))


def _check_fighters(session: Session, order: Order) -> None:
    system = session.table.system
    for target in order.targets:
        if standing(system, target).dead:
            raise Refusal(f"{target.name} is dead, and cannot be attacked.", example="/status")
    if "anyway" in order.parts.settings:
        session.require_gm("make a character act anyway")
    elif order.attacker and (reason := standing(system, order.attacker).idle):
        at = order.line.versus
        message = f"{order.attacker.name} is {reason}, and cannot attack. The GM can overrule that with “anyway”."
        raise Refusal(message, example=at.replaced(f"anyway {at.text}") if session.is_gm else "")


def _check_entered(session: Session, order: Order, entered: Entered) -> None:
    if len(order.targets) > 1 and entered != Entered():
        raise Refusal("Each target gets its own roll, so entered dice need a single target.", at=order.line.targets.at)
    if (entered.face is not None or entered.total is not None) and not session.table.system.attacker_rolls:
        session.require_control(order.targets, "enter its save")


def _types_a_secret(order: Order, entered: Entered) -> bool:
    hidden_attacker = bool(order.attacker and order.attacker.hidden)
    deciding_die = entered.face is not None or entered.total is not None
    # A hidden attacker's line gives away its weapon, even when it holds no figure.
    return hidden_attacker or (deciding_die and order.targets[0].hidden)


def _wait_for_saves(session: Session, result: AttackResult) -> list[Button]:
    table, declared = session.table, result.declared
    attacker = declared.attacker.id if declared.attacker else None
    saves = [
        PendingSave(table.pending_id(place), each.target.id, each.blow, attacker, declared.secret)
        for place, each in enumerate(result.strikes)
        if each.outcome == PENDING and each.blow
    ]
    if saves:
        table.setup = replace(table.setup, pending=(*table.setup.pending, *saves))
        if len(table.setup.pending) > limits.PENDING_SAVES:
            raise Refusal(f"At most {limits.PENDING_SAVES} saves can wait at once. Roll some first.", example="/save")
    return [
        Button(
            f"Roll save: {table.characters[save.target].name}" if saves[1:] else "Roll save",
            Action.SAVE,
            (save.id,),
            True,
        )
        for save in saves
    ]


def record_strikes(
    session: Session,
    result: AttackResult,
    *,
    typed_secret: bool,
    waiting: Sequence[Button] = (),
    chances: tuple[Chance, ...] | None = None,
    verb: str = "Attack",
) -> Reply:
    """Log resolved blows, with a reroll on offer for each failed save that can have one. `chances` overrides those."""
    table, attacker, second_chance = session.table, result.declared.attacker, result.system.second_chance
    buttons = list(waiting)
    if chances is None:
        chances = tuple(_chances(result, table.next_entry))
        buttons += [
            Button(
                f"{second_chance.label.capitalize()}: {each.before.name}", Action.REROLL, (each.entry, each.before.id)
            )
            for each in chances
            if second_chance and not each.before.hidden
        ]

    def build(full: bool) -> Reply:
        reply = attack_reply(result, full)
        reply.buttons += buttons[:_BUTTONS]
        return reply

    undo = table.overwritten()
    summary = f"{verb}{f' by {attacker.name}' if attacker and verb == 'Attack' else ''} → {headline(result.strikes)}"
    return session.record(
        build,
        f"{summary} ({clipped(result.note, 80)})" if result.note else summary,
        [each.target for each in result.strikes] + ([attacker] if attacker else []),
        working=log_working(result),
        secret=result.declared.secret,
        typed_secret=typed_secret,
        undo=replace(undo, chances=chances) if chances else undo,
    )


def _chances(result: AttackResult, entry: int) -> Iterator[Chance]:
    second_chance, declared = result.system.second_chance, result.declared
    for each in result.strikes:
        saved = each.resistance
        if (
            second_chance
            and saved
            and saved.test
            and saved.outcome != UNHARMED
            and each.target.sheet.traits.get(second_chance.trait)
        ):
            attacker = declared.attacker.id if declared.attacker else None
            yield Chance(entry, each.target, saved.blow, saved.total - saved.test.modifier, attacker, declared.secret)
