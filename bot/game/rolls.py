"""A roll's words, bound to the caller's macros and a character's stats."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from bot.formats.sheet_lines import kept_as
from bot.game.context import Context
from bot.rules.characters import Character, Terms
from bot.rules.checks import general_names, is_save
from bot.rules.stats import SAVES, stat_terms, stat_value
from grammar.dice_nodes import (
    D20,
    Dice,
    Expression,
    Number,
    Reference,
    Roll,
    RollOptions,
    Wrapped,
    added,
    dice_in,
    extended,
    references_in,
    swapped,
    terms_of,
)
from grammar.lexicon import KNOWN_STATS, stat_key
from grammar.near_misses import did_you_mean
from grammar.phrases import Phrase, phrase_in
from grammar.prose import cited
from grammar.refusal import Choice, Refusal
from grammar.rolls import parse_saved_roll
from grammar.rolls.mends import doubt_of_secrecy
from grammar.spans import whole
from grammar.syntax import Name, RollLine
from grammar.text import name_key

_A_D20 = Dice(1, D20)


class BoundRoll(NamedTuple):
    roll: Roll
    written: Roll  # with its macro filled in, and its stats still words
    character: Character | None = None  # whose stats those are


def own_macros(context: Context) -> dict[str, str]:
    return {name: roll for (user, name), roll in sorted(context.draft.macros.items()) if user == context.caller.id}


def with_macro(context: Context, roll: Roll) -> Roll:
    """A roll may open with one of the caller's macros, and add to it."""
    first, rest = terms_of(roll.written)
    text = context.draft.macros.get((context.caller.id, first.name)) if isinstance(first, Reference) else None
    if text is None or not isinstance(first, Reference):
        return roll
    saved = parse_saved_roll(text)
    mine, theirs = roll.options, saved.options
    options = RollOptions(
        repeats=mine.repeats if mine.repeats > 1 else theirs.repeats,
        edge=mine.edge or theirs.edge,
        target=theirs.target if mine.target is None else mine.target,
        label=" ".join(filter(None, [theirs.label or first.at.text, mine.label])),
        secret=mine.secret or theirs.secret,
    )
    return Roll(extended(saved.written, rest), options)


def with_d20(roll: Roll) -> Roll:
    """A bonus alone, as in `+14` or `stealth`, is a d20 with that bonus."""
    first, _ = terms_of(roll.written)
    is_bonus = isinstance(first, Reference) or (
        isinstance(first, Wrapped) and first.before in ("+", "-") and isinstance(first.inner, Number)
    )
    if is_bonus and not any(dice_in(roll.written)):
        return Roll(added(_A_D20, roll.written), roll.options)
    if roll.options.edge and not any(dice_in(roll.written)):
        raise Refusal(
            f"“{roll.options.edge}” rolls one plain d20 twice, and this roll has no such die.",
            example="",
        )
    return roll


def bind_roll(context: Context, line: RollLine) -> BoundRoll:
    written = with_d20(with_macro(context, line.roll))
    references = list(references_in(written.written))
    if not references:
        return BoundRoll(written, written)
    return with_stats(context, written, _whose(context, line, references[0]))


def with_stats(context: Context, written: Roll, character: Character) -> BoundRoll:
    """The roll with a character's numbers in it. What modifies all checks counts once, where the roll is one."""
    context.permissions.require_sight([character])
    ruleset = context.ruleset
    stats = {each.name: _stat(context, character, each, written) for each in references_in(written.written)}
    is_check = any(dice.faces == D20 for dice in dice_in(written.written))
    saving = any(is_save(ruleset, stat) for stat in stats.values())
    rolled = next((stat for stat in stats.values() if is_save(ruleset, stat) == saving), "")
    terms = {stat: stat_terms(ruleset, character, stat) for stat in stats.values()}
    general: Terms = ()
    if rolled and (is_check or saving):  # these are stacked with the stat's own modifiers, and written after them
        whole, own = stat_terms(ruleset, character, rolled, also=general_names(ruleset, rolled)), dict(terms[rolled])
        terms[rolled] = tuple(term for term in whole if term[0] in own)
        general = tuple(term for term in whole if term[0] not in own)

    def filled(node: Expression) -> Expression:
        if not isinstance(node, Reference):
            return node
        (name, value), *modifiers = terms[stats[node.name]]
        first = _tagged(name, value) if value >= 0 else Wrapped("(", Wrapped("-", _tagged(name, -value)), ")")
        return Wrapped("(", _with_terms(first, modifiers), ")") if modifiers else first

    return BoundRoll(Roll(_with_terms(swapped(written.written, filled), general), written.options), written, character)


def _tagged(name: str, value: int) -> Expression:
    return Wrapped("", Number(value), f"[{name}]")


def _with_terms(expression: Expression, terms: Sequence[tuple[str, int]]) -> Expression:
    return extended(expression, tuple(("-" if value < 0 else "+", _tagged(name, abs(value))) for name, value in terms))


def _whose(context: Context, line: RollLine, reference: Reference) -> Character:
    roster = context.names
    if line.by:
        size = _name_length(context, line.by)
        return roster.find(Name(line.by[:size].text, line.by[:size].quoted, line.by[:size].at))
    known = {
        *KNOWN_STATS,
        *(_squashed(stat) for each in roster.everyone() if context.viewer.sees(each) for stat in each.sheet.stats),
    }
    if not roster.own() and not any(stat.startswith(_squashed(stat_key(reference.name))) for stat in known):
        raise _unknown(context, reference, None)
    if not roster.own() and stat_key(reference.name) == "initiative":
        raise Refusal("To put everyone in order, send /initiative start.", example="")
    typed = phrase_in(whole(reference.at.line)).at if reference.at.line == context.request.text.strip() else None
    return roster.require_own(
        lambda name: typed.replaced(f"{typed.text} by {name}") if typed else f"{context.request.text} by {name}"
    )


def _name_length(context: Context, words: Phrase) -> int:
    """How many of the words after `by` are a name. The rest are a label."""
    for size in range(len(words), 0, -1):
        is_name = context.names.exactly(words[:size].text) or words[:size].key == "me"
        if is_name and not any(word.is_number for word in words.words[size : size + 1]):
            return size
    return len(words)


def _squashed(name: str) -> str:
    return re.sub(r"[\s_()-]", "", name)


def _stat(context: Context, character: Character, reference: Reference, roll: Roll) -> str:
    """`move_silently` is the stat "move silently", and so is `move` when the label goes on "silently"."""
    sheet = character.sheet
    key = kept_as(sheet, stat_key(reference.name.replace("_", " ")))
    if stat_value(sheet, key) is not None or key in SAVES or key == "initiative":
        return key
    words = f"{key} {name_key(roll.options.label)} "
    found = next(
        (stat for stat in sheet.stats if _squashed(stat) == _squashed(key) or words.startswith(f"{stat} ")), None
    )
    if found is None:
        raise _unknown(context, reference, character)
    return found


def _unknown(context: Context, reference: Reference, character: Character | None) -> Refusal:
    at, stats = reference.at, list(character.sheet.stats) if character else []
    if at.start == 0 and phrase_in(whole(at.line))[1:] and (doubt := doubt_of_secrecy(at)):
        return doubt
    if reference.name != "me" and at.start == 0 and context.names.candidates(Name(at.text), from_bestiary=False):
        return Refusal(
            "To roll from a character's sheet, use /check.", at=at, choices=[Choice("A check", f"/check {at.line}")]
        )
    whose = f"a stat of {character.name}" if character else "a stat of anyone's"
    hint = did_you_mean(reference.name, [*own_macros(context), *stats])
    return Refusal(f"{cited(at.text)} is not dice, or one of your macros, or {whose}.{hint}", at=at)
