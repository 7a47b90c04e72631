"""What a creature is: its size, type, abilities, level and skills, and the other figures that stand alone."""

import re

from bot.formats.statblocks.blocks import SIZE_AND_TYPE
from bot.formats.statblocks.creature import Creature
from bot.formats.statblocks.scanning import FIGURE, doubtful, flat, masked, number, split_outside, unbracketed
from bot.rules import limits
from bot.rules.sheets import SIZES
from grammar.lexicon import KNOWN_STATS, stat_key

ABILITIES = ("str", "dex", "con", "int", "wis", "cha")
_SCORE = rf"(?:ength|terity|stitution|elligence|dom|risma)?[:_]?\s?({FIGURE}|-+|none)"
# They count only where they stand together, since `Str 18` alone may be a bow's or a spell's.
_SCORES = re.compile(rf"(?is)\bStr{_SCORE}" + "".join(rf"(?:.{{1,40}}?\b{key}{_SCORE})?" for key in ABILITIES[1:]))
_TYPES = {"human": "humanoid", "magical": "magical beast", "monstrous": "monstrous humanoid"}
_SUBTYPES = re.compile(r"(?i)(?:\s(?:beast|humanoid))?\s?\(([^()]{1,150})\)")
_EVIL = re.compile(r"(?m)^(?:Alignment:\s*(?:Always |Usually )?(?i:lawful |neutral |chaotic )evil$|[LNC]E [A-Z])")
_MOST_SUBTYPES = 8
_ALONE = {
    "bab": rf"(?:Base\s(?:Attack|Atk)(?:\sBonus)?|BAB)(?:\s?/\s?Gr\w+)?:?\s*({FIGURE})",
    "grapple": rf"(?:(?:Attack|Atk|BAB)\s?/\s?Gr\w+:?\s*(?:[+-]?\d+\s?/\s?)+"
    rf"|(?<![/\w])(?:Grapple|Grap|Grp):?\s)({FIGURE})",
    "cmb": rf"CMB:?\s({FIGURE})",
    "cmd": rf"CMD:?\s({FIGURE})",
}
_CASTER_LEVELS = (
    r"(?:Spells|Extracts)\s(?:Known|Prepared)\s\((?:CL|caster\slevel)\s(\d\d?)",
    r"Spell-Like\sAbilities\s\((?:CL|caster\slevel)\s(\d\d?)",
    r"Caster\slevel:?\s(\d\d?)(?:st|nd|rd|th)?\b",
)
_SKILL = re.compile(
    rf"([A-Za-z][A-Za-z' :/-]{{1,45}}?(?: \([A-Za-z' ,/-]{{1,40}}\))?):? ?"
    rf"(?:\b[\dOIlSB]{{1,2}} ?\(({FIGURE})|(?=[+-])({FIGURE}))"
)
_TITLE = re.compile(r"[A-Z]\S*(?: (?:of|or|and|[A-Z]\S*))*(?: [a-z]{3,})?(?::.*)?")  # and not a sentence
_BETWEEN_SKILLS = r"[,;]|\.(?:\s|$)|(?<=[\d)])\s+(?=[A-Z])"
_KEPT_FREE = 5  # of a sheet's stats, for the table to add its own


def modifier(score: int) -> int:
    return score // 2 - 5


def read_build(creature: Creature, text: str, hit_dice: str) -> None:
    """For a d20 block."""
    if kind := SIZE_AND_TYPE.search(text[:600]):
        subtypes = _SUBTYPES.match(text, kind.end())
        read_size(creature, kind[1])
        read_types(creature, [_TYPES.get(kind[2].lower(), kind[2]), *(subtypes[1].split(",") if subtypes else ())])
    if _EVIL.search(text) and "outsider" not in creature.flags:  # an outsider's would be its weapons' too
        creature.flags.add("evil")
    read_abilities(creature, text)
    creature.set_bonus("level", level_of(hit_dice))
    _read_caster_level(creature, text)
    mask = masked(text)
    for key, pattern in _ALONE.items():
        if (found := re.search(rf"\b{pattern}", mask)) and (value := number(found[1])) is not None:
            creature.stats[key] = value


def read_size(creature: Creature, size: str) -> None:
    """From its name or its initial."""
    word = re.split(r"\W", size)[0].title()
    for steps, name in SIZES.items():
        if word in (name, name[0], name[:3]):
            creature.stats["size"] = steps


def read_types(creature: Creature, types: list[str]) -> None:
    """What an augmented creature once was is no type of its own."""
    words = (re.sub("^augmented .*", "augmented", flat(each).lower()) for each in types[: 1 + _MOST_SUBTYPES])
    creature.flags |= {each for each in words if re.fullmatch(r"[a-z][a-z -]{1,30}", each)}


def read_abilities(creature: Creature, text: str, *, are_modifiers: bool = False) -> None:
    """A figure with a sign is a modifier in any game."""
    lists = (found.groups() for found in _SCORES.finditer(masked(text)))
    scores = next((each for each in lists if sum(map(bool, each)) > 2), ())
    for key, score in zip(ABILITIES, scores, strict=False):
        if score and (value := number(score)) is not None:
            creature.stats[key] = value if are_modifiers or score[0] in "+-" else modifier(value)
        elif score and score.strip("-").lower() not in ("", "none"):
            creature.leave_out(doubtful(key.title(), score))
        elif score and key == "int":
            creature.flags.add("mindless")


def level_of(hit_dice: str) -> int:
    """`3d8+2d10+5` and `5 HD` are both level 5. A fraction of a die is no level."""
    stated = re.findall(r"\b(\d{1,3}) HD\b", hit_dice)[:1]
    return sum(map(int, stated or re.findall(r"(?i)(?<![\d/])(\d{1,3})d\d", hit_dice)))


def _read_caster_level(creature: Creature, text: str) -> None:
    """That of its spells comes before that of its spell-like abilities."""
    levels = next(filter(None, (re.findall(pattern, text) for pattern in _CASTER_LEVELS)), [])
    if levels:
        creature.set_bonus("caster level", int(levels[0]))
        creature.leave_out(*(f"second caster level, {level}" for level in levels if level != levels[0]))


def read_skills(creature: Creature, field: str) -> None:
    """In any layout: `Spot +6`, `Knowledge (arcana) +9`, `Notice: +4 (2 ranks)`, `Athletics 3 (+5)`."""
    for entry in split_outside(flat(field), _BETWEEN_SKILLS):
        found = _SKILL.match(entry)
        if not found:
            if re.fullmatch(r"[A-Z][A-Za-z :]{2,30} \d+", entry):
                creature.leave_out("skills that give ranks and no total")
            continue
        if _TITLE.fullmatch(unbracketed(found[1])):
            keep_skill(creature, found[1], found[2] or found[3])


def keep_skill(creature: Creature, title: str, total: str) -> None:
    name = " ".join(re.findall(r"[a-z'/-]+", re.sub(r"\((?:any|choose)\b.*", "", title.lower())))
    if not 0 < len(name) <= limits.NAME or stat_key(name) in KNOWN_STATS:
        return
    if (value := number(total)) is None:
        creature.leave_out(doubtful(name, total))
    elif len(creature.stats) + len(creature.flags) < limits.STATS - _KEPT_FREE:
        creature.stats.setdefault(name, value)
    else:
        creature.leave_out("the skills that a sheet has no room for")
