"""`/odds`, `/simulate` and `/fairness`."""

from bot.workers.job import Job

from dataclasses import replace
from functools import partial

from bot.game import jobs, names
from bot.game.attack_reading import Order, read_attack
from bot.game.handlers.rolls import read_roll
from bot.game.request import Later
from bot.game.session import PARSER, Session
from bot.odds import battles, chain, fights
from bot.odds.fights import Sides, has_fallen
from bot.replies import odds as replies
from bot.replies.reply import Reply
from bot.rules.character import Character
from bot.rules.conditions import standing
from bot.rules.parts import Parts, sort_parts
from bot.rules.systems import SYSTEMS, system_for
from grammar import limits
from grammar.explain import VERSUS
from grammar.nodes import Run, Setting
from grammar.refusal import Refusal
from grammar.spans import Span

_MODIFIERS = ("save", "crit", "autohit", "anyway")
_MOST_BATTLES, _MOST_FIGHTS = 1_000_000, 20_000


def _versus(run: Run) -> int | None:
    return next((index for index, word in enumerate(run.words) if word.spells(*VERSUS, "vs.", "v.")), None)


def _supposed(session: Session, text: Span) -> tuple[Order, Character, bool]:
    """The attack, its one target, and whether the answer must be private."""
    order = read_attack(session, text, supposed=True)
    if len(order.targets) != 1:
        raise Refusal("Ask about one target at a time.", at=order.line.targets.at)
    if order.parts.hit and order.parts.hit.face:
        raise Refusal("Odds cover every roll, so give only the bonus to hit.", at=order.parts.hit.at)
    target = order.targets[0]
    session.require_sight([target])
    if standing(session.table.system, target).dead:
        raise Refusal(f"{target.name} is dead, and cannot be attacked.")
    return order, target, target.hidden or bool(order.attacker and order.attacker.hidden)


async def odds(session: Session, text: Span) -> Later:
    table, run = session.table, PARSER.run(text)
    versus = _versus(run)
    against = [word for word in run.words[versus + 1 :] if not word.spells("dc", "ac")] if versus is not None else []
    if not against or (against[0].key.lstrip("+-").isdigit() and not table.named(run[(versus or 0) + 1 :].text)):
        roll = read_roll(session, text)
        job = Job(jobs.roll_odds, (roll.expression, roll.options.target), "Working out those odds")
        return Later(job, partial(replies.roll_odds_reply, roll), private=roll.options.secret)

    order, target, private = _supposed(session, text)
    comparing = "compare" in order.parts.settings
    order.parts.allow("odds", (*_MODIFIERS, "compare"), None if comparing else table.system, stats=True)
    declared = order.declare(table.system)
    if not comparing:
        job = Job(chain.attack_odds, (table.system, declared.attack, target), "Working out those odds")
        return Later(job, partial(replies.attack_odds_reply, table.system, declared, target), private)
    systems = [system_for(name, table.setup.options) for name in SYSTEMS]
    attacks = [(system, order.declare(system, declared.attack.blow.type or "lethal")) for system in systems]
    arguments = [(system, each.attack) for system, each in attacks], target
    job = Job(chain.compared_odds, arguments, "Working out those odds")
    return Later(job, partial(replies.comparison_reply, table.system, attacks, target), private)


def _count_and_seed(session: Session, parts: Parts, most: int) -> tuple[int | None, int]:
    count, seed = parts.number("battles"), parts.number("seed")
    if count is not None and not 1 <= count <= most:
        raise Refusal(f"I can run from 1 to {most:,} of those.", at=parts.settings["battles"].at)
    return count, session.dice.roll(1, 999_999)[0] if seed is None else seed


async def simulate(session: Session, text: Span) -> Later:
    system, run = session.table.system, PARSER.run(text)
    versus = _versus(run)
    if versus and names.could_start_list(session.table, run[:versus]):
        return _simulate_fight(session, run[:versus], run[versus + 1 :])
    order, target, private = _supposed(session, text)
    order.parts.allow("simulate", (*_MODIFIERS, "battles", "seed"), system, stats=True)
    declared = order.declare(system)
    arguments = (system, declared.attack, target, *_count_and_seed(session, order.parts, _MOST_BATTLES))
    job = Job(battles.simulate, arguments, "That simulation")
    return Later(job, partial(replies.battles_reply, system, declared, target), private)


def _crowd(rest: Run) -> int | None:
    try:
        return PARSER.crowd(rest.at)
    except Refusal:
        raise names.StillTheName from None


def _side(session: Session, run: Run) -> list[Character]:
    table, members = session.table, list[Character]()
    for piece in names.listed_pieces(run):
        name, copies = names.split_name(table, piece, _crowd, summon=True)
        if not copies:
            members += names.find_several(table, name, summon=True, in_fight=True)
            continue
        template = names.group_template(table, name.text) or names.find(table, name, summon=True)
        stem = name.text if template.name[-1].isdigit() else template.name
        members += [
            Character(0, f"{stem} {number + 1}", template.sheet, hidden=template.hidden) for number in range(copies)
        ]
    if not 1 <= len(members) <= limits.TARGETS:
        raise Refusal(
            f"Each side has from 1 to {limits.TARGETS} characters.", at=run.at, example="Knight, Adept vs Ogre"
        )
    return members


def _simulate_fight(session: Session, left: Run, right: Run) -> Later:
    system = session.table.system
    cut = next(
        (index for index, word in enumerate(right.words) if index and word.spells("battles", "seed")), len(right)
    )
    settings = PARSER.parts(right[cut:].at)
    if not all(isinstance(part, Setting) and part.key in ("battles", "seed") for part in settings):
        raise Refusal("After the sides, a fight takes only battles and seed.", at=right[cut:].at)
    first, second = _side(session, left), _side(session, right[:cut])
    everyone = first + second
    session.require_sight(everyone)
    if len({each.id for each in everyone if each.id}) < sum(bool(each.id) for each in everyone):
        raise Refusal("A character can be in the fight only once.", example="Knight, Adept vs Ogre")
    if not any(each.sheet.weapons for each in everyone):
        raise Refusal("Nobody in that fight has a saved weapon.", example="/weapon add Knight: longsword 1d8+3 hit +6")
    for side in (first, second):
        if all(has_fallen(system, each) for each in side):
            raise Refusal(f"{side[0].name}'s side has already fallen, so there is no fight.", example="/heal all")
    seen: dict[str, int] = {}
    for place, each in enumerate(everyone):  # two Ogres from the bestiary still need a line each
        seen[each.name] = seen.get(each.name, 0) + 1
        everyone[place] = replace(each, name=f"{each.name} ({seen[each.name]})") if seen[each.name] > 1 else each
    sides: Sides = everyone[: len(first)], everyone[len(first) :]
    arguments = (system, sides, *_count_and_seed(session, sort_parts(settings), _MOST_FIGHTS))
    job = Job(fights.simulate, arguments, "That simulation")
    return Later(job, partial(replies.fights_reply, system, sides), any(each.hidden for each in everyone))


async def fairness(session: Session, text: Span) -> Reply:
    tally = session.table.d20s
    if not session.is_named_gm or not any(tally.secret):
        return replies.fairness_reply(tally.open, left_out=any(tally.secret))
    reply = replies.fairness_reply([sum(pair) for pair in zip(tally.open, tally.secret, strict=True)], left_out=False)
    reply.private = True
    return reply
