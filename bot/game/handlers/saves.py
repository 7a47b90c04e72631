"""Saves that a player rolls after the attack, and rerolls of those that failed."""

from dataclasses import replace

from bot.dice.source import d20
from bot.game import names
from bot.game.attack_names import parts_after_name
from bot.game.handlers.attacks import record_strikes
from bot.game.session import PARSER, Session
from bot.replies.attacks import AttackResult, Declared
from bot.replies.reply import Reply, Tone
from bot.replies.text import Line, bold
from bot.rules.attack import Attack, Entered, Strike, resist
from bot.rules.campaign import PendingSave
from bot.rules.character import Character
from bot.rules.conditions import standing
from bot.rules.parts import sort_parts
from bot.rules.systems.base import Blow
from bot.storage.records import Chance
from grammar.nodes import Setting
from grammar.prose import listed
from grammar.refusal import Choice, Refusal
from grammar.spans import Span
from grammar.text import quoted


def _who_and_dice(
    session: Session, text: Span, candidates: list[int], keywords: tuple[str, ...]
) -> tuple[int, Entered]:
    """The character that the line names. It can be left out when the caller has only one among `candidates`."""
    table, run = session.table, PARSER.run(text)
    if run and not run.words[0].spells("rolled", "total"):
        name, parts = names.split_name(table, run, lambda rest: parts_after_name(rest, lambda word: False))
        key = names.find(table, name).id
    else:
        parts, cast = PARSER.parts(run.at), [table.characters[key] for key in dict.fromkeys(candidates)]
        mine = [each for each in cast if each.owner == session.caller.id] or [
            each for each in cast if session.controls(each)
        ]
        if len(mine) > 1:
            choices = [Choice(each.name, f"{quoted(each.name)} {text.text}") for each in mine[:10]]
            raise Refusal(f"For whom: {listed((each.name for each in mine), 'or')}?", choices=choices)
        key = (mine or cast)[0].id
    if not all(isinstance(part, Setting) and part.key in keywords for part in parts):
        raise Refusal(f"After the name, /{session.command} takes only {listed(keywords, 'or')} and a number.", at=text)
    given = sort_parts(parts)
    return key, Entered(None, given.number("rolled"), given.number("total"))


def _result(
    session: Session, target: Character, owed: PendingSave | Chance, rolled: Entered, entered: Entered, preface: Line
) -> AttackResult:
    table, blow = session.table, owed.blow
    resistance = resist(table.system, blow, target, session.dice, table.now, rolled)
    table.put(resistance.after)
    attacker = table.characters.get(owed.attacker or 0)
    secret = owed.secret or bool(attacker and attacker.hidden)
    declared = Declared(Attack(blow), f"{blow.bonus:+}", attacker=attacker, secret=secret)
    strikes = [Strike(target, None, 0, blow, resistance)]
    return AttackResult(table.system, declared, strikes, entered, session.caller.id, preface=preface)


async def save(session: Session, text: Span) -> Reply:
    pending = session.table.setup.pending
    if not pending:
        raise Refusal("No save is waiting to be rolled.")
    key, entered = _who_and_dice(session, text, [each.target for each in pending], ("rolled", "total"))
    owed = next((each for each in pending if each.target == key), None)
    if owed is None:
        raise Refusal(f"{session.table.characters[key].name} has no save waiting.", example="/status")
    return _roll_save(session, owed, entered)


async def save_clicked(session: Session, key: int) -> Reply:
    owed = next((each for each in session.table.setup.pending if each.id == key), None)
    if owed is None:
        raise Refusal("That save has been rolled already, or its attack was taken back.")
    return _roll_save(session, owed, Entered())


def _roll_save(session: Session, owed: PendingSave, entered: Entered) -> Reply:
    table = session.table
    target = table.characters[owed.target]
    session.require_control([target], "roll its save")
    table.setup = replace(table.setup, pending=tuple(each for each in table.setup.pending if each is not owed))
    if standing(table.system, target).dead:
        reply = Reply(f"{target.name} is dead", [["There is no save left to roll."]], Tone.QUIET)
        return session.record(lambda full: reply, f"{target.name} was dead before its save")
    result = _result(session, target, owed, entered, entered, _against(session, target, owed.blow, owed.attacker))
    return record_strikes(session, result, typed_secret=target.hidden and entered != Entered(), verb="Save")


def _against(session: Session, target: Character, blow: Blow, attacker: int | None) -> Line:
    source = session.table.characters.get(attacker or 0)
    return [
        f"{target.name} saves against {blow.type + ' ' if blow.type else ''}damage"
        + (f" from {source.name}." if source else ".")
    ]


async def _open_chances(session: Session) -> tuple[Chance, ...]:
    if session.table.system.second_chance is None:
        raise Refusal(f"{session.table.system.name} has no rerolls of saves.", example="/undo")
    latest = await session.store.latest_changes(session.table.id, 1)
    return latest[0].undo.chances if latest and latest[0].undo else ()


_NO_CHANCE = "There is no such save to reroll. It must have failed in the latest command, and can be rerolled once."


async def reroll(session: Session, text: Span) -> Reply:
    chances = await _open_chances(session)
    if not chances:
        raise Refusal(_NO_CHANCE)
    key, entered = _who_and_dice(session, text, [each.before.id for each in chances], ("rolled",))
    return _reroll(session, chances, next((each for each in chances if each.before.id == key), None), entered.face)


async def reroll_clicked(session: Session, entry: int, key: int) -> Reply:
    chances = await _open_chances(session)
    chosen = next((each for each in chances if (each.entry, each.before.id) == (entry, key)), None)
    return _reroll(session, chances, chosen, None)


def _reroll(session: Session, chances: tuple[Chance, ...], chosen: Chance | None, entered: int | None) -> Reply:
    rule = session.table.system.second_chance
    if chosen is None or rule is None:
        raise Refusal(_NO_CHANCE)
    now = session.table.characters[chosen.before.id]
    session.require_control([now], f"spend its {rule.label}")
    left = now.sheet.traits[rule.trait] - 1
    traits = {key: value for key, value in (now.sheet.traits | {rule.trait: left}).items() if value}
    target = replace(
        now, sheet=replace(now.sheet, traits=traits), damage=chosen.before.damage, effects=chosen.before.effects
    )
    face = entered or d20(session.dice)
    kept = max(rule.improve(face), chosen.face)
    preface: Line = [f"{target.name} spends a {rule.label} to reroll."]
    result = _result(session, target, chosen, Entered(face=kept), Entered(), preface)
    raised = f", raised to {rule.improve(face)}" if rule.improve(face) != face else ""
    working: Line = [
        f"Reroll: d20 ({face}{', entered' if entered else ''}){raised}, against {chosen.face} before. Keeps ",
        bold(kept),
        f". {left} left.",
    ]
    others = tuple(each for each in chances if each is not chosen)
    return record_strikes(
        session,
        replace(result, reroll=working),
        typed_secret=target.hidden and bool(entered),
        chances=others,
        verb="Reroll",
    )
