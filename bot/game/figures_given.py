"""What a maneuver is rolled against, where that is the target's power, an Affliction on it, or an object."""

from dataclasses import replace

from bot.game.context import Context
from bot.rules import limits
from bot.rules.attacks import Attack
from bot.rules.attempts import OWN_BONUS, OWN_MODIFIER
from bot.rules.characters import Character
from bot.rules.effects import Effect
from bot.rules.hits import AIMED_AT
from bot.rules.maneuvers import effects_of, rank_of
from bot.rules.pending import AttackAttempt
from grammar.printer import printed
from grammar.prose import cited
from grammar.refusal import Choice, Refusal
from grammar.syntax import AttackLine
from grammar.text import name_key


def with_figure(context: Context, line: AttackLine, swing: AttackAttempt, target: Character) -> AttackAttempt:
    """With the figure that the line gives, or that of what it names."""
    effects = effects_of(context.ruleset, swing)
    effect = next((each for each in effects if isinstance(each, Effect) and each.given), None)
    figures = dict(line.given)
    is_opposed = any(isinstance(each, Effect) and each.opposed_by for each in effects)
    wanted = (effect and effect.given, *(OWN_BONUS, OWN_MODIFIER) * is_opposed)
    if idle := next((name for name in figures if name not in wanted), None):
        raise Refusal(f"“{idle}” changes nothing here.", choices=[_choice("Leave it out", replace(line, given=()))])
    if any(abs(figure) > limits.STAT for figure in figures.values()):
        raise Refusal(f"That figure can be at most {limits.STAT:,}.", example="")
    if effect is None:
        if line.theirs and swing.attack.effects:
            choices = [_choice(target.name, replace(line, theirs=""))]
            raise Refusal(f"An attack is at {target.name}, and not at {cited(line.theirs)}.", choices=choices)
        return replace(swing, given=line.given)
    if effect.opposed_by:
        swing, rank = _at_an_effect(context, line.theirs, swing, target)
        figures = ({} if rank is None else {effect.given: rank}) | figures
        if not (effect.given in figures or effect.stat):
            raise _which_power(context, line, target)
    tags = (*swing.attack.tags, *figures)  # which a maneuver's `becomes` can ask for
    return replace(swing, given=tuple(figures.items()), attack=replace(swing.attack, tags=tags))


def _at_an_effect(
    context: Context, name: str, swing: AttackAttempt, target: Character
) -> tuple[AttackAttempt, int | None]:
    """With its rank, if the caller may know that."""
    ruleset = context.ruleset
    key = ruleset.condition_key(name_key(name))
    for each in target.conditions:
        if each.hold and key in (each.name, *each.names):
            if each.hold.secret and not context.permissions.is_gm:
                raise Refusal("Only the GM knows that effect's rank, and so makes this roll.", example="")
            aimed = replace(swing.attack, tags=(*swing.attack.tags, AIMED_AT + each.name))
            return replace(swing, attack=aimed), each.hold.dc - ruleset.attacks.effect_base
    if not (name and context.viewer.sees(target)):
        return swing, None
    saved = target.sheet.saved(name)
    return swing, rank_of(saved) if isinstance(saved, Attack) else target.sheet.stats.get(name_key(name))


def _which_power(context: Context, line: AttackLine, target: Character) -> Refusal:
    powers = [each.name for each in target.sheet.weapons if context.viewer.sees(target)]
    choices = [_choice(name, replace(line, theirs=name)) for name in powers[: limits.CHOICES]]
    return Refusal("Against which power? Name it, or give effect rank and its number.", example="", choices=choices)


def _choice(label: str, line: AttackLine) -> Choice:
    return Choice(label, printed(line))
