"""The SRD's true dragons, each of which is two tables with a row for every age."""

import re
from collections.abc import Iterator

from bot.formats import games
from bot.formats.statblocks.armor import read_armor
from bot.formats.statblocks.build import ABILITIES, modifier
from bot.formats.statblocks.creature import Creature
from bot.formats.statblocks.qualities import read_qualities
from bot.formats.statblocks.saves import save_lines
from bot.formats.statblocks.scanning import doubtful, flat
from bot.formats.statblocks.special_attacks import breath, name_unplayed
from bot.formats.statblocks.weapons import damage_of, weapon
from bot.rules.attacks import Routine, RoutineStep, Uses
from bot.rules.naming import checked_name
from grammar.prose import cited
from grammar.refusal import Refusal

_AGE = r"(?:Wyrmling|Very young|Young adult|Young|Juvenile|Mature adult|Adult|Very old|Old|Ancient|Great wyrm|Wyrm)"
_TITLE = re.compile(r"(?im)^(?:Table: )?([a-z]+) Dragons? by Age\b")
_HEADINGS = re.compile(r"(?i)Age Size Hit Dice.{0,8} Str Dex Con Int Wis Cha .{0,30} Attack Fort\D{1,9}Ref\D{1,9}Will")
_ROW = re.compile(rf"(?im)^[ \t]*({_AGE})[ \t]+(?=[A-Z]\+?\s|\d)(.*(?:\n(?!{_AGE}|Age\b).*\d.*)?)")
_FIGURES = re.compile(
    r"(?P<size>[TSMLHGC]) (?P<level>\d{1,2})d12\S* \([\d,]+\) (?P<scores>(?:\d{1,2} ){6})"
    r"(?P<bab>[+-]\d{1,2})/(?P<grapple>[+-]\d{1,2}) "
    r"(?P<attack>[+-]\d{1,2}) (?P<fort>[+-]\d{1,2}) (?P<ref>[+-]\d{1,2}) (?P<will>[+-]\d{1,2}) (?P<rest>.*)"
)
_ABILITIES = re.compile(r"\d+ ft\..*? (?P<initiative>[+-]\d{1,2}) (?P<armor>\d+ \(.*?footed \d+)(?P<rest>.*)")
_SIZES = "TSMLHGC"
# For each weapon: its dice at each size, how many there are, its penalty to hit, and its share of Strength in halves.
_WEAPONS = {
    "bite": (("1d4", "1d6", "1d8", "2d6", "2d8", "4d6", "4d8"), 1, 0, 2),
    "claw": (("1d3", "1d4", "1d6", "1d8", "2d6", "2d8", "4d6"), 2, -5, 1),
    "wing": (("", "", "1d4", "1d6", "1d8", "2d6", "2d8"), 2, -5, 1),
    "tail": (("", "", "", "1d8", "2d6", "2d8", "4d6"), 1, -5, 3),
}
_BREATHS = {
    **dict.fromkeys(["black", "green", "copper"], "acid"),
    **dict.fromkeys(["blue", "bronze"], "electricity"),
    **dict.fromkeys(["red", "brass", "gold"], "fire"),
    **dict.fromkeys(["white", "silver"], "cold"),
}


def split_tables(text: str) -> tuple[list[tuple[str, str]], str]:
    """Each colour of dragon with its text, and the text that is left for the other readers."""
    titles = list(_TITLE.finditer(text))
    if not titles:
        if _HEADINGS.search(flat(text[:2_000])):
            raise Refusal("Put the table's title above it, such as “Red Dragons by Age”, so that I know the dragon.")
        return [], text
    starts = [0, *(title.start() for title in titles[1:])]
    ends = [*starts[1:], len(text)]
    tables = [(title[1].lower(), text[start:end]) for title, start, end in zip(titles, starts, ends, strict=True)]
    return tables, text if any(len(line.saves) > 2 for line in save_lines(text)) else ""


def read(colour: str, text: str) -> Iterator[Creature]:
    figures, abilities = dict[str, str](), dict[str, str]()
    for age, cells in _ROW.findall(text):
        (abilities if cells[0].isdigit() else figures).setdefault(age.title(), flat(cells))
    if not figures or not _HEADINGS.search(flat(text)) or figures.keys() != abilities.keys():
        raise Refusal(
            f"A {colour} dragon needs both of its tables, with their headings and the same ages: "
            "the one with its saves, and the one with its AC."
        )
    gained: list[str] = []  # it keeps what it had when younger
    for age in figures:
        dragon = Creature(checked_name(f"{age} {colour.title()} Dragon"), games.D20_35, _rating(age, text))
        row, more = _FIGURES.match(figures[age]), _ABILITIES.match(abilities[age])
        if not row or not more:
            raise Refusal(f"I could not read the {dragon.name}'s row, {cited((abilities if row else figures)[age])}.")
        dragon.stats |= {key: int(row[key]) for key in ("fort", "ref", "will", "level", "bab", "grapple")}
        read_armor(dragon, more["armor"])
        dragon.set_bonus("initiative", int(more["initiative"]))
        dragon.stats |= {key: modifier(int(score)) for key, score in zip(ABILITIES, row["scores"].split(), strict=True)}
        dragon.flags.add("dragon")
        dragon.stats["size"] = _SIZES.index(row["size"]) - _SIZES.index("M")
        gained.append(re.sub(r"(?: (?:-+|\d+\w*))*$", "", more["rest"]))  # less its caster level and spell resistance
        if magic := re.search(r" (?:-+|(\d{1,2})[a-z]{2}) (?:-+|(\d{1,2}))(?: |$)", more["rest"]):
            dragon.set_bonus("caster level", int(magic[1] or 0))
            dragon.set_bonus("sr", int(magic[2] or 0))
        for qualities in gained:
            read_qualities(dragon, qualities)
            name_unplayed(dragon, qualities)
        if "caster level" in dragon.stats:
            dragon.name_power("spells")
        if fright := re.search(r"\) (\d{1,2})\b", row["rest"]):
            dragon.name_power(f"frightful presence (Will DC {fright[1]})")
        _arm(dragon, _SIZES.index(row["size"]), int(row["attack"]))
        _add_breath(dragon, colour, row["rest"])
        yield dragon


def _rating(age: str, text: str) -> str:
    line = re.search(r"(?i)Challenge Ratings?:?\s+(.*)", text)
    ratings = re.findall(rf"(?i)({_AGE}) (\d+)", line[1]) if line else []
    return next((rating for name, rating in ratings if name.title() == age), "")


def _arm(dragon: Creature, size: int, attack: int) -> None:
    steps = []
    for name, (dice, count, penalty, halves) in _WEAPONS.items():
        if dice[size]:
            added = dragon.stats["str"] * halves // 2
            damage = damage_of(f"{dice[size]}{added:+}" if added else dice[size], name)
            dragon.arm(weapon(name, (damage,), (attack + penalty,)))
            steps.append(RoutineStep(name, count))
    dragon.arm(Routine("full", tuple(steps)))


def _add_breath(dragon: Creature, colour: str, cells: str) -> None:
    if found := re.match(r"(\d{1,2}d(?:4|6|8|10|12)) ?\((\d{1,2})\)", cells):
        dragon.arm(breath(found[1], int(found[2]), _BREATHS.get(colour, "energy"), Uses(every="1d4")))
    else:
        dragon.leave_out(doubtful("breath", cells))
