"""Conditions that tie their bearer to another character, as a grapple, a feint and an ally's aid do."""

from collections.abc import Collection, Mapping, Set
from dataclasses import replace

from bot.rules.active_conditions import active_conditions, rule_of
from bot.rules.characters import Character, Condition
from bot.rules.marks import gaining, is_hold
from bot.rules.ruleset import Ruleset
from bot.rules.traits import Tie


def _tie(ruleset: Ruleset, condition: Condition, other: int | None, tags: Set[str]) -> Tie | None:
    """What a condition does in an attack between its bearer and that character."""
    rule = rule_of(ruleset, condition)
    if rule is None:
        return None
    is_tied = other is not None and condition.other == other
    tie = rule.toward_it if is_tied or (condition.other is None and not rule.toward_others) else rule.toward_others
    return tie if tie and tags >= {*tie.when} else None


def as_met(ruleset: Ruleset, character: Character, other: Character | None, tags: Set[str]) -> Character:
    """The character with what its ties add in this one attack. It is never stored."""
    if not active_conditions(ruleset, character).has_ties:
        return character
    added, key = list[Condition](), other.id if other else None
    shared = {each.name for each in character.conditions if other and each.other == key}
    for condition in character.conditions:
        is_beside = condition.name in shared and condition.other not in (key, None)  # each opponent meets its own
        if not is_beside and (tie := _tie(ruleset, condition, key, tags)):
            added += [Condition(name, implied=True) for name in tie.conditions]
            added += [Condition(condition.name, modifiers=tie.modifiers, implied=True)] * bool(tie.modifiers)
    return character.bearing((*character.conditions, *added)) if added else character


def spent(ruleset: Ruleset, character: Character, others: Collection[int | None], tags: Set[str]) -> Character:
    """Without the ties that were good for one attack."""
    if not active_conditions(ruleset, character).has_ties:
        return character
    return character.without(
        lambda each: any((tie := _tie(ruleset, each, other, tags)) and tie.once for other in others)
    )


def opponents_of(ruleset: Ruleset, character: Character) -> list[int]:
    """Those with whom it is in a hold."""
    return list(dict.fromkeys(each.other for each in character.conditions if each.other and is_hold(ruleset, each)))


def tied(
    ruleset: Ruleset, giver: Character, before: Character, after: Character, foe: int | None = None
) -> tuple[Character, Character]:
    """The giver and its target, once what an attack has just given is tied to the giver, or to the `foe` named."""
    for new in [each for each in after.conditions if each.other is None and each not in before.conditions]:
        rule = rule_of(ruleset, new)
        if rule is None:
            continue
        if rule.mutual:  # it takes the place of the giver's earlier hold
            after = after.bearing(each for each in after.conditions if (each.name, each.other) != (new.name, giver.id))
        if rule.lasts == "an instant":
            after = after.without(new.__eq__)
        elif rule.toward_it or rule.toward_others or rule.by_givers_turn:
            whose = giver.id if rule.by_givers_turn else None
            until = None if rule.lasts == "a round" else rule.lasts
            after = after.swapping(new, replace(new, other=foe or giver.id, until=until, turn_of=whose))
        if rule.mutual:
            giver = gaining(ruleset, giver, Condition(rule.mutual, other=after.id))
        if rule.releases:
            giver, after = _released(ruleset, giver, after.id), _released(ruleset, after, giver.id)
        if rule.loosens:
            giver, after = _loosened(ruleset, giver, after, rule.loosens)
    return giver, after


def _released(ruleset: Ruleset, character: Character, other: int) -> Character:
    """With no hold that is tied to the other, one that was given by hand ends."""
    holds = [each for each in character.conditions if is_hold(ruleset, each)]
    whose = other if any(each.other == other for each in holds) else None
    return character.without(lambda each: each in holds and each.other == whose)


def _loosened(
    ruleset: Ruleset, one: Character, other: Character, names: Collection[str]
) -> tuple[Character, Character]:
    """The first of these conditions that `one` has from the other ends, on both sides."""
    theirs = [each for each in one.conditions if each.other in (other.id, None)]
    name = next((name for name in names if any(each.name == name for each in theirs)), None)
    if name and (mutual := ruleset.rules[name].mutual):  # with the hold goes all that rested on it, such as a pin
        other = other.without(lambda each: each.name in (*names, mutual) and each.other in (one.id, None))
    return one.without(lambda each: each.name == name and each in theirs), other


def _is_let_go(ruleset: Ruleset, bearer: Character, condition: Condition, cast: Mapping[int, Character]) -> bool:
    """Whether it is one side of a hold, or rests on one as a pin does, and the other side or a life has ended."""
    if condition.other is None or (rule := rule_of(ruleset, condition)) is None:
        return False
    rules = [rule, *filter(None, map(ruleset.rules.get, rule.includes))]
    needed, other = {each.mutual for each in rules if each.mutual}, cast.get(condition.other)
    if not (needed and other):
        return bool(needed)
    is_kept = any(each.name in needed and each.other in (bearer.id, None) for each in other.conditions)
    return not is_kept or any(active_conditions(ruleset, each).dead for each in (bearer, other))


def lapsed(ruleset: Ruleset, holder: Character, cast: Mapping[int, Character]) -> list[Character]:
    """Both sides of each hold that has ended, because the holder cannot act or the other side of it is gone."""
    changed = list[Character]()
    if let_go := [each for each in holder.conditions if _is_let_go(ruleset, holder, each, cast)]:
        holder = holder.without(let_go.__contains__)
        changed.append(holder)
    for hold in [each for each in holder.conditions if (rule := rule_of(ruleset, each)) and rule.needs_action]:
        held = cast.get(hold.other or 0)
        freed = held and _released(ruleset, held, holder.id)
        is_over = hold.other is not None and (held is None or freed is held or active_conditions(ruleset, held).dead)
        if is_over or active_conditions(ruleset, holder).idle:
            holder = holder.without(hold.__eq__)
            changed += filter(None, [holder, freed])
    return changed
