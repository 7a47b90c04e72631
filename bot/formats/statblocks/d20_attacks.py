"""A d20 attack line, cut into its attacks.

| 3.5        | `2 claws +8 melee (1d6+4) and bite +3 melee (1d8+2); or rock +2 ranged (2d6)` |
| Pathfinder | `2 claws +8 (1d6+4), bite +3 (1d8+2)`                                         |
| Modern     | `+8 melee (1d6+4, 2 claws), +3 melee (1d8+2, bite)`                           |
| 3.0        | `2 claws +8 melee, bite +3 melee`, with the damage on a line of its own       |
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bot.formats.statblocks.scanning import brackets, flat, masked, split_outside, unbracketed
from bot.formats.statblocks.weapons import THREAT, singular
from grammar.lexicon.weapons import ENERGIES, NOUNS, QUALITIES, noun_for

_RANGE = r"(?:melee|ranged|touch|incorporeal|each)"
# A bonus to hit is told from a weapon's own bonus, as in "+1 axe", by what follows it.
_ATTACK = re.compile(
    rf"(?i)(?<![\d/])([+-] ?\d{{1,3}}(?: ?/ ?[+-]?\d{{1,3}})*+)(?= ?(?:{_RANGE}\b|x\d|[(,;.]|$|or |and ))"
    rf"((?: ?{_RANGE}\b(?: attack)?|,? ?\(_*\)|/x?\d\b| x\d\d?\b| ?\(\d[^(),;]*$)*+)"
)
_LEAD = re.compile(r"(?i)[\s,;.)]*(?:(?:and|plus|(or))\b)?[\s,]*")
_BARE_DAMAGE = re.compile(
    rf"(?i)(?<![\dd])([+-]\d{{1,3}}(?: {_RANGE})?)(?: to hit[,:]?|[,:]) (?:damage:? )?"
    r"(\d+d\d+(?: ?[+-] ?\d+)?(?:/[\dx/-]+)?)(?: damage)?( \(_*\))?(?=[,;.\t\n]|$| or | and )"
)
_ADORNMENT = re.compile(
    r"(?i)\b(?:mwk|masterwork|tiny|medium-size|large|huge|gargantuan|colossal)\b\.?|^(?:small|medium) |\+\d+\b"
)
_COUNT = re.compile(r"(\d{1,3}(?:d\d+)?|two|three|four) (?=\S)")
_TIMES = re.compile(r" x(\d\d?)\b")  # Hero Lab's `claw x2`
_INVERTED = re.compile(r"([A-Za-z][A-Za-z' -]{0,40}), ([A-Za-z][A-Za-z' -]{0,30}?)(?= ?(?:\(|\+\d|x\d|$))")
_COUNT_WORDS = {"two": "2", "three": "3", "four": "4"}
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


class Listed(NamedTuple):
    name: str
    times: str  # a number, or dice
    enhancement: int  # the 1 of "+1 axe"
    hits: tuple[int, ...]
    ranged: bool | None
    damage: str
    joined: bool  # it is made together with the one before, and not instead of it
    is_touch: bool = False
    tags: tuple[str, ...] = ()  # that a character builder gives it


def with_brackets(line: str) -> str:
    """`axe +7 to hit, 1d12+4 damage`, as people type it, in the books' form."""
    for found in reversed(list(_BARE_DAMAGE.finditer(masked(line)))):
        note = line[found.start(3) : found.end()] if found[3] else ""
        line = f"{line[: found.start()]}{found[1]} ({found[2]}{note}){line[found.end() :]}"
    return line


def listed_attacks(line: str) -> Iterator[Listed]:
    position = 0
    for found in _ATTACK.finditer(masked(line)):
        *without_bonus, head = _heads(uninverted(line[position : found.start()]))
        yield from _without_bonus(without_bonus)
        tail, lead = line[found.start(2) : found.end()], _LEAD.match(head)
        assert lead
        attack = named(head[lead.end() :] + "".join(f" x{times}" for times in _TIMES.findall(found[2])))._replace(
            hits=tuple(int(bonus.replace(" ", "")) for bonus in found[1].split("/")),
            ranged="ranged" in found[2].lower() or (False if "melee" in found[2].lower() else None),
            damage=next(iter(brackets(tail)), tail.partition("(")[2]),
            joined=bool(position) and not lead[1],
            is_touch="touch" in found[2].lower(),
        )
        yield from [attack] if attack.name else _named_after_damage(attack)
        position = found.end()
    yield from _without_bonus(_heads(line[position:]))


def uninverted(text: str) -> str:
    """`Longbow, Composite` is one weapon, as its second half names none. `web, bite` is two."""
    for found in _INVERTED.finditer(text):
        noun, kind = found[1].lower().split()[-1], found[2].lower()
        is_one = f"{kind} {noun}" in NOUNS or (noun_for(noun) and not any(map(noun_for, kind.split())))
        if is_one and (lead := _LEAD.match(found[1])):
            return f"{text[: found.start()]}{lead[0]}{found[2]} {found[1][lead.end() :]}{text[found.end() :]}"
    return text


def _heads(text: str) -> list[str]:
    """What stands between two bonuses. The last piece is the next attack's name; any others have no bonus."""
    cuts = [found.start() for found in re.finditer(r"(?<=[\w)])(?:[,;]|(?<=\)) (?:and|or) )", masked(text))]
    return [text[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True)]


def _without_bonus(pieces: list[str]) -> Iterator[Listed]:
    for piece in pieces:
        lead = _LEAD.match(piece)
        text = piece[lead.end() if lead else 0 :]
        attack = named(text)
        if re.search("[a-z]", attack.name) and attack.name != "none":
            yield attack._replace(damage=next(reversed(brackets(text)), ""))


def named(text: str) -> Listed:
    """An attack with all that its name says. A bracket adds only a quality, as in `dagger (silver)`."""
    name = unbracketed(text).lower().strip(" ,;:.")
    counted, times = _COUNT.match(name), _TIMES.search(name)
    count = _COUNT_WORDS.get(counted[1], counted[1]) if counted else times[1] if times else "1"
    name = _TIMES.sub("", name[counted.end() if counted else 0 :])
    notes = (note for each in brackets(text.lower()) for note in re.split(", ?|/", each))
    name = " ".join([*(note for note in notes if note in QUALITIES and note not in name), name])
    enhancement = re.search(r"\+(\d{1,2})\b", name)
    if not re.search(r"\b(?:melee|ranged)$", name):  # or its bonus was not readable, and should be shown
        name = flat(_ADORNMENT.sub("", name))
    return Listed(
        name if count == "1" else singular(name), count, int(enhancement[1]) if enhancement else 0, (), None, "", False
    )


def _named_after_damage(attack: Listed) -> Iterator[Listed]:
    """Modern's bracket names the weapon, and may offer several: `(1d3+2, slam or 1d6+2, baton)`."""
    for place, option in enumerate(split_outside(attack.damage, r",? or (?=\d)") or [""]):
        damage, comma, name = option.rpartition(",")
        if not comma or re.match(r" ?(?:\d+d\d|crit|\d\d-20|x\d)", name):
            bare = re.fullmatch(r"(\S*\d) ((?:claw|bite|slam|gore|tail|sting|hoof|tentacle)s?)", option)
            damage, name = bare.groups() if bare else (option, "")
        unnamed = "touch" if attack.is_touch else "ranged attack" if attack.ranged else "attack"
        weapon = named(name or unnamed)
        yield attack._replace(
            name=weapon.name,
            times=weapon.times if weapon.times != "1" else attack.times,
            enhancement=weapon.enhancement,
            damage=damage,
            joined=attack.joined and not place,
        )


def with_damage_line(attacks: list[Listed], line: str) -> list[Listed]:
    """3.0 gives damage under the same names, in the same order."""
    damages: list[tuple[str, str]] = []
    for piece in split_outside(line, r"[;,](?! ?\d\d-20)| or (?!\d+d)| and (?=(?:\d+ )?[A-Za-z ]+ \d+d\d)"):
        found = re.match(r"(?:or |and )?((?:\+?\d+ )?(?:[^\d\s]+(?: |$))*)(.*)", piece)
        if found:
            damages.append((singular(named(found[1]).name), found[2]))
    paired = []
    for attack in attacks:
        words = set(singular(attack.name).split())
        fitting = [each for each in damages if each[0] == singular(attack.name)] or [
            each for each in damages if words >= set(each[0].split()) or words <= set(each[0].split())
        ]
        if fitting[1:]:
            damages.remove(fitting[0])
        paired.append(attack._replace(damage=fitting[0][1]) if fitting and not attack.damage[:1].isdigit() else attack)
    return paired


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
