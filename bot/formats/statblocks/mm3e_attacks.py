"""The attacks under a Mutants & Masterminds block's Offense.

| the books' short blocks | `Staff +9 (Close, Damage 4), Flare (Ranged, Burst Area Damage 4)` |
| their archetypes        | `Staff +9`, and on the next line `Close, Damage 4`                |
| character builders      | `Lance: Damage 10, +10 (DC 25)` or `Unarmed, +8 (DC 19)`          |
"""

import re
from dataclasses import replace
from itertools import pairwise

from bot.formats.statblocks.creature import Creature
from bot.formats.statblocks.mm3e_effects import Unplayable, condition_names, read_effects
from bot.formats.statblocks.scanning import BRACKET, FIGURE, doubtful, flat, masked, number
from bot.formats.statblocks.weapons import weapon
from bot.rules import limits
from bot.rules.attacks import reach_of
from bot.rules.naming import checked_name
from bot.rulesets import ruleset_for
from grammar.refusal import Refusal

_DETAIL = (
    r"(?:close|ranged?|perception|damage|affliction|weaken|crit(?:ical)?|multiattack|penetrating|resisted|cumulative"
    r"|linked|selective|burst|cone|line|cloud|cylinder|area|reach|dc|strength-based|plus|or)\b"
)
_HIT = re.compile(rf"(?<![\w/])(?<![Dd]amage )((?=[+-]){FIGURE}(?:/[+-]?\d+)*)(?! (?i:damage|dmg)(?!:? \+?\d))")
_BREAK = re.compile(
    r"[,;\n•]|(?<!\bft)(?<![Cc]rit)\.(?=\s|$)|(?<=\)) (?=[A-Z][A-Za-z' -]{1,40}: )"
    r"|(?<=[\d)])[ \t](?!(?i:[a-z ]{0,40}damage):? \+)(?=[A-Z][A-Za-z' -]{1,40}[ ,:] ?[+-]\d)"
)
_SLOT = r"\bAE\b|(?i:\b(?:alternate|array)\b)"
_PUNCTUATION = ",;.• \t\n"
_NAME_END = re.compile(
    r"(?i)[:,]| [+-]\w| -+(?: |$)| area dc| ?\((?=[^()]*(?:\d|close|ranged|perception))| damage \+?\d"
)
_HARMFUL_POWER = re.compile(
    r"\b([A-Z][\w'-]{1,30}(?: [A-Z][\w'-]{1,30}){0,3})"
    r"(?: \(|: )(?:[A-Z][\w-]{1,20}\s){0,5}(?:Damage|Affliction|Weaken)\s"
)


def read_offense(creature: Creature, offense: str, powers: str) -> None:
    for entry in _entries(offense):
        end = _NAME_END.search(entry)
        name, details = (entry[: end.start()], entry[end.start() :]) if end else (entry, "")
        name = name.strip(" •-").lower() or "attack"
        try:
            _read_attack(creature, checked_name(name), details, _power_called(name, powers))
        except Unplayable as reason:
            creature.leave_out(f"{name}, {reason}")
        except Refusal:
            creature.leave_out(doubtful(name[:40], details.strip(" ,:")))
    for title in dict.fromkeys(flat(each).lower() for each in _HARMFUL_POWER.findall(powers)):
        if title.removesuffix("s") not in flat(offense).lower() and not _read_slot(creature, title, powers):
            creature.leave_out(f"the power {title}, which is not under Offense")


def _read_slot(creature: Creature, title: str, powers: str) -> bool:
    """An alternate effect has its array's bonus to hit: that of the nearest attack before it, of the same reach."""
    before, _, _ = flat(powers).lower().partition(title)
    if not re.search(r"(?:\bae|alternate effect|alternate|•)[:\s-]*$", before) or not re.search(_SLOT, powers):
        return False
    power = _power_called(title, powers)
    reach = "ranged" if re.search(r"(?i)\branged\b", power) else "close"
    kin = (
        each
        for each in creature.sheet.weapons
        if each.hit and each.name in before and (reach_of(each) or "close") == reach
    )
    first = max(kin, key=lambda each: before.rindex(each.name), default=None)
    if not (first or re.search(r"(?i)\b(?:area|perception)\b", power)):
        return False
    try:
        _read_attack(creature, checked_name(title), f"{first.hit[0]:+}, {power}" if first else power, power)
    except (Unplayable, Refusal):
        return False
    return True


def _entries(offense: str) -> list[str]:
    """Commas and line breaks part the attacks, but also an attack's details, and a line may wrap anywhere."""
    offense = re.sub(r",\s*\n", ", ", offense)
    mask = masked(offense)
    cuts = [0, *(found.start() for found in _BREAK.finditer(mask)), len(offense)]
    pieces = [
        (offense[start:end], mask[start:end]) for start, end in pairwise(cuts) if re.search(r"\w", mask[start:end])
    ]
    entries: list[str] = []
    for (piece, shape), (_, following) in pairwise([*pieces, ("", "")]):
        if entries and not _starts_an_attack(entries[-1], shape, following):
            entries[-1] += piece
        else:
            entries.append(piece.lstrip(_PUNCTUATION))
    return [flat(entry) for entry in entries]


def _starts_an_attack(before: str, shape: str, following: str) -> bool:
    text = shape.lstrip(_PUNCTUATION)
    if re.match(r"[+\d-]|\(_*\)\s*$", text) or _goes_on(before, shape, following):
        return False
    if not re.search(r"[\d(]| -", before):  # a name may wrap, but not at a comma
        return shape[0] in ",;•" and bool(re.match(rf"(?i)(?!{_DETAIL})[a-z' -]+ [+-]\d", text))
    if re.search(r"\w:|[a-z)] ?[+-]\d| --?\s*$", text) and not re.match(r"(?i)(?:damage|crit\w*|dc)\W+\d", text):
        return True
    if before.rstrip().endswith(")") and re.search(r"\([^()]*\d[^()]*\)\s*$", before):
        return not re.match(r"(?i)crit|plus\b|linked\b", text)
    if re.match(rf"(?i){_DETAIL}", text):
        return False
    is_a_name = re.match(r",\s*[+-]\d", following) and not re.search(r"\d", text)
    return bool(is_a_name) or shape[0] != "," or "(" in text


def _goes_on(before: str, shape: str, following: str) -> bool:
    """Whether a piece with no bonus ends a phrase that a line break has cut, or is one more detail in a list."""
    text = shape.lstrip(_PUNCTUATION)
    if re.search(r"[+:]", text):
        return False
    if re.search(r"\b(?:by|with|and|to)$", before) or text.startswith("by "):
        return True
    if re.search(r"\bDC \d+$", before) and re.match(r"(?i)dodge|parry|fort|will|tough", text):
        return True
    if following.startswith("\n") and re.match(r"(?i)close|ranged", text):  # it may start a name, as in Ranged Blast
        return False
    return shape[0] == "," and bool(re.fullmatch(rf"(?i)(?:{_DETAIL}|{condition_names()})\W*", text))


def _power_called(name: str, powers: str) -> str:
    """The description under Powers, where an Affliction has its conditions."""
    found = re.search(rf"(?is)\b{re.escape(name[: limits.NAME])}\s?([:(].{{1,400}})", powers)
    if not found:
        return ""
    if bracket := BRACKET.match(found[1]):
        return flat(bracket[0])
    end = re.search(r"•|\.\s|\n\n|;|[,\n]\s*[A-Z][\w' -]{1,30}:", masked(found[1]))
    return flat(found[1][: end.start() if end else None])


def _descriptors(name: str) -> list[str]:
    return [word for word in name.split() if word in ruleset_for("mm3e").attacks.descriptors]


def _read_attack(creature: Creature, name: str, details: str, power: str) -> None:
    played, *alternatives = re.split(r" or (?=(?:[A-Z][a-z]+ )+\d)", details)
    figures = _HIT.findall(masked(played)) or re.findall(r"(?i)\battack(?: bonus)?:? ([+-]\d+)\b", played)
    hits = [number(figure) for figure in figures]
    free = creature.free_name(name)
    if None in hits or hits[1:] or free is None:
        raise Refusal(details)
    if alternatives and re.search("(?i)resisted by", details):
        raise Unplayable("which is several effects in one line")
    effects = read_effects(creature, name, played, power)
    is_sure = re.search(r"(?i)\bperception\b(?! area)", played)
    reach = re.search(r"(?i)\b(?:ranged?|close)\b", played) or re.search(r"(?i)\branged\b", power)
    is_ranged = reach[0].lower() != "close" if reach else None
    needs_no_roll = is_sure or effects[0].kind == "area"
    if not hits and not needs_no_roll:
        creature.leave_out(f"bonus to hit on {name} (none found)")
    bonuses = () if needs_no_roll else tuple(hit for hit in hits if hit is not None)
    attack = weapon(free, effects, bonuses, is_ranged, played)
    multiattack = "multiattack" in f"{played} {power}".lower()
    extras = tuple((each, 1) for each in ("secondary effect", "selective") if each in f"{played} {power}".lower())
    attack = replace(attack, maneuvers=extras, tags=tuple(sorted({*attack.tags, *_descriptors(name)})))
    creature.arm(replace(attack, reach="perception" if is_sure else attack.reach, multiattack=multiattack))
    if not attack.threat and re.search(r"(?i)\bcrit(?!\w*\W+20\b)", played):
        creature.leave_out(f"critical range on {name}")
    creature.leave_out(*(f"{other.strip(' )').lower()[:40]} on {name}" for other in alternatives))
