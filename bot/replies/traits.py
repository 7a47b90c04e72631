"""A row of a ruleset in words, made from its figures so that it cannot go stale."""

from collections.abc import Iterable, Iterator

from bot.replies.text import counted, duration
from bot.rules.effects import Effect, Result
from bot.rules.ruleset import Level, Ruleset
from bot.rules.stats import stat_title
from bot.rules.traits import AttackTag, ConditionRule, Maneuver, Modifier, Protection, Span, Trait
from grammar.prose import listed

_TO = {"attack": "to hit", "attackers": "to be hit", "damage": "damage", "saves": "on saves", "checks": "on checks"}


def figures(ruleset: Ruleset, name: str, trait: Trait) -> list[str]:
    """Sentences. What the row's `meaning` is sure to have said is left out."""
    found = [*_of_a_maneuver(ruleset, name, trait)] if isinstance(trait, Maneuver) else [_modifiers(trait.modifiers)]
    found += [f"{trait.miss_percent}% of the hits miss"] * bool(trait.miss_percent)
    found += [f"{trait.concealed_percent}% of the hits on it miss"] * bool(trait.concealed_percent)
    if not trait.meaning:
        found += [*trait.flags, *map(_protection, trait.protections)]
        found += [f"its attacks count as {each.tag}{_when(each)}" for each in trait.attacks_are]
        found += [f"it includes {listed(trait.includes)}"] * bool(trait.includes)
    if isinstance(trait, Level):
        penalties = (f"{cost:+} against {kind} damage" for kind, cost in trait.penalty.items() if cost)
        found += [f"each mark is {words}" for words in [listed(penalties)] if words]
    if isinstance(trait, ConditionRule):
        found += [f"it lasts {_span(trait.duration)}"] if trait.duration else []
        found += [f"it cancels {trait.opposite}"] * bool(trait.opposite)
    return [f"{each[0].upper()}{each[1:]}." for each in found if each]


def _of_a_maneuver(ruleset: Ruleset, name: str, maneuver: Maneuver) -> Iterator[str]:
    if maneuver.most:
        yield f"it takes a number from 1 to {maneuver.most}, which multiplies these"
    yield _modifiers(maneuver.modifiers)
    yield _modifiers(maneuver.target_modifiers, "the target has ")
    yield _modifiers(maneuver.stance_modifiers, "until its next turn, the attacker has ")
    yield from (_effect(ruleset.effects[each]) for each in maneuver.effects)
    if maneuver.forbids:
        yield f"it {listed(dict.fromkeys(maneuver.forbids.values()), most=len(maneuver.forbids))}"


def _modifiers(modifiers: Iterable[Modifier], lead: str = "") -> str:
    words = [
        f"{each.amount:+} {f'{each.type} ' * bool(each.type)}{_TO.get(each.to) or stat_title(each.to)}{_when(each)}"
        + ", more with level" * bool(each.grows)
        for each in modifiers
    ]
    return lead + "; ".join(words) if words else ""


def _when(rule: Modifier | Protection | AttackTag) -> str:
    parts = [f"if {' and '.join(rule.when)}"] * bool(rule.when)
    parts += [f"unless {' or '.join(rule.unless)}"] * bool(rule.unless)
    return f" ({', '.join(parts)})" if parts else ""


def _protection(rule: Protection) -> str:
    does = f"ignores {rule.miss_percent}% of" if rule.miss_percent else f"takes {rule.damage_percent}% from"
    return f"it {'is immune to' if rule.immune else does} {listed(rule.against, most=len(rule.against))}{_when(rule)}"


def _span(span: Span) -> str:
    parts = [span.rounds and duration(span.rounds), span.dice and f"{span.dice} rounds"]
    parts += [span.per_level and f"{duration(span.per_level)} a level", span.plus and stat_title(span.plus)]
    return " + ".join(str(each) for each in parts if each)


def _effect(effect: Effect) -> str:
    against = (
        f"the attacker's {stat_title(effect.opposed_by)}" if effect.opposed_by else effect.dc and f"DC {effect.dc}"
    )
    stats = listed(map(stat_title, (effect.stat, *effect.or_stats)), "or")
    roll = f"the target rolls {stats}{f' against {against}' * bool(against)}" if effect.stat else "there is no roll"
    outcomes = [f"Success: {_result(effect.success)}"] if effect.success else []
    outcomes += [f"Failure: {', or by more, '.join(map(_result, effect.failure))}"] * bool(effect.failure)
    outcomes += [f"Failing it again, a minute later: {_result(effect.later)}"] if effect.later else []
    return ". ".join([f"on a hit, {roll}", *outcomes])


def _result(result: Result) -> str:
    parts = [
        "" if result.damage_percent is None else f"{result.damage_percent}% of the damage",
        result.gives + f" for {result.rounds} rounds" * bool(result.rounds),
        result.marks,
        *(f"{each.amount} {each.name}" for each in result.losses),
        result.drains and f"less {stat_title(result.drains)}",
        f"{counted(result.points, 'mark')} healed" * bool(result.heals),
    ]
    return listed(filter(None, parts)) or "nothing"
