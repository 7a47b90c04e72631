"""An attack by taps: its weapon, its maneuvers and its targets.

A maneuver is offered if the line with it would play, so no rule is stated twice, and a rule file's own appear.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import cast

from bot.commands.tapped_targets import (
    able_among,
    foes_first,
    friends_first,
    names_in_line,
    pick_one,
    target_options,
    targets_in_line,
    whose_turn,
)
from bot.game.attacks import bind_attack
from bot.game.context import Context
from bot.game.taps import Extras, Options, Taps, extra_option, named_option, numbers
from bot.game.vocabulary import CampaignTable
from bot.replies.reply import Option
from bot.replies.traits import trait_figures
from bot.replies.uses import uses_words
from bot.rules.active_conditions import active_conditions
from bot.rules.attacks import Attack, Routine, reach_of
from bot.rules.characters import Character
from bot.rules.matchups import forbidden
from bot.rules.ruleset import Ruleset
from bot.rules.sheets import Sheet
from bot.rules.traits import Maneuver
from grammar.parser import parse
from grammar.printer import printed
from grammar.refusal import Refusal
from grammar.syntax import AttackLine, SwingLine
from grammar.text import quoted

_TARGETS_TRIED = 10  # at each end of the list: the likeliest, and the fallen


async def attack_line(context: Context, taps: Taps) -> str:
    actors, ruleset = able_among(context, whose_turn(context, taps.take())), context.ruleset
    context.permissions.require_sight(actors)
    who = context.viewer.names(actors)
    if not (ways := _ways_to_attack(actors)):
        raise Refusal(
            f"{who} has no saved weapon.", example=f"/weapon add {quoted(actors[0].name)}: sword 1d8+2 hit +4"
        )
    saved, swing = taps.pick(f"{who}: attack with what?", ways, unless_obvious=True)
    attackers = [each for each in actors if each.sheet.saved(saved.name)]
    attackers = [each for each in attackers if not _is_held_back(ruleset, each)] or attackers
    if not (foes := await foes_first(context, attackers)):
        raise Refusal("There is nobody to attack.", example="/character add Goblin")
    maneuvers = {_maneuver_option(ruleset, name, saved): name for name in _maneuvers_with(ruleset, saved)}
    loners = {extra_option(f"Only {each.name}"): each for each in attackers}
    swings: tuple[SwingLine, ...] = (swing,)
    either: Options[str | Character] = [*maneuvers.items(), *loners.items()]
    for extra in taps.extras(either):
        if isinstance(extra, Character):
            attackers = [extra]
        else:
            swings = _with(swings, extra, *_pick_details(context, taps, attackers[0], saved, extra))
    extras: list[Option] = []
    if taps.used_up:
        context.need_thread()  # each try costs about as much as an attack
        extras = [each for each, name in maneuvers.items() if _can_add(context, swings, name, attackers, foes)]
        extras += loners if attackers[1:] else []
        foes = list(_open_targets(context, swings, attackers, foes)) or foes  # with none, the line will say why
    is_area = isinstance(saved, Attack) and any(each.kind in ("area", "avoidance") for each in saved.effects)
    question = f"{context.viewer.names(attackers)}, {_in_words(swings)}: against whom?"
    offer = "Add a maneuver" + ", or choose one attacker" * bool(attackers[1:])
    options = target_options(context, foes, groups=is_area)
    picked = taps.pick_last(question, options, several=True, extras=Extras(offer, extras))
    return f"/attack {printed(AttackLine(swings, targets_in_line(context, picked), names_in_line(context, attackers)))}"


def _is_held_back(ruleset: Ruleset, character: Character) -> bool:
    """As one who is pinned is. The rest of its group attacks without it."""
    return any("attack" in each.forbids for each in active_conditions(ruleset, character).active.values())


def _ways_to_attack(actors: Sequence[Character]) -> Options[tuple[Attack | Routine, SwingLine]]:
    ways: dict[int, tuple[Option, tuple[Attack | Routine, SwingLine]]] = {}
    for holder, saved in ((each, saved) for each in actors for saved in each.sheet.arsenal):
        uses, swing = uses_words(saved, holder) if isinstance(saved, Attack) else "", SwingLine(saved.name)
        offered = [(named_option(saved.name, "Full attack" * (saved.name == "full"), uses), swing)]
        if isinstance(saved, Attack) and saved.hit[1:]:
            full = replace(swing, switches=frozenset(["full"]))
            offered.append((named_option(f"{saved.name}, all {len(saved.hit)} swings"), full))
        for option, swing in offered:
            ways.setdefault(option.value, (option, (saved, swing)))
    return list(ways.values())


def _maneuvers_with(ruleset: Ruleset, saved: Attack | Routine) -> list[str]:
    """Those that the attacker chooses come before those that the ground gives, and those with no damage come last."""
    always = dict(saved.maneuvers) if isinstance(saved, Attack) else {}
    fitting = {
        name: each
        for name, each in ruleset.maneuvers.items()
        if name not in always and (not each.alone or _lends_itself(ruleset, saved, each))
    }
    return sorted(fitting, key=lambda name: (fitting[name].alone, not fitting[name].modifiers))


def _lends_itself(ruleset: Ruleset, saved: Attack | Routine, contest: Maneuver) -> bool:
    """Whether a weapon has a part to play in a maneuver such as a trip. Any of them can be made bare, from Other."""
    is_rolled = contest.aimed or any(ruleset.is_attack_roll(ruleset.effects[key].opposed_by) for key in contest.effects)
    reaches = {*contest.tags, *(tag for each in contest.modifiers for tag in each.when)} & {"close", "ranged"}
    fits = isinstance(saved, Attack) and (reach_of(saved) or "close") in (reaches or {"close"})
    return fits and is_rolled and not contest.action


def meaning_of(ruleset: Ruleset, name: str) -> str:
    maneuver = ruleset.maneuvers[name]
    return maneuver.meaning or " ".join(trait_figures(ruleset, replace(maneuver, most=None, forbids={})))


def _maneuver_option(ruleset: Ruleset, name: str, saved: Attack | Routine) -> Option:
    label = name.capitalize() + f" with {saved.name}" * ruleset.maneuvers[name].alone
    return extra_option(label, meaning_of(ruleset, name))


def _off_hands(attacker: Character, weapon: str) -> list[str]:
    close = [each.name for each in attacker.sheet.weapons if reach_of(each) != "ranged"]
    return [each for each in close if each != weapon and weapon in close]


def _pick_details(
    context: Context, taps: Taps, attacker: Character, saved: Attack | Routine, name: str
) -> tuple[int, str]:
    """A maneuver's number and its second weapon, if it takes them."""
    maneuver, number, off_hand = context.ruleset.maneuvers[name], 0, ""
    if most := maneuver.most:
        allowed = range(1, max(1, min(most, attacker.sheet.stats.get(maneuver.most_by, most))) + 1)
        number = taps.pick(f"{name.capitalize()}: by how much?", numbers(allowed), unless_obvious=True)
    if "pairs weapons" in maneuver.does:
        weapons = [(extra_option(each), each) for each in _off_hands(attacker, saved.name)]
        off_hand = taps.pick("What is in the off hand?", weapons, unless_obvious=True)
    return number, off_hand


def _with(swings: Sequence[SwingLine], name: str, number: int, off_hand: str) -> tuple[SwingLine, ...]:
    maneuvers = (*swings[0].maneuvers, (name, number))
    return tuple(replace(each, maneuvers=maneuvers) for each in (*swings, *[SwingLine(off_hand)] * bool(off_hand)))


def _in_words(swings: Sequence[SwingLine]) -> str:
    maneuvers = (f"{name} {number}" if number else name for name, number in swings[0].maneuvers)
    return ", ".join([" and ".join(each.weapon for each in swings), *swings[0].switches, *maneuvers])


def _can_add(
    context: Context, swings: Sequence[SwingLine], name: str, attackers: Sequence[Character], foes: list[Character]
) -> bool:
    maneuver = context.ruleset.maneuvers[name]
    if name in dict(swings[0].maneuvers) or (maneuver.alone and (swings[1:] or swings[0].switches)):
        return False
    off_hand = next(iter(_off_hands(attackers[0], swings[0].weapon)), "") * ("pairs weapons" in maneuver.does)
    tried = _with(swings, name, int(bool(maneuver.most)), off_hand)
    return any(_open_targets(context, tried, attackers, _some_of(foes)))


def _some_of(foes: list[Character]) -> list[Character]:
    return foes[:_TARGETS_TRIED] + foes[_TARGETS_TRIED:][-_TARGETS_TRIED:]


def _open_targets(
    context: Context, swings: Sequence[SwingLine], attackers: Sequence[Character], foes: Sequence[Character]
) -> Iterator[Character]:
    """Those at whom the rules allow it. A hidden one is judged without its sheet, or the list would tell of that."""
    by, anyway = names_in_line(context, attackers[:2]), frozenset(["anyway"])
    text = printed(AttackLine(tuple(swings), names_in_line(context, foes[:1]), by, switches=anyway))
    try:
        line = parse("attack", text, CampaignTable(context, from_bestiary=False))
        [action, *_] = bind_attack(context, cast(AttackLine, line)).actions
    except Refusal:
        return
    for foe in foes:
        as_known = foe if context.viewer.sees(foe) else replace(foe, sheet=Sheet())
        if not forbidden(context.ruleset, action.swings, action.attacker, [as_known]):
            yield foe


def _bare(name: str) -> tuple[SwingLine, ...]:
    return (SwingLine(maneuvers=((name, 0),)),)


def can_contest(context: Context, name: str, actor: Character, foes: list[Character]) -> bool:
    if context.ruleset.maneuvers[name].helps_against is not None:
        return bool(foes[1:])
    return bool(foes) and any(_open_targets(context, _bare(name), [actor], _some_of(foes)))


async def contest_line(context: Context, taps: Taps, name: str, actors: Sequence[Character]) -> str:
    """A maneuver that is the whole of an action, made with no weapon."""
    maneuver, asked = context.ruleset.maneuvers[name], name.capitalize()
    actor = pick_one(context, taps, f"{asked}: who does it?", actors, ask=False)
    foes, line = await foes_first(context, [actor]), AttackLine(_bare(name), attackers=names_in_line(context, [actor]))
    if maneuver.helps_against is not None:
        allies = [each for each in friends_first(context, actor) if each.id != actor.id]
        ally = pick_one(context, taps, f"{actor.name}, {name}: for whom?", allies)
        foe = pick_one(context, taps, f"For {ally.name}, against whom?", [each for each in foes if each.id != ally.id])
        line = replace(line, targets=names_in_line(context, [ally]), foe=names_in_line(context, [foe])[0])
        return f"/action {printed(line)}"
    if maneuver.action and maneuver.needs:  # an escape is from whoever has hold of it
        foes = [each for each in foes if any(tie.other == each.id for tie in actor.conditions)] or foes
    if taps.used_up and foes:
        foes = list(_open_targets(context, line.swings, [actor], foes)) or foes
    target = pick_one(context, taps, f"{actor.name}, {name}: against whom?", foes, ask=not maneuver.needs)
    return f"/attack {printed(replace(line, targets=names_in_line(context, [target])))}"
