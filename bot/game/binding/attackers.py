"""Who attacks, and with which of their saved weapons."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise

from bot import bestiary
from bot.game.context import Context
from bot.meaning.amounts import whole_number
from bot.meaning.swings import TypedSwing
from bot.meaning.weapon_words import weapon_word
from bot.replies.viewer import TABLE
from bot.rules import limits
from bot.rules.characters import Character
from bot.rules.naming import stem_of
from bot.rules.standing import standing
from grammar.attack_syntax import Attackers, AttackLine, Keyword, Part
from grammar.near_misses import near_misses
from grammar.phrases import Word, phrase_in
from grammar.prose import cited, listed
from grammar.refusal import Choice, Refusal
from grammar.spans import Span
from grammar.text import name_key, quoted, typeable

_NAME_WORDS, _NAMES_OFFERED = 4, 12


def named_attackers(context: Context, line: AttackLine, *, supposed: bool) -> tuple[list[Character], list[Character]]:
    """Those whom the line names, and those of a group who are left out because they cannot act."""
    phrases = [part for part in (*line.before, *line.after) if isinstance(part, Attackers)]
    if phrases[1:]:
        raise Refusal("Name the attackers once, with commas between them.", at=phrases[1].at)
    if not phrases:
        return [], []
    _check_not_a_list(context, phrases[0])
    names, roster = phrases[0].names, context.names
    # An attacker is brought in only if nobody here could be meant.
    summon = any(roster.group(name) is None and not roster.candidates(name, summon=False) for name in names)
    attackers = roster.find_list(names, summon=summon, in_fight=True)
    if supposed:
        context.permissions.require_sight(attackers)
    else:
        context.permissions.require_control(attackers, "attack with it")
    if len(attackers) > limits.TARGETS:
        raise Refusal(f"An attack can have at most {limits.TARGETS} attackers.", at=phrases[0].at)
    if not supposed:
        attackers = [each if each.id else context.draft.add(each) for each in attackers]
    anyway = any(isinstance(part, Keyword) and part.terminal == "ANYWAY" for part in (*line.before, *line.after))
    able = [each for each in attackers if anyway or not standing(context.ruleset, each).idle]
    if not able or all(roster.group(name) is None for name in names):
        return attackers, []
    return able, [each for each in attackers if each not in able]


def _check_not_a_list(context: Context, opening: Attackers) -> None:
    """Only one name can open a line. In `Thug 1 and 2 pistol`, the 2 must not become a count or damage."""
    at = opening.at
    following = phrase_in(Span(at.line, at.end, len(at.line)))
    if at.start or not following[1:] or following.words[0].key not in ("and", "&", ","):
        return
    joiner, rest = following.words[0].key, following[1:]
    is_numbered = rest.words[0].is_number and at.text[-1].isdigit() and (joiner != "," or rest[1:2].key in (",", "and"))
    if is_numbered or any(context.names.exactly(rest[:size].text) for size in range(1, _NAME_WORDS + 1)):
        raise Refusal("To name several attackers, write by before them.", at=at, example=f"by {at.line}")


def check_not_a_count(context: Context, parts: Sequence[Part], saved: Collection[str]) -> None:
    """In `2 thugs pistol`, the 2 is neither damage nor swings, and does not say which thugs."""
    for count, word in pairwise(parts):
        number = whole_number(count)
        if not number or not isinstance(word, Word) or word.quoted or word.key in saved or word.key[:-1] in saved:
            continue
        members = [] if weapon_word(word.key) else context.names.members(word.key)
        if members[1:] or (word.key.endswith("s") and bestiary.listing(word.key[:-1])):
            at, able = count.at.through(word.at), context.names.present(members)[: min(number, _NAMES_OFFERED)]
            example = at.replaced(f"by {', '.join(typeable(each.name) for each in able)}") if able else ""
            raise Refusal("Say which of them attack, with by before their names.", at=at, example=example)


def usual_attacker(context: Context, targets: Sequence[Character], *, supposed: bool) -> Character | None:
    own = context.names.own()
    # Damage to one's own character is a trap or a fall, and not that character's action.
    if own is None or any(own.id == target.id for target in targets) or (supposed and not context.viewer.sees(own)):
        return None
    return own


def possible_holders(context: Context, *, supposed: bool) -> list[Character]:
    may_use = context.viewer.sees if supposed else context.permissions.controls
    return [each for each in context.draft.characters.values() if each.sheet.weapons and may_use(each)]


def saved_names(holders: Iterable[Character], *, loosely: bool = False) -> dict[str, str]:
    """Each name by its key. `loosely` adds the later words of a name, where only one name has them."""
    names = {name_key(saved.name): saved.name for holder in holders for saved in holder.sheet.arsenal}
    if not loosely:
        return names
    endings = [(word, name) for key, name in names.items() for word in key.split() if word != key]
    endings += [
        (ending, name)
        for key, name in names.items()
        for ending in ("sword", "axe", "bow", "club", "hammer")
        if key.endswith(ending)
    ]
    meanings = Counter(word for word, _ in set(endings))
    return {word: name for word, name in endings if meanings[word] == 1} | names


def is_slip_for_saved(words: Sequence[Word], holders: Iterable[Character]) -> bool:
    """Whether several words together look like a saved name, mistyped."""
    return bool(words[1:] and near_misses(" ".join(word.text for word in words), saved_names(holders), slips=2))


def borrowed_name(context: Context, swing: TypedSwing) -> str | None:
    """In `longsword +2`, another character's weapon, to which the line only seems to add."""
    if swing.saved or not swing.words or not str(next(iter(swing.damage), "")).startswith(("+", "-")):
        return None
    typed = " ".join(word.key for word in swing.words)
    names = saved_names(each for each in context.draft.characters.values() if TABLE.sees(each))
    return next((name for key, name in names.items() if f" {key} " in f" {typed} "), None)


def holder_of(context: Context, line: AttackLine, wanted: Sequence[str], holders: Sequence[Character]) -> Character:
    """Whose weapons these are: the only one who has them, or else whoever has them and is up."""
    found = [each for each in holders if all(each.sheet.saved(name) for name in wanted)]
    fight = context.draft.encounter
    up = fight.acting if fight else ()
    found = [each for each in found if each.id in up] or found
    if len(found) == 1:
        context.names.named_the_unseen |= not TABLE.knows(found[0])
        return found[0]
    if not found:
        raise Refusal(f"Nobody has all of {listed(dict.fromkeys(wanted))}. Name the attacker with by.")
    raise who_attacks(context, line, found, "each have that weapon")


def who_attacks(context: Context, line: AttackLine, found: Sequence[Character], why: str) -> Refusal:
    at, stems = line.versus, {stem_of(each.name) for each in found}
    able = [each for each in found if not standing(context.ruleset, each).idle] or found
    choices = [Choice(f"all {stem}", at.replaced(f"by all {stem} {at.text}")) for stem in stems if len(stems) == 1]
    choices += [Choice(each.name, at.replaced(f"by {quoted(each.name)} {at.text}")) for each in able[:9]]
    return Refusal(f"{listed(each.name for each in found)} {why}. Who attacks?", choices=choices)


def only_weapon(line: AttackLine, attacker: Character, words: Sequence[Word]) -> str:
    """The weapon that is meant by a line with no damage in it."""
    saved = [each.name for each in attacker.sheet.arsenal]
    if words or not saved:
        raise no_damage(words, [attacker], attacker)
    if len(attacker.sheet.weapons) == 1:
        return attacker.sheet.weapons[0].name
    at = line.versus
    choices = [
        Choice(
            name,
            f"{typeable(name)} {at.line}"
            if not any(isinstance(each, Attackers) and not each.at.start for each in line.before)
            else at.replaced(f", {typeable(name)} {at.text}").replace(" ,", ","),
        )
        for name in saved[:10]
    ]
    raise Refusal(f"With which weapon: {listed(saved, 'or')}?", choices=choices)


def no_damage(words: Sequence[Word], holders: Sequence[Character], attacker: Character | None) -> Refusal:
    if not words:
        return Refusal("Give the damage: dice, a bonus such as +6, or a saved weapon.")
    at, typed = words[0].at.through(words[-1].at), " ".join(word.text for word in words)
    saved = list(saved_names(holders).values())
    whose = f"{attacker.name} has no saved weapon" if attacker else "There is no saved weapon"
    if close := near_misses(typed, saved):
        return Refusal(
            f"{whose} called {cited(typed)}. Did you mean {listed(close, 'or')}?",
            at=at,
            example=at.replaced(typeable(close[0])),
        )
    if attacker and saved:
        choices = [Choice(name, at.replaced(typeable(name))) for name in saved[:10]]
        return Refusal(f"{whose} called {cited(typed)}. {attacker.name} has {listed(saved)}.", at=at, choices=choices)
    return Refusal(f"{whose} called {cited(typed)}. Give its damage, or name its owner with by.", at=at, example="")
