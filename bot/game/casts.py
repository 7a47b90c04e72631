"""A spell's line, bound to the campaign: its caster, its targets, its figures and its slot."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, cast

from bot.formats.weapon_lines import rounds_of
from bot.game.attacks import entered_dice
from bot.game.context import Context
from bot.game.names import name_of
from bot.game.vocabulary import CampaignTable
from bot.replies.viewer import TABLE
from bot.rules import limits
from bot.rules.active_conditions import active_conditions
from bot.rules.casting import Aimed, Cast, caster_level, is_helpful, spell_dc
from bot.rules.characters import Character
from bot.rules.maneuvers import weapon_tag
from bot.rules.matchups import forbidden
from bot.rules.rollers import Entered
from bot.rules.ruleset import Ruleset
from bot.rules.spells import Spell
from bot.rules.stats import bare_bonus
from grammar.lexicon import spellings
from grammar.lexicon.weapons import ENERGIES
from grammar.parser import parse
from grammar.printer import printed
from grammar.prose import cited, listed
from grammar.refusal import Choice, Refusal
from grammar.syntax import CastLine
from grammar.text import checked_line, name_key

_RESISTIBLE = ("acid", "cold", "electricity", "fire", "sonic")


class BoundCast(NamedTuple):
    line: CastLine  # as it was understood, with its names in full
    caster: Character | None
    targets: list[Character]
    swings: list[Aimed]
    entered: Entered
    remarks: list[str]  # on the caster's own figures


def bind_cast(context: Context, line: CastLine, *, hypothetical: bool = False) -> BoundCast:
    """Unless it is `hypothetical`, a caster or a target from the bestiary joins the campaign."""
    ruleset, spell = context.ruleset, context.ruleset.spells[line.spell]
    _check_words(ruleset, line, spell)
    caster = _caster(context, line, hypothetical=hypothetical)
    targets = _targets(context, line, caster, hypothetical=hypothetical)
    figures = Cast(
        ruleset,
        line.spell,
        caster,
        line.level or (caster_level(ruleset, caster) if caster else None),
        line.dc or (spell_dc(ruleset, spell, caster) if caster else None),
        _to_hit(ruleset, line, spell, caster),
        cast(Any, line.type),
        _ability(ruleset, line, spell),
        context.roller(),
        context.mean,
        line.dice,
        rounds_of(line.lasts),
    )
    context.weigh(len(targets))
    swings = [_with_circumstances(context, line, each) for each in figures.aimed(targets)]
    _check_roll_to_hit(ruleset, line, spell, swings)
    if "anyway" not in line.switches:
        _check_allowed(ruleset, line, caster, swings)
    is_group = any(context.names.group(name) is not None for name in line.targets)
    names = line.targets if is_group else tuple(map(name_of, targets))
    understood = replace(line, caster=name_of(caster) if caster else None, targets=names, on_self=False)
    entered = entered_dice(ruleset, line, swings[0].attempt)
    return BoundCast(understood, caster, targets, swings, entered, _remarks(figures, line, swings))


def read_as_cast(context: Context, text: str) -> CastLine | None:
    """For a line that was typed into another command."""
    key, spells = name_key(text), context.ruleset.spells
    if not any(word in key for name, spell in spells.items() for word in (name, *spell.spellings)):
        return None
    try:
        return cast(CastLine, parse("cast", checked_line(text), CampaignTable(context, from_bestiary=True)))
    except Refusal:
        return None


def as_a_cast(context: Context) -> list[Choice]:
    line = read_as_cast(context, context.request.text)
    return [Choice("Cast it", f"/cast {printed(line)}")] if line else []


def refuse_settings(context: Context, line: CastLine, *allowed: str) -> None:
    if word := next((word for word, _ in line.settings if word not in ("total", "confirm", *allowed)), None):
        without = replace(line, settings=tuple(each for each in line.settings if each[0] != word))
        raise _idle(f"“{word}” has no meaning in /{context.request.command}.", without)


def _check_words(ruleset: Ruleset, line: CastLine, spell: Spell) -> None:
    """Refuse a figure that is out of bounds, or that would change nothing."""
    for word, number, most in (
        ("level", line.level, limits.LEVEL),
        ("dc", line.dc, limits.STAT),
        ("slot", line.slot, limits.SPELL_LEVELS),
    ):
        if number is not None and not 1 <= number <= most:
            raise Refusal(f"“{word}” takes a number from 1 to {most:,}.", example="")
    if line.dc and not spell.save:
        raise _idle(f"Nobody saves against {line.spell}, so it has no DC.", replace(line, dc=None))
    if line.dice and not spell.dice:
        raise _idle(f"There are no dice in {line.spell}.", replace(line, dice=None))
    if line.lasts and not spell.gives:
        raise _idle(f"Nothing of {line.spell} is timed that way.", replace(line, lasts=None))
    halves = "half" if spell.success and spell.success.damage_percent else "negates"
    its_own = {*spell.tags, spell.energy, *([spell.save, halves] if spell.save else [])}
    if wrong := [word for word in sorted(line.restated) if ENERGIES.get(word, word) not in its_own]:
        message = (
            f"“{wrong[0]}” is no part of {line.spell}, as /help {line.spell} shows. /attack takes your own figures."
        )
        raise _idle(message, replace(line, restated=line.restated - {*wrong}))
    has_damage = spell.dice and not spell.lowers
    if line.type and not has_damage:
        raise _idle(f"There is no damage in {line.spell}, to be {line.type}.", replace(line, type=None))
    if "crit" in line.switches and not has_damage:
        without = replace(line, switches=line.switches - {"crit"})
        raise _idle(f"There is no damage in {line.spell}, for a critical to add to.", without)
    for name in line.maneuvers:
        maneuver = ruleset.maneuvers[name]
        changes = {each.to for each in (*maneuver.modifiers, *maneuver.target_modifiers)}
        is_aim = maneuver.miss_percent or not changes.isdisjoint(["attack", "defense", "attackers"])
        counts = (is_aim and "touch" in spell.tags) or spell.save in changes
        if not counts or maneuver.stance or maneuver.effects or "damage" in changes:
            without = replace(line, maneuvers=tuple(each for each in line.maneuvers if each != name))
            raise _idle(f"“{name}” plays no part in {line.spell}.", without)


def _idle(message: str, without: CastLine) -> Refusal:
    return Refusal(message, example="", choices=[Choice("Leave it out", printed(without))])


def _caster(context: Context, line: CastLine, *, hypothetical: bool) -> Character | None:
    """Whom the line names, or the caller's own character, or a spellcaster whose turn it is."""
    permissions, fight = context.permissions, context.draft.encounter
    if line.caster is None:
        up = (context.draft.characters[key] for key in (fight.acting if fight else ()))
        casters = [each for each in up if each.sheet.casts_spells and permissions.controls(each)]
        caster = context.names.own() or (casters[0] if len(casters) == 1 else None)
        context.names.named_the_unseen |= caster is not None and not TABLE.knows(caster)
    else:
        caster = context.names.find(line.caster, from_bestiary=True)
    if caster and not hypothetical:
        permissions.require_control([caster], "cast its spells")
    if caster:
        permissions.require_sight([caster])
    return context.draft.add(caster) if caster and not caster.id and not hypothetical else caster


def _targets(context: Context, line: CastLine, caster: Character | None, *, hypothetical: bool) -> list[Character]:
    if not line.targets:
        if not (line.on_self or is_helpful(context.ruleset, context.ruleset.spells[line.spell])):
            raise Refusal(f"Say whom {line.spell} is cast on: add on and a name.")
        if caster is None:
            able = (each for each in context.names.everyone() if context.permissions.controls(each))
            likely = sorted(able, key=lambda each: not each.sheet.casts_spells)[: limits.CHOICES]
            choices = [Choice(each.name, printed(replace(line, caster=name_of(each)))) for each in likely]
            raise Refusal("Say who casts it, with by, or whom it is cast on, with on.", choices=choices)
        return [caster]
    targets = context.names.find_list(line.targets, from_bestiary=True, in_fight=True)
    if len(targets) > limits.TARGETS:
        raise Refusal(f"A spell can have at most {limits.TARGETS} targets.")
    if hypothetical:
        context.permissions.require_sight(targets)
        return targets
    return [each if each.id else context.draft.add(each) for each in targets]


def _to_hit(ruleset: Ruleset, line: CastLine, spell: Spell, caster: Character | None) -> int | None:
    if "autohit" in line.switches:
        return None
    if line.hit is not None:
        return line.hit
    return bare_bonus(ruleset, caster.sheet, "ranged" if "ranged" in spell.tags else "close") if caster else None


def _ability(ruleset: Ruleset, line: CastLine, spell: Spell) -> str:
    if spell.lowers != "any" or not line.subject:
        return ""
    abilities = list(ruleset.feeds)
    if spellings("ABILITY").get(line.subject) not in abilities:
        choices = [Choice(each, printed(replace(line, subject=each))) for each in abilities]
        raise Refusal(f"{cited(line.subject)} is not an ability: {listed(abilities, 'or')}.", choices=choices)
    return spellings("ABILITY")[line.subject]


def _with_circumstances(context: Context, line: CastLine, aimed: Aimed) -> Aimed:
    attempt, rule = aimed.attempt, context.ruleset.rules.get(context.ruleset.spells[line.spell].gives)
    if rule and rule.takes and attempt.casting:
        only = subject_tag(context, rule.takes, aimed.target, line.subject, lambda each: replace(line, subject=each))
        attempt = replace(attempt, casting=replace(attempt.casting, only=only))
    if not aimed.helps:
        attempt = replace(
            attempt,
            adjustments=tuple(("to hit", each) for each in line.adjustments),
            maneuvers=tuple((name, 1) for name in line.maneuvers),
            critical="crit" in line.switches,
        )
    return aimed._replace(attempt=attempt)


def _check_roll_to_hit(ruleset: Ruleset, line: CastLine, spell: Spell, swings: Sequence[Aimed]) -> None:
    if any(each.attempt.hit is not None for each in swings):
        return
    without = replace(line, hit=None, adjustments=(), face=None)
    modifiers = (ruleset.maneuvers[name].target_modifiers for name in line.maneuvers)
    if line == without and all(any(each.to == spell.save for each in own) for own in modifiers):
        return
    if "touch" not in spell.tags or "autohit" in line.switches or all(each.helps for each in swings):
        raise _idle("That casting has no roll to hit.", replace(without, maneuvers=()))
    raise Refusal("Give the bonus to hit, as in hit +5, or put the caster's bab on its sheet.", example="")


def _check_allowed(ruleset: Ruleset, line: CastLine, caster: Character | None, swings: Sequence[Aimed]) -> None:
    traits = active_conditions(ruleset, caster).active.items() if caster else ()
    reasons = [
        f"{caster.name} is {name}, and {each.forbids['spell']}."
        for name, each in traits
        if caster and "spell" in each.forbids
    ]
    reasons += [forbidden(ruleset, [each.attempt], caster, [each.target]) for each in swings if not each.helps]
    if reason := next(filter(None, reasons), None):
        raise Refusal(f"{reason} The GM can overrule that with “anyway”.", example="", choices=[anyway(line)])


def anyway(line: CastLine) -> Choice:
    return Choice("Anyway", printed(replace(line, switches=line.switches | {"anyway"})))


def _remarks(figures: Cast, line: CastLine, swings: Sequence[Aimed]) -> list[str]:
    rule, remarks = figures.ruleset.rules.get(figures.spell.gives), []
    if figures.level is not None:
        remarks.append(f"Caster level {figures.level}.")
    elif rule and rule.duration and rule.duration.per_level and not line.lasts:
        remarks.append("No caster level is known, so it lasts until it is removed. To time it, add one, as in level 5.")
    if figures.spell.rays and line.dice and figures.level is None:
        remarks.append("No caster level is known, so each target gets one ray.")
    is_unrolled = any("touch" in each.attempt.attack.tags and each.attempt.hit is None for each in swings)
    if is_unrolled and "autohit" not in line.switches:
        remarks.append("With no bonus to hit, and no bab on a sheet, the touch has already hit.")
    return remarks


def subject_tag(context: Context, takes: str, bearer: Character, typed: str, line_for: Callable[[str], object]) -> str:
    """`line_for` gives the line with another subject, for a question."""
    if takes == "energy":
        options = {word: energy for word, energy in ENERGIES.items() if energy in _RESISTIBLE}
        offered = list(_RESISTIBLE)
    else:
        context.permissions.require_sight([bearer])
        options = {name_key(each.name): weapon_tag(each.name) for each in bearer.sheet.weapons}
        offered = list(options)
    if not offered:
        raise Refusal(f"{bearer.name} has no saved weapon for it. /weapon add saves one.", example="")
    if chosen := options.get(typed or (offered[0] if len(offered) == 1 else "")):
        return chosen
    choices = [Choice(each, printed(line_for(each))) for each in offered[: limits.CHOICES]]
    raise Refusal(f"For which {takes}: {listed(offered, 'or')}?", choices=choices)
