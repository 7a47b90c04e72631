"""What a rule file's spells need besides the right shape."""

from collections.abc import Iterator

from bot.rules.effects import Result
from bot.rules.ruleset import Ruleset
from bot.rules.spells import SPELL_DICE, Spell
from bot.rulesets.names import check_among, check_name, check_stat
from bot.rulesets.shapes import fault
from grammar.lexicon import keys
from grammar.refusal import Refusal
from grammar.rolls import parse_expression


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
        check_among(f"{key}.lowers", filter(None, [spell.lowers]), ["any", *keys("ABILITY")], "an ability")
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
