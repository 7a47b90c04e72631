"""A character's sheet: its figures, group by group, and what an edit changed."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, get_args

from bot.replies.reply import Reply, Tone
from bot.replies.text import Line, bold, joined, mention, small
from bot.replies.uses import slots_words, uses_words
from bot.replies.viewer import Viewer
from bot.replies.weapons import saved_line
from bot.rules.active_conditions import active_conditions
from bot.rules.attacks import Attack, Routine
from bot.rules.characters import Character
from bot.rules.conversion import (
    converts_toughness,
    defense_in,
    natural_toughens,
    resisting_stat,
    toughness_in,
    toughness_parts,
)
from bot.rules.modifiers import sum_of
from bot.rules.rerolls import with_points
from bot.rules.ruleset import Ruleset
from bot.rules.sheets import SIZES, SLOTS, Reach, Sheet, short_name
from bot.rules.stats import SAVES, defense_terms, stat_terms, stat_title, toughness_terms
from bot.rulesets import built_in, plays, plays_flag
from grammar.lexicon import KNOWN_STATS, keys, spellings
from grammar.prose import cited, listed
from grammar.syntax import SheetFlag, Stat

_DEFENSES = ("dodge", "parry", "touch", "flat-footed", "armor", "shield", "impervious", "defensive roll", "dr", "sr")
_OFFENSE = ("initiative", "bab", "grapple", "cmb", "caster level")
_POINTS = ("hero", "conviction")
_GROUPS = {  # the stats of each, in order; a sheet's own words are placed by `_group_of`
    "Defenses": (*_DEFENSES, "cmd", "regeneration"),
    "Saves": SAVES,
    "Abilities": keys("ABILITY"),
    "Attacks": _OFFENSE,
    "Skills": keys("SKILL"),
    "Traits": ("size", "level"),
    "Uses": _POINTS,
}
_LABELS = {"fort": "Fort", "ref": "Ref", "hero": "Hero points", "drain dc": "Drain DC"} | {
    each: each.upper() for each in ("sr", "pl", "cr", "hp", "cmb", "cmd")
}
_KNOWN = (*KNOWN_STATS, "sr")
_BONUSES = (*SAVES, "initiative")
_PLAIN = ("hp", "speed", "pl", "power level", "level", "caster level", "sr", "cr", "cmd", "drain dc")
_WEAPON_FIGURES = ("attack", "hit", "to hit", "damage", "atk", "dmg")


def resistance(ruleset: Ruleset, sheet: Sheet) -> str:
    return f"{stat_title(resisting_stat(ruleset, sheet))} {toughness_in(ruleset, sheet)}"


def figures(ruleset: Ruleset, sheet: Sheet) -> str:
    defense = defense_in(ruleset, sheet)
    return resistance(ruleset, sheet) + f" · Defense {defense}" * (defense is not None)


def figures_now(ruleset: Ruleset, character: Character) -> dict[str, int | None]:
    defenses = {reach: defense_terms(ruleset, character, {reach}) for reach in get_args(Reach)}
    defenses["touch"] = defense_terms(ruleset, character, {"ranged", "touch"})
    return {"toughness": sum_of(toughness_terms(ruleset, character))} | {
        reach: sum_of(terms) if terms else None for reach, terms in defenses.items()
    }


def defense_words(figures: Mapping[str, int | None]) -> str:
    close, ranged = figures["close"], figures["ranged"]
    return f"{close}" if close == ranged or ranged is None else f"{close} close, {ranged} ranged"


def caught_out(ruleset: Ruleset, character: Character) -> str:
    """What has cost it its dodge, if that is nothing that it is shown to bear, as being flat-footed is not."""
    state = active_conditions(ruleset, character)
    cause = state.flags.get("no dodge")
    return f" ({cause})" if cause and cause not in state.gained else ""


def stat_label(stat: str) -> str:
    return _LABELS.get(stat) or stat_title(stat)


def _main_figures(ruleset: Ruleset, character: Character) -> list[str]:
    """Toughness and Defense: where each comes from, and what its conditions make of it."""
    sheet, stats = character.sheet, character.sheet.stats
    now, usual = figures_now(ruleset, character), figures_now(ruleset, character.bearing(()))
    armored, parts = stats.get("natural") and natural_toughens(ruleset), []
    if converts_toughness(ruleset, sheet):
        parts = [f"{name} {value:+}" for name, value in toughness_parts(ruleset, sheet) if value]
    elif armored and resisting_stat(ruleset, sheet) not in stats:
        parts = [f"Fort {stats.get('fort', 0):+}", f"natural {stats['natural']:+}"]
    toughness = resistance(ruleset, sheet) + f" ({', '.join(parts)})" * bool(parts)
    toughness += f", now {now['toughness']}" * (now["toughness"] != usual["toughness"])
    if now["close"] is None:
        return [toughness]
    defense = f"Defense {defense_in(ruleset, sheet) if usual['close'] == usual['ranged'] else defense_words(usual)}"
    defense += f" (AC {stats['ac']} less natural)" if armored and "ac" in stats and "defense" not in stats else ""
    is_changed = defense_words(now) != defense_words(usual)
    return [toughness, defense + f", now {defense_words(now)}{caught_out(ruleset, character)}" * is_changed]


def _flat_footed(ruleset: Ruleset, character: Character) -> str:
    """The figure that attacks meet, where that is not the one stated."""
    stats, terms = character.sheet.stats, defense_terms(ruleset, character.bearing(()), {"ranged"}, "flat-footed")
    stated = stats["flat-footed"]
    if not terms or (played := sum_of(terms)) == stated:
        return ""
    why = f"{stated} less natural" if stated - played == stats.get("natural") else f"stated as {stated}"
    return f"Flat-footed {played} ({why})"


def _stat_words(ruleset: Ruleset, character: Character, stat: str) -> str:
    """A save or an ability that its conditions change says so."""
    words = f"{stat_label(stat)} {_value(ruleset, character.sheet, stat)}"
    if stat == "flat-footed":
        return _flat_footed(ruleset, character) or words
    if not (character.conditions and short_name(stat) in (*SAVES, *keys("ABILITY"))):
        return words
    also = ["saves"] * (stat in SAVES)
    now, usual = (sum_of(stat_terms(ruleset, each, stat, also=also)) for each in (character, character.bearing(())))
    return words + f", now {character.sheet.stats[stat] + now - usual:+}" * (now != usual)


def _group_of(ruleset: Ruleset, word: str) -> tuple[str, int]:
    """With its place in the group. A skill may have a subject after it, as in "knowledge arcana"."""
    for group, names in _GROUPS.items():
        if short_name(word) in names:
            return group, 0 if group == "Skills" else names.index(short_name(word))
    if word.startswith(("resist ", "immune ", "vulnerable ")):
        return "Defenses", len(_GROUPS["Defenses"])
    if word.startswith(tuple(f"{skill} " for skill in _GROUPS["Skills"])) and not ruleset.trait_key(word):
        return "Skills", 0
    return "Uses" if ruleset.rerolls and word == ruleset.rerolls.stat else "Traits", len(_GROUPS["Traits"])


def group_line(heading: str, entries: Iterable[str]) -> list[Line]:
    text = " · ".join(entries)
    return [[bold(f"{heading}:"), f" {text}"]] if text else []


def sheet_lines(ruleset: Ruleset, character: Character, state: Sequence[Line] = ()) -> list[Line]:
    """A card, group by group. Its `state` goes between what it is and what it has left."""
    character = with_points(ruleset, character)
    sheet, groups = character.sheet, {name: list[str]() for name in _GROUPS}
    groups["Defenses"] += _main_figures(ruleset, character)
    told = {"natural", "ac", "defense", resisting_stat(ruleset, sheet)}
    entries = {stat: _stat_words(ruleset, character, stat) for stat in sheet.stats if stat not in told}
    flags = {flag: flag for flag in sheet.flags if not SLOTS.fullmatch(flag)}
    placed = ((_group_of(ruleset, word), word, words) for word, words in (*entries.items(), *flags.items()))
    for (group, _), _, words in sorted(placed):
        groups[group].append(words)
    groups["Uses"] += [slots_words(character)] if sheet.slots else []
    groups["Uses"] += [f"{each.name} {uses_words(each, character)}" for each in sheet.weapons if each.uses]
    lines = {name: group_line(name, entries) for name, entries in groups.items()}
    if sheet.arsenal:
        lines["Attacks"] = lines["Attacks"] or [[bold("Attacks:")]]
        lines["Attacks"] += [["• ", *saved_line(ruleset, each, sheet, with_uses=False)] for each in sheet.arsenal]
    lines["Uses"][:0] = state
    return [line for group in lines.values() for line in group] + [[left_out_words(sheet)]] * bool(sheet.left_out)


def _value(ruleset: Ruleset, sheet: Sheet, stat: str) -> str:
    value = sheet.stats.get(stat, toughness_in(ruleset, sheet) if stat == "toughness" else None)
    if value is None:
        return "none"
    if stat == "size" and value in SIZES and "toughness" not in sheet.stats:  # other games count size otherwise
        return SIZES[value]
    if bypass := sheet.bypass_of(stat):
        return f"{value}/{bypass}"
    is_a_count = stat in (*KNOWN_STATS, *_PLAIN) or stat.split()[-1] in spellings("CLASS")
    is_a_count |= stat in ruleset.traits and ruleset.traits[stat].ranked
    return f"{value:+}" if stat in _BONUSES or not is_a_count else str(value)


def changes(ruleset: Ruleset, old: Sheet, new: Sheet) -> str:
    values = ((stat_label(key), _value(ruleset, old, key), _value(ruleset, new, key)) for key in old.stats | new.stats)
    parts = [f"{label} {before} → {after}" for label, before, after in values if before != after]
    parts += [f"now {flag}" for flag in new.flags if flag not in old.flags]
    return " · ".join(parts + [f"no longer {flag}" for flag in old.flags if flag not in new.flags])


def _homes(word: str) -> list[str]:
    """The built-in systems in which a word of a sheet counts."""
    return [each.title for each in built_in() if _counts(each, word)]


def _counts(ruleset: Ruleset, word: str) -> bool:
    return plays_flag(ruleset, word) or plays(ruleset, "resist" if word.startswith("resist ") else word)


def foreign_stats(ruleset: Ruleset, words: Iterable[str]) -> list[Line]:
    """A sentence for each stat that is kept, but plays no part in this system."""
    return [
        small(f"“{word}” is kept, but it counts only in {listed(homes)}, not in {ruleset.title}.")
        for word in dict.fromkeys(words)
        if not _counts(ruleset, word) and (homes := _homes(word))
    ]


def known_stats(sheets: Iterable[Sheet]) -> list[str]:
    return [name for sheet in sheets for name in (*sheet.stats, *sheet.flags) if name in (*_KNOWN, *sheet.flags)]


def stat_hints(ruleset: Ruleset, sheet: Sheet, entries: Sequence[Stat | SheetFlag]) -> list[Line]:
    """Where what was typed may not do what its author expects."""
    given = {each.name: each for each in entries if isinstance(each, Stat) and each.value is not None}
    flags = [each.name for each in entries if isinstance(each, SheetFlag) and each.on]
    idle = [flag for flag in flags if not any(plays_flag(each, flag) for each in (ruleset, *built_in()))]
    hints = [
        *_figure_hints(sheet, given),
        *[f"Only shown, and left to the GM: {listed(map(cited, idle))}."] * bool(idle),
    ]
    known = [name for name in (*given, *flags) if name in (*_KNOWN, *flags) and name not in idle]
    return [*map(small, hints), *foreign_stats(ruleset, known)]


def _figure_hints(sheet: Sheet, given: dict[str, Stat]) -> Iterator[str]:
    if (defense := given.get("defense")) and not defense.signed and (value := defense.value or 0) < 10:
        yield f"Defense is {value}, as typed. For a bonus on 10, write defense +{value}."
    if "toughness" in sheet.stats and "toughness" not in given and "natural" in given:
        yield "Toughness was given directly, so it stands. “toughness none” goes back to Fort + natural armor."
    for key in given:
        if key == "improved critical":
            yield "Improved Critical belongs to one attack, so it counts only in that weapon's /weapon add."
        if key in _WEAPON_FIGURES:
            yield f"“{key}” is only a number to roll with. An attack takes its own from /weapon add."


def left_out_words(sheet: Sheet) -> str:
    return f"Left to the GM: {', '.join(sheet.left_out)}."


def role_line(character: Character) -> Line:
    roles: list[Line] = [["played by ", mention(character.owner)]] if character.owner is not None else []
    roles += [[word] for word, applies in (("hidden", character.hidden), ("offstage", character.offstage)) if applies]
    return joined(roles, " · ")


class SheetChange(NamedTuple):
    verb: str
    characters: list[Character]
    remarks: list[Line]
    before: Sequence[Character] = ()


def sheets_reply(ruleset: Ruleset, change: SheetChange, viewer: Viewer) -> Reply:
    characters = viewer.known(change.characters)
    alike = all(each.sheet == characters[0].sheet for each in characters)
    lines = [role] if characters and (role := role_line(characters[0])) else []
    old = {each.id: each.sheet for each in change.before}
    for character in filter(viewer.sees, characters[: 1 if alike else 10]):
        changed = changes(ruleset, old[character.id], character.sheet) if character.id in old else ""
        if alike:
            lines += [[bold(changed)]] if changed else []
            lines += sheet_lines(ruleset, character)
        else:
            lines.append([bold(character.name), " ", changed or figures(ruleset, character.sheet)])
    lines += change.remarks if all(map(viewer.sees, change.characters)) else []
    return Reply(
        f"{change.verb} {viewer.names(characters)}", lines, Tone.GOOD, {"names": [each.name for each in characters]}
    )


def armed_reply(ruleset: Ruleset, holders: Sequence[Character], saved: Attack | Routine, viewer: Viewer) -> Reply:
    """`holders` are as they were before."""
    lines, damage = [saved_line(ruleset, saved, holders[0].sheet)], saved.damage if isinstance(saved, Attack) else None
    lines += foreign_stats(ruleset, ["penetrating"] if damage and damage.penetrating else [])
    if damage and damage.type and not ruleset.typed_damage:
        lines.append(small(f"“{damage.type}” is kept, but {ruleset.title} has no damage types."))
    if holders[0].sheet.saved(saved.name):
        lines.append(small("It replaces the weapon of that name."))
    return Reply(f"Armed {viewer.names(holders)}", lines if all(map(viewer.sees, holders)) else [], Tone.GOOD)


def disarmed_reply(holders: Sequence[Character], name: str, viewer: Viewer) -> Reply:
    return Reply(f"Took a weapon from {viewer.names(holders)}", [[name]] if all(map(viewer.sees, holders)) else [])
