"""Hero Lab's text, which is a stat block with habits of its own."""

import re

from bot.formats.statblocks.weapons import is_natural

_RULE = r"-{20,21} *\n"
# Rule text follows the block, with figures that are not the character's.
_RULE_TEXT = re.compile(
    rf"(?ims)^{_RULE}special abilities *\n(?:(?!\nInit |\nspecial abilities *\n).)*?"
    r"(?:Registered Trademarks[^\n]*(?:\n[^\n]+)?|\Z)"
)
# The race has the line under the name, and may look like a name itself.
_RACE = re.compile(r"((?:\A|\n\n)[^\n]{0,64}[^\n.:!?]\n)(?![^\n]*\b(?:CR|XP) )[^\n]{1,200}\n(?=[^\n]{1,100}\nInit )")
_ALL_WEAPONS = re.compile(r"(?m)^((?:Melee|Ranged)(?: weapon)? )((?:.* and *\n[ \t]*)+.*)")


def fits(text: str) -> bool:
    return bool(re.search(rf"(?m)^{_RULE}\n?(?:Defense|DEFENSE|AC \d)", text))


def as_block(text: str) -> str:
    return _ALL_WEAPONS.sub(_apart, _RULE_TEXT.sub("\n", _RACE.sub(r"\1", text)))


def _apart(line: re.Match[str]) -> str:
    """Older versions put "and" between all the weapons that are owned. Only the natural ones strike together."""
    weapons = re.split(r" and *\n\s*", line[2])
    if not any(re.search(r"/20/x|/x2|^Unarmed Strike", each) for each in weapons) and "weapon" not in line[1]:
        return line[0]
    natural = [each for each in weapons if is_natural(re.split(r" \(| x\d| [+-]\d", each)[0].lower())]
    others = [each for each in weapons if each not in natural]
    return line[1] + " or ".join(filter(None, [" and ".join(natural), *others]))
