"""A stat block's attack lines as saved weapons."""

import re
from collections.abc import Iterator

from bot.dice.mean import mean
from bot.rules import limits
from bot.rules.attacks import Attack
from bot.rules.damage import make_damage
from bot.rules.naming import checked_name
from grammar.parser import parse_expression
from grammar.refusal import Refusal

_ATTACK_LABELS = ("attack", "attacks", "atk", "full attack", "full atk", "melee", "ranged")
_HIT = re.compile(r"(?i)([+-] ?\d{1,3})\*?(?: ?/ ?[+-]\d{1,3})*\*?((?: ?(?:melee|ranged|touch|incorporeal))*)\W{0,3}$")
# All of it or none: the start of dice that cannot be read must not pass for a flat number.
_DAMAGE = re.compile(r"(?i)(?>\d{1,4}(?: ?d\d{1,3})?(?: ?[+-] ?\d{1,4}(?:d\d{1,3})?)*)(?![\d⁄]|d\b|d\d)")
_NOT_DAMAGE = re.compile(
    r"(?i)\b(?:str|dex|con|int|wis|cha|strength|dexterity|constitution|intelligence|wisdom|charisma"
    r"|drain|levels?|bleed|rounds?|ft|feet)\b"
)
_NAMED_RANK = re.compile(
    r"\b([A-Z][a-z]+(?: [A-Z][a-z]+){0,2}):? ([+-]\d{1,3})"
    r"(?:[ ,(:]{1,3}(?i:close|ranged)[a-zA-Z ,]{0,30}| \()Damage \+?(\d{1,3})"
)
_ADORNMENT = re.compile(
    r"(?i)^(?:[\s,;.*]|(?:or|and|mwk|masterwork|tiny|small|medium(?:-size)?|large|huge|gargantuan|colossal)\b|\+\d+ )+"
)


class Attacks:
    """Collects weapons. Where both attack lines have one, the first line's figures stand."""

    def __init__(self) -> None:
        self.left_out: list[str] = []
        self._found: dict[str, tuple[Attack, bool]] = {}  # with whether it is ranged

    @property
    def weapons(self) -> tuple[Attack, ...]:
        return tuple(weapon for weapon, _ in self._found.values())

    def read_d20(self, sections: list[tuple[str, str]]) -> None:
        damage_line = next((body for label, body in sections if label == "damage" and _DAMAGE.search(body)), "")
        for label, body in sections:
            if label not in _ATTACK_LABELS:
                continue
            paired = label == "attacks" and damage_line
            for head, damage in _paired(body, damage_line) if paired else _bracketed(body):
                hit = _HIT.search(head)
                name = _weapon_name(head[: hit.start()] if hit else head)
                if not name:  # d20 Modern names the weapon after its damage
                    damage, _, name = damage.rpartition(",") if "," in damage else (damage, "", "attack")
                ranged = label == "ranged" or bool(hit and "ranged" in hit[2].lower())
                self._add(_weapon_name(name) or "attack", damage, int(hit[1].replace(" ", "")) if hit else None, ranged)

    def read_ranked(self, text: str) -> None:
        """True20 and second edition list `Damage +5 (sword)`; third edition has `Sword +8 (Close, Damage 5)`."""
        for name, bonus, rank in _NAMED_RANK.findall(text):
            self._add(_weapon_name(re.sub("^(?:Offense|Attacks?) ", "", name)), f"+{rank}", int(bonus), False)
        hit = re.search(r"(?i)(?<!base )\battack(?: bonus)?:? ([+-]\d{1,3})", text)
        for listing in re.finditer(
            r"(?i)\bdamage:? ((?:[+-]\d{1,3}(?: ?\([^()]{1,60}\))?(?:,? or |, )?){1,10})", _NAMED_RANK.sub("", text)
        ):
            for bonus, name in re.findall(r"([+-]\d+)(?: ?\(([^(),;]*)[^()]*\))?", listing[1]):
                self._add(_weapon_name(name) or "attack", bonus, int(hit[1]) if hit else None, False)

    def _add(self, name: str, damage: str, hit: int | None, ranged: bool) -> None:
        terms, extras = _damage_terms(damage)
        if not terms:
            self._leave_out(f"{name} ({damage.strip()[:40]}), which does no damage")
            return
        if name in self._found and ranged != self._found[name][1]:
            name = f"{'ranged' if ranged else 'melee'} {name}"
        try:
            expression = parse_expression("+".join(terms))
            stun = re.search(r"(?i)non-?lethal|subdual", damage)
            effect = make_damage(expression, mean, "stun" if stun else None)
            weapon = Attack(checked_name(name), (effect,), () if hit is None else (hit,))
        except Refusal:
            self._leave_out(f"{name[:40]}, which I could not read")
            return
        if name not in self._found and len(self._found) >= limits.WEAPONS:
            self._leave_out(f"weapons after the first {limits.WEAPONS}")
        elif self._found.setdefault(name, (weapon, ranged))[0] != weapon:
            self._leave_out(f"second set of figures for {name}")
        for extra in extras:
            self._leave_out(f"{extra[:40]} on {name}")

    def _leave_out(self, what: str) -> None:
        if what not in self.left_out:
            self.left_out.append(what)


def _bracketed(line: str) -> Iterator[tuple[str, str]]:
    """`Greatclub +8 melee (2d8+7) or …` as heads and damage."""
    line = re.sub(r"\([^()]*\) ?(?=[+-]\d+(?:/| ?\(| melee| ranged))", "", line)  # a bracket within a name
    line = re.sub(r"(?<=\))/\S+", "", line)  # a critical's multiplier, printed outside its bracket
    for head, damage in re.findall(r"(?<![^()])([^()]*+)\(((?:[^()]|\([^()]*+\))*+)\)", line):
        yield head.strip(), damage


def _paired(attacks: str, damages: str) -> Iterator[tuple[str, str]]:
    """3.0 gives damage on a line of its own, under the same names."""
    parting = r"[;,]| or | and (?=\d* ?[A-Za-z ]+ [+-]?\d)"
    by_name = {}
    for piece in re.split(parting, damages):
        if dice := _DAMAGE.search(
            piece, len(piece) - len(piece.lstrip(" 0123456789+")) if re.match(r" ?\+?\d+ ", piece) else 0
        ):
            by_name[_weapon_name(piece[: dice.start()]).removesuffix("s")] = piece[dice.start() :]
    for head in (piece.strip() for piece in re.split(parting, attacks)):
        if hit := _HIT.search(head):
            yield (
                head,
                by_name.get(_weapon_name(head[: hit.start()]).removesuffix("s"), by_name.get("", "no damage given")),
            )


def _weapon_name(text: str) -> str:
    name = _ADORNMENT.sub("", text).strip(" ,;:*").lower()
    if counted := re.match(r"(\d+(?:d\d+)?) (.+)", name):
        name = _ADORNMENT.sub("", counted[2])
        if counted[1] != "1":
            name = re.sub(r"(?<=ch|sh)es$|(?<!s)s$", "", re.sub("hooves$", "hoof", name))
    return name


def _damage_terms(damage: str) -> tuple[list[str], list[str]]:
    """The dice that are damage, and the rest. Extra dice of fire count; dice of Strength do not."""
    terms, extras = [], []
    for piece in (piece.strip() for piece in re.split(r"(?i) plus | and |, |(?<=[a-z]) ?\+ ?(?=\d+d)", damage)):
        dice = _DAMAGE.match(piece, piece.startswith(("+", "-")))
        if dice and not _NOT_DAMAGE.search(piece) and not re.fullmatch(r"\d\d-20(?:/x?\d)?", piece):
            terms.append(piece[: dice.end()].replace(" ", ""))
        elif piece and not re.fullmatch(r"(?:crit )?[\dx/-]+", piece):
            extras.append(piece)
    return terms, extras
