"""`/attack`, its Attack again button, and the follow-ups that it offers."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from bot.commands.damage import record_states
from bot.game.acting import require_able
from bot.game.attacks import BoundAttack, bind_attack
from bot.game.casts import as_a_cast
from bot.game.catalog import Command, Control
from bot.game.completion import in_a_line
from bot.game.context import Context
from bot.game.healing import HEALING, by_power
from bot.game.open_rolls import leave_pending, offer_rerolls, roll_buttons
from bot.game.recording import record
from bot.game.request import LineToPlay
from bot.game.taps import act_once
from bot.replies.action_result import ActionResult, log_working
from bot.replies.attacks import attack_reply
from bot.replies.reply import Button, ButtonKind, Reply, number_for
from bot.replies.text import clipped, code, counted
from bot.replies.turn_buttons import next_button
from bot.replies.viewer import Viewer
from bot.rules.actions import resolve
from bot.rules.active_conditions import active_conditions
from bot.rules.attempts import MISS, AttackResult
from bot.rules.characters import Character
from bot.rules.effects import Effect
from bot.rules.maneuvers import effects_of, used
from bot.rules.offers import FollowUp, follow_ups
from bot.rules.rerolls import chances_in
from bot.rules.rollers import NOTHING_ENTERED, Entered
from bot.rules.ruleset import Ruleset
from grammar.lexicon import keys
from grammar.parser import Expectation
from grammar.printer import printed
from grammar.refusal import Refusal
from grammar.syntax import AttackLine, HealingLine
from grammar.text import typeable

_USUAL_WORDS = ("vs", "by", "lethal", "stun", "hit", "crit", "autohit", "full", "ranged", "close", "save", "anyway")
_AFTER_TARGETS = {"attack": ("rolled", "total"), "odds": ("compare",), "simulate": ("battles", "seed")}
_OFFERS_SHOWN = 4


def suggest_in_attack(context: Context, expected: Expectation) -> Iterable[str]:
    if expected.last("VS"):
        return ["toughness"] * (expected.follows("VS") and "STAT" in expected.roles)
    if "WEAPON" not in expected.roles:
        return ()
    named = expected.last("NAME", "ACTOR")
    attacker = context.names.exactly(named.text) if named else None
    holders = [attacker] if attacker else context.draft.characters.values()
    usable = (each for each in holders if context.permissions.controls(each) and context.viewer.sees(each))
    weapons = dict.fromkeys(in_a_line(saved.name) for each in usable for saved in each.sheet.arsenal)
    return [*weapons, *(context.ruleset.maneuvers if expected.so_far else ())]


def offers_in_attack(context: Context, expected: Expectation, key: str) -> bool:
    ruleset = context.ruleset
    if expected.last("VS"):
        return key in _AFTER_TARGETS[context.request.command]
    if key in keys("TYPE"):
        return ruleset.typed_damage and not expected.last("TYPE")
    plays = (*ruleset.attacks.features, *ruleset.checks.saves[:3])
    halves = key in keys("OUTCOME") and "avoidance" in plays and bool(expected.last("SAVE"))
    return bool(expected.so_far) and (key in (*_USUAL_WORDS, *plays) or halves)


@Command(
    "attack",
    "Attack a character, and keep the damage",
    "attack",
    (
        "4d6+2 lethal vs Ogre",
        "+12 stun vs Ogre rolled 10",
        "greatclub by Ogre vs Adept",
        "longsword +2 to hit flanking vs Orc",
        "2 claws and bite by Troll vs Knight",
        "pistol by all Thug vs Knight",
        "6d6 fire reflex 17 half vs Goblin 1-6 # fireball",
        "1d6+1 bite hit +2 fort 14 or paralysed 1d4 rounds vs Knight",
        "4d6+2 lethal vs Bandit King toughness 5",
    ),
    "Damage, then vs and the target",
    "Give dice, a bonus or a saved weapon, and stun, lethal or a word such as sword. Optional: by NAME, hit +N to "
    "roll to hit, autohit, crit, and anyway. For real dice, hit 12+8 gives the attack die, rolled 11/15 the target's "
    "d20s in order, and total N the deciding one's sum. A creature of the bestiary, or of your library, "
    "joins when it is first named. "
    "/help rules lists this system's maneuvers and effects.",
    requires_text=True,
    suggest=suggest_in_attack,
    offers=offers_in_attack,
    from_bestiary=True,
    instead=as_a_cast,
)
async def attack(context: Context, line: AttackLine) -> Reply:
    draft, ruleset, bound = context.draft, context.ruleset, bind_attack(context, line)
    bound.allow("attack")
    if HEALING in dict(bound.swings[0].maneuvers):
        power = HealingLine(bound.swings[0].rank, bound.line.attackers, line.faces)
        return record_states(context, by_power(context, bound.targets, power), exposes=True)
    _check_fighters(context, bound)
    _check_entered(context, bound)
    actions, context.acts = bound.settled(ruleset), True
    joined = {each.name: each for each in bound.attackers if each.id not in draft.before.characters}
    targets = [each if each.id else joined.get(each.name) or draft.add(each) for each in bound.targets]
    joined |= {each.name: each for each in targets if each.id not in draft.before.characters}
    roller, cast_before = context.roller(bound.entered), draft.characters
    waits = (lambda target: False) if bound.entered.resists else context.waits_for_player
    had_reminders = _reminded(ruleset, cast_before.values())
    resolution = resolve(ruleset, actions, targets, roller, draft.now, waits)
    draft.put_all(resolution.cast.values())
    notices, remarks = [], list(bound.remarks)
    if spared := resolution.spared:
        notices.append(f"{counted(spared, 'swing')} at the dead {'were' if spared > 1 else 'was'} not made.")
    remarks += unused_dice(roller.unused, bound.entered, resolution.results[0])
    if option := next(iter(_reminded(ruleset, resolution.cast.values()) - had_reminders), None):
        notices.append(f"That is left to the table. To have me apply it, the GM sets /campaign rule {option} on.")
    result = ActionResult(
        ruleset,
        resolution.results,
        draft.characters,
        context.caller.id,
        note=line.note,
        remarks=remarks,
        notices=notices,
        newcomers=[(each, context.creatures.home_of(each) if each.sheet.weapons else "") for each in joined.values()],
        left_out=bound.left_out,
    )
    # A hidden attacker's line gives away its weapon, even when it holds no figure.
    exposes = bound.attackers + targets * bound.entered.resists
    understood = printed(line := bound.line)
    is_over = all(active_conditions(ruleset, draft.characters[each.id]).dead for each in targets)
    # Dice that were rolled at the table, and a newcomer's stats, are good for one attack only.
    repeats = not (is_over or line.foe or line.entries or line.hidden) and bound.entered == NOTHING_ENTERED
    repeat = (printed(replace(line, note="")) if line.note else understood) if repeats else None
    reply = record_attack(context, result, exposes=exposes, repeat=repeat)
    if reply.data:
        reply.data["line"] = f"/{'action' if line.foe else 'attack'} {understood}"
    return reply


def _reminded(ruleset: Ruleset, characters: Iterable[Character]) -> set[str]:
    """The options that would apply what these characters' damage now only means."""
    if not any(level.reminder_unless for level in ruleset.levels.values()):
        return set()
    return {
        ruleset.levels[name].reminder_unless for each in characters for name in active_conditions(ruleset, each).marks
    } - {""}


def _check_fighters(context: Context, bound: BoundAttack) -> None:
    ruleset = context.ruleset
    for target in bound.targets:
        if active_conditions(ruleset, target).dead:
            raise Refusal(f"{target.name} is dead, and cannot be attacked.", example="/status")
    if len(bound.attackers) > 1 and (
        both := {each.id for each in bound.attackers} & {each.id for each in bound.targets}
    ):
        name = context.draft.characters[both.pop()].name
        raise Refusal(f"{name} is among both the attackers and the targets.", example="")
    if "anyway" in bound.line.switches:
        context.permissions.require_gm("make a character act anyway")
        return
    if bound.attackers:
        require_able(context, bound.attackers, "attack", printed(replace(bound.line, switches=frozenset(["anyway"]))))


def _check_entered(context: Context, bound: BoundAttack) -> None:
    entered, swings = bound.entered, bound.swings
    if entered == NOTHING_ENTERED:
        return
    if bound.targets[1:]:
        raise Refusal("Each target gets its own roll, so entered dice need a single target.")
    if swings[1:] and entered._replace(faces=()) != NOTHING_ENTERED:
        raise Refusal("Each swing gets its own roll. Enter the attack die, or a total, one swing at a time.")
    effects = [effect for swing in swings for effect in effects_of(context.ruleset, swing)]
    recoils = sum(
        bool(each.recoil_percent) for swing in swings for _, _, each in used(context.ruleset, swing.maneuvers)
    )
    check_dice_fit(
        entered, len(effects) + recoils + sum(isinstance(each, Effect) and bool(each.opposed_by) for each in effects)
    )
    is_own = all(each.breaks_hold if isinstance(each, Effect) else context.ruleset.attacker_rolls for each in effects)
    if entered.resists and not is_own:
        context.permissions.require_control(bound.targets, "enter its save")


def unused_dice(unused: Entered, entered: Entered, first: AttackResult) -> list[str]:
    if first.outcome != MISS:
        return ["An entered die was not needed."] * (unused != NOTHING_ENTERED)
    if unused.faces and not (entered.hit or entered.hit_total):
        return [f"“rolled” gives the die that comes after a hit. For the roll to hit, write nat {unused.faces[0]}."]
    return []


def check_dice_fit(entered: Entered, rolls: int) -> None:
    if len(entered.faces) + (entered.total is not None) > rolls:
        raise Refusal(
            f"There {'is one d20' if rolls == 1 else f'are {rolls} d20s'} to enter, "
            "so that repeats or contradicts itself.",
            example="",
        )


def record_attack(
    context: Context,
    result: ActionResult,
    *,
    exposes: Sequence[Character],
    rerollable: bool = True,
    repeat: str | None = None,
) -> Reply:
    """Log resolved swings, leaving saves to their players and offering a reroll of each failure that can have one."""
    strikes = result.strikes
    owed = leave_pending(
        context,
        (
            (each.target, each.resistance.waiting, each.attacker)
            for each in strikes
            if each.resistance and each.resistance.waiting
        ),
    )
    found = [chances_in(result.ruleset, each) for each in strikes] if rerollable else []
    chances = offer_rerolls(context, (replace(each, secret=True) if each and result.secret else each for each in found))
    entry = context.draft.next_entry, context.stamp

    def render(viewer: Viewer) -> Reply:
        reply = attack_reply(result, viewer)
        _add_offers(context, result, viewer, reply)
        is_shared = len({each.target for each in owed if viewer.knows(context.draft.characters[each.target])}) > 1
        reply.buttons += [Button("Roll", ButtonKind.CALL, entry, primary=True)] * is_shared
        reply.buttons += roll_buttons(context, () if is_shared else owed, chances, viewer)
        if fight := context.draft.encounter:
            reply.buttons.append(next_button(fight))
        if repeat:
            reply.buttons.append(Button("Attack again", ButtonKind.REPEAT, entry))
        return reply

    return record(
        context,
        render,
        [*result.targets, *result.attackers],
        secret=result.secret,
        exposes=exposes,
        working=log_working(result),
        repeat=repeat,
    )


@Control(ButtonKind.REPEAT)
async def attack_again(context: Context, number: int, stamp: int) -> LineToPlay:
    entry = await context.stamped_entry(number, stamp)
    if entry is None or entry.account.repeat is None:
        raise Refusal("That is too old: it has left the log.")
    if entry.user != context.caller.id:  # the line may be secret, and "my" character is another to someone else
        context.permissions.require_gm("repeat someone else's attack")
    await act_once(context, (stamp,), number)

    def if_the_same_fighters(reply: Reply) -> Reply:
        if context.draft.entry and not {*context.draft.entry.account.subjects} <= {*entry.account.subjects}:
            raise Refusal("A name in that attack now means another character. Please type it again.", example="")
        return reply

    return LineToPlay(f"/attack {entry.account.repeat}", if_the_same_fighters)


def _follow_up_line(follow_up: FollowUp) -> str:
    attacker, target, name, is_maneuver = follow_up
    swing = f"{name} autohit" if is_maneuver else typeable(name)
    return f"/attack {swing} by {typeable(attacker.name)} vs {typeable(target.name)}"


def _add_offers(context: Context, result: ActionResult, viewer: Viewer, reply: Reply) -> None:
    """What a hidden attacker could do next is its secret."""
    found = follow_ups(result.ruleset, result.strikes, result.cast, is_late=not result.is_declared)
    shown = [each for each in found if result.is_open(each.attacker, viewer) and viewer.knows(each.target)]
    are_several = len({(each.attacker.id, each.target.id) for each in shown}) > 1
    for each in shown[:_OFFERS_SHOWN]:
        label = each.name.capitalize() + f": {each.attacker.name} → {each.target.name}" * are_several
        numbers = (context.draft.next_entry, context.stamp, each.attacker.id, each.target.id, number_for(each.name))
        reply.lines.append(["It may follow with ", code(_follow_up_line(each))])
        reply.buttons.append(Button(clipped(label, 80), ButtonKind.OFFER, numbers, primary=True))
    if shown[_OFFERS_SHOWN:]:
        reply.lines.append([f"So may {len(shown) - _OFFERS_SHOWN} more."])


@Control(ButtonKind.OFFER)
async def offer_taken(context: Context, number: int, stamp: int, attacker: int, target: int, what: int) -> LineToPlay:
    entry, cast = await context.stamped_entry(number, stamp), context.draft.characters
    if entry is None or entry.undone or not {attacker, target} <= cast.keys():
        raise Refusal("That offer no longer stands.", example="")
    context.permissions.require_control([cast[attacker]], "take its follow-up")
    await act_once(context, (stamp, attacker, target, what), number)
    names = {each.name: False for each in cast[attacker].sheet.weapons} | dict.fromkeys(context.ruleset.maneuvers, True)
    for name, is_maneuver in names.items():
        if number_for(name) == what:
            return LineToPlay(_follow_up_line(FollowUp(cast[attacker], cast[target], name, is_maneuver)))
    raise Refusal("That offer no longer stands.", example="")
