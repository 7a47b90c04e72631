"""A ruleset's traits and spells in words, made from their figures so that help cannot go stale."""

from collections.abc import Iterable, Iterator

from bot.replies.reply import Reply
from bot.replies.text import Line, bold, capitalized, code, duration
from bot.replies.weapons import result_phrase
from bot.rules.effects import HALF, Effect
from bot.rules.ruleset import Level, Ruleset
from bot.rules.spells import Spell
from bot.rules.stats import stat_title
from bot.rules.traits import AttackTag, ConditionRule, Growth, Maneuver, Modifier, Protection, Span, Trait
from grammar.lexicon.weapons import ENERGIES
from grammar.prose import listed

_TO = {"attack": "to hit", "attackers": "to be hit", "damage": "damage", "saves": "on saves", "checks": "on checks"}


def trait_figures(ruleset: Ruleset, trait: Trait) -> list[str]:
    """Sentences. What the row's `meaning` is sure to have said is left out."""
    found = [*_of_a_maneuver(ruleset, trait)] if isinstance(trait, Maneuver) else [_modifiers(trait.modifiers)]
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
    return [f"{capitalized(each)}." for each in found if each]


def _of_a_maneuver(ruleset: Ruleset, maneuver: Maneuver) -> Iterator[str]:
    if maneuver.most:
        yield f"it takes a number from 1 to {maneuver.most}, which multiplies these"
    yield _modifiers(maneuver.modifiers)
    yield _modifiers(maneuver.target_modifiers, "the target has ")
    yield _modifiers(maneuver.stance_modifiers, "until its next turn, the attacker has ")
    yield from (_effect(ruleset, ruleset.effects[each]) for each in maneuver.effects)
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


def _effect(ruleset: Ruleset, effect: Effect) -> str:
    against = (
        f"the attacker's {stat_title(effect.opposed_by)}" if effect.opposed_by else effect.dc and f"DC {effect.dc}"
    )
    stats = listed(map(stat_title, (effect.stat, *effect.or_stats)), "or")
    roll = f"the target rolls {stats}{f' against {against}' * bool(against)}" if effect.stat else "there is no roll"
    outcomes = [f"Success: {result_phrase(ruleset, effect.success)}"] if effect.success else []
    failures = [result_phrase(ruleset, each) for each in effect.failure]
    outcomes += [f"Failure: {', or by more, '.join(failures)}"] * bool(failures)
    outcomes += [f"Failing it again, a minute later: {result_phrase(ruleset, effect.later)}"] if effect.later else []
    return ". ".join([f"on a hit, {roll}", *outcomes])


def spells_page(ruleset: Ruleset) -> Reply:
    by_level: dict[int, list[str]] = {}
    for name, spell in sorted(ruleset.spells.items(), key=lambda each: (each[1].level, each[0])):
        by_level.setdefault(spell.level, []).append(name)
    lines: list[Line] = [[bold(f"Level {level}."), f" {', '.join(names)}"] for level, names in by_level.items()]
    if lines:
        lines.append([code("/help cast"), " says how to cast one, and /help with its name what it does."])
    lines.append([f"Play {'any other' if lines else 'a power'} by hand, with /attack or /condition add."])
    return Reply(f"Spells in {ruleset.title}", lines)


def spell_words(spell: Spell) -> str:
    shape = [each for each in ("ranged", "close") if "touch" in spell.tags and each in spell.tags]
    sentences = [
        f"Level {spell.level}",
        f"A {' '.join([*shape, 'touch'])}" * ("touch" in spell.tags and not spell.energy),
        _dice_words(spell) if spell.dice else "",
        _counted("Missiles", 1, spell.missiles),
        _counted("Rays", 1, spell.rays),
        _counted("Repeats as the target's turns start", 0, spell.repeats),
        f"It gives {spell.gives}" * bool(spell.gives) + f", and to foes {spell.foes_get}" * bool(spell.foes_get),
        _save_words(spell) if spell.save else "",
        f"It does nothing above level {spell.most_level}" * bool(spell.most_level),
        "Spell resistance does not stop it" * spell.ignores_sr,
    ]
    return " ".join(f"{each}." for each in sentences if each)


def _dice_words(spell: Spell) -> str:
    times = f" × ({_grown(1, spell.times)})" if spell.times else ""
    dice = spell.dice + times + (f" + ({_grown(0, spell.plus)})" if spell.plus else "")
    if spell.lowers:
        return f"It lowers {'an ability, if the line names one,' if spell.lowers == 'any' else spell.lowers} by {dice}"
    if spell.energy:
        return f"{dice} {spell.energy} energy, which cures those whom that mends, and by a touch harms the rest"
    return f"{dice} {listed(each for each in spell.tags if each in ENERGIES.values()) or 'damage'}"


def _counted(what: str, base: int, growth: Growth | None) -> str:
    return f"{what}: {_grown(base, growth)}" if growth else ""


def _grown(base: int, growth: Growth) -> str:
    step = f"{growth.by} for each {'level' if growth.every == 1 else f'{growth.every} levels'}"
    if (growth.every, growth.by, growth.after) != (1, 1, base):
        step = f"{base}, and {step}" if base else step
        step += f" after level {growth.after}" if growth.after else ""
    return step + f", up to {growth.most}" * (growth.most is not None)


def _save_words(spell: Spell) -> str:
    success, save = spell.success, stat_title(spell.save)
    if success and success.damage_percent:
        return f"{save} for {'half' if success.damage_percent == HALF else f'{success.damage_percent}%'}"
    if success and success.gives:
        return f"On a {save} save, it gives {success.gives}"
    words = f"{save} negates" if success else f"{save} negates that"
    return f"{words}, and again as each of its turns ends" if spell.repeated else words
