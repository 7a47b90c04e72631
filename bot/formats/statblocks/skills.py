"""A list of skills, in any layout: `Spot +6`, `Knowledge (arcana) +9`, `Notice: +4 (2 ranks)`, `Athletics 3 (+5)`."""

import re

from bot.formats.statblocks.creature import Creature
from bot.formats.statblocks.scanning import FIGURE, doubtful, flat, number, split_outside, unbracketed
from bot.rules import limits
from grammar.lexicon import KNOWN_STATS, stat_key

_SKILL = re.compile(
    rf"([A-Za-z][A-Za-z' :/-]{{1,45}}?(?: \([A-Za-z' ,/-]{{1,40}}\))?):? ?"
    rf"(?:\b[\dOIlSB]{{1,2}} ?\(({FIGURE})|(?=[+-])({FIGURE}))"
)
_TITLE = re.compile(r"[A-Z]\S*(?: (?:of|or|and|[A-Z]\S*))*(?: [a-z]{3,})?(?::.*)?")  # and not a sentence
_BETWEEN = r"[,;]|\.(?:\s|$)|(?<=[\d)])\s+(?=[A-Z])"
_KEPT_FREE = 5  # of a sheet's stats, for the table to add its own


def read_skills(creature: Creature, field: str) -> None:
    for entry in split_outside(flat(field), _BETWEEN):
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
