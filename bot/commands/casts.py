"""`/cast`."""

from collections.abc import Iterable
from dataclasses import replace

from bot.commands.attacks import check_dice_fit, record_attack, unused_dice
from bot.game.acting import require_able
from bot.game.casts import BoundCast, anyway, bind_cast, refuse_settings
from bot.game.catalog import Command
from bot.game.context import Context
from bot.replies.action_result import ActionResult
from bot.replies.reply import Reply, Tone
from bot.replies.uses import no_slot_words, slots_words
from bot.replies.viewer import TABLE
from bot.rules.active_conditions import active_conditions
from bot.rules.casting import resolve_cast
from bot.rules.characters import Character
from bot.rules.rollers import NOTHING_ENTERED
from bot.rules.spell_effects import spell_resistance
from bot.rules.uses import after_casting, slots_left
from grammar.parser import Expectation
from grammar.printer import printed
from grammar.refusal import Choice, Refusal
from grammar.syntax import CastLine


def _suggest(context: Context, expected: Expectation) -> Iterable[str]:
    if "SPELL" not in expected.roles:
        return ()
    if not (name := expected.last("SPELL")):
        return sorted(context.ruleset.spells)
    words = {"on": "TOWARDS", "by": "BY", "level": "CASTER_LEVEL", "slot": "SLOT"}
    words |= {"dc": "DC"} if context.ruleset.spells[name].save else {}
    return [word for word, role in words.items() if not expected.last(role, "VS" * (word == "on"))]


def _rule_for(context: Context, text: str) -> str:
    if not context.ruleset.spells:  # whatever the line says
        raise Refusal(f"{context.ruleset.title} has no spells. /attack and /condition add play a power.", example="")
    return "cast"


@Command(
    "cast",
    "Cast a spell: a buff, a cure or an attack",
    _rule_for,
    (
        "bless on Knight",
        "cure light wounds level 3 on Knight",
        "fireball level 7 dc 17 on all Goblin",
        "hold person level 5 dc 15 by Adept on Ogre",
        "magic missile level 5 vs Orc",
        "haste slot 4 by Adept on Knight",
    ),
    "A spell, then on and its targets",
    "The caster's sheet gives its level, its DC and its roll to hit, or else level N, dc N and hit +N do. With no "
    "target, help is for the caster. It spends a slot, if the sheet has any, as in slots 4/3/2. "
    "/help spells lists them all.",
    requires_text=True,
    suggest=_suggest,
    offers=lambda context, expected, key: key in ("rolled", "anyway") and bool(expected.last("NAME")),
    from_bestiary=True,
)
async def cast(context: Context, line: CastLine) -> Reply:
    draft, ruleset, bound = context.draft, context.ruleset, bind_cast(context, line)
    _check_able(context, bound)
    _check_entered(context, bound)
    caster, remarks = _spend_slot(context, bound)
    roller, context.acts = context.roller(bound.entered), True
    waits = (lambda target: False) if bound.entered.resists else context.waits_for_player
    resolution = resolve_cast(ruleset, caster, bound.swings, roller, draft.now, waits)
    draft.put_all(resolution.cast.values())
    remarks += unused_dice(roller.unused, bound.entered, resolution.results[0])
    joined = [each for each in resolution.cast.values() if each.id not in draft.before.characters]
    result = ActionResult(
        ruleset,
        resolution.results,
        resolution.cast,
        context.caller.id,
        "Cast",
        line.note,
        remarks=[*bound.remarks, *remarks],
        newcomers=[(each, context.creatures.home_of(each)) for each in joined],
    )
    reply = record_attack(context, result, exposes=[*filter(None, [caster]), *bound.targets * bound.entered.resists])
    if all(each.helps for each in bound.swings):
        reply.tone = Tone.GOOD
    if reply.data:
        reply.data["line"] = f"/cast {printed(bound.line)}"
    return reply


def _check_able(context: Context, bound: BoundCast) -> None:
    line = bound.line
    refuse_settings(context, line)
    dead = [each for each in bound.targets if active_conditions(context.ruleset, each).dead]
    if dead and len(dead) == len(bound.targets):
        raise Refusal(f"{dead[0].name} is dead, and no spell here affects the dead.", example="/status")
    if "anyway" in line.switches:
        context.permissions.require_gm("make a character act anyway")
    elif bound.caster:
        require_able(context, [bound.caster], "cast", anyway(line).line)


def _check_entered(context: Context, bound: BoundCast) -> None:
    entered, attempt = bound.entered, bound.swings[0].attempt
    if entered == NOTHING_ENTERED:
        return
    if all(each.helps for each in bound.swings):
        without = replace(bound.line, faces=(), settings=())
        message = "Help needs no d20, so there is none to enter. For a cure that you rolled, /heal takes its points."
        raise Refusal(message, example="", choices=[Choice("Leave it out", printed(without))])
    if bound.targets[1:]:
        raise Refusal("Each target gets its own roll, so entered dice need a single target.", example="")
    if bound.swings[1:] and entered._replace(faces=()) != NOTHING_ENTERED:
        raise Refusal("Each ray gets its own roll, so an attack die or a total cannot be entered.", example="")
    if entered.resists:
        context.permissions.require_control(bound.targets, "enter its save")
    meets_sr = bool(attempt.casting and attempt.casting.meets_sr and spell_resistance(bound.targets[0]))
    rolls = sum(len(each.attempt.attack.effects) for each in bound.swings if not each.helps)
    check_dice_fit(entered, rolls + meets_sr)


def _spend_slot(context: Context, bound: BoundCast) -> tuple[Character | None, list[str]]:
    """The caster once it is spent, and what there is to say of that."""
    line, caster = bound.line, bound.caster
    level = line.slot or context.ruleset.spells[line.spell].level
    if caster is None:
        counts_slots = any(each.sheet.slots for each in context.draft.characters.values() if TABLE.sees(each))
        return None, ["No caster was named with by, so no slot was spent."] * bool(level and counts_slots)
    if not (level and caster.sheet.slots):
        return caster, [f"{caster.name}'s sheet has no slots, so none was spent."] * bool(line.slot)
    left = dict(enumerate(slots_left(caster), 1))
    if not left.get(level) and "anyway" not in line.switches:
        higher = (each for each, count in left.items() if count and each > level)
        choices = [Choice(f"Slot {each}", printed(replace(line, slot=each))) for each in higher]
        message = f"{no_slot_words(caster, level)} The GM can overrule that with “anyway”."
        raise Refusal(message, example="", choices=[*choices, anyway(line)])
    after = after_casting(caster, level)
    spent = f"That spends a level {level} slot. " * bool(left.get(level))
    return after, [f"{spent}{slots_words(after)}."]
