"""PCGen's stat-block sheet, as HTML or copied from a browser: one paragraph, whose weapons have no label."""

import re

from bot.formats.statblocks.cleaning import cleaned
from bot.formats.statblocks.scanning import flat
from bot.rules.sheets import SIZES
from grammar.refusal import Refusal

_SIZES = {name[0]: name for name in SIZES.values()}
_HEADER = re.compile(r"(?m)^([^,\n]{1,100}),[^;]{0,300}?\s(CR\s[^;]{0,10});\sSize:\s(\w)\w*\sType\s([^;]{0,60});")
_WEAPONS = re.compile(r"(?s)(\(flatfooted[^()]{0,40}\)),(.{0,8000}?);\s+SA:")
# `morningstar +9/+4 0'/BP (1d8+3 20/x2 Primary M (and notes))`
_WEAPON = re.compile(r"(.{1,100}?) ([+-][\d/+-]+) \d+(?:'| ?ft\.?)/\S* ?\((\S+) ([\d-]+/x[\d/x]+).*")


def fits(text: str) -> bool:
    return bool(re.search(r";\s+Size:\s+\w+\s+Type\s", text))


def refuse_full_sheet(text: str) -> None:
    is_pcgen = re.search(r"Created using.{0,80}PCGen|PCGen Character Sheet Template", text)
    if is_pcgen and re.search("(?i)<table", text) and not re.search("(?i)stat ?block", text):
        raise Refusal("That is one of PCGen's full character sheets. Export XML from PCGen, and import that.")


def as_block(text: str) -> str:
    text = re.sub(r"\s+", " ", text) if re.search("(?i)<p>", text) else text  # only its tags break lines
    text = _HEADER.sub(_header, re.sub(" +", " ", cleaned(text)))
    return _WEAPONS.sub(_weapons, text).replace(" Sv:", " SV").replace("; SA:", "; SQ")


def _header(found: re.Match[str]) -> str:
    return f"\n\n{found[1]}\n{found[2]}\n{_SIZES.get(found[3], '')} {found[4]};"


def _weapons(found: re.Match[str]) -> str:
    weapons = re.split(r"(?<=\)) or(?: |$)", flat(found[2]))
    weapons.sort(key=lambda each: not re.search(r"\d (?:Primary|Both)", each))  # for the full attack
    return f"{found[1]}\nAttack: {' or '.join(map(_weapon, filter(None, weapons)))}\n; SA:"


def _weapon(text: str) -> str:
    found = _WEAPON.fullmatch(text)
    return f"{found[1]} {found[2]} ({found[3]}/{found[4]})" if found else text
