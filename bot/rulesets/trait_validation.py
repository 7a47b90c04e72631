"""What a rule file's traits, effects and spells need besides the right shape."""

import re
from collections.abc import Iterable, Iterator

from bot.rules import schema
from bot.rules.active_conditions import SCORE
from bot.rules.effects import Effect, Result
from bot.rules.ruleset import Feed, Ruleset
from bot.rules.sheets import SIZES
from bot.rules.spells import SPELL_DICE, Spell
from bot.rules.traits import AttackTag, ConditionRule, Maneuver, Modifier, Protection, Total, Trait
from bot.rulesets.shapes import ROLLED_STATS, check_among, check_name, check_stat, fault
from grammar.lexicon import COMMON_STATS, keys
from grammar.lexicon.weapons import ENERGIES, NOUNS, QUALITIES
from grammar.refusal import Refusal
from grammar.rolls import parse_expression

_MODIFIED = (
    *("attack", "defense", "attackers", "damage", "rank", "saves", "other saves", "checks", "skills"),
    *(*ROLLED_STATS, "natural", "ac", "touch", "dr", "resist"),
    *(ability + SCORE for ability in keys("ABILITY")),
)
_ENGINE_TAGS = ("weapon", "damage", "area", "touch", "critical", "attack", "several swings", "no dodge", "spell",
                "concealment", "ignores sr", "much larger", "off hand", "light off hand", *keys("GIVEN"),
                *keys("ABILITY"))  # fmt: skip
_WORDS_TAGS = frozenset(ENERGIES.values()).union(*NOUNS.values(), *QUALITIES.values())
_NOT_ON_MANEUVERS = ("flags", "protections", "weapon_dice", "concealed_percent", "converts_to", "instead", "includes",
                     "superseded_by")  # fmt: skip
_PLAIN_DICE = re.compile("[1-9][0-9]?d[1-9][0-9]?")


def check_traits(ruleset: Ruleset) -> None:
    for table in ("levels", "conditions", "traits", "maneuvers"):
        for name, trait in getattr(ruleset, table).items():
            check_name(table, name, spaces=True)
            _check_trait(ruleset, f"{table}.{name}", trait)
    for name, effect in ruleset.effects.items():
        _check_effect(ruleset, f"effects.{name}", effect)
    for name, total in ruleset.totals.items():
        _check_total(ruleset, name, total)
    for name in ruleset.bonus_types:
        check_name("bonus_types", name)
    check_among("feeds", ruleset.feeds, keys("ABILITY"), "an ability")
    for name, ability in ruleset.feeds.items():
        _check_rows(ruleset, f"feeds.{name}.moves", ability.moves)
        check_among(f"feeds.{name}.zero_marks", ability.zero_marks, ruleset.levels, "a level")
        if moved := [each for each in (*ability.skills, *(row.to for row in ability.moves)) if each in keys("ABILITY")]:
            raise fault(f"feeds.{name}", f"cannot move {moved[0]}, which is an ability itself")
        check_among(f"feeds.{name}.at_zero", ability.at_zero, _any_conditions(ruleset), "a condition")
    for name, loss in ruleset.losses.items():
        for word in (name, *loss.spellings, *loss.tags):
            check_name(f"losses.{name}", word, spaces=True)
        _check_rows(ruleset, f"losses.{name}.lowers", (Modifier(to, -1) for to in loss.lowers))
    check_among("unready", ruleset.unready, ruleset.conditions.keys() - ruleset.levels, "a condition")


def _check_total(ruleset: Ruleset, name: str, total: Total) -> None:
    check_stat("totals", name)
    _check_rows(ruleset, f"totals.{name}.modifiers", total.modifiers)
    for part in (stat for each in total.parts for stat in each.split(" or ")):
        check_stat(f"totals.{name}.parts", part)
        if part in list(ruleset.totals)[list(ruleset.totals).index(name) :]:
            raise fault(f"totals.{name}.parts", f"can hold only the totals that come before it, and not {part}")


def _any_conditions(ruleset: Ruleset) -> set[str]:
    """A file may remove a level that an inherited row names. It is then only shown."""
    return {*ruleset.rules, "helpless", "paralysed", "unconscious", "dead"}


def known_tags(ruleset: Ruleset) -> set[str]:
    traits = [*ruleset.all_traits.values(), *ruleset.maneuvers.values()]
    own = [*ruleset.all_traits, *(size.lower() for size in SIZES.values())]
    return {
        *(*_ENGINE_TAGS, *_WORDS_TAGS, *ruleset.all_traits, *ruleset.maneuvers, *ruleset.attacks.descriptors),
        *(f"{side} {name}" for side in ("attacker", "target") for name in own),
        *(tag for each in traits for tag in each.tags),
        *(tag for each in ruleset.effects.values() for tag in each.tags),
        *(*ruleset.loss_kinds, *(tag for each in ruleset.losses.values() for tag in each.tags)),
        *(tag for each in ruleset.spells.values() for tag in each.tags),
        *(granted.tag for each in traits for granted in each.attacks_are),
    }


def _check_trait(ruleset: Ruleset, key: str, trait: Trait) -> None:
    for part in ("spellings", "tags"):
        for word in getattr(trait, part):
            check_name(f"{key}.{part}", word, spaces=True)
    for part in ("modifiers", "target_modifiers", "stance_modifiers", "protections", "attacks_are"):
        _check_rows(ruleset, f"{key}.{part}", getattr(trait, part, ()))
    check_among(f"{key}.shows", trait.shows, ruleset.rules, "a condition or a level")
    for part in ("includes", "superseded_by"):
        check_among(f"{key}.{part}", getattr(trait, part), ruleset.all_traits, "a condition or a level")
    if key.partition(".")[2] in trait.superseded_by:
        raise fault(f"{key}.superseded_by", "must name other conditions, and not this one")
    check_among(f"{key}.instead", trait.instead.values(), ruleset.rules, "a condition or a level")
    if ruleset.typed_damage or "any" in trait.converts_to:
        check_among(f"{key}.converts_to", trait.converts_to.values(), ruleset.roll.results, "a damage type")
    if not all(map(_PLAIN_DICE.fullmatch, (*trait.weapon_dice, *trait.weapon_dice.values()))):
        raise fault(f"{key}.weapon_dice", 'takes plain dice, as in { 1d6 = "1d8" }')
    if isinstance(trait, ConditionRule):
        _check_condition(ruleset, key, trait)
        for tie in filter(None, (trait.toward_it, trait.toward_others)):
            check_among(f"{key}: conditions", tie.conditions, ruleset.rules, "a condition or a level")
            check_among(f"{key}: when", tie.when, ("attacking", "attacked", "close", "ranged"), "a side or a reach")
            _check_rows(ruleset, f"{key}: modifiers", tie.modifiers)
    elif isinstance(trait, Maneuver):
        _check_maneuver(ruleset, key, trait)


def _check_rows(ruleset: Ruleset, key: str, rows: Iterable[Modifier | Protection | AttackTag | Feed]) -> None:
    for row in rows:
        if isinstance(row, AttackTag):
            check_name(key, row.tag, spaces=True)
        if isinstance(row, Modifier | Feed) and row.to not in (*COMMON_STATS, *ruleset.totals, ruleset.roll.stat):
            check_among(key, [row.to], _MODIFIED, "something that can be modified")
        if isinstance(row, Modifier):
            check_among(key, row.type, ruleset.bonus_types, "one of bonus_types")
            if abs(row.amount) > schema.NUMBER:
                raise fault(key, f"has {row.amount}. An amount can be at most {schema.NUMBER} in size")


def _check_condition(ruleset: Ruleset, key: str, rule: ConditionRule) -> None:
    for part in ("becomes", "opposite", "given_as", "mutual", "loosens"):
        check_among(f"{key}.{part}", getattr(rule, part), ruleset.rules, "a condition or a level")
    check_among(f"{key}.mounts", rule.mounts.values(), ruleset.rules, "a condition or a level")
    if rule.eases:
        check_among(f"{key}.eases.leaves", rule.eases.leaves, ruleset.conditions, "a condition")
    if rule.duration and rule.duration.dice:
        _check_dice(f"{key}.duration.dice", rule.duration.dice)
    if not rule.buff and (idle := [part for part in ("own_level", "takes") if getattr(rule, part)]):
        raise fault(f"{key}.{idle[0]}", "counts only with buff = true")


def _check_maneuver(ruleset: Ruleset, key: str, maneuver: Maneuver) -> None:
    if idle := [part for part in _NOT_ON_MANEUVERS if getattr(maneuver, part)]:
        raise fault(f"{key}.{idle[0]}", "counts on a condition or a trait, and not on a maneuver")
    if any(each.grows for each in (*maneuver.modifiers, *maneuver.target_modifiers, *maneuver.stance_modifiers)):
        raise fault(key, "has no level to grow with. With most, its number multiplies its amounts")
    if maneuver.stance or maneuver.stance_modifiers:
        check_name(f"{key}.stance", maneuver.stance, spaces=True)
    if maneuver.stance in ruleset.levels:
        raise fault(f"{key}.stance", "cannot be a level. Give it a name of its own")
    check_among(f"{key}.effects", maneuver.effects, ruleset.effects, "one of effects")
    check_among(f"{key}.becomes", maneuver.becomes.values(), ruleset.maneuvers, "a maneuver")
    check_among(f"{key}.target_conditions", maneuver.target_conditions, ruleset.conditions, "a condition")
    if maneuver.alone and not maneuver.effects:
        raise fault(f"{key}.alone", "needs effects, since it deals no damage")
    if maneuver.action and not maneuver.alone:
        raise fault(f"{key}.action", "counts only with alone = true")


def _check_dice(key: str, dice: str) -> None:
    if not _are_dice(dice):
        raise fault(key, 'must be a number or dice, as in "1d4"')


def _check_effect(ruleset: Ruleset, key: str, effect: Effect) -> None:
    for stat in filter(None, (effect.stat, *effect.or_stats, effect.opposed_by, effect.overcome_by, effect.rank_from)):
        check_stat(key, stat)
    check_among(f"{key}.given", effect.given, keys("GIVEN"), "a figure that a line can give")
    for tag in effect.tags:
        check_name(f"{key}.tags", tag, spaces=True)
    if problem := next(_effect_problems(effect), None):
        raise fault(key, problem)
    for result in effect.results:
        check_among(f"{key}: gives", result.gives, ruleset.rules, "a condition or a level")
        check_among(f"{key}: marks and heals", filter(None, [result.marks, *result.heals]), ruleset.levels, "a level")
        if result.drains and result.drains not in COMMON_STATS:
            check_among(f"{key}: drains", [result.drains], _MODIFIED, "something that can be modified")
        for loss in result.losses:
            check_among(f"{key}: losses", [loss.name], ruleset.loss_kinds, "one of losses, with any ability")
            _check_dice(f"{key}: losses", loss.amount)
        if result.rounds:
            _check_dice(f"{key}: rounds", result.rounds)


def _effect_problems(effect: Effect) -> Iterator[str]:
    targets = [effect.dc is not None, effect.rank is not None, bool(effect.opposed_by)]
    if sum(targets) > bool(effect.stat or effect.given):
        yield "can have one of dc, rank and opposed_by, and only with a stat"
    if not 0 <= (effect.dc or effect.rank or 0) <= schema.NUMBER:
        yield f"takes a dc or a rank from 0 to {schema.NUMBER}"
    if not effect.results:
        yield "needs a success or a failure"
    if effect.repeated and (effect.opposed_by or not (effect.stat and effect.failure and all(effect.steps))):
        yield "is repeated, so it needs a save, and a condition for each failure to give"
    if effect.later and not effect.stat:
        yield "has a later save, so it needs a stat"
    if effect.breaks_hold and not effect.opposed_by:
        yield "breaks a hold, so it needs opposed_by, which is what the attacker rolls"
    if effect.cumulative and not effect.repeated:
        yield "can be cumulative only if it is repeated"
    if effect.rank is None and any(each.drains and not each.points for each in effect.results):
        yield "needs points for its drain, or else a rank"


def check_spells(ruleset: Ruleset) -> None:
    typed = dict[str, str]()
    for name, spell in ruleset.spells.items():
        key = f"spells.{name}"
        for word in (name, *spell.spellings):
            check_name(key, word, spaces=True)
            if typed.setdefault(word, name) != name:
                raise fault(key, f"shares the name {word} with {typed[word]}")
        for tag in spell.tags:
            check_name(f"{key}.tags", tag, spaces=True)
        if spell.save:
            check_stat(f"{key}.save", spell.save)
        saved = spell.success or Result()
        given = filter(None, [spell.gives, spell.foes_get, saved.gives])
        check_among(key, given, ruleset.rules, "a condition or a level")
        check_among(f"{key}.lowers", spell.lowers, ["any", *keys("ABILITY")], "an ability")
        if problem := next(_problems(ruleset, spell, saved), None):
            raise fault(key, problem)


def _problems(ruleset: Ruleset, spell: Spell, saved: Result) -> Iterator[str]:
    rule, harms = ruleset.rules.get(spell.gives), bool(spell.dice and not spell.lowers)
    is_buff = bool(rule and rule.buff)
    if not (spell.dice or spell.gives):
        yield "needs dice, or a condition that it gives"
    if spell.dice and not SPELL_DICE.fullmatch(spell.dice):
        yield 'takes plain dice or a number, as in dice = "1d6" or dice = "1d4+1"'
    if not spell.dice and (spell.times or spell.plus or spell.lowers):
        yield "needs dice for times, plus or lowers"
    if not harms and (spell.missiles or spell.repeats or spell.energy or saved.damage_percent is not None):
        yield "needs dice of damage for missiles, repeats, energy or damage_percent"
    if spell.missiles and spell.rays:
        yield "can have missiles or rays, and not both"
    if bool(spell.success or spell.repeated) > bool(spell.save) or bool(spell.save) > bool(spell.success or rule):
        yield "needs a save together with what hangs on it: success, or a condition that it gives"
    if saved != Result(saved.damage_percent, saved.gives, saved.rounds):
        yield "takes only damage_percent, gives and rounds in success"
    if not is_buff and (spell.repeated or spell.lowers):
        yield "must give a condition with buff = true, for repeated or lowers"
    if rule and rule.helpful and (harms or (spell.save and not spell.foes_get)):
        yield "gives a helpful condition, so it can have neither damage nor a save"
    if spell.rounds and (is_buff or not rule):
        yield "takes rounds only for a condition that is not a buff. A buff has its own duration"
    if not all(map(_are_dice, filter(None, [spell.rounds, saved.rounds]))):
        yield 'takes rounds as a number or dice, as in "1d4"'


def _are_dice(text: str) -> bool:
    try:
        parse_expression(text)
    except Refusal:
        return False
    return True
