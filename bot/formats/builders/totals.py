"""A d20 character as a builder stores it, field by field and still as text, and the sheet that this makes."""

import html
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.formats import games
from bot.formats.statblocks.build import ABILITIES, keep_skill, modifier, read_size, read_types
from bot.formats.statblocks.cleaning import plain_signs
from bot.formats.statblocks.creature import Creature
from bot.formats.statblocks.d20_arsenal import arm
from bot.formats.statblocks.d20_attacks import Listed, named, uninverted
from bot.formats.statblocks.omissions import Mention, name_omissions
from bot.formats.statblocks.qualities import read_qualities, read_traits
from bot.formats.statblocks.scanning import doubtful_toughness, flat, number
from bot.formats.statblocks.special_attacks import read_special_attacks
from bot.formats.statblocks.weapons import is_natural
from bot.rules import limits
from bot.rules.naming import checked_name
from grammar.lexicon.weapons import tags_in
from grammar.prose import cited
from grammar.refusal import Refusal

_LONGEST_FIELD = 200
_MOST_ROWS = 200  # of weapons, and of skills
_ALONE = r"(?![\w.]| ?[+-] ?\d)"  # neither `1O` nor `5+2` is a figure
_FIGURE = re.compile(rf"([+-]? ?[0-9]++)(?:\.0|st|nd|rd|th)?{_ALONE}(.*)")
_BONUSES = re.compile(rf"((?>[+-]? ?[0-9]{{1,3}}(?: ?/ ?[+-]? ?[0-9]{{1,3}})*))(?: ?x ?([0-9]))?{_ALONE}(.*)")
_CRITICAL = re.compile(r"(?:(1\d|20)(?: ?- ?20|\+)?)?[ /,(]*(?:[x*]? ?([2-6])x?\)?)?")
_ZERO_IS_NONE = ("natural", "armor", "shield", "initiative", "level", "caster level", "sr")
_FORMS = {"B": "bludgeoning", "P": "piercing", "S": "slashing"}


class Weapon(NamedTuple):
    name: str
    bonuses: str
    damage: str
    critical: str = ""
    forms: str = ""  # such as B/P
    ranged: bool | None = None
    in_hand: bool = True


@dataclass(slots=True)
class Totals:
    name: str
    figures: dict[str, str]  # by stat; abilities are scores
    size: str = ""
    types: list[str] = field(default_factory=list)
    weapons: list[Weapon] = field(default_factory=list)
    skills: list[tuple[str, str]] = field(default_factory=list)  # those that matter most come first
    qualities: list[str] = field(default_factory=list)  # in a stat block's words
    special_attacks: list[str] = field(default_factory=list)


def creature_of(totals: Totals) -> Creature:
    if not totals.name.strip():
        raise Refusal("That character has no name. Give it one, and export it again.")
    if max(len(totals.weapons), len(totals.skills)) > _MOST_ROWS:
        raise Refusal(f"That file lists more than {_MOST_ROWS} weapons or skills for one character.")
    creature = Creature(checked_name(totals.name), games.D20_35)
    figures = {key: text for key, value in totals.figures.items() if (text := _plain(value))}
    _read_figures(creature, figures)
    read_size(creature, size := _plain(totals.size))
    read_types(creature, totals.types)
    weapons = list(map(_plain_weapon, totals.weapons))
    arm(creature, [], _full_attack(creature, weapons))
    special = _list_of(totals.special_attacks)
    read_special_attacks(creature, special)
    read_traits(creature, special)
    read_qualities(creature, _list_of(totals.qualities))
    for name, total in totals.skills:
        if _plain(total):
            keep_skill(creature, _plain(name), _plain(total).removesuffix(".5"))  # half a rank adds nothing
    mentions = (Mention(named(uninverted(each.name)).name, None, each.damage) for each in weapons)
    name_omissions(creature, figures | {"size": size}, mentions)
    return creature


def _plain(text: str) -> str:
    """Hero Lab escapes some dashes twice."""
    return flat(plain_signs(html.unescape(text[:_LONGEST_FIELD])))


def _plain_weapon(weapon: Weapon) -> Weapon:
    name, bonuses, damage, critical = map(_plain, weapon[:4])
    return weapon._replace(name=name, bonuses=bonuses, damage=damage, critical=critical)


def _list_of(entries: Iterable[str]) -> str:
    return "; ".join(map(_plain, entries))[:4_000]


def _read_figures(creature: Creature, figures: dict[str, str]) -> None:
    for key, text in figures.items():
        found = _FIGURE.fullmatch(text)
        if not found or (value := number(found[1].strip())) is None:
            if key in ("fort", "natural") and text.strip("-"):
                raise doubtful_toughness(creature.name, f"{key} {text}")
            continue
        if value or key not in _ZERO_IS_NONE:
            creature.stats[key] = modifier(value) if key in ABILITIES and text[0] not in "+-" else value
        if re.search(r"\d", found[2]) and key != "bab":  # its later bonuses follow from the first
            creature.leave_out(f"the rest of {key}, {cited(text)}")
    stats = creature.stats
    if "fort" not in stats:
        raise Refusal(f"{creature.name} has no Fort save, so I cannot work out how it resists damage.")
    if stats.keys() >= {"ac", "flat-footed"}:
        creature.set_bonus("dodge", max(stats["ac"] - stats["flat-footed"], 0))
    needed = {"ac": "AC or Defense", "initiative": "initiative", "ref": "Ref", "will": "Will"}
    creature.leave_out(*(f"{title} (none found)" for key, title in needed.items() if key not in figures))


def _full_attack(creature: Creature, weapons: list[Weapon]) -> list[Listed]:
    """The natural weapons strike together. Each of the others is used alone, and one that is in hand comes first."""
    rows = [(each, row) for each in weapons if (row := _listed(creature, each))]
    together = [row for each, row in rows if each.in_hand and is_natural(row.name)]
    alone = [row for _, row in sorted(rows, key=lambda pair: not pair[0].in_hand) if row not in together]
    return [row._replace(joined=place > 0) for place, row in enumerate(together)] + alone


def _listed(creature: Creature, weapon: Weapon) -> Listed | None:
    listed, found = named(uninverted(weapon.name)), _BONUSES.fullmatch(weapon.bonuses)
    if not re.search(r"[^\W\d]", listed.name) or (not found and re.search(r"\d", weapon.bonuses)):
        creature.leave_out(f"{listed.name or 'a weapon with no name'}, whose bonus is {cited(weapon.bonuses)}")
        return None
    if found and re.search(r"\d", found[3]):
        creature.leave_out(f"{cited(found[3].strip(' /,'))} on {listed.name}")
    words = re.findall(r"melee|ranged|touch", f"{weapon.bonuses} {weapon.name}".lower())
    reach = next((word == "ranged" for word in words if word != "touch"), None)
    return listed._replace(
        name=listed.name[: limits.NAME].strip(),
        times=found[2] if found and found[2] else listed.times,
        hits=tuple(int(bonus.replace(" ", "")) for bonus in found[1].split("/")) if found else (),
        damage=_with_critical(creature, listed.name, weapon),
        ranged=reach if weapon.ranged is None else weapon.ranged,
        is_touch=bool(re.search(r"(?i)\btouch\b", weapon.bonuses) or re.search(r"\([^()]*\btouch\b", weapon.name)),
        tags=() if {"stun", "lethal"} & set(tags_in(listed.name)) else _form_tags(weapon.forms),
    )


def _with_critical(creature: Creature, name: str, weapon: Weapon) -> str:
    """`18+ x3`, `18-20/3` and `18-20/x3` are alike."""
    found = _CRITICAL.fullmatch(weapon.critical.lower().strip("-"))
    if not found:
        creature.leave_out(f"critical {cited(weapon.critical)} on {name}")
    if not found or not re.search(r"\d", weapon.damage):
        return weapon.damage
    threat = "" if found[1] in (None, "20") else f"/{found[1]}-20"
    multiplier = "" if found[2] in (None, "2") else f"/x{found[2]}"
    return weapon.damage + threat + multiplier


def _form_tags(forms: str) -> tuple[str, ...]:
    """For a weapon whose name does not say what it is."""
    letters = re.sub(r"\b(?:and|or)\b|\W|(?<=[BPS])(?:ludgeon|ierc|lash)\w*", "", forms)
    if not letters or set(letters) - _FORMS.keys():
        return ()
    return ("stun" if letters == "B" else "lethal", *(_FORMS[letter] for letter in letters))
