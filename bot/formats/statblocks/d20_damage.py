"""The bracket after a d20 attack: `1d8+4/19-20 plus 1d6 fire and poison`."""

import re
from typing import NamedTuple

from bot.formats.statblocks.scanning import brackets, unbracketed
from bot.formats.statblocks.weapons import THREAT
from grammar.lexicon.weapons import ENERGIES

_DIE = r"\d{1,3} ?d(?:100|20|12|10|[123468])"
# All of it or none: the start of dice that cannot be read must not pass for a smaller figure.
_DICE = re.compile(rf"\+?((?>{_DIE}(?: ?[+-] ?\d{{1,3}})*|\d{{1,3}}))(?=$|/| [^\d+-])")
_CRITICAL = re.compile(rf"(?:(?:/ ?)?crit(?:ical)? |/ ?|^)(?:{THREAT.pattern}|20\b|x ?\d\b)|/ ?\d\b|,? x\d\b")
_PIECES = re.compile(
    r"( plus | and |[,;] (?:plus |and )?| or |/(?=[a-z])|(?<=[a-z]) ?\+ ?(?=\d)| \+ ?(?=[a-z]{2})"
    r"|(?<=\d) ?\+ ?(?=\d+ ?d\d))"
)
_NOT_DAMAGE = re.compile(
    r"\b(?:str|dex|con|int|wis|cha|strength|dexterity|constitution|intelligence|wisdom|charisma|ability|drain|levels?"
    r"|bleed|rounds?|minutes?|ft|feet|vs|against|on|if|when|sneak|skirmish)\b"
)


class Harm(NamedTuple):
    dice: str  # empty if it does no damage
    energy: str  # of all of it
    is_stun: bool
    extras: list[str]  # what is not played


def read_harm(text: str) -> Harm | None:
    """None if a figure in it is doubtful."""
    plain = unbracketed(text).lower()
    pieces = _PIECES.split(_CRITICAL.sub("", plain))
    terms, extras = list[tuple[str, str]](), [each for each in brackets(text) if not THREAT.match(each)]
    for joint, piece in zip(["", *pieces[1::2]], map(str.strip, pieces[::2]), strict=True):
        dice = _DICE.match(piece)
        if not dice and re.match(r"\S*(?:\dd|d\d)|\d", piece) and not _CRITICAL.fullmatch(piece):
            return None
        words = piece[dice.end() :].split() if dice else []
        if words and words[0].startswith("/"):
            extras.append(f"critical range {words[0][1:]}")
        energy = next((ENERGIES[word] for word in words if word in ENERGIES), "")
        is_alternative = joint == " or " or (joint in (", ", "; ") and not energy)  # such as an off hand's
        if dice and not _NOT_DAMAGE.search(piece) and not (terms and is_alternative):
            terms.append((dice[1].replace(" ", ""), energy))
        elif piece and not _CRITICAL.fullmatch(piece):
            extras.append(piece)
    is_stun = bool(re.search(r"non-?lethal|subdual", plain))
    if len(terms) == 1:
        return Harm(*terms[0], is_stun, extras)
    return Harm("+".join(_tagged(*term) for term in terms), "", is_stun, extras)


def _tagged(dice: str, energy: str) -> str:
    if not energy:
        return dice
    return f"({dice})[{energy}]" if re.search("[+-]", dice) else f"{dice}[{energy}]"
