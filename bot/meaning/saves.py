"""The saves that an attack calls for, and what hangs on each."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from bot.meaning.claims import Item, Saved
from bot.meaning.conditions import meant_condition, rounds_of
from bot.meaning.descriptions import FILLERS
from bot.meaning.stats import KNOWN_STATS, meant_stat, stat_key
from bot.rules import limits
from bot.rules.attacks import Affliction, Avoidance, Effect, Infliction, Weaken
from bot.rules.figures import SAVES, stat_title
from bot.rules.naming import checked_name
from bot.rules.ruleset import Ruleset
from grammar.attack_syntax import Amount, Keyword, OrCondition, Pause
from grammar.explain import misspelt
from grammar.keywords import spellings
from grammar.near_misses import did_you_mean
from grammar.phrases import Word
from grammar.prose import cited, listed
from grammar.refusal import Choice, Refusal
from grammar.spans import Span
from grammar.syntax import Stat
from grammar.text import name_key

_SAVES = (*SAVES, "toughness", "dodge")
_RANKED = ("AFFLICTION", "WEAKEN")


@dataclass(slots=True)
class _Call:
    """The parts of one save, which come in any order."""

    at: Span
    stat: str | None = None
    dc: int | None = None
    what: Keyword | OrCondition | None = None
    rank: int | None = None


class SavesRead(NamedTuple):
    effects: list[Effect]
    used: set[int]  # the places of the items that they account for
    damage_rank: int | None = None  # of a power that is given by its DC


def read_saves(ruleset: Ruleset, items: Sequence[Item], claims: Mapping[int, int]) -> SavesRead:
    calls, used = _calls(ruleset, items, claims)
    effects, damage_rank = list[Effect](), None
    for call in calls:
        if call.dc is not None and not 0 <= call.dc <= limits.STAT:
            raise Refusal(f"A DC is from 0 to {limits.STAT:,}.", at=call.at)
        if call.what is None and call.dc and call.stat in (None, "toughness") and not ruleset.typed_damage:
            damage_rank = call.dc - ruleset.roll.base
        elif isinstance(call.what, Keyword) and call.what.terminal in _RANKED:
            effects.append(_ranked(ruleset, call, call.what, items, used))
        elif (
            call.what is None and call.stat and call.dc and not any(isinstance(each, Amount | Saved) for each in items)
        ):
            raise _idle_save(ruleset, call, items)
        elif (
            call.what or call.stat != "toughness" or call.dc or ruleset.typed_damage
        ):  # "resisted by Toughness" is usual
            effects.append(_unranked(ruleset, call))
    return SavesRead(effects, used, damage_rank)


def _idle_save(ruleset: Ruleset, call: _Call, items: Sequence[Item]) -> Refusal:
    if not ruleset.typed_damage:
        return Refusal(
            "Say what it resists: an Affliction or a Weaken.", at=call.at, example="affliction 8 will vs Ogre"
        )
    named = next((each.at for each in items if isinstance(each, Word) and each.key in ruleset.rules), None)
    message = f"Say what a failed save does, as in {call.stat} {call.dc} or shaken, or give the damage."
    return Refusal(message, at=call.at, example=named.replaced(f"or {named.text}") if named else "")


def _calls(ruleset: Ruleset, items: Sequence[Item], claims: Mapping[int, int]) -> tuple[list[_Call], set[int]]:
    calls, used = list[_Call](), set[int]()
    ranks = {keyword: amount for amount, keyword in claims.items()}
    for index, item in enumerate(items):
        found = _slots(item)
        if not found:
            continue
        used.add(index)
        if found.keys() == {"dc"} and _repeats_damage(ruleset, items[:index], found["dc"]):
            continue
        if "rank" in found and index in ranks and isinstance(amount := items[ranks[index]], Amount):
            found["rank"] = amount.flat
            used.add(ranks[index])
        if not calls or any(getattr(calls[-1], slot) is not None for slot in found):
            calls.append(_Call(item.at))
        calls[-1].at = calls[-1].at.through(item.at)
        for slot, value in found.items():
            setattr(calls[-1], slot, value)
    return calls, used


def _slots(item: Item) -> dict[str, Any]:
    match item:
        case Stat() if item.name in _SAVES and item.value is not None and not item.signed:
            return {"stat": item.name, "dc": item.value}
        case Keyword(terminal="STAT") if item.key in _SAVES:
            return {"stat": item.key}
        case Keyword(terminal="DC") if item.value is not None:
            return {"dc": item.value}
        case Keyword(terminal="OUTCOME") | OrCondition():
            return {"what": item}
        case Keyword() if item.terminal in _RANKED:
            return {"what": item, "rank": item.value}
    return {}


def _repeats_damage(ruleset: Ruleset, before: Sequence[Item], dc: int) -> bool:
    """Whether a DC only says again what the rank before it means, as in `Damage 8 (DC 23)`."""
    last = next((each for each in reversed(before) if not isinstance(each, Pause | Keyword)), None)
    return not ruleset.typed_damage and isinstance(last, Amount) and last.flat == dc - ruleset.roll.base


def _with_words(call: _Call, label: str, words: str, *, before: bool = False) -> Choice:
    return Choice(label, call.at.replaced(f"{words} {call.at.text}" if before else f"{call.at.text} {words}"))


def _unranked(ruleset: Ruleset, call: _Call) -> Effect:
    said = cited(call.at.text)
    if "avoidance" not in ruleset.attacks.features:
        raise Refusal(
            f"{said} needs an Affliction or a Weaken to resist. I cannot play Alternate Resistance: Toughness alone "
            "resists damage. To stand in for it, give the difference, as in save -3.",
            at=call.at,
            example="",
        )
    if call.stat and call.stat not in ruleset.checks.saves:
        raise Refusal(
            f"{said} belongs on a sheet. An attack can call for a Fortitude, Reflex or Will save.", at=call.at
        )
    if call.dc is None:
        raise Refusal(
            f"{said} needs a save and its DC, as in reflex 17 half, or fort 14 or sickened.",
            at=call.at,
            example="6d6 fire reflex 17 half vs Ogre",
        )
    if call.stat is None:
        choices = [_with_words(call, stat_title(stat), stat, before=True) for stat in ruleset.checks.saves]
        raise Refusal(f"Which save is made against DC {call.dc}?", at=call.at, choices=choices)
    if call.what is None:
        choices = [_with_words(call, "Half damage", "half"), _with_words(call, "No damage", "negates")]
        message = (
            f"What does a successful {stat_title(call.stat)} save do: half, or negates? "
            "For an effect, add “or” and a condition."
        )
        raise Refusal(message, at=call.at, choices=choices)
    if isinstance(call.what, Keyword):
        return Avoidance("avoidance", call.stat, call.dc, call.what.key == "negates")
    duration = call.what.duration
    return Infliction(
        "infliction", call.stat, call.dc, _condition(ruleset, call.what.name), rounds_of(duration) if duration else ""
    )


def _condition(ruleset: Ruleset, word: Word) -> str:
    name = "dead" if word.text.lower() in ("die", "dies") else checked_name(word.text.lower(), word.at)
    level, key = ruleset.levels.get(name), ruleset.condition_key(name)
    if (level and not level.listed) or name in (*spellings("TYPE"), *spellings("OUTCOME"), "take", "takes"):
        raise Refusal(f"After “or” comes a condition, such as stunned, and not {cited(word.text)}.", at=word.at)
    if not word.quoted and re.fullmatch(r"[0-9]*d?[0-9][0-9d+-]*", name):
        message = (
            "After “or” comes a condition, such as poisoned. Ability damage and extra dice are left to the GM: "
            "if the save fails, /character edit changes a stat, as in con -=2."
        )
        raise Refusal(message, at=word.at, example="")
    if not word.quoted and (meant := meant_condition(ruleset, name)):
        raise misspelt(word.at, meant)
    return key if key in ruleset.levels else name


def _ranked(ruleset: Ruleset, call: _Call, keyword: Keyword, items: Sequence[Item], used: set[int]) -> Effect:
    base, title = ruleset.attacks.effect_base, keyword.key.capitalize()
    rank = call.dc - base if call.rank is None and call.dc is not None else call.rank
    if rank is None or not 0 <= rank <= limits.STAT:
        raise Refusal(
            f"{title} needs its rank, from 0 to {limits.STAT:,}.",
            at=keyword.at,
            example=keyword.at.replaced(f"{keyword.at.text} 8") if rank is None else None,
        )
    if call.dc not in (None, base + rank):
        raise Refusal(f"Rank {rank} is DC {base + rank}, not {call.dc}. Give one or the other.", at=call.at)
    if keyword.terminal == "WEAKEN" and not keyword.subject:
        raise Refusal(
            "Say which stat is weakened, straight after the word.",
            at=keyword.at,
            example="weaken toughness 6 fort vs Ogre",
        )
    saves = ruleset.attacks.resisted_by
    if call.stat is None:
        choices = [
            Choice(
                stat_title(stat),
                keyword.at.replaced(f"{stat}, {keyword.at.text}")
                if call.rank is not None and keyword.value is None
                else keyword.at.replaced(f"{keyword.at.text} resisted by {stat},"),
            )
            for stat in saves
        ]
        raise Refusal(
            f"Is that {title} resisted by {listed(map(stat_title, saves), 'or')}?", at=keyword.at, choices=choices
        )
    if call.stat not in saves:
        raise Refusal(
            f"I cannot play Alternate Resistance. {title} is resisted by {listed(map(stat_title, saves), 'or')}.",
            at=call.at,
        )
    if keyword.terminal == "WEAKEN":
        return Weaken("weaken", call.stat, rank, _weakened(keyword))
    cumulative = any(isinstance(item, Keyword) and item.key == "cumulative" for item in items)
    steps = _steps(ruleset, items, items.index(keyword), used)
    return Affliction("affliction", call.stat, rank, steps or ruleset.attacks.affliction, cumulative)


def _weakened(keyword: Keyword) -> str:
    stat = stat_key(keyword.subject)
    if meant := meant_stat(stat):
        raise Refusal(f"I could not read {cited(stat)}. Did you mean {meant}?", at=keyword.at)
    if stat in KNOWN_STATS and stat not in (*_SAVES, "parry", "defense", "initiative"):
        raise Refusal(f"I cannot play a Weaken of {stat}.", at=keyword.at)
    return checked_name(stat, keyword.at)


def _steps(ruleset: Ruleset, items: Sequence[Item], start: int, used: set[int]) -> tuple[str, ...]:
    """An Affliction's conditions, as in `dazed/stunned` or `Hindered and Vulnerable, Defenseless and Immobile`."""
    places = _places_of_conditions(ruleset, items, start)
    if not places:
        return ()
    used.update(index for index in places if isinstance(items[index], Word))
    at = items[places[0]].at.through(items[places[-1]].at)
    steps = [[_step(ruleset, name, at) for name in names] for names in _degrees(at.text)]
    if not 1 <= len(steps) <= len(ruleset.attacks.affliction):
        raise Refusal(
            "An Affliction names up to three conditions, one for each degree, as in dazed/stunned/incapacitated.", at=at
        )
    return tuple(" and ".join(step) for step in steps)


def _is_plain_word(item: Item) -> bool:
    return isinstance(item, Word) and not item.quoted and item.key not in FILLERS


def _places_of_conditions(ruleset: Ruleset, items: Sequence[Item], start: int) -> range:
    """With no known condition among the items, plain words after the Affliction are meant as conditions."""
    places = [index for index, item in enumerate(items) if isinstance(item, Word) and _names_conditions(ruleset, item)]
    places = places or [index for index in range(start + 1, len(items)) if _is_plain_word(items[index])]
    if not places:
        return range(0)
    last = places[-1]
    for index in range(last + 1, len(items)):  # a word straight after the conditions is meant as one more
        if _is_plain_word(items[index]):
            last = index
        elif not isinstance(items[index], Pause):
            break
    return range(places[0], last + 1)


def _degrees(typed: str) -> list[list[str]]:
    text = re.sub(r"\s*\+\s*", "+", name_key(typed))
    # In "dazed, stunned and incapacitated" the "and" only closes the list.
    closes_list = "/" not in text and len(re.findall(r"[^\W\d]+", re.sub(r"\band\b", "", text))) == 3 and "," in text
    text = re.sub(r",? (?:and|&) ", " " if closes_list else "+", text)
    return [step.split("+") for step in re.findall(r"[^\s/,;()]+", text)]


def _names_conditions(ruleset: Ruleset, word: Word) -> bool:
    names = [name for name in re.split("[/+]", word.key) if name]
    return not word.quoted and (len(names) > 1 or any(ruleset.condition_key(name) in ruleset.rules for name in names))


def _step(ruleset: Ruleset, name: str, at: Span) -> str:
    key = ruleset.condition_key(name)
    rule = ruleset.rules.get(key)
    if rule is None or not rule.listed or (key in ruleset.levels and ruleset.levels[key].halts_recovery):
        hint = did_you_mean(name, ruleset.rules) if rule is None else ""
        raise Refusal(
            f"An Affliction cannot give {cited(name)}.{hint or ' /help conditions lists what there is.'}", at=at
        )
    return key
