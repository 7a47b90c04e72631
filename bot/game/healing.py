"""Cures and losses that are given by hand."""

from collections.abc import Sequence

from bot.dice.mean import mean
from bot.formats.weapon_lines import loss_from
from bot.game.acting import require_able
from bot.game.context import Context
from bot.replies.characters import StateChange
from bot.replies.gauges import lost_words
from bot.replies.reply import Tone
from bot.replies.text import counted
from bot.replies.viewer import TABLE
from bot.replies.working import degree_words, terms_text
from bot.rules import limits
from bot.rules.active_conditions import active_conditions
from bot.rules.characters import Character
from bot.rules.checks import Check, degrees
from bot.rules.losses import restored, suffered
from bot.rules.maneuvers import rank_of
from bot.rules.modifiers import modifier_terms
from bot.rules.recovery import cure_points, cure_steps, cured, mended_by, without_marks
from bot.rules.rollers import Entered
from grammar.dice_nodes import Expression, dice_in
from grammar.prose import listed
from grammar.refusal import Refusal
from grammar.syntax import HealingLine, TypedLoss

HEALING = "healing"  # the stat, and the maneuver of a saved power


def cure(context: Context, characters: Sequence[Character], dice: Expression, energy: str) -> StateChange:
    """Anyone may cure a player's character. One roll serves all of them."""
    ruleset, energy = context.ruleset, energy or "positive"
    if not ruleset.cures.rows:
        raise Refusal(f"Damage here has no points. Give a count and {listed(ruleset.levels, 'or')}.", example="")
    context.permissions.require_control((each for each in characters if each.owner is None), "heal it")
    reasons = {each.id: why for each in characters if (why := _why_not(context, each, energy))}
    if len(reasons) == len(characters) and all(map(context.viewer.sees, characters)):
        raise Refusal(reasons[characters[0].id], example="")
    points = cure_points(ruleset, dice, context.roller(), mean)
    after = [each if each.id in reasons else cured(ruleset, each, points) for each in characters]
    how = f"{dice}: {'rolled' if ruleset.cures.rolled else 'averages'} " * any(dice_in(dice))
    working = f"{how}{counted(points, 'point')}, which is {counted(cure_steps(ruleset, points), 'step')} of healing"
    remarks = [reasons[each.id] for each in characters if each.id in reasons and TABLE.sees(each)]
    return StateChange(healing_deed(characters, after, "are cured"), after, Tone.GOOD, working, " ".join(remarks[:3]))


def healing_deed(before: Sequence[Character], after: Sequence[Character], deed: str) -> str:
    """That nothing came of it would tell the table how a hidden character stands."""
    if list(before) != list(after) or not all(map(TABLE.sees, before)):
        return deed
    return "gain nothing from the healing" if any(each.is_affected for each in before) else "have nothing to heal"


def by_power(context: Context, characters: Sequence[Character], power: HealingLine) -> StateChange:
    """A Healing check, which anyone may make for a player's character."""
    ruleset, [character, *others] = context.ruleset, characters
    user = context.names.find(power.users[0]) if power.users else None
    context.permissions.require_control(
        [each for each in (user, None if character.owner else character) if each], "do that"
    )
    if others or power.faces[1:]:
        raise Refusal("Healing is one check, for one character.", example="")
    if user:
        require_able(context, [user], "heal")
    rank = _healing_rank(user) if user and power.rank is None else power.rank
    if rank is None or abs(rank) > limits.STAT:
        raise Refusal(f"Give the power's rank, up to {limits.STAT:,}, as in healing 6.", example="")
    if active_conditions(ruleset, character).dead:
        raise Refusal(f"{character.name} is dead.", example="")
    if without_marks(ruleset, character, ruleset.cures.power, 1) == character and context.viewer.sees(character):
        lifts = " An Affliction is lifted by /save." * any(each.hold for each in character.conditions)
        raise Refusal(f"{character.name} has no damage to heal.{lifts}", example="")
    terms, dc = (("Healing", rank), *modifier_terms(ruleset, user, ["healing", "checks"])), ruleset.cures.power_dc
    roll = context.roller(Entered(faces=power.faces)).roll(Check("healing", terms, dc, (dc,), ruleset.checks.naturals))
    die = f"d20 ({roll.die.face}{', entered' * roll.die.entered})"
    working = f"Check: {die}{terms_text(terms)} = {roll.total} vs DC {dc}: {degree_words(ruleset, roll.margin)}"
    working *= user is None or TABLE.sees(user)
    if not roll.succeeds:
        return StateChange(
            "are not healed", [character], Tone.PLAIN, working, "Another try takes a minute, or extra effort."
        )
    after = without_marks(ruleset, character, ruleset.cures.power, degrees(roll.margin))
    return StateChange("heal {}" if user else "are healed", [after], Tone.GOOD, working, doers=[user] if user else ())


def _healing_rank(user: Character) -> int | None:
    saved = (rank_of(each) for each in user.sheet.weapons if HEALING in dict(each.maneuvers))
    return user.sheet.stats.get(HEALING, next(saved, None))


def _why_not(context: Context, character: Character, energy: str) -> str:
    ruleset, name = context.ruleset, character.name
    mends = mended_by(ruleset, character)
    if active_conditions(ruleset, character).dead:
        return f"{name} is dead, which no cure mends."
    if mends is None:
        return f"No cure mends {name}. To repair it, give a count of marks."
    if mends != energy:
        how = "Add negative to mend it" if mends == "negative" else "Leave negative out to mend it"
        return f"{energy.capitalize()} energy harms {name}. {how}, or use /attack, with a Will save for half."
    return ""


def with_losses(
    context: Context, characters: Sequence[Character], losses: Sequence[TypedLoss]
) -> tuple[list[Character], str]:
    """With the working, where dice were rolled for one character. No immunity stops them."""
    ruleset, after, lost = context.ruleset, list(characters), []
    for loss in (loss_from(ruleset, each) for each in losses):
        if not loss.amount:
            raise Refusal(f"Say how much {loss.name}.", example="")
        made = [suffered(ruleset, each, loss, context.roller(), context.draft.now) for each in after]
        after = [each for each, _ in made]
        lost += [made[0][1]] if not made[1:] and "d" in loss.amount else []
    return after, lost_words(ruleset, tuple(lost), is_seen=True)


def without_losses(context: Context, characters: Sequence[Character], losses: Sequence[TypedLoss]) -> list[Character]:
    ruleset, after = context.ruleset, list(characters)
    for loss in (loss_from(ruleset, each) for each in losses):
        points = max(context.roller().total(loss.amount), 0) if loss.amount else limits.STAT
        after = [restored(ruleset, each, loss.name, points * (1 + loss.of_modifier)) for each in after]
    return after
