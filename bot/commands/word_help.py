"""`/help WORD`, made from the lexicon and the ruleset, so that a new row in either is explained with no more code."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from bot.game.examples import style_of
from bot.replies.gauges import HIT, WOUND
from bot.replies.reply import Reply
from bot.replies.text import Line, bold, code, small
from bot.replies.traits import spell_words, trait_figures
from bot.rules.casting import is_helpful
from bot.rules.options import chosen_values
from bot.rules.ruleset import Offer, Ruleset
from bot.rules.traits import Maneuver, Trait
from bot.rulesets import built_in, plays, systems_with
from bot.rulesets.vocabulary import lexicon_of
from grammar.lexicon import KNOWN_STATS, Sense, Unplayed
from grammar.lexicon.meanings import meaning_of
from grammar.lexicon.weapons import ENERGIES, NOUNS, QUALITIES
from grammar.prose import cited, listed

_ROLES = {"MANEUVER": "maneuver", "TRADE": "maneuver", "ACTION": "action", "LEVEL": "level", "CONDITION": "condition"}
_ONLY_WORDS = ("FILLER", "NAME_WORD", "TRAIT", "FLAG")  # which a ruleset may or may not give a rule
_TAGS = {"NOUN": NOUNS, "QUALITY": QUALITIES, "ENERGY": {word: frozenset([each]) for word, each in ENERGIES.items()}}
_SUBJECTS: dict[str | None, str] = {"weapon": " {weapon}", "energy": " fire"}
_ATTACK = "/attack {weapon} {word} by {hero} vs {foe}"


class HelpEntry(NamedTuple):
    """One thing that a word means."""

    lines: list[Line]
    example: str = ""
    word: str = ""  # as the example spells it


@lru_cache(maxsize=64)
def rule_words(ruleset: Ruleset) -> list[str]:
    """For autocomplete, and for near misses."""
    conditions = (name for name, rule in ruleset.rules.items() if rule.listed)
    own = (
        *ruleset.maneuvers,
        *ruleset.actions,
        *conditions,
        *ruleset.traits,
        *ruleset.attacks.features,
        *ruleset.spells,
    )
    return [word for word in dict.fromkeys([*own, *ruleset.options]) if word_page(ruleset, word)]


def word_page(ruleset: Ruleset, word: str) -> Reply | None:
    senses = lexicon_of(ruleset).every_sense(word)
    rows = list(_rows(ruleset, word, senses))
    entries = [*rows, *_keywords(ruleset, senses, has_row=bool(rows)), *_house_rule(ruleset, word)]
    # As in a line, a rule that is played is not unplayed too, and a weapon's name does not excuse one.
    meanings = filter(None, (meaning_of(each.role, each.value) for each in senses))
    is_played = rows or any(each.guide or each.example.startswith("/attack") for each in meanings)
    unplayed = [] if is_played else [_unplayed(word, each.value) for each in senses if each.role == "UNPLAYED"][:1]
    entries += unplayed or list(_nature(ruleset, senses))
    if not entries and all(each.role in _ONLY_WORDS for each in senses):
        entries += _elsewhere(word)
    entries = entries or [HelpEntry([["A word that I read as part of a line."]])] * bool(senses)
    lines: list[Line] = []
    for entry in entries:
        more = entry.lines + [[code(_filled(ruleset, entry))]] * bool(entry.example)
        lines += [each for each in more if each not in lines]
    return Reply(f"{cited(word)} in {ruleset.title}", lines) if lines else None


def _filled(ruleset: Ruleset, entry: HelpEntry) -> str:
    weapon, hero, foe = re.split(" by | vs ", style_of(ruleset).start[-1])
    parts = {"word": entry.word, "weapon": weapon, "hero": hero, "foe": foe}
    return re.sub("{(word|weapon|hero|foe)}", lambda found: parts[found[1]], entry.example)


def _rows(ruleset: Ruleset, word: str, senses: Sequence[Sense]) -> Iterator[HelpEntry]:
    named = dict.fromkeys((_ROLES[each.role], each.value) for each in senses if each.role in _ROLES)
    outcome = HIT if word in (WOUND, f"{WOUND}s") else word
    named |= {("level", name): None for name, level in ruleset.levels.items() if level.outcome == outcome}
    named |= {("condition", word): None} if word in ruleset.conditions and not named else {}  # one that only rules give
    for kind, name in named:
        if kind == "maneuver":
            maneuver = ruleset.maneuvers[name]
            number = f" {min(2, maneuver.most)}" if maneuver.most else ""
            yield HelpEntry(
                _described(ruleset, "In an attack", maneuver), _example_of(ruleset, maneuver), name + number
            )
        elif kind == "action":
            action = ruleset.actions[name]
            needs_more = action.costs_a_point or action.ends or action.needs  # than a new character has
            yield HelpEntry(_action(ruleset, name), "" if needs_more else "/action {hero}: {word}", name)
        elif kind == "level":
            level = ruleset.levels[name]
            level = replace(level, meaning=level.meaning or level.outcome_meaning)
            example = "/mark {hero} " + "2 " * (level.counted and level.boxes != 1) + "{word}"
            yield HelpEntry(_described(ruleset, f"Damage: {name}", level), "" if level.needs else example, name)
        elif name not in ruleset.levels:
            rule = ruleset.conditions[name]
            named_too = _SUBJECTS.get(rule.takes, "")
            example = "/condition add {hero}: {word}" + named_too if rule.listed else ""
            yield HelpEntry(_described(ruleset, "A condition", rule), example, name)
    for name in dict.fromkeys(each.value for each in senses if each.role == "SPELL"):
        spell = ruleset.spells[name]
        subject = _SUBJECTS.get(ruleset.rules[spell.gives].takes, "") if spell.gives else ""
        dc = " dc 15" if spell.save else ""
        target = "" if is_helpful(ruleset, spell) else " on {foe}"
        example = f"/cast {{word}}{subject} level 5{dc} by {{hero}}{target}"
        yield HelpEntry([[bold("A spell."), f" {spell_words(spell)}"]], example, name)
    if key := ruleset.trait_key(word):
        spelled = next((each for each in ruleset.traits[key].spellings if each.startswith(f"{key} ")), key)
        example = "/character edit {hero}: {word}" + " 5" * (key in KNOWN_STATS)
        yield HelpEntry(_described(ruleset, "On a sheet", ruleset.traits[key]), example, spelled)


def _example_of(ruleset: Ruleset, maneuver: Maneuver) -> str:
    """None for one that a new character, with one weapon and one foe, could not make."""
    needs_a_sheet = "adds dice" in maneuver.does or any(each.per for each in maneuver.modifiers)
    needs_company = "pairs weapons" in maneuver.does or maneuver.team or maneuver.helps_against is not None
    needs_a_power = any(ruleset.effects[key].rank_from == "rank" for key in maneuver.effects)
    if needs_a_sheet or needs_company or needs_a_power or maneuver.needs or "attack" in maneuver.forbids:
        return ""
    if "close" in maneuver.forbids:
        return "/attack 1d8 longbow hit +5 {word} vs {foe}"
    if maneuver.feet_per_rank:
        return "/attack Damage 8 hit +10 {word} vs {foe}"
    return "/action {hero}: {word} {foe}" if maneuver.action else _ATTACK


def _described(ruleset: Ruleset, kind: str, trait: Trait) -> list[Line]:
    worked = " ".join(trait_figures(ruleset, trait))
    said = trait.meaning or worked or "By itself it changes no number."
    lines: list[Line] = [[bold(f"{kind}."), f" {said}"], *[small(worked)] * bool(trait.meaning and worked)]
    others = ((each, ruleset.all_traits.get(each)) for each in (*trait.includes, getattr(trait, "given_as", "")))
    return lines + [small(f"{each.capitalize()}: {other.meaning}") for each, other in others if other and other.meaning]


def _action(ruleset: Ruleset, name: str) -> list[Line]:
    action = ruleset.actions[name]
    does = [f"It removes a mark of {listed(action.heals, 'or')}, the first that it has."] * bool(action.heals)
    does += ["Once a fight."] * action.once_a_fight
    does += [f"It costs a {ruleset.rerolls.name}."] if action.costs_a_point and ruleset.rerolls else []
    lines = _described(ruleset, "An action", ruleset.rules.get(action.gives) or Trait(action.meaning))
    return lines + [[" ".join(does)]] * bool(does)


def _keywords(ruleset: Ruleset, senses: Sequence[Sense], *, has_row: bool) -> Iterator[HelpEntry]:
    for role, key, _ in sorted(senses, key=lambda each: each.doubt):
        meaning = meaning_of(role, key)
        if meaning is None or (has_row and role == "IN_TOTALS"):
            continue
        needs = meaning.needs or (key if role in ("STAT", "FLAG") else "")
        if (homes := systems_with(needs)) and not plays(ruleset, needs):
            yield HelpEntry([[f"A sheet keeps it, but it counts only in {listed(homes)}."]])
        elif meaning.ranked and not ruleset.typed_damage:
            yield HelpEntry([[meaning.ranked]])
        else:
            lines: list[Line] = [[meaning.does], *_stacking(ruleset, role, key)]
            lines += _guide(ruleset, needs or key) if meaning.guide else []
            lines += [line for each in _house_rule(ruleset, meaning.rule) for line in each.lines]
            yield HelpEntry(lines, meaning.example, key)


def _stacking(ruleset: Ruleset, role: str, key: str) -> list[Line]:
    if role != "BONUS_TYPE":
        return []
    stacks = ruleset.bonus_types[key].stacks
    return [["Those of this type add up." if stacks else "Only the best bonus and the worst penalty of it count."]]


def _guide(ruleset: Ruleset, word: str) -> list[Line]:
    """The topic that is named for the word, or else the first that speaks of it."""
    topics, spoken = ruleset.guide.items(), re.compile(rf"\b{re.escape(word)}s?\b", re.IGNORECASE)
    found = [each for each in topics if spoken.search(each[0])] + [each for each in topics if spoken.search(each[1])]
    return [[bold(f"{topic}."), f" {text}"] for topic, text in found[:1]]


def _house_rule(ruleset: Ruleset, name: str) -> Iterator[HelpEntry]:
    if option := ruleset.options.get(name):
        now = code(f"{name} {chosen_values(ruleset)[name]}")
        yield HelpEntry([["The house rule ", now, f" sets {option.help}."]], f"/campaign rule {name} {option.example}")


def _unplayed(word: str, rule: Unplayed) -> HelpEntry:
    lines: list[Line] = [[f"In an attack, {cited(word)} {rule.why} {rule.how}".strip()]]
    lines += [["By hand, write ", code(rule.by_hand), " in the attack."]] * bool(rule.by_hand)
    if "I do not play" in rule.why and not (rule.how or rule.by_hand or rule.condition):
        lines.append(["It is left to the GM."])
    return HelpEntry(lines, f'/condition add {{hero}}: "{{word}}" {rule.condition}' * bool(rule.condition), word)


def _nature(ruleset: Ruleset, senses: Sequence[Sense]) -> Iterator[HelpEntry]:
    """What a weapon, a material or an energy says of an attack. The type that it implies depends on the rest."""
    for role, key, _ in senses:
        if role in _TAGS:
            tags = sorted({*_TAGS[role].get(key, [key])} - {"stun", "lethal"})
            counts = f" The attack counts as {listed(tags, most=len(tags))}." * bool(tags)
            yield HelpEntry([[f"It names or describes an attack, and adds no damage of its own.{counts}"]])
            yield from (
                HelpEntry([[_offer_words(each)]]) for each in ruleset.offers if {each.after, each.weapons} & {*tags}
            )


def _offer_words(offer: Offer) -> str:
    hits = f"{offer.hits} attacks that count as {offer.after} land on one target"
    hits = hits if offer.hits > 1 else f"an attack that counts as {offer.after} lands"
    what = f"a {offer.maneuver} with no roll to hit" if offer.maneuver else f"its weapon that is {cited(offer.weapons)}"
    return f"When {hits}, the reply offers the attacker {what}."


def _elsewhere(word: str) -> Iterator[HelpEntry]:
    homes = [each.title for each in built_in() if any(_rows(each, word, lexicon_of(each).every_sense(word)))]
    if homes:
        yield HelpEntry([[f"I play it only in {listed(homes)}. Here it is left to the GM."]])
