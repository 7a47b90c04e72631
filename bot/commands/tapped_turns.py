"""What a turn's Cast and Other buttons ask, and the line that the answers come to."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from bot.commands.tapped_attacks import can_contest, contest_line, meaning_of
from bot.commands.tapped_targets import (
    able_among,
    foes_first,
    friends_first,
    lately,
    names_in_line,
    pick_one,
    target_options,
    targets_in_line,
    whose_turn,
)
from bot.game.acting import able_now
from bot.game.context import Context
from bot.game.taps import Options, Taps, named_option, numbers
from bot.replies.reply import Option
from bot.replies.traits import spell_words
from bot.replies.uses import slots_words
from bot.rules.active_conditions import active_conditions
from bot.rules.casting import caster_level, is_helpful, spell_dc
from bot.rules.characters import Character
from bot.rules.conditions import check_can_take
from bot.rules.rerolls import points_of
from bot.rules.uses import slots_left
from grammar.printer import printed
from grammar.refusal import Refusal
from grammar.syntax import ActionLine, CastLine, HealingLine, MarksLine, NamesLine

_LEVELS, _DCS = range(1, 21), range(10, 31)  # for a caster whose sheet gives none
_KINDS_TRIED = 4  # of a group's members, who differ in their conditions


class Deed(NamedTuple):
    """Something that Other offers."""

    kind: Literal["action", "shake off", "initiative", "contest", "cast", "healing"]
    name: str
    doers: Sequence[Character]
    meaning: str = ""
    is_urgent: bool = False

    @property
    def option(self) -> Option:
        name = "shake off " * (self.kind == "shake off") + self.name
        return named_option(name, name.capitalize(), self.meaning.strip())


async def cast_line(context: Context, taps: Taps) -> str:
    return await _spell_line(context, taps, able_among(context, whose_turn(context, taps.take())))


async def _spell_line(context: Context, taps: Taps, actors: Sequence[Character]) -> str:
    context.permissions.require_sight(actors)
    casters, ruleset = [each for each in actors if each.sheet.casts_spells] or actors, context.ruleset
    caster = pick_one(context, taps, "Who casts?", casters, ask=False)
    name = await _pick_spell(context, taps, caster)
    spell, level, dc = ruleset.spells[name], None, None
    helps, asked = is_helpful(ruleset, spell), f"{caster.name}, {name}"
    if caster_level(ruleset, caster) is None:
        level = taps.pick(f"{asked}: at what caster level?", numbers(_LEVELS), likely=[])
    if spell.save and not helps and spell_dc(ruleset, spell, caster) is None:
        dc = taps.pick(f"{asked}: at what DC?", numbers(_DCS), likely=[])
    likely = (
        friends_first(context, caster, hurt_first=bool(spell.energy)) if helps else await foes_first(context, [caster])
    )
    options = target_options(context, likely or [caster], groups="area" in spell.tags)
    picked = taps.pick_last(f"{asked}: on whom?", options, several="touch" not in spell.tags or bool(spell.rays))
    line = CastLine(name, names_in_line(context, [caster])[0], targets_in_line(context, picked), level=level, dc=dc)
    return f"/cast {printed(line)}"


async def _pick_spell(context: Context, taps: Taps, caster: Character) -> str:
    """A sheet lists no spells, so all are offered that it has a slot for. Those that it tapped lately get buttons."""
    ruleset, left = context.ruleset, slots_left(caster)
    spells = {
        named_option(name, name.capitalize(), spell_words(spell)): name
        for name, spell in sorted(ruleset.spells.items())
        if not (left and spell.level) or any(left[spell.level - 1 :])
    }
    if not spells:
        raise Refusal(f"{caster.name} has no spell to cast.", example="/help spells")
    by_value = {each.value: each._replace(description="") for each in spells}
    tapped = (value for each in await lately(context) if caster.id in each.tap[2:4] for value in each.tap)
    recent = [by_value[value] for value in dict.fromkeys(tapped) if value in by_value]
    question = f"{caster.name}: cast what?" + f" {slots_words(caster)}" * bool(left)
    return taps.pick(question, list(spells.items()), likely=recent)


async def other_line(context: Context, taps: Taps) -> str:
    mine = whose_turn(context, taps.take())
    able = list(filter(context.permissions.controls, able_now(context)))
    deeds = await _deeds(context, mine, able)
    if not deeds:
        able_among(context, mine)  # which says why
    kind, name, doers, *_ = taps.pick(f"{context.viewer.names(able or mine)}: do what?", deeds)
    names = names_in_line(context, doers)
    match kind:
        case "contest":
            return await contest_line(context, taps, name, doers)
        case "cast":
            return await _spell_line(context, taps, doers)
        case "healing":
            return _healing_line(context, taps, doers)
        case "initiative":
            return f"/initiative {name} {printed(NamesLine(names))}"
    rule = context.ruleset.actions[name] if kind == "action" else None
    if rule is None or rule.costs_a_point:
        names = names_in_line(context, [pick_one(context, taps, "Who spends it?", doers, ask=False)])
    line = ActionLine(names, name, shakes_off=rule is None)
    if rule and rule.for_another:
        target = pick_one(context, taps, f"{name.capitalize()} whom?", _in_need(context, name, doers[0]))
        line = replace(line, targets=names_in_line(context, [target]))
    return f"/action {printed(line)}"


async def _deeds(context: Context, mine: Sequence[Character], able: Sequence[Character]) -> Options[Deed]:
    """Only what can be done now. What only this moment calls for, such as an escape, comes first."""
    context.need_thread()  # each maneuver is tried, at about the cost of an attack
    ruleset, seen = context.ruleset, [each for each in able if context.viewer.sees(each)]
    healers = [each for each in seen if ruleset.cures.power and "healing" in each.sheet.stats]
    spenders = [each for each in mine if context.viewer.sees(each) and points_of(ruleset, each)]
    actions = {
        name: _action(context, name, spenders if each.costs_a_point else able) for name, each in ruleset.actions.items()
    }
    usual = [name for name, each in ruleset.actions.items() if each.gives and not each.costs_a_point]
    found = [
        Deed("healing", "healing", healers, is_urgent=True),
        *(actions[name] for name in usual),
        *(Deed("initiative", name, able) for name in ("delay", "ready")),
        *await _contests(context, seen),
        Deed("cast", "cast a spell", seen if ruleset.spells else []),
        *(each for name, each in actions.items() if name not in usual),
        *(_shaking_off(context, name, spenders) for name in (ruleset.rerolls.removes if ruleset.rerolls else ())),
    ]
    return [(each.option, each) for each in sorted(found, key=lambda each: not each.is_urgent) if each.doers]


async def _contests(context: Context, actors: Sequence[Character]) -> list[Deed]:
    ruleset, deeds = context.ruleset, []
    kinds = {each.id: frozenset(active_conditions(ruleset, each).active) for each in actors}
    samples = list({kinds[each.id]: each for each in actors}.values())[:_KINDS_TRIED]
    tried = [(each, await foes_first(context, [each])) for each in samples]
    for name, maneuver in ruleset.maneuvers.items():
        if maneuver.alone:
            unable = {kinds[each.id] for each, foes in tried if not can_contest(context, name, each, foes)}
            doers = [each for each in actors if kinds[each.id] not in unable]
            deeds.append(Deed("contest", name, doers, meaning_of(ruleset, name), bool(maneuver.needs)))
    return deeds


def _action(context: Context, name: str, actors: Sequence[Character]) -> Deed:
    ruleset, rule = context.ruleset, context.ruleset.actions[name]
    if rule.for_another:
        doers = actors if actors and _in_need(context, name, actors[0]) else []
    else:
        doers = [each for each in actors if _can_take(context, each, name)]
    meaning = rule.meaning or (ruleset.rules[rule.gives].meaning if rule.gives and not rule.heals else "")
    return Deed("action", name, doers, _cost(context) * rule.costs_a_point + meaning, bool(rule.ends or rule.needs))


def _shaking_off(context: Context, condition: str, spenders: Sequence[Character]) -> Deed:
    doers = [each for each in spenders if condition in active_conditions(context.ruleset, each).gained]
    return Deed("shake off", condition, doers, _cost(context), is_urgent=True)


def _cost(context: Context) -> str:
    return f"For a {context.ruleset.rerolls.name}. " if context.ruleset.rerolls else ""


def _can_take(context: Context, character: Character, action: str) -> bool:
    try:
        check_can_take(context.ruleset, character, action)
    except Refusal:
        return False
    return True


def _in_need(context: Context, action: str, helper: Character) -> list[Character]:
    seen = filter(context.viewer.sees, friends_first(context, helper))
    return [each for each in seen if _can_take(context, each, action)]


def _healing_line(context: Context, taps: Taps, healers: Sequence[Character]) -> str:
    healer = pick_one(context, taps, "Who heals?", healers, ask=False)
    patient = pick_one(context, taps, f"{healer.name}: heal whom?", friends_first(context, healer, hurt_first=True))
    power = HealingLine(None, names_in_line(context, [healer]))
    return f"/heal {printed(MarksLine(names_in_line(context, [patient]), (), power=power))}"


async def end_line(context: Context, taps: Taps) -> str:
    fight = context.draft.encounter
    if fight is None or fight.id != taps.take():
        raise Refusal("That fight is over already.", example="/status")
    context.permissions.require_gm("end initiative")
    return taps.pick(f"End the fight, in round {fight.round}?", [(Option(0, "End it"), "/initiative end")])
