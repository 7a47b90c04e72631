"""From a swing's line to the attack that the rules play, and from a saved weapon back to its line."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, cast

from bot.dice.mean import mean as exact_mean
from bot.rules import limits
from bot.rules.attacks import Attack, Damage, Part, Routine, RoutineStep, Uses, in_order
from bot.rules.damage import Mean, make_damage, with_added
from bot.rules.effects import AREA, PERCEPTION_AREA, Effect, Loss, Result, affliction, avoidance, harm, weaken
from bot.rules.naming import checked_name
from bot.rules.ruleset import Ruleset
from bot.rules.sheets import Sheet
from bot.rulesets import built_in, ruleset_for
from bot.rulesets.vocabulary import lexicon_of
from grammar.dice_nodes import dice_in
from grammar.lexicon import KNOWN_STATS, ROUNDS_IN, spellings
from grammar.lexicon.weapons import HANDS, settled
from grammar.parser import parse
from grammar.printer import printed
from grammar.prose import cited
from grammar.refusal import Refusal
from grammar.rolls import parse_expression
from grammar.scanner import Table
from grammar.syntax import Call, Duration, Name, SwingLine, TypedLoss, UsesLine, WeaponLine
from grammar.text import checked_line, name_key
from grammar.values import changed

_NOTHING = Attack("", ())
_AREAS = {"perception area": PERCEPTION_AREA, "area": AREA}
_TYPES = ("stun", "lethal")
_WEAKENED = ("fort", "ref", "will", "toughness", "dodge", "parry", "defense", "initiative")
_LASTS = "A condition lasts from 1 to {} rounds, or until it is removed."
# Kept on a weapon in any system, and so readable in any.
ALWAYS_KEPT = ("penetrating",)


def attack_of(ruleset: Ruleset, swing: SwingLine, saved: Attack | None, mean: Mean) -> Attack:
    """The typed attack, or the saved one with the line's changes."""
    base = saved or _NOTHING
    maneuvers = base.maneuvers
    if swing.maneuvers:
        maneuvers = tuple((dict(maneuvers) | {name: number or 1 for name, number in swing.maneuvers}).items())
    attack = Attack(
        base.name,
        _effects(ruleset, swing, base, _damage(swing, base.damage, mean)),
        _bonuses(swing, base),
        cast(Any, swing.reach) or base.reach,
        swing.threat or base.threat,
        base.multiattack or "multiattack" in swing.switches,
        maneuvers,
        f"{base.words} {swing.name}".strip(),
        _tags(swing.tags, base.tags) if base.tags and swing.tags else swing.tags or base.tags,
        swing.multiplier or base.multiplier,
        base.critical if swing.critical is None else swing.critical,
        _uses(swing.uses) if swing.uses else base.uses,
        swing.increment or base.increment,
    )
    if message := _inconsistency(swing, attack):
        raise Refusal(message, example="")
    return attack


def _effects(ruleset: Ruleset, swing: SwingLine, base: Attack, damage: Damage | None) -> tuple[Part, ...]:
    """Each that the line gives takes the place of a saved one of its kind, but saves against conditions add up."""
    given: list[Part] = [_effect(ruleset, call, "cumulative" in swing.switches) for call in swing.calls]
    if swing.switches:
        given += [each for name, each in _AREAS.items() if name in swing.switches][:1]
    if damage and damage is not base.damage:
        given.append(damage)
    if not given:
        return base.effects
    replaced = {effect.kind for effect in given} - {"infliction"}
    return in_order([effect for effect in base.effects if effect.kind not in replaced] + given)


def _tags(stated: tuple[str, ...], saved: tuple[str, ...]) -> tuple[str, ...]:
    outranked = {tag for kind in (_TYPES, HANDS) if any(map(kind.__contains__, stated)) for tag in kind}
    return settled([*stated, *(tag for tag in saved if tag not in outranked)])


def _damage(swing: SwingLine, saved: Damage | None, mean: Mean) -> Damage | None:
    terms, damage = [*filter(None, [swing.damage]), *swing.added], saved
    if terms and damage is None:
        damage = make_damage(terms.pop(0), mean)
    if damage is None:
        return None
    if terms:
        damage = with_added(damage, terms, mean)
    if swing.penetrating is not None or "penetrating" in swing.switches:
        damage = replace(
            damage, penetrating=max(0, int(damage.mean)) if swing.penetrating is None else swing.penetrating
        )
    damage = replace(damage, resisted_by=swing.resisted_by) if swing.resisted_by else damage
    return changed(damage, type=cast(Any, swing.type)) if swing.type else damage


def _uses(line: UsesLine) -> Uses:
    return Uses(line.count, line.daily, rounds_of(line.every, "A recharge takes from 1 to {} rounds."))


def _bonuses(swing: SwingLine, base: Attack) -> tuple[int, ...]:
    if "autohit" in swing.switches or (
        (_AREAS.keys() & swing.switches or swing.reach == "perception") and not swing.hit
    ):
        return ()
    if len(swing.hit) == 1 and base.hit[1:]:  # the later swings keep their distance from the first
        return tuple(bonus - base.hit[0] + swing.hit[0] for bonus in base.hit)
    return swing.hit or base.hit


def _inconsistency(swing: SwingLine, attack: Attack) -> str:
    kinds, switches = [effect.kind for effect in attack.effects], swing.switches
    if "damage" not in kinds:
        if "avoidance" in kinds:
            return "A save for half, or to negate, needs damage. For an effect alone, write “or” and a condition."
        if kinds == ["area"]:
            return "Say what fills the area: a damage rank, an Affliction or a Weaken."
        if swing.penetrating is not None or "penetrating" in switches:
            return "“penetrating” goes with damage."
        if swing.resisted_by:
            return "That save needs damage, an Affliction or a Weaken to resist."
    if kinds.count("avoidance") > 1:
        return "An attack has one save for half, or to negate."
    if "cumulative" in switches and all(call.kind != "affliction" for call in swing.calls):
        return "“cumulative” goes with an Affliction."
    if attack.hit or swing.adjustments:
        if "autohit" in switches:
            return "“autohit” contradicts a bonus to hit."
        if "area" in kinds or attack.reach == "perception":
            return "An area or a perception effect has no roll to hit, so it takes no bonus."
    return ""


def _effect(ruleset: Ruleset, call: Call, cumulative: bool) -> Effect:
    if call.kind == "affliction":
        for name in (name for step in call.steps for name in step.split(" and ")):
            if name in ruleset.levels and ruleset.levels[name].halts_recovery:
                raise Refusal(f"An Affliction cannot give {cited(name)}. /help conditions lists what there is.")
        return affliction(
            call.save,
            call.number,
            call.steps or ruleset.attacks.affliction,
            cumulative=cumulative,
            overcome_by=call.overcome_by,
        )
    if call.kind == "weaken":
        if call.steps[0] in KNOWN_STATS and call.steps[0] not in _WEAKENED:
            raise Refusal(f"I cannot play a Weaken of {call.steps[0]}.")
        return weaken(call.save, call.number, checked_name(call.steps[0]))
    if call.kind == "or":
        first, later = _result(ruleset, call), _result(ruleset, call.later) if call.later else None
        return harm(call.save, call.number, first, later, poison=call.poison, halved=call.halved)
    return avoidance(call.save, call.number, negates=call.kind == "negates", failure=_result(ruleset, call))


def _result(ruleset: Ruleset, call: Call) -> Result | None:
    if call.steps:
        return Result(gives=inflicted(ruleset, call.steps[0]), rounds=rounds_of(call.duration))
    return Result(losses=tuple(loss_from(ruleset, each) for each in call.losses)) if call.losses else None


def loss_from(ruleset: Ruleset, typed: TypedLoss) -> Loss:
    """Unless the line says, its points are of whatever this system's sheets give an ability as."""
    name = re.sub("^([a-z]{3}) (?:score|modifier) ", r"\1 ", typed.name)
    kind, ability = ruleset.loss_kinds[name]
    of_modifier = " modifier " in typed.name if name != typed.name else ruleset.abilities != "scores"
    if typed.amount and not 0 < exact_mean(parse_expression(typed.amount)) <= limits.STAT:
        raise Refusal(f"A loss is from 1 to {limits.STAT:,} points.", example="")
    return Loss(kind, typed.amount, ability, of_modifier and bool(ability))


def inflicted(ruleset: Ruleset, name: str) -> str:
    """A condition that a failed save may give."""
    level = ruleset.levels.get(name)
    if (level and not level.listed) or name in (*spellings("TYPE"), *spellings("OUTCOME")):
        raise Refusal(f"After “or” comes a condition, such as stunned, and not {cited(name)}.")
    return checked_name(name)


def rounds_of(duration: Duration | None, bounds: str = _LASTS) -> str:
    """The duration in rounds, as a number or as dice."""
    if duration is None:
        return ""
    dice, unit = parse_expression(duration.length), ROUNDS_IN[duration.unit]
    fixed = not any(dice_in(dice))
    if exact_mean(dice) * unit > limits.ROUNDS or (fixed and exact_mean(dice) < 1):
        raise Refusal(bounds.format(f"{limits.ROUNDS:,}"))
    if fixed:
        return str(exact_mean(dice) * unit)
    return str(dice) if unit == 1 else f"({dice})*{unit}"


def _duration(rounds: str) -> Duration | None:
    """The reverse of `rounds_of`."""
    dice, _, each = rounds.rpartition(")*") if ")*" in rounds else (rounds, "", "")
    unit = next((name for name, size in ROUNDS_IN.items() if str(size) == each), None)
    return Duration(dice[1:], unit) if unit else Duration(rounds, "rounds") if rounds else None


def saved_from(ruleset: Ruleset, line: WeaponLine, mean: Mean) -> Attack | Routine:
    name = checked_name(line.name)
    if line.is_routine:
        steps = tuple(RoutineStep(each.weapon, each.count, "full" in each.switches) for each in line.swings)
        if any(name_key(step.weapon) == name_key(name) for step in steps):
            raise Refusal(f"{cited(name)} is one of its own weapons. Give the routine another name.")
        return Routine("full" if spellings("SWITCH").get(name_key(name).replace("-", " ")) == "full" else name, steps)
    [swing] = line.swings
    attack = attack_of(ruleset, swing, None, mean)
    # An old spreadsheet gives each tag as a word in quotes.
    words = " ".join(word for word in attack.words.split() if word not in " ".join(attack.tags).split())
    return replace(attack, name=name, words=words, hit=tuple(bonus + sum(swing.adjustments) for bonus in attack.hit))


def write_saved(saved: Attack | Routine) -> str:
    """The line that `read_cell` reads back."""
    if isinstance(saved, Routine):
        steps = (
            SwingLine(step.weapon, count=step.count, switches=frozenset(["full"] * step.full)) for step in saved.steps
        )
        return printed(WeaponLine((), saved.name, tuple(steps), is_routine=True))
    damage = saved.damage
    switches = {
        **{name: each in saved.effects for name, each in _AREAS.items()},
        "multiattack": saved.multiattack,
        "cumulative": any(isinstance(effect, Effect) and effect.cumulative for effect in saved.effects),
    }
    swing = SwingLine(
        name=saved.words,
        damage=parse_expression(damage.dice) if damage else None,
        type=damage.type if damage else None,
        resisted_by=damage.resisted_by if damage else "",
        tags=saved.tags,
        reach=saved.reach,
        calls=tuple(filter(None, map(_call, saved.effects))),
        hit=saved.hit,
        threat=saved.threat if (saved.threat or 20) < 20 else None,
        multiplier=saved.multiplier,
        increment=saved.increment,
        critical=saved.critical,
        maneuvers=tuple((name, number if number > 1 or _takes_number(name) else 0) for name, number in saved.maneuvers),
        switches=frozenset(name for name, is_on in switches.items() if is_on),
        penetrating=(damage and damage.penetrating) or None,
        uses=UsesLine(saved.uses.count, saved.uses.daily, _duration(saved.uses.every)) if saved.uses else None,
    )
    return printed(WeaponLine((), saved.name, (swing,)))


def _takes_number(maneuver: str) -> bool:
    return any(maneuver in each.maneuvers and each.maneuvers[maneuver].most for each in built_in())


def _call(effect: Part) -> Call | None:
    if isinstance(effect, Damage) or effect.kind == "area":
        return None
    result, number = effect.results[0], effect.dc or effect.rank or 0
    if effect.kind == "avoidance":
        call = _harm_call(effect, effect.failure[0] if effect.failure else Result())
        return replace(call, kind="half" if result.damage_percent else "negates")
    if effect.kind == "infliction":
        first = _harm_call(effect, effect.failure[0] if effect.failure else Result())
        later = _harm_call(effect, effect.later) if effect.later else None
        return replace(first, halved=bool(effect.success), poison=bool(effect.tags), later=later)
    if effect.kind == "weaken":
        return Call("weaken", effect.stat, number, (result.drains,))
    return Call("affliction", effect.stat, number, effect.steps, overcome_by=effect.overcome_by)


def _harm_call(effect: Effect, result: Result) -> Call:
    """A cell is read as in `save`, where points are of the score."""
    losses = tuple(
        TypedLoss(f"{each.ability} modifier {each.type}" if each.of_modifier else each.name, each.amount)
        for each in result.losses
    )
    return Call(
        "or", effect.stat, effect.dc or 0, (result.gives,) * bool(result.gives), _duration(result.rounds), losses
    )


class _Cell(Table):
    """A cell belongs to no campaign. A routine in it is made of the weapons before it."""

    def __init__(self, ruleset: Ruleset, sheet: Sheet) -> None:
        super().__init__(lexicon_of(ruleset, ALWAYS_KEPT))
        self._sheet = sheet

    def weapons(self, attackers: Sequence[Name], targets: Sequence[Name]) -> tuple[str, ...]:
        return tuple(each.name for each in self._sheet.weapons)


def read_cell(cell: str, mean: Mean) -> Sheet:
    """A spreadsheet cell of weapons."""
    sheet = Sheet()
    # Semicolons and line ends part weapons, except inside quotes or a tag.
    for line in filter(None, map(str.strip, re.findall(r'(?:"[^"]*"|\[[^\[\]]*\]|[^;\n])+', cell))):
        saved = _read_in_any_system(checked_line(line), sheet, mean)
        if sheet.saved(saved.name):
            raise Refusal("Two of its weapons have the same name.")
        sheet = sheet.with_saved(saved)
        if len(sheet.arsenal) > limits.WEAPONS:
            raise Refusal(f"A character has at most {limits.WEAPONS} weapons.")
    return sheet


def _read_in_any_system(line: str, sheet: Sheet, mean: Mean) -> Attack | Routine:
    refusals = list[Refusal]()
    for ruleset in map(ruleset_for, ("save", "mm3e")):
        try:
            return saved_from(ruleset, parse("weapon", line, _Cell(ruleset, sheet)), mean)
        except Refusal as refusal:
            refusals.append(refusal)
    raise next((each for each in refusals if "counts only in" not in each.message), refusals[0])
