"""Each swing of a line as the attempts that the rules play, with what a saved weapon supplies."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

from bot.formats.weapon_lines import attack_of
from bot.game.bounds import check_attack
from bot.game.context import Context
from bot.game.idle_words import check_grip, check_penalty_once, check_words_act
from bot.game.ranges import at_range, range_penalty
from bot.rules import limits
from bot.rules.actions import full_attack, has_extra_swing, routine_steps, swings_of
from bot.rules.attacks import Attack, Routine, reach_of
from bot.rules.characters import Character
from bot.rules.damage import damage_type
from bot.rules.maneuvers import PLAIN_DICE, doing, effects_of, rank_of, used
from bot.rules.pending import AttackAttempt
from bot.rules.ruleset import Ruleset
from bot.rules.stats import bare_bonus
from grammar.printer import printed
from grammar.prose import cited, listed
from grammar.refusal import Choice, Refusal
from grammar.rolls import parse_expression
from grammar.syntax import AttackLine, SwingLine
from grammar.text import name_key

_WIDEST_THREAT = 4  # faces below 20


def with_weapon(ruleset: Ruleset, line: AttackLine, swing: SwingLine, attackers: Sequence[Character]) -> SwingLine:
    """A line with no damage in it means the attacker's only weapon."""
    is_a_slam = any(each.recoil_percent for _, _, each in used(ruleset, swing.maneuvers))
    if attackers and (is_a_slam or ("unarmed" in swing.tags and swing.name)):
        return _unarmed(ruleset, swing, attackers)
    if not attackers or not attackers[0].sheet.weapons:
        or_who = "" if attackers else " Or say who attacks, with by."
        raise Refusal(f"Give the damage: dice, a bonus such as +6, or a saved weapon.{or_who}")
    sheet = attackers[0].sheet
    if "full" in swing.switches and sheet.saved("full"):
        return replace(swing, weapon="full", switches=swing.switches - {"full"})
    if len(sheet.weapons) == 1:
        return replace(swing, weapon=sheet.weapons[0].name)
    saved = [each.name for each in sheet.arsenal]
    choices = [
        Choice(name, printed(replace(line, swings=(replace(swing, weapon=name),)))) for name in saved[: limits.CHOICES]
    ]
    raise Refusal(f"With which weapon: {listed(saved, 'or')}?", choices=choices)


def _unarmed(ruleset: Ruleset, swing: SwingLine, attackers: Sequence[Character]) -> SwingLine:
    """A punch or a slam with no damage of its own is the saved unarmed attack, or else Strength."""
    sheet = attackers[0].sheet
    if saved := next((each for each in sheet.weapons if "unarmed" in each.tags), None):
        return replace(swing, weapon=saved.name, name="")
    strength = sheet.ability("str")
    if strength is None or any(each.sheet.stats != sheet.stats for each in attackers):
        raise Refusal("Give the damage, or use one attacker whose sheet has Strength.", example="")
    bonus = sheet.stats.get("close combat unarmed", bare_bonus(ruleset, sheet, "close") or 0)
    hit = swing.hit or (bonus,) * ("autohit" not in swing.switches)
    return replace(swing, damage=parse_expression(f"{strength:+}"), hit=hit)


def attempts_of(
    context: Context, line: AttackLine, typed: Sequence[SwingLine], attacker: Character | None
) -> tuple[AttackAttempt, ...]:
    swings: list[AttackAttempt] = []
    ruleset, is_full, last, weapons = context.ruleset, False, 0, []
    is_hasted = has_extra_swing(ruleset, attacker)  # then even a weapon with one bonus has a full attack
    for each in typed:
        saved = attacker.sheet.saved(each.weapon) if attacker and each.weapon else None
        if attacker and each.weapon and not saved:
            raise Refusal(f"{attacker.name} has no saved weapon called {cited(each.weapon)}.", example="")
        full, made = "full" in each.switches, []
        if is_hasted:
            is_full |= full or isinstance(saved, Routine) or bool(each.hit[1:])
            each = replace(each, switches=each.switches - {"full"})
        if not isinstance(saved, Routine):
            if "crit" in each.switches and not (full or _asks_for_a_roll(line, each)):
                each = replace(each, switches=each.switches | {"autohit"})
            made = [_one_weapon(context, line, each, saved, attacker, full)]
        elif attacker:
            for weapon, count, full in routine_steps(attacker, saved):
                made += [_one_weapon(context, line, each, weapon, attacker, full)] * count
        if not 1 <= sum(map(len, made)) * each.count <= limits.SWINGS - len(swings):
            raise Refusal(f"An attacker makes from 1 to {limits.SWINGS} swings in one action.")
        last = len(swings)
        weapons += made * each.count
        swings = [*chain(*weapons)]
    if doing(ruleset, swings[0].maneuvers, "pairs weapons"):
        swings = _paired(swings, len(weapons[0]) if len(weapons) == 2 else last if len(typed) == 2 else 0)
    return full_attack(ruleset, attacker, swings) if is_full else tuple(swings)


def _asks_for_a_roll(line: AttackLine, swing: SwingLine) -> bool:
    """If it does not, a critical that it declares has hit already."""
    is_one_swing = swing.count == 1 and not line.swings[1:] and "routine" not in swing.switches
    return bool(swing.hit or swing.adjustments or line.gives_roll_to_hit) or not is_one_swing


def _paired(swings: Sequence[AttackAttempt], off_hand: int) -> list[AttackAttempt]:
    """`off_hand` is the place of that hand's first swing."""
    if not off_hand:
        raise Refusal("Name two weapons, with “and” between them. The second is the off hand.", example="")
    light = ["light off hand"] * ("light" in swings[off_hand].attack.tags)
    tags = ([*light, *["off hand"] * (place >= off_hand)] for place in range(len(swings)))
    return [
        replace(each, attack=replace(each.attack, tags=(*each.attack.tags, *more)))
        for each, more in zip(swings, tags, strict=True)
    ]


def _takes_a_rank(ruleset: Ruleset, typed: SwingLine) -> bool:
    return any(ruleset.effects[key].rank_from for _, _, each in used(ruleset, typed.maneuvers) for key in each.effects)


def _as_contest(
    ruleset: Ruleset, line: AttackLine, typed: SwingLine, attack: Attack, attacker: Character | None
) -> Attack:
    """A weapon lends a maneuver its bonus to hit and its hands, and none of its damage."""
    takes_a_rank = _takes_a_rank(ruleset, typed)
    if ((typed.damage or typed.added) and not takes_a_rank) or typed.calls or typed.type:
        name = next(name for name, _, each in used(ruleset, typed.maneuvers) if each.alone)
        raise Refusal(f"“{name}” deals no damage. Make that an attack of its own.", example="")
    if str(typed.damage)[0] in "+-" and not (typed.hit or typed.weapon) and ruleset.abilities == "ranks":
        number = int(attack.damage.mean) if attack.damage else 0
        meanings = {
            "To hit": replace(typed, damage=None, hit=(number,)),
            "Its rank": replace(typed, damage=parse_expression(str(abs(number)))),
        }
        choices = [Choice(label, printed(replace(line, swings=(each,)))) for label, each in meanings.items()]
        raise Refusal(f"Is {typed.damage} the bonus to hit, or the rank?", choices=choices)
    for name, _, each in used(ruleset, typed.maneuvers):
        if not attack.effects and any(ruleset.effects[key].rank_from == "rank" for key in each.effects):
            powers = [each.name for each in attacker.sheet.weapons][: limits.CHOICES] if attacker else []
            choices = [Choice(each, printed(replace(line, swings=(replace(typed, weapon=each),)))) for each in powers]
            raise Refusal(f"Give its rank, as in {name} 8, or a saved power.", example="", choices=choices)
        attack = replace(attack, reach="ranged") if "ranged" in each.tags and not attack.reach else attack
    is_bare = attacker and attack.reach != "perception" and not attack.hit and "autohit" not in typed.switches
    is_bare = is_bare and all(each.aimed for _, _, each in used(ruleset, typed.maneuvers))
    bonus = bare_bonus(ruleset, attacker.sheet, reach_of(attack) or "close") if attacker and is_bare else None
    if not all(each.aimed for _, _, each in used(ruleset, typed.maneuvers)) and not ruleset.typed_damage:
        attack = replace(attack, hit=())
    return replace(attack, effects=(), hit=attack.hit if bonus is None else (bonus,), reach=reach_of(attack) or "close")


def _one_weapon(
    context: Context, line: AttackLine, typed: SwingLine, saved: Attack | None, attacker: Character | None, full: bool
) -> list[AttackAttempt]:
    ruleset, adjustments, rank = context.ruleset, typed.adjustments, None
    attack = attack_of(ruleset, typed, saved, context.mean)
    if attack.maneuvers or typed.feet is not None:
        attack = at_range(ruleset, attack, typed.feet)
        if saved and any(each.alone for _, _, each in used(ruleset, saved.maneuvers)):
            typed = replace(typed, is_contest=True, maneuvers=attack.maneuvers)
        rank = rank_of(attack) if attack.effects and _takes_a_rank(ruleset, typed) else None
        attack = _as_contest(ruleset, line, typed, attack, attacker) if typed.is_contest else attack
    if attacker and saved and not attack.threat:
        ranks = attacker.sheet.stats.get(f"improved critical {name_key(saved.name)}")
        attack = replace(attack, threat=20 - min(max(ranks, 0), _WIDEST_THREAT)) if ranks else attack
    if adjustments and not attack.hit:
        attack, adjustments = replace(attack, hit=adjustments[:1]), adjustments[1:]
    if full and not attack.hit[1:] and "full" in typed.switches:
        once = tuple(replace(each, switches=each.switches - {"full"}) for each in line.swings)
        message = "A full attack needs several bonuses, as in hit +11/+6, or a routine called full. This has one swing."
        raise Refusal(message, choices=[Choice("One swing", printed(replace(line, swings=once)))])
    if typed.dice and not PLAIN_DICE.fullmatch(typed.dice):
        raise Refusal("A sneak attack adds plain dice, such as 3d6. Give anything else as damage.", example="")
    if saved and attacker and typed.tags:
        check_grip(ruleset, line, typed, saved, attacker)
    played = replace(attack, effects=effects_of(ruleset, swings_of(attack)[0])) if typed.is_contest else attack
    check_attack(played, saved)
    terms = [("to hit", value) for value in adjustments]
    if typed.feet and (penalty := range_penalty(ruleset, line, attack, typed.feet)):
        terms.append(("range", penalty))
    if "nonlethal" in typed.tags and saved and damage_type(ruleset, saved) == "lethal" and ruleset.attacks.nonlethal:
        check_penalty_once(line, typed, ruleset.attacks.nonlethal)
        terms.append(("nonlethal", ruleset.attacks.nonlethal))
    is_critical = "crit" in typed.switches or bool(doing(ruleset, attack.maneuvers, "is a critical"))
    foe = context.names.find(line.foe).id if line.foe else None
    swings = [
        AttackAttempt(
            "swing",
            attack,
            bonus,
            tuple(terms),
            attack.maneuvers,
            is_critical,
            "routine" in typed.switches,
            typed.save,
            typed.dice,
            foe,
            rank=rank,
        )
        for bonus in (attack.hit if full or typed.hit[1:] else attack.hit[:1]) or (None,)
    ]
    check_words_act(ruleset, line, typed, swings[0])
    return swings
